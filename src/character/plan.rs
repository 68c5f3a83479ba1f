//! Before a step: turns an intent into a velocity, and says what each nearby piece is to the solver.

use super::hooks::Contact;
use super::jump::{self, Jump};
use super::obstacles::{self, Barrier, Barriers, LEANING, Sweep};
use super::run::{self, Effort};
use super::stance::Stance;
use super::survey::{Mobility, Piece};
use super::terrain::{Approach, ONE_WAY_SLOP, Rest, Terrain};
use super::{Character, Intent};
use crate::physics::{Frame, SubshapeId, Vector};

/// Contacts that will still be this far apart after the step are kept from the solver.
const IDLE_GAP: f32 = 0.15;

/// Closer than this after the step counts as touching, as it does for rapier.
const TOUCHING_GAP: f32 = 0.02;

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
    pub floors: Vec<SubshapeId>,
    /// What the feet stand on, if it is immovable.
    pub firm_floor: Option<Barrier>,
    pub barriers: Vec<Barrier>,
    /// Whether the body bears a load rigidly, so that no weight can press it into a firm floor.
    pub braced: bool,
    contacts: Vec<(SubshapeId, Contact)>,
}

impl Plan {
    /// Whether the body flies into something immovable, with nothing loose near enough to matter.
    pub fn meets_only_the_immovable(&self) -> bool {
        let mut near =
            self.barriers.iter().filter(|barrier| barrier.gap_after(self.velocity * self.dt, self.dt) < IDLE_GAP);
        !self.standing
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
    pub pieces: &'a [Piece],
    pub frame: Frame,
    pub gravity: f32,
    pub dt: f32,
    /// The length of one of the solver's substeps.
    pub substep: f32,
}

impl Character {
    pub(super) fn launch(&mut self, gravity: f32) {
        let (jump, speed) = Jump::launch(self.take_off, &self.tuning, gravity);
        let is_thrown_faster = !self.stance.is_grounded() && self.velocity.y > speed;
        if !is_thrown_faster {
            self.velocity.y = speed;
        }
        self.stance = Stance::Jumping(jump);
        self.take_off = Default::default();
    }

    pub(super) fn plan_step(&mut self, intent: Intent, setting: Setting) -> Plan {
        let Setting { pieces, dt, .. } = setting;
        let hull = self.hull.clone();
        self.update_dropping(intent, pieces);
        // Wide enough to cover whatever this step's effort will add.
        let reach = self.velocity + Vector::x() * run::accelerate(0.0, intent.run, true, &self.tuning, dt);
        let sort = |standing: bool, dropping: bool| {
            Terrain::sort(&hull, pieces, Approach { standing, dropping, velocity: reach, dt })
        };
        let mut terrain = sort(matches!(self.stance, Stance::Standing(_)), self.dropping);
        let mut rest = None;
        if let Stance::Standing(support) = self.stance {
            rest = terrain.rest(0.0).filter(|rest| terrain.ride(0.0, rest) >= -ONE_WAY_SLOP);
            if rest.is_none() {
                self.velocity.y = support.momentum;
                self.stance = Stance::Falling;
                terrain = sort(false, self.dropping);
            }
        }
        if let Some(rest) = &rest {
            self.keep_pace_with(rest, intent);
        }

        let effort = Effort { before: self.velocity.x, ground: self.ground_speed };
        let (mut velocity, mut end_velocity) = self.free_motion(intent, rest.as_ref(), setting);
        let floor_ahead = terrain.height_ahead(velocity.x, dt);
        let mut rise = velocity.y * dt;
        let landing = rest.is_none() && floor_ahead.is_some_and(|floor| floor > rise);
        if let Some(floor) =
            floor_ahead.filter(|floor| *floor > rise || (rest.is_some() && *floor >= rise - self.reach_down(dt)))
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
            corner_nudge: if matches!(self.stance, Stance::Leaping(_)) { 0.0 } else { self.tuning.corner_nudge },
            purposeful_speed: self.tuning.run_speed / 2.0,
        };
        let mut found = obstacles::barriers(&terrain, sweep);
        let wanted = velocity.x;
        for barrier in &found.all {
            velocity.x = run::restrain(velocity, effort, barrier, &hull, &self.tuning, dt);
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
        let mut plan = Plan {
            frame: Frame { origin: setting.frame.point_out([nudge, 0.0].into()), ..setting.frame },
            dt,
            standing: rest.is_some(),
            landing,
            velocity,
            end_velocity,
            floors: terrain.floors().map(|piece| piece.id).collect(),
            braced: firm_floor.is_some() && barriers.iter().any(is_load),
            firm_floor,
            barriers,
            contacts: Vec::new(),
        };
        plan.contacts = pieces.iter().map(|piece| (piece.id, contact_with(piece, &plan, &terrain, setting))).collect();
        plan
    }

    /// How far a standing character's feet may be set down after one step.
    pub(super) fn reach_down(&self, dt: f32) -> f32 {
        self.hull.step.max(0.02) + (self.velocity.x - self.ground_speed).abs() * dt * self.hull.steepest
    }

    /// A drop lasts until the feet are clear of the platform's top, however short the press.
    fn update_dropping(&mut self, intent: Intent, pieces: &[Piece]) {
        let at_the_feet =
            |piece: &&Piece| piece.tread_top(self.hull.sole(0.0)).is_some_and(|top| top.point.y.abs() <= ONE_WAY_SLOP);
        let on_one_way = pieces.iter().filter(at_the_feet).any(Piece::is_one_way);
        let on_solid = pieces.iter().filter(at_the_feet).any(|piece| !piece.is_one_way());
        let leaving = on_one_way && !on_solid;
        self.dropping = (intent.down && self.tuning.drop_through) || (self.dropping && leaving);
        if self.dropping && leaving {
            self.presses.close_coyote();
        }
    }

    /// Takes on the floor's sideways speed, and any change in it, without slipping.
    fn keep_pace_with(&mut self, rest: &Rest, intent: Intent) {
        let mut speed = rest.velocity().x;
        if rest.piece.is_lighter_than(self.tuning.mass) {
            // Light junk carries a character at rest, but never speeds up a run.
            let base = rest.piece.root.map_or(0.0, |root| root.at(rest.top.point).x);
            let most = if intent.run == 0.0 { self.tuning.run_speed } else { 0.0 };
            speed = base + (speed - base).clamp(-most, most);
        } else if matches!(self.stance, Stance::Standing(support) if support.body == rest.piece.body) {
            self.velocity.x += speed - self.ground_speed;
        }
        self.ground_speed = speed;
    }

    /// The mean and final velocity of this step, with nothing in the way.
    fn free_motion(
        &mut self,
        intent: Intent,
        rest: Option<&Rest>,
        Setting { gravity, dt, .. }: Setting,
    ) -> (Vector, Vector) {
        let relative = self.velocity.x - self.ground_speed;
        let run =
            self.ground_speed + run::accelerate(relative, intent.run, self.stance.is_grounded(), &self.tuning, dt);
        let (speed, jump) = match (&mut self.stance, rest) {
            (Stance::Leaping(leap), _) => {
                leap.elapsed += dt;
                return ((leap.place_at(leap.elapsed) - leap.covered) / dt, leap.velocity_at(leap.elapsed));
            }
            (Stance::Standing(support), Some(rest)) => {
                let level =
                    Vector::new(run, if rest.piece.mobility.is_loose() { support.momentum } else { rest.velocity().y });
                return (level, level);
            }
            (Stance::Jumping(jump), _) => {
                (jump.steer(self.velocity.y, intent.jump_held, &self.tuning, dt), Some(*jump))
            }
            _ => (self.velocity.y, None),
        };
        let (rise, end_speed) = jump::fall(speed, jump, &self.tuning, gravity, dt);
        (Vector::new(run, rise / dt), Vector::new(run, end_speed))
    }
}

fn contact_with(piece: &Piece, plan: &Plan, terrain: &Terrain, Setting { frame, substep, .. }: Setting) -> Contact {
    let unit = frame.space.units_per_metre();
    let travel = plan.velocity * plan.dt;
    // The solver brakes a body that would hit in one more substep. That is the next step's business.
    let slack = |normal: Vector| {
        (-normal.dot(&(plan.velocity - piece.velocity_facing(terrain.hull, normal)))).max(0.0) * substep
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
