//! Writes a packed game as a folder, replacing only what an earlier `pack` wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use surefoot_files::disk;
use surefoot_schema::{Read, SceneError};

use super::{FILE_LIST, Package, file_list};
use crate::files;

/// Lists the files that an earlier `pack` wrote to `out`, and clears up after one that was interrupted. Fails if `out`
/// is neither empty nor a packed game.
pub(super) fn prepare(out: &Path) -> Read<Vec<String>> {
    let listed =
        fs::read(out.join(FILE_LIST)).ok().and_then(|bytes| serde_json::from_slice::<Vec<String>>(&bytes).ok());
    let is_inside = |path: &&String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let earlier = Vec::from_iter(listed.iter().flatten().filter(is_inside).cloned());
    let folders = earlier.iter().map(|path| out.join(disk::folder_of(Path::new(path)))).chain([out.into()]);
    BTreeSet::from_iter(folders).iter().for_each(|folder| disk::remove_abandoned_files(folder));
    if listed.is_none() && out.exists() && !out.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(SceneError::plain(format!("{} already exists, and is not a packed game", out.display()))
            .help("name a new folder for --out"));
    }
    Ok(earlier)
}

pub(super) fn write(out: &Path, Package { contents, executable }: &Package, earlier: &[String]) -> Read<()> {
    if let Some(taken) = contents.keys().find(|path| !earlier.contains(path) && out.join(path).exists()) {
        return Err(SceneError::plain(format!("will not write over {}", out.join(taken).display()))
            .help("name a new folder for --out"));
    }
    let write = |path: &str, bytes: &[u8]| files::write_within(out, Path::new(path), bytes);
    let stale = || earlier.iter().filter(|path| !contents.contains_key(*path));
    // Write the list first, so that an interrupted `pack` can be run again.
    write(FILE_LIST, &file_list(contents.keys().chain(stale())))?;
    contents.iter().try_for_each(|(path, bytes)| write(path, bytes))?;
    stale().for_each(|path| _ = fs::remove_file(out.join(path)));
    write(FILE_LIST, &file_list(contents.keys()))?;
    executable.iter().try_for_each(|name| make_executable(&out.join(name)))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> Read<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|error| SceneError::plain(format!("cannot make {} executable: {error}", path.display())))
}

#[cfg(not(unix))]
fn make_executable(path: &Path) -> Read<()> {
    if crate::files::extension(path) != "exe" {
        crate::warn(format_args!("Windows cannot mark {} as executable, but --zip can", path.display()));
    }
    Ok(())
}
