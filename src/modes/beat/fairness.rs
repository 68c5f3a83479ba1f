//! Whether a chart can be beaten, asked of the same motions that the runner uses.

use std::ops::RangeInclusive;

use super::{BeatDef, Hazard, Motion, SURE_WINDOW};
use crate::Refusal;
use crate::time::{Beats, Seconds};

/// The errors that are tried, as shares of the sure window. Late then early comes first, because
/// it is the hard case.
const ERRORS: [f64; 9] = [1.0, -1.0, 0.0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trouble {
    /// The press comes while the jump for the mark on `after` is too far from landing.
    StillInTheAir { after: Beats, needs: Seconds },
    /// The runner meets the hazard before pressing, or in the jump.
    NotCleared,
}

/// Why presses within the sure window can fail at one mark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flaw {
    pub hazard: Hazard,
    pub trouble: Trouble,
    /// How late the press that fails is.
    pub error: Seconds,
}

impl BeatDef {
    /// The first mark that breaks the promise of the sure window.
    ///
    /// A jump depends on nothing but its own press, so it is enough to try each two neighbours.
    pub fn first_flaw(&self) -> Option<Flaw> {
        let mut pairs = self.hazards.iter().enumerate().map(|(index, hazard)| (hazard, self.hazards.get(index + 1)));
        pairs.find_map(|(hazard, next)| {
            ERRORS.iter().find_map(|share| self.flaw_of_press(hazard, Seconds(share * SURE_WINDOW.0), next))
        })
    }

    fn flaw_of_press(&self, hazard: &Hazard, error: Seconds, next: Option<&Hazard>) -> Option<Flaw> {
        let end = self.end?;
        let press = self.tempo.after(hazard.mark.beat, error.0);
        let jump = self.jump_from(press);
        let not_cleared = Flaw { hazard: *hazard, trouble: Trouble::NotCleared, error };
        if press.min(end) > hazard.from {
            return Some(not_cleared);
        }
        let motion = Motion::Jumping(jump);
        let Some(next) = next else {
            return (!motion.carried_to(end, self).is_alive()).then_some(not_cleared);
        };
        let early = self.tempo.after(next.mark.beat, -SURE_WINDOW.0);
        if motion.press(early, self).is_err_and(|reason| reason == Refusal::MidJump) {
            let wait = self.tempo.time_at((jump.lands - self.jumping.early).max(press)) - self.tempo.time_at(press);
            let trouble = Trouble::StillInTheAir { after: hazard.mark.beat, needs: wait + SURE_WINDOW + SURE_WINDOW };
            return Some(Flaw { hazard: *next, trouble, error: Seconds(-SURE_WINDOW.0) });
        }
        // The next press puts the feet down, so the hazard must be behind by then.
        let late = self.tempo.after(next.mark.beat, SURE_WINDOW.0).min(next.from).min(end);
        (early < hazard.to || !motion.carried_to(late, self).is_alive()).then_some(not_cleared)
    }

    /// The beats on which one press clears `hazard`, or `None` if a press on the mark does not.
    pub fn press_window(&self, hazard: &Hazard) -> Option<RangeInclusive<Beats>> {
        let clears = |press: Beats| {
            press <= hazard.from && Motion::Jumping(self.jump_from(press)).carried_to(hazard.to, self).is_alive()
        };
        let (mark, length) = (hazard.mark.beat, self.jumping.length_of(hazard.mark.stride));
        clears(mark).then(|| mark.last_where(mark - length * 0.5, clears)..=mark.last_where(hazard.to, clears))
    }
}
