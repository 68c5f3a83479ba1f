//! The names of the invariants, and the report of one that is broken.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invariant {
    /// A character is no faster than its moves and what it has touched could make it.
    Speed,
    /// A character rises no higher than its last jump or contact could take it.
    Height,
    /// Junk gains no more energy than machines, characters and other junk have given.
    Energy,
    /// Nothing jumps in position.
    Continuity,
    /// Nothing sinks deep into fixed ground, or stays in it.
    Solidity,
    /// A player who is at rest can jump.
    Footing,
    /// Junk neither goes deep into a character, nor stays there.
    Overlap,
    /// No character respawns into a certain death.
    Respawn,
}

/// A broken invariant, with its time and a description.
pub struct Violation {
    pub invariant: Invariant,
    pub time: f64,
    pub(super) details: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} at {:.3} s: {}", self.invariant, self.time, self.details)
    }
}

pub(super) type CheckResult<T = ()> = Result<T, (Invariant, String)>;

pub(super) fn require(holds: bool, invariant: Invariant, details: impl FnOnce() -> String) -> CheckResult {
    if holds { Ok(()) } else { Err((invariant, details())) }
}
