//! Reads `[hoard]`.

use super::reader::{Read, Table};
use super::{PLAYER, Scene};
use crate::hoard::{HoardDef, MOST_SUPER_JUMPS, USUAL_WIDTH};

/// Reads `[hoard]` into `scene`, whose other tables, bar its expectations, are already read.
pub(super) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    let Some(table) = root.table("hoard")? else {
        return Ok(());
    };
    table.only(&["width", "pieces_per_second", "super_jumps"])?;
    let def = HoardDef {
        width: table.number("width", 2.5..=1_000.0)?.unwrap_or(USUAL_WIDTH),
        pieces_per_second: table.number("pieces_per_second", 0.0..=500.0)?,
        super_jumps: table.get("super_jumps", |field| field.whole(0.0..=MOST_SUPER_JUMPS.into()))?.unwrap_or(0) as u8,
    };
    if let (Some(player), Some(player_table)) = (&scene.player, root.table(PLAYER)?) {
        let limit = (def.width - player.tuning.size.x) / 2.0;
        if limit < 0.0 {
            return Err(table
                .error_at("width", format!("the `width` of {} m is less than the player's", def.width))
                .help("widen the room, or make the player's `size` smaller"));
        }
        if player.at.x.abs() > limit + 1e-3 || player.at.y < 0.0 {
            return Err(player_table.error_at("at", "`at` puts the player outside the room that [hoard] builds").help(
                format!("keep x from -{limit:.2} to {limit:.2} and y at 0 or above, or raise the room's `width`"),
            ));
        }
    }
    scene.hoard = Some(def);
    Ok(())
}
