//! The best climb, kept as its seed and its presses.

use super::daily::is_daily;
use crate::app::saves::Replay;
use crate::keys::Read;
use crate::scene::Scene;
use crate::sim::script_text;
use crate::workbench::Timeline;

pub(super) fn slot_of(scene: &Scene) -> &str {
    if is_daily(scene) { "the daily climb" } else { &scene.name }
}

pub(super) fn of(scene: &Scene, timeline: &Timeline, score: u32) -> Replay {
    Replay { board: scene.name.clone(), score: score.into(), seed: scene.seed, script: script_text(timeline.inputs()) }
}

/// `scene`, with the replay as its script.
pub(super) fn staged(replay: &Replay, scene: &Scene) -> Read<Scene> {
    let inputs = Scene::from_text(&format!("player = {{}}\n{}", replay.script))?.inputs;
    Ok(Scene { inputs, seed: replay.seed, autoplay: false, ..scene.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::Location;
    use crate::sim::{Pilot, Simulation};

    #[test]
    fn a_replay_ends_where_its_climb_did() {
        let hoard = Scene::load(Location::BuiltIn("hoard.toml".into())).unwrap();
        let play = |scene: Scene, pilot: fn(&Simulation) -> Pilot| {
            let mut sim = Simulation::new(scene.into()).unwrap();
            let (mut timeline, mut pilot) = (Timeline::new(&sim), pilot(&sim));
            for _ in 0..2_400 {
                let input = pilot.input(&sim);
                timeline.step(&mut sim, input);
            }
            (sim, timeline)
        };
        let (climb, timeline) = play(Scene { seed: 77, ..hoard.clone() }, |sim| Pilot::bot(sim).unwrap());
        let (replayed, _) = play(staged(&of(&climb.scene, &timeline, 0), &hoard).unwrap(), Pilot::script);
        let outcome = |sim: &Simulation| (sim.player().unwrap().reading(), sim.hoard().unwrap().score());
        assert!(outcome(&climb).1 > 0);
        assert_eq!(outcome(&replayed), outcome(&climb));
    }
}
