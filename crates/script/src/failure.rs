//! Turns Rhai's errors into messages with a file, a line and a suggested fix.

use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};
use surefoot_schema::{SceneError, Source};

use crate::Program;
use crate::limits::{
    MAX_ARRAY_ITEMS, MAX_CALL_DEPTH, MAX_CALL_OPERATIONS, MAX_MAP_ENTRIES, MAX_TEXT_BYTES, MAX_TICK_OPERATIONS, Overrun,
};

/// The most characters of a script's own message that are shown.
const MAX_MESSAGE_CHARS: usize = 300;

/// A call that did not run to its end.
#[derive(Clone, Debug)]
pub struct Failure {
    pub error: SceneError,
    /// Whether the call ran out of operations. Other copies of the script would probably do so too.
    pub is_runaway: bool,
}

/// An error at the word that starts at `position`, or at the top of the file if there is no position.
pub(crate) fn error_at(source: &Source, position: Position, message: impl Into<String>) -> SceneError {
    let lines_before = source.text.split_inclusive('\n').take(position.line().unwrap_or(1) - 1);
    let line_start: usize = lines_before.map(str::len).sum();
    let line = source.text[line_start..].lines().next().unwrap_or_default();
    let column = line.char_indices().nth(position.position().unwrap_or(1) - 1).map_or(line.len(), |(index, _)| index);
    let word = line[column..].find(|it: char| !(it.is_alphanumeric() || it == '_')).unwrap_or(line.len() - column);
    SceneError::at(source, line_start + column..line_start + column + word.max(1), message)
}

/// Rhai's message, worded like this program's own.
fn sentence(message: impl ToString) -> String {
    let message = message.to_string();
    let mut letters = message.chars().take(MAX_MESSAGE_CHARS);
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

pub(crate) fn of_parsing(source: &Source, ParseError(kind, position): ParseError) -> SceneError {
    let error = |message: String| error_at(source, position, message);
    match *kind {
        ParseErrorType::VariableUndefined(name) => error(format!("there is no variable called `{name}`"))
            .help(format!("declare it with `let`, or write `this.{name}` for a value that lasts between calls")),
        ParseErrorType::AssignmentToConstant(name) if !name.is_empty() => {
            error(format!("`{name}` cannot be changed here")).help("keep a value that changes in `this`")
        }
        ParseErrorType::AssignmentToConstant(_) | ParseErrorType::AssignmentToInvalidLHS(_) => {
            error("only a variable, or a part of one, can be assigned to".into())
                .help("name the thing first, as in `let it = me(); it.vx = 3;`")
        }
        ParseErrorType::Reserved(word) if word == "spawn" => {
            error("`spawn` is a reserved word".into()).help("use `create(template, x, y)`")
        }
        other => error(sentence(other)),
    }
}

impl Program {
    /// `fallback` is where the function that was called starts. `is_last_of_tick` says which limit on operations applied.
    pub(crate) fn failure(&self, mut error: EvalAltResult, mut fallback: Position, is_last_of_tick: bool) -> Failure {
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, position) = error {
            (error, fallback) = (*inner, position.or_else(fallback));
        }
        let position = error.take_position().or_else(fallback);
        let at = |message: String| error_at(&self.source, position, message);
        let overrun =
            if let EvalAltResult::ErrorTerminated(token, _) = &error { token.clone().try_cast() } else { None };
        let error = match error {
            _ if overrun == Some(Overrun::Operations) && is_last_of_tick => {
                at(format!("the scripts passed the limit of {MAX_TICK_OPERATIONS} operations in a tick"))
                    .help("do less in `tick`, or have fewer things with scripts")
            }
            _ if overrun == Some(Overrun::Operations) => {
                at(format!("the script passed the limit of {MAX_CALL_OPERATIONS} operations in a call"))
                    .help("look for a loop that never ends")
            }
            EvalAltResult::ErrorTerminated(..) => at("the script passed the limit on how deeply it can nest".into()),
            EvalAltResult::ErrorStackOverflow(_) => {
                at(format!("the script passed the limit of {MAX_CALL_DEPTH} calls inside one another"))
                    .help("look for a function that calls itself for ever")
            }
            EvalAltResult::ErrorDataTooLarge(..) => at(format!(
                "a value passed the limit of {MAX_ARRAY_ITEMS} array items, {MAX_MAP_ENTRIES} map entries or \
                 {MAX_TEXT_BYTES} bytes of text"
            )),
            EvalAltResult::ErrorRuntime(value, _) => at(value.to_string().chars().take(MAX_MESSAGE_CHARS).collect()),
            EvalAltResult::ErrorFunctionNotFound(call, _) => self.unknown_call(&call, at),
            EvalAltResult::ErrorUnboundThis(_) => at("this function was called without a `this`".into())
                .help("call it as `this.name()`, and it will share the caller's `this`"),
            EvalAltResult::ErrorDotExpr(message, _) => {
                let property = message.split('\'').nth(1).unwrap_or_default();
                match message.contains("'()'") {
                    true => at(format!("`()` has no `{property}`")).help(NOTHING_HELP),
                    false => {
                        at(sentence(&message)).suggest(property, self.api.properties().filter(|it| *it != property))
                    }
                }
            }
            other => at(sentence(other)),
        };
        Failure { error, is_runaway: overrun == Some(Overrun::Operations) }
    }

    /// `call` is a function's name and the types of its arguments, such as `+ ((), i32)`.
    fn unknown_call(&self, call: &str, at: impl Fn(String) -> SceneError) -> SceneError {
        let (name, types) = call.split_once(' ').unwrap_or((call, "()"));
        let names = self.function_names();
        if name.starts_with(char::is_alphabetic) && !names.iter().any(|known| known == name) {
            return at(format!("there is no function called `{name}`"))
                .suggest_closest(name, names.iter().map(String::as_str));
        }
        let types = [("&str | ImmutableString | String", "text"), ("i32", "whole number"), ("f32", "decimal")]
            .into_iter()
            .fold(types.to_owned(), |types, (rhai, plain)| types.replace(rhai, plain));
        let error = at(format!("`{name}` cannot take {types}"));
        if types[1..].contains("()") { error.help(NOTHING_HELP) } else { error }
    }
}

const NOTHING_HELP: &str =
    "`()` comes from a value that was never set in `this` or kept, or from a thing that has gone";
