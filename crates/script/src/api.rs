//! The functions that a host gives to scripts, each with its line in the manual.

use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FuncRegistration, Module, RhaiNativeFunc, Variant};

/// The result of a function that a script calls. An error is made from its message with `into`.
pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// A script's reference to one of the host's objects. Scripts know it as a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(pub u64);

/// A function or a property, as the manual lists it.
pub struct Entry {
    pub group: &'static str,
    /// How it is written, such as `create(template, x, y)` or `it.x`.
    pub usage: &'static str,
    pub help: &'static str,
}

pub struct Api {
    pub(crate) module: Arc<Module>,
    /// Receives what scripts print.
    pub(crate) print: fn(&str),
    /// The name and the parameters of each function that the host calls.
    pub(crate) callbacks: Vec<(&'static str, usize)>,
    group: &'static str,
    pub entries: Vec<Entry>,
}

/// A whole number or a decimal, which must be finite. `name` is the parameter's name in messages.
pub fn number(value: &Dynamic, name: &str) -> Outcome<f32> {
    match value.as_float().or(value.as_int().map(|whole| whole as f32)) {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(number) => Err(format!("`{name}` is {number}, which is not a finite number").into()),
        Err(_) => Err(format!("`{name}` must be a number, but is {}", crate::data::kind_of(value)).into()),
    }
}

fn name_in(usage: &'static str) -> &'static str {
    usage.trim_start_matches("it.").split(['(', ' ']).next().unwrap_or_default()
}

impl Api {
    pub fn new(print: fn(&str)) -> Self {
        Self { module: Arc::default(), print, callbacks: Vec::new(), group: "", entries: Vec::new() }
    }

    /// Starts a group of entries in the manual.
    pub fn group(&mut self, title: &'static str) {
        self.group = title;
    }

    /// Adds an entry for something that needs no registering.
    pub fn describe(&mut self, usage: &'static str, help: &'static str) {
        self.entries.push(Entry { group: self.group, usage, help });
    }

    /// Declares a function that a script may define for the host to call.
    pub fn callback(&mut self, usage: &'static str, help: &'static str) {
        let parameters = if usage.ends_with("()") { 0 } else { usage.split(',').count() };
        self.callbacks.push((name_in(usage), parameters));
        self.describe(usage, help);
    }

    /// Adds a function, or a method if `usage` starts with `it.`.
    pub fn function<A: 'static, const N: usize, R: Variant + Clone, const F: bool>(
        &mut self,
        usage: &'static str,
        help: &'static str,
        function: impl RhaiNativeFunc<A, N, false, R, F> + Send + Sync + 'static,
    ) {
        FuncRegistration::new(name_in(usage)).with_volatility(true).set_into_module(self.module_mut(), function);
        self.describe(usage, help);
    }

    /// Adds a property of things.
    pub fn getter(&mut self, usage: &'static str, help: &'static str, get: fn(Handle) -> Outcome<Dynamic>) {
        let registration = FuncRegistration::new_getter(name_in(usage)).with_volatility(true);
        registration.set_into_module(self.module_mut(), move |it: &mut Handle| get(*it));
        self.describe(usage, help);
    }

    /// Lets a property be set. Its getter's help should say so.
    pub fn setter(&mut self, name: &'static str, set: fn(Handle, Dynamic) -> Outcome<()>) {
        FuncRegistration::new_setter(name).set_into_module(self.module_mut(), move |it: &mut Handle, to| set(*it, to));
    }

    fn module_mut(&mut self) -> &mut Module {
        Arc::make_mut(&mut self.module)
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = &'static str> + Clone {
        let is_property = |usage: &&str| usage.starts_with("it.") && !usage.contains('(');
        self.entries.iter().map(|entry| entry.usage).filter(is_property).map(name_in)
    }
}
