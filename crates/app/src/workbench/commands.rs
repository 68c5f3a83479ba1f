//! The commands that the workbench's keys and main buttons issue.

use egui::{Key, Modifiers};

use super::editing::Brush;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tab {
    Tuning,
    Layers,
    Edit,
    /// A mode's tab, by its index among the mode panels.
    Mode(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    PlayOrPause,
    /// Steps by this many ticks.
    Step(i64),
    PreviousPress,
    NextPress,
    First,
    Last,
    /// Replays the current press, with a lead-in.
    Review,
    Slower,
    Restart,
    Follow,
    Show(Tab),
    Delete,
    SelectAll,
    Copy,
    Cut,
    Paste,
    Undo,
    Redo,
    Save,
    SaveAs,
    Record,
    /// Starts the solver, or dismisses it.
    Solve,
    /// Pauses, or else clears the selection, or else closes the workbench.
    Back,
    Close,
    MyLevels,
    CopyLink,
    PlayFromStart,
    PlayFromPointer,
    /// Takes up a brush, or else goes back to selecting.
    UseBrush(Option<Brush>),
    FoldTimeline,
}

pub(super) const HINTS: &[(&str, &str)] = &[
    ("Enter", "play, pause"),
    ("Left Right", "step"),
    ("[  ]", "presses"),
    ("B", "replay it"),
    ("M", "slow"),
    ("T", "record test"),
    ("G", "solve"),
    ("Ctrl S", "save"),
    ("Ctrl Z", "undo"),
];

impl Command {
    /// The command for a key while the Edit tab has folded the timeline away.
    pub fn while_editing(key: Key, modifiers: Modifiers) -> Option<Self> {
        Some(match key {
            _ if modifiers.command => return Self::of(key, modifiers, true),
            Key::Enter => Self::PlayFromStart,
            Key::H => Self::PlayFromPointer,
            Key::V => Self::UseBrush(None),
            Key::B => Self::UseBrush(Some(Brush::Ground)),
            Key::E => Self::UseBrush(Some(Brush::Eraser)),
            Key::J => Self::UseBrush(Some(Brush::Junk)),
            Key::Num1 | Key::Num2 | Key::Num3 | Key::Num4 | Key::Delete | Key::Backspace | Key::Escape => {
                Self::of(key, modifiers, true)?
            }
            Key::F | Key::G | Key::T => Self::of(key, modifiers, true)?,
            _ => return None,
        })
    }

    /// The command for a key. The arrows and Space belong to the game while it plays.
    pub fn of(key: Key, modifiers: Modifiers, is_paused: bool) -> Option<Self> {
        let ticks = if modifiers.shift { 12 } else { 1 };
        Some(match key {
            Key::S if modifiers.command && modifiers.shift => Self::SaveAs,
            Key::S if modifiers.command => Self::Save,
            Key::Z if modifiers.command && !modifiers.shift => Self::Undo,
            Key::Z | Key::Y if modifiers.command => Self::Redo,
            Key::A if modifiers.command => Self::SelectAll,
            Key::C if modifiers.command => Self::Copy,
            Key::X if modifiers.command => Self::Cut,
            Key::V if modifiers.command => Self::Paste,
            _ if modifiers.command => return None,
            Key::Enter => Self::PlayOrPause,
            Key::Space if is_paused => Self::PlayOrPause,
            Key::Comma => Self::Step(-ticks),
            Key::Period => Self::Step(ticks),
            Key::ArrowLeft if is_paused => Self::Step(-ticks),
            Key::ArrowRight if is_paused => Self::Step(ticks),
            Key::OpenBracket => Self::PreviousPress,
            Key::CloseBracket => Self::NextPress,
            Key::Home => Self::First,
            Key::End => Self::Last,
            Key::B => Self::Review,
            Key::M => Self::Slower,
            Key::F => Self::Follow,
            Key::G => Self::Solve,
            Key::T => Self::Record,
            Key::Num1 => Self::Show(Tab::Tuning),
            Key::Num2 => Self::Show(Tab::Layers),
            Key::Num3 => Self::Show(Tab::Edit),
            Key::Num4 => Self::Show(Tab::Mode(0)),
            Key::Delete | Key::Backspace => Self::Delete,
            Key::Escape => Self::Back,
            _ => return None,
        })
    }
}
