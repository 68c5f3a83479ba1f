//! `surefoot translate`: starts or updates a game's translation into one language.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use ferrocat_po::escape_string;
use surefoot_draw::Language;
use surefoot_draw::language::NAME;
use surefoot_engine::game::languages::{LanguageKeys, Translation, damaged_translation};
use surefoot_engine::game::{Game, is_manifest};
use surefoot_files::FileSystem;
use surefoot_schema::{Read, SceneError, Source};
use toml_edit::DocumentMut;

use super::texts::{self, Message};
use super::{CommandResult, ExitStatus, files, print};

#[derive(Args)]
pub(super) struct Arguments {
    /// The game's folder, which contains its game.toml.
    folder: PathBuf,
    /// The language's code, such as `de` or `pt_BR`.
    #[arg(value_parser = parse_code)]
    language: String,
}

fn parse_code(text: &str) -> Result<String, &'static str> {
    let is_code =
        (2..=20).contains(&text.len()) && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    is_code.then(|| text.into()).ok_or("give a language's code, such as de or pt_BR")
}

fn entry(Message { text, file }: &Message) -> String {
    let note = match file {
        Some(file) => format!("#: {}\n", file.replace(char::is_control, " ")),
        None if text == NAME => "#. Give the name of this file's language, in that language.\n".into(),
        None => String::new(),
    };
    format!("\n{note}msgid \"{}\"\nmsgstr \"\"\n", escape_string(text))
}

/// The text of the game's manifest, with `file` added to its translations.
fn manifest_with(game: &Game, file: &str) -> Read<String> {
    let (source, key) = (Source::read(game.location.clone())?, LanguageKeys::translations.name);
    let mut document: DocumentMut = source.text.parse().map_err(|error| SceneError::plain(format!("{error}")))?;
    let list = document.entry(key).or_insert(toml_edit::value(toml_edit::Array::new()));
    list.as_array_mut().into_iter().for_each(|list| list.push(file));
    Ok(document.to_string())
}

pub(super) fn translate(files: &FileSystem, Arguments { folder, language: code }: &Arguments) -> CommandResult {
    let no_game =
        || SceneError::plain(format!("{} is not a game", folder.display())).help("name a folder that has a game.toml");
    let game = Game::at(files, folder)?
        .filter(|it| is_manifest(&it.location) && !it.location.is_built_in())
        .ok_or_else(no_game)?;
    game.scenes(&surefoot_modes::LOADER).into_iter().try_for_each(|(_, scene)| scene.map(drop))?;
    let listed = game.languages.iter().find(|it| it.code == *code).and_then(|it| it.file.clone());
    let (name, header) =
        (format!("languages/{code}.po"), format!("Language: {code}\\nContent-Type: text/plain; charset=UTF-8\\n"));
    let file = listed.clone().unwrap_or_else(|| game.location.sibling(&name));
    let blank = Source { location: file.clone(), text: format!("msgid \"\"\nmsgstr \"{header}\"\n") };
    let mut source = if file.exists() { Source::read(file.clone())? } else { blank };
    let entries = ferrocat_po::parse_po(&source.text).map_err(|error| damaged_translation(&source, &error))?.items;
    let known = BTreeSet::from_iter(entries.into_iter().filter(|it| !it.obsolete).map(|it| it.msgid));
    let language = Language::parse(&source.text)
        .map_err(|error| damaged_translation(&source, &error))?
        .or(&Language::built_in(code).unwrap_or_default());
    let messages = texts::of_game(&game);
    let missing = texts::untranslated(&game, &Translation { code: code.clone(), file: None, language }, &messages);
    // Entries are only appended, so that nothing that a translator wrote is touched.
    let added = Vec::from_iter(missing.iter().filter(|it| !known.contains(&it.text)).map(|it| entry(it)));
    source.text.extend((!source.text.ends_with('\n')).then(|| "\n".into()).into_iter().chain(added.iter().cloned()));
    files::write_within(Path::new(""), file.path(), source.text.as_bytes())?;
    if listed.is_none() {
        files::write_within(Path::new(""), game.location.path(), manifest_with(&game, &name)?.as_bytes())?;
    }
    print(&format!(
        "wrote {}: {} new entries, and {} to translate in all\n",
        file.label(),
        added.len(),
        missing.len()
    ))?;
    Ok(ExitStatus::Success)
}
