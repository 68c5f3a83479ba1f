//! Snaps the feet to a floor after a step, and decides the new stance.

use rapier2d::prelude::PhysicsWorld;
use surefoot_physics::Vector;

use crate::choose::{Plan, SupportMode};
use crate::moves::{AirborneStep, Notification};
use crate::sense::scan::{BodyType, Piece};
use crate::sense::support::is_under_jointed_body;
use crate::sense::terrain::{FloorContact, Terrain};
use crate::state::{Stance, State, Support, TakeOff};
use crate::tolerance::{
    ALLOWED_OVERLAP, CONTACT_DISTANCE, CREEP_SPEED, LINEAR_SLOP, MAX_WALL_NORMAL_Y, MIN_SUPPORT_NORMAL_Y,
    NEAR_DISTANCE, REST_SPEED, SEAM_TOLERANCE, SUNK_DEPTH, UNYIELDING_DEPTH,
};
use crate::{Event, Surface, Tuning};

/// The fastest that a landing hits junk, in m/s, so that a pile or a bridge yields. Raising it lets a landing crush or
/// scatter them.
const MAX_IMPACT_SPEED: f32 = 2.0;

/// A seesaw or heavy junk that rises faster than this many m/s, and then stops, throws the character. Lowering it lets
/// the jolts of a pile throw the character too.
const THROW_SPEED: f32 = 4.0;

/// A touchdown slower than this many m/s sends no `Land` event, unless it ends a jump. Lowering it sends events for
/// small bumps.
const MIN_LANDING_SPEED: f32 = 1.0;

pub(super) struct Landing<'a> {
    pub state: State,
    /// How far the feet are moved, to stand on a floor or to clear a lip.
    pub shift: Vector,
    pub take_off: Option<TakeOff>,
    pub event: Option<Event>,
    world: &'a PhysicsWorld,
    terrain: &'a Terrain<'a>,
    plan: &'a Plan,
    tuning: &'a Tuning,
    gravity: f32,
}

impl<'a> Landing<'a> {
    /// Finds the landing of a body that has moved by `travel` to the origin of `terrain`.
    pub fn find(
        world: &'a PhysicsWorld,
        terrain: &'a Terrain,
        plan: &'a Plan,
        travel: Vector,
        state: State,
        tuning: &'a Tuning,
        gravity: f32,
    ) -> Self {
        let mut landing =
            Self { state, shift: Vector::zeros(), take_off: None, event: None, world, terrain, plan, tuning, gravity };
        if let Some(ground_rise) = landing.settle(travel) {
            let speed = ground_rise - plan.end_velocity.y;
            let fell_into_wedge = landing.state.stance.is_wedged() && state.air_time > 0.05;
            let is_reported = state.moves.status().is_in_flight() || speed >= MIN_LANDING_SPEED || fell_into_wedge;
            landing.event =
                (is_reported && !state.stance.is_grounded()).then_some(Event::Land { speed: speed.max(0.0) });
            landing.state.moves.notify(Notification::Stopped);
        }
        landing
    }

    /// Returns the upward speed of the ground, if the body ends on any.
    fn settle(&mut self, travel: Vector) -> Option<f32> {
        let (old_stance, rise) = (self.state.stance, self.state.velocity.y);
        if let Some((at, contact)) = self.place_feet(travel) {
            if self.stays_on(&contact, at.y) {
                self.shift = at;
                self.stand_on(&contact);
                return Some(contact.velocity().y);
            } else if at.y > 0.0 {
                // The body is lifted over a lip while rising. That costs upward speed, so the jump peaks no higher.
                self.shift = at;
                self.state.velocity.y = (rise.powi(2) - 2.0 * self.gravity * at.y).max(0.0).sqrt().min(rise);
            }
        }
        self.state.velocity.y += old_stance.support().map_or(0.0, |support| support.descent);
        self.state.stance = Stance::Airborne;
        self.state.moves.after_airborne_step(&AirborneStep {
            travel: travel + self.shift,
            planned_rise: self.plan.end_velocity.y,
            rise,
        });

        let still = self.tuning.gate_speed.max(self.gravity * self.plan.dt);
        let (wedge_velocity, surface) = self
            .wedge(old_stance)
            .filter(|(wedge_velocity, _)| (self.state.velocity.y - wedge_velocity.y).abs() <= still)?;
        (self.state.stance, self.state.velocity.y) = (Stance::Wedged(surface), wedge_velocity.y);
        (self.state.ground_speed, self.state.base_speed) = (wedge_velocity.x, None);
        self.take_off = Some(TakeOff { lift: wedge_velocity.y, ..TakeOff::default() });
        Some(wedge_velocity.y)
    }

    /// Where the feet would rest, if a floor is within reach and the body fits there.
    fn place_feet(&mut self, travel: Vector) -> Option<(Vector, FloorContact<'a>)> {
        let terrain = self.terrain;
        let place = |x: f32| {
            terrain.floor_contact(x).map(|contact| (Vector::new(x, terrain.feet_height(x, &contact)), contact))
        };
        let firm = || terrain.obstacles().filter(|piece| !piece.body_type.is_dynamic());
        let (at, contact) = place(0.0)?;
        if at.y <= 0.0 {
            let gives = |it: &Piece| terrain.depth(at, it) <= terrain.depth(Vector::zeros(), it) + ALLOWED_OVERLAP;
            let is_clear = || terrain.fits(at, firm()) && terrain.obstacles().all(gives);
            return (contact.height() >= -self.snap_distance(&contact) && is_clear()).then_some((at, contact));
        }
        // Junk that spins fast can sweep far up into the body. The feet then rise over several steps, and do not teleport.
        let max_lift = terrain.hull.snap_distance(travel.x, 1.0) + NEAR_DISTANCE;
        let at = Vector::y() * if contact.piece.body_type.is_dynamic() { at.y.min(max_lift) } else { at.y };
        let back = self.speed_without_climbing(&contact, at) * self.plan.dt - travel.x;
        let mut ceilings = Vec::from_iter(terrain.obstacles().filter(|piece| self.stops_climb(piece, at, back)));
        let ceiling_depth = ceilings.iter().map(|it| terrain.depth(at, it)).reduce(f32::max);
        if ceiling_depth.is_some_and(|depth| self.is_carried_into_junk(back, travel, depth)) {
            self.state.blocked_side = Some(-back.signum());
            ceilings.clear();
        }
        // This test has almost no tolerance, or a slow climb would creep a little further in with every step.
        let is_deeper = |it: &Piece| terrain.depth(at, it) > terrain.depth(Vector::zeros(), it) + LINEAR_SLOP / 100.0;
        if ceilings.is_empty() && !firm().any(|it| self.penetrates(it, at) && is_deeper(it)) {
            if contact.top.gradient.abs() > MIN_SUPPORT_NORMAL_Y && self.lifts_into_sunk_junk(at) {
                self.state.blocked_side.get_or_insert(contact.top.gradient.signum());
            }
            return Some((at, contact));
        }

        // The climb has run into a ceiling: go back to where there was headroom, on a floor that is within reach.
        let place = |x| place(x).filter(|(_, contact)| contact.height() >= -terrain.hull.snap_distance(travel.x, 1.0));
        let Some(start) = place(back).filter(|(at, _)| terrain.fits(*at, firm())) else {
            return Some((if contact.piece.body_type == BodyType::Fixed { at } else { Vector::zeros() }, contact));
        };
        let (mut good, mut bad) = (start, 0.0);
        for _ in 0..8 {
            let middle = (good.0.x + bad) / 2.0;
            let is_clear =
                |at| firm().chain(ceilings.iter().copied()).all(|it| terrain.depth(at, it) < LINEAR_SLOP / 2.0);
            match place(middle).filter(|(at, _)| is_clear(*at)) {
                Some(nearer) => good = nearer,
                None => bad = middle,
            }
        }
        (self.state.velocity.x, self.state.blocked_side) = (self.state.ground_speed, Some(-back.signum()));
        Some(good)
    }

    /// The sideways speed at which the feet would climb no higher on the floor at `contact`. They have come to `at`.
    ///
    /// Light junk does not carry the feet, so its sloping top raises them as it slides past. Once that presses the body
    /// into other junk, the feet must move with the floor.
    fn speed_without_climbing(&self, contact: &FloorContact, at: Vector) -> f32 {
        let (terrain, ground, floor) = (self.terrain, self.state.ground_speed, contact.velocity().x);
        let is_sinking_in = |it: &Piece| {
            let depth = terrain.depth(Vector::zeros(), it);
            it.body_type.is_dynamic() && depth > UNYIELDING_DEPTH && terrain.depth(at, it) > depth
        };
        let raises = contact.top.gradient * (ground - floor) > 0.0;
        if raises && terrain.obstacles().any(is_sinking_in) { floor } else { ground }
    }

    /// Whether a dynamic piece acts as a ceiling for feet that climb to `at` from a floor `back` metres away.
    ///
    /// A climb is a change of position, so its force has no limit. It may therefore move only a face ahead or junk that
    /// is lighter than the character, and only while the piece gives way. The climb must not stretch a joint
    /// by lifting that junk.
    fn stops_climb(&self, piece: &Piece, at: Vector, back: f32) -> bool {
        let (terrain, is_light) = (self.terrain, piece.body_type.is_lighter_than(self.tuning.mass));
        let resists_from_above = || {
            let (normal, _) = terrain.hull.body.separation(at, &piece.shape);
            let is_free = || is_light && !is_under_jointed_body(self.world, self.plan.frame.space, piece.id.collider);
            let may_give = || normal.x * back.signum() >= 0.5 || is_free();
            normal.y < -MAX_WALL_NORMAL_Y && !(terrain.depth(Vector::zeros(), piece) < UNYIELDING_DEPTH && may_give())
        };
        piece.body_type.is_dynamic()
            && self.penetrates(piece, at)
            && resists_from_above()
            && terrain.floor_contact(back).is_some_and(|contact| {
                let start = Vector::new(back, terrain.feet_height(back, &contact));
                // A piece that pushes the body uphill is deeper at the start, so going back would let it pass through.
                let is_pushing = terrain.depth(start, piece) > terrain.depth(at, piece);
                start.y < at.y - LINEAR_SLOP / 10.0 && !is_pushing
            })
    }

    /// Whether going `back`, to keep up with a moving floor, would press the body into junk that stopped its `travel`,
    /// and further than the `ceiling_depth` that going back would avoid.
    fn is_carried_into_junk(&self, back: f32, travel: Vector, ceiling_depth: f32) -> bool {
        let depth = |x: f32, piece: &Piece| self.terrain.depth(Vector::x() * x, piece);
        let allowed = ceiling_depth.max(UNYIELDING_DEPTH);
        let is_pressed = |it: &Piece| depth(back, it) > depth(-travel.x, it).max(allowed) + LINEAR_SLOP;
        self.terrain.obstacles().any(|piece| piece.body_type.is_dynamic() && is_pressed(piece))
    }

    /// Whether lifting the feet to `at` presses the head into junk that the solver is already failing to keep out.
    fn lifts_into_sunk_junk(&self, at: Vector) -> bool {
        self.terrain.obstacles().filter(|piece| piece.body_type.is_dynamic()).any(|piece| {
            let (normal, gap) = self.terrain.hull.body.separation(at, &piece.shape);
            gap < -SUNK_DEPTH && normal.y < -MAX_WALL_NORMAL_Y && at.y > LINEAR_SLOP
        })
    }

    fn penetrates(&self, piece: &Piece, at: Vector) -> bool {
        self.terrain.depth(at, piece) > LINEAR_SLOP
    }

    /// How far the feet may be snapped down to stay on the floor at `contact`.
    fn snap_distance(&self, contact: &FloorContact) -> f32 {
        let (State { velocity, ground_speed, .. }, hull, dt) = (self.state, self.terrain.hull, self.plan.dt);
        match self.state.stance.support() {
            Some(support) => {
                let slip = (velocity - contact.velocity()) * dt;
                let slopes = slip.x.abs() * support.gradient.abs().max(contact.top.gradient.abs()) + slip.y.max(0.0);
                let down = hull.snap_distance(velocity.x - ground_speed, dt);
                (hull.step + slopes).max(down - hull.step).max(CONTACT_DISTANCE)
            }
            // The floor may have given way, or a wall may have kept the feet from the higher ground that they aimed at.
            None if self.plan.support_mode == SupportMode::Landing => hull.step.max(CONTACT_DISTANCE),
            None => SEAM_TOLERANCE,
        }
    }

    /// Whether feet that are moved up by `lift` to meet the floor at `contact` stand on it.
    fn stays_on(&self, contact: &FloorContact, lift: f32) -> bool {
        let (velocity, piece) = (self.state.velocity, contact.piece);
        let relative = velocity - contact.velocity();
        if self.plan.is_standing() {
            let can_throw = matches!(piece.body_type, BodyType::Dynamic { joints: 0 | 1, .. })
                && !piece.is_lighter_than(self.tuning.mass);
            return !(can_throw
                && velocity.y - contact.root_velocity().y > THROW_SPEED
                && relative.y > THROW_SPEED / 4.0);
        }
        // A jump that has just begun skims up a slope that rises as fast as it does, rather than landing on it.
        let is_fresh = relative.y > self.tuning.launch_speed(self.gravity) / 2.0;
        let gradient =
            if self.terrain.hull.is_slope(contact.top.edge_width) && !is_fresh { contact.top.gradient } else { 0.0 };
        let separation_speed = relative.y - (gradient * relative.x).max(0.0);
        // Feet that drift up a chamfer or over a lip are borne by it.
        let max_separation_speed = if lift > 0.0 { CREEP_SPEED } else { REST_SPEED / 5.0 };
        // A rising floor has already pushed the body up, so a fall is judged by its planned velocity.
        separation_speed <= max_separation_speed || self.plan.end_velocity.y <= contact.velocity().y
    }

    fn stand_on(&mut self, contact: &FloorContact) {
        let (piece, surface, root, plan) = (contact.piece, contact.velocity(), contact.root_velocity(), self.plan);
        let state = &mut self.state;
        let own = if plan.is_standing() { state.velocity.y } else { state.velocity.y.min(plan.end_velocity.y) };
        let own = own.min(surface.y.max(root.y));
        let rise = match piece.body_type {
            // A seesaw takes the full impact, and can launch what is on its other end.
            BodyType::Dynamic { joints: 1, .. } => own,
            BodyType::Dynamic { .. } => own.max(surface.y.min(root.y) - MAX_IMPACT_SPEED.max(self.gravity * plan.dt)),
            BodyType::Fixed | BodyType::Kinematic => surface.y,
        };
        if state.moves.status().is_on_arc() {
            state.velocity.x = surface.x;
        }
        let climb = contact.top.gradient * (state.velocity.x - surface.x);
        let on_slope = if self.terrain.hull.is_slope(contact.top.edge_width) { climb } else { 0.0 };
        let is_light = piece.is_lighter_than(self.tuning.mass);
        state.base_speed = is_light.then_some(root.x);
        if !state.stance.is_on(piece.body) && !is_light {
            state.ground_speed = surface.x;
        }
        let (lift, uphill) = if is_light { (root.y, 0.0) } else { (surface.y.max(root.y), on_slope) };
        self.take_off = Some(TakeOff { lift, climb: uphill, clearance: 0.0 });
        state.velocity.y = surface.y + climb;
        let is_still = (state.velocity.x - state.ground_speed).abs() < 2.0 * REST_SPEED;
        let stood = state.stance.support().filter(|it| it.body == piece.body && is_still);
        state.stance = Stance::Standing(Support {
            collider: piece.id.collider,
            body: piece.body,
            surface: piece.surface,
            rise,
            root_speed: root.x,
            gradient: contact.top.gradient,
            descent: on_slope.min(0.0),
            slip: stood.map_or(0.0, |it| it.slip + (surface.x - state.velocity.x) * plan.dt),
        });
    }

    /// The velocity and the surface of the faces that have stopped the body's fall, if together they oppose gravity.
    fn wedge(&self, old_stance: Stance) -> Option<(Vector, Surface)> {
        let (hull, plan) = (self.terrain.hull, self.plan);
        let was_stopped = self.state.velocity.y - plan.end_velocity.y > (plan.velocity.y - plan.end_velocity.y).abs();
        let faces = plan.barriers.iter().filter(|barrier| barrier.normal.y > -0.95).filter_map(|barrier| {
            // Junk that the body pins to a wall is one side of a wedge, though nothing is under it.
            let holds =
                |piece: &Piece| piece.is_supported() || (was_stopped && barrier.normal.y.abs() <= MAX_WALL_NORMAL_Y);
            let piece = self.terrain.obstacles().find(|piece| piece.id == barrier.id && holds(piece))?;
            let gap = hull.body.gap_along(Vector::zeros(), &piece.shape, barrier.normal).max(0.0);
            // Squeezed junk may report a velocity at which it does not really move, and so stop a fall without a hit.
            let is_hit = barrier.is_hit || (was_stopped && barrier.body_type.is_dynamic());
            let is_supporting = is_hit || old_stance.is_wedged() || barrier.normal.y <= MAX_WALL_NORMAL_Y;
            let root = piece.root.filter(|_| piece.is_lighter_than(self.tuning.mass));
            let velocity = root.map_or(barrier.velocity, |root| root.at(Default::default()));
            let face = WedgeFace { normal: barrier.normal, gap, velocity, piece };
            (is_supporting && gap <= ALLOWED_OVERLAP).then_some(face)
        });
        let faces = Vec::from_iter(faces);
        if let Some(floor) = faces.iter().find(|face| face.normal.y >= hull.min_floor_normal_y) {
            return Some((floor.velocity, floor.piece.surface));
        }
        // If the fall really was stopped, the faces need not fit as tightly.
        let max_drop = if was_stopped { 10.0 * ALLOWED_OVERLAP } else { ALLOWED_OVERLAP };
        let side = |side: f32| faces.iter().filter(move |face| face.normal.x * side > 0.0);
        let mut pairs = side(1.0).flat_map(|left| side(-1.0).map(move |right| (left, right)));
        let (left, right) = pairs.find(|(left, right)| {
            let lift = left.normal.perp(&right.normal);
            let is_held_up = left.piece.is_supported() || right.piece.is_supported();
            is_held_up
                && lift > MIN_SUPPORT_NORMAL_Y
                && (left.gap * -right.normal.x + right.gap * left.normal.x) / lift <= max_drop
        })?;
        let surface = if left.piece.surface.is_ground() { right.piece.surface } else { left.piece.surface };
        Some((left.velocity_with(right), surface))
    }
}

struct WedgeFace<'a> {
    normal: Vector,
    gap: f32,
    velocity: Vector,
    piece: &'a Piece,
}

impl WedgeFace<'_> {
    /// The face's velocity, without any speed at which it only slides past `other`, as a sheer face or the side of a
    /// lift does.
    fn velocity_against(&self, other: &Self) -> Vector {
        let slides = match self.piece.body_type {
            BodyType::Fixed => false,
            BodyType::Kinematic => true,
            BodyType::Dynamic { .. } => self.normal.y.abs() <= MIN_SUPPORT_NORMAL_Y,
        };
        let approach = self.normal * (self.velocity - other.velocity).dot(&self.normal);
        if slides { other.velocity + approach } else { self.velocity }
    }

    /// The velocity of a body that is lodged between this face and `other`.
    fn velocity_with(&self, other: &Self) -> Vector {
        // A narrow wedge would magnify the jitter of junk.
        if self.piece.body_type.is_dynamic() || other.piece.body_type.is_dynamic() {
            return (self.velocity_against(other) + other.velocity_against(self)) / 2.0;
        }
        // A face that only slides along itself, as the side of a lift does, moves nothing.
        let along = Vector::new(-self.normal.y, self.normal.x);
        self.velocity + along * (other.velocity - self.velocity).dot(&other.normal) / along.dot(&other.normal)
    }
}
