//! Finds out whether a dynamic body is supported: whether joints and upward contacts lead from it to something that
//! gravity cannot move.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use smallvec::SmallVec;
use surefoot_physics::{LocalFrame, Space};

use super::resting::{Link, SupportContact};
use super::scan::Scanner;
use crate::surface::{Surface, Surfaces};

/// The end of a support chain: a fixed, kinematic or `AlwaysGround` body, or `None` for water or for a collider with
/// no body.
pub(crate) type Root = Option<RigidBodyHandle>;

/// A body that may support another, through a joint or a contact.
#[derive(Clone, Copy)]
struct Supporter<'a> {
    body: Root,
    contact: Option<SupportContact<'a>>,
    /// The index of the visit to the body that this one would support.
    supports_visit: Option<usize>,
}

/// The contacts that led down to fixed ground in the last search, each with its upper body. A pile changes slowly, so a
/// search tries these first. It still measures each contact.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SupportCache(Vec<(RigidBodyHandle, Link)>);

struct Visit {
    body: RigidBodyHandle,
    /// The index of the visit to the body that this one supports.
    supports_visit: Option<usize>,
    /// The contact through which it does so, or `None` for a joint.
    through: Option<Link>,
}

#[derive(Clone, Copy)]
enum Finding {
    Visited,
    InTheAir,
    SupportedBy(Root),
}

pub(crate) struct SupportSearch<'a> {
    world: &'a PhysicsWorld,
    frame: &'a LocalFrame,
    surfaces: &'a Surfaces,
    /// The character's body, which must not count as supporting what it stands on.
    own: RigidBodyHandle,
    old_cache: &'a SupportCache,
    pub support_cache: SupportCache,
    /// What is known about each body. A later entry overrules an earlier one.
    findings: SmallVec<[(RigidBodyHandle, Finding); 32]>,
}

impl<'a> SupportSearch<'a> {
    pub fn new(scanner: &'a Scanner) -> Self {
        let Scanner { world, frame, surfaces, body, support_cache, .. } = scanner;
        let new_cache = SupportCache(Vec::with_capacity(support_cache.0.len()));
        Self {
            world,
            frame,
            surfaces,
            own: *body,
            old_cache: support_cache,
            support_cache: new_cache,
            findings: SmallVec::new(),
        }
    }

    /// The root of the chain that supports `start`, or `None` if `start` is in the air.
    pub fn root(&mut self, start: RigidBodyHandle) -> Option<Root> {
        self.follow_cache(start).or_else(|| self.search(start))
    }

    fn follow_cache(&mut self, start: RigidBodyHandle) -> Option<Root> {
        let (mut body, mut passed) = (Some(start), SmallVec::<[_; 16]>::new());
        let root = loop {
            match self.finding(body) {
                Some(Finding::SupportedBy(root)) => break root,
                None if passed.len() < self.old_cache.0.len() => {}
                _ => return None,
            }
            let &(upper_body, [upper, lower]) = self.old_cache.0.iter().find(|(it, _)| Some(*it) == body)?;
            let contact =
                SupportContact::of(self.world, self.frame.space, self.world.contact_pair(upper, lower)?, upper)?;
            body = contact.rests(self.world, self.frame).then(|| contact.lower.parent())?;
            passed.push((upper_body, contact.link));
        };
        passed.iter().for_each(|&(body, link)| self.record_supported(body, Some(link), root));
        Some(root)
    }

    /// Searches depth first, which runs straight down a pile.
    fn search(&mut self, start: RigidBodyHandle) -> Option<Root> {
        let mut visits: Vec<Visit> = Vec::new();
        let mut pending = vec![Supporter { body: Some(start), contact: None, supports_visit: None }];
        while let Some(Supporter { body, contact, supports_visit }) = pending.pop() {
            // Measuring a contact is the expensive part, so it is put off until the search needs it.
            let (holds, through) =
                (|| contact.is_none_or(|it| it.rests(self.world, self.frame)), contact.map(|it| it.link));
            match (self.finding(body), body) {
                (Some(Finding::SupportedBy(root)), _) if holds() => {
                    let (mut supports_visit, mut through) = (supports_visit, through);
                    while let Some(visit) = supports_visit.map(|index| &visits[index]) {
                        self.record_supported(visit.body, through, root);
                        (supports_visit, through) = (visit.supports_visit, visit.through);
                    }
                    self.findings.retain(|(_, finding)| !matches!(finding, Finding::Visited));
                    return Some(root);
                }
                (None, Some(body)) if holds() => {
                    self.record(body, Finding::Visited);
                    pending.extend(self.supporters(body, Some(visits.len())));
                    visits.push(Visit { body, supports_visit, through });
                }
                _ => {}
            }
        }
        visits.iter().for_each(|visit| self.record(visit.body, Finding::InTheAir));
        None
    }

    fn record_supported(&mut self, body: RigidBodyHandle, link: Option<Link>, root: Root) {
        self.record(body, Finding::SupportedBy(root));
        // Contacts that lead to a lift are not cached, so that a load which the lift has put down does not still count
        // as riding it.
        if let Some(link) = link.filter(|_| root.is_none_or(|root| self.world.bodies[root].is_fixed())) {
            self.support_cache.0.push((body, link));
        }
    }

    /// Lists `start`, its supporter, and so on down to the root. The list stops early at a body that is in the air.
    pub fn chain(&mut self, start: RigidBodyHandle) -> Vec<RigidBodyHandle> {
        let mut chain = vec![start];
        while let Some(&last) = chain.last().filter(|last| self.world.bodies[**last].is_dynamic()) {
            let mut supporters = Vec::from_iter(self.supporters(last, None));
            supporters
                .retain(|supporter| supporter.contact.is_none_or(|contact| contact.rests(self.world, self.frame)));
            let mut supporters = supporters.into_iter().rev().filter_map(|supporter| supporter.body);
            let Some(next) = supporters.find(|body| !chain.contains(body) && self.root(*body).is_some()) else { break };
            chain.push(next);
        }
        chain
    }

    fn record(&mut self, body: RigidBodyHandle, finding: Finding) {
        self.findings.push((body, finding));
    }

    /// What is known about `body` without a search.
    fn finding(&self, body: Root) -> Option<Finding> {
        let Some(handle) = body else { return Some(Finding::SupportedBy(None)) };
        if let Some((_, latest)) = self.findings.iter().rfind(|(it, _)| *it == handle) {
            return Some(*latest);
        }
        let Some(body) = self.world.bodies.get(handle).filter(|_| handle != self.own) else {
            return Some(Finding::InTheAir);
        };
        if body.colliders().iter().any(|&collider| self.surfaces.is_afloat(collider)) {
            return Some(Finding::SupportedBy(None));
        }
        let floats = || body.colliders().iter().any(|&collider| self.surfaces.of(collider) == Surface::AlwaysGround);
        (!body.is_dynamic() || floats()).then_some(Finding::SupportedBy(Some(handle)))
    }

    /// The bodies that `handle` is jointed to or touches, with the likeliest path to a root last.
    fn supporters(
        &self,
        handle: RigidBodyHandle,
        supports_visit: Option<usize>,
    ) -> impl Iterator<Item = Supporter<'a>> + use<'a> {
        let joined =
            joined_bodies(self.world, handle).map(|body| Supporter { body: Some(body), contact: None, supports_visit });
        let touched = self.world.bodies[handle].colliders().iter().flat_map(|&own| {
            self.world
                .contact_pairs_with(own)
                .filter_map(move |pair| SupportContact::of(self.world, self.frame.space, pair, own))
        });
        let touched =
            touched.map(|contact| Supporter { body: contact.lower.parent(), contact: Some(contact), supports_visit });
        let mut ranked: SmallVec<[_; 8]> = SmallVec::new();
        joined.chain(touched).for_each(|supporter| {
            let is_supported = matches!(self.finding(supporter.body), Some(Finding::SupportedBy(_)));
            ranked.push((is_supported, supporter.contact.map_or(0.0, |contact| contact.impulse.y), supporter));
        });
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().map(|(.., supporter)| supporter)
    }
}

pub(crate) fn joined_bodies(world: &PhysicsWorld, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
    let impulse =
        world.impulse_joints_with(body).filter(|joint| joint.3.data.is_enabled()).map(|joint| (joint.0, joint.1));
    let multibody = world.multibody_joints_with(body).map(|joint| (joint.0, joint.1));
    impulse.chain(multibody).map(move |(first, second)| if first == body { second } else { first })
}

/// Whether a jointed body presses down on `collider`, directly or through other junk.
pub(crate) fn is_under_jointed_body(world: &PhysicsWorld, space: Space, collider: ColliderHandle) -> bool {
    let (mut stack, mut visited) = (vec![collider], 0);
    while let Some(&lower) = stack.get(visited) {
        visited += 1;
        let contacts = world.contact_pairs_with(lower).filter_map(|pair| SupportContact::of(world, space, pair, lower));
        for contact in contacts.filter(|contact| contact.impulse.y < 0.0) {
            let (other, body) = (contact.link[1], world.colliders[contact.link[1]].parent());
            let Some(body) = body.filter(|body| world.bodies[*body].is_dynamic()) else { continue };
            if joined_bodies(world, body).next().is_some() {
                return true;
            } else if !stack.contains(&other) {
                stack.push(other);
            }
        }
    }
    false
}
