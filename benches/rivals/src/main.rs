//! The controller beside its rivals, in the same situations. See docs/performance.md.

mod contender;
mod course;
mod kinematic;
mod situations;
#[cfg(feature = "tnua")]
mod tnua;

use std::time::Duration;

use surefoot::rapier2d::prelude::Vector;
use surefoot::{Character, Hooks, Intent};

use contender::{Controller, Enter, timed};
use course::{Course, TICKS_A_SECOND};
use situations::{REST, SITUATIONS, Trial};

/// Each time is the least of this many runs, which is the one that other programs disturbed least.
const ROUNDS: usize = 9;

/// Ours comes first, and then the one that its cost is set against.
const CONTENDERS: &[(&str, Enter)] = &[
    ("Surefoot", <Character as Controller>::enter),
    ("rapier's", kinematic::Kinematic::enter),
    #[cfg(feature = "tnua")]
    ("bevy-tnua", tnua::enter),
];

fn to_and_fro(tick: usize) -> Intent {
    Intent { run: if (tick + 30) % 120 < 60 { 1.0 } else { -1.0 }, ..REST }
}

/// Microseconds of the controller's own in a step.
fn cost(enter: Enter, course: &Course, intent: fn(usize) -> Intent) -> f32 {
    let round = |_| {
        let ticks = Trial::new(enter, course).play(10.0, intent);
        ticks.iter().map(|tick| tick.cost).sum::<Duration>().as_secs_f32() * 1e6 / ticks.len() as f32
    };
    (0..ROUNDS).map(round).fold(f32::MAX, f32::min)
}

/// Seconds for a second of so many characters, with the physics step.
fn crowd(count: u16) -> f32 {
    let (mut world, _) = Course::flat().build();
    let spawn = |index| <Character as Controller>::spawn(&mut world, Vector::X * 8.0 * f32::from(index));
    let mut all = Vec::from_iter((0..count).map(spawn));
    let mut step = |tick| {
        all.iter_mut().for_each(|hero| hero.before_step(&mut world, to_and_fro(tick)));
        world.step_with_events(&Hooks::new(&Vec::from_iter(&all), &()), &());
        all.iter_mut().for_each(|hero| _ = hero.after_step(&mut world));
    };
    (0..ROUNDS).map(|_| timed(|| (0..TICKS_A_SECOND).for_each(&mut step)).as_secs_f32()).fold(f32::MAX, f32::min)
}

fn cells(figures: &[f32]) -> String {
    figures.iter().map(|figure| format!(" {figure:.2} |")).collect()
}

fn against(ratio: f32, most: f32) -> String {
    format!("{ratio:.1} times; at most {most}: {}", if ratio <= most { "met" } else { "**missed**" })
}

fn main() {
    let each = |measure: &dyn Fn(Enter) -> f32| Vec::from_iter(CONTENDERS.iter().map(|(_, enter)| measure(*enter)));
    let names: String = CONTENDERS.iter().map(|(name, _)| format!(" {name} |")).collect();
    let rule = "|---".repeat(CONTENDERS.len() + 3);

    println!("| situation |{names} right | |\n{rule}|");
    for (name, right, measure) in SITUATIONS {
        let figures = each(&measure);
        let best_rival = figures[1..].iter().map(|figure| (figure - right).abs()).fold(f32::MAX, f32::min);
        let verdict = match (figures[0] - right).abs() - best_rival {
            ..-0.02 => "won",
            0.02.. => "**lost**",
            _ => "tied",
        };
        println!("| {name} |{} {right} | {verdict} |", cells(&figures));
    }

    println!("\n| µs a step |{names} over rapier's |\n{}|", &rule[4..]);
    for (place, course, most) in [("flat ground", Course::flat(), 1.5), ("a pile of 100", Course::pile(), 3.0)] {
        for (doing, intent) in [("standing", (|_| REST) as fn(usize) -> Intent), ("running", to_and_fro)] {
            let figures = each(&|enter| cost(enter, &course, intent));
            println!("| {doing} on {place} |{} {} |", cells(&figures), against(figures[0] / figures[1], most));
        }
    }
    let [few, many] = [50, 500].map(crowd);
    println!("\n500 characters over 50, with the physics step: {}.", against(many / few, 11.0));
}
