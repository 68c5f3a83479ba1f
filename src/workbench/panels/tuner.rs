//! The Tuning tab: presets, the grounding rule, and a slider for each value.

use std::ops::RangeInclusive;

use egui::{Align, ComboBox, DragValue, Layout, Slider, SliderClamping, Ui};

use super::desk::Desk;
use super::style::{choice, coloured, heading, help};
use super::transport::Scope;
use crate::beat::BeatDef;
use crate::character::DIALS;
use crate::draw::colour::*;
use crate::workbench::dials::{self, GROUPS, Knob};
use crate::workbench::tuning::PRESETS;
use crate::workbench::{TuningHome, text};
use crate::{Grounding, Tuning};

#[derive(Default)]
pub(super) struct Tuner {
    /// Whether a slider is being dragged, all of which is one step to undo.
    is_mid_drag: bool,
    /// A song's value that is still being dragged. Reading a song again is too slow to do for every frame.
    held: Option<(&'static str, f64)>,
}

/// Returns the new value, if it was changed. `saved` is offered as a way back.
fn slider(ui: &mut Ui, knob: &Knob, limits: RangeInclusive<f64>, value: f64, saved: f64) -> Option<f64> {
    let mut new = value;
    let span = knob.usual.end() - knob.usual.start();
    let decimals = (2.0 - span.log10()).round().clamp(0.0, 3.0) as usize;
    ui.add_space(4.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal(|ui| {
            ui.label(coloured(knob.key, if value == saved { CREAM } else { MUSTARD }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let field = DragValue::new(&mut new).suffix(knob.unit).speed(span / 300.0).range(limits);
                ui.add(
                    field
                        .custom_formatter(|value, _| (value as f32).to_string())
                        .max_decimals(3)
                        .update_while_editing(false),
                );
                if value != saved && ui.small_button(coloured(format!("was {}", saved as f32), STEEL).small()).clicked()
                {
                    new = saved;
                }
            });
        });
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 14.0;
        let mut slid = new;
        let rail = Slider::new(&mut slid, knob.usual.clone()).show_value(false).smart_aim(false);
        if ui.add(rail.clamping(SliderClamping::Never).max_decimals(decimals)).changed() {
            new = slid;
        }
        help(ui, knob.help);
    });
    (new as f32 != value as f32).then_some(new)
}

impl Tuner {
    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_dragging = ui.input(|input| input.pointer.any_down());
        if let Some(def) = desk.draft.scene.beat.clone() {
            return self.song(ui, desk, &def, is_dragging);
        }
        if desk.draft.scene.player.is_none() {
            return help(ui, "This scene has no player to tune.");
        }
        let mut tuning = desk.draft.tuning();
        feel(ui, &mut tuning, &desk.draft.saved_tuning);
        options(ui, desk);
        sliders(ui, &mut tuning, desk.draft.saved_tuning.clone());
        if tuning != desk.draft.tuning() {
            if !std::mem::replace(&mut self.is_mid_drag, true) {
                desk.draft.remember();
            }
            desk.retune(tuning);
        }
        self.is_mid_drag &= is_dragging;
    }

    fn song(&mut self, ui: &mut Ui, desk: &mut Desk, def: &BeatDef, is_dragging: bool) {
        help(ui, "A runner follows the song's arc, and has no sensors or grounding rule.");
        for (knob, written) in dials::of_song(def) {
            let value = self.held.filter(|(key, _)| *key == knob.key).map_or(written, |(_, value)| value);
            if let Some(new) = slider(ui, &knob, 0.0..=100.0, value, value) {
                self.held = Some((knob.key, new));
            }
        }
        if let Some((key, value)) = self.held.take_if(|_| !is_dragging) {
            desk.edit(|document| text::set_in(document, "beat", key, text::number(value)));
        }
        super::charter::show_flaw(ui, &desk.draft.scene);
    }
}

fn feel(ui: &mut Ui, tuning: &mut Tuning, saved: &Tuning) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        for preset in PRESETS {
            let name = egui::RichText::new(preset.name).size(13.0);
            if choice(ui, preset.on(tuning) == *tuning, name).on_hover_text(preset.help).clicked() {
                *tuning = preset.on(tuning);
            }
        }
    });
    ui.horizontal(|ui| {
        ui.label(coloured("grounding", if tuning.grounding == saved.grounding { CREAM } else { MUSTARD }));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ComboBox::from_id_salt("rule").width(150.0).selected_text(tuning.grounding.name()).show_ui(ui, |ui| {
                for rule in Grounding::ALL {
                    ui.selectable_value(&mut tuning.grounding, *rule, rule.name())
                        .on_hover_text(dials::about_rule(*rule));
                }
            });
        });
    });
    help(ui, dials::about_rule(tuning.grounding));
}

/// Two buttons, each with its name, its value and a line about it.
fn either<T: PartialEq + Copy>(ui: &mut Ui, name: &str, chosen: T, offers: [(&str, T, &str); 2]) -> Option<T> {
    let mut picked = None;
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (words, value, about) in offers.into_iter().rev() {
                picked = picked.or(choice(ui, chosen == value, words).on_hover_text(about).clicked().then_some(value));
            }
        });
    });
    picked
}

fn options(ui: &mut Ui, desk: &mut Desk) {
    let scopes = [
        ("whole run", Scope::WholeRun, "Replay from the start with the new tuning."),
        (
            "this press",
            Scope::ThisPress,
            "Change the tuning a second before the press, so that the junk lies as it did.",
        ),
    ];
    if let Some(scope) = either(ui, "Try it on", desk.transport.scope(), scopes) {
        desk.transport.chosen_scope = Some(scope);
        if desk.transport.ghost.is_some() {
            desk.retune(desk.draft.tuning());
        }
    }
    if let Some(shared) = desk.draft.shared_location().map(|shared| shared.label()) {
        let about = format!("{shared}, but for keys that the scene sets itself.");
        let homes = [("shared file", TuningHome::Shared, &*about), ("scene", TuningHome::Scene, "This scene alone.")];
        desk.draft.home = either(ui, "Save it to", desk.draft.home, homes).unwrap_or(desk.draft.home);
    }
}

fn sliders(ui: &mut Ui, tuning: &mut Tuning, mut saved: Tuning) {
    for (group, knobs) in GROUPS {
        heading(ui, group);
        for (knob, dial) in
            knobs.iter().filter_map(|knob| Some((knob, DIALS.iter().find(|dial| dial.key == knob.key)?)))
        {
            let (value, limits) = ((dial.value)(tuning), f64::from(dial.least)..=f64::from(dial.most));
            if let Some(new) = slider(ui, knob, limits, f64::from(*value), f64::from(*(dial.value)(&mut saved))) {
                *value = (new as f32).clamp(dial.least, dial.most);
            }
        }
    }
    ui.add_space(4.0);
    let name = coloured("drop_through", if tuning.drop_through == saved.drop_through { CREAM } else { MUSTARD });
    ui.checkbox(&mut tuning.drop_through, name);
    help(ui, "Holding down drops through one-way platforms.");
}
