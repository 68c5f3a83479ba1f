//! Measures real output against the song clock. `docs/beat.md` has the set-up and the figures.

use std::io::Read;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use surefoot_audio::{SAMPLE_RATE, Track, metronome};
use surefoot_time::Seconds;

use super::Sound;

/// Clicks that are measured.
const CLICKS: u32 = 60;
/// Seconds between clicks.
const CLICK_INTERVAL: f64 = 0.5;

/// The moments, in seconds since `epoch`, at which the sink played the start of a click.
fn listen(mut recording: impl Read, epoch: Instant) -> Vec<f64> {
    let rate = f64::from(SAMPLE_RATE);
    let (mut block, mut samples, mut origins) = ([0; 256], Vec::new(), Vec::new());
    while recording.read_exact(&mut block).is_ok() {
        samples.extend(block.as_chunks::<4>().0.iter().map(|bytes| f32::from_le_bytes(*bytes)));
        origins.push(epoch.elapsed().as_secs_f64() - samples.len() as f64 / rate);
    }
    let mut onsets: Vec<usize> = (0..samples.len()).filter(|&index| samples[index].abs() > 0.01).collect();
    onsets.dedup_by(|later, first| *later - *first < SAMPLE_RATE as usize / 4);
    // Blocks arrive late by varying amounts, so the least delayed block near a click dates it best.
    let origin_near = |index: usize| origins[index / 64..].iter().take(100).copied().fold(f64::MAX, f64::min);
    onsets.into_iter().map(|index| origin_near(index) + index as f64 / rate).collect()
}

#[test]
#[ignore = "needs a PulseAudio null sink and parec"]
fn heard_clicks_against_the_clock() {
    let epoch = Instant::now();
    let mut recorder = Command::new("parec")
        .args(["--device=@DEFAULT_MONITOR@", "--format=float32le", "--channels=1", "--latency-msec=2"])
        .arg(format!("--rate={SAMPLE_RATE}"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let recording = recorder.stdout.take().unwrap();
    let listener = thread::spawn(move || listen(recording, epoch));
    let mut sound = Sound::open(&Default::default());
    while sound.is_opening() || epoch.elapsed() < Duration::from_secs(3) {
        thread::sleep(Duration::from_millis(16));
        sound.update();
    }
    let clicks = Track::new(metronome(&Default::default(), CLICKS, &|beat| beat * CLICK_INTERVAL), 0.0);
    let mut song = sound.play_song(vec![clicks], Seconds(-1.0));
    let mut due = Vec::new();
    while due.len() <= CLICKS as usize {
        thread::sleep(Duration::from_millis(16));
        sound.update();
        let past_beat = sound.time_of(&mut song).0 - due.len() as f64 * CLICK_INTERVAL;
        due.extend((past_beat >= 0.0).then(|| epoch.elapsed().as_secs_f64() - past_beat));
    }
    recorder.kill().and_then(|()| recorder.wait()).unwrap();
    let heard = listener.join().unwrap();
    assert_eq!((sound.take_notice(), heard.len()), (None, CLICKS as usize));
    let mut offsets: Vec<f64> = heard.iter().zip(due).map(|(heard, due)| (heard - due) * 1e3).collect();
    offsets.sort_by(f64::total_cmp);
    let [least, median, most] = [0, offsets.len() / 2, offsets.len() - 1].map(|rank| offsets[rank]);
    println!("clicks were heard {median:.1} ms after the clock (median; from {least:.1} to {most:.1} ms)");
}
