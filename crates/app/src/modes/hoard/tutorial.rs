//! Hoard's tutorial. It shows one hint at a time, when it is useful, until the player has done what it says.

use surefoot_draw::colour::{CREAM, INK};
use surefoot_draw::{Area, font, msg, tr};
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::{Actor, Simulation};
use surefoot_engine::view::character_sprite::CharacterSkin;
use surefoot_modes::hoard::{Dig, Hoard, HoardEvent, LootKind};
use surefoot_physics::{Point, Vector};

use crate::controls::{Action, touch};
use crate::{Context, menu};

/// Metres from the start at which the player has learnt to run. Lowering it lets a shove dismiss the hint.
const MIN_RUN_DISTANCE: f32 = 2.0;

/// Seconds into a run after which only the escape and super jump hints are shown. Raising it nags for longer.
const TUTORIAL_DURATION: f64 = 40.0;

/// On a screen with a shorter side than this, in points, a hint at the bottom would cover the player.
const MIN_SCREEN_FOR_LOW_HINTS: f32 = 640.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hint {
    Run,
    Jump,
    Girder,
    Trophy,
    SuperJump,
    Streak,
    Grab,
    DigOut,
    BlastOut,
}

/// What the player has done so far. It outlasts a retry.
#[derive(Clone, Debug, Default)]
pub(super) struct Tutorial {
    has_run: bool,
    has_jumped: bool,
    has_super_jumped: bool,
    has_had_streak: bool,
    has_grabbed: bool,
}

impl Tutorial {
    pub fn follow(&mut self, sim: &Simulation, events: &[Event]) {
        let did = |kind: EventKind| events.iter().any(|event| event.kind == kind && event.is_players());
        self.has_run |=
            sim.player().is_some_and(|player| (player.character.feet().x - player.start.x).abs() > MIN_RUN_DISTANCE);
        self.has_jumped |= events.iter().any(|event| event.kind.is_jump() && event.is_players());
        self.has_super_jumped |= did(EventKind::own(HoardEvent::SuperJump));
        self.has_grabbed |= sim.player().is_some_and(|player| player.character.held().is_some());
        self.has_had_streak |= Hoard::of(sim).is_some_and(|hoard| hoard.treasure.multiplier() > 2);
    }

    fn hint(&self, sim: &Simulation) -> Option<Hint> {
        let hoard = Hoard::of(sim).filter(|_| sim.player().is_some())?;
        let (is_charged, is_counting) = (hoard.super_jumps > 0, hoard.trap.countdown.is_some());
        let is_early = sim.tick().end().0 < TUTORIAL_DURATION;
        let is_new = is_early && !self.has_super_jumped;
        let is_in_the_way = sim.player().is_some_and(|it| Dig::start(&sim.stage.world, &it.character, false).is_some());
        let hints = [
            (Hint::BlastOut, is_counting && is_charged),
            (Hint::DigOut, is_counting),
            (Hint::SuperJump, is_charged && !self.has_super_jumped),
            (Hint::Run, is_early && !self.has_run),
            (Hint::Girder, is_new && hoard.rain.falls.iter().any(|fall| fall.kind.stuns())),
            (Hint::Jump, is_early && !self.has_jumped),
            (Hint::Grab, is_early && is_in_the_way && !self.has_grabbed),
            (Hint::Trophy, is_new && hoard.treasure.loot.iter().any(|loot| loot.kind == LootKind::Trophy)),
            (Hint::Streak, is_early && !self.has_had_streak && hoard.treasure.streak > 1),
        ];
        hints.into_iter().find(|(_, applies)| *applies).map(|(hint, _)| hint)
    }

    pub fn draw(&self, context: &mut Context, sim: &Simulation) {
        const RUN: (&[Action], &str) = (&[Action::Left, Action::Right], msg("run"));
        const PAUSE: (&[Action], &str) = (&[Action::Pause], msg("pause"));
        const GRAB: (&[Action], &str) = (&[Action::Grab], msg("grab, and again to throw"));
        const SUPER_JUMP: &[(&[Action], &str)] =
            &[(&[Action::Down], msg("held, then")), (&[Action::Jump], msg("super jump"))];
        let is_cat = |actor: &Actor| {
            !actor.is_player()
                && CharacterSkin::of(actor) == CharacterSkin::Cat
                && sim.scene.art.sheet(&actor.name).is_none()
        };
        let (text, keys): (&str, &[(&[Action], &str)]) = match self.hint(sim) {
            None => return,
            Some(Hint::Run) if sim.stage.actors.iter().any(is_cat) => {
                (msg("Follow the cat to the loot"), &[RUN, PAUSE])
            }
            Some(Hint::Run) => (msg("Collect the loot"), &[RUN, PAUSE]),
            Some(Hint::Jump) => {
                (msg("Stay on top of the junk"), &[(&[Action::Jump], msg("jump, and hold to go higher"))])
            }
            Some(Hint::Girder) => (msg("Girders stun: keep out of the red light"), &[]),
            Some(Hint::Trophy) => (msg("A trophy charges a super jump"), &[]),
            Some(Hint::SuperJump) => (msg("A super jump smashes through anything above you"), SUPER_JUMP),
            Some(Hint::Streak) => (msg("Let no loot fade, and it is worth more and more"), &[]),
            Some(Hint::Grab) => (msg("Light junk can be carried and thrown"), &[GRAB]),
            Some(Hint::DigOut) if sim.player().is_some_and(|it| it.character.tuning().grab) => {
                (msg("Dig out before the count ends!"), &[RUN, GRAB])
            }
            Some(Hint::DigOut) => (msg("Get out before the count ends!"), &[RUN, (&[Action::Jump], msg("jump"))]),
            Some(Hint::BlastOut) => (msg("Blast your way out!"), SUPER_JUMP),
        };
        let mut text = context.language().get(text);
        if context.controls.uses_touch() && keys == SUPER_JUMP {
            text =
                format!("{text}\n{}", tr!(context, "Tap {button}", button = context.language().get(touch::SUPER_JUMP)));
        }
        let taken = menu::draw_keys(context, keys);
        if (context.canvas.size / context.canvas.point_size()).min() < MIN_SCREEN_FOR_LOW_HINTS {
            return context.canvas.banner(&text, 20.0, CREAM);
        }
        context.canvas.in_points(|canvas| {
            let size = 24.0;
            let lines = canvas.font.wrap(&text, size, canvas.size.x - 48.0);
            let extent = Vector::new(
                canvas.font.widest(&lines, size) + 24.0,
                lines.len() as f32 * size * font::LINE_HEIGHT + 6.0,
            );
            let plate =
                Area::around(Point::new(canvas.size.x / 2.0, canvas.size.y - taken - 4.0 - extent.y / 2.0), extent);
            canvas.panel(plate, INK.faded(0.7));
            canvas.lines(&lines, plate.centre(), size, CREAM);
        });
    }
}

#[cfg(test)]
mod tests {
    use surefoot_engine::scene::Scene;
    use surefoot_engine::sim::Run;
    use surefoot_modes::LOADER;

    use super::*;

    #[test]
    fn the_first_half_minute_teaches_running_jumping_and_the_super_jump_in_that_order() {
        let scene = LOADER.load(crate::test_files().built_in("hoard.toml")).unwrap();
        let mut run =
            Run::new(Scene { autoplay: true, duration: surefoot_time::Seconds(30.0), ..scene }.into()).unwrap();
        let (mut tutorial, mut shown) = (Tutorial::default(), Vec::new());
        while let Some(events) = run.advance() {
            tutorial.follow(&run.sim, &events);
            shown.extend(
                tutorial.hint(&run.sim).filter(|hint| matches!(hint, Hint::Run | Hint::Jump | Hint::SuperJump)),
            );
        }
        shown.dedup();
        assert_eq!(shown, [Hint::Run, Hint::Jump, Hint::SuperJump]);
        assert!(tutorial.has_super_jumped);
    }
}
