//! The pieces around a character, classified as floors, which the sole glides over, or as obstacles.
//!
//! A floor never stops a running character. It only takes the weight, and the feet are snapped to it after each step.
//! That is why seams, lips and chamfers cost no speed and cause no hop.

use smallvec::SmallVec;
use surefoot_physics::{Span, SubshapeId, TopPoint, Vector};

use super::scan::{BodyType, Piece};
use crate::hull::Hull;
use crate::moves::OneWay;
use crate::state::Stance;
use crate::tolerance::{LINEAR_SLOP, MAX_WALL_NORMAL_Y, MIN_FOOTHOLD, SEAM_TOLERANCE, UNYIELDING_DEPTH};

/// How a character approaches the ground during one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    pub stance: Stance,
    pub one_way: OneWay,
    pub velocity: Vector,
    pub dt: f32,
}

/// A floor and the place on it where the sole rests.
#[derive(Clone, Copy)]
pub(crate) struct FloorContact<'a> {
    pub piece: &'a Piece,
    pub top: TopPoint,
}

impl FloorContact<'_> {
    pub fn height(&self) -> f32 {
        self.top.point.y
    }

    /// The velocity, at this point, of the root of the floor's support chain.
    pub fn root_velocity(&self) -> Vector {
        self.piece.root.map_or(Vector::zeros(), |root| root.at(self.top.point))
    }

    pub fn velocity(&self) -> Vector {
        let own = self.piece.motion.at(self.top.point);
        if self.piece.belt == 0.0 { own } else { own + Vector::x() * self.piece.belt }
    }
}

pub(crate) struct Terrain<'a> {
    pub hull: &'a Hull,
    pub pieces: &'a [Piece],
    is_floor: SmallVec<[bool; 16]>,
}

impl<'a> Terrain<'a> {
    /// Decides which pieces are floors for the coming step.
    pub fn classify(hull: &'a Hull, pieces: &'a [Piece], approach: Approach) -> Self {
        let mut terrain = Self { hull, pieces, is_floor: SmallVec::from_elem(false, pieces.len()) };
        let underfoot =
            pieces.iter().filter(|piece| piece.is_supported()).filter_map(|piece| piece.walkable_top(hull.sole(0.0)));
        let level =
            underfoot.map(|top| top.point.y).filter(|y| (-hull.step..=LINEAR_SLOP).contains(y)).reduce(f32::max);

        // Open floors come first and then the nearest pieces, so that each stair is measured from the one before it.
        let supported = pieces.iter().enumerate().filter(|(_, piece)| piece.is_supported());
        let mut order: SmallVec<[_; 16]> =
            supported.map(|(index, piece)| (terrain.is_open_below(piece), terrain.inset(piece).0, index)).collect();
        order.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        for (is_open, _, index) in order {
            let piece = &pieces[index];
            terrain.is_floor[index] = !(approach.one_way != OneWay::Solid && piece.is_one_way())
                && terrain.is_within_step(piece, approach, level.unwrap_or(0.0))
                && (is_open || terrain.is_foothold(piece));
        }
        terrain
    }

    /// Applies an earlier choice of floors to pieces that were scanned after the step.
    pub fn with_floors(hull: &'a Hull, pieces: &'a [Piece], floors: &[SubshapeId]) -> Self {
        let is_floor = pieces.iter().map(|piece| piece.is_supported() && floors.contains(&piece.id)).collect();
        Self { hull, pieces, is_floor }
    }

    pub fn floors(&self) -> impl Iterator<Item = &'a Piece> {
        self.pieces.iter().zip(&self.is_floor).filter(|(_, is_floor)| **is_floor).map(|(piece, _)| piece)
    }

    pub fn obstacles(&self) -> impl Iterator<Item = &'a Piece> {
        let others = self.pieces.iter().zip(&self.is_floor).filter(|(_, is_floor)| !**is_floor);
        others.map(|(piece, _)| piece).filter(|piece| !piece.is_one_way())
    }

    fn floor_contacts(&self, x: f32) -> impl Iterator<Item = FloorContact<'a>> {
        self.floors().filter_map(move |piece| Some(FloorContact { piece, top: piece.walkable_top(self.hull.sole(x))? }))
    }

    /// The floor that supports the feet at `x`. Among floors at one height, a rising one wins, and otherwise the one
    /// under most of the sole.
    pub fn floor_contact(&self, x: f32) -> Option<FloorContact<'a>> {
        let contacts: SmallVec<[FloorContact; 4]> = self.floor_contacts(x).collect();
        let highest = contacts.iter().map(FloorContact::height).reduce(f32::max)?;
        let priority =
            |contact: &FloorContact| contact.velocity().y * 10.0 + contact.top.ends[1].x - contact.top.ends[0].x;
        let level = contacts.iter().copied().filter(|contact| contact.height() >= highest - LINEAR_SLOP / 2.0);
        level.max_by(|a, b| priority(a).total_cmp(&priority(b)))
    }

    /// The height of the feet at `x`, where the steep side of a lip may lift them above `contact`.
    pub fn feet_height(&self, x: f32, contact: &FloorContact) -> f32 {
        let sides = self.floors().filter_map(|piece| piece.shape.top(self.hull.sole(x))).map(|top| top.point.y);
        sides.filter(|y| *y <= contact.height() + self.hull.step).fold(contact.height(), f32::max)
    }

    /// The height of the floor under the feet after both have moved for `dt`.
    pub fn height_ahead(&self, speed: f32, dt: f32) -> Option<f32> {
        let heights = self.floors().filter_map(|piece| {
            let drift = piece.velocity_facing(self.hull, Vector::y());
            let top = piece.walkable_top(self.hull.sole((speed - drift.x) * dt))?;
            Some(top.point.y + piece.motion.at(top.point).y * dt)
        });
        heights.reduce(f32::max)
    }

    /// The body's penetration depth in `piece`, with its feet at `at`.
    pub fn depth(&self, at: Vector, piece: &Piece) -> f32 {
        self.hull.body.overlap(at, &piece.shape).unwrap_or(0.0)
    }

    /// Whether moving the feet to `at` presses no deeper into any of `pieces`.
    pub fn fits(&self, at: Vector, mut pieces: impl Iterator<Item = &'a Piece>) -> bool {
        pieces.all(|piece| {
            let depth = self.depth(at, piece);
            depth <= LINEAR_SLOP || depth <= self.depth(Vector::zeros(), piece) + LINEAR_SLOP
        })
    }

    /// How far the sole has come past the nearer end of the piece's walkable span, and the direction that leads further
    /// onto it.
    fn inset(&self, piece: &Piece) -> (f32, f32) {
        let sole = self.hull.sole(0.0);
        let (rightward, leftward) = (sole.right - piece.walkable_span.left, piece.walkable_span.right - sole.left);
        if rightward < leftward { (rightward, 1.0) } else { (leftward, -1.0) }
    }

    fn is_within_step(&self, piece: &Piece, approach: Approach, level: f32) -> bool {
        let hull = self.hull;
        let (inset, onward) = self.inset(piece);
        let travel = (approach.velocity - piece.velocity_facing(hull, Vector::y())) * approach.dt;
        let distance = (-inset).max(0.0);
        let top_at =
            |distance: f32| piece.walkable_top(hull.sole(onward * distance)).map_or(f32::MAX, |top| top.point.y);
        let entry = if inset < 0.0 { top_at(distance + LINEAR_SLOP / 4.0) } else { top_at(0.0) };
        if piece.is_one_way() && (inset > 0.0 || !approach.stance.is_standing()) && entry > SEAM_TOLERANCE {
            return false;
        }
        if approach.stance.is_standing() {
            let before = self.floor_contact(onward * distance).map(|contact| contact.height());
            let before = before.filter(|y| inset < 0.0 && *y >= level - hull.step - distance * hull.max_gradient);
            distance <= travel.x.abs() + hull.look_ahead() && entry <= before.unwrap_or(level) + hull.step
        } else {
            // In the air a chamfer counts as part of the ledge, or it would add to the height that a jump can reach.
            let lip = top_at(distance + hull.step);
            // Junk that tips or rises may have come up into the sole.
            let has_sunk_in = piece.body_type.is_dynamic() && inset >= 2.0 * MIN_FOOTHOLD && entry <= hull.step;
            distance <= (travel.x * onward).max(0.0) && (entry <= SEAM_TOLERANCE || lip <= hull.step || has_sunk_in)
        }
    }

    /// Whether the whole body could stand on `piece`, rather than it being a sliver of a wall.
    fn is_foothold(&self, piece: &Piece) -> bool {
        let hull = self.hull;
        let (inset, onward) = self.inset(piece);
        let places = Span {
            left: piece.walkable_span.left + MIN_FOOTHOLD - hull.half_width,
            right: piece.walkable_span.right - MIN_FOOTHOLD + hull.half_width,
        };
        if inset >= 2.0 * MIN_FOOTHOLD {
            let nearby = [0.0, -hull.look_ahead(), hull.look_ahead()].map(|x: f32| x.clamp(places.left, places.right));
            // Room a little to one side is enough for a floor below the feet, but never for a step up.
            let is_below = piece.walkable_top(hull.sole(0.0)).is_some_and(|top| top.point.y <= SEAM_TOLERANCE);
            return nearby.iter().take(if is_below { 3 } else { 1 }).any(|&x| self.has_room(piece, x, None));
        }
        let edge = if onward > 0.0 { places.left } else { places.right };
        let hemmed_in = || inset > LINEAR_SLOP && !self.fits(Vector::x() * -onward * inset, self.walls(piece));
        let is_low = piece.shape.extent(Vector::y()) < hull.height / 2.0;
        self.has_room(piece, edge, Some(onward)) || (is_low && hemmed_in() && !self.is_under_ceiling(piece, edge))
    }

    /// Whether standing on `piece` at `x` would lift the head further into something than it can give way.
    fn is_under_ceiling(&self, piece: &Piece, x: f32) -> bool {
        let Some(top) = piece.walkable_top(self.hull.sole(x)) else { return false };
        self.walls(piece).any(|other| {
            let give = match other.body_type {
                BodyType::Dynamic { joints: 0, .. } => f32::MAX,
                BodyType::Dynamic { .. } => UNYIELDING_DEPTH,
                BodyType::Fixed | BodyType::Kinematic => LINEAR_SLOP,
            };
            let (normal, gap) = self.hull.body.separation(Vector::new(x, top.point.y), &other.shape);
            normal.y < -MAX_WALL_NORMAL_Y && gap < -give
        })
    }

    /// Whether `piece` has a broad walkable top, no higher than the feet, with nothing standing on it.
    fn is_open_below(&self, piece: &Piece) -> bool {
        let margin = 1.5 * MIN_FOOTHOLD;
        if piece.walkable_span.width() < 2.0 * margin {
            return false;
        }
        let x = 0.0f32.max(piece.walkable_span.left + margin).min(piece.walkable_span.right - margin);
        let top_of = |piece: &Piece, span: Span| piece.shape.top(span).map_or(f32::MIN, |top| top.point.y);
        let height = top_of(piece, Span::around(x, 0.0));
        let covers = |other: &Piece| {
            top_of(other, Span::around(x, 0.0)) > height + LINEAR_SLOP
                && -other.shape.extent(-Vector::y()) < height + self.hull.height
        };
        top_of(piece, self.hull.sole(0.0)).max(height) <= SEAM_TOLERANCE
            && !self.pieces.iter().any(|other| other.is_supported() && !other.is_one_way() && covers(other))
    }

    fn walls(&self, besides: &Piece) -> impl Iterator<Item = &'a Piece> {
        self.obstacles().filter(move |other| other.is_supported() && other.id != besides.id)
    }

    /// Whether the body fits on `piece` at `x`. A wall on the `onward` side gets no allowance for
    /// how far the body has already been pressed into it.
    fn has_room(&self, piece: &Piece, x: f32, onward: Option<f32>) -> bool {
        let hull = self.hull;
        let Some(top) = piece.walkable_top(hull.sole(x)) else {
            return false;
        };
        let at = Vector::new(x, self.floor_contact(x).map_or(top.point.y, |contact| contact.height().max(top.point.y)));
        // Ground that goes on at a walkable slope is not in the way.
        let is_continuation = |other: &Piece| {
            let rise = MIN_FOOTHOLD * hull.max_gradient.min(1.5) + LINEAR_SLOP;
            let walkable = other.walkable_top(hull.sole(x));
            walkable.is_some_and(|walkable| {
                walkable.point.y <= at.y + rise
                    && other.shape.top(hull.sole(x)).is_some_and(|top| top.point.y <= walkable.point.y + LINEAR_SLOP)
            })
        };
        // Feet that a load has pressed a little into the floor stand on it, though they have no room to rise out of it.
        let is_sunk_in = (0.0..=SEAM_TOLERANCE).contains(&at.y);
        self.walls(piece).filter(|other| !is_continuation(other)).all(|other| {
            let is_ahead = |side: f32| hull.body.gap_along(at, &other.shape, Vector::x() * -side) > -2.0 * MIN_FOOTHOLD;
            if onward.is_some_and(is_ahead) {
                self.depth(at, other) <= LINEAR_SLOP
            } else {
                self.fits(at, std::iter::once(other))
                    || is_sunk_in && self.fits(Vector::x() * x, std::iter::once(other))
            }
        })
    }
}
