//! The workbench's camera: it zooms, pans, and moves only as far as it must to keep the player in sight.

use egui::{PointerButton, Response, Ui};
use surefoot_draw::colour::{CREAM, STEEL};
use surefoot_draw::{Align, Area, Canvas, Framing, Viewport};
use surefoot_engine::PLAYER;
use surefoot_physics::{Point, Vector};

use super::style;
use crate::session::Session;

/// The viewport's default height, in metres.
const DEFAULT_HEIGHT: f32 = 9.0;
/// The viewport's height when fully zoomed in, in metres.
const MIN_HEIGHT: f32 = 0.25;
/// The viewport's height when fully zoomed out, in metres.
const MAX_HEIGHT: f32 = 80.0;
/// The viewport's height after "Zoom to the feet", in metres.
const FEET_HEIGHT: f32 = 0.7;

/// The zoom factor for one notch of the wheel. Raising it zooms faster, but more coarsely.
const ZOOM_PER_NOTCH: f32 = 1.25;

/// Zooming in farther from the feet than this fraction of the height stops following. Raising it pulls the camera back
/// to the player when the user zooms in on something else.
const FOLLOW_ZOOM_RADIUS: f32 = 0.3;

/// Where the feet are kept, relative to the viewport's centre, as fractions of its size.
const FOLLOW_OFFSET: Vector = Vector::new(0.08, -0.12);
/// How far the feet may move before the camera follows, as fractions of the viewport. Lowering it moves the camera
/// more.
const DEAD_ZONE: Vector = Vector::new(0.17, 0.22);

/// `FOLLOW_OFFSET` for a runner, who is kept farther left to show what is coming.
const RUNNER_FOLLOW_OFFSET: Vector = Vector::new(-0.2, -0.12);

pub(super) struct WorkbenchCamera {
    pub follows: bool,
    centre: Point,
    height: f32,
    /// Where the player was last seen.
    feet: Point,
    /// Whether the next update ignores the dead zone, and puts the feet at the follow offset.
    recentres: bool,
}

impl WorkbenchCamera {
    pub fn on(session: &mut Session, canvas: Vector) -> Self {
        session.presenter.animate(&session.sim, canvas, 1.0, 0.0);
        let seen = session.presenter.view(canvas).world();
        let height = if session.scene.player.is_some() { DEFAULT_HEIGHT / 13.0 * seen.size().y } else { seen.size().y };
        Self { follows: true, centre: seen.centre(), height, feet: seen.centre(), recentres: true }
    }

    pub fn view(&self, viewport: Vector) -> Viewport {
        Viewport {
            centre: self.centre,
            scale: viewport.y / self.height,
            area: Area::new(0.0, 0.0, viewport.x, viewport.y),
        }
    }

    pub fn show_feet(&mut self) {
        (self.height, self.follows, self.recentres) = (FEET_HEIGHT, true, true);
    }

    /// Shows all of `area`, in a viewport of about this size.
    pub fn frame(&mut self, area: Area, viewport: Vector) {
        let height = area.size().y.max(area.size().x * viewport.y / viewport.x);
        (self.centre, self.height, self.follows) = (area.centre(), height.clamp(MIN_HEIGHT, MAX_HEIGHT), false);
    }

    pub fn centre_on(&mut self, centre: Point) {
        (self.centre, self.follows) = (centre, false);
    }

    /// Pans by this many times the viewport's height.
    pub fn pan(&mut self, heights: Vector) {
        if heights != Vector::zeros() {
            self.centre_on(self.centre + heights * self.height);
        }
    }

    pub fn reset(&mut self) {
        (self.height, self.follows, self.recentres) = (DEFAULT_HEIGHT, true, true);
    }

    /// Zooms about the pointer, and pans. The left button pans only if it `may_drag`.
    pub fn handle_pointer(&mut self, ui: &Ui, response: &Response, viewport: Vector, may_drag: bool) {
        if let Some(pointer) = response.hover_pos() {
            let pivot = self.view(viewport).to_world(Point::new(pointer.x, pointer.y));
            let height = (self.height / ZOOM_PER_NOTCH.powf(style::wheel(ui, response))).clamp(MIN_HEIGHT, MAX_HEIGHT);
            if height != self.height {
                self.follows &= height > self.height || (pivot - self.feet).norm() < FOLLOW_ZOOM_RADIUS * self.height;
                (self.centre, self.height) = (pivot + (self.centre - pivot) * height / self.height, height);
            }
        }
        let drag = response.drag_delta();
        if drag != egui::Vec2::ZERO && (may_drag || !response.dragged_by(PointerButton::Primary)) {
            self.centre += Vector::new(-drag.x, drag.y) / self.view(viewport).scale;
            self.follows = false;
        }
    }

    /// Aims the session's camera, and advances its particle effects by `dt` simulated seconds.
    pub fn aim(&mut self, session: &mut Session, viewport: Vector, blend: f32, dt: f32) {
        let span = viewport * self.height / viewport.y;
        if let Some(player) = session.sim.character_state(PLAYER).filter(|_| self.follows) {
            let feet = player.at + player.velocity * (blend.clamp(0.0, 2.0) - 1.0) * surefoot_time::DT;
            self.feet = feet;
            let is_own_player = session.scene.mode.has_own_player();
            let (offset, dead_zone) = if is_own_player {
                (RUNNER_FOLLOW_OFFSET, Vector::new(0.0, DEAD_ZONE.y))
            } else {
                (FOLLOW_OFFSET, DEAD_ZONE)
            };
            let dead_zone =
                if std::mem::take(&mut self.recentres) { Vector::zeros() } else { dead_zone.component_mul(&span) };
            let ideal = feet - offset.component_mul(&span);
            self.centre = self.centre.sup(&(ideal - dead_zone)).inf(&(ideal + dead_zone));
        }
        session.presenter.is_in_workbench = true;
        session.presenter.effects.advance(dt);
        session.presenter.look_at(Framing { centre: self.centre, span, lag: Vector::zeros() });
    }

    /// Draws the camera's key hints and a scale bar, in the lower corners.
    pub fn draw_ruler(&self, canvas: &mut Canvas, is_making: bool) {
        let scale = self.view(canvas.size).scale;
        let hint = match () {
            () if is_making => "wheel: zoom,  arrows or right drag: pan,  F: find the player",
            () if self.follows => "wheel: zoom,  drag: pan",
            () => "wheel: zoom,  drag: pan,  F: follow the player",
        };
        canvas.caption(hint, Point::new(10.0, canvas.size.y - 15.0), 12.0, Align::Left, CREAM.mixed(STEEL, 0.5));
        let lengths = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];
        let metres = lengths.into_iter().find(|metres| metres * scale >= 36.0).unwrap_or(30.0);
        let (right, up) = (Point::from(canvas.size) - Vector::new(16.0, 14.0), Vector::y() * -5.0);
        let left = right - Vector::x() * metres * scale;
        canvas.line(vec![left + up, left, right, right + up], 1.5, CREAM);
        let text = if metres < 1.0 { format!("{:.0} cm", metres * 100.0) } else { format!("{metres} m") };
        canvas.caption(text, left + Vector::new(-8.0, -3.0), 13.0, Align::Right, CREAM);
    }
}
