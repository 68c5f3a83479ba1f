//! Modal dialogs.

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modal, Modifiers, TextEdit, Ui};
use surefoot_draw::colour::MUSTARD;

use super::style;
use super::style::{choice, coloured};

/// Shows a modal dialog. Returns the index of the chosen answer: Enter chooses the first, and Esc the last.
pub(crate) fn show(
    egui: &egui::Context,
    keys: &[(Key, Modifiers)],
    title: &str,
    answers: &[&str],
    body: impl FnOnce(&mut Ui),
) -> Option<usize> {
    let keyed = |key: Key, answer: usize| keys.iter().any(|(pressed, _)| *pressed == key).then_some(answer);
    let mut answer = keyed(Key::Enter, 0).or(keyed(Key::Escape, answers.len() - 1));
    let frame = egui::Frame::popup(&egui.global_style()).inner_margin(18.0).corner_radius(12.0);
    Modal::new(egui::Id::new(title)).frame(frame).show(egui, |ui| {
        ui.set_width(440.0);
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 10.0);
        ui.label(coloured(title, MUSTARD).heading());
        body(ui);
        ui.horizontal(|ui| {
            for (index, text) in answers.iter().enumerate() {
                answer = answer.or(choice(ui, index == 0, *text).clicked().then_some(index));
            }
        });
        style::key_hints(ui, [("Enter", answers[0]), ("Esc", answers[answers.len() - 1])]);
    });
    if answer.is_some() {
        // A text field would keep the focus for one more frame, and swallow that frame's keys.
        egui.memory_mut(egui::Memory::stop_text_input);
    }
    answer
}

/// A field that keeps the keyboard's focus. Typing replaces the text that it starts with.
pub(crate) fn text_field(ui: &mut Ui, text: &mut String) {
    let mut field = TextEdit::singleline(text).desired_width(f32::INFINITY).margin(6.0).show(ui);
    if !field.response.has_focus() {
        field.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
}
