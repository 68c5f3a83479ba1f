//! The storeys that a climb passes through, each with its own scenery, junk and obstacles.

use std::collections::BTreeSet;

use surefoot_engine::scene::Scene;
use surefoot_engine::scene::art::Scenery;
use surefoot_engine::scene::junk_list::{self, PieceName};
use surefoot_schema::limits::POSITION;
use surefoot_schema::{Read, Section, Table, keys};

keys! {
    #[derive(Debug)]
    pub struct StoreyKeys {
        /// The height at which the storey begins. List storeys from lowest to highest.
        from: f32, within(0.0..=*POSITION.end()).unit("m").example("12.0");
        /// The title that is shown when the player reaches the storey.
        name: String = String::new();
        /// A subtitle that is shown under the name.
        about: String = String::new();
        /// The built-in looks and the templates that fall in this storey. By default, those of `[hoard]`.
        junk: Vec<String> = Vec::new(), example("[\"crate\", \"sofa\"]");
        /// The smallest vertical gap between ledges, which come out of the left and right walls in turn.
        /// By default, there are no ledges.
        ledges: Option<f32> = None, within(1.0..=1_000.0).unit("m");
        /// Makes the ledges conveyor belts, which run away from the wall at this speed.
        belt: f32 = 0.0, within(-50.0..=50.0).unit("m/s");
        /// The fraction of the junk that swings down on a rope.
        swing: f32 = 0.0, within(0.0..=1.0);
        /// The restitution of the junk: the fraction of its speed that it keeps in a collision.
        bounce: f32 = 0.0, within(0.0..=1.0);
    }
}

pub(super) const TABLE: Section = Section::list(
    "hoard.storey",
    100,
    "A range of heights with its own junk, obstacles and scenery.",
    StoreyKeys::KEYS,
);

#[derive(Debug, derive_more::Deref)]
pub struct Storey {
    #[deref]
    keys: StoreyKeys,
    pub(super) pieces: Vec<PieceName>,
    pub scenery: Scenery,
}

#[derive(Debug, Default)]
pub(crate) struct Storeys {
    /// The storeys, from lowest to highest.
    pub all: Vec<Storey>,
    pub warnings: BTreeSet<String>,
}

impl Storeys {
    pub(super) fn read(hoard: &Table, scene: &Scene) -> Read<Self> {
        let mut storeys = Self::default();
        for table in hoard.tables(&TABLE)? {
            let keys = StoreyKeys::read(&table)?;
            let is_too_low = storeys.all.last().is_some_and(|below| below.from >= keys.from);
            table.refuse_if(
                is_too_low,
                &StoreyKeys::from,
                "this storey is not above the last",
                "list them from the lowest",
            )?;
            let lacks_ledges = keys.belt != 0.0 && keys.ledges.is_none();
            table.refuse_if(
                lacks_ledges,
                &StoreyKeys::belt,
                "a `belt` runs on ledges, and there are none",
                "add `ledges = 4.0`",
            )?;
            let pieces = junk_list::read(&table, &StoreyKeys::junk, scene)?;
            storeys.all.push(Storey { keys, pieces, scenery: Scenery::named_in(&table, &mut storeys.warnings)? });
        }
        Ok(storeys)
    }

    pub fn at(&self, height: f32) -> Option<&Storey> {
        self.all.iter().rfind(|storey| storey.from <= height)
    }
}
