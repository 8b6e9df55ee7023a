//! What is kept of a moment of the run until a thread draws and encodes it.

use std::sync::Arc;

use super::comparison::ComparisonFrame;
use crate::paint::{Composition, Compositor, RasterImage, Rasteriser};

/// A frame that has yet to be drawn, with what draws it. It takes about a byte a cell.
pub enum Snapshot {
    /// The cells' states, for a numeric format.
    States(RasterImage),
    Shades(Arc<Rasteriser>, Vec<u8>),
    Composition(Arc<Compositor>, Composition),
    Comparison(Box<ComparisonFrame>),
}

impl Snapshot {
    pub fn to_image(&self) -> RasterImage {
        match self {
            Self::States(states) => states.clone(),
            Self::Shades(rasteriser, shades) => rasteriser.rasterise(shades),
            Self::Composition(compositor, composition) => compositor.compose(composition),
            Self::Comparison(frame) => frame.to_image(),
        }
    }
}

/// Snapshots are only compared within one export, where the same thing draws them all.
impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::States(own), Self::States(other)) => own == other,
            (Self::Shades(_, own), Self::Shades(_, other)) => own == other,
            (Self::Composition(_, own), Self::Composition(_, other)) => own == other,
            _ => false,
        }
    }
}
