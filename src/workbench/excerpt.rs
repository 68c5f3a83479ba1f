//! Writes one moment of a run as the start of a scene of its own.

use nalgebra::Isometry2;
use toml_edit::{DocumentMut, Table};

use super::text::{self, exact, list, number, pair, set};
use crate::physics::Vector;
use crate::scene::PLAYER;
use crate::sim::Simulation;
use crate::world::{Body, BodyId, BodyKind, JointDef};

/// Bodies further than this from the player's path are left out.
const MARGIN: f32 = 6.0;

/// Puts the player and the nearby bodies of `sim` in place of all that `document` starts with.
pub(super) fn write(document: &mut DocumentMut, sim: &Simulation, path: &[super::Sample]) {
    let Some(player) = sim.player() else { return };
    for key in ["body", "joint", "zone", "sign", "creature", "hoard"] {
        document.remove(key);
    }
    let precise = |vector: Vector| list([vector.x, vector.y].map(exact));
    text::set_in(document, PLAYER, "at", precise(player.character.feet().coords));
    text::set_in(document, PLAYER, "velocity", pair(player.character.velocity()));
    let is_near = |body: &Body| {
        let [least, most] = body.bounds();
        path.iter().map(|sample| sample.reading.at).any(|at| (at.sup(&least).inf(&most) - at).norm() < MARGIN)
    };
    let hinged: Vec<usize> =
        sim.scene.joints.iter().flat_map(|joint| joint.second.into_iter().chain([joint.first])).collect();
    let is_hinged = |body: &Body| hinged.contains(&(body.id.0 as usize));
    let nearby: Vec<Body> = sim.world.bodies().filter(|body| is_near(body) || is_hinged(body)).collect();
    let cut_off = path.iter().map(|sample| sample.reading.at.y).fold(f32::MAX, f32::min) - MARGIN / 2.0;
    for body in &nearby {
        let (def, mut table) = (body.def, Table::new());
        // Junk far below is fixed, since what held it up has been left out.
        let is_loose = is_hinged(body) || ((body.is_loose() || body.is_resting()) && body.bounds()[1].y > cut_off);
        def.name.iter().for_each(|name| set(&mut table, "name", name));
        def.look.iter().for_each(|look| set(&mut table, "look", look.name));
        set(&mut table, "at", precise(body.at().coords));
        set(&mut table, "angle", number(body.angle()));
        match def.figure.rectangle {
            Some(size) => set(&mut table, "size", pair(size)),
            None => set(&mut table, "points", list(def.figure.outline.iter().map(|corner| pair(corner.coords)))),
        }
        set(&mut table, "chamfer", number(def.figure.rectangle.map_or(0.0, |_| def.figure.chamfer)));
        if is_loose || def.kind == BodyKind::Moving {
            set(&mut table, "kind", if is_loose { "junk" } else { "moving" });
            set(&mut table, "velocity", pair(body.velocity()));
            set(&mut table, "spin", number(body.spin().to_degrees()));
        }
        if is_loose {
            set(&mut table, "mass", exact(def.mass));
        }
        if def.friction > 0.0 {
            set(&mut table, "friction", exact(def.friction));
        }
        if def.one_way {
            set(&mut table, "one_way", true);
        }
        text::push(document, "body", table);
    }
    for table in sim.scene.joints.iter().filter_map(|joint| hinge(joint, sim)) {
        text::push(document, "joint", table);
    }
}

/// A hinge where its body has carried it, with its limits counted from the present angle.
fn hinge(joint: &JointDef, sim: &Simulation) -> Option<Table> {
    let body = |index: usize| sim.world.body(BodyId(index as u64));
    let (first, mut table) = (body(joint.first)?, Table::new());
    let mut turned = first.angle() - first.def.angle;
    set(&mut table, "body", first.def.name.as_ref()?);
    if let Some(index) = joint.second {
        let second = body(index)?;
        turned -= second.angle() - second.def.angle;
        set(&mut table, "to", second.def.name.as_ref()?);
    }
    let start = Isometry2::new(first.def.at.coords, first.def.angle.to_radians());
    set(&mut table, "at", pair((first.pose() * start.inverse() * joint.at).coords));
    if let Some(limits) = joint.limits {
        set(&mut table, "limits", list(limits.map(|limit| number((limit - turned).clamp(-180.0, 180.0)))));
    }
    Some(table)
}
