//! Reads StepMania's `.sm` and `.ssc` charts.

use std::collections::BTreeMap;

use surefoot_time::{Beats, Seconds};

use super::source_chart::{Game, Note, SourceChart};
use super::timing::TempoSegment;

/// StepMania rounds every position to one of this many rows in a beat.
const ROWS_PER_BEAT: f64 = 48.0;
const BEATS_PER_MEASURE: f64 = 4.0;
/// A chart that has any of these tags has timing of its own. It then inherits only the offset from its song, and the
/// tempos if it has none.
const TIMING_TAGS: [&str; 12] = [
    "BPMS",
    "STOPS",
    "DELAYS",
    "WARPS",
    "FAKES",
    "OFFSET",
    "TIMESIGNATURES",
    "TICKCOUNTS",
    "COMBOS",
    "SPEEDS",
    "SCROLLS",
    "LABELS",
];
/// Before this `VERSION`, a chart's own timing is ignored, and a warp gives the beat at which it ends.
const SPLIT_TIMING_VERSION: f64 = 0.7;

/// The values of each `#NAME:value:value;` tag, by its name.
type Tags = BTreeMap<String, Vec<String>>;

/// A note or a timing change. Events on the same beat take effect in the order of these variants.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Event {
    Tempo(f64),
    Delay(f64),
    Warp(f64),
    Fakes(f64),
    Note { is_held: bool },
    Stop(f64),
}

pub(super) fn read(text: &str) -> Result<Vec<SourceChart>, String> {
    let (mut song, mut charts, mut is_in_chart) = (Tags::new(), Vec::<Tags>::new(), false);
    for (name, values) in tags(text) {
        match (name.as_str(), &values[..], charts.last_mut().filter(|_| is_in_chart)) {
            ("NOTEDATA", ..) => {
                charts.push(Tags::new());
                is_in_chart = true;
            }
            ("NOTES" | "NOTES2", [steps_type, description, difficulty, _, _, notes, ..], _) => {
                let tags = [
                    ("STEPSTYPE", steps_type),
                    ("DESCRIPTION", description),
                    ("DIFFICULTY", difficulty),
                    ("NOTES", notes),
                ];
                charts.push(tags.into_iter().map(|(name, value)| (name.into(), vec![value.clone()])).collect());
            }
            (_, _, Some(chart)) => _ = chart.insert(name.replace("NOTES2", "NOTES"), values),
            _ => _ = song.insert(name, values),
        }
    }
    if charts.is_empty() {
        return Err("it has no #NOTES, so it is truncated or is not a StepMania chart".into());
    }
    // A lights chart drives the cabinet's lamps.
    charts.retain(|chart| !value(chart, "STEPSTYPE").is_some_and(|it| it.to_lowercase().starts_with("lights")));
    let has_one_type = charts.iter().all(|chart| value(chart, "STEPSTYPE") == value(&charts[0], "STEPSTYPE"));
    charts.iter().map(|chart| read_chart(&song, chart, has_one_type)).collect()
}

fn value(tags: &Tags, name: &str) -> Option<String> {
    Some(tags.get(name)?.join(":").trim().to_owned()).filter(|it| !it.is_empty())
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e9)
}

/// The `beat=value` entries of a timing tag, in the order of their beats. Of two on one beat, the last counts.
fn entries(name: &str, text: &str, skipped: &mut Vec<String>) -> Vec<(f64, f64)> {
    let mut by_row = BTreeMap::new();
    for entry in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        match entry.split_once('=').and_then(|(beat, value)| number(beat).zip(number(value))) {
            Some((_, 0.0)) => {}
            Some((beat, value)) => _ = by_row.insert((beat * ROWS_PER_BEAT).round() as i64, value),
            None => skipped.push(format!("skipped {entry:?} in #{name}, since it is not BEAT=NUMBER")),
        }
    }
    by_row.into_iter().map(|(row, value)| (row as f64 / ROWS_PER_BEAT, value)).collect()
}

/// The names that select a chart. The first is the one to show, which has the steps type if the song has several.
fn names(chart: &Tags, has_one_type: bool) -> Vec<String> {
    let mut names =
        Vec::from_iter(["DIFFICULTY", "DESCRIPTION", "CHARTNAME"].iter().filter_map(|name| value(chart, name)));
    names.extend(names.is_empty().then(|| "Edit".into()));
    if let Some(steps_type) = value(chart, "STEPSTYPE") {
        names.insert(if has_one_type { 1 } else { 0 }, format!("{steps_type} {}", names[0]));
    }
    names
}

fn tags(text: &str) -> Vec<(String, Vec<String>)> {
    let (mut tags, mut is_open) = (Vec::<Vec<String>>::new(), false);
    for line in text.split(['\n', '\r']) {
        let line = line.split("//").next().unwrap_or_default().trim();
        // Many files forget a semicolon.
        is_open &= !line.starts_with('#');
        let mut symbols = line.chars().chain(['\n']);
        while let Some(symbol) = symbols.next() {
            match (symbol, tags.last_mut().filter(|_| is_open)) {
                ('#', None) => {
                    tags.push(vec![String::new()]);
                    is_open = true;
                }
                (_, None) => {}
                (';', _) => is_open = false,
                (':', Some(values)) => values.push(String::new()),
                (_, Some(values)) => {
                    let symbol = if symbol == '\\' { symbols.next() } else { Some(symbol) };
                    values.last_mut().into_iter().for_each(|value| value.extend(symbol));
                }
            }
        }
    }
    let named = |mut values: Vec<String>| (values.remove(0).trim().to_uppercase(), values);
    tags.into_iter().map(named).collect()
}

fn read_chart(song: &Tags, chart: &Tags, has_one_type: bool) -> Result<SourceChart, String> {
    let is_old = value(song, "VERSION").and_then(|it| number(&it)).is_some_and(|it| it < SPLIT_TIMING_VERSION);
    let has_own_timing = !is_old && TIMING_TAGS.iter().any(|name| value(chart, name).is_some());
    let timing = |name: &str| {
        let own = value(chart, name).filter(|_| has_own_timing);
        own.or(value(song, name).filter(|_| !has_own_timing || ["BPMS", "OFFSET"].contains(&name))).unwrap_or_default()
    };
    let text = |name: &str| value(chart, name).or_else(|| value(song, name)).unwrap_or_default();
    let offset = timing("OFFSET");
    let offset = if offset.is_empty() { Some(0.0) } else { number(&offset) }
        .ok_or(format!("its #OFFSET has {offset:?} where a number belongs"))?;
    let (mut events, mut start, mut skipped) = (notes(&text("NOTES")), -offset, Vec::new());
    let kinds = [
        ("BPMS", Event::Tempo as fn(f64) -> Event),
        ("STOPS", Event::Stop),
        ("FREEZES", Event::Stop),
        ("DELAYS", Event::Delay),
        ("WARPS", Event::Warp),
        ("FAKES", Event::Fakes),
    ];
    for (name, kind) in kinds {
        let entries = entries(name, &timing(name), &mut skipped);
        for (index, &(beat, value)) in entries.iter().enumerate() {
            match kind(value) {
                Event::Tempo(_) if entries.get(index + 1).is_some_and(|(next, _)| *next <= 0.0) => {}
                Event::Tempo(_) => events.push((beat.max(0.0), kind(value))),
                Event::Stop(seconds) if beat < 0.0 => start += seconds,
                Event::Warp(end) if is_old && end > beat => events.push((beat.max(0.0), Event::Warp(end - beat))),
                Event::Delay(_) | Event::Warp(_) | Event::Fakes(_) if value < 0.0 || beat < 0.0 => {
                    skipped.push(format!("skipped \"{beat}={value}\" in #{name}, since it is negative"));
                }
                event => events.push((beat, event)),
            }
        }
    }
    events.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    let no_tempo = || {
        format!(
            "it has no tempo above zero in its #BPMS{}",
            String::from_iter(skipped.first().map(|it| format!("; {it}")))
        )
    };
    let (segments, notes) = resolve_timing(&events, start).ok_or_else(no_tempo)?;
    let [title, artist] =
        ["TITLE", "ARTIST"].map(|tag| super::source_chart::drawable(text(tag), text(&format!("{tag}TRANSLIT"))));
    let (audio, names) = (text("MUSIC"), names(chart, has_one_type));
    Ok(SourceChart { game: Game::StepMania, title, artist, names, audio, segments, notes, skipped }.normalised())
}

/// Reads taps, lifts, and the heads of holds and rolls. Mines and other symbols are not notes to hit.
fn notes(text: &str) -> Vec<(f64, Event)> {
    let mut notes = Vec::new();
    for (measure, rows) in text.split('&').flat_map(|player| player.split(',').enumerate()) {
        let rows = Vec::from_iter(rows.lines().filter(|row| !row.trim().is_empty()));
        for (index, row) in rows.iter().enumerate() {
            // A note may have a sound in square brackets, or an attack in curly ones.
            let bare = String::from_iter(row.split(['[', ']', '{', '}']).step_by(2));
            let beat = BEATS_PER_MEASURE * (measure as f64 + index as f64 / rows.len() as f64);
            let note = Event::Note { is_held: bare.contains(['2', '4']) };
            notes.extend(
                bare.contains(['1', '2', '4', 'L']).then_some(((beat * ROWS_PER_BEAT).round() / ROWS_PER_BEAT, note)),
            );
        }
    }
    notes
}

/// Converts events on beats to tempo segments and notes in seconds.
/// A warp, a negative tempo or a negative stop skips beats and their notes, except for a note on a stop or a delay.
fn resolve_timing(events: &[(f64, Event)], start: f64) -> Option<(Vec<TempoSegment>, Vec<Note>)> {
    let mut tempos =
        events.iter().filter_map(|(_, event)| if let Event::Tempo(bpm) = event { Some(*bpm) } else { None });
    let mut bpm = tempos.find(|bpm| *bpm > 0.0)?;
    let (mut segments, mut notes) = (vec![TempoSegment { from: Seconds(start), bpm, phase: 0.0 }], Vec::new());
    let (mut time, mut latest, mut last_beat, mut warp_end, mut fakes_end) = (start, start, 0.0_f64, 0.0_f64, 0.0_f64);
    let is_pause = |event: &Event| matches!(event, Event::Stop(seconds) | Event::Delay(seconds) if *seconds > 0.0);
    let pauses = Vec::from_iter(events.iter().filter(|(_, event)| is_pause(event)).map(|(beat, _)| *beat));
    for &(beat, event) in events {
        time += (beat - last_beat.max(warp_end)).max(0.0) * 60.0 / bpm;
        (last_beat, latest) = (beat, latest.max(time));
        match event {
            Event::Tempo(new) => bpm = new,
            Event::Delay(seconds) | Event::Stop(seconds) => time += seconds,
            Event::Warp(beats) => warp_end = warp_end.max(beat + beats),
            Event::Fakes(beats) => fakes_end = fakes_end.max(beat + beats),
            Event::Note { is_held } => {
                let is_warped = beat < warp_end - 0.01 && pauses.binary_search_by(|at| at.total_cmp(&beat)).is_err();
                let is_played = time > latest - 1e-6 && beat > fakes_end - 0.01 && !is_warped;
                notes.extend(is_played.then_some(Note {
                    time: Seconds(time),
                    beat: Beats(beat % BEATS_PER_MEASURE),
                    is_held,
                }));
                continue;
            }
        }
        latest = latest.max(time);
        if bpm > 0.0 {
            let phase = (beat.max(warp_end) + (latest - time) * bpm / 60.0).fract();
            segments.pop_if(|last| last.from.0 >= latest);
            segments.push(TempoSegment { from: Seconds(latest), bpm, phase });
        }
    }
    Some((segments, notes))
}
