//! All of rapier's solver settings, tuned for heaps of junk under a platformer's gravity.

use rapier2d::prelude::{
    ColliderHandle, GenericJoint, ImpulseJointHandle, NarrowPhase, PhysicsWorld, RigidBody, RigidBodyHandle,
    SpringCoefficients, Vector,
};
use surefoot_controller::Character;
use surefoot_time::DT;

use super::contacts::PolygonContacts;
use super::{BodyDef, BodyKind, World};

/// Contact softness, with the frequency in hertz. rapier's default suits 60 Hz and Earth's gravity. With softer
/// contacts than these, a pile would sag and sway like a jelly.
pub(crate) const CONTACT_SOFTNESS: SpringCoefficients<f32> =
    SpringCoefficients { natural_frequency: 400.0, damping_ratio: 90.0 };

/// Joint softness. rapier's default corrects the whole error in each substep, so a stretched chain springs back and
/// rings for ever under a heavy load. More damping makes a bridge sag further.
const JOINT_SOFTNESS: SpringCoefficients<f32> = SpringCoefficients { natural_frequency: 400.0, damping_ratio: 5.0 };

/// More awake bodies than this are a crowd, which is solved with cheaper settings. Lowering it makes small heaps
/// tremble.
const CROWD_SIZE: usize = 200;

/// Extra substeps for jointed bodies. Fewer let joints stretch under a character, and more cost time.
const JOINT_SUBSTEPS: usize = 12;

/// Extra solver iterations for motors. Fewer let a motor creep under an off-centre load, and more cost time.
const MOTOR_ITERATIONS: usize = 16;

/// The mass ratio that the default substeps can bear. A greater ratio gets more substeps, by its square root. Raising
/// it lets heavy junk crush light junk, and lowering it costs time.
const EASY_MASS_RATIO: f32 = 14.0;
/// The cap on those extra substeps. Raising it bears greater mass ratios, but costs time.
const MAX_EXTRA_SUBSTEPS: f32 = 28.0;

/// A piece under this many times its own weight gets `MIN_PRESSED_FRICTION`. Lowering it adds friction to ordinary
/// stacks.
const PRESSED_WEIGHT_RATIO: f32 = 6.0;
/// That friction applies only below this sideways speed, in metres a second. Raising it brakes junk that is really
/// sliding.
const STILL_SPEED: f32 = 0.15;
/// The friction coefficient of a pressed piece. With none, the slightest tilt would squirt the piece out.
const MIN_PRESSED_FRICTION: f32 = 0.03;

/// How the whole world is solved in a step.
#[derive(Clone, Copy, Default, PartialEq)]
enum SolverMode {
    #[default]
    Normal,
    /// A character is pushing. This needs more stabilisation iterations, or correcting overlaps would make a row fly
    /// apart.
    Pushing,
    /// Many bodies are awake. A pair reuses its contacts until it has moved 5 cm, which saves most of the narrow phase
    /// in an avalanche. In a quiet heap the stale contacts would make junk tremble.
    Crowded,
}

/// A summary of the world's contents, which lets the solver skip checks that cannot apply.
#[derive(Clone, Default)]
pub(super) struct Workload {
    /// The lowest and highest mass of any junk that has been added.
    masses: Option<(f32, f32)>,
    /// Whether there has been a moving body, or one that bounces.
    has_energy_source: bool,
    mode: SolverMode,
}

impl Workload {
    pub fn add(&mut self, def: &BodyDef) {
        self.has_energy_source |= def.kind == BodyKind::Moving || def.material.bounce > 0.0;
        if def.kind == BodyKind::Junk {
            let (min, max) = self.masses.unwrap_or((def.mass, def.mass));
            self.masses = Some((min.min(def.mass), max.max(def.mass)));
        }
    }
}

pub(super) fn new_world(gravity: f32) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vector::NEG_Y * gravity;
    let parameters = &mut physics.integration_parameters;
    parameters.dt = DT;

    // Static contacts get the same softness, or junk would be kicked when its neighbour comes to rest.
    (parameters.contact_softness, parameters.static_contact_softness) = (CONTACT_SOFTNESS, CONTACT_SOFTNESS);
    parameters.normalized_contact_recycle_distance = 0.0;
    physics.narrow_phase =
        NarrowPhase::with_query_dispatcher(PolygonContacts { reach: parameters.prediction_distance() });
    physics
}

impl World {
    /// Adds a joint that gives a little, and does not spring back.
    pub(crate) fn add_joint(
        &mut self,
        first: RigidBodyHandle,
        second: RigidBodyHandle,
        joint: impl Into<GenericJoint>,
    ) -> ImpulseJointHandle {
        self.physics.insert_impulse_joint(first, second, GenericJoint { softness: JOINT_SOFTNESS, ..joint.into() })
    }

    /// Gives a jointed body its extra substeps.
    pub(crate) fn solve_as_jointed(&mut self, body: RigidBodyHandle) {
        self.physics.bodies[body].set_additional_solver_iterations(JOINT_SUBSTEPS);
    }

    pub(crate) fn solve_as_motorised(&mut self, body: RigidBodyHandle) {
        self.physics.bodies[body].set_additional_pgs_iterations(MOTOR_ITERATIONS);
    }

    /// Whether the last step was of a crowd of plain junk, which has nothing to jam in or to tunnel through.
    pub(super) fn is_plain_crowd(&self) -> bool {
        let Workload { mode, has_energy_source, .. } = self.workload;
        mode == SolverMode::Crowded && !has_energy_source && self.physics.impulse_joints.is_empty()
    }

    /// Call it before each step, once the characters have acted.
    pub(super) fn configure_solver(&mut self, characters: &[&Character]) {
        let mode = if self.physics.active_bodies().nth(CROWD_SIZE).is_some() {
            SolverMode::Crowded
        } else if characters.iter().any(|it| it.is_pushing()) {
            SolverMode::Pushing
        } else {
            SolverMode::Normal
        };
        if [mode, std::mem::replace(&mut self.workload.mode, mode)].contains(&SolverMode::Crowded) {
            self.update_seam_hooks(mode == SolverMode::Crowded);
        }
        // A push's extra iterations would go to the whole heap, and double the cost of a crowd's step.
        for character in characters.iter().filter(|it| mode == SolverMode::Crowded && !it.has_junk_inside()) {
            if let Some(body) = self.physics.bodies.get_mut(character.body()) {
                body.set_additional_pgs_iterations(0);
            }
        }
        let parameters = &mut self.physics.integration_parameters;
        parameters.num_internal_stabilization_iterations = if mode == SolverMode::Pushing { 10 } else { 1 };
        parameters.normalized_contact_recycle_distance = if mode == SolverMode::Crowded { 0.05 } else { 0.0 };
        self.support_light_pieces(
            characters,
            if mode == SolverMode::Crowded { EASY_MASS_RATIO } else { PRESSED_WEIGHT_RATIO },
        );
    }

    /// Adds substeps and friction, so that a light piece can bear one that is over `ratio` times its mass.
    fn support_light_pieces(&mut self, characters: &[&Character], ratio: f32) {
        let (physics, Some((min, max))) = (&*self.physics, self.workload.masses) else { return };
        let max = characters.iter().map(|character| character.tuning().mass).fold(max, f32::max);
        if max <= ratio * min {
            return;
        }
        let mass_of = |collider: ColliderHandle| {
            let body = physics.bodies.get(physics.colliders.get(collider)?.parent()?)?;
            body.is_dynamic().then(|| body.mass())
        };
        let needs = |(handle, body): (_, &RigidBody)| {
            let own = *body.colliders().first().filter(|_| body.is_dynamic() && body.mass() * ratio < max)?;
            let friction = self.body_of(own).filter(|piece| !piece.has_joint(self))?.def.material.friction;
            let (mut heaviest, mut load) = (0.0f32, 0.0);
            for pair in physics.contact_pairs_with(own) {
                heaviest = [pair.collider1, pair.collider2].into_iter().filter_map(mass_of).fold(heaviest, f32::max);
                load += pair.total_impulse().y.abs() / 2.0;
            }
            let extra = physics.integration_parameters.num_solver_iterations as f32
                * ((heaviest / body.mass() / EASY_MASS_RATIO).sqrt() - 1.0);
            let grips = load > PRESSED_WEIGHT_RATIO * body.mass() * physics.gravity.length() * DT
                && body.linvel().x.abs() < STILL_SPEED;
            Some((
                handle,
                own,
                extra.clamp(0.0, MAX_EXTRA_SUBSTEPS).ceil() as usize,
                friction.max(if grips { MIN_PRESSED_FRICTION } else { 0.0 }),
            ))
        };
        for (body, collider, extra, friction) in physics.active_bodies().filter_map(needs).collect::<Vec<_>>() {
            // Values are set only when they differ, because any write marks the body as modified.
            if self.physics.bodies[body].additional_solver_iterations() != extra {
                self.physics.bodies[body].set_additional_solver_iterations(extra);
            }
            if self.physics.colliders[collider].friction() != friction {
                self.physics.colliders[collider].set_friction(friction);
            }
        }
    }
}
