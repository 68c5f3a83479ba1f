//! A loading screen, which ends in another screen or in an error message.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, font};
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Read, SceneError};
use surefoot_time::slices::ProgressMeter;

use super::{Next, Screen};
use crate::Context;
use crate::menu::{Item, Menu, Page, draw_dialog};
use crate::platform::Job;

/// The text of a loading screen.
pub(crate) struct LoadingText {
    /// The heading while the work is in progress.
    pub title: &'static str,
    /// The line under that heading.
    pub subject: String,
    /// The heading over the reason for a failure.
    pub failure: &'static str,
    /// The label of the button that leaves the screen.
    pub back: &'static str,
}

type Then<T> = Box<dyn Fn(T, &mut Context) -> Read<Box<dyn Screen>>>;

enum State<T> {
    Working(Job<Read<T>>),
    Failed(String),
}

struct Loading<T> {
    text: LoadingText,
    state: State<T>,
    meter: ProgressMeter,
    then: Then<T>,
    leave: Box<dyn Fn(&mut Context) -> Next>,
    menu: Menu,
}

pub(crate) fn open<T: Send + 'static>(
    text: LoadingText,
    work: impl AsyncFnOnce(ProgressMeter) -> Read<T> + Send + 'static,
    then: impl Fn(T, &mut Context) -> Read<Box<dyn Screen>> + 'static,
    leave: impl Fn(&mut Context) -> Next + 'static,
) -> Box<dyn Screen> {
    let meter = ProgressMeter::default();
    let progress = meter.clone();
    let state = State::Working(Job::start(async move || work(progress).await));
    Box::new(Loading { text, state, meter, then: Box::new(then), leave: Box::new(leave), menu: Menu::default() })
}

/// A screen that only says why something could not be opened.
pub(crate) fn failure(heading: &'static str, error: &SceneError) -> Box<dyn Screen> {
    Box::new(Loading::<()> {
        text: LoadingText { title: "", subject: String::new(), failure: heading, back: "Title menu" },
        state: State::Failed(error.in_one_line()),
        meter: ProgressMeter::default(),
        then: Box::new(|(), context| Ok(super::title(context))),
        leave: Box::new(|_| Next::Title),
        menu: Menu::default(),
    })
}

impl<T: Send + 'static> Screen for Loading<T> {
    fn frame(&mut self, context: &mut Context) -> Next {
        if let State::Working(job) = &mut self.state
            && let Some(result) = job.poll()
        {
            let result = result.unwrap_or_else(|| Err(SceneError::plain("the background task failed")));
            match result.and_then(|value| (self.then)(value, context)) {
                Ok(screen) => return Next::Open(screen),
                Err(error) => self.state = State::Failed(error.in_one_line()),
            }
        }
        let (title, message, fraction) = match &self.state {
            State::Working(_) => (self.text.title, &self.text.subject, Some(self.meter.fraction())),
            State::Failed(cause) => (self.text.failure, cause, None),
        };
        let page =
            Page::new(title, [message.clone()].into_iter().chain(fraction.map(|it| format!("{:.0}%", 100.0 * it))));
        context
            .canvas
            .fill_aliased(Area::around(Point::from(context.canvas.size / 2.0), context.canvas.size).rounded(0.0), WALL);
        let choice = self.menu.show(context, &page, &[Item::new(self.text.back)], |Context { canvas, .. }| {
            let lines = font::wrap(message, 22.0, 640.0);
            let content = draw_dialog(canvas, title, Vector::new(720.0, 230.0 + 30.0 * lines.len() as f32));
            for (row, line) in lines.into_iter().enumerate() {
                let at = Point::new(content.centre().x, content.min.y + 14.0 + 30.0 * row as f32);
                canvas.text(line, at, 22.0, Align::Centre, CREAM);
            }
            if let Some(fraction) = fraction {
                let bar = |fraction: f32| {
                    Area::new(content.min.x + 40.0, content.max.y - 92.0, fraction * (content.size().x - 80.0), 14.0)
                };
                canvas.panel(bar(1.0), WALL_LIGHT);
                canvas.panel(bar(fraction.max(0.03)), MUSTARD);
            }
            Area::new(content.centre().x - 160.0, content.max.y - 56.0, 320.0, 52.0)
        });
        choice.map_or(Next::Stay, |_| (self.leave)(context))
    }
}
