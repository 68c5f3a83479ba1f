//! Decodes one file with Symphonia, and trims its encoder's delay and padding.

use std::io::Cursor;

use surefoot_time::slices::pause;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::DecodeError;
use super::joined::starts_with_frame;
use crate::clip::{MAX_SECONDS, Mp3Delay, quantise};

/// Old MP3 encoders, which state no delay, can overstate the length by one packet.
const MP3_PACKET_FRAMES: usize = 1152;
/// The delay of a typical encoder plus that of the decoder, for an MP3 that states no delay.
const DEFAULT_MP3_DELAY_FRAMES: u32 = 576 + 529;
/// The typical encoder delay of AAC in MP4. Symphonia does not report the delay that the file states.
const DEFAULT_AAC_DELAY_FRAMES: usize = 1024;
/// The length in bytes of an ID3v1 tag, which ends a file.
const ID3V1_BYTES: usize = 128;

pub(super) struct Stream<'a> {
    bytes: &'a [u8],
    reader: Box<dyn FormatReader + 'a>,
    decoder: Box<dyn AudioDecoder>,
    track: Track,
    parameters: AudioCodecParameters,
    pub sample_rate: u32,
}

fn is_mp4(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp")
}

fn reader(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, DecodeError> {
    // Ogg and MP4 can keep their length or their index at the end. Other formats are read without seeking, because a
    // seekable MP3 with no length header would be cut to a length guessed from its first frames.
    let must_seek = bytes.starts_with(b"OggS") || is_mp4(bytes);
    let has_container = must_seek || bytes.starts_with(b"fLaC") || bytes.get(8..12) == Some(b"WAVE");
    let source: Box<dyn MediaSource> =
        if must_seek { Box::new(Cursor::new(bytes)) } else { Box::new(ReadOnlySource::new(Cursor::new(bytes))) };
    let stream = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default()).map_err(
        |error| match error {
            _ if !has_container && !starts_with_frame(bytes) => DecodeError::NotAudio,
            // Bare MP3 or AAC frames have no header that could name an unknown encoding.
            SymphoniaError::Unsupported(_) if !has_container => DecodeError::Damaged,
            other => DecodeError::from_symphonia(other),
        },
    )
}

fn decoder(parameters: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>, DecodeError> {
    let is_surround = parameters.channels.as_ref().is_some_and(|channels| channels.count() > 2);
    symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(|error| {
        match (parameters.codec, DecodeError::from_symphonia(error)) {
            (CODEC_ID_OPUS, _) => DecodeError::Opus,
            (CODEC_ID_AAC, DecodeError::Unsupported) if is_surround => DecodeError::SurroundAac,
            (CODEC_ID_AAC, DecodeError::Unsupported) => DecodeError::HighEfficiencyAac,
            (_, error) => error,
        }
    })
}

/// The bits of an MP3 frame's header that give its sample rate, and whether it is mono.
fn mp3_format(frame: &[u8]) -> Option<(u8, u8, bool)> {
    frame.first_chunk().map(|[_, version, rate, mode]| (version & 0x18, rate & 0x0c, mode >> 6 == 3))
}

impl<'a> Stream<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let reader = reader(bytes)?;
        let track = reader.default_track(TrackType::Audio).ok_or(DecodeError::Unsupported)?.clone();
        let Some(CodecParameters::Audio(parameters)) = track.codec_params.clone() else {
            return Err(DecodeError::Unsupported);
        };
        let decoder = decoder(&parameters)?;
        let sample_rate = decoder.codec_params().sample_rate.filter(|rate| *rate > 0).ok_or(DecodeError::Damaged)?;
        Ok(Self { bytes, reader, decoder, track, parameters, sample_rate })
    }

    pub fn mp3_delay(&self) -> Option<Mp3Delay> {
        // The header follows the first frame's side information, which has at most 32 bytes.
        let first_frame = self.bytes.iter().position(|byte| *byte == 0xff).unwrap_or(0);
        let has_info = self.bytes[first_frame..].windows(4).take(40).any(|name| name == b"Info" || name == b"VBRI");
        let packet = if self.sample_rate < 32_000 { MP3_PACKET_FRAMES / 2 } else { MP3_PACKET_FRAMES };
        (self.parameters.codec == CODEC_ID_MP3).then(|| Mp3Delay {
            codec: self.track.delay.unwrap_or(DEFAULT_MP3_DELAY_FRAMES),
            is_stated: self.track.delay.is_some(),
            info_header: if has_info { packet as u32 } else { 0 },
        })
    }

    /// The frames in all of the packets that can be read.
    pub async fn count_frames(mut self) -> u64 {
        let mut frames = 0_u64;
        while let Ok(Some(packet)) = self.reader.next_packet() {
            let own = if packet.track_id == self.track.id { packet.block_dur().get() } else { 0 };
            frames = frames.saturating_add(own);
            pause().await;
        }
        // A packet's duration is in the track's time base, which need not be one frame.
        let seconds = |base: symphonia::core::units::TimeBase| {
            frames as f64 * f64::from(base.numer.get()) / f64::from(base.denom.get())
        };
        self.track.time_base.map_or(frames, |base| (seconds(base) * f64::from(self.sample_rate)).round() as u64)
    }

    /// Appends the stream to `frames`, and tells `report` their number as it goes.
    pub async fn decode_onto(
        mut self,
        frames: &mut Vec<[i16; 2]>,
        report: impl AsyncFn(usize),
    ) -> Result<(), DecodeError> {
        let (codec, start, mut interleaved) = (self.parameters.codec, frames.len(), Vec::<f32>::new());
        let untagged = self.bytes.len().checked_sub(ID3V1_BYTES).map(|at| self.bytes.split_at(at));
        let untagged = untagged.filter(|(_, tag)| tag.starts_with(b"TAG")).map_or(self.bytes, |(audio, _)| audio);
        // A file that ends with a whole packet was trimmed on purpose, whatever length it states.
        let (mut ends_on_packet, mut format) = (false, None);
        loop {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(SymphoniaError::IoError(_)) if ends_on_packet && codec == CODEC_ID_FLAC => break,
                Err(error) => return Err(DecodeError::from_symphonia(error)),
            };
            ends_on_packet = untagged.ends_with(&packet.data);
            if packet.track_id != self.track.id {
                continue;
            }
            if codec == CODEC_ID_MP3 {
                // Joined MP3s go on past the length that the first one states, and may differ in their channels.
                packet.trim_end = Default::default();
                if format.replace(mp3_format(&packet.data)).is_some_and(|last| last != mp3_format(&packet.data)) {
                    self.decoder = decoder(&self.parameters)?;
                }
            }
            // Skipping a bad packet would shift every later beat, so it fails the whole file.
            let audio = self.decoder.decode(&packet).map_err(|_| DecodeError::Damaged)?;
            audio.copy_to_vec_interleaved(&mut interleaved);
            if audio.spec().rate() != self.sample_rate {
                return Err(DecodeError::MixedRates);
            } else if interleaved.iter().any(|sample| !sample.is_finite()) {
                return Err(DecodeError::Damaged);
            }
            frames.extend(interleaved.chunks_exact(audio.num_planes().max(1)).map(downmix_to_stereo).map(quantise));
            if frames.len() as f64 > MAX_SECONDS * f64::from(self.sample_rate) {
                return Err(DecodeError::TooLong);
            }
            report(frames.len()).await;
        }
        let kept = self.music_within(frames.len() - start, ends_on_packet)?;
        frames.truncate(start + kept.end);
        frames.drain(start..start + kept.start);
        Ok(())
    }

    /// Which of the `decoded` frames are neither delay nor padding.
    fn music_within(&self, decoded: usize, ends_on_packet: bool) -> Result<std::ops::Range<usize>, DecodeError> {
        let (codec, is_mp4) = (self.parameters.codec, is_mp4(self.bytes));
        let stated = self.track.num_frames.map_or(0, |frames| usize::try_from(frames).unwrap_or(usize::MAX));
        // An Ogg, MP4 or FLAC file that was trimmed without re-encoding still states its old length. Their readers detect
        // a broken end themselves.
        let may_be_trimmed = match codec {
            CODEC_ID_MP3 => ends_on_packet,
            CODEC_ID_FLAC => true,
            _ => is_mp4 || self.bytes.starts_with(b"OggS"),
        };
        let (delay, slack) = match self.mp3_delay() {
            Some(Mp3Delay { codec, is_stated: false, .. }) => (codec as usize, MP3_PACKET_FRAMES),
            _ => (if codec == CODEC_ID_AAC && is_mp4 { DEFAULT_AAC_DELAY_FRAMES } else { 0 }, 0),
        };
        let padding = self.track.padding.unwrap_or(0) as usize + MP3_PACKET_FRAMES;
        let is_padded =
            codec == CODEC_ID_MP3 && stated > 0 && (stated..=stated.saturating_add(padding)).contains(&decoded);
        match delay..if is_padded { stated } else { decoded } {
            _ if !may_be_trimmed && decoded + slack < stated => Err(DecodeError::Truncated),
            kept if kept.is_empty() => Err(if stated > 0 { DecodeError::Truncated } else { DecodeError::Empty }),
            kept => Ok(kept),
        }
    }
}

/// Downmixes one frame. Channels after the front pair go to both sides, scaled so that the sum stays in range.
fn downmix_to_stereo(channels: &[f32]) -> [f32; 2] {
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
