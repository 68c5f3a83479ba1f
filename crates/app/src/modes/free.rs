//! The screen that plays a scene with no goal.

use surefoot_draw::colour::CREAM;
use surefoot_draw::msg;
use surefoot_time::Seconds;

use crate::controls::Action;
use crate::screens::pause::{MenuOutcome, Pause};
use crate::screens::{Entry, Next, Opens, Screen, go_to, play};
use crate::session::Session;
use crate::{Context, menu};

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: msg("Playground"),
        about: msg("Every slope, move and machine, to try."),
        opens: Opens::Scene("playground.toml"),
    },
    Entry {
        name: msg("Junk yard"),
        about: msg("A hundred and fifty loose things, and a cat."),
        opens: Opens::Scene("yard.toml"),
    },
];

/// Recorded input restarts this long after its scene's duration.
const RESTART_DELAY: Seconds = Seconds(1.0);

const KEYS: &[(&[Action], &str)] = &[
    (&[Action::Left, Action::Right], msg("run")),
    (&[Action::Jump], msg("jump")),
    (&[Action::Down], msg("drop")),
    (&[Action::Restart], msg("restart")),
    (&[Action::Overlay], msg("sensors")),
    (&[Action::Workbench], msg("workbench")),
    (&[Action::Pause], msg("pause")),
];

struct FreePlay {
    session: Session,
    pause: Option<Pause>,
}

pub(super) fn rejoin(mut session: Session, context: &mut Context) -> Box<dyn Screen> {
    session.resume(context);
    context.sound.play_loop(session.scene.tune.clone());
    Box::new(FreePlay { session, pause: None })
}

impl FreePlay {
    fn restart(&self, context: &mut Context) -> Next {
        go_to(play(self.session.level().clone(), context), context)
    }

    fn draw_heading(&self, context: &mut Context) {
        let scene = &self.session.sim.scene;
        menu::draw_heading(context, &scene.name, 0.0);
        let opacity = crate::modes::level::ADVICE_TIME - self.session.sim.tick().end().0 as f32;
        context.canvas.banner(&context.language().get(&scene.about), 18.0, CREAM.faded(opacity));
        self.session.draw_pilot_remark(&mut context.canvas, msg("Recorded input is playing. Move to take over."));
    }
}

impl Screen for FreePlay {
    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn frame(&mut self, context: &mut Context) -> Next {
        if let Some(pause) = &mut self.pause {
            self.session.draw(context);
            match pause.frame(context) {
                Some(MenuOutcome::Restart) => return self.restart(context),
                Some(MenuOutcome::Leave(next)) => return next,
                Some(MenuOutcome::Resume) => {
                    self.pause = None;
                    self.session.resume(context);
                }
                None => {}
            }
            return Next::Stay;
        }
        self.session.advance(context);
        self.session.draw(context);
        self.draw_heading(context);
        menu::draw_keys(context, &self.session.hints(KEYS, context));
        self.pause = context.controls.wants_pause().then(Pause::default);
        let session = &self.session;
        let is_played_out = session.input_source.is_some()
            && session.level_time(session.sim.tick()) > session.level().duration + RESTART_DELAY;
        if is_played_out || context.controls.pressed(Action::Restart) { self.restart(context) } else { Next::Stay }
    }
}
