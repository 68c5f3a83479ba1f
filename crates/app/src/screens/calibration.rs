//! Finds the audio offset: the player taps along with a metronome.

use surefoot_audio::{Track, metronome};
use surefoot_draw::{Align, Area, Canvas, msg, tr};
use surefoot_engine::game::MenuColours;
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

use super::{Next, Opener, Screen};
use crate::Context;
use crate::controls::{Action, Nav};
use crate::menu::{Choice, Dialog, Item, Menu, draw_backdrop};
use crate::pacing::jump_press_ages;
use crate::sound::PlayingSong;

/// Seconds between clicks. Below `MAX_EARLY` plus the largest offset, a late tap is matched to the wrong click. Raising
/// it makes calibration slower.
const CLICK_INTERVAL: f64 = 0.75;
/// Clicks that are played before calibration gives up. Lowering it allows fewer missed clicks.
const CLICKS: u32 = 52;
/// Taps that are measured. Raising it steadies the median, but takes longer.
const TAPS: usize = 16;

/// Taps at the start that are ignored, while the player finds the beat. Raising it takes longer.
const WARM_UP: usize = 2;

/// Seconds before a click from which a tap belongs to it. Raising it shortens the longest delay that can be measured,
/// and sound is late far more often than early.
const MAX_EARLY: f64 = 0.2;

/// Seconds from the median within which three taps in four must fall. Raising it accepts sloppy tapping, and lowering
/// it forces retries.
const MAX_SCATTER: f64 = 0.045;

/// The offsets that are accepted, in seconds. Taps that seem earlier than this are more likely a whole click late.
const OFFSET_RANGE: std::ops::RangeInclusive<f64> = -0.12..=super::settings::MAX_OFFSET_MS as f64 / 1e3;

/// The lowest volume of the clicks, from 0 to 1, so that they are heard even with the music off.
const MIN_VOLUME: f32 = 0.7;

enum Phase {
    Tapping(Option<PlayingSong>),
    Done { text: String },
}

struct Calibration {
    phase: Phase,
    /// How late each tap was.
    errors: Vec<Seconds>,
    menu: Menu,
    back: Opener,
}

pub(crate) fn open(context: &mut Context) -> Box<dyn Screen> {
    open_for(super::title, context)
}

/// Calibrates, and then goes `back`.
pub(crate) fn open_for(back: Opener, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    Box::new(Calibration { phase: Phase::Tapping(None), errors: Vec::new(), menu: Menu::guarded(), back })
}

pub(crate) fn median(mut times: Vec<Seconds>) -> Option<Seconds> {
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (lower, upper) = (times.get(times.len().checked_sub(1)? / 2)?, times[times.len() / 2]);
    Some(Seconds((lower.0 + upper.0) / 2.0))
}

fn error_of(tap: Seconds) -> Seconds {
    Seconds((tap.0 + MAX_EARLY).rem_euclid(CLICK_INTERVAL) - MAX_EARLY)
}

/// The median error, unless the taps are too scattered to trust.
fn trusted_offset(errors: &[Seconds]) -> Option<Seconds> {
    let middle = median(errors.to_vec())?;
    let near = errors.iter().filter(|error| (**error - middle).0.abs() <= MAX_SCATTER).count();
    (4 * near >= 3 * errors.len()).then_some(middle)
}

impl Calibration {
    /// Records this frame's taps. Returns a message with the outcome, once there is one.
    fn listen(&mut self, context: &mut Context) -> Option<String> {
        let Phase::Tapping(playing) = &mut self.phase else { return None };
        context.min_music_volume = MIN_VOLUME;
        context.controls.jump_on_click();
        if !context.sound.is_audible() {
            return (!context.sound.is_opening())
                .then(|| msg("There is no sound to tap to, so the offset is unchanged.").into());
        }
        let song = playing.get_or_insert_with(|| {
            let clicks =
                Track::new(metronome(&context.game.look.effects, CLICKS, &|click| click * CLICK_INTERVAL), 0.0);
            context.sound.play_song(vec![clicks], Seconds(-CLICK_INTERVAL))
        });
        let now = context.sound.time_of(song);
        let taps = jump_press_ages(context).map(|age| now - Seconds(age)).filter(|tap| tap.0 > -MAX_EARLY);
        self.errors.extend(taps.map(error_of));
        if self.errors.len() < WARM_UP + TAPS {
            let has_run_out = now.0 > f64::from(CLICKS) * CLICK_INTERVAL;
            return has_run_out.then(|| msg("There were too few taps, so the offset is unchanged.").into());
        }
        let Some(offset) = trusted_offset(self.counted()) else {
            return Some(msg("Those taps were too scattered to trust, so the offset is unchanged.").into());
        };
        if !OFFSET_RANGE.contains(&offset.0) {
            return Some(
                msg("Those taps were too far from the clicks to be a delay, so the offset is unchanged.").into(),
            );
        }
        let milliseconds = (offset.0 * 1e3).round() as i16;
        context.saves.settings.change(|settings| settings.audio_offset_ms = milliseconds);
        Some(tr!(
            context,
            "Your offset is {offset} ms. It is saved, and every song now allows for it.",
            offset = format!("{milliseconds:+}")
        ))
    }

    fn counted(&self) -> &[Seconds] {
        self.errors.get(WARM_UP..).unwrap_or_default()
    }

    /// Draws a lamp for each tap. The taps' timing is shown only afterwards, so that the player goes by ear.
    fn draw_taps(&self, canvas: &mut Canvas, area: Area, colours: &MenuColours) {
        let strip = Area { max: area.max - Vector::y() * 22.0, ..area };
        let along = |fraction: f64| Point::new(strip.min.x + strip.size().x * fraction as f32, strip.centre().y);
        if matches!(self.phase, Phase::Tapping(_)) {
            for tap in 0..WARM_UP + TAPS {
                let colour = if tap < self.errors.len() { colours.accent } else { colours.faint.faded(0.3) };
                canvas.disc(
                    along((tap as f64 + 0.5) / (WARM_UP + TAPS) as f64),
                    0.4 * strip.size().x / (WARM_UP + TAPS) as f32,
                    colour,
                );
            }
            return;
        }
        let place = |error: f64| along((error + MAX_EARLY) / CLICK_INTERVAL);
        canvas.panel(strip, colours.faint.faded(0.2));
        canvas.line([-0.5, 0.5].map(|side| place(0.0) + Vector::y() * side * strip.size().y).into(), 2.0, colours.text);
        for (error, label) in [(-0.14, msg("early")), (0.0, msg("click")), (0.45, msg("late"))] {
            canvas.text(
                canvas.language.get(label),
                Point::new(place(error).x, area.max.y - 10.0),
                15.0,
                Align::Centre,
                colours.faint,
            );
        }
        for (index, error) in self.counted().iter().enumerate() {
            canvas.disc(
                place(error.0) + Vector::y() * ((index % TAPS) as f32 * 2.6 - 20.0),
                4.5,
                colours.accent.faded(0.8),
            );
        }
    }
}

impl Screen for Calibration {
    fn frame(&mut self, context: &mut Context) -> Next {
        if let Some(text) = self.listen(context) {
            self.phase = Phase::Done { text };
        }
        draw_backdrop(context);
        let (mut menu, dialog) = (std::mem::take(&mut self.menu), Dialog::new(msg("Calibration")).width(560.0));
        let taps = |canvas: &mut Canvas, area, colours: &MenuColours| self.draw_taps(canvas, area, colours);
        let choice = if let Phase::Done { text } = &self.phase {
            menu.show(context, dialog.text(text).figure(82.0, taps), &[msg("Done"), msg("Try again")].map(Item::new))
        } else {
            let instructions = match context.controls.uses_touch() {
                true => tr!(context, "Tap anywhere in time with the clicks. Go by ear, until every lamp is lit."),
                false => tr!(
                    context,
                    "Tap {key} in time with the clicks. Go by ear, until every lamp is lit.",
                    key = context.key_name(Action::Jump)
                ),
            };
            let leave = tr!(context, "{key} goes back", key = context.key_name(Action::Pause));
            dialog.text(instructions).figure(82.0, taps).remark(leave).show_alone(context);
            crate::controls::touch::offer(crate::controls::touch::Offer::NoSteering, true);
            (context.controls.frame_input().navs.contains(&Nav::Back) || context.controls.pressed(Action::Pause))
                .then_some(Choice::Back)
        };
        self.menu = menu;
        match choice {
            Some(Choice::Chosen(1)) => Next::Open(open_for(self.back, context)),
            Some(_) => Next::Open((self.back)(context)),
            None => Next::Stay,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offset_of(lateness: impl Iterator<Item = f64>) -> Option<i64> {
        let taps = lateness.enumerate().map(|(click, late)| Seconds(click as f64 * CLICK_INTERVAL + late));
        trusted_offset(&taps.map(error_of).collect::<Vec<_>>()).map(|offset| (offset.0 * 1e3).round() as i64)
    }

    #[test]
    fn steady_taps_give_their_median_despite_a_slip() {
        for (offset, milliseconds) in [(-0.08, -80), (0.04, 40), (0.33, 330), (0.45, 450)] {
            let wobble = [-0.02, 0.0, 0.01, 0.0, 0.02, -0.1, 0.0, 0.03].into_iter().cycle().take(TAPS);
            assert_eq!(offset_of(wobble.map(|wobble| offset + wobble)), Some(milliseconds));
        }
    }

    #[test]
    fn scattered_taps_are_refused() {
        assert_eq!(offset_of([-0.09, 0.01, 0.12, -0.03].into_iter().cycle().take(TAPS)), None);
        assert_eq!(offset_of((0..TAPS).map(|tap| tap as f64 * -0.45)), None, "mashing the key");
    }
}
