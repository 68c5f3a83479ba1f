//! The saved states that a death returns to, and the choice of one that the player can survive.

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use surefoot_time::{Seconds, Tick};

use super::{Assists, Health, Input, PlayStatus, Progress, Simulation, Stage, hash, player_of};
use crate::parts::handles::SceneObject;

/// An idle player must live this long after a respawn. Lowering it leaves less time to react, and raising it discards
/// more checkpoints.
const REACTION_TIME: Seconds = Seconds(0.6);

/// A player who is on safe ground this long after a respawn has survived it. After an earlier death, the next saved
/// state must keep an idle player alive that long too. Raising it discards more checkpoints.
const SURVIVAL_TIME: Seconds = Seconds(1.5);

/// The longest that a trial is simulated. It must outlast a fall out of the world, which takes under five seconds.
/// Raising it can make a respawn slower to compute.
const MAX_TRIAL_TIME: Seconds = Seconds(6.0);

/// A spare state is saved this long after a checkpoint, in case the checkpoint's own state is a trap. Lowering it makes
/// the spare more likely to be the same trap.
const SPARE_AFTER: Seconds = Seconds(1.0);

#[derive(Clone, Default, Serialize)]
pub(super) struct Checkpoints {
    /// The saved states. The start of the level comes first, and the state to restore next comes last.
    states: Vec<Checkpoint>,
    /// When the last checkpoint was activated. It is cleared once the spare state has been saved.
    spare_due: Option<Tick>,
    /// When the player last respawned. It is cleared once they have survived.
    returned: Option<Tick>,
}

#[derive(Clone, Serialize)]
struct Checkpoint {
    stage: Arc<Saved>,
    /// The index of the checkpoint zone that this state was saved for.
    checkpoint_zone: Option<usize>,
    /// The hardest trial that this state has passed.
    proven: Option<Trial>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
enum Trial {
    TimeToReact,
    SafeGround,
}

/// A saved stage, with its lazily computed hash.
struct Saved(Stage, OnceLock<u64>);

impl Serialize for Saved {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(*self.1.get_or_init(|| hash::of(&self.0)))
    }
}

impl Checkpoint {
    fn new(stage: Stage, checkpoint_zone: Option<usize>) -> Self {
        Self { stage: Saved(stage, OnceLock::new()).into(), checkpoint_zone, proven: None }
    }

    /// Saves the player and their load at rest, so that they do not respawn running toward whatever killed them.
    /// They respawn with full health.
    fn at_rest(mut stage: Stage, checkpoint_zone: Option<usize>) -> Self {
        if let Some(player) = player_of(&mut stage.actors) {
            stage.world.halt(&mut player.character);
            player.health = Health::full(player.health.max);
        }
        Self::new(stage, checkpoint_zone)
    }
}

impl Checkpoints {
    pub fn starting_at(stage: Stage) -> Self {
        Self { states: vec![Checkpoint::new(stage, None)], ..Self::default() }
    }
}

impl Simulation {
    /// Call it at the end of each tick, with the checkpoint zone that was activated in the tick, if any.
    pub(super) fn save_checkpoints(&mut self, checkpoint_zone: Option<usize>) {
        let (stage, Progress { checkpoints, tick, status, .. }) = (&self.stage, &mut self.progress);
        let (tick, is_playing) = (*tick, *status == PlayStatus::Playing);
        let is_safe_after = |wait: Seconds| {
            move |since: &mut Tick| is_playing && tick.0 >= since.0 + wait.last_tick().0 && stage.is_player_safe()
        };
        checkpoints.returned.take_if(is_safe_after(SURVIVAL_TIME));
        if checkpoint_zone.is_some() {
            checkpoints.states.push(Checkpoint::at_rest(stage.clone(), checkpoint_zone));
            checkpoints.spare_due = Some(tick);
        } else if checkpoints.spare_due.take_if(is_safe_after(SPARE_AFTER)).is_some() {
            let last = checkpoints.states.len() - 1;
            checkpoints
                .states
                .insert(last, Checkpoint::at_rest(stage.clone(), checkpoints.states[last].checkpoint_zone));
        }
    }

    /// Restores the latest state that can be survived, or else the start. Returns `false` if the mode saves no states.
    pub(super) fn restore_checkpoint(&mut self, assists: Assists) -> bool {
        let has_died_again =
            self.progress.status != PlayStatus::Playing && self.progress.checkpoints.returned.is_some();
        let trial = if has_died_again { Trial::SafeGround } else { Trial::TimeToReact };
        let mut states = std::mem::take(&mut self.progress.checkpoints).states;
        while let [.., before, last] = &mut states[..] {
            if last.proven >= Some(trial) || self.passes(trial, &last.stage.0, assists) {
                last.proven = last.proven.filter(|proven| *proven > trial).or(Some(trial));
                break;
            }
            // A checkpoint with no saved state left can be activated again.
            if let Some(index) = last.checkpoint_zone.filter(|_| last.checkpoint_zone != before.checkpoint_zone) {
                self.progress.reached.remove(&SceneObject { table: crate::parts::zone::TABLE.table, index });
            }
            states.pop();
        }
        let Some(last) = states.last() else { return false };
        (self.stage, self.progress.status) = (last.stage.0.clone(), PlayStatus::Playing);
        self.progress.checkpoints = Checkpoints { states, spare_due: None, returned: Some(self.progress.tick) };
        true
    }

    /// Whether the player survives `trial` when `stage` is simulated with no buttons held.
    fn passes(&self, trial: Trial, stage: &Stage, assists: Assists) -> bool {
        let progress = Progress { status: PlayStatus::Playing, ..self.progress.clone() };
        let mut sim = Simulation { scene: self.scene.clone(), stage: stage.clone(), progress };
        let mut idle = Input::default();
        idle.assists = assists;
        for tick in (1..=MAX_TRIAL_TIME.last_tick().0).map(Tick) {
            sim.advance(idle, Input::default(), Vec::new());
            let has_passed = match trial {
                Trial::TimeToReact => {
                    tick.end() >= REACTION_TIME && sim.player().is_none_or(|it| it.character.is_grounded())
                }
                Trial::SafeGround => tick.end() >= SURVIVAL_TIME && sim.stage.is_player_safe(),
            };
            if has_passed || sim.progress.status != PlayStatus::Playing {
                break;
            }
            sim.progress.tick = sim.progress.tick.next();
        }
        !matches!(sim.progress.status, PlayStatus::Dying { .. })
    }
}

impl Stage {
    fn is_player_safe(&self) -> bool {
        self.actors.first().is_some_and(|player| player.is_on_safe_ground(&self.world))
    }
}
