//! The Tuning tab: presets, and a control for each key.

use egui::{Align, Layout, Ui};
use strum::EnumMessage;
use surefoot_controller::{Grounding, Tuning};
use surefoot_draw::colour::SKY;
use surefoot_engine::scene::tuning::{Setting, Slot, settings};

use super::controls::{menu, row, slider};
use super::state::WorkbenchState;
use super::style::{choice, coloured, heading, help};
use super::transport::{Scope, Transport};
use crate::editor::TuningTarget;
use crate::editor::tuning::{PRESETS, differences};

#[derive(Default)]
pub(super) struct Tuner {
    /// Whether a slider is being dragged. A whole drag is one undo step.
    is_mid_drag: bool,
    /// The key that was changed last. The effect of the changes is shown under it.
    latest: &'static str,
}

impl Tuner {
    pub fn panel(&mut self, ui: &mut Ui, state: &mut WorkbenchState) {
        let is_dragging = ui.input(|input| input.pointer.any_down());

        if state.draft.scene.player.is_none() {
            return help(ui, "This scene has no player to tune.");
        }
        let mut tuning = state.draft.tuning();
        presets(ui, &mut tuning);
        options(ui, state);
        rows(
            ui,
            &mut tuning,
            state.draft.saved_tuning.clone(),
            effect(&state.transport).map(|text| (self.latest, text)),
        );
        if tuning != state.draft.tuning() {
            if !std::mem::replace(&mut self.is_mid_drag, true) {
                state.draft.push_undo_step();
            }
            self.latest = differences(&tuning, &state.draft.tuning()).first().map_or("", |key| key.name);
            state.retune(tuning);
        }
        self.is_mid_drag &= is_dragging;
    }
}

fn presets(ui: &mut Ui, tuning: &mut Tuning) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        for preset in PRESETS {
            let name = egui::RichText::new(preset.name).size(13.0);
            if choice(ui, preset.applied_to(tuning) == *tuning, name).on_hover_text(preset.help).clicked() {
                *tuning = preset.applied_to(tuning);
            }
        }
    });
}

/// A choice between two buttons, each given as a label, a value and a tooltip.
fn either<T: PartialEq + Copy>(ui: &mut Ui, name: &str, chosen: T, offers: [(&str, T, &str); 2]) -> Option<T> {
    let mut picked = None;
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (text, value, about) in offers.into_iter().rev() {
                picked = picked.or(choice(ui, chosen == value, text).on_hover_text(about).clicked().then_some(value));
            }
        });
    });
    picked
}

fn options(ui: &mut Ui, state: &mut WorkbenchState) {
    let scopes = [
        ("whole run", Scope::WholeRun, "Replay from the start with the new tuning."),
        (
            "this press",
            Scope::ThisPress,
            "Change the tuning a second before the press, so that the junk lies as it did.",
        ),
    ];
    if let Some(scope) = either(ui, "Try it on", state.transport.scope(), scopes) {
        state.transport.chosen_scope = Some(scope);
        if state.transport.ghost.is_some() {
            state.retune(state.draft.tuning());
        }
    }
    if let Some(shared) =
        state.draft.shared_location().filter(|_| !state.draft.is_autosaved()).map(|shared| shared.label())
    {
        let about = format!("{shared}, except for keys that the scene sets itself.");
        let targets =
            [("shared file", TuningTarget::Shared, &*about), ("scene", TuningTarget::Scene, "This scene alone.")];
        state.draft.tuning_target =
            either(ui, "Save it to", state.draft.tuning_target, targets).unwrap_or(state.draft.tuning_target);
    }
}

/// Says how many of the run's presses the changes so far have affected.
fn effect(transport: &Transport) -> Option<String> {
    let (ghost, timeline) = (transport.ghost.as_ref()?, &transport.session.timeline);
    Some(if transport.is_catching_up() {
        "Counting the presses that this changes...".into()
    } else {
        format!("This changes {} of the run's {} presses.", ghost.presses_changed(timeline), timeline.presses.len())
    })
}

fn rows(ui: &mut Ui, tuning: &mut Tuning, mut saved: Tuning, effect: Option<(&str, String)>) {
    let mut last_group = "";
    for (Setting { group, key, slot, .. }, saved) in settings(tuning).zip(settings(&mut saved)) {
        if std::mem::replace(&mut last_group, group) != group {
            heading(ui, group);
        }
        let is_changed = slot != saved.slot;
        match slot {
            Slot::Number(value) => {
                let saved = if let Slot::Number(saved) = saved.slot { *saved } else { *value };
                let (new, (min, max)) = (slider(ui, key, (*value).into(), saved.into()), key.bounds().into_inner());
                *value = new.map_or(*value, |new| new.clamp(min, max) as f32);
            }
            Slot::Count(count) => {
                row(ui, key, is_changed, |ui| {
                    ui.add(super::controls::number(ui, count).range(key.bounds()).speed(0.05))
                });
                help(ui, key.summary());
            }
            Slot::Flag(flag) => {
                row(ui, key, is_changed, |ui| ui.checkbox(flag, ""));
                help(ui, key.summary());
            }
            Slot::Rule(rule) => {
                row(ui, key, is_changed, |ui| {
                    menu(ui, key, rule, &Vec::from_iter(Grounding::ALL.iter().map(|&it| (it.name(), it))))
                });
                help(ui, rule.get_documentation().unwrap_or_default());
            }
        }
        if let Some((_, text)) = effect.as_ref().filter(|(name, _)| *name == key.name) {
            ui.label(coloured(text, SKY).small());
        }
    }
}
