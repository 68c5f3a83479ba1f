//! Draws the visible part of a map.

use nalgebra::Rotation2;
use surefoot_draw::{Area, Canvas, Colour, ImageQuad};
use surefoot_maps::{Layer, LayerContent, MapImage, MapPoint, MapVector, TileGrid, TileRef};
use surefoot_physics::Point;

use super::{Attachment, LayerPlan, MapArt};
use crate::scene::art::DrawContext;

/// The most copies of a repeated image along each axis. It bounds the cost of drawing a tiny image.
const MAX_COPIES: f64 = 256.0;

/// Paints one layer. It works in `f64`, so that neighbouring tiles agree exactly on their common edge.
struct LayerPainter<'a> {
    art: &'a MapArt,
    layer: &'a Layer,
    frame: &'a dyn DrawContext,
    canvas: &'a mut Canvas,
    /// The layer's origin on the canvas.
    origin: MapPoint,
    /// Canvas units for each of the layer's pixels.
    zoom: f64,
}

impl MapArt {
    pub fn draw(&self, canvas: &mut Canvas, frame: &dyn DrawContext, is_in_front: bool) {
        let view = &frame.view();
        let zoom = f64::from(view.scale) / self.pixels_per_metre;
        let centre = MapVector::new(view.centre.x.into(), (-view.centre.y).into()) * self.pixels_per_metre;
        let layers = self.layers().enumerate().filter(|(index, _)| (*index >= self.front) == is_in_front);
        for (_, (layer, plan)) in layers.filter(|(_, (layer, _))| layer.is_visible) {
            let lag = layer.parallax.map(|pace| if frame.is_flat() { 0.0 } else { 1.0 - pace });
            let shift = layer.offset + (centre - self.map.parallax_centre).component_mul(&lag);
            let origin = view.area.centre().cast::<f64>() + (shift - centre) * zoom;
            let mut painter = LayerPainter { art: self, layer, frame, canvas, origin, zoom: zoom * layer.scale };
            match &layer.content {
                LayerContent::Tiles(grid) => painter.tiles(grid, plan),
                LayerContent::Objects { .. } => painter.objects(plan),
                LayerContent::Image { image, repeats, crop, clip } => _ = painter.image(image, *repeats, *crop, *clip),
                LayerContent::Nothing => {}
            }
        }
    }

    fn layers(&self) -> impl Iterator<Item = (&Layer, &LayerPlan)> {
        self.map.layers.iter().zip(&self.plans)
    }
}

impl LayerPainter<'_> {
    fn on_canvas(&self, point: MapPoint) -> Point {
        (self.origin + point.coords * self.zoom).cast()
    }

    /// The corners of the visible area, in the layer's pixels.
    fn visible_area(&self) -> [MapPoint; 2] {
        let Area { min, max } = self.frame.view().area;
        [min, max].map(|corner| ((corner.cast::<f64>() - self.origin) / self.zoom).into())
    }

    fn tile(&mut self, cell: TileRef, corners: [Point; 3], opacity: f32) {
        if let Some((bitmap, part)) = self.art.map.tile_image(cell, self.frame.time()) {
            let tint: Colour = self.layer.tint.faded(opacity * f32::from(cell.opacity) / 255.0);
            self.canvas.image(ImageQuad { bitmap: bitmap.clone(), part, corners, tint });
        }
    }

    /// The transform from an attached piece's pixels to the canvas. `None` if its object is absent, or is over `reach`
    /// off screen.
    fn follow(
        &self,
        (object, offset): Attachment,
        middle: MapPoint,
        reach: f64,
    ) -> Option<impl Fn(MapPoint) -> Point + use<>> {
        let (placement, view, scale) = (self.frame.placement_of(object)?, self.frame.view(), self.art.pixels_per_metre);
        let at = Point::from(placement.pose.translation.vector);
        view.sees(at, (reach / scale) as f32 + offset.norm()).then_some(move |point: MapPoint| {
            let from_middle = ((point - middle) / scale).cast::<f32>();
            let side = if placement.is_mirrored { -1.0 } else { 1.0 };
            view.point(
                at + Rotation2::new(placement.turned)
                    * (offset + nalgebra::vector![side * from_middle.x, -from_middle.y]),
            )
        })
    }

    fn tiles(&mut self, grid: &TileGrid, plan: &LayerPlan) {
        let (map, [min, max], margin) = (&self.art.map, self.visible_area(), MapVector::repeat(plan.overhang));
        let corners =
            |place, cell| map.cell_placement(cell, grid.cell).corners().map(|corner| corner + grid.corner_of(place));
        let in_view = grid.back_to_front(grid.cell_at(min - margin), grid.cell_at(max + margin), map.is_drawn_backward);
        for (place, cell) in in_view.into_iter().filter(|(place, _)| !plan.attached_cells.contains(place)) {
            self.tile(cell, corners(place, cell).map(|corner| self.on_canvas(corner)), 1.0);
        }
        for &([first, last], attachment) in &plan.attached_blocks {
            let [from, to] = [grid.corner_of(first), grid.corner_of(last) + grid.cell];
            let Some(place) = self.follow(attachment, ((from + to) / 2.0).into(), (to - from).norm() + plan.overhang)
            else {
                continue;
            };
            for (at, cell) in grid.back_to_front(first, last, map.is_drawn_backward) {
                self.tile(cell, corners(at, cell).map(&place), 1.0);
            }
        }
    }

    fn objects(&mut self, plan: &LayerPlan) {
        let [min, max] = self.visible_area();
        for &index in &plan.order {
            let object = &self.layer.objects()[index];
            let (attachments, opacity) = (plan.attached_objects.get(&index), 1.0 - object.transparency);
            let Some((cell, tile_placement)) = object.tile.zip(self.art.map.object_placement(object)) else { continue };
            let (corners, reach) = (
                || tile_placement.corners().map(|corner| object.transform(corner)),
                tile_placement.corner.coords.norm() + tile_placement.size.norm(),
            );
            if attachments.is_none() && (object.at.sup(&min).inf(&max) - object.at).norm() < reach {
                self.tile(cell, corners().map(|corner| self.on_canvas(corner)), opacity);
            }
            for &attachment in attachments.into_iter().flatten() {
                if let Some(place) = self.follow(attachment, object.transform(tile_placement.middle()), reach) {
                    self.tile(cell, corners().map(place), opacity);
                }
            }
        }
    }

    fn image(
        &mut self,
        image: &MapImage,
        repeats: [bool; 2],
        crop: Option<([MapVector; 2], MapVector)>,
        clip: Option<[MapPoint; 2]>,
    ) -> Option<()> {
        let (bitmap, [min, max]) = (image.bitmap().ok()?, self.visible_area());
        let ([corner, texels], size) =
            crop.unwrap_or(([MapVector::zeros(), bitmap.size().cast()], bitmap.size().cast()));
        let [min, max] = clip.map_or([min, max], |[low, high]| [min.sup(&low), max.inf(&high)]);
        let span = |axis: usize| {
            let first = (min[axis] / size[axis]).floor();
            if repeats[axis] {
                first as i64..=(max[axis] / size[axis]).min(first + MAX_COPIES).floor() as i64
            } else {
                0..=0
            }
        };
        for (y, x) in span(1).flat_map(|y| span(0).map(move |x| (y, x))) {
            let origin = MapPoint::from(MapVector::new(x as f64, y as f64).component_mul(&size));
            let [from, to] =
                clip.map_or([origin, origin + size], |[low, high]| [origin.sup(&low), (origin + size).inf(&high)]);
            let in_texels = |length: MapVector| length.component_div(&size).component_mul(&texels);
            let part = bitmap.part((corner + in_texels(from - origin)).cast(), in_texels(to - from).cast());
            let corners = [from, MapPoint::new(to.x, from.y), MapPoint::new(from.x, to.y)].map(|it| self.on_canvas(it));
            if let Some(part) = part.filter(|_| from < to) {
                self.canvas.image(ImageQuad { bitmap: bitmap.clone(), part, corners, tint: self.layer.tint });
            }
        }
        Some(())
    }
}
