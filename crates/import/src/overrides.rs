//! The roles that a designer gives in place of the guesses: in a `[roles]` table, or on the command line.

use std::collections::BTreeSet;
use std::fmt;

use strum::{IntoStaticStr, VariantArray};
use surefoot_engine::scene::roles;
use surefoot_files::{Location, closest_match};
use surefoot_maps::{Layer, TileMap, normalise_name};
use surefoot_schema::{Read, Section, Source, Table, syntax};

use crate::Role;
use crate::guess::flags;

/// The name of each kind is its key in `[roles]`, and its flag of `surefoot import`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SubjectKind {
    /// A class, a tag, an object's name, a true property or an IntGrid value.
    Class,
    Layer,
}

/// Something in a map that can be given a role by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub kind: SubjectKind,
    pub name: String,
}

impl Subject {
    pub fn class(name: &str) -> Self {
        Self { kind: SubjectKind::Class, name: name.into() }
    }

    pub fn layer(name: &str) -> Self {
        Self { kind: SubjectKind::Layer, name: name.into() }
    }

    /// The line of a `[roles]` table that gives it `role`.
    pub fn line(&self, role: Role) -> String {
        format!("{}.{} = \"{}\"", <&str>::from(self.kind), toml_edit::Key::new(&self.name), role.name())
    }

    /// The flag of `surefoot import` that gives it a role.
    pub(crate) fn flag(&self) -> String {
        let (flag, argument) = (<&str>::from(self.kind), format!("{}=ROLE", self.name));
        match self.name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it)) {
            true => format!("--{flag} {argument}"),
            false => format!("--{flag} {argument:?}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Override {
    pub subject: Subject,
    pub role: Role,
    /// The file whose `[roles]` has it, or `None` if it is a flag.
    pub file: Option<Location>,
}

impl Override {
    /// The overrides in the `[roles]` table of a game or a scene.
    pub fn all_in(source: &Source) -> Read<Vec<Self>> {
        let document = syntax::parse(source)?;
        let Some(table) = Table::root(source, &document, "the file").table(&roles::TABLE)? else {
            return Ok(Vec::new());
        };
        table.deny_unknown_keys(roles::TABLE.keys.iter().map(|key| key.name))?;
        let mut all = Vec::new();
        for &kind in SubjectKind::VARIANTS {
            let Some(names) = table.table(&Section::table(kind.into(), "", &[]))? else { continue };
            for name in names.keys() {
                let role = names.get(name, |field| field.choice(Role::VARIANTS.iter().map(|it| (it.name(), *it))))?;
                let (subject, file) = (Subject { kind, name: name.into() }, Some(source.location.normalised()));
                all.extend(role.map(|role| Self { subject, role, file }));
            }
        }
        Ok(all)
    }
}

/// The role of the last of `overrides` that has this kind and name.
pub(crate) fn role_for(overrides: &[Override], kind: SubjectKind, name: &str) -> Option<Role> {
    let applies = |it: &&Override| it.subject.kind == kind && normalise_name(&it.subject.name) == normalise_name(name);
    overrides.iter().rfind(applies).filter(|_| !name.is_empty()).map(|it| it.role)
}

/// An override that names nothing in a map.
#[derive(Clone, Debug)]
pub struct Unmatched {
    pub given: Override,
    similar: Option<String>,
}

impl fmt::Display for Unmatched {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, name) = (<&str>::from(self.given.subject.kind), &self.given.subject.name);
        match &self.given.file {
            Some(file) => write!(out, "{}: `[roles]` names the {kind} {name:?}, which no map has", file.label()),
            None => write!(out, "--{kind}: the map has no {kind} called {name:?}"),
        }?;
        self.similar.iter().try_for_each(|name| write!(out, "; did you mean `{name}`?"))
    }
}

pub(crate) fn unmatched(map: &TileMap, overrides: &[Override]) -> Vec<Unmatched> {
    let tiles = || map.tilesets.iter().flat_map(|set| set.tiles.values());
    let objects = map.layers.iter().flat_map(Layer::objects).chain(tiles().flat_map(|tile| &tile.shapes));
    let labels = objects
        .map(|it| &it.metadata)
        .chain(tiles().map(|it| &it.metadata))
        .chain(map.layers.iter().map(|it| &it.metadata_stack[0]));
    let classes = BTreeSet::from_iter(labels.flat_map(|it| {
        it.classes().chain([&*it.name]).chain(it.properties.text("bodyType")).chain(flags(it).map(|flag| &*flag.name))
    }));
    let layers = BTreeSet::from_iter(map.layers.iter().map(Layer::name));
    let check = |given: &Override| {
        let Subject { kind, name } = &given.subject;
        let names = || if *kind == SubjectKind::Class { &classes } else { &layers }.iter().copied();
        let is_missing = names().all(|known| normalise_name(known) != normalise_name(name));
        is_missing.then(|| Unmatched { given: given.clone(), similar: closest_match(name, names()).map(String::from) })
    };
    overrides.iter().filter_map(check).collect()
}
