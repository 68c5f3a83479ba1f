//! Jumps and flights that are aimed at a place to land, as a person's are.

use surefoot_engine::scene::Button;
use surefoot_engine::sim::Simulation;
use surefoot_engine::world::{Body, BodyId};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use super::travel::{has_floor, is_danger_ahead};
use super::{MAX_TICKS, stall_detector};
use crate::solver::buttons::ButtonSet;
use crate::solver::rollout::Rollout;
use crate::solver::{feet, player};

/// The metres between the columns in which floors are looked for. Raising it misses narrow ledges.
const PROBE_SPACING: f32 = 0.4;
/// The metres below the feet down to which floors are looked for. Raising it aims more jumps into pits.
const MAX_DROP: f32 = 7.0;
/// The most metres that the player runs before a jump. Raising it spends more ticks on known ground.
const RUN_UP: f32 = 4.0;
/// Neighbouring probes of one body are on the same floor if their heights differ by less than this many metres.
const MAX_STEP: f32 = 0.5;
/// The probability of aiming at the near end of a floor. Raising it makes fewer long jumps.
const NEAR_END_PROBABILITY: f32 = 0.6;
/// How many times more likely a place is to be chosen if the search has not stood there.
const NOVELTY_WEIGHT: f32 = 3.0;
/// The metres toward the goal, and upward, that each make a place e times more likely to be chosen.
const GAIN_SCALES: [f32; 2] = [4.0, 3.3];
/// A player who has bounced for this many ticks with nothing novel gives up. Raising it wastes ticks on a spring.
const MAX_BOUNCING_TICKS: usize = 120;

/// A place to stand, which moves with its body.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    body: BodyId,
    offset: Vector,
}

impl Landing {
    fn on(body: Body, at: Point) -> Self {
        Self { body: body.id, offset: at - body.at() }
    }

    pub fn on_top_of(body: Body) -> Self {
        let [low, high] = body.bounds();
        Self::on(body, Point::new(low.x.midpoint(high.x), high.y))
    }

    /// Where it is now and how fast it moves sideways, unless its body is gone.
    fn locate(self, sim: &Simulation) -> Option<(Point, f32)> {
        sim.stage.world.body(self.body).map(|body| (body.at() + self.offset, body.velocity().x))
    }
}

fn gravity(sim: &Simulation) -> f32 {
    -sim.stage.world.physics.gravity.y
}

/// The metres that the player can still rise: by a jump if they have footing, and otherwise by their speed.
fn rise(sim: &Simulation) -> f32 {
    match player(sim).is_grounded() {
        true => player(sim).tuning().jump_height,
        false => player(sim).velocity().y.max(0.0).powi(2) / (2.0 * gravity(sim)),
    }
}

/// The seconds in the air until the feet come down to `height` metres above where they are.
fn flight_time(sim: &Simulation, height: f32) -> f32 {
    let (gravity, rise) = (gravity(sim), rise(sim));
    let speed = if rise > 0.0 { (2.0 * gravity * rise).sqrt() } else { player(sim).velocity().y };
    (speed + (speed * speed - 2.0 * gravity * height).max(0.0).sqrt()) / gravity
}

/// The metres sideways that such a flight covers.
fn range(sim: &Simulation, height: f32) -> f32 {
    player(sim).tuning().run_speed * flight_time(sim, height)
}

/// The height and the distance that air jumps and a dash add to a flight.
fn air_moves(sim: &Simulation) -> Vector {
    let tuning = player(sim).tuning();
    let jump = Vector::new(0.6 * tuning.run_speed, 0.8 * tuning.jump_height);
    Vector::x() * tuning.dash_distance + jump * tuning.air_jumps.min(1) as f32
}

/// The safe floors within `reach` metres to either side, each as a row of places on it.
fn floors(sim: &Simulation, reach: f32) -> Vec<Vec<(Point, Landing)>> {
    let (world, from, size) = (&sim.stage.world, feet(sim), player(sim).tuning().size);
    let (probe, top) = (Vector::repeat(0.1), rise(sim) + air_moves(sim).y);
    let mut floors = Vec::<Vec<(Point, Landing)>>::new();
    let columns = (reach / PROBE_SPACING).min(50.0) as i32;
    for x in (-columns..=columns).map(|column| from.x + column as f32 * PROBE_SPACING) {
        let mut below = f32::MAX;
        // The second probe finds a floor under a shelf or a low ceiling.
        for start in [top, MAX_STEP].map(|height| Point::new(x, from.y + height)) {
            let Some(y) = (start.y < below).then(|| world.floor_below(start, probe, top + MAX_DROP)).flatten() else {
                continue;
            };
            let at = Point::new(x, y);
            below = y;
            let Some(&body) = world.overlapping(at - probe / 2.0, probe * 2.0).first() else { continue };
            let is_safe = !body.def.hurts && !sim.stage.parts.zones.is_deadly(size, at, &sim.stage.signals);
            let continues = |row: &&mut Vec<(Point, Landing)>| {
                let (last, landing) = row[row.len() - 1];
                landing.body == body.id && x - last.x < 1.5 * PROBE_SPACING && (y - last.y).abs() < MAX_STEP
            };
            match floors.iter_mut().find(continues) {
                _ if !is_safe => {}
                Some(row) => row.push((at, Landing::on(body, at))),
                None => floors.push(vec![(at, Landing::on(body, at))]),
            }
        }
    }
    // The probes pass through junk that is moving fast, but sliding junk can be ridden.
    let is_sliding = |it: &Body| !it.has_landed() && it.velocity().y.abs() < it.velocity().x.abs();
    let sliding = world.near(from, reach).filter(is_sliding).map(Landing::on_top_of);
    floors.extend(sliding.filter_map(|it| Some(vec![(it.locate(sim)?.0, it)])));
    floors
}

impl Rollout<'_> {
    /// Picks a place that is in reach, off the floor that the player is on. It prefers new places, and those that are
    /// nearer to the goal. If `direction` is not 0, the place is on that side.
    pub(super) fn choose_landing(&mut self, direction: f32, run_up: f32) -> Option<Landing> {
        let (sim, from) = (&self.sim, feet(&self.sim));
        let (extra, width) = (air_moves(sim), player(sim).tuning().size.x);
        let slack = run_up + extra.x + 1.5 * width;
        let is_in_reach = |(at, _): &(Point, Landing)| {
            let way = at - from;
            way.x * direction >= 0.0 && way.x.abs() < range(sim, way.y) + slack && way.y < rise(sim) + extra.y
        };
        let is_underfoot = |(at, _): &(Point, Landing)| (at - from).amax() < width / 2.0 + 0.1;
        let mut floors = floors(sim, range(sim, -2.0) + slack);
        floors.retain(|row| !(player(sim).is_grounded() && row.iter().any(is_underfoot)));
        floors.iter_mut().for_each(|row| row.retain(is_in_reach));
        floors.retain(|row| !row.is_empty());

        let mut choices = Vec::new();
        for row in floors {
            let nearest = if row[0].0.x > from.x { 1.min(row.len() - 1) } else { row.len().saturating_sub(2) };
            let safest = if row.len() < 5 { row.len() / 2 } else { nearest };
            let index = if self.chance(NEAR_END_PROBABILITY) { safest } else { self.below(row.len()) };
            let (at, landing) = row[index];
            let distance = |shift| self.problem.rooms.distance(&self.sim, shift);
            let gain = (distance(Vector::zeros()) - distance(at - from)).clamp(-6.0, 6.0);
            let novelty = if self.is_new_place(at) { NOVELTY_WEIGHT } else { 1.0 };
            choices.push((
                landing,
                novelty * libm::expf(gain / GAIN_SCALES[0] + (at.y - from.y).clamp(-1.0, 2.0) / GAIN_SCALES[1]),
            ));
        }
        self.weighted(&choices)
    }

    pub(super) async fn jump_somewhere(&mut self, direction: f32) -> Option<()> {
        match self.choose_landing(0.0, RUN_UP) {
            Some(landing) => self.jump_to(landing).await,
            None => self.jump(direction).await,
        }
    }

    /// Runs until `landing` is in range or the floor ends, and jumps to it.
    pub(super) async fn jump_to(&mut self, landing: Landing) -> Option<()> {
        let (share, mut stall) = (self.between(0.45, 0.95), stall_detector());
        let mut coyote = (self.player().tuning().coyote_time / DT) as u32;
        self.release(Button::Jump).await?;
        for _ in 0..MAX_TICKS / 2 {
            let Some((at, speed)) = landing.locate(&self.sim) else { return Some(()) };
            let (sim, way) = (&self.sim, at - feet(&self.sim));
            let ahead = way.x + speed * flight_time(sim, way.y);
            let direction = ahead.signum();
            if !player(sim).is_grounded() {
                coyote = coyote.saturating_sub(2);
            }
            let is_far = ahead.abs() > range(sim, way.y) + 0.5;
            let is_at_edge =
                || if is_far && share > 0.6 { coyote == 0 } else { !has_floor(sim, -direction * 0.2, 0.5) };
            let is_in_range = player(sim).is_grounded() && ahead.abs() < share * range(sim, way.y);
            if is_in_range || is_at_edge() || is_danger_ahead(sim, direction, 0.3) || stall(sim) {
                break;
            }
            self.press(ButtonSet::toward(direction)).await?;
        }
        self.fly_to(landing, true).await
    }

    /// Steers through the air to `landing`, with a dash or an air jump if it would fall short. If a spring throws the
    /// player up again, it picks a new landing.
    pub(super) async fn fly_to(&mut self, mut landing: Landing, jumps: bool) -> Option<()> {
        let (tuning, mut ticks) = (self.player().tuning().clone(), 0);
        let (mut can_dash, mut air_jumps) = (tuning.dash_distance > 0.0, tuning.air_jumps);
        let late = -self.between(0.0, 6.0);
        while ticks < MAX_TICKS {
            let Some((at, speed)) = landing.locate(&self.sim) else { break };
            let (way, velocity) = (at - feet(&self.sim), self.player().velocity());
            // The player lets go early, by the distance that it takes to stop.
            let away = way.x - (velocity.x - speed) * tuning.stop_time / (2.0 * tuning.air_control.max(0.1));
            let steer = ButtonSet::toward(if away.abs() < 0.1 { 0.0 } else { away });
            let is_sinking = ticks > 2 && velocity.y < late;
            let is_short = is_sinking && way.x.abs() > range(&self.sim, way.y) + tuning.size.x / 2.0;
            if (is_short || (is_sinking && way.y > 0.0)) && air_jumps > 0 && jumps {
                air_jumps -= 1;
                self.release(Button::Jump).await?;
                self.press(steer.with(Button::Jump, true)).await?;
                continue;
            }
            let dashes = is_short && std::mem::take(&mut can_dash);
            self.press(steer.with(Button::Jump, jumps).with(Button::Dash, dashes)).await?;
            ticks += 1;
            if ticks > 2 && self.has_footing() {
                break;
            }
            if self.has_bounced {
                let Some(next) = self.choose_landing(0.0, 0.0) else { break };
                (landing, ticks) = (next, 0);
                if self.ticks_without_novelty() > MAX_BOUNCING_TICKS {
                    break;
                }
            }
        }
        Some(())
    }
}
