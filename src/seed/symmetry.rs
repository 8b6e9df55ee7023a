//! Soups that are their own mirror image, or the same when turned.

use crate::life::Size;

/// What a soup looks the same under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Symmetry {
    /// No symmetry
    #[default]
    None,
    /// The right half mirrors the left
    Mirror,
    /// Mirrored left to right and top to bottom
    Quad,
    /// The same upside down
    Rotate2,
    /// The same after a quarter turn; the soup is square
    Rotate4,
    /// Mirrored along both axes and both diagonals; the soup is square
    Kaleidoscope,
}

impl Symmetry {
    /// The largest part of `size` that can have this symmetry.
    pub fn fit_size(self, size: Size) -> Size {
        let side = size.width().min(size.height());
        if matches!(self, Self::Rotate4 | Self::Kaleidoscope) { Size::clamped(side, side) } else { size }
    }

    /// Of a cell and its images, the first in reading order, as `(row, column)`. The second argument is the
    /// last row and column.
    pub(super) fn source_cell(
        self,
        (y, x): (usize, usize),
        (last_y, last_x): (usize, usize),
    ) -> (usize, usize) {
        let (far_y, far_x) = (last_y - y, last_x - x);
        let (near_y, near_x) = (y.min(far_y), x.min(far_x));
        match self {
            Self::None => (y, x),
            Self::Mirror => (y, near_x),
            Self::Quad => (near_y, near_x),
            Self::Rotate2 => (y, x).min((far_y, far_x)),
            Self::Rotate4 => (y, x).min((far_y, far_x)).min((x, far_y)).min((far_x, y)),
            Self::Kaleidoscope => (near_y.min(near_x), near_y.max(near_x)),
        }
    }
}
