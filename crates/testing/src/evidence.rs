//! Replays a failed scenario, to show the state around each failure.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_engine::PLAYER;
use surefoot_engine::event::Event;
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::expect::Subject;
use surefoot_engine::sim::Run;
use surefoot_schema::SceneError;
use surefoot_time::Tick;

use super::checker::{Failure, observe_subject};
use super::{CameraTarget, OffscreenRenderer, RenderOptions};

/// Ticks listed before and after a failure.
const CONTEXT_TICKS: u64 = 3;

/// The width and height of a failure's image, in pixels.
const IMAGE_PIXELS: [u16; 2] = [1280, 720];

#[derive(Default)]
pub struct Evidence {
    /// A heading, and then one line of state for each tick around the failure.
    pub table: Vec<String>,
    /// A PNG of the failing tick, with the debug overlay on.
    pub image: Vec<u8>,
}

/// Returns the evidence for each of `failures`, in the same order.
pub fn gather(scene: Arc<Scene>, failures: &[Failure]) -> Result<Vec<Evidence>, SceneError> {
    let mut renderer = OffscreenRenderer::new(
        scene,
        RenderOptions { pixels: IMAGE_PIXELS, overlay: true, camera: CameraTarget::Follow },
    )?;
    let mut wanted: BTreeMap<Tick, Vec<usize>> = BTreeMap::new();
    for (index, failure) in failures.iter().enumerate() {
        for tick in failure.tick.0.saturating_sub(CONTEXT_TICKS)..=failure.tick.0 + CONTEXT_TICKS {
            wanted.entry(Tick(tick)).or_default().push(index);
        }
    }
    let mut evidence: Vec<Evidence> =
        failures.iter().map(|failure| Evidence { table: vec![heading(&failure.subject)], image: Vec::new() }).collect();
    let mut latest = Some(Vec::new());
    while let Some(events) = latest.filter(|_| !wanted.is_empty()) {
        for index in wanted.remove(&renderer.sim().tick()).unwrap_or_default() {
            let Failure { subject, tick, .. } = &failures[index];
            let is_failing_tick = renderer.sim().tick() == *tick;
            let marker = if is_failing_tick { '>' } else { ' ' };
            evidence[index].table.push(format!("{marker}{}", row(&renderer.run, subject, &events)));
            if is_failing_tick {
                let other =
                    observe_subject(&renderer.run, subject).filter(|_| *subject != Subject::Character(PLAYER.into()));
                renderer.options.camera =
                    other.map_or(CameraTarget::Follow, |(reading, _)| CameraTarget::At(reading.at));
                evidence[index].image = renderer.png()?;
            }
        }
        latest = renderer.advance();
    }
    Ok(evidence)
}

fn heading(subject: &Subject) -> String {
    let columns = match subject {
        Subject::Character(_) => "wide narrow grounded can_jump  events",
        Subject::Body(_) => "   angle",
    };
    format!("{:>7} {:>8} {:>9} {:>9} {:>8} {:>8} {columns}", "tick", "time", "x", "y", "vx", "vy")
}

fn row(run: &Run, subject: &Subject, events: &[Event]) -> String {
    let sim = &run.sim;
    let when = format!("{:>6} {:>8.3}", sim.tick().0, sim.tick().end().0);
    let Some((state, angle)) = observe_subject(run, subject) else { return format!("{when}  gone") };
    let columns = match subject {
        Subject::Character(who) => {
            let describe = |event: &Event| match event.kind.refusal() {
                Some(reason) => format!("{} ({})", event.kind.name(), reason.name()),
                None => event.kind.name().into(),
            };
            let events: Vec<String> = events.iter().filter(|event| &*event.who == who).map(describe).collect();
            let flags = format!("{:>8} {:>8}", state.grounded, state.can_jump);
            format!("{:>4} {:>6} {flags}  {}", state.wide, state.narrow, events.join(", "))
        }
        Subject::Body(_) => format!("{angle:>8.2}"),
    };
    let (at, velocity) = (state.at, state.velocity);
    format!("{when} {:>9.3} {:>9.3} {:>8.3} {:>8.3} {}", at.x, at.y, velocity.x, velocity.y, columns.trim_end())
}
