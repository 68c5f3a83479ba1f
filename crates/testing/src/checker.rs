//! Checks a scene's expectations against its run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use surefoot_controller::Refusal;
use surefoot_engine::PLAYER;
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::expect::{Claim, Condition, Quantity, Subject, When};
use surefoot_engine::sim::{CharacterState, Run};
use surefoot_schema::SceneError;
use surefoot_time::{Seconds, Tick};

/// The most event times that a failure lists.
const MAX_TIMES_SHOWN: usize = 8;

/// Seconds by which an event may fall outside a time span and still count, to absorb rounding error.
const TIME_TOLERANCE: f64 = 1e-9;

/// An expectation that a run did not meet, or a script that failed in it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The line of the expectation in the scene file.
    pub line: usize,
    pub expected: String,
    pub happened: String,
    /// The tick that best shows the failure.
    pub tick: Tick,
    pub subject: Subject,
    /// The error, if it is a script that failed. `line` is then 0.
    pub script: Option<SceneError>,
}

impl Failure {
    pub(super) fn of_script((tick, error): &(Tick, SceneError)) -> Self {
        let place = error.place().map(|place| format!(" at {place}")).unwrap_or_default();
        Self {
            line: 0,
            expected: "no script to fail".into(),
            happened: format!("one did{place}, after {:.3} s: {}", tick.end().0, error.message()),
            tick: *tick,
            subject: Subject::Character(PLAYER.into()),
            script: Some(error.clone()),
        }
    }
}

/// What has been observed so far for one expectation.
#[derive(Clone, Default)]
struct Observations {
    /// The number of matching events.
    count: u64,
    times: Vec<Seconds>,
    /// A description of the first state that decides the claim, or else of the last state in its time span.
    witness: Option<String>,
    decided: bool,
    /// Whether the subject existed on any tick that was checked.
    was_seen: bool,
    /// The tick of the witness state, or of the first event that exceeds the expected count.
    tick: Option<Tick>,
    /// The first refused press, which may explain a missing jump.
    refusal: Option<(Tick, Refusal)>,
}

/// Runs `scene` and returns the scripts and the expectations that fail. `solvable` expectations are not checked here.
pub fn check(scene: Arc<Scene>) -> Result<Vec<Failure>, SceneError> {
    let mut run = Run::new(scene.clone())?;
    let mut observations = vec![Observations::default(); scene.expectations.len()];
    let mut events = Some(Vec::new());
    while let Some(latest) = events {
        for (expectation, observations) in scene.expectations.iter().zip(&mut observations) {
            observe(&expectation.claim, observations, &run, &latest);
        }
        events = run.advance();
    }
    let judged = scene.expectations.iter().zip(observations).filter_map(|(expectation, observations)| {
        let (claim, last) = (&expectation.claim, run.sim.tick());
        let (subject, deadline) = match claim {
            Claim::Events { who, during, .. } => {
                (Subject::Character(who.clone()), during.as_ref().map_or(last, |span| Seconds(*span.end()).last_tick()))
            }
            Claim::State { subject, .. } => (subject.clone(), last),
            Claim::Solvable(_) => return None,
        };
        let tick = observations.tick.or(observations.refusal.map(|(tick, _)| tick)).unwrap_or(deadline.min(last));
        let happened = describe_mismatch(claim, observations, last)?;
        Some(Failure {
            line: expectation.line,
            expected: describe(claim, &scene),
            happened,
            tick,
            subject,
            script: None,
        })
    });
    Ok(run.sim.progress.script_log.failures().iter().map(Failure::of_script).chain(judged).collect())
}

fn observe(claim: &Claim, observations: &mut Observations, run: &Run, events: &[Event]) {
    let sim = &run.sim;
    match claim {
        Claim::Events { kind, who, reason, fields, count, during } => {
            let is_in_time = |event: &Event| {
                during.as_ref().is_none_or(|span| {
                    (span.start() - TIME_TOLERANCE..=span.end() + TIME_TOLERANCE).contains(&event.time.0)
                })
            };
            for event in events.iter().filter(|event| &*event.who == who && is_in_time(event)) {
                if event.kind.name() == *kind
                    && (reason.is_none() || event.kind.refusal() == *reason)
                    && fields.matches(&event.kind)
                {
                    observations.count += 1;
                    observations.times.extend((observations.times.len() < MAX_TIMES_SHOWN).then_some(event.time));
                    observations.tick =
                        observations.tick.or((observations.count as f64 > *count.end()).then_some(sim.tick()));
                } else if kind.starts_with("jump") {
                    observations.refusal = observations.refusal.or(refused_press(event));
                }
            }
        }
        Claim::State { subject, when, states, conditions } if states.contains(&sim.tick()) && !observations.decided => {
            let values: Option<Vec<f64>> = observe_subject(run, subject)
                .map(|state| conditions.iter().map(|condition| measure(state, condition.quantity)).collect());
            observations.was_seen |= values.is_some();
            let holds = values.as_ref().is_some_and(|values| {
                conditions.iter().zip(values).all(|(condition, value)| condition.range.contains(value))
            });
            observations.decided = holds == matches!(when, When::Never | When::Eventually);
            if observations.decided || sim.tick() == *states.end() {
                let shown =
                    |(condition, value): (&Condition, f64)| format!("{} was {}", condition.key, show(condition, value));
                let state = values.map_or("it no longer existed".into(), |values| {
                    conditions.iter().zip(values).map(shown).collect::<Vec<_>>().join(", ")
                });
                observations.tick = Some(sim.tick());
                observations.witness = Some(format!("at {:.3} s (tick {}) {state}", sim.tick().end().0, sim.tick().0));
            }
        }
        Claim::State { .. } | Claim::Solvable(_) => {}
    }
}

/// The tick of a refused press, which is earlier than its event by the length of the jump buffer.
fn refused_press(event: &Event) -> Option<(Tick, Refusal)> {
    let EventKind::JumpRefused { reason, pressed } = event.kind else { return None };
    Some((pressed.nearest_tick().next(), reason))
}

/// The state of `subject` and its angle in degrees, if it still exists.
pub(super) fn observe_subject(Run { sim, scene, .. }: &Run, subject: &Subject) -> Option<(CharacterState, f32)> {
    Some(match subject {
        Subject::Character(who) => (sim.character_state(who)?, 0.0),
        Subject::Body(id) => {
            // In another room, the id is that of some other body.
            let body = sim.stage.world.body(*id).filter(|_| Arc::ptr_eq(scene, &sim.scene))?;
            (CharacterState { at: body.at(), velocity: body.velocity(), ..CharacterState::default() }, body.angle())
        }
    })
}

fn measure((reading, angle): (CharacterState, f32), quantity: Quantity) -> f64 {
    match quantity {
        Quantity::X => reading.at.x.into(),
        Quantity::Y => reading.at.y.into(),
        Quantity::VelocityX => reading.velocity.x.into(),
        Quantity::VelocityY => reading.velocity.y.into(),
        Quantity::Speed => reading.velocity.norm().into(),
        Quantity::Angle => angle.into(),
        Quantity::Wide => reading.wide as f64,
        Quantity::Narrow => reading.narrow as f64,
        Quantity::CanJump => reading.can_jump.into(),
        Quantity::Health => reading.health.into(),
        Quantity::Grounded => reading.grounded.into(),
    }
}

/// Describes what happened instead of the claim, or returns `None` if the claim held.
fn describe_mismatch(claim: &Claim, observations: Observations, last: Tick) -> Option<String> {
    let over = || Some(format!("the run was over at {:.3} s", last.end().0));
    let hint = observations.refusal.filter(|_| observations.tick.is_none());
    let hint =
        hint.map(|(tick, reason)| format!("; the press at {:.3} s was refused: {}", tick.start().0, reason.name()));
    let hint = hint.unwrap_or_default();
    match claim {
        Claim::Events { during: Some(span), .. } if *span.start() > last.end().0 + TIME_TOLERANCE => over(),
        Claim::Events { count, .. } if count.contains(&(observations.count as f64)) => None,
        Claim::Events { .. } if observations.count == 0 => Some(format!("there were none{hint}")),
        Claim::Events { .. } => {
            let times: Vec<String> = observations.times.iter().map(|time| format!("{:.3}", time.0)).collect();
            let more = if observations.count > MAX_TIMES_SHOWN as u64 { " and later" } else { "" };
            Some(format!("the count was {}, at {} s{more}{hint}", observations.count, times.join(", ")))
        }
        Claim::Solvable(_) => None,
        Claim::State { when, .. } => match observations.witness {
            None => over(),
            Some(witness) if !observations.was_seen => Some(witness),
            Some(witness) if *when == When::Eventually => {
                (!observations.decided).then(|| format!("it never did; {witness}"))
            }
            Some(witness) => observations.decided.then_some(witness),
        },
    }
}

fn show(condition: &Condition, value: f64) -> String {
    if condition.quantity.is_flag() { (value != 0.0).to_string() } else { ((value * 1e4).round() / 1e4).to_string() }
}

fn show_range(range: &RangeInclusive<f64>) -> String {
    match (range.start(), range.end()) {
        (min, max) if min == max => min.to_string(),
        (min, max) if max.is_infinite() => format!("at least {min}"),
        (min, max) => format!("from {min} to {max}"),
    }
}

fn describe(claim: &Claim, scene: &Scene) -> String {
    match claim {
        Claim::Events { kind, who, reason, fields, count, during } => {
            let reason = reason.map(|reason| format!(" with reason `{}`", reason.name())).unwrap_or_default();
            let during = during.as_ref().map(|span| format!(" {} s", show_range(span))).unwrap_or_default();
            format!("the count of {who}'s `{kind}` events{reason}{fields}{during} to be {}", show_range(count))
        }
        Claim::Solvable(claim) => super::solvable::describe(claim),
        Claim::State { subject, when, states, conditions } => {
            let who = match subject {
                Subject::Character(who) => who,
                Subject::Body(id) => scene.body(*id).name.as_deref().unwrap_or_default(),
            };
            let wanted = |condition: &Condition| {
                let range = if condition.quantity.is_flag() {
                    show(condition, *condition.range.start())
                } else {
                    show_range(&condition.range)
                };
                format!("{} {range}", condition.key)
            };
            let conditions = conditions.iter().map(wanted).collect::<Vec<_>>().join(" and ");
            let (from, to) = (states.start().end().0, states.end().end().0);
            match when {
                When::At => format!("{who} to have {conditions} at {from:.3} s"),
                When::Always => format!("{who} always to have {conditions} between {from:.3} and {to:.3} s"),
                When::Never => format!("{who} never to have {conditions} between {from:.3} and {to:.3} s"),
                When::Eventually => format!("{who} to have {conditions} at some time between {from:.3} and {to:.3} s"),
            }
        }
    }
}
