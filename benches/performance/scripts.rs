//! Measures what scripts add to a tick.

use crate::subjects::Trial;
use crate::{BenchResult, TICKS_PER_SECOND, Target, play, report};

/// The simulated seconds in each run. Raising it steadies the result, but takes longer.
const SECONDS: usize = 2;
/// The number of runs, of which the fastest counts. Raising it reduces noise, but takes longer.
const ROUNDS: usize = 15;

/// Ten lines that read the world, do some arithmetic, change `this` and steer their thing.
const SCRIPT: &str = "fn tick() {
    let target = player();
    let dx = target.x - me().x;
    let dy = target.y - me().y;
    let distance = sqrt(dx * dx + dy * dy);
    this.age += dt();
    if distance < this.range {
        this.near += 1;
    }
    let wobble = sin(this.age * 3.0);
    me().vy = wobble;
}";

/// A level with `count` zones, which have the script if `is_scripted`.
fn level(folder: &std::path::Path, count: usize, is_scripted: bool) -> Result<Trial, String> {
    let keys = if is_scripted { "script = 'bob.rhai'\nvars = { age = 0.0, near = 0, range = 20.0 }" } else { "" };
    let zones = String::from_iter((0..count).map(|x| format!("[[zone]]\nkind = 'area'\nat = [{x}, 5]\n{keys}\n")));
    let (path, text) =
        (folder.join("level.toml"), format!("[player]\n[[body]]\nat = [0, -1]\nsize = [20, 2]\n{zones}"));
    std::fs::write(folder.join("bob.rhai"), SCRIPT)
        .and_then(|()| std::fs::write(&path, text))
        .map_err(|it| it.to_string())?;
    Trial::load(&path)
}

/// The milliseconds that `count` scripts add to a tick.
fn added_time(count: usize) -> Result<f64, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let (trials, mut min) = ([level(folder.path(), count, false)?, level(folder.path(), count, true)?], [f64::MAX; 2]);
    for _ in 0..ROUNDS {
        for (min, trial) in min.iter_mut().zip(&trials) {
            let mut trial = trial.clone();
            *min = min.min(play(&mut trial, SECONDS)?);
            trial.script_failure().map_or(Ok(()), Err)?;
        }
    }
    Ok(1e3 * (min[1] - min[0]) / (SECONDS * TICKS_PER_SECOND) as f64)
}

pub fn cost() -> BenchResult {
    let (few, many) = (added_time(100)?, added_time(1_000)?);
    report("100 scripts of ten lines: milliseconds added to a tick", format!("{few:.3} ms"), few, Target::AtMost(0.5));
    report("1,000 such scripts: times the cost of 100", format!("{many:.3} ms"), many / few, Target::AtMost(11.0));
    Ok(())
}
