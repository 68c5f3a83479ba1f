//! A whole level in the fragment of an address, as JSON that is compressed with zlib and written in Base64.

use std::io::{Read as _, Write};

use base64::prelude::*;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};
use surefoot_schema::{Read, SceneError};

use super::Bundle;
use crate::saves::GhostTrack;

const PREFIX: &str = "level=";
const FORMAT: u64 = 1;
/// The most bytes that a link unpacks to.
const MAX_BYTES: usize = 1 << 20;
/// The kinds of file that a link can hold. Images and recordings are left out, since a few bytes of one can decode to
/// gigabytes.
const EXTENSIONS: [&str; 3] = [".toml", ".rhai", ".song"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub level: Bundle,
    /// The maker's run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ghost: Option<GhostTrack>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    link: T,
}

fn too_large() -> SceneError {
    SceneError::plain(format!("the level is larger than a link's limit of {} MiB", MAX_BYTES >> 20))
}

fn damaged<E>(_: E) -> SceneError {
    SceneError::plain("the link is damaged").help("it may have been cut short, so ask for it again")
}

impl Link {
    /// Whether an address, or a fragment by itself, is meant to hold a level.
    pub fn is_in(address: &str) -> bool {
        fragment_of(address).starts_with(PREFIX)
    }

    fn check_files(&self) -> Read<()> {
        let is_allowed = |path: &&String| EXTENSIONS.iter().any(|it| path.to_lowercase().ends_with(it));
        let refuse =
            |path| Err(SceneError::plain(format!("a link cannot hold an image, a map or a recording, such as {path}")));
        self.level.files.keys().find(|path| !is_allowed(path)).map_or(Ok(()), refuse)
    }

    pub fn fragment(&self) -> Read<String> {
        let advise = |error: SceneError| error.help("export the level, and send that file");
        self.check_files().map_err(advise)?;
        let json = serde_json::to_vec(&Versioned { format: FORMAT, link: self }).map_err(damaged)?;
        if json.len() > MAX_BYTES {
            return Err(advise(too_large()));
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
        let packed = encoder.write_all(&json).and_then(|()| encoder.finish()).map_err(damaged)?;
        Ok(format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(packed)))
    }

    /// Reads an address, or a fragment by itself.
    pub fn read(address: &str) -> Read<Self> {
        let not_a_link =
            || SceneError::plain("that is not a link to a level").help(format!("such a link has #{PREFIX} in it"));
        let text = fragment_of(address).strip_prefix(PREFIX).ok_or_else(not_a_link)?;
        if text.len() > 2 * MAX_BYTES {
            return Err(too_large());
        }
        // A mail program may break the line, and a sentence may end with the link.
        let digits = text.replace("%20", "").replace(char::is_whitespace, "");
        let packed =
            BASE64_URL_SAFE_NO_PAD.decode(digits.trim_end_matches(['.', ',', ')', '>', '!'])).map_err(damaged)?;
        let mut json = Vec::new();
        if ZlibDecoder::new(&packed[..]).take(MAX_BYTES as u64 + 1).read_to_end(&mut json).map_err(damaged)? > MAX_BYTES
        {
            return Err(too_large());
        }
        if serde_json::from_slice::<Versioned<()>>(&json).map_err(damaged)?.format > FORMAT {
            return Err(SceneError::plain("the link is from a newer Surefoot"));
        }
        let link: Self = serde_json::from_slice(&json).map_err(damaged)?;
        link.check_files().map(|()| link)
    }
}

fn fragment_of(address: &str) -> &str {
    address.split_once('#').map_or(address, |(_, fragment)| fragment).trim()
}
