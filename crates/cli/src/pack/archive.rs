//! Writes a packed game as one zip archive.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::Path;

use surefoot_files::disk;
use surefoot_schema::{Read, SceneError};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

use super::{FILE_LIST, Package, file_list};
use crate::{files, warn};

// itch.io's limits on the archive of a browser game. The sizes are those of the extracted files.
const MAX_FILES: usize = 1000;
const MAX_PATH_CHARACTERS: usize = 240;
const MAX_FILE_MB: usize = 200;
const MAX_TOTAL_MB: usize = 500;

const MB: usize = 1_000_000;

/// Clears up after an interrupted `pack`. Fails if `out` exists and is not the archive of a packed game.
pub(super) fn prepare(out: &Path) -> Read<()> {
    disk::remove_abandoned_files(disk::folder_of(out));
    let has_list = |file: File| ZipArchive::new(file).is_ok_and(|it| it.index_for_name(FILE_LIST).is_some());
    if out.exists() && !(out.is_file() && File::open(out).is_ok_and(has_list)) {
        return Err(SceneError::plain(format!("{} already exists, and is not a packed game's archive", out.display()))
            .help("name a new file for --out, such as game.zip"));
    }
    Ok(())
}

pub(super) fn write(out: &Path, Package { contents, executable }: &Package) -> Read<()> {
    let list = file_list(contents.keys());
    let entries = || contents.iter().map(|(path, bytes)| (path.as_str(), bytes)).chain([(FILE_LIST, &list)]);
    limits_passed(&Vec::from_iter(entries().map(|(path, bytes)| (path, bytes.len())))).into_iter().for_each(warn);
    let compress = || {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in entries() {
            // Only an entry that is marked as made on Unix keeps its permissions.
            let options = SimpleFileOptions::DEFAULT
                .compression_method(CompressionMethod::Deflated)
                .system(System::Unix)
                .unix_permissions(if executable.as_deref() == Some(path) { 0o755 } else { 0o644 });
            archive.start_file(path, options)?;
            archive.write_all(bytes)?;
        }
        io::Result::Ok(archive.finish()?.into_inner())
    };
    let bytes = compress().map_err(|error| SceneError::plain(format!("cannot make {}: {error}", out.display())))?;
    files::write_within(Path::new(""), out, &bytes)
}

/// Describes each of itch.io's limits that the files pass, given their paths and sizes.
fn limits_passed(files: &[(&str, usize)]) -> Vec<String> {
    let (mut passed, total) = (Vec::new(), files.iter().map(|(_, size)| size).sum::<usize>());
    let mut check = |what: &str, amount: usize, limit: usize, unit: &str| {
        if amount > limit {
            passed
                .push(format!("{what} has {amount} {unit}, and itch.io's limit for a browser game is {limit} {unit}"));
        }
    };
    check("the archive", files.len(), MAX_FILES, "files");
    check("the extracted archive", total.div_ceil(MB), MAX_TOTAL_MB, "MB");
    for (path, size) in files {
        check(&format!("the path {path}"), path.chars().count(), MAX_PATH_CHARACTERS, "characters");
        check(path, size.div_ceil(MB), MAX_FILE_MB, "MB");
    }
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_may_be_reached_but_not_passed() {
        for over in [0, 1] {
            let long = "é".repeat(240 + over);
            for (files, warning) in [
                (vec![("a", 1); 1000 + over], "1001 files"),
                (vec![(long.as_str(), 1)], "241 characters"),
                (vec![("a", 200_000_000 + over)], "a has 201 MB"),
                (vec![("a", 200_000_000), ("b", 200_000_000), ("c", 100_000_000 + over)], "501 MB"),
            ] {
                let passed = limits_passed(&files);
                assert!(passed.len() == over && passed.iter().all(|it| it.contains(warning)), "{passed:?}");
            }
        }
    }
}
