//! Macro actions that head for somewhere: the goal, a switch, or a plate that needs junk on it.

use surefoot_engine::parts::switch::{SwitchKind, SwitchView};
use surefoot_engine::scene::Button;
use surefoot_engine::sim::Simulation;
use surefoot_engine::world::{Body, BodyId};
use surefoot_physics::{Point, Vector};

use super::landing::Landing;
use super::{MAX_TICKS, can_grab, stall_detector};
use crate::solver::buttons::ButtonSet;
use crate::solver::rollout::Rollout;
use crate::solver::{feet, player, subgoals};

/// The metres within which a switch is worth going to. Raising it wastes runs on other parts of a long level.
pub(super) const SWITCH_RANGE: f32 = 30.0;
/// The metres from a plate within which junk is worth bringing. Raising it tries more hopeless pushes.
pub(in crate::solver) const JUNK_RANGE: f32 = 20.0;
/// The metres from the player within which junk may serve as a step. Raising it spends more ticks on fetching.
const STEP_RANGE: f32 = 12.0;
/// A drop deeper than this many metres is an edge. Lowering it makes the player jump down steps.
const EDGE_DEPTH: f32 = 1.2;
/// The most jumps in one journey. Raising it spends more ticks at a wall that is too high.
const MAX_JUMPS: usize = 6;

/// Whether there is a floor within `depth` below the point that is `ahead` metres to the right of the feet.
pub(super) fn has_floor(sim: &Simulation, ahead: f32, depth: f32) -> bool {
    let from = feet(sim) + Vector::new(ahead, 0.4);
    sim.stage.world.sweep(from, Vector::repeat(0.1), -Vector::y() * (depth + 0.4)).is_some()
}

/// Whether running on would meet a hazard, a body that hurts or an enemy within `distance`.
pub(super) fn is_danger_ahead(sim: &Simulation, direction: f32, distance: f32) -> bool {
    let (stage, size) = (&sim.stage, player(sim).tuning().size);
    let there = feet(sim) + Vector::x() * direction * distance;
    let is_enemy = |it: &surefoot_engine::sim::Actor| {
        it.hostility == surefoot_engine::sim::Hostility::Hostile && (it.character.feet() - there).norm() < 1.4
    };
    stage.parts.zones.is_deadly(size, there, &stage.signals)
        || stage.actors[1..].iter().any(is_enemy)
        || stage.world.near(there, size.x).any(|body| body.def.hurts)
}

fn junk_ahead(sim: &Simulation, direction: f32) -> Option<Body<'_>> {
    let size = player(sim).tuning().size;
    let found = sim.stage.world.overlapping(feet(sim) + Vector::new(direction * 0.7, 0.2), size - Vector::y() * 0.4);
    found.into_iter().find(|body| body.can_move() && player(sim).held() != Some(body.collider(&sim.stage.world)))
}

fn is_on_a_plate(sim: &Simulation, junk: &Body) -> bool {
    let [low, high] = junk.bounds();
    let bears = |it: SwitchView| {
        (low.x - it.size.x / 2.0..high.x + it.size.x / 2.0).contains(&it.at.x) && (low.y - it.at.y).abs() < 1.5
    };
    sim.stage
        .parts
        .switches
        .all()
        .any(|it| it.kind == SwitchKind::Plate && sim.stage.signals.is_on(it.index) && bears(it))
}

/// The movable junk near the player, and at about their height.
pub(super) fn loose_junk(sim: &Simulation) -> impl Iterator<Item = Body<'_>> {
    let world = &sim.stage.world;
    world
        .near(feet(sim), STEP_RANGE)
        .filter(|it| it.can_move() && !it.def.has_custom_draw && (it.at().y - feet(sim).y).abs() < 2.0)
}

impl Rollout<'_> {
    /// Runs to `x`, for at most `ticks`. The player jumps at walls, edges and dangers, and over junk that presses a
    /// plate. Unless `pushes` is true, the player jumps over other junk too.
    pub(super) async fn travel(&mut self, x: f32, ticks: u32, pushes: bool) -> Option<()> {
        let direction = (x - feet(&self.sim).x).signum();
        let (end, mut jumps, mut stall) = (self.ticks() + ticks as usize, 0, stall_detector());
        let (mut lead, mut drops) = (self.between(0.0, 1.0), self.chance(0.2));
        let mut blocked_at = None;
        while (x - feet(&self.sim).x) * direction > 0.15 && self.ticks() < end && jumps < MAX_JUMPS {
            let (sim, is_grounded) = (&self.sim, self.player().is_grounded());
            let is_stalled = stall(sim);
            let is_at_edge = || !drops && !has_floor(sim, direction * (lead * lead - 0.3), EDGE_DEPTH);
            let is_junk_in_the_way = || junk_ahead(sim, direction).is_some_and(|it| !pushes || is_on_a_plate(sim, &it));
            let must_jump = is_grounded
                && (is_stalled || is_at_edge() || is_junk_in_the_way() || is_danger_ahead(sim, direction, 0.5 + lead));
            if !must_jump {
                self.press(ButtonSet::toward(direction)).await?;
                continue;
            }
            let from = feet(sim);
            if sim.scene.without.jump || blocked_at.replace(from).is_some_and(|last: Point| (last - from).norm() < 0.1)
            {
                break;
            }
            let is_far = (x - from.x).abs() > 6.0;
            if let Some(landing) = (is_far && self.chance(0.8)).then(|| self.choose_landing(direction, 1.0)).flatten() {
                self.jump_to(landing).await?
            } else if self.chance(0.7) {
                self.aimed_jump(x).await?
            } else {
                self.jump(direction).await?
            }
            (jumps, stall, lead, drops) = (jumps + 1, stall_detector(), self.between(0.0, 1.0), self.chance(0.2));
        }
        Some(())
    }

    /// A full jump toward `x`. It brakes there, or over a floor that it would otherwise overshoot.
    async fn aimed_jump(&mut self, x: f32) -> Option<()> {
        let direction = (x - feet(&self.sim).x).signum();
        let tuning = self.player().tuning();
        let has_air_moves = self.player().has_anything_to_climb()
            || tuning.air_jumps > 0
            || tuning.dash_distance > 0.0
            || tuning.wall_jump;
        if has_air_moves && self.chance(0.5) {
            return self.jump(direction).await;
        }
        self.release(Button::Jump).await?;
        let from = feet(&self.sim);
        for tick in 0..MAX_TICKS {
            let sim = &self.sim;
            let would_overshoot = tick > 20
                && (feet(sim).x - from.x).abs() > 1.0
                && has_floor(sim, -direction * 0.2, 3.0)
                && !has_floor(sim, direction * 0.9, 4.0);
            let steer = if would_overshoot || (x - feet(sim).x) * direction < 0.4 {
                -self.player().velocity().x.clamp(-1.0, 1.0).trunc()
            } else {
                direction
            };
            self.press(ButtonSet::toward(steer).with(Button::Jump, true)).await?;
            if tick > 2 && self.player().is_grounded() {
                break;
            }
        }
        Some(())
    }

    pub(super) async fn travel_to(&mut self, x: f32, pushes: bool) -> Option<()> {
        self.travel(x, 2 * MAX_TICKS, pushes).await
    }

    /// Runs in the direction that the heuristic prefers, for at most `ticks`.
    pub(super) async fn travel_toward_goal(&mut self, ticks: u32) -> Option<()> {
        let [left, right] = self.distances_to_each_side();
        let (direction, pushes) = (if left < right { -1.0 } else { 1.0 }, self.chance(0.5));
        self.travel(direction * f32::MAX, ticks, pushes).await
    }

    /// Pushes or carries a piece of junk toward the goal until something is in the way, and jumps on to it there.
    pub(super) async fn make_step(&mut self) -> Option<()> {
        let [left, right] = self.distances_to_each_side();
        let way = if (left < right) != self.chance(0.1) { -1.0 } else { 1.0 };
        let held = |sim: &Simulation| player(sim).held().and_then(|it| sim.stage.world.body_of(it)).map(|it| it.id);
        let junk = match held(&self.sim) {
            Some(junk) => junk,
            None => {
                let from = feet(&self.sim);
                let junk =
                    Vec::from_iter(loose_junk(&self.sim).map(|it| (it.id, 1.0 / (1.0 + (it.at() - from).norm()))));
                self.weighted(&junk)?
            }
        };
        if held(&self.sim).is_none() {
            let (body, tuning) = (self.sim.stage.world.body(junk)?, self.player().tuning());
            if tuning.grab && body.def.mass <= tuning.carry_mass {
                self.pick_up(junk).await?;
            } else {
                self.push(junk, way * f32::MAX).await?;
            }
        }
        if held(&self.sim).is_some() {
            self.travel(way * f32::MAX, 3 * MAX_TICKS, true).await?;
            self.hold(ButtonSet::default(), 4, |_| false).await?;
            self.tap(ButtonSet::default(), Button::Grab).await?;
            self.hold(ButtonSet::default(), 20, |_| false).await?;
        }
        self.jump_to(Landing::on_top_of(self.sim.stage.world.body(junk)?)).await?;
        match self.choose_landing(way, 1.0) {
            Some(landing) => self.jump_to(landing).await,
            None => Some(()),
        }
    }

    /// Picks a switch that is off, preferring near ones, and tries to turn it on.
    pub(super) async fn work_a_switch(&mut self) -> Option<()> {
        let mut switches =
            Vec::from_iter(subgoals::pending(&self.sim, SWITCH_RANGE).map(|it| (it.kind, it.at, it.index)));
        switches.sort_by(|a, b| (a.1 - feet(&self.sim)).norm().total_cmp(&(b.1 - feet(&self.sim)).norm()));
        let (kind, at, index) = switches[self.favour_first(switches.len())];
        if kind == SwitchKind::Plate && self.chance(0.8) && self.player().held().is_some() {
            return self.carry_to(at).await;
        }
        if let Some(junk) = self.choose_junk(at).filter(|_| kind == SwitchKind::Plate && self.chance(0.8)) {
            return self.bring(junk, at).await;
        }
        let pushes = self.chance(0.3);
        self.travel_to(at.x, pushes).await?;
        if self.sim.stage.signals.is_on(index) {
            Some(())
        } else if kind == SwitchKind::Lever && can_grab(&self.sim) {
            self.tap(ButtonSet::default(), Button::Grab).await
        } else if self.sim.scene.without.jump {
            Some(())
        } else {
            self.jump(0.0).await
        }
    }

    fn choose_junk(&mut self, plate: Point) -> Option<BodyId> {
        // Junk on one plate may be in the way to another, and then has to move on.
        let may_take = self.chance(0.3);
        let is_free =
            |body: &Body| body.can_move() && !body.def.has_custom_draw && (may_take || !is_on_a_plate(&self.sim, body));
        let mut junk =
            Vec::from_iter(self.sim.stage.world.near(plate, JUNK_RANGE).filter(is_free).map(|it| (it.id, it.at())));
        junk.sort_by(|a, b| (a.1 - plate).norm().total_cmp(&(b.1 - plate).norm()));
        (!junk.is_empty()).then(|| junk[self.favour_first(junk.len())].0)
    }

    /// Pushes or carries a piece of junk to `target`.
    async fn bring(&mut self, junk: BodyId, target: Point) -> Option<()> {
        if !self.player().tuning().grab || self.chance(0.4) {
            self.push(junk, target.x).await?;
            return self.hold(ButtonSet::default(), 24, |_| false).await;
        }
        self.pick_up(junk).await?;
        if self.player().held().is_some() { self.carry_to(target).await } else { Some(()) }
    }

    /// The x of the middle of a piece of junk, and the distance from there at which the player is just clear of it.
    fn beside(&self, junk: BodyId) -> Option<(f32, f32)> {
        let [low, high] = self.sim.stage.world.body(junk)?.bounds();
        Some((low.x.midpoint(high.x), (high.x - low.x + self.player().tuning().size.x) / 2.0 + 0.3))
    }

    async fn pick_up(&mut self, junk: BodyId) -> Option<()> {
        let (middle, reach) = self.beside(junk)?;
        let side = (feet(&self.sim).x - middle).signum();
        self.travel_to(middle + side * reach, false).await?;
        self.hold(ButtonSet::toward(-side), 30, can_grab).await?;
        self.tap(ButtonSet::default(), Button::Grab).await
    }

    /// Gets behind a piece of junk, and pushes it to `x` or as far as is safe.
    async fn push(&mut self, junk: BodyId, x: f32) -> Option<()> {
        let bounds = |sim: &Simulation| sim.stage.world.body(junk).map(|it| it.bounds());
        let (middle, reach) = self.beside(junk)?;
        let (way, side) = ((x - middle).signum(), (feet(&self.sim).x - middle).signum());
        if side == way || (feet(&self.sim).x - middle).abs() > reach + 2.0 {
            self.travel_to(middle - way * (reach + 0.8), false).await?;
        }
        // Slippery junk slides on, so the push sometimes ends early.
        let (early, mut stall) = (if self.chance(0.7) { 0.2 } else { self.between(0.0, 3.0) }, stall_detector());
        let is_over = |sim: &Simulation| {
            let Some([low, high]) = bounds(sim) else { return true };
            let middle = low.x.midpoint(high.x);
            let is_lost = high.y < feet(sim).y || (middle - feet(sim).x) * way < 0.0;
            let is_unsafe = || is_danger_ahead(sim, way, 0.4) || !has_floor(sim, way * 0.3, EDGE_DEPTH);
            (x - middle) * way < early || is_lost || is_unsafe()
        };
        self.hold(ButtonSet::toward(way), 3 * MAX_TICKS, |sim| is_over(sim) || stall(sim)).await
    }

    /// Sets the load down at `target`, or throws it there from wherever the way is blocked.
    async fn carry_to(&mut self, target: Point) -> Option<()> {
        let way = (target.x - feet(&self.sim).x).signum();
        let short = if self.chance(0.5) { 0.8 } else { self.between(1.0, 7.0) };
        self.travel_to(target.x - way * short, true).await?;
        let throws = (target.x - feet(&self.sim).x).abs() > 1.2;
        let aim = if throws { ButtonSet::toward(way).with(Button::Up, self.chance(0.4)) } else { ButtonSet::default() };
        self.hold(aim, if throws { 2 } else { 12 }, |_| false).await?;
        self.tap(aim, Button::Grab).await?;
        self.hold(ButtonSet::default(), 72, |_| false).await
    }
}
