//! Climbing what stands firm, and hanging from what swings.

use rapier2d::prelude::{ColliderHandle, ImpulseJointHandle, RevoluteJointBuilder};

use super::jump::{JumpKind, Offer};
use super::{Exertion, Launch, Move, Report, Senses, Speeds, Wish};
use crate::character::Event;
use crate::character::reach::Reach;
use crate::character::survey::Piece;
use crate::physics::{Point, Span, Vector, WorldVector};

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Climb" {
        /// Up and down ladders and ropes.
        /// 0 turns climbing off.
        climb_speed: f32 = 4.0, within(0.0..=40.0).unit("m/s").slider(0.0..=10.0);
    }}};
}
pub(crate) use keys;

/// Metres beyond the body's side that the hands reach, and how high they are as a share of its height.
const ARM: f32 = 0.08;
const HANDS: f32 = 0.75;
/// A climb starts only with this much left to climb.
const WORTH_IT: f32 = 0.05;
/// The feet stop this far over the top: clear of a ledge there, and near enough to stand on it.
const OVER_THE_TOP: f32 = 0.002;
/// Seconds after a jump in which nothing is taken hold of.
const LETTING_GO: f32 = 0.3;
/// The hands cross a gap between links that is twice the first, and lose a rope that is the second away.
const SPAN: f32 = 0.1;
const TORN: f32 = 0.8;
/// Metres a second squared that leaning adds to a swing.
const PUMP: f32 = 9.0;
/// Metres off the floor at once, on which the climb would end.
const LIFT_OFF: f32 = 0.02;
/// Extra substeps, without which light links would stretch under the character.
const SUBSTEPS: usize = 28;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Hold {
    /// Something fixed or driven, with how far it goes on above and below the feet.
    Firm { velocity: Vector, above: f32, below: f32 },
    /// A loose body, and the place in its own frame that the hands have.
    Loose { link: ColliderHandle, place: WorldVector },
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Climb {
    /// What is within reach, or held.
    near: Option<Hold>,
    pub is_on: bool,
    joint: Option<ImpulseJointHandle>,
    /// Seconds left in which nothing is taken, and in which a jump is still from what was left.
    shy_for: f32,
    coyote: f32,
}

fn hands(reach: &Reach) -> Point {
    Point::new(0.0, HANDS * reach.hull.height)
}

fn firm_hold(pieces: &[Piece], reach: &Reach) -> Option<Hold> {
    let (half, height) = (reach.hull.half_width, reach.hull.height);
    let held = pieces.iter().filter(|piece| !piece.mobility.is_loose()).filter_map(|piece| {
        // A ladder must be behind the body, and a wall only beside it.
        let is_ladder = reach.world.colliders[piece.id.collider].is_sensor();
        let top = piece.shape.top(Span::around(0.0, if is_ladder { half / 2.0 } else { half + ARM }))?.point.y;
        let below = piece.shape.reach(-Vector::y());
        (top > -WORTH_IT && -below < height).then(|| (piece.motion.at(hands(reach)), top, below))
    });
    let whole = held.reduce(|a, b| (a.0, a.1.max(b.1), a.2.max(b.2)));
    whole.map(|(velocity, above, below)| Hold::Firm { velocity, above, below })
}

/// The loose piece nearest to `place`, with how far that is outside it.
fn nearest_link(pieces: &[Piece], place: Point) -> Option<(ColliderHandle, f32)> {
    let links = pieces.iter().filter(|piece| piece.mobility.is_loose());
    links.map(|piece| (piece.id.collider, piece.shape.distance_outside(place))).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn hold_at(link: ColliderHandle, place: Point, reach: &Reach) -> Option<Hold> {
    Some(Hold::Loose {
        link,
        place: reach.loose(link)?.position().inverse_transform_point(reach.frame.point_out(place)),
    })
}

/// Moves the body by `rise` along the rope and a step toward its middle, and returns where the hands then are.
///
/// Moving only the hands would leave the joint to haul the body up, and the body would keep that speed.
fn move_along(
    link: ColliderHandle,
    place: WorldVector,
    [rise, dt]: [f32; 2],
    pieces: &[Piece],
    reach: &mut Reach,
) -> Option<Hold> {
    let (collider, frame) = (reach.world.colliders.get(link)?, reach.frame);
    let now = Some(frame.point_in(reach.loose(link)?.position().transform_point(place)))
        .filter(|now| (now - hands(reach)).norm() < TORN)?;
    let size = collider.shape().compute_local_aabb().extents();
    let long = frame
        .space
        .vector_in(collider.rotation() * if size.x > size.y { WorldVector::X } else { WorldVector::Y })
        .normalize();
    let aside = (frame.point_in(collider.translation()) - now).perp(&long);
    let shift = Vector::new(long.y, -long.x) * aside.clamp(-2.0 * dt, 2.0 * dt) + long * long.y.signum() * rise;
    let ((_, before), (next, after)) = (nearest_link(pieces, now)?, nearest_link(pieces, now + shift)?);
    let blocks = |piece: &Piece| {
        let gap = |shift| reach.hull.body.separation(shift, &piece.shape).1;
        !piece.is_one_way() && gap(shift) < gap(Vector::zeros()).min(0.0)
    };
    if after > before.max(SPAN) || reach.pieces_within(shift.norm()).iter().any(blocks) {
        // Below, that is the rope's end or a floor.
        return (rise >= 0.0).then_some(Hold::Loose { link, place });
    }
    reach.change(reach.collider, |body| body.set_translation(frame.point_out(shift.into()), true));
    hold_at(next, now + shift, reach)
}

fn rise(senses: &Senses) -> f32 {
    f32::from(senses.actions.up) - f32::from(senses.intent.down)
}

impl Climb {
    /// Whether holding up would climb.
    pub fn can_go_up(&self) -> bool {
        self.is_on || self.near.is_some_and(|hold| !matches!(hold, Hold::Firm { above, .. } if above < WORTH_IT))
    }

    pub fn untie(&mut self, reach: &mut Reach) {
        if let Some(joint) = self.joint.take() {
            reach.world.remove_impulse_joint(joint);
            reach.change(reach.collider, |body| body.set_additional_solver_iterations(0));
        }
    }
}

impl Move for Climb {
    fn look(&mut self, senses: &Senses, reach: &mut Reach) {
        [&mut self.shy_for, &mut self.coyote].into_iter().for_each(|time| *time = (*time - senses.dt).max(0.0));
        let pieces = if senses.tuning.climb_speed > 0.0 { reach.surveyor().climbable_within(TORN) } else { Vec::new() };
        let step = rise(senses) * senses.tuning.climb_speed * senses.dt;
        self.near = match self.near.filter(|_| self.is_on) {
            Some(Hold::Loose { link, place }) => move_along(link, place, [step, senses.dt], &pieces, reach),
            Some(Hold::Firm { .. }) => firm_hold(&pieces, reach),
            None => firm_hold(&pieces, reach).or_else(|| {
                let (link, _) =
                    nearest_link(&pieces, hands(reach)).filter(|(_, gap)| *gap < reach.hull.half_width + ARM)?;
                hold_at(link, hands(reach), reach)
                    .filter(|_| reach.loose(link).is_some() && reach.world.colliders[link].parent() != reach.floor)
            }),
        };
        if let Some(Hold::Loose { link, place }) =
            self.near.filter(|_| senses.is_grounded && step > 0.0 && self.shy_for == 0.0)
        {
            self.near = move_along(link, place, [step.max(LIFT_OFF), senses.dt], &pieces, reach);
        }
        if self.is_on && self.near.is_none() {
            (self.is_on, self.coyote, self.shy_for) = (false, senses.tuning.coyote_time, LETTING_GO);
        }
    }

    fn start(&mut self, senses: &Senses, _: &mut Vec<Event>) -> Option<Launch> {
        let hold = self.near.filter(|_| !self.is_on && self.shy_for == 0.0)?;
        let goes_down = !senses.is_grounded && matches!(hold, Hold::Firm { below, .. } if below > WORTH_IT);
        self.is_on = if rise(senses) > 0.0 { self.can_go_up() } else { rise(senses) < 0.0 && goes_down };
        self.is_on.then_some(Launch {
            velocity: senses.velocity,
            ground_speed: senses.ground_speed,
            keeps_feet: false,
            jump: None,
        })
    }

    fn offer_jump(&self, senses: &Senses) -> Option<Offer> {
        let (ground_speed, lift) = match self.near {
            Some(Hold::Firm { velocity, .. }) => (velocity.x, velocity.y),
            _ => (senses.velocity.x, senses.velocity.y),
        };
        let offer = Offer { kind: JumpKind::Climb, sideways: senses.velocity.x, ground_speed, lift: lift.max(0.0) };
        (self.is_on || self.coyote > 0.0).then_some(offer)
    }

    fn jumped(&mut self, kind: JumpKind) {
        (self.coyote, self.shy_for) = (0.0, if kind == JumpKind::Climb { LETTING_GO } else { 0.0 });
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        let &Senses { velocity, tuning, dt, .. } = senses;
        let (wanted, is_tied) = match self.near.filter(|_| self.is_on) {
            None => return Wish::default(),
            Some(Hold::Firm { velocity, above, .. }) => {
                let upward = (rise(senses) * tuning.climb_speed).min((above + OVER_THE_TOP) / dt);
                (velocity + Vector::new(senses.intent.run * tuning.climb_speed * 0.6, upward), false)
            }
            Some(Hold::Loose { .. }) => (velocity + Vector::new(senses.intent.run * PUMP, -senses.gravity) * dt, true),
        };
        Wish {
            sideways: Some(Speeds::steady(wanted.x)),
            upward: Some(Speeds::steady(wanted.y)),
            is_tied,
            ..Wish::default()
        }
    }

    fn act(&mut self, _: &Senses, reach: &mut Reach, _: &mut Vec<Event>) -> Exertion {
        self.untie(reach);
        if let Some(Hold::Loose { link, place }) = self.near.filter(|_| self.is_on)
            && let Some(link) = reach.world.colliders.get(link).and_then(|link| link.parent())
        {
            let own = reach.frame.space.vector_out(hands(reach).coords);
            let grip = RevoluteJointBuilder::new().local_anchor1(place).local_anchor2(own).contacts_enabled(false);
            self.joint = Some(reach.world.insert_impulse_joint(link, reach.body, grip));
            reach.change(reach.collider, |body| body.set_additional_solver_iterations(SUBSTEPS));
        }
        Exertion::default()
    }

    fn take_kick(&mut self) {
        self.stop();
    }

    fn stop(&mut self) {
        (self.is_on, self.coyote) = (false, 0.0);
    }

    fn report(&self, _: &Senses) -> Option<Report> {
        let verdict = match self.near? {
            _ if self.is_on => Ok("holding on"),
            _ if self.shy_for > 0.0 => Err("it has just let go"),
            _ if self.can_go_up() => Ok("in reach"),
            _ => Err("at the top"),
        };
        Some(("climb", verdict))
    }
}
