//! The foot sensors, and the verdict that they lead to.
//!
//! The sensors are shapes queried after the step, not rapier sensor colliders. Those describe the
//! poses before the step, and their thinness would make rapier sweep the body as if it were a bullet.

use rapier2d::prelude::ColliderHandle;

use super::grounding::Evidence;
use super::hull::SLOP;
use super::jump::TakeOff;
use super::obstacles::LEANING;
use super::stance::Stance;
use super::support::WALL_RISE;
use super::survey::Piece;
use super::terrain::{ONE_WAY_SLOP, Terrain};
use super::{Character, Grounding, Refusal, Surface};
use crate::physics::{Convex, Vector};

/// A piece this close to the body is named as the reason for a refusal.
const BRUSHING: f32 = 0.01;

/// What a character's feet know after a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// One collider for each solid body that the wide sensor overlaps.
    pub wide: Vec<ColliderHandle>,
    /// The same for the narrow sensor.
    pub narrow: Vec<ColliderHandle>,
    /// What the character stands on.
    pub support: Option<ColliderHandle>,
    /// The speed that the gate compares with `gate_speed`, in metres a second.
    pub gated_speed: f32,
    /// What the grounding rule says, before coyote time.
    pub verdict: Result<(), Refusal>,
}

impl Default for Footing {
    fn default() -> Self {
        Self { wide: Vec::new(), narrow: Vec::new(), support: None, gated_speed: 0.0, verdict: Err(Refusal::Airborne) }
    }
}

/// The pieces round feet that are `at` from the terrain's origin.
struct Feet<'a> {
    terrain: &'a Terrain<'a>,
    at: Vector,
    dropping: bool,
}

impl Feet<'_> {
    fn is_passing(&self, piece: &Piece) -> bool {
        let is_above = || {
            piece.shape.top(self.terrain.hull.sole(self.at.x)).is_none_or(|top| top.point.y > self.at.y + ONE_WAY_SLOP)
        };
        piece.is_one_way() && (self.dropping || is_above())
    }

    fn overlaps(&self, shape: &Convex, piece: &Piece) -> bool {
        shape.separation(self.at, &piece.shape).1 <= 0.0
    }

    fn is_sensed(&self, piece: &Piece) -> bool {
        self.overlaps(&self.terrain.hull.wide, piece) || self.overlaps(&self.terrain.hull.narrow, piece)
    }

    fn solids(&self) -> impl Iterator<Item = &Piece> {
        self.terrain.pieces.iter().filter(|piece| !self.is_passing(piece))
    }

    fn bodies_in(&self, sensor: &Convex) -> Vec<ColliderHandle> {
        let mut counted: Vec<&Piece> = Vec::new();
        for piece in self.solids().filter(|piece| self.overlaps(sensor, piece)) {
            let is_same_body = |other: &&Piece| {
                other.id.collider == piece.id.collider || (other.body.is_some() && other.body == piece.body)
            };
            if !counted.iter().any(is_same_body) {
                counted.push(piece);
            }
        }
        counted.iter().map(|piece| piece.id.collider).collect()
    }

    /// The most telling reason why nothing here is a support.
    fn reason(&self) -> Refusal {
        let hull = self.terrain.hull;
        let reasons = self.terrain.pieces.iter().filter_map(|piece| {
            let (normal, gap) = hull.body.separation(self.at, &piece.shape);
            if gap > BRUSHING && !self.is_sensed(piece) {
                None
            } else if self.is_passing(piece) {
                Some((0, Refusal::PassingThrough))
            } else if normal.y > WALL_RISE && !piece.is_supported() {
                Some((1, Refusal::Unsupported))
            } else if normal.y > WALL_RISE && normal.y < hull.walkable_rise {
                Some((2, Refusal::TooSteep))
            } else {
                (gap <= BRUSHING && normal.y.abs() <= LEANING).then_some((3, Refusal::Wall))
            }
        });
        reasons.min_by_key(|(rank, _)| *rank).map_or(Refusal::Airborne, |(_, reason)| reason)
    }
}

impl Character {
    /// Reads the sensors and applies the rule. `pressed` says whether the solver bore on a collider.
    pub(super) fn sense(&mut self, terrain: &Terrain, at: Vector, pressed: impl Fn(ColliderHandle) -> bool) {
        let feet = Feet { terrain, at, dropping: self.dropping };
        let hull = terrain.hull;
        let (wide, narrow) = (feet.bodies_in(&hull.wide), feet.bodies_in(&hull.narrow));
        let rule = self.tuning.grounding;
        let touches_underside = |piece: &Piece| {
            let (normal, gap) = hull.body.separation(at, &piece.shape);
            gap <= SLOP && normal.y > LEANING && pressed(piece.id.collider)
        };
        let evidence = Evidence {
            underside: rule == Grounding::Touch && feet.solids().any(touches_underside),
            full_width: rule == Grounding::OneWide && !feet.bodies_in(&hull.full_width).is_empty(),
            wide: !wide.is_empty(),
            narrow: !narrow.is_empty(),
            vertical_speed: self.velocity.y,
            support_speed: self.support_speed(&feet),
        };
        let is_leaping = matches!(self.stance, Stance::Leaping(_));
        self.footing = Footing {
            wide,
            narrow,
            support: if let Stance::Standing(support) = self.stance { Some(support.collider) } else { None },
            gated_speed: rule.gated_speed(&evidence),
            verdict: if is_leaping { Err(Refusal::MidJump) } else { rule.judge(&evidence, self.tuning.gate_speed) },
        };
    }

    /// The speed away from a sound support. Feet that rest on one move with it.
    fn support_speed(&mut self, feet: &Feet) -> Result<f32, Refusal> {
        let is_ground =
            |surface: Surface| if surface == Surface::NeverGround { Err(Refusal::NotGround) } else { Ok(()) };
        match self.stance {
            Stance::Standing(support) => return is_ground(support.surface).map(|()| 0.0),
            Stance::Wedged => return Ok(0.0),
            _ => {}
        }
        let rest =
            feet.terrain.rest(feet.at.x).filter(|rest| feet.is_sensed(rest.piece) && !feet.is_passing(rest.piece));
        let rest = rest.ok_or_else(|| feet.reason())?;
        is_ground(rest.piece.surface)?;
        if self.stance.is_mid_jump() {
            return Err(Refusal::MidJump);
        }
        if !self.presses.has_coyote() {
            let lift = rest.piece.root.map_or(0.0, |root| root.at(rest.top.point).y);
            self.take_off = TakeOff { lift, climb: 0.0, clearance: feet.at.y - rest.height() };
        }
        Ok((self.velocity - rest.velocity()).dot(&Vector::new(-rest.top.gradient, 1.0).normalize()))
    }
}
