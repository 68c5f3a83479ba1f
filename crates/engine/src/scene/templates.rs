//! Templates: named sets of keys, which a table can take as its defaults and a script can create things from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use strum::{IntoStaticStr, VariantArray};
use surefoot_files::FileSystem;
use surefoot_physics::{Point, Vector};
use surefoot_schema::{
    Field, Key, Layout, Link, Read, Section, Source, Table, Value, ValueKind, choices, keys, syntax,
};
use toml_edit::{Document, DocumentMut};

use super::SceneKeys;
use crate::parts::script::Library;
use crate::world::{BodyKeys, BodyKind, ShapeKeys, TemplateId};

/// The most templates that a scene and its shared file may define together.
const MAX_TEMPLATES: usize = 1_000;
/// The longest chain of templates that build on one another.
const MAX_DEPTH: usize = 16;
/// A script may build a template's name from a prefix, as in `"coin" + n`. Shorter texts are not taken for one.
const MIN_PREFIX: usize = 3;

/// A table of templates, whose names the file chooses.
pub struct Definitions;

impl Value for Definitions {
    const KIND: ValueKind = ValueKind::TablesByName;

    fn read(field: Field, _: &Key) -> Read<Self> {
        Err(field.error("must hold tables").help("write `[template.NAME]`"))
    }

    fn write(&self) -> Option<toml_edit::Value> {
        None
    }
}

keys! {
    #[allow(dead_code)]
    pub struct TopKeys {
        /// A file of `[template.NAME]` tables, which several levels can share. Call it `templates.toml`, or end its name
        /// with `.templates.toml`.
        templates: Option<String> = None, links_to(Link::File);
        /// The scene's own templates, each written `[template.NAME]` with a body's keys apart from `at`. With
        /// `makes = "zone"` or `makes = "creature"`, it has the keys of one of those instead.
        template: Option<Definitions> = None;
    }
}

keys! {
    #[allow(dead_code)]
    pub struct PlacedKeys {
        /// The name of a template, which supplies every key that this table leaves out, apart from `name`. Points in a
        /// template, such as its `path`, are measured from `at`.
        template: Option<String> = None, links_to(Link::Template);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Makes {
    Body,
    Zone,
    Creature,
}
choices!(Makes);

keys! {
    struct TemplateKeys {
        /// The kind of table whose keys the template has.
        makes: Makes = Makes::Body;
    }
}

/// The templates that a scene can create things from, as a list in the order of their ids.
const USED: Section = Section::list("used templates", MAX_TEMPLATES, "", &[]);

#[derive(Clone, Debug)]
pub struct Template {
    pub name: String,
    pub makes: Makes,
    pub is_junk: bool,
}

static STOCK_SOURCE: LazyLock<Source> = LazyLock::new(|| Source {
    location: FileSystem::default().on_disk("stock/templates.toml"),
    text: surefoot_assets::STOCK_TEMPLATES.into(),
});
static STOCK: LazyLock<Document<&str>> =
    LazyLock::new(|| syntax::parse(&STOCK_SOURCE).expect("the stock templates are tested"));

/// Puts every template at the origin, so that the points in it are offsets.
static ORIGIN: LazyLock<DocumentMut> = LazyLock::new(|| "at = [0, 0]".parse().expect("it is TOML"));

pub fn is_templates_file(name: &str) -> bool {
    let name = name.to_lowercase();
    name.rsplit(['/', '\\']).next() == Some("templates.toml") || name.ends_with(".templates.toml")
}

/// Reads the file that `templates` names.
pub(super) fn shared_file(root: &Table) -> Read<Option<Source>> {
    root.get(TopKeys::templates.name, |field| {
        let location = field.location()?;
        Ok(Source { text: location.text().map_err(|cause| field.unreadable(&location, &cause))?, location })
    })
}

/// The id and the table of each template that makes this kind of thing.
pub fn tables<'a>(root: &Table<'a>, makes: Makes) -> Read<Vec<(TemplateId, Table<'a>)>> {
    let all = (0..).map(TemplateId).zip(root.tables(&USED)?);
    Ok(all.filter(|(_, table)| TemplateKeys::read(table).is_ok_and(|it| it.makes == makes)).collect())
}

/// What to add to the points under `key`: the table's `at` if they come from its template, and otherwise nothing.
pub(crate) fn origin_of(table: &Table, key: &Key, at: Point) -> Vector {
    if table.inherits(key.name) { at.coords } else { Vector::zeros() }
}

impl super::Scene {
    /// The keys of every template that the scene could name, with those that it inherits. It is for editors.
    pub fn template_keys(&self) -> BTreeMap<String, toml_edit::InlineTable> {
        let sources = [&*STOCK_SOURCE].into_iter().chain(&self.scripts.shared).chain(self.bases.iter().rev());
        let mut own = BTreeMap::new();
        for mut document in sources.chain([&*self.source]).filter_map(|it| it.text.parse::<DocumentMut>().ok()) {
            let Some(Ok(group)) = document.remove(TopKeys::template.name).map(toml_edit::Item::into_value) else {
                continue;
            };
            let tables = group.as_inline_table().into_iter().flat_map(|group| group.iter());
            own.extend(tables.filter_map(|(name, it)| Some((name.to_owned(), it.as_inline_table()?.clone()))));
        }
        let flatten = |table| {
            let parent = |it: &&toml_edit::InlineTable| own.get(it.get(PlacedKeys::template.name)?.as_str()?);
            let chain = Vec::from_iter(std::iter::successors(Some(table), parent).take(MAX_DEPTH + 1));
            chain.into_iter().rev().flat_map(|it| it.iter()).map(|(key, value)| (key, value.clone())).collect()
        };
        own.iter().map(|(name, table)| (name.clone(), flatten(table))).collect()
    }
}

/// Every template that a scene could name. A later definition replaces an earlier one.
struct Catalogue<'a> {
    layout: &'a Layout,
    all: BTreeMap<&'a str, Table<'a>>,
}

impl<'a> Catalogue<'a> {
    /// Returns the names that `root` defines.
    fn add(&mut self, root: &Table<'a>) -> Read<Vec<&'a str>> {
        let Some(group) = root.table_named(TopKeys::template.name, "[template.NAME]".into())? else {
            return Ok(Vec::new());
        };
        for name in group.keys() {
            self.all.extend(group.table_named(name, format!("[template.{name}]"))?.map(|table| (name, table)));
            if self.all.len() > MAX_TEMPLATES {
                return Err(group.error_at(name, format!("there are more than the limit of {MAX_TEMPLATES} templates")));
            }
        }
        Ok(group.keys().collect())
    }

    fn layout_of(&self, makes: Makes) -> &'a Layout {
        let name: &str = makes.into();
        self.layout.tables.iter().find(|it| it.section.table == name).unwrap_or(self.layout)
    }

    /// The template of this name, with all that it inherits.
    fn template(&self, name: &str, depth: usize) -> Read<(Table<'a>, Makes)> {
        let own = self.all[name].clone();
        if own.has("at") {
            return Err(own.error_at("at", "a template has no `at`").help("give it where the template is used"));
        }
        let table = match own.has(PlacedKeys::template.name) {
            true => self.apply(own, depth + 1, None)?,
            false => own.inheriting(Table::new(&STOCK_SOURCE, ORIGIN.as_table(), String::new(), 0..0), Vec::new()),
        };
        let makes = TemplateKeys::read(&table)?.makes;
        table.deny_unknown_keys(
            self.layout_of(makes).keys.iter().map(|key| key.name).chain([TemplateKeys::makes.name]),
        )?;
        Ok((table, makes))
    }

    /// Gives `table` the keys of the template that it names. `placed` is its kind, unless it is a template itself.
    fn apply(&self, table: Table<'a>, depth: usize, placed: Option<Makes>) -> Read<Table<'a>> {
        let Some(field) = table.get(PlacedKeys::template.name, Ok)? else { return Ok(table) };
        let name = field.text()?;
        if !self.all.contains_key(name.as_str()) {
            let error = field.error(format!("names \"{name}\", but no template has that name"));
            return Err(error.suggest(&name, self.all.keys().copied()));
        } else if depth > MAX_DEPTH {
            return Err(field.error(format!("leads back to itself, or past the limit of {MAX_DEPTH} templates")));
        }
        let (template, makes) = self.template(&name, depth)?;
        if let Some(wanted) = placed.or(table.value(&TemplateKeys::makes)?).filter(|wanted| *wanted != makes) {
            let [makes, wanted] = [makes, wanted].map(<&str>::from);
            return Err(field
                .error(format!("names \"{name}\", which makes a {makes} and not a {wanted}"))
                .help(format!("use it in a [[{makes}]]")));
        }
        // A shape is given by one of several keys, so the table's own shape replaces all of them.
        let shapes = [ShapeKeys::size, ShapeKeys::points, ShapeKeys::radius].map(|key| key.name);
        let mut except = Vec::from_iter(shapes.into_iter().filter(|_| shapes.iter().any(|key| table.has(key))));
        except.extend(table.has(ShapeKeys::radius.name).then_some(ShapeKeys::chamfer.name));
        except.extend(["name"].into_iter().chain(placed.map(|_| "at")));
        Ok(table.inheriting(template, except))
    }
}

/// What [`resolve`] finds.
pub(super) struct Resolved<'a> {
    /// The scene's top level, in which each body, zone and creature has its template's keys.
    pub root: Table<'a>,
    pub templates: Vec<Template>,
    /// The names of the shared and stock templates that the scene does not use.
    pub unused: Vec<String>,
    pub scripts: Library,
}

/// `root` is the top level of the last of `layers`, which inherits from the others.
///
/// A shared or stock template is read only if the scene could create it, since it may name another level's switches.
pub(super) fn resolve<'a>(
    layout: &'a Layout,
    root: Table<'a>,
    layers: &[Table<'a>],
    shared: Option<Table<'a>>,
    mode_tables: &[&str],
) -> Read<Resolved<'a>> {
    let mut catalogue = Catalogue { layout, all: BTreeMap::new() };
    catalogue.add(&Table::root(&STOCK_SOURCE, &STOCK, "the stock templates"))?;
    let mut borrowed = Vec::new();
    if let Some(shared) = shared {
        shared.deny_unknown_keys([SceneKeys::format.name, TopKeys::template.name].into_iter())?;
        SceneKeys::read(&shared)?;
        borrowed = catalogue.add(&shared)?;
    }
    let mut pending = layers.iter().map(|layer| catalogue.add(layer)).collect::<Read<Vec<_>>>()?.concat();
    borrowed.iter().try_for_each(|name| catalogue.template(name, 0).map(|_| ()))?;

    let (mut scripts, mut lists) = (Library::default(), Vec::new());
    let mut texts = scripts.load(&root)?;
    for &makes in Makes::VARIANTS {
        let section = catalogue.layout_of(makes).section;
        let placed = root.tables(&section)?.into_iter().map(|table| catalogue.apply(table, 0, Some(makes)));
        let placed: Vec<_> = placed.collect::<Read<_>>()?;
        placed.iter().try_for_each(|table| scripts.load(table).map(|more| texts.extend(more)))?;
        lists.push((section.table, placed));
    }
    for (_, item) in layers[0].items().filter(|(key, _)| mode_tables.contains(key)) {
        texts.extend(surefoot_script::Data::from_toml(item).iter().flat_map(|it| it.texts()).map(String::from));
    }

    let mut used = BTreeMap::new();
    loop {
        let is_named = |name: &&str| {
            texts.contains(*name)
                || (MIN_PREFIX..name.len()).any(|end| name.get(..end).is_some_and(|it| texts.contains(it)))
        };
        pending.extend(catalogue.all.keys().copied().filter(|name| !used.contains_key(name)).filter(is_named));
        if pending.is_empty() {
            break;
        }
        for name in BTreeSet::from_iter(std::mem::take(&mut pending)) {
            let (table, makes) = catalogue.template(name, 0)?;
            texts.extend(scripts.load(&table)?);
            used.insert(name, (table, makes));
        }
    }
    let unused = catalogue.all.keys().filter(|name| !used.contains_key(*name)).map(|name| name.to_string()).collect();
    let describe = |(name, (table, makes)): (&&str, &(Table, Makes))| {
        let is_junk = *makes == Makes::Body && table.value(&BodyKeys::kind)? == Some(BodyKind::Junk);
        Ok(Template { name: name.to_string(), makes: *makes, is_junk })
    };
    let templates = used.iter().map(describe).collect::<Read<_>>()?;
    lists.push((USED.table, used.into_values().map(|(table, _)| table).collect()));
    Ok(Resolved { root: root.with_lists(lists), templates, unused, scripts })
}
