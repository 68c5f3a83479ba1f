//! Small pictures of scenes, for the panels.

use std::sync::Arc;

use egui::{Color32, Id, Rect, TextureId, Ui, pos2};
use surefoot_draw::raster::Rasteriser;
use surefoot_draw::{Area, Bitmap, Canvas, Framing, Viewport};
use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::Simulation;
use surefoot_engine::view::Presenter;
use surefoot_physics::{Point, Vector};

/// How far from the player the overview of a level reaches, in metres. Raising it makes things too small to tell.
const OVERVIEW_REACH: Vector = Vector::new(32.0, 16.0);

/// The part of a level around its player that has things in it.
pub(crate) fn overview(scene: &Scene) -> Area {
    let start = scene.player.as_ref().map_or(Point::origin(), |player| player.at);
    let (near, far) = (Area::new(start.x - 4.0, start.y - 1.0, 8.0, 9.0), Area::around(start, 2.0 * OVERVIEW_REACH));
    let corners = SceneObject::all(scene).flat_map(|(_, shape)| {
        let [low, high] = shape.bounds();
        // Ground is often very deep, and only its top matters.
        [Point::new(low.x, low.y.max(high.y - 2.0)), high]
    });
    let corners = corners.map(|corner| corner.sup(&far.min).inf(&far.max));
    corners.fold(near, |all, corner| Area { min: all.min.inf(&corner), max: all.max.sup(&corner) }).grown(1.5)
}

/// Draws `area` of a scene as it starts, and then whatever `draw_more` adds.
pub(crate) fn of(
    scene: Arc<Scene>,
    area: Area,
    pixels: Vector,
    draw_more: impl FnOnce(&mut Canvas, &Viewport),
) -> Option<Bitmap> {
    let (sim, mut canvas) = (Simulation::new(scene).ok()?, Canvas::new(pixels));
    let mut presenter = Presenter::new(&sim);
    presenter.look_at(Framing { centre: area.centre(), span: area.size(), lag: Vector::zeros() });
    presenter.draw_world(&mut canvas, &sim, 1.0);
    let view = presenter.view(canvas.size);
    draw_more(&mut canvas, &view);
    Bitmap::of_pixmap(&Rasteriser::default().paint(&canvas)?).ok()
}

fn shown_id() -> Id {
    Id::new("shown thumbnails")
}

pub(crate) fn show(ui: &Ui, picture: &Bitmap, area: Rect) {
    let index = ui.data_mut(|data| {
        let shown = data.get_temp_mut_or_default::<Vec<Bitmap>>(shown_id());
        shown.push(picture.clone());
        shown.len() - 1
    });
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(TextureId::User(index as u64), area, whole, Color32::WHITE);
}

/// The pictures that have been shown in this pass, in the order of their texture ids.
pub(crate) fn take_shown(egui: &egui::Context) -> Vec<Bitmap> {
    egui.data_mut(|data| data.remove_temp(shown_id())).unwrap_or_default()
}
