//! Passes the window's events to egui, and keeps egui's output for the painter.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, Ui, vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use surefoot_draw::Canvas;

use super::Context;
use super::controls::{key_name, physical_keys};
use super::painter::{FONT_TEXTURE_SIDE, Panels, font_definitions};

/// The shortcuts that repeat while held: those that step through time or through the undo history.
const REPEATING_KEYS: [Key; 8] =
    [Key::ArrowLeft, Key::ArrowRight, Key::Comma, Key::Period, Key::OpenBracket, Key::CloseBracket, Key::Z, Key::Y];

/// Counts down the frames for which a click outside a text field is held back: one frame for the last keys, one to end
/// the typing, and one for its result.
const CLICK_DELAY_FRAMES: u8 = 2;

/// The events that egui has not yet received, with positions in canvas units.
#[derive(Default)]
struct EventQueue {
    events: Vec<Event>,
    modifiers: Modifiers,
    to_canvas: f32,
    /// On X11, the character of the key that is about to be reported.
    typed: Option<char>,
}

/// The shortcut key for `character`. With Ctrl held, a letter may arrive as a control code.
fn key_typing(character: char, is_ctrl: bool) -> Option<Key> {
    let letter = if is_ctrl && ('\u{1}'..='\u{1a}').contains(&character) {
        char::from(character as u8 + b'@')
    } else {
        character
    };
    Key::from_name(&letter.to_string()).filter(|_| letter.is_ascii_alphabetic() || ",.[]".contains(letter))
}

/// The distance that miniquad reports for one notch of the wheel.
fn wheel_notch() -> f32 {
    match std::env::consts::OS {
        "linux" if physical_keys::is_x11() => 1.0,
        "linux" | "macos" => 10.0,
        "windows" => 120.0,
        // A browser reports CSS pixels.
        _ => 100.0,
    }
}

fn key_of(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        KeyCode::KpEnter => Some(Key::Enter),
        _ => Key::from_name(&key_name(code)),
    }
}

impl EventQueue {
    fn key(&mut self, code: KeyCode, mut mods: KeyMods, pressed: bool, repeat: bool) {
        // X11 reports the modifiers as they were before this key.
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => mods.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => mods.ctrl = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => mods.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => mods.logo = pressed,
            _ => {}
        }
        let mac_cmd = cfg!(target_os = "macos") && mods.logo;
        let modifiers =
            Modifiers { alt: mods.alt, ctrl: mods.ctrl, shift: mods.shift, mac_cmd, command: mods.ctrl || mods.logo };
        self.modifiers = modifiers;
        self.events.extend(key_of(code).map(|key| Event::Key {
            key,
            physical_key: Some(key),
            pressed,
            repeat,
            modifiers,
        }));
    }

    /// Changes the last pressed key to the one for `character`, so that shortcuts follow the keyboard layout.
    fn rename_key(&mut self, character: char) {
        if let Some(Event::Key { key, pressed: true, modifiers, .. }) = self.events.last_mut() {
            // Enter, Tab and Backspace send control codes of their own.
            let is_named = matches!(key, Key::Enter | Key::Tab | Key::Backspace);
            *key = key_typing(character, modifiers.command && !is_named).unwrap_or(*key);
        }
    }

    fn button(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            _ => PointerButton::Middle,
        };
        let pos = Pos2::new(x, y) * self.to_canvas;
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }
}

impl EventHandler for EventQueue {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::PointerMoved(Pos2::new(x, y) * self.to_canvas));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        let delta = vec2(x, y) / wheel_notch();
        let (unit, phase) = (MouseWheelUnit::Line, TouchPhase::Move);
        self.events.push(Event::MouseWheel { unit, delta, phase, modifiers: Modifiers::NONE });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, x, y, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, x, y, false);
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        if physical_keys::is_x11() {
            self.typed = Some(character);
        } else {
            self.rename_key(character);
        }
        // Some platforms send the arrows as private-use characters. AltGr comes as Ctrl and Alt together.
        let is_text = !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character);
        if is_text && !mods.logo && (!mods.ctrl || mods.alt) {
            self.events.push(Event::Text(character.into()));
        }
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, repeat: bool) {
        let typed = self.typed.take();
        self.key(physical_keys::physical_key_of(code, typed), mods, true, repeat);
        typed.into_iter().for_each(|character| self.rename_key(character));
    }

    fn key_up_event(&mut self, code: KeyCode, mods: KeyMods) {
        self.key(code, mods, false, false);
    }

    fn window_minimized_event(&mut self) {
        self.modifiers = Modifiers::NONE;
    }
}

/// Whether `event` may move the keyboard focus. Such an event ends the frame's batch, so that on a slow machine the
/// next key still reaches the right widget.
fn may_move_focus(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed, repeat, modifiers, .. } => {
            *pressed && !repeat && (modifiers.command || matches!(key, Key::Enter | Key::Escape))
        }
        event => matches!(event, Event::PointerButton { pressed: false, .. }),
    }
}

pub(crate) struct Gui {
    egui: egui::Context,
    subscriber: usize,
    queue: EventQueue,
    /// This frame's events.
    events: Vec<Event>,
    panels: Option<Panels>,
    /// Frames for which a click is still held back, so that the text field it leaves can commit first.
    click_delay: Option<u8>,
}

impl Gui {
    pub fn new() -> Self {
        let egui = egui::Context::default();
        egui.set_fonts(font_definitions(&Default::default()));
        egui.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // In a browser egui would otherwise scroll a fifth as far.
            options.input_options.line_scroll_speed = 40.0;
        });
        egui.all_styles_mut(crate::workbench::style::apply);
        Self {
            egui,
            subscriber: register_input_subscriber(),
            queue: EventQueue::default(),
            events: Vec::new(),
            panels: None,
            click_delay: None,
        }
    }

    /// Collects this frame's events. Call it once a frame, whether or not the panels are shown.
    pub fn poll(&mut self, canvas: &Canvas) {
        self.queue.to_canvas = 1.0 / canvas.scale;
        repeat_all_miniquad_input(&mut self.queue, self.subscriber);
        // A button's press ends a frame's events, so that on a slow machine a click is still seen as held.
        let press =
            self.queue.events.iter().position(|event| matches!(event, Event::PointerButton { pressed: true, .. }));
        let field = self.egui.memory(|memory| memory.focused()).and_then(|id| self.egui.read_response(id));
        let leaves_field = |index: &usize| matches!(self.queue.events[*index], Event::PointerButton { pos, .. } if field.is_some_and(|it| !it.rect.contains(pos)));
        self.click_delay = match self.click_delay {
            None => press.filter(leaves_field).map(|_| CLICK_DELAY_FRAMES),
            Some(frames) => frames.checked_sub(1),
        };
        let end = press.map_or(self.queue.events.len(), |index| index + usize::from(self.click_delay.is_none()));
        let turn = self.queue.events[..end].iter().position(may_move_focus);
        self.events = self.queue.events.drain(..turn.map_or(end, |index| index + 1)).collect();
    }

    /// Whether keys are meant for a text field, and not for the game or a shortcut.
    pub(crate) fn is_typing(&self) -> bool {
        self.egui.egui_wants_keyboard_input()
    }

    pub(crate) fn is_pointer_down(&self) -> bool {
        self.egui.input(|input| input.pointer.any_down())
    }

    pub(crate) fn modifiers(&self) -> Modifiers {
        self.queue.modifiers
    }

    /// The keys that went down in this frame. Only those in `REPEATING_KEYS` repeat.
    pub(crate) fn keys(&self) -> Vec<(Key, Modifiers)> {
        self.keys_at(|_| true)
    }

    /// Like `keys`, but only those pressed with Ctrl, or whose physical key passes `is_free`.
    pub(crate) fn keys_at(&self, is_free: impl Fn(Key) -> bool) -> Vec<(Key, Modifiers)> {
        let pressed = |event: &Event| match event {
            Event::Key { key, physical_key: Some(physical), pressed: true, repeat, modifiers }
                if (!repeat || REPEATING_KEYS.contains(key)) && (modifiers.command || is_free(*physical)) =>
            {
                Some((*key, *modifiers))
            }
            _ => None,
        };
        self.events.iter().filter_map(pressed).collect()
    }

    /// Begins an egui pass. Lay out widgets on the returned `Ui`, then pass it to `end`.
    pub(crate) fn begin(&mut self, context: &Context) -> Ui {
        let (canvas, is_typing) = (&context.canvas, self.is_typing());
        let is_typed =
            |wanted| is_typing && self.keys().iter().any(|(key, modifiers)| *key == wanted && modifiers.command);
        let copied = is_typed(Key::C).then_some(Event::Copy).or(is_typed(Key::X).then_some(Event::Cut));
        // Otherwise Tab would give a button the focus, and the jump key would press it.
        let is_for_egui =
            |event: &&Event| is_typing || !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        let pasted = is_typed(Key::V).then(window::clipboard_get).flatten().map(Event::Paste);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(canvas.size.x, canvas.size.y))),
            max_texture_side: Some(FONT_TEXTURE_SIDE),
            time: Some(context.now.0),
            modifiers: self.queue.modifiers,
            events: self.events.iter().filter(is_for_egui).cloned().chain(pasted).chain(copied).collect(),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(canvas.scale.clamp(0.25, 8.0));
        self.egui.begin_pass(input);
        if self.click_delay == Some(CLICK_DELAY_FRAMES - 1) {
            self.egui.memory_mut(egui::Memory::stop_text_input);
        }
        let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.egui.viewport_rect());
        Ui::new(self.egui.clone(), egui::Id::new("workbench"), whole)
    }

    pub(crate) fn end(&mut self, ui: Ui) {
        drop(ui);
        let output = self.egui.end_pass();
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                window::clipboard_set(text);
            }
        }
        // The glyphs are the only texture that egui manages.
        let glyphs = (!output.textures_delta.set.is_empty()).then(|| self.egui.fonts(|fonts| fonts.image()));
        let images = crate::thumbnail::take_shown(&self.egui);
        self.panels =
            Some(Panels { meshes: self.egui.tessellate(output.shapes, output.pixels_per_point), glyphs, images });
    }

    pub(super) fn take_panels(&mut self) -> Option<Panels> {
        self.panels.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_goes_by_its_letter_or_by_its_place_if_that_is_not_latin() {
        for (physical, typed, wanted) in [
            (KeyCode::W, 'z', Key::Z),
            (KeyCode::W, '\u{1a}', Key::Z),
            (KeyCode::Z, 'я', Key::Z),
            (KeyCode::Enter, '\n', Key::Enter),
        ] {
            let mut queue = EventQueue::default();
            queue.key(physical, KeyMods { ctrl: true, ..Default::default() }, true, false);
            queue.rename_key(typed);
            assert!(matches!(queue.events[..], [Event::Key { key, .. }] if key == wanted), "{typed:?}");
        }
    }
}
