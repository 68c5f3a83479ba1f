//! Opens the sound device off the main thread, and notices when it dies.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;
use std::time::{Duration, Instant};

use kira::sound::static_sound::StaticSoundData;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};

use super::playback::{Playback, Playhead};
use crate::app::sound::NO_DEVICE;
use crate::app::sound::clock::Reading;
use crate::audio::Effect;
use crate::time::Seconds;

#[cfg(target_os = "linux")]
type Backend = super::miniaudio::Miniaudio;
#[cfg(not(target_os = "linux"))]
type Backend = kira::DefaultBackend;

/// A device that takes longer than this to open, or to ask for more sound, is given up.
const PATIENCE: Duration = Duration::from_secs(4);

/// One long frame counts as no more than this, because the whole program may have been asleep.
const LONGEST_FRAME: Duration = Duration::from_millis(200);

pub(super) struct Mixer {
    pub music: TrackHandle,
    pub effects: TrackHandle,
    pub effect_sounds: [StaticSoundData; Effect::ALL.len()],
    /// Of a silence that plays for as long as the device does.
    pulse: Arc<Playhead>,
    last_pulse: Option<Reading>,
    wait: Wait,
}

pub(super) enum Device {
    Opening { opened: Receiver<Box<Mixer>>, wait: Wait },
    Open(Box<Mixer>),
    Absent,
}

impl Device {
    pub fn open() -> Self {
        let (send, opened) = channel();
        // If there is no thread or no device, the sender is dropped, which `watch` sees.
        _ = thread::Builder::new().name("sound".into()).spawn(move || {
            if let Some((_manager, mixer)) = connect() {
                _ = send.send(Box::new(mixer));
                // The manager is never dropped: closing a device whose server has died hangs.
                loop {
                    thread::park();
                }
            }
        });
        Self::Opening { opened, wait: Wait::new() }
    }

    pub fn mixer(&mut self) -> Option<&mut Mixer> {
        if let Self::Open(mixer) = self { Some(mixer) } else { None }
    }

    /// Returns a notice for the player at the moment when the device is given up.
    pub fn watch(&mut self) -> Option<&'static str> {
        let notice = match self {
            Self::Absent => return None,
            Self::Opening { opened, wait } => match opened.try_recv() {
                Ok(mixer) => {
                    *self = Self::Open(mixer);
                    return None;
                }
                Err(TryRecvError::Empty) if !wait.is_too_long() => return None,
                Err(_) => NO_DEVICE,
            },
            Self::Open(mixer) => {
                let pulse = mixer.pulse.reading();
                if pulse != std::mem::replace(&mut mixer.last_pulse, pulse) {
                    mixer.wait = Wait::new();
                }
                if !mixer.wait.is_too_long() {
                    return None;
                }
                "The sound device has stopped, so the game goes on in silence."
            }
        };
        // Dropping the tracks keeps a device that wakes again from playing out of step.
        *self = Self::Absent;
        Some(notice)
    }
}

fn connect() -> Option<(AudioManager<Backend>, Mixer)> {
    let mut manager = AudioManager::<Backend>::new(AudioManagerSettings::default()).ok()?;
    let mixer = Mixer {
        music: manager.add_sub_track(TrackBuilder::new()).ok()?,
        effects: manager.add_sub_track(TrackBuilder::new()).ok()?,
        effect_sounds: Effect::ALL.map(|effect| super::sound_data(&effect.render())),
        pulse: manager.play(Playback::new(Vec::new(), Seconds(0.0), Instant::now())).ok()?,
        last_pulse: None,
        wait: Wait::new(),
    };
    Some((manager, mixer))
}

/// Time spent waiting, counted frame by frame.
pub(super) struct Wait {
    last_look: Instant,
    total: Duration,
}

impl Wait {
    fn new() -> Self {
        Self { last_look: Instant::now(), total: Duration::ZERO }
    }

    fn is_too_long(&mut self) -> bool {
        self.total += std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(LONGEST_FRAME);
        self.total > PATIENCE
    }
}
