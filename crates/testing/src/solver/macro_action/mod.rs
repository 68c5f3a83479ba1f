//! The random macro actions that a rollout plays, such as a run, a wait, a jump or a grab. Each one reacts to the
//! player's state, for example by ending on a landing.

mod join;
mod landing;
mod travel;
mod visit;
mod wait;

use rand::RngExt;
use surefoot_controller::{GRAB_REACH, JumpKind};
use surefoot_engine::scene::Button;
use surefoot_engine::sim::Simulation;
use surefoot_physics::Vector;
use surefoot_time::DT;

use super::buttons::ButtonSet;
use super::rollout::Rollout;
use super::{feet, player, subgoals};
pub(super) use travel::JUNK_RANGE;
pub(super) use wait::MAX_WAIT_TICKS;

/// The most ticks of a flight or a dash. An approach run gets half as many. Lowering it cuts long flights short, and
/// raising it spends more ticks on runs that lead nowhere.
const MAX_TICKS: u32 = 300;
/// The range in ticks of a macro action's random duration. Raising it covers more ground with each action, but makes
/// fewer choices in each rollout.
const DURATION_RANGE: u32 = 130;
/// The probability of keeping the current direction. Raising it gives longer runs and fewer turns.
const KEEP_DIRECTION_PROBABILITY: f32 = 0.4;
/// The probability of taking the direction that the heuristic prefers. Raising it makes detours rarer.
const TOWARD_GOAL_PROBABILITY: f32 = 0.4;
/// The probability that a fall is aimed at a floor. Raising it leaves fewer falls that catch a rope or a wall.
const AIM_PROBABILITY: f32 = 0.7;

#[derive(Clone, Copy)]
enum MacroAction {
    Run,
    Wait,
    Jump,
    /// Jumps to another floor, or on to junk.
    AimedJump,
    /// Takes junk along as far as it goes, and climbs it.
    MakeStep,
    /// Runs to an edge or a wall, and jumps there.
    RunAndJump,
    Drop,
    Climb,
    Swing,
    /// Runs up to junk or a lever, and presses grab.
    Grab,
    Release,
    Dash,
    /// Heads for the goal, and jumps whatever is in the way.
    Travel,
    /// Goes to a key or a lever, or brings junk to a plate.
    Switch,
    /// Waits for a lift, and gets on it.
    Board,
    Ride,
    /// Waits for ground that comes and goes.
    WaitForGround,
    /// Goes to a scripted thing, a pickup or a tough creature, and touches, uses or stomps it.
    Visit,
    Swim,
}

/// Returns a test, to be called on each tick, for whether a run has stalled against an obstacle.
fn stall_detector() -> impl FnMut(&Simulation) -> bool {
    let mut still_for = 0;
    move |sim| {
        still_for = if player(sim).velocity().x.abs() < 0.02 { still_for + 1 } else { 0 };
        still_for > 6
    }
}

fn can_grab(sim: &Simulation) -> bool {
    let (body, size) = (player(sim), player(sim).tuning().size);
    let hands = body.feet() + Vector::new(body.facing() * (size.x + GRAB_REACH - 0.1) / 2.0, 0.1);
    let is_junk_there = || {
        sim.stage.world.overlapping(hands, Vector::new(GRAB_REACH - 0.1, size.y - 0.1)).iter().any(|it| it.can_move())
    };
    sim.stage.parts.switches.lever_within_reach(body, &sim.stage.world).is_some()
        || (body.tuning().grab && is_junk_there())
}

impl Rollout<'_> {
    fn chance(&mut self, probability: f32) -> bool {
        self.rng.random::<f32>() < probability
    }

    fn between(&mut self, min: f32, max: f32) -> f32 {
        self.rng.random_range(min..max)
    }

    /// A random index. It is drawn as a `u32`, so that a browser draws the same one.
    fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    /// A random index, which is 0 at least half of the time.
    fn favour_first(&mut self, count: usize) -> usize {
        if self.chance(0.5) { 0 } else { self.below(count) }
    }

    /// A random duration in ticks, biased toward short ones.
    fn random_ticks(&mut self, range: u32) -> u32 {
        let fraction = self.rng.random::<f32>();
        3 + (fraction * fraction * range as f32) as u32
    }

    /// The estimated distance to a win from a metre to the left, and from a metre to the right.
    fn distances_to_each_side(&self) -> [f32; 2] {
        [-1.0, 1.0].map(|side| self.problem.rooms.distance(&self.sim, Vector::x() * side))
    }

    fn random_direction(&mut self) -> f32 {
        let [left, right] = self.distances_to_each_side();
        match self.rng.random::<f32>() {
            roll if roll < KEEP_DIRECTION_PROBABILITY && self.last().direction() != 0.0 => self.last().direction(),
            roll if roll > 1.0 - TOWARD_GOAL_PROBABILITY && left != right => (left - right).signum(),
            _ => {
                if self.chance(0.5) {
                    1.0
                } else {
                    -1.0
                }
            }
        }
    }

    fn choose(&mut self) -> MacroAction {
        let (body, stage) = (self.player(), &self.sim.stage);
        let (jumps, holds, hangs) = (!self.sim.scene.without.jump, body.held().is_some(), body.is_climbing());
        let stands = body.is_grounded();
        let is_on_one_way =
            body.footing().support.and_then(|it| stage.world.body_of(it)).is_some_and(|it| it.def.material.one_way);
        let has_moving_things = stage.actors.len() > 1 || stage.world.moving_bodies().next().is_some();
        let has_junk = || holds || travel::loose_junk(&self.sim).next().is_some();
        let choices = [
            (MacroAction::Run, 3.0, !hangs),
            (MacroAction::Wait, if has_moving_things { 1.2 } else { 0.3 }, true),
            (MacroAction::Jump, 1.5, jumps),
            (MacroAction::AimedJump, 6.0, jumps && stands),
            (MacroAction::MakeStep, 4.0, jumps && stands && self.is_stuck && has_junk()),
            (MacroAction::RunAndJump, 1.0, jumps && !hangs),
            (MacroAction::Drop, 0.6, is_on_one_way),
            (MacroAction::Climb, if body.can_climb() { 6.0 } else { 1.0 }, body.has_anything_to_climb()),
            (MacroAction::Swing, 3.0, hangs),
            (MacroAction::Grab, 2.0, !holds && (body.tuning().grab || stage.parts.switches.has_lever())),
            (MacroAction::Release, 1.5, holds),
            (MacroAction::Dash, 0.6, body.tuning().dash_distance > 0.0),
            (MacroAction::Travel, if self.is_stuck { 3.0 } else { 6.0 }, stands),
            (MacroAction::Switch, 3.0, stands && subgoals::pending(&self.sim, travel::SWITCH_RANGE).next().is_some()),
            (MacroAction::Board, 2.0, stands && !wait::passing_lifts(&self.sim).is_empty()),
            (MacroAction::Ride, 3.0, wait::ridden(&self.sim).is_some()),
            (MacroAction::WaitForGround, 2.0, stands && !wait::periodic_ground(&self.sim).is_empty()),
            (MacroAction::Visit, 6.0, stands && !visit::targets(&self.sim).is_empty()),
            (MacroAction::Swim, 6.0, body.is_swimming()),
        ];
        let choices = choices.map(|(action, weight, is_possible)| (action, if is_possible { weight } else { 0.0 }));
        self.weighted(&choices).unwrap_or(MacroAction::Wait)
    }

    /// One of `choices`, with a probability in proportion to its weight.
    fn weighted<T: Copy>(&mut self, choices: &[(T, f32)]) -> Option<T> {
        let mut roll = self.rng.random::<f32>() * choices.iter().map(|(_, weight)| weight).sum::<f32>();
        choices.iter().find(|(_, weight)| (roll -= weight, roll < 0.0).1).map(|(choice, _)| *choice)
    }

    /// Plays one random macro action. Returns `None` once the rollout is over.
    async fn play_macro_action(&mut self) -> Option<()> {
        let (direction, ticks) = (self.random_direction(), self.random_ticks(DURATION_RANGE));
        let (run, rest) = (ButtonSet::toward(direction), ButtonSet::default());
        let is_flying = !self.has_footing() && self.chance(AIM_PROBABILITY);
        if let Some(landing) = is_flying.then(|| self.choose_landing(0.0, 0.0)).flatten() {
            return self.fly_to(landing, false).await;
        }
        match self.choose() {
            MacroAction::Run => self.hold(run, ticks, stall_detector()).await?,
            MacroAction::Wait => self.hold(rest, ticks, |_| false).await?,
            MacroAction::Jump => {
                let direction = if self.chance(0.12) { 0.0 } else { direction };
                self.jump(direction).await?;
            }
            MacroAction::AimedJump => self.jump_somewhere(direction).await?,
            MacroAction::MakeStep => self.make_step().await?,
            MacroAction::RunAndJump => {
                let mut stall = stall_detector();
                self.hold(run, MAX_TICKS / 2, |sim| !player(sim).is_grounded() || stall(sim)).await?;
                let grace =
                    if self.player().is_grounded() { 0 } else { (self.player().tuning().coyote_time / DT) as u32 };
                let early =
                    if self.chance(0.5) { self.rng.random_range(0..3) } else { self.rng.random_range(0..=grace) };
                self.hold(run, grace.saturating_sub(early), |_| false).await?;
                self.jump(direction).await?;
            }
            MacroAction::Drop => self.hold(rest.with(Button::Down, true), 12, |_| false).await?,
            MacroAction::Climb => {
                if !self.player().can_climb() {
                    let mut stall = stall_detector();
                    self.hold(run, MAX_TICKS / 2, |sim| player(sim).can_climb() || stall(sim)).await?;
                }
                let button = if self.chance(0.8) { Button::Up } else { Button::Down };
                let buttons = if self.chance(0.25) { run } else { rest }.with(button, true);
                self.hold(buttons, 2 * ticks, |sim| !player(sim).is_climbing()).await?;
            }
            MacroAction::Swing => {
                for _ in 0..2 * ticks {
                    let speed = self.player().velocity().x;
                    self.press(if speed.abs() < 0.3 { run } else { ButtonSet::toward(speed) }).await?;
                }
            }
            MacroAction::Grab => {
                if !can_grab(&self.sim) || self.chance(0.3) {
                    let mut stall = stall_detector();
                    self.hold(run, MAX_TICKS / 2, |sim| can_grab(sim) || stall(sim)).await?;
                }
                if can_grab(&self.sim) {
                    self.tap(rest, Button::Grab).await?;
                }
            }
            MacroAction::Release => {
                let aim = if self.chance(0.5) { rest } else { run.with(Button::Up, self.chance(0.4)) };
                self.hold(aim, 12, |_| false).await?;
                self.tap(aim, Button::Grab).await?;
                self.hold(rest, ticks, |_| false).await?;
            }
            MacroAction::Travel => self.travel_toward_goal(60 + 3 * ticks).await?,
            MacroAction::Switch => self.work_a_switch().await?,
            MacroAction::Board => self.board().await?,
            MacroAction::Ride => self.ride().await?,
            MacroAction::WaitForGround => self.wait_for_ground().await?,
            MacroAction::Visit => self.visit().await?,
            MacroAction::Swim => {
                let stroke = [Button::Down, Button::Up][self.below(2)];
                let buttons = if self.chance(0.8) { run } else { rest }.with(stroke, true);
                self.hold(buttons, 2 * ticks, |sim| !player(sim).is_swimming()).await?;
            }
            MacroAction::Dash => {
                self.tap(run, Button::Dash).await?;
                self.hold(run, MAX_TICKS, |sim| !player(sim).is_dashing()).await?;
            }
        }
        // If the action left the player in the air, the fall is usually steered too.
        if self.has_footing() {
            return Some(());
        }
        match self.chance(AIM_PROBABILITY).then(|| self.choose_landing(0.0, 0.0)).flatten() {
            Some(landing) => self.fly_to(landing, false).await,
            None => self.steer_in_air(direction, 0).await,
        }
    }

    async fn release(&mut self, button: Button) -> Option<()> {
        if self.last().holds(button) { self.press(self.last().with(button, false)).await } else { Some(()) }
    }

    async fn tap(&mut self, with: ButtonSet, button: Button) -> Option<()> {
        self.release(button).await?;
        self.hold(with.with(button, true), 8, |_| false).await
    }

    async fn jump(&mut self, direction: f32) -> Option<()> {
        let held_for = if self.chance(0.65) { MAX_TICKS } else { self.rng.random_range(4..36) };
        self.release(Button::Jump).await?;
        self.steer_in_air(direction, held_for).await
    }

    /// Steers through the air until the player lands or climbs. It may change direction, and make any move that is
    /// possible in the air. Jump is held for the first `held_for` ticks.
    async fn steer_in_air(&mut self, mut direction: f32, mut held_for: u32) -> Option<()> {
        let tuning = self.player().tuning().clone();
        let moment = |probability: f32, this: &mut Self| this.chance(probability).then(|| this.rng.random_range(8..95));
        let (turn, mut dash) = (moment(0.4, self), moment(0.6, self).filter(|_| tuning.dash_distance > 0.0));
        let jumps = !self.sim.scene.without.jump;
        let mut again = moment(0.7, self).filter(|_| jumps && tuning.air_jumps > 0);
        let throw = moment(0.15, self).filter(|_| self.player().held().is_some());
        let catch = moment(0.6, self).filter(|_| self.player().has_anything_to_climb()).map(|tick| tick / 2);
        let (wall_jumps, mut tick) = (jumps && tuning.wall_jump && self.chance(0.7), 0);
        while tick < MAX_TICKS {
            if Some(tick) == turn {
                direction = if direction == 0.0 {
                    self.random_direction()
                } else if self.chance(0.6) {
                    0.0
                } else {
                    -direction
                };
            }
            let is_at_wall = wall_jumps
                && tick > 12
                && self.player().offered_jump() == Some(JumpKind::Wall)
                && self.player().velocity().y < 4.0;
            if is_at_wall || again.take_if(|again| *again == tick).is_some() {
                self.release(Button::Jump).await?;
                let can_repeat = !is_at_wall && tuning.air_jumps > 1;
                (again, held_for) = (moment(0.7, self).filter(|_| can_repeat).or(again), MAX_TICKS);
                (direction, tick) = (if is_at_wall && self.chance(0.6) { -direction } else { direction }, 0);
            }
            let is_now = |moment: Option<u32>| moment.is_some_and(|moment| (moment..moment + 8).contains(&tick));
            let buttons = ButtonSet::toward(direction)
                .with(Button::Jump, tick < held_for)
                .with(Button::Dash, is_now(dash))
                .with(Button::Grab, is_now(throw));
            dash.take_if(|dash| *dash + 8 < tick);
            let from = feet(&self.sim);
            self.press(buttons.with(Button::Up, catch.is_some_and(|catch| tick > catch))).await?;
            let is_afloat = tick > 30 && self.player().is_swimming();
            let is_wedged = tick > 30 && from == feet(&self.sim);
            if self.has_bounced || self.player().is_grounded() || self.player().is_climbing() || is_wedged || is_afloat
            {
                break;
            }
            tick += 1;
        }
        Some(())
    }

    /// Replays `recorded` from `cursor`, stretching each of its ticks to `time_scale` ticks. Each change of buttons is
    /// delayed with probability `jitter`, and brought forward with the same probability.
    pub async fn replay_recorded(
        &mut self,
        recorded: &[ButtonSet],
        cursor: usize,
        time_scale: f32,
        jitter: f32,
    ) -> Option<()> {
        let mut at = cursor as f32;
        while let Some(&buttons) = recorded.get(at as usize) {
            if buttons != self.last() && self.chance(jitter) {
                let last = self.last();
                let delay = self.rng.random_range(1..10);
                self.hold(last, delay, |_| false).await?;
            }
            let next = recorded[at as usize..]
                .iter()
                .position(|it| *it != buttons)
                .map_or(recorded.len(), |length| at as usize + length);
            let advance = if self.chance(jitter) { self.rng.random_range(1..10) } else { 0 };
            let ticks = (((next as f32 - at) * time_scale).round() as u32).saturating_sub(advance).max(1);
            for done in 1..=ticks {
                self.cursor = Some(at as usize + (next - at as usize) * done as usize / ticks as usize);
                self.press(buttons).await?;
            }
            at = next as f32;
        }
        self.cursor = None;
        Some(())
    }
}
