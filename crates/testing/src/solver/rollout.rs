//! A rollout plays on from one archived state, and collects the novel states that it meets.

use std::collections::BTreeSet;

use rand_pcg::Pcg32;
use surefoot_controller::Character;
use surefoot_engine::scene::Button;
use surefoot_engine::scene::is_collected_key;
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::archive::{Archive, Candidate};
use super::buttons::ButtonSet;
use super::coverage::Coverage;
use super::facts::{Fact, FactKind};
use super::{Outcome, Problem, facts, feet, player};

/// Ticks between novelty checks while the player has footing. Lowering it misses fewer states, but computes facts more
/// often.
const NOVELTY_CHECK_INTERVAL: usize = 12;
/// A fall that turns into a rise of this many m/s, with no press of jump, is a bounce. Lowering it counts junk's bumps.
const BOUNCE_SPEED: f32 = 8.0;

pub(super) struct Rollout<'a> {
    pub problem: &'a Problem,
    archive: &'a Archive,
    pub sim: Simulation,
    pub rng: Pcg32,
    /// The rollout's position in the recorded input that is being fixed, while it follows that input.
    pub cursor: Option<usize>,
    /// The ticks spent in waiting for the level, which do not count as play.
    pub waited: usize,
    /// Whether the rollout has come to a new region since the search last looked.
    pub has_new_region: bool,
    /// Whether a spring or an enemy threw the player up in the last tick.
    pub has_bounced: bool,
    /// Whether the search has stopped coming nearer to the goal, so that simply heading there is unlikely to help.
    pub is_stuck: bool,
    /// The most ticks that the rollout may play.
    max_ticks: usize,
    seen: BTreeSet<Fact>,
    ticks_since_check: usize,
    report: Report,
}

#[derive(Default)]
pub(super) struct Report {
    pub buttons: Vec<ButtonSet>,
    pub has_won: bool,
    /// The novel states, each with the number of ticks of `buttons` that lead to it.
    pub candidates: Vec<(usize, Candidate)>,
    /// The least heuristic distance, where the feet were then, and the number of ticks that lead there.
    pub nearest: Option<(f32, Point, usize)>,
    pub coverage: Coverage,
}

impl<'a> Rollout<'a> {
    pub fn new(problem: &'a Problem, archive: &'a Archive, sim: Simulation, rng: Pcg32, max_ticks: usize) -> Self {
        Self {
            problem,
            archive,
            sim,
            rng,
            cursor: None,
            waited: 0,
            has_new_region: false,
            has_bounced: false,
            is_stuck: false,
            max_ticks,
            seen: BTreeSet::new(),
            ticks_since_check: 0,
            report: Report::default(),
        }
    }

    pub fn player(&self) -> &Character {
        player(&self.sim)
    }

    pub fn ticks(&self) -> usize {
        self.report.buttons.len()
    }

    /// The ticks of play since the rollout last met a novel state.
    pub fn ticks_without_novelty(&self) -> usize {
        self.ticks().saturating_sub(self.report.candidates.last().map_or(0, |(ticks, _)| *ticks) + self.waited)
    }

    /// Whether the search has yet to stand `at` a place.
    pub fn is_new_place(&self, at: Point) -> bool {
        let place = facts::place(&self.sim, self.problem, at);
        !self.seen.contains(&place) && self.archive.is_novel([place], self.sim.tick().0)
    }

    pub fn last(&self) -> ButtonSet {
        ButtonSet::held_in(&self.sim.progress.last_input)
    }

    /// Plays one tick. Returns `None` once the rollout is over.
    pub async fn press(&mut self, buttons: ButtonSet) -> Option<()> {
        let buttons = Some(buttons.with(Button::Retry, false)).filter(|_| self.ticks() < self.max_ticks)?;
        let (had_footing, was_falling) = (self.has_footing(), self.player().velocity().y < 0.0);
        let presses_jump = buttons.holds(Button::Jump) && !self.last().holds(Button::Jump);
        let room = self.problem.rooms.of(&self.sim);
        let outcome = self.problem.step(&mut self.sim, buttons).await;
        self.has_bounced = was_falling && !had_footing && !presses_jump && self.player().velocity().y > BOUNCE_SPEED;
        self.report.buttons.push(buttons);
        if self.problem.is_in_first_room(&self.sim) {
            self.report.coverage.record(&self.sim);
        }
        self.report.coverage.script_failure = self.sim.progress.script_log.failures().first().map(|it| it.1.clone());
        let scripts = &self.sim.stage.parts.scripts;
        for name in scripts.kept().keys().filter(|key| !is_collected_key(key)).chain(scripts.emitted()) {
            if !self.report.coverage.achievements.contains(name) {
                self.report.coverage.achievements.insert(name.clone());
            }
        }
        self.report.has_won = outcome == Outcome::Won;
        if outcome != Outcome::Ongoing {
            return None;
        }
        let distance = self.problem.rooms.distance(&self.sim, Vector::zeros());
        // What a macro action has planned means nothing in another room.
        if self.problem.rooms.of(&self.sim).index != room.index {
            let name = (!self.problem.is_in_first_room(&self.sim)).then(|| self.sim.scene.source.location.label());
            self.report.coverage.other_rooms.extend(name);
            self.check_novelty(distance);
            return None;
        }
        let (zones, size) = (&self.sim.stage.parts.zones, self.player().tuning().size);
        self.report.coverage.has_reached_goal |=
            room.heuristic.has_locks && zones.gap_to_goal(size, feet(&self.sim)) == 0.0;
        if (self.has_footing() || self.has_bounced) && self.report.nearest.is_none_or(|(min, ..)| distance < min) {
            self.report.nearest = Some((distance, feet(&self.sim), self.ticks()));
        }
        self.ticks_since_check += 1;
        let is_due = self.ticks_since_check >= NOVELTY_CHECK_INTERVAL || !had_footing;
        if self.has_bounced || (self.has_footing() && is_due) {
            self.check_novelty(distance);
        }
        Some(())
    }

    /// Whether the player is standing, climbing, swimming or wall sliding, and so has a choice of what to do next.
    pub fn has_footing(&self) -> bool {
        let player = self.player();
        player.is_grounded() || player.is_climbing() || player.is_wall_sliding() || player.is_swimming()
    }

    fn check_novelty(&mut self, distance: f32) {
        let facts = facts::of(&self.sim, self.problem);
        self.ticks_since_check = 0;
        if self.archive.is_novel(facts.iter().copied().filter(|fact| !self.seen.contains(fact)), self.sim.tick().0) {
            let region = facts.iter().copied().filter(|it| it.kind == FactKind::Region && !self.seen.contains(it));
            self.has_new_region |= self.archive.is_novel(region, self.sim.tick().0);
            self.seen.extend(&facts);
            self.report
                .candidates
                .push((self.ticks(), Candidate { sim: self.sim.clone(), facts, distance, cursor: self.cursor }));
        }
    }

    /// Holds `buttons` for `ticks` ticks, or until `is_done` is true.
    pub async fn hold(
        &mut self,
        buttons: ButtonSet,
        ticks: u32,
        mut is_done: impl FnMut(&Simulation) -> bool,
    ) -> Option<()> {
        for _ in 0..ticks {
            self.press(buttons).await?;
            if is_done(&self.sim) {
                break;
            }
        }
        Some(())
    }

    pub fn end(mut self) -> Report {
        if self.problem.is_in_first_room(&self.sim) {
            self.report.coverage.pickups = self.sim.stage.parts.zones.pickups_taken(&self.sim.progress).collect();
        }
        self.report
    }
}
