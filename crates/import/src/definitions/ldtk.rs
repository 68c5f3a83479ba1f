//! An LDtk project with an entity for each role, a layer of ground, and one small level.

use serde_json::{Value, json};

use super::{FieldType, Member, colour, members, roles};
use crate::Role;

/// A template for each kind of record, with a default for every key that LDtk's schema requires.
const BLANKS: &str = include_str!("ldtk-blanks.json");

/// A cell's side in pixels.
const GRID_SIZE: usize = 16;
/// The starter level's columns and rows.
const LEVEL_SIZE: [usize; 2] = [24, 14];
const GROUND_ROLES: [Role; 4] = [Role::Fixed, Role::OneWay, Role::Hazard, Role::Ladder];

struct ProjectBuilder {
    blanks: Value,
    uids: std::ops::RangeFrom<u32>,
    enums: Vec<Value>,
}

/// Capitalises a name, which is LDtk's style for entities and enums.
fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

impl ProjectBuilder {
    fn make(&mut self, kind: &str, own: Value) -> Value {
        let (mut record, uid) = (self.blanks[kind].clone(), self.uids.next().unwrap_or_default());
        record.get_mut("uid").into_iter().for_each(|it| *it = uid.into());
        record.get_mut("iid").into_iter().for_each(|it| *it = format!("00000000-0000-4000-8000-{uid:012}").into());
        own.as_object().into_iter().flatten().for_each(|(key, value)| record[key] = value.clone());
        record
    }

    /// Builds a field's definition. Every field except a flag starts as null, which leaves the key unset.
    fn field(&mut self, Member { name, help, input }: Member) -> Value {
        let plain = |shown: &str, inner: &str| json!({ "__type": shown, "type": inner });
        let mut own = match input {
            FieldType::Number(_) => plain("Float", "F_Float"),
            FieldType::Whole(_) => plain("Int", "F_Int"),
            FieldType::Flag(default) => {
                json!({ "__type": "Bool", "type": "F_Bool", "canBeNull": false, "defaultOverride": { "id": "V_Bool", "params": [default] } })
            }
            // LDtk's own colours cannot be left unset.
            FieldType::Text | FieldType::Colour => plain("String", "F_String"),
            FieldType::Lines => plain("String", "F_Text"),
            FieldType::File => plain("FilePath", "F_Path"),
            FieldType::Link => {
                json!({ "__type": "EntityRef", "type": "F_EntityRef", "editorDisplayMode": "RefLinkBetweenCenters" })
            }
            FieldType::Route => {
                json!({ "__type": "Array<Point>", "type": "F_Point", "isArray": true, "editorDisplayMode": "PointPath" })
            }
            FieldType::Choice(choices, _) => {
                let identifier = capitalised(name);
                if self.enums.iter().all(|known| known["identifier"] != identifier) {
                    let values = choices.iter().map(
                        |choice| json!({ "id": capitalised(choice).replace('-', "_"), "tileRect": null, "color": 0 }),
                    );
                    let made =
                        self.make("enum", json!({ "identifier": identifier, "values": Value::from_iter(values) }));
                    self.enums.push(made);
                }
                let uid = self
                    .enums
                    .iter()
                    .find(|known| known["identifier"] == identifier)
                    .map_or(&Value::Null, |it| &it["uid"]);
                plain(&format!("LocalEnum.{identifier}"), &format!("F_Enum({uid})"))
            }
        };
        (own["identifier"], own["doc"]) = (name.into(), help.into());
        self.make("field", own)
    }

    fn entity(&mut self, role: Role) -> Value {
        // An entity has no name of its own in LDtk, and a door in another level needs one to lead to.
        let help = "The name that a door gives as its `to`, to lead here.".into();
        let name = (role == Role::ScriptDoor).then_some(Member { name: "name", help, input: FieldType::Text });
        let fields: Vec<_> = name.into_iter().chain(members(role)).map(|member| self.field(member)).collect();
        let height = if matches!(role, Role::Player | Role::Goal) { 27 } else { GRID_SIZE };
        self.make("entity", json!({ "identifier": capitalised(role.name()), "color": colour(role), "height": height, "fieldDefs": fields }))
    }
}

pub fn project() -> String {
    let mut builder =
        ProjectBuilder { blanks: serde_json::from_str(BLANKS).unwrap_or_default(), uids: 1.., enums: Vec::new() };
    let entities: Vec<_> = roles().filter(|role| *role != Role::Art).map(|role| builder.entity(role)).collect();
    let values = (1..).zip(GROUND_ROLES).map(|(value, role)| json!({ "value": value, "identifier": role.name(), "color": colour(role), "tile": null, "groupUid": 0 }));
    let layers = [
        builder.make("layer", json!({ "identifier": "Things", "__type": "Entities", "type": "Entities" })),
        builder.make("layer", json!({ "identifier": "Ground", "__type": "IntGrid", "type": "IntGrid", "intGridValues": Value::from_iter(values) })),
    ];
    let ([columns, rows], floor) = (LEVEL_SIZE, LEVEL_SIZE[1] - 2);
    let mut level = builder
        .make("level", json!({ "identifier": "First", "pxWid": columns * GRID_SIZE, "pxHei": rows * GRID_SIZE }));
    let placed = [(Role::Player, 2), (Role::Goal, columns - 3)].map(|(role, column)| {
        let def = &entities[role as usize];
        let (px, grid) = ([column * GRID_SIZE + GRID_SIZE / 2, floor * GRID_SIZE], [column, floor - 1]);
        builder.make("placed", json!({ "__identifier": def["identifier"], "defUid": def["uid"], "height": def["height"], "px": px, "__grid": grid }))
    });
    let cells: Vec<u8> = (0..columns * rows).map(|cell| u8::from(cell / columns >= floor)).collect();
    let instances = layers.iter().zip([("entityInstances", json!(placed)), ("intGridCsv", json!(cells))]).map(|(def, (key, content))| {
        let own = json!({ "__identifier": def["identifier"], "__type": def["type"], "layerDefUid": def["uid"], "levelId": level["uid"], "__cWid": columns, "__cHei": rows, key: content });
        builder.make("instance", own)
    });
    level["layerInstances"] = Value::from_iter(instances);
    let defs = json!({ "layers": layers, "entities": entities, "tilesets": [], "enums": builder.enums, "externalEnums": [], "levelFields": [] });
    let next_uid = builder.uids.start + 1;
    format!("{:#}\n", builder.make("project", json!({ "defs": defs, "levels": [level], "nextUid": next_uid })))
}
