//! The functions that the scripts in `web/` provide.

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    pub safe fn surefoot_now() -> f64;
    pub safe fn surefoot_menu_is_open();
    pub safe fn surefoot_is_full_screen() -> bool;
    /// Takes one bit for each `Offer` of the touch buttons.
    pub safe fn surefoot_offer_buttons(bits: u32);

    /// The next change on a gamepad or a touch button: twice the button's id, plus 1 if it went down. Returns -1 if
    /// there is none, and -2 if play should pause.
    pub safe fn surefoot_pad_change() -> i32;

    /// Returns 0 until the first press lets sound start, then 1 if sound plays and 2 if it cannot.
    pub safe fn surefoot_sound_state() -> u32;
    pub safe fn surefoot_set_volumes(music: f32, effects: f32);
    /// The soonest time on the audio clock for which a sound can be started exactly.
    pub safe fn surefoot_audio_soon() -> f64;
    /// The time on the audio clock that is being heard now, or NaN if that is not known.
    pub safe fn surefoot_audio_heard() -> f64;
    pub fn surefoot_add_clip(frames: *const [f32; 2], count: usize, sample_rate: u32) -> u32;
    pub safe fn surefoot_drop_clip(clip: u32);
    /// Starts a clip at the time `when`, or at once if that is 0, on the music's bus or the effects'. A clip that is
    /// late starts part of the way in. Returns the voice.
    pub safe fn surefoot_play(clip: u32, is_music: bool, gain: f32, rate: f64, when: f64, loops: bool) -> u32;
    pub safe fn surefoot_stop(voice: u32, fade: f64);

    // These four return the length in bytes of a text for `surefoot_take_text`, or -1 if there is none.
    fn surefoot_option(name: *const u8, length: usize) -> i32;
    fn surefoot_stored(key: *const u8, length: usize) -> i32;
    safe fn surefoot_stored_keys() -> i32;
    safe fn surefoot_fragment() -> i32;
    /// Returns the length of the next dropped file's name, and on the following call the length of its contents.
    safe fn surefoot_dropped() -> i32;
    /// Returns the length of a song file's contents, or -1 until they have been read, or -2 if they cannot be.
    fn surefoot_fetched(path: *const u8, length: usize) -> i32;
    /// Whether a song could not be stored, since the last call.
    pub safe fn surefoot_failed_to_keep() -> bool;
    fn surefoot_take_text(into: *mut u8);
    fn surefoot_store(key: *const u8, key_length: usize, text: *const u8, length: usize) -> bool;
    fn surefoot_tell(topic: *const u8, topic_length: usize, text: *const u8, length: usize);
}

fn take_text(length: i32) -> Option<String> {
    String::from_utf8(take_bytes(length)?).ok()
}

pub fn dropped() -> Option<(String, Vec<u8>)> {
    Some((take_text(surefoot_dropped())?, take_bytes(surefoot_dropped())?))
}

/// The contents of a song's file once the page has read them, or `Some(None)` if it cannot.
pub fn fetched(path: &str) -> Option<Option<Vec<u8>>> {
    // SAFETY: the page only reads the string, and only during the call.
    Some(unsafe { surefoot_fetched(path.as_ptr(), path.len()) }).filter(|length| *length != -1).map(take_bytes)
}

fn take_bytes(length: i32) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length.try_into().ok()?];
    // SAFETY: the page writes as many bytes as it has just said there are.
    unsafe { surefoot_take_text(bytes.as_mut_ptr()) };
    Some(bytes)
}

/// The value of the query parameter `name` in the page's URL.
pub fn option(name: &str) -> Option<String> {
    // SAFETY: here and below, the page only reads the strings, and only during the call.
    take_text(unsafe { surefoot_option(name.as_ptr(), name.len()) })
}

pub fn stored(key: &str) -> Option<String> {
    take_text(unsafe { surefoot_stored(key.as_ptr(), key.len()) })
}

/// The keys in local storage, one on each line.
pub fn stored_keys() -> String {
    take_text(surefoot_stored_keys()).unwrap_or_default()
}

/// The part of the page's URL after `#`.
pub fn fragment() -> String {
    take_text(surefoot_fragment()).unwrap_or_default()
}

pub fn store(key: &str, text: &str) -> bool {
    unsafe { surefoot_store(key.as_ptr(), key.len(), text.as_ptr(), text.len()) }
}

/// Sends the page a `surefoot-TOPIC` event.
pub fn send_event(topic: &str, text: &str) {
    unsafe { surefoot_tell(topic.as_ptr(), topic.len(), text.as_ptr(), text.len()) }
}
