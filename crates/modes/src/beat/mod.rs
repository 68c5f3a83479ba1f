//! Beat, the rhythm game: a runner jumps in time to a chart.
//!
//! Motion is not integrated. Each motion is a closed-form function of the beat, which a tick only samples.

mod body;
mod chart;
mod def;
mod draw;
mod event;
mod fairness;
mod ground;
mod hazard;
pub mod import;
mod judge;
mod jump;
mod motion;
mod rules;
mod runner;
mod table;
mod tempo;

use std::any::Any;
use std::sync::Arc;

use body::RunnerBody;
use chart::{Chart, HazardKind, LEGEND};
pub use def::BeatDef;
pub use draw::{grade_style, timing_text};
pub use event::BeatEvent;
use event::{Outcome, Report};
use fairness::{FailureCause, UnbeatableMark};
use ground::GroundLine;
use hazard::Hazard;
use judge::SAFE_WINDOW;
pub use judge::{Grade, Scorecard};
use jump::{Flight, Jump, JumpSettings, JumpSize};
pub use motion::Motion;
pub use runner::Runner;
use surefoot_engine::modes::{Mode, ModeRegistration, Rules};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Bot, Simulation};
use surefoot_engine::view::Theme;
use surefoot_engine::world::World;
use surefoot_schema::SceneError;
pub use table::{BeatKeys, TABLE};
use tempo::{Pace, Tempo};

/// A position in metres. It has 64 bits so that a long song loses no precision.
pub(crate) type Position = nalgebra::Point2<f64>;

pub(super) const LISTING: ModeRegistration =
    ModeRegistration { sections: table::SECTIONS, events: event::samples, read: table::read };

/// The Beat mode, with one scene's level.
#[derive(Debug)]
pub struct Beat {
    pub def: Arc<BeatDef>,
    /// Why the chart cannot be beaten, if it cannot.
    pub unbeatable: Option<SceneError>,
}

impl Mode for Beat {
    fn start(&self, scene: &Scene, world: &mut World) -> Box<dyn Rules> {
        Box::new(Runner::new(self.def.clone(), scene.duration, world))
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

    fn playability_error(&self) -> Option<&SceneError> {
        self.unbeatable.as_ref()
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        draw::theme(sim)
    }
}

impl BeatDef {
    /// The song and the chart, if `scene` is a level of Beat.
    pub fn of(scene: &Scene) -> Option<&Arc<Self>> {
        (&*scene.mode as &dyn Any).downcast_ref::<Beat>().map(|beat| &beat.def)
    }
}

impl Runner {
    /// The state of the game, if `sim` is a run of Beat.
    pub fn of(sim: &Simulation) -> Option<&Self> {
        sim.stage.game.downcast()
    }
}
