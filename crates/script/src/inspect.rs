//! What can be learnt about a script without running it.

use std::collections::BTreeSet;

use rhai::{ASTNode, Expr, FnCallExpr, Position, Stmt};
use surefoot_files::closest_match;
use surefoot_schema::SceneError;

use crate::failure::error_at;
use crate::{Program, Values};

/// The functions that are part of the language, and so are not registered.
const KEYWORDS: [&str; 7] = ["print", "debug", "type_of", "Fn", "call", "is_def_var", "is_def_fn"];

/// A call in a script's text.
pub struct Call {
    pub function: String,
    /// The text of each argument that is known before the script runs. A method's receiver is not among them.
    pub texts: Vec<Option<String>>,
    is_method: bool,
    position: Position,
}

/// The name of the entry that `expression` reads, if it is of the form `this.name`.
fn entry_of_this(expression: &Expr) -> Option<&str> {
    let Expr::Dot(dot, ..) = expression else { return None };
    if let (Expr::ThisPtr(_), Expr::Property(property, _)) = (&dot.lhs, &dot.rhs) { Some(&property.2) } else { None }
}

/// The text that `expression` builds, with a numbered placeholder for each value. It is `None` if it has no fixed part.
fn message_of(expression: &Expr) -> Option<String> {
    fn parts(expression: &Expr) -> Vec<Option<&str>> {
        match expression {
            Expr::StringConstant(text, _) => vec![Some(text)],
            Expr::InterpolatedString(all, _) => all.iter().flat_map(parts).collect(),
            Expr::FnCall(call, _) if call.name == "+" => Some(Vec::from_iter(call.args.iter().flat_map(parts)))
                .filter(|all| all.iter().any(Option::is_some))
                .unwrap_or(vec![None]),
            _ => vec![None],
        }
    }
    let (parts, mut placeholders) = (parts(expression), (1..).map(|number| format!("{{{number}}}")));
    let text = parts.iter().filter_map(|part| part.map(String::from).or_else(|| placeholders.next()));
    parts.iter().any(Option::is_some).then(|| text.collect())
}

impl Program {
    fn visit(&self, mut visit: impl FnMut(ASTNode)) {
        self.ast.walk(&mut |path: &[ASTNode]| {
            path.last().copied().into_iter().for_each(&mut visit);
            true
        });
    }

    /// Every piece of text that is written in the script.
    pub fn texts(&self) -> BTreeSet<String> {
        let mut texts = BTreeSet::new();
        self.visit(|node| match node {
            ASTNode::Expr(Expr::StringConstant(text, _)) => _ = texts.insert(text.to_string()),
            ASTNode::Expr(Expr::DynamicConstant(value, _)) => {
                texts.extend(crate::Data::from_script(value).iter().flat_map(crate::Data::texts).map(String::from))
            }
            _ => {}
        });
        texts
    }

    /// Every call, in the order of the text. An entry of `this` that the script never assigns is looked up in `vars`.
    pub fn calls(&self, vars: &Values) -> Vec<Call> {
        let mut assigned = BTreeSet::new();
        self.visit(|node| {
            if let ASTNode::Stmt(Stmt::Assignment(assignment)) = node {
                assigned.extend(entry_of_this(&assignment.1.lhs).map(String::from));
            }
        });
        let text_of = |argument: &Expr| match (argument, entry_of_this(argument)) {
            (Expr::StringConstant(text, _), _) => Some(text.to_string()),
            (_, Some(entry)) if !assigned.contains(entry) => vars.get(entry)?.as_text().map(String::from),
            _ => None,
        };
        let mut calls = Vec::new();
        let mut add = |call: &FnCallExpr, position: &Position, is_method| {
            let (function, texts) = (call.name.to_string(), call.args.iter().map(text_of).collect());
            calls.extend(call.op_token.is_none().then_some(Call { function, texts, is_method, position: *position }));
        };
        self.visit(|node| match node {
            ASTNode::Stmt(Stmt::FnCall(call, position)) | ASTNode::Expr(Expr::FnCall(call, position)) => {
                add(call, position, false)
            }
            ASTNode::Expr(Expr::MethodCall(call, position)) => add(call, position, true),
            _ => {}
        });
        calls.sort_by_key(|call| (call.position.line(), call.position.position()));
        calls
    }

    /// The texts that may be given to any of `functions`. Each value that is put into a text becomes `{1}`, `{2}` and
    /// so on.
    ///
    /// A text that reaches such a call through a variable cannot be followed. So if there is a call like that, this also
    /// has each text of `vars` under a name that the call mentions, and each other text that looks like a phrase.
    pub fn texts_given_to(&self, functions: &[&str], vars: &Values) -> BTreeSet<String> {
        let (mut found, mut is_indirect, mut mentioned) = (BTreeSet::new(), false, BTreeSet::new());
        self.visit(|node| {
            let (ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))) = node else { return };
            for argument in call.args.iter().filter(|_| functions.contains(&call.name.as_str())) {
                let message = message_of(argument);
                is_indirect |= message.is_none();
                found.extend(message);
                argument.walk(&mut Vec::new(), &mut |path: &[ASTNode]| {
                    if let Some(ASTNode::Expr(Expr::Property(property, _))) = path.last() {
                        mentioned.insert(property.2.to_string());
                    }
                    true
                });
            }
        });
        let is_phrase = |text: &str| text.trim() == text && (text.contains(' ') || text.ends_with(['.', '!', '?']));
        for (name, value) in vars {
            let is_shown = |text: &&str| mentioned.contains(name) || (is_indirect && is_phrase(text));
            found.extend(value.texts().into_iter().filter(is_shown).map(String::from));
        }
        let defaults = Vec::from_iter(self.vars.iter().flat_map(|var| var.default.texts()));
        let is_loose = |text: &String| is_indirect && is_phrase(text) && !defaults.contains(&text.as_str());
        found.extend(self.texts().into_iter().filter(is_loose));
        found
    }

    pub fn error_at(&self, call: &Call, message: impl Into<String>) -> SceneError {
        error_at(&self.source, call.position, message)
    }

    /// The name and the number of parameters of each function that the script can call.
    fn functions(&self) -> BTreeSet<(String, usize)> {
        let describe = |info: rhai::FuncInfo| Some((info.metadata.name.to_string(), info.metadata.num_params));
        let own = self.ast.iter_functions().map(|it| (it.name.to_owned(), it.params.len()));
        self.engine.collect_fn_metadata(None, describe, true).into_iter().chain(own).collect()
    }

    pub(crate) fn function_names(&self) -> Vec<String> {
        self.functions().into_iter().map(|(name, _)| name).filter(|name| !name.contains('$')).collect()
    }

    /// The calls of functions that do not exist, and the functions that were probably meant to be callbacks.
    pub fn mistakes(&self) -> Vec<SceneError> {
        let (functions, calls, texts) = (self.functions(), self.calls(&Values::new()), self.texts());
        // A map may hold a function, which is then called as the map's method.
        let may_be_entry =
            |call: &Call| call.is_method && self.source.text.contains('|') && self.has_entry(&call.function);
        let wrong_call = |call: &Call| {
            let (name, given) = (&call.function, call.texts.len());
            let counts = Vec::from_iter(functions.iter().filter(|(known, _)| known == name).map(|(_, count)| *count));
            let fits = counts.contains(&given) || (call.is_method && counts.contains(&(given + 1)));
            let is_exempt = KEYWORDS.contains(&name.as_str()) || may_be_entry(call);
            let usage =
                self.api.entries.iter().find(|it| it.usage.trim_start_matches("it.").starts_with(&format!("{name}(")));
            (!fits && !is_exempt).then(|| match (counts.is_empty(), usage) {
                (true, _) => self
                    .error_at(call, format!("there is no function called `{name}`"))
                    .suggest_closest(name, self.function_names().iter().map(String::as_str)),
                (false, usage) => {
                    let error = self.error_at(call, format!("`{name}` is given the wrong number of arguments"));
                    usage.into_iter().fold(error, |error, entry| error.help(format!("write `{}`", entry.usage)))
                }
            })
        };
        let is_called = |name: &str| calls.iter().any(|call| call.function == name) || texts.contains(name);
        let stray = self.ast.iter_functions().filter(|it| !is_called(it.name)).filter_map(|function| {
            let callbacks = &self.api.callbacks;
            let meant =
                closest_match(function.name.trim_start_matches("on_"), callbacks.iter().map(|(name, _)| *name))?;
            let usage = self.api.entries.iter().find(|it| it.usage.starts_with(&format!("{meant}(")))?.usage;
            let is_callback = callbacks.contains(&(function.name, function.params.len()));
            (!is_callback).then(|| {
                error_at(
                    &self.source,
                    self.position_of(function.name),
                    format!("nothing calls this `{}`", function.name),
                )
                .help(format!("did you mean `fn {usage}`?"))
            })
        });
        calls.iter().filter_map(wrong_call).chain(stray).collect()
    }

    /// Whether the script names an entry of a map in this way, other than to call it.
    fn has_entry(&self, name: &str) -> bool {
        let follows = self.source.text.split(name).skip(1);
        follows.map(str::trim_start).any(|rest| rest.starts_with([':', '=']))
    }
}
