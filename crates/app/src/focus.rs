//! Switches the window between the game and the workbench, which borrows the session of the current screen.

use std::sync::Arc;

use surefoot_draw::Align;
use surefoot_draw::colour::MUSTARD;
use surefoot_engine::scene::{Scene, is_scene_file};
use surefoot_engine::sim::PlayStatus;
use surefoot_files::Location;
use surefoot_modes::{LOADER, is_level};
use surefoot_physics::{Point, Vector};
use surefoot_schema::SceneError;

use super::autosave::Autosaver;
use super::controls::Action;
use super::screens::{Next, Opened, Screen};
use super::session::Session;
use super::{Context, Gui, Owner, menu, platform, screens};
use crate::editor::{Draft, ExternalChange};
use crate::modes::add_songs;
use crate::workbench::{Workbench, WorkbenchExit, files};

/// The part of the program that has the window.
pub(super) enum Focus {
    Game(Box<GameScreen>),
    Workbench(Box<Workbench>),
}

/// A screen, and the draft of the scene that it plays, which outlasts restarts and visits to the workbench.
pub(super) struct GameScreen {
    screen: Box<dyn Screen>,
    draft: Option<Draft>,
}

impl Focus {
    pub fn first(context: &mut Context) -> Self {
        let draft = Autosaver::restore(context);
        context.launch.scene = draft.as_ref().map(|draft| draft.scene.clone()).or(context.launch.scene.take());
        let mut game = GameScreen::new(screens::first(context), draft);
        let workbench = context.launch.pause_at.take().and_then(|time| {
            let mut workbench = game.open_workbench(context)?;
            workbench.state.transport.run_recorded_input_to(time.nearest_tick());
            Some(workbench)
        });
        workbench.map_or(Self::Game(game), Self::Workbench)
    }

    pub fn draft(&self) -> Option<&Draft> {
        match self {
            Self::Game(game) => game.draft.as_ref(),
            Self::Workbench(workbench) => Some(&workbench.state.draft),
        }
    }

    /// Acts on this frame's input, and draws. Returns `None` when the window should close.
    pub fn frame(self, context: &mut Context, gui: &mut Gui, is_closing: bool) -> Option<Self> {
        let dropped = open_dropped(context).map_or(Next::Stay, |opened| screens::go_to(opened, context));
        match self {
            Self::Game(game) => game.frame(context, is_closing, dropped),
            Self::Workbench(mut workbench) if !matches!(dropped, Next::Stay) => {
                if workbench.state.draft.is_unsaved() {
                    workbench.ask_to_leave(dropped);
                    return Some(Self::Workbench(workbench));
                }
                workbench.close(context).0.abandon(context);
                GameScreen::after(dropped, None, context)
            }
            Self::Workbench(mut workbench) => match workbench.frame(context, gui, is_closing) {
                None => Some(Self::Workbench(workbench)),
                Some(WorkbenchExit::ToGame) => {
                    let (session, draft) = workbench.close(context);
                    let screen = screens::rejoin(session, context).unwrap_or_else(|_| screens::title(context));
                    Some(Self::Game(GameScreen::new(screen, Some(draft))))
                }
                Some(WorkbenchExit::Away(next)) => {
                    workbench.close(context).0.abandon(context);
                    GameScreen::after(next, None, context)
                }
            },
        }
    }
}

/// Opens a level from among the dropped files, or else adds the songs among them.
fn open_dropped(context: &mut Context) -> Option<Opened> {
    let mut files = platform::dropped_files(&context.launch.files);
    files.extend(context.launch.dropped.take());
    if files.is_empty() || context.launch.owner == Owner::Player {
        return None;
    }
    let is_playable = |file: &&Location| is_level(file) && (file.extension() != "toml" || is_scene_file(&file.label()));
    // A scene is preferred to the map that it extends.
    let level = files.iter().filter(is_playable).max_by_key(|file| file.extension() == "toml");
    Some(match level.or_else(|| files.iter().find(|file| is_level(file))).cloned() {
        Some(file) => {
            LOADER.load(file).and_then(Scene::reject_if_blank).and_then(|scene| screens::play(scene.into(), context))
        }
        None => Ok(add_songs(files, context)),
    })
}

fn plays(screen: &mut dyn Screen, draft: &Draft) -> bool {
    screen.session().is_some_and(|session| session.scene.source.location == *draft.location())
}

impl GameScreen {
    fn new(mut screen: Box<dyn Screen>, draft: Option<Draft>) -> Box<Self> {
        let kept = draft.filter(|draft| plays(&mut *screen, draft));
        let draft = screen.session().map(|session| {
            let mut draft = kept.unwrap_or_else(|| Draft::new(session.scene.clone()));
            draft.restart_as(&session.scene);
            session.is_scored &= !draft.is_unsaved();
            draft
        });
        Box::new(Self { screen, draft })
    }

    fn after(next: Next, draft: Option<Draft>, context: &mut Context) -> Option<Focus> {
        let screen = match next {
            Next::Open(screen) => screen,
            Next::Title => screens::title(context),
            Next::Stay | Next::Quit => return None,
        };
        Some(Focus::Game(Self::new(screen, draft)))
    }

    fn open_workbench(&mut self, context: &mut Context) -> Option<Box<Workbench>> {
        let (session, draft) = self.screen.session().zip(self.draft.take())?;
        Some(Box::new(Workbench::open(session.hand_over(), draft, context)))
    }

    fn frame(mut self: Box<Self>, context: &mut Context, is_closing: bool, dropped: Next) -> Option<Focus> {
        if context.launch.owner == Owner::Player {
            self.draft = None;
        }
        self.follow_files(context);
        let mut next = if let Next::Stay = dropped { self.screen.frame(context) } else { dropped };
        if let Next::Stay = next {
            next = self.follow_door(context);
        }
        if is_closing {
            next = Next::Quit;
        }
        match (self.screen.session(), &next) {
            (Some(session), Next::Stay) if session.is_replaying() => {
                menu::draw_remark(&mut context.canvas, "The rest of the run is replaying. Move to take over.", 1);
            }
            (Some(_), Next::Stay) | (None, _) => {}
            (Some(session), _) => session.abandon(context),
        }
        let Some(draft) = &self.draft else {
            return if matches!(next, Next::Stay) { Some(Focus::Game(self)) } else { Self::after(next, None, context) };
        };
        files::draw_load_error(&mut context.canvas, draft, 92.0);
        if draft.is_unsaved() {
            let corner = Point::from(context.canvas.size) - Vector::new(14.0, 62.0);
            context.canvas.caption("unsaved changes", corner, 15.0, Align::Right, MUSTARD);
        }
        let leaves_scene = match &mut next {
            Next::Stay => {
                let is_wanted = context.controls.pressed(Action::Workbench)
                    || matches!(draft.external_change, Some(ExternalChange::Conflict));
                let workbench = is_wanted.then(|| self.open_workbench(context)).flatten();
                return Some(workbench.map_or(Focus::Game(self), Focus::Workbench));
            }
            Next::Open(screen) => !plays(&mut **screen, draft),
            Next::Title | Next::Quit => true,
        };
        if leaves_scene && draft.is_unsaved() {
            let mut workbench = self.open_workbench(context)?;
            workbench.ask_to_leave(next);
            return Some(Focus::Workbench(workbench));
        }
        Self::after(next, self.draft, context)
    }

    fn follow_door(&mut self, context: &mut Context) -> Next {
        let Some(session) = self.screen.session().filter(|it| it.sim.progress.status == PlayStatus::Left) else {
            return Next::Stay;
        };
        let behind = match self.draft.as_ref().is_some_and(Draft::is_unsaved) {
            true => {
                Some(Err(SceneError::plain("this room has unsaved changes").help("save it in the workbench first")))
            }
            false => session.through_door(context),
        };
        match behind.map(|next| screens::rejoin(next?, context)) {
            Some(Ok(screen)) => return Next::Open(screen),
            Some(Err(error)) => context.notices.push(format!("The door stays shut: {}", error.in_one_line())),
            None => {}
        }
        session.stay_in_room();
        Next::Stay
    }

    /// Applies external changes to the files. New tuning applies at once. Any other change restarts the scene, and a
    /// song restarts on its current beat.
    fn follow_files(&mut self, context: &mut Context) {
        let (Some(draft), Some(session)) = (&mut self.draft, self.screen.session()) else { return };
        let before = draft.scene.clone();
        files::watch(draft, context);
        if Arc::ptr_eq(&before, &draft.scene) {
            return;
        }
        session.abandon(context);
        if before.has_text_of(&draft.scene) {
            return session.retune(session.sim.tick(), draft.scene.clone());
        }
        let rejoin = |mut session: Session| {
            session.is_scored &= !draft.is_unsaved();
            screens::rejoin(session, context)
        };
        match session.restarted(draft.scene.clone(), session.beat()).and_then(rejoin) {
            Ok(screen) => self.screen = screen,
            Err(error) => draft.external_change = Some(ExternalChange::Broken(error)),
        }
    }
}
