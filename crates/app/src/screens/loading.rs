//! A loading screen, which ends in another screen or in an error message.

use surefoot_draw::{Area, msg};
use surefoot_schema::{Read, SceneError};
use surefoot_time::slices::ProgressMeter;

use super::{Next, Screen};
use crate::Context;
use crate::menu::{Dialog, Item, Menu, draw_backdrop};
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
        text: LoadingText { title: "", subject: String::new(), failure: heading, back: msg("Title menu") },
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
            State::Failed(cause) => (self.text.failure, &context.language().get_filled(cause), None),
        };
        let dialog = Dialog::new(title).width(600.0).text(message).figure(
            fraction.map_or(0.0, |_| 30.0),
            |canvas, area, colours| {
                let bar = |fraction: f32| Area::new(area.min.x, area.centre().y - 7.0, fraction * area.size().x, 14.0);
                canvas.panel(bar(1.0), colours.faint.faded(0.3));
                canvas.panel(bar(fraction.unwrap_or_default().max(0.04)), colours.accent);
            },
        );
        draw_backdrop(context);
        let choice = self.menu.show(context, dialog, &[Item::new(self.text.back)]);
        choice.map_or(Next::Stay, |_| (self.leave)(context))
    }
}
