//! Saves a climb's score and replay, during the run as well as at its end.

use surefoot_draw::Language;
use surefoot_modes::hoard::Hoard;
use surefoot_modes::hoard::hud::Standing;

use super::replay;
use crate::Context;
use crate::saves::{Replay, ScoreRecord};
use crate::session::Session;

/// How the run so far compares with the best of the other runs on its board.
pub(super) fn standing(session: &Session, context: &Context) -> Standing {
    let score = Hoard::of(&session.sim).map_or(0, |hoard| u64::from(hoard.score()));
    let mut others =
        context.saves.scores.board(&session.scene.name).iter().filter(|it| Some(*it) != session.saved_score.as_ref());
    match others.next() {
        _ if !session.is_scored => Standing::NotScored,
        None => Standing::FirstClimb,
        Some(best) if score > best.score => Standing::NewBest,
        Some(best) => Standing::Behind(best.score),
    }
}

/// Puts the run on its board, in place of what it had there. Returns its place.
pub(super) fn save(session: &mut Session, context: &mut Context) -> Option<usize> {
    let (sim, hoard) = (&session.sim, Hoard::of(&session.sim)?);
    // A stored detail is in English, and is translated when it is shown.
    let record = ScoreRecord {
        score: hoard.score().into(),
        seed: sim.scene.seed,
        detail: hoard.height_text(&Language::default()),
    };
    let earlier = session.saved_score.replace(record.clone());
    let place = context.saves.scores.change(|all| all.update(&sim.scene.name, earlier.as_ref(), record))?;
    let replay = replay::of(sim, &session.timeline, hoard.score(), context.launch.build);
    context.saves.runs.change(|runs| runs.offer_replay(replay::slot_of(&sim.scene), replay));
    Some(place)
}

/// Saves a run in progress, if it has raised its board's best score.
pub(super) fn save_if_best(session: &mut Session, context: &mut Context) {
    let best = context.saves.scores.board(&session.scene.name).first().map_or(0, |best| best.score);
    if Hoard::of(&session.sim).is_some_and(|hoard| u64::from(hoard.score()) > best) {
        save(session, context);
    }
}

/// The replay of a board's best score. A replay of a lower score is not offered in its place.
pub(super) fn best_replay<'a>(board: &str, context: &'a Context) -> Option<&'a Replay> {
    let best = context.saves.scores.board(board).first()?.score;
    context.saves.runs.replay(board).filter(|replay| replay.score >= best)
}
