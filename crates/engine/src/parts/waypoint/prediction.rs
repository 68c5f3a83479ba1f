//! The bot's rough idea of how the player runs and jumps. It never consults the simulation's future.

use surefoot_controller::Tuning;
use surefoot_physics::{Point, Span, Vector};
use surefoot_time::DT;

use super::surroundings::{Floor, Role, Shape, Surroundings};

/// The ticks in one step of a prediction. Lowering it predicts better, but costs time.
pub(super) const STEP_TICKS: u64 = 5;
pub(super) const STEP: f32 = STEP_TICKS as f32 * DT;

/// Metres by which the body is taken to be narrower on each side. Raising it makes the bot keep away from edges.
const INSET: f32 = 0.08;
/// Metres that the bot keeps from anything harmful. Raising it makes it refuse tighter gaps.
const CLEARANCE: f32 = 0.1;
/// Metres by which a floor may be further below and still be followed. Lowering it makes each bump a fall.
const FLOOR_SNAP: f32 = 0.3;
/// The steepest gradient that is expected to be walkable.
const MAX_GRADIENT: f32 = 1.1;
/// The fraction of a swimmer's height that is under water.
const DRAUGHT: f32 = 0.7;
/// The fraction of the launch speed below which a held jump hangs.
const APEX_BAND: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Controls {
    pub run: i8,
    pub jump: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    pub time: f32,
    pub feet: Point,
    pub velocity: Vector,
    /// The last floor.
    pub floor: Floor,
    /// The sideways speed that the last floor gave, which lasts through a jump.
    pub carry: f32,
    /// The direction of the wall that stopped the last step, or 0.
    pub wall: f32,
    /// The height of the last floor.
    pub floor_height: f32,
    /// Seconds since the feet were last on a floor.
    pub air_time: f32,
    pub is_swimming: bool,
    pub is_dead: bool,
    /// Seconds for which jump has been held, if it is.
    pub jump_held: Option<f32>,
    /// Whether the press that is held has already made a jump.
    pub has_jumped: bool,
}

/// What a prediction depends on.
pub(super) struct Model {
    pub surroundings: Surroundings,
    pub tuning: Tuning,
    pub gravity: f32,
    pub drops_through: bool,
}

impl Prediction {
    pub fn is_grounded(&self) -> bool {
        self.air_time == 0.0
    }

    pub fn step(&mut self, controls: Controls, model: &Model) {
        self.time += STEP;
        self.steer(controls, model);
        let rise = self.jump_and_fall(controls, model);
        let x = self.feet.x + self.velocity.x * STEP;
        self.wall = 0.0;
        if !self.try_move(x, rise, true, model) {
            (self.wall, self.velocity.x) = (self.velocity.x.signum(), self.floor.velocity.x);
            if !self.try_move(self.feet.x + self.floor.velocity.x * STEP, rise, true, model) {
                self.try_move(self.feet.x, rise, false, model);
            }
        }
    }

    fn steer(&mut self, controls: Controls, Model { tuning, .. }: &Model) {
        let speed = if self.is_swimming { tuning.swim_speed } else { tuning.run_speed };
        let control = if self.is_grounded() { 1.0 } else { tuning.air_control };
        let max_change = control * tuning.run_speed / tuning.run_up_time.max(DT) * STEP;
        self.carry = if self.is_grounded() { self.floor.carry(controls.run) } else { self.carry };
        let is_lost = self.floor.is_light && self.carry * f32::from(controls.run) > 0.0;
        let wanted = if is_lost { 0.0 } else { self.carry } + f32::from(controls.run) * speed;
        self.velocity.x += (wanted - self.velocity.x).clamp(-max_change, max_change);
    }

    /// Returns how far the feet would rise in this step.
    fn jump_and_fall(&mut self, controls: Controls, &Model { ref tuning, gravity, .. }: &Model) -> f32 {
        let (launch, lift) = ((2.0 * gravity * tuning.jump_height).sqrt(), self.floor.velocity.y.max(0.0));
        let lift = if self.floor.is_light { 0.0 } else { lift };
        if !controls.jump && self.has_jumped && self.velocity.y > lift {
            self.velocity.y = lift + (self.velocity.y - lift) * tuning.jump_cut;
        }
        self.jump_held = controls.jump.then(|| self.jump_held.map_or(0.0, |held| held + STEP));
        self.has_jumped &= controls.jump;
        let is_pressed = !self.has_jumped && self.jump_held.is_some_and(|held| held <= tuning.jump_buffer);
        let has_floor = self.air_time <= tuning.coyote_time;
        if let Some(height) = self.floor.launch.filter(|_| self.is_grounded()) {
            (self.velocity.y, self.air_time, self.has_jumped) = ((2.0 * gravity * height).sqrt(), f32::MAX, false);
        } else if is_pressed && (has_floor || tuning.wall_jump && self.wall != 0.0) {
            self.velocity.x = if has_floor { self.velocity.x } else { -self.wall * tuning.run_speed };
            // The launch is a little slower than the height alone needs, since the hang at the apex adds to it.
            (self.velocity.y, self.air_time, self.has_jumped) = (lift + 0.98 * launch, f32::MAX, true);
        }
        if self.is_grounded() {
            return self.floor.velocity.y * STEP;
        }
        let (before, hangs) = (self.velocity.y, self.has_jumped && self.velocity.y.abs() < APEX_BAND * launch);
        let pull = gravity * if hangs { tuning.apex_gravity } else { 1.0 };
        self.velocity.y = (before - pull * STEP).max(-tuning.max_fall_speed);
        before.midpoint(self.velocity.y) * STEP
    }

    /// Moves to `x`, and up by `rise` or as far as floors and ceilings allow. Returns `false` if a wall stopped it.
    fn try_move(&mut self, x: f32, rise: f32, stops_at_walls: bool, model: &Model) -> bool {
        let (tuning, from) = (&model.tuning, self.feet.y);
        let (span, height) = (Span::around(x, tuning.size.x / 2.0 - INSET), tuning.size.y);
        let (to, snap) = (from + rise, if self.is_grounded() { FLOOR_SNAP } else { 0.0 });
        let (mut floor, mut ceiling) = (None::<(f32, Floor, Role)>, f32::MAX);
        let mut harm = None::<[f32; 2]>;
        for slice in model.surroundings.slices(span, [from.min(to) - FLOOR_SNAP, from.max(to) + height], self.time) {
            let (role, velocity) = (slice.shape.role, slice.shape.floor.velocity);
            let top = if role == Role::Water { slice.top - DRAUGHT * height } else { slice.top };
            let slope = if slice.gradient.abs() < MAX_GRADIENT { slice.gradient.abs() } else { 0.0 };
            let reach = tuning.step_height + slope * (x - self.feet.x).abs() + velocity.y.max(0.0) * STEP;
            let is_floor = match role {
                Role::Harmful => {
                    let [low, high] = [slice.bottom() - CLEARANCE - height, top + CLEARANCE];
                    harm = harm.filter(|[low, high]| (low..high).contains(&&to)).or(Some([low, high]));
                    false
                }
                Role::Water => slice.bottom() < from + height / 2.0,
                Role::OneWay => top <= from + reach && !model.drops_through,
                Role::Solid if top <= from.max(to) + reach => true,
                Role::Solid => {
                    let bottom = slice.bottom();
                    if bottom > from + height - FLOOR_SNAP {
                        ceiling = ceiling.min(bottom - height);
                    } else if stops_at_walls && self.is_heading_into(slice.shape, x, model) {
                        return false;
                    }
                    // A piece that overlaps only the feet has shifted under them, and will be stood on.
                    top < from + 2.0 * FLOOR_SNAP
                }
            };
            if is_floor && floor.is_none_or(|(highest, ..)| top > highest) {
                floor = Some((top, slice.shape.floor, role));
            }
        }
        if to > ceiling {
            self.velocity.y = self.velocity.y.min(0.0);
        }
        self.feet = Point::new(x, to.min(ceiling.max(from)));
        let is_falling = |velocity: Vector| self.is_grounded() || self.velocity.y <= velocity.y;
        match floor.filter(|&(top, floor, _)| top >= self.feet.y - snap && is_falling(floor.velocity)) {
            Some((top, floor, role)) => {
                (self.feet.y, self.floor_height, self.air_time) = (top, top, 0.0);
                (self.velocity.y, self.floor, self.is_swimming) = (floor.velocity.y, floor, role == Role::Water);
            }
            None => (self.air_time, self.is_swimming) = (self.air_time + STEP, false),
        }
        self.is_dead |= harm.is_some_and(|[low, high]| (low..high).contains(&self.feet.y));
        true
    }

    /// Whether a move to `x` goes further into a shape. The player can always leave one that they already overlap.
    fn is_heading_into(&self, shape: &Shape, x: f32, model: &Model) -> bool {
        // Junk is taken to move with the floor.
        let advance = x - self.feet.x - if shape.floor.is_fixed { 0.0 } else { self.floor.velocity.x * STEP };
        let heading = advance.signum();
        let toe = Span::around(x + heading * (model.tuning.size.x / 2.0 - INSET) / 2.0, model.tuning.size.x / 4.0);
        advance.abs() > 1e-3 && shape.reaches_into(toe, self.time)
    }
}
