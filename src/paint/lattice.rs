//! How cells are laid out to be seen. A hexagonal rule is sheared, so that a cell's six neighbours lie around it.
//!
//! Each row then lies half a cell to the left of the one above. Views are rectangles in *sheared* coordinates,
//! which take up the whole cells of that shift. Odd rows are then drawn half a cell to the right.

use crate::life::{Rect, Rule, Tiling, Topology, Universe, Viewport};

/// The layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// Cells are drawn at their own coordinates.
    #[default]
    Square,
    /// Each row is drawn half a cell to the left of the one above.
    Hexagonal,
    /// Each cell is a triangle whose base is two cells wide. It points down where x + y is even.
    Triangular {
        /// It points up there instead, because the grid's corner is odd.
        is_flipped: bool,
    },
}

/// The shape of a cell around a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellHit {
    /// The column and the row, in sheared coordinates.
    pub cell: [i64; 2],
    /// How far the point is from the cell's outline, in cells.
    pub depth: f32,
}

impl Lattice {
    /// The lattice that suits a rule, on the plane.
    pub fn for_rule(rule: &Rule) -> Self {
        match rule.tiling() {
            Tiling::Square => Self::Square,
            Tiling::Hexagonal => Self::Hexagonal,
            Tiling::Triangular => Self::Triangular { is_flipped: false },
        }
    }

    /// This lattice on a grid. Only the way that triangles point depends on that.
    pub fn on_grid(self, topology: Option<Topology>) -> Self {
        let corner = Topology::rect_or_else(topology, || Rect::cell(0, 0));
        match self {
            Self::Triangular { .. } => Self::Triangular { is_flipped: (corner.left ^ corner.top) & 1 == 1 },
            other => other,
        }
    }

    /// Whether the triangle of a cell points down.
    pub fn points_down(self, x: i64, y: i64) -> bool {
        ((x ^ y) & 1 == 0) != (self == Self::Triangular { is_flipped: true })
    }

    /// The cell at a point, which lies `within` the square at some sheared coordinates. `cells.wgsl` does the same.
    #[inline]
    pub fn hit(self, [x, y]: [i64; 2], [across, down]: [f32; 2]) -> CellHit {
        let deeper = |a: CellHit, b: CellHit| if a.depth >= b.depth { a } else { b };
        let sideways = if across < 0.5 { -1 } else { 1 };
        match self {
            Self::Square => {
                CellHit { cell: [x, y], depth: 0.5 - (across - 0.5).abs().max((down - 0.5).abs()) }
            }
            Self::Hexagonal => {
                let in_row = |rows: i64| {
                    let row = y.saturating_add(rows);
                    let (column, dx) = match self.is_staggered(row) {
                        true => (x.saturating_add(sideways.min(0)), 0.5 - (across - 0.5).abs()),
                        false => (x, (across - 0.5).abs()),
                    };
                    let dy = (down - 0.5 - rows as f32).abs();
                    // The corners lie at (0, 2/3) and (1/2, 1/3).
                    CellHit {
                        cell: [column, row],
                        depth: (0.5 - dx).min((2.0 - 3.0 * dy - 2.0 * dx) / 13f32.sqrt()),
                    }
                };
                deeper(in_row(0), in_row(if down < 0.5 { -1 } else { 1 }))
            }
            Self::Triangular { .. } => {
                let in_column = |columns: i64| {
                    let column = x.saturating_add(columns);
                    let from_base = if self.points_down(column, y) { down } else { 1.0 - down };
                    let dx = (across - 0.5 - columns as f32).abs();
                    CellHit { cell: [column, y], depth: from_base.min((1.0 - from_base - dx) / 2f32.sqrt()) }
                };
                deeper(in_column(0), in_column(sideways))
            }
        }
    }

    /// The corners of a cell's shape, from the top-left corner of its square.
    pub fn outline(self, x: i64, y: i64) -> &'static [[f32; 2]] {
        const THIRD: f32 = 1.0 / 3.0;
        match self {
            Self::Square => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
            Self::Hexagonal => &[
                [0.5, 0.5 - 2.0 * THIRD],
                [1.0, 0.5 - THIRD],
                [1.0, 0.5 + THIRD],
                [0.5, 0.5 + 2.0 * THIRD],
                [0.0, 0.5 + THIRD],
                [0.0, 0.5 - THIRD],
            ],
            Self::Triangular { .. } if self.points_down(x, y) => &[[-0.5, 0.0], [1.5, 0.0], [0.5, 1.0]],
            Self::Triangular { .. } => &[[0.5, 0.0], [1.5, 1.0], [-0.5, 1.0]],
        }
    }

    /// Where a point is drawn that lies some cells from a cell's top-left corner, counted from its sheared coordinates.
    pub fn drawn_offset(self, [_, y]: [i64; 2], [across, down]: [f64; 2]) -> [f64; 2] {
        let stagger = if self.is_staggered(y) { 0.5 } else { 0.0 };
        [if self == Self::Hexagonal { across - (down - 0.5) / 2.0 + stagger } else { across }, down]
    }

    /// A cell's sheared coordinates.
    pub fn sheared_cell(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [x.saturating_sub(self.row_shift(y)), y]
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
        if self != Self::Hexagonal || view.area() == 0 {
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
