//! Decides the role of a layer, a tile or an object from its class, name and properties, and from the command line.

use surefoot_maps::{Layer, Metadata, Property, TileMap, normalise_name};
use surefoot_schema::{Read, SceneError};

use super::keywords::{Meaning, meaning};
use super::overrides::role_for;
use super::{Guess, Options, Role, Subject, SubjectKind};

/// How certain a role is, from most to least certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Explicit,
    Likely,
    Possible,
    ByLayer,
}

#[derive(Clone, Debug)]
pub(super) struct Classification {
    pub role: Role,
    pub certainty: Certainty,
    /// It is `None` if the role is explicit.
    pub guess: Option<Guess>,
}

impl Classification {
    pub fn explicit(role: Role) -> Self {
        Self { role, certainty: Certainty::Explicit, guess: None }
    }

    /// A guessed role. `what` says which kind of name the subject has, such as "the property".
    pub fn guessed(role: Role, what: &str, subject: Subject, why: &str) -> Self {
        let explanation = format!("took {what} {:?} for {}, {why}", subject.name, role.name());
        let guess = Guess { subject, role, explanation, is_doubtful: false, is_skipped: false };
        Self { role, certainty: Certainty::Likely, guess: Some(guess) }
    }

    pub fn on_layer(role: Role, name: &str, why: &str) -> Self {
        Self { certainty: Certainty::ByLayer, ..Self::guessed(role, "layer", Subject::layer(name), why) }
    }

    pub fn doubtful_if(self, is_doubtful: bool) -> Self {
        Self { guess: self.guess.map(|guess| Guess { is_doubtful, ..guess }), ..self }
    }

    fn is_doubtful(&self) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.is_doubtful)
    }
}

pub(super) struct Classifier<'a> {
    pub options: &'a Options,
    /// Whether the map has other ground. If it does, whatever it calls a platform is one-way.
    pub has_ground: bool,
}

pub(super) fn flags(label: &Metadata) -> impl Iterator<Item = &Property> {
    label.properties.values().filter(|property| property.value.flag() == Some(true))
}

/// Whether the property is a flag whose name alone suggests a role, such as `solid`.
pub(super) fn suggests_role(property: &Property) -> bool {
    property.value.flag().is_some() && meaning(&property.name).is_some()
}

impl Classifier<'_> {
    /// The role that an override gives to the label, or that the label names exactly.
    pub fn explicit(&self, label: &Metadata) -> Option<Classification> {
        let from_options = |name: &str| role_for(&self.options.overrides, SubjectKind::Class, name);
        let named = |name: &str| from_options(name).or_else(|| Role::named(name));
        let role = (label.classes().filter_map(named).min_by_key(|role| *role == Role::Fixed))
            .or_else(|| named(label.properties.text("bodyType")?))
            .or_else(|| from_options(&label.name))
            .or_else(|| flags(label).find_map(|flag| from_options(&flag.name)));
        role.map(Classification::explicit)
    }

    fn by_word(&self, what: &str, word: &str) -> Option<Classification> {
        let (role, certainty, is_doubtful) = match meaning(word)? {
            Meaning::Behind | Meaning::InFront | Meaning::Decoration => (Role::Art, Certainty::Likely, false),
            Meaning::Other(_) => return None,
            Meaning::Platform if self.has_ground => (Role::OneWay, Certainty::Likely, true),
            Meaning::Platform | Meaning::Collision => (Role::Fixed, Certainty::Likely, false),
            Meaning::Likely(role) => (role, Certainty::Likely, false),
            Meaning::Ambiguous(role) => (role, Certainty::Likely, true),
            Meaning::Possible(role) => (role, Certainty::Possible, true),
        };
        let guessed = Classification::guessed(role, what, Subject::class(word), "by that word");
        Some(Classification { certainty, ..guessed }.doubtful_if(is_doubtful))
    }

    /// The role that the class or a tag suggests. A specific one, such as `spike`, beats a plain `solid`.
    pub fn by_class(&self, label: &Metadata) -> Option<Classification> {
        let classifications = label.classes().filter_map(|class| self.by_word("the class", class));
        classifications.min_by_key(|it| (it.role == Role::Art, it.role == Role::Fixed))
    }

    pub fn by_name(&self, label: &Metadata) -> Option<Classification> {
        self.by_word("the name", &label.name)
    }

    /// The role that a flag property suggests. A specific one, such as `hazard`, beats a plain `collides`.
    pub fn by_property(&self, label: &Metadata) -> Option<Classification> {
        let classifications = flags(label).filter_map(|flag| self.by_word("the property", &flag.name));
        classifications.filter(|it| it.role != Role::Art).min_by_key(|it| it.role == Role::Fixed)
    }

    /// The role that an override gives to the layer or to one of its groups.
    pub fn layer_override(&self, layer: &Layer) -> Option<Classification> {
        layer
            .metadata_stack
            .iter()
            .find_map(|label| role_for(&self.options.overrides, SubjectKind::Layer, &label.name))
            .map(Classification::explicit)
    }

    pub fn layer(&self, layer: &Layer) -> Option<Classification> {
        let explicit = |label: &Metadata| {
            let is_solid = self.options.solid.iter().any(|name| normalise_name(name) == normalise_name(&label.name));
            self.explicit(&Metadata { name: String::new(), ..label.clone() })
                .or(is_solid.then(|| Classification::explicit(Role::Fixed)))
        };
        let guessed = |label: &Metadata| {
            let (why, classification) = (self.by_property(label).map(|it| ("by a property", it)))
                .or_else(|| Some(("by its class", self.by_class(label)?)))
                .or_else(|| Some(("by its name", self.by_name(label)?)))?;
            // A layer that is called "doors" or "triggers" is seldom the goal.
            (classification.certainty == Certainty::Likely || classification.role == Role::Player).then(|| {
                Classification::on_layer(classification.role, &label.name, why)
                    .doubtful_if(classification.is_doubtful())
            })
        };
        let scrolls = layer.parallax != nalgebra::vector![1.0, 1.0];
        (self.layer_override(layer).or_else(|| layer.metadata_stack.iter().find_map(explicit)))
            .or_else(|| scrolls.then(|| Classification::on_layer(Role::Art, layer.name(), "since it has parallax")))
            .or_else(|| layer.metadata_stack.iter().find_map(guessed))
    }
}

/// The meaning of the layer's class or name, or else that of its nearest group.
pub(super) fn meaning_of(layer: &Layer) -> Option<Meaning> {
    layer.metadata_stack.iter().find_map(|label| meaning(&label.class).or_else(|| meaning(&label.name)))
}

/// Refuses a `--solid` that names no layer.
pub(super) fn check_solid_layers(map: &TileMap, options: &Options) -> Read<()> {
    let names = || map.layers.iter().map(Layer::name);
    match options.solid.iter().find(|wanted| names().all(|name| normalise_name(name) != normalise_name(wanted))) {
        Some(unknown) => {
            Err(SceneError::plain(format!("--solid: the map has no layer called {unknown:?}"))
                .suggest(unknown, names()))
        }
        None => Ok(()),
    }
}
