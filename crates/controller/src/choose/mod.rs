//! The choose stage: turns the input and the surroundings into a velocity, and plans the contact with each nearby
//! piece.

mod corners;
pub(super) mod fall;
pub(super) mod jam;
pub(super) mod obstacles;
mod push;
pub(super) mod traction;

use jam::Jam;
use obstacles::{Barrier, Barriers, Sweep};
use push::Push;
use rapier2d::prelude::PhysicsWorld;
use surefoot_physics::workarounds::{early_braking, has_lost_contact};
use surefoot_physics::{LocalFrame, SubshapeId, Vector};

use super::hooks::{AtomicFlag, PlannedContact};
use super::moves::{MoveContext, Speeds};
use super::sense::Surroundings;
use super::sense::scan::{BodyType, Piece};
use super::sense::terrain::{Approach, FloorContact, Terrain};
use super::state::{Stance, State};
use super::tolerance::{CREEP_SPEED, LINEAR_SLOP, MAX_WALL_NORMAL_Y, NEAR_DISTANCE, REST_SPEED, SEAM_TOLERANCE};
use super::{Actions, Character, Event, Intent};

/// The most m/s that a dynamic floor adds to its rider's speed in a step. A floor that is struck harder slips from under
/// the feet. Raising it lets a blow to the floor fling the rider, and lowering it lets a cart leave its rider behind.
const MAX_CARRY_GAIN: f32 = 4.0;

pub(super) struct Choice {
    pub plan: Plan,
    pub state: State,
    /// The surroundings at the position where the step begins.
    pub surroundings: Surroundings,
    pub events: Vec<Event>,
}

/// How the body is supported during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SupportMode {
    Airborne,
    /// A fall is being shortened so that it ends exactly on a floor.
    Landing,
    Standing,
    /// Standing on an immovable floor under a load, with the vertical axis locked so that no weight can press the body
    /// into the floor.
    Braced,
}

/// What the controller intends for one step. The hooks and the resolve stage both read it.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The local frame, centred on the feet at the start of the solver's step.
    pub frame: LocalFrame,
    pub dt: f32,
    pub support_mode: SupportMode,
    /// The velocity before this step's steering.
    pub start_velocity: Vector,
    /// The velocity to give the solver. It is the mean over the step, reduced so that it stops at any floor.
    pub velocity: Vector,
    /// The velocity at the end of the step, if nothing gets in the way.
    pub end_velocity: Vector,
    /// The speed that this step's acceleration adds, if the body is pushing a dynamic body.
    pub push: Option<f32>,
    /// Every piece that the feet may be set on after the step.
    pub floors: Vec<SubshapeId>,
    /// The floors that the feet stand or land on during the step.
    pub underfoot: Vec<Barrier>,
    /// The floor that the feet stand on, if it is immovable.
    pub firm_floor: Option<Barrier>,
    pub jam: Option<Jam>,
    pub barriers: Vec<Barrier>,
    pub hooks_ran: AtomicFlag,
    contacts: Vec<(SubshapeId, PlannedContact)>,
}

impl Plan {
    pub fn is_standing(&self) -> bool {
        matches!(self.support_mode, SupportMode::Standing | SupportMode::Braced)
    }

    pub fn contact(&self, id: SubshapeId) -> Option<PlannedContact> {
        self.contacts.iter().find(|(planned, _)| *planned == id).map(|(_, contact)| *contact)
    }

    /// Plans the solver's contact between `piece` and a body of this `mass`, and records the piece if it is underfoot.
    fn add_contact(&mut self, piece: &Piece, mass: f32, terrain: &Terrain, substep: f32) {
        let (frame, unit, travel) = (self.frame, self.frame.space.units_per_metre(), self.velocity * self.dt);
        let slack = |normal: Vector| {
            early_braking(-normal.dot(&(self.velocity - piece.velocity_facing(terrain.hull, normal))), substep)
        };
        let sole = terrain.hull.sole(if self.is_standing() { 0.0 } else { travel.x });
        let floor = self.floors.contains(&piece.id).then(|| piece.shape.top(sole)).flatten();
        let contact = if let Some(barrier) = self.barriers.iter().find(|barrier| barrier.id == piece.id) {
            let remaining_gap = barrier.gap_after(travel, self.dt);
            let gap = (barrier.gap + if barrier.is_hit { 0.0 } else { slack(barrier.normal) }) * unit;
            let normal = frame.space.direction_out(barrier.normal);
            if remaining_gap < NEAR_DISTANCE {
                let ball_centre = piece.ball_centre.map(|centre| frame.point_out(centre));
                PlannedContact::Barrier { normal, gap, ball_centre, remaining_gap }
            } else {
                PlannedContact::Ignore
            }
        } else if let Some(top) = floor.filter(|top| top.point.y > travel.y - NEAR_DISTANCE) {
            let (slack, remaining_gap) =
                if self.is_standing() { (0.0, 0.0) } else { (slack(Vector::y()), travel.y - top.point.y) };
            let jammed = self.jam.and_then(|jam| jam.contact(FloorContact { piece, top }, self.velocity, self.dt));
            let (up, slack) = jammed.unwrap_or((Vector::y(), slack));
            // A light ball does not carry the feet down its side, so a weight off its centre would spin it ever faster.
            // Nor does any ball in a jam.
            let centre = piece.ball_centre.filter(|_| piece.is_lighter_than(mass) || jammed.is_some());
            let points = top.ends.map(|end| {
                let at = frame.point_out(centre.unwrap_or(end));
                (at, (top.point.y.max(0.0) - end.y + slack) * unit)
            });
            self.underfoot.push(Barrier::under(FloorContact { piece, top }));
            PlannedContact::Floor { up: frame.space.direction_out(up), points, remaining_gap }
        } else {
            PlannedContact::Ignore
        };
        self.contacts.push((piece.id, contact));
    }
}

impl Character {
    pub(super) fn choose(
        &self,
        world: &PhysicsWorld,
        mut surroundings: Surroundings,
        controls: (Intent, Actions),
    ) -> Choice {
        let (mut state, mut events) = (self.state, Vec::new());
        state.moves.update(&self.move_context(&self.state, controls, world), &surroundings, world);
        let context = self.move_context(&state, controls, world);
        if context.status.slide != Vector::zeros() {
            let origin = surroundings.frame.point_out((context.status.slide * context.dt).into());
            surroundings = self.sense(world, origin, state.moves.sense_margin(&context));
        }
        if let Some(launch) = state.moves.start(&context, &mut events) {
            (state.velocity, state.ground_speed, state.stance) = (launch.velocity, launch.ground_speed, launch.stance);
            state.base_speed.take_if(|_| launch.jump.is_some_and(|kind| kind.has_own_surface()));
        }
        let surroundings = surroundings.without(context.status.passes_through);
        let (plan, state) = self.plan(world, &surroundings, state, controls);
        Choice { plan, state, surroundings, events }
    }

    /// Limits the velocity that the moves request to what the floors and obstacles allow.
    pub(super) fn plan(
        &self,
        world: &PhysicsWorld,
        Surroundings { frame, solids, .. }: &Surroundings,
        mut state: State,
        controls: (Intent, Actions),
    ) -> (Plan, State) {
        let mut context = self.move_context(&state, controls, world);
        let MoveContext { hull, tuning, intent, dt, .. } = context;
        // This estimate includes the most that this step's acceleration can add.
        let fastest = state.velocity + Vector::x() * traction::accelerate(0.0, intent.run, Some(1.0), tuning, dt);
        let one_way = context.status.one_way;
        let classify = |stance| Terrain::classify(hull, solids, Approach { stance, one_way, velocity: fastest, dt });
        let mut terrain = classify(state.stance);
        let contact = state.stance.support().and_then(|_| terrain.floor_contact(0.0));
        let contact = contact
            .filter(|contact| terrain.feet_height(0.0, contact) >= -SEAM_TOLERANCE && !is_flung_by(contact, &context));
        let mut floor_speeds = None;
        match (state.stance.support(), contact) {
            (Some(support), Some(contact)) => {
                (context.velocity.x, context.ground_speed) = speeds_on_floor(&contact, &context);
                let rise = if contact.piece.body_type.is_dynamic() { support.rise } else { contact.velocity().y };
                floor_speeds = Some(Speeds::steady(rise));
            }
            (Some(support), None) => {
                (context.velocity.y, context.stance, state.stance) = (support.rise, Stance::Airborne, Stance::Airborne);
                terrain = classify(state.stance);
            }
            (None, _) => {}
        }
        let before = context.velocity.x;
        state.ground_speed = context.ground_speed;
        // Light junk adds no speed to a run, even during a jump off that junk.
        let is_gain = |base: &f32| contact.is_none() && (state.ground_speed - base) * intent.run > 0.0;
        context.ground_speed = state.base_speed.filter(is_gain).unwrap_or(context.ground_speed);

        let request = state.moves.request_motion(&context);
        let sideways = request.sideways.unwrap_or(Speeds::steady(before));
        let upward = request.upward.or(floor_speeds).unwrap_or_else(|| fall::freely(&context));
        let mut velocity = Vector::new(sideways.mean, upward.mean);

        let mut support_mode = if contact.is_some() { SupportMode::Standing } else { SupportMode::Airborne };
        let mut rise = velocity.y * dt;
        let lowest = rise - contact.map_or(0.0, |_| hull.snap_distance(before - state.ground_speed, dt));
        // Something may keep the feet from reaching a floor. A fall that waited for it again would hang in the air.
        let is_expected = |floor: &f32| *floor > lowest && !state.has_missed_floor;
        if let Some(floor) = terrain.height_ahead(velocity.x, dt).filter(is_expected) {
            if contact.is_none() {
                // End the step exactly on the floor, so that no landing is hard enough to sink in.
                (support_mode, velocity.y) = (SupportMode::Landing, velocity.y.max((floor / dt).min(0.0)));
            }
            // Feet that rest on the steep side of a lip will not come down to the floor beside it.
            let lip = |x| terrain.floor_contact(x).map_or(0.0, |it| terrain.feet_height(x, &it) - it.height());
            rise = floor + contact.map_or(0.0, |_| lip(0.0).min(lip(velocity.x * dt)));
        }
        let sweep = Sweep {
            travel: Vector::new(velocity.x * dt, rise),
            dt,
            support_mode,
            climb: rise - velocity.y * dt,
            corner_nudge: request.corner_nudge.unwrap_or(0.0),
            pass_under_speed: tuning.run_speed / 2.0,
        };
        let scan = |margin| self.scanner(world, *frame).solids_within(margin).0;
        let mut found = obstacles::barriers(&terrain, sweep, &scan);
        let push = Push { world, character: self, before, ground_speed: state.ground_speed };
        for barrier in &found.all {
            velocity.x = push.limit_speed(velocity, barrier);
        }
        if velocity.x != sideways.mean && contact.is_none() {
            // At the reduced speed, the body may come down on a face that it would have slid past.
            found = obstacles::barriers(&terrain, Sweep { travel: Vector::new(velocity.x * dt, rise), ..sweep }, &scan);
        }

        let Barriers { all: barriers, nudge } = found;
        let firm_floor = contact.filter(|contact| !contact.piece.body_type.is_dynamic());
        let firm_floor = firm_floor.map(|contact| Barrier { gap: 0.0, ..Barrier::under(contact) });
        let is_load = |it: &Barrier| {
            it.body_type != BodyType::Fixed
                && it.normal.y < -MAX_WALL_NORMAL_Y
                && it.gap_after(sweep.travel, dt) < NEAR_DISTANCE
        };
        if firm_floor.is_some() && barriers.iter().any(is_load) && !meets_dynamic_floor(&terrain, velocity.y, dt) {
            support_mode = SupportMode::Braced;
        }
        state.blocked_side = state.blocked_side.filter(|side| jam::stays_pinned(*side, intent.run, &barriers));
        let jam = if state.blocked_side.is_some() {
            // Nothing can stop a locked body, so it may follow only a floor that nothing can stop either.
            velocity.x = terrain.floor_contact(0.0).map_or(0.0, |floor| floor.root_velocity().x);
            Some(Jam::Pinned)
        } else {
            let floor = contact.filter(|_| support_mode == SupportMode::Braced);
            floor.and_then(|floor| Jam::foreseen(floor, &barriers, sweep, hull))
        };
        let is_pushed = |it: &Barrier| it.is_hit && it.body_type.is_dynamic() && it.normal.x.abs() > MAX_WALL_NORMAL_Y;
        let mut plan = Plan {
            frame: *frame,
            dt,
            support_mode,
            start_velocity: state.velocity,
            velocity,
            end_velocity: Vector::new(sideways.end + (velocity.x - sideways.mean), upward.end),
            push: barriers.iter().any(is_pushed).then_some(velocity.x - before),
            floors: terrain.floors().map(|piece| piece.id).collect(),
            underfoot: Vec::new(),
            firm_floor,
            jam,
            barriers,
            hooks_ran: AtomicFlag::default(),
            contacts: Vec::with_capacity(solids.len()),
        };
        let substep = dt / world.integration_parameters.num_solver_iterations.max(1) as f32;
        for piece in solids {
            plan.add_contact(piece, tuning.mass, &terrain, substep);
        }
        let is_lost = contact.is_some_and(|floor| self.has_lost_floor(world, &floor, &context));
        plan.frame.origin = frame.point_out([nudge, f32::from(is_lost) * LINEAR_SLOP / 4.0].into());
        (plan, state)
    }

    /// Whether rapier has found no contact with a dynamic floor for more than a step, so that the body is falling in the
    /// solver. The contact would stay lost while the feet return to the same place, so the next step starts
    /// just above the floor.
    fn has_lost_floor(&self, world: &PhysicsWorld, floor: &FloorContact, context: &MoveContext) -> bool {
        let sinking = context.stance.support().map_or(0.0, |support| floor.velocity().y - support.rise);
        floor.piece.body_type.is_dynamic()
            && sinking > 1.5 * context.gravity * context.dt
            && has_lost_contact(world, self.collider, floor.piece.id.collider)
    }
}

/// Whether feet that move up at `rise` will meet a dynamic floor in this step. A braced body would press on that floor
/// without limit, and be thrown when the floor sprang back.
fn meets_dynamic_floor(terrain: &Terrain, rise: f32, dt: f32) -> bool {
    terrain.floors().filter(|piece| piece.body_type.is_dynamic()).any(|piece| {
        let top = piece.walkable_top(terrain.hull.sole(0.0));
        top.is_some_and(|top| top.point.y + (piece.motion.at(top.point).y - rise) * dt > LINEAR_SLOP)
    })
}

/// Whether a kinematic platform that was rising fast has slowed by more than gravity could slow its rider.
fn is_flung_by(contact: &FloorContact, context: &MoveContext) -> bool {
    let rise = context.stance.support().map_or(0.0, |support| support.rise) - REST_SPEED;
    contact.piece.body_type == BodyType::Kinematic
        && rise > context.tuning.fling_speed
        && rise - contact.velocity().y > context.gravity * context.dt
}

/// The sideways speeds of the body and of the ground, after the body has followed any change in the floor's speed.
fn speeds_on_floor(contact: &FloorContact, context: &MoveContext) -> (f32, f32) {
    let (own, floor) = (context.velocity.x, contact.velocity().x);
    if contact.piece.is_lighter_than(context.tuning.mass) {
        // Light junk carries a character at rest, but never speeds up a run. Junk that only creeps may first slip a
        // little under the feet.
        let base = contact.root_velocity().x;
        let may_slip = context.stance.support().is_some_and(|it| it.slip.abs() < context.hull.half_width / 2.0);
        let is_creeping = (floor - base).abs() < CREEP_SPEED && may_slip;
        let max_carry = if context.intent.run == 0.0 && !is_creeping { context.tuning.run_speed } else { 0.0 };
        (own, base + (floor - base).clamp(-max_carry, max_carry))
    } else if context.stance.is_on(contact.piece.body) {
        let fastest = context.ground_speed.abs() + MAX_CARRY_GAIN;
        let floor = if contact.piece.body_type.is_dynamic() { floor.clamp(-fastest, fastest) } else { floor };
        // The clamp keeps feet that still slip after a landing from being thrown forward when the floor stops.
        let run = context.tuning.run_speed;
        ((own + (floor - context.ground_speed)).clamp(own.min(floor - run), own.max(floor + run)), floor)
    } else {
        (own, floor)
    }
}
