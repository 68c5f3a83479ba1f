//! Reads a `junk` key: a list of built-in looks and of templates.

use std::sync::Arc;

use surefoot_schema::{Field, Key, Read, Table};

use super::Scene;
use crate::world::{BodyDef, JUNK_KINDS, JunkKind, TemplateId};

/// One item of a `junk` list. The scene's templates may not have been read yet when the list is.
#[derive(Clone, Copy, Debug)]
pub enum PieceName {
    BuiltIn(&'static JunkKind),
    Template(TemplateId),
}

impl PieceName {
    /// The piece's body, at the origin.
    pub fn body(self, scene: &Scene) -> Option<Arc<BodyDef>> {
        match self {
            Self::BuiltIn(kind) => Some(kind.body().into()),
            Self::Template(id) => scene.body_template(id).cloned(),
        }
    }
}

/// A template replaces built-in junk of the same name.
pub fn read(table: &Table, key: &Key, scene: &Scene) -> Read<Vec<PieceName>> {
    let templates = (0..).map(TemplateId).zip(&scene.templates).filter(|(_, it)| it.is_junk);
    let choices = templates.map(|(id, it)| (it.name.as_str(), PieceName::Template(id)));
    let choices = choices.chain(JUNK_KINDS.iter().map(|kind| (kind.name, PieceName::BuiltIn(kind))));
    let read = |item: Field| match scene.template_named(&item.text()?).filter(|id| !scene.templates[id.0].is_junk) {
        Some(_) if JUNK_KINDS.iter().all(|kind| item.text().is_ok_and(|name| name != kind.name)) => {
            Err(item.error("names a template that does not make junk").help("give that template kind = \"junk\""))
        }
        _ => item.choice(choices.clone()),
    };
    let list =
        table.get(key.name, |field| field.list(key.file.max_items, key.file.example)?.into_iter().map(read).collect());
    list.map(Option::unwrap_or_default)
}
