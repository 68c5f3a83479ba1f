//! The texts that a game's player can see, and the warnings about their letters and translations.

use std::any::Any;
use std::collections::BTreeSet;

use itertools::Itertools;
use surefoot_draw::Font;
use surefoot_draw::language::placeholders;
use surefoot_engine::game::Game;
use surefoot_engine::game::languages::{ENGLISH, Translation};
use surefoot_engine::scene::Scene;
use surefoot_modes::LOADER;
use surefoot_modes::beat::Beat;
use surefoot_modes::hoard::HoardMode;

/// The most letters that one warning lists.
const MAX_LETTERS: usize = 20;

pub(super) struct Message {
    pub text: String,
    /// The game's file that has the text, relative to the game's folder. It is `None` for Surefoot's own words.
    pub file: Option<String>,
}

/// Every text that a player of `game` can see, each once. A scene that does not load is left out.
pub(super) fn of_game(game: &Game) -> Vec<Message> {
    let scenes = Vec::from_iter(game.scenes(&LOADER).into_iter().filter_map(|(_, scene)| scene.ok()));
    let places = game.map.iter().flat_map(|map| &map.spots).map(|spot| &spot.place);
    let listed = [&game.title, &game.about, &game.look.credits].into_iter().chain(&game.look.pickup_name).chain(places);
    let of_manifest = listed.map(|text| Message { text: text.clone(), file: Some(game.location.file_name()) });
    let of_scenes = scenes.iter().flat_map(|scene| {
        // A cutscene shows its caption, and not its name.
        let is_story = game.opening.iter().chain(&game.ending).any(|it| it.normalised() == scene.source.location);
        let file = scene.source.location.name_from(game.location.path());
        scene.texts().skip(usize::from(is_story)).map(move |text| Message { text, file: Some(file.clone()) })
    });
    let has = |is_mode: fn(&dyn Any) -> bool| scenes.iter().any(|scene| is_mode(&*scene.mode));
    let is_shown = |part: &String| match part.as_str() {
        "Hoard" => has(|mode| mode.is::<HoardMode>()),
        "Beat" => has(|mode| mode.is::<Beat>()),
        part => part == "Every game",
    };
    let template = ferrocat_po::parse_po(surefoot_assets::MESSAGES).map(|file| file.items).unwrap_or_default();
    let ours = template.into_iter().filter(|it| it.extracted_comments.iter().any(is_shown));
    let all = ours.map(|it| Message { text: it.msgid, file: None }).chain(of_manifest).chain(of_scenes);
    all.filter(|it| it.text.chars().any(char::is_alphabetic)).unique_by(|it| it.text.clone()).collect()
}

/// The messages that are not in the language of `translation`, and have no translation into it.
pub(super) fn untranslated<'a>(game: &Game, translation: &Translation, messages: &'a [Message]) -> Vec<&'a Message> {
    let (is_own, is_english) =
        (translation.code == game.languages[0].code, translation.code.split(['_', '-']).next() == Some(ENGLISH));
    let is_foreign = |message: &&Message| if message.file.is_some() { !is_own } else { !is_english };
    messages.iter().filter(is_foreign).filter(|message| !translation.language.has(&message.text)).collect()
}

fn letter_warning<T: AsRef<str>>(font: &Font, texts: impl Iterator<Item = T>) -> Option<String> {
    let missing: BTreeSet<char> = texts.flat_map(|text| Vec::from_iter(font.missing(text.as_ref()))).collect();
    let listed =
        missing.iter().take(MAX_LETTERS).map(|letter| format!("{letter} (U+{:04X})", u32::from(*letter))).join(", ");
    let more =
        missing.len().checked_sub(MAX_LETTERS + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    (!missing.is_empty())
        .then(|| format!("the font cannot draw {listed}{more}; name one that can as `font` in game.toml"))
}

/// The warning about the letters of a scene that `font` lacks, if there are any.
pub(super) fn scene_warning(scene: &Scene, font: &Font) -> Option<String> {
    letter_warning(font, scene.texts())
}

/// The warnings about the letters that a game's font lacks, and about its translations.
pub(super) fn game_warnings(game: &Game) -> Vec<String> {
    let (messages, font, mut warnings) = (of_game(game), &game.look.font, Vec::new());
    for (file, texts) in &messages.iter().chunk_by(|it| &it.file) {
        let label = game.location.sibling(file.as_deref().unwrap_or_default()).normalised().label();
        warnings.extend(letter_warning(font, texts.map(|it| &it.text)).map(|warning| format!("{label}: {warning}")));
    }
    for translation @ Translation { code, file, language } in &game.languages {
        let (label, missing) =
            (file.as_ref().unwrap_or(&game.location).label(), untranslated(game, translation, &messages));
        let mut found = Vec::from_iter(letter_warning(font, language.entries().map(|(_, text)| text)));
        for (message, text) in language.entries() {
            let unknown = placeholders(text).find(|name| placeholders(message).all(|known| known != *name));
            found.extend(
                unknown.map(|name| format!("the translation of {message:?} has {{{name}}}, which that text does not")),
            );
        }
        if !missing.is_empty() {
            let list = missing.iter().map(|it| format!("\n    {:?}", it.text)).join("");
            let command = format!("surefoot translate {} {code}", super::files::shell_quote(&game.location.label()));
            found.push(format!(
                "these texts have no translation into \"{code}\"; `{command}` adds an entry for each:{list}"
            ));
        }
        warnings.extend(found.into_iter().map(|warning| format!("{label}: {warning}")));
    }
    warnings
}
