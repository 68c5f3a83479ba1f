//! The mode of a scene with a goal, hazards, pickups or checkpoints: the player heads for a goal, and a death restores the last checkpoint.

use std::sync::Arc;

use surefoot_schema::{Read, Table};

use super::{Mode, Rules};
use crate::parts::zone;
use crate::scene::Scene;
use crate::sim::Simulation;
use crate::world::World;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Level;

pub(crate) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    if zone::has_level_zones(root)? || scene.scripts.can_finish() {
        scene.mode = Arc::new(Level);
    }
    Ok(())
}

impl Rules for Level {
    fn summary(&self, sim: &Simulation) -> Option<String> {
        let ((found, total), deaths) = (sim.stage.parts.zones.pickups(&sim.progress), sim.progress.deaths);
        let outcome = if sim.is_over() { "finished" } else { "not finished" };
        Some(format!("{outcome}, pickups {found} of {total}, deaths {deaths}"))
    }
}

impl Mode for Level {
    fn start(&self, _: &Scene, _: &mut World) -> Box<dyn Rules> {
        Box::new(Self)
    }

    fn uses_checkpoints(&self) -> bool {
        true
    }
}
