//! The languages that a game can be played in.

use surefoot_draw::Language;
use surefoot_files::Location;
use surefoot_schema::{Link, Read, SceneError, Source, Table, keys};

/// The code of the language that Surefoot's own words are written in.
pub const ENGLISH: &str = "en";

keys! {
    #[allow(dead_code)]
    pub struct LanguageKeys {
        /// The code of the language that the game's own texts are written in, and that it starts in.
        language: String = ENGLISH.to_owned(), example("\"de\"");
        /// One gettext PO file for each language, named for that language's code.
        translations: Vec<String> = Vec::new(), links_to(Link::File).at_most(200).example("[\"languages/de.po\"]");
    }
}

#[derive(Clone, Debug)]
pub struct Translation {
    pub code: String,
    /// The designer's file, if this language has one.
    pub file: Option<Location>,
    /// The designer's translations, and Surefoot's own for the rest.
    pub language: Language,
}

impl Translation {
    fn built_in(code: &str) -> Self {
        Self { code: code.into(), file: None, language: Language::built_in(code).unwrap_or_default() }
    }

    /// The language's name in that language, or else its code.
    pub fn name(&self) -> String {
        let name = surefoot_draw::language::NAME;
        if self.language.has(name) || self.code == ENGLISH { self.language.get(name) } else { self.code.clone() }
    }
}

/// The error for a PO file that cannot be parsed, which points at the line.
pub fn damaged_translation(source: &Source, error: &surefoot_draw::language::ParseError) -> SceneError {
    let start = error.position().map_or(0, |position| {
        source.text.split_inclusive('\n').take(position.line().saturating_sub(1)).map(str::len).sum()
    });
    let length = source.text[start..].lines().next().map_or(0, str::len);
    SceneError::at(source, start..start + length, format!("this is not a valid PO file: {}", error.message())).help(
        "write each entry as `msgid \"text\"` and then `msgstr \"translation\"`, with \\\" for a quote inside them",
    )
}

/// English, and each language that Surefoot's own words have been translated into.
pub(super) fn built_in() -> Vec<Translation> {
    [ENGLISH]
        .into_iter()
        .chain(surefoot_assets::TRANSLATIONS.map(|(code, _)| code))
        .map(Translation::built_in)
        .collect()
}

/// The game's own language, followed by its translations.
pub(super) fn read(root: &Table) -> Read<Vec<Translation>> {
    let (key, mut all) = (LanguageKeys::translations, vec![Translation::built_in(&LanguageKeys::read(root)?.language)]);
    for field in root.get(key.name, |field| field.list(key.file.max_items, key.file.example))?.unwrap_or_default() {
        let source = Source::read(field.existing_file()?)?;
        let own = Language::parse(&source.text).map_err(|error| damaged_translation(&source, &error))?;
        let Translation { code, language, .. } = Translation::built_in(&source.location.stem());
        let translation = Translation { code, language: own.or(&language), file: Some(source.location) };
        match all.iter_mut().find(|known| known.code == translation.code) {
            Some(Translation { file: Some(_), code, .. }) => {
                return Err(field
                    .error(format!("has two files for the language \"{code}\""))
                    .help("remove one of them"));
            }
            Some(known) => *known = translation,
            None => all.push(translation),
        }
    }
    Ok(all)
}
