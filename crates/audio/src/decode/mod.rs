//! Decodes the bytes of an audio file into a clip.

mod error;
mod joined;
mod stream;
#[cfg(test)]
mod tests;
mod wav;

use std::borrow::Cow;
use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::task::Poll;

pub use error::DecodeError;
use stream::Stream;
use surefoot_time::slices::{ProgressMeter, pause};

use super::clip::{Clip, MAX_SECONDS};

/// The supported formats, as messages list them.
pub const FORMATS: &str = "OGG Vorbis, WAV, MP3, FLAC or AAC";
/// The extensions of audio files. Opus cannot be decoded, but is listed so that its error can say so.
pub const EXTENSIONS: [&str; 9] = ["ogg", "oga", "wav", "mp3", "flac", "m4a", "mp4", "aac", "opus"];

/// The clips that are in use, by the hash of their files.
static IN_USE: Mutex<Vec<(u64, Weak<Clip>)>> = Mutex::new(Vec::new());

impl Clip {
    /// Decodes a whole file at its own sample rate, with encoder delay and padding trimmed.
    /// A file whose clip is still in use is not decoded again.
    pub async fn decode(bytes: &[u8], meter: &ProgressMeter) -> Result<Arc<Clip>, DecodeError> {
        let (mut hasher, in_use) =
            (fnv::FnvHasher::default(), || IN_USE.lock().unwrap_or_else(PoisonError::into_inner));
        for part in bytes.chunks(1 << 20) {
            hasher.write(part);
            pause().await;
        }
        let hash = hasher.finish();
        if let Some(clip) = in_use().iter().find_map(|(known, clip)| clip.upgrade().filter(|_| *known == hash)) {
            return Ok(clip);
        }
        let clip = Arc::new(guarded(read_clip(bytes, meter)).await?);
        in_use().retain(|(_, clip)| clip.strong_count() > 0);
        in_use().push((hash, Arc::downgrade(&clip)));
        Ok(clip)
    }

    /// Checks a file's headers and length, which is much quicker than decoding it.
    pub async fn probe(bytes: &[u8]) -> Result<(), DecodeError> {
        guarded(async { measure(&parts(bytes).await?).await.map(drop) }).await
    }
}

/// The decoders overflow on a few malformed headers, which panics in a debug build.
async fn guarded<T>(work: impl Future<Output = Result<T, DecodeError>>) -> Result<T, DecodeError> {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| {
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))).unwrap_or(Poll::Ready(Err(DecodeError::Damaged)))
    })
    .await
}

async fn parts(bytes: &[u8]) -> Result<Vec<Cow<'_, [u8]>>, DecodeError> {
    let mut parts = joined::split(bytes).await;
    parts.iter_mut().for_each(|part| _ = wav::fix_length(part));
    match parts.is_empty() {
        true => Err(if bytes.is_empty() { DecodeError::Empty } else { DecodeError::Truncated }),
        false => Ok(parts),
    }
}

/// The sample rate of `parts`, and about how many frames they have in all.
async fn measure(parts: &[Cow<'_, [u8]>]) -> Result<(u32, usize), DecodeError> {
    let (mut rate, mut frames) = (None, 0_u64);
    for part in parts {
        let stream = Stream::open(part)?;
        if *rate.get_or_insert(stream.sample_rate) != stream.sample_rate {
            return Err(DecodeError::MixedRates);
        }
        frames = frames.saturating_add(stream.count_frames().await);
    }
    let rate = rate.unwrap_or_default();
    // The count includes the encoder's padding, so the exact limit is applied while decoding.
    match frames as f64 > (MAX_SECONDS + 1.0) * f64::from(rate) {
        true => Err(DecodeError::TooLong),
        false => Ok((rate, frames as usize)),
    }
}

async fn read_clip(bytes: &[u8], meter: &ProgressMeter) -> Result<Clip, DecodeError> {
    let parts = parts(bytes).await?;
    let (sample_rate, expected) = measure(&parts).await?;
    let mut clip = Clip::new(sample_rate, []);
    // A browser never returns memory, so a list that grew would keep each of its smaller sizes too.
    clip.frames.try_reserve_exact(expected).map_err(|_| DecodeError::TooLong)?;
    for (index, part) in parts.iter().enumerate() {
        let stream = Stream::open(part)?;
        clip.mp3_delay = if index == 0 { stream.mp3_delay() } else { clip.mp3_delay };
        stream.decode_onto(&mut clip.frames, async |done| meter.report(done, expected.max(done)).await).await?;
    }
    Ok(clip)
}
