//! The session by itself, without an `App`.

pub mod fixture;
