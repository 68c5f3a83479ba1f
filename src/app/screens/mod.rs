//! What the window shows, one screen at a time.

mod beat;
mod calibration;
mod course;
mod free;
mod hoard;
mod pause;
mod settings;
mod title;

use std::sync::Arc;

pub(crate) use beat::Lead;

use super::Context;
use super::session::Session;
use crate::scene::{Location, Scene, SceneError};

pub(crate) enum Next {
    Stay,
    Open(Box<dyn Screen>),
    Title,
    Quit,
}

pub(crate) trait Screen {
    /// Acts on this frame's input, and draws.
    fn frame(&mut self, context: &mut Context) -> Next;

    /// What is being played, on a screen that plays a scene.
    fn session(&mut self) -> Option<&mut Session> {
        None
    }
}

type Opened = Result<Box<dyn Screen>, SceneError>;

pub(crate) fn first(context: &mut Context) -> Box<dyn Screen> {
    let opened = context.launch.scene.take().map(|scene| play(scene, context));
    match opened.map(|opened| go_to(opened, context)) {
        Some(Next::Open(screen)) => screen,
        _ => title(context),
    }
}

pub(crate) fn title(context: &mut Context) -> Box<dyn Screen> {
    Box::new(title::Title::new(context))
}

/// The screen for whatever kind of scene this is.
fn play(scene: Arc<Scene>, context: &mut Context) -> Opened {
    match (&scene.beat, &scene.hoard) {
        (Some(_), _) => beat::open(scene, context),
        (_, Some(_)) => hoard::open(scene, context),
        _ if !scene.zones.is_empty() => course::open(scene, context),
        _ => free::open(scene, context),
    }
}

/// The screen that goes on with a session which is under way.
pub(crate) fn rejoin(session: Session, context: &mut Context) -> Box<dyn Screen> {
    match Lead::joining(&session, None) {
        Some(lead) => beat::rejoin(session, lead, context),
        None if session.scene.hoard.is_some() => hoard::rejoin(session, context),
        None if !session.scene.zones.is_empty() => course::rejoin(session, context),
        None => free::rejoin(session, context),
    }
}

/// A built-in scene, with the command line's flags applied.
fn built_in(path: &str, context: &Context) -> Result<Scene, SceneError> {
    let mut scene = Scene::load(Location::BuiltIn(path.into()))?;
    (context.launch.adjust)(&mut scene).map(|()| scene)
}

/// Goes to a screen, or says why it could not be opened.
fn go_to(opened: Opened, context: &mut Context) -> Next {
    opened.map_or_else(
        |error| {
            context.notices.push(error.to_string());
            Next::Stay
        },
        Next::Open,
    )
}
