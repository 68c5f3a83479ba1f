//! Taking hold of junk, and letting go. What is held stays a body like any other.

mod carry;
mod haul;

use rapier2d::prelude::ColliderHandle;

use super::{Buffer, Exertion, Move, Report, Senses, Wish};
use crate::character::Event;
use crate::character::reach::Reach;
use crate::character::support::joined_bodies;
use crate::character::survey::Piece;
use crate::physics::{Convex, Span, Vector};
use {carry::Carry, haul::Haul};

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Grab" {
        /// Takes the junk in front, to carry, pull or throw.
        grab: bool = false;
        /// Heavier junk is pushed and pulled, not carried.
        carry_mass: f32 = 30.0, within(0.0..=100_000.0).unit("kg").slider(0.0..=120.0);
        /// Given to what is let go with a direction held.
        throw_speed: f32 = 10.0, within(0.0..=100.0).unit("m/s").slider(0.0..=25.0);
    }}};
}
pub(crate) use keys;

/// Junk this far in front can be taken.
pub(crate) const ARM: f32 = 0.5;
/// A level throw rises by this share, so that it clears the floor.
const LOFT: f32 = 0.27;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Grip {
    Carry(Carry),
    Haul(Haul),
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Grab {
    held: Option<(ColliderHandle, Grip)>,
    /// What the body goes through until it is clear of it: a load that is changing sides, or was dropped there.
    passed: Option<ColliderHandle>,
    /// What was let go in this step, and whether on purpose.
    released: Option<(ColliderHandle, bool)>,
    taken: Option<ColliderHandle>,
    press: Buffer,
    /// Why the last press took nothing, or the last load was lost.
    #[cfg_attr(feature = "serde", serde(skip))]
    trouble: Option<&'static str>,
}

/// The box round `collider`, from the feet.
fn bounds(collider: ColliderHandle, reach: &Reach) -> Option<(Vector, Vector)> {
    let collider = reach.world.colliders.get(collider)?;
    let own = collider.shape().compute_aabb(collider.position());
    let [a, b] = [own.mins, own.maxs].map(|corner| reach.frame.point_in(corner).coords);
    Some(((a + b) / 2.0, (a - b).abs() / 2.0))
}

fn in_front(senses: &Senses, reach: &Reach) -> Result<(ColliderHandle, Grip), &'static str> {
    let (hull, facing) = (reach.hull, senses.facing);
    let arms = Convex::rectangle(Span::around(facing * (hull.half_width + ARM / 2.0), ARM / 2.0), 0.05, hull.height);
    let mut pieces = reach.pieces_within(ARM);
    pieces.retain(|piece| arms.separation(Vector::zeros(), &piece.shape).1 <= 0.0 && !piece.is_one_way());
    let gap = |piece: &Piece| piece.shape.span().left.max(-piece.shape.span().right).max(0.0);
    // A body that cannot turn is another character.
    let is_junk = |piece: &&Piece| reach.loose(piece.id.collider).is_some_and(|body| !body.is_rotation_locked());
    let junk = pieces.iter().filter(is_junk).filter(|piece| piece.body != reach.floor);
    // Of a stack, the top one that is within reach.
    let rank = |piece: &Piece| (gap(piece) / 0.1).round() - 0.01 * piece.shape.reach(Vector::y());
    let nearest = junk.min_by(|a, b| rank(a).total_cmp(&rank(b))).ok_or("no junk is in front")?;
    let (middle, _) = bounds(nearest.id.collider, reach).ok_or("no junk is in front")?;
    let hides = |wall: &Piece| {
        let is_between =
            wall.shape.span().overlap(Span::around(facing * gap(nearest) / 2.0, gap(nearest) / 2.0 - 0.01)).is_some();
        is_between
            && !wall.mobility.is_loose()
            && wall.shape.reach(Vector::y()) > middle.y
            && -wall.shape.reach(-Vector::y()) < middle.y
    };
    let (body, mass) = nearest.body.map(|body| (body, reach.world.bodies[body].mass())).ok_or("no junk is in front")?;
    if pieces.iter().any(hides) {
        Err("a wall is in the way")
    } else if mass <= senses.tuning.carry_mass + 1e-3 && joined_bodies(reach.world, body).next().is_none() {
        Ok((nearest.id.collider, Grip::Carry(Carry::new(mass, senses))))
    } else if senses.is_grounded {
        Ok((nearest.id.collider, Grip::Haul(Haul::new(mass, facing))))
    } else {
        Err("too heavy to catch")
    }
}

impl Grab {
    pub fn held(&self) -> Option<ColliderHandle> {
        self.held.map(|(collider, _)| collider)
    }

    pub fn carried_mass(&self) -> f32 {
        if let Some((_, Grip::Carry(carry))) = self.held { carry.mass } else { 0.0 }
    }

    /// The way that the character must face.
    pub fn hauling(&self) -> Option<f32> {
        if let Some((_, Grip::Haul(haul))) = self.held { Some(haul.side) } else { None }
    }

    pub fn drop(&mut self, why: &'static str) {
        if let Some((collider, _)) = self.held.take() {
            (self.released, self.trouble) = (Some((collider, false)), Some(why));
        }
    }

    fn pass_through(&mut self, junk: Option<ColliderHandle>, reach: &mut Reach) {
        let is_inside = |collider: &ColliderHandle| {
            bounds(*collider, reach).is_some_and(|(middle, half)| {
                let depth = half + Vector::new(reach.hull.half_width, reach.hull.height / 2.0)
                    - (middle - Vector::y() * reach.hull.height / 2.0).abs();
                depth.min() > 0.01
            })
        };
        let passed = junk.or(self.passed.filter(is_inside));
        self.passed.into_iter().for_each(|old| reach.surfaces.overlook(old, false));
        passed.into_iter().for_each(|new| reach.surfaces.overlook(new, true));
        self.passed = passed;
    }
}

impl Move for Grab {
    fn forget_press(&mut self, _: &mut Vec<Event>) {
        self.press = Buffer::default();
    }

    fn look(&mut self, senses: &Senses, reach: &mut Reach) {
        let is_pressed = senses.actions.grab_pressed && senses.tuning.grab;
        let mut changing_sides = None;
        match &mut self.held {
            Some((junk, grip)) if is_pressed => {
                (self.released, self.trouble) = (Some((*junk, matches!(grip, Grip::Carry(_)))), None);
                self.held = None;
            }
            Some((junk, grip)) => {
                let junk = *junk;
                let is_free = reach.loose(junk).is_some_and(|body| body.is_enabled()) && senses.tuning.grab;
                let outcome = match (bounds(junk, reach).filter(|_| is_free), grip) {
                    (None, _) => Err("it is gone"),
                    _ if reach.world.colliders[junk].parent() == reach.floor => Err("it is underfoot"),
                    (Some(bounds), Grip::Haul(haul)) => {
                        haul.follow(bounds, reach.velocity_of(junk).x, senses, reach.hull)
                    }
                    (Some(bounds), Grip::Carry(carry)) => {
                        changing_sides = Carry::is_behind(bounds, senses, reach.hull).then_some(junk);
                        carry.follow(bounds, senses, reach.hull)
                    }
                };
                outcome.unwrap_or_else(|why| self.drop(why));
            }
            None if self.press.waits(is_pressed, senses) => {
                let found = in_front(senses, reach);
                (self.held, self.trouble) = (found.ok(), found.err());
                if let Some(junk) = self.held() {
                    (self.taken, self.press) = (Some(junk), Buffer::default());
                }
            }
            None => {}
        }
        if changing_sides.or(self.passed).is_some() {
            self.pass_through(changing_sides, reach);
        }
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        match &mut self.held {
            Some((_, Grip::Haul(haul))) => haul.wish(senses),
            _ => Wish::default(),
        }
    }

    fn act(&mut self, senses: &Senses, reach: &mut Reach, events: &mut Vec<Event>) -> Exertion {
        if let Some((collider, can_throw)) = self.released.take() {
            let aim = Vector::new(senses.intent.run, f32::from(senses.actions.up) - f32::from(senses.intent.down));
            let aim = Vector::new(aim.x, if aim.y == 0.0 { LOFT * aim.x.abs() } else { aim.y })
                .try_normalize(1e-3)
                .filter(|_| can_throw);
            aim.into_iter()
                .for_each(|aim| reach.set_velocity(collider, senses.velocity + aim * senses.tuning.throw_speed));
            events.push(Event::Released { collider, thrown: aim.is_some() });
        }
        events.extend(self.taken.take().map(|collider| Event::Grabbed { collider }));
        match &mut self.held {
            Some((junk, Grip::Carry(carry))) => carry.act(*junk, senses, reach),
            Some((junk, Grip::Haul(haul))) => haul.act(*junk, reach),
            None => Exertion::default(),
        }
    }

    fn report(&self, senses: &Senses) -> Option<Report> {
        let verdict = match self.held {
            Some((_, Grip::Carry(_))) => Ok("carrying"),
            Some((_, Grip::Haul(_))) => Ok("hauling, too heavy to lift"),
            None => self.trouble.map_or(Ok("hands free"), Err),
        };
        senses.tuning.grab.then_some(("grab", verdict))
    }
}
