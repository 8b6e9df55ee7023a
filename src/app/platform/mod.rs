//! The two places that the window opens in. No other part of the app asks which it is built for.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;
mod window;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{run, saved_preferences};
#[cfg(target_family = "wasm")]
pub use web::run;
