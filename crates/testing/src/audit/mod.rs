//! Scores every grounding rule on the same generated situations.
//!
//! Each situation is played once for each rule. Every few ticks the simulation is copied and jump is pressed in the
//! copy, so that each press is a real one and none disturbs the next. An oracle that is independent of the rule says
//! whether the press should have jumped.

mod moves;
mod must_jump;
mod must_not_jump;
mod oracle;
mod situation;

use std::sync::Arc;

use oracle::{Observation, Oracle, verdict};
use rayon::prelude::*;
use situation::Situation;
use strum::VariantArray;
use surefoot_controller::{Grounding, RulePart};
use surefoot_engine::scene::Button;
use surefoot_engine::sim::{Run, Simulation, Stage, player_of};
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;
use surefoot_time::{Seconds, Tick};

/// Ticks from one trial press to the next. Lowering it judges more presses, and makes the audit slower.
const PRESS_SPACING: u64 = 3;

/// The number of situations of each kind in a full audit. Raising it finds rarer misses, and takes longer in
/// proportion.
pub const FULL_ROUNDS: u32 = 160;

/// The greatest fraction of its presses that a full audit may leave unjudged without failing. Raising it lets an audit
/// pass on less evidence.
pub const MAX_UNJUDGED: f64 = 0.06;

/// A named generator of situations.
pub struct SituationKind {
    pub name: &'static str,
    build: fn(&mut Situation) -> Oracle,
}

const fn kind(name: &'static str, build: fn(&mut Situation) -> Oracle) -> SituationKind {
    SituationKind { name, build }
}

pub const KINDS: &[SituationKind] = &[
    kind("slope", must_jump::slope),
    kind("lift", must_jump::lift),
    kind("ledge", must_jump::ledge),
    kind("seesaw", must_jump::seesaw),
    kind("bridge", must_jump::bridge),
    kind("wedge", must_jump::wedge),
    kind("pile", must_jump::pile),
    kind("moving-pile", must_jump::moving_pile),
    kind("floating-pile", must_jump::floating_pile),
    kind("jostled", must_jump::jostled),
    kind("uneven", must_jump::uneven),
    kind("bump", must_jump::bump),
    kind("bump-on-edge", must_jump::bump_on_edge),
    kind("apex", must_not_jump::apex),
    kind("edge", must_not_jump::edge),
    kind("wall", must_not_jump::wall),
    kind("steep", must_not_jump::steep),
    kind("ceiling", must_not_jump::ceiling),
    kind("falling-junk", must_not_jump::falling_junk),
    kind("coyote", must_not_jump::coyote),
    kind("one-way", must_not_jump::one_way),
    kind("wall-jump", moves::wall_jump),
    kind("air-jump", moves::air_jump),
    kind("dash", moves::dash),
    kind("ladder", moves::ladder),
    kind("carry", moves::carry),
];

/// A press that a rule got wrong.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    pub round: u32,
    pub tick: Tick,
    pub should_jump: bool,
}

/// One rule's results on one kind of situation.
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub judged: u64,
    pub not_judged: u64,
    pub misses: Vec<Miss>,
}

impl Score {
    pub fn wrong_jumps(&self) -> usize {
        self.misses.iter().filter(|miss| !miss.should_jump).count()
    }

    pub fn wrong_refusals(&self) -> usize {
        self.misses.len() - self.wrong_jumps()
    }

    pub fn unjudged_fraction(&self) -> f64 {
        self.not_judged as f64 / (self.judged + self.not_judged).max(1) as f64
    }

    pub fn total<'a>(scores: impl IntoIterator<Item = &'a Self>) -> Self {
        scores.into_iter().fold(Self::default(), |mut total, score| {
            total.judged += score.judged;
            total.not_judged += score.not_judged;
            total.misses.extend(&score.misses);
            total
        })
    }
}

/// A grounding rule, either complete or with one ingredient removed for an ablation test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub grounding: Grounding,
    pub without: Option<RulePart>,
}

impl Rule {
    /// Every complete rule, and then the default rule without each of its ingredients.
    pub fn all() -> impl Iterator<Item = Self> {
        let parts = RulePart::VARIANTS.iter().map(|&part| Self { grounding: Grounding::Surefoot, without: Some(part) });
        Grounding::ALL.iter().map(|&grounding| Self { grounding, without: None }).chain(parts)
    }

    /// The name of the removed ingredient if there is one, or else the name of the rule.
    pub fn name(self) -> &'static str {
        self.without.map_or(self.grounding.name(), Into::into)
    }
}

pub struct Audit {
    pub seed: u64,
    pub rounds: u32,
    pub rules: Vec<Rule>,
    pub kinds: Vec<&'static SituationKind>,
}

impl Audit {
    /// Returns the scores, indexed by rule and then by kind. `progress` is called once for each situation.
    pub fn run(&self, progress: impl Fn() + Sync) -> Result<Vec<Vec<Score>>, SceneError> {
        let situations: Vec<(u32, &SituationKind)> =
            (0..self.rounds).flat_map(|round| self.kinds.iter().map(move |kind| (round, *kind))).collect();
        let played = situations.par_iter().map(|&(round, kind)| self.play(kind, round).inspect(|_| progress()));
        let played: Vec<Vec<Score>> = played.collect::<Result<_, _>>()?;
        let score = |rule: usize, kind: usize| {
            Score::total(played.iter().skip(kind).step_by(self.kinds.len()).map(|scores| &scores[rule]))
        };
        Ok((0..self.rules.len()).map(|rule| (0..self.kinds.len()).map(|kind| score(rule, kind)).collect()).collect())
    }

    fn situation(&self, kind: &SituationKind, round: u32) -> (Situation, Oracle) {
        let mut situation = Situation::new(self.seed, kind.name, round);
        let oracle = (kind.build)(&mut situation);
        (situation, oracle)
    }

    fn play(&self, kind: &SituationKind, round: u32) -> Result<Vec<Score>, SceneError> {
        let (situation, oracle) = self.situation(kind, round);
        let mut start = Run::new(Arc::new(LOADER.parse_text(&situation.text(Grounding::Surefoot))?))?;
        // Nothing is pressed while a pile settles, so all rules can share one simulation of the warm-up.
        while start.sim.tick() < situation.warm_up.last_tick() && start.advance().is_some() {}
        let buffer = Seconds(situation.jump_buffer.into());
        Ok(self
            .rules
            .iter()
            .map(|&rule| score(under_rule(start.clone(), rule), rule, &oracle, round, buffer))
            .collect())
    }

    /// The text of a scenario that replays `miss`, and fails for as long as `rule` gets that press wrong.
    pub fn scene_of(&self, rule: Grounding, kind: &SituationKind, miss: Miss) -> String {
        let (situation, _) = self.situation(kind, miss.round);
        let (time, verb) = (miss.tick.start().0, if miss.should_jump { "refuses" } else { "allows" });
        format!(
            "name = \"Audit: {kind}\"\nabout = \"`{rule}` wrongly {verb} the press at {time:.3} s (seed {seed}, round {round}).\"\n{scene}\n\
             [[input]]\nhold = \"jump\"\nat = {time}\nfor = 0.3\n\n[[expect]]\nevent = \"jump\"\nduring = [{time}, {until}]\ncount = {count}\n",
            kind = kind.name,
            rule = rule.name(),
            seed = self.seed,
            round = miss.round,
            scene = situation.text(rule),
            until = (time + f64::from(situation.jump_buffer)).min(situation.duration.into()),
            count = u8::from(miss.should_jump),
        )
    }
}

fn under_rule(mut run: Run, rule: Rule) -> Run {
    let (tick, Stage { world, actors, .. }) = (run.sim.tick(), &mut run.sim.stage);
    for character in actors.iter_mut().map(|actor| &mut actor.character) {
        let mut tuning = character.tuning().clone();
        tuning.grounding = rule.grounding;
        if character.retune(&mut world.physics, tuning).is_ok() && tick == Tick(0) {
            character.find_ground(&mut world.physics);
        }
    }
    run
}

/// If `rule` has an ingredient removed, replaces the controller's grounding result with the result of that rule.
fn apply_ablation(sim: &mut Simulation, rule: Rule) {
    if let (Some(rule_part), Some(player)) = (rule.without, player_of(&mut sim.stage.actors)) {
        player.character.judge_without(&sim.stage.world.physics, rule_part);
    }
}

fn score(mut run: Run, rule: Rule, oracle: &Oracle, round: u32, buffer: Seconds) -> Score {
    let (mut observed, buffer_ticks) = (Observation::new(&run.sim), buffer.nearest_tick().0 as usize);
    // The oracle needs one tick of motion before it can judge.
    let mut latest = run.advance();
    // `verdicts` holds what an unbuffered press should do on each later tick. `presses` holds what each trial press
    // did.
    let (mut verdicts, mut presses) = (Vec::new(), Vec::new());
    while let Some(events) = latest {
        observed.update(&run.sim, &events);
        let (before, tick) = (run.clone(), run.sim.tick().next());
        latest = run.advance();
        if latest.is_none() {
            break;
        }
        observed.observe_next(&run.sim);
        // The audit does not judge a tick on which the situation's recorded input presses jump.
        let is_free = before.input_source.clone().input(&before.sim).press.is_none();
        verdicts.push(is_free.then(|| oracle(&observed, &before.sim)));
        if (tick.0 + u64::from(round)).is_multiple_of(PRESS_SPACING) {
            presses.push((verdicts.len() - 1, tick, jumps(before, rule, buffer_ticks)));
        }
    }
    let mut score = Score::default();
    for (index, tick, jumped) in presses {
        // With a jump buffer, a press should jump if an unbuffered press on any tick of the buffer's time should.
        let Some(wait) = verdicts.get(index..=index + buffer_ticks).filter(|wait| wait.iter().all(Option::is_some))
        else {
            continue;
        };
        let is_sure = wait[..buffer_ticks.max(1)].contains(&Some(Some(true)));
        match verdict(is_sure, wait.iter().all(|it| *it == Some(Some(false)))) {
            Some(should_jump) => {
                score.judged += 1;
                score.misses.extend((jumped != should_jump).then_some(Miss { round, tick, should_jump }));
            }
            None => score.not_judged += 1,
        }
    }
    score
}

/// Whether a press on the next tick jumps, either at once or within `buffer_ticks` more ticks.
fn jumps(Run { mut sim, mut input_source, .. }: Run, rule: Rule, buffer_ticks: usize) -> bool {
    (0..=buffer_ticks).any(|waited| {
        apply_ablation(&mut sim, rule);
        let mut input = input_source.input(&sim);
        input.press = (waited == 0).then(|| sim.tick().end());
        input.set(Button::Jump, waited == 0 || input.holds(Button::Jump));
        sim.step(input).iter().any(|event| event.kind.is_jump())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    fn small(rule: Rule, kinds: Vec<&'static SituationKind>) -> (Audit, Vec<Score>) {
        let audit = Audit { seed: 7, rounds: 8, rules: vec![rule], kinds };
        let scores = audit.run(|| {}).unwrap().remove(0);
        (audit, scores)
    }

    fn named(kind: &str) -> &'static SituationKind {
        KINDS.iter().find(|known| known.name == kind).unwrap()
    }

    static DEFAULT_RULE_SCORES: LazyLock<Vec<Score>> =
        LazyLock::new(|| small(Rule { grounding: Grounding::Surefoot, without: None }, KINDS.iter().collect()).1);

    #[test]
    fn surefoot_gets_no_press_wrong() {
        for (kind, score) in KINDS.iter().zip(&*DEFAULT_RULE_SCORES) {
            assert!(score.judged > 100, "{} had only {} judged presses", kind.name, score.judged);
            assert!(score.misses.is_empty(), "{}: {:?}", kind.name, score.misses);
        }
    }

    #[test]
    fn each_part_of_the_rule_is_missed_where_it_is_meant_to_help() {
        for (part, kind, should_jump) in [
            (RulePart::Wide, "bump-on-edge", true),
            (RulePart::Narrow, "bump", true),
            (RulePart::Gate, "bump", false),
            (RulePart::Sole, "ledge", true),
            (RulePart::Wedge, "wedge", true),
            (RulePart::SupportChain, "falling-junk", false),
        ] {
            let (_, scores) = small(Rule { grounding: Grounding::Surefoot, without: Some(part) }, vec![named(kind)]);
            assert!(scores[0].misses.iter().any(|miss| miss.should_jump == should_jump), "{part:?}");
        }
    }

    #[test]
    fn the_fraction_of_presses_left_unjudged_does_not_grow() {
        let fraction = |(kind, score): (&SituationKind, &Score)| {
            format!("{} {:.0}%\n", kind.name, 100.0 * score.unjudged_fraction())
        };
        expect_test::expect![[r#"
            slope 0%
            lift 0%
            ledge 5%
            seesaw 5%
            bridge 4%
            wedge 1%
            pile 21%
            moving-pile 43%
            floating-pile 37%
            jostled 0%
            uneven 0%
            bump 5%
            bump-on-edge 2%
            apex 1%
            edge 3%
            wall 4%
            steep 4%
            ceiling 1%
            falling-junk 1%
            coyote 0%
            one-way 5%
            wall-jump 0%
            air-jump 0%
            dash 3%
            ladder 0%
            carry 2%
        "#]]
        .assert_eq(&KINDS.iter().zip(&*DEFAULT_RULE_SCORES).map(fraction).collect::<String>());
    }

    #[test]
    fn every_other_rule_shows_its_known_weakness_and_the_miss_replays_as_a_scene() {
        for (rule, kind, should_jump) in [
            (Grounding::Touch, "jostled", true),
            (Grounding::Speed, "apex", false),
            (Grounding::OneWide, "wall", false),
            (Grounding::OneNarrow, "ledge", true),
            (Grounding::TwoSensors, "edge", false),
            (Grounding::Classic, "slope", true),
            (Grounding::Classic, "lift", true),
        ] {
            let kind = named(kind);
            let (audit, scores) = small(Rule { grounding: rule, without: None }, vec![kind]);
            let miss = scores[0].misses.iter().find(|miss| miss.should_jump == should_jump);
            let miss = *miss.unwrap_or_else(|| panic!("{} has no miss on {}", rule.name(), kind.name));
            let failures = |rule| {
                crate::check(LOADER.parse_text(&audit.scene_of(rule, kind, miss)).unwrap().into()).unwrap().len()
            };
            assert_eq!((failures(rule), failures(Grounding::Surefoot)), (1, 0), "{} on {}", rule.name(), kind.name);
        }
    }
}
