//! Says what a search that found no route was missing.

use surefoot_engine::parts::switch::{SwitchKind, SwitchView};
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::coverage::{CELL_SIZE, Coverage};
use super::{Problem, SearchResult, player};

/// The most switches that are listed.
const MAX_SWITCHES: usize = 5;
/// The metres to each side of the nearest try in which a ledge is looked for.
const LEDGE_RANGE: f32 = 2.5;
/// A ledge that is more than this many metres out of reach is a wall, and is not mentioned.
const MAX_SHORTFALL: f32 = 4.0;

fn show(at: Point) -> String {
    format!("[{:.1}, {:.1}]", at.x, at.y)
}

fn label(switch: &SwitchView) -> String {
    let place = if switch.kind == SwitchKind::Signal { String::new() } else { format!(" at {}", show(switch.at)) };
    format!("the {} \"{}\"{place}", <&str>::from(switch.kind), switch.name)
}

impl Coverage {
    /// Whether the player's body came near enough to work the switch.
    fn has_reached(&self, switch: &SwitchView, size: Vector) -> bool {
        let (middle, reach) = (switch.at + Vector::y() * switch.size.y / 2.0, (switch.size + size) / 2.0);
        let [low, high] = [middle - reach, middle + reach].map(|it| it.map(|part| (part / CELL_SIZE).floor() as i32));
        (low.y..=high.y).any(|row| self.visited.range([row, low.x]..=[row, high.x]).next().is_some())
    }

    fn describe(&self, switch: &SwitchView, start: &Simulation) -> &'static str {
        match switch.kind {
            _ if start.scene.without.switches.contains(&switch.index) => "was left out",
            SwitchKind::Plate if self.switches.contains(&switch.index) => "did not stay pressed",
            _ if self.switches.contains(&switch.index) => "was not on at the right time",
            SwitchKind::Signal => "was never set by a script",
            _ if !self.has_reached(switch, player(start).tuning().size) => "was never reached",
            SwitchKind::Plate => "was never pressed hard enough",
            _ => "was never turned on",
        }
    }
}

impl SearchResult {
    /// One line for each thing that kept the search from the goal, the surest first. Pickups are not among them.
    pub fn obstacles(&self, problem: &Problem) -> Vec<String> {
        let (start, coverage) = (&problem.start, &self.coverage);
        if coverage.script_failure.is_some() {
            return Vec::new();
        }
        let locks = start.stage.parts.zones.goal_locks(&start.stage.signals);
        let is_lock = |switch: &SwitchView| locks.iter().any(|(index, _)| *index == switch.index);
        let was_on = |switch: &SwitchView| coverage.switches.contains(&switch.index);
        let switches = || start.stage.parts.switches.all();
        // If each lock was opened at some time, they were never all open together.
        let has_shut_lock = switches().any(|it| is_lock(&it) && !was_on(&it));
        let is_at_goal = coverage.has_reached_goal;
        let locks = switches().filter(|it| is_lock(it) && (!was_on(it) || (is_at_goal && !has_shut_lock)));
        let locks =
            locks.map(|it| format!("the goal is locked by {}, which {}", label(&it), coverage.describe(&it, start)));
        let others = switches().filter(|it| !is_lock(it) && !was_on(it));
        let others = others.map(|it| format!("{} {}", label(&it), coverage.describe(&it, start)));
        let scripted = (!start.scene.scripts.is_empty()).then(|| match Vec::from_iter(coverage.achievements.clone()) {
            names if names.is_empty() => "no script kept or emitted anything".into(),
            names => format!("scripts kept or emitted only these: {}", names.join(", ")),
        });
        locks.take(MAX_SWITCHES).chain(self.ledge(problem)).chain(others.take(MAX_SWITCHES)).chain(scripted).collect()
    }

    /// The lowest ledge beside the nearest try that the feet never rose to, and that is on the way to the goal.
    fn ledge(&self, problem: &Problem) -> Option<String> {
        let (start, at) = (&problem.start, self.coverage.nearest()?);
        let columns = [-LEDGE_RANGE, LEDGE_RANGE].map(|side| ((at.x + side) / CELL_SIZE).floor() as i32);
        let highest = self.coverage.column_tops.range(columns[0]..=columns[1]).map(|(_, top)| *top).reduce(f32::max)?;
        let (world, size) = (&start.stage.world, player(start).tuning().size);
        let ledges = world.near(at, LEDGE_RANGE + MAX_SHORTFALL).filter(|body| body.is_fixed()).map(|body| {
            let [low, high] = body.bounds();
            Point::new(at.x.clamp(low.x, high.x), high.y)
        });
        let distance = |feet: Point| problem.rooms.distance(start, feet - player(start).feet());
        let is_in_the_way = |top: &Point| {
            (top.x - at.x).abs() < LEDGE_RANGE
                && (0.0..MAX_SHORTFALL).contains(&(top.y - highest))
                && world.overlapping(top + Vector::y() * 0.05, Vector::new(0.1, size.y)).is_empty()
                && distance(*top) < distance(at) + CELL_SIZE
        };
        let top = ledges.filter(is_in_the_way).min_by(|a, b| a.y.total_cmp(&b.y))?;
        Some(format!("the ledge at {} is {:.2} m higher than the feet ever rose there", show(top), top.y - highest))
    }
}
