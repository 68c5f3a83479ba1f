//! The game's palette and typeface for egui, and the small widgets that the panels share.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Response, RichText, Stroke, Style, TextStyle, Ui, vec2};
use surefoot_draw::Colour;
use surefoot_draw::colour::*;

/// The font size of help text, in canvas units.
pub(crate) const SMALL_TEXT_SIZE: f32 = 12.0;

pub(crate) fn tint(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(crate) fn apply(style: &mut Style) {
    let sizes = [
        (TextStyle::Small, SMALL_TEXT_SIZE),
        (TextStyle::Body, 14.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Monospace, 14.0),
        (TextStyle::Heading, 20.0),
    ];
    style.text_styles = sizes.map(|(text, size)| (text, FontId::proportional(size))).into();
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(5.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    style.spacing.slider_rail_height = 5.0;
    style.interaction.tooltip_delay = 0.25;
    style.animation_time = 0.0;

    let mut visuals = egui::Visuals::dark();
    (visuals.panel_fill, visuals.window_fill) = (tint(INK), tint(INK));
    visuals.extreme_bg_color = tint(INK.mixed(WALL, 0.45));
    visuals.text_edit_bg_color = Some(tint(WALL.mixed(WALL_LIGHT, 0.5)));
    visuals.window_stroke = Stroke::new(1.5, tint(WOOD_LIGHT));
    visuals.selection.bg_fill = tint(TEAL.mixed(INK, 0.35));
    visuals.selection.stroke = Stroke::new(1.0, tint(WHITE));
    visuals.slider_trailing_fill = true;
    visuals.text_options = crate::painter::text_options();
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, WALL),
        (&mut widgets.inactive, WALL.mixed(WALL_LIGHT, 0.5)),
        (&mut widgets.open, WALL_LIGHT),
        (&mut widgets.hovered, WALL_LIGHT.mixed(PLUM, 0.4)),
        (&mut widgets.active, PLUM),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (tint(fill), tint(fill));
        (widget.fg_stroke.color, widget.corner_radius, widget.expansion) = (tint(CREAM), CornerRadius::same(5), 0.0);
    }
    widgets.noninteractive.bg_stroke.color = tint(WALL_LIGHT);
    style.visuals = visuals;
}

pub(crate) fn panel() -> Frame {
    Frame::new().fill(tint(INK)).inner_margin(Margin::symmetric(10, 8))
}

pub(crate) fn coloured(text: impl Into<String>, colour: Colour) -> RichText {
    RichText::new(text).color(tint(colour))
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(coloured(text, WOOD_LIGHT.mixed(CREAM, 0.3)).size(16.0));
}

pub(crate) fn help(ui: &mut Ui, text: impl Into<String>) {
    ui.label(coloured(text, STEEL).small());
}

pub(crate) fn button(ui: &mut Ui, is_enabled: bool, text: &str) -> Response {
    ui.add_enabled(is_enabled, egui::Button::new(text))
}

/// A button that is highlighted while it is chosen.
pub(crate) fn choice(ui: &mut Ui, is_chosen: bool, text: impl Into<egui::WidgetText>) -> Response {
    ui.add(egui::Button::new(text).selected(is_chosen))
}

/// Draws a keycap, followed by what the key does.
pub(crate) fn key_hint(ui: &mut Ui, keys: &str, what: &str) {
    let lay = |text: &str, colour| {
        ui.painter().layout_no_wrap(text.into(), FontId::proportional(SMALL_TEXT_SIZE), tint(colour))
    };
    let (keys, what) = (lay(keys, CREAM), lay(what, STEEL));
    let cap = vec2(keys.size().x + 8.0, 16.0);
    let (area, _) = ui.allocate_exact_size(vec2(cap.x + what.size().x + 7.0, cap.y), egui::Sense::hover());
    let top = area.min + vec2(0.0, (cap.y - keys.size().y) / 2.0);
    ui.painter().rect_filled(egui::Rect::from_min_size(area.min, cap), 4.0, tint(WALL_LIGHT));
    ui.painter().galley(top + vec2(4.0, 0.0), keys, Color32::PLACEHOLDER);
    ui.painter().galley(top + vec2(cap.x + 4.0, 0.0), what, Color32::PLACEHOLDER);
}

pub(crate) fn key_hints<'a>(ui: &mut Ui, hints: impl IntoIterator<Item = (&'a str, &'a str)>) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal_wrapped(|ui| hints.into_iter().for_each(|(keys, what)| key_hint(ui, keys, what)));
    });
}

/// Notches of the wheel in this frame, if the pointer is over `response`.
pub(crate) fn wheel(ui: &Ui, response: &Response) -> f32 {
    let notches = |event: &egui::Event| match event {
        egui::Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    };
    if response.contains_pointer() { ui.input(|input| input.events.iter().map(notches).sum()) } else { 0.0 }
}
