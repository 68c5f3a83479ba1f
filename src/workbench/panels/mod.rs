//! The workbench's panels, in egui.

mod bench;
mod charter;
mod commands;
pub(crate) mod desk;
mod editor;
pub(crate) mod files;
mod layers;
mod lens;
mod plot;
pub(crate) mod style;
mod timeline;
mod transport;
mod tuner;

pub(crate) use bench::{Bench, Exit};
