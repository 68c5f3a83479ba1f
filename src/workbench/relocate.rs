//! Keeps a scene's references to other files true when it is written somewhere new.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use super::file::{self, SaveError, folder_of};
use crate::keys::edit::{set, tables, text_of};
use crate::keys::{Link, Location, Source};
use crate::scene::LAYOUT;

pub(super) fn relocate(document: &mut DocumentMut, from: &Location, to: &Path) -> Result<(), SaveError> {
    if crate::app::platform::IS_BROWSER {
        stand_alone(document, from);
        return Ok(());
    }
    let unwritable = |error| SaveError::Unwritable(to.to_owned(), error);
    let folder =
        fs::create_dir_all(folder_of(to)).and_then(|()| fs::canonicalize(folder_of(to))).map_err(unwritable)?;
    let way_to = |path: &Path| {
        let path = fs::canonicalize(path).ok()?;
        Some(pathdiff::diff_paths(&path, &folder).unwrap_or(path).to_string_lossy().replace('\\', "/"))
    };
    let keys = LAYOUT.tables.iter().flat_map(|layout| layout.keys.iter().map(|key| (layout.section.table, key)));
    for (owner, key) in keys.filter(|(_, key)| key.file.link == Some(Link::File)) {
        for table in tables(document, owner) {
            let Some(name) = text_of(table, key) else { continue };
            // A built-in song is no file, and is found by its name from anywhere.
            if let Some(way) = bring_to_disk(from.sibling(name), &folder)?.as_deref().and_then(way_to) {
                set(table, key.name, way);
            }
        }
    }
    if let Some(base) =
        document.get("extends").and_then(|name| name.as_str()).map(|name| from.sibling(name)).filter(Location::exists)
    {
        // One that is only built in is found by its name from anywhere.
        set(document.as_table_mut(), "extends", way_to(Path::new(&base.label())).unwrap_or(base.label()));
    }
    let next = document.get("next").and_then(|name| name.as_str()).map(|name| from.sibling(name));
    match next.and_then(|next| way_to(Path::new(&next.label()))) {
        Some(way) => set(document.as_table_mut(), "next", way),
        None => _ = document.remove("next"),
    }
    Ok(())
}

/// A download has no files beside it. The player's tuning is then written into it by whoever moves it.
fn stand_alone(document: &mut DocumentMut, from: &Location) {
    if let Location::Disk(_) = from {
        return;
    }
    document.remove("next");
    for layout in &LAYOUT.tables {
        tables(document, layout.section.table).into_iter().for_each(|table| _ = table.remove("tuning"));
    }
    if let Some(base) = document.get("extends").and_then(|name| name.as_str()).map(|name| from.sibling(name).label()) {
        set(document.as_table_mut(), "extends", base);
    }
}

/// A built-in file is found in a checkout of the game, or else is written out into `folder`, once.
fn bring_to_disk(location: Location, folder: &Path) -> Result<Option<PathBuf>, SaveError> {
    let in_checkout = PathBuf::from(location.label());
    if matches!(location, Location::Disk(_)) || in_checkout.is_file() {
        return Ok(Some(in_checkout));
    }
    let (Ok(source), Some(name)) = (Source::read(location), in_checkout.file_name()) else { return Ok(None) };
    let copy = folder.join(name);
    match file::write(&copy, &source.text, false) {
        Ok(()) | Err(SaveError::Exists(_)) => Ok(Some(copy)),
        Err(error) => Err(error),
    }
}
