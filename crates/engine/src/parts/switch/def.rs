//! The keys of a switch, and where it can be reached from.

use std::collections::BTreeMap;

use strum::{IntoStaticStr, VariantArray};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{MAX_SCENE_BODIES, POSITION, SIZE, TIME};
use surefoot_schema::{Read, Section, Table, choices, keys};
use surefoot_time::Seconds;

use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SwitchKind {
    Plate,
    Lever,
    Key,
    Area,
    Signal,
}
choices!(SwitchKind);

keys! {
    struct SwitchKeys {
        /// The name by which `when` and `runs_when` refer to the switch.
        name: String, example("\"gate\"");
        /// A `plate` is on while something rests on it. A `lever` is toggled with the grab button. A `key` stays on
        /// once the player has touched it. An `area` is on while the player is inside it. A `signal` is off until a
        /// script sets it.
        kind: SwitchKind = SwitchKind::Plate;
        /// The middle of the switch's base. A plate snaps to ground that is up to 25 cm below this point or 50 cm above
        /// it. An area is centred on it, and a signal needs none.
        at: Option<Point> = None, within(POSITION).unit("m").example("[4.0, 0.0]");
        /// The width of a plate.
        width: f32 = 1.5, within(SIZE).unit("m").for_kinds(&["plate"]);
        /// The width and height of an area.
        size: Vector = Vector::repeat(2.0), within(SIZE).unit("m").for_kinds(&["area"]);
        /// The load that turns a plate on. By default, any load does.
        needs: f32 = 0.0, within(0.0..=1e9).unit("kg").for_kinds(&["plate"]).labelled("Weight needed");
        /// How long a plate or an area stays on after it has been left. A lever or a signal turns itself off after this
        /// time.
        stay: Seconds = Seconds(0.0), within(TIME).unit("s").labelled("Stays on for");
    }
}

pub const TABLE: Section = Section::list(
    "switch",
    MAX_SCENE_BODIES,
    "A pressure plate, a lever, a key, an area or a signal, which `when` and `runs_when` can refer to.",
    SwitchKeys::KEYS,
);

/// Each switch's index, by name.
pub(crate) fn read_names(root: &Table) -> Read<BTreeMap<String, usize>> {
    let mut names = BTreeMap::new();
    for (index, table) in root.tables(&TABLE)?.iter().enumerate() {
        let name: String = table.require(&SwitchKeys::name)?;
        let is_unusable = name.trim() != name || name.is_empty() || name.starts_with('!') || name.contains('|');
        table.refuse_if(
            is_unusable,
            &SwitchKeys::name,
            "a switch's `name` cannot be empty, contain `|`, start with `!` or have spaces at its ends",
            "choose a plain name, like \"gate\"",
        )?;
        table.refuse_if(
            names.insert(name.clone(), index).is_some(),
            &SwitchKeys::name,
            format_args!("two switches have the `name` \"{name}\""),
            "rename one, and wire both with \"a|b\"",
        )?;
    }
    Ok(names)
}

#[derive(Clone, Debug)]
pub(super) struct Switch {
    pub name: String,
    pub kind: SwitchKind,
    /// The middle of its base.
    pub at: Point,
    /// Whether the scene gives it a position.
    pub is_placed: bool,
    pub size: Vector,
    pub needs: f32,
    pub stay: Seconds,
}

impl Switch {
    pub fn read(table: &Table) -> Read<Self> {
        let SwitchKeys { name, kind, at, width, size, needs, stay } = SwitchKeys::read(table)?;
        let is_misplaced = kind != SwitchKind::Plate && needs > 0.0;
        let fix = "remove it, or set kind = \"plate\"";
        table.refuse_if(is_misplaced, &SwitchKeys::needs, "only a plate `needs` a load", fix)?;
        let is_misplaced = kind != SwitchKind::Area && table.has(SwitchKeys::size.name);
        let fix = "give a plate a `width`, or set kind = \"area\"";
        table.refuse_if(is_misplaced, &SwitchKeys::size, "only an area has a `size`", fix)?;
        let size = match kind {
            SwitchKind::Plate => Vector::new(width, 0.3),
            SwitchKind::Lever => Vector::new(0.6, 1.0),
            SwitchKind::Key | SwitchKind::Signal => Vector::new(0.7, 0.8),
            SwitchKind::Area => size,
        };
        let base = match (kind, at) {
            (SwitchKind::Signal, None) => Point::origin(),
            (_, None) => return Err(table.missing(&SwitchKeys::at)),
            (SwitchKind::Area, Some(centre)) => centre - Vector::y() * size.y / 2.0,
            (_, Some(at)) => at,
        };
        Ok(Self { name, kind, at: base, is_placed: at.is_some(), size, needs, stay })
    }

    /// Whether a player can see it.
    pub fn is_visible(&self) -> bool {
        !matches!(self.kind, SwitchKind::Area | SwitchKind::Signal)
    }

    /// Whether solid ground lies between the switch and a character of `size` at `feet`.
    pub fn is_hidden(&self, feet: Point, size: Vector, world: &World) -> bool {
        let middle = self.at + Vector::y() * self.size.y / 2.0;
        world.is_walled_off(Point::new(feet.x, middle.y.clamp(feet.y + 0.1 * size.y, feet.y + 0.95 * size.y)), middle)
    }

    /// Whether a character of `size` at `feet` is within `reach` of the switch.
    pub fn is_reached(&self, feet: Point, size: Vector, reach: f32) -> bool {
        let (own, apart) = (self.size, self.at - feet);
        apart.x.abs() < (own.x + size.x) / 2.0 + reach && (-own.y..size.y).contains(&apart.y)
    }
}
