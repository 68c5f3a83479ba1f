use std::fs;
use std::io::Write;
use std::path::Path;

use base64::prelude::*;
use surefoot_engine::sim::Run;
use surefoot_schema::edit;

use super::*;

fn library(folder: &Path) -> Library {
    Library::new(Some(folder.into()), crate::test_files())
}

fn set_about(library: &mut Library, draft: &mut Draft, about: &str) {
    draft.edit(|document| edit::set(document.as_table_mut(), "about", about)).unwrap();
    library.follow(draft);
}

fn id_of(draft: &Draft) -> String {
    draft.library_entry.as_ref().unwrap().id.clone()
}

/// The name and the description of each level that is not deleted, as a new window would list them.
fn stored(folder: &Path) -> Vec<(String, String)> {
    let records = library(folder).list().into_iter().filter_map(|(_, it)| it.ok()).filter(|it| !it.is_deleted);
    let mut all = Vec::from_iter(records.map(|it| (it.name, it.level.open(&crate::test_files()).unwrap().about)));
    all.sort();
    all
}

fn pairs<const N: usize>(all: [(&str, &str); N]) -> Vec<(String, String)> {
    all.map(|(a, b)| (a.into(), b.into())).into()
}

/// Where the bodies and the player are after some ticks.
fn places_after(ticks: usize, scene: Scene) -> Vec<surefoot_physics::Point> {
    let mut run = Run::new(scene.into()).unwrap();
    (0..ticks).for_each(|_| _ = run.advance());
    run.sim.stage.world.bodies().map(|body| body.at()).chain(run.sim.player().map(|it| it.character.feet())).collect()
}

#[test]
fn each_change_and_each_undo_is_stored_with_the_tuning() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = library(folder.path());
    let (mut first, mut second) = (ours.new_level().unwrap(), ours.new_level().unwrap());
    set_about(&mut ours, &mut first, "<b>\"one\"\n");
    set_about(&mut ours, &mut second, "two");
    second.undo().unwrap();
    let mut tuning = second.tuning();
    tuning.air_jumps = 2;
    second.retune(tuning).unwrap();
    ours.follow(&mut second);
    assert!(!first.is_unsaved() && !second.is_unsaved());
    assert_eq!(stored(folder.path()), pairs([("My level", "<b>\"one\"\n"), ("My level 2", "Reach the goal.")]));
    assert_eq!(library(folder.path()).open(&id_of(&second)).unwrap().tuning().air_jumps, 2);
}

#[test]
fn two_windows_that_edit_one_level_keep_both_versions() {
    let folder = tempfile::tempdir().unwrap();
    let (mut ours, mut theirs) = (library(folder.path()), library(folder.path()));
    let mut draft = ours.new_level().unwrap();
    let mut other = theirs.open(&id_of(&draft)).unwrap();
    set_about(&mut theirs, &mut other, "theirs");
    for about in ["ours", "ours again"] {
        set_about(&mut ours, &mut draft, about);
    }
    assert_eq!(stored(folder.path()), pairs([("My level", "ours again"), ("My level", "theirs")]));
    assert_eq!(ours.notices.len(), 1);
}

#[test]
fn a_level_is_duplicated_renamed_deleted_and_brought_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = library(folder.path());
    let id = id_of(&ours.new_level().unwrap());
    let copy = ours.duplicate(&id).unwrap();
    ours.rename(&id, "Ünï 'code'").unwrap();
    ours.set_deleted(&copy, true).unwrap();
    assert_eq!((stored(folder.path()).len(), ours.open(&id).unwrap().scene.name.as_str()), (1, "Ünï 'code'"));
    ours.set_deleted(&copy, false).unwrap();
    ours.delete_for_good(&id).unwrap();
    assert_eq!(stored(folder.path()), pairs([("My level 2", "Reach the goal.")]));
}

#[test]
fn a_failed_save_is_known_until_one_works_and_a_newer_record_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let (mut ours, levels) = (library(folder.path()), folder.path().join("my-levels"));
    fs::write(&levels, "in the way").unwrap();
    let mut draft = ours.new_level().unwrap();
    set_about(&mut ours, &mut draft, "one");
    assert!(draft.is_unsaved() && ours.failure(&draft).is_some());
    fs::remove_file(&levels).unwrap();
    set_about(&mut ours, &mut draft, "two");
    assert!(ours.failure(&draft).is_none());
    let file = levels.join(format!("{}.json", id_of(&draft)));
    fs::write(&file, "{\"format\": 2}").unwrap();
    set_about(&mut ours, &mut draft, "three");
    assert_eq!(
        (stored(folder.path()), fs::read_to_string(file).unwrap()),
        (pairs([("My level", "three")]), "{\"format\": 2}".into())
    );
    assert!(ours.list().iter().any(|(_, it)| it.as_ref().is_err_and(|cause| cause.contains("newer"))));
}

#[test]
fn a_built_in_scene_becomes_one_file_that_plays_the_same() {
    for name in
        ["playground.toml", "house.toml", "levels/1-a-step-up.toml", "beat/lantern-walk.toml", "hoard/loaded-lid.toml"]
    {
        let scene = LOADER.load(crate::test_files().built_in(name)).unwrap();
        let bundle = Bundle::of(&scene).unwrap();
        let copy = bundle.open(&crate::test_files()).unwrap();
        assert!(bundle.as_file("a").unwrap().0 == "a.toml" && copy.art.warnings.is_empty(), "{name}");
        assert_eq!(places_after(30, copy), places_after(30, scene), "{name}");
    }
}

#[test]
fn a_level_with_art_scripts_and_rooms_is_exported_and_imported_whole() {
    let folder = tempfile::tempdir().unwrap();
    let meadow = crate::test_files().on_disk("../cli/src/new/adventure-game/levels/meadow.toml");
    let (scene, mut ours) = (LOADER.load(meadow).unwrap(), library(folder.path()));
    let bundle = Bundle::of(&scene).unwrap();
    assert!(["levels/cave.toml", "art/fox.png", "scripts/chest.rhai"].iter().all(|it| bundle.files.contains_key(*it)));
    let (name, bytes) = bundle.as_file(&scene.name).unwrap();
    fs::write(folder.path().join(&name), bytes).unwrap();
    let id =
        ours.import(&level_among(&[crate::test_files().on_disk(folder.path().join(name))]).unwrap().unwrap()).unwrap();
    let first = ours.open(&id).unwrap();
    assert_eq!(places_after(30, Scene::clone(&first.scene)), places_after(30, scene));

    let mut cave = Draft::new(LOADER.load(first.location().sibling("cave.toml")).unwrap().into());
    ours.follow(&mut cave);
    set_about(&mut ours, &mut cave, "damp");
    let again = library(folder.path()).open(&id).unwrap();
    assert_eq!(
        (ours.list().len(), LOADER.load(again.location().sibling("cave.toml")).unwrap().about),
        (1, "damp".into())
    );
    assert!(Link { level: bundle, ghost: None }.fragment().unwrap_err().in_one_line().contains("export the level"));
}

#[test]
fn the_released_draft_is_listed_once_even_if_it_does_not_load() {
    for (name, wanted) in [("draft.json", "A Step Up"), ("draft-of-a-song.json", "song")] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(Path::new("../../tests/fixtures/released").join(name), folder.path().join("draft.json")).unwrap();
        for _ in 0..2 {
            let [(_, Ok(record))] = &library(folder.path()).list()[..] else { panic!("{name}") };
            let (_, text) = record.level.files.get_key_value(&record.level.path).unwrap();
            assert!(record.name.eq_ignore_ascii_case(wanted), "{}", record.name);
            assert!(String::from_utf8(text.bytes()).unwrap().contains("# Mine."));
            let tuning = record.level.open(&crate::test_files()).ok().and_then(|it| it.player).map(|it| it.tuning);
            assert_eq!(tuning.map(|it| it.coyote_time), (name == "draft.json").then_some(0.25));
        }
    }
}

fn link_of(json: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(json).unwrap();
    format!("https://example.org/#level={}", BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap()))
}

#[test]
fn a_link_comes_back_whole_or_is_refused_with_its_cause() {
    let link = Link { level: Bundle::of_text("a.toml", NEW_LEVEL.into()), ghost: Some(vec![(1, -2, true)]) };
    let fragment = link.fragment().unwrap();
    let (start, end) = fragment.split_at(40);
    assert_eq!(Link::read(&format!(" https://example.org/?a#{start}\n{end}).")).unwrap(), link);
    let error = |address: &str| Link::read(address).unwrap_err().message().to_owned();
    for length in "level=".len()..fragment.len() {
        assert_eq!(error(&fragment[..length]), "the link is damaged", "cut at {length}");
    }
    assert!(error(&link_of(&vec![b' '; 50 << 20])).contains("limit of 1 MiB"));
    assert!(error(&link_of(br#"{"format": 2}"#)).contains("newer"));
    assert!(error("hello").contains("not a link"));
}

#[test]
fn a_link_reaches_no_file_but_its_own_and_the_built_in_ones_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let secret = folder.path().join("secret.toml");
    fs::write(&secret, "name = 'secret'").unwrap();
    let mut ours = library(folder.path());
    for name in [
        secret.display().to_string(),
        "Cargo.toml".into(),
        "scenes/../Cargo.toml".into(),
        "../../scenes/yard.toml".into(),
    ] {
        for key in ["extends", "scenery", "templates", "script", "music", "next", "player.tuning"] {
            let level = Bundle::of_text("a.toml", format!("{key} = '{name}'"));
            let error = ours.visit(Link { level, ghost: None }).unwrap_err().to_string();
            assert!(error.contains("did not come with") || error.contains("no such file"), "{key} = {name}: {error}");
        }
    }
    let scene = ours.visit(Link { level: Bundle::of_text("a.toml", NEW_LEVEL.into()), ghost: None }).unwrap();
    ours.follow(&mut Draft::new(scene.into()));
    assert!(ours.list().is_empty());
}
