//! The forces that water and wind put on junk.

use std::collections::BTreeMap;

use nalgebra::Isometry2;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use surefoot_draw::clip;
use surefoot_physics::{Point, Vector, from_rapier, outline, to_rapier};
use surefoot_time::DT;

use super::{Body, BodyId, World};

/// The rate, per second, at which water would stop a body of its own density. Lowering it lets junk bob for longer, and
/// raising it makes water feel like syrup.
const DRAG: f32 = 4.0;

/// The same rate for spin. Lowering it lets a raft rock for longer.
const SPIN_DRAG: f32 = 8.0;

/// A rectangle of water or wind.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub pose: Isometry2<f32>,
    pub size: Vector,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FieldKind {
    /// The density is in kilograms a square metre, and `flow` is the water's velocity.
    Water {
        density: f32,
        flow: Vector,
    },
    Wind {
        acceleration: Vector,
    },
}

#[derive(Clone, Default)]
pub(super) struct Fields {
    all: Vec<Field>,
    /// Whether the fields differ from those of the last step, which disturbs all the junk that is in them.
    have_changed: bool,
    /// The bodies that were given a force in the last step.
    forced: Vec<RigidBodyHandle>,
    /// The junk that water held up in the last step.
    afloat: Vec<ColliderHandle>,
}

/// What the fields do to one body, summed over those that it is in.
#[derive(Default)]
struct Exposure {
    /// The area that is in water, in square metres.
    wet_area: f32,
    /// The kilograms of water that the body displaces.
    displaced: f32,
    /// That mass times the position of its centre, and times the water's velocity.
    moment: Vector,
    momentum: Vector,
    wind: Vector,
}

impl Exposure {
    /// Whether the water would bear the body's weight if the body went right under.
    fn floats(&self, body: &Body) -> bool {
        self.displaced * body.def.shape.area() > body.def.mass * self.wet_area
    }
}

/// The area of the part of `body` that is in `field`, and that area times its centre's offset from the body's origin.
fn immersed(body: &Body, field: &Field) -> (f32, Vector) {
    // The body's own space keeps the numbers small, however far from the origin it is.
    let local = body.pose().inv_mul(&field.pose);
    let window = Vec::from_iter(outline::rectangle(field.size).iter().map(|corner| local * corner));
    let (mut area, mut moment) = (0.0, Vector::zeros());
    for part in body.def.shape.subshapes.iter().map(|part| clip::polygon(part.clone(), &window)) {
        for (from, to) in part.iter().zip(part.iter().cycle().skip(1)) {
            let triangle = from.coords.perp(&to.coords) / 2.0;
            (area, moment) = (area + triangle, moment + (from.coords + to.coords) * triangle / 3.0);
        }
    }
    (area, body.pose() * moment)
}

impl World {
    /// Replaces the water and the wind.
    pub(crate) fn set_fields(&mut self, fields: Vec<Field>) {
        if fields != self.fields.all {
            // Junk that rests in water which has gone must wake too.
            let old = std::mem::replace(&mut self.fields.all, fields);
            let wet = old.iter().flat_map(|field| self.within(&field.pose, field.size));
            Vec::from_iter(wet.map(|body| body.collider(self))).into_iter().for_each(|it| self.disturb(it));
            self.fields.have_changed = true;
        }
    }

    /// The junk that water holds up.
    pub fn afloat(&self) -> &[ColliderHandle] {
        &self.fields.afloat
    }

    fn disturb(&mut self, collider: ColliderHandle) {
        self.settling.disturb(&mut self.physics, collider);
        let body = self.physics.colliders[collider].parent().map(|body| &mut self.physics.bodies[body]);
        body.filter(|body| body.is_dynamic()).into_iter().for_each(|body| body.wake_up(true));
    }

    fn exposures(&self) -> BTreeMap<BodyId, Exposure> {
        let mut all: BTreeMap<BodyId, Exposure> = BTreeMap::new();
        for field in &self.fields.all {
            for body in self.within(&field.pose, field.size).iter().filter(|body| body.can_move()) {
                let ((area, moment), exposure) = (immersed(body, field), all.entry(body.id).or_default());
                match field.kind {
                    FieldKind::Water { density, flow } => {
                        // Where two bodies of water overlap, they count once.
                        let share = ((body.def.shape.area() - exposure.wet_area) / area.max(1e-9)).clamp(0.0, 1.0);
                        exposure.wet_area += area * share;
                        exposure.displaced += area * share * density;
                        exposure.moment += moment * share * density;
                        exposure.momentum += flow * area * share * density;
                    }
                    FieldKind::Wind { acceleration } => exposure.wind += acceleration * area / body.def.shape.area(),
                }
            }
        }
        all
    }

    /// Call it before each step, once resting junk has been woken.
    pub(super) fn apply_fields(&mut self) {
        if self.fields.all.is_empty() && self.fields.forced.is_empty() {
            return;
        }
        for handle in std::mem::take(&mut self.fields.forced) {
            if let Some(body) = self.physics.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        self.fields.afloat.clear();
        let have_changed = std::mem::take(&mut self.fields.have_changed);
        for (id, exposure) in self.exposures() {
            let Some(body) = self.body(id) else { continue };
            let (collider, floats, at) = (body.collider(self), exposure.floats(&body), body.at());
            // Junk that has sunk may rest, but a piece that rested afloat would hang there like a rock.
            if floats || have_changed || exposure.wind != Vector::zeros() || exposure.momentum != Vector::zeros() {
                self.disturb(collider);
            }
            self.fields.afloat.extend(floats.then_some(collider));
            if let Some(handle) = self.physics.colliders[collider].parent() {
                self.apply_exposure(handle, at, &exposure);
            }
        }
    }

    fn apply_exposure(&mut self, handle: RigidBodyHandle, origin: Point, exposure: &Exposure) {
        let gravity = from_rapier(self.physics.gravity);
        let body = &mut self.physics.bodies[handle];
        let (mass, inertia) = (body.mass(), body.mass_properties().local_mprops.principal_inertia());
        let (mut force, mut torque) = (exposure.wind * mass, 0.0);
        if exposure.displaced > 0.0 {
            let arm = origin.coords + exposure.moment / exposure.displaced - from_rapier(body.center_of_mass());
            let (buoyancy, ratio) = (-gravity * exposure.displaced, exposure.displaced / mass);
            let slip = from_rapier(body.linvel()) - exposure.momentum / exposure.displaced;
            // The drag is integrated implicitly, or a very light body would be shaken out of the water.
            let net = buoyancy + gravity * mass - slip * DRAG * exposure.displaced;
            force += net / (1.0 + DRAG * ratio * DT) - gravity * mass;
            let twist = arm.perp(&buoyancy) - body.angvel() * SPIN_DRAG * ratio * inertia;
            torque = twist / (1.0 + SPIN_DRAG * ratio * DT);
        }
        body.add_force(to_rapier(force), false);
        body.add_torque(torque, false);
        self.fields.forced.push(handle);
    }
}
