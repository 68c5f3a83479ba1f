//! The functions that are about the level as a whole.

use std::sync::Arc;

use rand::Rng;
use rhai::Dynamic;
use surefoot_audio::SoundEffect;
use surefoot_physics::Point;
use surefoot_script::limits::charge;
use surefoot_script::{Api, Data, Outcome, number};
use surefoot_time::DT;

use super::actions::TUNING_COST;
use super::things::Seen;
use super::{MAX_TEXT_CHARS, point, unknown};
use crate::event::AnyText;
use crate::parts::script::command::{Command, ScriptEvent};
use crate::parts::script::context::{self, Queue};
use crate::parts::script::kept::{self, MAX_KEPT, MAX_KEPT_BYTES};
use crate::sim::{Exit, Simulation};

fn text(value: &Dynamic) -> Outcome<String> {
    let text = match Data::from_script(value).map_err(|clause| format!("the text {clause}"))? {
        Data::Text(text) => text,
        _ => value.to_string(),
    };
    let too_long = || format!("the text is longer than the limit of {MAX_TEXT_CHARS} characters").into();
    (text.chars().count() <= MAX_TEXT_CHARS).then_some(text).ok_or_else(too_long)
}

fn own_position(sim: &Simulation, queue: &Queue) -> Point {
    Seen::new(queue.me, sim, queue).position().unwrap_or_default()
}

fn report(event: ScriptEvent) -> Outcome<()> {
    context::with(|sim, queue| queue.push(Command::Report(event, own_position(sim, queue))))
}

fn switch(function: &str, name: &str, sim: &Simulation) -> Outcome<usize> {
    sim.scene.switch_names.get(name).copied().ok_or_else(|| unknown(function, name, sim))
}

fn keep(key: &str, value: Dynamic) -> Outcome<()> {
    let value =
        (!value.is_unit()).then(|| Data::from_script(&value)).transpose().map_err(|it| format!("the value {it}"))?;
    context::with(|_, queue| {
        if queue.kept.get(key) == value.as_ref() {
            return Ok(());
        }
        let bytes = |(key, value): (&String, &Data)| key.len() + value.bytes();
        let others = queue.kept.iter().filter(|(other, _)| *other != key);
        let (count, size) = (others.clone().count(), others.map(bytes).sum::<usize>());
        charge(size / 64 + kept::tuning_key(key).map_or(0, |_| TUNING_COST));
        let Some(value) = value else { return Ok(_ = Arc::make_mut(&mut queue.kept).remove(key)) };
        if count >= MAX_KEPT || size + bytes((&key.into(), &value)) > MAX_KEPT_BYTES {
            return Err(format!(
                "more than the limit of {MAX_KEPT} values or {} KiB would be kept",
                MAX_KEPT_BYTES >> 10
            )
            .into());
        }
        kept::check(key, &value)?;
        Arc::make_mut(&mut queue.kept).insert(key.into(), value.clone());
        kept::tuning_key(key).map_or(Ok(()), |_| queue.push(Command::Kept(key.into(), value)))
    })
}

fn go_to(name: &str, entry: &str) -> Outcome<()> {
    context::with(|sim, queue| {
        if sim.scene.mode.adds_junk() || sim.scene.mode.has_own_player() {
            return Err("a game of Hoard or a song has no doors".into());
        }
        let level = sim.scene.scripts.levels.get(name).cloned().ok_or_else(|| unknown("go_to", name, sim))?;
        queue.push(Command::GoTo(Exit { level, entry: (!entry.is_empty()).then(|| entry.into()) }, name.into()))
    })
}

fn sound(name: &str) -> Outcome<()> {
    let is_known = |sim: &Simulation| SoundEffect::named(name).is_some() || sim.scene.scripts.sounds.contains_key(name);
    context::with(|sim, _| is_known(sim).then_some(()).ok_or_else(|| unknown("sound", name, sim)))?;
    report(ScriptEvent::Sounded { file: AnyText(Some(name.into())) })
}

pub(super) fn declare(api: &mut Api) {
    api.group("For the level");
    api.function("set_switch(name, on)", "It turns a switch on or off.", |name: &str, is_on: bool| {
        context::with(|sim, queue| queue.push(Command::SetSwitch(switch("set_switch", name, sim)?, is_on)))
    });
    api.function("is_on(name)", "It says whether a switch is on.", |name: &str| {
        context::with(|sim, _| Ok(sim.stage.signals.is_on(switch("is_on", name, sim)?)))
    });
    api.function(
        "pickups()",
        "It gives the number of pickups that have been collected in all the rooms of this level.",
        || context::with(|sim, _| Ok(sim.pickups_collected() as i32)),
    );
    api.function(
        "keep(key, value)",
        "It stores a value that lasts from level to level, and is saved with the game. `()` deletes it. A key such as \
         `player.air_jumps` or `player.health` also tunes the player, here and in every later level.",
        keep,
    );
    api.function("kept(key)", "It gives a kept value, or `()` if there is none.", |key: &str| {
        context::with(|_, queue| {
            Ok(queue.kept.get(key).inspect(|it| charge(it.bytes() / 64)).map_or(Dynamic::UNIT, Data::to_script))
        })
    });
    api.function(
        "go_to(level, name)",
        "It enters another level at the thing of that name, or at its start for `\"\"`.",
        go_to,
    );
    api.function("finish()", "It wins the level.", || context::with(|_, queue| queue.push(Command::Finish)));
    api.function(
        "time()",
        "It gives the seconds since the level began. A death takes it back to the checkpoint's time.",
        || context::with(|sim, _| Ok(sim.stage.clock.end().0 as f32)),
    );
    api.function("dt()", "It gives the length of a tick, in seconds.", || DT);
    api.function("gravity()", "It gives the downward acceleration of gravity.", || {
        context::with(|sim, _| Ok(sim.scene.gravity))
    });
    api.function("random()", "It gives a number from 0 up to 1, by the scene's `seed`.", || {
        // An f32 holds 24 bits exactly.
        context::with(|_, queue| Ok((queue.random.next_u32() >> 8) as f32 / (1 << 24) as f32))
    });

    api.group("To be seen and heard");
    api.function(
        "emit(name)",
        "It causes an `emitted` event with that `name`, for expectations and other scripts.",
        |name: Dynamic| report(ScriptEvent::Emitted { name: AnyText(Some(text(&name)?)) }),
    );
    api.function(
        "say(text)",
        "It shows a speech bubble over the thing, with a `said` event. The level speaks over the player.",
        |it: Dynamic| {
            context::with(|sim, queue| queue.push(Command::Say(queue.me, text(&it)?, own_position(sim, queue))))
        },
    );
    api.function(
        "show(text)",
        "It puts a line at the top of the screen, until the script shows another or `\"\"`.",
        |it: Dynamic| context::with(|_, queue| queue.push(Command::Show(queue.me, text(&it)?))),
    );
    api.function(
        "sound(file)",
        "It plays a sound file, or a built-in sound such as `coin`, `crash` or `spring`.",
        sound,
    );
    api.function(
        "burst(x, y, radius)",
        "It shows a burst of sparks. A large one shakes the screen.",
        |x: Dynamic, y: Dynamic, size: Dynamic| {
            let (at, radius) = (point(&x, &y)?, number(&size, "radius")?.clamp(0.0, 100.0));
            context::with(|_, queue| queue.push(Command::Report(ScriptEvent::Burst { radius }, at)))
        },
    );
    api.describe("print(text)", "It writes a line to the workbench, and to the standard error of `surefoot run`.");
}
