//! Before a step: turns an intent into a velocity, and says what each nearby piece is to the solver.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld};

use super::hooks::{Contact, Flag};
use super::moves::run::{self, Effort};
use super::moves::{Exertion, Moves, Speeds, jump, step_help};
use super::obstacles::{self, Barrier, Barriers, LEANING, Sweep};
use super::stance::Stance;
use super::survey::{Mobility, Piece};
use super::terrain::{Approach, ONE_WAY_SLOP, Rest, Terrain};
use super::{Actions, Character, Intent};
use crate::physics::workarounds::early_braking;
use crate::physics::{Frame, SubshapeId, Vector};

/// Contacts that will still be this far apart after the step are kept from the solver.
const IDLE_GAP: f32 = 0.15;

/// Closer than this after the step counts as touching, as it does for rapier.
const TOUCHING_GAP: f32 = 0.02;
/// Light junk that shifts more slowly than this leaves a character standing, until it has gone the second under the feet.
const CREEP: f32 = 0.6;
const SLACK: f32 = 0.2;
/// The rounding in a lift's speed.
const SPEED_NOISE: f32 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// Centred on the feet as the solver will find them.
    pub frame: Frame,
    pub dt: f32,
    pub standing: bool,
    /// Whether a fall is being cut short to arrive on a floor.
    pub landing: bool,
    /// The velocity to give the solver: the mean over the step, and short of any floor.
    pub velocity: Vector,
    /// The velocity at the end of the step, if nothing gets in the way.
    pub end_velocity: Vector,
    /// The sideways speed of the ground, which the run is relative to.
    pub ground_speed: f32,
    /// The speed that this step's effort adds, if the body runs into something loose.
    pub push: Option<f32>,
    pub floors: Vec<SubshapeId>,
    /// What the feet stand on, if it is immovable.
    pub firm_floor: Option<Barrier>,
    pub barriers: Vec<Barrier>,
    /// Whether the body bears a load rigidly, so that no weight can press it into a firm floor.
    pub braced: bool,
    /// Whether a joint holds the body.
    pub is_tied: bool,
    pub exertion: Exertion,
    contacts: Vec<(SubshapeId, Contact)>,
    pub is_handed_over: Flag,
}

impl Plan {
    /// Whether the body flies into something immovable, with nothing loose near enough to matter.
    pub fn meets_only_the_immovable(&self) -> bool {
        let mut near =
            self.barriers.iter().filter(|barrier| barrier.gap_after(self.velocity * self.dt, self.dt) < IDLE_GAP);
        !self.standing
            && !self.is_tied
            && self.barriers.iter().any(|barrier| barrier.hit)
            && near.all(|barrier| !barrier.mobility.is_loose())
    }

    pub fn contact(&self, id: SubshapeId) -> Option<Contact> {
        self.contacts.iter().find(|(planned, _)| *planned == id).map(|(_, contact)| *contact)
    }
}

/// The world as one step finds it.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub world: &'a PhysicsWorld,
    /// The character's own.
    pub collider: ColliderHandle,
    pub pieces: &'a [Piece],
    pub frame: Frame,
    pub gravity: f32,
    pub dt: f32,
    /// The length of one of the solver's substeps.
    pub substep: f32,
}

impl Character {
    /// The plan, with the stance and the moves as they will be once it is taken up.
    pub(super) fn plan_step(&self, (intent, actions): (Intent, Actions), setting: Setting) -> (Plan, Stance, Moves) {
        let (Setting { pieces, gravity, dt, .. }, hull) = (setting, &*self.hull);
        let (mut senses, mut stance, mut moves) =
            (self.senses((intent, actions), gravity, dt), self.stance, self.moves);
        if moves.drop.update(&senses, hull, pieces) {
            moves.jump.close_coyote();
        }
        // Wide enough to cover whatever this step's effort will add.
        let reach = self.velocity + Vector::x() * run::accelerate(0.0, intent.run, Some(1.0), &self.tuning, dt);
        let sort = |standing| {
            Terrain::sort(hull, pieces, Approach { standing, dropping: moves.drop.is_on, velocity: reach, dt })
        };
        let mut terrain = sort(stance.support().is_some());
        let rest =
            stance.support().and_then(|_| terrain.rest(0.0)).filter(|rest| terrain.ride(0.0, rest) >= -ONE_WAY_SLOP);
        let rest = rest.filter(|rest| !self.is_flung_by(rest, gravity * dt));
        let mut ride = None;
        match (stance.support(), rest) {
            (Some(support), Some(rest)) => {
                (senses.velocity.x, senses.ground_speed) = self.pace_on(&rest, intent);
                ride = Some(Speeds::steady(if rest.piece.mobility.is_loose() {
                    support.momentum
                } else {
                    rest.velocity().y
                }));
            }
            (Some(support), None) => {
                (senses.velocity.y, senses.is_grounded, stance) = (support.momentum, false, Stance::Airborne);
                terrain = sort(false);
            }
            (None, _) => {}
        }
        let effort = Effort { before: senses.velocity.x, ground: senses.ground_speed };
        // Light junk adds nothing to a run, in a jump off it either.
        let is_gain = |base: &f32| rest.is_none() && (senses.ground_speed - base) * intent.run > 0.0;
        senses.ground_speed = self.base_speed.filter(is_gain).unwrap_or(senses.ground_speed);
        let wish = moves.wish(&senses);
        let sideways = wish.sideways.unwrap_or(Speeds::steady(effort.before));
        let upward = wish.upward.or(ride).unwrap_or_else(|| jump::fall(&senses));
        let (mut velocity, mut end_velocity) =
            (Vector::new(sideways.mean, upward.mean), Vector::new(sideways.end, upward.end));

        let reach_down = step_help::reach_down(hull, effort.before - effort.ground, dt);
        let floor_ahead = terrain.height_ahead(velocity.x, dt);
        let mut rise = velocity.y * dt;
        let landing = rest.is_none() && floor_ahead.is_some_and(|floor| floor > rise);
        if let Some(floor) =
            floor_ahead.filter(|floor| *floor > rise || (rest.is_some() && *floor >= rise - reach_down))
        {
            if landing {
                // Arrive exactly on the floor, so that no landing is hard enough to sink in.
                velocity.y = velocity.y.max((floor / dt).min(0.0));
            }
            rise = floor;
        }
        let sweep = Sweep {
            travel: Vector::new(velocity.x * dt, rise),
            dt,
            standing: rest.is_some(),
            climb: rise - velocity.y * dt,
            corner_nudge: wish.corner_nudge.unwrap_or(0.0),
            purposeful_speed: self.tuning.run_speed / 2.0,
        };
        let mut found = obstacles::barriers(&terrain, sweep);
        let wanted = velocity.x;
        for barrier in &found.all {
            velocity.x = run::restrain(velocity, effort, barrier, hull, &self.tuning, setting);
        }
        end_velocity.x += velocity.x - wanted;
        if velocity.x != wanted && rest.is_none() {
            // Without the push, the body may come down on a face that it would have slid past.
            found = obstacles::barriers(&terrain, Sweep { travel: Vector::new(velocity.x * dt, rise), ..sweep });
        }
        let Barriers { all: barriers, nudge } = found;

        let firm_floor = rest.filter(|rest| !rest.piece.mobility.is_loose()).map(|rest| Barrier {
            id: rest.piece.id,
            mobility: rest.piece.mobility,
            supported: true,
            normal: Vector::y(),
            gap: 0.0,
            velocity: rest.velocity(),
            hit: false,
        });
        let is_load = |barrier: &Barrier| {
            barrier.mobility != Mobility::Fixed
                && barrier.normal.y < -LEANING
                && barrier.gap_after(sweep.travel, dt) < IDLE_GAP
        };
        let is_pushed =
            |barrier: &Barrier| barrier.hit && barrier.mobility.is_loose() && barrier.normal.x.abs() > LEANING;
        let mut plan = Plan {
            frame: Frame { origin: setting.frame.point_out([nudge, 0.0].into()), ..setting.frame },
            dt,
            standing: rest.is_some(),
            landing,
            ground_speed: effort.ground,
            push: barriers.iter().any(is_pushed).then_some(velocity.x - effort.before),
            velocity,
            end_velocity,
            floors: terrain.floors().map(|piece| piece.id).collect(),
            braced: firm_floor.is_some() && barriers.iter().any(is_load),
            firm_floor,
            is_tied: wish.is_tied,
            exertion: Exertion::default(),
            barriers,
            contacts: Vec::new(),
            is_handed_over: Flag::default(),
        };
        plan.contacts = pieces.iter().map(|piece| (piece.id, contact_with(piece, &plan, &terrain, setting))).collect();
        (plan, stance, moves)
    }

    /// Whether a lift that was rising fast has slowed by more than gravity's `pull`.
    fn is_flung_by(&self, rest: &Rest, pull: f32) -> bool {
        let rise = self.stance.support().map_or(0.0, |support| support.momentum) - SPEED_NOISE;
        rest.piece.mobility == Mobility::Driven && rise > self.tuning.fling_speed && rise - rest.velocity().y > pull
    }

    /// The sideways speeds of the body and the ground, with any change in the floor's taken on without slipping.
    fn pace_on(&self, rest: &Rest, intent: Intent) -> (f32, f32) {
        let speed = rest.velocity().x;
        if rest.piece.is_lighter_than(self.tuning.mass) {
            // Light junk carries a character at rest, but never speeds up a run.
            let base = rest.piece.root.map_or(0.0, |root| root.at(rest.top.point).x);
            let is_creeping =
                (speed - base).abs() < CREEP && self.stance.support().is_some_and(|it| it.slip.abs() < SLACK);
            let most = if intent.run == 0.0 && !is_creeping { self.tuning.run_speed } else { 0.0 };
            (self.velocity.x, base + (speed - base).clamp(-most, most))
        } else if self.stance.is_on(rest.piece.body) {
            (self.velocity.x + (speed - self.ground_speed), speed)
        } else {
            (self.velocity.x, speed)
        }
    }
}

fn contact_with(piece: &Piece, plan: &Plan, terrain: &Terrain, Setting { frame, substep, .. }: Setting) -> Contact {
    let unit = frame.space.units_per_metre();
    let travel = plan.velocity * plan.dt;
    let slack = |normal: Vector| {
        early_braking(-normal.dot(&(plan.velocity - piece.velocity_facing(terrain.hull, normal))), substep)
    };
    if let Some(barrier) = plan.barriers.iter().find(|barrier| barrier.id == piece.id) {
        let left = barrier.gap_after(travel, plan.dt);
        let normal = frame.space.direction_out(barrier.normal);
        let gap = barrier.gap + if barrier.hit { 0.0 } else { slack(barrier.normal) };
        return if left < IDLE_GAP {
            Contact::Barrier { normal, gap: gap * unit, touches: left < TOUCHING_GAP }
        } else {
            Contact::Ignore
        };
    }
    let sole = terrain.hull.sole(if plan.standing { 0.0 } else { travel.x });
    let top = piece.shape.top(sole).filter(|top| plan.floors.contains(&piece.id) && top.point.y > travel.y - IDLE_GAP);
    let slack = if plan.standing { 0.0 } else { slack(Vector::y()) };
    top.map_or(Contact::Ignore, |top| Contact::Floor {
        touches: plan.standing || top.point.y > travel.y - TOUCHING_GAP,
        up: frame.space.direction_out(Vector::y()),
        points: top.ends.map(|end| (frame.point_out(end), (top.point.y.max(0.0) - end.y + slack) * unit)),
    })
}
