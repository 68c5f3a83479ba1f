//! Typed access to TOML, where every error has its key and its position in the file.

use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;

use toml_edit::{Document, Item, TableLike, Value};

use super::{Field, Key, SceneError, Section, Source};

/// The result of reading part of a file.
pub type Read<T> = Result<T, SceneError>;

/// A TOML table, with the source text that its errors point into.
#[derive(Clone)]
pub struct Table<'a> {
    pub source: &'a Source,
    entries: &'a dyn TableLike,
    /// The table's name in messages, such as `[[body]]`.
    title: String,
    pub span: Range<usize>,
    inherited: Option<Rc<Inherited<'a>>>,
    /// Lists of tables that stand in for the file's own, by name.
    lists: Option<Rc<[NamedList<'a>]>>,
}

type NamedList<'a> = (&'static str, Vec<Table<'a>>);

/// A table that supplies the keys that another lacks.
struct Inherited<'a> {
    table: Table<'a>,
    /// The keys that it does not supply.
    except: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub fn root(source: &'a Source, document: &'a Document<&'a str>, title: &str) -> Self {
        Self::new(source, document.as_table(), title.into(), 0..0)
    }

    pub fn new(source: &'a Source, entries: &'a dyn TableLike, title: String, span: Range<usize>) -> Self {
        Self { source, entries, title, span, inherited: None, lists: None }
    }

    /// This table, with each key that it lacks taken from `table`, apart from those in `except`.
    pub fn inheriting(self, table: Self, except: Vec<&'static str>) -> Self {
        Self { inherited: Some(Inherited { table, except }.into()), ..self }
    }

    /// This table, with `lists` in place of its own lists of tables of those names.
    pub fn with_lists(self, lists: Vec<(&'static str, Vec<Self>)>) -> Self {
        Self { lists: Some(lists.into()), ..self }
    }

    /// The tables that have `key`: this one first, and then those that it inherits from.
    pub fn owners(&self, key: &str) -> impl Iterator<Item = &Self> {
        let all = std::iter::successors(Some(self), move |table| {
            table.inherited.as_deref().filter(|it| !it.except.contains(&key)).map(|it| &it.table)
        });
        all.filter(move |table| table.entries.contains_key(key))
    }

    /// The table that supplies `key`, or this one if none does. A path starts from that table's file.
    pub fn owner(&self, key: &str) -> &Self {
        self.owners(key).next().unwrap_or(self)
    }

    pub fn inherits(&self, key: &str) -> bool {
        !self.entries.contains_key(key) && self.has(key)
    }

    /// The table's own keys, each with its raw value.
    pub fn items(&self) -> impl Iterator<Item = (&'a str, &'a Item)> + use<'a> {
        self.entries.iter()
    }

    /// Refuses any key that is not among `known`.
    pub fn deny_unknown_keys(&self, known: impl Iterator<Item = &'static str> + Clone) -> Read<()> {
        match self.entries.iter().find(|(key, _)| known.clone().all(|known| known != *key)) {
            Some((key, _)) => {
                Err(self.error_at(key, format!("unknown key `{key}` in {}", self.title)).suggest(key, known))
            }
            None => Ok(()),
        }
    }

    /// Reads `key`, or returns `None` if the table does not have it.
    pub fn value<T: super::Value>(&self, key: &Key) -> Read<Option<T>> {
        self.get(key.last_name(), |field| T::read(field, key))
    }

    /// Reads `key`, which the table must have.
    pub fn require<T: super::Value>(&self, key: &Key) -> Read<T> {
        self.value(key)?.ok_or_else(|| self.missing(key))
    }

    pub fn missing(&self, Key { name, file, .. }: &Key) -> SceneError {
        self.error(format!("{} needs the key `{name}`", self.title))
            .help(format!("add a line like `{name} = {}`", file.example))
    }

    /// The raw value of a key that the table must have, for reading it by hand or pointing an error at it.
    pub fn field(&self, key: &Key) -> Read<Field<'a>> {
        self.get(key.name, Ok)?.ok_or_else(|| self.missing(key))
    }

    /// Returns an error at `key` if `is_wrong`. `message` says what is wrong, and `fix` says how to correct it.
    pub fn refuse_if(&self, is_wrong: bool, key: &Key, message: impl Display, fix: impl Display) -> Read<()> {
        if is_wrong { Err(self.error_at(key.name, message.to_string()).help(fix.to_string())) } else { Ok(()) }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|(key, _)| key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.owners(key).next().is_some()
    }

    pub fn error(&self, message: impl Into<String>) -> SceneError {
        SceneError::at(self.source, self.span.clone(), message)
    }

    pub fn error_at(&self, key: &str, message: impl Into<String>) -> SceneError {
        let owner = self.owner(key);
        SceneError::at(owner.source, owner.key_span(key), message)
    }

    fn key_span(&self, key: &str) -> Range<usize> {
        self.entries.key(key).and_then(|key| key.span()).unwrap_or(self.span.clone())
    }

    /// Reads `key` with `read`, or returns `None` if the table does not have it.
    pub fn get<T>(&self, key: &'a str, read: impl FnOnce(Field<'a>) -> Read<T>) -> Read<Option<T>> {
        let owner = self.owner(key);
        match owner.entries.get(key) {
            None => Ok(None),
            Some(Item::Value(value)) => read(Field { source: owner.source, key, value }).map(Some),
            Some(_) => Err(self
                .error_at(key, format!("`{key}` must be a value, not a table"))
                .help(format!("write `{key} = ...`"))),
        }
    }

    pub fn table(&self, section: &Section) -> Read<Option<Table<'a>>> {
        self.table_named(section.name(), section.header())
    }

    /// The table under `key`, which messages call `title`.
    pub fn table_named(&self, key: &str, title: String) -> Read<Option<Table<'a>>> {
        let owner = self.owner(key);
        let Some(item) = owner.entries.get(key) else { return Ok(None) };
        let wrong = || {
            self.error_at(key, format!("`{key}` must be one table"))
                .help(format!("write `{title}`, with single brackets"))
        };
        let entries = item.as_table_like().ok_or_else(wrong)?;
        Ok(Some(Table::new(owner.source, entries, title, owner.key_span(key))))
    }

    pub fn table_or_empty(&self, section: &Section) -> Read<Table<'a>> {
        static EMPTY: std::sync::LazyLock<toml_edit::Table> = std::sync::LazyLock::new(Default::default);
        Ok(self.table(section)?.unwrap_or(Table::new(self.source, &*EMPTY, self.title.clone(), self.span.clone())))
    }

    pub fn tables(&self, section: &Section) -> Read<Vec<Table<'a>>> {
        let (key, title) = (section.name(), section.header());
        if let Some((_, list)) = self.lists.iter().flat_map(|lists| &**lists).find(|(name, _)| *name == key) {
            return Ok(list.clone());
        }
        let Some(max_items) = section.max_items else { return self.table(section).map(Vec::from_iter) };
        let wrong = || {
            self.error_at(key, format!("`{key}` must be a list of tables"))
                .help(format!("write `{title}`, with double brackets"))
        };
        let owner = self.owner(key);
        let found: Vec<(&dyn TableLike, _)> = match owner.entries.get(key) {
            None => Vec::new(),
            Some(Item::ArrayOfTables(tables)) => tables.iter().map(|table| (table as _, table.span())).collect(),
            Some(Item::Value(Value::Array(values))) => values
                .iter()
                .map(|value| Ok((value.as_inline_table().ok_or_else(wrong)? as _, value.span())))
                .collect::<Read<_>>()?,
            Some(_) => return Err(wrong()),
        };
        if found.len() > max_items {
            return Err(self
                .error_at(key, format!("there are {} `{key}` tables, and the limit is {max_items}", found.len()))
                .over_limit()
                .help("split the scene, or join some of them"));
        }
        let table =
            |(entries, span): (_, Option<_>)| Table::new(owner.source, entries, title.clone(), span.unwrap_or(0..0));
        Ok(found.into_iter().map(table).collect())
    }
}
