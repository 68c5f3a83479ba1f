//! Measures every speed and memory target. See docs/performance.md.
//!
//! `cargo bench -- WORD` runs only the parts whose names contain the word.

mod box2d;
mod generated;
mod hoard;
mod levels;
mod machines;
mod maps;
mod pile;
mod piles;
mod scripts;
mod solver;
mod songs;
mod subjects;

use std::process::Command;
use std::time::Instant;

use crate::subjects::Trial;

const TICKS_PER_SECOND: usize = 120;

/// Each time is the fastest of this many runs, since other programs disturbed that run least. Raising it reduces noise,
/// but takes longer.
const ROUNDS: usize = 3;

/// The environment variable that tells a child process which part to run. Each part needs its own process, since a
/// process can open only one window and has only one memory peak.
const PART_VARIABLE: &str = "SUREFOOT_BENCH_PART";

type BenchResult = Result<(), String>;
type Part = (&'static str, fn() -> BenchResult);

const PARTS: [Part; 13] = [
    ("pile", piles::versus_box2d),
    ("overhead", piles::overhead),
    ("machines", machines::idle),
    ("scripts", scripts::cost),
    ("growth", hoard::growth),
    ("ticks", hoard::slowest_ticks),
    ("levels", levels::slowest_ticks),
    ("frames", hoard::frames),
    ("maps", maps::frames),
    ("solver", solver::all),
    ("generated", generated::all),
    ("campaign", generated::campaign),
    ("songs", songs::versus_librosa),
];

enum Target {
    AtLeast(f64),
    AtMost(f64),
}

fn report(work: &str, figures: String, value: f64, target: Target) {
    let (is_met, target) = match target {
        Target::AtLeast(min) => (value >= min, format!("at least {min}")),
        Target::AtMost(max) => (value <= max, format!("at most {max}")),
    };
    println!("| {work} | {figures} | {value:.2} | {target} | {} |", if is_met { "met" } else { "MISSED" });
}

/// The wall-clock seconds that `work` takes.
fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn play(trial: &mut Trial, seconds: usize) -> Result<f64, String> {
    let mut lasted = true;
    let time = timed(|| lasted = (0..seconds * TICKS_PER_SECOND).all(|_| trial.step()));
    lasted.then_some(time).ok_or_else(|| "the run ended early".into())
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some((name, measure)) =
        PARTS.into_iter().find(|(name, _)| std::env::var(PART_VARIABLE).as_deref() == Ok(name))
    {
        return measure().unwrap_or_else(|why| println!("| {name} | not measured: {why} | | | |"));
    }
    println!("| work | measured | figure | target | |\n|---|---|---|---|---|");
    for (name, _) in PARTS.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| name.contains(word))) {
        let status = std::env::current_exe().and_then(|own| Command::new(own).env(PART_VARIABLE, name).status());
        assert!(status.is_ok_and(|status| status.success()), "the part `{name}` failed");
    }
}
