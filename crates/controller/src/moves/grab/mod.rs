//! Grabbing and releasing junk. A held body stays an ordinary dynamic body.

mod carry;
mod haul;

use carry::Carry;
use haul::Haul;
use rapier2d::prelude::{ColliderHandle, PhysicsWorld};
use surefoot_physics::{Convex, Span, Vector};

use super::{
    Exertion, InputBuffer, MotionRequest, Move, MoveContext, MoveReport, MoveStatus, Notification, Surroundings,
};
use crate::hull::Hull;
use crate::sense::dynamic_body;
use crate::sense::scan::Piece;
use crate::sense::support::joined_bodies;
use crate::tolerance::{ALLOWED_OVERLAP, LIMB_REACH};
use crate::{Character, Event};

/// Junk within this many metres in front of the body can be grabbed. Raising it shows as grabbing from a distance.
pub const GRAB_REACH: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Grip {
    Carry(Carry),
    Haul(Haul),
}

/// A grab or a release that has yet to be applied and reported.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Change {
    Grabbed(ColliderHandle),
    /// A throw in a unit direction.
    Thrown(ColliderHandle, Vector),
    Dropped(ColliderHandle),
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grab {
    held: Option<(ColliderHandle, Grip)>,
    /// A load that the body passes through until the two are apart, because it is changing sides or is held
    /// centred.
    passed: Option<ColliderHandle>,
    change: Option<Change>,
    press: InputBuffer,
    /// Why the last press grabbed nothing, or why the last load was lost.
    #[cfg_attr(feature = "serde", serde(skip))]
    last_failure: Option<&'static str>,
}

/// The bounding box of a piece of junk, relative to the feet.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Bounds {
    middle: Vector,
    half: Vector,
}

impl Bounds {
    fn of(collider: ColliderHandle, surroundings: &Surroundings, world: &PhysicsWorld) -> Option<Self> {
        let collider = world.colliders.get(collider)?;
        let own = collider.shape().compute_aabb(collider.position());
        let [a, b] = [own.mins, own.maxs].map(|corner| surroundings.frame.point_in(corner).coords);
        Some(Self { middle: (a + b) / 2.0, half: (a - b).abs() / 2.0 })
    }

    /// Whether the box overlaps the character's body by more than `depth`.
    fn is_inside(&self, hull: &Hull, depth: f32) -> bool {
        let apart = (self.middle - Vector::y() * hull.height / 2.0).abs();
        (self.half + Vector::new(hull.half_width, hull.height / 2.0) - apart).min() > depth
    }
}

/// The junk that a press would grab and how it would be held, or the reason why there is none.
fn find_target(
    context: &MoveContext,
    surroundings: &Surroundings,
    world: &PhysicsWorld,
) -> Result<(ColliderHandle, Grip), &'static str> {
    let (hull, facing, nothing) = (context.hull, context.status.facing, "no junk is in front");
    let span = Span::around(facing * (hull.half_width + GRAB_REACH / 2.0), GRAB_REACH / 2.0);
    let arms = Convex::rectangle(span, LIMB_REACH - ALLOWED_OVERLAP, hull.height);
    let is_reached = |piece: &&Piece| arms.separation(Vector::zeros(), &piece.shape).1 <= 0.0 && !piece.is_one_way();
    let pieces = Vec::from_iter(surroundings.solids.iter().filter(is_reached));
    let gap = |piece: &Piece| piece.shape.span().left.max(-piece.shape.span().right).max(0.0);
    // A body with locked rotation is taken to be another character.
    let is_junk = |piece: &Piece| dynamic_body(world, piece.id.collider).is_some_and(|it| !it.is_rotation_locked());
    let junk = pieces.iter().filter(|piece| is_junk(piece) && !context.stance.is_on(piece.body));
    // In a stack, prefer the highest piece that is within reach.
    let rank = |piece: &Piece| (gap(piece) / 0.1).round() - 0.01 * piece.shape.extent(Vector::y());
    let nearest = junk.min_by(|a, b| rank(a).total_cmp(&rank(b))).ok_or(nothing)?;
    let (body, bounds) = nearest.body.zip(Bounds::of(nearest.id.collider, surroundings, world)).ok_or(nothing)?;
    let between = Span::around(facing * gap(nearest) / 2.0, gap(nearest) / 2.0 - ALLOWED_OVERLAP);
    let hides = |wall: &&Piece| {
        let heights = -wall.shape.extent(-Vector::y())..wall.shape.extent(Vector::y());
        !wall.body_type.is_dynamic()
            && wall.shape.span().overlap(between).is_some()
            && heights.contains(&bounds.middle.y)
    };
    let mass = world.bodies[body].mass();
    if pieces.iter().any(hides) {
        Err("a wall is in the way")
    } else if mass <= context.tuning.carry_mass + 1e-3 && joined_bodies(world, body).next().is_none() {
        Ok((nearest.id.collider, Grip::Carry(Carry::new(mass, bounds, context))))
    } else if context.stance.is_grounded() {
        Ok((nearest.id.collider, Grip::Haul(Haul::new(mass, facing))))
    } else {
        Err("too heavy to catch")
    }
}

impl Grab {
    fn drop(&mut self, reason: &'static str) {
        if let Some((collider, _)) = self.held.take() {
            (self.change, self.last_failure) = (Some(Change::Dropped(collider)), Some(reason));
        }
    }

    /// Keeps hold of the junk, or releases it on a press. Returns an error if the junk is lost.
    fn hold(
        &mut self,
        context: &MoveContext,
        surroundings: &Surroundings,
        world: &PhysicsWorld,
    ) -> Result<(), &'static str> {
        let Some((junk, grip)) = &mut self.held else { return Ok(()) };
        let (junk, is_pressed) = (*junk, context.actions.grab_pressed);
        let is_free = dynamic_body(world, junk).is_some_and(|body| body.is_enabled()) && context.tuning.grab;
        let bounds = Bounds::of(junk, surroundings, world).filter(|_| is_free).ok_or("it is gone")?;
        if context.stance.is_on(world.colliders[junk].parent()) {
            return Err("it is underfoot");
        }
        let change = match grip {
            Grip::Haul(_) if is_pressed => Change::Dropped(junk),
            Grip::Haul(haul) => return haul.follow(bounds, surroundings.velocity_of(world, junk).x, context),
            Grip::Carry(carry) => {
                carry.bounds = bounds;
                is_pressed.then(|| carry.press(context));
                carry.follow(junk, context, surroundings)?;
                self.passed = carry.is_crossing(context).then_some(junk).or(self.passed);
                if !carry.may_release(context) {
                    return Ok(());
                }
                carry.throw_direction(context).map_or(Change::Dropped(junk), |aim| Change::Thrown(junk, aim))
            }
        };
        (self.held, self.change, self.last_failure) = (None, Some(change), None);
        Ok(())
    }
}

impl Move for Grab {
    fn status(&self, status: &mut MoveStatus) {
        status.passes_through = self.passed;
        match &self.held {
            Some((_, Grip::Carry(carry))) => status.carried_mass = carry.mass,
            Some((_, Grip::Haul(haul))) => status.facing = haul.side,
            None => {}
        }
    }

    fn sense_margin(&self, context: &MoveContext) -> f32 {
        match &self.held {
            Some((_, Grip::Carry(carry))) if carry.may_cross(context) => 2.0 * carry.bounds.half.x,
            None if context.actions.grab_pressed || self.press.is_waiting() => GRAB_REACH,
            _ => 0.0,
        }
    }

    fn update(&mut self, context: &MoveContext, surroundings: &Surroundings, world: &PhysicsWorld) {
        let is_inside =
            |junk, depth| Bounds::of(junk, surroundings, world).is_some_and(|it| it.is_inside(context.hull, depth));
        self.passed = self.passed.filter(|junk| is_inside(*junk, ALLOWED_OVERLAP));
        if self.held.is_some() {
            self.hold(context, surroundings, world).unwrap_or_else(|reason| self.drop(reason));
        } else if self.change.is_none() && self.press.tick(context.actions.grab_pressed && context.tuning.grab, context)
        {
            let found = find_target(context, surroundings, world);
            (self.held, self.last_failure) = (found.ok(), found.err());
            if let Some((junk, _)) = self.held {
                (self.change, self.press) = (Some(Change::Grabbed(junk)), InputBuffer::default());
            }
        }
        // A load may be let go while it is `LIMB_REACH` inside the body. If it did not turn solid at once, it could
        // drift on through.
        if self.held.map(|(junk, _)| junk) != self.passed {
            self.passed = self.passed.filter(|junk| is_inside(*junk, LIMB_REACH));
        }
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        match &mut self.held {
            Some((_, Grip::Haul(haul))) => haul.request_motion(context),
            _ => MotionRequest::default(),
        }
    }

    fn act(
        &mut self,
        context: &MoveContext,
        planned: Vector,
        surroundings: &Surroundings,
        world: &mut PhysicsWorld,
        events: &mut Vec<Event>,
    ) -> Exertion {
        events.extend(self.change.take().map(|change| match change {
            Change::Grabbed(collider) => Event::Grabbed { collider },
            Change::Dropped(collider) => Event::Released { collider, thrown: false },
            Change::Thrown(collider, aim) => {
                surroundings.set_velocity(world, collider, context.velocity + aim * context.tuning.throw_speed);
                Event::Released { collider, thrown: true }
            }
        }));
        match &mut self.held {
            Some((junk, Grip::Carry(carry))) => {
                carry.act(*junk, context, planned + context.status.slide, surroundings, world)
            }
            Some((junk, Grip::Haul(haul))) => haul.act(*junk, planned, surroundings, world),
            None => Exertion::default(),
        }
    }

    fn notify(&mut self, notification: Notification) {
        if notification == Notification::Teleported {
            self.drop("the character was moved");
        }
    }

    fn forget_press(&mut self, _: &mut Vec<Event>) {
        self.press = InputBuffer::default();
    }

    fn report(&self, context: &MoveContext) -> Option<MoveReport> {
        let verdict = match self.held {
            Some((_, Grip::Carry(_))) => Ok("carrying"),
            Some((_, Grip::Haul(_))) => Ok("hauling, too heavy to lift"),
            None => self.last_failure.map_or(Ok("hands free"), Err),
        };
        context.tuning.grab.then_some(("grab", verdict))
    }
}

impl Character {
    /// The collider of the body that the character is carrying or hauling.
    pub fn held(&self) -> Option<ColliderHandle> {
        self.state.moves.grab.held.map(|(collider, _)| collider)
    }

    /// The collider of the body that the character is carrying. Let it pass through your own one-way platforms, so that
    /// it can follow the character.
    pub fn carried(&self) -> Option<ColliderHandle> {
        self.state.moves.grab.held.filter(|(_, grip)| matches!(grip, Grip::Carry(_))).map(|(collider, _)| collider)
    }
}
