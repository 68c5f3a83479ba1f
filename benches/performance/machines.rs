//! Measures what machines cost while nothing triggers them.

use crate::pile::Pile;
use crate::subjects::Trial;
use crate::{BenchResult, Target, play, report};

/// The simulated seconds in each run. Raising it steadies the result, but takes longer.
const SECONDS: usize = 10;
/// The number of runs, of which the fastest counts. Raising it reduces noise, but takes longer.
const ROUNDS: usize = 7;

/// The TOML for a row of 1,000 machines of ten kinds, well below the pile.
fn idle_machines() -> String {
    let group = |index: usize| {
        let at = |slot: usize| format!("at = [{}, -20]", 30 * index + 3 * slot);
        let bodies = [
            format!("kind = 'moving'\npath = [[0, -25]]\nwhen = 'plate{index}'"),
            format!("kind = 'moving'\npath = [[0, -25]]\nruns_when = 'lever{index}'"),
            format!("when = '!key{index}'"),
            "launch = 5".into(),
            "belt = 3".into(),
            "breaks_after = 1".into(),
            "hurts = true".into(),
        ];
        let bodies = bodies.iter().enumerate().map(|(slot, keys)| format!("[[body]]\n{}\n{keys}\n", at(slot)));
        let switch = |(kind, slot)| format!("[[switch]]\nname = '{kind}{index}'\nkind = '{kind}'\n{}\n", at(slot));
        bodies.chain(["plate", "lever", "key"].into_iter().zip(7..).map(switch)).collect::<String>()
    };
    (0..100).map(group).collect()
}

pub fn idle() -> BenchResult {
    let scene = Pile::new(100, 14.0).scene_with_runner(false);
    let trials = [Trial::new(&scene)?, Trial::new(&format!("{scene}{}", idle_machines()))?];
    let mut min = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        for (min, trial) in min.iter_mut().zip(&trials) {
            *min = min.min(play(&mut trial.clone(), SECONDS)?);
        }
    }
    let figures = format!("{:.3} s, without them {:.3} s", min[1], min[0]);
    report(
        "1,000 idle machines beside 100 pieces and a runner: percent over",
        figures,
        100.0 * (min[1] / min[0] - 1.0),
        Target::AtMost(10.0),
    );
    Ok(())
}
