//! Spawns junk: chooses what falls and where, announces it, and drops it at a speed that can be dodged.

use std::sync::Arc;

use surefoot_engine::event::LookName;
use surefoot_engine::scene::Scene;
use surefoot_engine::world::{BodyDef, BodyId, BodyKind, JUNK_KINDS, Material, World};
use surefoot_physics::{Point, Vector};
use surefoot_time::{DT, Seconds};

use super::piece::PieceKind;
use super::room::HoardRoom;
use super::skyline::Skyline;
use super::storey::{Storey, Storeys};
use super::{HoardEvent, HoardMode, SeededRng, TickEvents};

/// Seconds from a warning until the piece is dropped. With less, the player has less time to dodge.
const WARNING_TIME: f32 = 0.8;

/// Metres above the pile and the player from which a piece is dropped. With less, it appears on screen.
const DROP_HEIGHT: f32 = 10.0;

/// The constant speed of a falling piece, in m/s. With more, it is harder to dodge and hits the pile harder.
const FALL_SPEED: f32 = 11.0;

/// The downward speed of a piece on a rope, in m/s. With less, it swings more times on the way.
const LOWERING_SPEED: f32 = 6.5;
/// Metres that a piece on a rope swings to each side. With more, it endangers a wider strip.
const SWING_AMPLITUDE: f32 = 1.1;
/// Seconds for one full swing. With less, the piece moves sideways faster.
const SWING_PERIOD: f32 = 1.3;

/// The fraction of long pieces that fall on end. With more, the pile has more tall steps.
const UPENDED_FRACTION: f32 = 0.25;

/// The fraction of unaimed pieces that fall in the storm, a narrow strip that moves about.
/// With less, the pile is flatter.
const STORM_FRACTION: f32 = 0.55;

/// Seconds before anything is aimed at the player. The first aimed piece is a girder, if the game has any.
/// With less, a beginner is hit sooner.
const GRACE_PERIOD: Seconds = Seconds(9.0);

/// In a fixed order, the metres that each piece counts as having raised the player. It is about what the bot gains. With
/// more, the junk of a storey falls before the player gets there.
const RISE_PER_PIECE: f32 = 0.07;

/// A piece that has been announced and has not yet hit anything.
#[derive(Clone, Debug, serde::Serialize)]
pub struct FallingPiece {
    pub kind: PieceKind,
    pub x: f32,
    /// Whether the piece is rotated by a quarter turn, to stand on its end.
    pub(crate) is_upended: bool,
    /// Seconds since the warning.
    pub age: f32,
    /// The piece's body, which is `None` until it is dropped.
    pub(crate) body: Option<BodyId>,
    pub(crate) style: FallStyle,
}

/// Whether a piece swings on a rope, and its restitution.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct FallStyle {
    pub swings: bool,
    pub bounce: f32,
}

impl FallingPiece {
    /// The piece's width and height as it falls.
    pub fn size(&self) -> Vector {
        if self.is_upended { self.kind.size.yx() } else { self.kind.size }
    }

    /// The width of the strip that it may hit, including its swing.
    pub(crate) fn sweep(&self) -> f32 {
        self.size().x + if self.style.swings { 2.0 * SWING_AMPLITUDE } else { 0.0 }
    }

    fn speed(&self) -> f32 {
        if self.style.swings { LOWERING_SPEED } else { FALL_SPEED }
    }

    fn velocity(&self) -> Vector {
        let rate = std::f32::consts::TAU / SWING_PERIOD;
        let aside = if self.style.swings {
            SWING_AMPLITUDE * rate * libm::cosf(rate * (self.age - WARNING_TIME))
        } else {
            -0.0
        };
        Vector::new(aside, -self.speed())
    }

    /// Whether it will be between the heights `low` and `high` within `margin` of `x`, between `from` and `to` seconds
    /// from now.
    pub(crate) fn threatens(
        &self,
        x: f32,
        margin: f32,
        [low, high]: [f32; 2],
        [from, to]: [f32; 2],
        world: &World,
    ) -> bool {
        (self.x - x).abs() < self.sweep() / 2.0 + margin
            && self.seconds_to(high, world) < to
            && self.seconds_to(low, world) > from
    }

    /// Roughly the seconds until the piece's underside is down to `height`, which is near the top of the pile.
    pub(crate) fn seconds_to(&self, height: f32, world: &World) -> f32 {
        match self.body.and_then(|id| world.body(id)) {
            Some(body) => (body.at().y - self.size().y / 2.0 - height) / self.speed(),
            None => WARNING_TIME - self.age + DROP_HEIGHT / self.speed(),
        }
    }
}

/// The junk spawner.
#[derive(Clone, serde::Serialize)]
pub struct Rain {
    pub falls: Vec<FallingPiece>,
    /// The number of pieces that have been dropped.
    pub count: u64,
    /// The kinds that fall below the first storey, and then in each storey, with the height at which they begin.
    #[serde(skip)]
    kinds: Arc<[(f32, Vec<PieceKind>)]>,
    steady_rate: Option<f32>,
    #[serde(skip)]
    has_fixed_order: bool,
    /// The accumulator of pieces to announce, including a fraction of the next one.
    due: f32,
    /// Where the rain is heaviest, from -1 at the left wall to 1 at the right.
    storm: f32,
    /// Pieces left before the storm moves.
    storm_pieces: f32,
    has_aimed: bool,
    rng: SeededRng,
}

fn minutes(time: Seconds) -> f32 {
    time.0 as f32 / 60.0
}

/// Pieces a second in a room of the default width.
fn rising_rate(time: Seconds) -> f32 {
    1.1 + 0.6 * minutes(time) + 0.5 * minutes(time) * minutes(time)
}

/// The fraction of pieces of this kind that are aimed at the player, in a room of the default width.
fn aimed_fraction(kind: &PieceKind, time: Seconds) -> f32 {
    if kind.stuns() { 0.7 } else { 0.25 + 0.1 * minutes(time) }
}

/// Big pieces are the most common, because they make steps where small ones would fill them.
/// The girder's weight scales with the number of `kinds`, so that it stays about as likely.
fn spawn_weight(kind: &PieceKind, kinds: usize) -> f32 {
    if kind.stuns() { 1.7 * (kinds as f32 / JUNK_KINDS.len() as f32) } else { kind.size.product() + 0.25 }
}

impl Rain {
    pub(super) fn new(HoardMode { def, junk, storeys, has_fixed_order }: &HoardMode, scene: &Scene) -> Self {
        let (rng, steady_rate) = (SeededRng::new(scene.seed, "rain"), def.pieces_per_second);
        let of_storeys = storeys.all.iter().map(|it| (it.from, if it.pieces.is_empty() { junk } else { &it.pieces }));
        let below = storeys.all.first().is_none_or(|first| first.from > 0.0).then_some((0.0, junk));
        let kinds =
            below.into_iter().chain(of_storeys).map(|(from, names)| (from, PieceKind::list(names, scene))).collect();
        let due = if steady_rate.is_some() { 0.0 } else { 0.5 };
        Self {
            falls: Vec::new(),
            count: 0,
            kinds,
            steady_rate,
            has_fixed_order: *has_fixed_order,
            due,
            storm: 0.0,
            storm_pieces: 0.0,
            has_aimed: false,
            rng,
        }
    }

    pub(super) fn announce(
        &mut self,
        time: Seconds,
        room: &HoardRoom,
        storeys: &Storeys,
        height: f32,
        player: Option<Point>,
        events: &mut TickEvents,
    ) {
        self.due += DT * self.steady_rate.unwrap_or_else(|| rising_rate(time) * room.width_ratio());
        while self.due >= 1.0 {
            self.due -= 1.0;
            let announced = self.count as usize + self.falls.iter().filter(|fall| fall.body.is_none()).count();
            let storey = storeys.at(if self.has_fixed_order { RISE_PER_PIECE * announced as f32 } else { height });
            let fall = self.choose(time, room, storey, player);
            let at = Point::new(fall.x, player.map_or(0.0, |feet| feet.y));
            events.push((HoardEvent::Warning { piece: LookName(Some(fall.kind.name.to_string())), x: fall.x }, at));
            self.falls.push(fall);
        }
    }

    /// Draws the same random numbers wherever the player is, so that a seed sends the same pieces to one storey.
    fn choose(
        &mut self,
        time: Seconds,
        room: &HoardRoom,
        storey: Option<&Storey>,
        player: Option<Point>,
    ) -> FallingPiece {
        if self.storm_pieces <= 0.0 {
            self.storm = self.rng.between(-1.0, 1.0);
            self.storm_pieces = self.rng.between(0.8, 1.6) * room.half_width;
        }
        self.storm_pieces -= 1.0;
        let (all, height) = (self.kinds.clone(), storey.map_or(0.0, |storey| storey.from));
        let mut kind = self.pick_weighted(&all.iter().rfind(|(from, _)| *from <= height).unwrap_or(&all[0]).1);
        let is_first_aim = time >= GRACE_PERIOD && !std::mem::replace(&mut self.has_aimed, true);
        if is_first_aim {
            kind = all.iter().flat_map(|(_, kinds)| kinds).find(|kind| kind.stuns()).unwrap_or(kind);
        }
        let is_long = kind.size.x > 1.3 * kind.size.y && !kind.stuns();
        let is_upended = self.rng.chance(UPENDED_FRACTION) && is_long;
        let swings = storey.is_some_and(|storey| storey.swing > 0.0 && self.rng.chance(storey.swing));
        let style = FallStyle { swings, bounce: storey.map_or(0.0, |storey| storey.bounce) };
        let mut fall = FallingPiece { kind: kind.clone(), x: 0.0, is_upended, age: 0.0, body: None, style };
        // A wide room has more rain, so a smaller fraction of it is aimed at the player.
        let aimed = aimed_fraction(kind, time) / room.width_ratio().max(1.0);
        let (is_aimed, is_in_storm) = (self.rng.chance(aimed) || is_first_aim, self.rng.chance(STORM_FRACTION));
        let (scatter, width) = (self.rng.between(-1.0, 1.0), fall.sweep());
        let x = match player {
            Some(feet) if is_aimed && time >= GRACE_PERIOD => feet.x + 0.6 * scatter,
            _ if is_in_storm => (0.9 * self.storm + 0.2 * scatter) * room.half_width,
            _ => scatter * room.half_width,
        };
        fall.x = room.fit(x, width);
        let margin = width / 2.0 + 1.0;
        if let Some(feet) = player.filter(|feet| time < GRACE_PERIOD && (fall.x - feet.x).abs() < margin) {
            let side = if feet.x.abs() > room.half_width / 2.0 { -feet.x } else { fall.x - feet.x };
            fall.x = room.fit(feet.x + margin.copysign(side), width);
        }
        fall
    }

    fn pick_weighted<'a>(&mut self, kinds: &'a [PieceKind]) -> &'a PieceKind {
        let mut roll = self.rng.between(0.0, kinds.iter().map(|kind| spawn_weight(kind, kinds.len())).sum());
        let is_rolled = |kind: &&PieceKind| {
            roll -= spawn_weight(kind, kinds.len());
            roll < 0.0
        };
        kinds.iter().find(is_rolled).unwrap_or(&kinds[0])
    }

    /// Drops the pieces whose warning has ended, and holds the falling ones at their constant speed.
    pub(super) fn drop_pieces(
        &mut self,
        now: Seconds,
        room: &mut HoardRoom,
        skyline: &Skyline,
        world: &mut World,
        player: Option<Point>,
    ) {
        for fall in &mut self.falls {
            fall.age += DT;
            if fall.body.is_none() && fall.age >= WARNING_TIME {
                let ground = skyline.rest_height(fall.x, fall.sweep()).max(player.map_or(f32::MIN, |feet| feet.y));
                let def = place(fall, ground + DROP_HEIGHT, now, world);
                room.enclose(def.at.y, world);
                fall.body = Some(world.add(Arc::new(def)));
                self.count += 1;
            }
            if let Some(id) = fall.body {
                world.set_velocity(id, fall.velocity());
            }
        }
    }

    /// Hands each piece that has hit something over to gravity.
    pub(super) fn release_landed(&mut self, world: &World) {
        self.falls.retain(|fall| {
            let is_on_course = |velocity: Vector| {
                velocity.y < 0.01 - fall.speed()
                    && (!fall.style.swings || (velocity.x - fall.velocity().x).abs() < 0.01)
            };
            fall.body.is_none_or(|id| {
                world.body(id).is_some_and(|body| is_on_course(body.velocity()) && body.spin().abs() < 0.01)
            })
        });
    }
}

/// The piece's body with its underside at `height`, or higher if it would overlap something there.
fn place(fall: &FallingPiece, height: f32, now: Seconds, world: &World) -> BodyDef {
    let half = fall.size() / 2.0;
    let near = world.bodies().filter(|body| body.def.kind != BodyKind::Junk || body.at().y > height - DROP_HEIGHT);
    let below =
        near.map(|body| body.bounds()).filter(|[low, high]| low.x < fall.x + half.x && high.x > fall.x - half.x);
    let underside = below.map(|[_, high]| high.y + 0.2).fold(height, f32::max);
    let body = fall.kind.body.created_at(Point::new(fall.x, underside + half.y), now);
    BodyDef {
        angle: if fall.is_upended { 90.0 } else { 0.0 },
        material: Material { bounce: fall.style.bounce.max(body.material.bounce), ..body.material },
        ..body
    }
}

#[cfg(test)]
mod tests {
    use std::any::Any;

    use super::*;

    #[test]
    fn a_fixed_order_gives_a_climber_and_an_idler_the_same_pieces() {
        let scene = crate::LOADER.load(crate::test_files().built_in("house.toml")).unwrap();
        let mode: &HoardMode = (&*scene.mode as &dyn Any).downcast_ref().unwrap();
        let room = crate::hoard::Hoard::of(&surefoot_engine::sim::Simulation::new(scene.clone().into()).unwrap())
            .unwrap()
            .room
            .clone();
        let pieces = |mode: &HoardMode, speed: f32| {
            let mut rain = Rain::new(mode, &scene);
            for seconds in (0..30_000).map(|tick| tick as f32 * DT) {
                let feet = Point::new(speed * seconds.sin(), speed * seconds);
                rain.announce(
                    Seconds(seconds.into()),
                    &room,
                    &mode.storeys,
                    feet.y,
                    Some(feet),
                    &mut Default::default(),
                );
            }
            Vec::from_iter(rain.falls.into_iter().map(|it| (it.kind.name, it.is_upended, it.style)))
        };
        assert!(pieces(mode, 0.0) != pieces(mode, 0.5));
        let fixed = pieces(&mode.with_fixed_order(), 0.0);
        assert!(fixed == pieces(&mode.with_fixed_order(), 0.5));
        assert!(fixed.iter().any(|(.., style)| style.bounce > 0.0), "the roof's junk comes too");
    }
}
