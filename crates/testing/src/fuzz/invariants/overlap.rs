//! The invariant that junk stays out of a character, whether it is loose, jointed or a load that has been let go.

use surefoot_controller::Character;
use surefoot_engine::world::{BodyKind, Touch, World};

use super::violation::{CheckResult, Invariant, require};

/// The metres that slow junk may ever go into a character. Raising it hides junk that passes through.
const MAX_DEPTH: f32 = 0.2;

/// Fast junk may go further, by its travel in this many seconds. A blow does not fling a character aside, so
/// the two overlap for a moment. Raising it hides fast junk that passes through.
const IMPACT_TIME: f32 = 0.01;

/// Junk may be over `SUNK_DEPTH` metres inside a character for `MAX_SUNK_TICKS`. Raising either hides stuck junk.
const SUNK_DEPTH: f32 = 0.1;
const MAX_SUNK_TICKS: u32 = 30;

/// How far junk is inside one character.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap {
    /// The depth of the deepest piece, or `None` before the first check.
    depth: Option<f32>,
    /// The consecutive ticks for which junk has been sunk in.
    sunk_for: u32,
    /// The speed of the fastest surface that the character has touched in those ticks and the one before.
    impact_speed: f32,
}

impl Overlap {
    /// Checks a character whose fastest nearby surface has `speed`, and returns the overlap in this tick.
    pub fn check(&self, character: &Character, world: &World, speed: f32) -> CheckResult<Self> {
        let counts = |touch: &&Touch| {
            let is_junk = touch.other.body.is_some_and(|it| it.def.kind == BodyKind::Junk);
            is_junk && character.held() != Some(touch.other.collider)
        };
        let touches = world.touches(character.collider(), 0.0);
        let depth = touches.iter().filter(counts).map(|it| -it.gap).fold(0.0, f32::max);
        if depth <= SUNK_DEPTH {
            return Ok(Self { depth: Some(depth), sunk_for: 0, impact_speed: speed });
        }
        let (sunk_for, impact_speed) = (self.sunk_for + 1, self.impact_speed.max(speed));
        // A level may start a creature inside junk, which then has only to come out.
        let is_deeper = self.depth.is_some_and(|before| depth > before);
        let is_too_deep = is_deeper && depth > MAX_DEPTH + impact_speed * IMPACT_TIME;
        require(!is_too_deep && sunk_for <= MAX_SUNK_TICKS, Invariant::Overlap, || {
            format!("has had junk inside it for {sunk_for} ticks, now by {depth:.2} m")
        })?;
        Ok(Self { depth: Some(depth), sunk_for, impact_speed })
    }
}
