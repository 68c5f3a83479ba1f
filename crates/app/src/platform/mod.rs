//! The services that differ between a desktop and a browser: the clock, background jobs, and storage.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
pub(crate) mod page;
#[cfg(windows)]
mod windows_drop;

#[cfg(target_arch = "wasm32")]
pub(crate) use browser::*;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::*;

pub(crate) const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Seconds since 1970.
pub(crate) fn unix_time() -> f64 {
    macroquad::miniquad::date::now()
}

/// The date in UTC, which is the same for every player.
pub(crate) fn today() -> chrono::NaiveDate {
    chrono::DateTime::from_timestamp(unix_time() as i64, 0).unwrap_or_default().date_naive()
}
