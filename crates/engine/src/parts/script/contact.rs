//! What touches a scripted thing, and which thing a press of grab uses.

use std::collections::BTreeSet;

use surefoot_controller::{Actions, GRAB_REACH};
use surefoot_physics::{Point, Vector};
use surefoot_time::{DT, Tick};

use super::api::Callback;
use super::thing::Presence;
use super::{Phase, Scripts, Thing};
use crate::sim::{Actor, Simulation};
use crate::world::Body;

/// Two things begin to touch within this many metres.
const TOUCH_GAP: f32 = 0.01;
/// They stop touching beyond this many. Lowering it lets a trembling heap call `touched` again and again.
const PARTED_GAP: f32 = 0.05;

/// The distance between two boxes, along the axis on which it is greatest.
fn gap_between([low, high]: [Point; 2], [other_low, other_high]: [Point; 2]) -> f32 {
    (low - other_high).sup(&(other_low - high)).max()
}

impl Thing {
    /// The characters and the bodies that touch this thing. Two things that never move do not count as touching.
    pub(super) fn contacts(self, sim: &Simulation, was_touching: impl Fn(Self) -> bool) -> BTreeSet<Self> {
        let (world, actors) = (&sim.stage.world, sim.stage.actors.iter().filter(|it| !it.is_waiting));
        let reach = |other| if was_touching(other) { PARTED_GAP } else { TOUCH_GAP };
        let of_collider = |own, is_fixed: bool, speed: f32| {
            let touches = world.touches(own, PARTED_GAP + speed * DT).into_iter();
            let touches = touches.filter(move |touch| !(is_fixed && touch.other.body.is_some_and(|it| it.is_fixed())));
            touches
                .filter_map(|touch| {
                    let character = || actors.clone().find(|it| it.character.collider() == touch.other.collider);
                    let other = touch
                        .other
                        .body
                        .map(|it| Self::Body(it.id))
                        .or_else(|| Some(Self::Character(character()?.id)))?;
                    (touch.gap < reach(other) || world.has_pressed(own, touch.other.collider)).then_some(other)
                })
                .collect::<BTreeSet<_>>()
        };
        match (self, self.actor(sim)) {
            (Self::Body(id), _) => world.body(id).map_or(BTreeSet::new(), |body| {
                of_collider(body.collider(world), body.is_fixed(), body.max_point_speed())
            }),
            (Self::Zone(id), _) => sim.stage.parts.zones.get(id).map_or(BTreeSet::new(), |zone| {
                let counts = |body: &&Body| zone.moves() || !body.is_fixed();
                let is_inside = |it: &&Actor| zone.holds(it.character.feet(), it.character.tuning().size);
                let bodies = world.within(&zone.pose, zone.def.size);
                let characters = actors.clone().filter(is_inside).map(|it| Self::Character(it.id));
                bodies.iter().filter(counts).map(|body| Self::Body(body.id)).chain(characters).collect()
            }),
            (_, Some(actor)) => {
                // Characters pass through each other, so their boxes are compared.
                let is_met =
                    |other: &Self| *other != self && self.gap_to(*other, sim).is_some_and(|gap| gap < reach(*other));
                let mut contacts = of_collider(actor.character.collider(), false, 0.0);
                contacts.extend(actors.clone().map(|it| Self::Character(it.id)).filter(is_met));
                contacts
            }
            _ => BTreeSet::new(),
        }
    }

    fn gap_to(self, other: Self, sim: &Simulation) -> Option<f32> {
        Some(gap_between(self.bounds(sim)?, other.bounds(sim)?))
    }
}

impl Scripts {
    /// The things that are present, and whose scripts define `callback`.
    fn with(&self, callback: Callback, sim: &Simulation) -> impl Iterator<Item = Thing> {
        let all = self
            .instances
            .iter()
            .filter(move |(_, it)| it.phase != Phase::Stopped && it.program.defines(callback as usize));
        all.map(|(thing, _)| *thing).filter(|thing| thing.presence(sim) == Presence::Present)
    }

    /// The things that respond to the player, each with whether it is used rather than touched.
    pub fn interactive(&self, sim: &Simulation) -> impl Iterator<Item = (Thing, bool)> {
        self.with(Callback::Used, sim)
            .map(|it| (it, true))
            .chain(self.with(Callback::Touched, sim).map(|it| (it, false)))
    }

    /// The thing that a press of grab would use now. A lever comes first, and so does letting go of a load.
    pub fn within_reach(&self, sim: &Simulation) -> Option<Thing> {
        let (player, world) =
            (sim.player().filter(|it| !self.is_empty() && it.character.held().is_none())?, &sim.stage.world);
        let reach = |thing: Thing| {
            let ([low, high], middle) = (thing.bounds(sim)?, player.centre());
            let nearest = middle.sup(&low).inf(&high);
            let is_hidden = || world.is_walled_off(middle, nearest + (middle - nearest).cap_magnitude(TOUCH_GAP));
            let is_reached = thing.gap_to(Thing::PLAYER, sim)? < GRAB_REACH && (nearest == middle || !is_hidden());
            is_reached
                .then(|| (thing, (nalgebra::center(&low, &high) - middle).component_mul(&Vector::new(1.0, 0.5)).norm()))
        };
        let (nearest, _) = self.with(Callback::Used, sim).filter_map(reach).min_by(|a, b| a.1.total_cmp(&b.1))?;
        sim.stage.parts.switches.lever_within_reach(&player.character, world).is_none().then_some(nearest)
    }
}

/// Returns the thing that this tick's press of grab uses. That press grabs nothing else, unless the thing is junk.
pub(crate) fn claim_grab(sim: &Simulation, actions: &mut Actions) -> Option<Thing> {
    // On the first tick, the button may still be down from the door that led here.
    let is_pressed = actions.grab_pressed && sim.stage.clock > Tick(1);
    let thing = is_pressed.then(|| sim.stage.parts.scripts.within_reach(sim))??;
    actions.grab_pressed = matches!(thing, Thing::Body(id) if sim.stage.world.body(id).is_some_and(|it| it.can_move()));
    Some(thing)
}
