//! A scene's compiled scripts, and the files that they name.
//!
//! A running script opens no file. Each sound and level that it could ask for is found here, from its text and its `vars`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use surefoot_files::Location;
use surefoot_schema::{Field, Read, Source, Table};
use surefoot_script::limits::MAX_SOURCE_BYTES;
use surefoot_script::{Data, Program, State, Values};

use super::{ScriptKeys, api, read_values, stock};

/// The size of the largest sound file, in bytes.
const MAX_SOUND_BYTES: u64 = 16 << 20;
const SOUND_EXTENSIONS: [&str; 6] = ["wav", "ogg", "mp3", "flac", "m4a", "aac"];

/// A script as one table uses it.
#[derive(Clone, Debug)]
pub(super) struct Attachment {
    pub program: Arc<Program>,
    pub vars: Values,
    pub this: State,
}

#[derive(Debug, Default)]
pub struct Library {
    programs: BTreeMap<Location, Arc<Program>>,
    /// One attachment for each script and set of texts among its `vars`, with the files that those texts are written in.
    pub(super) uses: BTreeMap<(Location, Vec<String>), (Attachment, Vec<Location>)>,
    /// The file of shared templates.
    pub(crate) shared: Option<Source>,
    /// The functions that any script calls.
    called: BTreeSet<String>,
    /// The bytes of each sound file, by the name that a script gives it. A file that cannot be read has none.
    pub(super) sounds: BTreeMap<String, Option<Arc<[u8]>>>,
    /// The levels that a script can go to, by the names that it gives them.
    pub(super) levels: BTreeMap<String, Location>,
    warnings: BTreeSet<String>,
}

/// The file that `script` names, and its text if it is a stock script.
fn locate(field: Field) -> Read<(Location, Option<&'static str>)> {
    let (name, beside) = (field.text()?, field.location()?);
    match stock::named(&name).filter(|_| !beside.exists() || beside.path().is_dir()) {
        Some((name, text)) => Ok((stock::location(name), Some(text))),
        None if beside.extension().is_empty() && !beside.exists() => Err(field
            .error(format!("is \"{name}\", which is neither a file nor a stock script"))
            .suggest(&name, stock::all().map(|(name, _)| name))),
        None => Ok((beside.normalised(), None)),
    }
}

/// Gives a value the type of the default that its script declares, where nothing is lost by that.
fn conform(value: Data, default: &Data) -> Result<Data, &'static str> {
    match (value, default) {
        (Data::Whole(whole), Data::Decimal(_)) => Ok(Data::Decimal(whole as f32)),
        (Data::Decimal(it), Data::Whole(_)) if it.fract() == 0.0 && it.abs() < 1e9 => Ok(Data::Whole(it as i32)),
        // A map editor has no lists, so each line of a text is an item.
        (Data::Text(text), Data::List(_)) => Ok(Data::List(text.lines().map(|line| Data::Text(line.into())).collect())),
        (value, _) if std::mem::discriminant(&value) == std::mem::discriminant(default) => Ok(value),
        // A number may stand for a setting that is on or off, such as `wall_jump`, and the other way round.
        (value @ (Data::Decimal(_) | Data::Flag(_)), Data::Whole(_)) => Ok(value),
        (_, Data::Whole(_) | Data::Decimal(_)) => Err("a number"),
        (_, Data::Flag(_)) => Err("true or false"),
        (_, Data::Text(_)) => Err("text"),
        (_, Data::List(_)) => Err("a list"),
        (_, Data::Map(_)) => Err("a table"),
    }
}

/// A table's `vars`, on top of the defaults that its script declares.
fn read_vars(table: &Table, program: &Program) -> Read<Values> {
    let (key, mut vars) = (&ScriptKeys::vars, read_values(table, &ScriptKeys::vars)?);
    let group = table.table_named(key.name, key.name.into())?;
    let error = |name: &str, message: String| group.as_ref().unwrap_or(table).error_at(name, message);
    let names = program.vars.iter().map(|var| var.name.as_str());
    let mut own = group.iter().filter(|_| !program.vars.is_empty() && !table.inherits(key.name)).flat_map(Table::keys);
    if let Some(name) = own.find(|name| names.clone().all(|known| known != *name)) {
        let file = program.source.location.label();
        return Err(error(name, format!("`{name}` is not among the `VARS` of {file}")).suggest(name, names));
    }
    for var in &program.vars {
        let value = vars.remove(&var.name).map_or(Ok(var.default.clone()), |value| conform(value, &var.default));
        let wrong = |kind| error(&var.name, format!("`{}` must be {kind}, like {}", var.name, var.default.to_toml()));
        vars.insert(var.name.clone(), value.map_err(wrong)?);
    }
    Ok(vars)
}

impl Library {
    /// Compiles the script of `table`, if it has one. Returns every text in the script and in its `vars`.
    pub(crate) fn load(&mut self, table: &Table) -> Read<BTreeSet<String>> {
        let Some(field) = table.get(ScriptKeys::script.name, Ok)? else {
            let (key, error) = (&ScriptKeys::vars, "`vars` has no meaning without a `script`");
            return table.refuse_if(table.has(key.name), key, error, "add one").map(|()| BTreeSet::new());
        };
        let (location, stock) = locate(field)?;
        if !self.programs.contains_key(&location) {
            let read = || location.bytes(MAX_SOURCE_BYTES).and_then(|bytes| surefoot_files::text::decode(&bytes));
            let text =
                stock.map_or_else(read, |text| Ok(text.into())).map_err(|cause| field.unreadable(&location, &cause))?;
            let program = Program::compile(Source { location: location.clone(), text }, &api::API)?;
            self.called.extend(program.calls(&Values::new()).into_iter().map(|call| call.function));
            self.programs.insert(location.clone(), program.into());
        }
        let Some(script) = self.attachment(table)? else { return Ok(BTreeSet::new()) };
        let texts = Vec::from_iter(script.vars.values().flat_map(Data::texts).map(String::from));
        let mut all = BTreeSet::new();
        self.uses.entry((location, texts.clone())).or_insert_with(|| {
            all.extend(script.program.texts().into_iter().chain(texts));
            let owners = table.owners(ScriptKeys::vars.name).chain([table.owner(ScriptKeys::script.name)]);
            (script, owners.map(|owner| owner.source.location.clone()).collect())
        });
        Ok(all)
    }

    /// The script of `table`, which must have been loaded.
    pub(super) fn attachment(&self, table: &Table) -> Read<Option<Attachment>> {
        let Some((location, _)) = table.get(ScriptKeys::script.name, locate)? else { return Ok(None) };
        let program = self.programs[&location].clone();
        let vars = read_vars(table, &program)?;
        let this = State::new(vars.clone())
            .map_err(|clause| table.error_at(ScriptKeys::vars.name, format!("`vars` {clause}")))?;
        Ok(Some(Attachment { program, vars, this }))
    }

    /// Finds the sounds and the levels that the scripts name. `base` is the file that has the scene's bodies.
    pub(crate) fn linked(mut self, base: &Location, shared: Option<Source>) -> Self {
        self.shared = shared;
        let (wants_sounds, wants_levels) = (self.called.contains("sound"), self.has_doors());
        for ((_, texts), (script, files)) in self.uses.iter().filter(|_| wants_sounds || wants_levels) {
            let own = &script.program.source.location;
            // A stock script or template is in no folder.
            let folders = Vec::from_iter(files.iter().chain([base, own]).filter(|file| *file == base || file.exists()));
            for text in script.program.texts().iter().chain(texts) {
                let find =
                    |name: &str| folders.iter().map(|file| file.sibling_or_built_in(name)).find(Location::exists);
                let named = find(text).unwrap_or_else(|| base.sibling(text));
                if wants_sounds && SOUND_EXTENSIONS.contains(&named.extension().as_str()) {
                    let warn =
                        |cause| self.warnings.insert(format!("cannot use {}: {cause}", named.normalised().label()));
                    self.sounds.insert(text.clone(), named.bytes(MAX_SOUND_BYTES).map_err(warn).ok().map(Arc::from));
                } else if wants_levels {
                    let is_level =
                        |it: &Location| crate::scene::is_scene_file(&it.file_name()) || surefoot_maps::is_map(it);
                    let sibling_level = || Some(base.at_level(text)).filter(|it| is_level_of_project(it, base));
                    let found = [find(text), find(&format!("{text}.toml"))].into_iter().flatten().find(is_level);
                    self.levels.extend(found.or_else(sibling_level).map(|level| (text.clone(), level.normalised())));
                }
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub fn has_text_of(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|it| it.programs.values().map(|program| &program.source).chain(&it.shared));
        own.eq(others)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.programs.values().map(|program| &**program)
    }

    /// What the scripts may say or show, as far as that can be told without running them.
    pub fn texts_shown(&self) -> impl Iterator<Item = String> {
        self.uses.values().flat_map(|(script, _)| script.program.texts_given_to(&["say", "show"], &script.vars))
    }

    /// Whether any script has a call to this function.
    pub fn calls(&self, function: &str) -> bool {
        self.called.contains(function)
    }

    pub fn has_doors(&self) -> bool {
        self.calls("go_to")
    }

    pub fn can_finish(&self) -> bool {
        self.calls("finish")
    }

    /// The files that scripts name, but that cannot be read.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter()
    }

    pub fn can_end_level(&self) -> bool {
        self.can_finish() || !self.levels.is_empty()
    }

    /// Whether any script has a use for the grab button.
    pub fn use_grab(&self) -> bool {
        self.programs().any(|program| program.defines(api::Callback::Used as usize))
    }

    /// The levels that the scene's doors lead to.
    pub fn exits(&self) -> impl Iterator<Item = &Location> {
        self.levels.values()
    }

    /// The bytes of the sound file that a script calls `name`.
    pub fn sound(&self, name: &str) -> Option<&Arc<[u8]>> {
        self.sounds.get(name)?.as_ref()
    }
}

/// Whether `level` is one of the levels of the LDtk project that `base` is in.
fn is_level_of_project(level: &Location, base: &Location) -> bool {
    base.extension() == "ldtk" && surefoot_maps::levels(&base.file()).is_ok_and(|levels| levels.contains(level))
}
