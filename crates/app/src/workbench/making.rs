//! The workbench as a level maker: opening a level, playtesting it, and the solver's badge.

use std::sync::Arc;

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Viewport};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::PlayStatus;
use surefoot_engine::view::overlay::draw_verdict_mark;
use surefoot_physics::{Point, Vector};
use surefoot_schema::Read;
use surefoot_time::Tick;

use super::commands::Tab;
use super::screen::SIDE_WIDTH;
use super::transport::Transport;
use super::{Workbench, WorkbenchExit};
use crate::controls::Action;
use crate::editor::{Draft, SolverBadge, Verdict};
use crate::session::{Purpose, Session};
use crate::{Context, screens, thumbnail};

/// How fast the keys pan, in viewport heights a second.
const PAN_SPEED: f32 = 1.2;
/// About the height of the palette, in canvas units.
const PALETTE_HEIGHT: f32 = 170.0;

/// `scene` with nothing but a person to play it.
fn unpiloted(scene: &Scene) -> Scene {
    Scene { inputs: Vec::new(), autoplay: false, ..scene.clone() }
}

impl Workbench {
    /// Opens the Edit tab on one of the user's own levels.
    pub(crate) fn for_making(draft: Draft, context: &mut Context) -> Read<Self> {
        let (overview, mut session) = (thumbnail::overview(&draft.scene), Session::new(draft.scene.clone())?);
        session.is_scored = false;
        let mut workbench = Self::open(session, draft, context);
        workbench.show(Tab::Edit);
        workbench.is_for_making = true;
        workbench.camera.frame(overview, context.canvas.size - Vector::new(SIDE_WIDTH, PALETTE_HEIGHT));
        context.sound.play_loop(None);
        Ok(workbench)
    }

    /// Plays the level from its start, or with the feet at `from`.
    pub(super) fn playtest(&mut self, from: Option<Point>, context: &mut Context) -> Option<WorkbenchExit> {
        let mut scene = unpiloted(&self.state.draft.scene);
        if !scene.has_player() {
            self.state.show_error("Place the player first. It is in the palette, under Goals.");
            return None;
        }
        if let Some((player, from)) = scene.player.as_mut().zip(from) {
            (player.at, scene.arrival.entry) = (from, None);
        }
        context.library.follow(&mut self.state.draft);
        // The solver would take time from the game's frames in a browser.
        self.solver_badge.take_if(|badge| badge.verdict == Verdict::Searching);
        let screen = Session::new(scene.into()).and_then(|mut session| {
            (session.purpose, session.is_scored) = (Purpose::Playtest, false);
            screens::rejoin(session, context)
        });
        screen.map_err(|error| self.state.show_error(error.message())).ok().map(WorkbenchExit::Playtest)
    }

    /// Takes the run of a playtest that began at the start and stayed in this room, so that it can be rewound and shared.
    pub(crate) fn take_playtest(&mut self, mut session: Session) {
        let scene = self.state.draft.scene.clone();
        let start = |scene: &Scene| scene.player.as_ref().map(|player| player.at);
        if !self.state.draft.is_of(session.level()) || start(session.level()) != start(&scene) {
            return;
        }
        if let PlayStatus::Finished { at } = session.sim.progress.status {
            self.solver_badge
                .get_or_insert_with(|| SolverBadge::new(scene.clone(), Default::default()))
                .confirm(&scene);
            if let Some(mut track) = session.timeline.ghost_track().filter(|_| session.journey.is_none()) {
                track.truncate(at.0 as usize / crate::saves::GHOST_INTERVAL + 2);
                self.link_dialog.offer_ghost(&scene, track);
            }
        }
        if session.journey.is_none() {
            (session.scene, session.purpose) = (Arc::clone(&scene), Purpose::Game);
            self.state.transport = Transport::new(session);
            if self.tab == Tab::Edit {
                self.before_editing = Some(self.state.transport.playhead());
                self.state.transport.seek(Tick(0));
            }
        }
    }

    pub(super) fn pan_with_keys(&mut self, context: &Context) {
        let axis = |less, more| f32::from(context.controls.holds(more)) - f32::from(context.controls.holds(less));
        let way = Vector::new(axis(Action::Left, Action::Right), axis(Action::Down, Action::Up));
        self.camera.pan(way * PAN_SPEED * context.dt.min(0.1));
    }

    /// The solver runs by itself only in the Edit tab, and only for a level that is played to a goal.
    pub(super) fn update_badge(&mut self, context: &Context) {
        let scene = &self.state.draft.scene;
        if self.tab != Tab::Edit || scene.mode.has_own_player() || scene.mode.bot().is_some() {
            self.solver_badge = None;
        } else if !self.editor.is_dragging() {
            self.solver_badge
                .get_or_insert_with(|| SolverBadge::new(scene.clone(), context.now))
                .update(scene, context.now);
        }
    }
}

pub(super) fn draw_badge(canvas: &mut Canvas, view: &Viewport, badge: &SolverBadge) {
    let (title, colour, reason) = match &badge.verdict {
        Verdict::Searching => ("Searching for a way to the goal", STEEL, String::new()),
        Verdict::CanBeFinished => ("Can be finished", GREEN, String::new()),
        Verdict::NoWayFound { reason, .. } if badge.is_searching() => {
            ("No way found yet", MUSTARD, format!("{}. The solver is still trying.", surefoot_schema::in_words(reason)))
        }
        Verdict::NoWayFound { reason, .. } => {
            ("No way found", CORAL, format!("{}.", surefoot_schema::in_words(reason)))
        }
    };
    if let Verdict::NoWayFound { nearest: Some(at), .. } = badge.verdict {
        canvas.disc(view.point(at), 6.0, colour);
        canvas.caption("nearest try", view.point(at) - Vector::y() * 20.0, 13.0, Align::Centre, colour);
    }
    let lines = canvas.font.wrap(&reason, 13.0, (canvas.size.x - 60.0).min(520.0));
    let width =
        lines.iter().map(|line| canvas.font.width(line, 13.0)).fold(canvas.font.width(title, 16.0) + 22.0, f32::max);
    canvas.panel(Area::new(10.0, 10.0, width + 24.0, 32.0 + 17.0 * lines.len() as f32), INK.faded(0.92));
    match badge.verdict {
        _ if badge.is_searching() => canvas.disc(Point::new(28.0, 26.0), 5.0, colour),
        ref verdict => draw_verdict_mark(canvas, Point::new(28.0, 26.0), *verdict == Verdict::CanBeFinished),
    }
    canvas.text(title, Point::new(42.0, 26.0), 16.0, Align::Left, colour);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.text(line, Point::new(22.0, 45.0 + 17.0 * row as f32), 13.0, Align::Left, CREAM);
    }
}
