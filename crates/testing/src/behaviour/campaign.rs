//! Tests of the built-in game that need no search. The tests that do are in the solver's `campaign` module.

use rayon::prelude::*;
use surefoot_engine::game::Game;
use surefoot_engine::scene::{Button, Hold};
use surefoot_modes::LOADER;
use surefoot_time::DT;

use super::*;
use crate::playtest::Playtest;

/// The speed, in m/s, below which the player counts as waiting. Raising it counts less of a route as play.
const MIN_MOVING_SPEED: f32 = 0.5;

fn levels() -> Vec<Scene> {
    Game::built_in(&crate::test_files())
        .unwrap()
        .levels
        .into_par_iter()
        .map(|level| LOADER.load(level).unwrap())
        .collect()
}

fn run_with(level: &Scene, inputs: Vec<Hold>, seconds: f64) -> Simulation {
    let mut run = Run::new(Arc::new(Scene { inputs, duration: Seconds(seconds), ..level.clone() })).unwrap();
    while run.advance().is_some() {}
    run.sim
}

/// The times of a level's recorded solution, in seconds.
#[derive(Debug, Default)]
struct Route {
    moving: f64,
    /// The longest time between checkpoints.
    longest_stretch: f64,
    whole: f64,
}

fn route(level: &Scene) -> Route {
    let (mut run, mut route, mut flag) = (Run::new(level.clone().into()).unwrap(), Route::default(), 0.0);
    let mut last = run.sim.character_state(PLAYER).unwrap().at;
    while let Some(events) = run.advance() {
        let at = run.sim.character_state(PLAYER).unwrap().at;
        route.moving += f64::from((at - last).norm() > MIN_MOVING_SPEED * DT) * f64::from(DT);
        (last, route.whole) = (at, run.sim.tick().end().0);
        route.longest_stretch = route.longest_stretch.max(route.whole - flag);
        if events.iter().any(|event| event.kind.name() == "checkpoint") {
            flag = route.whole;
        }
    }
    route
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_routes_fill_twelve_minutes_with_a_flag_every_twenty_seconds_and_win_every_medal() {
    let routes: Vec<_> = levels().into_par_iter().map(|level| (route(&level), level)).collect();
    routes.iter().for_each(|(route, level)| println!("{:<24} {route:.1?}", level.name));
    for (route, level) in &routes {
        assert!(route.longest_stretch <= 20.0, "{}", level.name);
        assert!(level.medals.len() == 3 && level.medals.iter().all(|medal| route.whole <= medal.0), "{}", level.name);
    }
    assert!(routes.iter().filter(|(route, _)| route.moving >= 15.0).count() >= 20);
    assert!(routes.iter().map(|(route, _)| route.moving).sum::<f64>() >= 12.0 * 60.0);
}

#[test]
fn the_levels_lead_from_one_to_the_next() {
    let levels = levels();
    let next = Vec::from_iter(levels.iter().map(|level| level.next.as_ref().map(|next| next.normalised())));
    assert_eq!(levels.len(), 34);
    assert_eq!(next, Vec::from_iter(levels[1..].iter().map(|it| Some(it.source.location.normalised())).chain([None])));
}

#[test]
fn the_first_six_keep_the_names_that_their_records_are_stored_under() {
    let game = Game::built_in(&crate::test_files()).unwrap();
    let names = Vec::from_iter(levels().iter().map(|level| game.record_name(level)));
    for name in ["A Step Up", "The Sledge", "Counterweight", "After the Cat", "Timber!", "Landslide"] {
        assert!(names.iter().any(|it| it == name), "{name}");
    }
}

#[test]
#[ignore = "takes minutes; .ci/long runs it"]
fn the_bot_finishes_each_level_of_heaps_on_most_seeds_and_mostly_on_junk() {
    let levels = Vec::from_iter(levels().into_iter().filter(|level| level.has_heaps));
    assert_eq!(levels.len(), 8);
    for level in levels {
        let playtests = Playtest::of_seeds(&level, &Vec::from_iter(201..=220), 3).unwrap();
        let on_junk = playtests.iter().map(|it| it.ground_time.share_on_junk()).sum::<f64>() / 20.0;
        assert!(playtests.iter().filter(|it| it.is_finished).count() >= 16 && on_junk >= 0.5, "{}", level.name);
        assert!(playtests.iter().all(|it| (100..=1_000).contains(&it.pieces)), "{}", level.name);
    }
}

fn is_beaten_by_mashing(level: &Scene, seconds: f64) -> bool {
    [(0.1, 0.05), (0.25, 0.2), (0.45, 0.4), (0.8, 0.5)].into_par_iter().any(|(every, length)| {
        let hold = |button, at, length| Hold { button, at: Seconds(at), length: Seconds(length) };
        let jumps = (0..(seconds / every) as u32).map(|press| hold(Button::Jump, f64::from(press) * every, length));
        run_with(level, jumps.chain([hold(Button::Right, 0.0, seconds)]).collect(), seconds).is_over()
    })
}

fn assert_none_is_beaten_by_mashing(levels: impl Iterator<Item = Scene>, seconds: f64) {
    let beaten = Vec::from_iter(levels.filter(|level| is_beaten_by_mashing(level, seconds)).map(|level| level.name));
    assert!(beaten.is_empty(), "{beaten:?}");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn holding_right_and_mashing_jump_finishes_no_short_level_but_the_first() {
    assert_none_is_beaten_by_mashing(levels().into_iter().skip(1).filter(|level| level.duration.0 < 30.0), 25.0);
}

#[test]
#[ignore = "takes a minute; .ci/long runs it"]
fn holding_right_and_mashing_jump_finishes_no_level_but_the_first() {
    assert_none_is_beaten_by_mashing(levels().into_iter().skip(1), 90.0);
}

#[test]
fn the_tower_waits_for_the_player() {
    let sim = run_with(&levels().into_iter().find(|level| level.name == "Timber!").unwrap(), Vec::new(), 60.0);
    assert!(sim.stage.world.bodies().all(|body| (body.at() - body.def.at).norm() < 0.1));
}
