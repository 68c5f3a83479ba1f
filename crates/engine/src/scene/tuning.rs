//! The fields of the controller's `Tuning` as keys, with their help, units and sliders.

use derive_more::{From, Into};
use surefoot_controller::{Grounding, SensorSize, Tuning};
use surefoot_physics::Vector;
use surefoot_schema::{Choice, Field, Key, Read, Section, Table, Value, ValueKind};

/// Declares each key by its help, its field's name, the type that it is read as, and any builder methods of [`Key`].
/// The first line of the help must fit under a slider.
macro_rules! tuning_keys {
    ($($group:literal {$(
        $(#[doc = $help:literal])+
        $name:ident: $type:ty $(, $($option:ident($($argument:expr),*)).+)?;
    )*})*) => {
        pub const KEYS: &[Key] = &[$($(
            tuning_key(stringify!($name), &[$($help),+])
                .with_type::<$type>(Some(|| <$type>::from(Tuning::default().$name).write()))
                $($(.$option($($argument),*))+)?,
        )*)*];

        /// Every individual setting, in the order of the keys. A pair or a sensor gives one setting for each member.
        pub fn settings(tuning: &mut Tuning) -> impl Iterator<Item = Setting<'_>> {
            let fields = [$($(($group, tuning.$name.slots()),)*)*];
            KEYS.iter().zip(fields).flat_map(|(whole, (group, slots))| {
                let keys = if whole.members.is_empty() { std::slice::from_ref(whole) } else { whole.members };
                keys.iter().zip(slots).map(move |(key, slot)| Setting { group, whole, key, slot })
            })
        }

        /// Takes the values that `table` gives, and keeps the rest.
        pub fn update(tuning: &mut Tuning, table: &Table) -> Read<()> {
            let fields: [&mut dyn FnMut(&Key) -> Read<()>; _] = [$($(&mut |key| {
                let mut value = <$type>::from(tuning.$name);
                value.update(table, key).map(|()| tuning.$name = value.into())
            },)*)*];
            KEYS.iter().zip(fields).try_for_each(|(key, update)| update(key))
        }
    };
}

tuning_keys! {
    "Footing" {
        /// The rule that says when a jump is allowed.
        grounding: Rule;
        /// The vertical speed above which the gate shuts.
        /// Rules with a speed gate use it to refuse jumps.
        gate_speed: f32, unit("m/s").slider(0.0..=5.0);
        /// The steepest ground that gives footing.
        max_slope: f32, unit("°").slider(0.0..=85.0);
        /// The size of the sensor that catches edges.
        wide_sensor: Sensor, members(&[
            tuning_key("wide_sensor.width", &["A wider sensor catches edges, and walls past 1."]).unit("× width").slider(0.01..=1.2),
            tuning_key("wide_sensor.depth", &["A deeper sensor finds ground before touching it."]).unit("× height").slider(0.001..=0.2)
        ]);
        /// The size of the sensor that reaches down through gaps and jitter.
        narrow_sensor: Sensor, members(&[
            tuning_key("narrow_sensor.width", &["A wider sensor bridges wider gaps between junk."]).unit("× width").slider(0.01..=1.2),
            tuning_key("narrow_sensor.depth", &["A deeper sensor reaches through bumps and jitter."]).unit("× height").slider(0.001..=0.4)
        ]);
    }
    "Jump" {
        /// A press this long after an edge still jumps.
        /// 0 turns this off.
        coyote_time: f32, unit("s").slider(0.0..=0.4);
        /// An early press waits this long for the ground.
        /// 0 turns this off.
        jump_buffer: f32, unit("s").slider(0.0..=0.4);
        /// How high the feet rise with the button held.
        jump_height: f32, unit("m").slider(0.2..=6.0);
        /// The fraction of rise speed kept on release.
        /// 1 makes every jump the same height.
        jump_cut: f32, unit("×").slider(0.0..=1.0);
        /// Gravity near the top of a held jump.
        /// It is a fraction of normal gravity. Lower values hang longer, and 1 turns the hang off.
        apex_gravity: f32, unit("×").slider(0.1..=1.0);
        /// The fastest that gravity makes a character fall.
        /// 400, rapier's own limit, turns the cap off.
        max_fall_speed: f32, unit("m/s").slider(2.0..=60.0);
        /// A lift that stops from a faster rise flings its rider.
        /// 400 turns this off.
        fling_speed: f32, unit("m/s").slider(0.0..=20.0);
    }
    "Step help" {
        /// The highest step that is run over, up or down.
        /// 0 turns this off, except for seams under 5 mm.
        step_height: f32, unit("m").slider(0.0..=0.6);
        /// How far a jump is nudged round a ceiling's corner.
        /// 0 turns this off.
        corner_nudge: f32, unit("m").slider(0.0..=0.6);
    }
    "Run" {
        /// The horizontal speed at full run, on slopes too.
        run_speed: f32, unit("m/s").slider(0.0..=20.0);
        /// The time from rest to full speed.
        /// Higher values feel heavier, and 0 is instant.
        run_up_time: f32, unit("s").slider(0.0..=1.0);
        /// The time from full speed to rest.
        /// Higher values feel like ice, and 0 is instant.
        stop_time: f32, unit("s").slider(0.0..=1.0);
        /// Steering in the air, relative to the ground's.
        /// At 0, a jump cannot be steered.
        air_control: f32, unit("×").slider(0.0..=2.0);
        /// How hard the character pushes junk.
        /// Higher values move heavier junk, and crush light junk sooner. The greatest force is this × `mass` ×
        /// `run_speed` / `run_up_time`.
        push_effort: f32, unit("×").slider(0.0..=2.0);
    }
    "Drop" {
        /// Whether holding down drops through one-way platforms.
        drop_through: bool;
    }
    "Body" {
        /// The width and height of the character's body.
        size: Vector, members(&[
            tuning_key("size.width", &["The body's width. The sensors grow with it."]).unit("m").slider(0.2..=3.0),
            tuning_key("size.height", &["The body's height. The sensors deepen with it."]).unit("m").slider(0.2..=4.0)
        ]);
        /// A heavier character pushes and tips junk sooner.
        mass: f32, unit("kg").slider(1.0..=300.0);
        /// The cut on the top corners, so that junk slides off.
        chamfer: f32, unit("m").slider(0.0..=0.4);
    }
    "Dash" {
        /// How far a dash goes in its 0.15 s.
        /// 0 turns dashing off.
        dash_distance: f32, unit("m").slider(0.0..=8.0);
    }
    "Climb" {
        /// The speed up and down ladders and ropes.
        /// 0 turns climbing off.
        climb_speed: f32, unit("m/s").slider(0.0..=10.0);
    }
    "Swim" {
        /// The speed in water.
        /// With 0, the character sinks, and walks on the bottom.
        swim_speed: f32, unit("m/s").slider(0.0..=10.0);
    }
    "Walls" {
        /// Allows sliding down walls and jumping off them.
        wall_jump: bool;
        /// The fastest fall while leaning on a wall.
        wall_slide_speed: f32, unit("m/s").slider(0.0..=12.0);
    }
    "Air jumps" {
        /// The number of extra jumps between landings.
        air_jumps: u32, slider(0.0..=4.0);
    }
    "Grab" {
        /// Allows grabbing junk to carry, pull or throw it.
        grab: bool;
        /// The heaviest junk that can be carried.
        /// Heavier junk is pushed and pulled instead.
        carry_mass: f32, unit("kg").slider(0.0..=120.0);
        /// The speed given to junk that is thrown.
        /// Junk is thrown by letting go of it with a direction held.
        throw_speed: f32, unit("m/s").slider(0.0..=25.0);
    }
}

/// Creates a key. A numeric key gets the range that the controller allows.
const fn tuning_key(name: &'static str, help: &'static [&'static str]) -> Key {
    match Tuning::range_of(name) {
        Some(range) => Key::new(name, help).within(*range.start()..=*range.end()),
        None => Key::new(name, help),
    }
}

/// One individually editable value of a tuning.
pub struct Setting<'a> {
    pub group: &'static str,
    /// The key as a file writes it. `key` is either the same key or one of its members.
    pub whole: &'static Key,
    pub key: &'static Key,
    pub slot: Slot<'a>,
}

#[derive(PartialEq)]
pub enum Slot<'a> {
    Number(&'a mut f32),
    Count(&'a mut u32),
    Flag(&'a mut bool),
    Rule(&'a mut Grounding),
}

trait Slots {
    fn slots(&mut self) -> Vec<Slot<'_>>;
}

macro_rules! slots {
    ($($type:ty: |$own:ident| $slots:expr;)*) => {$(
        impl Slots for $type {
            fn slots(&mut self) -> Vec<Slot<'_>> {
                let $own = self;
                $slots.into_iter().collect()
            }
        }
    )*};
}

slots! {
    f32: |own| [Slot::Number(own)];
    u32: |own| [Slot::Count(own)];
    bool: |own| [Slot::Flag(own)];
    Grounding: |own| [Slot::Rule(own)];
    Vector: |own| own.iter_mut().map(Slot::Number);
    SensorSize: |own| [&mut own.width, &mut own.depth].map(Slot::Number);
}

/// A grounding rule as the value of a key.
#[derive(Clone, Copy, Debug, PartialEq, From, Into)]
pub struct Rule(pub Grounding);

impl Choice for Rule {
    fn all() -> Vec<(&'static str, Self)> {
        Grounding::ALL.iter().map(|&rule| (rule.name(), Self(rule))).collect()
    }
}

#[derive(From, Into)]
struct Sensor(SensorSize);

impl Value for Sensor {
    const KIND: ValueKind = ValueKind::Table;

    fn read(field: Field, _: &Key) -> Read<Self> {
        Err(field.error("must be a table with `width` or `depth`"))
    }

    fn write(&self) -> Option<toml_edit::Value> {
        Some([("width", self.0.width.write()?), ("depth", self.0.depth.write()?)].into_iter().collect())
    }

    /// A member that the table leaves out keeps its value.
    fn update(&mut self, table: &Table, key: &Key) -> Read<()> {
        let Some(sensor) = table.table(&Section::table(key.name, "", &[]))? else { return Ok(()) };
        sensor.deny_unknown_keys(key.members.iter().map(Key::last_name))?;
        [&mut self.0.width, &mut self.0.depth]
            .into_iter()
            .zip(key.members)
            .try_for_each(|(side, key)| side.update(&sensor, key))
    }
}
