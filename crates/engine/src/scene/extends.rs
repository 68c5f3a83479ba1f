//! Scene inheritance: a scene that overrides a few keys of another, and has its own inputs and expectations.

use surefoot_schema::{Layout, Read, Source, Table, syntax};

use super::{SceneKeys, SceneLoader, WORLD, characters, expect, inputs, matrix, roles};

/// The longest chain of scenes that extend one another.
const MAX_DEPTH: usize = 16;

/// The scenes that `source` extends, from the nearest to the one that extends no other.
pub(super) fn bases(loader: &SceneLoader, source: &Source, root: &Table) -> Read<Vec<Source>> {
    let mut bases = Vec::from_iter(base_of(loader, root, &[source])?);
    while let Some(last) = bases.last() {
        let document = syntax::parse(last)?;
        let Some(next) = base_of(
            loader,
            &Table::root(last, &document, "the scene"),
            &Vec::from_iter([source].into_iter().chain(&bases)),
        )?
        else {
            break;
        };
        bases.push(next);
    }
    Ok(bases)
}

fn base_of(loader: &SceneLoader, root: &Table, chain: &[&Source]) -> Read<Option<Source>> {
    root.get(SceneKeys::extends.name, |field| {
        let name = field.text()?;
        let beside = root.source.location.sibling(&name);
        let built_in = root.source.location.built_in_named(&name);
        let location = built_in.filter(|_| !beside.exists()).unwrap_or(beside);
        let text = match loader.convert(&location, chain).filter(|_| location.exists()) {
            Some(text) => text?,
            None => location.text().map_err(|cause| field.unreadable(&location, &cause))?,
        };
        if text.trim().is_empty() || super::is_tuning_file(&name) {
            Err(field.error(format!("names {}, which holds no scene", location.label())).help("name a level"))
        } else if chain.iter().any(|known| known.location.is_same_file(&location)) {
            Err(field.error(format!("leads back to {}", location.label())).help("name the level itself"))
        } else if chain.len() > MAX_DEPTH {
            Err(field
                .error(format!("makes a chain past the limit of {MAX_DEPTH} scenes"))
                .help("name the level itself"))
        } else {
            Ok(Source { location, text })
        }
    })
}

/// Refuses any table that only the base scene of the chain may have.
pub(super) fn check_tables(layout: &Layout, root: &Table) -> Read<()> {
    let allowed = [WORLD, characters::TABLE, inputs::TABLE, expect::TABLE, matrix::TABLE, roles::TABLE];
    let allowed = allowed.iter().chain([&crate::parts::waypoint::TABLE]).chain(&crate::scene::art::SECTIONS);
    let allowed: Vec<_> = allowed.map(|it| it.table).collect();
    let mut sections = layout.tables.iter().map(|layout| layout.section);
    sections.find(|it| root.has(it.table) && !allowed.contains(&it.table)).map_or(Ok(()), |section| {
        Err(root
            .error_at(section.table, format!("a scene with `extends` cannot have `{}`", section.header()))
            .help("put it in the scene that this one extends, or in a copy of that"))
    })
}

/// Refuses `[roles]` where it would do nothing. `layers` is the chain of `extends`, base scene first.
pub(super) fn check_roles(layers: &[Table]) -> Read<()> {
    let is_on_map = surefoot_maps::is_map(&layers[0].source.location);
    layers.iter().find(|layer| layer.has(roles::TABLE.table) && !is_on_map).map_or(Ok(()), |layer| {
        Err(layer
            .error_at(roles::TABLE.table, "`[roles]` applies only to a scene that extends a map")
            .help("add `extends = \"MAP\"`, or remove the table"))
    })
}
