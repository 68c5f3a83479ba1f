//! After a step: keeps the body out of immovable things, and sets its feet on the floor.

use super::hull::SLOP;
use super::moves::jump::{TakeOff, plain_launch};
use super::moves::{Flown, step_help};
use super::obstacles::{Barrier, LEANING};
use super::plan::Plan;
use super::stance::{Stance, Support};
use super::support::WALL_RISE;
use super::survey::{Mobility, Piece};
use super::terrain::{Rest, Terrain};
use super::{Character, Event, Surface};
use crate::physics::Vector;
use crate::physics::limits::{Limit, nearest_within};

/// A landing hits junk no harder than this, so that a pile or a bridge gives but is not crushed.
const GREATEST_IMPACT: f32 = 2.0;

/// A seesaw or heavy junk that rises faster than this, and then stops, throws the character.
const THROW_SPEED: f32 = 4.0;

/// Junk under this share of the character's mass can slow it, but never speed it up.
const TRIFLING_MASS: f32 = 0.25;

/// A gentler touchdown than this, without a jump, is not worth a `Land` event.
const SOFTEST_LANDING: f32 = 1.0;

/// A body that could sink no further than this between steep faces is wedged.
const WEDGE_PLAY: f32 = 0.01;

/// A falling body this close to a floor has landed.
const CATCH: f32 = 0.004;

/// Pressing this far into loose junk is left for the solver to ease.
const JUNK_GIVE: f32 = 0.01;

/// Further than this, a way out between closing walls would be a teleport.
const LONGEST_SQUEEZE: f32 = 0.5;

/// The solver's `travel`, corrected where it went into something immovable.
pub(super) fn keep_out(plan: &Plan, travel: Vector) -> Vector {
    let limits = |with_driven: bool| -> Vec<Limit> {
        let counts = |barrier: &&Barrier| {
            barrier.mobility == Mobility::Fixed || (with_driven && barrier.mobility == Mobility::Driven)
        };
        let limit =
            |barrier: &Barrier| Limit { normal: barrier.normal, least: -barrier.gap_after(Vector::zeros(), plan.dt) };
        plan.barriers.iter().chain(&plan.firm_floor).filter(counts).map(limit).collect()
    };
    // When a lift leaves no room, it is the lift that passes through the body, never a wall.
    nearest_within(travel, &limits(true), SLOP / 10.0)
        .filter(|way_out| (way_out - travel).norm() < LONGEST_SQUEEZE + travel.norm())
        .or_else(|| nearest_within(travel, &limits(false), SLOP / 10.0))
        .unwrap_or(travel)
}

impl Character {
    /// Takes what the solver did to the velocity, less what is not allowed to stay.
    pub(super) fn absorb(&mut self, plan: &Plan, travel: Vector, solved: Vector) {
        let mut velocity = plan.end_velocity + (solved - plan.velocity);
        let touched = || plan.barriers.iter().filter(|barrier| barrier.gap_after(travel, plan.dt) < JUNK_GIVE);
        let is_trifling = |barrier: &Barrier| matches!(barrier.mobility, Mobility::Loose { mass, .. } if mass < TRIFLING_MASS * self.tuning.mass);
        if touched().all(is_trifling) && !plan.is_tied {
            let run = self.tuning.run_speed;
            velocity.x = velocity.x.clamp(
                plan.end_velocity.x.min(self.ground_speed - run),
                plan.end_velocity.x.max(self.ground_speed + run),
            );
            if !plan.standing {
                velocity.y = velocity.y.min(plan.end_velocity.y.max(0.0));
            }
        }
        let stops: Vec<Limit> = touched()
            .filter(|barrier| barrier.hit && !barrier.mobility.is_loose() && barrier.gap_after(travel, plan.dt) < SLOP)
            .map(|barrier| Limit { normal: barrier.normal, least: barrier.normal.dot(&barrier.velocity) })
            .collect();
        self.velocity = nearest_within(velocity, &stops, 1e-4).unwrap_or(velocity);
        // A steep face turns a fall aside, but never turns a run into a climb.
        self.velocity.y =
            self.velocity.y.min(touched().map(|barrier| barrier.velocity.y).fold(velocity.y.max(0.0), f32::max));
    }

    /// Decides the new stance, and returns how far the feet must be moved for it.
    pub(super) fn land(&mut self, plan: &Plan, travel: Vector, terrain: &Terrain, gravity: f32) -> Vector {
        let (was, was_in_flight, rise) = (self.stance, self.moves.is_in_flight(), self.velocity.y);
        let place = self.place_feet(plan, travel, terrain);
        let mut shift = Vector::zeros();
        if let Some((at, rest)) = place {
            if self.stays_on(&rest, plan, gravity) {
                shift = at;
                self.stand_on(&rest, plan, gravity);
                self.note_landing(was, was_in_flight, rest.velocity().y - plan.end_velocity.y);
                return shift;
            }
            if at.y > 0.0 {
                // Lifted over a lip while rising: the jump pays for it, and peaks no higher.
                shift = at;
                self.velocity.y = (self.velocity.y.max(0.0).powi(2) - 2.0 * gravity * at.y).max(0.0).sqrt();
            }
        }
        if let Some(support) = was.support() {
            self.velocity.y += support.descent;
        }
        self.stance = Stance::Airborne;
        let flown = Flown { travel: travel + shift, planned_rise: plan.end_velocity.y, rise };
        self.moves.each_mut().for_each(|it| it.fly(&flown));
        if let Some((bed, is_ground)) = self
            .wedge(plan, terrain, was.is_wedged())
            .filter(|(bed, _)| (self.velocity.y - bed.y).abs() <= self.tuning.gate_speed.max(gravity * plan.dt))
        {
            self.stance = Stance::Wedged { is_ground };
            self.velocity.y = bed.y;
            (self.ground_speed, self.base_speed) = (bed.x, None);
            self.moves.jump.take_off = TakeOff { lift: bed.y, ..TakeOff::default() };
            self.note_landing(was, was_in_flight, bed.y - plan.end_velocity.y);
        }
        shift
    }

    /// Where the feet would rest, if a floor is within reach and the body fits there.
    fn place_feet<'a>(&mut self, plan: &Plan, travel: Vector, terrain: &Terrain<'a>) -> Option<(Vector, Rest<'a>)> {
        let place = |x: f32| terrain.rest(x).map(|rest| (Vector::new(x, terrain.ride(x, &rest)), rest));
        let firm = || terrain.obstacles().filter(|piece| !piece.mobility.is_loose());
        let (at, rest) = place(0.0)?;
        if at.y <= 0.0 {
            let reach = match self.stance.support() {
                Some(support) => {
                    let run = (self.velocity.x - rest.velocity().x).abs() * plan.dt;
                    let slopes = run * support.gradient.abs().max(rest.top.gradient.abs())
                        + (self.velocity.y - rest.velocity().y).abs() * plan.dt;
                    let down = step_help::reach_down(&self.hull, self.velocity.x - self.ground_speed, plan.dt);
                    (self.hull.step + slopes).max(down - self.hull.step).max(0.02)
                }
                _ if plan.landing && rest.piece.mobility.is_loose() => self.hull.step.max(0.02),
                _ => CATCH,
            };
            let gives = |piece: &Piece| terrain.depth(at, piece) <= terrain.depth(Vector::zeros(), piece) + JUNK_GIVE;
            let is_clear = terrain.fits(at, firm()) && terrain.obstacles().all(gives);
            return (rest.height() >= -reach && is_clear).then_some((at, rest));
        }
        if terrain.fits(at, firm()) {
            return Some((at, rest));
        }
        // The climb has run into a ceiling: go back to where there was headroom.
        let with_room = |x: f32| place(x).filter(|(at, _)| terrain.fits(*at, firm()));
        let (mut good, mut bad) = (self.ground_speed * plan.dt - travel.x, 0.0);
        if with_room(good).is_none() {
            return Some((if rest.piece.mobility == Mobility::Fixed { at } else { Vector::zeros() }, rest));
        }
        for _ in 0..8 {
            let middle = (good + bad) / 2.0;
            *(if with_room(middle).is_some_and(|(at, _)| firm().all(|piece| terrain.depth(at, piece) < SLOP / 2.0)) {
                &mut good
            } else {
                &mut bad
            }) = middle;
        }
        self.velocity.x = self.ground_speed;
        with_room(good)
    }

    fn stays_on(&self, rest: &Rest, plan: &Plan, gravity: f32) -> bool {
        let relative = self.velocity - rest.velocity();
        if plan.standing {
            let root = rest.piece.root.map_or(0.0, |root| root.at(rest.top.point).y);
            let can_throw = matches!(rest.piece.mobility, Mobility::Loose { joints: 0 | 1, .. })
                && !rest.piece.is_lighter_than(self.tuning.mass);
            return !(can_throw && self.velocity.y - root > THROW_SPEED && relative.y > THROW_SPEED / 4.0);
        }
        // A fresh jump skims up a slope that rises as fast as it does, rather than being swallowed by it.
        let is_fresh = relative.y > plain_launch(&self.tuning, gravity) / 2.0;
        let gradient = if self.hull.is_slope(rest.top.run) && !is_fresh { rest.top.gradient } else { 0.0 };
        let parting = relative.y - (gradient * relative.x).max(0.0);
        // A rising floor has pushed the body along with it by now, so a fall is judged by its plan.
        parting <= 0.01 || plan.end_velocity.y <= rest.velocity().y
    }

    fn stand_on(&mut self, rest: &Rest, plan: &Plan, gravity: f32) {
        let (piece, surface) = (rest.piece, rest.velocity());
        let root = piece.root.map_or(0.0, |root| root.at(rest.top.point).y);
        let own = if plan.standing { self.velocity.y } else { self.velocity.y.min(plan.end_velocity.y) };
        let momentum = match piece.mobility {
            // A seesaw takes the whole blow, and can launch what is on its other end.
            Mobility::Loose { joints: 1, .. } => own.min(surface.y.max(root)),
            Mobility::Loose { .. } => {
                own.min(surface.y.max(root)).max(surface.y.min(root) - GREATEST_IMPACT.max(gravity * plan.dt))
            }
            Mobility::Fixed | Mobility::Driven => surface.y,
        };
        if self.is_leaping() {
            self.velocity.x = surface.x;
        }
        let climb = rest.top.gradient * (self.velocity.x - surface.x);
        let on_slope = if self.hull.is_slope(rest.top.run) { climb } else { 0.0 };
        let is_light = piece.is_lighter_than(self.tuning.mass);
        self.base_speed = is_light.then(|| piece.root.map_or(0.0, |root| root.at(rest.top.point).x));
        if !self.stance.is_on(piece.body) && !is_light {
            self.ground_speed = surface.x;
        }
        self.moves.jump.take_off = TakeOff {
            lift: if is_light { root } else { surface.y.max(root) },
            climb: if is_light { 0.0 } else { on_slope },
            clearance: 0.0,
        };
        self.velocity.y = surface.y + climb;
        self.recoil.stand_on(piece.body.filter(|_| piece.mobility.is_loose()));
        let stood = self
            .stance
            .support()
            .filter(|it| it.body == piece.body && (self.velocity.x - self.ground_speed).abs() < 0.1);
        self.stance = Stance::Standing(Support {
            slip: stood.map_or(0.0, |it| it.slip + (surface.x - self.velocity.x) * plan.dt),
            collider: piece.id.collider,
            body: piece.body,
            is_ground: piece.surface != Surface::NeverGround,
            momentum,
            gradient: rest.top.gradient,
            descent: on_slope.min(0.0),
        });
    }

    fn note_landing(&mut self, was: Stance, was_in_flight: bool, speed: f32) {
        self.moves.stop();
        if !was.is_grounded()
            && (was_in_flight || speed >= SOFTEST_LANDING || self.stance.is_wedged() && self.air_time > 0.05)
        {
            self.events.push(Event::Land { speed: speed.max(0.0) });
        }
    }

    /// The velocity of the faces that have stopped the body's fall, if their normals together
    /// oppose gravity, and whether all of them can be ground.
    fn wedge(&self, plan: &Plan, terrain: &Terrain, was_wedged: bool) -> Option<(Vector, bool)> {
        let faces: Vec<(Vector, f32, (Vector, bool))> = (plan
            .barriers
            .iter()
            .filter(|barrier| barrier.normal.y > -0.95))
        .filter_map(|barrier| {
            let piece = terrain.obstacles().find(|piece| piece.id == barrier.id && piece.is_supported())?;
            let gap = self.hull.body.gap_along(Vector::zeros(), &piece.shape, barrier.normal).max(0.0);
            let bears = barrier.hit || was_wedged || barrier.normal.y <= LEANING;
            let base = if piece.is_lighter_than(self.tuning.mass) {
                piece.root?.at(Default::default())
            } else {
                barrier.velocity
            };
            (bears && gap <= WEDGE_PLAY).then_some((barrier.normal, gap, (base, piece.surface != Surface::NeverGround)))
        })
        .collect();
        // Where the fall really was stopped, the faces need not be as snug.
        let was_stopped = self.velocity.y - plan.end_velocity.y > (plan.velocity.y - plan.end_velocity.y).abs();
        let play = if was_stopped { 10.0 * WEDGE_PLAY } else { WEDGE_PLAY };
        let alone = faces.iter().find(|(normal, ..)| normal.y >= self.hull.walkable_rise).map(|face| face.2);
        let lefts = faces.iter().filter(|(normal, ..)| normal.x > 0.0);
        let mut pairs =
            lefts.flat_map(|left| faces.iter().filter(|(normal, ..)| normal.x < 0.0).map(move |right| (left, right)));
        let together = pairs.find(|((left, left_gap, _), (right, right_gap, _))| {
            let lift = left.perp(right);
            lift > WALL_RISE && (left_gap * -right.x + right_gap * left.x) / lift <= play
        });
        alone.or(together.map(|(left, right)| ((left.2.0 + right.2.0) / 2.0, left.2.1 && right.2.1)))
    }
}
