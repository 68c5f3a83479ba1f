//! Splits a file into the files that were joined to make it, since a decoder stops at the end of the first.

use std::borrow::Cow;
use std::ops::Range;

use surefoot_time::slices::pause;

/// A signature this many bytes or fewer after another is part of the same header, as FLAC's is inside Ogg.
const HEADER_BYTES: usize = 128;

/// Whether the bytes start with a frame of MP3 or bare AAC, which have no container.
pub(super) fn starts_with_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xe0..=0xfb, ..])
}

/// Whether the bytes are the start of an Ogg, FLAC, WAV or MP4 file.
fn starts_container(bytes: &[u8]) -> bool {
    match bytes {
        [b'O', b'g', b'g', b'S', 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, ..]
        | [b'f', b'L', b'a', b'C', 0 | 0x80, 0, 0, 34, ..] => true,
        [b'R', b'I', b'F', b'F', _, _, _, _, form @ ..] => form.starts_with(b"WAVE"),
        [0, 0, 0, _, b'f', b't', b'y', b'p', ..] => true,
        _ => false,
    }
}

/// The length of the ID3v2 or APE tag that the bytes start with. Cover art in a tag can look like MP3 frames.
fn tag_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'I', b'D', b'3', 2..=4, 0, flags, size @ ..] => {
            let size = size.first_chunk::<4>().filter(|size| size.is_ascii())?;
            let footer = if flags & 0x10 == 0 { 0 } else { 10 };
            Some(10 + size.iter().fold(0, |sum, byte| (sum << 7) | usize::from(*byte)) + footer)
        }
        // Bit 29 of the flags marks the header, where the footer has the same signature.
        [b'A', b'P', b'E', b'T', b'A', b'G', b'E', b'X', _, _, _, _, a, b, c, d, _, _, _, _, _, _, _, flags, ..] => {
            (flags & 0x20 != 0).then(|| (u32::from_le_bytes([*a, *b, *c, *d]) as usize).saturating_add(32))
        }
        _ => None,
    }
}

/// The runs of a file that lie between its tags. A run of frames goes on across them.
struct Part(Vec<Range<usize>>);

/// Each file in `bytes`, without the tags between its frames.
pub(super) async fn split(bytes: &[u8]) -> Vec<Cow<'_, [u8]>> {
    let (mut parts, mut start, mut at) = (Vec::<Part>::new(), 0, 0);
    // In Ogg, every stream of one file starts before any of them goes on.
    let mut is_in_ogg_headers = false;
    let mut finish = |run: Range<usize>| match parts.last_mut() {
        _ if run.is_empty() => {}
        Some(Part(runs)) if [runs[0].start, run.start].iter().all(|at| !starts_container(&bytes[*at..])) => {
            runs.push(run)
        }
        _ => parts.push(Part(vec![run])),
    };
    while at < bytes.len() {
        let rest = &bytes[at..];
        if let Some(length) = tag_length(rest) {
            // A container may hold a tag of its own, which no other file follows.
            let end = at.saturating_add(length).min(bytes.len());
            if !starts_container(&bytes[start..]) || starts_with_frame(&bytes[end..]) || starts_container(&bytes[end..])
            {
                finish(start..at);
                start = end;
            }
            at = end;
            continue;
        }
        if starts_container(rest)
            && !is_in_ogg_headers
            && (at - start > HEADER_BYTES || !starts_container(&bytes[start..]))
        {
            finish(start..at);
            start = at;
        }
        is_in_ogg_headers = if rest.starts_with(b"OggS\0") { starts_container(rest) } else { is_in_ogg_headers };
        at += 1;
        if at.is_multiple_of(1 << 18) {
            pause().await;
        }
    }
    finish(start..bytes.len());
    let join = |Part(runs): Part| match &runs[..] {
        [only] => Cow::from(&bytes[only.clone()]),
        _ => Vec::from_iter(runs.into_iter().map(|run| &bytes[run])).concat().into(),
    };
    parts.into_iter().map(join).collect()
}
