//! A compiled script.

use std::fmt;

use rhai::{AST, Engine, Map, Module, OptimizationLevel, Position, Scope};
use surefoot_schema::{Read, Source};

use crate::limits::{self, MAX_CALL_OPERATIONS};
use crate::{Api, Data, assignment, failure, standard};

/// The constant in which a script declares its `vars`.
const VARS: &str = "VARS";

/// One of the `vars` that a script declares.
#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub default: Data,
    /// The comment at the end of its line.
    pub help: String,
}

pub struct Program {
    pub source: Source,
    /// The declared `vars`, in the order of the text.
    pub vars: Vec<Var>,
    pub(crate) api: &'static Api,
    /// Each program has an engine of its own, which holds the program's constants.
    pub(crate) engine: Engine,
    pub(crate) ast: AST,
    /// Whether the script defines each of the API's callbacks.
    callbacks: Vec<bool>,
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Program({})", self.source.location.label())
    }
}

impl Program {
    /// Compiles the script, and runs the lines outside its functions. Their variables become constants.
    pub fn compile(source: Source, api: &'static Api) -> Read<Self> {
        let mut engine = standard::engine();
        engine.register_global_module(api.module.clone()).on_print(api.print).on_debug(|text, _, _| (api.print)(text));
        // The optimiser would drop the variables that only functions use.
        engine.set_optimization_level(OptimizationLevel::None);
        let mut text = source.text.clone();
        let mut compile = |engine: &Engine, scope: &Scope, source: &Source| {
            let parse = |text: &str| limits::metered(MAX_CALL_OPERATIONS, || engine.compile_with_scope(scope, text)).0;
            assignment::compile(&mut text, parse).map_err(|error| failure::of_parsing(source, error))
        };
        let ast = compile(&engine, &Scope::new(), &source)?;
        let is_defined = |&(name, count): &(&str, usize)| ast.shared_lib().get_script_fn(name, count).is_some();
        let callbacks = api.callbacks.iter().map(is_defined).collect();
        let mut program = Self { source, vars: Vec::new(), api, engine, ast, callbacks };

        let mut scope = Scope::new();
        let (result, _) =
            limits::metered(MAX_CALL_OPERATIONS, || program.engine.run_ast_with_scope(&mut scope, &program.ast));
        result.map_err(|error| program.failure(*error, Position::NONE, false).error)?;
        program.vars = program.read_vars(&scope)?;
        let (mut constants, mut names) = (Module::new(), Scope::new());
        for (name, _, value) in scope.iter() {
            names.push_constant_dynamic(name, value.clone());
            constants.set_var(name, value);
        }
        // Only now that the constants are known can a name that is not one of them be refused.
        program.engine.register_global_module(constants.into()).set_strict_variables(true);
        program.engine.set_optimization_level(OptimizationLevel::Simple);
        program.ast = compile(&program.engine, &names, &program.source)?;
        Ok(program)
    }

    fn read_vars(&self, scope: &Scope) -> Read<Vec<Var>> {
        let Some(declared) = scope.get(VARS) else { return Ok(Vec::new()) };
        let (text, start) = (&self.source.text, self.source.text.find(&format!("const {VARS}")).unwrap_or(0));
        let error = |clause: &str| {
            surefoot_schema::SceneError::at(&self.source, start..start + 1, format!("`{VARS}` {clause}"))
                .help(format!("write something like `const {VARS} = #{{ speed: 2.0 }};`"))
        };
        let mut vars = Vec::new();
        for (name, value) in declared.read_lock::<Map>().ok_or_else(|| error("must be a map"))?.iter() {
            let declares =
                |line: &str| line.trim_start().strip_prefix(name.as_str()).is_some_and(|it| it.starts_with(':'));
            let (number, line) = text[start..].lines().enumerate().find(|(_, line)| declares(line)).unwrap_or_default();
            let is_outside_text = |(at, _): &(usize, &str)| line[..*at].matches(['"', '`']).count() % 2 == 0;
            let comment = line.match_indices("//").find(is_outside_text);
            let help = comment.map_or("", |(at, _)| line[at + 2..].trim()).to_owned();
            let default = Data::from_script(value).map_err(|clause| error(&clause))?;
            vars.push((number, Var { name: name.to_string(), default, help }));
        }
        vars.sort_by_key(|(number, _)| *number);
        Ok(vars.into_iter().map(|(_, var)| var).collect())
    }

    /// Whether the script defines a callback, given by its index in the order in which the API declared them.
    pub fn defines(&self, callback: usize) -> bool {
        self.callbacks[callback]
    }

    /// Where the function of this name is defined.
    pub(crate) fn position_of(&self, function: &str) -> Position {
        let defines = |(number, line): (usize, &str)| {
            let rest = line.split_once("fn ")?.1.trim_start();
            let column = line[..line.len() - rest.len()].chars().count() + 1;
            let is_it = rest.strip_prefix(function)?.trim_start().starts_with('(');
            is_it.then_some(Position::new(u16::try_from(number + 1).ok()?, u16::try_from(column).ok()?))
        };
        self.source.text.lines().enumerate().find_map(defines).unwrap_or(Position::NONE)
    }

    /// An error at the definition of a callback.
    pub fn error_in(&self, callback: usize, message: impl Into<String>) -> surefoot_schema::SceneError {
        failure::error_at(&self.source, self.position_of(self.api.callbacks[callback].0), message)
    }
}
