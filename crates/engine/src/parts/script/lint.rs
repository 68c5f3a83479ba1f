//! Finds the names in scripts that would match nothing.

use surefoot_audio::SoundEffect;
use surefoot_files::Location;
use surefoot_schema::{SceneError, Source};
use surefoot_script::Program;

use super::{Scripts, kept};
use crate::PLAYER;
use crate::scene::{Scene, tuning};

/// What is wrong with a name that a script gives to a function.
pub(super) struct Unknown {
    pub message: String,
    pub name: String,
    pub choices: Vec<String>,
}

impl Unknown {
    fn unless_among<'a>(what: &str, name: &str, choices: impl Iterator<Item = &'a str>) -> Option<Self> {
        let choices = Vec::from_iter(choices.map(String::from));
        let message = format!("there is no {what} called \"{name}\"");
        choices.iter().all(|known| known != name).then(|| Self { message, name: name.into(), choices })
    }

    /// The message and its suggestion, as a running script's error.
    pub fn in_one_line(&self) -> String {
        self.explain(SceneError::plain(&self.message)).in_one_line()
    }

    fn explain(&self, error: SceneError) -> SceneError {
        error.suggest(&self.name, self.choices.iter().map(String::as_str))
    }
}

/// Checks the name that is the first argument of `function`.
pub(super) fn check_name(function: &str, name: &str, scene: &Scene) -> Option<Unknown> {
    let templates = scene.templates.iter().map(|it| it.name.as_str());
    match function {
        "create" if scene.unused_templates.iter().any(|known| known == name) => Some(Unknown {
            message: format!(
                "the template \"{name}\" is not in this level, since no script or `vars` spells out its name"
            ),
            name: name.into(),
            choices: Vec::new(),
        }),
        "create" => {
            Unknown::unless_among("template", name, templates.chain(scene.unused_templates.iter().map(String::as_str)))
        }
        "set_switch" | "is_on" => Unknown::unless_among("switch", name, scene.switch_names.keys().map(String::as_str)),
        "thing" | "things" => {
            let bodies = scene.body_templates.values().filter_map(|def| def.name.as_deref());
            let zones = (0..scene.templates.len())
                .filter_map(|id| scene.parts.zones.template(crate::world::TemplateId(id))?.name.as_deref());
            let creatures = scene.creature_templates.values().map(|def| &*def.name);
            let created = templates.chain(bodies).chain(zones).chain(creatures);
            Unknown::unless_among("thing", name, scene.thing_names().chain(created).chain([PLAYER]))
        }
        "go_to" if !scene.scripts.levels.contains_key(name) => {
            let beside = scene.bases.last().unwrap_or(&scene.source).location.sibling_names();
            let levels = beside.iter().map(String::as_str).filter(|it| crate::scene::is_scene_file(it) && *it != name);
            Unknown::unless_among("level", name, levels)
        }
        "sound" => {
            let files = scene.scripts.sounds.keys().map(String::as_str);
            Unknown::unless_among("sound", name, files.chain(SoundEffect::ALL.map(<&str>::from)))
        }
        "tune" => {
            Unknown::unless_among("tuning key", name, tuning::KEYS.iter().map(|key| key.name).chain([kept::HEALTH]))
        }
        "keep" => check_name("tune", kept::tuning_key(name)?, scene),
        _ => None,
    }
}

/// The mistakes that can be found in a script with no scene to give it names.
pub fn mistakes_in_file(location: &Location) -> Vec<SceneError> {
    match Source::read(location.clone()).and_then(|source| Program::compile(source, &super::api::API)) {
        Ok(program) => program.mistakes(),
        Err(error) => vec![error],
    }
}

impl Scripts {
    /// Every mistake that can be found in the scene's scripts without running them.
    pub fn mistakes(&self, scene: &Scene) -> Vec<SceneError> {
        let mut mistakes = Vec::from_iter(scene.scripts.programs().flat_map(|program| program.mistakes()));
        for (script, _) in scene.scripts.uses.values() {
            for call in script.program.calls(&script.vars) {
                // An empty name is how `vars` turn a feature off.
                let name = |index: usize| call.texts.get(index)?.as_deref().filter(|name| !name.is_empty());
                let Some(first) = name(0) else { continue };
                let error = |message: &str| script.program.error_at(&call, message);
                if let Some(unknown) = check_name(&call.function, first, scene) {
                    mistakes.push(unknown.explain(error(&unknown.message)));
                } else if call.function == "go_to" {
                    let entered =
                        scene.loader.load(scene.scripts.levels[first].clone()).and_then(|it| it.check_entry(name(1)));
                    mistakes.extend(
                        entered
                            .err()
                            .map(|cause| if cause.place().is_some() { cause } else { error(&cause.in_one_line()) }),
                    );
                }
            }
        }
        let mut seen = std::collections::BTreeSet::new();
        mistakes.retain(|mistake| seen.insert(mistake.to_string()));
        mistakes
    }
}
