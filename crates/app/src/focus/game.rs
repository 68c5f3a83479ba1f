//! One screen of the game, with the draft of the scene that it plays.

use std::sync::Arc;

use surefoot_draw::colour::MUSTARD;
use surefoot_draw::{Align, tr};
use surefoot_engine::sim::PlayStatus;
use surefoot_physics::{Point, Vector};
use surefoot_schema::SceneError;

use super::Focus;
use crate::controls::Action;
use crate::editor::{Draft, ExternalChange};
use crate::screens::{Next, Screen};
use crate::session::{Purpose, Session};
use crate::workbench::{Workbench, files};
use crate::{Context, Owner, menu, screens};

pub(crate) struct GameScreen {
    screen: Box<dyn Screen>,
    /// It outlasts restarts and visits to the workbench.
    pub(super) draft: Option<Draft>,
}

fn plays(screen: &mut dyn Screen, draft: &Draft) -> bool {
    screen.session().is_some_and(|session| draft.is_of(&session.scene))
}

/// Opens the room behind the door that the player has taken, if they have, and if that loses no change to `draft`.
pub(super) fn follow_door(screen: &mut dyn Screen, draft: Option<&Draft>, context: &mut Context) -> Next {
    let Some(session) = screen.session().filter(|it| it.sim.progress.status == PlayStatus::Left) else {
        return Next::Stay;
    };
    let behind = match draft.is_some_and(Draft::is_unsaved) {
        true => Some(Err(SceneError::plain("this room has unsaved changes").help("save it in the workbench first"))),
        false => session.through_door(context),
    };
    match behind.map(|next| screens::rejoin(next?, context)) {
        Some(Ok(screen)) => return Next::Open(screen),
        Some(Err(error)) => {
            context.notices.push(tr!(context, "The door stays shut: {cause}", cause = error.in_one_line()))
        }
        None => {}
    }
    session.stay_in_room();
    Next::Stay
}

impl GameScreen {
    pub fn new(mut screen: Box<dyn Screen>, draft: Option<Draft>, context: &mut Context) -> Box<Self> {
        let kept = draft.filter(|draft| plays(&mut *screen, draft));
        let draft = screen.session().map(|session| {
            let mut draft = kept.unwrap_or_else(|| Draft::new(session.scene.clone()));
            draft.restart_as(&session.scene);
            context.library.follow(&mut draft);
            if context.library.link_of(&session.scene).is_some() {
                session.purpose = Purpose::Shared;
            }
            session.is_scored &=
                !draft.is_unsaved() && draft.library_entry.is_none() && session.purpose == Purpose::Game;
            draft
        });
        Box::new(Self { screen, draft })
    }

    pub fn open_workbench(&mut self, context: &mut Context) -> Option<Box<Workbench>> {
        let (session, draft) = self.screen.session().zip(self.draft.take())?;
        Some(Box::new(Workbench::open(session.hand_over(), draft, context)))
    }

    pub fn frame(mut self: Box<Self>, context: &mut Context, is_closing: bool, dropped: Next) -> Option<Focus> {
        if context.launch.owner == Owner::Player {
            self.draft = None;
        }
        self.follow_files(context);
        let mut next = if let Next::Stay = dropped { self.screen.frame(context) } else { dropped };
        if let Next::Stay = next {
            next = follow_door(&mut *self.screen, self.draft.as_ref(), context);
        }
        let is_shared = self.screen.session().is_some_and(|session| session.purpose == Purpose::Shared);
        if is_closing {
            next = Next::Quit;
        } else if is_shared && context.controls.pressed(Action::Workbench) {
            next = Next::Edit;
        }
        match (self.screen.session(), &next) {
            (Some(session), Next::Stay) if session.is_replaying() => {
                menu::draw_remark(&mut context.canvas, "The rest of the run is replaying. Move to take over.");
            }
            (Some(_), Next::Stay) | (None, _) => {}
            (Some(session), _) => session.abandon(context),
        }
        let Some(draft) = &self.draft else {
            return if matches!(next, Next::Stay) {
                Some(Focus::Game(self))
            } else {
                Focus::after(next, None, context)
            };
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
            Next::Edit => false,
            Next::Title | Next::MyLevels | Next::Quit => true,
        };
        if leaves_scene && draft.is_unsaved() {
            let mut workbench = self.open_workbench(context)?;
            workbench.ask_to_leave(next);
            return Some(Focus::Workbench(workbench));
        }
        Focus::after(next, self.draft, context)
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
