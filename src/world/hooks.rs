//! The contact hooks of a whole world: every character's, and one-way platforms for junk.

use rapier2d::prelude::{ContactModificationContext, PhysicsHooks, RigidBodyHandle};

use super::ONE_WAY_FLAG;
use crate::Character;

/// A contact holds when its normal rises by this much out of the platform.
const LEAST_RISE: f32 = 0.5;

/// Junk that is deeper than this when it first meets the top came from below.
const CAUGHT_DEPTH: f32 = 0.03;

const HOLDING: u32 = 1;

pub(super) struct Hooks<'a> {
    pub characters: &'a [&'a Character],
    pub dt: f32,
}

impl PhysicsHooks for Hooks<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let pair = [context.collider1, context.collider2];
        if let Some(character) = self.characters.iter().find(|character| pair.contains(&character.collider())) {
            return character.modify_solver_contacts(context);
        }
        let is_one_way = pair.map(|collider| context.colliders[collider].user_data & ONE_WAY_FLAG != 0);
        let rise = |body: Option<RigidBodyHandle>| body.map_or(0.0, |body| context.bodies[body].linvel().y);
        let second_rises = rise(context.rigid_body2) - rise(context.rigid_body1);
        let Some(rigid) = context.rigid_mut() else {
            return;
        };
        let holds = |side: f32| {
            // Fast junk is already part-way in when its first contact is made.
            let depth = CAUGHT_DEPTH + (-second_rises * side * self.dt).max(0.0);
            let is_on_top =
                *rigid.user_data == HOLDING || rigid.solver_contacts.iter().all(|contact| contact.dist > -depth);
            rigid.normal.y * side >= LEAST_RISE && is_on_top
        };
        let holding = (is_one_way[0] && holds(1.0)) || (is_one_way[1] && holds(-1.0));
        *rigid.user_data = if holding && !rigid.solver_contacts.is_empty() { HOLDING } else { 0 };
        if !holding {
            rigid.solver_contacts.clear();
        }
    }
}
