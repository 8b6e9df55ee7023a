//! Soups that are their own mirror image, or the same when turned.

use super::Soup;
use crate::life::{Size, Span};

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
    /// The same after a quarter turn; sown in a square
    Rotate4,
    /// Mirrored along both axes and both diagonals; sown in a square
    Kaleidoscope,
}

impl Symmetry {
    /// The largest part of `size` that can have this symmetry.
    pub fn fit_size(self, size: Size) -> Size {
        let side = size.width().min(size.height());
        if matches!(self, Self::Rotate4 | Self::Kaleidoscope) { Size::clamped(side, side) } else { size }
    }

    /// Of a cell and its images, the first in reading order, as `(row, column)`. `last` is the far corner.
    fn source_cell(self, (y, x): (usize, usize), last: (usize, usize)) -> (usize, usize) {
        let (far_y, far_x) = (last.0 - y, last.1 - x);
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

    /// Visits the rows of a soup in which each cell copies its original in the plain soup.
    pub(super) fn try_for_each_symmetric_row<E>(
        self,
        soup: &Soup,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let last = (soup.size.height() as usize - 1, soup.size.width() as usize - 1);
        let (mut kept, mut y) = (Vec::new(), 0);
        let mut row = vec![0; last.1 / 64 + 1];
        soup.try_for_each_random_row(|span| {
            // An original lies in the same row, or in an earlier one of the upper half.
            if self != Self::Mirror && y <= last.0 / 2 {
                kept.extend_from_slice(span.bits);
            }
            row.fill(0);
            for x in 0..=last.1 {
                let (from_y, from_x) = self.source_cell((y, x), last);
                let word =
                    if from_y == y { span.bits[from_x / 64] } else { kept[from_y * row.len() + from_x / 64] };
                row[x / 64] |= (word >> (from_x % 64) & 1) << (x % 64);
            }
            y += 1;
            visit(Span { bits: &row, ..span })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::life::reference::live_cells;

    #[test]
    fn each_soup_has_just_its_own_symmetries_and_the_plain_soups_first_cells() {
        // Which of: left to right, top to bottom, half turn, quarter turn, diagonal.
        let expected = [
            (Symmetry::None, "....."),
            (Symmetry::Mirror, "x...."),
            (Symmetry::Quad, "xxx.."),
            (Symmetry::Rotate2, "..x.."),
            (Symmetry::Rotate4, "..xx."),
            (Symmetry::Kaleidoscope, "xxxxx"),
        ];
        for (symmetry, has) in expected {
            for (width, height) in [(70, 70), (67, 67), (131, 40), (30, 45)] {
                let size = symmetry.fit_size(Size::clamped(width, height));
                let soup = Soup { seed: 3, density: "40%".parse().unwrap(), size, symmetry };
                // Doubled, so that the middle is a whole number.
                let rect = size.centred();
                let centred =
                    |(x, y): (i64, i64)| (2 * x - rect.left - rect.right, 2 * y - rect.top - rect.bottom);
                let cells = BTreeSet::from_iter(live_cells(&soup).into_iter().map(centred));
                let found = (0..5).map(|which| {
                    let image = |&(x, y): &(i64, i64)| [(-x, y), (x, -y), (-x, -y), (-y, x), (y, x)][which];
                    if cells.iter().all(|cell| cells.contains(&image(cell))) { 'x' } else { '.' }
                });
                assert_eq!(String::from_iter(found), has, "{symmetry:?} {size}");
                assert_eq!(
                    live_cells(&soup)[..4],
                    live_cells(&Soup { symmetry: Symmetry::None, ..soup })[..4]
                );
            }
        }
    }
}
