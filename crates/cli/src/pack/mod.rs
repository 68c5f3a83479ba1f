//! `surefoot pack`: packages a game as a standalone program or a website.

mod archive;
mod contents;
mod folder;
mod names;
mod program;
mod site;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use program::Program;
use surefoot_engine::game::{Game, PACKED, is_manifest};
use surefoot_files::{FileSystem, disk};
use surefoot_schema::{Read, SceneError};

use super::{CommandResult, ExitStatus, print, test};
use crate::Embedded;

/// The file that lists everything `pack` wrote, so that packing again replaces those files and no others.
const FILE_LIST: &str = "surefoot-files.json";

/// The bytes of each file, by its relative path.
type Contents = BTreeMap<String, Vec<u8>>;

/// Everything that a player gets.
struct Package {
    contents: Contents,
    /// The path of the program, unless the game is for the web.
    executable: Option<String>,
}

const HELP_FOOTER: &str = "\
Nothing is packed unless the game's tests pass and every level can be finished. Only the files that the game uses are copied.
Without --web or --program, the packed program is a copy of this one, so it runs on the same kind of system.

Examples:
  surefoot pack cave --out cave-web.zip --zip --web
  surefoot pack cave --out cave-windows.zip --zip --program surefoot.exe";

#[derive(Args)]
#[command(after_help = HELP_FOOTER, override_usage = "surefoot pack [OPTIONS] --out <OUT> <FOLDER>")]
pub(super) struct Arguments {
    /// The game's folder, which contains its game.toml.
    #[arg(required_unless_present = "web")]
    folder: Option<PathBuf>,
    /// The folder to write, or the archive with --zip. It must be new, empty, or the output of an earlier `pack`, which
    /// is then updated.
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Make a static website instead of a program. RUNTIME is the folder that Surefoot's build-web.sh writes [default:
    /// the `web-runtime` folder beside this program, which a release has].
    #[arg(long, value_name = "RUNTIME")]
    web: Option<Option<PathBuf>>,
    /// Pack with this build of Surefoot, such as a Windows one, in place of the running program.
    #[arg(long, value_name = "FILE", conflicts_with = "web")]
    program: Option<PathBuf>,
    /// Write --out as one zip archive, ready to upload to itch.io.
    #[arg(long)]
    zip: bool,
    /// Pack without running the tests, or checking that the levels can be finished.
    #[arg(long)]
    skip_tests: bool,
}

pub(super) fn pack(files: &FileSystem, embedded: &Embedded, mut arguments: Arguments) -> CommandResult {
    // In `pack --web cave`, the word after the flag is the game.
    let folder = arguments.folder.take().or_else(|| arguments.web.as_mut()?.take());
    let no_game = |what: String| SceneError::plain(what).help("name a folder that has a game.toml");
    let folder = folder.ok_or_else(|| no_game("no game was named".into()))?;
    let game = Game::at(files, &folder)?.filter(|game| is_manifest(&game.location));
    let game = game.ok_or_else(|| no_game(format!("{} is not a game", folder.display())))?;
    let Arguments { out, zip, skip_tests, .. } = &arguments;
    let earlier = if *zip { archive::prepare(out).map(|()| Vec::new()) } else { folder::prepare(out) }?;
    let (package, advice) = assemble(embedded, &game, &arguments)?;
    crate::texts::game_warnings(&game).into_iter().for_each(crate::warn);

    let game_folder = disk::folder_of(game.location.path());
    disk::remove_abandoned_files(&game_folder.join(surefoot_testing::ROUTES_FOLDER));
    if *skip_tests {
        print("skipped the tests, so nothing shows that the levels can be finished\n")?;
    } else if let failure @ (ExitStatus::ExpectationFailed | ExitStatus::BadInput) =
        test::test_game(files, game_folder)?
    {
        super::print_error(
            &SceneError::plain("the game was not packed, because a test did not pass")
                .help("fix the level or the test, or add --skip-tests"),
        );
        return Ok(failure);
    }

    if *zip { archive::write(out, &package) } else { folder::write(out, &package, &earlier) }?;
    let count = package.contents.keys().filter(|path| Path::new(path).starts_with(PACKED)).count();
    let size = package.contents.values().map(Vec::len).sum::<usize>() as f64 / 1e6;
    let extracted = if *zip { " once extracted" } else { "" };
    print(&format!(
        "wrote {}: {count} of the game's files, {size:.1} MB in all{extracted}\n  {advice}\n",
        out.display()
    ))?;
    Ok(ExitStatus::Success)
}

/// Returns the package, and advice on what to do with it.
fn assemble(embedded: &Embedded, game: &Game, arguments: &Arguments) -> Read<(Package, String)> {
    let Arguments { out, web, program, zip, .. } = arguments;
    let game_files = contents::collect(game)?;
    let (mut package, notices, advice) = match web {
        Some(runtime) => {
            let contents = site::files(embedded.page, runtime.as_deref(), game)?;
            let advice = match zip {
                true => "upload it as an HTML game",
                false => "serve the folder, or pack with --zip and upload that as an HTML game",
            };
            (Package { contents, executable: None }, embedded.web_notices, advice.into())
        }
        None => {
            let Program { file_name, bytes, platform, is_for_windows } = Program::new(program.as_deref(), &game.title)?;
            game_files.keys().filter(|_| is_for_windows).try_for_each(|path| names::check_for_windows(path))?;
            let shown = if *zip { format!("{file_name} in it") } else { out.join(&file_name).display().to_string() };
            let package = Package { contents: [(file_name.clone(), bytes)].into(), executable: Some(file_name) };
            (package, embedded.desktop_notices, format!("{shown} plays it, on {platform}"))
        }
    };
    package.contents.extend(game_files.into_iter().map(|(path, bytes)| (format!("{PACKED}/{path}"), bytes)));
    package.contents.insert("licences.txt".into(), notices.into());
    Ok((package, advice))
}

/// The contents of `FILE_LIST`.
fn file_list<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(Vec::from_iter(paths))).into()
}
