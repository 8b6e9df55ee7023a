//! The cells of lines, rectangles, ellipses and brushes.

use std::collections::BTreeSet;

use crate::app::action::Mirror;
use crate::life::Rect;

pub type Cell = [i64; 2];

/// What the shape tool draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShapeKind {
    #[default]
    Line,
    Rectangle,
    Ellipse,
}

/// A cell and its images. `sums` are those of the columns, and of the rows, that mirror each other.
pub fn mirror_images(cell: Cell, mirror: Mirror, sums: [i128; 2]) -> impl Iterator<Item = Cell> {
    let [xs, ys] = [0, 1].map(|axis| {
        let image = i64::try_from(sums[axis] - i128::from(cell[axis])).ok().filter(|_| mirror.axes()[axis]);
        [Some(cell[axis]), image].into_iter().flatten()
    });
    xs.flat_map(move |x| ys.clone().map(move |y| [x, y]))
}

/// The cells from one to another, each touching the last.
pub fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| from[axis] + (2 * step * (to[axis] - from[axis]) + steps).div_euclid(2 * steps))
    })
}

/// A disc of so many cells across, around a cell.
pub fn brush_cells([x, y]: Cell, size: i64) -> impl Iterator<Item = Cell> {
    let is_inside =
        move |&(i, j): &(i64, i64)| (2 * i + 1 - size).pow(2) + (2 * j + 1 - size).pow(2) <= size * size;
    let cells = Rect::from_corners([0, 0], [size - 1, size - 1]).cells().filter(is_inside);
    cells.map(move |(i, j)| [x.saturating_add(i - size / 2), y.saturating_add(j - size / 2)])
}

impl ShapeKind {
    /// Its outline, for a drag from one cell to another.
    pub fn cells(self, from: Cell, to: Cell) -> Vec<Cell> {
        let rect = Rect::from_corners(from, to);
        match self {
            Self::Line => line(from, to).collect(),
            Self::Rectangle => rect.outline().into_iter().flat_map(Rect::cells).map(Cell::from).collect(),
            Self::Ellipse => ellipse(rect),
        }
    }
}

/// The first and the last cell of each row and column of the filled ellipse.
fn ellipse(rect: Rect) -> Vec<Cell> {
    let corner = [rect.left, rect.top];
    let sides = [rect.width() as i64, rect.height() as i64];
    let mut cells = BTreeSet::new();
    for (along, across) in [(0, 1), (1, 0)] {
        for step in 0..sides[along] {
            let off_middle = (2 * step + 1 - sides[along]) as f64 / sides[along] as f64;
            let gap = (1.0 - (1.0 - off_middle * off_middle).sqrt()) * sides[across] as f64 / 2.0;
            let gap = (gap.round() as i64).min((sides[across] - 1) / 2);
            for side in [gap, sides[across] - 1 - gap] {
                let mut cell = corner;
                cell[along] += step;
                cell[across] += side;
                cells.insert(cell);
            }
        }
    }
    cells.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ellipse_is_one_symmetric_line_that_touches_its_box() {
        for (right, bottom) in [(0, 0), (1, 6), (9, 9), (40, 5), (12, 31)] {
            let cells = ShapeKind::Ellipse.cells([right, 0], [0, bottom]);
            assert!(
                cells
                    .iter()
                    .all(|&[x, y]| cells.contains(&[right - x, y]) && cells.contains(&[x, bottom - y]))
            );
            assert!((0..2).all(|axis| cells.iter().any(|cell| cell[axis] == 0)));
            let mut reached = vec![cells[0]];
            while let Some(&next) = cells.iter().find(|cell| {
                !reached.contains(cell)
                    && reached.iter().any(|near| (0..2).all(|axis| near[axis].abs_diff(cell[axis]) <= 1))
            }) {
                reached.push(next);
            }
            assert_eq!(reached.len(), cells.len());
        }
        assert!(!ShapeKind::Ellipse.cells([0, 0], [9, 9]).iter().any(|cell| [[0, 0], [4, 4]].contains(cell)));
    }
}
