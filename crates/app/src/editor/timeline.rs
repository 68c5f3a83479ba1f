//! A run that can be rewound. It stores every input, and periodic snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_engine::PLAYER;
use surefoot_engine::event::{ActorId, Event};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{CharacterState, Input, InputSource, Simulation, Stage, index_of};
use surefoot_schema::SceneError;
use surefoot_time::{Beats, Tick};

use super::Press;
use crate::saves::{GHOST_INTERVAL, GhostTrack};

/// The most samples in a ghost, which is ten minutes. Raising it grows the save file.
const MAX_GHOST_SAMPLES: usize = 12_000;

/// Ticks that can be scrubbed through (70 s). Raising it keeps more snapshots in memory.
const HISTORY_TICKS: u64 = 8_400;

/// Ticks between snapshots in a small scene. Raising it slows seeking, and lowering it costs memory.
const SNAPSHOT_INTERVAL: u64 = 60;
/// The snapshot interval grows by `SNAPSHOT_INTERVAL` for each this many bodies, which bounds a large scene's memory.
/// Raising it costs memory, and lowering it slows seeking.
const BODIES_PER_INTERVAL: usize = 500;

/// The player's state at the end of one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub reading: CharacterState,
    /// The speed that the controller compares with `gate_speed`, in m/s.
    pub gated_speed: f32,
}

impl Sample {
    fn of(sim: &Simulation) -> Self {
        let reading = sim.character_state(PLAYER).unwrap_or_default();
        let gated_speed = sim.player().map_or(reading.velocity.y, |player| player.character.footing().gated_speed);
        Self { reading, gated_speed }
    }
}

/// A new run of `scene`, which starts on `beat` if it is a song.
pub(crate) fn start_on(scene: Arc<Scene>, beat: Beats) -> Result<Simulation, SceneError> {
    let mut sim = Simulation::new(scene)?;
    sim.stage.game.skip_to(beat);
    Ok(sim)
}

pub(crate) struct Timeline {
    /// The input of tick `k` is at `k - 1`.
    inputs: Vec<Input>,
    /// A sample for each tick from 0. After a change, they lag behind the inputs until the replay has caught up.
    pub samples: Vec<Sample>,
    pub presses: Vec<Press>,
    /// How often the player has departed from the recording.
    pub cuts: u32,
    start: Simulation,
    snapshots: BTreeMap<Tick, Simulation>,
    /// Changes of tuning in mid-run: each scene's tuning applies after its tick.
    retunings: BTreeMap<Tick, Arc<Scene>>,
    /// The simulation of the replay in progress.
    replay: Option<Simulation>,
}

impl Timeline {
    /// The run as a ghost, unless it is too long for one.
    pub fn ghost_track(&self) -> Option<GhostTrack> {
        let centimetres = |metres: f32| (metres * 100.0).round() as i32;
        let readings = self.samples.iter().step_by(GHOST_INTERVAL).map(|sample| sample.reading);
        let track: GhostTrack = readings.map(|it| (centimetres(it.at.x), centimetres(it.at.y), it.grounded)).collect();
        (track.len() <= MAX_GHOST_SAMPLES).then_some(track)
    }

    pub fn new(start: &Simulation) -> Self {
        Self {
            inputs: Vec::new(),
            samples: vec![Sample::of(start)],
            presses: Vec::new(),
            cuts: 0,
            start: start.clone(),
            snapshots: BTreeMap::from([(Tick(0), start.clone())]),
            retunings: BTreeMap::new(),
            replay: None,
        }
    }

    pub fn start(&self) -> &Simulation {
        &self.start
    }

    /// The beat of the song on which the run began.
    pub fn first_beat(&self) -> Beats {
        self.start.stage.game.skipped().map(|skipped| skipped.to).unwrap_or_default()
    }

    /// The last press that went down in the tick after `tick`, or before.
    pub fn press_at(&self, tick: Tick) -> Option<&Press> {
        self.presses[..self.presses.partition_point(|press| press.before <= tick)].last()
    }

    /// The outcomes of the player's presses, up to and including a press made as `tick` ends.
    pub fn outcomes_until(&self, tick: Tick) -> impl Iterator<Item = &Event> {
        let made = self.presses.iter().take_while(move |press| press.before <= tick);
        made.filter_map(|press| Some(&press.outcome.as_ref()?.1))
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The last tick that has an input.
    pub fn end(&self) -> Tick {
        Tick(self.inputs.len() as u64)
    }

    /// The last tick that has been simulated.
    pub fn known(&self) -> Tick {
        Tick(self.samples.len() as u64 - 1)
    }

    /// The tick of the oldest snapshot. Earlier ticks are slow to reach, except tick 0.
    pub fn earliest(&self) -> Tick {
        self.snapshots.keys().next().copied().unwrap_or_default()
    }

    /// The tick after which the tuning last changed, if it did so in mid-run.
    pub fn retuned_at(&self) -> Option<Tick> {
        self.retunings.keys().next_back().copied()
    }

    /// The recorded input of the tick after `tick`.
    pub fn input_after(&self, tick: Tick) -> Option<Input> {
        self.inputs.get(tick.0 as usize).copied()
    }

    /// Runs the next tick, and records it if it is new. To depart from the recording, `cut` it first.
    pub fn step(&mut self, sim: &mut Simulation, input: Input) -> Vec<Event> {
        if let Some((_, scene)) = self.retunings.range(..=sim.tick()).next_back() {
            retune(sim, scene);
        }
        if sim.tick() < self.known() {
            return sim.step(input);
        }
        if sim.tick() == self.end() {
            self.inputs.push(input);
        }
        self.presses
            .extend(input.press.filter(|_| sim.scene.has_player()).map(|time| Press::new(sim, time, &self.samples)));
        let events = sim.step(input);
        events.iter().for_each(|event| Press::resolve(&mut self.presses, event, sim));
        self.samples.push(Sample::of(sim));
        self.keep_snapshot(sim);
        events
    }

    fn keep_snapshot(&mut self, sim: &Simulation) {
        let spacing = SNAPSHOT_INTERVAL * (1 + sim.stage.world.physics.bodies.len() / BODIES_PER_INTERVAL) as u64;
        if self.snapshots.keys().next_back().is_none_or(|last| sim.tick().0 >= last.0 + spacing) {
            self.snapshots.insert(sim.tick(), sim.clone());
        }
        while self.snapshots.keys().nth(1).is_some_and(|second| second.0 + HISTORY_TICKS <= sim.tick().0) {
            self.snapshots.pop_first();
        }
    }

    /// Records a change to the state that no input made, so that a rewind to a later tick has it too.
    pub fn amend(&mut self, sim: &Simulation) {
        self.snapshots.insert(sim.tick(), sim.clone());
    }

    /// The latest snapshot at or before `tick`.
    pub fn snapshot(&self, tick: Tick) -> &Simulation {
        self.snapshots.range(..=tick).next_back().map_or(&self.start, |(_, sim)| sim)
    }

    /// The state at the end of `tick`.
    pub fn state_at(&mut self, tick: Tick) -> Simulation {
        let (tick, mut sim) = (tick.min(self.known()), self.snapshot(tick).clone());
        while let Some(input) = self.input_after(sim.tick()).filter(|_| sim.tick() < tick) {
            self.step(&mut sim, input);
        }
        sim
    }

    /// Forgets everything after `tick`, but keeps the newest tuning.
    pub fn cut(&mut self, tick: Tick) {
        self.forget_after(tick);
        self.cuts += 1;
        self.inputs.truncate(tick.0 as usize);
        let newest = self.retunings.split_off(&tick).pop_last();
        self.retunings.extend(newest.map(|(_, scene)| (tick, scene)));
    }

    fn forget_after(&mut self, tick: Tick) {
        self.samples.truncate(tick.0 as usize + 1);
        self.snapshots.split_off(&tick.next());
        self.presses.retain(|press| press.before < tick);
        self.presses.iter_mut().for_each(|press| press.forget_after(tick));
        self.replay = None;
    }

    /// Begins to replay the same inputs from a new start.
    pub fn replay_from(&mut self, start: &Simulation) {
        *self = Self { inputs: std::mem::take(&mut self.inputs), ..Self::new(start) };
    }

    /// Begins to replay the same inputs with the tuning of `scene` after `tick`. Earlier ticks are unchanged.
    pub fn retune_from(&mut self, tick: Tick, scene: Arc<Scene>) {
        self.forget_after(tick);
        self.retunings.split_off(&tick);
        self.retunings.insert(tick, scene);
    }

    /// Runs one tick of a replay. Returns whether there was one to run.
    pub fn catch_up(&mut self) -> bool {
        let input = self.input_after(self.known());
        input.is_some() && self.run_ahead(|_| input)
    }

    /// Lets `pilot` play one more tick at the end, unless the game is over.
    pub fn extend(&mut self, input_source: &mut InputSource) -> bool {
        self.catch_up() || self.run_ahead(|sim| (!sim.is_over()).then(|| input_source.input(sim)))
    }

    fn run_ahead(&mut self, input: impl FnOnce(&Simulation) -> Option<Input>) -> bool {
        let replay = self.replay.take().filter(|sim| sim.tick() == self.known());
        let mut sim = replay.unwrap_or_else(|| self.state_at(self.known()));
        let has_run = input(&sim).map(|input| self.step(&mut sim, input)).is_some();
        self.replay = Some(sim);
        has_run
    }
}

/// Applies the tuning of `scene`. This runs on every tick, because a checkpoint restores the characters' old tuning.
fn retune(sim: &mut Simulation, scene: &Arc<Scene>) {
    sim.scene = scene.clone();
    let Stage { actors, world, .. } = &mut sim.stage;
    for (def, id) in scene.player.iter().zip(0..).chain(scene.other_characters.iter().zip(1..)) {
        let Some(index) = index_of(actors, ActorId(id)) else { continue };
        if *actors[index].character.tuning() != def.tuning {
            actors[index].retune(def.tuning.clone(), scene, world);
        }
    }
}
