//! Draws a beat level as a run along the town's walls at night.

mod night;
mod overlay;
mod props;

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Canvas, Colour, Effects, Framing, Viewport};
use surefoot_draw::{msg, tr};
use surefoot_engine::PLAYER;
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::Simulation;
use surefoot_engine::view::character_sprite::{CharacterSkin, CharacterSprite, Mood};
use surefoot_engine::view::{DrawState, Theme};
use surefoot_physics::{Point, Vector};
use surefoot_time::{Beats, Seconds};

use super::{BeatDef, BeatEvent, Grade, Position, Runner};

/// The size of the runner's sprite, in metres.
const RUNNER_SIZE: Vector = Vector::new(0.8, 1.6);

/// The view's size in metres at an ordinary pace. With less, the player sees hazards later.
const VIEW_SIZE: Vector = Vector::new(18.0, 10.5);
/// Metres that the camera looks ahead of the runner and above the ground. With less, the player sees hazards later.
const CAMERA_OFFSET: Vector = Vector::new(4.6, 2.0);

/// Seconds for which a grade is shown.
const GRADE_TIME: f64 = 0.6;
/// Seconds in which the screen fades back in after a rewind.
const FADE_TIME: f64 = 0.35;

/// The largest error, in seconds, that is not labelled early or late.
const ON_TIME_TOLERANCE: f64 = 0.015;

/// The state of the run at the moment that is being drawn.
#[derive(Clone, Copy)]
struct DrawContext<'a> {
    runner: &'a Runner,
    def: &'a BeatDef,
    view: Viewport,
    beat: Beats,
    feet: Point,
    /// A value that is 1 on the beat, and decays to 0 before the next.
    pulse: f32,
}

impl<'a> DrawContext<'a> {
    fn of(drawn: &DrawState<'a>) -> Option<Self> {
        let (runner, time) = (Runner::of(drawn.sim)?, drawn.time());
        let beat = runner.beat_at(Seconds(time));
        let pulse = (1.0 - (beat - beat.floor()).0 as f32).powi(3) * if drawn.reduced_motion { 0.25 } else { 1.0 };
        // The runner stands still through the first count-in, and stops in the door at the end.
        let stops = runner.def.end.filter(|_| runner.has_finished).map_or(f64::MAX, |end| runner.time_at(end).0);
        let feet = runner.state_at(Seconds(time.clamp(0.0, stops))).0.cast();
        Some(Self { runner, def: &runner.def, view: drawn.view, beat, feet, pulse })
    }

    /// The first and last beats that are in sight.
    fn beats_seen(&self) -> (Beats, Beats) {
        let seen = self.view.world().grown(2.0);
        (self.def.tempo.beat_at_x(seen.min.x.into()), self.def.tempo.beat_at_x(seen.max.x.into()))
    }

    fn whole_beats_seen(&self) -> impl Iterator<Item = i64> + use<> {
        let (from, to) = self.beats_seen();
        from.0.ceil() as i64..=to.0 as i64
    }

    fn ground(&self, beat: Beats) -> Point {
        self.def.on_ground(beat).cast()
    }

    fn on_canvas(&self, place: Position) -> Point {
        self.view.point(place.cast())
    }
}

struct BeatTheme {
    character_sprite: CharacterSprite,
    /// The last grade and its error in seconds, with its time.
    last_grade: Option<(Grade, f64, Seconds)>,
    rewound: Option<Seconds>,
}

pub(super) fn theme(sim: &Simulation) -> Box<dyn Theme> {
    let character_sprite =
        CharacterSprite::new(CharacterSkin::Hoarder, RUNNER_SIZE, sim.character_state(PLAYER).unwrap_or_default());
    Box::new(BeatTheme { character_sprite, last_grade: None, rewound: None })
}

/// A grade's name and colour.
pub fn grade_style(grade: Grade) -> (&'static str, Colour) {
    match grade {
        Grade::Perfect => (msg("Perfect"), MUSTARD),
        Grade::Good => (msg("Good"), TEAL),
        Grade::Okay => (msg("Okay"), SKY),
    }
}

/// Says how early or late a press was. `error` is in seconds.
pub fn timing_text(language: &surefoot_draw::Language, error: f64) -> String {
    let time = (error.abs() * 1e3).round();
    if error < 0.0 {
        tr!(language, "{time} ms early", time = time)
    } else {
        tr!(language, "{time} ms late", time = time)
    }
}

impl BeatTheme {
    fn draw_grade(&self, canvas: &mut Canvas, context: &DrawContext, now: f64) {
        let Some((grade, error, time)) = self.last_grade.filter(|(.., time)| now - time.0 < GRADE_TIME) else { return };
        let (age, (name, colour)) = (((now - time.0) / GRADE_TIME) as f32, grade_style(grade));
        // The grade is drawn inside the wall, where it hides no hazard.
        let at = context.view.point(context.ground(context.beat)) + Vector::y() * (62.0 + 10.0 * age);
        let opacity = 3.0 * (1.0 - age);
        canvas.caption(canvas.language.get(name), at, canvas.legible(32.0), Align::Centre, colour.faded(opacity));
        if error.abs() > ON_TIME_TOLERANCE {
            let (text, size) = (timing_text(&canvas.language, error), canvas.legible(19.0));
            canvas.caption(text, at + Vector::y() * 1.5 * size, size, Align::Centre, CREAM.faded(opacity));
        }
    }
}

impl Theme for BeatTheme {
    fn follow(&mut self, sim: &Simulation, events: &[Event], effects: &mut Effects) {
        let reading = sim.character_state(PLAYER).unwrap_or_default();
        self.character_sprite.follow(reading, f32::from(reading.velocity.x > 0.0));
        for event in events.iter().filter(|event| event.is_players()) {
            self.character_sprite.react(&event.kind);
            let above = |height: f32| event.at + Vector::y() * height;
            match event.kind {
                EventKind::Land { .. } => effects.dust(event.at, 0.3),
                EventKind::Died => {
                    self.last_grade = None;
                    effects.burst(above(0.8), CORAL, 28, 11.0);
                    effects.shake(0.9);
                }
                EventKind::Finished => {
                    [MUSTARD, TEAL, CORAL].into_iter().for_each(|colour| effects.burst(above(2.5), colour, 36, 16.0));
                }
                _ => {}
            }
            match event.kind.get() {
                Some(&BeatEvent::Graded { grade, error, .. }) => {
                    self.last_grade = Some((grade, error, event.time));
                    effects.burst(above(0.2), grade_style(grade).1, if grade == Grade::Perfect { 12 } else { 5 }, 6.0);
                }
                Some(BeatEvent::Checkpoint { .. }) => effects.burst(above(1.5), GREEN, 18, 8.0),
                Some(BeatEvent::Rewound { .. }) => self.rewound = Some(event.time),
                _ => {}
            }
        }
    }

    fn framing(&self, drawn: &DrawState) -> Framing {
        let Some(context) = DrawContext::of(drawn) else {
            return Framing { centre: Point::origin(), span: VIEW_SIZE, lag: Vector::zeros() };
        };
        let (def, x) = (context.def, context.feet.x);
        let pace = def.tempo.pace_at(Beats(0.0));
        let zoom = (pace.metres_per_beat / 3.5).max(def.jumping.height / 2.2).max(1.0) as f32;
        // The camera follows the ground and not the jumps, so that hazards stay steady on screen.
        let height_at = |ahead: f32| context.ground(def.tempo.beat_at_x((x + ahead * zoom).into())).y;
        let centre = Point::new(x, (height_at(0.0) + height_at(9.0)) / 2.0) + CAMERA_OFFSET * zoom;
        Framing { centre, span: VIEW_SIZE * zoom, lag: Vector::new(0.0, 0.3) }
    }

    fn backdrop(&self, canvas: &mut Canvas, drawn: &DrawState) {
        if let Some(context) = DrawContext::of(drawn) {
            night::draw(canvas, &context, drawn.sim.scene.seed);
            props::draw_behind(canvas, &context);
        }
    }

    fn foreground(&self, canvas: &mut Canvas, drawn: &DrawState) {
        let Some(context) = DrawContext::of(drawn) else { return };
        props::draw_in_front(canvas, &context);
        let mood = context.runner.is_dead().then_some(Mood::Stunned);
        let indoors = context.def.end.filter(|_| context.runner.has_finished).map_or(0.0, |end| (context.beat - end).0);
        self.character_sprite.draw(canvas, &context.view, context.feet, mood, WHITE.faded(1.0 - 1.5 * indoors as f32));
        self.draw_grade(canvas, &context, drawn.time());
        if let Some(age) = self.rewound.map(|time| (drawn.time() - time.0) / FADE_TIME).filter(|age| *age < 1.0) {
            canvas.dim(0.8 * (1.0 - age as f32));
        }
    }

    fn overlay(&self, canvas: &mut Canvas, drawn: &DrawState) {
        if let Some(context) = DrawContext::of(drawn) {
            overlay::draw(canvas, &context);
        }
    }
}
