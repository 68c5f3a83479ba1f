//! Reads `[[expect]]` tables, which are assertions about a run.

use std::ops::RangeInclusive;

use surefoot_controller::Refusal;
use surefoot_schema::limits::TIME;
use surefoot_schema::{Bounds, Choice, Count, Key, Link, Read, Section, Table, ValueKind, keys};
use surefoot_time::{Seconds, Tick};

use super::event_fields::Selection;
use super::without::WithoutKeys;
use super::{Scene, event_fields, without};
use crate::PLAYER;
use crate::event::{EventKind, Who};
use crate::world::BodyId;

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Character(String),
    Body(BodyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    X,
    Y,
    VelocityX,
    VelocityY,
    Speed,
    Angle,
    Wide,
    Narrow,
    CanJump,
    Grounded,
    Health,
}

impl Quantity {
    pub fn is_flag(self) -> bool {
        matches!(self, Self::CanJump | Self::Grounded)
    }
}

/// Requires a quantity to lie in a range. A flag counts as 0 or 1.
#[derive(Clone, Debug)]
pub struct Condition {
    pub key: &'static str,
    pub quantity: Quantity,
    pub range: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    At,
    Always,
    Never,
    Eventually,
}

#[derive(Clone, Debug)]
pub enum Claim {
    Events {
        kind: &'static str,
        who: String,
        reason: Option<Refusal>,
        fields: Selection,
        count: Bounds,
        during: Option<Bounds>,
    },
    State {
        subject: Subject,
        when: When,
        states: RangeInclusive<Tick>,
        conditions: Vec<Condition>,
    },
    Solvable(Solvable),
}

#[derive(Clone, Debug)]
pub struct Solvable {
    pub is_solvable: bool,
    pub all_pickups: bool,
    pub budget: u64,
    pub without: Vec<String>,
}

impl Default for Solvable {
    fn default() -> Self {
        Self { is_solvable: true, all_pickups: false, budget: BUDGET, without: Vec::new() }
    }
}

keys! {
    pub(super) struct SolvableKeys {
        /// Whether `surefoot solve` should find a way to the goal.
        solvable: Option<bool> = None, example("true");
        /// Whether the solution must collect every pickup.
        all_pickups: bool = false;
        /// The most ticks that the search may simulate.
        budget: u64 = BUDGET, within(1.0..=1e15);
    }
}

/// The default number of ticks that a search may simulate. Raising it solves longer levels, but takes longer to give
/// up.
pub const BUDGET: u64 = 3_000_000;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub line: usize,
    pub claim: Claim,
}

#[derive(Clone, Copy, PartialEq)]
struct Reason(Refusal);

impl Choice for Reason {
    fn all() -> Vec<(&'static str, Self)> {
        Refusal::ALL.iter().map(|&reason| (reason.name(), Self(reason))).collect()
    }
}

const COUNT: Bounds = 0.0..=1e12;

keys! {
    struct Keys {
        /// The type of event to count.
        event: Option<String> = None, example("\"jump\"");
        /// How many such events there must be. By default, at least one.
        count: Option<Count> = None, within(COUNT);
        /// Counts only `jump_refused` events with this reason.
        reason: Option<Reason> = None;
        /// Counts only events in this span of time.
        during: Option<Bounds> = None, within(TIME).unit("s");
        /// The name of the character to check. By default, the player.
        who: Option<String> = None;
        /// The name of a body to check instead of a character. With `event`, it counts only events about that body.
        body: Option<String> = None, links_to(Link::Body);
        /// The conditions must hold at the end of the tick that is nearest to this time.
        at: Option<f64> = None, within(TIME).unit("s");
        /// The conditions must hold on every tick of this span.
        always: Option<Bounds> = None, within(TIME).unit("s");
        /// The conditions must not all hold together on any tick of this span.
        never: Option<Bounds> = None, within(TIME).unit("s");
        /// The conditions must all hold together on some tick of this span.
        eventually: Option<Bounds> = None, within(TIME).unit("s");
        /// The range of the horizontal position, in metres. It is measured at the middle of a character's feet, or at a
        /// body's `at`.
        x: Option<Bounds> = None;
        /// The range of the height of the same point, in metres.
        y: Option<Bounds> = None;
        /// The range of the velocity to the right, in metres a second.
        vx: Option<Bounds> = None;
        /// The range of the upward velocity, in metres a second.
        vy: Option<Bounds> = None;
        /// The range of the speed in any direction, in metres a second.
        speed: Option<Bounds> = None;
        /// The range of the rotation, in degrees from -180 to 180.
        angle: Option<Bounds> = None;
        /// The number of bodies in a character's wide sensor.
        wide: Option<Count> = None, within(COUNT);
        /// The number of bodies in a character's narrow sensor.
        narrow: Option<Count> = None, within(COUNT);
        /// Whether pressing jump would make a character jump.
        can_jump: Option<bool> = None;
        /// Whether a character is standing on something.
        grounded: Option<bool> = None;
        /// The health that a character has left. With `event = "hurt"`, it counts only events that leave this much.
        health: Option<Count> = None, within(COUNT);
    }
}

const EVENT_KEYS: &[&str] = &[Keys::event.name, Keys::count.name, Keys::reason.name, Keys::during.name];

pub const TABLE: Section =
    Section::list("expect", 10_000, "An assertion about the run, which `surefoot test` checks.", Keys::KEYS);

/// The table's keys, including the names and fields of `events`. Call it only once, because the keys are leaked.
pub(super) fn sections(events: &[EventKind]) -> [Section; 4] {
    let (names, mut keys) = (event_names(events), Keys::KEYS.to_vec());
    let choices = ValueKind::Choice(Box::leak(Box::new(move || names.clone())));
    keys.iter_mut().filter(|key| key.name == Keys::event.name).for_each(|key| key.file.kind = choices);
    [keys.leak(), SolvableKeys::KEYS, WithoutKeys::KEYS, event_fields::keys(events, Keys::KEYS)]
        .map(|keys| TABLE.with(keys))
}

fn event_names(events: &[EventKind]) -> Vec<&'static str> {
    let mut names = Vec::from_iter(events.iter().map(EventKind::name));
    names.dedup();
    names
}

pub(super) fn read(root: &Table, scene: &Scene) -> Read<Vec<Expectation>> {
    let (mut line, mut counted) = (1, 0);
    let read = |table: Table| {
        let is_own = |key: &str| Keys::KEYS.iter().any(|own| own.name == key);
        let is_about_events = table.keys().any(|key| EVENT_KEYS.contains(&key) || !is_own(key));
        let claim = if table.keys().any(is_about_solving) {
            read_solvable(&table, scene)
        } else if is_about_events {
            read_events(&table, scene)
        } else {
            read_state(&table, Keys::read(&table)?, scene)
        }?;
        // Lines are counted on from the previous table, so that a long file takes linear time.
        line += table.source.text[counted..table.span.start.max(counted)].matches('\n').count();
        counted = table.span.start.max(counted);
        Ok(Expectation { line, claim })
    };
    root.tables(&TABLE)?.into_iter().map(read).collect()
}

fn is_about_solving(key: &str) -> bool {
    SolvableKeys::KEYS.iter().chain(WithoutKeys::KEYS).any(|own| own.name == key)
}

fn read_solvable(table: &Table, scene: &Scene) -> Read<Claim> {
    if let Some(key) = table.keys().find(|key| !is_about_solving(key)) {
        return Err(table
            .error_at(key, format!("`{key}` cannot be part of a `solvable` expectation"))
            .help("give it an [[expect]] of its own"));
    }
    let SolvableKeys { all_pickups, budget, .. } = SolvableKeys::read(table)?;
    let is_solvable = table.require(&SolvableKeys::solvable)?;
    if let Some((missing, fix)) = scene.missing_for_solving() {
        return Err(table
            .field(&SolvableKeys::solvable)?
            .error(format!("cannot be tested, since the scene has no {missing}"))
            .help(fix));
    }
    Ok(Claim::Solvable(Solvable { is_solvable, all_pickups, budget, without: without::read(table, scene)? }))
}

fn read_who(table: &Table, scene: &Scene) -> Read<String> {
    let creatures = scene.other_characters.iter().chain(scene.creature_templates.values()).map(|other| &*other.name);
    let names = scene.has_player().then_some(PLAYER).into_iter().chain(creatures);
    let who = table.value(&Keys::who)?.unwrap_or_else(|| PLAYER.to_owned());
    let mut alike = names.clone().filter(|name| name.to_lowercase() == who.trim().to_lowercase());
    let only_alike = alike.next().filter(|_| alike.next().is_none());
    match names.clone().find(|name| *name == who).or(only_alike) {
        Some(name) => Ok(name.into()),
        None if who == PLAYER => Err(table
            .error("this expectation is about the player, but the scene has none")
            .help("add [player], or name a `who` or a `body`")),
        None => Err(table
            .error_at("who", format!("`who` is \"{who}\", but no character has that name"))
            .suggest(&who, names)),
    }
}

/// Reads `who`, and refuses a character that events of type `kind` never happen to.
fn read_who_of_event(table: &Table, scene: &Scene, kind: &str) -> Read<String> {
    let subjects = || scene.loader.events().iter().filter(|it| it.name() == kind).map(EventKind::happens_to);
    let is_only_for = |who| subjects().all(|it| it == who || (it, who) == (Who::Level, Who::Player));
    if !table.has(Keys::who.name) && subjects().any(|it| it == Who::Level) {
        return Ok(PLAYER.into());
    }
    let who = read_who(table, scene);
    let is_player = who.as_ref().map_or(!table.has(Keys::who.name), |who| who == PLAYER);
    if is_player && is_only_for(Who::Creature) {
        let fix = match scene.other_characters.first() {
            Some(creature) => format!("say which one, such as who = \"{}\"", creature.name),
            None => "the scene has no [[creature]]".into(),
        };
        return Err(table.error_at(Keys::event.name, format!("`{kind}` only happens to a creature")).help(fix));
    }
    let error = format_args!("`{kind}` is always reported for the player");
    table.refuse_if(who.is_ok() && !is_player && is_only_for(Who::Player), &Keys::who, error, "remove `who`")?;
    who
}

/// Refuses a span that does not lie within the run.
fn check_span(table: &Table, key: &Key, span: &Bounds, scene: &Scene) -> Read<()> {
    if Seconds(*span.end()).nearest_tick() <= scene.duration.last_tick() {
        return Ok(());
    }
    let late = format!("reaches {} s, but the run ends at {} s", span.end(), scene.duration.0);
    Err(table.field(key)?.error(late).help("raise `duration`, or check an earlier time"))
}

fn read_events(table: &Table, scene: &Scene) -> Read<Claim> {
    let events = scene.loader.events();
    let kind = table.field(&Keys::event)?.choice(event_names(events).into_iter().map(|name| (name, name)))?;
    let (count, reason, during): (Option<Count>, Option<Reason>, Option<Bounds>) =
        (table.value(&Keys::count)?, table.value(&Keys::reason)?, table.value(&Keys::during)?);
    let fields = Selection::read(table, scene, kind, EVENT_KEYS)?;
    if let Some(key) = table.keys().find(|key| !EVENT_KEYS.contains(key) && *key != Keys::who.name && !fields.has(key))
    {
        return Err(table
            .error_at(key, format!("`{key}` cannot be part of an expectation about events of type `{kind}`"))
            .help("give it an [[expect]] of its own, or use `during` for a span of time"));
    }
    let is_misplaced = reason.is_some() && kind != "jump_refused";
    table.refuse_if(
        is_misplaced,
        &Keys::reason,
        "only a refused jump has a `reason`",
        "set event = \"jump_refused\"",
    )?;
    during.iter().try_for_each(|span| check_span(table, &Keys::during, span, scene))?;
    let count = count.map_or(1.0..=f64::INFINITY, |count| count.0);
    Ok(Claim::Events {
        kind,
        who: read_who_of_event(table, scene, kind)?,
        reason: reason.map(|Reason(it)| it),
        fields,
        count,
        during,
    })
}

fn read_state(table: &Table, keys: Keys, scene: &Scene) -> Read<Claim> {
    let whens = [
        (Keys::at, When::At, keys.at.map(|time| time..=time)),
        (Keys::always, When::Always, keys.always),
        (Keys::never, When::Never, keys.never),
        (Keys::eventually, When::Eventually, keys.eventually),
    ];
    let mut whens = whens.into_iter().filter_map(|(key, when, span)| Some((key, when, span?)));
    let (Some((key, when, span)), None) = (whens.next(), whens.next()) else {
        return Err(table
            .error("an expectation needs exactly one of `event`, `at`, `always`, `never` and `eventually`")
            .help("for example, `at = 2.0` with `y = [3.9, 4.1]`"));
    };
    check_span(table, &key, &span, scene)?;
    let (first, last) = (Seconds(*span.start()).nearest_tick(), Seconds(*span.end()).nearest_tick());

    let count = |count: Option<Count>| count.map(|count| count.0);
    let flag = |flag: Option<bool>| flag.map(|flag| f64::from(flag)..=f64::from(flag));
    let of_any = [
        (Keys::x, Quantity::X, keys.x),
        (Keys::y, Quantity::Y, keys.y),
        (Keys::vx, Quantity::VelocityX, keys.vx),
        (Keys::vy, Quantity::VelocityY, keys.vy),
        (Keys::speed, Quantity::Speed, keys.speed),
        (Keys::angle, Quantity::Angle, keys.angle),
    ];
    let of_characters = [
        (Keys::wide, Quantity::Wide, count(keys.wide)),
        (Keys::narrow, Quantity::Narrow, count(keys.narrow)),
        (Keys::can_jump, Quantity::CanJump, flag(keys.can_jump)),
        (Keys::grounded, Quantity::Grounded, flag(keys.grounded)),
        (Keys::health, Quantity::Health, count(keys.health)),
    ];
    let subject = match scene.body_named(table, &Keys::body)? {
        Some(id) => {
            table.refuse_if(
                keys.who.is_some(),
                &Keys::who,
                "an expectation has a `who` or a `body`, not both",
                "remove one of them",
            )?;
            let error = format_args!("`{}` starts after that body's `remove_at`, when it no longer exists", key.name);
            table.refuse_if(
                scene.body(id).remove_at.is_some_and(|time| time.tick() <= first),
                &key,
                error,
                "check an earlier time",
            )?;
            if let Some((key, ..)) = of_characters.iter().find(|(.., range)| range.is_some()) {
                return Err(table
                    .field(key)?
                    .error("belongs to a character, not to a body")
                    .help("use `who` in place of `body`"));
            }
            Subject::Body(id)
        }
        None => Subject::Character(read_who(table, scene)?),
    };
    let given =
        |(key, quantity, range): (Key, _, Option<_>)| Some(Condition { key: key.name, quantity, range: range? });
    let conditions: Vec<_> = of_any.into_iter().chain(of_characters).filter_map(given).collect();
    let error = format_args!("`{}` says when, but nothing says what to check", key.name);
    table.refuse_if(conditions.is_empty(), &key, error, "add a range, like `y = [3.9, 4.1]`")?;
    Ok(Claim::State { subject, when, states: first..=last, conditions })
}
