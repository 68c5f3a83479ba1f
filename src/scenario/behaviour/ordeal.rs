//! Random ordinary levels, played at random, against what must always hold.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::*;
use crate::physics::{Point, Vector};
use crate::time::DT;
use crate::world::{Body, BodyKind, JUNK_KINDS};

const SECONDS: f32 = 20.0;
const GRAVITY: f32 = 40.0;
const FASTEST_LIFT: f32 = 6.0;
/// From this seed on, a level has machines too, and its player has every move.
const MACHINES: u64 = 10_000;

/// A walled floor with something in each of six bays, junk above, and a script.
fn level(seed: u64) -> String {
    let random = &mut Pcg32::seed_from_u64(seed);
    let mut bodies = vec![block([-2.0, -1.0], [-2.0, 40.0], ""), block([31.0, 32.0], [-2.0, 40.0], "")];
    let tile = [1.0, 4.0, 32.0][random.random_range(0..3)];
    bodies.extend(
        (0..(32.0 / tile) as u8)
            .map(|index| f32::from(index) * tile - 1.0)
            .map(|left| block([left, left + tile], [-2.0, 0.0], "")),
    );
    if seed % 4 == 3 {
        bodies = vec![
            "{ at = [0, 0], points = [[-2, 40], [-1, 40], [-1, 0], [31, 0], [31, 40], [32, 40], [32, -2], [-2, -2]] }"
                .into(),
        ];
    }
    let mut joints = Vec::new();
    for bay in 0..6u8 {
        let (x, height) = (3.5 + f32::from(bay) * 4.8, random.random_range(0.5..3.0f32));
        let squeeze = ["pass", "stop", "crush"][random.random_range(0..3)];
        let lift = format!(
            "kind = 'moving', speed = {}, wait = {}, ease = {}, carries = {}, squeeze = '{squeeze}'",
            random.random_range(0.5..FASTEST_LIFT),
            random.random_range(0.0..1.0),
            random.random_range(-0.5..0.5f32).max(0.0),
            random.random_bool(0.3),
        );
        bodies.push(match random.random_range(0..7) {
            0 => format!(
                "{{ at = [{x}, 0], points = [[-2, 0], [2, 0], [{}, {height}]] }}",
                random.random_range(-2.0..2.0)
            ),
            1 => block([x - 1.5, x + 1.5], [height, height + 0.3], &format!("one_way = {}", random.random_bool(0.6))),
            2 => block([x - 1.0, x + 1.0], [0.0, height], ""),
            3 | 4 => block([x - 1.4, x + 1.4], [height, height + 0.4], &format!("{lift}, path = [[{x}, 0.2]]")),
            5 => block([x - 1.0, x + 1.0], [0.0, height], &format!("{lift}, path = [[{}, {}]]", x + 2.0, height / 2.0)),
            _ => {
                joints.push(format!("{{ body = 'plank{bay}', limits = [-20, 20] }}"));
                block([x - 2.0, x + 2.0], [0.9, 1.1], &format!("kind = 'junk', name = 'plank{bay}', mass = 40"))
            }
        });
    }
    for index in 0..random.random_range(4..14u8) {
        let (look, friction) =
            (JUNK_KINDS[random.random_range(0..JUNK_KINDS.len())].name, random.random_range(-0.8..0.8f32).max(0.0));
        let at = [1.0 + f32::from(index * 5 % 13) * 2.35, random.random_range(4.6..7.0)];
        bodies.push(format!(
            "{{ kind = 'junk', look = '{look}', at = {at:?}, friction = {friction}, angle = {} }}",
            random.random_range(0..90)
        ));
    }
    let (mut player, mut tables) = ("at = [0, 0]".to_owned(), String::new());
    let mut buttons = vec![("right", 2.5), ("left", 1.5), ("jump", 0.5), ("jump", 0.5), ("down", 0.2)];
    if seed >= MACHINES {
        player += ", grab = true, wall_jump = true, air_jumps = 1, dash_distance = 3";
        buttons.extend([("grab", 0.1), ("grab", 0.1), ("dash", 0.1), ("up", 1.5)]);
        tables = add_machines(&mut bodies, random);
    }
    let hold = |_| {
        let (button, most) = buttons[random.random_range(0..buttons.len())];
        format!(
            "{{ hold = '{button}', at = {}, for = {} }}",
            random.random_range(0.0..SECONDS),
            random.random_range(0.0..most)
        )
    };
    let inputs: Vec<_> = (0..8 * buttons.len()).map(hold).collect();
    scene(SECONDS, &player, &bodies.join(",\n"), &inputs.join(",\n"))
        + &format!("joint = [{}]\n", joints.join(", "))
        + &tables
}

/// Makes machines of some of `bodies`, and returns the tables that go with them.
fn add_machines(bodies: &mut [String], random: &mut Pcg32) -> String {
    for body in bodies.iter_mut().filter(|body| body.contains("size") && !body.contains("junk")) {
        let is_room = ["40]", ", -1]", ", 19]"].iter().any(|mark| body.contains(mark));
        let kinds = match body.contains("path") {
            true => ["when = 'plate'", "when = '!lever'", "runs_when = 'plate|lever'", "belt = 2", "launch = 3"],
            false => [
                "when = '!plate'",
                "launch = 4",
                "belt = -3",
                "breaks_after = 0.3, returns_after = 1",
                "when = 'lever'",
            ],
        };
        if !is_room && !body.contains("points") {
            *body = body.replacen('{', &format!("{{ {},", kinds[random.random_range(0..kinds.len())]), 1);
        }
    }
    let [plate, lever, rope, ladder] = [(); 4].map(|()| random.random_range(0.0..12.0));
    format!(
        "switch = [{{ name = 'plate', at = [{plate}, 0], width = 3 }}, {{ name = 'lever', kind = 'lever', at = [{lever}, 0] }}]
        chain = [{{ at = [{rope}, 9], to_at = [{rope}, 3.5] }}]
        zone = [{{ kind = 'ladder', at = [{ladder}, 3], size = [0.8, 6] }}]"
    )
}

/// The first thing that goes wrong in the level of this seed.
fn fault(seed: u64) -> Option<String> {
    let mut run = start(&level(seed));
    let (mut before, mut still_for, mut sunk_for) = (run.sim.clone(), 0, BTreeMap::new());
    // A dash adds its speed to what it meets, and wall jumps add height.
    let most_energy = if seed < MACHINES { 20.0 } else { 35.0 };
    while let Some(events) = run.advance() {
        let (sim, world) = (&run.sim, &run.sim.stage.world);
        let (player, was) = (sim.reading(PLAYER)?, before.reading(PLAYER)?);
        let has_died = events.iter().any(|event| event.kind.name() == "died");
        let hero = (sim.player()?.character.collider(), player.at, player.velocity, was.at, was.velocity, !has_died);
        let state = |body: Body| {
            let was = before.stage.world.body(body.id)?;
            // The end of a rope cracks like a whip.
            (body.def.kind == BodyKind::Junk && !body.def.is_dressed)
                .then(|| (body.collider(world), body.at(), body.velocity(), was.at(), was.velocity(), true))
        };
        for (collider, at, velocity, from, earlier, is_continuous) in world.bodies().filter_map(state).chain([hero]) {
            let step: Vector = at - from;
            let depth = world
                .touches(collider, 0.0)
                .iter()
                .filter(|it| it.other.body.is_some_and(|it| it.is_fixed()))
                .map(|it| -it.gap)
                .fold(0.0, f32::max);
            let speed = velocity.norm().max(earlier.norm());
            // A hard landing dips by a tick's travel, and is out again within a quarter of a second. Junk
            // that slides at speed into a gap that is a little too low stays squeezed by a few centimetres.
            let sunk_for: &mut u32 = sunk_for.entry(collider.into_raw_parts()).or_default();
            *sunk_for = if depth > 0.05 { *sunk_for + 1 } else { 0 };
            let fault = match () {
                // Junk falls from 7 m, and a lift or a seesaw may pass that speed on, geared up.
                _ if velocity.norm_squared() / (2.0 * GRAVITY) + at.y > most_energy => "has energy from nothing",
                _ if is_continuous && step.norm() > speed * DT + 0.35 => "jumped in position",
                _ if depth > 0.25
                    || *sunk_for > 30
                    || !(Point::new(-1.0, -0.1)..Point::new(31.0, 40.0)).contains(&at) =>
                {
                    "is inside fixed ground"
                }
                _ => continue,
            };
            let who = world.body_of(collider).map_or(PLAYER.into(), |body| body.label());
            return Some(format!(
                "tick {}: {who} {fault}, at [{:.2}, {:.2}] going {speed:.1} m/s, {depth:.3} m deep",
                sim.tick().0,
                at.x,
                at.y
            ));
        }
        still_for = if (player.at - was.at).norm() < 1e-4 { still_for + 1 } else { 0 };
        if still_for > 30 && !player.can_jump {
            return Some(format!("tick {}: the player is at rest at {:?} and cannot jump", sim.tick().0, player.at));
        }
        before = sim.clone();
    }
    None
}

/// Keeps the scene of each fault, to watch.
fn assert_sound(seeds: std::ops::Range<u64>, most_faults: usize) {
    let keep = |seed: u64| {
        let (fault, path) = (fault(seed)?, std::env::temp_dir().join(format!("surefoot-ordeal-{seed}.toml")));
        std::fs::write(&path, level(seed)).unwrap();
        Some(format!("{}, {fault}", path.display()))
    };
    let faults: Vec<String> = seeds.into_par_iter().filter_map(keep).collect();
    assert!(faults.len() <= most_faults, "{}", faults.join("\n"));
    faults.iter().for_each(|fault| println!("{fault}"));
}

#[test]
fn random_levels_keep_the_laws() {
    assert_sound(0..30, 0);
    assert_sound(MACHINES..MACHINES + 20, 0);
}

#[test]
#[ignore = "takes a minute"]
fn two_hours_of_random_machines_keep_the_laws() {
    // A jammed seesaw can still lever junk into the floor.
    assert_sound(MACHINES..MACHINES + 360, 1);
}

#[test]
#[ignore = "takes minutes"]
fn ten_hours_of_random_levels_keep_the_laws() {
    // A lift that jams a seesaw can still make a catapult of it.
    assert_sound(0..1_800, 2);
}
