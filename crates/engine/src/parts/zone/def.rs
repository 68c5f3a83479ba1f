//! The keys of a zone.

use nalgebra::{Complex, Isometry2, UnitComplex};
use strum::{IntoStaticStr, VariantArray};
use surefoot_draw::Area;
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{ANGLE, MAX_SCENE_BODIES, POSITION, SIZE, SPEED};
use surefoot_schema::{Link, Read, Section, Table, choices, keys};

use crate::parts::harm::DamageKeys;
use crate::parts::lift::{self, Path};
use crate::parts::wiring::{self, Wiring};
use crate::scene::{Scene, art, templates};
use crate::sim::SwitchCondition;
use crate::world::{BodyId, TemplateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ZoneKind {
    Goal,
    Hazard,
    Pickup,
    Checkpoint,
    Ladder,
    Water,
    Wind,
    Camera,
    Area,
}
choices!(ZoneKind);

impl ZoneKind {
    pub(super) const fn default_size(self) -> [f32; 2] {
        match self {
            Self::Goal => [1.3, 2.1],
            Self::Hazard => [1.0, 0.5],
            Self::Pickup => [0.6, 0.6],
            Self::Checkpoint | Self::Area => [2.0, 2.0],
            Self::Ladder => [0.8, 4.0],
            Self::Water | Self::Wind => [6.0, 3.0],
            Self::Camera => [12.0, 8.0],
        }
    }
}

keys! {
    pub(super) struct ZoneKeys {
        /// The zone's name in the overlay, in the trace's events and in scripts.
        name: Option<String> = None;
        /// A `goal` finishes the level, a `hazard` kills the player, a `pickup` is collected, a `checkpoint` saves the
        /// state that a death returns to, and a `ladder` can be climbed. Junk floats and characters swim in `water`,
        /// `wind` blows them, and a `camera` zone changes the view. An `area` does nothing by itself, and is for a script.
        kind: ZoneKind, example("\"goal\"");
        /// The centre of the zone.
        at: Point, within(POSITION).unit("m").example("[0.0, 1.0]");
        /// The zone's width and height. Each kind has its own default.
        size: Option<Vector> = None, within(SIZE).unit("m");
        /// The zone's rotation, counter-clockwise.
        angle: f32 = 0.0, within(ANGLE).unit("°");
        /// The zone's constant velocity.
        velocity: Vector = Vector::zeros(), within(SPEED).unit("m/s");
        /// The name of a body that the zone moves and turns with. The zone is there only while that body is.
        body: Option<String> = None, links_to(Link::Body).labelled("Moves with body");
        /// The density of water. Junk floats if its own is lower, as the default of 25 is.
        density: f32 = 60.0, within(0.001..=100_000.0).unit("kg/m²").for_kinds(&["water"]);
        /// The acceleration that wind gives to characters and junk.
        force: Vector = Vector::zeros(), within(-1_000.0..=1_000.0).unit("m/s²").example("[20.0, 0.0]").for_kinds(&["wind"]);
        /// How much a camera zone magnifies the view while the player is in it. Under 1, it shows more.
        zoom: f32 = 1.0, within(0.1..=10.0).unit("×").for_kinds(&["camera"]);
        /// Two opposite corners of the area that the camera may show while the player is in a camera zone.
        bounds: Vec<Point> = Vec::new(), within(POSITION).unit("m").at_most(2).links_to(Link::WorldPoint).example("[[0, 0], [20, 12]]");
    }
}

pub const TABLE: Section = Section::list(
    "zone",
    MAX_SCENE_BODIES,
    "A trigger area, a ladder, water or wind. It is not a body, and nothing collides with it.",
    ZoneKeys::KEYS,
);

#[derive(Clone, Debug)]
pub(super) enum Motion {
    /// The zone keeps its velocity, which is usually zero.
    Free,
    Path {
        path: Path,
        runs_when: Option<SwitchCondition>,
    },
    /// `local` is the zone's pose in the body's space.
    Attached {
        body: BodyId,
        local: Isometry2<f32>,
    },
}

#[derive(Clone, Debug)]
pub struct ZoneDef {
    pub name: Option<String>,
    pub kind: ZoneKind,
    pub size: Vector,
    pub(super) pose: Isometry2<f32>,
    pub velocity: Vector,
    pub(super) motion: Motion,
    pub(super) when: Option<SwitchCondition>,
    /// A hazard's damage. With none, it kills.
    pub(super) damage: Option<u32>,
    pub(super) density: f32,
    pub(super) force: Vector,
    pub zoom: f32,
    pub bounds: Option<Area>,
    /// The template that this is the definition of.
    pub template: Option<TemplateId>,
}

fn pose_of(at: Point, degrees: f32) -> Isometry2<f32> {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Isometry2::from_parts(at.into(), UnitComplex::new_unchecked(Complex::new(cos, sin)))
}

impl ZoneDef {
    pub(super) fn read(table: &Table, template: Option<TemplateId>, scene: &Scene) -> Read<Self> {
        let ZoneKeys { name, kind, at, size, angle, velocity, density, force, zoom, .. } = ZoneKeys::read(table)?;
        let needs_checkpoints = kind == ZoneKind::Checkpoint || (kind == ZoneKind::Hazard && template.is_none());
        let error = "this `kind` of zone needs checkpoints, which this scene's game does not have";
        let is_out_of_place = needs_checkpoints && !scene.mode.uses_checkpoints();
        table.refuse_if(is_out_of_place, &ZoneKeys::kind, error, "use only goals and pickups here")?;
        for (key, owner) in [
            (DamageKeys::damage, ZoneKind::Hazard),
            (ZoneKeys::density, ZoneKind::Water),
            (ZoneKeys::force, ZoneKind::Wind),
            (ZoneKeys::zoom, ZoneKind::Camera),
            (ZoneKeys::bounds, ZoneKind::Camera),
        ] {
            let (owner_name, is_own) = (<&str>::from(owner), table.has(key.name) && !table.inherits(key.name));
            let error = format_args!("`{}` is for a zone of kind \"{owner_name}\"", key.name);
            table.refuse_if(is_own && kind != owner, &key, error, "remove it, or change the zone's `kind`")?;
        }
        if kind == ZoneKind::Wind && !table.has(ZoneKeys::force.name) {
            return Err(table.missing(&ZoneKeys::force));
        }
        let (pose, origin) = (pose_of(at, angle), templates::origin_of(table, &ZoneKeys::bounds, at));
        let bounds = art::read_bounds(table, &ZoneKeys::bounds)?;
        Ok(Self {
            name: name.or_else(|| Some(scene.templates[template?.0].name.clone())),
            kind,
            size: size.unwrap_or(kind.default_size().into()),
            pose,
            velocity,
            motion: Self::read_motion(table, pose, scene)?,
            when: wiring::condition(table, &Wiring::when, scene)?,
            damage: DamageKeys::read(table)?.damage,
            density,
            force,
            zoom,
            bounds: bounds.map(|Area { min, max }| Area { min: min + origin, max: max + origin }),
            template,
        })
    }

    fn read_motion(table: &Table, pose: Isometry2<f32>, scene: &Scene) -> Read<Motion> {
        let given =
            [lift::LiftKeys::path, ZoneKeys::velocity, ZoneKeys::body].into_iter().filter(|it| table.has(it.name));
        if let [first, second, ..] = &Vec::from_iter(given)[..] {
            let error = format!("a zone has `{}` or `{}`, not both", first.name, second.name);
            return Err(table.error_at(second.name, error).help("remove one of them"));
        }
        if let Some(path) = lift::read_path(table, pose.translation.vector.into())? {
            return Ok(Motion::Path { path, runs_when: wiring::condition(table, &Wiring::runs_when, scene)? });
        }
        let attached = |body| Motion::Attached {
            body,
            local: pose_of(scene.body(body).at, scene.body(body).angle).inv_mul(&pose),
        };
        Ok(scene.body_named(table, &ZoneKeys::body)?.map_or(Motion::Free, attached))
    }

    pub fn centre(&self) -> Point {
        self.pose.translation.vector.into()
    }
}

/// Whether the scene has a zone that makes it a level, rather than free play.
pub(crate) fn has_level_zones(root: &Table) -> Read<bool> {
    use ZoneKind::*;
    let kinds: Vec<_> = root.tables(&TABLE)?.iter().map(|table| table.require(&ZoneKeys::kind)).collect::<Read<_>>()?;
    Ok(kinds.iter().any(|kind| matches!(kind, Goal | Hazard | Pickup | Checkpoint)))
}
