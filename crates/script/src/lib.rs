//! The sandbox that designers' Rhai scripts run in. It knows no simulation: the engine supplies an [`Api`].
//!
//! A compiled [`Program`] never changes, and all that a script remembers is one [`State`], which can be cloned and
//! hashed. A script has no clock, no files and no random numbers but the API's, and its arithmetic gives the same bits
//! on every platform.

mod api;
mod assignment;
mod data;
mod failure;
mod inspect;
pub mod limits;
mod program;
mod runner;
mod standard;
mod state;
#[cfg(test)]
mod tests;

pub use api::{Api, Entry, Handle, Outcome, number};
pub use data::{Data, Values};
pub use failure::Failure;
pub use inspect::Call;
pub use program::{Program, Var};
pub use runner::Runner;
pub use state::State;
