//! Reads `[[zone]]` and `next`.

use nalgebra::{Complex, Isometry2, UnitComplex};

use super::Scene;
use super::limits::{ANGLE, BODIES, FILE_BYTES, PLACE, SIZE};
use super::reader::{Field, Read, Table};
use crate::course::{Zone, ZoneKind};
use crate::physics::Vector;

pub(crate) const ZONE_KINDS: [(&str, ZoneKind); 4] = [
    ("goal", ZoneKind::Goal),
    ("hazard", ZoneKind::Hazard),
    ("pickup", ZoneKind::Pickup),
    ("checkpoint", ZoneKind::Checkpoint),
];

pub(super) const ZONE_KEYS: &[&str] = &["name", "kind", "at", "size", "angle"];

pub(super) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    scene.next = root.get("next", |field| {
        let location = root.source.location.sibling(&field.text()?);
        location.bytes(FILE_BYTES).map_err(|cause| field.unreadable(&location, &cause))?;
        Ok(location)
    })?;
    let has_own_deaths = scene.beat.is_some() || scene.hoard.is_some();
    scene.zones =
        root.tables("zone", BODIES)?.iter().map(|table| read_zone(table, has_own_deaths)).collect::<Read<_>>()?;
    Ok(())
}

fn read_zone(table: &Table, has_own_deaths: bool) -> Read<Zone> {
    table.only(ZONE_KEYS)?;
    let kind = table.require("kind", "\"goal\"", |field| field.choice(ZONE_KINDS))?;
    if has_own_deaths && matches!(kind, ZoneKind::Hazard | ZoneKind::Checkpoint) {
        let mend = "use goals and pickups here; a chart has its own symbols for hazards and checkpoints";
        return Err(table
            .error_at("kind", "this `kind` of zone turns time back, which a song or a Hoard game cannot do")
            .help(mend));
    }
    let usual_size = match kind {
        ZoneKind::Goal => Vector::new(1.3, 2.1),
        ZoneKind::Hazard => Vector::new(1.0, 0.5),
        ZoneKind::Pickup => Vector::new(0.6, 0.6),
        ZoneKind::Checkpoint => Vector::new(2.0, 2.0),
    };
    let at = table.require("at", "[0.0, 1.0]", |field| field.vector(PLACE))?;
    let (sin, cos) = libm::sincosf(table.number("angle", ANGLE)?.unwrap_or(0.0).to_radians());
    Ok(Zone {
        name: table.get("name", Field::text)?,
        kind,
        pose: Isometry2::from_parts(at.into(), UnitComplex::new_unchecked(Complex::new(cos, sin))),
        size: table.vector("size", SIZE)?.unwrap_or(usual_size),
    })
}
