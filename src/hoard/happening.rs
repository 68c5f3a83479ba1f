//! What the game's rules report.

use serde::Serialize;

use super::LootKind;
use crate::level::BodyId;
use crate::physics::Point;

/// A tick's happenings, each with its place.
pub(crate) type News = Vec<(Happening, Point)>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Happening {
    /// A fall is announced.
    Warning {
        piece: &'static str,
        x: f32,
    },
    /// Junk has hit something, and lost `speed` metres a second by it.
    Impact {
        piece: Option<&'static str>,
        mass: f32,
        speed: f32,
    },
    Stunned,
    Collected {
        loot: LootKind,
        points: u32,
    },
    SuperJump,
    /// A super jump has knocked a piece out of the game.
    Smashed {
        piece: Option<&'static str>,
        #[serde(skip)]
        body: BodyId,
    },
    /// The countdown to being trapped has begun.
    Countdown,
    Escaped,
    Trapped,
    /// A creature that was buried or left behind is back on top.
    Returned,
}

impl Happening {
    pub const NAMES: &[&str] = &[
        "warning",
        "impact",
        "stunned",
        "collected",
        "super_jump",
        "smashed",
        "countdown",
        "escaped",
        "trapped",
        "returned",
    ];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Warning { .. } => "warning",
            Self::Impact { .. } => "impact",
            Self::Stunned => "stunned",
            Self::Collected { .. } => "collected",
            Self::SuperJump => "super_jump",
            Self::Smashed { .. } => "smashed",
            Self::Countdown => "countdown",
            Self::Escaped => "escaped",
            Self::Trapped => "trapped",
            Self::Returned => "returned",
        }
    }
}
