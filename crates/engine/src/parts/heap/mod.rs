//! Heaps: regions that are filled with junk by the scene's seed.

mod skyline;

use std::sync::Arc;

use nalgebra::Isometry2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use skyline::Skyline;
use surefoot_draw::Canvas;
use surefoot_draw::colour::STEEL;
use surefoot_physics::{Convex, Point, Span, Vector};
use surefoot_schema::limits::POSITION;
use surefoot_schema::{Read, Section, Table, keys};
use toml_edit::TableLike;

use super::Part;
use super::handles::{EditorShape, Group, PaletteEntry};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::scene::junk_list::{self, PieceName};
use crate::sim::Simulation;
use crate::view::DrawState;
use crate::world::{BodyDef, BodyShape, JunkKind, Material, ShapeKeys, World};

/// The looks of a heap that names none. They are small, so that a heap has no great gaps.
pub const DEFAULT_LOOKS: [&str; 11] =
    ["crate", "box", "television", "books", "barrel", "suitcase", "crate", "radio", "washer", "speaker", "microwave"];
/// Enough for a heap to keep a slope, and for a piece to stop soon after it is pushed.
pub const DEFAULT_FRICTION: f32 = 0.6;

/// The most pieces in all of a scene's heaps. Raising it lets a short file take longer to start.
const MAX_PIECES: usize = 10_000;
/// The longest side of a region or a piece, in metres. Raising it costs time for each piece.
const MAX_REGION_SIDE: f32 = 500.0;
const MAX_PIECE_SIDE: f32 = 10.0;
/// A heap is full once this many pieces in a row have not fitted. Raising it fills smaller gaps at the top.
const MAX_MISFITS: usize = 12;

keys! {
    struct HeapKeys {
        /// The centre of the region, or the origin of its `points`.
        at: Point, within(POSITION).unit("m").example("[0.0, 2.0]");
        /// The width and height of a rectangular region. By default, 6 by 3.
        size: Option<Vector> = None, within(0.1..=MAX_REGION_SIDE as f64).unit("m");
        /// The corners of a polygon, instead of `size`.
        points: Option<Vec<Point>> = None, within(POSITION).unit("m").links_to(surefoot_schema::Link::LocalPoint);
        /// The number of pieces. By default, as many as fill the region.
        pieces: Option<u32> = None, within(1.0..=MAX_PIECES as f64).example("200");
        /// The built-in looks and the templates to pour. Repeat one to get more of it. By default, ten small looks.
        junk: Vec<String> = Vec::new(), example("[\"crate\", \"sofa\"]");
        /// The friction coefficient of the built-in looks. A template has its own.
        friction: f32 = DEFAULT_FRICTION, within(0.0..=100.0);
    }
}

pub(crate) const TABLE: Section =
    Section::list("heap", 100, "A region that starts full of junk, which the scene's `seed` arranges.", HeapKeys::KEYS);

#[derive(Debug)]
struct Heap {
    at: Point,
    region: BodyShape,
    pieces: Option<u32>,
    /// The bodies to choose from, at the origin.
    kinds: Vec<Arc<BodyDef>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Heaps {
    #[serde(skip)]
    all: Arc<[Heap]>,
    /// The number of pieces that each heap started with.
    #[serde(skip)]
    poured: Vec<u32>,
}

fn sides(shape: &BodyShape) -> Vector {
    let corners = || shape.outline.iter().map(|corner| corner.coords);
    corners().fold(Vector::repeat(f32::MIN), |a, b| a.sup(&b))
        - corners().fold(Vector::repeat(f32::MAX), |a, b| a.inf(&b))
}

impl Heap {
    fn read(table: &Table, scene: &Scene) -> Read<Self> {
        let HeapKeys { at, pieces, friction, .. } = HeapKeys::read(table)?;
        let (region, _) = BodyShape::read(table, false, Vector::new(6.0, 3.0))?;
        let error = format_args!("the region is more than the limit of {MAX_REGION_SIDE} m across");
        table.refuse_if(
            sides(&region).max() > MAX_REGION_SIDE,
            &ShapeKeys::points,
            error,
            "split it into several heaps",
        )?;
        let mut names = junk_list::read(table, &HeapKeys::junk, scene)?;
        if names.is_empty() {
            names.extend(DEFAULT_LOOKS.into_iter().filter_map(JunkKind::named).map(PieceName::BuiltIn));
        }
        let body = |name: PieceName| match name {
            PieceName::BuiltIn(kind) => {
                Some(BodyDef { material: Material { friction, ..Material::default() }, ..kind.body() }.into())
            }
            PieceName::Template(_) => name.body(scene),
        };
        let kinds: Vec<Arc<BodyDef>> = names.into_iter().filter_map(body).collect();
        let is_too_big = kinds.iter().any(|kind| 2.0 * kind.shape.radius() > MAX_PIECE_SIDE);
        let error = format_args!("a piece of a heap is more than the limit of {MAX_PIECE_SIDE} m across");
        table.refuse_if(is_too_big, &HeapKeys::junk, error, "place it as a [[body]]")?;
        Ok(Self { at, region, pieces, kinds })
    }

    /// The number of pieces that was asked for, or else the number whose area equals the region's.
    fn capacity(&self) -> usize {
        let mean_area = self.kinds.iter().map(|kind| kind.shape.area()).sum::<f32>() / self.kinds.len() as f32;
        self.pieces.map_or((self.region.area() / mean_area).ceil() as usize, |pieces| pieces as usize)
    }

    /// Adds the pieces, each resting on what is already there. Returns how many fitted.
    fn pour(&self, scene: &Scene, world: &mut World, rng: &mut Pcg32) -> u32 {
        let mut skyline = Skyline::of(&self.region, &Isometry2::translation(self.at.x, self.at.y));
        let is_near = |at: Point, radius: f32| (at - self.at).norm() < radius + self.region.radius();
        let bodies = world.bodies().filter(|body| is_near(body.at(), body.def.shape.radius()));
        bodies.flat_map(|body| Vec::from_iter(body.subshapes())).for_each(|shape| skyline.exclude(&shape));
        for (at, size) in scene.characters().map(|it| (it.at, it.tuning.size)) {
            skyline.exclude(&Convex::rectangle(Span::around(at.x, size.x / 2.0), at.y, at.y + size.y));
        }
        let (capacity, mut poured, mut misfits) = (self.capacity(), 0, 0);
        while poured < capacity && misfits < MAX_MISFITS {
            let kind = &self.kinds[rng.random_range(0..self.kinds.len() as u32) as usize];
            let Some((at, angle)) = skyline.stack(&kind.shape, rng) else {
                misfits += 1;
                continue;
            };
            world.add(BodyDef { angle, ..kind.created_at(at, Default::default()) }.into());
            (poured, misfits) = (poured + 1, 0);
        }
        poured as u32
    }
}

impl Part for Heaps {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let mut total = 0usize;
        let read = |table: &Table| {
            let heap = Heap::read(table, scene)?;
            total = total.saturating_add(heap.capacity());
            let error = format_args!("the heaps have room for {total} pieces, and the limit is {MAX_PIECES}");
            table.refuse_if(total > MAX_PIECES, &HeapKeys::at, error, "shrink a region, or give it fewer `pieces`")?;
            Ok(heap)
        };
        self.all = root.tables(&TABLE)?.iter().map(read).collect::<Read<_>>()?;
        scene.has_heaps = !self.all.is_empty();
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn warnings(&self, _: &Simulation) -> Vec<String> {
        let warning = |(Heap { at, pieces, .. }, &poured): (&Heap, &u32)| {
            let fitted = match pieces {
                Some(pieces) if poured < *pieces => format!("only {poured} of its {pieces} pieces"),
                None if poured == 0 => "no piece".into(),
                _ => return None,
            };
            Some(format!("the heap at [{}, {}] has room for {fitted}", at.x, at.y))
        };
        self.all.iter().zip(&self.poured).filter_map(warning).collect()
    }

    /// Each heap has its own stream of random numbers, so that editing one does not rearrange the others.
    fn build(&mut self, scene: &Scene, world: &mut World) {
        let mut seeds = Pcg32::seed_from_u64(scene.seed);
        self.poured = self.all.iter().map(|heap| heap.pour(scene, world, &mut Pcg32::from_rng(&mut seeds))).collect();
    }

    fn draw_overlay(&self, canvas: &mut Canvas, frame: &DrawState) {
        for Heap { at, region, .. } in self.all.iter().filter(|it| frame.view.sees(it.at, it.region.radius())) {
            canvas.outline(frame.view.points(&Isometry2::translation(at.x, at.y), &region.outline), 1.5, STEEL);
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::new(TABLE.table, "", [6.0, 3.0])
                .shown(Group::Junk, "Heap", "It is a region that starts full of junk.")
                .featuring(&["pieces", "friction"])]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        let Heap { at, region, .. } = self.all.get(index)?;
        Some(EditorShape { outline: region.outline.clone(), ..EditorShape::marker(*at, Vector::zeros()) })
    }

    fn resize(&self, table: &mut dyn TableLike, old: Vector, new: Vector) {
        BodyShape::resize(table, old, new);
    }
}
