//! The states of a cell and its eight neighbours.
#![allow(missing_docs, reason = "the points of the compass")]

/// In reading order, so that the cell itself is at [`OWN`].
pub type Cells3x3 = [u8; 9];

pub const NW: usize = 0;
pub const N: usize = 1;
pub const NE: usize = 2;
pub const W: usize = 3;
pub const OWN: usize = 4;
pub const E: usize = 5;
pub const SW: usize = 6;
pub const S: usize = 7;
pub const SE: usize = 8;
