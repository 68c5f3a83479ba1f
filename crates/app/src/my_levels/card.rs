//! The card of one level in the list.

use egui::{Frame, Label, Sense, Stroke, StrokeKind, Ui, vec2};
use surefoot_draw::Bitmap;
use surefoot_draw::colour::*;
use surefoot_physics::Vector;

use crate::library::Record;
use crate::workbench::style::{choice, coloured, help, tint};
use crate::{platform, thumbnail};

/// The size of a level's picture, in canvas units.
pub(super) const PICTURE: Vector = Vector::new(WIDTH - 2.0 * MARGIN, 140.0);
const MARGIN: f32 = 8.0;
pub(super) const WIDTH: f32 = 296.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Open,
    Duplicate,
    Rename,
    Export,
    Delete,
    UndoDelete,
    DeleteForGood,
}

fn age(seconds: f64) -> String {
    let units = [(86_400.0, "day"), (3_600.0, "hour"), (60.0, "minute")];
    match units
        .into_iter()
        .find(|(length, _)| seconds >= *length)
        .map(|(length, unit)| ((seconds / length) as u64, unit))
    {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}

/// `picture` is the level's picture or the reason that it does not load, once that is known.
pub(super) fn show(ui: &mut Ui, record: &Record, picture: Option<&Result<Bitmap, String>>) -> Option<Request> {
    let mut request = None;
    Frame::new().fill(tint(INK)).corner_radius(10.0).inner_margin(MARGIN).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.set_width(PICTURE.x);
            let (area, response) = ui.allocate_exact_size(vec2(PICTURE.x, PICTURE.y), Sense::click());
            match picture {
                Some(Ok(picture)) => thumbnail::show(ui, picture, area),
                Some(Err(cause)) => {
                    let text = coloured(format!("It does not load, but you can export it: {cause}"), CORAL).small();
                    ui.place(area, Label::new(text).wrap());
                }
                None => {}
            }
            if response.hovered() {
                ui.painter().rect_stroke(area, 0.0, Stroke::new(2.0, tint(MUSTARD)), StrokeKind::Inside);
            }
            request = response.clicked().then_some(Request::Open);
            ui.add(Label::new(coloured(&record.name, MUSTARD).size(18.0)).truncate());
            help(ui, format!("Changed {}", age(platform::unix_time() - record.changed)));
            ui.horizontal(|ui| {
                (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (3.0, 3.0);
                let buttons = [
                    ("Open", Request::Open),
                    ("Duplicate", Request::Duplicate),
                    ("Rename", Request::Rename),
                    ("Export", Request::Export),
                    ("Delete", Request::Delete),
                ];
                for (text, asked) in buttons {
                    let text = egui::RichText::new(text).size(13.0);
                    request = request.or(choice(ui, asked == Request::Open, text).clicked().then_some(asked));
                }
            });
        });
    });
    request
}

pub(super) fn show_deleted(ui: &mut Ui, record: &Record) -> Option<Request> {
    let row = |ui: &mut Ui| {
        let (undo, remove) = (ui.button("Undo the delete"), ui.button("Delete for good"));
        ui.add(Label::new(&record.name).truncate());
        undo.clicked().then_some(Request::UndoDelete).or(remove.clicked().then_some(Request::DeleteForGood))
    };
    ui.horizontal(row).inner
}
