//! The kinds of piece that can fall: built-in junk, and a designer's templates.

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_engine::world::{BodyDef, BodyKind, BodyShape, JUNK_CHAMFER, JUNK_KINDS, JunkKind, TemplateId};
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Field, Key, Read, Table};

use super::stuns;

/// One item of a `junk` list. The scene's templates have not been read yet when the list is.
#[derive(Clone, Copy, Debug)]
pub enum PieceName {
    BuiltIn(&'static JunkKind),
    Template(TemplateId),
}

/// Reads a `junk` list. A template replaces built-in junk of the same name.
pub(super) fn read_list(table: &Table, key: &Key, scene: &Scene) -> Read<Vec<PieceName>> {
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

#[derive(Clone, Debug, serde::Serialize)]
pub struct PieceKind {
    pub name: Arc<str>,
    /// The size of its bounding box.
    pub size: Vector,
    /// Its body, at the origin.
    #[serde(skip)]
    pub body: Arc<BodyDef>,
}

impl PieceKind {
    fn of(name: PieceName, scene: &Scene) -> Option<Self> {
        Some(match name {
            PieceName::BuiltIn(kind) => {
                let plain =
                    BodyDef::new(BodyKind::Junk, Point::origin(), BodyShape::rectangle(kind.size(), JUNK_CHAMFER));
                Self {
                    name: kind.name.into(),
                    size: kind.size(),
                    body: BodyDef { mass: kind.mass, look: Some(kind), ..plain }.into(),
                }
            }
            PieceName::Template(id) => {
                let body = scene.body_template(id)?.clone();
                // The origin of a polygon need not be its middle, so the box is made wide enough for either side.
                let reach =
                    body.shape.outline.iter().fold(Vector::zeros(), |reach, corner| reach.sup(&corner.coords.abs()));
                Self { name: scene.templates[id.0].name.as_str().into(), size: 2.0 * reach, body }
            }
        })
    }

    /// The kinds in `names`, or else every built-in kind.
    pub(super) fn list(names: &[PieceName], scene: &Scene) -> Vec<Self> {
        let all = Vec::from_iter(JUNK_KINDS.iter().map(PieceName::BuiltIn));
        if names.is_empty() { &all[..] } else { names }.iter().filter_map(|name| Self::of(*name, scene)).collect()
    }

    pub fn stuns(&self) -> bool {
        self.body.look.is_some_and(stuns)
    }
}
