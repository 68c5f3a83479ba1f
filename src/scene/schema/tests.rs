//! Holds the schema to the reader, by asking the reader: its refusals list the keys, names and ranges that it takes.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::scene::Scene;

/// Like no real key or name, so that a refusal lists them all.
const NONSENSE: &str = "0000";

/// A table of the schema, and the TOML that opens it.
struct Place {
    headers: String,
    schema: Value,
}

fn places(path: &str, headers: &str, schema: &Value) -> Vec<Place> {
    let mut found = vec![Place { headers: headers.into(), schema: schema.clone() }];
    for (key, value) in schema["properties"].as_object().unwrap() {
        let name = format!("{path}{key}");
        if value["type"] == "object" {
            found.extend(places(&format!("{name}."), &format!("{headers}[{name}]\n"), value));
        } else if value["items"]["type"] == "object" {
            found.extend(places(&format!("{name}."), &format!("{headers}[[{name}]]\n"), &value["items"]));
        }
    }
    found
}

fn every_table() -> Vec<Place> {
    places("", "", &serde_json::from_str(&super::text()).unwrap())
}

fn refusal(text: &str) -> String {
    Scene::from_text(text).err().map(|error| error.to_string()).unwrap_or_default()
}

fn listed(refusal: &str) -> BTreeSet<String> {
    let list = refusal.split_once("use one of").unwrap_or_default().1;
    list.split('`').skip(1).step_by(2).map(String::from).collect()
}

/// What the reader says to `key = value`, among each set of the other keys that tables need.
fn refusals(place: &Place, key: &str, value: &str) -> Vec<String> {
    let companies: &[&[&str]] = &[
        &[],
        &["at = [0, 0]", "kind = 'moving'", "path = [[1, 1]]"],
        &["at = [0, 0]", "kind = 'goal'"],
        &["body = 'plank'"],
        &["hold = 'jump'", "every = 1", "times = 2"],
        &["event = 'jump_refused'"],
        &["at = 1"],
    ];
    let needs_cast = ["joint", "expect", "matrix"].iter().any(|table| place.headers.contains(table));
    let cast = if needs_cast { "[player]\n[[body]]\nname = 'plank'\nkind = 'junk'\nat = [0, 0]" } else { "" };
    let scene = |company: &&[&str]| {
        let others: Vec<&str> = company.iter().copied().filter(|line| !line.starts_with(&format!("{key} "))).collect();
        refusal(&format!("{}{key} = {value}\n{}\n{cast}", place.headers, others.join("\n")))
    };
    companies.iter().map(scene).collect()
}

#[test]
fn every_table_has_the_keys_that_the_reader_accepts() {
    let tables = every_table();
    assert!(tables.len() > 15);
    for Place { headers, schema } in tables {
        let described: BTreeSet<String> = schema["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(described, listed(&refusal(&format!("{headers}{NONSENSE} = 1"))), "in {headers}");
    }
}

#[test]
fn the_reader_has_no_table_that_the_schema_takes_for_a_value() {
    for place in every_table() {
        for (key, schema) in place.schema["properties"].as_object().unwrap() {
            let table = format!("{{ {NONSENSE} = 1 }}");
            let answers = [refusals(&place, key, &table), refusals(&place, key, &format!("[{table}]"))].concat();
            let reads_a_table = answers.iter().any(|answer| answer.contains(&format!("unknown key `{NONSENSE}`")));
            assert_eq!(reads_a_table, schema["type"] == "object" || schema["items"]["type"] == "object", "{key}");
        }
    }
}

#[test]
fn every_range_and_list_of_names_is_the_readers() {
    let mut compared = 0;
    for place in every_table() {
        for (key, schema) in place.schema["properties"].as_object().unwrap() {
            let (schema, form) = if schema["items"].is_object() { (&schema["items"], "[_, _]") } else { (schema, "_") };
            let agrees = if let Some(names) = schema["enum"].as_array() {
                let names: BTreeSet<String> = names.iter().map(|name| name.as_str().unwrap().into()).collect();
                let answers = refusals(&place, key, &form.replace('_', &format!("'{NONSENSE}'")));
                answers.iter().any(|answer| listed(answer) == names)
            } else if let (Some(least), Some(most)) = (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
                let answers = refusals(&place, key, &form.replace('_', "1e30"));
                answers.iter().any(|answer| answer.ends_with(&format!("from {least} to {most}")))
            } else {
                continue;
            };
            assert!(agrees, "`{key}` in {}", place.headers);
            compared += 1;
        }
    }
    assert!(compared > 80);
}

#[test]
fn the_committed_schema_is_current() {
    let committed = include_str!("../../../docs/scene.schema.json").replace("\r\n", "\n");
    assert!(committed == super::text(), "run `cargo run -- schema > docs/scene.schema.json`");
}
