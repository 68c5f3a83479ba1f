//! Names entities and turns their settings into values. Each link becomes a name or a list of waypoints.

use std::collections::{BTreeMap, BTreeSet};

use surefoot_engine::parts::script::stock;
use surefoot_maps::{Layer, MapPoint, Object, ObjectShape, PropertyValue};
use surefoot_schema::{Key, Link, Read, SceneError, ValueKind, edit};
use surefoot_script::Data;
use toml_edit::{InlineTable, Value};

use super::SceneWriter;
use crate::settings::{ROUTES, UNLESS, VARS, parse_value, route_id};
use crate::tables::{Lines, in_metres, list};
use crate::{Entity, Role};

pub(super) struct Linker<'a> {
    writer: &'a SceneWriter<'a>,
    objects: BTreeMap<&'a str, (&'a Layer, &'a Object)>,
    /// Each entity's name in the scene, by the id of its object.
    names: BTreeMap<String, String>,
}

/// Makes names unique, since an editor lets objects share a name and a scene does not.
#[derive(Default)]
pub(super) struct UniqueNames {
    taken: BTreeSet<String>,
    uses: BTreeMap<String, usize>,
}

impl UniqueNames {
    pub fn unique(&mut self, wanted: &str) -> String {
        let uses = self.uses.entry(wanted.into()).or_insert(1);
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            *uses += 1;
            name = format!("{wanted}-{uses}");
        }
        name
    }
}

/// Attaches each joint that names no body to the junk that it overlaps.
fn attach_joints_to_junk(entities: &mut [Entity]) {
    for index in (0..entities.len()).filter(|&index| entities[index].role == Role::Joint).collect::<Vec<_>>() {
        let at =
            if let ObjectShape::Polyline(corners) = &entities[index].shape { corners.first().copied() } else { None };
        let at = at.unwrap_or(entities[index].middle());
        let holds = |it: &&Entity| it.role.template().1 == Some("junk") && it.bounds().0 <= at && at <= it.bounds().1;
        if let Some(id) = entities.iter().filter(holds).find_map(|junk| junk.id.clone()) {
            entities[index].settings.entry("body".into()).or_insert(PropertyValue::Link(id));
        }
    }
}

impl<'a> Linker<'a> {
    /// Gives a unique name to each entity that needs one.
    pub fn new(writer: &'a SceneWriter<'a>, entities: &mut [Entity], names: &mut UniqueNames) -> Self {
        attach_joints_to_junk(entities);
        let links = entities.iter().flat_map(|entity| entity.settings.values()).flat_map(PropertyValue::items);
        let linked: BTreeSet<String> =
            links.filter_map(|it| if let PropertyValue::Link(id) = it { Some(id.clone()) } else { None }).collect();
        let mut by_id = BTreeMap::new();
        for entity in entities {
            let is_needed = entity.role.table() == "switch" || entity.id.as_ref().is_some_and(|id| linked.contains(id));
            let takes_name = crate::role::keys_of(entity.role.table()).any(|key| key.name == "name");
            entity.name = match entity.name.as_str() {
                _ if !takes_name => String::new(),
                "" if !is_needed => continue,
                "" => names.unique(entity.role.name()),
                own => names.unique(own),
            };
            by_id.extend(entity.id.clone().map(|id| (id, entity.name.clone())));
        }
        let objects =
            writer.map.layers.iter().flat_map(|layer| layer.objects().iter().map(move |it| (&*it.id, (layer, it))));
        Self { writer, objects: objects.collect(), names: by_id }
    }

    pub fn lines(&self, entity: &Entity) -> Read<Lines> {
        let mut lines = Lines::new();
        if let ObjectShape::Text(text) = &entity.shape {
            lines.extend((entity.role == Role::Sign).then(|| ("text", Value::from(text).to_string())));
        }
        for key in entity.role.keys() {
            let given = |name| {
                entity.settings.get(name).map_or(&[][..], PropertyValue::items).iter().filter(|it| !it.is_empty())
            };
            if let ValueKind::Texts = key.file.kind {
                let off = given(UNLESS)
                    .filter(|_| key.name == "when")
                    .flat_map(|it| self.switches(it))
                    .map(|name| format!("!{name}"));
                let all: Vec<Value> =
                    given(key.name).flat_map(|it| self.switches(it)).chain(off).map(Value::from).collect();
                let value = if all.len() > 1 { Some(edit::list(all)) } else { all.into_iter().next() };
                lines.extend(value.map(|value| (key.name, value.to_string())));
            } else if let Some(property_value) = entity.settings.get(key.name) {
                match ROUTES.contains(&key.name).then(|| self.route(entity, key, property_value)).transpose()?.flatten()
                {
                    Some(route) => lines.extend(route),
                    None => lines.push((key.name, self.value(key, property_value))),
                }
            }
        }
        let declared = stock::vars(
            entity
                .settings
                .get("script")
                .and_then(PropertyValue::text)
                .or(entity.role.stock_script())
                .unwrap_or_default(),
        );
        let var = |(key, value): (&String, _)| {
            let name = key.strip_prefix(VARS)?.to_owned();
            let is_text =
                declared.iter().any(|var| var.name == name && matches!(var.default, Data::Text(_) | Data::List(_)));
            Some((name, self.var(value, is_text)))
        };
        let vars = InlineTable::from_iter(entity.settings.iter().filter_map(var));
        if !vars.is_empty() {
            lines.retain(|(key, _)| *key != "vars");
            lines.push(("vars", vars.to_string()));
        }
        lines.sort();
        Ok(lines)
    }

    /// An editor's fields do not say their types here, so text that reads as a number or a flag is one, unless `is_text`.
    fn var(&self, property_value: &PropertyValue, is_text: bool) -> Value {
        let SceneWriter { location, home, pixels_per_metre, .. } = self.writer;
        match property_value {
            PropertyValue::File(file) => file.name_from(home.path()).into(),
            PropertyValue::Link(_) => self.name(property_value).into(),
            PropertyValue::List(items) => edit::list(items.iter().map(|it| self.var(it, is_text))),
            &PropertyValue::Point([x, y]) => edit::list(
                in_metres(MapPoint::new(x as f64, y as f64), *pixels_per_metre).iter().map(|it| (*it).into()),
            ),
            PropertyValue::Text(name)
                if name.contains('.') && location.sibling(name).exists() && !name.ends_with('.') =>
            {
                location.sibling(name).name_from(home.path()).into()
            }
            PropertyValue::Text(text) => {
                let is_plain = |it: &Value| !is_text && (it.is_integer() || it.is_float() || it.is_bool());
                text.trim().parse().ok().filter(is_plain).unwrap_or_else(|| text.into())
            }
        }
    }

    fn name(&self, property_value: &PropertyValue) -> String {
        match property_value {
            PropertyValue::Link(id) => self.names.get(id).cloned().unwrap_or_else(|| format!("object {id}")),
            other => other.text().unwrap_or_default().into(),
        }
    }

    fn switches(&self, property_value: &PropertyValue) -> Vec<String> {
        property_value
            .text()
            .map_or(vec![self.name(property_value)], |text| text.split(',').map(|name| name.trim().into()).collect())
    }

    pub fn value(&self, key: &Key, property_value: &PropertyValue) -> String {
        let SceneWriter { location, home, .. } = self.writer;
        match (property_value, key.file.link) {
            (PropertyValue::File(file), _) => file.name_from(home.path()).into(),
            (PropertyValue::Text(name), Some(Link::File)) if location.sibling(name).exists() => {
                location.sibling(name).name_from(home.path()).into()
            }
            _ => parse_value(key.file.kind, &self.name(property_value)),
        }
        .to_string()
    }

    /// The keys for a path or route, or `None` if `datum` is not a line. A lift's path is shifted to start at the lift.
    fn route(&self, entity: &Entity, key: &Key, property_value: &PropertyValue) -> Read<Option<Lines>> {
        let written = |stops: Vec<MapPoint>| {
            (key.name, list(stops.into_iter().map(|stop| in_metres(stop, self.writer.pixels_per_metre).coords)))
        };
        let place = |property_value: &PropertyValue| {
            if let PropertyValue::Point([x, y]) = *property_value {
                Some(MapPoint::new(x as f64, y as f64))
            } else {
                None
            }
        };
        if let Some(stops) = property_value.items().iter().map(place).collect() {
            return Ok(Some(vec![written(stops)]));
        }
        let Some(id) = route_id(property_value) else { return Ok(None) };
        let Some((
            layer,
            object @ Object { shape: ObjectShape::Polyline(corners) | ObjectShape::Polygon(corners), .. },
        )) = self.objects.get(&*id)
        else {
            return Err(SceneError::plain(format!(
                "{}: its `{}` is object {id}, which is not a polyline or a polygon",
                entity.origin, key.name
            ))
            .help("draw the route as a polyline, and point the property at that"));
        };
        let stops: Vec<MapPoint> = corners.iter().map(|corner| object.transform(*corner) + layer.offset).collect();
        if !entity.role.is_body() {
            return Ok(Some(vec![written(stops)]));
        }
        let is_circuit = matches!(object.shape, ObjectShape::Polygon(_)) && !entity.settings.contains_key("circuit");
        let path = written(stops.iter().skip(1).map(|stop| entity.middle() + (stop - stops[0])).collect());
        Ok(Some([path].into_iter().chain(is_circuit.then(|| ("circuit", "true".into()))).collect()))
    }
}
