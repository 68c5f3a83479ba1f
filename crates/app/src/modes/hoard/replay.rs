//! The replay of the best climb, which is stored as a seed and recorded input.

use surefoot_draw::{Language, tr};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{InputSource, Simulation, recorded_input_text};
use surefoot_modes::LOADER;
use surefoot_modes::hoard::Hoard;
use surefoot_schema::{Read, SceneError};
use surefoot_time::Seconds;
use surefoot_time::slices::ProgressMeter;

use super::daily::is_daily;
use crate::editor::Timeline;
use crate::saves::Replay;

/// How long a check simulates past the last input. An idle player is buried well within it. Lowering it rejects valid
/// replays, and raising it slows the rejection of others.
const MAX_TIME_AFTER_INPUT: Seconds = Seconds(180.0);

/// The save slot for the scene's replay. All daily climbs share one.
pub(super) fn slot_of(scene: &Scene) -> &str {
    if is_daily(scene) { "the daily climb" } else { &scene.name }
}

pub(super) fn of(sim: &Simulation, timeline: &Timeline, score: u32, build: &str) -> Replay {
    let scene = &sim.scene;
    Replay {
        board: scene.name.clone(),
        score: score.into(),
        seed: scene.seed,
        script: recorded_input_text(timeline.inputs()),
        build: Some(build.into()),
        left_at: (!sim.is_over()).then_some(sim.tick().0),
    }
}

/// A copy of `scene` with the replay's seed and recorded input.
pub(super) fn replay_scene(replay: &Replay, scene: &Scene) -> Read<Scene> {
    let inputs = LOADER.parse_text(&format!("player = {{}}\n{}", replay.script))?.inputs;
    Ok(Scene { inputs, seed: replay.seed, autoplay: false, ..scene.clone() })
}

/// Simulates `replay_scene` unseen, and fails unless it ends with the score that it was saved with.
pub(super) async fn check(
    replay_scene: Scene,
    Replay { score, left_at, .. }: Replay,
    meter: ProgressMeter,
) -> Read<()> {
    let has_ended = |sim: &Simulation| sim.is_over() || left_at == Some(sim.tick().0);
    let last_press = replay_scene.inputs.iter().map(|hold| (hold.at + hold.length).0).fold(0.0, f64::max);
    let mut sim = Simulation::new(replay_scene.into())?;
    let mut input_source = InputSource::recorded_input(&sim);
    let so_far = |sim: &Simulation| Hoard::of(sim).map_or(0, |hoard| u64::from(hoard.score()));
    while !has_ended(&sim) && so_far(&sim) <= score && sim.tick().end() < Seconds(last_press) + MAX_TIME_AFTER_INPUT {
        let input = input_source.input(&sim);
        sim.step(input);
        meter.report(sim.tick().0 as usize, Seconds(last_press).last_tick().0 as usize).await;
    }
    (has_ended(&sim) && so_far(&sim) == score).then_some(()).ok_or_else(|| {
        SceneError::plain(tr!(
            Language::default(),
            "Your best climb was played in another version of the game, and its presses go another way in this one. \
             The climb and its score of {score} are kept.",
            score = score
        ))
    })
}

#[cfg(test)]
mod tests {
    use surefoot_time::slices::finish;

    use super::*;

    #[test]
    fn a_climb_from_another_build_is_shown_only_if_it_gives_its_score() {
        let scene =
            LOADER.parse_text("player = {}\nhoard = { pieces_per_second = 12, super_jumps = 0, width = 5 }").unwrap();
        let mut sim = Simulation::new(scene.clone().into()).unwrap();
        while !sim.is_over() {
            sim.step(Default::default());
        }
        let score = u64::from(Hoard::of(&sim).unwrap().score());
        let saved = format!(r#"{{ "board": "Hoard", "score": {score}, "seed": {}, "script": "" }}"#, scene.seed);
        let replay: Replay = serde_json::from_str(&saved).unwrap();
        assert_eq!(replay.build, None);
        let verdict = |score| {
            finish(check(
                replay_scene(&replay, &scene).unwrap(),
                Replay { score, ..replay.clone() },
                ProgressMeter::default(),
            ))
        };
        assert!(verdict(score).is_ok());
        assert!(verdict(score + 1).unwrap_err().message().contains(&format!("its score of {} are kept", score + 1)));
    }

    #[test]
    fn a_replay_ends_where_its_climb_did() {
        let hoard = LOADER.load(crate::test_files().built_in("hoard.toml")).unwrap();
        let play = |scene: Scene, input_source: fn(&Simulation) -> InputSource| {
            let mut sim = Simulation::new(scene.into()).unwrap();
            let (mut timeline, mut input_source) = (Timeline::new(&sim), input_source(&sim));
            for _ in 0..2_400 {
                let input = input_source.input(&sim);
                timeline.step(&mut sim, input);
            }
            (sim, timeline)
        };
        let (climb, timeline) = play(Scene { seed: 77, ..hoard.clone() }, |sim| InputSource::bot(sim).unwrap());
        let (replayed, _) =
            play(replay_scene(&of(&climb, &timeline, 0, ""), &hoard).unwrap(), InputSource::recorded_input);
        let outcome = |sim: &Simulation| (sim.player().unwrap().character_state(), Hoard::of(sim).unwrap().score());
        assert!(outcome(&climb).1 > 0);
        assert_eq!(outcome(&replayed), outcome(&climb));
        let left = of(&climb, &timeline, outcome(&climb).1, "");
        assert!(finish(check(replay_scene(&left, &hoard).unwrap(), left, ProgressMeter::default())).is_ok());
    }
}
