use surefoot_engine::parts::handles::{Clipboard, EditorShape, PaletteItem, SceneObject};
use surefoot_modes::LOADER;
use surefoot_physics::{Point, Vector};
use surefoot_schema::edit;

use super::*;

fn reshape(draft: &mut Draft, thing: SceneObject, change: impl Fn(&EditorShape) -> EditorShape) {
    let scene = draft.scene.clone();
    draft.edit(|document| thing.reshape(document, &scene, &change(&thing.shape(&scene).unwrap()))).unwrap();
}

fn body(index: usize) -> SceneObject {
    SceneObject { table: "body", index }
}

fn move_start(draft: &mut Draft) {
    reshape(draft, SceneObject::START, |old| EditorShape { at: Point::new(1.5, 0.0), ..old.clone() });
}

fn notice_external_changes(draft: &mut Draft) {
    (0..2).for_each(|_| draft.watch());
}

#[test]
fn saving_changes_only_the_values_and_keeps_comments_and_order() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    set_coyote_time(&mut draft, 0.18);
    move_start(&mut draft);
    assert_eq!(draft.save(false).unwrap().len(), 2);
    assert_eq!(folder.read("feel.tuning.toml"), TUNING.replace("0.1 ", "0.18 "));
    assert_eq!(folder.read("gap.toml"), GAP.replace("[-2.0, 0.0]", "[1.5, 0.0]"));
    assert!(!draft.is_unsaved());
}

#[test]
fn every_preset_saved_to_the_scene_reads_back_the_same() {
    for preset in tuning::PRESETS {
        let folder = Folder::new();
        let mut draft = folder.draft();
        let mut wanted = preset.applied_to(&draft.tuning());
        (wanted.size.y, wanted.wide_sensor.depth, wanted.drop_through, draft.tuning_target) =
            (1.3, 0.05, false, TuningTarget::Scene);
        draft.retune(wanted.clone()).unwrap();
        draft.save(false).unwrap();
        assert_eq!((folder.draft().tuning(), folder.read("feel.tuning.toml").as_str()), (wanted, TUNING));
    }
}

#[test]
fn things_are_added_turned_resized_and_deleted_and_all_of_it_undone() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    let scene = draft.scene.clone();
    let first = ["Ground", "Block", "Goal", "Spikes", "Gem", "Checkpoint", "Lift"];
    for entry in PaletteItem::all(&scene).into_iter().filter(|it| first.contains(&it.entry.title)) {
        draft.edit(|document| _ = entry.add(document, &scene, Point::new(20.0, 5.0))).unwrap();
    }
    assert_eq!((draft.scene.bodies.len(), SceneObject::all(&draft.scene).count()), (5, 10));
    assert_eq!(
        SceneObject::at(&draft.scene, Point::new(20.0, 5.0)),
        Some(SceneObject { table: "zone", index: 2 }),
        "the smallest is picked"
    );
    reshape(&mut draft, body(1), |old| old.stretched(2, Point::new(17.0, 1.0)));
    reshape(&mut draft, body(1), |old| EditorShape { angle: 30.0, ..old.clone() });
    draft.edit(|document| body(0).delete(document)).unwrap();
    let body = &draft.scene.bodies[0];
    assert_eq!(
        (body.at, body.shape.rectangle, body.angle),
        (Point::new(12.0, -1.5), Some(Vector::new(10.0, 5.0)), 30.0)
    );

    let edited = draft.scene.source.text.clone();
    (0..10).for_each(|_| draft.undo().unwrap());
    assert_eq!((draft.scene.source.text.as_str(), draft.is_unsaved()), (GAP, false));
    (0..10).for_each(|_| draft.redo().unwrap());
    assert_eq!(draft.scene.source.text, edited);
}

#[test]
fn any_body_of_any_shipped_level_can_be_moved_and_deleted() {
    for name in ["levels/3-counterweight.toml", "levels/5-timber.toml"] {
        let mut draft = Draft::new(built_in(name).into());
        while !draft.scene.bodies.is_empty() {
            let wanted = draft.scene.bodies[0].at + Vector::x();
            reshape(&mut draft, body(0), |old| EditorShape { at: wanted, ..old.resized(old.size() * 2.0) });
            assert!((draft.scene.bodies[0].at - wanted).norm() < 1e-3);
            draft.edit(|document| body(0).delete(document)).unwrap();
        }
    }
}

#[test]
fn a_test_that_takes_bodies_away_follows_their_names_and_goes_with_the_last() {
    let bodies = "body = [{ name = 'a', at = [0, -1] }, { name = 'b', at = [2, -1] }]";
    let level = "player = {}\nzone = [{ kind = 'goal', at = [9, 1] }]";
    let text = format!("{level}\n{bodies}\nexpect = [{{ solvable = false, without = ['a', 'b'] }}]");
    let mut draft = Draft::new(LOADER.parse_text(&text).unwrap().into());
    draft.edit(|document| body(1).rename(document, "c")).unwrap();
    draft.edit(|document| body(0).delete(document)).unwrap();
    assert!(draft.scene.source.text.contains("without = [\"c\"]"), "{}", draft.scene.source.text);
    draft.edit(|document| body(0).delete(document)).unwrap();
    assert!(!draft.scene.source.text.contains("solvable"));
}

#[test]
fn an_edit_that_makes_a_bad_scene_is_refused() {
    let mut draft = Folder::new().draft();
    assert!(draft.edit(|document| edit::set_in(document, "world", "gravity", -1.0)).is_err());
    assert_eq!((draft.is_unsaved(), draft.history()), (false, (0, 0)));
}

#[test]
fn a_broken_file_is_reported_while_the_last_good_scene_stays() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    folder.write("gap.toml", "[player");
    notice_external_changes(&mut draft);
    assert!(matches!(draft.external_change, Some(ExternalChange::Broken(_))) && draft.scene.bodies.len() == 2);
    folder.write("gap.toml", &GAP.replace("11.0", "12.0"));
    folder.write("feel.tuning.toml", "coyote_time = 0.3");
    notice_external_changes(&mut draft);
    assert!(draft.external_change.is_none() && !draft.is_unsaved());
    assert_eq!((draft.scene.bodies[1].at.x, draft.tuning().coyote_time), (12.0, 0.3));
}

#[test]
fn a_file_that_is_half_written_for_one_poll_is_not_loaded() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    for text in ["", GAP] {
        folder.write("gap.toml", text);
        draft.watch();
        assert_eq!(draft.scene.bodies.len(), 2);
    }
}

#[test]
fn neither_side_of_a_conflict_is_lost() {
    let folder = Folder::new();
    let (mut draft, theirs) = (folder.draft(), GAP.replace("11.0", "12.0"));
    set_coyote_time(&mut draft, 0.2);
    move_start(&mut draft);
    folder.write("gap.toml", &theirs);
    assert!(matches!(draft.save(false), Err(SaveError::Changed(_))));
    assert_eq!((folder.read("gap.toml"), folder.read("feel.tuning.toml").as_str()), (theirs, TUNING));
    notice_external_changes(&mut draft);
    assert!(matches!(draft.external_change, Some(ExternalChange::Conflict)));
    draft.reload();
    assert_eq!(draft.scene.bodies[1].at.x, 12.0);
    draft.undo().unwrap();
    assert_eq!(draft.scene.player.as_ref().unwrap().at.x, 1.5);
}

#[test]
fn a_built_in_scene_is_saved_as_a_new_file_and_never_over_another() {
    let folder = Folder::new();
    let mut draft = Draft::new(built_in("levels/1-a-step-up.toml").into());
    draft.tuning_target = TuningTarget::Scene;
    set_coyote_time(&mut draft, 0.25);
    assert!(matches!(draft.save(false), Err(SaveError::NoFile(_))));
    assert!(matches!(draft.save_as(&folder.path("gap.toml"), false), Err(SaveError::Exists(_))));
    assert!(matches!(draft.save_as(&folder.path("gap.toml/under.toml"), false), Err(SaveError::Unwritable(..))));
    draft.save_as(&folder.path("mine/step.toml"), false).unwrap();
    assert_eq!(Draft::new(load(&folder.path("mine/step.toml"))).tuning().coyote_time, 0.25);
    assert!(!draft.is_unsaved() && folder.read("gap.toml") == GAP);
}

fn add(draft: &mut Draft, title: &str, at: [f32; 2]) -> SceneObject {
    let (scene, mut added) = (draft.scene.clone(), None);
    let entry = PaletteItem::all(&scene).into_iter().find(|it| it.title() == title).unwrap();
    draft.edit(|document| added = entry.add(document, &scene, at.into())).unwrap();
    added.unwrap()
}

fn connect(draft: &mut Draft, from: SceneObject, to: SceneObject) {
    let scene = draft.scene.clone();
    draft.edit(|document| assert!(from.connect(document, &scene, to))).unwrap();
}

#[test]
fn everything_on_the_palette_makes_a_scene_that_plays_and_can_be_copied_and_deleted() {
    let folder = Folder::new();
    for entry in PaletteItem::all(&folder.draft().scene) {
        let mut draft = folder.draft();
        add(&mut draft, "Block", [20.0, 5.0]);
        let thing = add(&mut draft, &entry.title(), [20.0, 5.0]);
        let (scene, count) = (draft.scene.clone(), SceneObject::all(&draft.scene).count());
        played(&scene, 30);
        let paste = |document: &mut _| {
            _ = Clipboard::copy([thing].into_iter(), document, &scene).paste(document, [3.0, 0.0].into())
        };
        draft.edit(paste).unwrap();
        assert_eq!(
            SceneObject { index: thing.index + 1, ..thing }.shape(&draft.scene).unwrap().at,
            Point::new(23.0, 5.0)
        );
        draft.edit(|document| thing.delete(document)).unwrap();
        assert_eq!(SceneObject::all(&draft.scene).count(), count, "{entry:?}");
    }
}

#[test]
fn a_wire_follows_its_switch_through_a_copy_a_new_name_and_a_deletion() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    let (plate, door) = (add(&mut draft, "Plate", [1.0, 0.0]), add(&mut draft, "Door", [5.0, 1.5]));
    connect(&mut draft, plate, door);
    let scene = draft.scene.clone();
    draft
        .edit(|document| {
            _ = Clipboard::copy([door, plate].into_iter(), document, &scene).paste(document, [9.0, 0.0].into())
        })
        .unwrap();
    draft.edit(|document| plate.rename(document, "gate")).unwrap();
    let wires = |draft: &Draft| {
        Vec::from_iter(
            draft.scene.source.text.split("when = ").skip(1).map(|rest| rest.split('"').nth(1).unwrap().to_owned()),
        )
    };
    assert_eq!(wires(&draft), ["gate", "plate 2"]);
    assert!(draft.scene.source.text.contains("path = [[14.0, 4.5]]"));
    draft.edit(|document| plate.delete(document)).unwrap();
    assert_eq!(wires(&draft), ["plate 2"]);
    connect(&mut draft, plate, SceneObject { index: door.index + 1, ..door });
    assert!(wires(&draft).is_empty());
}

#[test]
fn undoing_an_external_change_and_saving_asks_first_and_names_every_file() {
    let folder = Folder::new();
    let (mut draft, theirs, their_tuning) = (folder.draft(), GAP.replace("11.0", "12.0"), TUNING.replace("2.2", "3.0"));
    folder.write("gap.toml", &theirs);
    folder.write("feel.tuning.toml", &their_tuning);
    notice_external_changes(&mut draft);
    draft.undo().unwrap();
    assert!(matches!(draft.save(false), Err(SaveError::Changed(files)) if files.len() == 2));
    assert_eq!((folder.read("gap.toml"), folder.read("feel.tuning.toml")), (theirs, their_tuning));
    draft.redo().unwrap();
    move_start(&mut draft);
    assert_eq!(draft.save(false).unwrap().len(), 1);
}

#[test]
fn a_file_that_is_empty_for_a_while_costs_no_tuning() {
    for (name, text) in [("gap.toml", GAP), ("feel.tuning.toml", &TUNING.replace("= 0.1", "= 0.15"))] {
        let folder = Folder::new();
        folder.write(name, text);
        let mut draft = folder.draft();
        set_coyote_time(&mut draft, 0.2);
        for text in ["", text] {
            folder.write(name, text);
            notice_external_changes(&mut draft);
            assert_eq!((draft.tuning().coyote_time, draft.external_change.is_some()), (0.2, text.is_empty()), "{name}");
        }
    }
}

#[test]
fn work_can_be_saved_elsewhere_when_its_whole_folder_has_gone() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    folder.write("feel.tuning.toml", "jump_height = 3.0");
    let mut draft = folder.draft();
    set_coyote_time(&mut draft, 0.2);
    move_start(&mut draft);
    drop(folder);
    notice_external_changes(&mut draft);
    draft.save_as(&elsewhere.path("saved.toml"), false).unwrap();
    let player = LOADER.load(crate::test_files().on_disk(elsewhere.path("saved.toml"))).unwrap().player.unwrap();
    assert_eq!((player.at.x, player.tuning.jump_height, player.tuning.coyote_time), (1.5, 3.0, 0.2));
}

#[test]
fn a_map_is_followed_as_its_editor_saves_and_is_never_written() {
    let folder = Folder::new();
    let map = |x| {
        format!(r#"<map tilewidth="1" tileheight="1"><objectgroup><object type="player" x="{x}"/></objectgroup></map>"#)
    };
    folder.write("m.tmx", &map(2));
    let mut draft = Draft::new(LOADER.load(crate::test_files().on_disk(folder.path("m.tmx"))).unwrap().into());
    set_coyote_time(&mut draft, 0.2);
    assert!(matches!(draft.save(true), Err(SaveError::NoFile(_))));
    for (x, saves) in [(30, true), (400, false)] {
        folder.write("m.tmx", &map(x));
        notice_external_changes(&mut draft);
        assert_eq!((draft.scene.player.as_ref().unwrap().at.x, draft.tuning().coyote_time), (x as f32, 0.2));
        saves.then(|| draft.save_as(&folder.path("tuned.toml"), false).unwrap());
    }
}

#[test]
fn undo_goes_back_past_a_save_to_another_folder() {
    let folder = Folder::new();
    let mut draft = folder.draft();
    move_start(&mut draft);
    draft.save_as(&folder.path("deep/down/gap.toml"), false).unwrap();
    draft.undo().unwrap();
    assert_eq!(
        (draft.scene.player.as_ref().unwrap().at.x, draft.tuning().mass, draft.is_unsaved()),
        (-2.0, 60.0, true)
    );
    assert!(draft.scene.source.text.contains("../../feel.tuning.toml"));
}

#[test]
fn a_crate_from_the_palette_stops_soon_after_it_is_pushed() {
    let text = "player = {}\nbody = [{ at = [0, -0.5], size = [200, 1] }]\ninput = [{ hold = 'right', for = 0.8 }]";
    let mut draft = Draft::new(LOADER.parse_text(text).unwrap().into());
    add(&mut draft, "Crate", [2.0, 0.4]);
    let mut timeline = played(&draft.scene, 360);
    let [pushed, later] =
        [96, 360].map(|tick| timeline.state_at(Tick(tick)).stage.world.bodies().last().unwrap().at().x);
    assert!(pushed > 3.0 && later - pushed < 1.0, "{pushed} {later}");
}
