//! Writes what was found in a map as a scene that a person can read and edit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rapier2d::parry::transformation::convex_hull;

use super::outline::{self, Offset, Outline, Pixel};
use super::{Notes, Role, Thing};
use crate::keys::SceneError;
use crate::keys::limits::SIZE;
use crate::physics::to_rapier;
use crate::scene::Scene;

const POINTS_A_LINE: usize = 4;

/// To a tenth of a millimetre, which hides the noise of Tiled's own numbers.
fn number(value: f64) -> String {
    format!("{:?}", (value * 1e4).round() / 1e4 + 0.0)
}

fn pair(value: Offset) -> String {
    format!("[{}, {}]", number(value.x), number(value.y))
}

fn list(points: impl Iterator<Item = Offset>) -> String {
    let pairs: Vec<String> = points.map(pair).collect();
    if pairs.len() <= POINTS_A_LINE {
        return format!("[{}]", pairs.join(", "));
    }
    format!("[\n{}]", pairs.chunks(POINTS_A_LINE).map(|line| format!("    {},\n", line.join(", "))).collect::<String>())
}

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn in_metres(pixel: Pixel, pixels_per_metre: f64) -> Pixel {
    Pixel::new(pixel.x, -pixel.y) / pixels_per_metre
}

fn middle<'a>(points: impl IntoIterator<Item = &'a Pixel>) -> Pixel {
    let (least, most) = outline::bounds(points);
    nalgebra::center(&least, &most)
}

/// The stops of a body that moves as `route` is drawn, wherever that starts.
pub(super) fn route(route: &[Pixel], body: &[Outline], pixels_per_metre: f64) -> String {
    let start = middle(body.iter().flatten());
    list(route.iter().skip(1).map(|stop| in_metres(start + (stop - route[0]), pixels_per_metre).coords))
}

pub(super) fn scene(
    map: &Path,
    things: &[Thing],
    pixels_per_metre: f64,
    notes: &mut Notes,
) -> Result<(String, BTreeMap<Role, usize>), SceneError> {
    let [file, stem] = [map.file_name(), map.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
    let mut text =
        format!("# Imported from {file:?}, at {pixels_per_metre} pixels a metre.\nname = {}\n", quoted(&stem));
    let mut counts: BTreeMap<Role, usize> = BTreeMap::new();
    let mut names = Names::default();
    let mut in_order: Vec<&Thing> = things.iter().collect();
    in_order.sort_by_key(|thing| (thing.role != Role::Player, !thing.role.is_body()));
    for thing in in_order {
        if thing.role == Role::Player && counts.contains_key(&Role::Player) {
            notes.add(format!("skipped {}: a scene has one player, and the first is used", thing.origin));
            continue;
        }
        let outlines = outline::moved(thing.outlines.clone(), |pixel| in_metres(pixel, pixels_per_metre));
        let (header, tables) = tables(thing, outlines, notes);
        let settings: String = thing.settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        for table in tables {
            // The scene's own reader is the judge, so that the two cannot disagree about a limit.
            if let Err(error) = Scene::from_text(&format!("{header}\n{table}")) {
                notes.add(format!("skipped {}: {}", thing.origin, error.message()));
                continue;
            }
            if !settings.is_empty() {
                Scene::from_text(&format!("{header}\n{table}{settings}"))
                    .map_err(|error| error.about(&format!("the properties of {}", thing.origin)))?;
            }
            let name = if thing.role == Role::Player { String::new() } else { names.line(&thing.name) };
            text += &format!("\n{header} # {}\n{name}{table}{settings}", thing.origin);
            *counts.entry(thing.role).or_default() += 1;
        }
    }
    if !counts.contains_key(&Role::Player) {
        notes.add("the scene has no player: give one object the class `player`".into());
    }
    Ok((text, counts))
}

/// Tiled lets objects share a name, and a scene does not.
#[derive(Default)]
struct Names {
    taken: BTreeSet<String>,
    uses: BTreeMap<String, usize>,
}

impl Names {
    fn line(&mut self, wanted: &str) -> String {
        if wanted.is_empty() {
            return String::new();
        }
        let uses = self.uses.entry(wanted.into()).or_insert(1);
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            *uses += 1;
            name = format!("{wanted}-{uses}");
        }
        format!("name = {}\n", quoted(&name))
    }
}

/// The header of the tables that `thing` makes, and the keys of each. `outlines` are in metres.
fn tables(thing: &Thing, mut outlines: Vec<Outline>, notes: &mut Notes) -> (&'static str, Vec<String>) {
    let (least, most) = outline::bounds(outlines.iter().flatten());
    let centre = nalgebra::center(&least, &most);
    let kind = format!("kind = \"{}\"\n", thing.role.name());
    if thing.role == Role::Player {
        return ("[player]", vec![format!("at = {}\n", pair(Offset::new(centre.x, least.y)))]);
    }
    if !thing.role.is_body() {
        let keys = match &outlines[..] {
            _ if least == most => format!("at = {}\n", pair(centre.coords)),
            [only] if is_rectangle(only) => figure(only),
            _ => format!("at = {}\nsize = {}\n", pair(centre.coords), pair(most - least)),
        };
        return ("[[zone]]", vec![kind + &keys]);
    }
    if thing.role != Role::Fixed
        && outlines.len() > 1
        && outlines.iter().flatten().all(|point| (point - centre).norm() < *SIZE.end())
        && (most - least).min() > *SIZE.start()
    {
        notes.add(format!("wrapped the shapes of {} in one outline, so that they move together", thing.origin));
        outlines = vec![hull(&outlines, centre)];
    }
    if outlines.iter().all(|outline| outline.len() < 2) {
        notes.add(format!("skipped {}: a point has no area", thing.origin));
        outlines.clear();
    }
    ("[[body]]", outlines.iter().map(|outline| format!("{kind}{}", figure(outline))).collect())
}

fn hull(outlines: &[Outline], centre: Pixel) -> Outline {
    let points: Vec<_> = outlines.iter().flatten().map(|point| to_rapier((point - centre).cast())).collect();
    convex_hull(&points).into_iter().map(|point| centre + outline::offset(point.x, point.y)).collect()
}

fn is_rectangle(outline: &[Pixel]) -> bool {
    let &[a, b, c, d] = outline else { return false };
    (b - a - (c - d)).norm() < 1e-5 && (b - a).dot(&(d - a)).abs() <= 1e-6 * (b - a).norm() * (d - a).norm()
}

fn figure(outline: &[Pixel]) -> String {
    let centre = middle(outline);
    let at = format!("at = {}\n", pair(centre.coords));
    if let &[a, b, _, d] = outline
        && is_rectangle(outline)
    {
        let across = if b.x < a.x { a - b } else { b - a };
        let angle = number(libm::atan2(across.y, across.x).to_degrees());
        let angle = if angle == number(0.0) { String::new() } else { format!("angle = {angle}\n") };
        return format!("{at}size = {}\n{angle}", pair(Offset::new(across.norm(), (d - a).norm())));
    }
    format!("{at}points = {}\n", list(outline.iter().map(|corner| corner - centre)))
}
