//! A moving body that tours a path.

mod path;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use toml_edit::DocumentMut;

use super::handles::{Template, Thing};
use super::{Part, body};
use crate::draw::Canvas;
use crate::draw::colour::STEEL;
use crate::keys::limits::{PLACE, TIME};
use crate::keys::{Read, Section, Table, edit, keys};
use crate::physics::{Point, Vector};
use crate::scene::Scene;
use crate::sim::Step;
use crate::time::{DT, Seconds, Tick};
use crate::view::DrawState;
use crate::world::{BodyId, BodyKind};
use path::Path;

keys! {
    struct LiftKeys {
        /// The stops that a moving body visits after `at`.
        path: Option<Vec<Point>> = None, within(PLACE).unit("m");
        /// Along `path`.
        speed: f32 = 2.0, within(0.01..=400.0).unit("m/s");
        /// The rest at each stop of `path`.
        wait: Seconds = Seconds(0.0), within(TIME).unit("s");
        /// On `path`, the time taken to reach its speed, and to stop.
        ease: f64 = 0.0, within(TIME).unit("s");
        /// Whether it goes from the last stop straight to the first, and not back the way it came.
        circuit: bool = false;
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Lifts {
    #[serde(skip)]
    all: Arc<Vec<(BodyId, Path)>>,
    /// The ticks that a lift has spent waiting for room.
    delays: BTreeMap<BodyId, u64>,
}

impl Part for Lifts {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(LiftKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for ((table, body), id) in root.tables(&body::TABLE)?.iter().zip(&mut scene.bodies).zip(0..) {
            let LiftKeys { path: Some(stops), speed, wait, ease, circuit } = LiftKeys::read(table)? else {
                for key in LiftKeys::KEYS {
                    let fault = format_args!("`{}` has no meaning without a `path`", key.name);
                    table.refuse_if(table.has(key.name), key, fault, "add a `path`, or use `velocity`")?;
                }
                continue;
            };
            let (fault, mend) = (
                "a `path` is for a moving body with no `velocity`",
                "set kind = \"moving\", and give its pace as `speed`",
            );
            table.refuse_if(
                body.kind != BodyKind::Moving || body.velocity != Vector::zeros(),
                &LiftKeys::path,
                fault,
                mend,
            )?;
            Arc::make_mut(body).is_steered = true;
            Arc::make_mut(&mut self.all).push((BodyId(id), Path::new(body.at, &stops, speed, wait, ease, circuit)));
        }
        Ok(())
    }

    fn before_step(&mut self, step: &mut Step) {
        for (id, path) in self.all.iter() {
            if let Some(at) = step.world.body(*id).map(|body| body.at()) {
                if let Some(lost) = step.world.stalled.get(id) {
                    *self.delays.entry(*id).or_default() += lost;
                }
                let clock = Tick(step.clock.0.saturating_sub(*self.delays.get(id).unwrap_or(&0)));
                step.world.set_velocity(*id, path.velocity(at, clock.start(), DT));
            }
        }
    }

    fn draw_behind(&self, canvas: &mut Canvas, DrawState { sim, view, .. }: &DrawState) {
        for (_, path) in self.all.iter().filter(|(id, _)| sim.stage.world.body(*id).is_some()) {
            let stops: Vec<Point> = path.stops().map(|stop| view.point(stop)).collect();
            stops.windows(2).for_each(|leg| canvas.dashes(leg[0], leg[1], 2.5, STEEL.faded(0.35)));
        }
    }

    fn palette(&self) -> &'static [Template] {
        const LIFT: Template = Template {
            finish: |table, at| {
                edit::set(table, LiftKeys::path.name, edit::list([edit::pair(at.coords + Vector::y() * 3.0)]))
            },
            ..Template::new(body::TABLE.table, "moving", [3.0, 0.4])
        };
        &[LIFT]
    }

    fn follow_move(&self, document: &mut DocumentMut, thing: Thing, shift: Vector) {
        thing
            .table(document)
            .into_iter()
            .for_each(|table| edit::map_points(table, &LiftKeys::path, |stop| stop + shift));
    }
}
