//! Switches: pressure plates, levers, keys, areas and signals.

mod def;
mod draw;
mod index;
mod plate;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use def::Switch;
pub(crate) use def::read_names;
pub use def::{SwitchKind, TABLE};
use index::SwitchIndex;
use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_audio::SoundEffect;
use surefoot_controller::{Character, GRAB_REACH};
use surefoot_draw::colour::MUSTARD;
use surefoot_draw::{Area, Canvas, Effects};
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Read, Section, Table, edit};
use surefoot_time::Tick;
use toml_edit::DocumentMut;

use super::Part;
use super::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use super::wiring::Wiring;
use crate::event::{Event, EventKind, HappensTo, SwitchName, Who};
use crate::scene::Scene;
use crate::scene::art::Placement;
use crate::sim::{Actor, PlayStatus, Signals, Simulation, Step, player_of};
use crate::view::DrawState;
use crate::world::{BodyKind, World};

/// Ticks between weighings of a loaded plate while nothing near it moves. Raising it saves time, but notices a vanished
/// load later.
const REWEIGH_TICKS: u64 = 6;

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
enum SwitchEvent {
    Switched {
        name: SwitchName,
        on: bool,
        #[serde(skip)]
        is_visible: bool,
    },
}

impl HappensTo for SwitchEvent {
    fn happens_to(&self) -> Who {
        Who::Level
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Switches {
    #[serde(skip)]
    lookup: Arc<SwitchIndex>,
    /// The kilograms on each plate that has any.
    loads: BTreeMap<usize, f32>,
    /// The switches that are on only because of `stay`, each with the tick at which it turns off.
    staying: BTreeMap<usize, Tick>,
    /// The lever that this tick's grab press has pulled.
    pulled: Option<usize>,
    /// The size of `Progress::reached` when it was last searched for keys.
    reached: usize,
}

fn object(index: usize) -> SceneObject {
    SceneObject { table: TABLE.table, index }
}

/// A switch as a player sees it.
#[derive(Clone, Copy, Debug)]
pub struct SwitchView<'a> {
    /// Its index among the signals.
    pub index: usize,
    pub name: &'a str,
    pub kind: SwitchKind,
    /// The middle of its base.
    pub at: Point,
    pub size: Vector,
}

impl Switches {
    /// Every switch, including any that `without` has removed.
    pub fn all(&self) -> impl Iterator<Item = SwitchView<'_>> {
        let all = self.lookup.all.iter().enumerate();
        all.map(|(index, it)| SwitchView { index, name: &it.name, kind: it.kind, at: it.at, size: it.size })
    }

    pub fn has_lever(&self) -> bool {
        self.lookup.has_lever
    }

    pub fn lever_within_reach(&self, of: &Character, world: &World) -> Option<usize> {
        let (feet, size) = (of.feet(), of.tuning().size);
        let near = self.lookup.between(feet.x - size.x - GRAB_REACH, feet.x + size.x + GRAB_REACH);
        let levers = near.filter(|(_, it)| {
            it.kind == SwitchKind::Lever && it.is_reached(feet, size, GRAB_REACH) && !it.is_hidden(feet, size, world)
        });
        levers.min_by(|a, b| (a.1.at - feet).norm().total_cmp(&(b.1.at - feet).norm())).map(|(index, _)| index)
    }

    pub(super) fn place(&self, switch: usize) -> Option<Point> {
        Some(&self.lookup.all[switch]).filter(|it| it.is_placed).map(|it| it.at)
    }

    /// Sets a switch as a pull of a lever would.
    pub(super) fn operate(&mut self, index: usize, on: bool, step: &mut Step) {
        let stay = self.lookup.all[index].stay.nearest_tick().0;
        self.set_switch(index, on, step);
        self.staying.remove(&index);
        self.staying.extend((on && stay > 0).then_some((index, Tick(step.clock.0 + stay))));
    }

    /// Turns a plate or an area on, or lets it turn off once its `stay` is over.
    fn hold(&mut self, index: usize, is_held: bool, step: &mut Step) {
        if is_held {
            self.staying.remove(&index);
            self.set_switch(index, true, step);
        } else if step.signals.is_on(index) {
            self.staying.entry(index).or_insert(Tick(step.clock.0 + self.lookup.all[index].stay.nearest_tick().0));
        }
    }

    fn watch_areas(&mut self, step: &mut Step) {
        let lookup = self.lookup.clone();
        let player = player_of(step.actors).map(|it| (it.character.feet(), it.character.tuning().size));
        for &index in &lookup.areas {
            self.hold(index, player.is_some_and(|(feet, size)| lookup.all[index].is_reached(feet, size, 0.0)), step);
        }
    }

    fn set_switch(&self, index: usize, on: bool, step: &mut Step) {
        let switch = &self.lookup.all[index];
        if step.signals.set(index, on) {
            let (name, is_visible) = (SwitchName(Some(switch.name.clone())), switch.is_visible());
            step.report(EventKind::own(SwitchEvent::Switched { name, on, is_visible }), switch.at);
        }
    }

    fn weigh_plates(&mut self, step: &mut Step) {
        let lookup = self.lookup.clone();
        let mut to_weigh: BTreeSet<usize> =
            self.loads.keys().copied().filter(|_| step.clock.0.is_multiple_of(REWEIGH_TICKS)).collect();
        if step.clock == Tick(1) {
            to_weigh.extend(&lookup.by_x);
        }
        let can_matter = |[low, _]: &[Point; 2]| low.y < lookup.highest + 0.5 || !self.loads.is_empty();
        for [low, high] in step.world.awake_bounds().filter(can_matter) {
            let is_over = |(index, plate): &(usize, &Switch)| {
                let rise = lookup.plate(*index).rise();
                let is_near = (low.x - plate.size.x / 2.0..high.x + plate.size.x / 2.0).contains(&plate.at.x)
                    && high.y > plate.at.y - rise;
                is_near && (low.y < plate.at.y + rise + 0.5 || self.loads.contains_key(index))
            };
            to_weigh.extend(lookup.between(low.x, high.x).filter(is_over).map(|(index, _)| index));
        }
        for (index, plate) in
            to_weigh.into_iter().map(|index| (index, &lookup.all[index])).filter(|(_, it)| it.kind == SwitchKind::Plate)
        {
            let load = lookup.plate(index).load(step.world, step.actors);
            self.loads.remove(&index);
            self.loads.extend((load > 0.0).then_some((index, load)));
            self.hold(index, load > 0.0 && load >= plate.needs * (1.0 - 1e-5), step);
        }
    }

    /// Collected keys are stored in the progress, so that a death does not take them back.
    fn take_keys(&mut self, step: &mut Step) {
        if let Some(player) = player_of(step.actors).filter(|_| step.progress.status == PlayStatus::Playing) {
            let (feet, size) = (player.character.feet(), player.character.tuning().size);
            let near = self.lookup.between(feet.x - size.x, feet.x + size.x);
            let touched = near.filter(|(_, it)| it.kind == SwitchKind::Key && it.is_reached(feet, size, 0.0));
            step.progress.reached.extend(touched.map(|(index, _)| object(index)));
        }
        if std::mem::replace(&mut self.reached, step.progress.reached.len()) != self.reached {
            let keys: Vec<_> = step.progress.reached.range(object(0)..=object(usize::MAX)).copied().collect();
            keys.into_iter().for_each(|key| self.set_switch(key.index, true, step));
        }
    }
}

impl Part for Switches {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, _: &mut Scene) -> Read<()> {
        let all: Vec<_> = root.tables(&TABLE)?.iter().map(Switch::read).collect::<Read<_>>()?;
        let areas = (0..all.len()).filter(|&index| all[index].kind == SwitchKind::Area).collect();
        let mut by_x = Vec::from_iter(0..all.len());
        by_x.sort_by(|&a, &b| all[a].at.x.total_cmp(&all[b].at.x));
        let [has_plate, has_lever] =
            [SwitchKind::Plate, SwitchKind::Lever].map(|kind| all.iter().any(|it| it.kind == kind));
        let widest = all.iter().map(|it| it.size.x).fold(0.0, f32::max);
        let highest = all.iter().map(|it| it.at.y).fold(f32::MIN, f32::max);
        self.lookup =
            Arc::new(SwitchIndex { all, laid: BTreeMap::new(), by_x, areas, widest, highest, has_plate, has_lever });
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<SwitchEvent>()
    }

    fn build(&mut self, scene: &Scene, _: &mut World) {
        if !scene.without.switches.is_empty() {
            let SwitchIndex { by_x, areas, .. } = Arc::make_mut(&mut self.lookup);
            [by_x, areas].into_iter().for_each(|list| list.retain(|index| !scene.without.switches.contains(index)));
        }
    }

    fn begin(&mut self, world: &mut World, _: &mut [Actor], _: &Signals) {
        for index in 0..self.lookup.all.len() {
            if self.lookup.all[index].kind == SwitchKind::Plate
                && let Some(plate) = self.lookup.plate(index).laid(world)
            {
                let lookup = Arc::make_mut(&mut self.lookup);
                (lookup.all[index].at, lookup.highest) = (plate.at, lookup.highest.max(plate.at.y + plate.rise()));
                lookup.laid.insert(index, plate.gradient);
            }
        }
    }

    fn warnings(&self, start: &Simulation) -> Vec<String> {
        let (scene, world) = (&start.scene, &start.stage.world);
        let junk = scene.bodies.iter().filter(|body| body.kind == BodyKind::Junk).map(|body| body.mass);
        let mass: f32 = junk.chain(scene.characters().map(|it| it.tuning.mass)).sum();
        let error = |index: usize, Switch { at, needs, size, .. }: &Switch| {
            let width = &size.x;
            // A lift or a bridge may bring a load to a plate that has no ground of its own.
            let may_pass = |body: crate::world::Body| {
                let is_jointed =
                    body.has_joint(world) && (body.at() - at).norm() < 2.0 * body.def.shape.radius() + width;
                is_jointed || start.stage.parts.lifts.may_come_near(&body, *at, *width)
            };
            if *needs > mass * (1.0 + 1e-5) && !scene.adds_junk() && scene.templates.is_empty() {
                Some(format!("it needs {needs} kg, and all the junk and characters together have {mass:.0} kg"))
            } else if self.lookup.laid.contains_key(&index) || world.bodies().any(may_pass) {
                None
            } else if self.lookup.plate(index).is_buried(world) {
                Some("it is inside the ground; move its `at` up to the surface".into())
            } else {
                Some("it is in the air; move its `at` on to the ground".into())
            }
        };
        let plates = self.lookup.all.iter().enumerate().filter(|(_, it)| it.kind == SwitchKind::Plate);
        let warn = |(index, it): (_, &Switch)| {
            Some(format!("the plate \"{}\" can never be pressed: {}", it.name, error(index, it)?))
        };
        plates.filter_map(warn).collect()
    }

    /// A press that pulls a lever does not also grab junk. A player who is holding junk lets go of it, and pulls no
    /// lever.
    fn before_step(&mut self, step: &mut Step) {
        let player = player_of(step.actors).filter(|it| step.actions.grab_pressed && it.character.held().is_none());
        self.pulled = player.and_then(|player| self.lever_within_reach(&player.character, step.world));
        step.actions.grab_pressed &= self.pulled.is_none();
    }

    fn after_step(&mut self, step: &mut Step) {
        if self.lookup.all.is_empty() {
            return;
        }
        if let Some(index) = self.pulled.take() {
            self.operate(index, !step.signals.is_on(index), step);
        }
        if self.lookup.has_plate {
            self.weigh_plates(step);
        }
        self.watch_areas(step);
        self.take_keys(step);
        let ended: Vec<_> = self.staying.extract_if(.., |_, until| *until <= step.clock).collect();
        ended.into_iter().for_each(|(index, _)| self.set_switch(index, false, step));
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        let seen = frame.view.world();
        for (index, switch) in self.lookup.between(seen.min.x - 1.0, seen.max.x + 1.0) {
            if !frame.sim.scene.art.draw_skin(canvas, frame, SceneObject { table: TABLE.table, index }) {
                draw::draw(
                    canvas,
                    frame,
                    switch,
                    self.lookup.plate(index).pose(),
                    frame.sim.stage.signals.is_on(index),
                    self.loads.get(&index).copied(),
                );
            }
        }
    }

    /// A switch that is on looks different: a plate sinks, a lever is mirrored and a key disappears.
    fn placement(&self, index: usize, DrawState { sim, .. }: &DrawState) -> Option<Placement> {
        let (switch, is_on) = (self.lookup.all.get(index)?, sim.stage.signals.is_on(index));
        let (size, sunk) = (switch.size, if is_on && switch.kind == SwitchKind::Plate { 0.15 } else { 0.0 });
        let pose = self.lookup.plate(index).pose() * nalgebra::Isometry2::translation(0.0, -sunk);
        let placement = Placement {
            is_mirrored: is_on && switch.kind == SwitchKind::Lever,
            ..Placement::new(pose, Area::new(-size.x / 2.0, 0.0, size.x, size.y))
        };
        (!(is_on && switch.kind == SwitchKind::Key || sim.scene.without.switches.contains(&index))).then_some(placement)
    }

    fn draw_overlay(&self, canvas: &mut Canvas, frame: &DrawState) {
        let seen = frame.view.world();
        for (index, switch) in self.lookup.between(seen.min.x, seen.max.x).filter(|(_, it)| it.is_placed) {
            draw::label(canvas, &frame.view, switch, frame.sim.stage.signals.is_on(index));
        }
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        if let Some(SwitchEvent::Switched { on: true, is_visible: true, .. }) = event.kind.get() {
            effects.burst(event.at + Vector::y() * 0.2, MUSTARD, 8, 4.0);
        }
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get().and_then(|SwitchEvent::Switched { is_visible, .. }| is_visible.then_some(SoundEffect::Switch))
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const fn of(kind: &'static str, size: [f32; 2]) -> PaletteEntry {
            PaletteEntry { is_named: true, ..PaletteEntry::marker(TABLE.table, kind, size) }
        }
        const {
            &[
                of("plate", [1.5, 0.3])
                    .shown(Group::Machines, "Plate", "It is on while weight is on it. Drag its green plug to a door.")
                    .featuring(&["needs", "stay", "width"]),
                of("lever", [0.6, 1.0])
                    .shown(Group::Machines, "Lever", "The player turns it with grab. Drag its green plug to a door.")
                    .featuring(&["stay"]),
                of("key", [0.7, 0.8]).shown(
                    Group::Goals,
                    "Key",
                    "It is on once it is collected. Drag its green plug to a door or a goal.",
                ),
                of("area", [2.0, 2.0])
                    .shown(
                        Group::Machines,
                        "Trigger",
                        "It is on while the player is in it. Drag its green plug to a door.",
                    )
                    .with("size = [2.0, 2.0]")
                    .featuring(&["size", "stay"]),
                of("signal", [0.7, 0.8])
                    .shown(Group::Machines, "Signal", "It is a switch that only a script turns on.")
                    .featuring(&["name"]),
            ]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        let switch = self.lookup.all.get(index)?;
        let centre = switch.at + Vector::y() * switch.size.y / 2.0;
        let shape = match switch.kind {
            SwitchKind::Area => EditorShape::marker(centre, switch.size),
            _ => EditorShape::standing(switch.at, switch.size),
        };
        Some(EditorShape { name: Some(switch.name.clone()), has_connector: true, ..shape })
    }

    /// Adds the switch to the object's condition, or removes it if it is already there.
    fn connect(&self, document: &mut DocumentMut, from: SceneObject, to: SceneObject) -> bool {
        let (name, keys) = (&self.lookup.all[from.index].name, to.keys());
        let Some(table) = to.table(document) else { return false };
        let key =
            if table.contains_key("belt") || table.contains_key("motor") { Wiring::runs_when } else { Wiring::when };
        let mut clauses = edit::texts_of(table, &key);
        if clauses.extract_if(.., |clause| clause == name).count() == 0 {
            clauses.push(name.clone());
        }
        let can_be_wired = keys.iter().any(|known| known.name == key.name);
        can_be_wired.then(|| edit::set_texts(table, &key, clauses)).is_some()
    }
}
