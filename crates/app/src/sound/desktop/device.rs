//! Opens the sound device off the main thread, notices when it stops, and opens it again.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;
use std::time::{Duration, Instant};

use kira::sound::static_sound::StaticSoundData;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings};
use surefoot_audio::SoundEffect;
use surefoot_time::Seconds;

use super::playback::{Playback, Playhead};
use crate::sound::NO_DEVICE;
use crate::sound::clock::AudioPosition;

#[cfg(target_os = "linux")]
type Backend = super::miniaudio::Miniaudio;
#[cfg(not(target_os = "linux"))]
type Backend = kira::DefaultBackend;

/// How long a device may take to open or to ask for more sound, and the wait between retries. Lowering it gives up on
/// slow devices, and raising it delays recovery.
const TIMEOUT: Duration = Duration::from_secs(4);

/// The most that one frame adds to a timeout. Raising it lets a suspended program mistake its own pause for a dead
/// device.
const MAX_FRAME_TIME: Duration = Duration::from_millis(200);

pub(super) struct Mixer {
    pub music: TrackHandle,
    pub effects: TrackHandle,
    pub effect_sounds: [StaticSoundData; SoundEffect::ALL.len()],
    /// The playhead of an endless silent sound, which advances for as long as the device works.
    heartbeat: Arc<Playhead>,
    last_heartbeat: Option<AudioPosition>,
    timeout: Timeout,
    pub opened: Instant,
}

pub(super) enum Device {
    /// The first attempt to open a device is in progress.
    Opening {
        opened: Receiver<Box<Mixer>>,
        timeout: Timeout,
    },
    Open(Box<Mixer>),
    /// There is no working device. A retry that hangs is waited for, so that threads do not pile up.
    Absent {
        retry: Option<Receiver<Box<Mixer>>>,
        timeout: Timeout,
    },
}

/// A change of state that `watch` reports.
pub(super) enum DeviceChange {
    Opened { is_late: bool },
    Gone(&'static str),
}

/// Opens a device on a new thread. If there is no thread or no device, the sender is dropped.
fn try_to_open() -> Receiver<Box<Mixer>> {
    let (send, opened) = channel();
    _ = thread::Builder::new().name("sound".into()).spawn(move || {
        if let Some((_manager, mixer)) = connect() {
            _ = send.send(Box::new(mixer));
            // The manager is never dropped: closing a device whose server has died hangs.
            loop {
                thread::park();
            }
        }
    });
    opened
}

impl Device {
    pub fn open() -> Self {
        Self::Opening { opened: try_to_open(), timeout: Timeout::new() }
    }

    pub fn absent() -> Self {
        Self::Absent { retry: None, timeout: Timeout::new() }
    }

    pub fn mixer(&mut self) -> Option<&mut Mixer> {
        if let Self::Open(mixer) = self { Some(mixer) } else { None }
    }

    pub fn watch(&mut self) -> Option<DeviceChange> {
        let (next, change) = match self {
            Self::Absent { retry: retry @ None, timeout } => {
                *retry = timeout.has_expired().then(try_to_open);
                return None;
            }
            Self::Absent { retry: Some(opened), .. } => match opened.try_recv() {
                Ok(mixer) => (Self::Open(mixer), Some(DeviceChange::Opened { is_late: true })),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => (Self::absent(), None),
            },
            Self::Opening { opened, timeout } => match opened.try_recv() {
                Ok(mixer) => (Self::Open(mixer), Some(DeviceChange::Opened { is_late: false })),
                Err(TryRecvError::Empty) if !timeout.has_expired() => return None,
                Err(_) => (Self::absent(), Some(DeviceChange::Gone(NO_DEVICE))),
            },
            Self::Open(mixer) => {
                let heartbeat = mixer.heartbeat.reading();
                if heartbeat != std::mem::replace(&mut mixer.last_heartbeat, heartbeat) {
                    mixer.timeout = Timeout::new();
                }
                if !mixer.timeout.has_expired() {
                    return None;
                }
                // Dropping the tracks keeps a device that recovers from playing out of sync.
                (
                    Self::absent(),
                    Some(DeviceChange::Gone(surefoot_draw::msg(
                        "The sound device has stopped. The game is silent until it is back.",
                    ))),
                )
            }
        };
        *self = next;
        change
    }
}

fn connect() -> Option<(AudioManager<Backend>, Mixer)> {
    let mut manager = AudioManager::<Backend>::new(AudioManagerSettings::default()).ok()?;
    let mixer = Mixer {
        music: manager.add_sub_track(TrackBuilder::new()).ok()?,
        effects: manager.add_sub_track(TrackBuilder::new()).ok()?,
        effect_sounds: SoundEffect::ALL.map(|effect| super::sound_data(&effect.render())),
        heartbeat: manager.play(Playback::new(Vec::new(), Seconds(0.0), Instant::now())).ok()?,
        last_heartbeat: None,
        timeout: Timeout::new(),
        opened: Instant::now(),
    };
    Some((manager, mixer))
}

/// Time spent waiting, counted frame by frame.
pub(super) struct Timeout {
    last_poll: Instant,
    total: Duration,
}

impl Timeout {
    fn new() -> Self {
        Self { last_poll: Instant::now(), total: Duration::ZERO }
    }

    fn has_expired(&mut self) -> bool {
        self.total += std::mem::replace(&mut self.last_poll, Instant::now()).elapsed().min(MAX_FRAME_TIME);
        self.total > TIMEOUT
    }
}
