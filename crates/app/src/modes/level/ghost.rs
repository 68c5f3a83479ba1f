//! The ghost of a level's best run. It stores positions and not input, so a change to the physics cannot make it
//! diverge.

use surefoot_draw::Canvas;
use surefoot_draw::colour::WHITE;
use surefoot_engine::sim::{CharacterState, Simulation};
use surefoot_engine::view::character_sprite::{CharacterSkin, CharacterSprite};
use surefoot_physics::{Point, Vector};
use surefoot_time::{DT, Tick};

use crate::saves::{GHOST_INTERVAL, GhostTrack};
use crate::session::Session;

/// Metres between samples beyond which the step is a respawn, and is not interpolated. Lowering it makes fast moves
/// jerky.
const MAX_STEP: f32 = 2.5;
/// The speed, in m/s, below which the ghost is drawn standing. Lowering it makes a drifting ghost run on the spot.
const MIN_RUN_SPEED: f32 = 0.5;
/// The ghost's opacity, from 0 to 1.
const OPACITY: f32 = 0.4;

fn reading_at(track: &GhostTrack, tick: Tick) -> Option<CharacterState> {
    let (index, fraction) =
        (tick.0 as usize / GHOST_INTERVAL, (tick.0 as usize % GHOST_INTERVAL) as f32 / GHOST_INTERVAL as f32);
    let ends = track.get(index..index + 2)?;
    let [from, to] = [ends[0], ends[1]].map(|(x, y, _)| Point::new(x as f32, y as f32) / 100.0);
    let step = Some(to - from).filter(|step| step.norm() < MAX_STEP).unwrap_or_else(Vector::zeros);
    let velocity = step / (GHOST_INTERVAL as f32 * DT);
    Some(CharacterState { at: from + step * fraction, velocity, grounded: ends[0].2, ..CharacterState::default() })
}

pub(super) struct Ghost {
    track: GhostTrack,
    sprite: CharacterSprite,
    tick: Tick,
}

impl Ghost {
    pub fn new(track: GhostTrack, sim: &Simulation) -> Option<Self> {
        let (player, tick) = (sim.player()?, sim.tick());
        let sprite =
            CharacterSprite::new(CharacterSkin::of(player), player.character.tuning().size, reading_at(&track, tick)?);
        Some(Self { track, sprite, tick })
    }

    pub fn draw(&mut self, canvas: &mut Canvas, session: &Session) {
        while self.tick < session.sim.tick() {
            let Some(reading) = reading_at(&self.track, self.tick.next()) else { return };
            let run = if reading.velocity.x.abs() > MIN_RUN_SPEED { reading.velocity.x.signum() } else { 0.0 };
            self.sprite.follow(reading, run);
            self.tick = self.tick.next();
        }
        let (view, feet) = (session.presenter.view(canvas.size), self.sprite.feet(session.blend()));
        let sheet = session.scene.art.sheet(surefoot_engine::PLAYER);
        self.sprite.draw_as(sheet, canvas, &view, feet, None, WHITE.faded(OPACITY));
    }
}

#[cfg(test)]
mod tests {
    use surefoot_engine::sim::InputSource;
    use surefoot_modes::LOADER;

    use super::*;
    use crate::editor::Timeline;

    #[test]
    fn a_ghost_keeps_to_its_run_and_does_not_fly_back_from_a_death() {
        let scene =
            "player = {}\nbody = [{ at = [0, -0.5], size = [60, 1] }]\nzone = [{ kind = 'hazard', at = [9, 0.2] }]
            input = [{ hold = 'right', at = 0, for = 3 }, { hold = 'jump', at = 0.2, for = 0.5 }]";
        let mut sim = Simulation::new(LOADER.parse_text(scene).unwrap().into()).unwrap();
        let (mut timeline, mut input_source) = (Timeline::new(&sim), InputSource::recorded_input(&sim));
        for _ in 0..300 {
            let input = input_source.input(&sim);
            timeline.step(&mut sim, input);
        }
        assert_eq!(sim.progress.deaths, 1);
        let track = timeline.ghost_track().unwrap();
        for tick in 0..300_usize {
            let ghost = reading_at(&track, Tick(tick as u64)).unwrap().at;
            let lately = &timeline.samples[tick.saturating_sub(GHOST_INTERVAL)..=tick];
            assert!(lately.iter().any(|sample| (sample.reading.at - ghost).norm() < 0.2), "tick {tick}");
        }
        assert!(reading_at(&track, Tick(300)).is_none());
    }
}
