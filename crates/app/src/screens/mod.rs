//! The screens of the game. The window shows one at a time.

mod assists;
pub(crate) mod calibration;
mod credits;
pub(crate) mod cutscene;
mod level_map;
pub(crate) mod levels;
pub(crate) mod loading;
pub(crate) mod onward;
pub(crate) mod pause;
pub(crate) mod picker;
pub(crate) mod progress;
pub(crate) mod scores;
pub(crate) mod settings;
mod title;

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;

use super::Context;
use super::session::Session;

/// Where the window goes after a screen's frame.
pub(crate) enum Next {
    Stay,
    Open(Box<dyn Screen>),
    Title,
    MyLevels,
    /// The editor, on the level that is being played.
    Edit,
    Quit,
}

pub(crate) trait Screen {
    /// Acts on this frame's input, and draws.
    fn frame(&mut self, context: &mut Context) -> Next;

    /// The session, if this screen plays a scene.
    fn session(&mut self) -> Option<&mut Session> {
        None
    }
}

/// An entry in the title menu.
pub(crate) struct Entry {
    pub name: &'static str,
    pub about: &'static str,
    pub opens: Opens,
}

pub(crate) enum Opens {
    /// The built-in scene at this path.
    Scene(&'static str),
    Menu(Opener),
    Game(fn(&mut Context) -> Next),
    Scores,
    Settings,
    Quit,
}

pub(crate) type Opener = fn(&mut Context) -> Box<dyn Screen>;
pub(crate) type Opened = Result<Box<dyn Screen>, SceneError>;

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

/// Opens the screen of the scene's mode.
pub(crate) fn play(scene: Arc<Scene>, context: &mut Context) -> Opened {
    (crate::modes::of(&scene).open)(scene, context)
}

/// Opens the screen that continues a session in progress.
pub(crate) fn rejoin(session: Session, context: &mut Context) -> Opened {
    (crate::modes::of(&session.scene).rejoin)(session, context)
}

/// A built-in scene, with the command line's flags applied.
pub(crate) fn built_in(path: &str, context: &Context) -> Result<Scene, SceneError> {
    let mut scene = LOADER.load(context.launch.files.built_in(path))?;
    (context.launch.adjust)(&mut scene).map(|()| scene)
}

/// Goes to a screen, or says why it could not be opened.
pub(crate) fn go_to(opened: Opened, context: &mut Context) -> Next {
    opened.map_or_else(
        |error| {
            context.notices.push(error.to_string());
            Next::Stay
        },
        Next::Open,
    )
}
