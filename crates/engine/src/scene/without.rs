//! Removes named objects and moves from a scene, to test whether the level needs them.

use std::collections::BTreeSet;

use surefoot_controller::Tuning;
use surefoot_schema::{Read, SceneError, Table, keys};

use super::Scene;
use crate::world::BodyId;

const JUMP: &str = "jump";
type TurnOff = fn(&mut Tuning);
const MOVES: [(&str, TurnOff); 6] = [
    (JUMP, |_| {}),
    ("grab", |it| it.grab = false),
    ("climb", |it| it.climb_speed = 0.0),
    ("wall_jump", |it| it.wall_jump = false),
    ("air_jump", |it| it.air_jumps = 0),
    ("dash", |it| it.dash_distance = 0.0),
];

keys! {
    pub struct WithoutKeys {
        /// Names of bodies, switches and moves to remove. The moves are `jump`, `grab`, `climb`, `wall_jump`,
        /// `air_jump` and `dash`.
        without: Vec<String> = Vec::new(), at_most(10_000).example("[\"crate\", \"dash\"]");
    }
}

#[derive(Clone, Debug, Default)]
pub struct Without {
    pub names: Vec<String>,
    pub bodies: BTreeSet<BodyId>,
    pub switches: BTreeSet<usize>,
    /// Whether the jump button does nothing.
    pub jump: bool,
}

impl Without {
    /// Turns the removed moves off in a tuning of the player's.
    pub(crate) fn apply(&self, tuning: &mut Tuning) {
        let removed = MOVES.iter().filter(|(name, _)| self.names.iter().any(|it| it == name));
        removed.for_each(|(_, turn_off)| turn_off(tuning));
    }
}

impl Scene {
    /// Removes every body, switch and move that has this name.
    pub fn exclude(&mut self, name: &str) -> Result<(), SceneError> {
        self.check_name(name, SceneError::plain)?;
        self.without.jump |= name == JUMP;
        self.without.bodies.extend(self.body_names.get(name));
        self.without.switches.extend(self.switch_names.get(name));
        self.without.names.extend((!self.without.names.iter().any(|known| known == name)).then(|| name.into()));
        self.player.iter_mut().for_each(|player| self.without.apply(&mut player.tuning));
        Ok(())
    }

    fn check_name(&self, name: &str, error: impl FnOnce(String) -> SceneError) -> Result<(), SceneError> {
        let names = self
            .body_names
            .keys()
            .chain(self.switch_names.keys())
            .map(String::as_str)
            .chain(MOVES.map(|(name, _)| name));
        match names.clone().any(|known| known == name) {
            true => Ok(()),
            false => {
                Err(error(format!("names \"{name}\", but no body, switch or move has that name")).suggest(name, names))
            }
        }
    }
}

/// Reads the names under `without` in `table`, and checks that `scene` has each of them.
pub(super) fn read(table: &Table, scene: &Scene) -> Read<Vec<String>> {
    let WithoutKeys { without } = WithoutKeys::read(table)?;
    for name in &without {
        let field = table.field(&WithoutKeys::without)?;
        scene.check_name(name, |error| field.error(error))?;
    }
    Ok(without)
}
