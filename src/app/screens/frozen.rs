//! A scripted run stopped at one moment, to be stepped through a tick at a time.

use std::sync::Arc;

use super::{Next, Opened, Screen, go_to, play};
use crate::app::controls::{Action, Nav};
use crate::app::{Context, menu};
use crate::physics::Point;
use crate::picture::colour::MUSTARD;
use crate::picture::{Align, Show};
use crate::scenario::Run;
use crate::scene::{Scene, SceneError};
use crate::time::{DT, Seconds, Tick};

/// Ticks that are kept ready before the moment, so that stepping back is quick.
const RUN_UP: u64 = 240;

struct Frozen {
    earlier: Run,
    run: Run,
    show: Show,
}

pub(super) fn open(scene: Arc<Scene>, time: Seconds) -> Opened {
    Ok(Box::new(Frozen::at(scene, time.nearest_state())?))
}

impl Frozen {
    fn at(scene: Arc<Scene>, tick: Tick) -> Result<Self, SceneError> {
        let mut earlier = Run::new(scene)?;
        while earlier.sim.tick.0 + RUN_UP < tick.0 && earlier.advance().is_some() {}
        let mut frozen = Self { show: Show::new(&earlier.sim), run: earlier.clone(), earlier };
        frozen.go_to(tick);
        Ok(frozen)
    }

    fn go_to(&mut self, tick: Tick) {
        if tick < self.run.sim.tick {
            (self.run, self.show) = (self.earlier.clone(), Show::new(&self.earlier.sim));
        }
        let Run { sim, pilot } = &mut self.run;
        while sim.tick < tick && !sim.is_over() {
            let input = pilot.input(sim);
            self.show.watch(sim, |sim| sim.step(input));
        }
    }
}

impl Screen for Frozen {
    fn frame(&mut self, context: &mut Context) -> Next {
        for nav in context.controls.happened().navs.clone() {
            let (tick, scene) = (self.run.sim.tick, self.run.sim.scene.clone());
            match nav {
                Nav::Right => self.go_to(tick.next()),
                Nav::Left if tick > self.earlier.sim.tick => self.go_to(Tick(tick.0 - 1)),
                Nav::Left if tick > Tick(0) => return go_to(open(scene, tick.start()), context),
                Nav::Confirm => return go_to(play(scene, context), context),
                Nav::Back => return Next::Quit,
                _ => {}
            }
        }
        let sim = &self.run.sim;
        // A long step puts the camera where it is heading, and clears the dust.
        self.show.animate(sim, context.canvas.size, 1.0, 1.0 / DT);
        self.show.draw(&mut context.canvas, sim, 1.0, context.launch.overlay);
        let heading = format!("{}, paused at {:.3} s (tick {})", sim.scene.name, sim.tick.end().0, sim.tick.0);
        context.canvas.caption(heading, Point::new(20.0, 28.0), 24.0, Align::Left, MUSTARD);
        let keys: &[(&[Action], &str)] = &[
            (&[Action::Left, Action::Right], "step a tick"),
            (&[Action::Jump], "play from the start"),
            (&[Action::Overlay], "sensors"),
            (&[Action::Pause], "quit"),
        ];
        menu::draw_keys(context, keys);
        Next::Stay
    }
}
