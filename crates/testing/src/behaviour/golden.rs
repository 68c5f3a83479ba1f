//! Pins what every shipped scene does, tick by tick.

use std::hash::Hasher;

use fnv::FnvHasher;
use rayon::prelude::*;
use surefoot_files::Location;
use surefoot_modes::LOADER;

use super::*;
use crate::write_trace_line;

/// The most of each scene that is played. A bot's game is long, and its first minute shows any change. Raising it slows
/// the test.
const MAX_DURATION: Seconds = Seconds(60.0);
/// The same for a scene with heaps, which is slower, and whose route would not finish after any change.
const MAX_HEAP_DURATION: Seconds = Seconds(6.0);

/// Returns a scene's line in the golden file: a digest of every tick's trace and poses. The event count and the
/// player's final position follow, to show how large a change is.
fn pin(location: Location) -> String {
    let (label, scene) = (location.label().replace('\\', "/"), LOADER.load(location).unwrap());
    let autoplay = scene.inputs.is_empty() && Run::new(Scene { autoplay: true, ..scene.clone() }.into()).is_ok();
    let end = if scene.has_heaps { MAX_HEAP_DURATION } else { MAX_DURATION };
    let mut run = Run::new(Scene { autoplay, ..scene }.into()).unwrap();
    let (mut digest, mut count) = (FnvHasher::default(), 0);
    while let Some(events) = run.advance().filter(|_| run.sim.tick().end() <= end) {
        let mut line = Vec::new();
        write_trace_line(&mut line, &run.sim, &events, false).unwrap();
        // The state hash is left out, because it also changes when the state is only laid out differently.
        let line = String::from_utf8(line).unwrap();
        digest.write(line.split_once("\"hash\"").unwrap().1.split_once(',').unwrap().1.as_bytes());
        for body in run.sim.stage.world.bodies() {
            [body.at().x, body.at().y, body.angle()].iter().for_each(|number| digest.write(&number.to_le_bytes()));
        }
        count += events.len();
    }
    let end = run.sim.character_state(PLAYER).unwrap_or_default().at;
    format!("{label} {:016x}, {count} events, ends at [{:.3}, {:.3}]\n", digest.finish(), end.x, end.y)
}

#[test]
fn every_shipped_scene_plays_exactly_as_it_is_pinned() {
    let mut pins: Vec<String> = built_in_scenes("").into_par_iter().map(pin).collect();
    pins.sort();
    expect_test::expect_file!["../../../../tests/fixtures/golden.txt"].assert_eq(&pins.concat());
}
