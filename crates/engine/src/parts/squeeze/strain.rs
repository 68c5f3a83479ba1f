//! Detects jams from contact forces. This catches those that the pinning search misses, such as jams by friction,
//! joints or levers.

use std::collections::{BTreeMap, BTreeSet};

use rapier2d::prelude::{ColliderHandle, LockedAxes, Pose, RigidBody};
use serde::Serialize;
use surefoot_physics::{Vector, from_rapier, other_collider};
use surefoot_time::DT;

use crate::world::{Body, BodyId, Touch, World};

/// A push that moves nothing is a strain above this many times the pushed weight. Lowering it takes heavy loads for
/// jams, and raising it lets more force build up first.
const STRAIN_WEIGHT_RATIO: f32 = 3.0;
/// Ticks after a strain during which a piece's speed is capped. Lowering it lets a released piece shoot away.
const SPEED_CAP_TICKS: u8 = 15;
/// Metres that a mover must penetrate a lone character to jam on it. Lowering it takes the character's own push for a
/// jam.
const MOVER_PENETRATION: f32 = 0.02;
/// Metres that pushed junk must penetrate a character to count as a jam. Raising it lets junk sink in further first.
const JUNK_PENETRATION: f32 = 0.1;
/// The most bodies that one push is traced through. Raising it measures larger heaps, but costs more time.
const MAX_PUSHED: usize = 200;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Strains {
    /// The motion of each awake body before the step, by its collider's handle.
    #[serde(skip)]
    before: BTreeMap<(u32, u32), Motion>,
    /// The moving bodies that strained in the last step.
    straining: Vec<BodyId>,
    /// The moving bodies that still strained after they had stopped.
    pub overshot: Vec<BodyId>,
    /// Each moving body that is jammed, with the piece or character that it is jammed on.
    pub jams: Vec<(BodyId, ColliderHandle)>,
    /// Each piece whose speed is capped, with the ticks that remain and the speed that it is always allowed.
    speed_capped: BTreeMap<BodyId, (u8, f32)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Motion {
    pose: Pose,
    velocity: Vector,
    spin: f32,
}

fn rigid(world: &World, collider: ColliderHandle) -> Option<&RigidBody> {
    world.physics.bodies.get(world.physics.colliders.get(collider)?.parent()?).filter(|body| body.is_dynamic())
}

/// The dynamic colliders that `own` pushed in the last step, each with the impulse.
fn pushes(world: &World, own: ColliderHandle) -> impl Iterator<Item = (ColliderHandle, Vector)> {
    let pairs = world.physics.contact_pairs_with(own).filter(|pair| pair.total_impulse_magnitude() > 0.0);
    let pushes = pairs.map(move |pair| match pair.collider1 == own {
        true => (pair.collider2, from_rapier(pair.total_impulse())),
        false => (pair.collider1, -from_rapier(pair.total_impulse())),
    });
    pushes.filter(|(other, _)| rigid(world, *other).is_some())
}

/// What `mover` pushed in the last step, each with the impulse. A rider under a load has its vertical axis locked, so
/// the solver reports no impulse on the rider. The rider's upward impulse on the load counts as the mover's instead.
fn pushes_by_mover(world: &World, mover: Body) -> Vec<(ColliderHandle, Vector)> {
    let own = mover.collider(world);
    let is_braced = |collider: &ColliderHandle| {
        rigid(world, *collider).is_some_and(|it| it.locked_axes().contains(LockedAxes::TRANSLATION_LOCKED_Y))
    };
    let is_on_top = |collider: &ColliderHandle| {
        let touches = world.touches(*collider, MOVER_PENETRATION);
        world.body_of(*collider).is_none() && touches.iter().any(|it| it.other.collider == own && it.normal.y < -0.5)
    };
    let near = world.physics.contact_pairs_with(own);
    let near = near.map(|pair| other_collider(pair, own));
    let riders = near.filter(is_braced).filter(is_on_top);
    let passed_on = riders.map(|rider| (rider, pushes(world, rider).map(|(_, push)| push.y).sum::<f32>()));
    let mut all: Vec<_> = passed_on.filter(|(_, up)| *up > 0.0).map(|(rider, up)| (rider, Vector::y() * up)).collect();
    let direct: Vec<_> = pushes(world, own).filter(|(it, _)| all.iter().all(|(rider, _)| rider != it)).collect();
    all.extend(direct);
    all
}

/// Whether `own` has a joint, or touches immovable ground that does not travel with `mover`. If it does neither, a
/// large force is only an impact or an arch, as in a moving bin.
fn is_held_back(world: &World, own: ColliderHandle, mover: Body) -> bool {
    let lags = |touch: &Touch| {
        let immovable = touch.other.body.filter(|body| !body.can_move());
        immovable.is_some_and(|immovable| (immovable.velocity_at(touch.at) - mover.velocity_at(touch.at)).norm() > 1e-3)
    };
    world.body_of(own).is_some_and(|piece| piece.has_joint(world))
        || world.touches(own, MOVER_PENETRATION).iter().any(lags)
}

/// Whether `own` is a character with junk pressed deep into it. Forces miss this case: a character that is moved back
/// after each step, as under a low ceiling, seems to the solver to be giving way.
fn is_sunk_into(world: &World, own: ColliderHandle) -> bool {
    let is_deep = |(other, _)| {
        let deepest = world.physics.contact_pair(own, other).and_then(|pair| pair.find_deepest_contact());
        deepest.is_some_and(|(_, contact)| contact.dist < -JUNK_PENETRATION)
    };
    world.body_of(own).is_none() && pushes(world, own).any(is_deep)
}

/// Returns a piece to `pose`, unless that would press the piece further into a character.
fn put_back(world: &mut World, id: BodyId, pose: Pose) {
    let Some(collider) = world.body(id).map(|piece| piece.collider(world)) else { return };
    let Some(solved) = rigid(world, collider).map(|body| *body.position()) else { return };
    let depth_in_characters = |world: &World| {
        let touches = world.touches(collider, 0.0);
        touches.iter().filter(|it| it.other.body.is_none()).map(|it| -it.gap).fold(0.0, f32::max)
    };
    let allowed = depth_in_characters(world).max(MOVER_PENETRATION);
    world.set_pose(id, pose);
    if depth_in_characters(world) > allowed {
        world.set_pose(id, solved);
    }
}

impl Strains {
    pub fn before_step(&mut self, world: &World) {
        let motion = |(_, body): (_, &RigidBody)| {
            Some((
                body.colliders().first()?.into_raw_parts(),
                Motion { pose: *body.position(), velocity: from_rapier(body.linvel()), spin: body.angvel() },
            ))
        };
        self.before = world.physics.active_bodies().filter_map(motion).collect();
    }

    fn motion_before(&self, collider: ColliderHandle) -> Motion {
        self.before.get(&collider.into_raw_parts()).copied().unwrap_or_default()
    }

    pub fn after_step(&mut self, world: &mut World, movers: &BTreeSet<BodyId>) {
        let strained = std::mem::take(&mut self.straining);
        self.jams.clear();
        self.overshot.clear();
        movers
            .iter()
            .filter_map(|&id| world.body(id))
            .for_each(|mover| self.measure(world, mover, strained.contains(&mover.id)));

        let fall = 2.0 * world.physics.gravity.length() * DT;
        for (id, (ticks, allowed)) in std::mem::take(&mut self.speed_capped) {
            let Some(piece) = world.body(id).filter(|_| !self.before.is_empty()) else { continue };
            let (radius, collider) = (piece.def.shape.radius(), piece.collider(world));
            let Motion { pose, velocity, spin } = self.motion_before(collider);
            let (now, spin_now) = (piece.velocity(), piece.spin());
            // A piece that was put back for a character's push would stand still while the character ran into it.
            let characters = pushes(world, collider).filter(|(other, _)| world.body_of(*other).is_none());
            let shove = characters.map(|(other, _)| self.motion_before(other).velocity.norm()).fold(0.0, f32::max);
            if now.norm() > allowed.max(velocity.norm() + fall) + shove {
                // With both its old pose and its old speed, a fast piece would repeat the same step for ever.
                world.set_velocity(id, velocity.cap_magnitude(allowed));
                if self.before.contains_key(&collider.into_raw_parts()) {
                    put_back(world, id, pose);
                }
                // The solver saw the piece give way. Now that it is put back, a mover would go on into it.
                let is_pushing = |mover: &Body| {
                    let velocity = mover.velocity_at(super::position_of(world, collider));
                    pushes(world, mover.collider(world)).any(|(own, push)| own == collider && velocity.dot(&push) > 0.0)
                };
                let pushers = movers.iter().filter_map(|&id| world.body(id)).filter(is_pushing);
                self.jams.extend(pushers.map(|mover| (mover.id, collider)));
            }
            if spin_now.abs() * radius > (2.0 * allowed).max(spin.abs() * radius + fall) {
                world.set_spin(id, spin);
            }
            self.speed_capped.extend((ticks > 0).then(|| (id, (ticks - 1, allowed))));
        }
        self.before.clear();
    }

    fn measure(&mut self, world: &World, mover: Body, was_straining: bool) {
        let speed = mover.max_point_speed();
        // A character's own effort looks like a strain, so a lone character jams only if the mover has penetrated it.
        let is_entered = |own| {
            world
                .touches(own, 0.0)
                .iter()
                .any(|it| it.gap < -MOVER_PENETRATION && it.other.body.is_some_and(|it| it.id == mover.id))
        };
        let counts =
            |&(own, _): &_| world.body_of(own).is_some() || pushes(world, own).next().is_some() || is_entered(own);
        let first: Vec<_> = pushes_by_mover(world, mover).into_iter().filter(counts).collect();
        let mut pushed: Vec<ColliderHandle> = first.iter().map(|(collider, _)| *collider).collect();
        let mut next = 0;
        while let Some(&own) = pushed.get(next).filter(|_| pushed.len() < MAX_PUSHED) {
            let more: Vec<_> =
                pushes(world, own).map(|(other, _)| other).filter(|other| !pushed.contains(other)).collect();
            pushed.extend(more);
            next += 1;
        }
        let push: Vector = first.iter().map(|(.., push)| push).sum();
        let Some(way) = push.try_normalize(1e-6) else { return };
        let (mut mass, mut taken_up, mut friction) = (0.0, 0.0, 1.0f32);
        for (&collider, body) in pushed.iter().filter_map(|collider| Some((collider, rigid(world, *collider)?))) {
            taken_up += (from_rapier(body.linvel()) - self.motion_before(collider).velocity).dot(&way) * body.mass();
            (mass, friction) = (mass + body.mass(), friction.max(world.physics.colliders[collider].friction()));
        }
        // The impulse that moved nothing, per kilogram. A glancing impact wastes up to its own speed, but only once.
        let wasted = (push.norm() - taken_up.max(0.0)) / mass;
        let is_sunk = pushed.iter().any(|&own| is_sunk_into(world, own));
        let bearable = STRAIN_WEIGHT_RATIO * friction * world.physics.gravity.length().max(10.0) * DT;
        let is_pressing =
            first.iter().any(|(own, push)| mover.velocity_at(super::position_of(world, *own)).dot(push) > 0.0);
        let is_stalled = world.stalled.contains_key(&mover.id);
        let is_opposed = || pushed.iter().any(|&own| is_held_back(world, own, mover));
        if (wasted <= bearable && !is_sunk) || !(is_stalled || (is_pressing && is_opposed())) {
            return;
        }
        self.overshot.extend(is_stalled.then_some(mover.id));
        let pieces = pushed.iter().filter_map(|collider| world.body_of(*collider));
        self.speed_capped
            .extend(pieces.map(|piece| (piece.id, (SPEED_CAP_TICKS, super::pinning::max_escape_speed(speed)))));
        if is_pressing {
            self.straining.push(mover.id);
            let hardest = first.iter().max_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
            self.jams.extend(
                hardest
                    .filter(|_| was_straining || is_sunk || wasted > bearable + speed)
                    .map(|(piece, ..)| (mover.id, *piece)),
            );
        }
    }
}
