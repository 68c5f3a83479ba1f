//! Finding things, and reading their properties.

use rhai::{Array, Dynamic};
use surefoot_physics::{Point, Vector};
use surefoot_script::limits::{MAX_ARRAY_ITEMS, charge};
use surefoot_script::{Api, Handle, Outcome, number};

use super::point;
use crate::parts::script::Thing;
use crate::parts::script::context::{self, Ordered, Queue};
use crate::parts::script::thing::{Presence, size_of};
use crate::sim::{Actor, Simulation};
use crate::world::{BodyDef, TemplateId};

/// A thing as a script sees it. That includes one that is about to be created, and one that has only just gone.
pub(super) struct Seen<'a> {
    thing: Thing,
    sim: &'a Simulation,
    queue: &'a Queue,
}

impl<'a> Seen<'a> {
    pub fn new(thing: impl Into<Thing>, sim: &'a Simulation, queue: &'a Queue) -> Self {
        Self { thing: thing.into(), sim, queue }
    }

    fn ordered(&self) -> Option<&'a Ordered> {
        self.queue.ordered.iter().rfind(|it| it.thing == self.thing)
    }

    fn template(&self) -> Option<TemplateId> {
        self.ordered().map(|it| it.template)
    }

    pub fn body(&self) -> Option<&'a BodyDef> {
        let Thing::Body(id) = self.thing else { return None };
        self.sim.stage.world.def_of(id).or_else(|| Some(&**self.sim.scene.body_template(self.template()?)?))
    }

    fn actor(&self) -> Option<&'a Actor> {
        self.thing.actor(self.sim)
    }

    /// The name, velocity, size and health that a thing will start with.
    fn future(&self) -> Option<(Option<&'a str>, Vector, Vector, Option<u32>)> {
        let (scene, template) = (&self.sim.scene, self.template()?);
        let body = scene.body_template(template).map(|it| (it.name.as_deref(), it.velocity, size_of(it), None));
        let zone = || scene.parts.zones.template(template).map(|it| (it.name.as_deref(), it.velocity, it.size, None));
        let creature = scene.creature_templates.get(&template);
        body.or_else(zone).or(creature.map(|it| (Some(&*it.name), it.velocity, it.tuning.size, Some(it.health))))
    }

    fn name(&self) -> Option<&'a str> {
        let departed = || self.queue.departed.iter().find(|(thing, ..)| *thing == self.thing)?.1.as_deref();
        self.thing.name(self.sim).or_else(|| self.future()?.0).or_else(departed)
    }

    pub fn position(&self) -> Option<Point> {
        let departed = || self.queue.departed.iter().find(|(thing, ..)| *thing == self.thing)?.2;
        self.thing.position(self.sim).or_else(|| Some(self.ordered()?.at)).or_else(departed)
    }

    fn velocity(&self) -> Option<Vector> {
        self.thing.velocity(self.sim).or_else(|| Some(self.future()?.1))
    }

    fn size(&self) -> Option<Vector> {
        self.thing.size(self.sim).or_else(|| Some(self.future()?.2))
    }

    fn kind(&self) -> Option<&'static str> {
        match self.thing {
            Thing::Level => Some("level"),
            Thing::Body(_) => self.body().map(|def| def.kind.into()),
            Thing::Zone(_) => Some("zone"),
            Thing::PLAYER => Some("player"),
            Thing::Character(_) => Some("creature"),
        }
    }
}

/// Reads a property. It is `()` where the thing has gone, or is of a kind that lacks the property.
fn read<T: Into<Dynamic>>(it: Handle, property: impl for<'a> Fn(Seen<'a>) -> Option<T>) -> Outcome<Dynamic> {
    context::with(|sim, queue| Ok(property(Seen::new(it, sim, queue)).map_or(Dynamic::UNIT, Into::into)))
}

fn handle(thing: Option<Thing>) -> Dynamic {
    thing.map_or(Dynamic::UNIT, |thing| Dynamic::from(Handle::from(thing)))
}

fn named<'a>(name: &'a str, sim: &'a Simulation) -> impl Iterator<Item = Thing> + 'a {
    Thing::all(sim).inspect(|_| charge(1)).filter(move |thing| thing.name(sim) == Some(name))
}

fn array(things: impl Iterator<Item = Thing>) -> Array {
    things.take(MAX_ARRAY_ITEMS).map(|thing| handle(Some(thing))).collect()
}

fn near(x: Dynamic, y: Dynamic, radius: Dynamic) -> Outcome<Array> {
    let (at, radius) = (point(&x, &y)?, number(&radius, "radius")?.max(0.0));
    context::with(|sim, _| {
        let bodies = sim.stage.world.near(at, radius).map(|body| Thing::Body(body.id));
        let characters = sim.stage.actors.iter().filter(|it| !it.is_waiting).map(|it| Thing::Character(it.id));
        let is_near =
            |it: &Thing| it.bounds(sim).is_some_and(|[low, high]| (at.sup(&low).inf(&high) - at).norm() <= radius);
        Ok(array(bodies.chain(characters).inspect(|_| charge(4)).filter(is_near)))
    })
}

pub(super) fn declare(api: &mut Api) {
    api.group("To find things");
    api.function("me()", "It gives the script's own thing.", || context::with(|_, queue| Ok(Handle::from(queue.me))));
    api.function("player()", "It gives the player, or `()` in a scene with none.", || {
        context::with(|sim, _| Ok(handle(sim.player().map(|_| Thing::PLAYER))))
    });
    api.function(
        "thing(name)",
        "It gives the body, zone or creature of that name, or `()` once it has gone.",
        |name: &str| {
            context::with(|sim, _| {
                let listed = Thing::listed_as(name, &sim.scene).filter(|it| it.presence(sim) != Presence::Gone);
                Ok(handle(listed.or_else(|| named(name, sim).next())))
            })
        },
    );
    api.function(
        "things(name)",
        "It gives an array of every thing of that name. A thing that is created has its template's name.",
        |name: &str| context::with(|sim, _| Ok(array(named(name, sim)))),
    );
    api.function(
        "near(x, y, radius)",
        "It gives an array of the bodies and characters that reach into that circle.",
        near,
    );

    api.group("A thing has");
    api.getter("it.name", "It is the thing's name, or `()` if it has none.", |it| {
        read(it, |it| it.name().map(String::from))
    });
    api.getter("it.kind", "It is `player`, `creature`, `junk`, `fixed`, `moving`, `zone` or `level`.", |it| {
        read(it, |it| it.kind())
    });
    api.getter("it.x", "It is the horizontal position of a character's feet, or of anything else's `at`.", |it| {
        read(it, |it| Some(it.position()?.x))
    });
    api.getter("it.y", "It is the height of the same point.", |it| read(it, |it| Some(it.position()?.y)));
    api.getter("it.vx", "It is the speed to the right. It can be set, except on a fixed body.", |it| {
        read(it, |it| Some(it.velocity()?.x))
    });
    api.getter("it.vy", "It is the upward speed, and can also be set.", |it| read(it, |it| Some(it.velocity()?.y)));
    api.getter("it.width", "It is the thing's width before any rotation.", |it| read(it, |it| Some(it.size()?.x)));
    api.getter("it.height", "It is the thing's height before any rotation.", |it| read(it, |it| Some(it.size()?.y)));
    api.getter("it.mass", "It is the mass of a body or a character, in kilograms.", |it| {
        read(it, |it| it.body().map(|def| def.mass).or(it.actor().map(|actor| actor.character.tuning().mass)))
    });
    api.getter("it.health", "It is the health that a character has left.", |it| {
        read(it, |it| Some(it.actor().map(|actor| actor.health.left).or_else(|| it.future()?.3)? as i32))
    });
    api.getter("it.max_health", "It is a character's full health.", |it| {
        read(it, |it| Some(it.actor()?.health.max as i32))
    });
    api.getter("it.grounded", "It says whether a character is standing on something.", |it| {
        read(it, |it| Some(it.actor().is_some_and(|actor| actor.character.is_grounded())))
    });
    api.getter("it.facing", "It is 1 for a character that faces right, and -1 for one that faces left.", |it| {
        read(it, |it| Some(it.actor()?.character.facing()))
    });
    api.getter("it.exists", "It is false once the thing has gone. Its other properties are then `()`.", |it| {
        read(it, |it| Some(it.thing.presence(it.sim) != Presence::Gone || it.ordered().is_some()))
    });
}
