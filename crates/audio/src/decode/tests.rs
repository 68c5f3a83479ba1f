//! Each `tone` fixture is 0.1 s of silence and then 0.2 s of a 440 Hz tone at half of full scale.

use super::*;

const FIXTURES: [(&str, u32); 4] =
    [("tone.wav", 8_000), ("tone.flac", 16_000), ("tone.ogg", 22_050), ("tone.mp3", 44_100)];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn decode(bytes: Vec<u8>) -> Result<Arc<Clip>, DecodeError> {
    surefoot_time::slices::finish(Clip::decode(&bytes, &ProgressMeter::default()))
}

fn wav(sample_rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [
        b"RIFF".as_slice(),
        &(36 + data.len() as u32).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &sample_rate.to_le_bytes(),
        &(sample_rate * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        b"\x10\0data",
        &(data.len() as u32).to_le_bytes(),
        &data,
    ]
    .concat()
}

#[test]
fn every_format_keeps_its_rate_length_level_and_timing() {
    for (name, sample_rate) in FIXTURES {
        let clip = decode(fixture(name)).unwrap();
        assert_eq!(clip.sample_rate, sample_rate, "{name}");
        assert!((clip.seconds() - 0.3).abs() < 1e-4, "{name}: {clip:?}");
        assert!((clip.peak() - 0.5).abs() < 0.06, "{name}: {}", clip.peak());
        let start = clip.frames().position(|frame| frame[0] > 0.2).unwrap();
        let start_seconds = start as f64 / f64::from(sample_rate);
        assert!((start_seconds - 0.1).abs() < 5e-4, "{name}: {start_seconds}");
    }
}

#[test]
fn an_mp3_with_no_length_header_still_starts_on_time() {
    let clip = decode(fixture("tone-no-header.mp3")).unwrap();
    let start = clip.frames().position(|frame| frame[0] > 0.2).unwrap();
    assert!(start.abs_diff(4410) < 22, "{start}");
    assert!(clip.seconds() >= 0.3);
}

#[test]
fn mono_plays_on_both_sides_and_stereo_keeps_its_sides() {
    assert_eq!(decode(wav(8_000, 1, &[16_384])).unwrap().frame(0), [0.5, 0.5]);
    assert_eq!(decode(wav(8_000, 2, &[16_384, 0])).unwrap().frame(0), [0.5, 0.0]);
}

#[test]
fn a_centre_channel_is_heard_on_both_sides() {
    let clip = decode(wav(8_000, 6, &[0, 0, 24_576, 0, 0, 0])).unwrap();
    assert_eq!(Vec::from_iter(clip.frames()), [[0.125, 0.125]]);
}

#[test]
fn a_large_leading_tag_changes_nothing() {
    let mut tagged = b"ID3\x03\0\0\x01\0\0\0".to_vec();
    tagged.resize(10 + (1 << 21), 0xff);
    tagged.extend(fixture("tone.mp3"));
    assert_eq!(decode(tagged), decode(fixture("tone.mp3")));
}

#[test]
fn no_bytes_or_no_samples_is_empty() {
    assert_eq!(decode(Vec::new()), Err(DecodeError::Empty));
    assert_eq!(decode(wav(8_000, 1, &[])), Err(DecodeError::Empty));
}

#[test]
fn text_is_not_audio() {
    let error = decode(b"a shopping list\n".repeat(100)).unwrap_err();
    assert_eq!(error.to_string(), "the file is not OGG Vorbis, WAV, MP3, FLAC or AAC audio");
}

#[test]
fn a_file_missing_its_end_is_cut_short() {
    for (name, _) in FIXTURES {
        let mut bytes = fixture(name);
        bytes.truncate(bytes.len() * 2 / 3);
        assert_eq!(decode(bytes), Err(DecodeError::Truncated), "{name}");
    }
}

#[test]
fn a_header_that_makes_no_sense_is_damaged() {
    let mut bytes = fixture("tone.flac");
    bytes[8..30].fill(0);
    assert_eq!(decode(bytes), Err(DecodeError::Damaged));
}

#[test]
fn an_unknown_encoding_is_unsupported() {
    let mut bytes = fixture("tone.wav");
    bytes[20] = 0x31;
    assert_eq!(decode(bytes), Err(DecodeError::Unsupported));
}

#[test]
fn twenty_minutes_is_the_longest_clip() {
    assert_eq!(decode(wav(10, 1, &[0; 12_000])).unwrap().seconds(), 1200.0);
    assert_eq!(decode(wav(10, 1, &[0; 12_001])), Err(DecodeError::TooLong));
}

#[test]
fn a_flipped_byte_gives_an_error_or_some_sound() {
    for (name, _) in FIXTURES {
        let original = fixture(name);
        for index in (0..64).chain((64..original.len()).step_by(97)) {
            let mut bytes = original.clone();
            bytes[index] ^= 0xff;
            if let Ok(clip) = decode(bytes) {
                assert!(clip.seconds() > 0.0, "{name} at {index}");
            }
        }
    }
}

/// Each fixture was made with ffmpeg, and its expected length is the length that ffmpeg decodes.
#[test]
fn files_as_other_programs_leave_them_play_whole() {
    for (name, seconds) in [
        ("adpcm-ima.wav", 0.51),
        ("adpcm-ms.wav", 0.509),
        ("end-cut.flac", 2.016),
        ("piped.wav", 0.25),
        ("rf64.wav", 0.25),
        ("tone.aac", 0.325),
        ("tone.m4a", 0.302),
        ("trimmed.flac", 1.56),
        ("trimmed.ogg", 1.976),
    ] {
        let clip = decode(fixture(&format!("audio/{name}"))).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!((clip.seconds() - seconds).abs() < 0.04 && clip.peak() > 0.4, "{name}: {clip:?}");
    }
    assert_eq!(decode(fixture("audio/tone.opus")), Err(DecodeError::Opus));
}

#[test]
fn aac_in_mp4_starts_on_time() {
    let start = decode(fixture("audio/tone.m4a")).unwrap().frames().position(|frame| frame[0] > 0.2).unwrap();
    assert!(start.abs_diff(4410) < 44, "{start}");
}

/// An ID3 tag whose cover art is full of bytes that look like the headers of MP3 frames.
fn cover_art() -> Vec<u8> {
    [b"ID3\x03\0\0\0\0\x20\0".as_slice(), &b"\xff\xfb\x90\x64".repeat(1024)].concat()
}

#[test]
fn joined_files_play_whole() {
    let names = ["tone.wav", "tone.flac", "tone.ogg", "tone.mp3", "audio/tone.m4a", "audio/tone.aac"];
    for (name, tag) in names.into_iter().flat_map(|name| [(name, Vec::new()), (name, cover_art())]) {
        let one = [tag, fixture(name)].concat();
        let clip = decode(one.repeat(3)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let tones = clip.frames().map(|frame| frame[0] > 0.4).filter(|is_loud| *is_loud).count();
        let in_one = decode(one).unwrap().frames().filter(|frame| frame[0] > 0.4).count();
        assert!((0.89..1.1).contains(&clip.seconds()) && tones.abs_diff(3 * in_one) < in_one / 10, "{name}: {clip:?}");
    }
}

#[test]
fn joined_files_may_differ_in_format_and_channels_but_not_in_rate() {
    let joined = |names: [&str; 2]| decode([fixture(names[0]), cover_art(), fixture(names[1])].concat());
    for names in [["audio/tone.m4a", "tone.mp3"], ["tone.mp3", "audio/tone.m4a"], ["tone.mp3", "audio/stereo.mp3"]] {
        assert!((0.6..0.72).contains(&joined(names).unwrap().seconds()), "{names:?}");
    }
    for names in [["tone.ogg", "tone.flac"], ["tone.mp3", "audio/22050.mp3"]] {
        assert_eq!(joined(names), Err(DecodeError::MixedRates), "{names:?}");
    }
}

#[test]
fn an_mp3_that_was_trimmed_between_frames_plays_and_one_cut_inside_a_frame_does_not() {
    let whole = fixture("audio/stereo.mp3");
    // At 48 kbit/s and 44.1 kHz, a frame has 156 or 157 bytes and starts with these two.
    let frames = Vec::from_iter((0..whole.len()).filter(|at| whole[*at..].starts_with(&[0xff, 0xfb])));
    let cut = frames[frames.len() - 4];
    assert!((0.15..0.25).contains(&decode(whole[..cut].into()).unwrap().seconds()));
    assert!(decode([&whole[..cut], b"TAG", &[0; 125]].concat()).is_ok());
    assert_eq!(decode(whole[..cut + 60].into()), Err(DecodeError::Truncated));
}

#[test]
fn the_advice_fits_the_cause() {
    let advice = |bytes| decode(bytes).unwrap_err().fix();
    assert_eq!(advice(fixture("audio/surround.m4a")), "mix it down to stereo");
    assert_eq!(advice(wav(10, 1, &[0; 13_000])), "cut it into shorter parts");
}

#[test]
fn a_clip_that_is_in_use_is_not_decoded_again() {
    assert!(Arc::ptr_eq(&decode(wav(9, 1, &[7])).unwrap(), &decode(wav(9, 1, &[7])).unwrap()));
}
