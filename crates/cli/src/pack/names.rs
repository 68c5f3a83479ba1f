//! Refuses file names that work on the designer's system but would not on a player's.

use std::collections::BTreeMap;
use std::path::Path;

use surefoot_files::{Location, normalise_path};
use surefoot_schema::{Read, SceneError};

/// Fails if the game refers to `file` as `reference`, from its own folder, and the disk has that in another letter case.
pub(super) fn check_case(file: &Location, reference: &Path) -> Read<()> {
    match file.differently_cased().map(|real| normalise_path(&real)).filter(|real| !real.ends_with(reference)) {
        None => Ok(()),
        Some(real) => Err(SceneError::plain(format!(
            "the game refers to {}, but the file is {}, in another letter case",
            file.normalised().label(),
            real.display()
        ))
        .help("rename the file or correct the reference, since Linux and web servers tell the two apart")),
    }
}

/// Fails if two paths differ only in letter case.
pub(super) fn check_distinct<'a>(paths: impl Iterator<Item = &'a String>) -> Read<()> {
    let mut seen = BTreeMap::new();
    for path in paths {
        if let Some(other) = seen.insert(path.to_lowercase(), path) {
            return Err(SceneError::plain(format!(
                "the game uses {other} and {path}, which differ only in letter case"
            ))
            .help("rename one of them, since Windows and macOS cannot hold both"));
        }
    }
    Ok(())
}

/// Whether Windows keeps `name` for a device, which it does whatever the extension.
pub(super) fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}

/// Fails if Windows cannot have a file at `path`.
pub(super) fn check_for_windows(path: &str) -> Read<()> {
    let is_reserved = |symbol: char| symbol.is_ascii_control() || "<>:\"|?*".contains(symbol);
    match path
        .split('/')
        .find(|name| name.contains(is_reserved) || name.ends_with(['.', ' ']) || is_windows_device(name))
    {
        None => Ok(()),
        Some(name) => Err(SceneError::plain(format!(
            "the game uses {path}, and Windows does not allow the name `{name}`"
        ))
        .help("rename it, without any of < > : \" | ? *, a final dot or space, or a device's name such as `aux`")),
    }
}
