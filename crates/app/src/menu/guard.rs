//! Keeps the presses of a player who is still playing from choosing in the menu at the end of a run.

use surefoot_draw::msg;
use surefoot_physics::Point;
use surefoot_time::Seconds;

use crate::controls::{Action, Controls, Device, Nav};

/// How long a results menu waits before it takes any input. Lowering it lets a last press choose.
const WAIT: Seconds = Seconds(0.8);

/// Canvas units within which a click is in the same place as the last one that jumped.
const SAME_PLACE: f32 = 40.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Guard {
    #[default]
    Open,
    Waiting,
    /// Any input chooses, except what would have been a jump.
    Ready,
}

impl Guard {
    /// The fraction of the wait that has passed, if the menu is waiting.
    pub fn progress(self, age: Seconds) -> Option<f32> {
        (self == Self::Waiting).then_some((age.0 / WAIT.0).min(1.0) as f32)
    }

    /// Follows this frame's input. Returns whether the menu may act on it.
    pub fn admits(&mut self, controls: &Controls, age: Seconds, selected: usize) -> bool {
        let input = controls.frame_input();
        let is_elsewhere = |at: Point| controls.last_jump_click().is_none_or(|jump| (at - jump).norm() > SAME_PLACE);
        let has = |nav| input.navs.contains(&nav);
        let is_deliberate = has(Nav::Back)
            || has(Nav::Down)
            || (has(Nav::Confirm) && !controls.pressed(Action::Jump))
            || input.click.is_some_and(is_elsewhere)
            || (controls.last_jump_click().is_some() && input.pointer.is_some_and(is_elsewhere));
        match self {
            Self::Waiting if age < WAIT => return false,
            Self::Open => {}
            _ if is_deliberate => *self = Self::Open,
            // Up opens the guard without leaving the first row, so that a gamepad can choose that row in two presses.
            _ if has(Nav::Up) && !controls.pressed(Action::Jump) => {
                *self = Self::Open;
                return selected > 0 || controls.device() != Device::Pad;
            }
            _ => *self = Self::Ready,
        }
        *self == Self::Open || input.pointer.is_some_and(|at| input.click.is_none() && is_elsewhere(at))
    }

    /// Says how to choose, while the jump button does not.
    pub fn hint(self, device: Device) -> &'static str {
        match (self, device) {
            (Self::Ready, Device::Keyboard) => msg("Press Enter or click to choose."),
            (Self::Ready, Device::Pad) => msg("Press up or down, and then A."),
            (Self::Ready, Device::Touch) => msg("Tap a row to choose it."),
            _ => "",
        }
    }
}
