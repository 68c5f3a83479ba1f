use rayon::prelude::*;
use surefoot_modes::LOADER;

use super::invariants::Invariant;
use super::*;

const QUICK_SEEDS: std::ops::Range<u64> = 0..40;

/// Seeds whose levels reach rare corner cases, such as a rope that snaps taut, a floor that sinks into a V, or a lift
/// in a wedge.
const RARE_SEEDS: [u64; 61] = [
    3239, 201_760, 202_850, 207_197, 403_696, 405_538, 418_349, 419_701, 507_520, 601_718, 603_720, 604_864, 716_652,
    718_202, 1_104_269, 1_123_434, 1_216_376, 1_227_867, 1_307_789, 1_312_078, 1_321_241, 2_000_533, 2_031_751,
    4_024_303, 5_010_088, 5_025_382, 6_005_957, 7_011_803, 8_006_293, 8_009_426, 8_021_050, 10_021_963, 12_013_629,
    12_027_976, 13_018_207, 14_017_330, 15_017_735, 16_006_187, 17_016_439, 17_016_504, 19_019_191, 19_020_898,
    19_022_872, 20_000_198, 20_000_510, 20_000_857, 20_001_059, 20_002_180, 20_002_671, 20_003_894, 20_011_710,
    20_012_547, 20_013_888, 21_017_581, 23_010_623, 24_003_848, 25_022_070, 25_022_936, 26_008_154, 28_009_397,
    28_017_336,
];

#[test]
fn random_levels_keep_the_invariants() {
    let violations = QUICK_SEEDS.into_par_iter().chain(RARE_SEEDS).filter_map(try_seed).collect::<Vec<_>>();
    assert!(violations.is_empty(), "{}, in\n{}", violations[0].0, violations[0].1);
}

#[test]
fn every_seed_gives_a_valid_scene() {
    (0..500).for_each(|seed| _ = LOADER.parse_text(&Level::random(seed).text()).unwrap());
}

#[test]
fn the_quick_seeds_cover_every_part_and_move() {
    let texts: String = QUICK_SEEDS.map(|seed| Level::random(seed).text()).collect();
    let words = "'hinge' 'rope' 'spring' 'slider' 'weld' motor limits 'bridge' 'pass' 'stop' 'crush' belt launch one_way \
        breaks_after hurts bounce radius 'ladder' 'checkpoint' 'hazard' 'plate' 'lever' 'patrol' 'chase' 'follow' \
        grab wall_jump air_jumps dash_distance carries when 'water'";
    words.split_whitespace().for_each(|word| assert!(texts.contains(word), "{word}"));
}

/// The invariant that `tamper` breaks when it is applied half a second into a quiet level.
fn invariant_broken_by(tamper: impl Fn(&mut surefoot_engine::sim::Stage)) -> Option<Invariant> {
    invariant_broken_in(&Level::with(["[[body]]\nkind = 'junk'\nat = [9, 0.5]".into()]), tamper)
}

fn invariant_broken_in(level: &Level, tamper: impl Fn(&mut surefoot_engine::sim::Stage)) -> Option<Invariant> {
    let mut run = Run::new(Arc::new(LOADER.parse_text(&level.text()).unwrap())).unwrap();
    let mut monitor = Monitor::new(&run.sim, level);
    std::iter::from_fn(|| {
        (run.sim.tick().0 == 60).then(|| tamper(&mut run.sim.stage));
        run.advance().map(|events| monitor.check(&run.sim, &events))
    })
    .find_map(|result| Some(result.err()?.invariant))
}

#[test]
fn the_invariants_catch_speed_height_and_energy_from_nothing() {
    use surefoot_physics::Vector;
    let launch = |velocity| {
        move |it: &mut surefoot_engine::sim::Stage| it.actors[0].character.launch(&mut it.world.physics, velocity)
    };
    assert_eq!(invariant_broken_by(|_| {}), None);
    assert_eq!(invariant_broken_by(launch(Vector::x() * 10.0)), Some(Invariant::Speed));
    assert_eq!(invariant_broken_by(launch(Vector::y() * 4.0)), Some(Invariant::Speed));
    let lift = |it: &mut surefoot_engine::sim::Stage| it.world.teleport(&mut it.actors[0].character, [0.0, 3.0].into());
    assert_eq!(invariant_broken_by(lift), Some(Invariant::Height));
    let throw = |it: &mut surefoot_engine::sim::Stage| {
        it.world.set_velocity(it.world.bodies().last().unwrap().id, Vector::y() * 5.0)
    };
    assert_eq!(invariant_broken_by(throw), Some(Invariant::Energy));
}

#[test]
fn the_invariants_catch_junk_that_goes_into_a_character() {
    let walk_into_junk = |it: &mut surefoot_engine::sim::Stage| {
        let junk = it.world.bodies().last().unwrap().collider(&it.world);
        it.actors[0].character.set_collision_exception(junk, true);
    };
    let level =
        Level::with(["[[body]]\nkind = 'junk'\nat = [6, 0.5]\n[[input]]\nhold = 'right'\nat = 0\nfor = 2".into()]);
    assert_eq!(invariant_broken_in(&level, |_| {}), None);
    assert_eq!(invariant_broken_in(&level, walk_into_junk), Some(Invariant::Overlap));

    let level = Level::with(["[[body]]\nkind = 'junk'\nat = [0.91, 0.5]".into()]).starting_at([0.0, 0.0]);
    let shove =
        |it: &mut surefoot_engine::sim::Stage| it.world.teleport(&mut it.actors[0].character, [0.3, 0.0].into());
    assert_eq!(invariant_broken_in(&level, |_| {}), None);
    assert_eq!(invariant_broken_in(&level, shove), Some(Invariant::Overlap));
}

#[test]
fn shrinking_keeps_only_what_the_violation_needs() {
    let level = Level::with(["a", "b", "c", "d"].map(String::from));
    let has = |level: &Level, table: &str| level.tables.iter().any(|it| it == table);
    assert_eq!(shrink(level, |level| has(level, "b") && has(level, "d")).tables, ["b", "d"]);
}
