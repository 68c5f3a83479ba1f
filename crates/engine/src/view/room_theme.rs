//! The default theme: a room, and a camera that follows the player.

use surefoot_draw::{Canvas, Effects, Framing};
use surefoot_physics::{Point, Vector};

use super::{CameraHeight, DrawState, Theme, backdrop};
use crate::event::Event;
use crate::sim::Simulation;

/// The smallest area that the camera shows, in metres. Raising it shows more of the level, but smaller.
const SPAN: Vector = Vector::new(15.0, 13.0);

/// Metres by which the camera aims ahead of the player and above their feet. Raising x makes each turn swing the view
/// more.
const LEAD: Vector = Vector::new(1.2, 2.9);

/// A jump up to this many metres high leaves the camera where it is. Lowering it makes the view bob with each jump.
const DEAD_ZONE: f32 = 3.0;

/// Metres below the player within which nearby ground is searched for. The camera ignores deeper drops.
const MAX_DROP_SEARCH: f32 = 12.0;

/// The fraction by which the view widens in a collapse. Raising it shows more of the junk, and the player smaller.
const PULL_BACK: f32 = 0.5;

pub struct RoomTheme {
    floor: f32,
    camera_height: CameraHeight,
    /// How far the ground falls away near the player, in metres. The camera looks down by a fraction of this.
    drop: f32,
    /// What to show when there is nobody to follow.
    overview: Framing,
}

impl RoomTheme {
    pub fn new(sim: &Simulation) -> Self {
        let places = || sim.stage.world.bodies().map(|body| body.at());
        let corners = places().reduce(|a, b| a.inf(&b)).zip(places().reduce(|a, b| a.sup(&b)));
        let (min, max) = corners.unwrap_or_default();
        let span = (max - min + Vector::repeat(6.0)).sup(&SPAN).inf(&(SPAN * 10.0));
        let start_height = sim.stage.actors.first().map_or(min.y, |actor| actor.start.y);
        let floor = sim.stage.world.floor_below(
            Point::new(sim.stage.actors.first().map_or(0.0, |actor| actor.start.x), start_height + 0.1),
            Vector::repeat(0.05),
            50.0,
        );
        Self {
            floor: floor.unwrap_or(start_height).min(0.0f32.max(min.y)),
            camera_height: CameraHeight::new(start_height, DEAD_ZONE),
            drop: 0.0,
            overview: Framing { centre: min + (max - min) / 2.0, span, lag: Vector::zeros() },
        }
    }
}

impl Theme for RoomTheme {
    fn follow(&mut self, sim: &Simulation, _: &[Event], _: &mut Effects) {
        if let Some(subject) = sim.stage.actors.first().map(|actor| actor.character_state()) {
            self.camera_height.follow(subject, &sim.stage.world);
            if subject.grounded && sim.tick().0.is_multiple_of(6) {
                let floor_at = |aside: f32| {
                    sim.stage.world.floor_below(
                        subject.at + Vector::new(aside, 1.0),
                        Vector::repeat(0.5),
                        MAX_DROP_SEARCH + 1.0,
                    )
                };
                let drops =
                    [-3.0, 3.0, 6.0, 9.0].map(|aside| floor_at(aside).map_or(0.0, |floor| subject.at.y - floor));
                self.drop += 0.1 * (drops.into_iter().fold(0.0, f32::max) - self.drop);
            }
        }
    }

    fn framing(&self, frame: &DrawState) -> Framing {
        let Some(subject) = frame.sim.stage.actors.first() else { return self.overview };
        let zoom = (subject.character.tuning().size.y / 2.5).max(1.0);
        let centre = Point::new(
            frame.feet(0).x + LEAD.x * frame.facing(0),
            self.camera_height.level() + LEAD.y * zoom
                - (0.75 * (self.drop - 1.5)).clamp(0.0, 4.6).max(self.camera_height.lead),
        );
        let pull_back = if frame.reduced_motion { 1.0 } else { 1.0 + PULL_BACK * frame.collapse() };
        Framing { centre, span: SPAN * zoom * pull_back, lag: Vector::new(0.32, 0.25) }
    }

    fn builds_its_backdrop(&self) -> bool {
        false
    }

    fn backdrop(&self, canvas: &mut Canvas, frame: &DrawState) {
        backdrop::room(canvas, &frame.view, self.floor, canvas.area());
    }
}
