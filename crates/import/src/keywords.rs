//! The common meanings of the words that designers use for layers, classes and properties.

use super::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Behind,
    InFront,
    Decoration,
    /// Something whose behaviour cannot be guessed, such as a monster, with the role to suggest for it.
    Other(Role),
    /// A one-way platform in some projects, and all the ground in others.
    Platform,
    /// Collision geometry, which is solid and not meant to be seen.
    Collision,
    Likely(Role),
    /// A word with other common meanings, as a mine has.
    Ambiguous(Role),
    /// A role that applies only if the map has no better candidate.
    Possible(Role),
}

use Meaning::*;

/// The keywords in order of priority, so that "wall shadows" is not a wall and "coin spawn" is not the start.
const KEYWORDS: &[(Meaning, &str)] = &[
    (Behind, "background back bg backdrop behind sky cloud parallax wallpaper distant far"),
    (
        Decoration,
        "deco decor decoration decorative detail prop scenery shadow shading light lighting art visual foliage",
    ),
    (Decoration, "nocollision nocollide nonsolid notsolid"),
    (
        Likely(Role::Hazard),
        "hazard spike spiked spiky spikeball lava acid danger dangerous deadly death lethal fatal harm harmful kill killer",
    ),
    (Likely(Role::Hazard), "killzone deathzone donttouch hurt damage trap thorn saw sawblade buzzsaw landmine"),
    (Ambiguous(Role::Hazard), "water"),
    (Likely(Role::OneWay), "oneway jumpthrough jumpthru passthrough dropthrough semisolid"),
    (Likely(Role::Ladder), "ladder vine climb climbable rope"),
    (Likely(Role::Checkpoint), "checkpoint savepoint respawn"),
    (Likely(Role::Pickup), "pickup coin gem diamond jewel collectible collectable fruit cherry"),
    (Other(Role::Enemy), "enemy enemie mob monster boss"),
    (Other(Role::Art), "npc item chest camera"),
    (Likely(Role::Goal), "goal exit finish levelend endlevel nextlevel"),
    (Likely(Role::Player), "player hero playerstart playerspawn"),
    (Possible(Role::Player), "spawn start spawnpoint startpoint entrance"),
    (Possible(Role::Pickup), "star"),
    (Possible(Role::Goal), "end door portal flag trigger"),
    (Platform, "platform"),
    (Collision, "collision collider collide collidable hitbox physic bound boundary boundarie"),
    (Likely(Role::Junk), "pushable pushblock"),
    (Likely(Role::Fixed), "solid ground wall floor terrain block slope ramp ceiling obstacle"),
    (InFront, "foreground front fg above overlay"),
    (Ambiguous(Role::Hazard), "mine fire flame blade poison toxic laser"),
    (Ambiguous(Role::Junk), "crate barrel boulder"),
    (Ambiguous(Role::Art), "trim post pole fence bush flower"),
];

/// Splits a name such as `Don't Touch`, `mainPlayer` or `coins_2` into lower-case words.
fn split(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for symbol in name.chars().filter(|symbol| !"'’".contains(*symbol)) {
        spaced.extend((symbol.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.extend(symbol.to_lowercase().map(|symbol| if symbol.is_alphabetic() { symbol } else { ' ' }));
        last = symbol;
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub(super) fn meaning(name: &str) -> Option<Meaning> {
    let mut words = split(name);
    words.extend(words.clone().windows(2).map(<[String]>::concat));
    let stems = words.iter().flat_map(|word| {
        let stem = ["layer", "tiles"].into_iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word);
        [word.as_str(), stem, stem.strip_suffix('s').unwrap_or(stem), if word.ends_with("deco") { "deco" } else { "" }]
    });
    let stems: Vec<&str> = stems.collect();
    KEYWORDS.iter().find(|(_, known)| known.split(' ').any(|word| stems.contains(&word))).map(|(meaning, _)| *meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_judged_by_its_whole_words_and_the_most_telling_wins() {
        let cases = [
            ("Don't Touch", Some(Likely(Role::Hazard))),
            ("mainPlayer", Some(Likely(Role::Player))),
            ("One-way Platforms", Some(Likely(Role::OneWay))),
            ("Wall_shadows", Some(Decoration)),
            ("castledeco", Some(Decoration)),
            ("Back Ground 2", Some(Behind)),
            ("groundlayer", Some(Likely(Role::Fixed))),
            ("enemy_spawn", Some(Other(Role::Enemy))),
            ("isLethal", Some(Likely(Role::Hazard))),
            ("Mine", Some(Ambiguous(Role::Hazard))),
            ("Mine floor", Some(Likely(Role::Fixed))),
            ("toplayer", None),
            ("waterfall", None),
            ("Tile Layer 1", None),
        ];
        assert_eq!(cases.map(|(name, _)| (name, meaning(name))), cases);
    }
}
