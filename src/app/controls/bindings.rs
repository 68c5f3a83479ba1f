//! What a player can do, and which keys do it.

use std::collections::BTreeMap;

use macroquad::prelude::KeyCode;
use serde::{Deserialize, Serialize};

use crate::scene::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Left,
    Right,
    Down,
    Jump,
    Restart,
    Pause,
    Overlay,
    Workbench,
}

impl Action {
    pub const ALL: [Self; 8] =
        [Self::Left, Self::Right, Self::Down, Self::Jump, Self::Restart, Self::Pause, Self::Overlay, Self::Workbench];

    pub fn button(self) -> Option<Button> {
        match self {
            Self::Left => Some(Button::Left),
            Self::Right => Some(Button::Right),
            Self::Down => Some(Button::Down),
            Self::Jump => Some(Button::Jump),
            Self::Restart | Self::Pause | Self::Overlay | Self::Workbench => None,
        }
    }

    fn usual_keys(self) -> &'static [&'static str] {
        match self {
            Self::Left => &["Left", "A"],
            Self::Right => &["Right", "D"],
            Self::Down => &["Down", "S"],
            Self::Jump => &["Space", "Up", "W"],
            Self::Restart => &["R"],
            Self::Pause => &["Escape", "P"],
            Self::Overlay => &["F1"],
            Self::Workbench => &["F2"],
        }
    }

    /// The gamepad's name for it.
    pub fn pad_label(self) -> &'static str {
        match self {
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Down => "Down",
            Self::Jump => "A",
            Self::Restart => "Y",
            Self::Pause => "Start",
            Self::Overlay => "Select",
            Self::Workbench => "F2",
        }
    }
}

pub(crate) fn key_name(key: KeyCode) -> String {
    format!("{key:?}").trim_start_matches("Key").to_owned()
}

/// Keys by name, so that the saved file can be read and edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<String>>);

impl Bindings {
    pub fn keys(&self, action: Action) -> Vec<&str> {
        self.0
            .get(&action)
            .map_or_else(|| action.usual_keys().to_vec(), |keys| keys.iter().map(String::as_str).collect())
    }

    pub fn action(&self, key: &str) -> Option<Action> {
        Action::ALL.into_iter().find(|action| self.keys(*action).contains(&key))
    }

    /// Makes `key` the key for `action`. An action that loses its only key gets this one's old keys.
    pub fn bind(&mut self, action: Action, key: &str) {
        let owned =
            |keys: Vec<&str>| keys.into_iter().filter(|other| *other != key).map(String::from).collect::<Vec<_>>();
        if let Some(loser) = self.action(key).filter(|loser| *loser != action) {
            let left = owned(self.keys(loser));
            self.0.insert(loser, if left.is_empty() { owned(self.keys(action)) } else { left });
        }
        self.0.insert(action, vec![key.into()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebinding_never_leaves_an_action_without_a_key_or_a_key_with_two_actions() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Jump, "A");
        assert_eq!((bindings.keys(Action::Jump), bindings.keys(Action::Left)), (vec!["A"], vec!["Left"]));
        bindings.bind(Action::Jump, "R");
        assert_eq!((bindings.action("R"), bindings.action("A")), (Some(Action::Jump), Some(Action::Restart)));
    }
}
