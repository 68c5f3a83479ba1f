//! Selects events by their fields, each of which is a key of `[[expect]]`.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;
use surefoot_schema::{Bounds, Field, Key, Read, Table, ValueKind};

use super::Scene;
use crate::event::{EventKind, Namespace};
use crate::parts::zone::ZoneKind;
use crate::world::{BodyId, BodyKind, JUNK_KINDS};

const ANY_NUMBER: Bounds = f64::MIN..=f64::MAX;
/// The relative tolerance when an event's field is compared with a number. Lowering it fails on `f32` rounding.
const ROUNDING: f64 = 1e-6;

/// The event name, field name and sample value of every field of `events`.
fn fields(events: &[EventKind]) -> impl Iterator<Item = (&'static str, String, Value)> {
    events.iter().flat_map(|sample| {
        let fields = sample.fields().as_object().cloned().unwrap_or_default();
        fields.into_iter().map(|(name, value)| (sample.name(), name, value))
    })
}

/// A key for each field whose name is not `taken`. Call it only once, because the keys are leaked.
pub(super) fn keys(samples: &[EventKind], taken: &[Key]) -> &'static [Key] {
    let mut events: BTreeMap<String, (Vec<String>, Value)> = BTreeMap::new();
    for (event, name, sample) in fields(samples).filter(|(_, name, _)| taken.iter().all(|key| key.name != name)) {
        events.entry(name).or_insert((Vec::new(), sample)).0.push(format!("`{event}`"));
    }
    let key = |(name, (mut events, sample)): (String, (Vec<String>, Value))| {
        events.dedup();
        let help: &str = format!("Counts only {} events with this value.", events.join(" or ")).leak();
        let mut key = Key::new(name.leak(), vec![help].leak()).with_type::<String>(Some(|| None));
        key.file.kind = match sample {
            Value::Bool(_) => ValueKind::Flag,
            Value::String(_) => ValueKind::Text,
            Value::Array(_) => ValueKind::Texts,
            _ => ValueKind::Any,
        };
        key
    };
    Vec::from_iter(events.into_iter().map(key)).leak()
}

/// Reads a name, which must belong to something in `scene` that the event could be about.
fn read_name(field: Field, namespace: Namespace, scene: &Scene) -> Read<String> {
    let created =
        scene.body_templates.iter().filter_map(|(id, it)| Some((it.name.as_deref()?, BodyId::of_template(*id))));
    let bodies = || scene.body_names.iter().map(|(name, id)| (name.as_str(), *id)).chain(created.clone());
    let (what, mut names): (&str, Vec<&str>) = match namespace {
        Namespace::Anything => return field.text(),
        Namespace::Junk => {
            let can_be_about = |id| scene.body(id).kind == BodyKind::Junk || scene.parts.breakables.breaks(id);
            ("junk has that name", bodies().filter(|(_, id)| can_be_about(*id)).map(|(name, _)| name).collect())
        }
        Namespace::Look => {
            let listed = scene.bodies.iter().chain(scene.body_templates.values()).filter_map(|it| it.look);
            let looks = listed.chain(JUNK_KINDS.iter().filter(|_| scene.adds_junk())).map(|it| it.name);
            ("junk has that `look`", looks.chain(created.clone().map(|(name, _)| name)).collect())
        }
        Namespace::CrumblingBody => {
            let crumbling = bodies().filter(|(_, id)| scene.parts.presence.crumbles(*id));
            ("body with `breaks_after` has that name", crumbling.map(|(name, _)| name).collect())
        }
        Namespace::Switch => ("switch has that name", scene.switch_names.keys().map(String::as_str).collect()),
        Namespace::Pickup => ("pickup has that name", scene.parts.zones.names_of(ZoneKind::Pickup)),
        Namespace::Checkpoint => ("checkpoint has that name", scene.parts.zones.names_of(ZoneKind::Checkpoint)),
    };
    let name = field.text()?;
    if names.contains(&name.as_str()) {
        return Ok(name);
    }
    names.sort_unstable();
    names.dedup();
    let error = field.error(format!("is \"{name}\", but no {what}"));
    Err(match namespace == Namespace::Look && scene.body_names.contains_key(&name) {
        true => error.help("use `body` to select a piece by its name"),
        false => error.suggest(&name, names.into_iter()),
    })
}

#[derive(Clone, Debug)]
enum Matcher {
    Equal(Value),
    Within(Bounds),
    /// The field is a list that contains all of these values.
    Among(Vec<Value>),
}

impl Matcher {
    /// `samples` are the field's values in the sample events. Text must be one of them, unless it names an object.
    fn read(field: Field, samples: &[Value], scene: &Scene) -> Read<Self> {
        let one_of = |field: Field, choices: &[Value]| {
            field.choice(choices.iter().filter_map(|it| Some((it.as_str()?, it.clone()))))
        };
        Ok(match &samples[0] {
            Value::Bool(_) => Self::Equal(field.flag()?.into()),
            Value::Number(_) => {
                let [min, max] =
                    if field.is_list() { field.pair()? } else { [field; 2] }.map(|it| it.number(ANY_NUMBER));
                let (min, max) = (min?, max?);
                if min > max {
                    return Err(field.error("has its larger number first").help(format!("write [{max}, {min}]")));
                }
                Self::Within(min..=max)
            }
            Value::Array(choices) => {
                let items =
                    if field.is_list() { field.list(choices.len(), &samples[0].to_string())? } else { vec![field] };
                Self::Among(items.into_iter().map(|item| one_of(item, choices)).collect::<Read<_>>()?)
            }
            first => match first.as_str().and_then(Namespace::of_sample) {
                Some(namespace) => Self::Equal(read_name(field, namespace, scene)?.into()),
                None => Self::Equal(one_of(field, samples)?),
            },
        })
    }

    fn is_met(&self, value: &Value) -> bool {
        match self {
            Self::Equal(wanted) => wanted == value,
            Self::Within(range) => value
                .as_f64()
                .is_some_and(|it| (it.clamp(*range.start(), *range.end()) - it).abs() <= ROUNDING * it.abs()),
            Self::Among(wanted) => value.as_array().is_some_and(|list| wanted.iter().all(|it| list.contains(it))),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Selection(Vec<(String, Matcher)>);

impl Selection {
    /// Reads the fields of `event` that `table` gives, except those whose names are `taken`.
    pub(super) fn read(table: &Table, scene: &Scene, event: &str, taken: &[&str]) -> Read<Self> {
        let events = scene.loader.events();
        let mut samples: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for (_, name, value) in fields(events).filter(|(of, name, _)| *of == event && !taken.contains(&name.as_str())) {
            samples.entry(name).or_default().push(value);
        }
        let mut selection = Vec::new();
        for (name, samples) in &samples {
            selection.extend(table.get(name, |field| Ok((name.clone(), Matcher::read(field, samples, scene)?)))?);
        }
        Ok(Self(selection))
    }

    pub(super) fn has(&self, field: &str) -> bool {
        self.0.iter().any(|(name, _)| name == field)
    }

    pub fn matches(&self, event: &EventKind) -> bool {
        self.0.iter().all(|(name, wanted)| wanted.is_met(&event.fields()[name]))
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, wanted)| match wanted {
            Matcher::Equal(value) => write!(formatter, " with {name} {value}"),
            Matcher::Within(range) => write!(formatter, " with {name} from {} to {}", range.start(), range.end()),
            Matcher::Among(items) => write!(formatter, " with {} in {name}", Value::from(items.clone())),
        })
    }
}
