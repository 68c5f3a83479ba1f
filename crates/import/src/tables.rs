//! Converts an entity's shape to the keys of its scene tables.

use rapier2d::parry::transformation::convex_hull;
use surefoot_controller::Tuning;
use surefoot_maps::{MapPoint, MapVector, ObjectShape};
use surefoot_physics::to_rapier;
use surefoot_schema::limits::SIZE;

use super::outline::Outline;
use super::{Entity, Notes, Role, outline};

const POINTS_PER_LINE: usize = 4;

/// A character's height as a fraction of its marker's. At 1, it would not fit a gap that the marker just fills.
const MARKER_FILL: f64 = 0.95;

/// The player's greatest width as a fraction of its height, since a sprite is often wider than its body.
/// With more, the player may not fit the map's gaps.
const MAX_PLAYER_ASPECT: f64 = 0.6;

/// The height in metres above which the player's jump, run and gravity are scaled up to match.
/// With more, a tall player feels slow.
const MAX_UNSCALED_HEIGHT: f64 = 2.0;

/// Keys, each with its value as TOML text.
pub(super) type Lines = Vec<(&'static str, String)>;

/// Formats a number to four decimals, which hides the noise in an editor's coordinates.
pub(super) fn number(value: f64) -> String {
    format!("{:?}", (value * 1e4).round() / 1e4 + 0.0)
}

pub(super) fn pair(value: MapVector) -> String {
    format!("[{}, {}]", number(value.x), number(value.y))
}

pub(super) fn list(points: impl Iterator<Item = MapVector>) -> String {
    let pairs: Vec<String> = points.map(pair).collect();
    if pairs.len() <= POINTS_PER_LINE {
        return format!("[{}]", pairs.join(", "));
    }
    format!(
        "[\n{}]",
        pairs.chunks(POINTS_PER_LINE).map(|line| format!("    {},\n", line.join(", "))).collect::<String>()
    )
}

pub(super) fn in_metres(pixel: MapPoint, pixels_per_metre: f64) -> MapPoint {
    MapPoint::new(pixel.x, -pixel.y) / pixels_per_metre
}

/// The factor by which to scale movement for a player with this marker, or `None` if it needs no scaling.
pub(super) fn movement_scale(player: &Entity, pixels_per_metre: f64) -> Option<f64> {
    let (min, max) = player.bounds();
    let height = (MARKER_FILL * (max.y - min.y) / pixels_per_metre).min(20.0);
    (height > MAX_UNSCALED_HEIGHT && !player.settings.contains_key("size"))
        .then(|| height / f64::from(Tuning::default().size.y))
}

/// The tables that the entity makes, each as its `at` in metres and its other keys.
pub(super) fn of(entity: &Entity, pixels_per_metre: f64, notes: &mut Notes) -> Vec<(MapPoint, Lines)> {
    let to_metres = |pixel| in_metres(pixel, pixels_per_metre);
    let mut outlines = outline::moved(entity.outlines.clone(), to_metres);
    let (min, max) = outline::bounds(outlines.iter().flatten());
    let (centre, size) = (nalgebra::center(&min, &max), max - min);
    let base = MapPoint::new(centre.x, min.y);
    let ends = match &entity.shape {
        ObjectShape::Polyline(corners) => {
            corners.first().zip(corners.last()).map(|(from, to)| (to_metres(*from), to_metres(*to)))
        }
        _ => None,
    };
    let between = |(from, to): (MapPoint, MapPoint)| (from, vec![("to_at", pair(to.coords))]);
    let only = match (entity.role, &outlines[..]) {
        (role, _) if role.is_character() => {
            (base, character_keys(entity, size, movement_scale(entity, pixels_per_metre)))
        }
        (Role::Plate, _) if size.x > 0.0 => (base, vec![("width", number(size.x))]),
        (Role::Plate | Role::Lever | Role::Key | Role::SignalSwitch, _) => (base, Vec::new()),
        (Role::AreaSwitch, _) if min != max => (centre, vec![("size", pair(size))]),
        (Role::Rope, _) => between(ends.unwrap_or((MapPoint::new(centre.x, max.y), base))),
        (Role::Bridge, _) => between(ends.unwrap_or((MapPoint::new(min.x, max.y), max))),
        (Role::Joint, _) => ends.map_or((centre, Vec::new()), between),
        (Role::Sign, _) => (centre, Vec::new()),
        (Role::Ball, _) if min != max => (centre, vec![("radius", number(size.min() / 2.0))]),
        (role, _) if (!role.is_body() || role.stock_script().is_some()) && min == max => (centre, Vec::new()),
        (role, [only]) if !role.is_body() && is_rectangle(only) => shape_keys(only),
        (role, _) if !role.is_body() => (centre, vec![("size", pair(size))]),
        (role, _) => {
            let is_within_limits = outlines.iter().flatten().all(|point| (point - centre).norm() < *SIZE.end())
                && size.min() > *SIZE.start();
            if role.template().1 != Some("fixed") && outlines.len() > 1 && is_within_limits {
                notes
                    .add(format!("wrapped the shapes of {} in one outline, so that they move together", entity.origin));
                outlines = vec![hull(&outlines, centre)];
            }
            if outlines.iter().all(|outline| outline.len() < 2) {
                notes.add(format!("skipped {}: a point has no area", entity.origin));
                outlines.clear();
            }
            return outlines.iter().map(|outline| shape_keys(outline)).collect();
        }
    };
    vec![only]
}

/// The tuning keys of a character whose marker has this `size`.
fn character_keys(entity: &Entity, size: MapVector, movement_scale: Option<f64>) -> Lines {
    if size.min() <= 0.0 || entity.settings.contains_key("size") {
        return Vec::new();
    }
    let (default, height) = (Tuning::default(), (MARKER_FILL * size.y).clamp(0.2, 20.0));
    let width = size.x.min(if entity.role == Role::Player { MAX_PLAYER_ASPECT } else { 2.0 } * height).clamp(0.1, 20.0);
    let chamfer = f64::from(default.chamfer) * width.min(height) / f64::from(default.size.x);
    let mut lines = vec![("size", pair(MapVector::new(width, height))), ("chamfer", number(chamfer))];
    if let Some(scale) = movement_scale.filter(|_| entity.role == Role::Player) {
        let lengths = [
            ("jump_height", default.jump_height),
            ("run_speed", default.run_speed),
            ("climb_speed", default.climb_speed.min(40.0 / scale as f32)),
            ("max_fall_speed", default.max_fall_speed),
            ("step_height", default.step_height),
            ("corner_nudge", default.corner_nudge),
            ("mass", default.mass * scale as f32),
        ];
        lines.extend(lengths.map(|(key, value)| (key, number((f64::from(value) * scale * 100.0).floor() / 100.0))));
    }
    lines
}

fn hull(outlines: &[Outline], centre: MapPoint) -> Outline {
    let points: Vec<_> = outlines.iter().flatten().map(|point| to_rapier((point - centre).cast())).collect();
    convex_hull(&points).into_iter().map(|point| centre + MapVector::new(point.x.into(), point.y.into())).collect()
}

fn is_rectangle(outline: &[MapPoint]) -> bool {
    let &[a, b, c, d] = outline else { return false };
    (b - a - (c - d)).norm() < 1e-5 && (b - a).dot(&(d - a)).abs() <= 1e-6 * (b - a).norm() * (d - a).norm()
}

fn shape_keys(outline: &[MapPoint]) -> (MapPoint, Lines) {
    let (min, max) = outline::bounds(outline);
    let centre = nalgebra::center(&min, &max);
    if let &[a, b, _, d] = outline
        && is_rectangle(outline)
    {
        let across = if b.x < a.x { a - b } else { b - a };
        let angle = Some(number(libm::atan2(across.y, across.x).to_degrees())).filter(|angle| *angle != number(0.0));
        let size = ("size", pair(MapVector::new(across.norm(), (d - a).norm())));
        return (centre, [size].into_iter().chain(angle.map(|angle| ("angle", angle))).collect());
    }
    (centre, vec![("points", list(outline.iter().map(|corner| corner - centre)))])
}
