//! The top of the side panel: the scene's name, whether it is saved, the main buttons and the tabs.

use egui::{Align, Label, Layout, Response, Ui};
use surefoot_draw::colour::*;

use super::commands::{Command, Tab};
use super::files;
use super::style::{button, choice, coloured};
use crate::editor::Draft;

fn saved_state(draft: &Draft) -> (String, Colour) {
    match (draft.is_autosaved(), draft.is_unsaved(), &draft.library_entry) {
        (true, true, _) => ("Not saved yet".into(), MUSTARD),
        (true, false, Some(_)) => ("Saved in My levels".into(), GREEN),
        (true, false, None) => ("A change saves a copy in My levels".into(), STEEL),
        (false, true, _) => (format!("Unsaved changes to {}", files::describe(draft)), MUSTARD),
        (false, false, _) => (files::describe(draft), STEEL),
    }
}

/// `exit` is the label and the command of the button that leaves the workbench.
pub(super) fn show(
    ui: &mut Ui,
    draft: &Draft,
    exit: (&str, Command),
    tabs: &[(Tab, &str)],
    shown: Tab,
    commands: &mut Vec<Command>,
) {
    let mut offer = |response: Response, command| commands.extend(response.clicked().then_some(command));
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            offer(ui.button(exit.0), exit.1);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(coloured(&draft.scene.name, MUSTARD).heading()).truncate());
            });
        });
    });
    let (text, colour) = saved_state(draft);
    ui.add(Label::new(coloured(text, colour).small()).truncate());
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        offer(button(ui, draft.history().0 > 0, "Undo"), Command::Undo);
        offer(button(ui, draft.history().1 > 0, "Redo"), Command::Redo);
        if draft.is_autosaved() {
            offer(ui.button("Export").on_hover_text("Keep the level as one file."), Command::SaveAs);
        } else {
            offer(button(ui, draft.is_unsaved(), "Save"), Command::Save);
            offer(ui.button("Save as"), Command::SaveAs);
        }
        let about = "Turn your last run into a file that `surefoot test` replays.";
        offer(button(ui, draft.scene.has_player(), "Record test").on_hover_text(about), Command::Record);
    });
    ui.separator();
    ui.spacing_mut().button_padding.x = 2.0;
    ui.columns(tabs.len(), |columns| {
        for ((ui, (tab, title)), key) in columns.iter_mut().zip(tabs).zip(1..) {
            ui.vertical_centered_justified(|ui| {
                let about = match tab {
                    Tab::Tuning => "Change how the player runs and jumps, and rewind a run.",
                    Tab::Layers => "Choose what the sensor overlay shows.",
                    _ => "Build the level.",
                };
                offer(choice(ui, shown == *tab, format!("{key} {title}")).on_hover_text(about), Command::Show(*tab))
            });
        }
    });
    ui.spacing_mut().button_padding.x = 7.0;
    ui.separator();
}
