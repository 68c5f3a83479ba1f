//! A scene that is another, with a few keys changed and a script of its own.

use super::{LAYOUT, SceneKeys, WORLD, characters, expect, inputs, matrix};
use crate::keys::{Location, Read, Source, Table, syntax};

/// The longest chain of scenes that extend one another.
const DEEPEST: usize = 16;

/// The scenes that `source` extends, from the nearest to the one that extends no other.
pub(super) fn bases(source: &Source, root: &Table) -> Read<Vec<Source>> {
    let mut bases = Vec::from_iter(base_of(root, &[source])?);
    while let Some(last) = bases.last() {
        let document = syntax::parse(last)?;
        let Some(next) =
            base_of(&Table::root(last, &document, "the scene"), &Vec::from_iter(bases.iter().chain([source])))?
        else {
            break;
        };
        bases.push(next);
    }
    Ok(bases)
}

fn base_of(root: &Table, chain: &[&Source]) -> Read<Option<Source>> {
    root.get(SceneKeys::extends.name, |field| {
        let name = field.text()?;
        let beside = root.source.location.sibling(&name);
        let built_in = Some(Location::find(name.as_ref())).filter(|it| matches!(it, Location::BuiltIn(_)));
        let location = built_in.filter(|_| !beside.exists()).unwrap_or(beside);
        let text = match crate::map::is_map(&location) && location.exists() {
            true => super::source_of(location.clone())?.text,
            false => location.text().map_err(|cause| field.unreadable(&location, &cause))?,
        };
        if text.trim().is_empty() || super::is_tuning_file(&name) {
            Err(field.error(format!("names {}, which holds no scene", location.label())).help("name a level"))
        } else if chain.iter().any(|known| known.location.is_same_file(&location)) {
            Err(field.error(format!("leads back to {}", location.label())).help("name the level itself"))
        } else if chain.len() > DEEPEST {
            Err(field.error(format!("makes a chain past the limit of {DEEPEST} scenes")).help("name the level itself"))
        } else {
            Ok(Source { location, text })
        }
    })
}

/// Refuses a table that only the scene at the end of the chain may have.
pub(super) fn check_tables(root: &Table) -> Read<()> {
    let allowed = [WORLD, characters::TABLE, inputs::TABLE, expect::TABLE, matrix::TABLE];
    let allowed: Vec<_> = allowed.iter().chain(&crate::art::SECTIONS).map(|it| it.table).collect();
    let mut sections = LAYOUT.tables.iter().map(|layout| layout.section);
    sections.find(|it| root.has(it.table) && !allowed.contains(&it.table)).map_or(Ok(()), |section| {
        Err(root
            .error_at(section.table, format!("a scene with `extends` cannot have `{}`", section.header()))
            .help("put it in the scene that this one extends, or in a copy of that"))
    })
}
