//! The room, the night outside its walls, and the marks that say how high the pile is.

use surefoot_draw::colour::*;
use surefoot_draw::pattern::{cell_noise, steps};
use surefoot_draw::{Align, Area, Canvas, Colour, Sprite, Viewport, clip, tr};
use surefoot_engine::view::DrawState;
use surefoot_physics::{Point, Vector};

use crate::hoard::Hoard;

/// Metres between one height mark and the next.
const MARK_SPACING: f32 = 5.0;

/// The size of a height mark's plaque, in points.
const PLAQUE_SIZE: Vector = Vector::new(48.0, 24.0);

/// The height in metres at which the sky's glow has faded to night.
const FULL_NIGHT_HEIGHT: f32 = 60.0;

pub(super) fn draw(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard) {
    let view = &drawn.view;
    let [left, right] = [-1.0, 1.0].map(|side| view.point(Point::new(side * hoard.room.half_width, 0.0)).x);
    let [from, to] = [left, right].map(|x| x.clamp(0.0, canvas.size.x));
    super::storeys::draw_backdrops(canvas, drawn, hoard, Area::new(from, 0.0, to - from, canvas.size.y));
    for y in marks(view) {
        let y = view.point(Point::new(0.0, y)).y;
        canvas.dashes(Point::new(left, y), Point::new(right, y), 2.5, CREAM.faded(0.3));
    }
    let outsides =
        [Area::new(0.0, 0.0, left, canvas.size.y), Area::new(right, 0.0, canvas.size.x - right, canvas.size.y)];
    outsides.into_iter().filter(|area| area.size().x > 0.0).for_each(|area| draw_outside(canvas, view, area));
    canvas.fill_aliased(Area::new(0.0, view.point(Point::origin()).y, canvas.size.x, canvas.size.y).corners(), INK);
}

fn marks(view: &Viewport) -> impl Iterator<Item = f32> {
    // A plaque's edge comes into view before its centre does.
    let seen = view.world().grown(1.0);
    let all = steps(seen.min.y, seen.max.y, MARK_SPACING).map(|mark| mark as f32 * MARK_SPACING);
    all.filter(move |y| *y > 0.0 && (seen.min.y..seen.max.y).contains(y))
}

/// Draws the sky and the rooftops, which sink out of view as the pile grows.
fn draw_outside(canvas: &mut Canvas, view: &Viewport, area: Area) {
    let dusk = 1.0 - view.centre.y / FULL_NIGHT_HEIGHT;
    canvas.gradient(
        area,
        INK.mixed(SKY, 0.06 + 0.1 * dusk),
        INK.mixed(PLUM.mixed(CORAL, 0.45 * dusk), 0.35 + 0.5 * dusk),
    );
    let sky = view.with_parallax(Vector::new(0.0, 0.04)).cropped_to(area);
    let seen = sky.world();
    for row in steps(seen.min.y - 1.0, seen.max.y, 1.0) {
        for column in steps(seen.min.x - 1.0, seen.max.x, 1.0).filter(|column| cell_noise(*column + 50, row) < 0.5) {
            let star =
                sky.point(Point::new(column as f32 + cell_noise(column, row), row as f32 + cell_noise(row, column)));
            if area.contains(star) {
                let brightness = cell_noise(column, row + 50);
                canvas.disc(star, 1.0 + 1.2 * brightness, CREAM.faded(0.25 + 0.6 * brightness));
            }
        }
    }
    if area.min.x > 0.0 && area.size().x > 3.4 * view.scale {
        let moon = Point::new(area.centre().x + 0.5 * view.scale, sky.point(Point::new(0.0, 2.0)).y);
        canvas.icon(Sprite::named("outdoors/moon"), moon, 2.2 * view.scale, WHITE);
    }
    for (parallax, tallest, wall_colour) in [(0.12, 3.4, WALL.mixed(PLUM, 0.25)), (0.3, 2.6, INK.mixed(WALL, 0.45))] {
        let layer =
            Viewport { centre: Point::new(view.centre.x * parallax, 4.5 + (view.centre.y - 4.5) * parallax), ..*view };
        draw_rooftops(canvas, &layer, area, tallest, wall_colour);
    }
}

fn draw_rooftops(canvas: &mut Canvas, layer: &Viewport, area: Area, tallest: f32, wall_colour: Colour) {
    let (width, seen, seed) = (0.36 * tallest, layer.cropped_to(area).world(), (10.0 * tallest) as i32);
    if seen.min.y > tallest + width {
        return;
    }
    let mut fill = |corners: &[Point], colour| {
        canvas
            .fill_aliased(clip::polygon(corners.iter().map(|at| layer.point(*at)).collect(), &area.corners()), colour);
    };
    for house in steps(seen.min.x - width, seen.max.x, width) {
        let (left, eaves) = (house as f32 * width, tallest * (0.45 + 0.55 * cell_noise(house, seed)));
        let outline = [[0.0, -30.0], [width, -30.0], [width, eaves], [width / 2.0, eaves + 0.4 * width], [0.0, eaves]];
        fill(&outline.map(|[x, y]| Point::new(left + x, y)), wall_colour);
        for window in (0..8).filter(|window| cell_noise(house + seed, *window) < 0.4) {
            let at =
                Point::new(left + width * (0.3 + 0.4 * (window % 2) as f32), eaves - 0.3 - 0.5 * (window / 2) as f32);
            fill(&Area::around(at, Vector::new(0.14, 0.22)).corners(), wall_colour.mixed(MUSTARD, 0.7));
        }
    }
}

/// Shades the bottom of the screen, and draws the height marks' plaques on the walls.
pub(super) fn draw_depth(canvas: &mut Canvas, view: &Viewport, hoard: &Hoard) {
    let shade = Area::new(0.0, 0.76 * canvas.size.y, canvas.size.x, 0.24 * canvas.size.y + 1.0);
    canvas.gradient(shade, INK.faded(0.0), INK.faded(0.7));
    let (point, columns) = (canvas.point_size(), plaque_columns(canvas, view, hoard));
    canvas.in_points(|canvas| {
        for (height, x) in marks(view).flat_map(|height| columns.map(|x| (height, x))) {
            let plaque = Area::around(Point::new(x, view.point(Point::new(0.0, height)).y / point), PLAQUE_SIZE);
            if super::hud::cards(canvas.size).iter().any(|card| card.grown(4.0).overlaps(&plaque)) {
                continue;
            }
            let colour = if hoard.height >= height { MUSTARD } else { CREAM };
            canvas.fill(plaque.rounded(7.0), INK);
            canvas.outline(plaque.rounded(7.0), 2.0, colour.faded(0.8));
            canvas.text(tr!(canvas, "{height} m", height = height), plaque.centre(), 14.0, Align::Centre, colour);
        }
    });
}

/// Where the middles of the left and the right plaques are, in points.
fn plaque_columns(canvas: &Canvas, view: &Viewport, hoard: &Hoard) -> [f32; 2] {
    [-1.0, 1.0].map(|side| {
        let [x, width] = [view.point(Point::new(side * (hoard.room.half_width + 0.5), 0.0)).x, canvas.size.x]
            .map(|it| it / canvas.point_size());
        if (0.0..width).contains(&x) { x.min(width - PLAQUE_SIZE.x / 2.0).max(PLAQUE_SIZE.x / 2.0) } else { x }
    })
}

/// Keeps messages between the plaques, and below the warnings and the HUD's cards.
pub(super) fn keep_banners_inside(canvas: &mut Canvas, view: &Viewport, hoard: &Hoard) {
    let (screen, [left, right]) = (canvas.size / canvas.point_size(), plaque_columns(canvas, view, hoard));
    let (side, [card, _]) =
        (left.max(screen.x - right).min(0.3 * screen.x) + PLAQUE_SIZE.x / 2.0 + 4.0, super::hud::cards(screen));
    canvas.keep_banners_from(if side > card.max.x { 84.0 / canvas.point_size() } else { card.max.y + 6.0 }, side);
}
