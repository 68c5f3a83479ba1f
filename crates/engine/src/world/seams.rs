//! Prevents ghost collisions: junk would otherwise catch on the hidden corners between flush fixed bodies.

use std::collections::BTreeMap;

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{Aabb, ActiveHooks, ColliderHandle, ColliderSet, QueryFilter};
use surefoot_physics::{Convex, Point, Vector, from_rapier, to_rapier};

use super::{Body, BodyId, GROUND, World};

/// Bodies up to this many metres out of line are flush, as they are to a character. Raising it smooths over real steps.
pub(super) const FLUSH: f32 = 0.005;
/// A contact within this many metres of a corner is on that corner. Raising it discards real contacts near seams.
const ON_CORNER: f32 = 0.02;
/// The cosine of about two degrees. Normals that are closer than this belong to the same face.
const SAME_FACE: f32 = 0.9994;
/// A seam is in use while a body is within this many metres of it. Lowering it lets fast junk reach a seam unseen.
const IN_USE_DISTANCE: f32 = 1.0;

const HOOKS: ActiveHooks = ActiveHooks::MODIFY_SOLVER_CONTACTS.union(ActiveHooks::FILTER_CONTACT_PAIRS);

/// The normals of a corner's two faces, each with whether the neighbour lies against it.
type Faces = [(Vector, bool); 2];

/// A corner of one convex subshape that touches another.
#[derive(Clone)]
struct Seam {
    at: Point,
    subshape: u32,
    neighbour: ColliderHandle,
    faces: Faces,
    /// The directions in which the neighbour's surface leaves the corner.
    onward: Vec<Vector>,
}

impl Seam {
    fn between(own: &Convex, corner: usize, other: &Convex) -> Option<(Faces, Vec<Vector>)> {
        let (points, count) = (own.points(), own.points().len());
        let at = points[corner];
        if other.distance_outside(at) > FLUSH {
            return None;
        }
        let faces = [(count - 1, -1.0), (1, 1.0)].map(|(step, winding)| {
            let along = (points[(corner + step) % count] - at).normalize();
            let normal = Vector::new(along.y, -along.x) * winding;
            (normal, other.distance_outside(at + along * 2.0 * FLUSH + normal * FLUSH) < 0.0)
        });
        let is_here = |(from, _, normal): &(Point, Point, Vector)| (at - from).dot(normal).abs() <= FLUSH;
        let ends = other.edges().filter(is_here).flat_map(|(from, to, _)| [(to, to - from), (from, from - to)]);
        Some((
            faces,
            ends.filter(|(end, way)| (end - at).dot(&way.normalize()) > FLUSH)
                .map(|(_, way)| way.normalize())
                .collect(),
        ))
    }

    /// Whether the neighbour's surface continues an exposed face, rather than rising from it as a wall.
    fn is_smooth(&self) -> bool {
        let continues = |face| !self.onward.is_empty() && self.onward.iter().all(|way| way.dot(face) < 0.9);
        self.faces.iter().any(|(face, is_covered)| !is_covered && continues(face))
    }

    /// Whether the combined surface has no face or corner here that could push along `normal`.
    fn hides(&self, normal: Vector) -> bool {
        let face = self.faces.iter().find(|(face, _)| face.dot(&normal) > SAME_FACE);
        face.map_or_else(|| self.onward.iter().any(|way| way.dot(&normal) > 0.02), |(_, is_covered)| *is_covered)
    }
}

#[derive(Clone, Default)]
pub(super) struct Seams(BTreeMap<BodyId, Vec<Seam>>);

impl World {
    /// rapier never reuses the contacts of a collider that has hooks. So while it reuses contacts, a body has its hooks
    /// only if one of its seams is in use.
    pub(super) fn update_seam_hooks(&mut self, reuses_contacts: bool) {
        for (id, seams) in self.seams.0.iter().filter(|(id, _)| !self.belts.contains_key(id)) {
            let Some(own) = self.entries.get(id).or(self.hidden.get(id)).map(|entry| entry.collider) else { continue };
            let is_in_use = |seam: &Seam| {
                let reach = to_rapier(Vector::repeat(IN_USE_DISTANCE));
                let around = Aabb::from_half_extents(to_rapier(seam.at.coords), reach);
                let mut near = self.physics.intersect_aabb_conservative(around, QueryFilter::new());
                near.any(|(_, other)| !other.collision_groups().memberships.contains(GROUND))
            };
            let is_needed = !reuses_contacts || seams.iter().filter(|seam| seam.is_smooth()).any(is_in_use);
            if self.physics.colliders[own].active_hooks().is_empty() == is_needed {
                self.physics.colliders[own].set_active_hooks(if is_needed { HOOKS } else { ActiveHooks::empty() });
            }
        }
    }

    /// Drops the seams of a fixed body that is about to move.
    pub(super) fn forget_seams(&mut self, id: BodyId, collider: ColliderHandle) {
        let is_fixed = self.physics.colliders[collider].parent().is_some_and(|it| self.physics.bodies[it].is_fixed());
        let has_any = || self.seams.has(id) || self.seams.0.values().flatten().any(|it| it.neighbour == collider);
        if is_fixed && has_any() {
            let Seams(all) = std::sync::Arc::make_mut(&mut self.seams);
            all.remove(&id);
            all.values_mut().for_each(|seams| seams.retain(|it| it.neighbour != collider));
        }
    }
}

impl Seams {
    /// Finds the seams between the current bodies, and enables the hooks of the colliders that have any.
    pub fn find(world: &mut World) -> Self {
        let is_ground = |body: &Body| body.is_fixed() && !body.def.material.one_way;
        let shapes: BTreeMap<BodyId, Vec<Convex>> =
            world.bodies().filter(is_ground).map(|it| (it.id, it.subshapes().collect())).collect();
        let mut all = BTreeMap::new();
        for (&id, own) in &shapes {
            let bounds = world.physics.colliders[world.entries[&id].collider].compute_aabb().loosened(FLUSH);
            let near = world.physics.intersect_aabb_conservative(bounds, QueryFilter::new());
            let mut near: Vec<_> =
                near.filter_map(|(collider, _)| Some((collider, shapes.get(&world.body_of(collider)?.id)?))).collect();
            near.sort_by_key(|(collider, _)| collider.into_raw_parts());
            let mut seams = Vec::new();
            for (shape, subshape) in own.iter().zip(0..) {
                let others = near.iter().flat_map(|(collider, shapes)| shapes.iter().map(|other| (*collider, other)));
                for (neighbour, other) in others.filter(|(_, other)| !std::ptr::eq(*other, shape)) {
                    seams.extend(shape.points().iter().enumerate().filter_map(|(corner, &at)| {
                        let (faces, onward) = Seam::between(shape, corner, other)?;
                        Some(Seam { at, subshape, neighbour, faces, onward })
                    }));
                }
            }
            // A corner that is wholly buried, or is in a concave angle, hides nothing that junk could reach.
            if seams.iter().any(Seam::is_smooth) {
                all.insert(id, seams);
            }
        }
        for id in all.keys() {
            let collider = &mut world.physics.colliders[world.entries[id].collider];
            collider.set_active_hooks(HOOKS);
        }
        Self(all)
    }

    pub fn has(&self, body: BodyId) -> bool {
        self.0.contains_key(&body)
    }

    fn of<'a>(&'a self, body: BodyId, colliders: &'a ColliderSet) -> impl Iterator<Item = &'a Seam> + Clone {
        self.0
            .get(&body)
            .into_iter()
            .flatten()
            .filter(|seam| colliders.get(seam.neighbour).is_some_and(|it| it.is_enabled()))
    }

    /// Returns `Some` if all of a subshape's contact `points`, which push along `normal`, are on hidden corners. The
    /// inner value is the normal of the exposed face there, if there is one.
    pub fn hide(
        &self,
        (body, subshape): (BodyId, u32),
        colliders: &ColliderSet,
        normal: Vector,
        points: impl Iterator<Item = Point>,
    ) -> Option<Option<Vector>> {
        let (seams, mut bare) = (self.of(body, colliders).filter(|seam| seam.subshape == subshape), None);
        for point in points {
            let seam = seams.clone().find(|seam| (seam.at - point).norm() < ON_CORNER && seam.hides(normal))?;
            bare = seam.faces.iter().find(|(_, is_covered)| !is_covered).map(|(face, _)| *face);
        }
        Some(bare)
    }

    /// Whether junk is only skimming along the surface toward this body. `apart` is the normal from the body to the
    /// junk.
    pub fn skims(
        &self,
        body: BodyId,
        colliders: &ColliderSet,
        junk: ColliderHandle,
        apart: Vector,
        travel: Vector,
    ) -> bool {
        let junk = &colliders[junk];
        let Some(shape) = junk.shape().as_support_map() else { return false };
        self.of(body, colliders).any(|seam| {
            let is_over = |&(face, is_covered): &(Vector, bool)| {
                let lowest = from_rapier(shape.support_point(junk.position(), to_rapier(-face)));
                let height = (lowest - seam.at.coords).dot(&face) + travel.dot(&face).min(0.0);
                !is_covered && face.dot(&apart) < 0.9 && height.abs() < FLUSH
            };
            seam.hides(apart) && seam.faces.iter().any(is_over)
        })
    }
}
