//! How cells are laid out to be seen. A hexagonal rule is sheared, so that a cell's six neighbours lie around it.
//!
//! Each row then lies half a cell to the left of the one above. Views are rectangles in *sheared* coordinates,
//! which take up the whole cells of that shift. Odd rows are then drawn half a cell to the right.

use crate::life::{Neighbourhood, Rect, Rule, Universe, Viewport};

/// The two layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// Cells are drawn at their own coordinates.
    #[default]
    Square,
    /// Each row is drawn half a cell to the left of the one above.
    Hexagonal,
}

impl Lattice {
    /// The lattice that suits a rule.
    pub fn for_rule(rule: Rule) -> Self {
        if rule.neighbourhood() == Neighbourhood::Hexagonal { Self::Hexagonal } else { Self::Square }
    }

    /// How many whole cells a row is sheared to the left.
    pub fn row_shift(self, y: i64) -> i64 {
        if self == Self::Hexagonal { (y >> 1) + (y & 1) } else { 0 }
    }

    /// Whether a row is drawn half a cell to the right of its sheared position.
    pub fn is_staggered(self, y: i64) -> bool {
        self == Self::Hexagonal && y & 1 == 1
    }

    /// The rectangle that some cells cover once they are sheared.
    pub fn sheared_rect(self, cells: Rect) -> Rect {
        let overhang = i64::from(self == Self::Hexagonal);
        let left = cells.left.saturating_sub(self.row_shift(cells.bottom));
        Rect {
            left,
            right: cells.right.saturating_sub(self.row_shift(cells.top)).saturating_add(overhang),
            ..cells
        }
    }

    /// The texels of a sheared view, from a function that draws views in cell coordinates.
    pub fn draw_with<T: Copy + Default>(
        self,
        view: &Viewport,
        draw: impl FnOnce(&Viewport) -> Vec<T>,
    ) -> Vec<T> {
        if self == Self::Square || view.area() == 0 {
            return draw(view);
        }
        let first = self.row_shift(view.top);
        let width = view.width + view.height / 2 + 1;
        let range = i64::MIN >> view.level..=(i64::MAX >> view.level) - width as i64;
        let Some(left) = view.left.checked_add(first).filter(|left| range.contains(left)) else {
            return vec![T::default(); view.area()];
        };
        let cells = draw(&Viewport { left, width, ..*view });
        let rows = cells.chunks(width).zip(view.top..=i64::MAX);
        rows.flat_map(|(row, y)| &row[(self.row_shift(y) - first) as usize..][..view.width])
            .copied()
            .collect()
    }

    /// [`Universe::draw`] for a sheared view.
    pub fn draw(self, universe: &Universe, view: &Viewport, texels: &mut Vec<u8>) {
        *texels = self.draw_with(view, |view| {
            universe.draw(view, texels);
            std::mem::take(texels)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_six_neighbours_are_the_six_nearest_cells() {
        for (x, y) in [(0, 0), (5, 7), (-3, -9), (2, -4)] {
            let view = Viewport::covering(Lattice::Hexagonal.sheared_rect(Rect::cell(x, y).expanded(3)), 0);
            let cells = Lattice::Hexagonal.draw_with(&view, |view| view.cells().unwrap().cells().collect());
            // In half cells.
            let drawn_at =
                |(u, y): (i64, i64)| (2 * u + i64::from(Lattice::Hexagonal.is_staggered(y)), 2 * y);
            let drawn = Vec::from_iter(view.cells().unwrap().cells().map(drawn_at).zip(cells));
            let &((middle_x, middle_y), _) = drawn.iter().find(|&&(_, cell)| cell == (x, y)).unwrap();
            let near = drawn
                .iter()
                .filter(|((u, v), _)| (1..=5).contains(&((u - middle_x).pow(2) + (v - middle_y).pow(2))));
            let offsets = Vec::from_iter(near.map(|(_, (cell_x, cell_y))| (cell_x - x, cell_y - y)));
            assert_eq!(offsets, [(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)]);
        }
    }
}
