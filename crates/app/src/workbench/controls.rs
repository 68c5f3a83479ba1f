//! The widgets that edit each kind of scene key.

use egui::{Align, ComboBox, DragValue, Layout, Slider, SliderClamping, Ui};
use surefoot_draw::colour::*;
use surefoot_schema::Key;

use super::style::{coloured, help};

fn suffix(key: &Key) -> String {
    if key.unit.starts_with('°') || key.unit.is_empty() { key.unit.into() } else { format!(" {}", key.unit) }
}

/// Parses a number as people type it, allowing a decimal comma and a unit.
fn parse_number(text: &str) -> Result<f64, String> {
    let digits = text.trim().trim_end_matches(|it: char| !it.is_ascii_digit() && it != '.').replace('−', "-");
    let could_be_thousands = digits
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole.parse().is_ok_and(|it: i32| it != 0));
    match digits.replace(',', ".").parse() {
        Ok(_) if could_be_thousands => {
            Err(format!("{digits} could be thousands or a decimal. Type it with a point, or with no comma."))
        }
        parsed => parsed.map_err(|_| format!("{:?} is not a number.", text.trim())),
    }
}

/// A number field, which applies the typed value when editing ends.
pub(crate) fn number<'a>(ui: &Ui, value: &'a mut impl egui::emath::Numeric) -> DragValue<'a> {
    let egui = ui.ctx().clone();
    let show_error = move |error| egui.data_mut(|data| data.insert_temp(egui::Id::new("complaint"), error));
    DragValue::new(value)
        .max_decimals(3)
        .custom_formatter(|value, _| ((value * 1e3).round() / 1e3 + 0.0).to_string())
        .update_while_editing(false)
        .custom_parser(move |text| parse_number(text).map_err(&show_error).ok())
}

/// Takes the error from the last number that was typed, if there was one.
pub(super) fn take_input_error(egui: &egui::Context) -> Option<String> {
    egui.data_mut(|data| data.remove_temp(egui::Id::new("complaint")))
}

/// A row with the key's name at the left and `control` at the right.
pub(crate) fn row<T>(ui: &mut Ui, key: &Key, is_changed: bool, control: impl FnOnce(&mut Ui) -> T) -> T {
    labelled_row(ui, key.name, key, is_changed, control)
}

pub(crate) fn labelled_row<T>(
    ui: &mut Ui,
    label: &str,
    key: &Key,
    is_changed: bool,
    control: impl FnOnce(&mut Ui) -> T,
) -> T {
    let line = |ui: &mut Ui| {
        ui.label(coloured(label, if is_changed { MUSTARD } else { CREAM })).on_hover_ui(|ui| {
            ui.label(key.help());
            help(ui, format!("In a file, this is `{}`.", key.name));
        });
        ui.with_layout(Layout::right_to_left(Align::Center), control).inner
    };
    ui.horizontal(line).inner
}

/// A slider with a number field, and a button that restores `saved`. Returns the new value, if it was changed.
pub(crate) fn slider(ui: &mut Ui, key: &Key, value: f64, saved: f64) -> Option<f64> {
    let (mut new, range) = (value, key.slider_range().unwrap_or(key.bounds()));
    let span = range.end() - range.start();
    let decimals = (2.0 - span.log10()).round().clamp(0.0, 3.0) as usize;
    ui.add_space(4.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        row(ui, key, value != saved, |ui| {
            let field = number(ui, &mut new).suffix(suffix(key)).speed(span / 300.0).range(key.bounds());
            ui.add(field.custom_formatter(|value, _| (value as f32).to_string()));
            if value != saved && ui.small_button(coloured(format!("was {}", saved as f32), STEEL).small()).clicked() {
                new = saved;
            }
        });
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size.y = 14.0;
        let mut slid = new;
        let rail = Slider::new(&mut slid, range).show_value(false).smart_aim(false);
        if ui.add(rail.clamping(SliderClamping::Never).max_decimals(decimals)).changed() {
            new = slid;
        }
        help(ui, key.summary());
    });
    (new as f32 != value as f32).then_some(new)
}

pub(crate) fn menu<T: Copy + PartialEq>(ui: &mut Ui, key: &Key, chosen: &mut T, choices: &[(&str, T)]) {
    let name = choices.iter().find(|(_, choice)| choice == chosen).map_or("", |(name, _)| name);
    ComboBox::from_id_salt(key.name).width(132.0).selected_text(name).show_ui(ui, |ui| {
        choices.iter().for_each(|(name, choice)| _ = ui.selectable_value(chosen, *choice, *name));
    });
}

/// Holds a number while it is being dragged, because parsing the scene again in every frame is too slow.
#[derive(Default)]
pub(crate) struct PendingNumber(Option<(egui::Id, f64)>);

impl PendingNumber {
    /// Shows `value` with `control`, and returns the new value once it has been released or typed.
    pub fn with(
        &mut self,
        ui: &mut Ui,
        key: &Key,
        value: f64,
        control: impl FnOnce(&mut Ui, f64) -> Option<f64>,
    ) -> Option<f64> {
        let id = ui.id().with(key.name);
        let shown = self.0.filter(|(of, _)| *of == id).map_or(value, |(_, shown)| shown);
        self.0 = control(ui, shown).filter(|new| new.is_finite()).map(|new| (id, new)).or(self.0);
        let is_dragging = ui.input(|input| input.pointer.any_down());
        self.0.take_if(|(of, _)| *of == id && !is_dragging).map(|(_, new)| new).filter(|new| *new != value)
    }

    pub fn field(&mut self, ui: &mut Ui, key: &Key, value: f64, speed: f64) -> Option<f64> {
        self.with(ui, key, value, |ui, mut shown| {
            let field = number(ui, &mut shown).suffix(suffix(key)).range(key.bounds()).clamp_existing_to_range(false);
            let field = field.speed(speed);
            ui.add_sized([84.0, 22.0], field).changed().then_some(shown)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn a_number_is_read_as_it_is_typed_or_refused_in_words() {
        assert_eq!(
            ["0,25", " 0.25 s", "−3", "0,125", "2 m/s²"].map(parse_number),
            [0.25, 0.25, -3.0, 0.125, 2.0].map(Ok)
        );
        assert!(["1,000", "fast", "1,2,3", ""].map(parse_number).iter().all(Result::is_err));
    }
}
