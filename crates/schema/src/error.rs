//! An error in a scene, shown with its file, its line and a suggested fix.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use surefoot_files::closest_match;

use super::Source;

#[derive(Clone, Debug)]
struct Excerpt {
    file: String,
    line: usize,
    text: String,
    highlight: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct SceneError {
    message: String,
    help: Option<String>,
    excerpt: Option<Box<Excerpt>>,
    is_over_limit: bool,
}

impl SceneError {
    /// An error with no position in a file.
    pub fn plain(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, excerpt: None, is_over_limit: false }
    }

    /// An error about the text at `span`. Only the first line of that text is shown.
    pub fn at(source: &Source, span: Range<usize>, message: impl Into<String>) -> Self {
        let text = &source.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |newline| start + newline);
        let excerpt = Excerpt {
            file: source.location.label(),
            line: source.line_of(start),
            text: text[line_start..line_end].to_owned(),
            highlight: start - line_start..text.floor_char_boundary(span.end).clamp(start, line_end) - line_start,
        };
        Self { excerpt: Some(Box::new(excerpt)), ..Self::plain(message) }
    }

    /// Marks the error as a list or a table that has too many entries.
    pub(crate) fn over_limit(self) -> Self {
        Self { is_over_limit: true, ..self }
    }

    pub fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// The message and the suggested fix on one line, without the excerpt.
    pub fn in_one_line(&self) -> String {
        self.help.as_ref().map_or(self.message.clone(), |help| format!("{}; {help}", self.message))
    }

    /// The number and the text of the line with the error, if that line is in the file at `location`.
    pub fn line_in(&self, location: &surefoot_files::Location) -> Option<(usize, &str)> {
        self.excerpt.as_ref().filter(|it| it.file == location.label()).map(|it| (it.line, it.text.as_str()))
    }

    /// Adds a suggested fix.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the choice that is most similar to `word`. If none is similar, lists the first 40 choices.
    pub fn suggest<'a>(self, word: &str, choices: impl Iterator<Item = &'a str> + Clone) -> Self {
        let all = || choices.clone().take(40).map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ");
        match closest_match(word, choices.clone()) {
            Some(choice) if !word.is_ascii() && !choice.is_ascii() => self.help(format!(
                "did you mean `{choice}`? Accents can be saved in two ways that look alike, so copy the name"
            )),
            Some(choice) => self.help(format!("did you mean `{choice}`?")),
            None if choices.clone().next().is_none() => self,
            None => self.help(format!("use one of {}", all())),
        }
    }

    /// Suggests the choice that is most similar to `word`, if any is similar.
    pub fn suggest_closest<'a>(self, word: &str, choices: impl Iterator<Item = &'a str>) -> Self {
        self.suggest(word, closest_match(word, choices).into_iter())
    }

    /// The error's file and line, as `FILE:LINE`.
    pub fn place(&self) -> Option<String> {
        self.excerpt.as_ref().map(|it| format!("{}:{}", it.file, it.line))
    }

    /// Prefixes the message with `subject` and drops the excerpt, for text that came from the command line.
    pub fn about(self, subject: &str) -> Self {
        Self { message: format!("{subject}: {}", self.message), excerpt: None, ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            let highlight = AnnotationKind::Primary.span(excerpt.highlight.clone());
            Snippet::source(&excerpt.text).path(&excerpt.file).line_start(excerpt.line).annotation(highlight)
        });
        let help = self.help.as_ref().map(|help| Level::HELP.message(help));
        let report = Group::with_title(Level::ERROR.primary_title(&self.message)).elements(snippet).elements(help);
        formatter.write_str(&Renderer::plain().render(&[report]))
    }
}
