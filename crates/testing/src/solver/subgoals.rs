//! The level's own structure as sub-goals: each checkpoint that is reached and each switch that is turned on.

use surefoot_engine::parts::switch::{SwitchKind, SwitchView};
use surefoot_engine::sim::Simulation;

use super::{feet, player};

/// A plate that the player stands on is no achievement, since it goes off when they leave.
fn is_achieved(sim: &Simulation, switch: &SwitchView) -> bool {
    let apart = feet(sim) - switch.at;
    let is_under_player = apart.x.abs() < (switch.size.x + player(sim).tuning().size.x) / 2.0 && apart.y.abs() < 0.3;
    sim.stage.signals.is_on(switch.index) && !(switch.kind == SwitchKind::Plate && is_under_player)
}

pub(super) fn achieved(sim: &Simulation) -> usize {
    // A room forgets these when it is left, so counting them would hold the search back from every door.
    if sim.scene.scripts.has_doors() {
        return 0;
    }
    let switches = sim.stage.parts.switches.all().filter(|it| is_achieved(sim, it)).count();
    switches + sim.stage.parts.zones.checkpoints(&sim.progress)
}

/// The switches within `range` metres that are still to be turned on.
pub(super) fn pending(sim: &Simulation, range: f32) -> impl Iterator<Item = SwitchView<'_>> {
    let is_pending = move |it: &SwitchView| {
        it.kind != SwitchKind::Signal
            && (it.at - feet(sim)).norm() < range
            && !is_achieved(sim, it)
            && !sim.scene.without.switches.contains(&it.index)
    };
    sim.stage.parts.switches.all().filter(is_pending)
}
