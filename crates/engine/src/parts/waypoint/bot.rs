//! The bot that follows waypoints. It decides by what it sees, and its [`Hands`] act 250 ms later.

use std::sync::Arc;

use surefoot_controller::Character;
use surefoot_physics::{Point, Vector};
use surefoot_time::{DT, Seconds, Tick};

use super::Waypoint;
use super::hands::{Change, Hands, REACTION_TICKS, direction};
use super::planner::{Planner, Target};
use super::prediction::{Model, Prediction, STEP_TICKS};
use super::surroundings::{Floor, Surroundings};
use crate::scene::Button;
use crate::sim::{Bot, Input, PlayStatus, Simulation};

/// Steps of a prediction between decisions. With fewer, the bot steers more finely and costs more time.
const THINK_STEPS: usize = 2;

/// Metres by which the bot must come nearer to a waypoint to have made progress.
const PROGRESS: f32 = 0.4;
/// With no progress for this long, the bot backs off to take a run-up. Lowering it makes the bot fidget while it waits.
const RUN_UP_AFTER: Seconds = Seconds(1.5);
/// The same for giving up an optional waypoint.
const SKIP_AFTER: Seconds = Seconds(3.0);
/// Metres by which the bot must drift away from an optional waypoint to give it up.
const SKIP_DISTANCE: f32 = 4.0;
/// With no progress for this long, the bot presses retry. Lowering it makes the bot give up on slow machines.
const RETRY_AFTER: Seconds = Seconds(12.0);

/// It also presses retry if a stop's `until` has not held for this long.
const MAX_STOP: Seconds = Seconds(25.0);

/// The seconds that the bot would lose rather than risk a fatal slip. It grows bolder the longer it is held up.
const CAUTION: f32 = 2.0;

/// Seconds over which the floor's velocity is averaged. Lowering it makes the bot believe each jolt.
const FLOOR_SMOOTHING: f32 = 0.06;

/// The ticks for which a button is tapped, and for which other buttons are held before and after that.
const TAP_TICKS: u64 = 14;
/// Ticks for which the bot watches the result of a press before it presses again.
const REPEAT_TICKS: u64 = 90;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// When the bot last made progress, and how near it then was.
    progress: Option<(Tick, f32)>,
    /// When the bot first stood at a stop.
    arrived: Option<Tick>,
    pressed: Option<Tick>,
    /// Whether the body that the bot watches has come round.
    has_seen_angle: bool,
    /// When the waypoint's `wait` began.
    waiting: Option<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct WaypointBot {
    route: Arc<[Waypoint]>,
    hands: Hands,
    /// The stage's clock when each waypoint was passed. Its length is the index of the next waypoint.
    passed: Vec<Tick>,
    visit: Visit,
    /// The stage's clock in the last tick. It goes back when a checkpoint is restored.
    clock: Tick,
    /// The bot decides nothing before this tick of the stage's clock.
    busy_until: Tick,
    floor: Floor,
    /// The sideways speed that the last floor gave.
    carry: f32,
    floor_height: f32,
}

impl Bot for WaypointBot {
    fn input(&mut self, sim: &Simulation) -> Input {
        let was_jumping = self.hands.held().holds(Button::Jump);
        if let Some(player) = sim.player().filter(|_| sim.progress.status == PlayStatus::Playing) {
            self.watch(sim, &player.character);
            if self.clock >= self.busy_until && self.clock.0.is_multiple_of(THINK_STEPS as u64 * STEP_TICKS) {
                self.think(sim, &player.character);
            }
        }
        let mut input = self.hands.advance();
        input.press = (input.holds(Button::Jump) && !was_jumping).then(|| sim.tick().end());
        input
    }
}

impl WaypointBot {
    pub fn new(route: Arc<[Waypoint]>, seed: u64) -> Self {
        Self {
            route,
            hands: Hands::new(seed),
            passed: Vec::new(),
            visit: Visit::default(),
            clock: Tick(0),
            busy_until: Tick(0),
            floor: Floor::default(),
            carry: 0.0,
            floor_height: 0.0,
        }
    }

    /// Notices a new room, a respawn and the floor.
    fn watch(&mut self, sim: &Simulation, player: &Character) {
        let (route, clock) = (&sim.scene.parts.waypoints.all, sim.stage.clock);
        let is_new_room = !Arc::ptr_eq(route, &self.route);
        if is_new_room || clock < self.clock {
            self.passed.retain(|passed| !is_new_room && *passed <= clock);
            (self.route, self.visit, self.busy_until) = (route.clone(), Visit::default(), clock);
            self.hands.let_go();
        }
        self.clock = clock;
        let floor = player.footing().support.and_then(|floor| sim.stage.world.body_of(floor));
        if let Some(floor) = floor.filter(|_| player.is_grounded()) {
            let velocity = floor.velocity_at(player.feet()) + Vector::x() * sim.stage.world.belt_under(player);
            self.floor = Floor::of(&floor, self.floor.velocity.lerp(&velocity, DT / FLOOR_SMOOTHING), sim);
            self.carry = self.floor.carry(direction(&self.hands.held()));
            self.floor_height = player.feet().y;
        }
    }

    /// The bot sees where the player is and how fast they move, and remembers its own presses.
    fn planner(&self, sim: &Simulation, player: &Character) -> Planner {
        let (feet, held) = (player.feet(), self.hands.held());
        // A load slows the run and lowers the jump.
        let load = player.carried().and_then(|load| sim.stage.world.body_of(load)).map_or(0.0, |load| load.def.mass);
        let mut tuning = player.tuning().clone();
        tuning.run_speed *= tuning.mass / (tuning.mass + load);
        tuning.jump_height *= tuning.mass / (tuning.mass + load / 2.0);
        let model = Model {
            surroundings: Surroundings::see(sim, feet, self.floor.velocity),
            tuning,
            gravity: sim.scene.gravity,
            drops_through: self.hands.intended(u64::MAX).holds(Button::Down),
        };
        let is_supported = player.is_grounded() || player.is_swimming() && player.can_jump();
        let now = Prediction {
            time: 0.0,
            feet,
            velocity: player.velocity(),
            floor: self.floor,
            carry: self.carry,
            wall: 0.0,
            floor_height: if is_supported { feet.y } else { self.floor_height },
            air_time: if player.is_grounded() { 0.0 } else { f32::MAX },
            is_swimming: player.is_swimming(),
            is_dead: false,
            jump_held: held.holds(Button::Jump).then_some(f32::MAX),
            has_jumped: held.holds(Button::Jump),
        };
        Planner::new(model, now, &self.hands)
    }

    fn target(&self, sim: &Simulation, feet: Point) -> Option<(&Waypoint, Target)> {
        let (index, world) = (self.passed.len().min(self.route.len().checked_sub(1)?), &sim.stage.world);
        let waypoint = &self.route[index];
        let (at, velocity) = waypoint.place(world, feet)?;
        let next = self.route.get(index + 1).and_then(|next| next.place(world, feet));
        let then = (!waypoint.is_stop()).then(|| next.map_or(at, |(next, _)| next));
        Some((
            waypoint,
            Target {
                at,
                velocity,
                size: waypoint.keys.size,
                lands: waypoint.keys.lands,
                jumps: waypoint.keys.jumps,
                then,
            },
        ))
    }

    fn since(&self, tick: Tick) -> Seconds {
        self.clock.end() - tick.end()
    }

    fn stalled(&self) -> Seconds {
        self.visit.progress.map_or(Seconds(0.0), |(tick, _)| self.since(tick))
    }

    fn think(&mut self, sim: &Simulation, player: &Character) {
        let planner = self.planner(sim, player);
        // The last waypoint is never passed, so the bot stays there.
        while !self.route.is_empty()
            && self.clock >= self.busy_until
            && self.is_done(sim, player, &planner)
            && self.passed.len() + 1 < self.route.len()
        {
            self.play_from_memory(sim, player, &planner);
            self.passed.push(self.clock);
            self.visit = Visit::default();
        }
        if self.clock < self.busy_until {
            return;
        }
        let soon = planner.unavoidable[planner.unavoidable.len() - 1];
        // While a waypoint's body is absent, the bot only stays alive where it is.
        let here = Target {
            at: player.feet(),
            velocity: self.floor.velocity,
            size: Vector::repeat(2.0),
            lands: true,
            jumps: true,
            then: None,
        };
        let (hold, mut target) =
            self.target(sim, player.feet()).map_or((Vec::new(), here), |(it, target)| (it.keys.hold.clone(), target));
        let distance = target.distance(&soon);
        let is_at_stop = target.then.is_none() && target.holds(&soon);
        self.visit.arrived = self.visit.arrived.or(is_at_stop.then_some(self.clock));
        let is_nearer = self.visit.progress.is_none_or(|(_, nearest)| distance < nearest - PROGRESS);
        if is_at_stop || is_nearer || self.visit.waiting.is_some() {
            self.visit.progress = Some((self.clock, distance));
        }
        let stalled = self.stalled();
        let is_in_vain = self.visit.waiting.is_none() && self.visit.arrived.is_some_and(|it| self.since(it) > MAX_STOP);
        if stalled > RETRY_AFTER || is_in_vain {
            self.visit = Visit::default();
            return self.hands.tap(Button::Retry, 0, TAP_TICKS);
        }
        let gap = target.gap(soon.feet, soon.time).x;
        if gap != 0.0 && target.jumps && stalled > RUN_UP_AFTER && stalled.0 % RUN_UP_AFTER.0 < 0.4 {
            target = Target { at: here.at - Vector::x() * 2.0f32.copysign(gap), ..here };
        }
        for button in [Button::Up, Button::Down] {
            if self.hands.intended(u64::MAX).holds(button) != hold.contains(&button) {
                self.hands.decide(Change::Set(button, hold.contains(&button)), 0);
            }
        }
        let plan = planner.best(&target, CAUTION / (1.0 + 2.0 * (stalled.0 * stalled.0) as f32));
        if plan.run != planner.heading() {
            self.hands.decide(Change::Run(plan.run), 0);
        }
        if let Some((at, length)) = plan.jump.filter(|(at, _)| *at < THINK_STEPS) {
            self.hands.tap(Button::Jump, at as u64 * STEP_TICKS, length as u64 * STEP_TICKS);
        }
    }

    /// Whether the bot has finished with the next waypoint. It also makes that waypoint's press when that is due.
    fn is_done(&mut self, sim: &Simulation, player: &Character, planner: &Planner) -> bool {
        let (route, feet) = (self.route.clone(), player.feet());
        let (waypoint, target) = (&route[self.passed.len()], self.target(sim, feet).map(|(_, target)| target));
        let nearest = self.visit.progress.map_or(f32::MAX, |(_, nearest)| nearest);
        let is_passed = |target: Target| target.distance(&planner.unavoidable[0]) > nearest + SKIP_DISTANCE;
        if waypoint.keys.optional && (self.stalled() > SKIP_AFTER || target.is_none_or(is_passed)) {
            return true;
        }
        if !waypoint.is_stop() {
            // The bot waits to see an optional waypoint reached, since it may be a pickup that a slip would miss.
            let ahead = if waypoint.keys.optional { THINK_STEPS } else { planner.unavoidable.len() };
            return target.is_some_and(|target| planner.unavoidable[..ahead].iter().any(|it| target.holds(it)));
        }
        if let Some(end) = waypoint.keys.until_at.filter(|_| self.visit.waiting.is_none())
            && !target.is_some_and(|target| target.gap(end, 0.0) == Vector::zeros())
        {
            return false;
        }
        let is_there = target.is_some_and(|target| planner.unavoidable.iter().all(|it| target.holds(it)));
        let reaction = REACTION_TICKS as f32 * DT;
        let window = reaction..reaction + 1.5 * (THINK_STEPS as u64 * STEP_TICKS) as f32 * DT;
        self.visit.has_seen_angle |= is_there && waypoint.is_angle_due(&sim.stage.world, window);
        if waypoint.keys.watch.is_some() && !self.visit.has_seen_angle {
            return false;
        }
        let has_pressed = self.visit.pressed.is_some();
        let is_met = sim.stage.signals.satisfy(&waypoint.until) && (waypoint.until.is_some() || has_pressed);
        if !waypoint.keys.press.is_empty() && !is_met {
            let is_due = self.visit.pressed.is_none_or(|pressed| self.clock.0 >= pressed.0 + REPEAT_TICKS);
            if is_there && is_due && player.is_grounded() {
                self.press(&waypoint.keys.press);
            }
            return false;
        }
        if is_met || (waypoint.until.is_none() && (is_there || waypoint.keys.until_at.is_some())) {
            self.visit.waiting.get_or_insert(self.clock);
        }
        self.visit.waiting.is_some_and(|began| self.since(began) >= waypoint.keys.wait)
    }

    /// Makes the presses of the waypoint that is being left, if it has any.
    fn play_from_memory(&mut self, sim: &Simulation, player: &Character, planner: &Planner) {
        let Some((waypoint, target)) = self.target(sim, player.feet()).filter(|(it, _)| !it.input.is_empty()) else {
            return;
        };
        // The bot thinks only now and then, so its first press may be a little overdue.
        let steps_inside = planner.unavoidable.iter().rev().take_while(|it| target.holds(it)).count();
        let overdue = if waypoint.is_stop() { 0 } else { steps_inside.saturating_sub(1).min(THINK_STEPS) };
        let input = waypoint.input.clone();
        self.busy_until = Tick(self.clock.0 + self.hands.play(&input, overdue as u64 * STEP_TICKS));
    }

    fn press(&mut self, buttons: &[Button]) {
        let Some((&last, others)) = buttons.split_last() else { return };
        let run =
            |buttons: &[Button]| i8::from(buttons.contains(&Button::Right)) - i8::from(buttons.contains(&Button::Left));
        let is_run = |button: &Button| matches!(button, Button::Left | Button::Right);
        let lead = if others.is_empty() { 0 } else { TAP_TICKS };
        let length = if last == Button::Jump { 3 * TAP_TICKS } else { TAP_TICKS };
        self.hands.decide(Change::Run(run(buttons)), 0);
        others.iter().filter(|it| !is_run(it)).for_each(|button| self.hands.tap(*button, 0, lead + length));
        if !is_run(&last) {
            self.hands.tap(last, lead, length);
        }
        self.hands.decide(Change::Run(0), lead + length);
        self.visit.pressed = Some(self.clock);
        self.busy_until = Tick(self.clock.0 + (lead + length).max(REACTION_TICKS / 2));
    }
}
