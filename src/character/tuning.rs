//! Every value that shapes how a character feels, gathered from the feet, each move and the body.

use super::sense::feet;
use super::{Grounding, hull, moves};
use crate::keys::Key;
use crate::physics::Vector;

#[cfg(feature = "cli")]
use crate::keys::{Field, Form, Read, Section, Table, Value};

/// A foot sensor: a box that hangs under the sole.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SensorSize {
    /// As a share of the body's width.
    pub width: f32,
    /// As a share of the body's height.
    pub depth: f32,
}

/// A tuning value that is out of range or not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is {value}, but must be from {least} to {most}")]
#[non_exhaustive]
pub struct TuningError {
    /// The value's name.
    pub key: &'static str,
    /// What it was set to.
    pub value: f32,
    /// The least it may be.
    pub least: f32,
    /// The most it may be.
    pub most: f32,
}

/// Asks each `keys` macro in the queue for its group of keys, and then makes one flat struct of them all.
macro_rules! gather_tuning {
    ([$next:path $(, $queued:path)*] $($gathered:tt)*) => { $next! { [$($queued),*] $($gathered)* } };
    ([] $($group:literal {$(
        $(#[doc = $help:literal])+
        $name:ident: $type:ty = $default:expr $(, $($option:ident($($argument:expr),*)).+)?;
    )*})*) => {
        /// A character's body and feel, in metres, seconds, kilograms and degrees.
        ///
        /// ```
        /// let mut tuning = surefoot::Tuning::default();
        /// tuning.jump_height = 3.0;
        /// assert!(tuning.validate().is_ok());
        ///
        /// tuning.max_slope = 120.0;
        /// assert_eq!(tuning.validate().unwrap_err().key, "max_slope");
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
        #[non_exhaustive]
        pub struct Tuning {
            $($($(#[doc = $help])+ pub $name: $type,)*)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($($name: $default,)*)* }
            }
        }

        impl Tuning {
            pub(crate) const KEYS: &[Key] = &[$($({
                let key = Key::new(stringify!($name), &[$($help),+]) $($(.$option($($argument),*))+)?;
                #[cfg(feature = "cli")]
                let key = key.holding::<$type>(Some(|| <$type as Value>::write(&$default)));
                key
            },)*)*];

            /// Each number, flag and word on its own, in the order of the keys.
            pub(crate) fn settings(&mut self) -> impl Iterator<Item = Setting<'_>> {
                let fields = [$($(($group, self.$name.slots()),)*)*];
                Self::KEYS.iter().zip(fields).flat_map(|(whole, (group, slots))| {
                    let keys = if whole.members.is_empty() { std::slice::from_ref(whole) } else { whole.members };
                    keys.iter().zip(slots).map(move |(key, slot)| Setting { group, whole, key, slot })
                })
            }

            /// Takes whatever keys `table` has.
            #[cfg(feature = "cli")]
            pub(crate) fn update(&mut self, table: &Table) -> Read<()> {
                let fields: [&mut dyn FnMut(&Key) -> Read<()>; _] = [$($(&mut |key| self.$name.update(table, key),)*)*];
                Self::KEYS.iter().zip(fields).try_for_each(|(key, update)| update(key))
            }
        }
    };
}

macro_rules! declare_tuning {
    ($($module:ident: $move:ident $(with $keys:ident)? $(and $extra:ident)?,)*) => {
        gather_tuning! { [feet::keys, $($(moves::$module::$keys,)?)* hull::keys $($(, moves::$module::$extra)?)*] }
    };
}
moves::list!(declare_tuning);

impl Tuning {
    /// The launch speed of a jump with no hang at its apex.
    pub(super) fn launch_speed(&self, gravity: f32) -> f32 {
        (2.0 * gravity * self.jump_height).sqrt()
    }

    /// Checks that every value is in its range.
    pub fn validate(&self) -> Result<(), TuningError> {
        self.clone().settings().try_for_each(|Setting { key, slot, .. }| {
            let (least, most) = (*key.bounds().start() as f32, *key.bounds().end() as f32);
            match slot {
                Slot::Number(&mut value) if !(least..=most).contains(&value) => {
                    Err(TuningError { key: key.name, value, least, most })
                }
                Slot::Count(&mut count) if count as f32 > most => {
                    Err(TuningError { key: key.name, value: count as f32, least, most })
                }
                _ => Ok(()),
            }
        })
    }
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Setting<'a> {
    pub group: &'static str,
    /// The key in a file, of which `key` may be one member.
    pub whole: &'static Key,
    pub key: &'static Key,
    pub slot: Slot<'a>,
}

#[derive(PartialEq)]
pub(crate) enum Slot<'a> {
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

#[cfg(feature = "cli")]
crate::keys::choices!(Grounding);

#[cfg(feature = "cli")]
impl Value for SensorSize {
    const FORM: Form = Form::Table;

    fn read(field: Field, _: &Key) -> Read<Self> {
        Err(field.error("can only change a sensor that there is"))
    }

    fn write(&self) -> Option<toml_edit::Value> {
        Some([("width", self.width.write()?), ("depth", self.depth.write()?)].into_iter().collect())
    }

    /// A side that is left out stays as it is.
    fn update(&mut self, table: &Table, key: &Key) -> Read<()> {
        let Some(sensor) = table.table(&Section::table(key.name, "", &[]))? else { return Ok(()) };
        sensor.only(key.members.iter().map(Key::last_name))?;
        [&mut self.width, &mut self.depth]
            .into_iter()
            .zip(key.members)
            .try_for_each(|(side, key)| side.update(&sensor, key))
    }
}
