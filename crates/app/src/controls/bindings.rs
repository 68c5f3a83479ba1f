//! The player's actions, and the keys that are bound to them.

use std::collections::BTreeMap;

use macroquad::prelude::KeyCode;
use serde::{Deserialize, Serialize};
use surefoot_draw::msg;
use surefoot_engine::scene::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Left,
    Right,
    Down,
    Jump,
    Up,
    Grab,
    Dash,
    Restart,
    Pause,
    Overlay,
    Workbench,
}

impl Action {
    pub const ALL: [Self; 11] = [
        Self::Left,
        Self::Right,
        Self::Down,
        Self::Jump,
        Self::Up,
        Self::Grab,
        Self::Dash,
        Self::Restart,
        Self::Pause,
        Self::Overlay,
        Self::Workbench,
    ];

    pub fn button(self) -> Option<Button> {
        match self {
            Self::Left => Some(Button::Left),
            Self::Right => Some(Button::Right),
            Self::Down => Some(Button::Down),
            Self::Jump => Some(Button::Jump),
            Self::Up => Some(Button::Up),
            Self::Grab => Some(Button::Grab),
            Self::Dash => Some(Button::Dash),
            Self::Restart | Self::Pause | Self::Overlay | Self::Workbench => None,
        }
    }

    /// One key may both jump and climb, since only one of the two is wanted at any place.
    fn conflicts_with(self, other: Self) -> bool {
        self != other && !matches!((self, other), (Self::Jump, Self::Up) | (Self::Up, Self::Jump))
    }

    fn default_keys(self) -> &'static [&'static str] {
        match self {
            Self::Left => &["Left", "A"],
            Self::Right => &["Right", "D"],
            Self::Down => &["Down", "S"],
            Self::Jump => &["Space"],
            Self::Up => &["Up", "W"],
            Self::Grab => &["E", "X"],
            Self::Dash => &["LeftShift", "C"],
            Self::Restart => &["R"],
            Self::Pause => &["Escape", "P"],
            Self::Overlay => &["F1"],
            Self::Workbench => &["F2"],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Left => msg("Left"),
            Self::Right => msg("Right"),
            Self::Down => msg("Down"),
            Self::Jump => msg("Jump"),
            Self::Up => msg("Up"),
            Self::Grab => msg("Grab"),
            Self::Dash => msg("Dash"),
            Self::Restart => msg("Restart"),
            Self::Pause => msg("Pause"),
            Self::Overlay => msg("Overlay"),
            Self::Workbench => msg("Workbench"),
        }
    }

    pub fn touch_label(self) -> &'static str {
        if self == Self::Restart { msg("Retry") } else { self.name() }
    }

    /// The name of the gamepad button for this action.
    pub fn pad_label(self) -> &'static str {
        match self {
            Self::Left | Self::Right | Self::Down | Self::Up => self.name(),
            Self::Jump => "A",
            Self::Grab => "X",
            Self::Dash => "B",
            Self::Restart => "Y",
            Self::Pause => "Start",
            Self::Overlay => "Select",
            Self::Workbench => "F2",
        }
    }
}

/// What a player is told that a key is called.
pub(crate) fn key_label(name: &str) -> &str {
    match name {
        "Escape" => "Esc",
        "LeftShift" => "Shift",
        "Space" => msg("Space"),
        name => name,
    }
}

pub(crate) fn key_name(key: KeyCode) -> String {
    format!("{key:?}").trim_start_matches("Key").to_owned()
}

/// The keys that the player has rebound. They are stored by name, so that the saved file can be read and edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<String>>);

impl Bindings {
    /// The keys of `action`. A default key that has been bound to another action is left out.
    pub fn keys(&self, action: Action) -> Vec<&str> {
        let is_free = |key: &&str| {
            self.0.iter().all(|(other, keys)| !other.conflicts_with(action) || keys.iter().all(|it| it != key))
        };
        let defaults = || action.default_keys().iter().copied().filter(is_free).collect();
        self.0.get(&action).map_or_else(defaults, |keys| keys.iter().map(String::as_str).collect())
    }

    pub fn actions(&self, key: &str) -> Vec<Action> {
        Action::ALL.into_iter().filter(|action| self.keys(*action).contains(&key)).collect()
    }

    pub fn is_rebound(&self, action: Action) -> bool {
        self.0.contains_key(&action)
    }

    pub fn action(&self, key: &str) -> Option<Action> {
        self.actions(key).first().copied()
    }

    /// Makes `key` the only key for `action`, and returns the actions that lost it. An action that loses its only key
    /// gets one of the old keys of `action`.
    pub fn bind(&mut self, action: Action, key: &str) -> Vec<Action> {
        let losers: Vec<_> = self.actions(key).into_iter().filter(|loser| loser.conflicts_with(action)).collect();
        for &loser in &losers {
            let is_free =
                |old: &&str| self.actions(old).into_iter().all(|other| other == action || !other.conflicts_with(loser));
            let left: Vec<_> = self.keys(loser).into_iter().filter(|other| *other != key).collect();
            let keys = if left.is_empty() { Vec::from_iter(self.keys(action).into_iter().find(is_free)) } else { left };
            self.0.insert(loser, keys.into_iter().map(String::from).collect());
        }
        self.0.insert(action, vec![key.into()]);
        losers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_were_bound_before_an_action_existed_stay_where_they_are() {
        let bindings: Bindings = serde_json::from_str(r#"{"jump":["X"],"restart":["W"]}"#).unwrap();
        assert_eq!((bindings.actions("X"), bindings.actions("W")), (vec![Action::Jump], vec![Action::Restart]));
        assert_eq!((bindings.keys(Action::Grab), bindings.keys(Action::Up)), (vec!["E"], vec!["Up"]));
        assert_eq!(Bindings::default().actions("W"), [Action::Up]);
    }

    #[test]
    fn a_swap_hands_over_one_key_and_says_to_whom() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Action::Jump, "R"), [Action::Restart]);
        assert_eq!((bindings.keys(Action::Restart), bindings.actions("Up")), (vec!["Space"], vec![Action::Up]));
    }

    #[test]
    fn rebinding_never_leaves_an_action_without_a_key_or_a_key_with_two_actions() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Jump, "A");
        assert_eq!((bindings.keys(Action::Jump), bindings.keys(Action::Left)), (vec!["A"], vec!["Left"]));
        bindings.bind(Action::Jump, "R");
        assert_eq!((bindings.action("R"), bindings.action("A")), (Some(Action::Jump), Some(Action::Restart)));
    }
}
