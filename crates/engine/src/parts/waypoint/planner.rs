//! Chooses the bot's next move by model predictive control: it predicts a few dozen plans, and takes the cheapest.
//!
//! Costs are in seconds.

use surefoot_physics::{Point, Vector};

use super::hands::{Hands, REACTION_TICKS, direction};
use super::prediction::{Controls, Model, Prediction, STEP, STEP_TICKS};
use crate::scene::Button;

/// The steps before a decision can take effect.
const REACTION: usize = (REACTION_TICKS / STEP_TICKS) as usize;
/// The steps after that over which a plan is judged. Raising it sees further, but trusts velocities for longer.
const HORIZON: usize = 24;
/// A plan that ends in the air is followed up to this many steps in all, to see where it lands.
const MAX_STEPS: usize = 54;

/// The steps for which jump is held, for a full jump and for a hop.
const FULL_JUMP: usize = 10;
const HOP: usize = 4;

/// A plan is also tried with its timing off by this many steps each way. Raising it makes the bot more careful.
const SLIP: usize = 2;
/// The most plans that are tried in that way. Raising it finds a safe plan more often, but costs time.
const MAX_CHECKED_PLANS: usize = 10;

const DEATH_COST: f32 = 100.0;
/// These keep the bot from jumping and turning for no gain.
const JUMP_COST: f32 = 0.09;
const TURN_COST: f32 = 0.02;
/// The cost of a jump that the waypoint forbids. It is still less than a death.
const FORBIDDEN_JUMP_COST: f32 = 10.0;
/// The cost of not heading for the target, which makes the bot lean on whatever is in its way.
const IDLE_COST: f32 = 0.04;
/// The cost of each step in the water. Lowering it makes the bot swim where it could climb out.
const SWIM_COST: f32 = 0.03;
/// A metre of height to gain counts as this many metres of running, and a metre to lose as this many.
const CLIMB_WEIGHT: f32 = 1.5;
const DROP_WEIGHT: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub at: Point,
    pub velocity: Vector,
    pub size: Vector,
    pub lands: bool,
    pub jumps: bool,
    /// Where the bot goes afterwards. With `None`, it stays.
    pub then: Option<Point>,
}

impl Target {
    /// The way from `feet` to the nearest point of the box, in `time` seconds.
    pub fn gap(&self, feet: Point, time: f32) -> Vector {
        let way = self.at + self.velocity * time - feet;
        way - way.sup(&(-self.size / 2.0)).inf(&(self.size / 2.0))
    }

    pub fn holds(&self, player: &Prediction) -> bool {
        self.gap(player.feet, player.time) == Vector::zeros() && (player.is_grounded() || !self.lands)
    }

    /// Height counts only once it has been stood on, or the bot would hop under anything that is out of reach.
    pub fn distance(&self, player: &Prediction) -> f32 {
        // Aiming for the middle half of the box leaves room for timing errors.
        let inner = Self { size: self.size.component_mul(&Vector::new(0.5, 1.0)), ..*self };
        let gap = inner.gap(Point::new(player.feet.x, player.floor_height), player.time);
        gap.x.abs() + (gap.y * CLIMB_WEIGHT).max(-gap.y * DROP_WEIGHT)
    }
}

/// Steps count from the moment that a decision can take effect.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub run: i8,
    pub run_steps: usize,
    /// The step in which jump is pressed, and the steps for which it is held.
    pub jump: Option<(usize, usize)>,
}

pub(super) struct Planner {
    model: Model,
    /// The controls in each step, by what has already been decided.
    decided: [Controls; MAX_STEPS],
    /// The player `SLIP` steps before a decision can take effect.
    start: Prediction,
    /// The player at each step until a decision can take effect.
    pub unavoidable: [Prediction; REACTION],
}

impl Planner {
    pub fn new(model: Model, mut player: Prediction, hands: &Hands) -> Self {
        let decided: [Controls; MAX_STEPS] = std::array::from_fn(|step| {
            let input = hands.intended(step as u64 * STEP_TICKS);
            Controls { run: direction(&input), jump: input.holds(Button::Jump) }
        });
        let unavoidable: [Prediction; REACTION] = std::array::from_fn(|step| {
            player.step(decided[step], &model);
            player
        });
        // A death that cannot be avoided may be a wrong guess, so the bot plans to live.
        let start = Prediction { is_dead: false, ..unavoidable[REACTION - SLIP - 1] };
        Self { model, decided, start, unavoidable }
    }

    /// The direction that is held when a decision takes effect.
    pub fn heading(&self) -> i8 {
        self.decided[REACTION].run
    }

    /// `caution` is the cost of a plan that would be fatal with a slip in its timing.
    pub fn best(&self, target: &Target, caution: f32) -> Plan {
        let player = &self.unavoidable[REACTION - 1];
        let toward = if target.at.x + target.velocity.x * player.time < player.feet.x { -1 } else { 1 };
        let is_there = target.gap(player.feet, player.time).x == 0.0;
        let is_free = |&(at, _): &(usize, usize)| self.decided[REACTION + at - 1..].iter().all(|it| !it.jump);
        let jump_cost = if target.jumps { JUMP_COST } else { FORBIDDEN_JUMP_COST };
        let mut plans = Vec::new();
        for (run, lengths, jumps) in [
            (
                toward,
                &[MAX_STEPS, 16, 11, 7, 4, 2][..],
                &[(0, FULL_JUMP), (0, HOP), (3, FULL_JUMP), (7, FULL_JUMP)][..],
            ),
            (0, &[0], &[(0, FULL_JUMP), (3, FULL_JUMP), (8, FULL_JUMP)]),
            (-toward, &[14, 7, 2], &[(0, FULL_JUMP)]),
        ] {
            let jumps = jumps.iter().copied().filter(is_free).map(Some);
            for (jump, &run_steps) in
                [None].into_iter().chain(jumps).flat_map(|it| lengths.iter().map(move |n| (it, n)))
            {
                let plan = Plan { run, run_steps, jump };
                let habit = TURN_COST * f32::from(run != self.heading())
                    + IDLE_COST * f32::from(run != toward && !is_there)
                    + jump.map_or(0.0, |(at, _)| jump_cost + 0.002 * at as f32);
                plans.push((self.cost(plan, SLIP, target) + habit, plan));
            }
        }
        plans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f32::MAX, plans[0].1);
        for &(cost, plan) in plans.iter().take(MAX_CHECKED_PLANS) {
            if cost >= best.0 {
                break;
            }
            let slips = [0, 2 * SLIP].map(|offset| self.cost(plan, offset, target));
            let risk =
                |slipped: f32| if slipped > DEATH_COST / 2.0 { caution } else { 0.2 * (slipped - cost).max(0.0) };
            let cost = cost + risk(slips[0]) + risk(slips[1]);
            best = if cost < best.0 { (cost, plan) } else { best };
        }
        best.1
    }

    /// Predicts a plan whose jump and stop count from `offset` steps after `self.start`.
    fn cost(&self, plan: Plan, offset: usize, target: &Target) -> f32 {
        let (mut player, mut total, mut has_arrived) = (self.start, 0.0, false);
        let speed = self.model.tuning.run_speed.max(0.1);
        for (step, decided) in self.decided[REACTION - SLIP..].iter().enumerate() {
            let run = match step {
                ..SLIP => decided.run,
                _ if step < offset + plan.run_steps => plan.run,
                _ => 0,
            };
            let jumps = plan.jump.is_some_and(|(at, length)| (offset + at..offset + at + length).contains(&step));
            player.step(Controls { run, jump: decided.jump || jumps }, &self.model);
            if player.is_dead && step >= SLIP {
                return DEATH_COST - step as f32 * STEP;
            }
            player.is_dead = false;
            has_arrived |= target.then.is_some() && target.holds(&player);
            if step < SLIP + HORIZON {
                let distance = if has_arrived { 0.0 } else { target.distance(&player) + 0.5 };
                total += distance / speed / HORIZON as f32 + SWIM_COST * f32::from(player.is_swimming);
            } else if player.is_grounded() {
                let onward = target.then.map_or(0.0, |then| {
                    0.3 * ((then.x - player.feet.x).abs() - (then.x - target.at.x).abs()).clamp(-3.0, 3.0) - 1.5
                });
                return total + if has_arrived { onward } else { target.distance(&player) } / speed;
            }
        }
        // No floor is in sight, which is right only if the target is down there too.
        if target.at.y < player.floor_height - 4.0 {
            total + target.distance(&player) / speed
        } else {
            0.6 * DEATH_COST
        }
    }
}
