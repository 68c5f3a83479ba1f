//! Lets a script write `me().vx = 3`. Rhai assigns only through a variable, so the call is given one on the same line.

use rhai::{AST, ParseError, ParseErrorType, Position};

/// The most bytes that may be parsed again for one script, since each such assignment takes another pass.
const MAX_PARSED_BYTES: usize = 32 << 20;

/// The length of the call that `text` starts with.
fn call_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut letters) = (0, None, text.char_indices());
    while let Some((index, letter)) = letters.next() {
        match (letter, quote) {
            ('\\', Some(_)) => _ = letters.next(),
            (_, Some(open)) => quote = quote.filter(|_| letter != open),
            ('"' | '`' | '\'', None) => quote = Some(letter),
            ('(', None) => depth += 1,
            (')', None) if depth == 1 => return Some(index + 1),
            (')', None) => depth -= 1,
            _ if depth == 0 && !(letter.is_alphanumeric() || letter == '_') => return None,
            _ => {}
        }
    }
    None
}

/// `text` with a variable for the call at `position`, if a property of that call's result follows.
fn with_variable(text: &str, position: Position) -> Option<String> {
    let line: usize = text.split_inclusive('\n').take(position.line()? - 1).map(str::len).sum();
    let (before, rest) = text.split_at(line + text[line..].char_indices().nth(position.position()? - 1)?.0);
    let (call, after) = rest.split_at(call_length(rest)?);
    // A statement cannot be added to the arm of a `switch` or to a closure, unless that is a block.
    let is_statement = !before.trim_end().ends_with(['>', '|']);
    (is_statement && after.trim_start().starts_with('.')).then(|| format!("{before}let _it = {call}; _it{after}"))
}

/// Compiles `text`, and changes it if it has such assignments.
pub(crate) fn compile(text: &mut String, parse: impl Fn(&str) -> Result<AST, ParseError>) -> Result<AST, ParseError> {
    let mut passes = MAX_PARSED_BYTES / (text.len() + 1);
    loop {
        let error = match parse(text) {
            Err(error) if matches!(*error.0, ParseErrorType::AssignmentToInvalidLHS(_)) && passes > 0 => error,
            result => return result,
        };
        (*text, passes) = (with_variable(text, error.1).ok_or(error)?, passes - 1);
    }
}
