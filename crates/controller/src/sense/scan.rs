//! Gathers the colliders near a character as convex pieces, in metres from its feet.

use std::collections::BTreeSet;

use rapier2d::prelude::{
    ActiveHooks, Collider, ColliderHandle, ContactManifold, PhysicsWorld, QueryFilter, RigidBody, RigidBodyHandle,
    RigidBodyType, SolverFlags,
};
use surefoot_physics::{Convex, LocalFrame, Point, Span, SubshapeId, TopPoint, Vector, for_each_subshape};

use super::support::{SupportCache, SupportSearch, joined_bodies};
use crate::hull::Hull;
use crate::surface::{Surface, Surfaces};
use crate::tolerance::LINEAR_SLOP;

/// The type of a piece's body. A collider with no body counts as fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BodyType {
    Fixed,
    Kinematic,
    Dynamic { mass: f32, joints: usize },
}

impl BodyType {
    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Dynamic { .. })
    }

    pub fn is_lighter_than(self, own_mass: f32) -> bool {
        matches!(self, Self::Dynamic { mass, joints: 0 } if mass < own_mass)
    }
}

/// The velocity field of a rigid body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    at_origin: Vector,
    spin: f32,
}

impl Motion {
    pub fn of(body: &RigidBody, frame: &LocalFrame, dt: f32) -> Self {
        let (now, next) = (body.position(), body.next_position());
        // A position-based kinematic body has no velocity until the step computes one.
        let placed = body.body_type() == RigidBodyType::KinematicPositionBased && now != next;
        let (centre, velocity, spin) = if placed {
            let turn = (next.rotation * now.rotation.inverse()).angle();
            (now.translation, (next.translation - now.translation) / dt, turn / dt)
        } else {
            (body.center_of_mass(), body.linvel(), body.angvel())
        };
        let about_centre = Self { at_origin: frame.space.vector_in(velocity), spin: frame.space.spin_in(spin) };
        Self { at_origin: about_centre.at(-frame.point_in(centre)), ..about_centre }
    }

    pub fn at(&self, point: Point) -> Vector {
        self.at_origin + Vector::new(-point.y, point.x) * self.spin
    }
}

/// One convex part of a nearby collider.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub id: SubshapeId,
    pub body: Option<RigidBodyHandle>,
    pub shape: Convex,
    /// The centre, if the piece is a ball. Its `shape` is then only an approximation.
    pub ball_centre: Option<Point>,
    /// The span of the piece's top that is flat enough to walk on.
    pub walkable_span: Span,
    pub surface: Surface,
    pub body_type: BodyType,
    pub motion: Motion,
    /// The rightward speed of the piece's top as a conveyor belt, in addition to `motion`.
    pub belt: f32,
    /// The motion of the root of the piece's support chain, or `None` if the piece is in the air.
    pub root: Option<Motion>,
}

impl Piece {
    pub fn is_supported(&self) -> bool {
        self.root.is_some()
    }

    pub fn is_one_way(&self) -> bool {
        self.surface == Surface::OneWay
    }

    /// Whether the piece is too light to carry, throw or shove a character of this mass.
    pub fn is_lighter_than(&self, own_mass: f32) -> bool {
        self.surface != Surface::AlwaysGround && self.body_type.is_lighter_than(own_mass)
    }

    pub fn walkable_top(&self, sole: Span) -> Option<TopPoint> {
        self.shape.top(sole.overlap(self.walkable_span)?)
    }

    /// The point of the body that the piece would touch if it came straight along `normal`.
    pub fn point_facing(&self, hull: &Hull, normal: Vector) -> Point {
        let corner = self.shape.points().iter().max_by(|a, b| a.coords.dot(&normal).total_cmp(&b.coords.dot(&normal)));
        hull.body.support_point(-normal, corner.copied().unwrap_or_default(), LINEAR_SLOP)
    }

    pub fn velocity_facing(&self, hull: &Hull, normal: Vector) -> Vector {
        self.motion.at(self.point_facing(hull, normal))
    }
}

pub(crate) struct Scanner<'a> {
    pub world: &'a PhysicsWorld,
    pub frame: LocalFrame,
    pub hull: &'a Hull,
    pub surfaces: &'a Surfaces,
    pub support_cache: &'a SupportCache,
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
}

impl Scanner<'_> {
    /// Every solid piece within `margin` of the body, in a deterministic order, and the contacts that support them.
    pub fn solids_within(&self, margin: f32) -> (Vec<Piece>, SupportCache) {
        let Some(own) = self.world.colliders.get(self.collider) else {
            return Default::default();
        };
        let is_solid = |handle, collider: &Collider| {
            own.solver_groups().test(collider.solver_groups())
                && !self.surfaces.collision_exceptions.contains(&handle)
                && !self.is_filtered_out(own, handle, collider)
                && !collider.parent().is_some_and(|body| self.is_joined_without_contacts(body))
        };
        self.pieces(margin, QueryFilter::new().exclude_sensors().groups(own.collision_groups()), is_solid)
    }

    /// Whether the host's filter rejected this pair. The filter cannot be called from here, but a rejected pair has no
    /// manifold to solve.
    fn is_filtered_out(&self, own: &Collider, handle: ColliderHandle, other: &Collider) -> bool {
        let is_solved =
            |manifold: &ContactManifold| manifold.data.solver_flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES);
        (own.active_hooks() | other.active_hooks()).contains(ActiveHooks::FILTER_CONTACT_PAIRS)
            && self
                .world
                .contact_pair(self.collider, handle)
                .is_some_and(|pair| !pair.manifolds().iter().any(is_solved))
    }

    fn is_joined_without_contacts(&self, other: RigidBodyHandle) -> bool {
        let mut joints = self.world.impulse_joints.joints_between(self.body, other);
        let link = self.world.multibody_joints.joint_between(self.body, other);
        joints.any(|(_, joint)| !joint.data.contacts_enabled)
            || link.is_some_and(|(.., link)| !link.joint.data.contacts_enabled)
    }

    /// Every climbable piece within `margin` of the body, whether solid or not.
    pub fn climbables_within(&self, margin: f32) -> Vec<Piece> {
        let is_climbable = |handle, _: &Collider| self.surfaces.of(handle) == Surface::Climbable;
        if self.surfaces.has_climbable { self.pieces(margin, QueryFilter::new(), is_climbable).0 } else { Vec::new() }
    }

    fn pieces(
        &self,
        margin: f32,
        filter: QueryFilter,
        counts: impl Fn(ColliderHandle, &Collider) -> bool,
    ) -> (Vec<Piece>, SupportCache) {
        let (world, frame, hull) = (self.world, &self.frame, self.hull);
        let reach = hull.half_width + margin;
        let bounds = frame.bounds_out(Point::new(-reach, -margin), Point::new(reach, hull.height + margin));
        let filter = filter.exclude_rigid_body(self.body);
        let motion_of = |body: Option<RigidBodyHandle>| {
            let body = body.and_then(|body| world.bodies.get(body)).filter(|body| !body.is_fixed());
            body.map_or_else(Motion::default, |body| Motion::of(body, frame, world.integration_parameters.dt))
        };
        let mut supports = SupportSearch::new(self);
        let mut nearby = Vec::with_capacity(16);
        nearby.extend(world.intersect_aabb_conservative(bounds, filter));
        nearby.retain(|(handle, collider)| collider.is_enabled() && counts(*handle, collider));
        nearby.sort_by_key(|(handle, _)| handle.into_raw_parts());

        let mut pieces = Vec::with_capacity(nearby.len());
        for (handle, collider) in nearby {
            let body = collider.parent();
            let (body_type, motion) = (self.body_type(body), motion_of(body));
            let root = body.map_or(Some(None), |body| supports.root(body)).map(motion_of);
            for_each_subshape(collider, &bounds, frame, |index, shape| {
                let id = SubshapeId { collider: handle, index };
                let walkable_span = shape.walkable_span(hull.min_floor_normal_y);
                pieces.push(Piece {
                    id,
                    body,
                    shape,
                    ball_centre: collider.shape().as_ball().map(|_| frame.point_in(collider.translation())),
                    walkable_span,
                    surface: self.surfaces.of(handle),
                    body_type,
                    motion,
                    belt: self.surfaces.belts.get(&handle.into_raw_parts()).copied().unwrap_or(0.0),
                    root,
                });
            });
        }
        (pieces, supports.support_cache)
    }

    /// The number of bodies that are jointed to `body`. Two joints to one body count once.
    fn count_joined(&self, body: RigidBodyHandle) -> usize {
        let mut seen = BTreeSet::new();
        joined_bodies(self.world, body).filter(|other| seen.insert(other.into_raw_parts())).count()
    }

    fn body_type(&self, handle: Option<RigidBodyHandle>) -> BodyType {
        match handle.and_then(|handle| Some((handle, self.world.bodies.get(handle)?))) {
            Some((handle, body)) if body.is_dynamic() => {
                BodyType::Dynamic { mass: body.mass(), joints: self.count_joined(handle) }
            }
            Some((_, body)) if body.is_kinematic() => BodyType::Kinematic,
            _ => BodyType::Fixed,
        }
    }
}
