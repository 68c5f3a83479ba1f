//! The ways to play. Each mode is one folder, with its rules, its table of keys, its picture and its screens.

mod beat;
mod free;
mod hoard;
mod level;
mod rules;

use std::any::Any;
use std::fmt::Debug;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// Recordings and other games' charts, made into scenes.
pub(crate) use beat::import as songs;
#[cfg(feature = "app")]
pub(crate) use beat::screens::open_song;
pub(crate) use rules::{PressWords, Rules, Skipped};

use crate::keys::{Read, SceneError, Section, Table};
use crate::scene::Scene;
use crate::sim::{Bot, EventKind, Simulation};
use crate::view::{Room, Theme};
use crate::world::World;
#[cfg(feature = "app")]
use crate::{
    app::Context,
    app::screens::{Entry, Opened},
    app::session::{Pacemaker, Session},
    workbench::panels::ModePanel,
};

macro_rules! modes {
    ($($module:ident: $variant:ident($state:ty),)*) => {
        pub(crate) const LISTINGS: &[Listing] = &[$($module::LISTING),*];

        /// The state of a mode's rules.
        #[derive(Clone, serde::Serialize)]
        pub(crate) enum Game {
            $($variant(Box<$state>),)*
        }

        impl Deref for Game {
            type Target = dyn Rules;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$variant(rules) => &**rules,)* }
            }
        }

        impl DerefMut for Game {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self { $(Self::$variant(rules) => &mut **rules,)* }
            }
        }
    };
}

// The title menu has this order, and a scene is of the first that takes it.
modes! {
    hoard: Hoard(hoard::Hoard),
    beat: Beat(beat::Runner),
    level: Level(level::Level),
    free: Free(free::Free),
}

/// What a mode adds to the program.
pub(crate) struct Listing {
    /// The first, if there is one, is the table that asks for the mode.
    pub sections: &'static [Section],
    pub events: fn() -> Vec<EventKind>,
    /// Sets the scene's mode if the file asks for this one, and returns whether it does.
    pub read: fn(&Table, &mut Scene) -> Read<bool>,
    #[cfg(feature = "app")]
    pub entries: &'static [Entry],
    #[cfg(feature = "app")]
    pub panel: Option<fn() -> Box<dyn ModePanel>>,
}

/// A mode as one scene has set it up.
pub(crate) trait Mode: Any + Debug + Send + Sync {
    /// Adds whatever the mode builds for itself to `world`.
    fn start(&self, scene: &Scene, world: &mut World) -> Game;

    /// Whether a death or a retry takes the stage back to a checkpoint.
    fn goes_back(&self) -> bool {
        false
    }

    /// Whether its rules have a player that is no `Character`.
    fn has_own_player(&self) -> bool {
        false
    }

    /// The height of the lowest thing that it builds.
    fn floor(&self) -> Option<f32> {
        None
    }

    fn bot(&self) -> Option<Box<dyn Bot>> {
        None
    }

    /// The art of its own that cannot be used, and why.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why the scene cannot be won, if it cannot. It still loads, so that it can be tried.
    fn flaw(&self) -> Option<&SceneError> {
        None
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        Box::new(Room::new(sim))
    }

    #[cfg(feature = "app")]
    fn open(&self, scene: Arc<Scene>, context: &mut Context) -> Opened {
        self.rejoin(Session::new(scene)?, context)
    }

    /// The screen that goes on with a session which is under way.
    #[cfg(feature = "app")]
    fn rejoin(&self, session: Session, context: &mut Context) -> Opened;

    /// Keeps what a run that counts has earned, when it is left before its end.
    #[cfg(feature = "app")]
    fn abandon(&self, _: &Simulation, _: &mut Context) {}

    /// What runs its ticks, if the frames do not.
    #[cfg(feature = "app")]
    fn pacemaker(&self, _: &Session) -> Option<Box<dyn Pacemaker>> {
        None
    }
}

pub(crate) fn usual() -> Arc<dyn Mode> {
    Arc::new(free::Free)
}

pub(crate) fn sections() -> Vec<Section> {
    LISTINGS.iter().flat_map(|listing| listing.sections).copied().collect()
}

fn own_tables() -> impl Iterator<Item = &'static Section> {
    LISTINGS.iter().filter_map(|listing| listing.sections.first())
}

/// The tables that ask for a mode, in words.
pub(crate) fn tables() -> String {
    own_tables().map(Section::header).collect::<Vec<_>>().join(" or ")
}

pub(crate) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    if let [first, second, ..] = own_tables().filter(|section| root.has(section.table)).collect::<Vec<_>>()[..] {
        let fault = format!("a scene has `{}` or `{}`, not both", first.header(), second.header());
        return Err(root.error_at(second.table, fault).help("remove one of them"));
    }
    LISTINGS
        .iter()
        .map(|listing| (listing.read)(root, scene))
        .find(|taken| !matches!(taken, Ok(false)))
        .transpose()
        .map(drop)
}
