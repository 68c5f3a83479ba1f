//! Health, damage and the moment of safety.

use super::*;

fn spikes(more: &str) -> String {
    format!("{FLOOR}, {}", block([2.0, 3.0], [0.0, 1.0], &format!("hurts = true, {more}")))
}

fn hurts(played: &Played) -> Vec<(f64, u64)> {
    let hurts = played.events.iter().filter(|event| event.kind.name() == "hurt");
    hurts.map(|event| (event.time.0, event.kind.fields()["health"].as_u64().unwrap())).collect()
}

#[test]
fn each_hurt_is_a_second_after_the_last_and_the_last_heart_is_a_death() {
    let played = play(&scene(2.5, "health = 3", &spikes(""), RIGHT));
    let hurts = hurts(&played);
    assert_eq!(Vec::from_iter(hurts.iter().map(|it| it.1)), [2, 1, 0]);
    assert!(hurts.windows(2).all(|pair| pair[1].0 - pair[0].0 > 0.999), "{hurts:?}");
    assert!(played.at(hurts[0].0 + 0.1).velocity.x < -4.0, "the knock-back beats the held key");
    assert_eq!(played.count("died"), 1);
}

#[test]
fn damage_takes_several_hearts_and_one_heart_dies_as_before() {
    assert_eq!(hurts(&play(&scene(0.6, "health = 5", &spikes("damage = 2"), RIGHT)))[0].1, 3);
    let played = play(&scene(0.4, "", &spikes(""), RIGHT));
    assert_eq!((played.count("died"), played.count("hurt")), (1, 0));
}

#[test]
fn a_hazard_kills_outright_unless_it_has_a_damage() {
    for (keys, deaths) in [("", 1), (", damage = 1", 0)] {
        let zone = format!("zone = [{{ kind = 'hazard', at = [2, 0.25]{keys} }}]");
        let played = play(&format!("{}{zone}", scene(0.5, "health = 3", FLOOR, RIGHT)));
        assert_eq!(played.count("died"), deaths);
    }
}
