//! Reads `[[body]]` and `[[joint]]`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::limits::*;
use super::reader::{Field, Read, Table};
use crate::physics::{Point, Vector, outline};
use crate::world::{BodyDef, BodyKind, Figure, JUNK_CHAMFER, JUNK_KINDS, JointDef, JunkKind, Path};

const KEYS: &[&str] = &[
    "name",
    "kind",
    "at",
    "size",
    "points",
    "angle",
    "chamfer",
    "velocity",
    "spin",
    "mass",
    "friction",
    "one_way",
    "remove_at",
    "look",
    "path",
    "speed",
    "wait",
    "circuit",
];

pub(super) const KINDS: [(&str, BodyKind); 3] =
    [("fixed", BodyKind::Fixed), ("junk", BodyKind::Junk), ("moving", BodyKind::Moving)];

/// The place in the scene of each body that has a name.
pub(super) struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn find(&self, field: Field) -> Read<usize> {
        let name = field.text()?;
        let unknown = || {
            field
                .error(format!("names \"{name}\", but no body has that name"))
                .suggest(&name, self.0.keys().map(String::as_str))
        };
        self.0.get(&name).copied().ok_or_else(unknown)
    }
}

/// The cell that a body's corner is in, on a grid about as fine as the body is thin. Few such bodies can share one
/// without overlapping, and rapier pays for every pair that does.
fn spot(body: &BodyDef) -> [i64; 3] {
    let corners = &body.figure.outline;
    let thinness = outline::signed_area(corners)
        / (2.0 * corners.iter().map(|corner| (corner - corners[0]).norm()).fold(0.0, f32::max));
    let scale = libm::log2f(thinness).round();
    let cell = (body.at + corners[0].coords) / libm::exp2f(scale);
    [scale, cell.x.floor(), cell.y.floor()].map(|whole| whole as i64)
}

pub(super) fn read_bodies(root: &Table) -> Read<(Vec<Arc<BodyDef>>, Names)> {
    let (mut bodies, mut names) = (Vec::new(), BTreeMap::new());
    let mut spots: BTreeMap<_, usize> = BTreeMap::new();
    for table in root.tables("body", BODIES)? {
        let body = read_body(&table)?;
        if body.kind == BodyKind::Junk {
            let count = spots.entry(spot(&body)).or_default();
            *count += 1;
            if *count > COINCIDENT_JUNK {
                return Err(table
                    .error_at(
                        "at",
                        format!("more than the limit of {COINCIDENT_JUNK} junk bodies have much the same `at`"),
                    )
                    .help("spread them out, so that they do not start inside one another"));
            }
        }
        if let Some(name) = &body.name
            && names.insert(name.clone(), bodies.len()).is_some()
        {
            return Err(table
                .error_at("name", format!("two bodies have the `name` \"{name}\""))
                .help("rename one, or leave its name out"));
        }
        bodies.push(Arc::new(body));
    }
    Ok((bodies, Names(names)))
}

fn read_body(table: &Table) -> Read<BodyDef> {
    table.only(KEYS)?;
    let kind = table.get("kind", |field| field.choice(KINDS))?.unwrap_or(BodyKind::Fixed);
    let at: Point = table.require("at", "[0.0, 0.0]", |field| field.vector(PLACE))?.into();
    let look = table.get("look", |field| field.choice(JUNK_KINDS.iter().map(|kind| (kind.name, kind))))?;
    let plain = BodyDef::new(kind, at, read_figure(table, kind, look)?);
    let usual_mass = look.filter(|_| !table.has("size") && !table.has("points")).map_or(plain.mass, |look| look.mass);
    let body = BodyDef {
        name: table.get("name", Field::text)?,
        angle: table.number("angle", ANGLE)?.unwrap_or(0.0),
        velocity: table.vector("velocity", SPEED)?.unwrap_or_default(),
        spin: table.number("spin", SPIN)?.unwrap_or(0.0),
        mass: table.number("mass", MASS)?.unwrap_or(usual_mass),
        friction: table.number("friction", FRICTION)?.unwrap_or(0.0),
        one_way: table.get("one_way", Field::flag)?.unwrap_or(false),
        remove_at: table.seconds("remove_at", TIME)?,
        path: read_path(table, at)?,
        look,
        ..plain
    };
    let motions = [("velocity", body.velocity != Vector::zeros()), ("spin", body.spin != 0.0)];
    if let Some((key, _)) = motions.iter().find(|(_, moves)| *moves && kind == BodyKind::Fixed) {
        return Err(table
            .error_at(key, format!("a fixed body cannot have a `{key}`"))
            .help("add kind = \"moving\" or kind = \"junk\""));
    }
    if body.path.is_some() && (kind != BodyKind::Moving || motions[0].1) {
        return Err(table
            .error_at("path", "a `path` is for a moving body with no `velocity`")
            .help("set kind = \"moving\", and give its pace as `speed`"));
    }
    Ok(body)
}

pub(super) fn read_points(field: Field) -> Read<Vec<Point>> {
    field
        .list(POLYGON_POINTS, "[[0, 0], [2, 0], [2, 1]]")?
        .into_iter()
        .map(|point| Ok(point.vector(PLACE)?.into()))
        .collect()
}

/// An edge far shorter than any body has no direction that can be computed.
fn without_repeats(mut points: Vec<Point>) -> Vec<Point> {
    let coincide = |a: &Point, b: &Point| (a - b).norm() < *SIZE.start() as f32 / 20.0;
    points.dedup_by(|next, kept| coincide(next, kept));
    while points.len() > 1 && coincide(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    points
}

fn read_figure(table: &Table, kind: BodyKind, look: Option<&JunkKind>) -> Read<Figure> {
    let chamfer = table.number("chamfer", CHAMFER)?;
    if table.has("size") && table.has("points") {
        return Err(table.error_at("points", "a body has `size` or `points`, not both").help("remove one of them"));
    }
    let usual_chamfer = |least_side: f32| if kind == BodyKind::Junk { JUNK_CHAMFER.min(least_side / 3.0) } else { 0.0 };
    let polygon = table.get("points", |field| {
        let points = outline::tidy(without_repeats(read_points(field)?));
        if let Some([[a, b], [c, d]]) = outline::self_crossing(&points) {
            let edges = format!(
                "the edge from [{}, {}] to [{}, {}] crosses the one from [{}, {}] to [{}, {}]",
                a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y
            );
            return Err(field
                .error(format!("makes a polygon that crosses itself: {edges}"))
                .help("list the corners in order round the outline"));
        }
        let figure = Figure::polygon(points, chamfer.unwrap_or(usual_chamfer(f32::MAX)));
        figure
            .ok_or_else(|| field.error("encloses no area").help("give at least three corners that are not in one line"))
    })?;
    let size = table.vector("size", SIZE)?.or(look.map(JunkKind::size)).unwrap_or(Vector::repeat(1.0));
    Ok(polygon.unwrap_or_else(|| Figure::rectangle(size, chamfer.unwrap_or(usual_chamfer(size.min())))))
}

fn read_path(table: &Table, start: Point) -> Read<Option<Path>> {
    let Some(stops) = table.get("path", read_points)? else {
        return match ["speed", "wait", "circuit"].into_iter().find(|key| table.has(key)) {
            Some(key) => Err(table
                .error_at(key, format!("`{key}` has no meaning without a `path`"))
                .help("add a `path`, or use `velocity`")),
            None => Ok(None),
        };
    };
    let speed = table.number("speed", PATH_SPEED)?.unwrap_or(2.0);
    let wait = table.seconds("wait", TIME)?.unwrap_or_default();
    Ok(Some(Path::new(start, &stops, speed, wait, table.get("circuit", Field::flag)?.unwrap_or(false))))
}

pub(super) fn read_joints(root: &Table, bodies: &[Arc<BodyDef>], names: &Names) -> Read<Vec<JointDef>> {
    let read = |table: Table| {
        table.only(&["body", "to", "at", "limits"])?;
        let first = table.require("body", "\"plank\"", |field| names.find(field))?;
        let second = table.get("to", |field| names.find(field))?;
        if bodies[first].kind != BodyKind::Junk {
            return Err(table
                .error_at("body", "a joint's `body` must be loose")
                .help("give that body kind = \"junk\""));
        }
        if second == Some(first) {
            return Err(table
                .error_at("to", "`to` joins a body to itself")
                .help("name another body, or leave `to` out to pin it in place"));
        }
        let at = table.vector("at", PLACE)?.map_or(bodies[first].at, Point::from);
        let limits = table.get("limits", |field| field.range(HINGE_ANGLE))?;
        Ok(JointDef { first, second, at, limits: limits.map(|range| [*range.start() as f32, *range.end() as f32]) })
    };
    root.tables("joint", BODIES)?.into_iter().map(read).collect()
}
