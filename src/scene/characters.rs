//! Reads `[player]`, `[[creature]]` and tuning files.

use super::limits::{Bounds, CREATURES, PLACE, SPEED};
use super::reader::{Field, Read, Table};
use super::{Location, SceneError, Source, syntax};
use crate::character::{DIALS, Dial};
use crate::creature::Behaviour;
use crate::physics::{Point, Vector};
use crate::{Grounding, Tuning};

pub(crate) const PLAYER: &str = "player";

pub(super) const BEHAVIOURS: [(&str, Behaviour); 2] = [("follow", Behaviour::Follow), ("patrol", Behaviour::Patrol)];

#[derive(Clone, Debug, Default)]
pub(crate) struct CharacterDef {
    pub at: Point,
    pub velocity: Vector,
    pub tuning: Tuning,
}

#[derive(Clone, Debug)]
pub(crate) struct CreatureDef {
    pub name: String,
    pub behaviour: Behaviour,
    /// Places to lead the player through, in place of following.
    pub route: Vec<Point>,
    pub character: CharacterDef,
}

fn tuning_keys() -> Vec<&'static str> {
    let mut keys: Vec<_> =
        DIALS.iter().filter_map(|dial| dial.key.split('.').next()).chain(["grounding", "drop_through"]).collect();
    keys.dedup();
    keys
}

/// Through text, so that 0.1 does not become 0.10000000149.
pub(super) fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}

pub(super) fn dial_bounds(dial: &Dial) -> Bounds {
    widen(dial.least)..=widen(dial.most)
}

fn turn(dial: &Dial, field: Field, tuning: &mut Tuning) -> Read<()> {
    *(dial.value)(tuning) = field.number(dial_bounds(dial))? as f32;
    Ok(())
}

pub(super) fn read_rule(field: Field) -> Read<Grounding> {
    field.choice(Grounding::ALL.iter().map(|&rule| (rule.name(), rule)))
}

fn read_tuning(table: &Table, tuning: &mut Tuning) -> Read<()> {
    for dial in DIALS {
        match dial.key.split_once('.') {
            None => table.get(dial.key, |field| turn(dial, field, tuning))?,
            Some(("size", side)) => {
                table.get("size", |field| turn(dial, field.two()?[usize::from(side == "height")], tuning))?
            }
            Some((sensor, key)) => match table.table(sensor)? {
                Some(sensor) => sensor
                    .only(&["width", "depth"])
                    .and_then(|()| sensor.get(key, |field| turn(dial, field, tuning)))?,
                None => None,
            },
        };
    }
    tuning.grounding = table.get("grounding", read_rule)?.unwrap_or(tuning.grounding);
    tuning.drop_through = table.get("drop_through", Field::flag)?.unwrap_or(tuning.drop_through);
    Ok(())
}

/// Applies a tuning file on top of `tuning`.
pub(crate) fn apply_tuning_file(source: &Source, tuning: &mut Tuning) -> Read<()> {
    let document = syntax::parse(source)?;
    let table = Table::root(source, &document, "the tuning");
    table.only(&tuning_keys())?;
    read_tuning(&table, tuning)
}

/// Applies one `KEY=VALUE` from the command line, where text needs no quotes.
pub(crate) fn apply_setting(setting: &str, tuning: &mut Tuning) -> Read<()> {
    let Some((key, value)) = setting.split_once('=') else {
        return Err(SceneError::plain("it has no `=`").help("write KEY=VALUE, like jump_height=3"));
    };
    let value = value.trim();
    let value = match (value.parse::<toml_edit::Value>(), value.parse::<f64>()) {
        (Ok(value), _) => value,
        (_, Ok(number)) => number.into(),
        _ => value.into(),
    };
    apply_tuning_file(
        &Source { location: Location::Disk("--set".into()), text: format!("{} = {value}", key.trim()) },
        tuning,
    )
}

fn read_character(table: &Table, own_keys: &[&str]) -> Read<CharacterDef> {
    table.only(&[own_keys, &["at", "tuning", "velocity"], &tuning_keys()].concat())?;
    let mut tuning = Tuning::default();
    table.get("tuning", |field| {
        let location = table.source.location.sibling(&field.text()?);
        let text = location.text().map_err(|cause| field.unreadable(&location, &cause))?;
        apply_tuning_file(&Source { location, text }, &mut tuning)
    })?;
    read_tuning(table, &mut tuning)?;
    let at = table.vector("at", PLACE)?.unwrap_or_default().into();
    Ok(CharacterDef { at, velocity: table.vector("velocity", SPEED)?.unwrap_or_default(), tuning })
}

pub(super) fn read_player(root: &Table) -> Read<Option<CharacterDef>> {
    root.table(PLAYER)?.map(|table| read_character(&table, &[])).transpose()
}

pub(super) fn read_creatures(root: &Table) -> Read<Vec<CreatureDef>> {
    let mut creatures: Vec<CreatureDef> = Vec::new();
    for table in root.tables("creature", CREATURES)? {
        let character = read_character(&table, &["name", "behaviour", "route"])?;
        let name = table.get("name", Field::text)?.unwrap_or_else(|| format!("creature{}", creatures.len() + 1));
        if name == PLAYER || creatures.iter().any(|other| other.name == name) {
            return Err(table
                .error_at("name", format!("the `name` \"{name}\" is taken"))
                .help("give each character its own name"));
        }
        let behaviour = table.get("behaviour", |field| field.choice(BEHAVIOURS))?.unwrap_or(Behaviour::Follow);
        let route = table.get("route", super::bodies::read_points)?.unwrap_or_default();
        if !route.is_empty() && behaviour != Behaviour::Follow {
            return Err(table.error_at("route", "a patrol cannot have a `route`").help("remove one of them"));
        }
        creatures.push(CreatureDef { name, behaviour, route, character });
    }
    Ok(creatures)
}
