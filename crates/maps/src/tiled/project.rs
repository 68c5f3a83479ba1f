//! Tiled's properties, with the classes and enums that a `.tiled-project` gives them.

use surefoot_files::Location;

use super::document::parse_json;
use super::file::{self, Property, PropertyKind, PropertyType, Value};
use crate::{Metadata, Origin, Properties, PropertyValue, parse_colour};

/// How many folders above a map are searched for its project. Raising it risks finding an unrelated project.
const MAX_FOLDERS_UP: usize = 4;

/// How many levels of nested classes are read. A class can contain itself, so there must be a limit.
const MAX_CLASS_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Project {
    location: Option<Location>,
    types: Vec<PropertyType>,
    pub notes: Vec<String>,
}

impl Project {
    /// The nearest project, beside the map or above it. The search stays within a game's or a repository's folder.
    pub fn of(map: &Location) -> Self {
        for up in (0..=MAX_FOLDERS_UP).map(|steps| "../".repeat(steps)) {
            let names = map.sibling(&format!("{up}any")).sibling_names();
            if let Some(name) = names.iter().find(|name| name.to_lowercase().ends_with(".tiled-project")) {
                let location = map.sibling(&format!("{up}{name}"));
                return match crate::text(&location).and_then(|text| parse_json::<file::Project>(&text)) {
                    Ok(project) => Self { types: project.property_types, location: Some(location), notes: Vec::new() },
                    Err(cause) => {
                        Self { notes: vec![format!("ignored the classes of {name}: {cause}")], ..Self::default() }
                    }
                };
            } else if names.iter().any(|name| ["game.toml", ".git"].contains(&name.as_str())) {
                break;
            }
        }
        Self::default()
    }

    fn find(&self, name: &str, kind: PropertyKind) -> Option<&PropertyType> {
        self.types.iter().find(|it| it.name == name && it.kind == kind)
    }

    /// Converts a label from the file `referrer`, and adds the defaults of `class`. `usage` is what it labels, such as
    /// "tile".
    pub fn metadata(&mut self, raw: &file::Label, class: &str, usage: &str, referrer: &Location) -> Metadata {
        let mut properties = Properties::default();
        let applies = |it: &&PropertyType| it.use_as.as_ref().is_none_or(|uses| uses.iter().any(|it| it == usage));
        let definition = self.find(class, PropertyKind::Class).filter(applies).cloned();
        if let Some((class, project)) = definition.zip(self.location.clone()) {
            self.flatten(class.members.properties(), Origin::Class, &project, 0, &mut properties);
        }
        self.flatten(raw.properties.properties(), Origin::Designer, referrer, 0, &mut properties);
        Metadata { name: raw.name.clone(), class: class.into(), tags: Vec::new(), properties }
    }

    /// Adds the properties in `all` to `into`. The members of a nested class become properties of their own.
    fn flatten(&mut self, all: &[Property], origin: Origin, referrer: &Location, depth: usize, into: &mut Properties) {
        for property in all {
            if property.kind != PropertyKind::Class && !matches!(property.value, Value::Table(_)) {
                into.set(&property.name, self.value_of(property, referrer), origin);
            } else if depth < MAX_CLASS_DEPTH {
                let class = self.find(&property.propertytype, PropertyKind::Class).cloned().unwrap_or_default();
                let (members, project) = (class.members.properties(), self.location.clone());
                let of_defaults = if origin == Origin::Class { origin } else { Origin::Default };
                self.flatten(members, of_defaults, project.as_ref().unwrap_or(referrer), depth + 1, into);
                // JSON gives a member no type, so it takes the one in its class.
                let typed = |given: &Property| match members.iter().find(|member| member.name == given.name) {
                    Some(member) if matches!(property.value, Value::Table(_)) => {
                        Property { value: given.value.clone(), ..member.clone() }
                    }
                    _ => given.clone(),
                };
                let given = Vec::from_iter(property.value.properties().iter().map(typed));
                self.flatten(&given, origin, referrer, depth + 1, into);
            }
        }
    }

    fn value_of(&mut self, property: &Property, referrer: &Location) -> PropertyValue {
        let Value::Text(text) = &property.value else {
            return PropertyValue::List(
                property.value.properties().iter().map(|item| self.value_of(item, referrer)).collect(),
            );
        };
        match property.kind {
            PropertyKind::Object if text == "0" || text.is_empty() => PropertyValue::Text(String::new()),
            PropertyKind::Object => PropertyValue::Link(text.clone()),
            PropertyKind::File if !text.is_empty() => PropertyValue::File(referrer.sibling(text)),
            PropertyKind::Color => {
                PropertyValue::Text(parse_colour(text).map(|colour| colour.hex()).unwrap_or_default())
            }
            PropertyKind::Int if !property.propertytype.is_empty() => {
                PropertyValue::Text(self.enum_names(property, text))
            }
            _ => PropertyValue::Text(text.clone()),
        }
    }

    /// The names that an enum's stored `number` stands for, joined by commas.
    fn enum_names(&mut self, Property { name, propertytype, .. }: &Property, number: &str) -> String {
        let Some(definition) = self.find(propertytype, PropertyKind::Enum) else {
            self.notes.push(format!(
                "the property {name:?} is a number of the enum {propertytype:?}, which no .tiled-project beside or above the map defines"
            ));
            return number.into();
        };
        let (number, are_flags) =
            (number.trim().parse().unwrap_or(-1.0) as i64, definition.values_as_flags.unwrap_or(false));
        let is_chosen = |index: i64| if are_flags { (number >> index.min(62)) & 1 == 1 } else { index == number };
        let chosen = (0..).zip(&definition.values).filter(|(index, _)| is_chosen(*index));
        chosen.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(",")
    }
}
