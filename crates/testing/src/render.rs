//! Renders a run to images without a window, through the game's own camera.

use std::sync::Arc;

use resvg::tiny_skia::Pixmap;
use surefoot_draw::raster::Rasteriser;
use surefoot_draw::{Canvas, Framing, Viewport};
use surefoot_engine::event::Event;
use surefoot_engine::game::Look;
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Run, Simulation};
use surefoot_engine::view::Presenter;
use surefoot_physics::{Point, Vector};
use surefoot_schema::SceneError;
use surefoot_time::{DT, Seconds, Tick};

/// Metres of margin around a framed region.
const MARGIN: f32 = 2.0;

/// The most metres that a view spans on each axis. Raising it fits larger levels, but the backdrop takes longer to
/// draw.
const MAX_VIEW_SPAN: f32 = 1_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraTarget {
    /// Follows the action, as the window's camera does.
    Follow,
    WholeLevel,
    /// Centres a close view on this point.
    At(Point),
    /// Frames the box with these minimum and maximum corners.
    Between([Point; 2]),
}

#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    /// The width and height of the image.
    pub pixels: [u16; 2],
    /// Whether to draw the debug overlay.
    pub overlay: bool,
    pub camera: CameraTarget,
}

/// Plays a scene, and draws any moment of it with the software rasteriser.
pub struct OffscreenRenderer {
    pub(crate) run: Run,
    presenter: Presenter,
    rasteriser: Rasteriser,
    look: Look,
    pub(crate) options: RenderOptions,
    whole_level: Framing,
    /// The fraction of the last tick, from 0 to 1, to which drawing interpolates.
    blend: f32,
}

impl OffscreenRenderer {
    pub fn new(scene: Arc<Scene>, options: RenderOptions) -> Result<Self, SceneError> {
        let (look, run) = (Look::around(&scene.source.location)?.unwrap_or_default(), Run::new(scene)?);
        let (presenter, whole_level) = (Presenter::new(&run.sim), frame_everything(&run.sim));
        let mut renderer =
            Self { run, presenter, rasteriser: Rasteriser::default(), look, options, whole_level, blend: 1.0 };
        renderer.animate();
        Ok(renderer)
    }

    pub fn sim(&self) -> &Simulation {
        &self.run.sim
    }

    /// Runs one tick, or returns `None` if the run is over.
    pub fn advance(&mut self) -> Option<Vec<Event>> {
        if self.run.is_over() {
            return None;
        }
        let Run { sim, input_source, .. } = &mut self.run;
        let input = input_source.input(sim);
        let events = self.presenter.watch(sim, |sim| sim.step_through_doors(input));
        self.blend = 1.0;
        self.animate();
        Some(events)
    }

    /// Runs until `time`. Returns false if the run ends before then.
    pub fn seek(&mut self, time: Seconds) -> bool {
        let tick = time.last_tick();
        while self.sim().tick() < tick && self.advance().is_some() {}
        let is_reached = self.sim().tick() >= tick;
        if is_reached && tick > Tick(0) {
            self.blend = ((time - tick.start()).0 as f32 / DT).clamp(0.0, 1.0);
        }
        is_reached
    }

    pub fn frame(&mut self) -> Result<Pixmap, SceneError> {
        self.frame_with(|_, _| {})
    }

    /// Draws the current frame, and then lets `draw_extra` draw over it.
    fn frame_with(&mut self, draw_extra: impl FnOnce(&mut Canvas, &Viewport)) -> Result<Pixmap, SceneError> {
        self.presenter.is_flat = matches!(self.options.camera, CameraTarget::WholeLevel | CameraTarget::Between(_));
        match self.options.camera {
            CameraTarget::Follow => {}
            CameraTarget::WholeLevel => self.presenter.look_at(self.whole_level),
            CameraTarget::Between([low, high]) => self.presenter.look_at(frame_box(low, high)),
            CameraTarget::At(centre) => {
                self.presenter.look_at(Framing { centre, span: Vector::repeat(12.0), lag: Vector::zeros() })
            }
        }
        let mut canvas = self.blank();
        self.presenter.draw(&mut canvas, &self.run.sim, self.blend, self.options.overlay);
        self.presenter.theme.draw_hud(&mut canvas, &self.run.sim);
        let view = self.presenter.view(canvas.size);
        draw_extra(&mut canvas, &view);
        self.rasteriser.paint(&canvas).ok_or_else(|| SceneError::plain("the image is too large to draw"))
    }

    pub fn png(&mut self) -> Result<Vec<u8>, SceneError> {
        self.png_with(|_, _| {})
    }

    pub fn png_with(&mut self, draw_extra: impl FnOnce(&mut Canvas, &Viewport)) -> Result<Vec<u8>, SceneError> {
        self.frame_with(draw_extra)?
            .encode_png()
            .map_err(|error| SceneError::plain(format!("cannot make the PNG: {error}")))
    }

    fn blank(&self) -> Canvas {
        self.look.apply(Canvas::new(self.options.pixels.map(f32::from).into()))
    }

    fn animate(&mut self) {
        self.presenter.animate(&self.run.sim, self.blank().size, 1.0, DT);
    }
}

fn frame_everything(sim: &Simulation) -> Framing {
    if let Some(bounds) = sim.scene.art.bounds {
        return Framing {
            centre: bounds.centre(),
            span: bounds.size().map(|side| side.min(MAX_VIEW_SPAN)),
            lag: Vector::zeros(),
        };
    }
    let corners =
        sim.stage.world.bodies().flat_map(|body| body.def.shape.outline.iter().map(move |corner| body.pose() * corner));
    let heads = sim.stage.actors.iter().map(|actor| actor.start + actor.character.tuning().size.y * Vector::y());
    let boxes = corners.chain(heads).map(|point| (point, point));
    let (min, max) = boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default();
    frame_box(min, max)
}

fn frame_box(min: Point, max: Point) -> Framing {
    let span = (max - min).map(|side| (side + 2.0 * MARGIN).min(MAX_VIEW_SPAN));
    Framing { centre: nalgebra::center(&min, &max), span, lag: Vector::zeros() }
}
