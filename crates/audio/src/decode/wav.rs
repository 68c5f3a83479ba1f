//! Fixes the two kinds of WAV header that do not state their length in the standard field.

use std::borrow::Cow;

/// A data length of this many bytes or more means "unknown", as does 0. A program that writes to a pipe cannot seek
/// back to fill in the real length.
const MIN_UNKNOWN_LENGTH: u32 = 0x7fff_0000;

/// Rewrites the header of a piped or RF64 file as a standard WAV header. Returns `None` if it changed nothing.
pub(super) fn fix_length(bytes: &mut Cow<[u8]>) -> Option<()> {
    bytes.get(8..12).filter(|form| *form == b"WAVE")?;
    let number_at = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (mut chunk, mut rf64_length) = (12, None);
    while bytes.get(chunk..chunk + 4)? != b"data" {
        if bytes[chunk..].starts_with(b"ds64") {
            rf64_length = number_at(chunk + 16).filter(|length| *length > 0);
        }
        let length = Some(number_at(chunk + 4)? as usize).filter(|length| *length < bytes.len())?;
        chunk += 8 + length.next_multiple_of(2);
    }
    number_at(chunk + 4).filter(|length| !(1..MIN_UNKNOWN_LENGTH).contains(length))?;
    let length = rf64_length.unwrap_or((bytes.len() - chunk - 8) as u32);
    let bytes = bytes.to_mut();
    bytes[..8].copy_from_slice(b"RIFF\xff\xff\xff\xff");
    bytes[chunk + 4..chunk + 8].copy_from_slice(&length.to_le_bytes());
    Some(())
}
