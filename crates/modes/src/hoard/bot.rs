//! The bot that plays Hoard. It sees what a player would see, and presses the same buttons.

use surefoot_controller::{Character, Tuning};
use surefoot_engine::world::World;
use surefoot_physics::Vector;

use super::dig::Dig;
use super::trap::{Confinement, ReachabilityGrid};
use super::{FallingPiece, Hoard, LootKind};

/// Ticks between choices of target. With fewer, the bot reacts sooner and costs more time.
const THINK_TICKS: u32 = 12;

/// Metres between candidate targets. A smaller spacing finds narrower ledges, but shortens the range of the search.
const SAMPLE_SPACING: f32 = 0.25;
/// Candidate targets on each side. With more, the bot looks further and each choice costs more.
const SAMPLES_PER_SIDE: u8 = 40;

/// Metres that the bot keeps from a falling piece. With more, it is hit less often but has fewer places to stand.
const DODGE_MARGIN: f32 = 0.3;

/// Ticks without progress before the bot grabs the junk in its way. With fewer, it digs where a jump would do.
const PATIENCE: u32 = 60;
/// The same delay in ticks when the bot is covered or confined. With more, it loses time from the countdown.
const PATIENCE_UNDER_JUNK: u32 = 15;

/// The buttons that the bot holds during one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BotButtons {
    pub left: bool,
    pub right: bool,
    pub down: bool,
    pub jump: bool,
    pub up: bool,
    pub grab: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClimberBot {
    ticks: u32,
    /// The x coordinate that the bot is heading for.
    target: f32,
    is_covered: bool,
    /// Consecutive ticks in which the bot has tried to run and hardly moved.
    stalled_ticks: u32,
    was_jumping: bool,
    dig: Option<Dig>,
    /// Ticks since the bot last made progress toward its target.
    blocked_ticks: u32,
    /// The x coordinate at which it last made progress.
    progress_x: f32,
}

/// Everything that the bot's decisions depend on.
#[derive(Clone, Copy)]
struct Observation<'a> {
    hoard: &'a Hoard,
    world: &'a World,
    player: &'a Character,
    tuning: &'a Tuning,
}

impl ClimberBot {
    pub fn play(&mut self, hoard: &Hoard, world: &World, player: &Character) -> BotButtons {
        let view = Observation { hoard, world, player, tuning: player.tuning() };
        if self.ticks.is_multiple_of(THINK_TICKS) {
            self.think(view);
        }
        self.ticks = self.ticks.wrapping_add(1);
        let (away, velocity) = (self.target - player.feet().x, player.velocity());
        let heading = if (away - 0.05 * velocity.x).abs() > 0.12 { away.signum() } else { 0.0 };
        self.stalled_ticks = if heading != 0.0 && velocity.x * heading < 1.0 { self.stalled_ticks + 1 } else { 0 };
        let is_hopeless = hoard.trap.countdown.is_some_and(|left| left < 4.0);
        let down = hoard.super_jumps > 0 && (is_hopeless || view.is_under_sky_high_loot());
        let has_moved = heading == 0.0 || (player.feet().x - self.progress_x).abs() > SAMPLE_SPACING;
        (self.blocked_ticks, self.progress_x) =
            if has_moved { (0, player.feet().x) } else { (self.blocked_ticks + 1, self.progress_x) };
        let is_confined = hoard.trap.confinement != Confinement::Free;
        let patience = if self.is_covered || is_confined { PATIENCE_UNDER_JUNK } else { PATIENCE };
        if self.dig.is_none() && !down && self.blocked_ticks > patience {
            self.dig = Dig::start(world, player, is_confined);
        }
        if let Some(buttons) = self.dig.as_mut().and_then(|dig| dig.play(player)) {
            (self.blocked_ticks, self.was_jumping) = (0, false);
            return buttons;
        }
        self.dig = None;
        let wants_up = down || self.stalled_ticks > 12 || is_confined || view.should_jump(heading, away.abs());
        let jump = if self.was_jumping {
            velocity.y > 0.5 && !player.is_grounded()
        } else {
            wants_up && (down || player.can_jump())
        };
        self.was_jumping = jump;
        BotButtons { left: heading < 0.0, right: heading > 0.0, down, jump, ..BotButtons::default() }
    }

    fn think(&mut self, view: Observation) {
        let (feet, size) = (view.player.feet(), view.tuning.size);
        self.is_covered = view.hoard.skyline.rest_height(feet.x, size.x / 2.0) > feet.y + size.y;
        self.target = if self.is_covered { self.way_out(view) } else { self.best_place(view) };
    }

    fn way_out(&self, view: Observation) -> f32 {
        let feet = view.player.feet();
        match ReachabilityGrid::build(view.world, &view.hoard.room, view.player, &[])
            .explore(view.tuning.jump_height)
            .opening
        {
            Some(opening) => opening.x + 0.4_f32.copysign(opening.x - feet.x),
            // With no way out in sight, the bot pushes left and right in turn.
            None => feet.x + if (self.ticks / 100).is_multiple_of(2) { 2.0 } else { -2.0 },
        }
    }

    /// Samples the surface in both directions, as far as it can be climbed, and returns the x with the best score.
    fn best_place(&self, view: Observation) -> f32 {
        let Observation { hoard, tuning, .. } = view;
        let feet = view.player.feet();
        let mut best = (f32::MIN, feet.x);
        for side in [-1.0, 1.0] {
            let (mut footing, mut risk) = (feet.y.max(view.rest_height(feet.x).min(feet.y + 0.3)), 0.0_f32);
            for distance in (0..SAMPLES_PER_SIDE).map(|sample| f32::from(sample) * SAMPLE_SPACING) {
                let x = feet.x + side * distance;
                let height = view.rest_height(x);
                if distance > 0.0
                    && (hoard.room.fit(x, tuning.size.x) != x || height > footing + 0.95 * tuning.jump_height)
                {
                    break;
                }
                // A jump can cross a dip, so the take-off height decays gradually.
                footing = height.max(footing - SAMPLE_SPACING);
                let arrival = distance / tuning.run_speed.max(0.1) * 1.3;
                risk = risk.max(view.danger(x, height, arrival - 0.15, arrival + 0.3));
                let hysteresis = if (x - self.target).abs() < 2.0 * SAMPLE_SPACING { 0.3 } else { 0.0 };
                let score = height + view.loot_near(x, height) + hysteresis
                    - 0.12 * distance
                    - 0.7 * risk
                    - view.danger(x, height, arrival - 0.15, arrival + 1.2);
                if score > best.0 {
                    best = (score, x);
                }
            }
        }
        best.1
    }
}

impl Observation<'_> {
    fn rest_height(&self, x: f32) -> f32 {
        self.hoard.skyline.rest_height(x, self.tuning.size.x - 0.2)
    }

    /// The penalty for the worst piece that would hit a player at `x`, between `from` and `to` seconds from now.
    fn danger(&self, x: f32, height: f32, from: f32, to: f32) -> f32 {
        let size = self.tuning.size;
        let is_threat = |fall: &&FallingPiece| {
            fall.threatens(x, size.x / 2.0 + DODGE_MARGIN, [height, height + size.y + 1.0], [from, to], self.world)
        };
        let threats = self.hoard.rain.falls.iter().filter(is_threat);
        threats.map(|fall| if fall.kind.stuns() { 9.0 } else { 4.0 + fall.kind.body.mass / 40.0 }).fold(0.0, f32::max)
    }

    fn loot_near(&self, x: f32, height: f32) -> f32 {
        let reach =
            height + self.tuning.size.y + self.tuning.jump_height * if self.hoard.super_jumps > 0 { 2.5 } else { 1.0 };
        let near = self.hoard.treasure.loot.iter().filter(|loot| (loot.at.x - x).abs() < 0.3 && loot.at.y < reach);
        let score = |kind| match kind {
            LootKind::Coin => 2.2,
            LootKind::Gem => 3.0,
            LootKind::Trophy => 5.0,
        };
        // Loot that is about to fade would break the streak.
        near.map(|loot| score(loot.kind) + 0.4 * loot.age).sum()
    }

    /// The height above the player's head of each piece of loot within `margin` metres to either side.
    fn loot_overhead(&self, margin: f32) -> impl Iterator<Item = f32> {
        let head = self.player.feet() + Vector::y() * self.tuning.size.y;
        self.hoard
            .treasure
            .loot
            .iter()
            .filter(move |loot| (loot.at.x - head.x).abs() < margin)
            .map(move |loot| loot.at.y - head.y)
    }

    fn is_under_sky_high_loot(&self) -> bool {
        let is_standing_still = self.player.is_grounded() && self.player.velocity().x.abs() < 1.0;
        is_standing_still && self.loot_overhead(0.4).any(|rise| rise > 1.7 * self.tuning.jump_height)
    }

    /// Whether there is a step or a hole just ahead, or loot just above.
    fn should_jump(&self, heading: f32, distance: f32) -> bool {
        let feet = self.player.feet();
        let rise = |ahead: f32| self.rest_height(feet.x + heading * ahead.min(distance)) - feet.y;
        let is_step = rise(0.7) > 0.3 && rise(0.0) < self.tuning.size.y;
        let is_hole = rise(0.4) < -0.6 && rise(2.2) > rise(0.4) + 0.5;
        is_step || is_hole || self.loot_overhead(0.9).any(|rise| (0.0..self.tuning.jump_height).contains(&rise))
    }
}
