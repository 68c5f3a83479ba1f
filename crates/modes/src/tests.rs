use expect_test::expect_file;
use surefoot_engine::parts::script;
use surefoot_schema::{Layout, ValueKind, reference};

use crate::LOADER;

#[test]
fn the_committed_schema_is_current() {
    expect_file!["../../../docs/scene.schema.json"].assert_eq(&LOADER.json_schema());
}

#[test]
fn the_committed_script_reference_is_current() {
    let mut page = std::fs::read_to_string("../../docs/scripts.md").unwrap();
    for (name, text) in [("stock", script::stock::reference()), ("reference", script::reference())] {
        let [from, to] = [format!("<!-- {name} -->"), format!("<!-- /{name} -->")].map(|it| page.find(&it).unwrap());
        page.replace_range(from..to, &format!("<!-- {name} -->\n\n{text}\n"));
    }
    expect_file!["../../../docs/scripts.md"].assert_eq(&page);
}

#[test]
fn the_committed_reference_is_current() {
    let head = "# Keys\n\nEvery key of a [scene](scenes.md). Those in **bold** are required. A path starts from the \
                scene's own folder.\n\n<!-- Made from the source by `UPDATE_EXPECT=1 cargo test committed`. -->\n";
    expect_file!["../../../docs/keys.md"].assert_eq(&format!("{head}{}", reference::text(LOADER.layout())));
}

#[test]
fn no_table_has_a_key_twice_and_every_default_is_in_range_and_on_its_slider() {
    for Layout { section, keys, .. } in LOADER.layout().all() {
        for (index, key) in keys.iter().enumerate() {
            assert!(keys[..index].iter().all(|other| other.name != key.name), "{}.{}", section.table, key.name);
            assert!(!key.is_required() || !key.file.example.is_empty(), "{} needs an example", key.name);
            if let (ValueKind::Number, Some(default)) = (key.file.kind, key.default().and_then(|it| it.as_float())) {
                assert!(
                    key.slider_range().into_iter().chain([key.bounds()]).all(|it| it.contains(&default)),
                    "{}",
                    key.name
                );
            }
        }
    }
}

#[test]
fn every_tuning_number_has_a_slider_that_reaches_its_default() {
    for setting in surefoot_engine::scene::tuning::settings(&mut Default::default()) {
        if let surefoot_engine::scene::tuning::Slot::Number(value) = setting.slot {
            assert!(setting.key.slider_range().unwrap().contains(&f64::from(*value)), "{}", setting.key.name);
        }
    }
}
