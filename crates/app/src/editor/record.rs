//! Turns a played run into a scene that tests it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use surefoot_engine::PLAYER;
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{CharacterState, Run, Simulation, input_table, recorded_input_text};
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_physics::Point;
use surefoot_schema::edit::set;
use surefoot_schema::{SceneError, Source, edit};
use surefoot_time::{Seconds, Tick};
use toml_edit::DocumentMut;

use super::draft::move_text;
use super::file::SaveError;
use super::{Press, Timeline, excerpt, file};

/// Seconds by which an event may move before the test fails. Raising it hides regressions, and lowering it makes tests
/// brittle.
const TIME_TOLERANCE: f64 = 0.05;
/// Seconds added to the test of a game that ended, so that it may end slightly later. Raising it hides a slower finish.
const ENDING_GRACE: f64 = 0.25;
/// Metres by which a landing may move sideways. Raising it hides regressions, and lowering it makes tests brittle.
const X_TOLERANCE: f32 = 0.3;
/// Metres by which a landing may move vertically, with the same trade-off as `X_TOLERANCE`.
const Y_TOLERANCE: f32 = 0.1;

/// The most ticks that an excerpt keeps before the press. Raising it gives the replay longer to diverge.
const LEAD_IN_TICKS: u64 = 120;
/// Ticks that an excerpt keeps after the press, in the order tried. A shorter one diverges less, but tests less.
const LEAD_OUT_TICKS: [u64; 2] = [120, 36];
/// The most start ticks that are tried for each excerpt length. Each one costs a simulation of the excerpt.
const MAX_STARTS: usize = 5;

/// An unused path beside the scene, made of the scene's name, `suffix` and a number.
pub(crate) fn unused_path(scene: &Location, suffix: &str) -> PathBuf {
    let folder = scene.path().parent().filter(|_| !scene.is_built_in()).unwrap_or(Path::new(""));
    let mut paths = (1..).map(|number| folder.join(format!("{}-{suffix}-{number}.toml", scene.stem())));
    paths.find(|path| !scene.files().on_disk(path).exists()).unwrap_or_default()
}

/// Writes the timeline as a test of `scene`, and returns the end of a sentence that describes it. `focus` is the
/// press that matters most.
pub(crate) fn record(scene: &Scene, timeline: &mut Timeline, focus: Tick, path: &Path) -> Result<String, SaveError> {
    while timeline.catch_up() {}
    if !scene.has_player() || timeline.end() == Tick(0) {
        return Err(SceneError::plain("a test is a recording of the player, and nothing has been played yet").into());
    }
    if scene.source.location.files().on_disk(path).exists() {
        return Err(SaveError::Exists(path.into()));
    }
    let mut recording = Recording::new(scene, timeline, Tick(0)..timeline.end(), path)?;
    for span in excerpts(timeline, focus) {
        if !recording.matches_run {
            recording = Recording::new(scene, timeline, span, path)?;
        }
    }
    let mut line = format!("with {} expectations", LOADER.parse(&recording.source)?.expectations.len());
    file::write(&recording.source.location, &recording.source.text, false)?;
    if recording.span.start > Tick(0) {
        line += &format!(", from {:.2} s to {:.2} s", recording.span.start.end().0, recording.span.end.end().0);
    }
    Ok(line
        + if recording.matches_run { "." } else { ". It does not play out quite as your run did, so watch it first." })
}

/// The spans to try, longest first, if new tuning changes the early part of a run. A scene cannot start in mid-jump or
/// with junk settled exactly as it was, so a short span that starts on the ground is likelier to match.
fn excerpts(timeline: &Timeline, focus: Tick) -> Vec<Range<Tick>> {
    let Some(retuned) = timeline.retuned_at().filter(|tick| *tick < timeline.end()) else { return Vec::new() };
    let lead_in = retuned.0.max(focus.0.saturating_sub(LEAD_IN_TICKS))..=focus.0.min(timeline.end().0 - 1);
    let grounded: Vec<u64> = lead_in.filter(|tick| timeline.samples[*tick as usize].reading.grounded).collect();
    let starts = grounded.iter().step_by(grounded.len().div_ceil(MAX_STARTS).max(1));
    let ends = LEAD_OUT_TICKS.map(|ticks| Tick(focus.0 + ticks).min(timeline.end()));
    let near = ends.into_iter().flat_map(|end| starts.clone().map(move |start| Tick(*start)..end));
    std::iter::once(retuned..timeline.end()).chain(near).collect()
}

/// The text of a recorded test. Its expectations come from running it, so it passes.
struct Recording {
    source: Source,
    /// The ticks of the timeline that the test starts and ends on.
    span: Range<Tick>,
    /// Whether the presses' outcomes and the player's final position match the timeline's.
    matches_run: bool,
}

impl Recording {
    fn new(scene: &Scene, timeline: &mut Timeline, span: Range<Tick>, path: &Path) -> Result<Self, SaveError> {
        let (from, to) = (span.start, span.end.0 as usize);
        // A test of a level that has no file must stand alone.
        let is_saved = !scene.source.location.files().is_sealed()
            && LOADER.source_of(scene.source.location.clone()).ok().map(|it| it.text).as_ref()
                == Some(&scene.source.text);
        let (mut document, base_location) =
            if from == Tick(0) && is_saved { extension_of(scene) } else { copy_of(scene) }?;
        if from > Tick(0) {
            excerpt::write(&mut document, &timeline.state_at(from), &timeline.samples[from.0 as usize..=to]);
        }
        let inputs = &timeline.inputs()[from.0 as usize..to];
        let (mut seen, mut length) = (Vec::new(), Tick(inputs.len() as u64).end());
        let input_tables = match timeline.start().stage.game.skipped() {
            Some(skipped) => {
                // A song that was started part-way is played perfectly up to there.
                (seen, length) = (vec![true; skipped.presses.len()], length + skipped.length);
                let presses = skipped
                    .presses
                    .into_iter()
                    .chain(inputs.iter().filter_map(|input| Some(input.press? + skipped.length)));
                presses.map(|at| input_table("jump", (at.0.max(0.0) * 1e6).round() / 1e6, 0.0)).collect()
            }
            None => recorded_input_text(inputs),
        };
        let is_within =
            |press: &&Press| press.before >= from && press.outcome.as_ref().is_some_and(|(tick, _)| *tick <= span.end);
        seen.extend(timeline.presses.iter().filter(is_within).filter_map(Press::jumped));
        let seed =
            i64::try_from(scene.seed).map_err(|_| SceneError::plain("the seed is too large for a scene file"))?;
        let root = document.as_table_mut();
        set(root, "name", format!("{}, recorded", scene.name));
        let excerpt =
            if from > Tick(0) { format!(", with things as they lay at {:.2} s", from.end().0) } else { String::new() };
        set(root, "about", format!("Recorded from {}{excerpt}.", scene.source.location.stem()));
        // A game that has ended stops by itself, and may end a little later once the level has changed.
        let grace = if timeline.state_at(span.end).is_over() { ENDING_GRACE } else { 0.0 };
        set(root, "duration", ((length.0 + grace) * 1e3).floor() / 1e3);
        set(root, "seed", seed);
        scene.arrival.write(root);
        if from > Tick(0) {
            root.remove("entry");
        }
        let mut source = move_text(document, base_location, scene, &scene.source.location.files().on_disk(path))?;
        source.text = format!("{}\n{input_tables}", source.text.trim());

        let mut run = Run::new(LOADER.parse(&source)?.into())?;
        let ticks: Vec<Vec<Event>> = std::iter::from_fn(|| run.advance()).collect();
        let events: Vec<Event> = ticks.iter().flatten().filter(|event| event.is_players()).cloned().collect();
        source.text += &expectations(&events, run.scene.duration);
        source.text += &ending(&run.sim, ticks.last().map_or(&[], |last| last));
        let outcomes = events.iter().filter(|event| event.kind.is_jump() || event.kind.refusal().is_some());
        let ends = run.sim.character_state(PLAYER).zip(timeline.samples.get(to));
        let matches_run = outcomes.map(|event| event.kind.is_jump()).eq(seen)
            && (run.sim.is_over()
                || ends.is_some_and(|(end, played)| (end.at - played.reading.at).norm() < X_TOLERANCE));
        Ok(Self { source, span, matches_run })
    }
}

/// A document that extends `scene`, and so follows its files, with the location that its paths are relative to.
fn extension_of(scene: &Scene) -> Result<(DocumentMut, &Location), SceneError> {
    let (mut document, location) = (DocumentMut::new(), &scene.source.location);
    let name = Path::new(&location.label()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    set(document.as_table_mut(), "extends", name);
    if LOADER.parse(&scene.source)?.autoplay {
        set(document.as_table_mut(), "autoplay", false);
    }
    Ok((document, location))
}

/// A standalone copy of `scene` without its recorded input or expectations, with the location that its paths are
/// relative to.
fn copy_of(scene: &Scene) -> Result<(DocumentMut, &Location), SceneError> {
    let base = scene.bases.last().unwrap_or(&scene.source);
    let mut document = edit::parse(&base.text)?;
    for key in ["input", "expect", "matrix", "autoplay", "next"] {
        document.remove(key);
    }
    if let Some(player) = scene.player.as_ref().filter(|_| !scene.bases.is_empty()) {
        edit::set_in(&mut document, "world", "gravity", edit::exact(scene.gravity));
        edit::set_in(&mut document, "world", "settling", scene.settling);
        edit::set_in(&mut document, PLAYER, "at", edit::pair(player.at.coords));
        edit::set_in(&mut document, PLAYER, "velocity", edit::pair(player.velocity));
    }
    Ok((document, &base.location))
}

/// Expects the events that ended the game in the `last` tick, or else the player's final position.
fn ending(sim: &Simulation, last: &[Event]) -> String {
    let expect = |keys: String| format!("\n# How the run ended.\n[[expect]]\n{keys}\n");
    if sim.is_over() {
        let endings = last.iter().filter(|event| event.is_players() && event.kind.fields().is_null());
        return endings.map(|event| expect(format!("event = \"{}\"", event.kind.name()))).collect();
    }
    let place = |player: CharacterState| {
        expect(format!("at = {:.3}\n{}", (sim.tick().end().0 * 1e3).floor() / 1e3, position_ranges(player.at)))
    };
    expect("event = \"finished\"\ncount = 0".into())
        + sim.character_state(PLAYER).map(place).unwrap_or_default().as_str()
}

fn position_ranges(at: Point) -> String {
    let [x, y] = [(at.x, X_TOLERANCE), (at.y, Y_TOLERANCE)]
        .map(|(place, tolerance)| format!("[{:.2}, {:.2}]", place - tolerance, place + tolerance));
    format!("x = {x}\ny = {y}")
}

fn expectations(events: &[Event], duration: Seconds) -> String {
    let mut tables = String::new();
    let mut expect = |comment: &str, keys: String| tables += &format!("\n# {comment}\n[[expect]]\n{keys}\n");
    for event in events {
        let ends = [-TIME_TOLERANCE, TIME_TOLERANCE].map(|side| ((event.time.0 + side) * 1e3).round() / 1e3);
        let (kind, during) = (event.kind.name(), ends.map(|time| time.clamp(0.0, duration.0)));
        let (when, happens) = (format!("At {:.2} s", event.time.0), format!("event = \"{kind}\"\nduring = {during:?}"));
        match event.kind {
            EventKind::Jump { .. } => expect(&format!("{when}, a jump."), happens),
            EventKind::JumpRefused { reason, .. } => {
                expect(&format!("{when}, a refusal: {reason}."), format!("{happens}\nreason = \"{}\"", reason.name()));
            }
            EventKind::Land { .. } => {
                expect(&format!("{when}, a landing..."), happens);
                expect("...about here.", format!("eventually = {during:?}\n{}", position_ranges(event.at)));
            }
            _ => {}
        }
    }
    for (kind, plural) in [("jump", "jumps"), ("jump_refused", "refusals"), ("died", "deaths")] {
        let count = events.iter().filter(|event| event.kind.name() == kind).count();
        expect(&format!("No other {plural}."), format!("event = \"{kind}\"\ncount = {count}"));
    }
    tables
}
