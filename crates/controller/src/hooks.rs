//! The physics hooks, which rewrite rapier's contacts to match the step's plan.

use std::sync::atomic::{AtomicBool, Ordering};

use rapier2d::math::Vector as WorldVector;
use rapier2d::pipeline::ModifiableManifold;
use rapier2d::prelude::{ColliderHandle, ContactModificationContext, PhysicsHooks};
use surefoot_physics::SubshapeId;
use surefoot_physics::workarounds::reports_near_contacts;

use super::tolerance::{CONTACT_DISTANCE, LIMB_REACH};
use super::{Character, Surface};

/// Two normals belong to the same face if their dot product is at least this, which is about one degree. Lowering it
/// keeps both contact points of a face that differs from the planned one.
const SAME_FACE_COSINE: f32 = 0.9998;

/// How the solver should treat the contact with one piece, in the host's units. `remaining_gap` is the gap in metres
/// after the planned move. A contact that is only near is kept, in case the body is pushed toward it.
#[derive(Clone, Copy, Debug)]
pub(super) enum PlannedContact {
    Ignore,
    /// A contact that pushes along `up`, at two points that each have their own gap.
    Floor {
        up: WorldVector,
        points: [(WorldVector, f32); 2],
        remaining_gap: f32,
    },
    Barrier {
        normal: WorldVector,
        gap: f32,
        /// A ball is pushed at its centre. Anywhere else, its spin would count as motion along `normal`.
        ball_centre: Option<WorldVector>,
        remaining_gap: f32,
    },
}

/// A flag that the hooks can set, although they have only a shared reference to the character.
#[derive(Debug, Default)]
pub(super) struct AtomicFlag(AtomicBool);

impl AtomicFlag {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for AtomicFlag {
    fn clone(&self) -> Self {
        Self(self.is_set().into())
    }
}

impl PhysicsHooks for Character {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let is_first = context.collider1 == self.collider;
        if !is_first && context.collider2 != self.collider {
            return;
        }
        let plan = self.plan.as_ref().map(|(plan, _)| plan);
        plan.iter().for_each(|plan| plan.hooks_ran.0.store(true, Ordering::Relaxed));
        let collider = if is_first { context.collider2 } else { context.collider1 };
        let is_reported = [self.collider, collider].iter().any(|&it| reports_near_contacts(&context.colliders[it]));

        let Some(rigid) = context.rigid_mut() else {
            return;
        };
        let index = if is_first { rigid.manifold.subshape2 } else { rigid.manifold.subshape1 };
        let planned = plan.and_then(|plan| plan.contact(SubshapeId { collider, index }));
        // rapier's normal points from the first collider to the second.
        let sign = if is_first { -1.0 } else { 1.0 };
        *rigid.friction = 0.0;
        *rigid.restitution = 0.0;
        for contact in rigid.solver_contacts.iter_mut() {
            // The body's contact skin only widens the search for contacts. It has no thickness.
            contact.dist = rigid.manifold.points[contact.contact_indices()[0] as usize].dist;
            let on_other = if is_first { contact.anchor2 } else { contact.anchor1 };
            (contact.anchor1, contact.anchor2) = (on_other, on_other);
        }
        match planned {
            Some(PlannedContact::Floor { remaining_gap, .. } | PlannedContact::Barrier { remaining_gap, .. })
                if is_reported && remaining_gap >= CONTACT_DISTANCE =>
            {
                rigid.solver_contacts.clear()
            }
            Some(PlannedContact::Floor { up, points, .. }) => set_floor_contacts(rigid, up * sign, points),
            Some(PlannedContact::Barrier { normal, gap, ball_centre, .. }) => {
                set_barrier_contacts(rigid, normal * sign, gap, ball_centre)
            }
            None if self.surfaces.of(collider) != Surface::OneWay && !self.passes_through(collider) => {
                let near = LIMB_REACH * self.space.units_per_metre();
                rigid.solver_contacts.retain(|contact| contact.dist < near);
            }
            Some(PlannedContact::Ignore) | None => rigid.solver_contacts.clear(),
        }
    }
}

impl Character {
    /// Whether the character currently ignores collisions with `collider`.
    #[doc(hidden)]
    pub fn passes_through(&self, collider: ColliderHandle) -> bool {
        self.surfaces.collision_exceptions.contains(&collider)
            || self.state.moves.status().passes_through == Some(collider)
    }
}

fn set_floor_contacts(rigid: &mut ModifiableManifold, normal: WorldVector, mut points: [(WorldVector, f32); 2]) {
    *rigid.normal = normal;
    // Each contact keeps its side, so that the solver's warm start stays valid.
    let swap = match rigid.solver_contacts.as_slice() {
        [first, second] => (second.anchor1 - first.anchor1).dot(points[1].0 - points[0].0) < 0.0,
        _ => points[1].1 < points[0].1,
    };
    if swap {
        points.reverse();
    }
    for (contact, (point, gap)) in rigid.solver_contacts.iter_mut().zip(points) {
        (contact.anchor1, contact.anchor2, contact.dist) = (point, point, gap);
    }
}

fn set_barrier_contacts(rigid: &mut ModifiableManifold, normal: WorldVector, gap: f32, at: Option<WorldVector>) {
    let contacts = &mut *rigid.solver_contacts;
    if rigid.normal.dot(normal) < SAME_FACE_COSINE && contacts.len() == 2 {
        contacts.remove(usize::from(contacts[0].dist < contacts[1].dist));
    }
    let nearest = contacts.iter().map(|contact| contact.dist).fold(f32::MAX, f32::min);
    for contact in contacts {
        let at = at.unwrap_or(contact.anchor1);
        (contact.anchor1, contact.anchor2, contact.dist) = (at, at, contact.dist + (gap - nearest));
    }
    *rigid.normal = normal;
}
