//! A hanging rope or a rope bridge, built from jointed links.

use std::ops::Range;
use std::sync::Arc;

use rapier2d::prelude::{RevoluteJointBuilder, RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
use surefoot_draw::colour::{INK, WHITE, WOOD_LIGHT};
use surefoot_draw::{Canvas, Sprite};
use surefoot_physics::{Point, Vector, to_rapier};
use surefoot_schema::limits::{MAX_SCENE_BODIES, POSITION};
use surefoot_schema::{Link, Read, Section, Table, choices, keys};
use toml_edit::DocumentMut;

use super::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use super::{Part, climbable, joint};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Actor, Signals};
use crate::view::DrawState;
use crate::world::{BodyDef, BodyId, BodyKind, BodyShape, World};

/// The default length of a link, in metres. Shorter links bend more smoothly, but add bodies and joints.
const LINK_LENGTH: f32 = 0.5;
/// The thickness of a rope's links and of a bridge's, in metres.
const THICKNESS: [f32; 2] = [0.08, 0.16];
/// The most links in a chain. Each one costs a body and up to two joints.
const MAX_LINKS: u32 = 200;
/// A rope's linear damping, per second. Raising it ends a swing sooner.
const ROPE_DAMPING: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Kind {
    Rope,
    Bridge,
}
choices!(Kind);

keys! {
    struct ChainKeys {
        /// A rope hangs from `at` and can be climbed. A bridge is held at both ends and is walked on.
        kind: Kind = Kind::Rope;
        /// The first end, which is fixed to the background.
        at: Point, within(POSITION).unit("m").example("[0.0, 6.0]");
        /// The other end. A bridge's is fixed to the background too, unless it is tied to `body`.
        to_at: Point, within(POSITION).unit("m").links_to(Link::WorldPoint).example("[0.0, 2.0]");
        /// The name of a body that the other end is tied to.
        body: Option<String> = None, links_to(Link::Body).labelled("Tied to");
        /// The number of links. By default, one for each half metre.
        links: Option<u32> = None, within(1.0..=MAX_LINKS as f64);
        /// The mass of each link.
        mass: f32 = 4.0, within(0.01..=10_000.0).unit("kg").labelled("Mass of a link");
        /// How far a bridge's middle hangs down, as a fraction of its span.
        sag: f32 = 0.05, within(0.0..=0.5).for_kinds(&["bridge"]);
    }
}

const TABLE: Section =
    Section::list("chain", 1_000, "A rope or a rope bridge, made of jointed links.", ChainKeys::KEYS);

#[derive(Debug)]
struct Chain {
    kind: Kind,
    /// The start of each link, followed by the end of the last.
    knots: Vec<Point>,
    links: Range<u64>,
    load: Option<BodyId>,
}

impl Chain {
    fn read(table: &Table, scene: &mut Scene) -> Read<Self> {
        let ChainKeys { kind, at, to_at, links, mass, sag, .. } = ChainKeys::read(table)?;
        let (span, load) = ((to_at - at).norm(), scene.body_named(table, &ChainKeys::body)?);
        let count = links.unwrap_or(((span / LINK_LENGTH).round() as u32).clamp(1, MAX_LINKS));
        table.refuse_if(
            span < 0.1 * count as f32,
            &ChainKeys::to_at,
            "each link would be under 10 cm long",
            "move the ends apart, or use fewer `links`",
        )?;
        let is_too_many = scene.bodies.len() + count as usize > MAX_SCENE_BODIES;
        table.refuse_if(
            is_too_many,
            &ChainKeys::to_at,
            format_args!("its links take the scene past the limit of {MAX_SCENE_BODIES} bodies"),
            "use fewer `links`",
        )?;
        let dip = if kind == Kind::Bridge { 4.0 * sag * span } else { 0.0 };
        let knot = |fraction: f32| at + (to_at - at) * fraction - Vector::y() * dip * fraction * (1.0 - fraction);
        let (knots, first): (Vec<_>, _) =
            ((0..=count).map(|index| knot(index as f32 / count as f32)).collect(), scene.bodies.len() as u64);
        for ends in knots.windows(2) {
            let (way, gap) = (ends[1] - ends[0], if kind == Kind::Bridge { 0.04 } else { 0.0 });
            let shape = BodyShape::rectangle(Vector::new(way.norm() - gap, THICKNESS[kind as usize]), 0.02);
            let mut link =
                BodyDef { mass, has_custom_draw: true, ..BodyDef::new(BodyKind::Junk, ends[0] + way / 2.0, shape) };
            (link.angle, link.material.friction) =
                (libm::atan2f(way.y, way.x).to_degrees(), f32::from(kind == Kind::Bridge) * 0.6);
            scene.bodies.push(link.into());
        }
        Ok(Self { kind, knots, links: first..scene.bodies.len() as u64, load })
    }

    fn build(&self, world: &mut World) {
        let background = world.physics.insert_body(RigidBodyBuilder::fixed());
        let far = self.load.and_then(|id| world.keep_awake(id)).or((self.kind == Kind::Bridge).then_some(background));
        let links = self.links.clone().filter_map(|id| world.keep_awake(BodyId(id)));
        let bodies: Vec<_> = [background].into_iter().chain(links).chain(far).collect();
        for (pair, knot) in bodies.windows(2).zip(&self.knots) {
            let local = |body: RigidBodyHandle, place: &Point| {
                world.physics.bodies[body].position().inverse_transform_point(to_rapier(place.coords))
            };
            let pin =
                RevoluteJointBuilder::new().local_anchor1(local(pair[0], knot)).local_anchor2(local(pair[1], knot));
            // Each link is also tethered straight to the top, so that no load can stretch the rope.
            let tether = RopeJointBuilder::new((knot - self.knots[0]).norm())
                .local_anchor1(to_rapier(self.knots[0].coords))
                .local_anchor2(local(pair[1], knot));
            world.add_joint(pair[0], pair[1], pin.contacts_enabled(false));
            if self.kind == Kind::Rope && pair[0] != background {
                world.add_joint(background, pair[1], tether);
            }
            joint::add_damping(world, pair[1], if self.kind == Kind::Rope { ROPE_DAMPING } else { joint::DAMPING });
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Chains {
    #[serde(skip)]
    all: Arc<[Chain]>,
}

impl Part for Chains {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        self.all = root.tables(&TABLE)?.iter().map(|table| Chain::read(table, scene)).collect::<Read<_>>()?;
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn build(&mut self, _: &Scene, world: &mut World) {
        self.all.iter().for_each(|chain| chain.build(world));
    }

    fn begin(&mut self, world: &mut World, actors: &mut [Actor], _: &Signals) {
        let ropes = self.all.iter().filter(|chain| chain.kind == Kind::Rope);
        for id in ropes.flat_map(|rope| rope.links.clone()).map(BodyId) {
            climbable::mark(id, world, actors);
            world.collide_with_ground_only(id);
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        let view = &frame.view;
        for chain in self.all.iter().filter(|chain| {
            view.sees(chain.knots[0], (chain.knots[chain.knots.len() - 1] - chain.knots[0]).norm() + 1.0)
        }) {
            let links: Vec<_> = chain.links.clone().filter_map(|id| frame.sim.stage.world.body(BodyId(id))).collect();
            let ends = links
                .iter()
                .map(|link| frame.pose(link) * Point::new(link.def.shape.rectangle.unwrap_or_default().x / 2.0, 0.0));
            let line: Vec<_> = [chain.knots[0]].into_iter().chain(ends).collect();
            joint::draw::draw_rope(canvas, view, &line);
            for plank in links
                .iter()
                .filter(|_| chain.kind == Kind::Bridge)
                .map(|link| view.points(&frame.pose(link), &link.def.shape.outline))
            {
                canvas.fill(plank.clone(), WOOD_LIGHT);
                canvas.outline(plank, 0.035 * view.scale, INK);
            }
            let last = (chain.kind == Kind::Bridge && chain.load.is_none()).then(|| chain.knots[chain.knots.len() - 1]);
            [chain.knots[0]]
                .into_iter()
                .chain(last)
                .for_each(|end| view.upright_sprite(canvas, Sprite::named("things/pin"), end, 1.0, WHITE));
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[
                PaletteEntry::marker(TABLE.table, "rope", [0.3, 0.3])
                    .shown(Group::Ground, "Rope", "The player can climb it and swing on it. Click where it hangs from.")
                    .with("to_at = [0.0, -4.0]")
                    .featuring(&["links", "mass"]),
                PaletteEntry::marker(TABLE.table, "bridge", [0.3, 0.3])
                    .shown(Group::Ground, "Bridge", "It is a bridge of loose planks. Click its left end.")
                    .with("to_at = [6.0, 0.0]")
                    .featuring(&["sag", "links", "mass"]),
            ]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        let knots = &self.all.get(index)?.knots;
        Some(EditorShape { has_connector: true, ..EditorShape::between(knots[0], knots[knots.len() - 1]) })
    }

    fn computed_default(&self, index: usize, key: &surefoot_schema::Key, _: &Scene) -> Option<f32> {
        self.all
            .get(index)
            .filter(|_| key.name == ChainKeys::links.name)
            .map(|chain| chain.links.clone().count() as f32)
    }

    fn connect(&self, document: &mut DocumentMut, from: SceneObject, to: SceneObject) -> bool {
        from.refer_to(document, &ChainKeys::body, to)
    }
}
