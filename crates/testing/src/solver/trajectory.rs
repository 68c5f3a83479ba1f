//! A played route with snapshots along it, so that a change can be tried from any of its ticks.

use std::sync::Arc;

use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::archive::copies_in;
use super::buttons::{ButtonSet, presses};
use super::{Outcome, Problem, player};

/// The fewest ticks between snapshots. Raising it saves copies, but means more replay before each change is tried.
const MIN_SNAPSHOT_SPACING: usize = 30;
/// The bytes of memory for one trajectory's snapshots. Lowering it spaces the snapshots of a long route further apart.
const SNAPSHOT_BYTES: usize = 40 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub at: Point,
    pub velocity: Vector,
    pub is_grounded: bool,
    pub is_in_first_room: bool,
}

#[derive(Clone)]
pub struct Trajectory {
    pub(super) buttons: Vec<ButtonSet>,
    /// The player's state before each tick, and after the last tick.
    pub(super) samples: Vec<Sample>,
    states: Vec<Arc<Simulation>>,
    spacing: usize,
}

/// A trajectory that is being extended, with the live simulation at its end.
pub(super) struct Playback<'a> {
    problem: &'a Problem,
    pub trajectory: Trajectory,
    pub sim: Simulation,
    pub outcome: Outcome,
    /// The number of ticks that this playback has simulated.
    pub ticks: u64,
}

fn sample(sim: &Simulation, problem: &Problem) -> Sample {
    let (player, is_in_first_room) = (player(sim), problem.is_in_first_room(sim));
    Sample { at: player.feet(), velocity: player.velocity(), is_grounded: player.is_grounded(), is_in_first_room }
}

impl Trajectory {
    pub(super) async fn record(problem: &Problem, route: &[ButtonSet]) -> Self {
        let spacing = route.len().div_ceil(copies_in(SNAPSHOT_BYTES, &problem.start)).max(MIN_SNAPSHOT_SPACING);
        let empty = Self {
            buttons: Vec::new(),
            samples: vec![sample(&problem.start, problem)],
            states: vec![problem.start.clone().into()],
            spacing,
        };
        let mut playback = empty.play_from(0, problem).await;
        for &buttons in route {
            playback.outcome = if playback.sim.is_over() { playback.outcome } else { Outcome::Ongoing };
            playback.step(buttons).await;
        }
        playback.trajectory
    }

    pub fn start(&self) -> &Simulation {
        &self.states[0]
    }

    pub async fn end(&self, problem: &Problem) -> Simulation {
        self.play_from(self.ticks(), problem).await.sim
    }

    pub fn ticks(&self) -> usize {
        self.buttons.len()
    }

    /// The input for the next tick of `sim`, which must have followed this trajectory. Returns `None` past the end.
    pub fn input(&self, sim: &Simulation) -> Option<surefoot_engine::sim::Input> {
        self.buttons.get(sim.tick().0 as usize).map(|buttons| buttons.input(sim))
    }

    pub fn presses(&self) -> usize {
        presses(&self.buttons).len()
    }

    /// The snapshot after `ticks` ticks, if one was kept.
    pub(super) fn state_after(&self, ticks: usize) -> Option<&Simulation> {
        self.states.get(ticks / self.spacing).filter(|_| ticks.is_multiple_of(self.spacing)).map(|state| &**state)
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &Simulation> {
        self.states.iter().map(|state| &**state)
    }

    /// Replays this trajectory up to `ticks` from the last snapshot before then, so that it can be continued
    /// differently.
    pub(super) async fn play_from<'a>(&self, ticks: usize, problem: &'a Problem) -> Playback<'a> {
        let (state, kept) = (ticks / self.spacing, ticks / self.spacing * self.spacing);
        let trajectory = Self {
            buttons: self.buttons[..kept].into(),
            samples: self.samples[..=kept].into(),
            states: self.states[..=state].into(),
            spacing: self.spacing,
        };
        let mut playback = Playback {
            problem,
            trajectory,
            sim: Simulation::clone(&self.states[state]),
            outcome: Outcome::Ongoing,
            ticks: 0,
        };
        for &buttons in &self.buttons[kept..ticks] {
            playback.outcome = Outcome::Ongoing;
            playback.step(buttons).await;
        }
        playback
    }
}

impl Playback<'_> {
    /// Plays one tick. Returns `None` once the level is won or lost.
    pub async fn step(&mut self, buttons: ButtonSet) -> Option<()> {
        if self.outcome == Outcome::Ongoing {
            (self.outcome, self.ticks) = (self.problem.step(&mut self.sim, buttons).await, self.ticks + 1);
            let trajectory = &mut self.trajectory;
            trajectory.buttons.push(buttons);
            trajectory.samples.push(sample(&self.sim, self.problem));
            trajectory
                .states
                .extend(trajectory.buttons.len().is_multiple_of(trajectory.spacing).then(|| self.sim.clone().into()));
        }
        (self.outcome == Outcome::Ongoing).then_some(())
    }

    pub fn now(&self) -> Sample {
        sample(&self.sim, self.problem)
    }
}
