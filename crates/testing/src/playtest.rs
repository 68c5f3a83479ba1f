//! Lets the waypoint bot play a level, and measures how it went.

use std::sync::Arc;

use rayon::prelude::*;
use surefoot_engine::event::EventKind;
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Input, Run, Simulation};
use surefoot_engine::world::BodyKind;
use surefoot_physics::Point;
use surefoot_schema::SceneError;
use surefoot_time::{Seconds, Tick};

/// A playtest that has lasted this long is given up.
const MAX_DURATION: Seconds = Seconds(300.0);

/// A death, or a press of retry by a bot that was stuck.
#[derive(Clone, Copy, Debug)]
pub struct LostLife {
    /// The number of checkpoints that had been reached.
    pub stretch: usize,
    pub at: Point,
    pub was_stuck: bool,
}

/// How much of the player's time on the ground is spent on junk.
#[derive(Clone, Copy, Debug, Default)]
pub struct GroundTime {
    pub grounded: Tick,
    pub on_junk: Tick,
}

impl GroundTime {
    /// Call it after each tick.
    pub fn count(&mut self, sim: &Simulation) {
        let Some(player) = sim.player().map(|it| &it.character).filter(|it| it.is_grounded()) else { return };
        let floor = player.footing().support.and_then(|floor| sim.stage.world.body_of(floor));
        self.grounded = self.grounded.next();
        self.on_junk.0 += u64::from(floor.is_some_and(|floor| floor.can_move()));
    }

    pub fn share_on_junk(&self) -> f64 {
        self.on_junk.0 as f64 / self.grounded.0.max(1) as f64
    }
}

#[derive(Clone, Debug)]
pub struct Playtest {
    pub seed: u64,
    pub is_finished: bool,
    pub time: Seconds,
    pub lost_lives: Vec<LostLife>,
    /// The number of checkpoints that were reached.
    pub checkpoints: usize,
    /// How many pickups were collected, and how many there are.
    pub pickups: (usize, usize),
    pub ground_time: GroundTime,
    /// The most pieces of junk that there were at once, sampled each second.
    pub pieces: usize,
    pub inputs: Vec<Input>,
}

fn count_junk(sim: &Simulation) -> usize {
    sim.stage.world.bodies().filter(|body| body.def.kind == BodyKind::Junk).count()
}

impl Playtest {
    /// Plays until the level is finished, or more than `max_deaths` lives are lost.
    pub fn of(level: &Scene, seed: u64, max_deaths: usize) -> Result<Self, SceneError> {
        let mut run = Run::new(Arc::new(Scene { seed, autoplay: true, duration: MAX_DURATION, ..level.clone() }))?;
        let (mut lost_lives, mut inputs, mut ground_time) = (Vec::new(), Vec::new(), GroundTime::default());
        let (mut pieces, mut stretch, mut is_dead) = (count_junk(&run.sim), 0, false);
        while lost_lives.len() <= max_deaths {
            let at = run.sim.player().map_or(Point::origin(), |player| player.character.feet());
            let Some(events) = run.advance() else { break };
            for event in events.iter().filter(|event| event.is_players()) {
                match event.kind {
                    EventKind::Died | EventKind::Respawned if !is_dead => {
                        is_dead = event.kind == EventKind::Died;
                        lost_lives.push(LostLife { stretch, at, was_stuck: !is_dead });
                    }
                    EventKind::Respawned => is_dead = false,
                    _ => {}
                }
            }
            stretch = run.sim.stage.parts.zones.checkpoints(&run.sim.progress);
            inputs.push(run.sim.progress.last_input);
            ground_time.count(&run.sim);
            if run.sim.tick().0.is_multiple_of(Seconds(1.0).nearest_tick().0) {
                pieces = pieces.max(count_junk(&run.sim));
            }
        }
        let sim = run.sim;
        if let Some((_, error)) = sim.progress.script_log.failures().first() {
            return Err(error.clone());
        }
        let (is_finished, time, pickups) =
            (sim.is_over(), sim.tick().end(), sim.stage.parts.zones.pickups(&sim.progress));
        Ok(Self { seed, is_finished, time, lost_lives, checkpoints: stretch, pickups, ground_time, pieces, inputs })
    }

    /// Plays each seed, in parallel.
    pub fn of_seeds(level: &Scene, seeds: &[u64], max_deaths: usize) -> Result<Vec<Self>, SceneError> {
        seeds.par_iter().map(|&seed| Self::of(level, seed, max_deaths)).collect()
    }
}

/// The lives that were lost in each stretch between checkpoints, up to the furthest that any playtest reached.
pub fn deaths_by_stretch(playtests: &[Playtest]) -> Vec<usize> {
    let lives = || playtests.iter().flat_map(|it| &it.lost_lives);
    let last = playtests.iter().map(|it| it.checkpoints).chain(lives().map(|it| it.stretch)).max().unwrap_or(0);
    (0..=last).map(|stretch| lives().filter(|it| it.stretch == stretch).count()).collect()
}
