//! Turns what was played into a scene that tests it.

use std::path::{Path, PathBuf};

use super::draft::move_text;
use super::file::{self, SaveError};
use super::text::{self, set};
use super::{Timeline, excerpt};
use crate::scenario::Run;
use crate::scene::{BUTTONS, Button, Location, PLAYER, Scene, SceneError, Source};
use crate::sim::{Event, Happening, Input};
use crate::time::{Seconds, Tick};

/// How far an event may move, in seconds, and a landing, in metres, before the test fails.
const TIME_TOLERANCE: f64 = 0.05;
const X_TOLERANCE: f32 = 0.3;
const Y_TOLERANCE: f32 = 0.1;

/// A name beside the scene that no file has yet, made of the scene's own, `suffix` and a number.
pub(crate) fn free_path(scene: &Location, suffix: &str) -> PathBuf {
    let folder = if let Location::Disk(path) = scene { path.parent() } else { None }.unwrap_or(Path::new(""));
    let mut paths = (1..).map(|number| folder.join(format!("{}-{suffix}-{number}.toml", scene.stem())));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// Writes the timeline as a test of `scene`, and returns a line that says so.
pub(crate) fn record(scene: &Scene, timeline: &mut Timeline, path: &Path) -> Result<String, SaveError> {
    while timeline.catch_up() {}
    if !scene.has_player() || timeline.end() == Tick(0) {
        return Err(SceneError::plain("there is nothing to record: no player has played yet").into());
    }
    let mut take = Take::new(scene, timeline, Tick(0), path)?;
    // New tuning may send the early part of a run another way. Then the test starts where the tuning did.
    if let Some(from) = timeline.retuned_at().filter(|from| !take.is_faithful && *from < timeline.end()) {
        take = Take::new(scene, timeline, from, path)?;
    }
    let count = Scene::parse(&take.source)?.expectations.len();
    file::write(path, &take.source.text, false)?;
    let warning = if take.is_faithful { "" } else { " It does not play out quite as your run did, so watch it first." };
    Ok(format!("Recorded {} with {count} expectations.{warning}", path.display()))
}

/// A test's text. Its expectations come from running it, so it passes.
struct Take {
    source: Source,
    /// Whether its presses end, and the player ends up, as in the timeline.
    is_faithful: bool,
}

impl Take {
    fn new(scene: &Scene, timeline: &mut Timeline, from: Tick, path: &Path) -> Result<Self, SaveError> {
        let mut document = text::parse(&scene.source.text)?;
        for key in ["input", "expect", "matrix", "autoplay", "next"] {
            document.remove(key);
        }
        if from > Tick(0) {
            excerpt::write(&mut document, &timeline.state_at(from), &timeline.samples[from.0 as usize..]);
        }
        let inputs = &timeline.inputs()[from.0 as usize..];
        let (mut seen, mut length) = (Vec::new(), Tick(inputs.len() as u64).end());
        let script = match timeline.start().runner() {
            Some(runner) => {
                // A song that was started part-way is played perfectly up to there.
                let skipped = &runner.def.hazards[..runner.card.marks_judged()];
                (seen, length) = (vec![true; skipped.len()], length - runner.lag);
                let own = inputs.iter().filter_map(|input| Some(input.press? - runner.lag));
                let presses = skipped.iter().map(|hazard| runner.def.tempo.time_at(hazard.mark.beat)).chain(own);
                presses.map(|at| input_table("jump", (at.0.max(0.0) * 1e6).round() / 1e6, 0.0)).collect()
            }
            None => script(inputs),
        };
        seen.extend(timeline.presses.iter().filter(|press| press.before >= from).filter_map(|press| press.jumped()));
        let seed =
            i64::try_from(scene.seed).map_err(|_| SceneError::plain("the seed is too large for a scene file"))?;
        let root = document.as_table_mut();
        set(root, "name", format!("{}, recorded", scene.name));
        let excerpt =
            if from > Tick(0) { format!(", with things as they lay at {:.2} s", from.end().0) } else { String::new() };
        set(root, "about", format!("Recorded from {}{excerpt}.", scene.source.location.stem()));
        set(root, "duration", (length.0 * 1e3).floor() / 1e3);
        set(root, "seed", seed);
        let mut source = move_text(document, scene, path)?;
        source.text = format!("{}\n{script}", source.text.trim());

        let mut run = Run::new(Scene::parse(&source)?.into())?;
        let events: Vec<Event> =
            std::iter::from_fn(|| run.advance()).flatten().filter(|event| &*event.who == PLAYER).collect();
        source.text += &expectations(&events, run.sim.scene.duration);
        let outcomes = events.iter().filter(|event| event.what == Happening::Jump || event.what.refusal().is_some());
        let ends = run.sim.reading(PLAYER).zip(timeline.samples.last());
        let is_faithful = outcomes.map(|event| event.what == Happening::Jump).eq(seen)
            && (run.sim.is_over()
                || ends.is_some_and(|(end, played)| (end.at - played.reading.at).norm() < X_TOLERANCE));
        Ok(Self { source, is_faithful })
    }
}

fn input_table(button: &str, at: f64, length: f64) -> String {
    format!("\n[[input]]\nhold = \"{button}\"\nat = {at:?}\nfor = {length:?}\n")
}

/// Each hold, with its ends rounded inward to milliseconds, which keeps them in their ticks.
fn script(inputs: &[Input]) -> String {
    let mut tables = String::new();
    for (index, input) in inputs.iter().enumerate() {
        for (name, button) in BUTTONS {
            let is_press = |input: &Input| button == Button::Jump && input.press.is_some();
            let was_held = index > 0 && inputs[index - 1].holds(button);
            if is_press(input) || (button != Button::Jump && input.holds(button) && !was_held) {
                let more = inputs[index + 1..].iter().take_while(|later| later.holds(button) && !is_press(later));
                let (from, to) = ((index * 25).div_ceil(3), (index + 1 + more.count()) * 25 / 3);
                tables += &input_table(name, from as f64 / 1e3, (to - from) as f64 / 1e3);
            }
        }
    }
    tables
}

fn expectations(events: &[Event], duration: Seconds) -> String {
    let mut tables = String::new();
    let mut expect = |comment: &str, keys: String| tables += &format!("\n# {comment}\n[[expect]]\n{keys}\n");
    for event in events {
        let ends = [-TIME_TOLERANCE, TIME_TOLERANCE].map(|side| ((event.time.0 + side) * 1e3).round() / 1e3);
        let (kind, during) = (event.what.name(), ends.map(|time| time.clamp(0.0, duration.0)));
        let (when, happens) = (format!("At {:.2} s", event.time.0), format!("event = \"{kind}\"\nduring = {during:?}"));
        match event.what {
            Happening::Jump => expect(&format!("{when}, a jump."), happens),
            Happening::JumpRefused { reason, .. } => {
                expect(&format!("{when}, a refusal: {reason}."), format!("{happens}\nreason = \"{}\"", reason.name()));
            }
            Happening::Land { .. } => {
                expect(&format!("{when}, a landing..."), happens);
                let [x, y] = [(event.at.x, X_TOLERANCE), (event.at.y, Y_TOLERANCE)]
                    .map(|(place, leeway)| format!("[{:.2}, {:.2}]", place - leeway, place + leeway));
                expect("...about here.", format!("eventually = {during:?}\nx = {x}\ny = {y}"));
            }
            _ => {}
        }
    }
    for (kind, plural) in [("jump", "jumps"), ("jump_refused", "refusals"), ("died", "deaths")] {
        let count = events.iter().filter(|event| event.what.name() == kind).count();
        expect(&format!("No other {plural}."), format!("event = \"{kind}\"\ncount = {count}"));
    }
    tables
}
