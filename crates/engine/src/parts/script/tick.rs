//! Calls every script for one tick, and then carries out their commands.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::Dynamic;
use serde_json::Value;
use surefoot_script::{Data, Failure, Handle, Runner};

use super::api::Callback;
use super::context::{self, Queue};
use super::thing::Presence;
use super::{Instance, Phase, Thing};
use crate::PLAYER;
use crate::event::{ActorId, Event};
use crate::parts::zone::ZoneEvent;
use crate::sim::{Input, Simulation};

/// The most bytes that the `this` of all scripts may hold together. Every snapshot for the rewind may copy them.
pub(super) const MAX_STATE_BYTES: usize = 4 << 20;

fn data_of(value: &Value) -> Option<Data> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => Data::Flag(*flag),
        Value::Number(number) => match number.as_i64().and_then(|whole| whole.try_into().ok()) {
            Some(whole) => Data::Whole(whole),
            None => Data::Decimal(number.as_f64()? as f32),
        },
        Value::String(text) => Data::Text(text.clone()),
        Value::Array(items) => Data::List(items.iter().filter_map(data_of).collect()),
        Value::Object(map) => Data::Map(map.iter().filter_map(|(key, it)| Some((key.clone(), data_of(it)?))).collect()),
    })
}

/// An event with the trace's fields and its position, and the character that it happened to.
fn described(event: &Event) -> (Data, ActorId) {
    let mut fields = if let Some(Data::Map(fields)) = data_of(&event.describe()) { fields } else { Default::default() };
    for (name, value) in [("x", event.at.x), ("y", event.at.y)] {
        fields.entry(name.into()).or_insert(Data::Decimal(value));
    }
    (Data::Map(fields), event.actor)
}

fn argument_of(thing: Thing) -> Dynamic {
    Dynamic::from(Handle::from(thing))
}

fn event_argument((fields, actor): &(Data, ActorId)) -> Dynamic {
    let mut event = fields.to_script();
    if let Ok(mut map) = event.as_map_mut() {
        map.insert("thing".into(), argument_of(Thing::Character(*actor)));
    }
    event
}

/// What has happened in this tick that scripts are told of.
struct News {
    events: Vec<Dynamic>,
    /// The pickups that have been collected.
    collected: BTreeSet<Thing>,
    used: Option<Thing>,
}

impl News {
    fn gather(sim: &mut Simulation, events: &[Event], used: Option<Thing>) -> Self {
        let (zones, scripts) = (&sim.stage.parts.zones, &mut sim.stage.parts.scripts);
        let pickup =
            |event: &Event| if let ZoneEvent::Pickup { id, .. } = event.kind.get()? { Some(*id) } else { None };
        let mut collected = BTreeSet::from_iter(events.iter().filter_map(pickup));
        // A death has made the scripts forget these pickups, which the player keeps. So they are told of them again.
        let forgotten =
            zones.pickups_taken(&sim.progress).filter(|id| scripts.known_pickups.insert(*id) && collected.insert(*id));
        let repeat = |zone: &crate::parts::zone::Zone| {
            let (kind, time) = (zone.pickup_event(), sim.progress.tick.start());
            Event { kind, actor: ActorId::PLAYER, who: PLAYER.into(), time, at: zone.centre() }
        };
        let repeats = Vec::from_iter(forgotten.filter_map(|id| zones.get(id)).map(repeat));
        let mut all = std::mem::take(&mut scripts.pending);
        if scripts.has_listeners() {
            all.extend(repeats.iter().chain(events).map(described));
        }
        Self {
            events: all.iter().map(event_argument).collect(),
            collected: collected.into_iter().map(Thing::Zone).collect(),
            used,
        }
    }
}

impl super::Scripts {
    fn has_listeners(&self) -> bool {
        self.instances.values().any(|it| it.program.defines(Callback::Happened as usize))
    }
}

/// One thing's calls in one tick.
struct Turn<'a> {
    thing: Thing,
    instance: &'a mut Instance,
    sim: &'a Simulation,
    queue: &'a RefCell<Queue>,
    runner: &'a mut Runner,
}

impl Turn<'_> {
    fn defines(&self, callback: Callback) -> bool {
        self.instance.program.defines(callback as usize)
    }

    fn call(&mut self, callback: Callback, argument: impl FnOnce() -> Option<Dynamic>) -> Result<(), Failure> {
        match self.defines(callback) {
            true => self.runner.call(&self.instance.program, callback as usize, &mut self.instance.this, argument()),
            false => Ok(()),
        }
    }

    fn take(&mut self, presence: Presence, news: &News) -> Result<(), Failure> {
        let (thing, sim, is_collected) = (self.thing, self.sim, news.collected.contains(&self.thing));
        if let Some(at) = thing.position(sim) {
            self.instance.last_seen.1 = at;
        }
        if self.instance.phase == Phase::New && (presence == Presence::Present || is_collected) {
            (self.instance.phase, self.instance.last_seen.0) = (Phase::Running, thing.name(sim).map(Arc::from));
            self.call(Callback::Start, || None)?;
        }
        if self.instance.phase != Phase::Running {
            return Ok(());
        } else if presence == Presence::Gone {
            let (name, at) = self.instance.last_seen.clone();
            self.queue.borrow_mut().departed.push((thing, name, Some(at)));
        }
        news.events.iter().try_for_each(|event| self.call(Callback::Happened, || Some(event.clone())))?;
        if is_collected && !self.instance.touching.contains_key(&Thing::PLAYER) {
            self.call(Callback::Touched, || Some(argument_of(Thing::PLAYER)))?;
        }
        if presence != Presence::Gone && (self.defines(Callback::Touched) || self.defines(Callback::Left)) {
            self.update_contacts(presence)?;
        }
        if news.used == Some(thing) {
            self.call(Callback::Used, || Some(argument_of(Thing::PLAYER)))?;
        }
        if presence == Presence::Present { self.call(Callback::Tick, || None) } else { Ok(()) }
    }

    fn update_contacts(&mut self, presence: Presence) -> Result<(), Failure> {
        let touching = &mut self.instance.touching;
        let now = match presence {
            Presence::Present => self.thing.contacts(self.sim, |other| touching.contains_key(&other)),
            _ => BTreeSet::new(),
        };
        for (other, name) in Vec::from_iter(touching.extract_if(.., |other, _| !now.contains(other))) {
            self.queue.borrow_mut().departed.push((other, name.map(Arc::from), None));
            self.call(Callback::Left, || Some(argument_of(other)))?;
        }
        for other in now {
            if !self.instance.touching.contains_key(&other) {
                self.instance.touching.insert(other, other.name(self.sim).map(String::from));
                self.call(Callback::Touched, || Some(argument_of(other)))?;
            }
        }
        Ok(())
    }
}

/// Runs the scripts at the end of a tick, and adds the events that they cause to `events`.
pub(crate) fn run(sim: &mut Simulation, input: Input, used: Option<Thing>, events: &mut Vec<Event>) {
    let (scripts, clock) = (&mut sim.stage.parts.scripts, sim.stage.clock);
    scripts.speech.retain(|_, speech| speech.until > clock);
    if scripts.is_empty() {
        return;
    }
    let news = News::gather(sim, events, used);
    let Queue { commands, kept, random, printed, .. } = call_all(sim, &news);
    printed.into_iter().for_each(|line| sim.progress.script_log.print(sim.progress.tick, line));
    (sim.stage.parts.scripts.kept, sim.stage.parts.scripts.random) = (kept, random);
    if commands.is_empty() {
        return;
    }
    let scene = sim.scene.clone();
    let (parts, _, mut step) = sim.split(input, Default::default(), Vec::new());
    for command in commands {
        command.apply(&scene, parts, &mut step);
        step.end_life();
    }
    step.respawn_dead();
    parts.follow_world(&mut step);
    if parts.scripts.has_listeners() {
        parts.scripts.pending = step.events.iter().map(described).collect();
    }
    events.append(&mut step.events);
}

fn call_all(sim: &mut Simulation, news: &News) -> Queue {
    let mut created = std::mem::take(&mut sim.stage.parts.scripts.created);
    created.retain(|thing| matches!(thing, Thing::Body(_)) || thing.presence(sim) != Presence::Gone);
    let scripts = &mut sim.stage.parts.scripts;
    let (kept, random, (departed, commands, ordered, printed)) =
        (scripts.kept.clone(), scripts.random.clone(), Default::default());
    let queue = RefCell::new(Queue { me: Thing::Level, departed, commands, ordered, kept, random, printed });
    let (mut instances, mut runner) = (std::mem::take(&mut scripts.instances), Runner::default());
    scripts.created = created;

    let (mut failures, mut runaways, mut gone, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    context::lend(sim, &queue, || {
        for (&thing, instance) in &mut instances {
            let presence = thing.presence(sim);
            gone.extend((presence == Presence::Gone).then_some(thing));
            if runner.is_spent() && !runaways.is_empty() {
                continue;
            }
            let before = queue.borrow_mut().begin(thing);
            let result = Turn { thing, instance, sim, queue: &queue, runner: &mut runner }.take(presence, news);
            bytes += instance.this.bytes;
            if let Err(Failure { error, is_runaway }) = result.and_then(|()| instance.check_memory(&mut bytes)) {
                queue.borrow_mut().undo(before);
                instance.phase = Phase::Stopped;
                runaways.extend(is_runaway.then(|| instance.program.clone()));
                failures.push(error);
            }
        }
    });
    // Each other copy of a script that has run away would stall the game in its turn.
    let has_run_away = |instance: &&mut Instance| runaways.iter().any(|it| Arc::ptr_eq(it, &instance.program));
    instances
        .values_mut()
        .take_while(|_| !runaways.is_empty())
        .filter(has_run_away)
        .for_each(|it| it.phase = Phase::Stopped);
    for thing in gone {
        instances.remove(&thing);
        sim.stage.parts.scripts.captions.remove(&thing);
    }
    sim.stage.parts.scripts.instances = instances;
    failures.into_iter().for_each(|error| sim.progress.script_log.fail(sim.progress.tick, error));
    queue.into_inner()
}

/// What a queue held before a thing's turn.
struct Mark {
    commands: usize,
    ordered: usize,
    kept: Arc<surefoot_script::Values>,
}

impl Queue {
    fn begin(&mut self, thing: Thing) -> Mark {
        self.me = thing;
        self.departed.clear();
        Mark { commands: self.commands.len(), ordered: self.ordered.len(), kept: self.kept.clone() }
    }

    /// A script that fails changes nothing in that tick, so it cannot leave a value half updated.
    fn undo(&mut self, mark: Mark) {
        self.commands.truncate(mark.commands);
        self.ordered.truncate(mark.ordered);
        self.kept = mark.kept;
    }
}

impl Instance {
    /// `total` counts the bytes of every `this` so far, including this one. A state that passes the limit is dropped.
    fn check_memory(&mut self, total: &mut usize) -> Result<(), Failure> {
        if *total <= MAX_STATE_BYTES {
            return Ok(());
        }
        *total -= std::mem::take(&mut self.this).bytes;
        let message = format!("the scripts' `this` together passed the limit of {} MiB", MAX_STATE_BYTES >> 20);
        Err(Failure { error: self.program.error_in(Callback::Tick as usize, message), is_runaway: true })
    }
}
