//! What is promised of the built-in game, and takes minutes to show. `.ci/campaign` runs these.

use super::*;
use crate::game::Game;
use crate::scene::expect::Claim;

/// From the disk, so that a level can be reworked with no build. `LEVEL` keeps those whose path holds it.
fn levels() -> impl Iterator<Item = Scene> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/levels");
    let wanted = std::env::var("LEVEL").unwrap_or_default();
    let levels = Game::at(&folder).unwrap().unwrap().levels.into_iter();
    levels.filter(move |level| level.label().contains(&wanted)).map(|level| Scene::load(level).unwrap())
}

#[test]
#[ignore = "takes minutes"]
fn no_press_of_a_shipped_route_has_a_window_under_a_tenth_of_a_second() {
    let mut tight = 0;
    for level in levels() {
        let (route, name) = (buttons::of_script(&level, BUDGET), level.name.clone());
        let quest = quest(level);
        let windows = finish(quest.windows(&finish(Trail::record(&quest, &route)), &Work::default()));
        println!(
            "{name}: {} presses, the tightest {:.3} s",
            windows.len(),
            Window::tightest(&windows).unwrap().width().0
        );
        for it in windows.iter().filter(|it| it.time > it.early && it.width().0 < 0.0999) {
            println!("  {it:.3?}");
            tight += 1;
        }
    }
    assert_eq!(tight, 0);
}

#[test]
#[ignore = "takes minutes"]
fn each_level_is_solved_afresh_in_a_fifth_of_the_budget_that_fails_without_its_idea() {
    for level in levels() {
        let budget = level.expectations.iter().find_map(|it| match &it.claim {
            Claim::Solvable(claim) if !claim.is_solvable => Some(claim.budget),
            _ => None,
        });
        let (name, budget) = (level.name.clone(), budget.unwrap() / 5);
        let finding = search(&quest(level), Question { budget, ..Question::default() });
        println!("{name}: {} of {budget} ticks", finding.ticks);
        assert!(finding.is_solved(), "{name}");
    }
}
