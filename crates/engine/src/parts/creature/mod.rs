//! Characters that steer themselves. Each one's AI drives an ordinary [`Character`] through its public API.

mod combat;
mod follow;
mod obstacle;
mod patrol;

use std::collections::BTreeMap;
use std::sync::Arc;

use combat::{Combat, CombatEvent};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
use surefoot_audio::SoundEffect;
use surefoot_controller::{Character, Intent};
use surefoot_draw::Effects;
use surefoot_draw::colour::MUSTARD;
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{POSITION, TIME};
use surefoot_schema::{Link, Read, Section, Table, choices, keys};
use surefoot_time::Seconds;

use super::handles::{EditorShape, Group, PaletteEntry};
use super::harm::DamageKeys;
use super::{Part, harm};
use crate::PLAYER;
use crate::event::{ActorId, Event, EventKind};
use crate::scene::characters::CharacterKeys;
use crate::scene::templates::{self, Makes, PlacedKeys};
use crate::scene::{CharacterDef, Scene};
use crate::sim::{Actor, FollowTarget, Hostility, Signals, Step, index_of};
use crate::world::{TemplateId, World};

/// Metres from the player at which a follower stops. Lowering it crowds the player.
const FOLLOW_DISTANCE: f32 = 1.3;
/// Metres from the player at which a chaser stops. Raising it can stop the chaser short of touching.
const CHASE_DISTANCE: f32 = 0.15;

/// A leader has reached a waypoint within this many metres. Raising it cuts corners, and lowering it risks a miss.
const WAYPOINT_RADIUS: f32 = 0.7;
/// A leader waits at a waypoint until the player is within this many metres sideways. Raising it leaves the player
/// behind.
const LEAD_DISTANCE: f32 = 6.0;

#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Behaviour {
    Follow,
    Patrol,
    Chase,
    Still,
}
choices!(Behaviour);

keys! {
    struct CreatureKeys {
        /// The creature's name in traces and expectations. By default, `creature1`, `creature2` and so on.
        name: Option<String> = None;
        /// `follow` keeps near the player, `patrol` walks back and forth, and `chase` runs at the player. A `still`
        /// creature moves only as a script tells it to.
        behaviour: Behaviour = Behaviour::Follow;
        /// Waypoints that a `follow` creature leads the player through, instead of following.
        route: Vec<Point> = Vec::new(), within(POSITION).unit("m").links_to(Link::WorldPoint);
        /// How near the player must be for a `chase` creature to give chase.
        sight: f32 = 30.0, within(0.0..=100_000.0).unit("m").labelled("Sees as far as");
        /// Whether the creature takes `damage` from a player who touches it. A stomp or thrown junk knocks out a
        /// creature that hurts or chases, or takes 1 from its `health` if that is over 1.
        hurts: bool = false;
        /// How long the creature stays knocked out. By default, it never recovers.
        recovers_after: Option<Seconds> = None, within(TIME).unit("s");
        /// Whether the creature comes back at its start after a death. By default, it does so only if the scene lists it,
        /// its `health` is 1, and no script has killed it.
        respawns: Option<bool> = None;
    }
}

pub(super) const MAX_CREATURES: usize = 200;

pub(super) const TABLE: Section =
    Section::list("creature", MAX_CREATURES, "A character that steers itself.", CreatureKeys::KEYS);

#[derive(Clone, Debug, Serialize)]
enum Ai {
    /// The list holds the remaining waypoints in reverse order.
    Follow(follow::Follower, Vec<Point>),
    Patrol(patrol::Patroller),
    /// The number is the sight range, in metres.
    Chase(follow::Follower, f32),
    Still,
}

#[derive(Clone, Debug, Serialize)]
struct Creature {
    ai: Ai,
    combat: Option<Combat>,
    respawns: Option<bool>,
    /// What a script has told the creature to do in the next tick: the run input, and whether to jump.
    order: (Option<f32>, bool),
}

impl Creature {
    fn read(table: &Table, at: Point) -> Read<Self> {
        let CreatureKeys { behaviour, route, sight, hurts, recovers_after, respawns, .. } = CreatureKeys::read(table)?;
        table.refuse_if(
            !route.is_empty() && behaviour != Behaviour::Follow,
            &CreatureKeys::route,
            format_args!("a {} cannot have a `route`", <&str>::from(behaviour)),
            "remove one of them",
        )?;
        let origin = templates::origin_of(table, &CreatureKeys::route, at);
        let ai = match behaviour {
            Behaviour::Chase => Ai::Chase(Default::default(), sight),
            Behaviour::Follow => Ai::Follow(Default::default(), route.iter().rev().map(|stop| stop + origin).collect()),
            Behaviour::Patrol => Ai::Patrol(Default::default()),
            Behaviour::Still => Ai::Still,
        };
        let damage = harm::read_damage(table, hurts)?;
        let combat = (hurts || behaviour == Behaviour::Chase).then(|| Combat::new(damage, recovers_after));
        Ok(Self { ai, combat, respawns, order: Default::default() })
    }

    fn introduce(&self, actor: &mut Actor, is_listed: bool) {
        actor.respawns = self.respawns.unwrap_or(is_listed && actor.health.max == 1);
        actor.hostility = if self.combat.is_some() { Hostility::Hostile } else { Hostility::Harmless };
    }

    fn think(&mut self, body: &mut Character, world: &World, player: Option<Point>, given: Option<Intent>) -> Intent {
        let (run, jump_pressed) = std::mem::take(&mut self.order);
        let own = match (&mut self.ai, given) {
            (Ai::Still, _) => Intent { jump_held: true, ..Intent::default() },
            _ if run.is_some() => Intent { jump_held: true, ..Intent::default() },
            (Ai::Chase(follower, sight), _) => {
                let seen = player.filter(|at| (at - body.feet()).norm() < *sight);
                seen.map_or(Intent::default(), |at| {
                    follower.think(body, world, FollowTarget { at, within: CHASE_DISTANCE })
                })
            }
            (Ai::Follow(_, route), Some(given)) if route.is_empty() => given,
            (Ai::Follow(follower, route), _) => {
                let target = next_waypoint(route, body, player)
                    .or(player.map(|at| FollowTarget { at, within: FOLLOW_DISTANCE }));
                target.map_or(Intent::default(), |target| follower.think(body, world, target))
            }
            (Ai::Patrol(patroller), _) => Intent { jump_held: true, ..patroller.think(body, world) },
        };
        Intent { run: run.unwrap_or(own.run), jump_pressed: own.jump_pressed || jump_pressed, ..own }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Creatures {
    all: BTreeMap<ActorId, Creature>,
    #[serde(skip)]
    templates: Arc<BTreeMap<TemplateId, Creature>>,
    /// The highest id that has been given out.
    last_id: u32,
}

impl Creatures {
    /// The id that the next creature to be created will have.
    pub(super) fn next_id(&self) -> ActorId {
        ActorId(self.last_id + 1)
    }

    pub(super) fn create(&mut self, template: TemplateId, def: &CharacterDef, step: &mut Step) {
        self.last_id += 1;
        let Ok(mut actor) = Actor::spawn(ActorId(self.last_id), step.world, def) else { return };
        let mut creature = self.templates[&template].clone();
        if let Ai::Follow(_, route) = &mut creature.ai {
            route.iter_mut().for_each(|stop| *stop += def.at.coords);
        }
        creature.introduce(&mut actor, false);
        self.all.insert(actor.id, creature);
        step.actors.push(actor);
    }

    /// Makes a creature run or jump in the next tick.
    pub(super) fn order(&mut self, id: ActorId, run: Option<f32>, jumps: bool) {
        self.all.entry(id).and_modify(|it| it.order = (run.or(it.order.0), jumps || it.order.1));
    }

    /// Whether the creature's own keys say that it comes back after any death.
    pub(super) fn always_respawns(&self, id: ActorId) -> bool {
        self.all.get(&id).is_some_and(|creature| creature.respawns == Some(true))
    }

    /// Each creature that is still in the level, with its index among `actors`.
    fn placed(&mut self, actors: &[Actor]) -> impl Iterator<Item = (usize, &mut Creature)> + use<'_> {
        if self.all.len() + usize::from(actors.first().is_some_and(Actor::is_player)) != actors.len() {
            self.all.retain(|id, _| index_of(actors, *id).is_some());
        }
        (actors.len() - self.all.len()..).zip(self.all.values_mut())
    }
}

impl Part for Creatures {
    fn sections(&self) -> &'static [Section] {
        const {
            &[
                TABLE,
                TABLE.with(DamageKeys::KEYS),
                TABLE.with(PlacedKeys::KEYS),
                TABLE.with(CharacterKeys::KEYS),
                TABLE.with(crate::scene::tuning::KEYS),
            ]
        }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for table in root.tables(&TABLE)? {
            self.last_id += 1;
            let name = table.value(&CreatureKeys::name)?.unwrap_or_else(|| format!("creature{}", self.last_id));
            let is_taken = name == PLAYER || scene.other_characters.iter().any(|other| *other.name == name);
            table.refuse_if(
                is_taken,
                &CreatureKeys::name,
                format_args!("the `name` \"{name}\" is taken"),
                "give each character its own name",
            )?;
            let def = CharacterDef::read(&table, &name)?;
            self.all.insert(ActorId(self.last_id), Creature::read(&table, def.at)?);
            scene.other_characters.push(def);
        }
        for (id, table) in templates::tables(root, Makes::Creature)? {
            let name: String = table.value(&CreatureKeys::name)?.unwrap_or_else(|| scene.templates[id.0].name.clone());
            table.refuse_if(
                name == PLAYER,
                &CreatureKeys::name,
                "a creature cannot be called \"player\"",
                "rename it",
            )?;
            scene.creature_templates.insert(id, CharacterDef::read(&table, &name)?);
            Arc::make_mut(&mut self.templates).insert(id, Creature::read(&table, Point::origin())?);
        }
        Ok(())
    }

    fn steer(&mut self, step: &mut Step) {
        for (index, creature) in self.placed(step.actors) {
            creature.combat.iter_mut().for_each(|combat| combat.before_step(index, step));
        }
        let player = step.player.map(|player| player.at);
        for (index, creature) in self.placed(step.actors) {
            let actor = &mut step.actors[index];
            let intent = match actor.hostility {
                Hostility::KnockedOut => Intent::default(),
                _ => creature.think(
                    &mut actor.character,
                    step.world,
                    player,
                    step.follower_inputs.get(&actor.id).copied(),
                ),
            };
            actor.steer(step.world, intent, Default::default());
        }
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<CombatEvent>()
    }

    fn begin(&mut self, _: &mut World, actors: &mut [Actor], _: &Signals) {
        self.placed(actors).for_each(|(index, creature)| creature.introduce(&mut actors[index], true));
    }

    fn after_step(&mut self, step: &mut Step) {
        for (index, creature) in self.placed(step.actors) {
            creature.combat.iter_mut().for_each(|combat| combat.after_step(index, step));
        }
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        if let Some(CombatEvent::KnockedOut { .. }) = event.kind.get() {
            effects.burst(event.at + Vector::y() * 0.4, MUSTARD, 14, 6.0);
        }
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get().map(|CombatEvent::KnockedOut { .. }| SoundEffect::Stomp)
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[
                PaletteEntry::new(TABLE.table, "", [0.6, 0.45])
                    .shown(Group::Extras, "Cat", "It follows the player, and is harmless.")
                    .with("behaviour = 'follow'\nmass = 5.0")
                    .featuring(&["behaviour", "hurts", "run_speed"]),
                PaletteEntry::new(TABLE.table, "", [0.7, 0.5])
                    .shown(Group::Dangers, "Guard", "It walks to and fro. A stomp knocks it out.")
                    .with("behaviour = 'patrol'\nhurts = true\nmass = 8.0\nrun_speed = 4.0")
                    .featuring(&["behaviour", "hurts", "run_speed", "health"]),
                PaletteEntry::new(TABLE.table, "", [0.7, 0.5])
                    .shown(Group::Dangers, "Chaser", "It runs at the player on sight. A stomp knocks it out.")
                    .with("behaviour = 'chase'\nhurts = true\nmass = 8.0\nrun_speed = 4.0\nsight = 7.0")
                    .featuring(&["behaviour", "hurts", "run_speed", "sight", "health"]),
            ]
        }
    }

    fn shape(&self, index: usize, scene: &Scene) -> Option<EditorShape> {
        scene.other_characters.get(index).map(EditorShape::of_character)
    }
}

/// Drops a waypoint that has been reached, and returns the one that the leader should head for.
fn next_waypoint(route: &mut Vec<Point>, body: &Character, player: Option<Point>) -> Option<FollowTarget> {
    let is_followed = player.is_none_or(|player| (player.x - body.feet().x).abs() < LEAD_DISTANCE);
    if route.len() > 1 && body.is_grounded() && is_followed {
        route.pop_if(|place| (*place - body.feet()).norm() < WAYPOINT_RADIUS);
    }
    route.last().map(|&at| FollowTarget { at, within: WAYPOINT_RADIUS / 3.0 })
}
