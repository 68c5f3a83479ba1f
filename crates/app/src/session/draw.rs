//! Drawing a session's world and its overlay.

use surefoot_draw::{Canvas, msg};
use surefoot_engine::sim::InputSource;
use surefoot_engine::view::overlay::{DIMMING, OverlayLayer, OverlayLayers};

use super::{Purpose, Session};
use crate::Context;
use crate::editor::draw_trail;
use crate::menu::draw_remark;

impl Session {
    pub fn draw(&mut self, context: &mut Context) {
        self.draw_at(context, self.blend());
    }

    /// Draws the moment `blend` of the way through the last tick, through the game's camera.
    pub fn draw_at(&mut self, context: &mut Context, blend: f32) {
        self.presenter.effects.reduced_motion = context.saves.settings.reduced_motion;
        self.presenter.animate(&self.sim, context.canvas.size, blend, context.dt.min(0.1));
        self.presenter.draw_world(&mut context.canvas, &self.sim, blend);
        if context.launch.overlay && !self.is_background {
            context.canvas.dim(DIMMING);
            self.draw_overlay(&mut context.canvas, blend, context.saves.settings.layers.clone(), false);
        }
    }

    pub fn draw_overlay(&mut self, canvas: &mut Canvas, blend: f32, layers: OverlayLayers, is_paused: bool) {
        let view = self.presenter.view(canvas.size);
        if layers.has(OverlayLayer::Trail) {
            draw_trail(canvas, &view, &self.timeline, self.sim.tick());
        }
        if layers.has(OverlayLayer::Forecast) {
            self.forecast.update(&self.sim, &self.timeline, is_paused);
            self.forecast.draw(canvas, &view);
        }
        (self.presenter.has_trail, self.presenter.layers) = (layers.has(OverlayLayer::Trail), layers);
        self.presenter.draw_overlay(canvas, &self.sim, blend);
        if self.presenter.layers.has(OverlayLayer::Cost) {
            // In a game, the HUD and the overlay's cards are at the top.
            let top = if self.presenter.is_in_workbench { 10.0 } else { canvas.size.y - 190.0 };
            self.costs.draw(canvas, top, &self.sim);
        }
    }

    /// Tells the player if a bot or recorded input is playing. `recorded` is the message for recorded input.
    pub fn draw_pilot_remark(&self, canvas: &mut Canvas, recorded: &str) {
        match self.input_source {
            Some(InputSource::RecordedInput(_)) => draw_remark(canvas, recorded),
            Some(InputSource::Bot(_)) => draw_remark(canvas, msg("The bot is playing. Move to take over.")),
            None => {}
        }
    }

    /// Tells the player if the run is not scored. A run by a bot or recorded input has its own message.
    pub fn draw_practice_remark(&self, canvas: &mut Canvas) {
        if !self.is_scored && self.input_source.is_none() && !self.sim.is_over() && self.purpose == Purpose::Game {
            draw_remark(canvas, msg("Practice: this run is not scored"));
        }
    }
}
