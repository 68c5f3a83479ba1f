//! The sound files that scripts play. Each is decoded in the background when it is first asked for.

use std::sync::Arc;

use surefoot_audio::{Clip, DecodeError};

use crate::platform::Job;

/// The most decoded files that are remembered. Lowering it decodes them again more often.
const MAX_CACHED: usize = 48;

enum State<T> {
    Decoding(Job<Result<Arc<Clip>, DecodeError>>),
    Ready(T),
    Unplayable,
}

struct File<T> {
    bytes: Arc<[u8]>,
    name: String,
    state: State<T>,
    is_due: bool,
}

/// `T` is a sound in the form that the device plays.
pub(super) struct SoundFiles<T>(Vec<File<T>>);

impl<T> SoundFiles<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Asks for a file to be played. It is played once a frame at most.
    pub fn request(&mut self, name: &str, bytes: &Arc<[u8]>) {
        if let Some(file) = self.0.iter_mut().find(|file| file.bytes == *bytes) {
            file.is_due = true;
            return;
        }
        let own = bytes.clone();
        let state = State::Decoding(Job::start(async move || Clip::decode(&own, &Default::default()).await));
        self.0.drain(..self.0.len().saturating_sub(MAX_CACHED - 1));
        self.0.push(File { bytes: bytes.clone(), name: name.into(), state, is_due: true });
    }

    /// Plays the files that are due and ready. Returns a notice if one cannot be decoded.
    pub fn update(&mut self, convert: impl Fn(&Clip) -> T, mut play: impl FnMut(&T)) -> Option<String> {
        let mut notice = None;
        for File { name, state, is_due, .. } in &mut self.0 {
            if let State::Decoding(job) = state
                && let Some(result) = job.poll()
            {
                let explain = |cause| notice = Some(format!("{name} cannot be played: {cause}."));
                *state = result
                    .and_then(|it| it.map_err(explain).ok())
                    .map_or(State::Unplayable, |it| State::Ready(convert(&it)));
            }
            if let State::Ready(sound) = state
                && std::mem::take(is_due)
            {
                play(sound);
            }
        }
        notice
    }
}
