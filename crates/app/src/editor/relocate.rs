//! Keeps a scene's references to other files valid when it is saved in a new place.

use std::collections::BTreeMap;
use std::fs;

use strum::VariantArray;
use surefoot_engine::parts::script::ScriptKeys;
use surefoot_engine::scene::templates::{Makes, TopKeys};
use surefoot_files::Location;
use surefoot_files::disk::folder_of;
use surefoot_modes::LOADER;
use surefoot_schema::edit::{set, tables, text_of};
use surefoot_schema::{Key, Link, Source};
use toml_edit::{DocumentMut, TableLike};

use super::file;
use super::file::SaveError;

/// The keys whose built-in files are not copied to the disk. The others' files are ones that a designer would edit.
const KEPT_BUILT_IN: [&str; 3] = ["extends", "scenery", "image"];

const TEMPLATES: &str = TopKeys::template.name;

/// The keys whose values are file paths, each with the name of its table.
fn file_keys() -> impl Iterator<Item = (&'static str, &'static Key)> {
    let keys =
        LOADER.layout().all().into_iter().flat_map(|layout| layout.keys.iter().map(|key| (layout.section.table, *key)));
    let mut keys = Vec::from_iter(keys.filter(|(_, key)| key.file.link == Some(Link::File)));
    let of_things = keys.iter().filter(|(table, _)| Makes::VARIANTS.iter().any(|makes| <&str>::from(*makes) == *table));
    let of_templates = BTreeMap::from_iter(of_things.map(|(_, key)| (key.name, *key)));
    keys.extend(of_templates.into_values().map(|key| (TEMPLATES, key)));
    keys.into_iter()
}

fn tables_of<'a>(document: &'a mut DocumentMut, owner: &str) -> Vec<&'a mut dyn TableLike> {
    match owner {
        "" => vec![document.as_table_mut() as _],
        TEMPLATES => tables(document, owner)
            .into_iter()
            .flat_map(|group| group.iter_mut())
            .filter_map(|(_, it)| it.as_table_like_mut())
            .collect(),
        _ => tables(document, owner),
    }
}

/// Rewrites the paths in `document`, which are relative to `from`, for a scene at `to`.
pub(super) fn relocate(document: &mut DocumentMut, from: &Location, to: &Location) -> Result<(), SaveError> {
    let is_sealed = to.files().is_sealed();
    if !is_sealed {
        fs::create_dir_all(folder_of(to.path())).map_err(|error| SaveError::Unwritable(to.path().into(), error))?;
    }
    for (owner, key) in file_keys() {
        for table in tables_of(document, owner) {
            if key.name == ScriptKeys::script.name {
                relocate_vars(table, from, to);
            }
            let Some(location) = text_of(table, key).map(|name| from.sibling_or_built_in(name)) else { continue };
            let in_checkout = to.files().on_disk(location.label());
            match (location.is_built_in(), key.name) {
                // If the tuning file is missing, the caller writes its values into the scene.
                (_, "tuning") if !location.exists() => _ = table.remove(key.name),
                // A built-in song, script or scene is found by its name from anywhere.
                (_, "music" | "script") if !location.exists() => {}
                (_, "extends")
                    if !location.exists()
                        && from.files().find(text_of(table, key).unwrap_or_default().as_ref()).exists() => {}
                (_, "next") if !in_checkout.exists() => _ = table.remove(key.name),
                (true, name) if (is_sealed || KEPT_BUILT_IN.contains(&name)) && !in_checkout.exists() => {
                    set(table, name, location.label())
                }
                (true, _) if !in_checkout.exists() => set(table, key.name, write_out(location, to)?),
                _ => set(table, key.name, in_checkout.name_from(to.path())),
            }
        }
    }
    Ok(())
}

/// A script's `vars` may name files, such as the level behind a door.
fn relocate_vars(table: &mut dyn TableLike, from: &Location, to: &Location) {
    let Some(vars) = table.get_mut(ScriptKeys::vars.name).and_then(|it| it.as_table_like_mut()) else { return };
    let files = vars.iter().filter_map(|(name, value)| Some((name.to_owned(), from.sibling(value.as_str()?))));
    for (name, file) in Vec::from_iter(files.filter(|(_, file)| !file.extension().is_empty() && file.exists())) {
        let in_checkout = to.files().on_disk(file.label());
        set(vars, &name, if in_checkout.exists() { in_checkout.name_from(to.path()) } else { file.label() });
    }
}

/// Copies a built-in file beside `scene`, unless a file of that name is there, and returns its name.
fn write_out(location: Location, scene: &Location) -> Result<String, SaveError> {
    let name = location.file_name();
    match file::write(&scene.sibling(&name), &Source::read(location)?.text, false) {
        Ok(()) | Err(SaveError::Exists(_)) => Ok(name),
        Err(error) => Err(error),
    }
}
