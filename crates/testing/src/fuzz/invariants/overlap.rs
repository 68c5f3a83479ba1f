//! The invariant that junk stays out of a character, whether it is loose, jointed or a load that has been let go.

use surefoot_controller::Character;
use surefoot_engine::world::{BodyKind, Touch, World};

use super::motion::SunkTicks;
use super::violation::{CheckResult, Invariant, require};

/// The metres that slow junk may ever go into a character. Raising it hides junk that passes through.
const MAX_DEPTH: f32 = 0.2;

/// Fast junk may go further, by its travel in this many seconds. A blow does not fling a character aside, so
/// the two overlap for a moment. Raising it hides fast junk that passes through.
const IMPACT_TIME: f32 = 0.01;

/// Junk may be this many metres inside a character only briefly. Raising it hides stuck junk.
const SUNK_DEPTH: f32 = 0.1;

/// How far junk is inside one character.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap {
    /// The depth of the deepest piece, or `None` before the first check.
    depth: Option<f32>,
    sunk_for: SunkTicks,
    /// The speed of the fastest surface that the character has touched since just before junk sank in.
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
        let junk = || touches.iter().filter(counts);
        // A load that has been let go passes through its carrier until it is clear, so no impact excuses its depth.
        let loads = junk().filter(|it| character.passes_through(it.other.collider));
        let load_depth = loads.map(|it| -it.gap).fold(0.0, f32::max);
        require(load_depth < MAX_DEPTH, Invariant::Overlap, || {
            format!("has let go of a load that is {load_depth:.2} m inside it")
        })?;

        let depth = junk().map(|it| -it.gap).fold(0.0, f32::max);
        let sunk_for = self.sunk_for.next(depth > SUNK_DEPTH);
        let impact_speed = if depth > SUNK_DEPTH { self.impact_speed.max(speed) } else { speed };
        // A level may start a creature inside junk, which then has only to come out.
        let is_deeper = self.depth.is_some_and(|before| depth > before);
        let is_too_deep = is_deeper && depth > MAX_DEPTH + impact_speed * IMPACT_TIME;
        require(!is_too_deep && !sunk_for.is_stuck(), Invariant::Overlap, || {
            format!("has had junk inside it for {} ticks, now by {depth:.2} m", sunk_for.0)
        })?;
        Ok(Self { depth: Some(depth), sunk_for, impact_speed })
    }
}
