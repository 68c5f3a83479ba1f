//! Class definitions that let a designer place and link every part in Tiled or LDtk.

mod ldtk;
mod tiled;

pub use ldtk::project as ldtk_project;
use strum::VariantArray;
use surefoot_engine::parts::script::stock;
use surefoot_schema::{Key, Link, ValueKind};
use surefoot_script::{Data, Var};
pub use tiled::project as tiled_project;
use toml_edit::Value;

use super::Role;
use super::settings::{ROUTES, UNLESS, parse_value};

/// The type of field that an editor should offer for a key, with its default.
enum FieldType {
    Number(Option<f64>),
    Whole(i64),
    Flag(bool),
    Choice(Vec<&'static str>, Option<String>),
    Text,
    /// Text of several lines.
    Lines,
    Colour,
    File,
    Link,
    Route,
}

struct Member {
    name: &'static str,
    help: String,
    input: FieldType,
}

fn roles() -> impl Iterator<Item = Role> {
    Role::VARIANTS.iter().copied()
}

/// The role's colour in the editor, as `#rrggbb`.
fn colour(role: Role) -> &'static str {
    match role.table() {
        _ if matches!(role, Role::Hazard | Role::Enemy) => "#ee6c55",
        "body" => "#b97d52",
        "zone" => "#3fb0a4",
        "switch" => "#f0b53e",
        "player" | "creature" => "#79b857",
        _ => "#8f9bb3",
    }
}

/// Whether `key`, which belongs to the role's table, has any effect for this role.
fn applies_to(role: Role, key: &Key) -> bool {
    let (is_junk, lift_keys) =
        (role.template().1 == Some("junk"), ["path", "speed", "wait", "ease", "circuit", "squeeze", "carries"]);
    match key.name {
        _ if matches!(key.file.kind, ValueKind::Table | ValueKind::ValuesByName) => false,
        // The stock template gives the rest, and a default in the editor would override it.
        name if role.stock_script().is_some() => ["when", "script", "health"].contains(&name),
        name if role.table() == "zone" && lift_keys.contains(&name) => role == Role::Hazard && name != "squeeze",
        "density" if role.table() == "zone" => role == Role::WaterZone,
        "force" => role == Role::WindZone,
        "zoom" | "bounds" => role == Role::CameraZone,
        "damage" if role.table() == "zone" => role == Role::Hazard,
        name if lift_keys.contains(&name) => role == Role::Moving,
        "velocity" | "spin" => is_junk || role == Role::Moving,
        "mass" | "look" if role.is_body() => is_junk,
        "belt" | "launch" | "breaks_after" | "returns_after" => {
            role.template().2.iter().any(|(own, _)| *own == key.name)
        }
        "width" => false,
        "needs" => role == Role::Plate,
        _ => true,
    }
}

fn member_of_var(role: Role, Var { name, default, help }: &'static Var) -> Member {
    // A door's `to` is in another map, where an editor cannot link to.
    let is_link = help.starts_with("The name of") && role != Role::ScriptDoor;
    let input = match *default {
        Data::Flag(flag) => FieldType::Flag(flag),
        Data::Whole(whole) => FieldType::Whole(whole.into()),
        Data::Decimal(decimal) => FieldType::Number(Some(decimal.into())),
        Data::List(_) => FieldType::Lines,
        _ if is_link => FieldType::Link,
        _ => FieldType::Text,
    };
    Member { name, help: format!("{help} By default, {}.", default.to_toml()), input }
}

fn members(role: Role) -> Vec<Member> {
    let member = |key: &'static Key| {
        let preset = role
            .template()
            .2
            .iter()
            .find(|(own, _)| *own == key.name)
            .map(|(_, text)| parse_value(key.file.kind, text));
        let default = preset.or(key.default()).filter(|_| role.stock_script().is_none());
        let input = match (key.file.kind, key.file.link) {
            _ if ROUTES.contains(&key.name) => FieldType::Route,
            _ if key.name == "colour" => FieldType::Colour,
            (_, Some(Link::File)) => FieldType::File,
            (_, Some(Link::Body | Link::Switch)) => FieldType::Link,
            (ValueKind::Number, _) => FieldType::Number(default.as_ref().and_then(Value::as_float)),
            (ValueKind::Integer, _) => {
                default.as_ref().and_then(Value::as_integer).map_or(FieldType::Text, FieldType::Whole)
            }
            // A tick box cannot be left unset.
            (ValueKind::Flag, _) => default.as_ref().and_then(Value::as_bool).map_or(FieldType::Text, FieldType::Flag),
            (ValueKind::Choice(all), _) => {
                FieldType::Choice(all(), default.as_ref().and_then(Value::as_str).map(String::from))
            }
            _ => FieldType::Text,
        };
        Member { name: key.name, help: key.help(), input }
    };
    let vars = stock::vars(role.stock_script().unwrap_or_default()).iter().map(|var| member_of_var(role, var));
    let mut members: Vec<_> = vars.chain(role.keys().filter(|key| applies_to(role, key)).map(member)).collect();
    if members.iter().any(|it| it.name == "when") {
        members.push(Member {
            name: UNLESS,
            help: "Like `when`, but the switch must be off.".into(),
            input: FieldType::Link,
        });
    }
    members
}
