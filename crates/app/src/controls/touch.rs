//! The on-screen buttons of a touch screen, which the page draws.

use surefoot_draw::{Language, msg};

use super::Action;

/// What a screen can ask of the buttons for one frame. The order is that of `OFFERS` in `web/pads.js`.
#[derive(Clone, Copy)]
pub(crate) enum Offer {
    Up,
    Grab,
    Dash,
    SuperJump,
    /// Hides the arrows, in a game that has only a jump.
    NoSteering,
}

pub(crate) const SUPER_JUMP: &str = msg("Super");

pub(crate) fn offer(offer: Offer, is_wanted: bool) {
    crate::platform::offer_touch_buttons(u32::from(is_wanted) << offer as u32);
}

/// The text on each button that has one, as JSON, by the button's name in the page.
pub(crate) fn labels(language: &Language) -> String {
    let actions = [
        ("jump", Action::Jump),
        ("grab", Action::Grab),
        ("back", Action::Dash),
        ("restart", Action::Restart),
        ("pause", Action::Pause),
    ];
    let labels = actions.map(|(name, action)| (name, action.touch_label())).into_iter().chain([("super", SUPER_JUMP)]);
    serde_json::Value::from_iter(labels.map(|(name, label)| (name, language.get(label)))).to_string()
}
