//! The settings menu, drawn over the title screen or a paused game. Each change is saved at once.

use surefoot_draw::{msg, tr};

use crate::controls::{Action, FrameInput, Nav, key_label};
use crate::menu::{Choice, Dialog, Item, Menu};
use crate::saves::Settings;
use crate::{Context, Owner};

/// The largest audio offset in either direction, in milliseconds. Raising it needs slower clicks in calibration.
pub(crate) const MAX_OFFSET_MS: i16 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Row {
    Music,
    Effects,
    FullScreen,
    ReducedMotion,
    Language,
    Offset,
    Calibrate,
    Key(Action),
    ResetKeys,
    Back,
}

/// How the menu was left.
pub(super) enum SettingsExit {
    Back,
    Calibrate,
}

#[derive(Default)]
pub(super) struct SettingsMenu {
    offers_calibration: bool,
    menu: Menu,
    rebinding: Option<Action>,
}

impl SettingsMenu {
    /// A menu that offers calibration. Calibrating replaces the current screen, so a paused game does not offer it.
    pub fn with_calibration() -> Self {
        Self { offers_calibration: true, ..Self::default() }
    }

    fn item(&self, row: Row, context: &Context) -> Item {
        let (settings, percent) = (&*context.saves.settings, |volume: f32| format!("{:.0}%", volume * 100.0));
        match row {
            Row::Music => Item::stepper(msg("Music"), percent(settings.music_volume)),
            Row::Effects => Item::stepper(msg("Effects"), percent(settings.effects_volume)),
            Row::FullScreen => Item::switch(msg("Full screen"), settings.full_screen),
            Row::ReducedMotion => Item::switch(msg("Reduced motion"), settings.reduced_motion),
            Row::Language => {
                Item::stepper(msg("Language"), context.game.translation(settings.language.as_deref()).name())
            }
            Row::Offset => Item::stepper(msg("Audio offset"), offset_text(settings.audio_offset_ms, context)),
            Row::Calibrate => Item::new(msg("Find the offset by tapping")),
            Row::Key(action) if self.rebinding == Some(action) => Item::showing(
                action.name(),
                if action == Action::Pause { msg("press a key") } else { msg("press a key, or Esc") },
            ),
            Row::Key(action) => Item::showing(action.name(), key_list(action, context)),
            Row::ResetKeys => Item::new(msg("Reset the keys")),
            Row::Back => Item::new(msg("Back")),
        }
    }

    pub fn frame(&mut self, context: &mut Context) -> Option<SettingsExit> {
        let mut rows = vec![Row::Music, Row::Effects, Row::FullScreen, Row::ReducedMotion];
        rows.extend((context.game.languages.len() > 1).then_some(Row::Language));
        rows.extend([Row::Offset].into_iter().chain(self.offers_calibration.then_some(Row::Calibrate)));
        let is_offered =
            |it: &Action| context.launch.owner != Owner::Player || !matches!(it, Action::Overlay | Action::Workbench);
        let keys = Action::ALL.into_iter().filter(is_offered).map(Row::Key).chain([Row::ResetKeys]);
        rows.extend(keys.filter(|_| !context.controls.uses_touch()).chain([Row::Back]));
        let items: Vec<Item> = rows.iter().map(|row| self.item(*row, context)).collect();
        self.menu.ignores_input = self.rebinding.is_some();
        let keys = context.controls.frame_input().clone();
        let choice = self.menu.show(context, Dialog::new(msg("Settings")).width(500.0), &items);
        if let Some(action) = self.rebinding {
            self.rebind(action, &keys, context);
        }
        let (row, step) = match choice? {
            Choice::Chosen(index) => (rows[index], 0),
            Choice::Adjusted(index, step) => (rows[index], step),
            Choice::Back => (Row::Back, 0),
        };
        match row {
            Row::Back => return Some(SettingsExit::Back),
            Row::Calibrate => return Some(SettingsExit::Calibrate),
            Row::Key(action) => self.rebinding = Some(action),
            Row::Language => {
                let (all, current) =
                    (&context.game.languages, context.game.translation(context.saves.settings.language.as_deref()));
                let index =
                    all.iter().position(|it| it.code == current.code).unwrap_or_default() as isize + isize::from(step);
                let code = all[index.rem_euclid(all.len() as isize) as usize].code.clone();
                context.saves.settings.change(|settings| settings.language = Some(code));
            }
            _ => context.saves.settings.change(|settings| adjust(settings, row, step)),
        }
        None
    }

    fn rebind(&mut self, action: Action, frame_input: &FrameInput, context: &mut Context) {
        let key = frame_input.key.as_deref().filter(|key| *key != "Escape" || action == Action::Pause);
        if let Some(key) = key {
            let losers = context.saves.settings.change(|settings| settings.keys.bind(action, key));
            for loser in losers {
                let (action, keys) = (context.language().get(loser.name()), key_list(loser, context));
                context.notices.push(match keys.is_empty() {
                    true => tr!(context, "{action} has lost {key}, and has no key now.", action = action, key = key),
                    false => tr!(
                        context,
                        "{action} has lost {key}, and is now on {keys}.",
                        action = action,
                        key = key,
                        keys = keys
                    ),
                });
            }
        }
        self.rebinding
            .take_if(|_| key.is_some() || frame_input.navs.contains(&Nav::Back) || frame_input.click.is_some());
    }
}

pub(crate) fn offset_text(milliseconds: i16, context: &Context) -> String {
    tr!(context, "{time} ms", time = format!("{milliseconds:+}"))
}

fn key_list(action: Action, context: &Context) -> String {
    Vec::from_iter(
        context.saves.settings.keys.keys(action).into_iter().map(|key| context.language().get(key_label(key))),
    )
    .join(", ")
}

fn adjust(settings: &mut Settings, row: Row, step: i8) {
    let turned = |volume: f32| ((volume * 10.0).round() + f32::from(step)).clamp(0.0, 10.0) / 10.0;
    match row {
        Row::Music => settings.music_volume = turned(settings.music_volume),
        Row::Effects => settings.effects_volume = turned(settings.effects_volume),
        Row::FullScreen => settings.full_screen ^= true,
        Row::ReducedMotion => settings.reduced_motion ^= true,
        Row::Offset => {
            settings.audio_offset_ms =
                settings.audio_offset_ms.saturating_add(5 * i16::from(step)).clamp(-MAX_OFFSET_MS, MAX_OFFSET_MS)
        }
        Row::ResetKeys => settings.keys = Default::default(),
        Row::Language | Row::Calibrate | Row::Key(_) | Row::Back => {}
    }
}
