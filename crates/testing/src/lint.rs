//! Warnings about a scene that loads, but is unlikely to be what its author meant.

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Input, PlayStatus, Simulation};
use surefoot_schema::SceneError;
use surefoot_time::Seconds;

/// A player who stands idle and lives this long has had time to react. Raising it reports levels that only hurry the
/// player, and makes every check slower.
const REACTION_TIME: Seconds = Seconds(1.5);
/// A life that never reaches the ground is followed for this long, which outlasts a fall out of the world.
const MAX_FALL_TIME: Seconds = Seconds(6.0);
/// The short lives in a row that make a loop.
const LIVES: u32 = 3;

pub fn warnings(scene: &Arc<Scene>) -> Result<Vec<String>, SceneError> {
    let start = Simulation::new(scene.clone())?;
    let of_scene = scene.art.warnings.iter().cloned().chain(scene.unplayed_input());
    Ok(of_scene.chain(start.warnings()).chain(death_loop(start)).collect())
}

/// The errors of the scripts that fail while the player stands idle at the start.
pub fn early_script_failures(scene: &Arc<Scene>) -> Result<Vec<SceneError>, SceneError> {
    let mut sim = Simulation::new(scene.clone())?;
    while !scene.scripts.is_empty() && sim.tick().end() < REACTION_TIME && !sim.is_over() {
        sim.step_through_doors(Input::default());
    }
    Ok(sim.progress.script_log.failures().iter().map(|(_, error)| error.clone()).collect())
}

/// Only the start is tried, because a respawn passes over any checkpoint that an idle player would not survive.
fn death_loop(mut sim: Simulation) -> Option<String> {
    if sim.scene.missing_for_solving().is_some() {
        return None;
    }
    let (mut lived, mut place) = (Seconds(0.0), Default::default());
    for _ in 0..LIVES {
        let (born, mut has_stood) = (sim.tick().end(), false);
        while sim.progress.status == PlayStatus::Playing {
            let player = sim.player()?;
            (has_stood, place) = (has_stood || player.character.is_grounded(), player.character.feet());
            lived = sim.tick().end() - born;
            if lived > if has_stood { REACTION_TIME } else { MAX_FALL_TIME } || sim.is_over() {
                return None;
            }
            sim.step(Input::default());
        }
        while sim.progress.status != PlayStatus::Playing {
            if let PlayStatus::Finished { .. } | PlayStatus::Left = sim.progress.status {
                return None;
            }
            sim.step(Input::default());
        }
    }
    Some(format!(
        "an idle player dies again and again, {:.1} s after each respawn, at [{:.1}, {:.1}]; give the start safe ground",
        lived.0, place.x, place.y
    ))
}
