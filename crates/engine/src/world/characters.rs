//! Adding, steering and removing characters, and waking the junk that they disturb.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::*;
use surefoot_controller::{Actions, Character, Intent, Surface, Tuning, TuningError};
use surefoot_physics::{Point, Vector, to_rapier};

use super::{BodyId, CHARACTERS, Entry, World};

impl World {
    /// Adds a character that knows the world's one-way platforms, ice and belts.
    pub(crate) fn add_character(&mut self, tuning: Tuning, feet: Point) -> Result<Character, TuningError> {
        let mut character = Character::spawn(&mut self.physics, tuning, feet)?;
        self.treat_as_character(character.collider());
        self.entries.keys().chain(self.hidden.keys()).for_each(|id| self.introduce(*id, &mut character));
        Ok(character)
    }

    /// Tells a character what kind of surface a body has.
    pub(crate) fn introduce(&self, id: BodyId, character: &mut Character) {
        let Some(Entry { def, collider }) = self.entries.get(&id).or(self.hidden.get(&id)) else { return };
        def.material.one_way.then(|| character.mark(*collider, Surface::OneWay));
        (def.material.grip < 1.0).then(|| character.set_grip(*collider, def.material.grip));
        self.belts.get(&id).into_iter().for_each(|speed| character.set_belt(*collider, *speed));
    }

    /// Lets characters pass through `collider`, and keeps it from being mistaken for a body.
    pub fn treat_as_character(&mut self, collider: ColliderHandle) {
        let collider = &mut self.physics.colliders[collider];
        collider.set_collision_groups(InteractionGroups::all().with_memberships(CHARACTERS).with_filter(!CHARACTERS));
        collider.user_data = u128::from(u64::MAX);
    }

    pub(crate) fn remove_character(&mut self, character: Character) {
        self.settling.wake_around(&mut self.physics, character.collider());
        self.settling.forget_character(character.collider());
        character.remove(&mut self.physics);
    }

    /// Lets a character act on its intent, after waking any junk that it might move.
    pub fn steer(&mut self, character: &mut Character, intent: Intent, actions: Actions) {
        if self.settles {
            let means_to_stay = intent.run == 0.0
                && !intent.jump_pressed
                && !intent.down
                && !character.is_leaping()
                && actions == Actions::default()
                && character.held().is_none()
                && !character.is_climbing();
            if actions.grab_pressed || actions.dash_pressed {
                let arms = self.physics.colliders[character.collider()]
                    .compute_aabb()
                    .loosened(surefoot_controller::GRAB_REACH);
                self.settling.wake_within(&mut self.physics, arms);
            }
            if let Some(held) = character.held().filter(|held| self.physics.colliders.contains(*held)) {
                self.settling.wake_around(&mut self.physics, held);
            }
            self.settling.track_character(&mut self.physics, character.collider(), means_to_stay);
        }
        character.before_step_with(&mut self.physics, intent, actions);
    }

    /// Teleports a character. Resting junk at the destination is woken, or it would act as a wall.
    pub fn teleport(&mut self, character: &mut Character, feet: Point) {
        let size = character.tuning().size;
        let middle = to_rapier(feet.coords + Vector::y() * size.y / 2.0);
        self.settling.wake_within(&mut self.physics, Aabb::from_half_extents(middle, to_rapier(size)));
        character.teleport(&mut self.physics, feet);
    }

    /// Stops a character and whatever it holds.
    pub(crate) fn halt(&mut self, character: &mut Character) {
        character.halt(&mut self.physics);
        if let Some(load) = character.held().and_then(|held| self.body_of(held)).map(|body| body.id) {
            self.set_velocity(load, character.velocity());
            self.set_spin(load, 0.0);
        }
    }
}
