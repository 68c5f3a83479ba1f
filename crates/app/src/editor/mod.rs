//! The workbench's logic, which needs no window: the timeline, drafts and recorded tests.

mod cost;
mod draft;
mod excerpt;
mod file;
pub(crate) mod ground;
mod paths;
mod pour;
mod press;
mod record;
mod relocate;
mod solver_badge;
mod solver_preview;

#[cfg(test)]
mod tests;

mod timeline;
pub(crate) mod tuning;

pub(crate) use cost::TickCosts;
pub(crate) use draft::{Draft, ExternalChange, LibraryEntry, TuningTarget, move_text};
pub(crate) use file::{SaveError, is_writable};
pub(crate) use paths::{Forecast, GhostRun, draw_path, draw_trail};
pub(crate) use pour::Pour;
pub(crate) use press::Press;
pub(crate) use record::{record, unused_path};
pub(crate) use solver_badge::{SolverBadge, Verdict};
pub(crate) use solver_preview::SolverPreview;
pub(crate) use timeline::{Sample, Timeline, start_on};
