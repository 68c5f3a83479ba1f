//! A recording's waveform under numbered beat lines. Dragging it aligns the sound with them.

use std::ops::Range;

use egui::{Align2, FontId, Sense, Stroke, Ui, pos2, vec2};
use surefoot_audio::Clip;
use surefoot_draw::colour::*;
use surefoot_time::Seconds;

use super::style::tint;

/// The waveform's height, in canvas units.
const HEIGHT: f32 = 64.0;

#[derive(Default)]
pub(crate) struct Waveform {
    /// How far the current drag has moved the view. A positive shift shows a later part of the clip.
    shift: Seconds,
}

impl Waveform {
    /// Shows `span` of the clip. Returns the whole shift when a drag ends.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        clip: &Clip,
        span: Range<Seconds>,
        lines: impl Iterator<Item = (Seconds, i64, Colour)>,
    ) -> Option<Seconds> {
        let response = ui.allocate_response(vec2(ui.available_width(), HEIGHT), Sense::drag());
        let (area, painter) = (response.rect, ui.painter_at(response.rect));
        let pixel = (span.end - span.start).0 / f64::from(area.width());
        self.shift.0 -= f64::from(response.drag_delta().x) * pixel;
        painter.rect_filled(area, 4.0, tint(WALL));
        let frame_at = |column: usize| {
            let time = (span.start + self.shift).0 + column as f64 * pixel;
            ((time * f64::from(clip.sample_rate)) as usize).min(clip.frame_count())
        };
        let loudness = |column: usize| {
            let frames = frame_at(column)..frame_at(column + 1);
            let samples = frames.clone().flat_map(|index| clip.frame(index));
            (samples.map(|sample| sample * sample).sum::<f32>() / (2 * frames.len()).max(1) as f32).sqrt()
        };
        let columns = Vec::from_iter((0..area.width() as usize).map(loudness));
        let scale = 0.46 * HEIGHT / columns.iter().copied().fold(0.02, f32::max);
        for (column, loudness) in columns.into_iter().enumerate() {
            let (x, reach) = (area.left() + column as f32, 0.5 + scale * loudness);
            painter.vline(x, area.center().y - reach..=area.center().y + reach, Stroke::new(1.0, tint(TEAL)));
        }
        for (time, number, colour) in lines {
            let x = area.left() + ((time - span.start).0 / pixel) as f32;
            painter.vline(x, area.y_range(), Stroke::new(1.0, tint(colour)));
            painter.text(
                pos2(x - 3.0, area.top()),
                Align2::RIGHT_TOP,
                number,
                FontId::proportional(12.0),
                tint(colour),
            );
        }
        response.drag_stopped().then(|| std::mem::take(&mut self.shift))
    }
}
