//! The main loop of Go-Explore: picks archived states, plays on from each at random, and archives what is novel.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::archive::{Archive, Candidate, QueueFilter, Start, copies_in};
use super::buttons::ButtonSet;
use super::coverage::Coverage;
use super::macro_action::MAX_WAIT_TICKS;
use super::rollout::{Report, Rollout};
use super::{Executor, Problem, Trajectory, facts};

/// The number of rollouts in a round. Larger rounds use more cores, but a rollout cannot build on what others in its
/// round find, so rounds are small while the search is making progress.
const ROUND_SIZE: std::ops::RangeInclusive<usize> = 1..=32;
/// The ticks of random play after which a rollout starts no new macro action. Raising it explores further from each
/// state, but picks fewer states.
const ROLLOUT_TICKS: usize = 190;
/// The ticks of play that a rollout gets after it has come nearer to the goal than any other. Raising it commits to it.
const LEADER_TICKS: usize = 300;
/// The ticks at which a rollout is cut off. It has room to wait for a lift and ride it.
const MAX_ROLLOUT_TICKS: usize = 900 + 2 * MAX_WAIT_TICKS as usize;
/// The bytes of memory for the states that one round may hold. Lowering it makes rounds smaller on large levels.
const ROUND_BYTES: usize = 200 << 20;
/// Exploring ends after this many ticks in which the coverage barely grows. Raising it gives a more complete map,
/// later.
const EXPLORE_TIMEOUT: u64 = 150_000;
/// The number of rounds after which each round gains one more rollout. Raising it keeps rounds small, and cores idle,
/// for longer.
const ROUNDS_PER_SIZE: usize = 10;

/// The time scales of the first replays when fixing recorded input: its own speed, and then a little slower, as a lower
/// run speed needs. Each costs one whole replay.
const OPENING_TIME_SCALES: [f32; 2] = [1.0, 1.05];
/// The number of rollouts in a round that follows progress, or that comes early in fixing recorded input. Raising it
/// spends more ticks before any result is built on.
const FIRST_ROUND_SIZE: usize = 2;
/// The number of rounds for which fixing picks only from the goal-directed queues. Raising it delays fixes that need a
/// detour.
const GREEDY_ROUNDS: usize = 12;
/// The probability that a rollout resumes the recorded input, where it can. Raising it leaves less of the budget for
/// random play.
const REPLAY_PROBABILITY: f32 = 0.4;
/// The probability that a replay shifts each change of buttons. Raising it tries more timings, but breaks more of the
/// presses that worked.
const JITTER_PROBABILITY: f32 = 0.15;
/// The time scales from which a replay picks one at random.
const TIME_SCALES: [f32; 4] = [1.0, 1.05, 0.95, 1.025];

/// The metres by which a rollout or a round must beat the least distance so far to count as progress.
const MIN_PROGRESS: f32 = 1.0;
/// After this many rounds with no progress, rollouts seldom just head for the goal. Raising it delays puzzles.
const STUCK_ROUNDS: usize = 8;
/// A rollout ends after this many ticks of play in which it met nothing novel. Lowering it makes it harder to cross
/// known ground in one go.
const MAX_TICKS_WITHOUT_NOVELTY: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    Solved,
    /// Until it is solved, or has come no nearer to the goal in this many ticks.
    Stalled(u64),
    Explored,
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    pub archive: Archive,
    rng: Pcg32,
    /// The recorded input that is being fixed. It is empty in a fresh search.
    recorded: Vec<ButtonSet>,
    /// Winning routes through the same level, which a rollout may join.
    known: &'a [Trajectory],
    /// The value of `ticks` when the player last came to a new place, or to an old one with other switches on.
    pub last_discovery: u64,
    rounds: usize,
    /// The rounds since the search last came nearer to the goal.
    stalled_rounds: usize,
    max_round_size: usize,
    pub ticks: u64,
    pub route: Option<Vec<ButtonSet>>,
    pub coverage: Coverage,
}

struct Job {
    start: Start,
    seed: u64,
    max_ticks: usize,
    /// The time scale and the jitter probability, if the rollout starts by replaying the recorded input.
    replay: Option<(f32, f32)>,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, from: &Simulation, seed: u64) -> Self {
        let (mut rng, distance) = (Pcg32::seed_from_u64(seed), problem.rooms.distance(from, Vector::zeros()));
        let archive = Archive::new(
            Candidate { sim: from.clone(), facts: facts::of(from, problem), distance, cursor: Some(0) },
            &mut rng,
        );
        let max_round_size = (copies_in(ROUND_BYTES, from) / 20).clamp(2, *ROUND_SIZE.end());
        let coverage = Coverage { nearest: Some((distance, super::feet(from))), ..Coverage::default() };
        Self {
            problem,
            archive,
            rng,
            recorded: Vec::new(),
            known: &[],
            last_discovery: 0,
            rounds: 0,
            stalled_rounds: 0,
            max_round_size,
            ticks: 0,
            route: None,
            coverage,
        }
    }

    pub fn with_recorded_input(self, recorded: Vec<ButtonSet>) -> Self {
        Self { recorded, ..self }
    }

    pub fn with_known_routes(self, known: &'a [Trajectory]) -> Self {
        Self { known, ..self }
    }

    /// Searches until `until` is met, or until this search has simulated `budget` ticks in all.
    pub async fn run(&mut self, budget: u64, until: Until, executor: &Executor) {
        let (mut last_growth, mut last_progress) = (self.ticks, self.ticks);
        while self.ticks < budget && !executor.is_stopped() && self.coverage.script_failure.is_none() {
            match until {
                Until::Solved | Until::Stalled(_) if self.route.is_some() => return,
                Until::Stalled(patience) if self.ticks - last_progress > patience => return,
                Until::Explored if self.ticks - last_growth > EXPLORE_TIMEOUT => return,
                _ => {}
            }
            let (least, known_places) = (self.least_distance(), self.archive.places);
            let (jobs, places) = (self.plan_round(budget - self.ticks, until), self.coverage.visited.len());
            for (entry, replayed, rebuilt, report) in executor.each(jobs, async |job| self.play(job).await).await {
                let ticks = (replayed + report.buttons.len()) as u64;
                // Rounds are planned with no regard to the budget, so that a larger budget only extends the same search.
                if self.ticks + ticks > budget {
                    self.ticks = budget;
                    return;
                }
                self.ticks += ticks;
                executor.count(ticks, &report.coverage.visited);
                rebuilt.into_iter().for_each(|sim| self.archive.cache_state(entry, sim));
                self.merge_report(entry, report);
            }
            last_growth = if self.coverage.visited.len() > places + places / 500 { self.ticks } else { last_growth };
            self.last_discovery = if self.archive.places > known_places { self.ticks } else { self.last_discovery };
            self.rounds += 1;
            self.stalled_rounds =
                if self.least_distance() < least - MIN_PROGRESS { 0 } else { self.stalled_rounds + 1 };
            last_progress = if self.stalled_rounds == 0 { self.ticks } else { last_progress };
        }
    }

    /// The state of an archived entry. Rebuilding it counts as ticks of the search.
    pub async fn state_of(&mut self, entry: usize) -> Simulation {
        let Start { state, buttons, .. } = self.archive.start_at(entry);
        let mut sim = Simulation::clone(&state);
        for &buttons in &buttons {
            self.problem.step(&mut sim, buttons).await;
        }
        self.ticks += buttons.len() as u64;
        sim
    }

    /// Takes over the results of `other`, which started from this search's `entry`: its route, or else its nearest
    /// state.
    pub async fn adopt(&mut self, entry: usize, mut other: Search<'_>) {
        let (prefix, (distance, nearest)) = (self.archive.route_to(entry), other.archive.nearest);
        if let Some(rest) = other.route.take() {
            self.route = Some([prefix, rest].concat());
        } else if other.coverage.script_failure.is_some() {
            self.coverage.nearest_route = [&prefix[..], &other.coverage.nearest_route].concat();
        } else if distance < self.least_distance() - MIN_PROGRESS {
            let (sim, buttons) = (other.state_of(nearest).await, other.archive.route_to(nearest));
            self.coverage.nearest = Some((distance, super::feet(&sim)));
            self.coverage.nearest_route = [&prefix[..], &buttons].concat();
            let candidate = Candidate { facts: facts::of(&sim, self.problem), sim, distance, cursor: None };
            self.archive.add(Some(entry), &buttons, candidate, &mut self.rng);
            self.stalled_rounds = 0;
        }
        self.ticks += other.ticks;
        self.coverage.merge(&other.coverage);
    }

    pub fn least_distance(&self) -> f32 {
        self.coverage.nearest.map_or(f32::MAX, |(distance, _)| distance)
    }

    fn plan_round(&mut self, ticks_left: u64, until: Until) -> Vec<Job> {
        let is_fixing = !self.recorded.is_empty();
        let is_opening = is_fixing && self.rounds < OPENING_TIME_SCALES.len();
        let size = if is_opening {
            1
        } else {
            let growth = if is_fixing { 2 * self.rounds } else { self.stalled_rounds } / ROUNDS_PER_SIZE;
            growth + if is_fixing || self.stalled_rounds == 0 { FIRST_ROUND_SIZE } else { *ROUND_SIZE.start() }
        };
        let filter = match until {
            Until::Explored => QueueFilter::Anywhere,
            _ if is_fixing && self.rounds < GREEDY_ROUNDS => QueueFilter::Goal,
            _ if self.stalled_rounds == 0 => QueueFilter::Goal,
            _ => QueueFilter::Either,
        };
        let mut jobs = Vec::new();
        while jobs.len() < size.min(self.max_round_size) {
            let start = if is_opening { self.archive.start_at(0) } else { self.archive.pick(filter, &mut self.rng) };
            let replays = is_fixing && start.cursor.is_some() && self.rng.random::<f32>() < REPLAY_PROBABILITY;
            let replay = match is_opening {
                true => Some((OPENING_TIME_SCALES[self.rounds], 0.0)),
                false => replays.then(|| (TIME_SCALES[self.rng.random_range(0..4u32) as usize], JITTER_PROBABILITY)),
            };
            let wanted = start.buttons.len() + MAX_ROLLOUT_TICKS + replay.map_or(0, |_| self.recorded.len());
            let max_ticks = (wanted as u64).min(ticks_left);
            jobs.push(Job { start, seed: self.rng.random(), max_ticks: max_ticks as usize, replay });
        }
        jobs
    }

    /// Runs one rollout. Returns its start entry, the ticks spent on rebuilding that entry's state, the state if it was
    /// rebuilt, and the rollout's report.
    async fn play(&self, Job { start, seed, max_ticks, replay }: Job) -> (usize, usize, Option<Simulation>, Report) {
        let (mut sim, replayed) = (Simulation::clone(&start.state), start.buttons.len().min(max_ticks));
        for &buttons in &start.buttons[..replayed] {
            self.problem.step(&mut sim, buttons).await;
        }
        let rebuilt = (replayed > 0 && replayed == start.buttons.len()).then(|| sim.clone());
        let mut rollout =
            Rollout::new(self.problem, &self.archive, sim, Pcg32::seed_from_u64(seed), max_ticks - replayed);
        rollout.is_stuck = self.stalled_rounds > STUCK_ROUNDS;
        let mut is_going = match replay.zip(start.cursor) {
            Some(((time_scale, jitter), cursor)) => {
                rollout.replay_recorded(&self.recorded, cursor, time_scale, jitter).await.is_some()
            }
            None => true,
        };
        let mut least = self.least_distance();
        let mut end = rollout.ticks() + ROLLOUT_TICKS;
        while is_going && rollout.ticks() < end + rollout.waited.min(MAX_WAIT_TICKS as usize) {
            is_going = rollout.join_or_play(self.known).await.is_some();
            if rollout.ticks_without_novelty() > MAX_TICKS_WITHOUT_NOVELTY {
                break;
            }
            // A rollout goes on if it has come to a new region, or is ahead of all the others.
            if std::mem::take(&mut rollout.has_new_region) {
                end = end.max(rollout.ticks() + ROLLOUT_TICKS);
            }
            let distance = self.problem.rooms.distance(&rollout.sim, Vector::zeros());
            if distance < least - MIN_PROGRESS {
                (least, end, rollout.is_stuck) = (distance, rollout.ticks() + LEADER_TICKS, false);
            }
        }
        (start.entry, replayed, rebuilt, rollout.end())
    }

    fn merge_report(&mut self, entry: usize, Report { buttons, has_won, candidates, nearest, coverage }: Report) {
        let route = |archive: &Archive, length: usize| [archive.route_to(entry), buttons[..length].into()].concat();
        if has_won && self.route.is_none() {
            self.route = Some(route(&self.archive, buttons.len()));
        }
        if let Some((distance, at, length)) =
            nearest.filter(|it| self.coverage.nearest.is_none_or(|(min, _)| it.0 < min))
        {
            (self.coverage.nearest, self.coverage.nearest_route) = (Some((distance, at)), route(&self.archive, length));
        }
        if coverage.script_failure.is_some() && self.coverage.script_failure.is_none() {
            (self.coverage.nearest, self.coverage.nearest_route) =
                (Some((f32::MIN, Point::origin())), route(&self.archive, buttons.len()));
        }
        self.coverage.merge(&coverage);
        let (mut parent, mut from) = (entry, 0);
        for (to, candidate) in candidates {
            if let Some(added) = self.archive.add(Some(parent), &buttons[from..to], candidate, &mut self.rng) {
                (parent, from) = (added, to);
            }
        }
    }
}
