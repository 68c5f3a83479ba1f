//! The HUD of a beat level.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Sprite, msg, tr};
use surefoot_modes::beat::Runner;
use surefoot_physics::{Point, Vector};
use surefoot_time::Beats;

use super::conductor::{Conductor, Speed};
use crate::controls::Action;
use crate::session::Session;
use crate::{Context, menu};

const KEYS: &[(&[Action], &str)] = &[
    (&[Action::Jump], msg("jump")),
    (&[Action::Left, Action::Right], msg("speed")),
    (&[Action::Down], msg("loop")),
    (&[Action::Restart], msg("restart")),
    (&[Action::Overlay], msg("arcs")),
    (&[Action::Workbench], msg("workbench")),
    (&[Action::Pause], msg("pause")),
];

/// The key hints stay on the screen until this beat of the song.
const KEYS_UNTIL: Beats = Beats(6.0);

/// The shortest combo that is shown, in presses.
const MIN_COMBO: u32 = 2;

/// The room for the score in the top right corner, in points.
const SCORE_WIDTH: f32 = 120.0;

pub(super) fn draw(context: &mut Context, session: &Session, speed: Speed, looped: Option<usize>) {
    let Some(runner) = Runner::of(&session.sim) else { return };
    let (card, colours) = (&runner.card, context.game.look.colours);
    let attempt = card.deaths + 1 - u32::from(runner.is_dead());
    let notes = [
        (attempt > 1).then(|| tr!(context, "attempt {number}", number = attempt)),
        (speed != Speed::FULL).then(|| tr!(context, "practice at {speed}", speed = speed)),
        looped.map(|section| tr!(context, "looping section {number}", number = section + 1)),
        session.input_source.is_some().then(|| tr!(context, "autoplay: jump to take over")),
    ];
    menu::draw_heading(context, &session.sim.scene.name, SCORE_WIDTH + 8.0);
    context.canvas.in_points(|canvas| {
        let plate = Area::new(canvas.size.x - 8.0 - SCORE_WIDTH, 8.0, SCORE_WIDTH, 44.0);
        let combo = (card.combo >= MIN_COMBO).then(|| tr!(canvas, "combo {count}", count = card.combo));
        let line = |down: f32| plate.centre() + Vector::y() * down;
        canvas.panel(plate, colours.background.faded(0.85));
        canvas.text(
            card.points().to_string(),
            line(if combo.is_some() { -8.0 } else { 0.0 }),
            22.0,
            Align::Centre,
            colours.text,
        );
        canvas.fitted_text(&combo.unwrap_or_default(), line(12.0), 14.0, SCORE_WIDTH, Align::Centre, colours.accent);
        draw_progress(canvas, runner);
    });
    context.canvas.keep_banners_from(84.0, 0.0);
    context.canvas.banner(
        &surefoot_schema::in_words(&Vec::from_iter(notes.into_iter().flatten()).join(", ")),
        17.0,
        CREAM,
    );
}

fn draw_progress(canvas: &mut Canvas, runner: &Runner) {
    let Some(end) = runner.def.end else { return };
    let bar = Area::around(Point::new(canvas.size.x / 2.0, 70.0), Vector::new((canvas.size.x - 40.0).min(540.0), 10.0));
    let along = |beat: Beats| {
        let fraction = (runner.def.tempo.time_at(beat).0 / runner.def.tempo.time_at(end).0).clamp(0.0, 1.0);
        Point::new(bar.min.x + bar.size().x * fraction as f32, bar.centre().y)
    };
    let here = along(runner.def.tempo.beat_at_x(runner.state_at(runner.now).0.x));
    canvas.panel(bar.grown(3.0), INK);
    canvas.panel(bar, WALL_LIGHT);
    canvas.panel(Area { max: Point::new(here.x.max(bar.min.x + 10.0), bar.max.y), ..bar }, MUSTARD);
    for (index, checkpoint) in runner.def.checkpoints.iter().enumerate() {
        canvas.disc(along(*checkpoint), 8.0, INK);
        canvas.disc(along(*checkpoint), 5.0, if index < runner.checkpoints_reached { GREEN } else { STEEL });
    }
    canvas.icon(Sprite::named("things/note"), here - Vector::y() * 3.0, 26.0, WHITE);
}

/// Draws the count-in and the key hints. `heard` is `None` until the music has begun.
pub(super) fn draw_prompts(context: &mut Context, conductor: &Conductor, heard: Option<Beats>) {
    draw_count_in(context, conductor, heard);
    if heard.is_none_or(|beat| beat < conductor.count_in.to.max(KEYS_UNTIL)) {
        menu::draw_keys(context, KEYS);
    }
}

pub(super) fn draw_count_in(context: &mut Context, conductor: &Conductor, heard: Option<Beats>) {
    let (count_in, centre) =
        (conductor.count_in, Point::new(context.canvas.size.x / 2.0, 0.36 * context.canvas.size.y));
    let beat = heard.unwrap_or(count_in.from).max(count_in.from);
    if heard.is_none() && (conductor.is_rendering() || context.sound.is_opening()) {
        // A browser lets no sound start before a press.
        let is_waiting = crate::platform::IS_BROWSER && context.sound.is_opening();
        let text =
            context.language().get(if is_waiting { msg("Tap or press a key to start") } else { msg("Tuning up") });
        context.canvas.banner(&text, 32.0, CREAM);
    } else if beat < count_in.to {
        let (left, age) = (count_in.to.0.ceil() - beat.floor().0, (beat - beat.floor()).0 as f32);
        context.canvas.caption(left.to_string(), centre, 110.0, Align::Centre, MUSTARD.mixed(CREAM, 2.0 * age));
    }
}
