//! Turns the bytes of an OGG Vorbis, WAV, MP3 or FLAC file into a clip.

mod error;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::panic::catch_unwind;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::clip::{Clip, MAX_SECONDS};
pub(crate) use error::DecodeError;

/// Old MP3 encoders, which state no delay, can overstate the length by one packet.
const MP3_PACKET_FRAMES: u64 = 1152;
/// What the usual encoder and any decoder add between them, for an MP3 that does not say.
const USUAL_MP3_DELAY_FRAMES: usize = 576 + 529;

impl Clip {
    /// Decodes a whole file at its own sample rate, with encoder delay and padding trimmed.
    pub fn decode(bytes: Vec<u8>) -> Result<Clip, DecodeError> {
        if bytes.is_empty() {
            return Err(DecodeError::Empty);
        }
        // The decoders overflow on a few malformed headers, which panics in a debug build.
        catch_unwind(|| read_clip(open(bytes)?.as_mut())).unwrap_or(Err(DecodeError::Damaged))
    }
}

fn open(mut bytes: Vec<u8>) -> Result<Box<dyn FormatReader>, DecodeError> {
    let tag_length = id3_tag_length(&bytes);
    if tag_length >= bytes.len() {
        return Err(DecodeError::Truncated);
    }
    bytes.drain(..tag_length);
    let is_ogg = bytes.starts_with(b"OggS");
    let looks_like_audio = is_ogg
        || tag_length > 0
        || bytes.starts_with(b"fLaC")
        || bytes.get(8..12) == Some(b"WAVE")
        || matches!(bytes[..], [0xff, 0xe0..=0xfb, ..]);
    // Ogg keeps its length at the end, so it must seek. A seekable MP3 with no length header
    // would be cut to a guess made from its first frames.
    let source: Box<dyn MediaSource> =
        if is_ogg { Box::new(Cursor::new(bytes)) } else { Box::new(ReadOnlySource::new(Cursor::new(bytes))) };
    let stream = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default()).map_err(
        |error| match error {
            _ if !looks_like_audio => DecodeError::NotAudio,
            SymphoniaError::Unsupported(what) if what.contains("probe") => DecodeError::Damaged,
            other => DecodeError::from_symphonia(other),
        },
    )
}

/// Cover art in a leading tag can hold bytes that look like MP3 frames, so the tag is skipped.
fn id3_tag_length(bytes: &[u8]) -> usize {
    const HEADER_LENGTH: usize = 10;
    match bytes.get(6..HEADER_LENGTH) {
        Some(size) if bytes.starts_with(b"ID3") => {
            let body = size.iter().fold(0, |sum, byte| (sum << 7) | usize::from(byte & 0x7f));
            HEADER_LENGTH + body
        }
        _ => 0,
    }
}

fn read_clip(reader: &mut dyn FormatReader) -> Result<Clip, DecodeError> {
    let track = reader.default_track(TrackType::Audio).ok_or(DecodeError::Unsupported)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err(DecodeError::Unsupported);
    };
    let sample_rate = parameters.sample_rate.filter(|&rate| rate > 0).ok_or(DecodeError::Damaged)?;
    let max_frames = (MAX_SECONDS * f64::from(sample_rate)) as u64;
    let (track_id, stated_frames) = (track.id, track.num_frames.unwrap_or(0));
    if stated_frames > max_frames {
        return Err(DecodeError::TooLong);
    }
    let is_exact = parameters.codec != CODEC_ID_MP3 || track.delay.is_some();
    let tolerance = if is_exact { 0 } else { MP3_PACKET_FRAMES };
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(DecodeError::from_symphonia)?;

    let mut frames = Vec::new();
    let mut interleaved: Vec<f32> = Vec::new();
    while let Some(packet) = reader.next_packet().map_err(DecodeError::from_symphonia)? {
        if packet.track_id != track_id {
            continue;
        }
        // Skipping a bad packet would shift every later beat, so it fails the whole file.
        let audio = decoder.decode(&packet).map_err(|_| DecodeError::Damaged)?;
        audio.copy_to_vec_interleaved(&mut interleaved);
        frames.extend(interleaved.chunks_exact(audio.num_planes().max(1)).map(fold_to_stereo));
        if frames.len() as u64 > max_frames {
            return Err(DecodeError::TooLong);
        }
    }
    if frames.len() as u64 + tolerance < stated_frames {
        return Err(DecodeError::Truncated);
    }
    if !is_exact {
        frames.drain(..USUAL_MP3_DELAY_FRAMES.min(frames.len()));
    }
    if frames.is_empty() {
        Err(DecodeError::Empty)
    } else if frames.as_flattened().iter().any(|sample| !sample.is_finite()) {
        Err(DecodeError::Damaged)
    } else {
        Ok(Clip { sample_rate, frames })
    }
}

/// Channels past the front pair go to both sides, scaled so that the sum stays in range.
fn fold_to_stereo(channels: &[f32]) -> [f32; 2] {
    match *channels {
        [] => [0.0; 2],
        [mono] => [mono; 2],
        [left, right, ref others @ ..] => {
            let shared = 0.5 * others.iter().sum::<f32>();
            let total_weight = 1.0 + 0.5 * others.len() as f32;
            [(left + shared) / total_weight, (right + shared) / total_weight]
        }
    }
}
