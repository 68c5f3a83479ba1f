//! A `.tiled-project` with a class for each role.

use serde_json::{Value, json};

use super::{FieldType, Member, colour, members, roles};

pub fn project() -> String {
    let mut types: Vec<Value> = Vec::new();
    for role in roles() {
        let mut member = |Member { name, input, .. }| match input {
            FieldType::Choice(choices, default) => {
                // An empty choice leaves the key unset.
                let (enum_name, values) =
                    (format!("{name} choice"), [&[""][..usize::from(default.is_none())], &choices].concat());
                if types.iter().all(|known| known["name"] != enum_name) {
                    types.push(json!({ "name": enum_name, "type": "enum", "storageType": "string", "values": values, "valuesAsFlags": false }));
                }
                json!({ "name": name, "type": "string", "propertyType": enum_name, "value": default.unwrap_or_default() })
            }
            FieldType::Number(Some(default)) => json!({ "name": name, "type": "float", "value": default }),
            FieldType::Whole(default) => json!({ "name": name, "type": "int", "value": default }),
            FieldType::Flag(default) => json!({ "name": name, "type": "bool", "value": default }),
            FieldType::Link | FieldType::Route => json!({ "name": name, "type": "object", "value": 0 }),
            FieldType::File => json!({ "name": name, "type": "file", "value": "" }),
            FieldType::Colour => json!({ "name": name, "type": "color", "value": "" }),
            FieldType::Number(None) | FieldType::Text | FieldType::Lines => {
                json!({ "name": name, "type": "string", "value": "" })
            }
        };
        let members: Vec<_> = members(role).into_iter().map(&mut member).collect();
        let (colour, uses) = (colour(role).replace('#', "#ff"), ["object", "tile", "layer"]);
        types.push(json!({ "name": role.name(), "type": "class", "color": colour, "drawFill": true, "useAs": uses, "members": members }));
    }
    (1..).zip(&mut types).for_each(|(id, it)| it["id"] = json!(id));
    format!("{:#}\n", json!({ "folders": ["."], "propertyTypes": types }))
}
