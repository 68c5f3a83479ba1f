//! What differs between a desktop and a browser: the clock, slow work, and where saves are kept.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;

#[cfg(target_arch = "wasm32")]
pub(crate) use browser::*;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::*;

pub(crate) const IS_BROWSER: bool = cfg!(target_arch = "wasm32");
