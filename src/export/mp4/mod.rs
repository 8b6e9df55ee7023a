//! H.264 in an MP4 file, as phones and browsers play it: 4:2:0, BT.709, and the index at the front.

mod container;
mod encoder;
mod level;
mod parameter_sets;
mod yuv;

pub use encoder::{Content, Encoder};
