//! Springs: bodies that launch whatever lands on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_audio::SoundEffect;
use surefoot_controller::JumpArc;
use surefoot_draw::colour::{CREAM, GREEN, INK};
use surefoot_draw::{Canvas, Effects};
use surefoot_physics::{Point, Vector, other_collider};
use surefoot_schema::limits::POSITION;
use surefoot_schema::{Link, Read, Section, Table, keys};
use surefoot_time::{Beats, Seconds, Tick};

use super::body::{PerBody, decoration};
use super::handles::{Group, PaletteEntry};
use super::rhythm::{Pattern, beat_for};
use super::{Part, body, cargo};
use crate::event::{Event, EventKind, HappensTo, Who};
use crate::scene::{Scene, templates};
use crate::sim::Step;
use crate::view::DrawState;
use crate::world::BodyId;

/// Junk within this many metres above a spring has landed on it. Raising it launches junk before it visibly touches.
const LANDED_GAP: f32 = 0.01;
/// Ticks for which a spring is drawn stretched.
const RECOIL_TICKS: u64 = 24;

keys! {
    struct SpringKeys {
        /// Makes the body a spring, which throws whatever lands on it this high.
        launch: f32 = 0.0, within(0.0..=1_000.0).unit("m").labelled("Launch height");
        /// A repeating pattern with one symbol for each beat of the scene's `bpm`. The spring fires only on each `x`.
        launch_on: Option<String> = None, example("\"x...\"").needing("launch").labelled("Launches on beats");
        /// Aims the spring. It throws a character on an arc that is `launch` high, and that brings the feet to this
        /// point on a beat.
        land_at: Option<Point> = None, within(POSITION).unit("m").links_to(Link::WorldPoint);
        /// How long the flight to `land_at` lasts. It is adjusted by up to half a beat, so that it ends on a beat.
        flight_beats: f64 = 2.0, within(1.0..=64.0).unit("beats").needing("land_at");
    }
}

#[derive(Clone, Debug)]
struct Spring {
    height: f32,
    pattern: Option<Pattern>,
    aim: Option<Aim>,
}

#[derive(Clone, Copy, Debug)]
struct Aim {
    at: Point,
    flight: Beats,
    beat: Seconds,
}

impl Aim {
    /// The flight time from the end of the tick `clock` to the end of the tick that is nearest the landing beat.
    fn flight_from(&self, clock: Tick) -> Seconds {
        let lands = (clock.end().0 / self.beat.0 + self.flight.0).round() * self.beat.0;
        Seconds(lands).nearest_tick().end() - clock.end()
    }
}

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
enum SpringEvent {
    Launched,
    JunkLaunched,
}

impl HappensTo for SpringEvent {
    fn happens_to(&self) -> Who {
        match self {
            Self::Launched => Who::Anyone,
            Self::JunkLaunched => Who::Player,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Springs {
    #[serde(skip)]
    all: PerBody<Spring>,
    /// Whether any spring has a pattern.
    #[serde(skip)]
    has_patterns: bool,
    last_fired: BTreeMap<BodyId, Tick>,
}

impl Springs {
    fn fire(&mut self, id: BodyId, step: &mut Step) {
        let (world, gravity) = (&*step.world, step.world.physics.gravity.length());
        let Some(spring) = world.body(id) else { return };
        let (Spring { height, aim, .. }, base) = (self.all[&id].clone(), spring.velocity().y);
        // Fast junk has sunk into the spring, so that depth is added to its launch height.
        let dip = world
            .touches(spring.collider(world), 0.0)
            .iter()
            .filter(|it| it.normal.y > 0.5)
            .map(|it| -it.gap)
            .fold(0.0, f32::max);
        let speed = |height: f32| base + (2.0 * gravity * height).sqrt();
        let mut load = cargo::load(world, spring, |_| LANDED_GAP);
        load.retain(|piece| {
            piece.velocity().y < f32::midpoint(base, speed(height))
                && step.actors.iter().all(|it| it.character.held() != Some(piece.collider(world)))
        });
        let floors: Vec<_> = load.iter().chain([&spring]).map(|body| body.collider(world)).collect();
        let thrown: Vec<_> = load
            .iter()
            .map(|piece| (piece.id, piece.at(), Vector::new(piece.velocity().x, speed(height + dip))))
            .collect();
        let count = step.events.len();
        for actor in
            step.actors.iter_mut().filter(|it| it.character.footing().support.is_some_and(|it| floors.contains(&it)))
        {
            let velocity = Vector::new(actor.character.velocity().x, speed(height));
            if !aim.is_some_and(|aim| actor.character.leap(aim.at, aim.flight_from(step.clock).0 as f32, height)) {
                actor.character.launch(&mut step.world.physics, velocity);
            }
            step.events.push(actor.event(EventKind::own(SpringEvent::Launched), step.progress.tick.start()));
        }
        thrown.iter().for_each(|(piece, _, velocity)| step.world.set_velocity(*piece, *velocity));
        thrown.first().into_iter().for_each(|(_, at, _)| step.report(EventKind::own(SpringEvent::JunkLaunched), *at));
        self.last_fired
            .extend((step.events.len() > count || self.all[&id].pattern.is_some()).then_some((id, step.clock)));
    }
}

impl Springs {
    /// How high a spring throws, if it throws straight up as soon as it is landed on.
    pub(super) fn plain_height(&self, id: BodyId) -> Option<f32> {
        self.all.get(id).filter(|it| it.pattern.is_none() && it.aim.is_none()).map(|it| it.height)
    }
}

impl Part for Springs {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(SpringKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            let SpringKeys { launch, land_at, flight_beats, .. } = SpringKeys::read(&table)?;
            for (key, needed, has_it) in [
                (&SpringKeys::launch_on, "launch", launch > 0.0),
                (&SpringKeys::land_at, "launch", launch > 0.0),
                (&SpringKeys::flight_beats, "land_at", land_at.is_some()),
            ] {
                let error = format_args!("`{}` has no meaning without `{needed}`", key.name);
                table.refuse_if(table.has(key.name) && !has_it, key, error, format!("add `{needed}`"))?;
            }
            let (pattern, beat) =
                (Pattern::read(&table, &SpringKeys::launch_on, scene)?, beat_for(&table, &SpringKeys::land_at, scene)?);
            let origin = templates::origin_of(&table, &SpringKeys::land_at, scene.body(id).at);
            let aim = land_at.map(|at| Aim { at: at + origin, flight: Beats(flight_beats), beat });
            self.has_patterns |= pattern.is_some();
            self.all.set(id, (launch > 0.0).then_some(Spring { height: launch, pattern, aim }));
            scene.body_mut(id).is_safe_ground &= launch == 0.0;
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<SpringEvent>()
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, step: &mut Step) {
        if let (Some(Spring { aim: Some(aim), .. }), Some(def)) = (self.all.copy(template, id), step.world.def_of(id)) {
            aim.at += def.at.coords;
        }
    }

    fn body_removed(&mut self, id: BodyId) {
        self.all.remove(id);
        self.last_fired.remove(&id);
    }

    fn after_step(&mut self, step: &mut Step) {
        if self.all.is_empty() {
            return;
        }
        let world = &*step.world;
        let is_awake = |body: &rapier2d::prelude::RigidBody| body.is_dynamic() && !body.is_sleeping();
        let presses = |other: &_| {
            world
                .physics
                .colliders
                .get(*other)
                .and_then(|it| world.physics.bodies.get(it.parent()?))
                .is_some_and(is_awake)
        };
        let is_touched = |id: &BodyId| {
            let mut pairs = world
                .collider_of(*id)
                .into_iter()
                .flat_map(|own| world.physics.contact_pairs_with(own).map(move |pair| (own, pair)));
            pairs.any(|(own, pair)| presses(&other_collider(pair, own)))
        };
        // Checking an idle spring costs much less than checking a piece in a heap, so the cheaper list is walked.
        let mut touched: BTreeSet<_> = if self.all.len() < 8 * world.physics.active_bodies().count() {
            self.all.ids().filter(is_touched).collect()
        } else {
            let awake =
                world.physics.active_bodies().filter(|(_, body)| is_awake(body)).flat_map(|(_, body)| body.colliders());
            awake.flat_map(|&it| world.neighbours(it)).filter(|id| self.all.contains(*id)).collect()
        };
        touched.retain(|id| self.all[id].pattern.is_none());
        if self.has_patterns {
            let strikes = |spring: &Spring| spring.pattern.as_ref().is_some_and(|it| it.triggers_at(step.clock));
            touched.extend(self.all.iter().filter(|(_, spring)| strikes(spring)).map(|(id, _)| id));
        }
        touched.into_iter().for_each(|id| self.fire(id, step));
    }

    /// Draws a dotted arc for each aimed spring.
    fn draw_behind(&self, canvas: &mut Canvas, DrawState { sim, view, .. }: &DrawState) {
        for (id, Spring { height, aim, .. }) in self.all.iter() {
            let Some((aim, body)) = aim.and_then(|aim| Some((aim, sim.stage.world.body(id)?))) else { continue };
            let from = Point::new(body.at().x, body.bounds()[1].y);
            let (way, dots) = (aim.at - from, 16);
            let arc = JumpArc::solve(way.y.into(), (*height).into());
            for progress in (1..=dots).map(|dot| f64::from(dot) / f64::from(dots)) {
                let at = from + Vector::new(way.x * progress as f32, arc.height_at(progress) as f32 + 0.2);
                view.sees(at, 0.1).then(|| canvas.disc(view.point(at), 0.06 * view.scale, GREEN.faded(0.55)));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        let view = &frame.view;
        for (body, pose, _) in decoration::visible(&self.all, frame) {
            let since = self
                .last_fired
                .get(&body.id)
                .map_or(RECOIL_TICKS, |tick| frame.sim.stage.clock.0 - tick.0)
                .min(RECOIL_TICKS);
            let (top, [low, high]) = (0.45 * (1.0 - since as f32 / RECOIL_TICKS as f32).powi(2), body.bounds());
            let depth = (high.y - low.y).min(0.45);
            for (place, pitch) in decoration::along_edges(&body, &pose, frame, 0.6, 0.0, |out| out.y > 0.5) {
                let across = |from: f32, to: f32| {
                    view.points(
                        &place,
                        &[[-0.5, from], [0.5, from], [0.5, to], [-0.5, to]].map(|[x, y]| Point::new(x * pitch, y)),
                    )
                };
                canvas.fill_aliased(across(0.0, -depth), INK);
                let coil = [0, 1, 2, 3, 4, 5].map(|turn: u8| {
                    Point::new(f32::from(turn % 2) * 0.3 - 0.15, (top + depth - 0.1) * f32::from(turn) / 5.0 - depth)
                });
                canvas.line(view.points(&place, &coil), 0.045 * view.scale, CREAM);
                canvas.fill_aliased(across(top + 0.02, top - 0.13), INK);
                canvas.fill_aliased(across(top, top - 0.1), GREEN);
            }
        }
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        event.kind.get::<SpringEvent>().into_iter().for_each(|_| effects.dust(event.at, 0.4));
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get::<SpringEvent>().map(|_| SoundEffect::Spring)
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::new(body::TABLE.table, "fixed", [1.2, 0.4])
                .shown(Group::Machines, "Springboard", "It throws whatever lands on it.")
                .with("launch = 6.0")
                .featuring(&["launch"])]
        }
    }
}
