//! The world's physics hooks. They run each character's hooks, and handle one-way platforms, belts, seams and collision
//! exceptions for junk.

use std::collections::{BTreeMap, BTreeSet};

use rapier2d::parry::query::contact;
use rapier2d::prelude::{
    ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, RigidBodyHandle, SolverFlags,
};
use surefoot_controller::Character;
use surefoot_physics::{from_rapier, to_rapier};
use surefoot_time::DT;

use super::seams::{FLUSH, Seams};
use super::{BodyId, ONE_WAY_FLAG};

/// The lowest normal y at which a contact is on top of a platform or a belt. Lowering it lets junk catch on their
/// sides.
const MIN_TOP_NORMAL_Y: f32 = 0.5;

/// Junk that is more than this many metres deep when it first meets a one-way platform came from below. Raising it pops
/// rising junk up onto the platform, and lowering it lets landing junk fall through.
const CAUGHT_DEPTH: f32 = 0.03;

/// The minimum friction coefficient on a belt. Much more would topple a crate, and less lets junk slip.
const MIN_BELT_FRICTION: f32 = 0.7;

/// A belt stops driving junk that is pressed this many metres into it. In a jam, friction grows with the force that it
/// causes. Raising it lets a belt drive junk into a wall, and lowering it stalls a belt under a heavy stack.
const BELT_STALL_DEPTH: f32 = 0.02;

/// The user data of a manifold in which a one-way platform is holding junk up.
const HOLDING: u32 = 1;
/// Junk slower than this many metres a second is assumed not to be swept by CCD. Lowering it costs more contact
/// queries.
const SWEPT_SPEED: f32 = 1.0;

pub(super) struct Hooks<'a> {
    pub characters: &'a [&'a Character],
    pub seams: &'a Seams,
    pub passing: &'a BTreeSet<(BodyId, BodyId)>,
    pub belts: &'a BTreeMap<BodyId, f32>,
}

impl PhysicsHooks for Hooks<'_> {
    /// rapier's CCD obeys only this hook, so it would otherwise stop fast junk at contacts that the other hook removes.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let pair = [context.collider1, context.collider2];
        let has_exception =
            |it: &&Character| pair.contains(&it.collider()) && pair.iter().any(|other| it.passes_through(*other));
        let [first, second] = pair.map(|collider| BodyId::of(&context.colliders[collider]));
        // A load goes through one-way platforms with its carrier.
        let is_carried_through = |[load, platform]: [ColliderHandle; 2]| {
            context.colliders[platform].user_data & ONE_WAY_FLAG != 0
                && self.characters.iter().any(|it| it.carried() == Some(load))
        };
        // These pairs are filtered here rather than in the other hook, so that the impulses of a squeeze are forgotten
        // before the bodies collide again.
        if self.passing.contains(&(first, second))
            || self.passing.contains(&(second, first))
            || self.characters.iter().any(has_exception)
            || [pair, [pair[1], pair[0]]].into_iter().any(is_carried_through)
        {
            return None;
        }
        let is_passed = |[ground, junk]: [ColliderHandle; 2]| {
            let (own, other) = (&context.colliders[ground], &context.colliders[junk]);
            let velocity = context.bodies.get(other.parent()?).filter(|body| body.is_dynamic())?.linvel();
            let is_one_way = own.user_data & ONE_WAY_FLAG != 0;
            // This hook is for the whole of a body, and junk that skims one face of a concave one may meet another.
            let is_tile = own.shape().is_convex() && self.seams.has(BodyId::of(own));
            if velocity.length() < SWEPT_SPEED
                || !(is_one_way || is_tile)
                || self.characters.iter().any(|character| character.collider() == junk)
            {
                return None;
            }
            let nearest =
                contact(own.position(), own.shape(), other.position(), other.shape(), 2.0 * velocity.length() * DT)
                    .ok()??;
            let (apart, travel) = (from_rapier(nearest.normal1), from_rapier(velocity * DT));
            Some(if is_one_way {
                apart.y < MIN_TOP_NORMAL_Y
            } else {
                self.seams.skims(BodyId::of(own), context.colliders, junk, apart, travel)
            })
        };
        let is_passed = [pair, [pair[1], pair[0]]].into_iter().any(|pair| is_passed(pair) == Some(true));
        (!is_passed).then_some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let pair = [context.collider1, context.collider2];
        if let Some(character) = self.characters.iter().find(|character| pair.contains(&character.collider())) {
            return character.modify_solver_contacts(context);
        }
        let (colliders, ids) = (context.colliders, pair.map(|collider| BodyId::of(&context.colliders[collider])));
        let is_one_way = pair.map(|collider| context.colliders[collider].user_data & ONE_WAY_FLAG != 0);
        let rise = |body: Option<RigidBodyHandle>| body.map_or(0.0, |body| context.bodies[body].linvel().y);
        let second_rises = rise(context.rigid_body2) - rise(context.rigid_body1);
        let Some(rigid) = context.rigid_mut() else {
            return;
        };
        // The normal points from the first collider to the second.
        for (belt, side) in ids.iter().zip([1.0, -1.0]).filter_map(|(id, side)| Some((self.belts.get(id)?, side))) {
            if rigid.normal.y * side > MIN_TOP_NORMAL_Y {
                *rigid.friction = rigid.friction.max(MIN_BELT_FRICTION);
                let is_jammed = rigid.solver_contacts.iter().any(|contact| contact.dist < -BELT_STALL_DEPTH);
                let along = -rigid.normal.perp() * if is_jammed { 0.0 } else { *belt };
                rigid.solver_contacts.iter_mut().for_each(|contact| contact.tangent_velocity = along);
            }
        }
        let (normal, contacts) = (from_rapier(*rigid.normal), rigid.solver_contacts.iter());
        let [first, second] =
            [0, 1].map(|side| contacts.clone().map(move |it| from_rapier([it.anchor1, it.anchor2][side]).into()));

        let by_first = self.seams.hide((ids[0], rigid.manifold.subshape1), colliders, normal, first);
        let by_second = || self.seams.hide((ids[1], rigid.manifold.subshape2), colliders, -normal, second);
        if let Some(face) = by_first.or_else(|| Some(by_second()?.map(|face| -face))) {
            // A corner of junk that has sunk in just over a seam meets nothing but hidden corners.
            let is_sunk = rigid.solver_contacts.iter().any(|contact| contact.dist < -FLUSH);
            match face.filter(|face| is_sunk && face.dot(&normal) > MIN_TOP_NORMAL_Y) {
                Some(face) => *rigid.normal = to_rapier(face),
                None => rigid.solver_contacts.clear(),
            }
            return;
        } else if is_one_way == [false; 2] {
            return;
        }
        let holds = |side: f32| {
            // Fast junk is already part-way in when its first contact is made.
            let depth = CAUGHT_DEPTH + (-second_rises * side * DT).max(0.0);
            let is_on_top =
                *rigid.user_data == HOLDING || rigid.solver_contacts.iter().all(|contact| contact.dist > -depth);
            rigid.normal.y * side >= MIN_TOP_NORMAL_Y && is_on_top
        };
        let holding = (is_one_way[0] && holds(1.0)) || (is_one_way[1] && holds(-1.0));
        *rigid.user_data = if holding && !rigid.solver_contacts.is_empty() { HOLDING } else { 0 };
        if !holding {
            rigid.solver_contacts.clear();
        }
    }
}
