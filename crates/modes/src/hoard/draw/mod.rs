//! Draws Hoard: a tall house in cross-section, and the warnings that tell the player what is coming.

mod danger;
mod digging;
mod event_effects;
mod house;
pub mod hud;
mod loot;
mod spacing;
mod storeys;

use event_effects::EventEffects;
use surefoot_draw::colour::{CREAM, MUSTARD};
use surefoot_draw::{Canvas, Effects, Framing};
use surefoot_engine::event::Event;
use surefoot_engine::sim::Simulation;
use surefoot_engine::view::character_sprite::Mood;
use surefoot_engine::view::{CameraHeight, DrawState, Theme};
use surefoot_physics::{Point, Vector};
use surefoot_time::Tick;

use super::Hoard;

/// The view's height in metres. With more, everything is smaller and junk may be seen to appear.
const VIEW_HEIGHT: f32 = 12.5;

/// The widest room, in metres, that is shown whole. A wider one scrolls sideways.
const MAX_VIEW_WIDTH: f32 = 20.0;

/// Metres from the player's ground up to the view's centre. With less, falling junk comes into view later.
const CAMERA_OFFSET: f32 = 2.3;

/// The most ground that is shown under the room, in metres.
const MAX_GROUND_SHOWN: f32 = 1.6;

/// The highest jump, in metres, that does not move the camera. With less, the camera bobs on every jump.
const CAMERA_DEAD_ZONE: f32 = 2.6;

struct HoardTheme {
    camera_height: CameraHeight,
    event_effects: EventEffects,
    /// The starting height of the player's storey, and the tick on which the player reached it.
    storey: Option<(f32, Tick)>,
}

pub(super) fn theme(sim: &Simulation) -> Box<dyn Theme> {
    Box::new(HoardTheme {
        camera_height: CameraHeight::new(sim.player().map_or(0.0, |player| player.start.y), CAMERA_DEAD_ZONE),
        event_effects: EventEffects::default(),
        storey: None,
    })
}

impl Theme for HoardTheme {
    fn follow(&mut self, sim: &Simulation, events: &[Event], effects: &mut Effects) {
        let Some(hoard) = Hoard::of(sim) else { return };
        match sim.player() {
            Some(player) => self.camera_height.follow(player.character_state(), &sim.stage.world),
            None => {
                self.camera_height =
                    CameraHeight::new(hoard.skyline.rest_height(0.0, MAX_VIEW_WIDTH) - CAMERA_OFFSET, CAMERA_DEAD_ZONE)
            }
        }
        if let Some(player) = sim.player().filter(|_| hoard.is_blasting()) {
            effects.burst(
                player.character.feet(),
                if sim.tick().0.is_multiple_of(2) { MUSTARD } else { CREAM },
                2,
                3.0,
            );
        }
        let storey = hoard.storey().map(|storey| (storey.from, sim.tick()));
        self.storey = self.storey.filter(|known| storey.is_some_and(|now| now.0 == known.0)).or(storey);
        digging::emit_trails(sim, hoard, effects);
        self.event_effects.follow(events, effects);
    }

    fn framing(&self, drawn: &DrawState) -> Framing {
        let half_width = Hoard::of(drawn.sim).map_or(0.0, |hoard| hoard.room.half_width);
        let scroll_range = (half_width - MAX_VIEW_WIDTH / 2.0).max(0.0);
        let x = drawn.sim.player().map_or(0.0, |_| drawn.feet(0).x.clamp(-scroll_range, scroll_range));
        Framing {
            centre: Point::new(
                x,
                (self.camera_height.level() - self.camera_height.lead + CAMERA_OFFSET)
                    .max(VIEW_HEIGHT / 2.0 - MAX_GROUND_SHOWN),
            ),
            span: Vector::new(2.0 * (half_width - scroll_range) + 2.5, VIEW_HEIGHT),
            lag: Vector::new(0.3, 0.45),
        }
    }

    fn backdrop(&self, canvas: &mut Canvas, drawn: &DrawState) {
        let Some(hoard) = Hoard::of(drawn.sim) else { return };
        house::draw(canvas, drawn, hoard);
        danger::draw_beams(canvas, drawn, hoard);
        storeys::draw_ledges(canvas, drawn, hoard);
    }

    fn foreground(&self, canvas: &mut Canvas, drawn: &DrawState) {
        let Some(hoard) = Hoard::of(drawn.sim) else { return };
        house::draw_depth(canvas, &drawn.view, hoard);
        loot::draw(canvas, drawn, hoard);
        danger::draw_warnings(canvas, drawn, hoard);
        self.event_effects.draw(canvas, &drawn.view);
        house::keep_banners_inside(canvas, &drawn.view, hoard);
        self.storey.into_iter().for_each(|(_, since)| storeys::draw_name(canvas, drawn, hoard, since));
        danger::draw_player_status(canvas, drawn, hoard);
    }

    fn draw_hud(&self, canvas: &mut Canvas, sim: &Simulation) {
        hud::draw(canvas, sim, surefoot_draw::msg("Score"), hud::Standing::FirstClimb);
    }

    fn hud_height(&self) -> f32 {
        154.0
    }

    fn actor_opacity(&self, sim: &Simulation, actor: usize) -> f32 {
        Hoard::of(sim).map_or(1.0, |hoard| digging::opacity(sim, hoard, actor))
    }

    fn player_mood(&self, sim: &Simulation) -> Option<Mood> {
        let hoard = Hoard::of(sim)?;
        let stunned = (hoard.is_stunned() || hoard.is_over()).then_some(Mood::Stunned);
        hoard.is_blasting().then_some(Mood::Blasting).or(stunned)
    }
}

#[cfg(test)]
mod tests {
    use surefoot_draw::{DrawCommand, Sprite};
    use surefoot_engine::sim::Run;
    use surefoot_engine::view::Presenter;

    use super::*;
    use crate::LOADER;

    /// The drawing commands after `seconds` of a built-in scene.
    fn marks(scene: &str, seconds: f64) -> Vec<DrawCommand> {
        let mut run = Run::new(LOADER.load(crate::test_files().built_in(scene)).unwrap().into()).unwrap();
        while run.sim.tick().end().0 < seconds && run.advance().is_some() {}
        let (mut presenter, mut canvas) = (Presenter::new(&run.sim), Canvas::new(Vector::new(1280.0, 720.0)));
        presenter.animate(&run.sim, canvas.size, 1.0, 1.0);
        presenter.draw(&mut canvas, &run.sim, 1.0, false);
        canvas.commands
    }

    #[test]
    fn the_countdown_shows_its_seconds() {
        let says = |seconds, wanted: &str| {
            marks("hoard/buried.toml", seconds)
                .iter()
                .any(|mark| matches!(mark, DrawCommand::Text(text) if text.text == wanted))
        };
        assert_eq!([says(0.2, "5"), says(1.0, "5"), says(5.0, "1")], [false, true, true]);
    }

    #[test]
    fn junk_is_drawn_before_it_is_dropped() {
        let is_junk = |sprite: &Sprite| {
            surefoot_engine::world::JUNK_KINDS
                .iter()
                .any(|kind| Sprite::named(&format!("junk/{}", kind.name)) == *sprite)
        };
        let shows_junk = |seconds| {
            marks("hoard.toml", seconds)
                .iter()
                .any(|mark| matches!(mark, DrawCommand::Sprite { sprite, .. } if is_junk(sprite)))
        };
        assert_eq!([shows_junk(0.2), shows_junk(1.0)], [false, true]);
    }
}
