//! Sliding down a wall, and jumping off it.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::jump::{self, JumpKind, Offer};
use super::{Exertion, Move, Report, Senses, Speeds, Wish};
use crate::character::obstacles::LEANING;
use crate::character::reach::Reach;
use crate::character::survey::Piece;
use crate::character::{Event, Surface};
use crate::physics::Vector;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Walls" {
        /// Slides down walls, and jumps off them.
        wall_jump: bool = false;
        /// The fastest fall while leaning on a wall.
        wall_slide_speed: f32 = 3.0, within(0.0..=400.0).unit("m/s").slider(0.0..=12.0);
    }}};
}
pub(crate) use keys;

/// A wall this close is within a foot's reach.
const TOUCH: f32 = 0.06;
/// Seconds after a wall jump in which steering does nothing, so that a stick still held to the wall does not spoil it.
const LOCK: f32 = 0.15;
/// Metres a second given to junk that is too light to jump off.
const KICK: f32 = 6.0;
/// A fall slows to the slide at this many times gravity.
const BRAKING: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Wall {
    /// 1 if it is to the left, and -1 if to the right.
    away: f32,
    velocity: Vector,
    /// Seconds since it was touched.
    age: f32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WallJump {
    wall: Option<Wall>,
    /// Junk beside the body that is no wall, with the way out from it and whether it is held up.
    flimsy: Option<(ColliderHandle, f32, bool)>,
    locked_for: f32,
    pub is_sliding: bool,
}

/// Whether `first` and the loose bodies that it touches have `mass` between them.
fn outweighs(world: &PhysicsWorld, first: RigidBodyHandle, own: RigidBodyHandle, mass: f32) -> bool {
    let (mut heap, mut next, mut sum) = (vec![own, first], 1, 0.0);
    while let Some(body) = heap.get(next).map(|&body| &world.bodies[body]).filter(|_| sum < mass) {
        let pairs = body.colliders().iter().flat_map(|&collider| world.contact_pairs_with(collider));
        let touched =
            pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        for other in touched.filter_map(|collider| world.colliders.get(collider)?.parent()) {
            heap.extend((world.bodies[other].is_dynamic() && !heap.contains(&other)).then_some(other));
        }
        (sum, next) = (sum + body.mass(), next + 1);
    }
    sum >= mass
}

impl Move for WallJump {
    fn look(&mut self, senses: &Senses, reach: &mut Reach) {
        let aged = self.wall.map(|wall| Wall { age: wall.age + senses.dt, ..wall });
        (self.wall, self.flimsy) = (aged.filter(|wall| wall.age < senses.tuning.coyote_time), None);
        if !senses.tuning.wall_jump || senses.is_grounded {
            self.wall = None;
            return;
        }
        let is_firm = |piece: &Piece| {
            let loose = piece.body.filter(|_| piece.mobility.is_loose());
            piece.is_supported()
                && loose.is_none_or(|body| outweighs(reach.world, body, reach.body, senses.tuning.mass))
        };
        for piece in reach.pieces_within(TOUCH) {
            let (normal, gap) = reach.hull.body.separation(Vector::zeros(), &piece.shape);
            let (away, velocity) = (normal.x.signum(), piece.velocity_facing(reach.hull, normal));
            let is_leaving = self.locked_for > 0.0 && away * (senses.velocity.x - velocity.x) > 0.0;
            let is_slick = matches!(piece.surface, Surface::OneWay | Surface::NeverGround);
            if gap > TOUCH || normal.y.abs() > LEANING || is_leaving || is_slick {
                continue;
            } else if is_firm(&piece) {
                self.wall = Some(Wall { away, velocity, age: 0.0 });
            } else {
                self.flimsy = Some((piece.id.collider, away, piece.is_supported()));
            }
        }
    }

    fn offer_jump(&self, senses: &Senses) -> Option<Offer> {
        let Wall { away, velocity, .. } = self.wall?;
        let sideways = velocity.x + away * senses.tuning.run_speed;
        Some(Offer { kind: JumpKind::Wall, sideways, ground_speed: velocity.x, lift: velocity.y.max(0.0) })
    }

    fn jumped(&mut self, kind: JumpKind) {
        (self.wall, self.flimsy, self.locked_for) = (None, None, if kind == JumpKind::Wall { LOCK } else { 0.0 });
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        self.locked_for = (self.locked_for - senses.dt).max(0.0);
        let leaned_on = self.wall.filter(|wall| wall.age == 0.0 && wall.away * senses.intent.run < 0.0);
        let slowest = leaned_on.map(|wall| wall.velocity.y - senses.tuning.wall_slide_speed);
        let slide = slowest.filter(|slowest| jump::fall(senses).end < *slowest && !senses.is_grounded);
        self.is_sliding = slide.is_some();
        Wish {
            sideways: (self.locked_for > 0.0).then(|| Speeds::steady(senses.velocity.x)),
            upward: slide
                .map(|slowest| Speeds::steady(slowest.min(senses.velocity.y + BRAKING * senses.gravity * senses.dt))),
            ..Wish::default()
        }
    }

    fn act(&mut self, senses: &Senses, reach: &mut Reach, _: &mut Vec<Event>) -> Exertion {
        if let Some((junk, away, _)) = self.flimsy.filter(|_| senses.intent.jump_pressed) {
            let share = reach.loose(junk).map_or(0.0, |body| (senses.tuning.mass / body.mass() / 2.0).min(1.0));
            reach.set_velocity(junk, reach.velocity_of(junk) - Vector::x() * away * KICK * share);
        }
        Exertion::default()
    }

    fn stop(&mut self) {
        *self = Self::default();
    }

    fn report(&self, senses: &Senses) -> Option<Report> {
        let verdict = match (self.wall, self.flimsy) {
            _ if senses.is_grounded => Err("on the ground"),
            (Some(wall), _) => Ok(if wall.age == 0.0 { "at a wall" } else { "coyote time" }),
            (None, Some((.., true))) => Err("that junk is too light"),
            (None, Some(_)) => Err("that junk is in the air"),
            (None, None) => Err("no wall is near"),
        };
        senses.tuning.wall_jump.then_some(("wall jump", verdict))
    }
}
