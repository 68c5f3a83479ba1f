//! The kinds of piece that can fall: built-in junk, and a designer's templates.

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_engine::scene::junk_list::PieceName;
use surefoot_engine::world::{BodyDef, JUNK_KINDS};
use surefoot_physics::Vector;

use super::stuns;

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
        let body = name.body(scene)?;
        Some(match name {
            PieceName::BuiltIn(kind) => Self { name: kind.name.into(), size: kind.size(), body },
            PieceName::Template(id) => {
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
