//! The roles that an entity in a map can have, and the scene table that each one makes.

use strum::{IntoStaticStr, VariantArray};
use surefoot_engine::PLAYER;
use surefoot_engine::scene::BASIC_LOADER;
use surefoot_maps::normalise_name;
use surefoot_schema::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Player,
    Fixed,
    OneWay,
    Junk,
    Ball,
    Moving,
    Spring,
    Belt,
    Crumbling,
    Goal,
    Hazard,
    Pickup,
    Checkpoint,
    Ladder,
    Plate,
    Lever,
    Key,
    Rope,
    Bridge,
    Joint,
    Sign,
    Creature,
    Enemy,
    // These names have a second word, since many maps have a `water` or a `boss` that is meant for another engine.
    WaterZone,
    WindZone,
    CameraZone,
    AreaZone,
    AreaSwitch,
    SignalSwitch,
    ScriptSpawner,
    ScriptShooter,
    ScriptBomb,
    ScriptTeleporter,
    ScriptDoor,
    ScriptCounter,
    ScriptPowerUp,
    ScriptTalker,
    ScriptCountdown,
    ScriptBoss,
    Art,
}

/// The keys that come from the entity itself, and that a property cannot set.
const FROM_SHAPE: [&str; 8] = ["name", "at", "points", "angle", "radius", "to_at", "art", "art_offset"];

impl Role {
    /// Finds a role by its name, or by Box2D's name for the body type.
    pub fn named(name: &str) -> Option<Self> {
        let body_types = [("static", Self::Fixed), ("dynamic", Self::Junk), ("kinematic", Self::Moving)];
        let (mut all, name) =
            (Self::VARIANTS.iter().map(|role| (role.name(), *role)).chain(body_types), normalise_name(name));
        all.find(|(known, _)| known.bytes().filter(|letter| *letter != b'_').eq(name.bytes())).map(|(_, role)| role)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The role's table, its `kind` in that table, and its preset keys with their values.
    pub(super) fn template(self) -> (&'static str, Option<&'static str>, &'static [(&'static str, &'static str)]) {
        let (own, first_word, fixed) = (Some(self.name()), self.name().split('_').next(), Some("fixed"));
        match self {
            Self::Player => (PLAYER, None, &[]),
            Self::Fixed | Self::Junk | Self::Moving => ("body", own, &[]),
            Self::OneWay => ("body", fixed, &[("one_way", "true")]),
            Self::Ball => ("body", Some("junk"), &[("bounce", "0.6"), ("friction", "0.5")]),
            Self::Spring => ("body", fixed, &[("launch", "5.0")]),
            Self::Belt => ("body", fixed, &[("belt", "3.0")]),
            Self::Crumbling => ("body", fixed, &[("breaks_after", "0.5"), ("returns_after", "3.0")]),
            Self::Goal | Self::Hazard | Self::Pickup | Self::Checkpoint | Self::Ladder => ("zone", own, &[]),
            Self::Plate | Self::Lever | Self::Key => ("switch", own, &[]),
            Self::Rope | Self::Bridge => ("chain", own, &[]),
            Self::Joint => ("joint", None, &[]),
            Self::Sign => ("sign", None, &[]),
            Self::Creature => ("creature", None, &[]),
            Self::Enemy => ("creature", None, &[("behaviour", "patrol"), ("hurts", "true"), ("run_speed", "2.0")]),
            Self::WaterZone | Self::WindZone | Self::CameraZone | Self::AreaZone => ("zone", first_word, &[]),
            Self::AreaSwitch | Self::SignalSwitch => ("switch", first_word, &[]),
            Self::ScriptShooter | Self::ScriptCounter => ("body", fixed, &[]),
            Self::ScriptBomb => ("body", Some("junk"), &[]),
            Self::ScriptTalker | Self::ScriptBoss => ("creature", None, &[]),
            Self::ScriptSpawner
            | Self::ScriptTeleporter
            | Self::ScriptDoor
            | Self::ScriptPowerUp
            | Self::ScriptCountdown => ("zone", Some("area"), &[]),
            Self::Art => ("", None, &[]),
        }
    }

    /// The name of the role's stock script, which is also that of its stock template.
    pub(super) fn stock_script(self) -> Option<&'static str> {
        self.name().strip_prefix("script_")
    }

    pub(super) fn table(self) -> &'static str {
        self.template().0
    }

    pub(super) fn is_body(self) -> bool {
        self.table() == "body"
    }

    pub(super) fn is_character(self) -> bool {
        [PLAYER, "creature"].contains(&self.table())
    }

    /// Whether neighbouring tiles with this role merge into one entity.
    pub(super) fn merges(self) -> bool {
        ["body", "zone"].contains(&self.table())
            && !matches!(self, Self::Junk | Self::Ball | Self::Pickup)
            && self.stock_script().is_none()
    }

    /// The keys that a property may set for this role.
    pub(super) fn keys(self) -> impl Iterator<Item = &'static Key> {
        let is_settable = move |key: &&Key| match key.name {
            "kind" => self.template().1.is_none(),
            "size" => self.is_character(),
            name => !FROM_SHAPE.contains(&name),
        };
        keys_of(self.table()).filter(is_settable)
    }
}

pub(super) fn keys_of(table: &'static str) -> impl Iterator<Item = &'static Key> {
    BASIC_LOADER
        .layout()
        .tables
        .iter()
        .filter(move |layout| layout.section.table == table)
        .flat_map(|layout| layout.keys.iter().copied())
}
