//! Writes what was found in a map as a scene that a person can read and edit.

mod links;

use std::collections::BTreeMap;

use links::{Linker, UniqueNames};
use surefoot_engine::PLAYER;
use surefoot_engine::scene::BASIC_LOADER;
use surefoot_engine::scene::art::MapPiece;
use surefoot_files::Location;
use surefoot_maps::{MapPoint, TileMap, normalise_name};
use surefoot_schema::{Read, Source};
use toml_edit::Value;

use super::coverage::{Appearance, Coverage};
use super::role::keys_of;
use super::tables::{Lines, in_metres, list, number, pair};
use super::{Entity, Notes, Role, outline, settings, tables};

/// A bad value for one of these keys stops the import of a body with an explicit role.
/// Any other bad value may be meant for another engine, and is dropped with a note.
const STRICT_KEYS: [&str; 11] =
    ["one_way", "friction", "mass", "chamfer", "velocity", "spin", "remove_at", "look", "speed", "wait", "circuit"];

/// The keys of the top level that the map's own properties may set.
pub(super) const TOP_LEVEL_KEYS: [&str; 8] = ["name", "about", "music", "bpm", "next", "script", "vars", "templates"];

/// The most invalid properties or tables that are dropped before the import fails.
/// Each one costs another parse of the whole scene.
const MAX_DROPPED: usize = 60;

pub(super) struct SceneWriter<'a> {
    pub map: &'a TileMap,
    pub location: &'a Location,
    pub home: &'a Location,
    pub next: Option<&'a Location>,
    pub pixels_per_metre: f64,
}

/// One table of the scene.
struct Entry {
    /// The table's header, which is empty for the top level.
    header: String,
    origin: String,
    role: Option<Role>,
    is_strict: bool,
    /// The keys from the entity's shape.
    own: Lines,
    /// The keys from properties, which override those in `own`.
    given: Lines,
}

impl Entry {
    fn of_map(table: &str, own: Lines) -> Self {
        let header = if table.is_empty() { String::new() } else { format!("[{table}]") };
        Self { header, origin: "the map".into(), role: None, is_strict: false, own, given: Vec::new() }
    }

    fn lines(&self) -> impl Iterator<Item = &(&'static str, String)> {
        self.own.iter().filter(|(key, _)| self.given.iter().all(|(given, _)| given != key)).chain(&self.given)
    }

    fn text(&self) -> String {
        let keys: String = self.lines().map(|(key, value)| format!("{key} = {value}\n")).collect();
        match self.role {
            _ if self.header.is_empty() || keys.is_empty() => keys,
            None => format!("\n{}\n{keys}", self.header),
            Some(_) => format!("\n{} # {}\n{keys}", self.header, self.origin),
        }
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

impl SceneWriter<'_> {
    pub fn scene(&self, mut entities: Vec<Entity>, notes: &mut Notes) -> Read<(String, BTreeMap<Role, usize>)> {
        entities.sort_by_key(|entity| (entity.role != Role::Player, !entity.role.is_body()));
        let (mut names, coverage) = (UniqueNames::default(), Coverage::of(self.map));
        let linker = Linker::new(self, &mut entities, &mut names);
        let mut entries = self.map_entries(&entities, &linker, notes);
        for entity in &entities {
            let Appearance { art, bare } = coverage.appearance(entity);
            self.add_entries(entity, &linker, art, &mut names, &mut entries, notes)?;
            for outline in bare {
                let origin = format!("a part of {} that the map's art does not show", entity.origin);
                let part = Entity { origin, name: String::new(), outlines: vec![outline], ..entity.clone() };
                self.add_entries(&part, &linker, None, &mut names, &mut entries, notes)?;
            }
        }
        self.drop_invalid(&mut entries, notes)?;
        // `next` and `art` name files, so they are added after the check, which need not read them.
        entries[0].own.extend(self.next.map(|next| ("next", quoted(&next.name_from(self.home.path())))));
        if coverage.has_art() {
            let mut keys = vec![
                ("map", quoted(&self.location.name_from(self.home.path()))),
                ("pixels_per_metre", format!("{:?}", self.pixels_per_metre)),
            ];
            keys.extend(coverage.front(&entities).map(|layer| ("front", quoted(layer))));
            entries.insert(1, Entry::of_map("art", keys));
        }
        let mut counts = BTreeMap::new();
        entries.iter().filter_map(|entry| entry.role).for_each(|role| *counts.entry(role).or_default() += 1);
        let heading =
            format!("# Imported from {:?}, at {} pixels a metre.\n", self.location.file_name(), self.pixels_per_metre);
        Ok((std::iter::once(heading).chain(entries.iter().map(Entry::text)).collect(), counts))
    }

    /// The entries for the top level, the world and the camera.
    fn map_entries(&self, entities: &[Entity], linker: &Linker, notes: &mut Notes) -> Vec<Entry> {
        let (mut top, mut world) =
            (Entry::of_map("", vec![("name", quoted(&self.map.name))]), Entry::of_map("world", Vec::new()));
        if let Some(scale) = entities
            .first()
            .filter(|it| it.role == Role::Player)
            .and_then(|it| tables::movement_scale(it, self.pixels_per_metre))
        {
            world.own.push(("gravity", number((40.0 * scale).round())));
            notes.add(format!("made the jump, the run and gravity {scale:.1} times their defaults, to fit the player's marker; see --pixels-per-metre"));
        }
        for (name, property) in
            self.map.properties.iter().filter(|(name, it)| !it.value.is_empty() && !name.starts_with("pixelsper"))
        {
            let of_top = BASIC_LOADER
                .layout()
                .keys
                .iter()
                .copied()
                .filter(|key| {
                    TOP_LEVEL_KEYS.contains(&key.name) && (key.name != "script" || settings::is_ours(&property.value))
                })
                .map(|key| (0, key));
            match of_top.chain(keys_of("world").map(|key| (1, key))).find(|(_, key)| normalise_name(key.name) == *name)
            {
                Some((table, key)) => {
                    [&mut top, &mut world][table].given.push((key.name, linker.value(key, &property.value)))
                }
                None => {
                    notes.add(format!("ignored the map's property {:?}: it sets nothing in a scene", property.name))
                }
            }
        }
        let frame = self.map.size.map(|size| [MapPoint::origin(), size.into()]);
        let is_outside =
            |entity: &Entity| frame.is_some_and(|[min, max]| !(min <= entity.bounds().1 && entity.bounds().0 <= max));
        let spills =
            entities.iter().any(|entity| matches!(entity.role, Role::Player | Role::Goal) && is_outside(entity));
        let bounds = frame.filter(|_| !spills).map(|corners| {
            let (min, max) = outline::bounds(&corners.map(|corner| in_metres(corner, self.pixels_per_metre)));
            ("bounds", list([min.coords, max.coords].into_iter()))
        });
        vec![top, world, Entry { given: Vec::from_iter(bounds), ..Entry::of_map("camera", Vec::new()) }]
    }

    fn add_entries(
        &self,
        entity: &Entity,
        linker: &Linker,
        art: Option<(MapPiece, Option<MapPoint>)>,
        names: &mut UniqueNames,
        entries: &mut Vec<Entry>,
        notes: &mut Notes,
    ) -> Read<()> {
        let ((table, kind, _), given, mut is_first) = (entity.role.template(), linker.lines(entity)?, true);
        let header = if table == PLAYER { format!("[{table}]") } else { format!("[[{table}]]") };
        let art = art.filter(|_| keys_of(table).any(|key| key.name == "art"));
        for (at, shape) in tables::of(entity, self.pixels_per_metre, notes) {
            let own = kind
                .map(|kind| ("kind", quoted(kind)))
                .into_iter()
                .chain([("at", pair(at.coords))])
                .chain(shape)
                .collect();
            let (origin, is_strict) =
                (entity.origin.clone(), entity.role.is_body() && entity.certainty == super::Certainty::Explicit);
            let mut entry =
                Entry { header: header.clone(), origin, role: Some(entity.role), is_strict, own, given: Vec::new() };
            // The scene loader validates the table, so that the importer cannot disagree with it about a limit.
            if let Some(Err(error)) = ["body", "zone"].contains(&table).then(|| BASIC_LOADER.parse_text(&entry.text()))
            {
                notes.add(format!("skipped {}: {}", entity.origin, error.message()));
                continue;
            }
            if !entity.name.is_empty() {
                entry.own.insert(
                    0,
                    ("name", quoted(&if is_first { entity.name.clone() } else { names.unique(&entity.name) })),
                );
            }
            entry.given = given.clone();
            if let Some((piece, middle)) = &art {
                entry.given.push(("art", quoted(&piece.to_string())));
                let offset = middle
                    .filter(|_| !entity.role.is_character())
                    .map(|middle| in_metres(middle, self.pixels_per_metre) - at);
                entry
                    .given
                    .extend(offset.filter(|offset| offset.norm() > 1e-4).map(|offset| ("art_offset", pair(offset))));
            }
            entries.push(entry);
            is_first = false;
        }
        Ok(())
    }

    /// Parses the scene repeatedly, and removes each property or table that the loader refuses.
    fn drop_invalid(&self, entries: &mut Vec<Entry>, notes: &mut Notes) -> Read<()> {
        for dropped in 0.. {
            let texts: Vec<String> = entries.iter().map(Entry::text).collect();
            let Err(error) = BASIC_LOADER.parse(&Source { location: self.home.clone(), text: texts.concat() }) else {
                break;
            };
            let (mut left, line) = error.line_in(self.home).unwrap_or((usize::MAX, ""));
            let index = texts.iter().position(|text| {
                let count = text.lines().count();
                left <= count || (left -= count, false).1
            });
            let Some(entry) =
                index.map(|index| &entries[index]).filter(|_| dropped < MAX_DROPPED && !error.is_over_limit())
            else {
                return Err(error.about(&format!("{} makes an invalid scene", self.location.label())));
            };
            let (invalid, origin, role) = (
                entry.given.iter().find(|(key, _)| line.starts_with(&format!("{key} = "))).cloned(),
                &entry.origin,
                entry.role,
            );
            match invalid {
                Some((key, _)) if entry.is_strict && STRICT_KEYS.contains(&key) => {
                    return Err(error.about(&format!("the properties of {origin}")));
                }
                Some(invalid) => {
                    notes.add(format!(
                        "ignored the property {:?} of {origin}, and of any like it: {}",
                        invalid.0,
                        error.in_one_line()
                    ));
                    entries
                        .iter_mut()
                        .filter(|it| it.role == role)
                        .for_each(|it| it.given.retain(|line| *line != invalid));
                }
                None => {
                    notes.add(format!("skipped {origin}: {}", error.in_one_line()));
                    entries.remove(index.unwrap_or_default());
                }
            }
        }
        Ok(())
    }
}
