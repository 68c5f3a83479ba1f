//! Fixed ground, junk and moving bodies. Their state lives in the `World`.

pub(super) mod decoration;
mod draw;
mod per_body;

use std::collections::BTreeMap;

pub use draw::draw_unplaced;
pub(crate) use per_body::PerBody;
use serde::Serialize;
use surefoot_draw::{Area, Canvas};
use surefoot_physics::{Point, Vector, outline};
use surefoot_schema::limits::MAX_SCENE_BODIES;
use surefoot_schema::{Key, Read, Section, Table, edit};
use toml_edit::{DocumentMut, TableLike};

use super::Part;
use super::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::scene::art::{GuideKeys, Placement};
use crate::scene::templates::{self, Makes, PlacedKeys};
use crate::sim::Simulation;
use crate::view::DrawState;
use crate::world::{Body, BodyDef, BodyId, BodyKeys, BodyKind, BodyShape, Material, ShapeKeys, World};

/// The most junk bodies that may start in one spot. Every pair of them is a contact, so the cost grows with the square.
pub(super) const MAX_COINCIDENT_JUNK: usize = 100;
/// An excerpt leaves out bodies that are more than this many metres from the player's path. Raising it makes excerpts
/// more faithful, and larger.
const EXCERPT_MARGIN: f32 = 6.0;

pub const TABLE: Section = Section::list(
    "body",
    MAX_SCENE_BODIES,
    "A solid body: fixed ground, junk, or a moving body such as a lift.",
    BodyKeys::KEYS,
);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Bodies {
    /// The number of `[[body]]` tables. Other parts add their bodies after these.
    #[serde(skip)]
    count: usize,
}

impl Part for Bodies {
    fn sections(&self) -> &'static [Section] {
        const {
            &[
                TABLE,
                TABLE.with(ShapeKeys::KEYS),
                TABLE.with(Material::KEYS),
                TABLE.with(PlacedKeys::KEYS),
                TABLE.with(GuideKeys::KEYS),
            ]
        }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let mut spots: BTreeMap<_, usize> = BTreeMap::new();
        for table in root.tables(&TABLE)? {
            let body = BodyDef::read(&table)?;
            if body.kind == BodyKind::Junk {
                let count = spots.entry(grid_cell(&body)).and_modify(|count| *count += 1).or_insert(1);
                let error =
                    format_args!("more than the limit of {MAX_COINCIDENT_JUNK} junk bodies have much the same `at`");
                let fix = "spread them out, so that they do not start inside one another";
                table.refuse_if(*count > MAX_COINCIDENT_JUNK, &BodyKeys::at, error, fix)?;
            }
            if let Some(name) = &body.name {
                let is_taken = scene.body_names.insert(name.clone(), BodyId(scene.bodies.len() as u64)).is_some();
                let error = format_args!("two bodies have the `name` \"{name}\"");
                table.refuse_if(is_taken, &BodyKeys::name, error, "rename one, or leave its name out")?;
            }
            scene.bodies.push(body.into());
        }
        self.count = scene.bodies.len();
        for (id, table) in templates::tables(root, Makes::Body)? {
            let def = BodyDef::read(&table)?;
            let name = def.name.clone().or_else(|| Some(scene.templates[id.0].name.clone()));
            scene.body_templates.insert(id, BodyDef { name, created_from: Some(id), ..def }.into());
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn build(&mut self, scene: &Scene, world: &mut World) {
        scene.bodies.iter().for_each(|body| _ = world.add(body.clone()));
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        draw::draw(canvas, frame);
    }

    fn placement(&self, index: usize, frame: &DrawState) -> Option<Placement> {
        let body = frame.sim.stage.world.body(BodyId(index as u64))?;
        Some(Placement::of_body(body.def, frame.pose(&body)))
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const fn junk(title: &'static str, size: [f32; 2], extra_toml: &'static str) -> PaletteEntry {
            PaletteEntry::marker(TABLE.table, "junk", size)
                .shown(Group::Junk, title, "It is loose, so it falls, and can be pushed and stood on.")
                .with(extra_toml)
                .featuring(&["mass", "friction", "bounce", "look"])
        }
        const {
            &[
                PaletteEntry::new(TABLE.table, "fixed", [3.0, 1.0])
                    .shown(Group::Ground, "Ground", "It is solid, and never moves.")
                    .featuring(&["colour"]),
                PaletteEntry::new(TABLE.table, "fixed", [3.0, 0.2])
                    .shown(Group::Ground, "Shelf", "The player can jump up through it, and drop down through it.")
                    .with("one_way = true")
                    .featuring(&["one_way", "colour"]),
                PaletteEntry::marker(TABLE.table, "fixed", [3.0, 1.5])
                    .shown(Group::Ground, "Ramp", "It is a slope. Drag its corners to shape it.")
                    .with("points = [[-1.5, -0.75], [1.5, -0.75], [1.5, 0.75]]")
                    .featuring(&["colour"]),
                PaletteEntry::new(TABLE.table, "fixed", [4.0, 0.5])
                    .shown(Group::Ground, "Ice", "It takes a while to start and to stop on it.")
                    .with("grip = 0.05")
                    .featuring(&["grip"]),
                PaletteEntry::new(TABLE.table, "junk", [1.0, 1.0])
                    .shown(Group::Junk, "Block", "It is a loose block, of any size.")
                    .with("friction = 0.6")
                    .featuring(&["mass", "friction", "bounce", "look", "colour"]),
                junk("Crate", [0.8, 0.8], "look = 'crate'\nfriction = 0.6"),
                junk("Barrel", [0.65, 0.9], "look = 'barrel'\nfriction = 0.6"),
                junk("Plank", [2.0, 0.24], "look = 'plank'\nfriction = 0.6"),
                junk("Sofa", [1.9, 0.85], "look = 'sofa'\nfriction = 0.6"),
                junk("Safe", [0.7, 0.7], "look = 'safe'\nfriction = 0.6"),
                junk("Piano", [1.55, 1.2], "look = 'piano'\nfriction = 0.3"),
                PaletteEntry::marker(TABLE.table, "junk", [0.8, 0.8])
                    .shown(Group::Junk, "Ball", "It rolls and bounces.")
                    .with("radius = 0.4\nbounce = 0.6\nfriction = 0.5")
                    .featuring(&["mass", "bounce", "friction", "colour"]),
            ]
        }
    }

    fn shape(&self, index: usize, scene: &Scene) -> Option<EditorShape> {
        let BodyDef { name, at, angle, shape, .. } = &**scene.bodies[..self.count].get(index)?;
        let outline = shape.rectangle.map_or_else(|| shape.outline.clone(), outline::rectangle);
        Some(EditorShape {
            at: *at,
            angle: *angle,
            outline,
            is_resizable: true,
            has_connector: false,
            name: name.clone(),
        })
    }

    fn computed_default(&self, index: usize, key: &Key, scene: &Scene) -> Option<f32> {
        scene.bodies.get(index).filter(|_| key.name == BodyKeys::mass.name).map(|body| body.mass)
    }

    fn resize(&self, table: &mut dyn TableLike, old: Vector, new: Vector) {
        BodyShape::resize(table, old, new);
    }

    fn excerpt(&self, document: &mut DocumentMut, sim: &Simulation, path: &[Point]) {
        let world = &sim.stage.world;
        let is_near = |body: &Body| {
            let [min, max] = body.bounds();
            path.iter().any(|at| (at.sup(&min).inf(&max) - at).norm() < EXCERPT_MARGIN)
        };
        let cut_off = path.iter().map(|at| at.y).fold(f32::MAX, f32::min) - EXCERPT_MARGIN / 2.0;
        for body in world.bodies().filter(|body| is_near(body) || body.has_joint(world)) {
            let (def, mut table) = (body.def, toml_edit::Table::new());
            // Junk far below the path becomes fixed, because the excerpt leaves out whatever held it up.
            let is_loose = body.can_move() && (body.has_joint(world) || body.bounds()[1].y > cut_off);
            let kind = if is_loose || def.kind == BodyKind::Moving { def.kind } else { BodyKind::Fixed };
            let moves = f32::from(kind != BodyKind::Fixed);
            let (velocity, spin) = ((body.velocity() * moves).add_scalar(0.0), body.spin().to_degrees() * moves + 0.0);
            let (name, at, angle, mass) = (def.name.clone(), body.at(), body.angle(), is_loose.then_some(def.mass));
            BodyKeys { name, kind, at, angle, velocity, spin, mass, remove_at: None, look: def.look }.write(&mut table);
            def.shape.write(&mut table);
            def.material.write(&mut table);
            edit::push(document, TABLE.table, table);
        }
    }
}

impl Placement {
    pub fn of_body(def: &BodyDef, pose: nalgebra::Isometry2<f32>) -> Self {
        let corners = def.shape.outline.iter().map(|&min| Area { min, max: min });
        let extent = corners.reduce(|a, b| Area { min: a.min.inf(&b.min), max: a.max.sup(&b.max) });
        let plain = Self::new(pose, extent.unwrap_or(Area::around(Point::origin(), Vector::zeros())));
        Self { turned: pose.rotation.angle() - def.angle.to_radians(), ..plain }
    }
}

/// The table that gives a body its skin.
fn object(id: BodyId, def: &BodyDef) -> SceneObject {
    def.created_from.map_or(SceneObject { table: TABLE.table, index: id.0 as usize }, SceneObject::from)
}

/// Whether the dashes of a body's path or outline are drawn.
pub(super) fn shows_guides(id: BodyId, sim: &Simulation, canvas: &Canvas) -> bool {
    sim.stage.world.def_of(id).is_some_and(|def| sim.scene.art.shows_guides(object(id, def), canvas))
}

/// The grid cell of a body's first corner, on a grid about as fine as the body is thin. Few bodies can share a cell
/// without overlapping, and each overlapping pair costs rapier time.
fn grid_cell(body: &BodyDef) -> [i64; 3] {
    let corners = &body.shape.outline;
    let thinness =
        body.shape.area() / (2.0 * corners.iter().map(|corner| (corner - corners[0]).norm()).fold(0.0, f32::max));
    let scale = libm::log2f(thinness).round();
    let cell = (body.at + corners[0].coords) / libm::exp2f(scale);
    [scale, cell.x.floor(), cell.y.floor()].map(|whole| whole as i64)
}

/// Returns an error if `table` has any of `keys` and its body is not a moving one.
pub(super) fn require_moving(table: &Table, body: &BodyDef, keys: &[Key]) -> Read<()> {
    keys.iter().try_for_each(|key| {
        let error = format_args!("`{}` is for a moving body", key.name);
        table.refuse_if(body.kind != BodyKind::Moving && table.has(key.name), key, error, "set kind = \"moving\"")
    })
}

/// The id and the table of each `[[body]]`, and then of each template that makes a body.
pub(super) fn tables<'a>(root: &Table<'a>) -> Read<impl Iterator<Item = (BodyId, Table<'a>)> + use<'a>> {
    let templates =
        templates::tables(root, Makes::Body)?.into_iter().map(|(id, table)| (BodyId::of_template(id), table));
    Ok((0..).map(BodyId).zip(root.tables(&TABLE)?).chain(templates))
}
