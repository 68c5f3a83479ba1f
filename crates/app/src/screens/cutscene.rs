//! An opening or ending cutscene: scenes that play by themselves in turn, each with a caption.

use surefoot_draw::{Align, Area, font, tr};
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_physics::Point;

use super::{Next, Screen};
use crate::controls::{Action, Nav};
use crate::session::Session;
use crate::{Context, platform};

/// Seconds in which a shot fades in or out. Presses during the fade-in are ignored, so lowering it lets a double press
/// skip two shots.
const FADE: f32 = 0.4;

type Continuation = Box<dyn Fn(&mut Context) -> Next>;

struct Cutscene {
    /// The remaining shots in reverse order, so the current one is last.
    shots: Vec<Session>,
    then: Continuation,
}

/// Plays `scenes`, if there are any, and then calls `then`.
pub(crate) fn play(scenes: &[Location], context: &mut Context, then: impl Fn(&mut Context) -> Next + 'static) -> Next {
    let loaded = scenes.iter().rev().map(|scene| Session::background(LOADER.load(scene.clone())?.into()));
    let shots =
        Vec::from_iter(loaded.filter_map(|it| it.map_err(|error| context.notices.push(error.in_one_line())).ok()));
    if shots.is_empty() { then(context) } else { Next::Open(Box::new(Cutscene { shots, then: Box::new(then) })) }
}

impl Screen for Cutscene {
    fn frame(&mut self, context: &mut Context) -> Next {
        let Some(shot) = self.shots.last_mut() else { return (self.then)(context) };
        platform::hide_touch_buttons();
        context.controls.consume_menu_keys();
        context.sound.play_loop(shot.scene.tune.clone());
        shot.advance(context);
        shot.draw(context);
        let time = shot.sim.tick().end();
        let (past, left) = (time.0 as f32, (shot.scene.duration - time).0 as f32);
        let hint = if context.controls.uses_touch() {
            tr!(context, "Tap to go on")
        } else {
            tr!(context, "{key} skips", key = context.key_name(Action::Pause))
        };
        let (colours, caption) = (context.game.look.colours, context.language().get(&shot.scene.about));
        context.canvas.dim(1.0 - past.min(left) / FADE);
        context.canvas.in_points(|canvas| {
            let size = (canvas.size.min() / 22.0).round().clamp(18.0, 32.0);
            let lines = canvas.font.wrap(&caption, size, canvas.size.x - 32.0);
            let height = (lines.len() as f32 * font::LINE_HEIGHT + 1.0) * size;
            let strip = Area::new(0.0, canvas.size.y - height - 28.0, canvas.size.x, height + 28.0);
            canvas.fill_aliased(strip.corners(), colours.background);
            canvas.lines(&lines, Point::new(strip.centre().x, strip.min.y + height / 2.0), size, colours.text);
            canvas.text(hint, Point::new(strip.centre().x, strip.max.y - 20.0), 15.0, Align::Centre, colours.faint);
        });

        let frame_input = context.controls.frame_input();
        let goes_on = past > FADE && (frame_input.click.is_some() || frame_input.navs.contains(&Nav::Confirm));
        if frame_input.navs.contains(&Nav::Back) || context.controls.pressed(Action::Pause) {
            self.shots.clear();
        } else if goes_on || left <= 0.0 {
            self.shots.pop();
        }
        if self.shots.is_empty() { (self.then)(context) } else { Next::Stay }
    }
}
