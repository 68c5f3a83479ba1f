//! The screens of each game mode, and the registry through which the rest of the window finds them.

mod beat;
mod free;
mod hoard;
mod level;

use std::any::Any;
use std::sync::Arc;

pub(crate) use beat::add_songs;
pub(crate) use hoard::board_title;
use surefoot_engine::modes::Level;
use surefoot_engine::scene::Scene;
use surefoot_modes::beat::Beat;
use surefoot_modes::hoard::HoardMode;

use crate::Context;
use crate::screens::{Entry, Opened};
use crate::session::{Session, TickDriver};
use crate::workbench::ModePanel;

/// What one mode adds to the window.
pub(crate) struct ModeScreens {
    /// Whether a scene's `Mode` is this one.
    matches: fn(&dyn Any) -> bool,
    /// The mode's entries in the title menu.
    pub entries: &'static [Entry],
    pub open: fn(Arc<Scene>, &mut Context) -> Opened,
    /// Opens the screen that continues a session in progress.
    pub rejoin: fn(Session, &mut Context) -> Opened,
    /// Saves what a run has earned, when it is abandoned before its end.
    pub abandon: fn(&mut Session, &mut Context),
    /// Whether a run is ranked by its score, and not by its time.
    pub keeps_score: bool,
    /// Makes the driver that runs the mode's ticks, if the frame clock does not.
    pub tick_driver: fn(&Session) -> Option<Box<dyn TickDriver>>,
    /// Makes the mode's tab in the workbench.
    pub panel: Option<fn() -> Box<dyn ModePanel>>,
}

const FREE: ModeScreens = ModeScreens {
    matches: |_| true,
    entries: free::ENTRIES,
    open: |scene, context| crate::screens::rejoin(Session::new(scene)?, context),
    rejoin: |session, context| {
        // A room with no goal of its own is still a part of its level.
        let is_in_level = (&*session.level().mode as &dyn Any).is::<Level>()
            || (session.scene.scripts.has_doors() && context.game.lists(session.level()));
        Ok(if is_in_level { level::rejoin(session, context) } else { free::rejoin(session, context) })
    },
    abandon: |_, _| {},
    keeps_score: false,
    tick_driver: |_| None,
    panel: None,
};

/// Every mode, in the order of the title menu.
pub(crate) const MODES: &[ModeScreens] = &[
    ModeScreens {
        matches: |mode| mode.is::<HoardMode>(),
        entries: hoard::ENTRIES,
        open: hoard::open,
        rejoin: |session, context| Ok(hoard::rejoin(session, context)),
        abandon: hoard::abandon,
        keeps_score: true,
        ..FREE
    },
    ModeScreens {
        matches: |mode| mode.is::<Beat>(),
        entries: beat::ENTRIES,
        open: beat::open,
        rejoin: beat::rejoin,
        keeps_score: true,
        tick_driver: |session| Some(Box::new(beat::SongDriver::joining(session, None)?)),
        panel: Some(|| Box::<beat::charting::ChartPanel>::default()),
        ..FREE
    },
    ModeScreens {
        matches: |mode| mode.is::<Level>(),
        entries: level::ENTRIES,
        rejoin: |session, context| Ok(level::rejoin(session, context)),
        ..FREE
    },
    FREE,
];

pub(crate) fn of(scene: &Scene) -> &'static ModeScreens {
    MODES.iter().find(|mode| (mode.matches)(&*scene.mode)).unwrap_or(&FREE)
}
