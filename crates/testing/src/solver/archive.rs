//! The search's archive: the states that first showed some fact, and the choice of which one to explore from next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use fnv::FnvHashMap;
use rand::RngExt;
use rand_pcg::Pcg32;
use surefoot_engine::sim::Simulation;
use surefoot_time::DT;

use super::buttons::ButtonSet;
use super::facts::{Fact, FactKind};

/// The bytes of memory for cached simulation states. Lowering it means that more states must be rebuilt by replaying
/// their inputs. Together with the next two limits, it keeps the search under 1 GiB at any budget.
const STATE_CACHE_BYTES: usize = 400 << 20;
/// The most entries in the archive. Raising it costs memory, and nothing new is archived once it is reached.
const MAX_ENTRIES: usize = 400_000;
/// The most facts that are remembered. Raising it costs memory, and nothing new is archived once it is reached.
const MAX_FACTS: usize = 3_000_000;
/// The number of entries that a cell keeps besides its earliest, since the level may be unwinnable from any one of
/// them. Raising it spreads the cell's picks more thinly.
const EXTRA_ENTRIES_PER_CELL: usize = 3;
/// A known place counts as novel again if it is reached more than this many ticks sooner. Lowering it finds faster
/// routes, but fills the archive with near duplicates.
const MIN_TICKS_SOONER: u64 = 24;

/// The metres from the goal that make a cell e times less likely to be picked, in a goal-directed queue and in an
/// undirected one. Lowering them makes the search greedier, and slower to find detours.
const DISTANCE_SCALES: [f32; 2] = [5.0, 50.0];
/// The metres that each second of play adds to a cell's distance in a goal-directed queue. Raising it favours cells
/// that are reached early over cells that are near the goal.
const METRES_PER_SECOND: f32 = 0.5;
/// A cell's cost rises by this much times the natural logarithm of its pick count. Raising it leaves a cell sooner.
const PICK_COST: f32 = 2.0;
/// The greatest random amount that is added to a cell's cost. Raising it makes the order more random.
const COST_NOISE: f32 = 0.7;
/// The probability of picking a cell's earliest entry rather than a random one. Raising it gives faster routes, but
/// less variety.
const EARLIEST_PROBABILITY: f64 = 0.4;

/// Each sub-goal that a cell has achieved takes this much off its cost. Raising it commits sooner to the first state that
/// achieved one, even if that state is a trap.
const SUBGOAL_BONUS: f32 = 3.0;
/// How many times more often places are picked while the search is making progress. Raising it neglects junk for longer.
const PLACE_BIAS: f32 = 4.0;

/// For each priority queue: its kind of fact, whether it is goal-directed, and its weight in a pick.
const QUEUES: [(FactKind, bool, f32); 7] = [
    (FactKind::Place, true, 0.34),
    (FactKind::Place, false, 0.11),
    (FactKind::Body, true, 0.14),
    (FactKind::Body, false, 0.08),
    (FactKind::Pair, true, 0.1),
    (FactKind::Pair, false, 0.06),
    (FactKind::Region, false, 0.5),
];

/// The queues that a pick may come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum QueueFilter {
    Goal,
    Anywhere,
    Either,
}

/// A state that a rollout offers to the archive, with its facts and its heuristic distance.
pub(super) struct Candidate {
    pub sim: Simulation,
    pub facts: Vec<Fact>,
    pub distance: f32,
    /// The state's position in the recorded input that is being fixed.
    pub cursor: Option<usize>,
}

struct Entry {
    parent: Option<usize>,
    /// The input that leads from the parent to this entry.
    buttons: Box<[ButtonSet]>,
    /// The cached state, unless it has been evicted.
    state: Option<Arc<Simulation>>,
    tick: u64,
    cursor: Option<usize>,
}

/// The entries that share one fact, which Go-Explore calls a cell. The first entry is the earliest.
struct Cell {
    entries: Vec<usize>,
    distance: f32,
    /// The sub-goals that its first state had achieved.
    achieved: usize,
}

/// The earliest tick at which a fact was seen, and the index of its cell if it has one.
#[derive(Clone, Copy)]
struct FactRecord {
    earliest: u64,
    cell: Option<u32>,
}

/// The start of a rollout, which is reached by playing `buttons` from `state`.
pub(super) struct Start {
    pub entry: usize,
    pub state: Arc<Simulation>,
    pub buttons: Vec<ButtonSet>,
    pub cursor: Option<usize>,
}

pub(super) struct Archive {
    entries: Vec<Entry>,
    cells: Vec<Cell>,
    /// This map is never iterated, so its order cannot affect the search.
    known: FnvHashMap<Fact, FactRecord>,
    /// Each item holds a cell's cost in thousandths, its index, and how often that queue has picked it.
    queues: [BinaryHeap<Reverse<(i64, u32, u32)>>; QUEUES.len()],
    /// The entries that have a cached state, oldest first.
    cached: VecDeque<usize>,
    /// The number of different [`FactKind::Place`] facts that have been seen.
    pub places: usize,
    /// The least heuristic distance of any entry, and that entry.
    pub nearest: (f32, usize),
    /// The most states that may be cached.
    cache_capacity: usize,
}

/// Estimates how many copies of `sim` fit in `bytes`. The result is at least 2.
pub(super) fn copies_in(bytes: usize, sim: &Simulation) -> usize {
    let physics = &sim.stage.world.physics;
    (bytes
        / (24_000
            + 2_500 * physics.colliders.len()
            + 1_500 * physics.contact_pairs().count()
            + 1_500 * physics.impulse_joints.len()))
    .max(2)
}

impl Archive {
    pub fn new(start: Candidate, rng: &mut Pcg32) -> Self {
        let cache_capacity = copies_in(STATE_CACHE_BYTES, &start.sim);
        let mut archive = Self {
            entries: Vec::new(),
            cells: Vec::new(),
            known: Default::default(),
            queues: Default::default(),
            cached: VecDeque::new(),
            places: 0,
            nearest: (f32::MAX, 0),
            cache_capacity,
        };
        archive.add(None, &[], start, rng);
        // The start state is never evicted, since every other state can be rebuilt from it.
        archive.cached.clear();
        archive
    }

    fn is_new(&self, fact: &Fact, tick: u64) -> bool {
        self.known
            .get(fact)
            .is_none_or(|known| fact.kind == FactKind::Place && tick + MIN_TICKS_SOONER < known.earliest)
    }

    pub fn is_novel(&self, facts: impl IntoIterator<Item = Fact>, tick: u64) -> bool {
        self.entries.len() < MAX_ENTRIES
            && self.known.len() < MAX_FACTS
            && facts.into_iter().any(|fact| self.is_new(&fact, tick))
    }

    /// Archives a state and returns its entry, or returns `None` if the state is not novel.
    pub fn add(
        &mut self,
        parent: Option<usize>,
        buttons: &[ButtonSet],
        candidate: Candidate,
        rng: &mut Pcg32,
    ) -> Option<usize> {
        let Candidate { sim, facts, distance, cursor } = candidate;
        let (tick, entry, achieved) = (sim.tick().0, self.entries.len(), super::subgoals::achieved(&sim));
        if !self.is_novel(facts.iter().copied(), tick) {
            return None;
        }
        self.cache_capacity = self.cache_capacity.min(copies_in(STATE_CACHE_BYTES, &sim));
        self.entries.push(Entry { parent, buttons: buttons.into(), state: None, tick, cursor });
        self.cache_state(entry, sim);
        self.nearest = if distance < self.nearest.0 { (distance, entry) } else { self.nearest };
        let mut kinds_with_cell = Vec::new();
        for fact in facts {
            let (is_new, mut cell) = (self.is_new(&fact, tick), self.known.get(&fact).and_then(|known| known.cell));
            if is_new && !kinds_with_cell.contains(&fact.kind) {
                self.places += usize::from(cell.is_none() && fact.kind == FactKind::Place);
                let (index, picks) = cell.map_or((self.cells.len() as u32, 0), |index| (index, 1));
                self.cells.extend(cell.is_none().then_some(Cell { entries: Vec::new(), distance, achieved }));
                self.cells[index as usize].entries.insert(0, entry);
                self.cells[index as usize].entries.truncate(1 + EXTRA_ENTRIES_PER_CELL);
                let queues =
                    (0..QUEUES.len()).filter(|&queue| QUEUES[queue].0 == fact.kind && (picks == 0 || QUEUES[queue].1));
                queues.for_each(|queue| self.enqueue(queue, index, picks, rng));
                kinds_with_cell.push(fact.kind);
                cell = Some(index);
            } else if let Some(Cell { entries, .. }) =
                cell.filter(|_| fact.kind == FactKind::Place).map(|it| &mut self.cells[it as usize])
            {
                entries.insert(1, entry);
                entries.truncate(1 + EXTRA_ENTRIES_PER_CELL);
            }
            self.known.extend(is_new.then_some((fact, FactRecord { earliest: tick, cell })));
        }
        Some(entry)
    }

    /// Caches an entry's state, and evicts the oldest states if the cache is full.
    pub fn cache_state(&mut self, entry: usize, sim: Simulation) {
        if self.entries[entry].state.replace(sim.into()).is_none() {
            self.cached.push_back(entry);
        }
        let excess = self.cached.len().saturating_sub(self.cache_capacity);
        self.cached.drain(..excess).for_each(|old| self.entries[old].state = None);
    }

    fn enqueue(&mut self, queue: usize, index: u32, picks: u32, rng: &mut Pcg32) {
        let cell = &self.cells[index as usize];
        let seconds = self.entries[cell.entries[0]].tick as f32 * DT;
        let distance_cost = if QUEUES[queue].1 {
            (cell.distance + seconds * METRES_PER_SECOND) / DISTANCE_SCALES[0]
        } else {
            cell.distance / DISTANCE_SCALES[1]
        };
        let cost = PICK_COST * libm::logf(1.0 + picks as f32) + distance_cost - SUBGOAL_BONUS * cell.achieved as f32
            + rng.random_range(0.0..COST_NOISE);
        self.queues[queue].push(Reverse(((cost * 1e3) as i64, index, picks)));
    }

    pub fn pick(&mut self, filter: QueueFilter, rng: &mut Pcg32) -> Start {
        let weight = |queue: usize| {
            if self.queues[queue].is_empty()
                || filter == if QUEUES[queue].1 { QueueFilter::Anywhere } else { QueueFilter::Goal }
            {
                0.0
            } else {
                QUEUES[queue].2
                    * if filter == QueueFilter::Goal && QUEUES[queue].0 == FactKind::Place { PLACE_BIAS } else { 1.0 }
            }
        };
        let mut roll = rng.random_range(0.0..(0..QUEUES.len()).map(weight).sum());
        let queue = (0..QUEUES.len()).find(|&queue| (roll -= weight(queue), roll < 0.0).1).unwrap_or(1);
        let (cell, picks) = self.queues[queue].pop().map_or((0, 0), |Reverse((_, cell, picks))| (cell, picks));
        self.enqueue(queue, cell, picks + 1, rng);
        let entries = &self.cells[cell as usize].entries;
        self.start_at(
            entries[if rng.random_bool(EARLIEST_PROBABILITY) {
                0
            } else {
                rng.random_range(0..entries.len() as u32) as usize
            }],
        )
    }

    fn ancestors(&self, entry: usize) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(&self.entries[entry]), |it| it.parent.map(|parent| &self.entries[parent]))
    }

    pub fn start_at(&self, entry: usize) -> Start {
        let state = self.ancestors(entry).find_map(|it| it.state.clone()).expect("the start is always cached");
        Start {
            entry,
            state,
            buttons: joined(self.ancestors(entry).take_while(|it| it.state.is_none())),
            cursor: self.entries[entry].cursor,
        }
    }

    /// The last entry on the way to `entry` that is reached within `ticks` of the start.
    pub fn ancestor_within(&self, entry: usize, ticks: u64) -> usize {
        let mut way = std::iter::successors(Some(entry), |&it| self.entries[it].parent);
        way.find(|&it| self.entries[it].tick <= self.entries[0].tick + ticks).unwrap_or(0)
    }

    pub fn route_to(&self, entry: usize) -> Vec<ButtonSet> {
        joined(self.ancestors(entry))
    }

    /// The entries whose states are still cached.
    pub fn states(&self) -> impl Iterator<Item = (usize, &Simulation)> {
        self.entries.iter().enumerate().filter_map(|(index, entry)| Some((index, &**entry.state.as_ref()?)))
    }
}

fn joined<'a>(latest_first: impl Iterator<Item = &'a Entry>) -> Vec<ButtonSet> {
    Vec::from_iter(latest_first).into_iter().rev().flat_map(|entry| entry.buttons.iter().copied()).collect()
}
