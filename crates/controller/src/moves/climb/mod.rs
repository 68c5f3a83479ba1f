//! Climbing ladders, walls and ropes.

mod ladder;
mod rope;

use ladder::Ladder;
use rapier2d::prelude::{ImpulseJointHandle, PhysicsWorld, RevoluteJointBuilder};
use rope::Rope;
use surefoot_physics::{Point, Vector};

use super::{
    Exertion, JumpKind, JumpOffer, Launch, MotionMode, MotionRequest, Move, MoveContext, MoveReport, MoveStatus,
    Notification, OneWay, Speeds, Surroundings,
};
use crate::hull::Hull;
use crate::state::Stance;
use crate::tolerance::{CONTACT_DISTANCE, LINEAR_SLOP};
use crate::{Character, Event};

/// The time after letting go in which nothing can be climbed, in seconds. Lowering it lets a held up button catch the
/// same ladder straight after a jump.
const REGRAB_COOLDOWN: f32 = 0.3;

/// The acceleration that steering adds to a swing on a rope, in m/s². Raising it makes a swing build faster and go
/// wider.
const SWING_ACCELERATION: f32 = 9.0;

/// Extra solver substeps while the character hangs from a rope. With fewer, light links stretch under its weight, and
/// more cost time.
const ROPE_SUBSTEPS: usize = 28;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Hold {
    Ladder(Ladder),
    Rope(Rope),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    #[default]
    Off,
    /// Standing over a ladder, and moving into line with it before climbing down.
    LiningUp,
    /// Climbing in this direction: 1 for up, -1 for down, or 0 for holding still.
    On(f32),
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Climb {
    phase: Phase,
    /// The ladder or rope that is held or within reach.
    near: Option<Hold>,
    joint: Option<ImpulseJointHandle>,
    /// The seconds left until the character may take hold again.
    cooldown: f32,
    /// The seconds of coyote time left after letting go.
    coyote: f32,
}

fn hands(hull: &Hull) -> Point {
    Point::new(0.0, 0.75 * hull.height)
}

fn direction(context: &MoveContext) -> f32 {
    f32::from(context.actions.up) - f32::from(context.intent.down)
}

/// The sideways speeds that pull a climber into line with `ladder`. The pull leaves no momentum.
fn line_up(ladder: Ladder, context: &MoveContext) -> Speeds {
    let max_speed = context.tuning.climb_speed;
    let pull = (ladder.offset_x.unwrap_or(0.0) / context.dt).clamp(-max_speed, max_speed);
    Speeds { mean: ladder.velocity.x + pull, end: ladder.velocity.x }
}

impl Climb {
    fn is_on(&self) -> bool {
        matches!(self.phase, Phase::On(_))
    }

    fn held(&self) -> Option<Hold> {
        self.near.filter(|_| self.is_on())
    }

    fn can_go_up(&self) -> bool {
        self.is_on() || self.near.is_some_and(|hold| !matches!(hold, Hold::Ladder(ladder) if !ladder.goes_up()))
    }

    /// Whether the character stands on a hatch that a ladder leads down through, and asks to go down it.
    fn wants_hatch(&self, context: &MoveContext, surroundings: &Surroundings) -> bool {
        let Some(Hold::Ladder(ladder @ Ladder { offset_x: Some(offset_x), .. })) = self.near else {
            return false;
        };
        let is_asked = direction(context) < 0.0 && context.intent.run == 0.0 && self.cooldown == 0.0;
        is_asked
            && context.stance.is_grounded()
            && ladder.goes_down()
            && Ladder::is_open_at(offset_x, surroundings, context.hull)
    }
}

impl Move for Climb {
    fn status(&self, status: &mut MoveStatus) {
        match (self.phase, self.near) {
            (Phase::On(direction), Some(Hold::Ladder(ladder))) => {
                status.mode = if ladder.offset_x.is_some() { MotionMode::Ladder } else { status.mode };
                if direction < 0.0 && ladder.goes_down() && status.one_way == OneWay::Solid {
                    status.one_way = OneWay::Open;
                }
            }
            (Phase::LiningUp, _) => status.mode = MotionMode::Ladder,
            (_, Some(Hold::Rope(rope))) => status.slide = rope.slide,
            _ => {}
        }
    }

    fn sense_margin(&self, context: &MoveContext) -> f32 {
        if self.is_on() { rope::BREAK_DISTANCE / 2.0 + context.tuning.climb_speed * context.dt } else { 0.0 }
    }

    fn update(&mut self, context: &MoveContext, surroundings: &Surroundings, world: &PhysicsWorld) {
        [&mut self.cooldown, &mut self.coyote].into_iter().for_each(|time| *time = (*time - context.dt).max(0.0));
        let step = direction(context) * context.tuning.climb_speed * context.dt;
        let ladder = || Ladder::find(surroundings, context.hull, world).map(Hold::Ladder);
        let rope = |rope: Rope, rise| rope.advance(rise, context, surroundings, world).map(Hold::Rope);
        self.near = match self.held() {
            _ if context.tuning.climb_speed == 0.0 => None,
            Some(Hold::Rope(held)) => rope(held, step),
            Some(Hold::Ladder(_)) => ladder(),
            None => ladder().or_else(|| match Rope::find(context, surroundings, world)? {
                // The feet must leave the floor at once, or the climb would end by landing on it.
                found if context.stance.is_grounded() && step > 0.0 && self.cooldown == 0.0 => {
                    rope(found, step.max(CONTACT_DISTANCE))
                }
                found => Some(Hold::Rope(found)),
            }),
        };
        self.phase = match self.phase {
            Phase::On(_) if self.near.is_some() => Phase::On(direction(context)),
            Phase::On(_) => {
                (self.coyote, self.cooldown) = (context.tuning.coyote_time, REGRAB_COOLDOWN);
                Phase::Off
            }
            _ if self.wants_hatch(context, surroundings) => Phase::LiningUp,
            _ => Phase::Off,
        };
    }

    fn offer_jump(&self, context: &MoveContext) -> Option<JumpOffer> {
        let base = match self.near {
            Some(Hold::Ladder(ladder)) => ladder.velocity,
            _ if self.is_on() => context.velocity,
            // After letting go, the velocity includes the character's own run, which must not count twice.
            _ => Vector::x() * context.ground_speed,
        };
        let (sideways, lift) = (context.velocity.x, base.y.max(0.0));
        let offer = JumpOffer { kind: JumpKind::Climb, sideways, ground_speed: base.x, lift };
        (self.is_on() || self.coyote > 0.0).then_some(offer)
    }

    fn start(&mut self, context: &MoveContext, _: Option<JumpOffer>, _: &mut Vec<Event>) -> Option<Launch> {
        let starts = match self.near.filter(|_| !self.is_on() && self.cooldown == 0.0)? {
            _ if direction(context) > 0.0 => self.can_go_up(),
            Hold::Ladder(Ladder { offset_x: Some(offset_x), .. }) if self.phase == Phase::LiningUp => {
                offset_x.abs() <= context.tuning.climb_speed * context.dt
            }
            Hold::Ladder(ladder) => direction(context) < 0.0 && ladder.goes_down() && !context.stance.is_grounded(),
            Hold::Rope(_) => false,
        };
        starts.then(|| {
            self.phase = Phase::On(direction(context));
            Launch {
                velocity: context.velocity,
                ground_speed: context.ground_speed,
                stance: Stance::Airborne,
                jump: None,
            }
        })
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        let &MoveContext { intent, velocity, tuning, dt, .. } = context;
        let (sideways, upward) = match (self.phase, self.near) {
            (Phase::LiningUp, Some(Hold::Ladder(ladder))) => (line_up(ladder, context), None),
            (Phase::On(direction), Some(Hold::Ladder(ladder))) => {
                // The feet stop just over the top, so that they clear a ledge there and are near enough to stand on it.
                let upward = (direction * tuning.climb_speed).min((ladder.above + 2.0 * LINEAR_SLOP) / dt);
                let steered = Speeds::steady(ladder.velocity.x + intent.run * tuning.climb_speed * 0.6);
                let sideways = if intent.run == 0.0 && direction != 0.0 { line_up(ladder, context) } else { steered };
                (sideways, Some(ladder.velocity.y + upward))
            }
            (Phase::On(_), Some(Hold::Rope(_))) => (
                Speeds::steady(velocity.x + intent.run * SWING_ACCELERATION * dt),
                Some(velocity.y - context.gravity * dt),
            ),
            _ => return MotionRequest::default(),
        };
        MotionRequest { sideways: Some(sideways), upward: upward.map(Speeds::steady), ..MotionRequest::default() }
    }

    fn act(
        &mut self,
        context: &MoveContext,
        _: Vector,
        surroundings: &Surroundings,
        world: &mut PhysicsWorld,
        _: &mut Vec<Event>,
    ) -> Exertion {
        if let Some(joint) = self.joint.take() {
            world.remove_impulse_joint(joint);
            world.bodies[surroundings.body].set_additional_solver_iterations(0);
        }
        if let Some(Hold::Rope(Rope { link, anchor, .. })) = self.held()
            && let Some(link) = world.colliders.get(link).and_then(|link| link.parent())
        {
            let own = surroundings.frame.space.vector_out(hands(context.hull).coords);
            let grip = RevoluteJointBuilder::new().local_anchor1(anchor).local_anchor2(own).contacts_enabled(false);
            self.joint = Some(world.insert_impulse_joint(link, surroundings.body, grip));
            world.bodies[surroundings.body].set_additional_solver_iterations(ROPE_SUBSTEPS);
        }
        Exertion::default()
    }

    fn notify(&mut self, notification: Notification) {
        match notification {
            Notification::Jumped(kind) => {
                (self.coyote, self.cooldown) = (0.0, if kind == JumpKind::Climb { REGRAB_COOLDOWN } else { 0.0 })
            }
            Notification::Stopped | Notification::Impulse if self.phase != Phase::LiningUp => self.coyote = 0.0,
            _ => return,
        }
        if let Some(Hold::Rope(rope)) = &mut self.near {
            rope.slide = Vector::zeros();
        }
        self.phase = Phase::Off;
    }

    fn report(&self, _: &MoveContext) -> Option<MoveReport> {
        let verdict = match self.near? {
            _ if self.is_on() => Ok("holding on"),
            _ if self.cooldown > 0.0 => Err("it has just let go"),
            _ if self.can_go_up() => Ok("in reach"),
            _ => Err("at the top"),
        };
        Some(("climb", verdict))
    }
}

impl Character {
    /// Whether the character is on a ladder, a climbable wall or a rope.
    pub fn is_climbing(&self) -> bool {
        self.state.moves.climb.is_on()
    }

    /// Whether holding up would climb. Use this if one key both jumps and climbs.
    pub fn can_climb(&self) -> bool {
        self.state.moves.climb.can_go_up()
    }
}
