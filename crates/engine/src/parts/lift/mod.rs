//! Moving bodies that follow a path: lifts and doors.

mod door;
mod path;

use std::collections::{BTreeMap, BTreeSet};

use door::Door;
pub(crate) use path::Path;
use serde::Serialize;
use surefoot_draw::Canvas;
use surefoot_draw::colour::STEEL;
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{POSITION, SPEED, TIME};
use surefoot_schema::{Link, Read, Section, Table, keys};
use surefoot_time::{DT, Seconds, Tick};

use super::body::PerBody;
use super::handles::{Group, PaletteEntry};
use super::wiring::{WireEvent, Wiring};
use super::{Part, body, rhythm, wiring};
use crate::event::EventKind;
use crate::scene::{Scene, templates};
use crate::sim::{Actor, Signals, Step, SwitchCondition};
use crate::view::DrawState;
use crate::world::{Body, BodyId, BodyKind, World};

keys! {
    pub(super) struct LiftKeys {
        /// The stops that a moving body or a zone visits after `at`.
        path: Option<Vec<Point>> = None, within(POSITION).unit("m").links_to(Link::WorldPoint);
        /// The speed at which the body travels along `path`.
        speed: f32 = 2.0, within(0.01..=400.0).unit("m/s").needing("path");
        /// How long the body waits at each stop of `path`. A body with `when` does not wait.
        wait: Seconds = Seconds(0.0), within(TIME).unit("s").needing("path").labelled("Waits at each end");
        /// The time that the body takes to reach its speed along `path`, and to stop again.
        ease: f64 = 0.0, within(TIME).unit("s").needing("path").labelled("Eases in and out");
        /// Whether the body goes from its last stop straight back to `at`, instead of retracing its path.
        circuit: bool = false, needing("path").labelled("Goes round in a loop");
        /// Times the path by the music instead of by `speed`. The body reaches each stop this many beats after the one
        /// before, including its `wait`.
        leg_beats: Option<f64> = None, within(0.25..=1_000.0).unit("beats").needing("path").labelled("Beats for each leg");
    }
}

/// The path of a body or a zone that starts at `at`, if it has one.
pub(super) fn read_path(table: &Table, at: Point) -> Read<Option<Path>> {
    let LiftKeys { path: Some(stops), speed, wait, ease, circuit, .. } = LiftKeys::read(table)? else {
        for key in LiftKeys::KEYS {
            let error = format_args!("`{}` has no meaning without a `path`", key.name);
            table.refuse_if(table.has(key.name), key, error, "add a `path`, or use `velocity`")?;
        }
        return Ok(None);
    };
    let origin = templates::origin_of(table, &LiftKeys::path, at);
    Ok(Some(Path::new(at, &Vec::from_iter(stops.iter().map(|stop| stop + origin)), speed, wait, ease, circuit)))
}

#[derive(Clone, Debug)]
struct Lift {
    path: Path,
    /// A lift with this condition is a door: it goes to one end of its path or the other, and does not loop.
    when: Option<SwitchCondition>,
    runs_when: Option<SwitchCondition>,
    is_on_the_beat: bool,
    /// The spin, in radians a second, of a body that has no path and that `runs_when` turns.
    spin: Option<f32>,
}

impl Lift {
    fn park(&self, id: BodyId, is_parked: bool, world: &mut World) {
        self.spin.into_iter().for_each(|spin| world.set_spin(id, if is_parked { 0.0 } else { spin }));
        world.park(id, is_parked);
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Lifts {
    #[serde(skip)]
    all: PerBody<Lift>,
    /// The lifts that are not parked.
    running: BTreeSet<BodyId>,
    /// How long each looping lift has been running.
    clocks: BTreeMap<BodyId, Tick>,
    /// The progress of each door.
    doors: BTreeMap<BodyId, Door>,
}

impl Lifts {
    /// Whether any part of a moving body might ever come within `reach` of `at`.
    pub(super) fn may_come_near(&self, body: &Body, at: Point, reach: f32) -> bool {
        let Some(lift) = self.all.get(body.id) else { return body.def.kind == BodyKind::Moving && !body.is_fixed() };
        let (min, max) = lift.path.stops().fold((body.at(), body.at()), |(a, b), stop| (a.inf(&stop), b.sup(&stop)));
        (at.sup(&min).inf(&max) - at).norm() < body.def.shape.radius() + reach
    }

    /// The lifts that are going round their paths, each with the point of its path that is nearest to `at`.
    pub fn looping(&self, at: Point) -> impl Iterator<Item = (BodyId, Point)> {
        let looping = self.running.iter().filter(|id| self.all[id].when.is_none());
        looping.map(move |id| (*id, self.all[id].path.nearest_to(at)))
    }

    /// Moves the path of a body that has been teleported.
    pub(super) fn shift(&mut self, id: BodyId, shift: Vector) {
        self.all.get_mut(id).into_iter().for_each(|lift| lift.path.shift(shift));
    }

    fn should_move(&self, id: BodyId, signals: &Signals) -> bool {
        let lift = &self.all[&id];
        let is_there =
            || self.doors.get(&id).copied().unwrap_or_default().is_at_rest(signals.satisfy(&lift.when), &lift.path);
        signals.satisfy(&lift.runs_when) && (lift.when.is_none() || !is_there())
    }
}

impl Part for Lifts {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(LiftKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            let table = &table;
            let [when, runs_when] = [Wiring::when, Wiring::runs_when].map(|key| wiring::condition(table, &key, scene));
            let beat = rhythm::beat_for(table, &LiftKeys::leg_beats, scene)?;
            let def = scene.body(id);
            let only_spins = def.kind == BodyKind::Moving && def.velocity == Vector::zeros() && def.spin != 0.0;
            let Some(mut path) = read_path(table, def.at)? else {
                if let Some(runs_when) = runs_when?.filter(|_| only_spins) {
                    let (path, spin) = (Path::new(def.at, &[], 1.0, Seconds(0.0), 0.0, false), def.spin.to_radians());
                    let runs_when = Some(runs_when);
                    self.all
                        .set(id, Some(Lift { path, when: None, runs_when, is_on_the_beat: false, spin: Some(spin) }));
                }
                continue;
            };
            let (body, leg_beats) = (scene.body_mut(id), LiftKeys::read(table)?.leg_beats);
            let (error, fix) = (
                "a `path` is for a moving body with no `velocity`",
                "set kind = \"moving\", and give its speed as `speed`",
            );
            table.refuse_if(
                body.kind != BodyKind::Moving || body.velocity != Vector::zeros(),
                &LiftKeys::path,
                error,
                fix,
            )?;
            body.is_steered = true;
            if let Some(leg) = leg_beats.map(|beats| Seconds(beats * beat.0)) {
                let key = &LiftKeys::leg_beats;
                for other in [&LiftKeys::speed, &Wiring::when, &Wiring::runs_when] {
                    let error = format_args!("a body that moves on the beat takes no `{}`", other.name);
                    table.refuse_if(table.has(other.name), other, error, "remove it, or `leg_beats`")?;
                }
                path.time_each_leg(leg);
                let error =
                    format_args!("a leg lasts {:.2} s, which leaves too little time after `wait` to get there", leg.0);
                table.refuse_if(
                    !(0.0..=*SPEED.end()).contains(&path.speed.into()),
                    key,
                    error,
                    "raise it, or lower `wait`",
                )?;
            }
            let is_on_the_beat = leg_beats.is_some();
            self.all.set(id, Some(Lift { path, when: when?, runs_when: runs_when?, is_on_the_beat, spin: None }));
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn begin(&mut self, world: &mut World, _: &mut [Actor], signals: &Signals) {
        self.running = self.all.ids().filter(|id| self.should_move(*id, signals)).collect();
        self.all.ids().filter(|id| !self.running.contains(id)).for_each(|id| self.all[&id].park(id, true, world));
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, step: &mut Step) {
        let Some((lift, def)) = self.all.copy(template, id).zip(step.world.def_of(id)) else { return };
        lift.path.shift(def.at.coords);
        // Its legs still last whole beats, but it has no lost time to catch up.
        lift.is_on_the_beat = false;
        match self.should_move(id, step.signals) {
            true => _ = self.running.insert(id),
            false => self.all[&id].park(id, true, step.world),
        }
    }

    fn body_removed(&mut self, id: BodyId) {
        self.all.remove(id);
        self.running.remove(&id);
        self.clocks.remove(&id);
        self.doors.remove(&id);
    }

    fn before_step(&mut self, step: &mut Step) {
        for (id, lost) in &step.world.stalled {
            self.clocks.entry(*id).and_modify(|clock| clock.0 = clock.0.saturating_sub(*lost));
            self.doors.entry(*id).and_modify(|door| door.undo_ticks(*lost));
        }
        let all = self.all.clone();
        let reviewed: Vec<_> =
            if step.signals.have_changed() { all.ids().collect() } else { self.running.iter().copied().collect() };
        for id in reviewed {
            let (lift, goes) = (&all[&id], self.should_move(id, step.signals));
            let Some(at) = step.world.body(id).map(|body| body.at()) else { continue };
            if if goes { self.running.insert(id) } else { self.running.remove(&id) } {
                lift.park(id, !goes, step.world);
                goes.then(|| step.report(EventKind::own(WireEvent::Started), at));
            }
            if goes && lift.when.is_some() {
                let to = self.doors.entry(id).or_default().advance(step.signals.satisfy(&lift.when), &lift.path);
                step.world.set_velocity(id, (to - at) / DT);
            } else if goes {
                let clock = self.clocks.entry(id).or_default();
                // A lift on the beat runs at double speed after being blocked, until it has caught up with the music.
                *clock = Tick((clock.0 + if lift.is_on_the_beat { 2 } else { 1 }).min(step.clock.0));
                step.world.set_velocity(id, lift.path.velocity(at, clock.start(), DT));
            }
        }
    }

    fn draw_behind(&self, canvas: &mut Canvas, DrawState { sim, view, .. }: &DrawState) {
        let is_seen = |lift: &Lift| view.sees(lift.path.position_along(0.0), lift.path.length());
        for (id, Lift { path, .. }) in
            self.all.iter().filter(|(id, lift)| is_seen(lift) && sim.stage.world.body(*id).is_some())
        {
            if !body::shows_guides(id, sim, canvas) {
                continue;
            }
            let stops: Vec<Point> = path.stops().map(|stop| view.point(stop)).collect();
            stops.windows(2).for_each(|leg| canvas.dashes(leg[0], leg[1], 2.5, STEEL.faded(0.35)));
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[
                PaletteEntry::new(body::TABLE.table, "moving", [3.0, 0.4])
                    .shown(Group::Machines, "Lift", "It moves to and fro. Drag its blue diamond to set its path.")
                    .with("path = [[0.0, 3.0]]")
                    .featuring(&["speed", "wait", "circuit", "when"]),
                PaletteEntry::new(body::TABLE.table, "moving", [0.5, 3.0])
                    .shown(
                        Group::Machines,
                        "Door",
                        "It slides open while its switch is on. Drag the plug of a switch to it.",
                    )
                    .with("squeeze = 'stop'\npath = [[0.0, 3.0]]\nspeed = 5.0")
                    .featuring(&["when", "speed"]),
            ]
        }
    }
}
