//! The errors of decoding an audio file.

use std::fmt;

use symphonia::core::errors::Error as SymphoniaError;

use super::FORMATS;
use crate::clip::MAX_MINUTES;

/// The reason that a file cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// The file has no bytes, or no samples.
    Empty,
    /// The file is in none of the known formats.
    NotAudio,
    /// The container is known, but its codec is not.
    Unsupported,
    Opus,
    /// AAC with more than two channels.
    SurroundAac,
    /// AAC of a profile other than LC.
    HighEfficiencyAac,
    /// Files with different sample rates were joined.
    MixedRates,
    /// The file has less audio than its header states.
    Truncated,
    /// The data breaks the rules of its format.
    Damaged,
    /// The audio is longer than 20 minutes.
    TooLong,
}

impl DecodeError {
    /// What the user can do about it.
    pub fn fix(self) -> String {
        match self {
            Self::Empty | Self::Truncated | Self::Damaged => "copy, download or export it again".into(),
            Self::NotAudio | Self::Unsupported | Self::Opus => format!("convert it to {FORMATS}"),
            Self::SurroundAac => "mix it down to stereo".into(),
            Self::HighEfficiencyAac => "convert it to OGG Vorbis, WAV, MP3, FLAC or AAC-LC".into(),
            Self::MixedRates => "join its parts in an audio editor, which gives them one rate".into(),
            Self::TooLong => "cut it into shorter parts".into(),
        }
    }

    pub(super) fn from_symphonia(error: SymphoniaError) -> DecodeError {
        match error {
            // The bytes are in memory, so the only way to fail a read is to run out.
            SymphoniaError::IoError(_) => DecodeError::Truncated,
            SymphoniaError::Unsupported(_) | SymphoniaError::ResetRequired => DecodeError::Unsupported,
            _ => DecodeError::Damaged,
        }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "the file is empty: it holds no sound"),
            Self::NotAudio => write!(f, "the file is not {FORMATS} audio"),
            Self::Unsupported => write!(f, "the audio inside it has an unsupported encoding"),
            Self::Opus => write!(f, "the audio is Opus, which is an unsupported encoding"),
            Self::SurroundAac => write!(f, "the audio is AAC with more than two channels, which is unsupported"),
            Self::HighEfficiencyAac => write!(f, "the audio is HE-AAC or another unsupported profile of AAC"),
            Self::MixedRates => write!(f, "the file was joined from parts with different sample rates"),
            Self::Truncated => write!(f, "the file is cut short or damaged: part of its audio is missing"),
            Self::Damaged => write!(f, "the file is damaged: its audio cannot be read"),
            Self::TooLong => write!(f, "the audio is longer than {MAX_MINUTES} minutes"),
        }
    }
}

impl std::error::Error for DecodeError {}
