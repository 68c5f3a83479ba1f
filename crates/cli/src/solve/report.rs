//! The result of `surefoot solve`, as text and as JSON.

use serde_json::{Value, json};
use surefoot_physics::Point;
use surefoot_testing::solver::{Executor, Problem, SearchOptions, SearchResult, TimingWindow, Trajectory, Trap};
use surefoot_testing::{Carried, wrong_guess};
use surefoot_time::{Seconds, Tick};

use super::outputs::WrittenFiles;

pub(super) struct SolveReport {
    pub search_result: SearchResult,
    /// The route, or the attempt that came nearest to the goal if no route was found.
    pub trajectory: Trajectory,
    /// How early or late each press of the route may be.
    windows: Vec<TimingWindow>,
    /// What kept the search from the goal, if it found no route.
    obstacles: Vec<String>,
    /// Whether Ctrl-C or `--time` ended the search.
    was_stopped: bool,
}

fn point_json(at: Point) -> Value {
    json!([at.x, at.y].map(|coordinate| (f64::from(coordinate) * 100.0).round() / 100.0))
}

fn rounded_seconds(time: Seconds) -> f64 {
    (time.0 * 1e3).round() / 1e3
}

fn duration_seconds(trajectory: &Trajectory) -> f64 {
    rounded_seconds(Tick(trajectory.ticks() as u64).end())
}

pub(super) fn describe_trap(Trap { culprit, at, ticks, trajectory, is_decided }: &Trap) -> String {
    let state = at.map_or("is gone".into(), |at| format!("is at [{:.1}, {:.1}]", at.x, at.y));
    let end = if *is_decided { "" } else { ", though the search was still reaching new places" };
    format!(
        "after {:.1} s, {culprit} {state}, and no route to the goal was found from there in {ticks} ticks{end}",
        duration_seconds(trajectory)
    )
}

impl SolveReport {
    pub async fn find(problem: &Problem, search_options: &SearchOptions, carried: &Carried, work: &Executor) -> Self {
        let search_result = problem.search(search_options, work).await;
        let (trajectory, windows) = match problem.simplify(&search_result, work).await {
            Some(trajectory) => problem.widen(trajectory, work).await,
            None => (problem.nearest_miss(&search_result).await, Vec::new()),
        };
        let (was_stopped, mut obstacles) = (work.is_stopped(), Vec::new());
        if !search_result.is_solved() {
            obstacles.extend(carried.unfinished.iter().map(|level| {
                format!("no route was found through {}, so what the player keeps from it is missing", level.label())
            }));
            obstacles.extend(wrong_guess::in_scene(problem, search_result.ticks, work));
            obstacles.extend(search_result.obstacles(problem));
        }
        Self { search_result, trajectory, windows, obstacles, was_stopped }
    }

    pub fn headline(&self, problem: &Problem) -> String {
        format!("{}: {}", problem.start.scene.name, self.search_result.summary(&problem.start, &self.trajectory))
    }

    pub fn as_text(&self, problem: &Problem, search_options: &SearchOptions, written: &WrittenFiles) -> String {
        let mut lines = vec![self.headline(problem)];
        lines.extend(self.was_stopped.then(|| match self.search_result.is_solved() {
            true => "stopped early; the route works, but more time would make it simpler and easier to play".into(),
            false => "stopped early; this is the best result so far".into(),
        }));
        lines.extend(self.obstacles.clone());
        let milliseconds = |time: Seconds| (time.0 * 1e3).round();
        if let Some(it) = TimingWindow::tightest(&self.windows) {
            lines.push(format!("\n{:>8}  {:<6}{:>9}{:>9}", "time", "press", "early", "late"));
            let row = |it: &TimingWindow| {
                format!(
                    "{:>6.2} s  {:<6}{:>6} ms{:>6} ms",
                    it.time.0,
                    <&str>::from(it.button),
                    milliseconds(it.early),
                    milliseconds(it.late)
                )
            };
            lines.extend(self.windows.iter().map(row));
            let (button, width) = (<&str>::from(it.button), milliseconds(it.width()));
            lines.push(format!(
                "\ntightest: {button} at {:.2} s, at [{:.1}, {:.1}], with a window of {width} ms",
                it.time.0, it.at.x, it.at.y
            ));
        }
        if search_options.explores || !self.search_result.is_solved() {
            let missed = self.search_result.missed_pickups(&problem.start);
            lines.extend(missed.iter().map(|at| format!("never reached: the pickup at [{:.1}, {:.1}]", at.x, at.y)));
        }
        if search_options.finds_traps && self.search_result.is_solved() && self.search_result.traps.is_empty() {
            lines.push("no trap was found".into());
        }
        let kinds = [
            ("trap", &self.search_result.traps, &written.traps),
            ("undecided", &self.search_result.undecided, &written.undecided),
        ];
        for (kind, traps, paths) in kinds {
            for ((trap, path), number) in traps.iter().zip(paths).zip(1..) {
                let path = crate::files::shell_quote(path);
                lines.push(format!("{kind} {number}: {}\n  watch: surefoot play {path}", describe_trap(trap)));
            }
        }
        lines.extend(written.route.iter().chain(&written.map).map(|path| format!("wrote {path}")));
        lines.join("\n") + "\n"
    }

    pub fn as_json(&self, problem: &Problem, written: &WrittenFiles) -> String {
        let (search_result, reach) = (&self.search_result, &self.search_result.coverage);
        let mut object =
            json!({ "solved": search_result.is_solved(), "ticks": search_result.ticks, "stopped": self.was_stopped });
        let window = |it: &TimingWindow| json!({ "button": <&str>::from(it.button), "time": rounded_seconds(it.time), "at": point_json(it.at), "early": rounded_seconds(it.early), "late": rounded_seconds(it.late) });
        if search_result.is_solved() {
            object["seconds"] = duration_seconds(&self.trajectory).into();
            object["presses"] = self.windows.iter().map(window).collect();
            object["tightest"] = TimingWindow::tightest(&self.windows).map(window).into();
        } else {
            object["nearest"] = reach.nearest().map(point_json).into();
            object["obstacles"] = self.obstacles.clone().into();
        }
        object["unreached_pickups"] =
            search_result.missed_pickups(&problem.start).into_iter().map(point_json).collect();
        (object["highest"], object["fastest"]) = (reach.highest.into(), reach.fastest.into());
        let trap = |(trap, file): (&Trap, &String)| json!({ "culprit": trap.culprit.trim_matches('"'), "at": trap.at.map(point_json), "seconds": duration_seconds(&trap.trajectory), "file": file });
        object["traps"] = search_result.traps.iter().zip(&written.traps).map(trap).collect();
        object["undecided"] = search_result.undecided.iter().zip(&written.undecided).map(trap).collect();
        format!("{object}\n")
    }
}
