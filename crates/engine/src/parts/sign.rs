//! Signs that show text.

use std::sync::Arc;

use serde::Serialize;
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Viewport, font};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{MAX_SCENE_BODIES, POSITION};
use surefoot_schema::{Read, Section, Table, keys};

use super::handles::{EditorShape, Group, PaletteEntry};
use super::wiring::Wiring;
use super::{Part, wiring};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::SwitchCondition;
use crate::view::DrawState;

keys! {
    #[derive(Debug)]
    struct Sign {
        /// The centre of the sign.
        at: Point, within(POSITION).unit("m").example("[0.0, 3.0]");
        /// The text on the sign. If it has several lines, the first is a heading.
        text: String, example("\"Mind the gap\"");
    }
}

pub(super) const TABLE: Section = Section::list("sign", MAX_SCENE_BODIES, "A sign that shows text.", Sign::KEYS);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Signs {
    #[serde(skip)]
    all: Arc<[(Sign, Option<SwitchCondition>)]>,
}

impl Signs {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(sign, _)| sign.text.as_str())
    }
}

impl Part for Signs {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let read = |table: &Table| Ok((Sign::read(table)?, wiring::condition(table, &Wiring::when, scene)?));
        self.all = root.tables(&TABLE)?.iter().map(read).collect::<Read<_>>()?;
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn draw_behind(&self, canvas: &mut Canvas, frame: &DrawState) {
        let shown = self.all.iter().filter(|(_, when)| frame.sim.stage.signals.satisfy(when));
        shown.for_each(|(sign, _)| draw_sign(canvas, &frame.view, sign));
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::marker(TABLE.table, "", [2.0, 0.8])
                .shown(Group::Goals, "Sign", "It shows a message.")
                .with("text = 'Mind the gap'")
                .featuring(&["text"])]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        Some(EditorShape::marker(self.all.get(index)?.0.at, Vector::new(2.0, 0.8)))
    }
}

fn draw_sign(canvas: &mut Canvas, view: &Viewport, sign: &Sign) {
    if !view.sees(sign.at, 6.0) {
        return;
    }
    let (size, text) = (canvas.legible_in(view, 0.3), canvas.language.get(&sign.text));
    let lines = canvas.font.wrap(&text, size, (15.0 * size).min(0.6 * canvas.size.x));
    let width = canvas.font.widest(&lines, size);
    let board = Area::around(
        view.point(sign.at),
        Vector::new(width + 1.6 * size, (lines.len() as f32 * font::LINE_HEIGHT + 0.9) * size),
    );
    let hook = Point::new(board.centre().x, board.min.y - 1.3 * size);
    let ends = [-0.25, 0.25].map(|side| Point::new(hook.x + side * width, board.min.y));
    canvas.line(vec![ends[0], hook, ends[1]], 2.0, STEEL.faded(0.6));
    canvas.disc(hook, 4.0, STEEL);
    canvas.panel(board, INK.mixed(WALL, 0.25));
    canvas.outline(board.rounded(12.0), 2.5, WOOD);
    for (row, line) in lines.into_iter().enumerate() {
        let at = Point::new(hook.x, board.min.y + ((row as f32 + 0.5) * font::LINE_HEIGHT + 0.45) * size);
        canvas.text(line, at, size, Align::Centre, if row == 0 && text.contains('\n') { MUSTARD } else { CREAM });
    }
}
