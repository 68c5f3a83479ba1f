//! The workbench's panels, in egui.

mod camera;
mod commands;
pub(crate) mod controls;
pub(crate) mod dialog;
mod editing;
pub(crate) mod files;
pub(crate) mod grid;
mod header;
mod layers;
mod making;
mod plot;
mod screen;
pub(crate) mod sharing;
pub(crate) mod state;
pub(crate) mod style;
mod timeline;
mod transport;
mod tuner;
pub(crate) mod waveform;

pub(crate) use egui::Ui;
pub(crate) use screen::{Workbench, WorkbenchExit};
use state::WorkbenchState;

use crate::Context;

/// A tab that a mode adds.
pub(crate) trait ModePanel {
    fn title(&self) -> &'static str;
    fn show(&mut self, ui: &mut Ui, state: &mut WorkbenchState, context: &Context);
    /// Fills the Tuning tab in place of the player's keys, and returns whether it did.
    fn tune(&mut self, ui: &mut Ui, state: &mut WorkbenchState) -> bool;
    /// Whether the panel has taken over the run to capture presses.
    fn is_capturing_input(&self) -> bool;
    /// Ends the capture, and restores the run. Returns whether the panel was capturing.
    fn stop_capturing(&mut self, state: &mut WorkbenchState) -> bool;
}
