//! How one level of the library is stored.

use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Bundle;
use crate::platform;

const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u64,
    pub name: String,
    /// When the level was last changed, in seconds since 1970.
    pub changed: f64,
    /// A deleted level is kept until the user deletes it for good.
    pub is_deleted: bool,
    pub level: Bundle,
}

impl Record {
    pub(super) fn new(name: &str, level: Bundle) -> Self {
        Self { format: FORMAT, name: name.into(), changed: platform::unix_time(), is_deleted: false, level }
    }

    /// Returns `Ok(None)` if there is no such record. The error is a clause for a message.
    pub(super) fn read(path: &Path) -> Result<Option<Self>, String> {
        let bytes = match platform::read_save(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(format!("cannot be read: {error}")),
        };
        let text = surefoot_files::text::decode(&bytes).unwrap_or_default();
        let value: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        match value["format"].as_u64() {
            Some(format) if format > FORMAT => Err("is from a newer Surefoot".into()),
            _ => serde_json::from_value(value).map(Some).map_err(|_| "is damaged".into()),
        }
    }

    pub(super) fn write(&self, path: &Path) -> io::Result<()> {
        platform::write_save(path, &serde_json::to_string(self)?)
    }
}
