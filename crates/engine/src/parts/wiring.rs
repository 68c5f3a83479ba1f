//! The keys that wire switches to objects, and the wires on the overlay.

use std::sync::Arc;

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_audio::SoundEffect;
use surefoot_draw::Canvas;
use surefoot_draw::colour::{GREEN, STEEL};
use surefoot_physics::Point;
use surefoot_schema::{Field, Key, Link, Read, Section, Table, Value, ValueKind, keys};

use super::{Part, body, joint, prop, sign, zone};
use crate::event::{Event, EventKind, HappensTo, Who};
use crate::scene::Scene;
use crate::sim::SwitchCondition;
use crate::view::DrawState;
use crate::world::{BodyKeys, BodyKind};

/// The most clauses in one condition.
const MAX_CLAUSES: usize = 100;

/// A placeholder for a condition in `keys!`. The real parsing is in [`condition`], since it needs the scene's switches.
#[derive(Debug)]
pub(super) struct ConditionText;

impl Value for ConditionText {
    const KIND: ValueKind = ValueKind::Texts;

    fn read(_: Field, _: &Key) -> Read<Self> {
        Ok(Self)
    }

    fn write(&self) -> Option<toml_edit::Value> {
        None
    }
}

keys! {
    #[allow(dead_code)]
    pub(super) struct Wiring {
        /// A condition on switches: `name` for on, `!name` for off, `a|b` for either, or a list of these that must all
        /// hold. A body with a `path` moves to its last stop while the condition holds, and back otherwise. Any other
        /// body is present only while it holds.
        when: Option<ConditionText> = None, links_to(Link::Switch).labelled("Works with switch");
        /// A condition on switches, written like `when`. A belt, a lift, a motor, a zone with a `path`, or a moving body
        /// that only spins, runs while it holds, and otherwise stops where it is.
        runs_when: Option<ConditionText> = None, links_to(Link::Switch).labelled("Runs with switch");
    }
}

keys! {
    #[allow(dead_code)]
    struct PresenceWiring {
        /// A condition on switches, written like a body's `when`. The zone, sign or prop is there only while it holds.
        when: Option<ConditionText> = None, links_to(Link::Switch).labelled("Works with switch");
    }
}

/// Reads `when` or `runs_when`.
pub(super) fn condition(table: &Table, key: &Key, scene: &Scene) -> Read<Option<SwitchCondition>> {
    let clause = |field: Field| {
        let term = |term: &str| {
            let name = term.trim().trim_start_matches('!').trim_start();
            let unknown = || {
                let error = field.error(format!("names \"{name}\", but no switch has that name"));
                error
                    .help("add a [[switch]] with that `name`")
                    .suggest(name, scene.switch_names.keys().map(String::as_str))
            };
            let is_negated = term.trim().chars().take_while(|letter| *letter == '!').count() % 2 == 1;
            Ok((*scene.switch_names.get(name).ok_or_else(unknown)?, !is_negated))
        };
        field.text()?.split('|').map(term).collect::<Read<Vec<_>>>()
    };
    table.get(key.name, |field| {
        let clauses = if field.is_list() { field.list(MAX_CLAUSES, "[\"gate\", \"!alarm\"]")? } else { vec![field] };
        clauses.into_iter().map(clause).collect::<Read<_>>().map(SwitchCondition)
    })
}

/// A door, a lift, a belt or a motor has started.
#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub(super) enum WireEvent {
    Started,
}

impl HappensTo for WireEvent {
    fn happens_to(&self) -> Who {
        Who::Player
    }
}

/// The wires that the overlay draws. Each has a switch's index, the state that is wanted of it, and the target's start
/// position.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Wires {
    #[serde(skip)]
    all: Arc<Vec<(usize, bool, Point)>>,
}

impl Wires {
    pub(crate) fn draw_wires(&self, canvas: &mut Canvas, view: &surefoot_draw::Viewport, sim: &crate::sim::Simulation) {
        for &(switch, wanted, to) in self.all.iter() {
            let Some(from) = sim.stage.parts.switches.place(switch) else { continue };
            if !view.sees(from, 2.0) && !view.sees(to, 2.0) {
                continue;
            }
            let (ends, is_live) = ([from, to].map(|end| view.point(end)), sim.stage.signals.is_on(switch) == wanted);
            let colour = if is_live { GREEN } else { STEEL };
            match is_live {
                true => canvas.line(ends.into(), 2.5, colour),
                false => canvas.dashes(ends[0], ends[1], 2.0, colour),
            }
            canvas.disc(ends[1], 5.0, colour);
            if !wanted {
                canvas.label("not", nalgebra::center(&ends[0], &ends[1]), colour);
            }
        }
    }
}

impl Part for Wires {
    fn sections(&self) -> &'static [Section] {
        const {
            &[
                body::TABLE.with(Wiring::KEYS),
                zone::TABLE.with(&[PresenceWiring::when, Wiring::runs_when]),
                sign::TABLE.with(PresenceWiring::KEYS),
                prop::TABLE.with(PresenceWiring::KEYS),
                joint::TABLE.with(&[Wiring::runs_when]),
            ]
        }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for section in self.sections() {
            for (table, key) in
                root.tables(section)?.iter().flat_map(|table| section.keys.iter().map(move |key| (table, key)))
            {
                let Some(SwitchCondition(clauses)) = condition(table, key, scene)? else { continue };
                let at = match table.value(&joint::JointKeys::at)? {
                    Some(at) => at,
                    None => scene
                        .body_named(table, &joint::JointKeys::body)?
                        .map(|id| scene.body(id).at)
                        .unwrap_or_default(),
                };
                Arc::make_mut(&mut self.all)
                    .extend(clauses.iter().flatten().map(|&(switch, wanted)| (switch, wanted, at)));
            }
        }
        for table in body::tables(root)?.map(|(_, table)| table).chain(root.tables(&zone::TABLE)?) {
            let only_spins = table.has("spin")
                && table.value(&BodyKeys::kind)? == Some(BodyKind::Moving)
                && !table.has(BodyKeys::velocity.name);
            let is_idle = table.has(Wiring::runs_when.name) && !table.has("path") && !table.has("belt") && !only_spins;
            table.refuse_if(
                is_idle,
                &Wiring::runs_when,
                "`runs_when` has nothing to run",
                "add a `path` or a `belt`, or use `when`",
            )?;
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<WireEvent>()
    }

    fn draw_overlay(&self, canvas: &mut Canvas, frame: &DrawState) {
        self.draw_wires(canvas, &frame.view, frame.sim);
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get().map(|WireEvent::Started| SoundEffect::Whirr)
    }
}
