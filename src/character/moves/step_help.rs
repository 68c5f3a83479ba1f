//! Step help: a run goes over lips, and a jump slips round corners.

use super::{Move, Senses, Wish};

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Step help" {
        /// Lips up to this are run over, up or down.
        /// 0 turns the help off, but for seams under 5 mm.
        step_height: f32 = 0.15, within(0.0..=5.0).unit("m").slider(0.0..=0.6);
        /// A jump slips round a ceiling's corner by this.
        /// 0 turns it off.
        corner_nudge: f32 = 0.2, within(0.0..=5.0).unit("m").slider(0.0..=0.6);
    }}};
}
pub(crate) use keys;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct StepHelp;

impl Move for StepHelp {
    fn wish(&mut self, senses: &Senses) -> Wish {
        Wish { corner_nudge: Some(senses.tuning.corner_nudge), ..Wish::default() }
    }
}
