//! Bodies that appear and vanish: with a switch, on the beat, or by crumbling under a character.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_audio::SoundEffect;
use surefoot_draw::colour::{INK, STEEL, TEAL, WOOD_LIGHT};
use surefoot_draw::{Canvas, Effects};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::TIME;
use surefoot_schema::{Read, Section, Table, keys};
use surefoot_time::{Beats, Seconds, Tick};

use super::body::{PerBody, decoration};
use super::handles::{Group, PaletteEntry};
use super::rhythm::Pattern;
use super::wiring::Wiring;
use super::{Part, body, wiring};
use crate::event::{CrumblingName, Event, EventKind, HappensTo, Who};
use crate::scene::Scene;
use crate::sim::{Actor, Signals, Step, SwitchCondition};
use crate::view::DrawState;
use crate::world::{BodyId, World};

keys! {
    #[derive(Clone, Debug)]
    struct Crumbling {
        /// The body crumbles away this long after a character first stands on it.
        breaks_after: Option<Seconds> = None, within(TIME).unit("s").for_kinds(&["fixed", "moving"]).labelled("Crumbles after");
        /// The body returns this long after it has crumbled, once there is room for it. By default, it never returns.
        returns_after: Option<Seconds> = None, within(TIME).unit("s").labelled("Comes back after");
    }
}

keys! {
    #[allow(dead_code)]
    struct Blinking {
        /// A repeating pattern with one symbol for each beat of the scene's `bpm`. The body is present on each `x`, and
        /// absent on each `.`.
        on_beats: Option<String> = None, example("\"xx..\"").labelled("Present on beats");
    }
}

/// How long blinking ground signals that it is about to appear. Its countdown to vanishing lasts twice as long.
const WARNING: Beats = Beats(1.0);

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
enum PresenceEvent {
    Cracked { body: CrumblingName },
    Crumbled { body: CrumblingName },
}

impl HappensTo for PresenceEvent {
    fn happens_to(&self) -> Who {
        Who::Player
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Damage {
    Cracked { until: Tick },
    Broken { until: Option<Tick> },
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Presence {
    #[serde(skip)]
    wired: PerBody<Option<SwitchCondition>>,
    #[serde(skip)]
    crumbling: PerBody<Crumbling>,
    #[serde(skip)]
    blinking: PerBody<Pattern>,
    damaged: BTreeMap<BodyId, Damage>,
    /// The bodies that are due to reappear, but have had no room yet.
    waiting: BTreeSet<BodyId>,
}

impl Presence {
    /// The bodies that come and go by themselves: on the beat, or by returning after they have crumbled.
    pub fn periodic(&self) -> impl Iterator<Item = BodyId> {
        let returning = self.damaged.iter().filter(|(_, damage)| matches!(damage, Damage::Broken { until: Some(_) }));
        self.blinking.ids().chain(returning.map(|(id, _)| *id))
    }

    pub(crate) fn crumbles(&self, id: BodyId) -> bool {
        self.crumbling.contains(id)
    }

    fn review(&mut self, id: BodyId, world: &mut World, signals: &Signals, clock: Tick) {
        let is_due = self.blinking.get(id).is_none_or(|pattern| pattern.is_active_at(clock));
        let is_whole = !matches!(self.damaged.get(&id), Some(Damage::Broken { .. }));
        if !(is_whole && is_due && self.wired.get(id).is_none_or(|when| signals.satisfy(when))) {
            self.waiting.remove(&id);
            world.hide(id);
        } else if world.body(id).is_none() {
            self.waiting.insert(id);
        }
    }
}

impl Part for Presence {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(Crumbling::KEYS), body::TABLE.with(Blinking::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            let when = wiring::condition(&table, &Wiring::when, scene)?.filter(|_| !table.has("path"));
            self.wired.set(id, when.map(Some));
            self.blinking.set(id, Pattern::read(&table, &Blinking::on_beats, scene)?);
            let crumbling = Crumbling::read(&table)?;
            let is_whole = crumbling.returns_after.is_some() && crumbling.breaks_after.is_none();
            table.refuse_if(
                is_whole,
                &Crumbling::returns_after,
                "a body that never breaks cannot return",
                "add `breaks_after`",
            )?;
            self.crumbling.set(id, crumbling.breaks_after.map(|_| crumbling));
            if self.crumbling.contains(id) || self.blinking.contains(id) {
                scene.body_mut(id).is_safe_ground = false;
            }
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<PresenceEvent>()
    }

    fn begin(&mut self, world: &mut World, _: &mut [Actor], signals: &Signals) {
        // Resting junk has no rigid body to disable, so these bodies are never allowed to rest.
        let changing = Vec::from_iter(self.wired.ids().chain(self.blinking.ids()));
        changing.iter().copied().chain(self.crumbling.ids()).for_each(|id| _ = world.keep_awake(id));
        changing.into_iter().for_each(|id| self.review(id, world, signals, Tick(0)));
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, step: &mut Step) {
        let has_keys = [self.wired.copy(template, id).is_some(), self.blinking.copy(template, id).is_some()];
        if self.crumbling.copy(template, id).is_some() || has_keys.contains(&true) {
            step.world.keep_awake(id);
            self.review(id, step.world, step.signals, step.clock);
        }
    }

    fn body_removed(&mut self, id: BodyId) {
        self.wired.remove(id);
        self.crumbling.remove(id);
        self.blinking.remove(id);
        self.damaged.remove(&id);
    }

    fn before_step(&mut self, step: &mut Step) {
        if step.signals.have_changed() {
            self.wired.clone().ids().for_each(|id| self.review(id, step.world, step.signals, step.clock));
        }
        let last = Tick(step.clock.0.saturating_sub(1));
        for (id, _) in
            self.blinking.clone().iter().filter(|(_, it)| it.is_active_at(step.clock) != it.is_active_at(last))
        {
            self.review(id, step.world, step.signals, step.clock);
        }
        let is_due = |_: &_, damage: &mut Damage| match *damage {
            Damage::Cracked { until } | Damage::Broken { until: Some(until) } => until <= step.clock,
            Damage::Broken { until: None } => false,
        };
        for (id, damage) in self.damaged.extract_if(.., is_due).collect::<Vec<_>>() {
            if let Damage::Cracked { .. } = damage {
                let until =
                    self.crumbling[&id].returns_after.map(|time| Tick(step.clock.0 + time.nearest_tick().0.max(1)));
                self.damaged.insert(id, Damage::Broken { until });
                if let Some((body, at)) = step.world.body(id).map(|body| (body.def.name.clone(), body.at())) {
                    step.report(EventKind::own(PresenceEvent::Crumbled { body: CrumblingName(body) }), at);
                }
            }
            self.review(id, step.world, step.signals, step.clock);
        }
        self.waiting.retain(|id| !step.world.bring_back(*id));
    }

    fn after_step(&mut self, step: &mut Step) {
        let standing = step.actors.iter().filter(|actor| !self.crumbling.is_empty() && actor.character.is_grounded());
        // Every body under the feet cracks. Otherwise a character could stand for ever across two of them.
        let touches = standing.flat_map(|actor| step.world.touches(actor.character.collider(), 0.01));
        let floors = touches.filter(|touch| touch.normal.y < -0.5).filter_map(|touch| touch.other.body);
        for (id, body, at) in floors.map(|body| (body.id, body.def.name.clone(), body.at())).collect::<Vec<_>>() {
            if let Some(time) =
                self.crumbling.get(id).and_then(|it| it.breaks_after).filter(|_| !self.damaged.contains_key(&id))
            {
                self.damaged.insert(id, Damage::Cracked { until: Tick(step.clock.0 + time.nearest_tick().0) });
                step.report(EventKind::own(PresenceEvent::Cracked { body: CrumblingName(body) }), at);
            }
        }
    }

    /// Draws a dashed outline where an absent body may reappear.
    fn draw_behind(&self, canvas: &mut Canvas, DrawState { sim, view, .. }: &DrawState) {
        let stage = &sim.stage;
        let returning = self.damaged.iter().filter(|(_, damage)| matches!(damage, Damage::Broken { until: Some(_) }));
        for id in self.wired.ids().chain(self.blinking.ids()).chain(returning.map(|(id, _)| *id)) {
            let Some(def) = stage.world.def_of(id) else { continue };
            if view.sees(def.at, def.shape.radius())
                && stage.world.body(id).is_none()
                && body::shows_guides(id, sim, canvas)
            {
                let corners =
                    view.points(&nalgebra::Isometry2::new(def.at.coords, def.angle.to_radians()), &def.shape.outline);
                corners
                    .iter()
                    .zip(corners.iter().cycle().skip(1))
                    .for_each(|(from, to)| canvas.dashes(*from, *to, 2.0, STEEL.faded(0.5)));
                if let Some(Beats(left)) = self.blinking.get(id).map(|it| it.time_until_change(stage.clock, WARNING)) {
                    canvas.fill(corners, TEAL.faded(0.45 * (1.0 - (left / WARNING.0) as f32)));
                }
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        // A bar along a blinking body shrinks during its last two beats.
        for (body, _, pattern) in decoration::visible(&self.blinking, frame) {
            let ([low, high], whole) = (body.bounds(), WARNING * 2.0);
            let fraction = (pattern.time_until_change(frame.sim.stage.clock, whole).0 / whole.0) as f32;
            let (middle, reach) =
                (Point::new(low.x.midpoint(high.x), high.y - 0.16), Vector::x() * 0.46 * (high.x - low.x));
            for (fraction, width, colour) in [(1.0, 0.2, INK), (fraction, 0.11, TEAL)] {
                let ends = [middle - reach * fraction, middle + reach * fraction].map(|end| frame.view.point(end));
                canvas.line(ends.into(), width * frame.view.scale, colour);
            }
        }
        for (body, pose, _) in decoration::visible(&self.crumbling, frame) {
            let [low, high] = body.bounds();
            let (depth, width) =
                ((high.y - low.y).min(0.7), if self.damaged.contains_key(&body.id) { 0.09 } else { 0.04 });
            for (index, (place, _)) in
                decoration::along_edges(&body, &pose, frame, 0.55, 0.0, |out| out.y > 0.5).into_iter().enumerate()
            {
                let side = if index % 2 == 0 { 0.1 } else { -0.1 };
                let crack = [[0.0, 0.0], [side, -0.3], [-0.6 * side, -0.55], [side, -0.95]]
                    .map(|[x, y]| Point::new(x, y * depth));
                canvas.line(frame.view.points(&place, &crack), width * frame.view.scale, INK);
            }
        }
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        match event.kind.get() {
            Some(PresenceEvent::Cracked { .. }) => effects.dust(event.at, 0.3),
            Some(PresenceEvent::Crumbled { .. }) => effects.burst(event.at, WOOD_LIGHT, 22, 6.0),
            None => {}
        }
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        Some(if let PresenceEvent::Cracked { .. } = event.kind.get()? {
            SoundEffect::Crack
        } else {
            SoundEffect::Crash
        })
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::new(body::TABLE.table, "fixed", [1.5, 0.5])
                .shown(Group::Ground, "Crumbling", "It breaks under the player, and comes back later.")
                .with("breaks_after = 0.5\nreturns_after = 3.0")
                .featuring(&["breaks_after", "returns_after"])]
        }
    }
}
