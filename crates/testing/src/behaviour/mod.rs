//! How the character moves, tested on small scenes over ranges of sizes, angles and speeds.

mod assists;
mod campaign;
mod cargo;
mod causes;
mod creatures;
mod feel;
mod golden;
mod health;
mod heaps;
mod idling;
mod junk;
mod levels;
mod loads;
mod machines;
mod moves;
mod platforms;
mod properties;
mod running;
mod scripts;
mod settling;
mod squeezing;
mod starts;
mod water;
mod waypoints;

use std::sync::Arc;

use surefoot_engine::PLAYER;
use surefoot_engine::event::Event;
use surefoot_engine::game::is_manifest;
use surefoot_engine::scene::{Scene, is_scene_file};
use surefoot_engine::sim::{CharacterState, Run, Simulation};
use surefoot_modes::LOADER;
use surefoot_time::Seconds;

const FLOOR: &str = "{ at = [0, -0.5], size = [400, 1] }";
const RIGHT: &str = "{ hold = 'right', for = 100 }";

/// The text of a scene. `player` is a comma-separated list of keys, and `bodies` and `inputs` are lists of inline
/// tables.
fn scene(seconds: f32, player: &str, bodies: &str, inputs: &str) -> String {
    format!("duration = {seconds}\nplayer = {{ {player} }}\nbody = [{bodies}]\ninput = [{inputs}]\n")
}

fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2], more: &str) -> String {
    format!(
        "{{ at = [{}, {}], size = [{}, {}], {more} }}",
        (left + right) / 2.0,
        (bottom + top) / 2.0,
        right - left,
        top - bottom
    )
}

fn jump(at: f32, length: f32) -> String {
    format!("{{ hold = 'jump', at = {at}, for = {length} }}")
}

/// The shipped scenes in a folder of `scenes/` and in its subfolders.
fn built_in_scenes(folder: &str) -> Vec<surefoot_files::Location> {
    let entries = std::fs::read_dir(format!("../../scenes/{folder}")).unwrap().map(Result::unwrap);
    let within = |entry: std::fs::DirEntry| {
        let path = format!("{folder}{}", entry.file_name().display());
        let file = crate::test_files().built_in(&path);
        match entry.path().is_dir() {
            true => built_in_scenes(&format!("{path}/")),
            false => Vec::from_iter((is_scene_file(&path) && !is_manifest(&file)).then_some(file)),
        }
    };
    entries.flat_map(within).collect()
}

fn start(text: &str) -> Run {
    let scene = LOADER.parse_text(text).unwrap_or_else(|error| panic!("{error}"));
    Run::new(Arc::new(scene)).unwrap()
}

struct Played {
    /// The player's state after each tick, from tick 0.
    states: Vec<CharacterState>,
    events: Vec<Event>,
    end: Simulation,
}

fn play(text: &str) -> Played {
    let mut run = start(text);
    let (mut states, mut events) = (vec![run.sim.character_state(PLAYER).unwrap()], Vec::new());
    while let Some(latest) = run.advance() {
        states.push(run.sim.character_state(PLAYER).unwrap());
        events.extend(latest);
    }
    Played { states, events, end: run.sim }
}

impl Played {
    fn at(&self, seconds: f64) -> CharacterState {
        self.states[Seconds(seconds).nearest_tick().0 as usize]
    }

    fn after(&self, seconds: f64) -> &[CharacterState] {
        &self.states[Seconds(seconds).nearest_tick().0 as usize..]
    }

    fn last(&self) -> CharacterState {
        self.states[self.states.len() - 1]
    }

    fn max_of(&self, quantity: impl Fn(&CharacterState) -> f32) -> f32 {
        self.states.iter().map(quantity).fold(f32::MIN, f32::max)
    }

    fn peak(&self) -> f32 {
        self.max_of(|state| state.at.y)
    }

    fn lowest(&self) -> f32 {
        -self.max_of(|state| -state.at.y)
    }

    fn count(&self, kind: &str) -> usize {
        self.events.iter().filter(|event| event.kind.name() == kind && event.is_players()).count()
    }

    fn reasons(&self) -> Vec<surefoot_controller::Refusal> {
        self.events.iter().filter_map(|event| event.kind.refusal()).collect()
    }
}

#[track_caller]
fn assert_near(value: f32, wanted: f32, tolerance: f32) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}
