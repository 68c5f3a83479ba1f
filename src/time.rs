//! The simulation's units of time.

use std::ops::{Add, Sub};

pub(crate) const TICKS_PER_SECOND: f64 = 120.0;

/// One tick's length, as rapier wants it.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// Keeps a time that is a whole number of ticks from rounding into its neighbour.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Seconds(pub f64);

/// Ticks count from 1. Tick 0 stands for the state before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tick(pub u64);

impl Seconds {
    /// The tick in which this time falls.
    pub fn tick(self) -> Tick {
        Tick((self.0 * TICKS_PER_SECOND + ROUNDING).floor() as u64 + 1)
    }

    /// The last tick of a span that ends at this time.
    pub fn last_tick(self) -> Tick {
        Tick((self.0 * TICKS_PER_SECOND - ROUNDING).ceil() as u64)
    }

    /// The tick whose end is nearest to this time.
    pub fn nearest_state(self) -> Tick {
        Tick((self.0 * TICKS_PER_SECOND).round() as u64)
    }
}

impl Tick {
    pub fn start(self) -> Seconds {
        Seconds((self.0 as f64 - 1.0) / TICKS_PER_SECOND)
    }

    pub fn end(self) -> Seconds {
        Seconds(self.0 as f64 / TICKS_PER_SECOND)
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Add for Seconds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Seconds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_on_a_boundary_opens_the_later_tick() {
        assert_eq!([0.0, 0.5, 0.508, 4.1].map(|time| Seconds(time).tick().0), [1, 61, 61, 493]);
        assert_eq!([0.5, 0.501, 4.1].map(|time| Seconds(time).last_tick().0), [60, 61, 492]);
    }
}
