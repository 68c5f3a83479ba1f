//! The keys of `[hoard]`.

use std::sync::Arc;

use surefoot_engine::scene::characters::CharacterKeys;
use surefoot_engine::scene::junk_list::{self, PieceName};
use surefoot_engine::scene::{Scene, characters};
use surefoot_schema::{Read, Section, Table, keys};

use super::storey::Storeys;
use super::{DEFAULT_WIDTH, MAX_SUPER_JUMPS};

keys! {
    #[derive(Clone, Debug)]
    pub struct HoardDef {
        /// The distance between the walls.
        width: f32 = DEFAULT_WIDTH, within(2.5..=1_000.0).unit("m");
        /// A constant rate of falling junk. By default, the rate rises over time and is proportional to the width.
        pieces_per_second: Option<f32> = None, within(0.0..=500.0);
        /// The number of super jumps that the player starts with.
        super_jumps: u64 = 0, within(0.0..=MAX_SUPER_JUMPS as f64);
        /// The built-in looks and the templates that fall, where a storey lists none of its own. By default, every look.
        junk: Vec<String> = Vec::new(), example("[\"crate\", \"sofa\"]");
    }
}

pub(super) const TABLE: Section =
    Section::table("hoard", "Makes the scene a game of Hoard, with its own floor and walls.", HoardDef::KEYS);

/// The Hoard mode, with one scene's settings.
#[derive(Clone, Debug)]
pub struct HoardMode {
    pub(crate) def: HoardDef,
    pub(crate) junk: Vec<PieceName>,
    pub(crate) storeys: Arc<Storeys>,
    /// Whether the pieces come in an order that the seed alone decides, and not from the storey that the player is in.
    pub(crate) has_fixed_order: bool,
}

impl HoardMode {
    /// The same game, in which every player gets the same pieces in the same order.
    pub fn with_fixed_order(&self) -> Self {
        Self { has_fixed_order: true, ..self.clone() }
    }
}

pub(super) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    let table = root.table_or_empty(&TABLE)?;
    let def = HoardDef::read(&table)?;
    if let (Some(player), Some(player_table)) = (&scene.player, root.table(&characters::TABLE)?) {
        let limit = (def.width - player.tuning.size.x) / 2.0;
        let problem = format_args!("the `width` of {} m is less than the player's", def.width);
        table.refuse_if(
            limit < 0.0,
            &HoardDef::width,
            problem,
            "widen the room, or make the player's `size` smaller",
        )?;
        let (is_outside, problem) = (
            player.at.x.abs() > limit + 1e-3 || player.at.y < 0.0,
            "`at` puts the player outside the room that [hoard] builds",
        );
        let fix =
            format_args!("keep x from -{limit:.2} to {limit:.2} and y at 0 or above, or raise the room's `width`");
        player_table.refuse_if(is_outside, &CharacterKeys::at, problem, fix)?;
    }
    let junk = junk_list::read(&table, &HoardDef::junk, scene)?;
    scene.mode =
        Arc::new(HoardMode { def, junk, storeys: Storeys::read(&table, scene)?.into(), has_fixed_order: false });
    Ok(())
}
