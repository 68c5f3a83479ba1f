//! The draw list. Its units are the pixels of a 1280 by 720 window, whatever the real size, and y points down.

use std::f32::consts::FRAC_PI_2;

use surefoot_physics::{Point, Vector};

use super::colour::{INK, WALL};
use super::{Colour, Font, ImageQuad, Language, Sprite};

/// The minimum size of the canvas, in canvas units. A smaller window is scaled, so that every screen fits in it.
const MIN_CANVAS_SIZE: Vector = Vector::new(960.0, 720.0);

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Point,
    pub max: Point,
}

impl Area {
    pub fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { min: Point::new(left, top), max: Point::new(left + width, top + height) }
    }

    pub fn around(centre: Point, size: Vector) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn size(&self) -> Vector {
        self.max - self.min
    }

    pub fn centre(&self) -> Point {
        self.min + self.size() / 2.0
    }

    pub fn grown(&self, margin: f32) -> Self {
        Self::around(self.centre(), self.size() + Vector::repeat(2.0 * margin))
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min < other.max && other.min < self.max
    }

    pub fn corners(&self) -> Vec<Point> {
        vec![self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }

    /// The outline of this rectangle with corners rounded to `radius`.
    pub fn rounded(&self, radius: f32) -> Vec<Point> {
        let radius = radius.min(self.size().min() / 2.0 - 0.01).max(0.0);
        let arcs = self.grown(-radius).corners().into_iter().zip([2.0, 3.0, 0.0, 1.0]);
        let arc = |(centre, quarter): (Point, f32)| {
            [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(|step| (quarter + step) * FRAC_PI_2)
                .map(|angle| centre + Vector::new(angle.cos(), angle.sin()) * radius)
        };
        arcs.flat_map(arc).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Align {
    /// The fraction of the text's width that lies to the left of its anchor.
    pub fn fraction(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

/// One line of text, anchored at the middle of its height.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub at: Point,
    pub size: f32,
    pub align: Align,
    pub colour: Colour,
}

/// One entry of the draw list.
#[derive(Clone, Debug, PartialEq)]
pub enum DrawCommand {
    /// A convex polygon. Without `smooth` it is not antialiased, so it meets its neighbours without a seam.
    Fill {
        points: Vec<Point>,
        colour: Colour,
        smooth: bool,
    },
    /// A vertical gradient, from the first colour at the top to the second at the bottom.
    Gradient {
        area: Area,
        colours: [Colour; 2],
    },
    Stroke {
        points: Vec<Point>,
        closed: bool,
        width: f32,
        colour: Colour,
    },
    Disc {
        centre: Point,
        radius: f32,
        colour: Colour,
    },
    Text(Text),
    ImageQuad(ImageQuad),
    /// A sprite. `across` and `down` are its top and left edges, as vectors from its top left `corner`.
    Sprite {
        sprite: Sprite,
        corner: Point,
        across: Vector,
        down: Vector,
        tint: Colour,
    },
}

/// The draw commands of one frame, from back to front.
pub struct Canvas {
    pub size: Vector,
    /// Screen pixels per canvas unit.
    pub scale: f32,
    /// Canvas units per logical point of the screen. A high-DPI screen has several pixels per point.
    pub units_per_point: f32,
    pub background: Colour,
    pub commands: Vec<DrawCommand>,
    pub font: Font,
    pub language: Language,
    /// Whether the paths of movers and the outlines of hidden bodies are drawn, for things that do not say.
    pub shows_guides: bool,
    /// How far the next banner is from the sides and the top, in points.
    pub banner_inset: Vector,
    /// The areas that labels have taken.
    pub(super) labels: Vec<Area>,
}

impl Canvas {
    pub fn new(pixels: Vector) -> Self {
        let pixels = pixels.map(|side| side.max(1.0));
        let scale = pixels.component_div(&MIN_CANVAS_SIZE).min();
        Self {
            size: pixels / scale,
            scale,
            units_per_point: 1.0,
            background: WALL,
            commands: Vec::new(),
            font: Font::default(),
            language: Language::default(),
            shows_guides: true,
            banner_inset: Vector::new(12.0, 64.0),
            labels: Vec::new(),
        }
    }

    /// A canvas for a screen whose size is given in points.
    pub fn of_screen(points: Vector, pixels_per_point: f32) -> Self {
        let canvas = Self::new(points * pixels_per_point);
        Self { units_per_point: pixels_per_point / canvas.scale, ..canvas }
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    pub fn area(&self) -> Area {
        Area { min: Point::origin(), max: self.size.into() }
    }

    pub fn fill(&mut self, points: Vec<Point>, colour: Colour) {
        self.commands.push(DrawCommand::Fill { points, colour, smooth: true });
    }

    /// Fills a polygon without antialiasing, so that it meets its neighbours without a seam.
    pub fn fill_aliased(&mut self, points: Vec<Point>, colour: Colour) {
        self.commands.push(DrawCommand::Fill { points, colour, smooth: false });
    }

    pub fn gradient(&mut self, area: Area, top: Colour, bottom: Colour) {
        self.commands.push(DrawCommand::Gradient { area, colours: [top, bottom] });
    }

    pub fn line(&mut self, points: Vec<Point>, width: f32, colour: Colour) {
        self.commands.push(DrawCommand::Stroke { points, closed: false, width, colour });
    }

    pub fn dashes(&mut self, from: Point, to: Point, width: f32, colour: Colour) {
        let Some((from, to)) = super::clip::segment(from, to, &self.area().grown(20.0).corners()) else { return };
        let count = ((to - from).norm() / (width * 7.0)).ceil().max(1.0);
        for dash in 0..count as u16 {
            let along = |fraction: f32| from + (to - from) * (f32::from(dash) + fraction) / count;
            self.line(vec![along(0.2), along(0.8)], width, colour);
        }
    }

    pub fn outline(&mut self, points: Vec<Point>, width: f32, colour: Colour) {
        self.commands.push(DrawCommand::Stroke { points, closed: true, width, colour });
    }

    pub fn disc(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.commands.push(DrawCommand::Disc { centre, radius, colour });
    }

    /// Draws a box with rounded corners.
    pub fn panel(&mut self, area: Area, colour: Colour) {
        self.fill(area.rounded(12.0), colour);
    }

    /// Darkens everything drawn so far.
    pub fn dim(&mut self, opacity: f32) {
        self.fill_aliased(self.area().corners(), INK.faded(opacity));
    }

    pub fn text(&mut self, text: impl Into<String>, at: Point, size: f32, align: Align, colour: Colour) {
        self.commands.push(DrawCommand::Text(Text { text: text.into(), at, size, align, colour }));
    }

    /// Draws text with a dark outline, so that it can be read on any background.
    pub fn caption(&mut self, text: impl Into<String>, at: Point, size: f32, align: Align, colour: Colour) {
        let (text, edge) = (text.into(), (size / 16.0).clamp(1.0, 3.0));
        for [x, y] in [[-1.0, -0.6], [1.0, -0.6], [-1.0, 1.2], [1.0, 1.2]] {
            self.text(
                text.clone(),
                at + Vector::new(x, y) * edge,
                size,
                align,
                INK.faded(f32::from(colour.0[3]) / 255.0),
            );
        }
        self.text(text, at, size, align, colour);
    }

    pub fn sprite(&mut self, sprite: Sprite, area: Area, tint: Colour) {
        let size = area.size();
        self.commands.push(DrawCommand::Sprite {
            sprite,
            corner: area.min,
            across: Vector::x() * size.x,
            down: Vector::y() * size.y,
            tint,
        });
    }

    /// Draws an image. An axis-aligned quad is snapped to screen pixels, so that tiles meet without a seam.
    pub fn image(&mut self, mut quad: ImageQuad) {
        let ([corner, right, below], Area { min, max }) = (quad.corners, quad.bounds());
        if [right - corner, below - corner].iter().all(|side| side.abs().min() < 1e-3) {
            quad.corners = quad.corners.map(|point| point.map(|along| (along * self.scale).round() / self.scale));
        }
        if min.coords < self.size && max.coords.min() > 0.0 {
            self.commands.push(DrawCommand::ImageQuad(quad));
        }
    }

    /// Draws a sprite at the given height, keeping its aspect ratio.
    pub fn icon(&mut self, sprite: Sprite, centre: Point, height: f32, tint: Colour) {
        self.sprite(sprite, Area::around(centre, sprite.size() * height / sprite.size().y), tint);
    }
}
