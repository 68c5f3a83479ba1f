//! Zones: goals, hazards, pickups, checkpoints, ladders, water, wind, camera zones and plain areas.

mod def;
mod draw;
mod draw_medium;
mod live;
mod medium;
mod query;
mod trigger;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use def::ZoneKeys;
pub(crate) use def::has_level_zones;
pub use def::{TABLE, ZoneDef, ZoneKind};
pub use live::Zone;
use serde::Serialize;
use surefoot_audio::SoundEffect;
use surefoot_controller::Surface;
use surefoot_draw::{Canvas, Effects};
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Link, Read, Section, Table, edit};
use toml_edit::DocumentMut;
pub(crate) use trigger::ZoneEvent;

use super::Part;
use super::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use super::harm::DamageKeys;
use super::lift::LiftKeys;
use crate::event::{ActorId, Event, EventKind};
use crate::scene::Scene;
use crate::scene::art::Placement;
use crate::scene::templates::{self, Makes, PlacedKeys};
use crate::sim::{Actor, Signals, Step};
use crate::view::DrawState;
use crate::world::{TemplateId, World};

#[derive(Clone, Debug, Default)]
pub struct Zones {
    listed: Arc<[Arc<ZoneDef>]>,
    templates: Arc<BTreeMap<TemplateId, Arc<ZoneDef>>>,
    /// The zones that exist now, in the order of their ids.
    all: Arc<Vec<Zone>>,
    /// Whether any zone may differ from the scene's. If none does, they need be neither moved nor hashed.
    have_changed: bool,
    /// Whether the scene has water or wind, or can create any.
    has_media: bool,
    next_id: usize,
    /// A checkpoint that was passed in the air, and that activates at the next safe landing.
    passed: Option<usize>,
    /// How many created pickups have been collected. A death takes them back, along with their creation.
    created_pickups: usize,
    /// The characters that are in water.
    wet: BTreeSet<ActorId>,
}

impl Serialize for Zones {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { listed: _, templates: _, has_media: _, all, have_changed, next_id, passed, created_pickups, wet } =
            self;
        (have_changed.then_some(all), next_id, passed, created_pickups, wet).serialize(out)
    }
}

fn object(index: usize) -> SceneObject {
    SceneObject { table: TABLE.table, index }
}

fn mark_ladder(zone: &Zone, actors: &mut [Actor], signals: &Signals) {
    let surface = if zone.is_active(signals) { Surface::Climbable } else { Surface::Ordinary };
    zone.marker
        .into_iter()
        .for_each(|ladder| actors.iter_mut().for_each(|actor| actor.character.mark(ladder, surface)));
}

impl Zones {
    fn all_mut(&mut self) -> &mut Vec<Zone> {
        self.have_changed = true;
        Arc::make_mut(&mut self.all)
    }

    pub(super) fn get_mut(&mut self, id: usize) -> Option<&mut Zone> {
        let index = self.all.binary_search_by_key(&id, |zone| zone.id).ok()?;
        self.all_mut().get_mut(index)
    }

    /// The id that the next zone to be created will have.
    pub(super) fn next_id(&self) -> usize {
        self.next_id
    }

    pub(super) fn template(&self, template: TemplateId) -> Option<&ZoneDef> {
        self.templates.get(&template).map(|def| &**def)
    }

    pub(super) fn create(&mut self, template: TemplateId, at: Point, step: &mut Step) {
        let mut zone = Zone::new(self.next_id, self.templates[&template].clone());
        if let def::Motion::Attached { body, local } = zone.def.motion {
            zone.pose = step.world.body(body).map_or(zone.pose, |body| body.pose() * local);
        }
        zone.move_to(at);
        zone.marker = (zone.def.kind == ZoneKind::Ladder).then(|| step.world.add_marker(&zone.pose, zone.def.size));
        self.next_id += 1;
        self.all_mut().push(zone);
    }

    pub(super) fn remove(&mut self, id: usize, step: &mut Step) {
        if let Some(marker) = self.get(id).and_then(|zone| zone.marker) {
            step.actors.iter_mut().for_each(|actor| actor.character.forget(marker));
            step.world.remove_marker(marker);
        }
        self.all_mut().retain(|zone| zone.id != id);
    }
}

impl Part for Zones {
    fn sections(&self) -> &'static [Section] {
        use LiftKeys as Path;
        const {
            &[
                TABLE,
                TABLE.with(DamageKeys::KEYS),
                TABLE.with(&[Path::path, Path::speed, Path::wait, Path::ease, Path::circuit]),
                TABLE.with(PlacedKeys::KEYS),
            ]
        }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        self.listed =
            root.tables(&TABLE)?.iter().map(|it| Ok(ZoneDef::read(it, None, scene)?.into())).collect::<Read<_>>()?;
        for (id, table) in templates::tables(root, Makes::Zone)? {
            Arc::make_mut(&mut self.templates).insert(id, ZoneDef::read(&table, Some(id), scene)?.into());
        }
        self.all = Arc::new(self.listed.iter().enumerate().map(|(id, def)| Zone::new(id, def.clone())).collect());
        let mut defs = self.listed.iter().chain(self.templates.values());
        self.has_media = defs.any(|def| matches!(def.kind, ZoneKind::Water | ZoneKind::Wind));
        (self.next_id, self.have_changed) = (self.all.len(), self.all.iter().any(Zone::moves));
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<ZoneEvent>()
    }

    fn build(&mut self, _: &Scene, world: &mut World) {
        for zone in Arc::make_mut(&mut self.all).iter_mut().filter(|zone| zone.def.kind == ZoneKind::Ladder) {
            zone.marker = Some(world.add_marker(&zone.pose, zone.def.size));
        }
    }

    fn begin(&mut self, _: &mut World, actors: &mut [Actor], signals: &Signals) {
        self.of_kind(ZoneKind::Ladder).for_each(|ladder| mark_ladder(ladder, actors, signals));
    }

    fn before_step(&mut self, step: &mut Step) {
        if step.signals.have_changed() || self.have_changed {
            self.begin(step.world, step.actors, step.signals);
        }
        if self.have_changed {
            let is_spent = |zone: &Zone| zone.is_taken && zone.def.kind == ZoneKind::Pickup;
            if self.all.iter().any(is_spent) {
                self.all_mut().retain(|zone| !is_spent(zone));
            }
            for zone in self.all.iter().filter(|zone| zone.moves() || zone.pose != zone.def.pose) {
                zone.marker.into_iter().for_each(|marker| step.world.move_marker(marker, &zone.pose, zone.velocity));
            }
        }
        if self.has_media {
            self.apply_media(step);
        }
    }

    fn after_step(&mut self, step: &mut Step) {
        if self.have_changed && self.all.iter().any(Zone::moves) {
            self.all_mut().iter_mut().for_each(|zone| zone.advance(step.world, step.signals));
        }
        if !self.all.is_empty() {
            self.trigger(step);
        }
    }

    fn draw_behind(&self, canvas: &mut Canvas, frame: &DrawState) {
        let behind = draw::visible(self, frame).filter(|zone| !draw::is_in_front(zone, frame));
        behind.for_each(|zone| draw::draw(canvas, frame, &zone));
    }

    fn draw_in_front(&self, canvas: &mut Canvas, frame: &DrawState) {
        draw::visible(self, frame)
            .take_while(|_| frame.sim.scene.has_heaps)
            .filter(|zone| draw::is_in_front(zone, frame))
            .for_each(|zone| draw::draw(canvas, frame, &zone));
        draw::visible(self, frame)
            .take_while(|_| self.has_media)
            .for_each(|zone| draw_medium::draw(canvas, frame, &zone));
    }

    fn placement(&self, index: usize, frame: &DrawState) -> Option<Placement> {
        draw::placement(&draw::blended(self.get(index)?, frame), frame)
    }

    fn draw_overlay(&self, canvas: &mut Canvas, frame: &DrawState) {
        draw::visible(self, frame).for_each(|zone| draw::draw_overlay(canvas, &frame.view, &zone));
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        if self.next_id > 0 {
            draw::react(event, effects);
        }
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get().map(|event| match event {
            ZoneEvent::Pickup { .. } => SoundEffect::Gem,
            ZoneEvent::Checkpoint { .. } => SoundEffect::Checkpoint,
            ZoneEvent::Splashed => SoundEffect::Splash,
        })
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const fn of(name: &'static str, kind: ZoneKind) -> PaletteEntry {
            PaletteEntry::new(TABLE.table, name, kind.default_size())
        }
        use ZoneKind::*;
        const {
            &[
                of("goal", Goal).shown(Group::Goals, "Goal", "The player wins by reaching it.").featuring(&["when"]),
                of("hazard", Hazard)
                    .shown(Group::Dangers, "Spikes", "They kill the player, or take hearts if you set their damage.")
                    .featuring(&["damage"]),
                of("pickup", Pickup).shown(Group::Goals, "Gem", "It is an extra to collect on the way."),
                of("checkpoint", Checkpoint).shown(
                    Group::Goals,
                    "Checkpoint",
                    "After a death, the player comes back here.",
                ),
                of("ladder", Ladder).shown(Group::Ground, "Ladder", "The player climbs it with up and down."),
                of("water", Water)
                    .shown(Group::Extras, "Water", "The player swims in it, and light junk floats.")
                    .featuring(&["density", "colour"]),
                of("wind", Wind)
                    .shown(Group::Extras, "Wind", "It blows the player and junk along.")
                    .with("force = [20.0, 0.0]")
                    .featuring(&["force"]),
                of("camera", Camera)
                    .shown(
                        Group::Extras,
                        "Camera zone",
                        "The view zooms while the player is in it. Players do not see it.",
                    )
                    .with("zoom = 0.7")
                    .featuring(&["zoom"]),
                of("area", Area)
                    .shown(
                        Group::Extras,
                        "Script area",
                        "It does nothing until you give it a script. Players do not see it.",
                    )
                    .featuring(&["name", "script"]),
            ]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        let def = self.listed.get(index)?;
        let (angle, name) = (def.pose.rotation.angle().to_degrees(), def.name.clone());
        Some(EditorShape { angle, name, is_resizable: true, ..EditorShape::marker(def.centre(), def.size) })
    }

    fn follow_move(&self, document: &mut DocumentMut, moved: SceneObject, shift: Vector) {
        let Some(name) = moved.body_name(document) else { return };
        let points = ZoneKeys::KEYS.iter().filter(|key| key.file.link == Some(Link::WorldPoint));
        for table in edit::tables(document, TABLE.table) {
            if edit::text_of(table, &ZoneKeys::body) == Some(&name) {
                points.clone().chain([&ZoneKeys::at]).for_each(|key| edit::map_points(table, key, |at| at + shift));
            }
        }
    }
}
