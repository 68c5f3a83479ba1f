//! Watches a simulation tick by tick, and draws it at any moment in between.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Isometry2;
use surefoot_draw::colour::{SKY, WHITE};
use surefoot_draw::{Area, Camera, Canvas, Effects, Framing, Viewport};
use surefoot_physics::{Point, Vector};

use super::camera_zone::ZoneZoom;
use super::character_sprite::{CharacterSkin, CharacterSprite, Mood};
use super::collapse::{self, Collapse};
use super::impacts::{Impact, ImpactMixer, SoundCue};
use super::overlay::{Overlay, OverlayLayers};
use super::{hearts, overlay};
use crate::event::{ActorId, Event, EventKind};
use crate::parts::handles::SceneObject;
use crate::scene::art::{DrawContext, Placement};
use crate::sim::{Actor, Hostility, PlayStatus, Simulation, index_of};
use crate::world::{Body, BodyId, BodyKind};

/// Above this zoom, in canvas units a metre, the art is only a blur, so the workbench shows plain shapes.
const MAX_ART_ZOOM: f32 = 160.0;

/// The fraction of an upright screen's spare height by which the camera rises. At 0, half of that height shows what is
/// under the ground.
const UPRIGHT_LIFT: f32 = 0.35;

/// The simulation and the view for the frame that is being drawn.
pub struct DrawState<'a> {
    pub sim: &'a Simulation,
    pub view: Viewport,
    /// The interpolation factor through the last tick, from 0 to 1.
    pub blend: f32,
    /// Whether the player has asked for reduced motion.
    pub reduced_motion: bool,
    /// Whether every layer is drawn in its place, with no parallax.
    pub is_flat: bool,
    presenter: &'a Presenter,
}

impl DrawState<'_> {
    pub fn pose(&self, body: &Body) -> Isometry2<f32> {
        self.presenter
            .before
            .get(&body.id)
            .map_or(body.pose(), |(before, _)| before.lerp_slerp(&body.pose(), self.blend))
    }

    /// The interpolated position of the feet of the actor at this index.
    pub fn feet(&self, actor: usize) -> Point {
        self.sprite(actor).feet(self.blend)
    }

    pub fn facing(&self, actor: usize) -> f32 {
        self.sprite(actor).facing()
    }

    /// An actor that the presenter has not watched yet is shown standing.
    fn sprite(&self, actor: usize) -> Cow<'_, CharacterSprite> {
        let actor = &self.sim.stage.actors[actor];
        self.presenter.sprites.get(&actor.id).map_or_else(|| Cow::Owned(CharacterSprite::of(actor)), Cow::Borrowed)
    }

    /// How much junk is on the move on screen, from 0 to 1.
    pub fn collapse(&self) -> f32 {
        self.presenter.collapse.strength
    }

    /// Simulated seconds.
    pub fn time(&self) -> f64 {
        self.sim.tick().start().0 + f64::from(self.blend * surefoot_time::DT)
    }
}

impl DrawContext for DrawState<'_> {
    fn view(&self) -> Viewport {
        self.view
    }

    fn is_flat(&self) -> bool {
        self.is_flat
    }

    fn time(&self) -> f64 {
        DrawState::time(self)
    }

    fn placement_of(&self, object: SceneObject) -> Option<Placement> {
        object.part(&self.sim.stage.parts)?.placement(object.index, self)
    }
}

/// A game mode's camera, backdrop and other drawing.
pub trait Theme {
    fn follow(&mut self, _sim: &Simulation, _events: &[Event], _effects: &mut Effects) {}

    fn framing(&self, frame: &DrawState) -> Framing;

    /// Draws everything behind the bodies.
    fn backdrop(&self, canvas: &mut Canvas, frame: &DrawState);

    /// Whether the backdrop is part of the game, so that a scene's own backdrop cannot replace it.
    fn builds_its_backdrop(&self) -> bool {
        true
    }

    /// Draws everything in front of the characters.
    fn foreground(&self, _canvas: &mut Canvas, _frame: &DrawState) {}

    fn player_mood(&self, _sim: &Simulation) -> Option<Mood> {
        None
    }

    /// The opacity of the actor at this index, from 0 to 1.
    fn actor_opacity(&self, _sim: &Simulation, _actor: usize) -> f32 {
        1.0
    }

    /// Draws the game's HUD on an image that is rendered without a window.
    fn draw_hud(&self, _canvas: &mut Canvas, _sim: &Simulation) {}

    /// The height that the overlay leaves free for the HUD at the top, in canvas units.
    fn hud_height(&self) -> f32 {
        84.0
    }

    /// Draws the mode's additions to the designer's overlay.
    fn overlay(&self, _canvas: &mut Canvas, _frame: &DrawState) {}
}

pub struct Presenter {
    pub effects: Effects,
    /// Canvas units by which the scene is shifted right, to make room for a menu.
    pub pan: f32,
    /// The sounds that junk made in the last tick.
    pub junk_sounds: Vec<SoundCue>,
    pub layers: OverlayLayers,
    /// Whether the scene is shown in the workbench, which has panels at the side and no HUD.
    pub is_in_workbench: bool,
    /// Whether the caller draws a trail, which has a mark for each of the player's presses.
    pub has_trail: bool,
    pub theme: Box<dyn Theme>,
    pub is_flat: bool,
    camera: Camera,
    /// The area that the game's camera stays inside, and the point that it must keep on screen.
    bounds: Option<(Area, Point)>,
    zone_zoom: ZoneZoom,
    impact_mixer: ImpactMixer,
    collapse: Collapse,
    sprites: BTreeMap<ActorId, CharacterSprite>,
    overlay: Overlay,
    /// Each moving body's pose and velocity before the last tick.
    before: BTreeMap<BodyId, (Isometry2<f32>, Vector)>,
}

impl Presenter {
    pub fn new(sim: &Simulation) -> Self {
        Self {
            effects: Effects::default(),
            pan: 0.0,
            junk_sounds: Vec::new(),
            layers: OverlayLayers::default(),
            is_in_workbench: false,
            has_trail: false,
            theme: sim.scene.mode.theme(sim),
            is_flat: false,
            camera: Camera::default(),
            bounds: None,
            zone_zoom: ZoneZoom::default(),
            impact_mixer: ImpactMixer::default(),
            collapse: Collapse::default(),
            sprites: sim.stage.actors.iter().map(|actor| (actor.id, CharacterSprite::of(actor))).collect(),
            overlay: Overlay::default(),
            before: BTreeMap::new(),
        }
    }

    /// Runs one tick by calling `step`, and updates the sprites and effects from the result.
    pub fn watch(&mut self, sim: &mut Simulation, step: impl FnOnce(&mut Simulation) -> Vec<Event>) -> Vec<Event> {
        self.before = sim.stage.world.moving_bodies().map(|body| (body.id, (body.pose(), body.velocity()))).collect();
        let scene = sim.scene.clone();
        let events = step(sim);
        if !Arc::ptr_eq(&scene, &sim.scene) {
            self.change_scene(sim);
        }
        self.sprites.retain(|id, _| index_of(&sim.stage.actors, *id).is_some());
        for actor in &sim.stage.actors {
            let sprite = self.sprites.entry(actor.id).or_insert_with(|| CharacterSprite::of(actor));
            sprite.follow_actor(actor);
            if actor.character.is_wall_sliding() && sim.tick().0.is_multiple_of(10) {
                let toe = Vector::x() * actor.character.facing() * actor.character.tuning().size.x / 2.0;
                self.effects.dust(actor.character.feet() + toe, 0.0);
            }
            let weight = (actor.character.tuning().mass / 60.0).min(1.0);
            for event in events.iter().filter(|event| event.actor == actor.id) {
                sprite.react(&event.kind);
                match event.kind {
                    EventKind::Dash => self.effects.dust(event.at, 0.5 * weight),
                    EventKind::Jump { .. } => self.effects.dust(event.at, 0.15 * weight),
                    EventKind::Land { speed } if speed > 4.0 => {
                        self.effects.dust(event.at, (speed / 26.0).min(1.0) * weight)
                    }
                    _ => {}
                }
            }
        }
        self.follow_junk(sim);
        self.overlay.follow(events.iter());
        events.iter().for_each(|event| sim.stage.parts.each().for_each(|part| part.react(event, &mut self.effects)));
        events.iter().for_each(|event| hearts::react(event, &mut self.effects));
        self.theme.follow(sim, &events, &mut self.effects);
        events
    }

    /// Starts afresh in the level behind a door, and keeps only the viewer's own choices.
    fn change_scene(&mut self, sim: &Simulation) {
        let old = std::mem::replace(self, Self::new(sim));
        (self.pan, self.layers, self.is_in_workbench, self.is_flat) =
            (old.pan, old.layers, old.is_in_workbench, old.is_flat);
        self.effects.reduced_motion = old.effects.reduced_motion;
    }

    /// Gives the overlay the jumps and refusals that happened before this presenter was created.
    pub fn recall<'a>(&mut self, events: impl Iterator<Item = &'a Event>) {
        self.overlay.follow(events);
    }

    /// Raises the dust and finds the sounds of the junk that is on screen.
    fn follow_junk(&mut self, sim: &Simulation) {
        let seen = self.camera.view(Vector::new(16.0, 9.0), Vector::zeros());
        let (mut impacts, mut moving) = (Vec::new(), Vec::new());
        for (&id, (_, before)) in self.before.iter().filter(|(_, (_, before))| before.norm() > collapse::MIN_SPEED) {
            let is_seen_junk = |body: &Body| body.def.kind == BodyKind::Junk && seen.sees(body.at(), 3.0);
            let Some(body) = sim.stage.world.body(id).filter(is_seen_junk) else { continue };
            impacts.extend(Impact::of(&body, *before));
            moving.push(body);
        }
        self.junk_sounds.clear();
        self.junk_sounds.extend(self.impact_mixer.mix(impacts, &mut self.effects));
        self.junk_sounds.extend(self.collapse.follow(&moving, sim.tick(), &mut self.effects));
    }

    pub fn view(&self, canvas: Vector) -> Viewport {
        let mut view =
            self.camera.view(canvas, if self.is_in_workbench { Vector::zeros() } else { self.effects.offset() });
        view.centre.x -= self.pan / view.scale;
        self.bounds.map_or(view, |(bounds, subject)| view.clamped_to(bounds, subject))
    }

    fn frame<'a>(&'a self, sim: &'a Simulation, canvas: Vector, blend: f32) -> DrawState<'a> {
        DrawState {
            sim,
            view: self.view(canvas),
            blend,
            reduced_motion: self.effects.reduced_motion,
            is_flat: self.is_flat,
            presenter: self,
        }
    }

    /// Advances the camera and the effects by `dt` seconds of real time.
    pub fn animate(&mut self, sim: &Simulation, canvas: Vector, blend: f32, dt: f32) {
        let frame = self.frame(sim, canvas, blend);
        let framing = self.theme.framing(&frame);
        let middle = |actor: &Actor| frame.feet(0) + Vector::y() * actor.character.tuning().size.y / 2.0;
        let subject = sim.stage.actors.first().map_or(framing.centre, middle);
        let framing = self.zone_zoom.apply(framing, sim, subject, canvas, dt);
        let spare_height = canvas.y / canvas.component_div(&framing.span).min() - framing.span.y;
        let framing = Framing { centre: framing.centre + Vector::y() * UPRIGHT_LIFT * spare_height, ..framing };
        self.bounds = sim.scene.art.bounds.map(|bounds| (bounds, subject));
        self.camera.follow(framing, dt);
        self.effects.advance(dt);
    }

    /// Points the camera somewhere other than where the game would, until the next `animate`.
    pub fn look_at(&mut self, framing: Framing) {
        (self.camera, self.bounds) = (Camera::default(), None);
        self.camera.follow(framing, 0.0);
    }

    pub fn draw(&self, canvas: &mut Canvas, sim: &Simulation, blend: f32, with_overlay: bool) {
        self.draw_world(canvas, sim, blend);
        if with_overlay {
            canvas.dim(overlay::DIMMING);
            self.draw_overlay(canvas, sim, blend);
        }
    }

    pub fn shows_shapes_only(&self, canvas: Vector) -> bool {
        self.is_in_workbench && self.view(canvas).scale > MAX_ART_ZOOM
    }

    /// Draws everything except the overlay.
    pub fn draw_world(&self, canvas: &mut Canvas, sim: &Simulation, blend: f32) {
        let frame = self.frame(sim, canvas.size, blend);
        if self.shows_shapes_only(canvas.size) {
            return overlay::draw_shapes_only(canvas, &frame, &frame.view);
        }
        let art = &sim.scene.art;
        if !art.has_backdrop() || self.theme.builds_its_backdrop() {
            self.theme.backdrop(canvas, &frame);
        }
        art.draw_behind(canvas, &frame);
        sim.stage.parts.each().for_each(|part| part.draw_behind(canvas, &frame));
        sim.stage.parts.each().for_each(|part| part.draw(canvas, &frame));
        // The player is drawn last, and so in front.
        for (index, actor) in sim.stage.actors.iter().enumerate().rev() {
            let (sprite, opacity) =
                (frame.sprite(index), self.theme.actor_opacity(sim, index) * hearts::opacity(actor, &frame));
            if actor.is_waiting || opacity <= 0.0 {
                continue;
            }
            let is_player = actor.is_player();
            let dying = matches!(sim.progress.status, PlayStatus::Dying { .. }).then_some(Mood::Stunned);
            let mood = dying
                .or(self.theme.player_mood(sim))
                .filter(|_| is_player)
                .or((actor.hostility == Hostility::KnockedOut).then_some(Mood::Stunned));
            let is_player_lookalike = !is_player && CharacterSkin::of(actor) == CharacterSkin::Hoarder;
            let tint = if is_player_lookalike { SKY } else { WHITE }.faded(opacity);
            sprite.draw_as(art.sheet(&actor.name), canvas, &frame.view, sprite.feet(blend), mood, tint);
        }
        art.draw_in_front(canvas, &frame);
        self.theme.foreground(canvas, &frame);
        self.effects.draw(canvas, &frame.view);
        hearts::draw(canvas, &frame);
        sim.stage.parts.each().for_each(|part| part.draw_in_front(canvas, &frame));
    }

    pub fn draw_overlay(&self, canvas: &mut Canvas, sim: &Simulation, blend: f32) {
        let frame = self.frame(sim, canvas.size, blend);
        self.theme.overlay(canvas, &frame);
        sim.stage.parts.each().for_each(|part| part.draw_overlay(canvas, &frame));
        self.overlay.draw(
            canvas,
            &frame,
            &self.layers,
            (!self.is_in_workbench).then(|| self.theme.hud_height()),
            self.has_trail,
        );
    }
}
