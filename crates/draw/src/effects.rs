//! Dust, sparks and screen shake. They have their own random number generator, and never affect the simulation.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_physics::{Point, Vector};

use super::colour::CREAM;
use super::{Canvas, Colour, Viewport};

/// The most particles alive at once. Each costs a disc per frame, and new ones past the limit are dropped.
const MAX_PARTICLES: usize = 300;

/// The amplitude of the screen shake at full trauma, in metres. Raising it makes the level harder to read in a shake.
const MAX_SHAKE: f32 = 0.22;

#[derive(Clone, Debug)]
struct Particle {
    at: Point,
    velocity: Vector,
    gravity: f32,
    radius: f32,
    colour: Colour,
    age: f32,
    life: f32,
}

#[derive(Clone, Debug)]
pub struct Effects {
    /// Whether to turn off the shake, and emit a third of the particles.
    pub reduced_motion: bool,
    particles: Vec<Particle>,
    /// The shake's strength, from 0 to 1. It decays linearly, and the amplitude is its square, as in Bevy's example
    /// `examples/camera/2d_screen_shake.rs`.
    trauma: f32,
    clock: f32,
    rng: Pcg32,
}

impl Default for Effects {
    fn default() -> Self {
        Self { reduced_motion: false, particles: Vec::new(), trauma: 0.0, clock: 0.0, rng: Pcg32::seed_from_u64(0) }
    }
}

impl Effects {
    fn emit(&mut self, count: usize, mut particle: impl FnMut(&mut Pcg32) -> Particle) {
        let count = if self.reduced_motion { count / 3 } else { count }.min(MAX_PARTICLES - self.particles.len());
        self.particles.extend((0..count).map(|_| particle(&mut self.rng)));
    }

    /// Emits a puff of dust along the ground. `strength` is from 0 to 1.
    pub fn dust(&mut self, at: Point, strength: f32) {
        self.emit(2 + (strength * 8.0) as usize, |rng| {
            let side = rng.random_range(-1.0..1.0);
            Particle {
                at: at + Vector::new(side * 0.3, 0.05),
                velocity: Vector::new(side * (1.5 + 4.0 * strength), rng.random_range(0.2..1.2)),
                gravity: -1.0,
                radius: rng.random_range(0.07..0.13) * (1.0 + strength),
                colour: CREAM.faded(0.55),
                age: 0.0,
                life: rng.random_range(0.25..0.5),
            }
        });
    }

    /// Emits a slow billow of dust behind junk that moves at `velocity`. `strength` is from 0 to 1.
    pub fn cloud(&mut self, at: Point, velocity: Vector, strength: f32) {
        self.emit(3, |rng| Particle {
            at: at + Vector::new(rng.random_range(-0.6..0.6), rng.random_range(0.0..0.8)),
            velocity: velocity + Vector::new(rng.random_range(-2.0..2.0), rng.random_range(1.0..5.0)),
            gravity: -3.0,
            radius: rng.random_range(0.3..0.6) * (1.0 + strength),
            colour: CREAM.faded(0.13),
            age: 0.0,
            life: rng.random_range(0.7..1.3),
        });
    }

    /// Emits sparks in every direction, at up to about `speed` metres per second.
    pub fn burst(&mut self, at: Point, colour: Colour, count: usize, speed: f32) {
        self.emit(count, |rng| {
            let angle = rng.random_range(0.0..std::f32::consts::TAU);
            let velocity = Vector::new(angle.cos(), angle.sin() + 0.3) * speed * rng.random_range(0.4..1.0);
            Particle {
                at,
                velocity,
                gravity: 12.0,
                radius: rng.random_range(0.05..0.11),
                colour,
                age: 0.0,
                life: rng.random_range(0.3..0.7),
            }
        });
    }

    /// Shakes the screen, unless a stronger shake is under way. `strength` is from 0 to 1.
    pub fn shake(&mut self, strength: f32) {
        self.trauma = self.trauma.max(strength).min(1.0);
    }

    pub fn advance(&mut self, dt: f32) {
        self.clock += dt;
        self.trauma = (self.trauma - 2.2 * dt).max(0.0);
        self.particles.retain_mut(|particle| {
            particle.velocity = (particle.velocity - Vector::y() * particle.gravity * dt) * (-4.0 * dt).exp();
            particle.at += particle.velocity * dt;
            particle.age += dt;
            particle.age < particle.life
        });
    }

    /// The camera's displacement by the shake, in metres.
    pub fn offset(&self) -> Vector {
        let amplitude = if self.reduced_motion { 0.0 } else { MAX_SHAKE * self.trauma.powi(2) };
        Vector::new(0.6 * (self.clock * 71.0).sin(), (self.clock * 53.0).cos()) * amplitude
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport) {
        for particle in &self.particles {
            let remaining = 1.0 - (particle.age / particle.life).powi(2);
            canvas.disc(
                view.point(particle.at),
                particle.radius * view.scale * remaining,
                particle.colour.faded(0.4 + 0.6 * remaining),
            );
        }
    }
}
