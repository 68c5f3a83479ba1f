//! A fingerprint of the whole state, the same on every platform.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::Simulation;

impl Simulation {
    pub fn hash(&self) -> u64 {
        let mut hasher = FnvHasher::default();
        let mut feed = |number: f64| hasher.write(&number.to_le_bytes());
        for body in self.world.bodies() {
            let pose = body.pose();
            let (at, turn, velocity) = (pose.translation, pose.rotation, body.velocity());
            feed(body.id.0 as f64);
            [at.x, at.y, turn.re, turn.im, velocity.x, velocity.y, body.spin(), body.is_loose().into()]
                .into_iter()
                .for_each(|number| feed(number.into()));
        }
        for actor in &self.actors {
            let (at, velocity) = (actor.character.feet(), actor.character.velocity());
            let mind = actor.mind.iter().flat_map(|mind| mind.memory());
            [at.x, at.y, velocity.x, velocity.y, actor.route.len() as f32]
                .into_iter()
                .chain(actor.character.memory())
                .chain(mind)
                .for_each(|number| feed(number.into()));
        }
        if let Some(rules) = self.game.rules() {
            rules.hash(&mut feed);
        }
        self.course.hash(&mut feed);
        hasher.finish()
    }
}
