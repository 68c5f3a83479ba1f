//! What an import tells the designer: its guesses, and what it left out or changed.

use std::collections::BTreeMap;

use crate::{Role, Subject};

/// A role that the map did not state.
#[derive(Clone, Debug)]
pub struct Guess {
    pub subject: Subject,
    pub role: Role,
    /// What was done and why, as a clause.
    pub explanation: String,
    /// Whether it rests on so little that the designer should look at it.
    pub is_doubtful: bool,
    /// Whether the subject was left out of the level. `role` is then only a suggestion.
    pub is_skipped: bool,
}

impl Guess {
    pub(crate) fn skipped(subject: Subject, suggestion: Role, explanation: String) -> Self {
        Self { subject, role: suggestion, explanation, is_doubtful: true, is_skipped: true }
    }

    /// A line for a `[roles]` table, with the explanation as its comment.
    pub fn line(&self) -> String {
        format!("{}  # {}", self.subject.line(self.role), self.explanation)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// Each routine note, with the number of times that it applies.
    counts: BTreeMap<String, usize>,
    /// One guess for each subject, since a table can give it only one role.
    guesses: BTreeMap<Subject, Guess>,
}

impl Notes {
    pub fn add(&mut self, note: String) {
        *self.counts.entry(note).or_default() += 1;
    }

    pub fn add_once(&mut self, note: String) {
        self.counts.insert(note, 1);
    }

    pub fn guess(&mut self, guess: Guess) {
        if !guess.is_doubtful {
            self.add_once(format!("{}; {} overrides that", guess.explanation, guess.subject.flag()));
        }
        let weight = |it: &Guess| (it.is_doubtful, !it.is_skipped);
        if self.guesses.get(&guess.subject).is_none_or(|known| weight(known) < weight(&guess)) {
            self.guesses.insert(guess.subject.clone(), guess);
        }
    }

    pub fn finish(self) -> (Vec<Guess>, Vec<String>) {
        let tally = |(note, count): (String, usize)| if count == 1 { note } else { format!("{note} ({count} times)") };
        (self.guesses.into_values().collect(), self.counts.into_iter().map(tally).collect())
    }
}
