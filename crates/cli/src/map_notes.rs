//! Prints what was guessed about a map, for `check` and `import`.

use std::collections::BTreeSet;

use surefoot_import::{Imported, Unmatched};

const HEADING: &str = "  # Check these guesses. Paste them into game.toml, or into a scene that extends the map, and correct them.\n  [roles]\n";

/// The doubtful guesses as a `[roles]` table, and then the routine notes. It leaves out what is already in `printed`.
pub(super) fn text(imported: &Imported, printed: &mut BTreeSet<String>) -> String {
    let doubtful = imported.guesses.iter().filter(|it| it.is_doubtful && printed.insert(it.subject.line(it.role)));
    let table = String::from_iter(doubtful.map(|guess| format!("  {}\n", guess.line())));
    let notes = imported.notes.iter().filter(|note| printed.insert((*note).clone()));
    let notes = String::from_iter(notes.map(|note| format!("  {note}\n")));
    if table.is_empty() { notes } else { format!("{HEADING}{table}\n{notes}") }
}

/// The overrides that name nothing in any of the maps that they were applied to.
pub(super) fn unmatched_in_all<'a>(imports: impl Iterator<Item = &'a Imported> + Clone) -> Vec<&'a Unmatched> {
    let mut known = BTreeSet::from_iter(imports.clone().flat_map(|imported| &imported.matched));
    imports.flat_map(|imported| &imported.unmatched).filter(|it| known.insert(&it.given)).collect()
}
