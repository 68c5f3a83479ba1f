//! A platformer character for rapier2d that keeps its footing on a heap of loose rigid bodies.
//!
//! ```
//! use surefoot::nalgebra::Point2;
//! use surefoot::rapier2d::prelude::*;
//! use surefoot::{Character, Event, Intent, Tuning};
//!
//! let mut world = PhysicsWorld::new();
//! world.insert_collider(ColliderBuilder::cuboid(10.0, 0.5), None);
//! let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
//!
//! let mut events = Vec::new();
//! for step in 0..30 {
//!     let intent = Intent { jump_pressed: step == 10, jump_held: true, ..Intent::default() };
//!     hero.before_step(&mut world, intent);
//!     world.step_with_events(&hero, &());
//!     events.extend(hero.after_step(&mut world));
//! }
//! assert_eq!(events, [Event::Jump]);
//! assert!(hero.feet().y > 1.5);
//! # Ok::<(), surefoot::TuningError>(())
//! ```
//!
//! The default features are a whole game, so depend on it with `default-features = false`.
//!
//! - [`Character`] is the controller, [`Tuning`] its feel, and [`Intent`] what its player wants.
//! - [`Actions`] has the buttons for climbing, grabbing and dashing.
//! - [`Footing`] and [`Refusal`] say whether it may jump, and why not.
//! - [`Space`] fits it to a world with another up direction or length unit.
//! - [`Hooks`] steps it beside other characters and your own hooks.
//! - [`WorldParts`] lends it a world that is kept in pieces.
//! - The `serde` feature saves it between steps, for rollback.
//! - [`Character::leap`] follows a [`JumpArc`] to a point in a given time.

#![deny(missing_docs)]
// With no command line or no window, some code serves nobody. The default build still finds what is truly dead.
#![cfg_attr(any(target_arch = "wasm32", all(feature = "cli", not(feature = "app"))), allow(dead_code, unused_imports))]

// A service reaches the parts and the modes only through their lists.
mod physics;

mod keys;

mod character;

#[cfg(feature = "cli")]
mod time;

#[cfg(feature = "cli")]
mod disk;

#[cfg(feature = "cli")]
mod slices;

#[cfg(feature = "cli")]
mod embedded;

#[cfg(feature = "cli")]
mod world;

#[cfg(feature = "cli")]
mod parts;

#[cfg(feature = "cli")]
mod modes;

#[cfg(feature = "cli")]
mod audio;

#[cfg(feature = "cli")]
mod draw;

#[cfg(feature = "cli")]
mod scene;

#[cfg(feature = "cli")]
mod sim;

#[cfg(feature = "cli")]
mod view;

#[cfg(feature = "cli")]
mod art;

#[cfg(feature = "cli")]
mod map;

#[cfg(feature = "cli")]
mod import;

#[cfg(feature = "cli")]
mod game;

#[cfg(feature = "cli")]
mod scenario;
#[cfg(feature = "cli")]
mod solver;

#[cfg(feature = "app")]
mod workbench;

#[cfg(feature = "app")]
mod app;

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
#[doc(hidden)]
pub mod cli;

#[cfg(all(feature = "app", target_arch = "wasm32"))]
#[doc(hidden)]
pub use app::browser::start as start_in_browser;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bench;

pub use character::{
    Actions, Character, Event, Footing, Grounding, Hooks, Intent, JumpArc, JumpKind, Outlines, Refusal, SensorSize,
    Surface, Touch, Tuning, TuningError,
};
pub use physics::{Space, WorldParts};
pub use {nalgebra, rapier2d};
