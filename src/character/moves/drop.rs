//! Dropping through one-way platforms.

use super::{Move, Senses};
use crate::character::hull::Hull;
use crate::character::survey::Piece;
use crate::character::terrain::ONE_WAY_SLOP;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Drop" {
        /// Holding down drops through one-way platforms.
        drop_through: bool = true;
    }}};
}
pub(crate) use keys;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DropThrough {
    /// Whether one-way platforms are no floor.
    pub is_on: bool,
}

impl Move for DropThrough {}

impl DropThrough {
    /// Returns whether the feet are going through a top. The drop lasts until they are clear, however short the press.
    pub fn update(&mut self, senses: &Senses, hull: &Hull, pieces: &[Piece]) -> bool {
        let at_the_feet =
            |piece: &&Piece| piece.tread_top(hull.sole(0.0)).is_some_and(|top| top.point.y.abs() <= ONE_WAY_SLOP);
        let mut underfoot = pieces.iter().filter(at_the_feet).peekable();
        let leaving = underfoot.peek().is_some() && underfoot.all(Piece::is_one_way);
        self.is_on = (senses.intent.down && senses.tuning.drop_through) || (self.is_on && leaving);
        self.is_on && leaving
    }
}
