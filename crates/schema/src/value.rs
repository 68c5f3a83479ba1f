//! The types that a key can have, and how each is read and written.

use surefoot_draw::Colour;
use surefoot_physics::{Point, Vector};
use surefoot_time::{Beats, Seconds};
use toml_edit::Value as Toml;

use super::edit::{exact, list};
use super::{Bounds, Field, Key, Read, Table};

/// The kind of TOML value that a key takes.
#[derive(Clone, Copy)]
pub enum ValueKind {
    Number,
    Integer,
    Flag,
    Text,
    /// One string, or a list of strings.
    Texts,
    Choice(&'static (dyn Fn() -> Vec<&'static str> + Sync)),
    Pair,
    /// A whole number, or a range `[min, max]`.
    Count,
    List(&'static ValueKind),
    /// An inline table of the key's members.
    Table,
    /// A table whose keys the file chooses, each with a string.
    TextsByName,
    /// A table whose keys the file chooses, each with any value.
    ValuesByName,
    /// A table whose keys the file chooses, each with a table.
    TablesByName,
    /// The kind depends on another key.
    Any,
}

/// A type that a key can have.
pub trait Value: Sized {
    const KIND: ValueKind;

    fn read(field: Field, key: &Key) -> Read<Self>;

    /// The value as TOML, or `None` if a file expresses it by leaving the key out.
    fn write(&self) -> Option<Toml>;

    /// Overwrites this value if `table` has `key`.
    fn update(&mut self, table: &Table, key: &Key) -> Read<()> {
        table.value(key).map(|value| value.into_iter().for_each(|value| *self = value))
    }
}

/// A type with a fixed list of values, each of which a file gives by name.
pub trait Choice: Copy + PartialEq + 'static {
    fn all() -> Vec<(&'static str, Self)>;
}

impl<T: Choice> Value for T {
    const KIND: ValueKind = ValueKind::Choice(&|| T::all().into_iter().map(|(name, _)| name).collect());

    fn read(field: Field, _: &Key) -> Read<Self> {
        field.choice(T::all())
    }

    fn write(&self) -> Option<Toml> {
        T::all().into_iter().find(|(_, choice)| choice == self).map(|(name, _)| name.into())
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: ValueKind = T::KIND;

    fn read(field: Field, key: &Key) -> Read<Self> {
        T::read(field, key).map(Some)
    }

    fn write(&self) -> Option<Toml> {
        self.as_ref()?.write()
    }
}

impl<T: Value> Value for Vec<T> {
    const KIND: ValueKind = ValueKind::List(&T::KIND);

    fn read(field: Field, key: &Key) -> Read<Self> {
        let example = if key.file.example.is_empty() { "[[0, 0], [2, 0], [2, 1]]" } else { key.file.example };
        field.list(key.file.max_items, example)?.into_iter().map(|item| T::read(item, key)).collect()
    }

    fn write(&self) -> Option<Toml> {
        (!self.is_empty()).then(|| list(self.iter().filter_map(T::write)))
    }
}

/// An exact number of things, or a range of numbers.
#[derive(Clone, Debug)]
pub struct Count(pub Bounds);

fn read_pair(field: Field, key: &Key) -> Read<[f64; 2]> {
    let ([first, second], bounds) = (field.pair()?, |index: usize| key.members.get(index).unwrap_or(key).bounds());
    Ok([first.number(bounds(0))?, second.number(bounds(1))?])
}

fn read_range(field: Field, key: &Key) -> Read<Bounds> {
    match read_pair(field, key)? {
        [min, max] if min > max => {
            Err(field.error("runs backwards").help(format!("put the smaller number first: [{max}, {min}]")))
        }
        [min, max] => Ok(min..=max),
    }
}

fn read_count(field: Field, key: &Key) -> Read<Bounds> {
    if field.is_list() {
        read_range(field, key)
    } else {
        field.integer(key.bounds()).map(|count| count as f64..=count as f64)
    }
}

fn read_colour(field: Field) -> Read<Colour> {
    let text = field.text()?;
    Colour::from_hex(&text).ok_or_else(|| {
        field.error(format!("is {text:?}, which is not a colour")).help("write something like \"#c0563a\"")
    })
}

macro_rules! values {
    ($($type:ty: $kind:ident, |$field:ident, $key:pat_param| $read:expr, |$value:ident| $write:expr;)*) => {$(
        impl Value for $type {
            const KIND: ValueKind = ValueKind::$kind;

            fn read($field: Field, $key: &Key) -> Read<Self> {
                $read
            }

            fn write(&self) -> Option<Toml> {
                let $value = self;
                Some($write)
            }
        }
    )*};
}

values! {
    f64: Number, |field, key| field.number(key.bounds()), |value| (*value).into();
    f32: Number, |field, key| Ok(f64::read(field, key)? as f32), |value| exact(*value);
    Seconds: Number, |field, key| f64::read(field, key).map(Seconds), |value| value.0.into();
    Beats: Number, |field, key| f64::read(field, key).map(Beats), |value| value.0.into();
    u64: Integer, |field, key| field.integer(key.bounds()), |value| (*value as i64).into();
    u32: Integer, |field, key| Ok(field.integer(key.bounds())? as u32), |value| i64::from(*value).into();
    bool: Flag, |field, _| field.flag(), |value| (*value).into();
    String: Text, |field, _| field.text(), |value| value.into();
    Colour: Text, |field, _| read_colour(field), |value| value.hex().into();
    [f64; 2]: Pair, |field, key| read_pair(field, key), |value| list(value.map(Toml::from));
    Vector: Pair, |field, key| Ok(read_pair(field, key)?.map(|part| part as f32).into()), |value| list([value.x, value.y].map(exact));
    Point: Pair, |field, key| Vector::read(field, key).map(Point::from), |value| value.coords.write()?;
    Bounds: Pair, |field, key| read_range(field, key), |value| [*value.start(), *value.end()].write()?;
    Count: Count, |field, key| read_count(field, key).map(Count), |value| value.0.write()?;
}
