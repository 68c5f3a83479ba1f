//! Moves a character's `Transform` smoothly between fixed steps. The method is that of Glenn Fiedler's "Fix Your
//! Timestep!", so the `Transform` is up to one step behind the body.

use bevy::prelude::*;

use crate::{Controller, NoInterpolation};

/// Puts each `Transform` back on its body, so that the systems of a fixed step see where the character really is.
pub(crate) fn undo(mut characters: Query<(&mut Controller, &mut Transform)>) {
    for (controller, transform) in &mut characters {
        let end = controller.step_end;
        show_at(controller, transform, end);
    }
}

pub(crate) fn apply(
    time: Res<Time<Fixed>>,
    mut characters: Query<(&mut Controller, &mut Transform), Without<NoInterpolation>>,
) {
    for (controller, transform) in &mut characters {
        let between = controller.step_start + (controller.step_end - controller.step_start) * time.overstep_fraction();
        show_at(controller, transform, between);
    }
}

/// Does nothing if the game has moved the `Transform`, since that is a teleport which the next step has yet to make.
fn show_at(mut controller: Mut<Controller>, mut transform: Mut<Transform>, at: Vec2) {
    if transform.translation.truncate() == controller.shown_at && at != controller.shown_at {
        controller.shown_at = at;
        transform.translation = at.extend(transform.translation.z);
    }
}
