//! Animates a character: its current frame, its squash and stretch, and the smoothing of its steps.

mod custom_sheet;

use nalgebra::Isometry2;
use surefoot_controller::JumpKind;
use surefoot_draw::colour::{CREAM, INK};
use surefoot_draw::{Canvas, Colour, Sprite, Viewport};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use crate::event::EventKind;
use crate::sim::{Actor, CharacterState, Hostility};

/// A jump in position under this many metres is smoothed, and a longer one is shown at once. Raising it makes short
/// teleports slide.
const MAX_SMOOTHED_STEP: f32 = 0.5;

/// Body widths covered in one cycle of the run animation. Lowering it makes the legs move faster.
const STRIDE: f32 = 4.0;

/// The speed of an air jump's somersault, in radians a second.
const SOMERSAULT_SPEED: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterSkin {
    Hoarder,
    Cat,
    Rat,
}

struct BuiltInSheet {
    folder: &'static str,
    run_frames: f32,
    /// The size of the collider that the art was drawn for, in metres.
    body: Vector,
    /// How far the art reaches below the feet, in metres.
    below: f32,
}

impl CharacterSkin {
    pub fn of(actor: &Actor) -> Self {
        let size = actor.character.tuning().size;
        match actor.hostility {
            Hostility::Hostile | Hostility::KnockedOut => Self::Rat,
            Hostility::Harmless if size.x >= size.y => Self::Cat,
            Hostility::Harmless => Self::Hoarder,
        }
    }

    fn sheet(self) -> BuiltInSheet {
        match self {
            Self::Hoarder => {
                BuiltInSheet { folder: "hoarder", run_frames: 8.0, body: Vector::new(0.8, 1.6), below: 0.1 }
            }
            Self::Rat => BuiltInSheet { folder: "rat", run_frames: 4.0, body: Vector::new(0.7, 0.5), below: 0.04 },
            Self::Cat => BuiltInSheet { folder: "cat", run_frames: 6.0, body: Vector::new(0.6, 0.45), below: 0.08 },
        }
    }
}

/// A pose that a game mode can show instead of the normal animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Stunned,
    Blasting,
}

/// A move that has a pose of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SpecialMove {
    Climbing,
    Sliding,
    Dashing,
    Carrying,
    Hauling,
    Swimming,
}

#[derive(Clone, Debug)]
pub struct CharacterSprite {
    special_move: Option<SpecialMove>,
    /// The lean toward the facing direction, in radians.
    lean: f32,
    /// The radians that remain of a somersault.
    tumble: f32,
    skin: CharacterSkin,
    size: Vector,
    before: Point,
    state: CharacterState,
    facing: f32,
    running: bool,
    stride: f32,
    age: f32,
    /// The sprite is squashed when this is positive, and stretched when it is negative.
    squash: f32,
    step_offset: Vector,
    /// The sprite sheet tags that suit the current state, and the value of `age` when they were chosen.
    animation: (&'static [&'static str], f32),
}

impl CharacterSprite {
    pub fn of(actor: &Actor) -> Self {
        Self::new(CharacterSkin::of(actor), actor.character.tuning().size, actor.character_state())
    }

    pub fn new(skin: CharacterSkin, size: Vector, state: CharacterState) -> Self {
        Self {
            special_move: None,
            lean: 0.0,
            tumble: 0.0,
            skin,
            size,
            before: state.at,
            state,
            facing: 1.0,
            running: false,
            stride: 0.0,
            age: 0.0,
            squash: 0.0,
            step_offset: Vector::zeros(),
            animation: (&[], 0.0),
        }
    }

    /// Updates the animation for one tick, including the actor's special moves.
    pub fn follow_actor(&mut self, actor: &Actor) {
        let (run, body) = (actor.run, &actor.character);
        let special_moves = [
            (SpecialMove::Dashing, body.is_dashing()),
            (SpecialMove::Climbing, body.is_climbing()),
            (SpecialMove::Sliding, body.is_wall_sliding()),
            (SpecialMove::Carrying, body.carried().is_some()),
            (SpecialMove::Hauling, body.held().is_some()),
            (SpecialMove::Swimming, body.is_swimming() && !body.is_grounded()),
        ];
        self.special_move = special_moves.into_iter().find_map(|(special_move, is_on)| is_on.then_some(special_move));
        self.size = body.tuning().size;
        self.follow(actor.character_state(), run);
        let lean = match self.special_move {
            Some(SpecialMove::Dashing) => 0.45,
            Some(SpecialMove::Hauling) => 0.22 * run * body.facing(),
            Some(SpecialMove::Swimming) => 0.1 + 0.45 * run.abs(),
            Some(SpecialMove::Carrying | SpecialMove::Sliding) => -0.08,
            Some(SpecialMove::Climbing) | None => 0.0,
        };
        self.facing = if self.special_move.is_some() { body.facing() } else { self.facing };
        self.lean += 0.25 * (lean - self.lean);
    }

    /// Updates the animation for one tick, in which the character's run input was `run`.
    pub fn follow(&mut self, state: CharacterState, run: f32) {
        let unexplained = state.at - self.state.at - (self.state.velocity + state.velocity) / 2.0 * DT;
        let is_cut = unexplained.norm() > MAX_SMOOTHED_STEP;
        let is_step = !is_cut
            && unexplained.norm() > 0.02
            && state.grounded == self.state.grounded
            && (state.velocity - self.state.velocity).norm() < 1.0;
        self.step_offset = (self.step_offset - if is_step { unexplained } else { Vector::zeros() }) * 0.78;
        self.before = if is_cut {
            state.at
        } else if is_step {
            self.state.at + unexplained
        } else {
            self.state.at
        };
        let heading =
            if run != 0.0 || state.grounded || self.skin == CharacterSkin::Hoarder { run } else { state.velocity.x };
        if heading.abs() > 0.1 {
            self.facing = heading.signum();
        }
        self.tumble = if state.grounded { 0.0 } else { (self.tumble - SOMERSAULT_SPEED * DT).max(0.0) };
        self.running = run != 0.0;
        self.stride += state.velocity.x.abs().clamp(2.5, 9.0) * DT / (STRIDE * self.size.x);
        self.squash *= 0.9;
        self.age += DT;
        self.state = state;
        self.follow_tags();
    }

    pub fn react(&mut self, kind: &EventKind) {
        match kind {
            EventKind::Jump { kind: JumpKind::Air, .. } => self.tumble = std::f32::consts::TAU,
            EventKind::Jump { .. } => self.squash = -0.22,
            EventKind::Land { speed } => self.squash = (speed / 55.0).min(0.32),
            _ => {}
        }
    }

    /// Where the feet are, `blend` of the way through the last tick.
    pub fn feet(&self, blend: f32) -> Point {
        self.before + (self.state.at - self.before) * blend
    }

    pub fn facing(&self) -> f32 {
        self.facing
    }

    fn frame(&self, mood: Option<Mood>) -> String {
        let beat = |rate: f32| (self.age * rate) as usize;
        match mood {
            Some(Mood::Stunned) => format!("stunned-{}", beat(6.0) % 2),
            Some(Mood::Blasting) if self.skin == CharacterSkin::Hoarder => "blast".into(),
            _ if self.skin == CharacterSkin::Rat => {
                format!("run-{}", (self.stride.fract() * 4.0) as usize * usize::from(self.running))
            }
            _ if self.special_move == Some(SpecialMove::Dashing) => "run-2".into(),
            _ if self.special_move == Some(SpecialMove::Swimming) => format!("run-{}", beat(7.0) % 6),
            _ if self.special_move == Some(SpecialMove::Climbing) => {
                ["run-1", "run-3", "run-5"][(self.state.at.y * 4.0).rem_euclid(3.0) as usize % 3].into()
            }
            _ if self.special_move == Some(SpecialMove::Sliding) || self.tumble > 0.0 => "land".into(),
            _ if !self.state.grounded => (if self.state.velocity.y > 0.0 { "rise" } else { "fall" }).into(),
            _ if self.squash > 0.1 => "land".into(),
            _ if self.running => format!("run-{}", (self.stride.fract() * self.skin.sheet().run_frames) as usize),
            _ if beat(8.0) % 29 == 28 => "idle-3".into(),
            _ => format!("idle-{}", [0, 1, 2, 1][beat(4.0) % 4]),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport, feet: Point, mood: Option<Mood>, tint: Colour) {
        let sheet = self.skin.sheet();
        let sprite = Sprite::named(&format!("{}/{}", sheet.folder, self.frame(mood)));
        let stretch = self
            .size
            .component_div(&sheet.body)
            .component_mul(&Vector::new(1.0 + 0.8 * self.squash, 1.0 - self.squash));
        let size = sprite.size().component_mul(&stretch);
        let centre = feet + self.step_offset + Vector::y() * (size.y / 2.0 - sheet.below * stretch.y);
        let pose = Isometry2::new(centre.coords, -self.facing * (self.lean - self.tumble));
        for behind in [3.0, 2.0, 1.0].into_iter().filter(|_| self.special_move == Some(SpecialMove::Dashing)) {
            let echo = Isometry2::translation(-self.facing * 0.4 * behind, 0.0) * pose;
            view.sprite(canvas, sprite, &echo, Vector::new(size.x * self.facing, size.y), tint.faded(0.4 / behind));
        }
        view.sprite(canvas, sprite, &pose, Vector::new(size.x * self.facing, size.y), tint);
        if self.skin == CharacterSkin::Hoarder {
            self.draw_arm(canvas, view, feet + self.step_offset);
        }
    }

    /// Draws the near arm, reaching for whatever the current move holds.
    fn draw_arm(&self, canvas: &mut Canvas, view: &Viewport, feet: Point) {
        let (elbow, hand) = match self.special_move {
            Some(SpecialMove::Carrying) => ([0.25, 0.42], [0.62, 0.42]),
            Some(SpecialMove::Hauling) => ([0.28, 0.48], [0.6, 0.44]),
            Some(SpecialMove::Sliding) => ([0.3, 0.6], [0.46, 0.78]),
            Some(SpecialMove::Climbing) => ([0.34, 0.62], [0.3, 0.84 + 0.08 * (self.state.at.y * 8.0).sin()]),
            Some(SpecialMove::Dashing | SpecialMove::Swimming) | None => return,
        };
        let place = |[x, y]: [f32; 2]| view.point(feet + Vector::new(x * self.facing, y).component_mul(&self.size));
        let (arm, width) = ([[0.08, 0.55], elbow, hand].map(place), 0.16 * self.size.x * view.scale);
        for (colours, rim) in [([INK; 2], 0.045 * view.scale), ([CREAM, HAND_COLOUR], 0.0)] {
            canvas.line(arm.into(), width + rim, colours[0]);
            canvas.disc(arm[2], 0.62 * width + rim / 2.0, colours[1]);
        }
    }
}

const HAND_COLOUR: Colour = Colour([0xf3, 0xbd, 0x9a, 255]);
