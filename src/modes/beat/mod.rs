//! The rhythm game: a runner who jumps to a chart.
//!
//! Nothing here is integrated. Each motion is a formula of the beat, so a tick only samples it.

mod body;
mod chart;
#[cfg(feature = "app")]
mod charting;
mod def;
mod event;
mod fairness;
mod ground;
mod hazard;
pub(crate) mod import;
mod judge;
mod jump;
mod motion;
mod picture;
mod rules;
mod runner;
#[cfg(feature = "app")]
pub(super) mod screens;
mod table;
mod tempo;

use std::any::Any;
use std::sync::Arc;

use body::RunnerBody;
use chart::{Chart, Danger, LEGEND};
use def::BeatDef;
use event::{BeatEvent, Outcome, Report};
use fairness::{Flaw, Trouble};
use ground::GroundLine;
use hazard::Hazard;
use judge::{Grade, SURE_WINDOW, Scorecard};
use jump::{Flight, Jump, Jumping, Stride};
use motion::Motion;
pub(super) use runner::Runner;
use tempo::{Pace, Tempo};

use super::{Game, Listing, Mode};
#[cfg(feature = "app")]
use crate::app::{
    Context,
    screens::Opened,
    session::{Pacemaker, Session},
};
use crate::keys::SceneError;
use crate::scene::Scene;
use crate::sim::{Bot, Simulation};
use crate::view::Theme;
use crate::world::World;

/// A place, kept in 64 bits so that a long song loses no precision.
pub(crate) type Place = nalgebra::Point2<f64>;

pub(super) const LISTING: Listing = Listing {
    sections: table::SECTIONS,
    events: crate::sim::EventKind::each_of::<BeatEvent>,
    read: table::read,
    #[cfg(feature = "app")]
    entries: screens::ENTRIES,
    #[cfg(feature = "app")]
    panel: Some(|| Box::<charting::Charter>::default()),
};

#[derive(Debug)]
struct Beat {
    def: Arc<BeatDef>,
    /// Why the chart cannot be beaten, if it cannot.
    flaw: Option<SceneError>,
}

impl Mode for Beat {
    fn start(&self, scene: &Scene, world: &mut World) -> Game {
        Game::Beat(Runner::new(self.def.clone(), scene.duration, world).into())
    }

    fn has_own_player(&self) -> bool {
        true
    }

    fn floor(&self) -> Option<f32> {
        Some(self.def.bottom())
    }

    fn bot(&self) -> Option<Box<dyn Bot>> {
        Some(Box::new(rules::Autoplayer))
    }

    fn flaw(&self) -> Option<&SceneError> {
        self.flaw.as_ref()
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        picture::theme(sim)
    }

    #[cfg(feature = "app")]
    fn open(&self, scene: Arc<Scene>, context: &mut Context) -> Opened {
        screens::open(scene, context)
    }

    #[cfg(feature = "app")]
    fn rejoin(&self, session: Session, context: &mut Context) -> Opened {
        screens::rejoin(session, context)
    }

    #[cfg(feature = "app")]
    fn pacemaker(&self, session: &Session) -> Option<Box<dyn Pacemaker>> {
        Some(Box::new(screens::Lead::joining(session, None)?))
    }
}

impl Scene {
    fn beat(&self) -> Option<&Arc<BeatDef>> {
        (&*self.mode as &dyn Any).downcast_ref::<Beat>().map(|beat| &beat.def)
    }
}

impl Simulation {
    fn runner(&self) -> Option<&Runner> {
        if let Game::Beat(runner) = &self.stage.game { Some(runner) } else { None }
    }
}
