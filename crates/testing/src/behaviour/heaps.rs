//! Tests of `[[heap]]`, and of a drum that a switch turns.

use surefoot_engine::world::{Body, BodyKind};

use super::*;

const BIN: &str = "{ at = [0, 0], points = [[-6, -1], [6, -1], [6, 9], [5, 9], [5, 0], [-5, 0], [-5, 9], [-6, 9]] }";

fn heap(seed: u64, keys: &str) -> String {
    format!("seed = {seed}\nduration = 4\nbody = [{BIN}]\nheap = [{{ {keys} }}]\n")
}

fn junk(sim: &Simulation) -> impl Iterator<Item = Body<'_>> {
    sim.stage.world.bodies().filter(|body| body.def.kind == BodyKind::Junk)
}

fn refusal(text: &str) -> String {
    LOADER.parse_text(text).unwrap_err().to_string()
}

#[test]
fn a_seed_always_pours_the_same_heap_and_another_seed_another() {
    let places = |seed| {
        Vec::from_iter(junk(&start(&heap(seed, "at = [0, 4], size = [8, 8], pieces = 40")).sim).map(|it| it.pose()))
    };
    assert_eq!(places(1).len(), 40);
    assert_eq!(places(1), places(1));
    assert_ne!(places(1), places(2));
}

#[test]
fn a_heap_fills_its_region_around_the_ground_overlaps_nothing_and_comes_to_rest() {
    let mut run = start(&heap(1, "at = [0, 1.5], size = [14, 5]"));
    let shapes = Vec::from_iter(run.sim.stage.world.bodies().flat_map(|body| Vec::from_iter(body.subshapes())));
    for piece in junk(&run.sim) {
        let own = piece.subshapes().next().unwrap();
        let others = shapes.iter().filter(|shape| shape.points() != own.points());
        assert!(others.into_iter().all(|shape| own.separation(Default::default(), shape).1 > -1e-3));
        assert!(piece.bounds()[1].y < 4.001);
    }
    let area: f32 = junk(&run.sim).filter(|it| it.at().x.abs() < 5.0).map(|it| it.def.shape.area()).sum();
    assert!(area > 0.55 * 40.0, "{area}");
    while run.advance().is_some() {}
    assert!(junk(&run.sim).filter(|it| it.at().x.abs() < 5.0).all(|it| it.is_resting() && it.at().y > 0.0));
}

#[test]
fn a_heap_of_templates_has_their_keys() {
    let text = heap(1, "at = [0, 2], pieces = 9, junk = ['bubble']")
        + "template.bubble = { kind = 'junk', radius = 0.3, remove_at = 1 }";
    let mut run = start(&text);
    assert_eq!(junk(&run.sim).filter(|it| it.def.name.as_deref() == Some("bubble")).count(), 9);
    while run.advance().is_some() {}
    assert_eq!(junk(&run.sim).count(), 0);
}

#[test]
fn a_heap_that_does_not_fit_is_a_warning() {
    let warnings = |keys| start(&heap(1, keys)).sim.warnings().concat();
    assert!(warnings("at = [0, 1], size = [4, 2], pieces = 500").contains("of its 500 pieces"));
    assert!(warnings("at = [0, -0.5], size = [4, 0.8]").contains("no piece"));
    assert_eq!(warnings("at = [0, 2], pieces = 5"), "");
}

#[test]
fn a_heap_past_a_limit_or_of_unknown_junk_is_refused() {
    assert!(refusal(&heap(1, "at = [0, 0], size = [400, 400]")).contains("the limit is 10000"));
    assert!(refusal(&heap(1, "at = [0, 0], points = [[0, 0], [900, 0], [0, 1]]")).contains("500 m across"));
    assert!(refusal(&heap(1, "at = [0, 0], junk = ['crat']")).contains("crate"));
    let vast = heap(1, "at = [0, 0], junk = ['hall']") + "template.hall = { kind = 'junk', size = [90, 9] }";
    assert!(refusal(&vast).contains("10 m across"));
}

#[test]
fn a_spinning_body_turns_only_while_its_switch_is_on() {
    let drum = "{ name = 'drum', kind = 'moving', at = [0, 9], spin = 30, runs_when = 'near' }";
    let text = scene(3.0, "", &format!("{FLOOR}, {drum}"), "{ hold = 'right', at = 1, for = 2 }")
        + "switch = [{ name = 'near', kind = 'area', at = [5, 1], size = [6.2, 2] }]";
    let end = play(&text).end;
    let drum = end.stage.world.bodies().last().unwrap();
    assert_near(drum.angle(), 30.0, 1.0);
    assert_eq!(drum.spin(), 0.0);
}
