//! The foot sensors, and the verdict that they lead to.
//!
//! The sensors are shapes queried after the step, not rapier sensor colliders. Those describe the
//! poses before the step, and their thinness would make rapier sweep the body as if it were a bullet.

use rapier2d::prelude::ColliderHandle;
use smallvec::SmallVec;

use super::grounding::Evidence;
use super::hull::SLOP;
use super::moves::jump::TakeOff;
use super::obstacles::LEANING;
use super::support::WALL_RISE;
use super::survey::Piece;
use super::terrain::{ONE_WAY_SLOP, Rest, Terrain};
use super::{Cause, Causes, Character, Grounding, Ingredient, Refusal, Surface};
use crate::physics::{Convex, Vector};

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Footing" {
        /// The rule that says when a jump is allowed.
        grounding: Grounding = Grounding::Surefoot;
        /// Rising or sinking faster than this shuts the gate.
        gate_speed: f32 = 0.5, within(0.0..=400.0).unit("m/s").slider(0.0..=5.0);
        /// The steepest ground that gives footing.
        max_slope: f32 = 50.0, within(0.0..=85.0).unit("°").slider(0.0..=85.0);
        /// The sensor that catches edges.
        wide_sensor: SensorSize = SensorSize { width: 0.9, depth: 0.02 }, of(&[
            Key::new("wide_sensor.width", &["Wider catches edges. Past 1 it feels walls."])
                .within(0.01..=2.0).unit("× width").slider(0.01..=1.2),
            Key::new("wide_sensor.depth", &["Deeper senses ground that is not yet touched."])
                .within(0.001..=1.0).unit("× height").slider(0.001..=0.2)
        ]);
        /// The sensor that reaches down through gaps and jitter.
        narrow_sensor: SensorSize = SensorSize { width: 0.25, depth: 0.1 }, of(&[
            Key::new("narrow_sensor.width", &["Wider bridges wider gaps between junk."])
                .within(0.01..=2.0).unit("× width").slider(0.01..=1.2),
            Key::new("narrow_sensor.depth", &["Deeper reaches through bumps and jitter."])
                .within(0.001..=1.0).unit("× height").slider(0.001..=0.4)
        ]);
    }}};
}
pub(crate) use keys;

/// A piece this close to the body is named as the reason for a refusal.
const BRUSHING: f32 = 0.01;

/// What a character's feet know after a step.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// Which of the things that the rule reads found the support.
    pub(super) found_by: Causes,
}

impl Default for Footing {
    fn default() -> Self {
        Self {
            wide: Vec::new(),
            narrow: Vec::new(),
            support: None,
            gated_speed: 0.0,
            verdict: Err(Refusal::Airborne),
            found_by: Causes::default(),
        }
    }
}

/// The pieces round feet that are `at` from the terrain's origin.
struct Feet<'a> {
    terrain: &'a Terrain<'a>,
    at: Vector,
    dropping: bool,
    without: Option<Ingredient>,
}

impl Feet<'_> {
    fn is_passing(&self, piece: &Piece) -> bool {
        let is_above = || {
            piece.shape.top(self.terrain.hull.sole(self.at.x)).is_none_or(|top| top.point.y > self.at.y + ONE_WAY_SLOP)
        };
        piece.is_one_way() && (self.dropping || is_above())
    }

    fn overlaps(&self, shape: &Convex, piece: &Piece) -> bool {
        shape.overlap(self.at, &piece.shape).is_some()
    }

    fn has(&self, ingredient: Ingredient) -> bool {
        self.without != Some(ingredient)
    }

    fn is_sensed(&self, piece: &Piece) -> bool {
        let hull = self.terrain.hull;
        (self.has(Ingredient::Wide) && self.overlaps(&hull.wide, piece))
            || (self.has(Ingredient::Narrow) && self.overlaps(&hull.narrow, piece))
    }

    /// Junk underfoot that nothing holds up, which only the audit takes for ground.
    fn unheld(&self) -> Option<Rest<'_>> {
        let sensed = self
            .solids()
            .filter(|piece| !self.has(Ingredient::SupportChain) && !piece.is_supported() && self.is_sensed(piece));
        sensed.filter_map(|piece| Some(Rest { piece, top: piece.tread_top(self.terrain.hull.sole(self.at.x))? })).next()
    }

    fn solids(&self) -> impl Iterator<Item = &Piece> {
        self.terrain.pieces.iter().filter(|piece| !self.is_passing(piece))
    }

    fn bodies_in(&self, sensor: &Convex) -> Vec<ColliderHandle> {
        let mut counted: SmallVec<[&Piece; 8]> = SmallVec::new();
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
        let feet = Feet { terrain, at, dropping: self.moves.drop.is_on, without: self.without };
        let hull = terrain.hull;
        let (wide, narrow) = (feet.bodies_in(&hull.wide), feet.bodies_in(&hull.narrow));
        let rule = self.tuning.grounding;
        let touches_underside = |piece: &Piece| {
            let (normal, gap) = hull.body.separation(at, &piece.shape);
            gap <= SLOP && normal.y > LEANING && pressed(piece.id.collider)
        };
        let support = self.sound_support(&feet);
        let evidence = Evidence {
            underside: rule == Grounding::Touch && feet.solids().any(touches_underside),
            full_width: rule == Grounding::OneWide && !feet.bodies_in(&hull.full_width).is_empty(),
            wide: !wide.is_empty(),
            narrow: !narrow.is_empty(),
            vertical_speed: self.velocity.y,
            support_speed: support.map(|(speed, _)| speed),
        };

        let sensors = |wide: bool, narrow: bool| Causes::default().with(Cause::Wide, wide).with(Cause::Narrow, narrow);
        let found_by = match (rule, support) {
            (Grounding::Surefoot, Ok((_, collider))) => {
                let finds = |sensed: &[ColliderHandle]| sensed.iter().any(|it| collider.is_none_or(|own| own == *it));
                let (is_standing, is_wedged) = (self.stance.support().is_some(), self.stance.is_wedged());
                sensors(finds(&wide), finds(&narrow)).with(Cause::Sole, is_standing).with(Cause::Wedge, is_wedged)
            }
            (Grounding::Surefoot | Grounding::Speed, _) => Causes::default(),
            (Grounding::Touch, _) => Causes::default().with(Cause::Sole, evidence.underside),
            (Grounding::OneWide, _) => sensors(evidence.full_width, false),
            (Grounding::OneNarrow, _) => sensors(false, evidence.narrow),
            (Grounding::TwoSensors | Grounding::Classic, _) => sensors(evidence.wide, evidence.narrow),
        };
        let gate = if feet.has(Ingredient::Gate) { self.tuning.gate_speed } else { f32::MAX };
        self.footing = Footing {
            found_by,
            wide,
            narrow,
            support: self.stance.support().map(|support| support.collider),
            gated_speed: rule.gated_speed(&evidence),
            verdict: if self.is_leaping() { Err(Refusal::MidJump) } else { rule.judge(&evidence, gate) },
        };
    }

    /// The speed away from a sound support, and which that is unless it is a wedge. Feet that rest on one move with it.
    fn sound_support(&mut self, feet: &Feet) -> Result<(f32, Option<ColliderHandle>), Refusal> {
        let as_ground = |is_ground: bool| is_ground.then_some(()).ok_or(Refusal::NotGround);
        let touch = if self.stance.is_wedged() { Ingredient::Wedge } else { Ingredient::Sole };
        if self.stance.is_grounded() && feet.has(touch) {
            return as_ground(self.stance.is_on_ground()).map(|()| (0.0, self.stance.support().map(|it| it.collider)));
        }
        let rest =
            feet.terrain.rest(feet.at.x).filter(|rest| feet.is_sensed(rest.piece) && !feet.is_passing(rest.piece));
        let rest = rest.or_else(|| feet.unheld()).ok_or_else(|| feet.reason())?;
        as_ground(rest.piece.surface != Surface::NeverGround)?;
        if self.moves.is_in_flight() {
            return Err(Refusal::MidJump);
        }
        if !self.moves.jump.has_coyote() && !self.stance.is_grounded() {
            let lift = rest.piece.root.map_or(0.0, |root| root.at(rest.top.point).y);
            self.moves.jump.take_off = TakeOff { lift, climb: 0.0, clearance: feet.at.y - rest.height() };
        }
        let speed = (self.velocity - rest.velocity()).dot(&Vector::new(-rest.top.gradient, 1.0).normalize());
        Ok((speed, Some(rest.piece.id.collider)))
    }
}
