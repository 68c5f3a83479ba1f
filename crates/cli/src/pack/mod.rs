//! `surefoot pack`: packages a game as a standalone program or a website.

mod contents;
mod site;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use clap::Args;
use surefoot_assets::FONT_LICENCE;
use surefoot_engine::game::{Game, PACKED, is_manifest};
use surefoot_files::FileSystem;
use surefoot_schema::{Read, SceneError};

use super::{CommandResult, ExitStatus, files, print, test};
use crate::Embedded;

/// The file that lists everything `pack` wrote, so that packing again replaces those files and no others.
const FILE_LIST: &str = "surefoot-files.json";

/// The bytes of each file, by its relative path.
type Contents = BTreeMap<String, Vec<u8>>;

const HELP_FOOTER: &str = "\
Nothing is packed unless the game's tests pass and every level can be finished. Only the files that the game uses are copied.
Without --web, the packed program is a copy of this one, so it runs on the same kind of system.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// The game's folder, which contains its game.toml.
    folder: PathBuf,
    /// The folder to write. It must be new, empty, or the output of an earlier `pack`, which is then updated.
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Make a static website instead of a program. RUNTIME is the folder that Surefoot's build-web.sh writes.
    #[arg(long, value_name = "RUNTIME")]
    web: Option<PathBuf>,
    /// Pack without running the tests, or checking that the levels can be finished.
    #[arg(long)]
    skip_tests: bool,
}

pub(super) fn pack(
    files: &FileSystem,
    embedded: &Embedded,
    Arguments { folder, out, web, skip_tests }: &Arguments,
) -> CommandResult {
    let no_game =
        || SceneError::plain(format!("{} is not a game", folder.display())).help("name a folder that has a game.toml");
    let game = Game::at(files, folder)?.filter(|game| is_manifest(&game.location)).ok_or_else(no_game)?;
    let earlier = earlier_files(out)?;
    let (mut all, program) = match web {
        Some(runtime) => (site::files(embedded.page, runtime, &game)?, None),
        None => (Contents::new(), Some(surefoot_engine::game::slug(&game.title) + std::env::consts::EXE_SUFFIX)),
    };
    let game_files = contents::collect(&game)?;
    let tested = match skip_tests {
        true => {
            print("skipped the tests, so nothing shows that the levels can be finished\n").map(|()| ExitStatus::Success)
        }
        false => test::test_game(files, surefoot_files::disk::folder_of(game.location.path())),
    };
    match tested? {
        ExitStatus::Success => {}
        status => {
            super::print_error(
                &SceneError::plain("the game was not packed, because a test did not pass")
                    .help("fix the level or the test, or add --skip-tests"),
            );
            return Ok(status);
        }
    }
    let count = game_files.len();
    all.extend(game_files.into_iter().map(|(path, bytes)| (format!("{PACKED}/{path}"), bytes)));
    all.insert("licences.txt".into(), licences(embedded.licence));
    // The executable must not have the same name as the folder of game files.
    let program = program.map(|name| if name == PACKED { format!("play-{name}") } else { name });
    if let Some(name) = &program {
        all.insert(name.clone(), current_executable()?);
    }
    if let Some(taken) = all.keys().find(|path| !earlier.contains(path) && out.join(path).exists()) {
        return Err(SceneError::plain(format!("will not write over {}", out.join(taken).display()))
            .help("name a new folder for --out")
            .into());
    }
    write(out, &all, &earlier)?;
    #[cfg(unix)]
    if let Some(name) = &program {
        fs::set_permissions(out.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    let size = all.values().map(Vec::len).sum::<usize>() as f64 / 1e6;
    let advice = match program {
        Some(name) => {
            format!("{} plays it, on {} for {}", out.join(name).display(), std::env::consts::OS, std::env::consts::ARCH)
        }
        None => "serve the folder, or zip what is in it and upload that as an HTML game".into(),
    };
    print(&format!("wrote {}: {count} of the game's files, {size:.1} MB in all\n  {advice}\n", out.display()))?;
    Ok(ExitStatus::Success)
}

fn current_executable() -> Read<Vec<u8>> {
    if !cfg!(feature = "app") {
        return Err(SceneError::plain("this build cannot open a window, so it can pack only for the web")
            .help("add --web, or use the full build"));
    }
    std::env::current_exe()
        .and_then(fs::read)
        .map_err(|error| SceneError::plain(format!("cannot copy this program: {error}")))
}

fn licences(surefoot_licence: &str) -> Vec<u8> {
    format!("This game runs on Surefoot:\n\n{surefoot_licence}\n\nIts typeface is Fredoka:\n\n{FONT_LICENCE}").into()
}

/// Lists the files that an earlier `pack` wrote to `out`. Fails if `out` is neither empty nor a packed game.
fn earlier_files(out: &Path) -> Read<Vec<String>> {
    let listed =
        fs::read(out.join(FILE_LIST)).ok().and_then(|bytes| serde_json::from_slice::<Vec<String>>(&bytes).ok());
    if listed.is_none() && out.exists() && !out.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(SceneError::plain(format!("{} already exists, and is not a packed game", out.display()))
            .help("name a new folder for --out"));
    }
    let is_inside = |path: &String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    Ok(listed.into_iter().flatten().filter(is_inside).collect())
}

fn write(out: &Path, all: &Contents, earlier: &[String]) -> Read<()> {
    let write_list = |paths: Vec<&String>| {
        files::write_within(out, Path::new(FILE_LIST), format!("{:#}\n", serde_json::json!(paths)).as_bytes())
    };
    let stale = || earlier.iter().filter(|path| !all.contains_key(*path));
    // Write the list first, so that an interrupted `pack` can be run again.
    write_list(all.keys().chain(stale()).collect())?;
    all.iter().try_for_each(|(path, bytes)| files::write_within(out, Path::new(path), bytes))?;
    stale().for_each(|path| _ = fs::remove_file(out.join(path)));
    write_list(all.keys().collect())
}
