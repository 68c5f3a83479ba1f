//! Animates a character: which frame it shows, its squash and stretch, and its glide over lips.

use nalgebra::Isometry2;

use crate::draw::{Canvas, Colour, Sprite, View};
use crate::physics::{Point, Vector};
use crate::sim::{EventKind, Reading};
use crate::time::DT;

/// A move that its velocity does not explain is smoothed if it is shorter than this, and a cut if not.
const LONGEST_GLIDE: f32 = 0.5;

/// Body widths covered in one cycle of the run.
const STRIDE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Costume {
    Hoarder,
    Cat,
}

struct Sheet {
    folder: &'static str,
    run_frames: f32,
    /// The collider that the art was drawn for, and how far the art reaches below its feet.
    body: Vector,
    below: f32,
}

impl Costume {
    pub fn for_size(size: Vector) -> Self {
        if size.x >= size.y { Self::Cat } else { Self::Hoarder }
    }

    fn sheet(self) -> Sheet {
        match self {
            Self::Hoarder => Sheet { folder: "hoarder", run_frames: 8.0, body: Vector::new(0.8, 1.6), below: 0.1 },
            Self::Cat => Sheet { folder: "cat", run_frames: 6.0, body: Vector::new(0.6, 0.45), below: 0.08 },
        }
    }
}

/// A look that a game's rules can put in place of the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Stunned,
    Blasting,
}

#[derive(Clone, Debug)]
pub(crate) struct Puppet {
    costume: Costume,
    size: Vector,
    before: Point,
    state: Reading,
    facing: f32,
    running: bool,
    stride: f32,
    age: f32,
    /// Above 0 it is squashed, and below 0 stretched.
    squash: f32,
    glide: Vector,
}

impl Puppet {
    pub fn new(size: Vector, state: Reading) -> Self {
        let costume = Costume::for_size(size);
        Self {
            costume,
            size,
            before: state.at,
            state,
            facing: 1.0,
            running: false,
            stride: 0.0,
            age: 0.0,
            squash: 0.0,
            glide: Vector::zeros(),
        }
    }

    /// Follows one tick, in which the character tried to `run` this way.
    pub fn follow(&mut self, state: Reading, run: f32) {
        let unexplained = state.at - self.state.at - (self.state.velocity + state.velocity) / 2.0 * DT;
        let is_cut = unexplained.norm() > LONGEST_GLIDE;
        let is_step = !is_cut
            && unexplained.norm() > 0.02
            && state.grounded == self.state.grounded
            && (state.velocity - self.state.velocity).norm() < 1.0;
        self.glide = (self.glide - if is_step { unexplained } else { Vector::zeros() }) * 0.78;
        self.before = if is_cut {
            state.at
        } else if is_step {
            self.state.at + unexplained
        } else {
            self.state.at
        };
        let heading =
            if run != 0.0 || state.grounded || self.costume == Costume::Hoarder { run } else { state.velocity.x };
        if heading.abs() > 0.1 {
            self.facing = heading.signum();
        }
        self.running = run != 0.0;
        self.stride += state.velocity.x.abs().clamp(2.5, 9.0) * DT / (STRIDE * self.size.x);
        self.squash *= 0.9;
        self.age += DT;
        self.state = state;
    }

    pub fn react(&mut self, kind: &EventKind) {
        match kind {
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
            Some(Mood::Blasting) if self.costume == Costume::Hoarder => "blast".into(),
            _ if !self.state.grounded => (if self.state.velocity.y > 0.0 { "rise" } else { "fall" }).into(),
            _ if self.squash > 0.1 => "land".into(),
            _ if self.running => format!("run-{}", (self.stride.fract() * self.costume.sheet().run_frames) as usize),
            _ if beat(8.0) % 29 == 28 => "idle-3".into(),
            _ => format!("idle-{}", [0, 1, 2, 1][beat(4.0) % 4]),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View, feet: Point, mood: Option<Mood>, tint: Colour) {
        let sheet = self.costume.sheet();
        let sprite = Sprite::named(&format!("{}/{}", sheet.folder, self.frame(mood)));
        let stretch = self
            .size
            .component_div(&sheet.body)
            .component_mul(&Vector::new(1.0 + 0.8 * self.squash, 1.0 - self.squash));
        let size = sprite.size().component_mul(&stretch);
        let centre = feet + self.glide + Vector::y() * (size.y / 2.0 - sheet.below * stretch.y);
        view.sprite(
            canvas,
            sprite,
            &Isometry2::translation(centre.x, centre.y),
            Vector::new(size.x * self.facing, size.y),
            tint,
        );
    }
}
