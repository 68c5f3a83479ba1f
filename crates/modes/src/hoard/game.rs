//! The state of a climb, and what a tick does to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_controller::{Character, Intent};
use surefoot_engine::event::ActorId;
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Actor, index_of};
use surefoot_engine::world::World;
use surefoot_physics::Point;
use surefoot_time::{DT, Tick};

use super::blast::Blast;
use super::burrow::{self, Burrow};
use super::cat::Cat;
use super::girders::Girders;
use super::ledges::Ledges;
use super::loot::Treasure;
use super::rain::Rain;
use super::room::HoardRoom;
use super::skyline::Skyline;
use super::storey::{Storey, Storeys};
use super::trap::Trap;
use super::{HoardEvent, HoardMode, TickEvents, cleanup};

/// The most super jumps that the player can hold. Each extra one is another escape, and another slot in the HUD.
pub(crate) const MAX_SUPER_JUMPS: u8 = 2;

/// Points for each metre climbed. Raising it makes height count for more than loot.
const POINTS_PER_METRE: f32 = 10.0;

/// Seconds for which a girder's hit disables the controls. With more, a hit more often leads to being buried.
const STUN_TIME: f32 = 1.3;

/// Ticks between scans of the skyline. With fewer, scans cost more time.
/// With more, the bot, loot and ledges use older heights.
const SCAN_TICKS: u64 = 12;

/// The state of one run of Hoard.
#[derive(Clone, serde::Serialize)]
pub struct Hoard {
    pub(crate) room: HoardRoom,
    pub(crate) skyline: Skyline,
    pub rain: Rain,
    pub treasure: Treasure,
    pub trap: Trap,
    #[serde(skip)]
    pub(crate) storeys: Arc<Storeys>,
    pub(crate) ledges: Ledges,
    /// The steering state of each creature.
    cats: BTreeMap<ActorId, Cat>,
    /// The digging state of each creature.
    pub(super) burrows: BTreeMap<ActorId, Burrow>,
    pub super_jumps: u8,
    /// The greatest height at which the player has stood, in metres.
    pub height: f32,
    /// Seconds until the player has the controls back.
    stun_left: f32,
    blast: Option<Blast>,
    girders: Girders,
    is_over: bool,
}

impl Hoard {
    /// Starts a run, and adds the room's floor and walls to `world`.
    pub(crate) fn new(mode: &HoardMode, scene: &Scene, world: &mut World) -> Self {
        let HoardMode { def, storeys, .. } = mode;
        let room = HoardRoom::build(def.width, world);
        Self {
            skyline: Skyline::scan(&room, world),
            room,
            rain: Rain::new(mode, scene),
            treasure: Treasure::new(scene.seed),
            trap: Trap::default(),
            storeys: storeys.clone(),
            ledges: Ledges::default(),
            cats: BTreeMap::new(),
            burrows: BTreeMap::new(),
            super_jumps: def.super_jumps as u8,
            height: 0.0,
            stun_left: 0.0,
            blast: None,
            girders: Girders::default(),
            is_over: false,
        }
    }

    /// The highest storey that the player has stood in.
    pub fn storey(&self) -> Option<&Storey> {
        self.storeys.at(self.height)
    }

    pub fn height_points(&self) -> u32 {
        (self.height * POINTS_PER_METRE) as u32
    }

    /// The height as text, rounded down so that it agrees with the points.
    pub fn height_text(&self, language: &surefoot_draw::Language) -> String {
        surefoot_draw::tr!(
            language,
            "{height} m",
            height = format!("{:.1}", self.height_points() as f32 / POINTS_PER_METRE)
        )
    }

    pub fn score(&self) -> u32 {
        self.height_points() + self.treasure.points
    }

    pub(crate) fn is_stunned(&self) -> bool {
        self.stun_left > 0.0
    }

    pub(crate) fn is_blasting(&self) -> bool {
        self.blast.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The input for each creature. Only followers with no route obey it.
    pub(crate) fn steer_cats(&mut self, world: &World, actors: &[Actor]) -> BTreeMap<ActorId, Intent> {
        let player = actors.first().filter(|it| it.is_player()).map(|it| it.character.feet());
        let mut cats = std::mem::take(&mut self.cats);
        cats.retain(|id, _| index_of(actors, *id).is_some());
        self.burrows.retain(|id, _| index_of(actors, *id).is_some());
        let steer = |actor: &Actor| match self.burrows.get(&actor.id) {
            Some(Burrow::Digging { .. }) => (actor.id, Intent::default()),
            _ => (actor.id, cats.entry(actor.id).or_default().steer(self, world, &actor.character, player)),
        };
        let intents = actors.iter().filter(|it| !it.is_player()).map(steer).collect();
        self.cats = cats;
        intents
    }

    /// Removes buried ledges and adds new ones, on the ticks when the skyline is scanned.
    pub(crate) fn update_ledges(&mut self, tick: Tick, world: &mut World, actors: &mut [Actor]) {
        if tick.0.is_multiple_of(SCAN_TICKS) {
            self.ledges.retire(&self.room, &self.skyline, world, actors);
            if let Some(storey) = self.storeys.at(self.height) {
                self.ledges.extend(storey, tick, &self.room, &self.skyline, world, actors);
            }
        }
    }

    /// Spends a super jump, if the player has one and is not in the middle of another.
    pub(crate) fn super_jump(&mut self, player: &Character, events: &mut TickEvents) -> bool {
        let begins = self.super_jumps > 0 && self.blast.is_none();
        if begins {
            (self.super_jumps, self.stun_left) = (self.super_jumps - 1, 0.0);
            self.blast = Some(Blast::default());
            events.push((HoardEvent::SuperJump, player.feet()));
        }
        begins
    }

    pub(crate) fn before_step(
        &mut self,
        tick: Tick,
        world: &mut World,
        mut player: Option<&mut Character>,
        events: &mut TickEvents,
    ) {
        if let (Some(blast), Some(player)) = (&mut self.blast, player.as_deref_mut())
            && !blast.drive(world, &self.rain, player, events)
        {
            self.blast = None;
        }
        if let Some(player) = player.as_deref_mut().filter(|player| self.room.has_lost(player.feet())) {
            let place = burrow::place_on_top(player, player.feet().x, &self.room, &self.skyline);
            player.teleport(&mut world.physics, place);
        }
        let feet = player.map(|player| player.feet());
        if tick.0.is_multiple_of(SCAN_TICKS) {
            self.skyline = Skyline::scan(&self.room, world);
            cleanup::remove_bottom_of_pile(&mut self.room, &self.skyline, world, feet);
        }
        if !self.is_over {
            self.rain.announce(tick.start(), &self.room, &self.storeys, self.height, feet, events);
        }
        self.rain.drop_pieces(tick.start(), &mut self.room, &self.skyline, world, feet);
        self.girders.record_speeds(world);
    }

    pub(crate) fn after_step(
        &mut self,
        tick: Tick,
        world: &World,
        player: Option<&Character>,
        events: &mut TickEvents,
    ) {
        self.rain.release_landed(world);
        let Some(player) = player.filter(|_| !self.is_over) else {
            return;
        };
        self.stun_left = (self.stun_left - DT).max(0.0);
        if !self.is_stunned() && !self.is_blasting() && self.girders.have_struck(world, player) {
            self.stun_left = STUN_TIME;
            self.treasure.streak = 0;
            events.push((HoardEvent::Stunned, player.feet()));
        }
        if player.is_grounded() {
            self.height = self.height.max(player.feet().y);
        }
        let trophies = self.treasure.step(tick.start(), &self.room, &self.skyline, player, events);
        self.super_jumps = (self.super_jumps + trophies).min(MAX_SUPER_JUMPS);
        // A stored super jump fires automatically when the countdown ends.
        let has_run_out = self.trap.step(tick, world, &self.room, player, self.blast.is_some(), events);
        if has_run_out && !self.super_jump(player, events) {
            self.is_over = true;
            events.push((HoardEvent::Trapped, player.feet()));
        }
    }

    /// Lets a creature dig if it is buried or left behind, and returns whether it has just come up.
    pub(crate) fn recover(
        &mut self,
        id: ActorId,
        creature: &mut Character,
        world: &mut World,
        player: Option<Point>,
    ) -> bool {
        self.burrows.entry(id).or_default().step(creature, world, &self.room, &self.skyline, player)
    }
}
