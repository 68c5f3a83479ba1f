//! The keys of a scene, table by table.

use serde_json::{Value, json};

use super::characters::{creature, player, rule};
use super::{choice, flag, list, number, pair, table, whole, words};
use crate::Refusal;
use crate::scene::limits::*;
use crate::scene::{FORMAT, beat, bodies, course, expect, inputs};
use crate::world::JUNK_KINDS;

pub(super) fn scene() -> Value {
    let world = table(
        &[],
        [
            ("gravity", number(GRAVITY), "Metres a second squared, downward. By default, 40."),
            ("settling", flag(), "Whether junk that has come to rest stops costing time. By default, true."),
        ],
    );
    let keys = [
        ("format", json!({ "const": FORMAT }), "The version of the file format."),
        ("name", words(), "The scene's title. By default, the file's name."),
        ("about", words(), "A line that says what to watch for."),
        ("duration", number(DURATION), "Seconds that run, test and render simulate. By default, 10 or the whole song."),
        ("seed", whole(SEED), "The seed of the scene's random numbers. By default, 1."),
        ("autoplay", flag(), "Whether the bot plays a Hoard game or a beat level, in place of the script."),
        ("next", words(), "The scene that follows this level, from this scene's folder."),
        ("world", world, "What holds everywhere."),
        ("player", player(), "The character that is played."),
        ("creature", list(creature(), CREATURES), "A character that steers itself."),
        ("body", list(body(), BODIES), "Ground, junk or a lift."),
        ("joint", list(joint(), BODIES), "A hinge."),
        ("zone", list(zone(), BODIES), "An area that does something to the player."),
        ("sign", list(sign(), BODIES), "Words on a board."),
        ("hoard", hoard(), "Makes the scene a game of Hoard, with its own floor and walls."),
        ("beat", beat(), "Makes the scene a beat level, with a runner in place of a player."),
        ("input", list(input(), INPUTS), "A press of a button in the scene's script."),
        ("expect", list(expectation(), EXPECTATIONS), "A claim that `surefoot test` checks."),
        ("matrix", matrix(), "Tests the scenario under every pair of these rules and seeds."),
    ];
    table(&[], keys)
}

fn body() -> Value {
    let points = list(pair(PLACE), POLYGON_POINTS);
    let keys = [
        ("name", words(), "A unique name, for joints, traces and expectations."),
        (
            "kind",
            choice(bodies::KINDS.map(|(name, _)| name)),
            "Fixed by default. Junk is loose; nothing stops a mover.",
        ),
        ("at", pair(PLACE), "The centre, or the origin of `points`."),
        ("size", pair(SIZE), "Width and height. By default, the look's size, or 1 by 1."),
        ("points", points.clone(), "The corners of a simple polygon, in either winding, in place of `size`."),
        ("angle", number(ANGLE), "Degrees counter-clockwise."),
        ("chamfer", number(CHAMFER), "Metres cut from every corner. Junk has 0.08 by default."),
        ("velocity", pair(SPEED), "Metres a second: at the start for junk, and constant for a mover."),
        ("spin", number(SPIN), "Degrees a second, counter-clockwise."),
        ("mass", number(MASS), "Kilograms, for junk. By default, 25 for each square metre."),
        ("friction", number(FRICTION), "0 by default. Of two bodies that touch, the higher counts."),
        ("one_way", flag(), "Solid from above only."),
        ("remove_at", number(TIME), "The second at which it vanishes."),
        ("look", choice(JUNK_KINDS.iter().map(|kind| kind.name)), "The art to draw, which also gives a size and mass."),
        ("path", points, "The stops that a moving body visits after `at`."),
        ("speed", number(PATH_SPEED), "Metres a second along `path`. By default, 2."),
        ("wait", number(TIME), "Seconds of rest at each stop of `path`."),
        ("circuit", flag(), "Whether it goes from the last stop straight to the first, not back the way it came."),
    ];
    table(&["at"], keys)
}

fn joint() -> Value {
    let keys = [
        ("body", words(), "The name of the junk that turns."),
        ("to", words(), "The name of the body that it hangs from. By default, the backdrop."),
        ("at", pair(PLACE), "Where the hinge is. By default, the centre of `body`."),
        ("limits", pair(HINGE_ANGLE), "The least and most degrees that it may turn."),
    ];
    table(&["body"], keys)
}

fn zone() -> Value {
    let keys = [
        ("name", words(), "What the trace calls it."),
        ("kind", choice(course::ZONE_KINDS.map(|(name, _)| name)), "What touching it does."),
        ("at", pair(PLACE), "The centre."),
        ("size", pair(SIZE), "Width and height. Each kind has its own default."),
        ("angle", number(ANGLE), "Degrees counter-clockwise."),
    ];
    table(&["kind", "at"], keys)
}

fn sign() -> Value {
    table(&["at", "text"], [("at", pair(PLACE), "Where it hangs."), ("text", words(), "What it says.")])
}

fn hoard() -> Value {
    let keys = [
        ("width", number(2.5..=1_000.0), "Metres between the walls. By default, 14."),
        ("pieces_per_second", number(0.0..=500.0), "A constant rate of junk, in place of the game's rising curve."),
        ("super_jumps", whole(0.0..=2.0), "Super jumps in hand at the start."),
    ];
    table(&[], keys)
}

fn beat() -> Value {
    let pace = [
        ("bpm", number(beat::BPM), "Beats a minute. At first, 120."),
        ("metres_per_beat", number(beat::METRES_PER_BEAT), "How far the runner goes in a beat. At first, 3."),
    ];
    let change = table(&["at"], [("at", number(beat::BEAT), "The beat.")].into_iter().chain(pace.clone()));
    let keys = [
        ("jump_height", number(beat::JUMP_HEIGHT), "The base height of an arc's midpoint. By default, 2."),
        ("jump_length", number(beat::JUMP_LENGTH), "Beats that a jump lasts. By default, 0.9."),
        ("early_jump", number(0.0..=*beat::JUMP_LENGTH.end()), "Beats before landing from which a press jumps again."),
        ("flight", choice(beat::FLIGHTS.map(|(name, _)| name)), "Solved arcs, or a plain launch speed to compare."),
        ("ground", list(pair(ANY), beat::GROUND_POINTS), "[beat, height] points, by rising beat."),
        ("steps_per_beat", whole(1.0..=96.0), "Symbols of the chart in each beat. By default, 1."),
        ("chart", words(), crate::beat::LEGEND),
        ("change", list(change, beat::CHANGES), "A new pace from some beat on."),
        ("music", words(), "A .song, OGG, WAV, MP3 or FLAC file. By default, a metronome."),
        ("music_offset", number(-60.0..=1_200.0), "The second of the audio file at which beat 0 falls."),
    ];
    table(&[], pace.into_iter().chain(keys))
}

fn input() -> Value {
    let keys = [
        ("hold", choice(inputs::BUTTONS.map(|(name, _)| name)), "The button."),
        ("at", number(TIME), "The second at which it goes down. By default, 0."),
        ("for", number(HOLD), "Seconds that it stays down. By default, 0.1."),
        ("every", number(DURATION), "Seconds between repeats, with `times`."),
        ("times", whole(1.0..=INPUTS as f64), "How many presses, with `every`."),
    ];
    table(&["hold"], keys)
}

fn expectation() -> Value {
    let count = json!({ "anyOf": [whole(COUNT), pair(COUNT)] });
    let keys = [
        ("who", words(), "The character that it is about. By default, the player."),
        ("body", words(), "The named body that it is about."),
        ("event", choice(expect::event_types()), "The type of event to count."),
        ("count", count.clone(), "How many such events, or [least, most]. By default, at least one."),
        ("reason", choice(Refusal::ALL.iter().map(|reason| reason.name())), "Count only refusals for this reason."),
        ("during", pair(TIME), "Count only events between these seconds."),
        ("at", number(TIME), "The conditions hold at this second."),
        ("always", pair(TIME), "The conditions hold on every tick between these seconds."),
        ("never", pair(TIME), "The conditions never all hold at once between these seconds."),
        ("eventually", pair(TIME), "The conditions hold on some tick between these seconds."),
        ("x", pair(ANY), "[least, most] for the middle of the feet, or a body's `at`."),
        ("y", pair(ANY), "[least, most] for the feet, or a body's `at`."),
        ("vx", pair(ANY), "[least, most] metres a second to the right."),
        ("vy", pair(ANY), "[least, most] metres a second upward."),
        ("speed", pair(ANY), "[least, most] metres a second in any direction."),
        ("angle", pair(ANY), "[least, most] degrees, from -180 to 180."),
        ("wide", count.clone(), "Bodies in the wide sensor, or [least, most]."),
        ("narrow", count, "Bodies in the narrow sensor, or [least, most]."),
        ("can_jump", flag(), "Whether a press would jump."),
        ("grounded", flag(), "Whether the character is standing on something."),
    ];
    table(&[], keys)
}

fn matrix() -> Value {
    let rules = ("grounding", list(rule(), VARIANTS), "The player's grounding rules.");
    table(&[], [rules, ("seed", list(whole(SEED), VARIANTS), "The seeds.")])
}
