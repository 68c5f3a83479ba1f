//! Measures how fast the real window draws, for `cargo bench`.

use std::cell::RefCell;
use std::rc::Rc;

use macroquad::prelude as quad;
use surefoot_engine::sim::Run;
use surefoot_engine::view::Presenter;
use surefoot_schema::SceneError;
use surefoot_time::DT;

use super::painter::Painter;
use super::window::blank_canvas;
use super::{platform, window};

/// Rounds of measurement. Subjects take turns, so that a busy machine slows them all alike. Together the rounds play
/// one minute.
const ROUNDS: u32 = 36;
/// Frames that one subject draws in each round. Raising it makes the turns coarser.
const FRAMES_PER_ROUND: u32 = 100;

/// Ticks simulated per frame, as at 60 frames per second.
const TICKS_PER_FRAME: u8 = 2;

/// Measures frames per second: first for an empty window, then for a minute of each run.
pub fn frame_rates(runs: Vec<Run>) -> Result<Vec<f64>, SceneError> {
    let rates = Rc::new(RefCell::new(Vec::new()));
    let measured = rates.clone();
    window::show("Surefoot".into(), None, false, async move {
        let rates = measure(runs).await;
        measured.replace(rates);
    })?;
    Ok(rates.take())
}

async fn measure(runs: Vec<Run>) -> Vec<f64> {
    let mut painter = Painter::new();
    let games = runs.into_iter().map(|run| Some((Presenter::new(&run.sim), run)));
    let mut subjects: Vec<_> = std::iter::once(None).chain(games).collect();
    let mut times = vec![0.0; subjects.len()];
    for _ in 0..ROUNDS {
        for (subject, time) in subjects.iter_mut().zip(&mut times) {
            let start = platform::now();
            for _ in 0..FRAMES_PER_ROUND {
                if let Some((presenter, Run { sim, input_source, .. })) = subject {
                    for _ in 0..TICKS_PER_FRAME {
                        let input = input_source.input(sim);
                        presenter.watch(sim, |sim| sim.step(input));
                    }
                    let mut canvas = blank_canvas();
                    presenter.animate(sim, canvas.size, 1.0, f32::from(TICKS_PER_FRAME) * DT);
                    presenter.draw(&mut canvas, sim, 1.0, false);
                    painter.paint(&canvas);
                }
                quad::next_frame().await;
            }
            *time += (platform::now() - start).0;
        }
    }
    times.into_iter().map(|time| f64::from(ROUNDS * FRAMES_PER_ROUND) / time).collect()
}
