//! What the functions of the API reach while a script runs: the simulation, which they only read, and the queue.

use std::cell::RefCell;
use std::sync::Arc;

use rand_pcg::Pcg32;
use scoped_tls::scoped_thread_local;
use surefoot_physics::Point;
use surefoot_script::{Outcome, Values};

use super::Thing;
use super::command::Command;
use crate::sim::Simulation;
use crate::world::TemplateId;

/// The most commands in one tick.
pub(super) const MAX_COMMANDS: usize = 10_000;

/// A thing that a script has asked for in this tick. It can be read and commanded, though it does not exist yet.
#[derive(Clone, Copy)]
pub(super) struct Ordered {
    pub thing: Thing,
    pub template: TemplateId,
    pub at: Point,
}

/// What the scripts have done so far in this tick.
pub(super) struct Queue {
    /// The thing whose script is running.
    pub me: Thing,
    /// The name and the last position of things that have gone, but that this call is about.
    pub departed: Vec<(Thing, Option<Arc<str>>, Option<Point>)>,
    pub commands: Vec<Command>,
    pub ordered: Vec<Ordered>,
    /// Unlike the world, these change at once.
    pub kept: Arc<Values>,
    pub random: Pcg32,
    pub printed: Vec<Arc<str>>,
}

impl Queue {
    pub fn push(&mut self, command: Command) -> Outcome<()> {
        if self.commands.len() >= MAX_COMMANDS {
            return Err(format!("the scripts passed the limit of {MAX_COMMANDS} changes in a tick").into());
        }
        self.commands.push(command);
        Ok(())
    }
}

// Rhai's functions cannot borrow, so what they need is lent to the thread for the length of the calls.
scoped_thread_local!(static SIMULATION: Simulation);
scoped_thread_local!(static QUEUE: RefCell<Queue>);

pub(super) fn lend<T>(sim: &Simulation, queue: &RefCell<Queue>, calls: impl FnOnce() -> T) -> T {
    SIMULATION.set(sim, || QUEUE.set(queue, calls))
}

pub(super) fn with<T>(work: impl FnOnce(&Simulation, &mut Queue) -> Outcome<T>) -> Outcome<T> {
    if !QUEUE.is_set() {
        return Err("this can only be called from a function, such as `fn start()`".into());
    }
    SIMULATION.with(|sim| QUEUE.with(|queue| work(sim, &mut queue.borrow_mut())))
}
