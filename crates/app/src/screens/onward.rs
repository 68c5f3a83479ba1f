//! What a level's results lead on to, whatever the level's mode.

use surefoot_draw::msg;
use surefoot_engine::scene::Arrival;
use surefoot_files::Location;

use super::pause::Pause;
use super::{Next, credits, cutscene, go_to, levels};
use crate::saves::{Assistance, LevelRecord};
use crate::session::{Purpose, Session};
use crate::{Context, Owner};

#[derive(Clone)]
pub(crate) enum Onward {
    Level(Location, Arrival),
    /// The game's ending, and then its credits.
    Ending,
    AllLevels,
}

/// Whether the session is a level of a designer's game.
pub(crate) fn is_in_game(session: &Session, context: &Context) -> bool {
    context.launch.owner != Owner::Surefoot && session.purpose == Purpose::Game
}

/// Records that a level of a game has been played to its end, in a mode that keeps a score and not a time.
pub(crate) fn finish_scored_level(session: &Session, context: &mut Context) {
    if is_in_game(session, context) && session.input_source.is_none() {
        let (name, seconds) = (context.game.record_name(session.level()), session.sim.tick().end().0);
        let assistance = if session.is_scored { Assistance::Unassisted } else { Assistance::Assisted };
        context
            .saves
            .scores
            .change(|scores| scores.finish_level(&name, LevelRecord { seconds, pickups: 0 }, assistance));
        levels::save_place(levels::after(session, context).as_ref(), context);
    }
}

/// Adds a row that skips the level to its pause menu, if another level follows.
pub(crate) fn with_skip(pause: Pause, session: &Session, context: &Context) -> Pause {
    let Some(next) = levels::after(session, context) else { return pause };
    let (name, arrival, is_saved) =
        (context.game.record_name(session.level()), session.next_arrival(), session.is_saved(context));
    pause.with_exit_row(msg("Skip this level"), None, move |context| {
        context.saves.scores.change(|scores| scores.skip_level(&name));
        is_saved.then(|| levels::save_place(Some(&next), context));
        go_to(levels::open(&next, arrival.clone(), context), context)
    })
}

impl Onward {
    /// The next level or the ending, if the game has one after this session.
    pub fn after(session: &Session, context: &Context) -> Option<Self> {
        let game = &context.game;
        let is_listed = game.lists(&session.scene) || game.lists(session.level());
        let ending = (is_listed && !(game.ending.is_empty() && game.look.credits.is_empty())).then_some(Self::Ending);
        levels::after(session, context).map(|next| Self::Level(next, session.next_arrival())).or(ending)
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Level(..) => msg("Next level"),
            Self::Ending => msg("The ending"),
            Self::AllLevels => msg("All levels"),
        }
    }

    pub fn go(&self, context: &mut Context) -> Next {
        match self {
            Self::Level(next, arrival) => go_to(levels::open(next, arrival.clone(), context), context),
            Self::Ending => cutscene::play(&context.game.clone().ending, context, |context| {
                Next::Open(if context.game.look.credits.is_empty() {
                    levels::menu(context)
                } else {
                    credits::open(context)
                })
            }),
            Self::AllLevels => Next::Open(levels::menu(context)),
        }
    }
}
