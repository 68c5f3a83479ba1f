//! The executable of a game that is packed for a desktop.

use std::fs;
use std::mem::offset_of;
use std::path::Path;

use object::pe::{IMAGE_SUBSYSTEM_WINDOWS_GUI, ImageDosHeader, ImageNtHeaders64};
use object::{Architecture, BinaryFormat, Object, ObjectKind};
use surefoot_engine::game::{PACKED, slug};
use surefoot_schema::{Read, SceneError};

use super::names;

/// Text that marks a file as a build of Surefoot, since a build for another system cannot be run and asked. Its words
/// are a tag, the version, and whether the build can open a window.
#[cfg(feature = "app")]
static STAMP: &str = concat!("surefoot-build-stamp ", env!("CARGO_PKG_VERSION"), " window ");
#[cfg(not(feature = "app"))]
static STAMP: &str = concat!("surefoot-build-stamp ", env!("CARGO_PKG_VERSION"), " headless ");

pub(super) struct Program {
    pub file_name: String,
    pub bytes: Vec<u8>,
    /// The system and the processor that it runs on, in words.
    pub platform: String,
    pub is_for_windows: bool,
}

impl Program {
    /// Makes the program of the game `title` from the build of Surefoot at `path`, or else from the running one.
    pub fn new(path: Option<&Path>, title: &str) -> Read<Self> {
        let Some(path) = path else {
            if !cfg!(feature = "app") {
                return Err(SceneError::plain("this build cannot open a window, so a copy of it cannot play a game")
                    .help("add --web or --program, or use the full build"));
            }
            let own = std::env::current_exe().map_err(|error| error.to_string());
            return own
                .and_then(|path| Self::read(&path, title))
                .map_err(|cause| SceneError::plain(format!("cannot copy this program: {cause}")));
        };
        Self::read(path, title).map_err(|cause| {
            SceneError::plain(format!("cannot pack with {}: {cause}", path.display())).help(format!(
                "give --program the `surefoot` or `surefoot.exe` of a release of version {}",
                env!("CARGO_PKG_VERSION")
            ))
        })
    }

    /// The error is a clause for a message.
    fn read(path: &Path, title: &str) -> Result<Self, String> {
        if !fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a file".into());
        }
        let mut bytes = fs::read(path).map_err(|error| error.to_string())?;
        let (format, architecture) =
            platform_of(&bytes).ok_or("it is not a whole program for Windows, macOS or Linux")?;
        check_stamp(&bytes)?;
        let is_for_windows = format == BinaryFormat::Pe;
        if is_for_windows {
            hide_console(&mut bytes).ok_or("its header is damaged")?;
        }
        let system = match format {
            BinaryFormat::Pe => "Windows",
            BinaryFormat::MachO => "macOS",
            _ => "Linux",
        };
        let name = slug(title);
        let is_taken = name == PACKED || (is_for_windows && names::is_windows_device(&name));
        let (prefix, suffix) = (if is_taken { "play-" } else { "" }, if is_for_windows { ".exe" } else { "" });
        let platform = format!("{system} for {}", format!("{architecture:?}").to_lowercase());
        Ok(Self { file_name: format!("{prefix}{name}{suffix}"), bytes, platform, is_for_windows })
    }
}

/// Returns `None` for a file that is no program, or that a broken download has cut short.
fn platform_of(bytes: &[u8]) -> Option<(BinaryFormat, Architecture)> {
    let file = object::File::parse(bytes).ok()?;
    let is_whole = file.segments().all(|segment| object::ObjectSegment::data(&segment).is_ok());
    let is_program = matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic);
    (is_whole && is_program).then(|| (file.format(), file.architecture()))
}

fn check_stamp(bytes: &[u8]) -> Result<(), String> {
    fn words(stamp: &[u8]) -> [&[u8]; 3] {
        let mut words = stamp.splitn(4, |byte| *byte == b' ');
        std::array::from_fn(|_| words.next().unwrap_or_default())
    }
    // The optimiser must leave the stamp whole, and make no second copy of its tag.
    let [tag, own_version, _] = words(std::hint::black_box(STAMP).as_bytes());
    let start = memchr::memmem::find(bytes, tag).ok_or("it is not a build of Surefoot, or is an older one")?;
    match words(&bytes[start..]) {
        [_, version, _] if version != own_version => {
            Err(format!("it is version {:.40} of Surefoot", String::from_utf8_lossy(version)))
        }
        [.., b"window"] => Ok(()),
        _ => Err("it is a build that cannot open a window".into()),
    }
}

/// Marks a Windows program as a graphical one, which gets no console window. The linker's `/SUBSYSTEM` sets this field.
fn hide_console(bytes: &mut [u8]) -> Option<()> {
    let headers = ImageDosHeader::parse(&*bytes).ok()?.nt_headers_offset() as usize;
    let mut set = |field: usize, value: &[u8]| {
        bytes.get_mut(headers + field..headers + field + value.len()).map(|it| it.copy_from_slice(value))
    };
    // Both fields are at the same place in a 32-bit program. A checksum of zero means that there is none.
    set(offset_of!(ImageNtHeaders64, optional_header.check_sum), &[0; 4])?;
    set(offset_of!(ImageNtHeaders64, optional_header.subsystem), &IMAGE_SUBSYSTEM_WINDOWS_GUI.0.to_le_bytes())
}
