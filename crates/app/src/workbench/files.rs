//! The dialogs for saving, recording a test, and resolving external changes.

use std::path::PathBuf;

use egui::{Key, Modifiers};
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Colour, font};
use surefoot_files::Location;
use surefoot_physics::{Point, Vector};

use super::dialog::{show as modal, text_field};
use super::state::WorkbenchState;
use super::style::coloured;
use super::{sharing, style};
use crate::Context;
use crate::editor::{Draft, ExternalChange, SaveError, TuningTarget, record, unused_path};
use crate::screens::Next;

/// Seconds between polls of the scene's files. Raising it delays reloads. Lowering it reads the files more often, and
/// risks loading a half-written one.
const POLL_INTERVAL: f64 = 0.12;

/// The font size of toasts and error notes, in canvas units.
pub(crate) const NOTE_TEXT_SIZE: f32 = 15.0;

/// What to do once saving has worked.
pub(crate) enum AfterSave {
    Nothing,
    Record,
    Leave(Next),
}

enum Question {
    Leave,
    Path(String),
    /// Asks before overwriting a file. `path` is set for Save as.
    Overwrite {
        why: String,
        path: Option<PathBuf>,
    },
    SaveBeforeRecording,
}

#[derive(Default)]
pub(crate) struct FileDialogs {
    asking: Option<(Question, AfterSave)>,
    /// Why the last save failed, shown while its question is asked again.
    last_error: Option<String>,
    /// Set while a test is about to be written, to the text that goes before its outcome.
    test_preamble: Option<String>,
}

pub(crate) fn watch(draft: &mut Draft, context: &Context) {
    let poll_index = |time: f64| (time / POLL_INTERVAL).floor();
    let has_files = !draft.location().is_built_in() && !draft.is_autosaved();
    if has_files && poll_index(context.now.0) > poll_index(context.now.0 - f64::from(context.dt)) {
        draft.watch();
    }
}

pub(crate) fn describe(draft: &Draft) -> String {
    draft.location().label() + if draft.location().is_built_in() { " (built in)" } else { "" }
}

fn changes_shared_file(draft: &Draft) -> bool {
    draft.tuning_target == TuningTarget::Shared && !draft.unsaved_tuning().is_empty()
}

/// Draws lines of text in a box whose upper edge is centred on `top`.
pub(crate) fn draw_note(canvas: &mut Canvas, lines: &[String], top: Point, edge: Colour) {
    let width = lines.iter().map(|line| canvas.font.width(line, NOTE_TEXT_SIZE)).fold(0.0, f32::max);
    let line_height = NOTE_TEXT_SIZE * font::LINE_HEIGHT;
    let area = Area::new(top.x - width / 2.0 - 14.0, top.y, width + 28.0, lines.len() as f32 * line_height + 18.0);
    canvas.panel(area, INK);
    canvas.outline(area.rounded(12.0), 2.5, edge);
    for (row, line) in lines.iter().enumerate() {
        let at = area.min + Vector::new(14.0, 9.0 + (row as f32 + 0.5) * line_height);
        canvas.text(line, at, NOTE_TEXT_SIZE, Align::Left, CREAM);
    }
}

/// Draws the error in a file that another program has made invalid.
pub(crate) fn draw_load_error(canvas: &mut Canvas, draft: &Draft, top: f32) {
    let Some(ExternalChange::Broken(error)) = &draft.external_change else { return };
    // The carets under the source line would not line up in this typeface.
    let report = error.to_string();
    let text_lines = report.lines().filter(|line| line.chars().any(char::is_alphanumeric)).take(8);
    let text_lines = text_lines.map(|line| line.trim_start_matches([' ', '-', '>', '=']));
    let max_width = (canvas.size.x - 80.0).min(760.0);
    let wrapped = text_lines
        .chain(["The last good version is still running."])
        .flat_map(|line| canvas.font.wrap(line, NOTE_TEXT_SIZE, max_width));
    let lines: Vec<String> = wrapped.take(14).map(|line| canvas.font.fit(&line, NOTE_TEXT_SIZE, max_width)).collect();
    draw_note(canvas, &lines, Point::new(canvas.size.x / 2.0, top), CORAL);
}

impl FileDialogs {
    pub fn is_asking(&self, state: &WorkbenchState) -> bool {
        self.asking.is_some() || matches!(state.draft.external_change, Some(ExternalChange::Conflict))
    }

    pub fn ask_to_leave(&mut self, next: Next) {
        self.asking = Some((Question::Leave, AfterSave::Leave(next)));
    }

    pub fn ask_for_path(&mut self, state: &WorkbenchState, after_save: AfterSave) {
        self.asking =
            Some((Question::Path(unused_path(state.draft.location(), "copy").display().to_string()), after_save));
    }

    /// Saves the draft. Returns the next screen, if the user was saving in order to leave.
    pub fn save(&mut self, state: &mut WorkbenchState, after_save: AfterSave, overwrite: bool) -> Option<Next> {
        match state.draft.save(overwrite) {
            Ok(files) => return self.finish(state, &files, after_save),
            Err(SaveError::NoFile(_)) => self.ask_for_path(state, after_save),
            Err(error @ SaveError::Changed(_)) => {
                self.asking = Some((Question::Overwrite { why: error.to_string(), path: None }, after_save));
            }
            Err(error) => {
                self.last_error = Some(error.to_string());
                self.ask_for_path(state, after_save);
            }
        }
        None
    }

    fn save_as(
        &mut self,
        state: &mut WorkbenchState,
        path: PathBuf,
        after_save: AfterSave,
        overwrite: bool,
    ) -> Option<Next> {
        let question = match state.draft.save_as(&path, overwrite) {
            Ok(files) => return self.finish(state, &files, after_save),
            Err(error @ SaveError::Exists(_)) => Question::Overwrite { why: error.to_string(), path: Some(path) },
            Err(error) => {
                self.last_error = Some(error.to_string());
                Question::Path(path.display().to_string())
            }
        };
        self.asking = Some((question, after_save));
        None
    }

    fn finish(&mut self, state: &mut WorkbenchState, files: &[String], after_save: AfterSave) -> Option<Next> {
        state.adopt_saved_scene();
        let saved = if files.is_empty() {
            "There was nothing to save. ".into()
        } else {
            format!("Saved {}. ", files.join(" and "))
        };
        match after_save {
            AfterSave::Nothing => state.show_success(saved),
            AfterSave::Record => self.begin_test(state, saved),
            AfterSave::Leave(next) => return Some(next),
        }
        None
    }

    /// A long run takes seconds to record, so a frame that says so is shown first.
    fn begin_test(&mut self, state: &mut WorkbenchState, preamble: String) {
        state.show_toast("Recording the test...".into(), STEEL);
        self.test_preamble = Some(preamble);
    }

    /// Writes the test that the last frame asked for, if it did.
    pub fn write_test(&mut self, state: &mut WorkbenchState) {
        let Some(preamble) = self.test_preamble.take() else { return };
        state.transport.finish_replay();
        if state.draft.is_autosaved() {
            return sharing::export_test(state);
        }
        let (path, focus) = (unused_path(state.draft.location(), "test"), state.transport.focus());
        match record(&state.draft.scene, &mut state.transport.session.timeline, focus, &path) {
            Ok(line) => state.show_success(format!("{preamble}Recorded {} {line}", path.display())),
            Err(error) => state.show_error(format!("{preamble}No test was recorded: {error}")),
        }
    }

    /// A test guards the level and the shared file only as they are saved, so unsaved changes are asked about first.
    pub fn record(&mut self, state: &mut WorkbenchState) {
        state.transport.pause();
        if !state.draft.is_autosaved() && (changes_shared_file(&state.draft) || state.draft.has_edits()) {
            self.asking = Some((Question::SaveBeforeRecording, AfterSave::Record));
        } else {
            self.begin_test(state, String::new());
        }
    }

    /// Shows the open question, if there is one. Returns the next screen, if the answer was to leave.
    pub fn ask(&mut self, egui: &egui::Context, state: &mut WorkbenchState, keys: &[(Key, Modifiers)]) -> Option<Next> {
        if self.is_asking(state) {
            state.transport.pause();
        }
        let Some((mut question, after_save)) = self.asking.take() else {
            resolve_conflict(egui, state, keys);
            return None;
        };
        let Some(answer) = self.show_question(&mut question, egui, &state.draft, keys) else {
            self.asking = Some((question, after_save));
            return None;
        };
        self.last_error = None;
        match (question, answer, after_save) {
            (Question::Leave, 0, AfterSave::Leave(next)) if state.draft.is_autosaved() => {
                return sharing::export(state).then_some(next);
            }
            (Question::Leave | Question::SaveBeforeRecording, 0, after_save) => {
                return self.save(state, after_save, false);
            }
            (Question::Leave, 1, AfterSave::Leave(next)) => return Some(next),
            (Question::SaveBeforeRecording, 1, _) => self.begin_test(state, String::new()),
            (Question::Path(path), 0, after_save) => return self.save_as(state, scene_path(&path), after_save, false),
            (Question::Overwrite { .. }, 0, after_save) => self.ask_for_path(state, after_save),
            (Question::Overwrite { path: Some(path), .. }, 1, after_save) => {
                return self.save_as(state, path, after_save, true);
            }
            (Question::Overwrite { path: None, .. }, 1, after_save) => return self.save(state, after_save, true),
            _ => {}
        }
        None
    }

    fn show_question(
        &self,
        question: &mut Question,
        egui: &egui::Context,
        draft: &Draft,
        keys: &[(Key, Modifiers)],
    ) -> Option<usize> {
        match question {
            Question::Leave if draft.is_autosaved() => {
                modal(egui, keys, "Export your changes?", &["Export", "Discard them", "Stay"], |ui| {
                    ui.label(format!("Your last changes to {} could not be saved in My levels.", draft.scene.name));
                })
            }
            Question::Leave => modal(egui, keys, "Save your changes?", &["Save", "Discard them", "Stay"], |ui| {
                ui.label(format!("{} has changes that are not saved.", describe(draft)));
            }),
            Question::Overwrite { why, .. } => {
                modal(egui, keys, "Write over it?", &["Save as a new file", "Write over it", "Cancel"], |ui| {
                    ui.label(format!("{why}."));
                })
            }
            Question::SaveBeforeRecording if draft.has_edits() => modal(
                egui,
                keys,
                "Save the level first?",
                &["Save and record", "Put a copy in the test", "Cancel"],
                |ui| {
                    ui.label("A test of the saved level fails when that breaks. A test of a copy does not.");
                },
            ),
            Question::SaveBeforeRecording => {
                let answers = ["Save and record", "Put the values in the test", "Cancel"];
                modal(egui, keys, "Save the tuning first?", &answers, |ui| {
                    let (keys, shared) = (
                        Vec::from_iter(draft.unsaved_tuning().iter().map(|key| key.name)).join(", "),
                        draft.shared_location().map(Location::label),
                    );
                    ui.label(format!("Not saved yet: {keys}."));
                    ui.label(format!(
                        "Once it is in {}, the test fails if it is undone there.",
                        shared.unwrap_or_default()
                    ));
                })
            }
            Question::Path(path) => modal(egui, keys, "Save as", &["Save", "Cancel"], |ui| {
                if !crate::editor::is_writable(draft.location()) {
                    ui.label("This level is built in, or is a map, so it is saved as a new file.");
                }
                if let Some(shared) = draft.shared_location().filter(|_| changes_shared_file(draft)) {
                    ui.label(format!(
                        "The changed tuning goes into {}.toml, which other scenes may share.",
                        shared.stem()
                    ));
                }
                text_field(ui, path);
                let folder = std::env::current_dir().map(|folder| format!("Paths start from {}", folder.display()));
                folder.into_iter().for_each(|folder| style::help(ui, folder));
                self.last_error.iter().for_each(|last_error| _ = ui.label(coloured(last_error, CORAL)));
            })
            .filter(|answer| *answer > 0 || !path.trim().is_empty()),
        }
    }
}

/// Adds `.toml` to a typed path that lacks it, because `surefoot test` finds only such files.
fn scene_path(typed: &str) -> PathBuf {
    let typed = typed.trim();
    if typed.to_lowercase().ends_with(".toml") { typed.into() } else { format!("{typed}.toml").into() }
}

fn resolve_conflict(egui: &egui::Context, state: &mut WorkbenchState, keys: &[(Key, Modifiers)]) {
    if !matches!(state.draft.external_change, Some(ExternalChange::Conflict)) {
        return;
    }
    let answer = modal(egui, keys, "The file has changed", &["Load the file", "Keep my edits"], |ui| {
        ui.label(format!("Another program has changed {}, and your edits are not saved.", describe(&state.draft)));
        ui.label("If you load it, Undo brings your edits back. If you keep them, saving will ask first.");
    });
    if let Some(answer) = answer {
        state.draft.external_change = None;
        if answer == 0 {
            state.revise(|draft| {
                draft.reload();
                Ok(())
            });
        }
    }
}
