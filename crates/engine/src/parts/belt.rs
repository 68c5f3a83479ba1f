//! Conveyor belts.

use std::collections::BTreeSet;

use serde::Serialize;
use surefoot_draw::Canvas;
use surefoot_draw::colour::{INK, MUSTARD, STEEL};
use surefoot_physics::Point;
use surefoot_schema::{Read, Section, Table, keys};

use super::body::{PerBody, decoration};
use super::handles::{Group, PaletteEntry};
use super::wiring::{WireEvent, Wiring};
use super::{Part, body, wiring};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Actor, Signals, Step, SwitchCondition};
use crate::view::DrawState;
use crate::world::{BodyId, BodyKind, World};

keys! {
    struct BeltKeys {
        /// Makes the body a conveyor belt, which carries what is on top to the right at this speed. A negative speed
        /// goes left.
        belt: f32 = 0.0, within(-50.0..=50.0).unit("m/s").for_kinds(&["fixed", "moving"]).labelled("Belt speed");
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Belts {
    #[serde(skip)]
    all: PerBody<(f32, Option<SwitchCondition>)>,
    running: BTreeSet<BodyId>,
}

impl Belts {
    /// Starts and stops belts to match the signals. Returns the belts that have started.
    fn follow(&mut self, world: &mut World, actors: &mut [Actor], signals: &Signals) -> Vec<BodyId> {
        let mut started = Vec::new();
        for (id, (speed, runs_when)) in self.all.iter() {
            let runs = signals.satisfy(runs_when);
            let is_change = if runs { self.running.insert(id) } else { self.running.remove(&id) };
            if let Some(collider) = world.collider_of(id).filter(|_| is_change) {
                let speed = if runs { *speed } else { 0.0 };
                world.set_belt(id, speed);
                actors.iter_mut().for_each(|actor| actor.character.set_belt(collider, speed));
                started.extend(runs.then_some(id));
            }
        }
        started
    }
}

impl Part for Belts {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(BeltKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            let BeltKeys { belt } = BeltKeys::read(&table)?;
            let is_loose = belt != 0.0 && scene.body(id).kind == BodyKind::Junk;
            table.refuse_if(is_loose, &BeltKeys::belt, "junk cannot be a `belt`", "make it fixed or moving")?;
            if belt != 0.0 {
                self.all.set(id, Some((belt, wiring::condition(&table, &Wiring::runs_when, scene)?)));
            }
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn begin(&mut self, world: &mut World, actors: &mut [Actor], signals: &Signals) {
        // Every belt is registered, because a stopped belt still grips junk.
        self.all.ids().for_each(|id| world.set_belt(id, 0.0));
        self.follow(world, actors, signals);
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, step: &mut Step) {
        if self.all.copy(template, id).is_some() {
            step.world.set_belt(id, 0.0);
            self.follow(step.world, step.actors, step.signals);
        }
    }

    fn body_removed(&mut self, id: BodyId) {
        self.all.remove(id);
        self.running.remove(&id);
    }

    fn before_step(&mut self, step: &mut Step) {
        let started =
            if step.signals.have_changed() { self.follow(step.world, step.actors, step.signals) } else { Vec::new() };
        if let Some(at) = started.into_iter().find_map(|id| Some(step.world.body(id)?.at())) {
            step.report(EventKind::own(WireEvent::Started), at);
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        let (view, is_top) = (&frame.view, |out: surefoot_physics::Vector| out.y > 0.5);
        for (body, pose, (speed, _)) in decoration::visible(&self.all, frame) {
            let runs = self.running.contains(&body.id);
            for (place, pitch) in decoration::along_edges(&body, &pose, frame, 0.5, 0.0, is_top) {
                let strip =
                    [[-0.5, 0.0], [0.5, 0.0], [0.5, -0.26], [-0.5, -0.26]].map(|[x, y]| Point::new(x * pitch, y));
                canvas.fill_aliased(view.points(&place, &strip), INK.mixed(STEEL, 0.2));
            }
            let shift = if runs { (frame.time() % 1e3) as f32 * speed } else { 0.0 };
            for (place, _) in decoration::along_edges(&body, &pose, frame, 0.5, shift, is_top) {
                let arrow =
                    [[-0.05, -0.05], [0.05, -0.13], [-0.05, -0.21]].map(|[x, y]| Point::new(x * speed.signum(), y));
                canvas.line(view.points(&place, &arrow), 0.05 * view.scale, if runs { MUSTARD } else { STEEL });
            }
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::new(body::TABLE.table, "fixed", [4.0, 0.5])
                .shown(Group::Machines, "Conveyor", "It carries the player and junk along.")
                .with("belt = 3.0")
                .featuring(&["belt", "runs_when"])]
        }
    }
}
