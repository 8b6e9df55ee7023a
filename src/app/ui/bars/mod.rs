//! The bars along the window's edges.

pub mod lesson;
pub mod menus;
mod palette;
pub mod status;
pub mod timeline;
pub mod tools;
pub mod transport;
