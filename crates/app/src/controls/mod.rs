//! Gathers keyboard, mouse and gamepad events into each frame's input, in order.

mod bindings;
mod pad;
pub(super) mod physical_keys;
pub(crate) mod touch;

pub(crate) use bindings::{Action, Bindings, key_label, key_name};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use surefoot_physics::Point;

/// Menu navigation. Its keys cannot be rebound, so the settings can always be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Key(KeyCode),
    Pad(u8),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Device {
    #[default]
    Keyboard,
    Pad,
    Touch,
}

/// The input events since the last frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrameInput {
    /// Each action that went down (`true`) or came up.
    pub changes: Vec<(Action, bool)>,
    /// Whether a key went down that both jumps and climbs.
    pub jump_key_also_climbs: bool,
    pub navs: Vec<Nav>,
    /// The name of the last key that went down.
    pub key: Option<String>,
    /// Where the mouse moved to, in canvas units.
    pub pointer: Option<Point>,
    /// Where the left button or a finger went down, in canvas units.
    pub click: Option<Point>,
    /// Where it came up.
    pub release: Option<Point>,
    /// The steps by which the wheel has turned towards the user.
    pub wheel: f32,
    /// The window lost focus, or a gamepad was unplugged.
    pub interrupted: bool,
}

#[derive(Default)]
pub(crate) struct InputState {
    frame_input: FrameInput,
    held: Vec<(Source, Vec<Action>)>,
    bindings: Bindings,
    to_canvas: f32,
    device: Device,
    /// The character of the key that is about to be reported.
    typed: Option<char>,
    /// Whether the keys for Up have work of their own. Otherwise they jump too, unless Jump has been rebound.
    is_up_reserved: bool,
    last_jump_click: Option<Point>,
}

impl InputState {
    fn holds(&self, action: Action) -> bool {
        self.held.iter().any(|(_, held)| held.contains(&action))
    }

    /// Returns whether this is a new press. X11 flags the first press after a loss of focus as a repeat, so repeats are
    /// detected from the keys that are already held.
    fn press(&mut self, source: Source, actions: Vec<Action>) -> bool {
        let is_new = self.held.iter().all(|(held, _)| *held != source);
        if is_new {
            self.frame_input.changes.extend(actions.iter().map(|action| (*action, true)));
            self.frame_input.jump_key_also_climbs |= actions.contains(&Action::Jump) && actions.contains(&Action::Up);
            self.held.push((source, actions));
            self.device = match source {
                Source::Key(_) => Device::Keyboard,
                Source::Pad(id) if pad::TOUCH_BUTTONS.contains(&id) => Device::Touch,
                Source::Pad(_) => Device::Pad,
            };
        }
        is_new
    }

    fn release(&mut self, source: Source) {
        let mut actions =
            self.held.extract_if(.., |(held, _)| *held == source).next().map_or(Vec::new(), |held| held.1);
        actions.retain(|action| !self.holds(*action));
        self.frame_input.changes.extend(actions.into_iter().map(|action| (action, false)));
    }

    fn interrupt(&mut self) {
        while let Some(&(source, _)) = self.held.last() {
            self.release(source);
        }
        self.frame_input.interrupted = true;
    }
}

impl EventHandler for InputState {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.typed = Some(character);
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, _: bool) {
        let key = physical_keys::physical_key_of(key, self.typed.take());
        let name = bindings::key_name(key);
        let mut actions = self.bindings.actions(&name);
        if actions == [Action::Up] && !self.is_up_reserved && !self.bindings.is_rebound(Action::Jump) {
            actions.push(Action::Jump);
        }
        let is_new = self.press(Source::Key(key), actions);
        self.frame_input.navs.extend(match key {
            KeyCode::Up | KeyCode::W => Some(Nav::Up),
            KeyCode::Down | KeyCode::S => Some(Nav::Down),
            KeyCode::Left | KeyCode::A => Some(Nav::Left),
            KeyCode::Right | KeyCode::D => Some(Nav::Right),
            KeyCode::Enter | KeyCode::KpEnter | KeyCode::Space if is_new => Some(Nav::Confirm),
            KeyCode::Escape | KeyCode::Backspace if is_new => Some(Nav::Back),
            _ => None,
        });
        if is_new && key != KeyCode::Unknown {
            self.frame_input.key = Some(name);
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        physical_keys::released(key).into_iter().for_each(|key| self.release(Source::Key(key)));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.frame_input.pointer = Some(Point::new(x, y) * self.to_canvas);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.frame_input.click = (button == MouseButton::Left).then(|| Point::new(x, y) * self.to_canvas);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.frame_input.release = (button == MouseButton::Left).then(|| Point::new(x, y) * self.to_canvas);
    }

    /// Each system has its own unit for the wheel, so only the direction is used.
    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.frame_input.wheel = if y == 0.0 { self.frame_input.wheel } else { -y.signum() };
    }

    /// A loss of focus also arrives here, and no key-up events follow it.
    fn window_minimized_event(&mut self) {
        self.interrupt();
    }

    /// Focus that returns within the same frame is not an interruption. That happens when the window is first shown.
    fn window_restored_event(&mut self) {
        self.frame_input.interrupted = false;
    }
}

pub(crate) struct Controls {
    state: InputState,
    subscriber: usize,
    pads: pad::Pads,
}

impl Controls {
    pub fn new() -> Self {
        Self { state: InputState::default(), subscriber: register_input_subscriber(), pads: pad::Pads::open() }
    }

    #[cfg(test)]
    pub fn without_window() -> Self {
        Self { state: InputState::default(), subscriber: 0, pads: pad::Pads::open() }
    }

    /// Starts a frame's input, with the events that `send` gives. `to_canvas` is canvas units per physical pixel.
    pub fn receive(&mut self, bindings: &Bindings, to_canvas: f32, send: impl FnOnce(&mut InputState)) {
        let state = &mut self.state;
        (state.frame_input, state.to_canvas) = (FrameInput::default(), to_canvas);
        state.bindings.clone_from(bindings);
        send(state);
        state.is_up_reserved = false;
    }

    /// Collects this frame's events from the window and the gamepads.
    pub fn poll(&mut self, bindings: &Bindings, to_canvas: f32) {
        let subscriber = self.subscriber;
        self.receive(bindings, to_canvas, |state| repeat_all_miniquad_input(state, subscriber));
        let state = &mut self.state;
        for change in self.pads.poll() {
            match change {
                Some((control, true)) => {
                    let is_new = state.press(Source::Pad(control.id), Vec::from_iter(control.action));
                    state.frame_input.navs.extend(control.nav.filter(|_| is_new));
                }
                Some((control, false)) => state.release(Source::Pad(control.id)),
                None => state.interrupt(),
            }
        }
    }

    pub fn frame_input(&self) -> &FrameInput {
        &self.state.frame_input
    }

    pub fn pressed(&self, action: Action) -> bool {
        self.frame_input().changes.contains(&(action, true))
    }

    pub fn holds(&self, action: Action) -> bool {
        self.state.holds(action)
    }

    /// Injects a press and a release of `action` into this frame's input.
    pub fn tap(&mut self, action: Action) {
        self.state.frame_input.changes.extend([(action, true), (action, false)]);
    }

    /// Turns a click or a touch anywhere on the screen into a jump.
    pub fn jump_on_click(&mut self) {
        if let Some(at) = self.state.frame_input.click.take() {
            self.state.last_jump_click = Some(at);
            self.tap(Action::Jump);
        } else if self.pressed(Action::Jump) {
            self.state.last_jump_click = None;
        }
    }

    /// Where the last jump was clicked, if it was.
    pub fn last_jump_click(&self) -> Option<Point> {
        self.state.last_jump_click
    }

    /// Keeps the keys for Up from jumping in the next frame.
    pub fn reserve_up(&mut self) {
        self.state.is_up_reserved = true;
    }

    pub fn device(&self) -> Device {
        self.state.device
    }

    /// Drops this frame's action presses if a menu was navigated, so that one key does not do both.
    pub fn consume_menu_keys(&mut self) {
        let FrameInput { changes, navs, .. } = &mut self.state.frame_input;
        changes.retain(|(_, is_down)| !is_down || navs.is_empty());
    }

    pub fn uses_touch(&self) -> bool {
        self.state.device == Device::Touch
    }

    pub fn wants_pause(&self) -> bool {
        self.pressed(Action::Pause) || self.frame_input().interrupted
    }

    /// The name of the key or button for `action`, on the device that was used last.
    pub fn label(&self, action: Action) -> String {
        let key = self.state.bindings.keys(action).first().map_or(surefoot_draw::msg("none"), |key| key_label(key));
        match self.state.device {
            Device::Keyboard => key.into(),
            Device::Pad => action.pad_label().into(),
            Device::Touch => action.touch_label().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn down(state: &mut InputState, key: KeyCode) {
        state.key_down_event(key, KeyMods::default(), true);
    }

    #[test]
    fn an_action_lasts_until_its_last_key_is_up_and_repeats_are_not_presses() {
        let mut state = InputState::default();
        [KeyCode::Left, KeyCode::Left, KeyCode::A].into_iter().for_each(|key| down(&mut state, key));
        state.key_up_event(KeyCode::Left, KeyMods::default());
        assert_eq!(state.frame_input.changes, [(Action::Left, true); 2]);
        state.key_up_event(KeyCode::A, KeyMods::default());
        assert_eq!(state.frame_input.changes[2..], [(Action::Left, false)]);
    }

    #[test]
    fn losing_focus_releases_every_key_and_the_next_press_counts() {
        let mut state = InputState::default();
        down(&mut state, KeyCode::Space);
        state.window_minimized_event();
        down(&mut state, KeyCode::Space);
        assert_eq!(state.frame_input.changes, [(Action::Jump, true), (Action::Jump, false), (Action::Jump, true)]);
        assert!(state.frame_input.interrupted);
    }
}
