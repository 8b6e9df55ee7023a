//! Fills the ghost cells around the grid with what the boundary shows there.

use super::layout::{BitPosition, Layout};
use crate::life::{Boundary, GhostCell, Topology, bits};

#[derive(Clone, Copy, Debug)]
pub(super) struct Ghosts {
    layout: Layout,
    boundary: Boundary,
    /// The grid, if it is joined with a shift.
    shifted: Option<Topology>,
    first: BitPosition,
    last: BitPosition,
    east: BitPosition,
}

impl Ghosts {
    pub fn new(layout: Layout, topology: Option<Topology>) -> Self {
        let boundary = topology.map_or(Boundary::Dead, Topology::boundary);
        let [first, last, east] = [0, layout.width - 1, layout.width].map(|x| layout.bit_position(x));
        Self { layout, boundary, shifted: topology.filter(|grid| grid.is_shifted()), first, last, east }
    }

    /// Whether the ghosts beside a row follow from that row alone. Only then can one part of the grid be
    /// generations ahead of another.
    pub fn are_row_local(&self) -> bool {
        self.shifted.is_none()
            && !matches!(self.boundary, Boundary::KleinSideways | Boundary::Cross | Boundary::Sphere)
    }

    /// Fills every ghost of a plane.
    pub fn fill(&self, plane: &mut [u8]) {
        if self.are_row_local() {
            let (_, rows, _) = self.split(plane);
            self.fill_sides(rows);
            self.fill_ends(plane);
        } else if let Some(grid) = self.shifted {
            self.fill_cell_by_cell(plane, grid);
        } else {
            self.fill_crosswise(plane);
        }
    }

    /// Fills the ghosts beside `rows`, on a row-local boundary.
    pub fn fill_sides(&self, rows: &mut [u8]) {
        let Layout { width, length, stride, .. } = self.layout;
        let rows = rows.chunks_exact_mut(stride).map(|row| &mut row[..length + 2]);
        match self.boundary {
            // The row is a ring already. This is the innermost loop besides the kernel's.
            Boundary::Torus | Boundary::Klein if width == 8 * length => rows.for_each(|row| {
                if let [west, first, .., last, east] = row {
                    *west = last.rotate_left(1);
                    *east = first.rotate_right(1);
                }
            }),
            Boundary::Dead => rows.for_each(|row| self.set_side_ghosts(row, false, false)),
            Boundary::Alive => rows.for_each(|row| self.set_side_ghosts(row, true, true)),
            Boundary::Mirror => {
                rows.for_each(|row| self.set_side_ghosts(row, self.first.get(row), self.last.get(row)))
            }
            _ => rows.for_each(|row| self.set_side_ghosts(row, self.last.get(row), self.first.get(row))),
        }
    }

    /// Fills the ghost rows, on a row-local boundary, once the sides of the first and last row are filled.
    pub fn fill_ends(&self, plane: &mut [u8]) {
        let (above, rows, below) = self.split(plane);
        let (top, bottom) = (&rows[..above.len()], &rows[rows.len() - above.len()..]);
        for (ghost, near, far) in [(above, top, bottom), (below, bottom, top)] {
            match self.boundary {
                Boundary::Dead => ghost.fill(0),
                Boundary::Alive => ghost.fill(!0),
                Boundary::Mirror => ghost.copy_from_slice(near),
                Boundary::Klein => {
                    self.write(ghost, &reversed(self.read(far), self.layout.width));
                    self.fill_sides(ghost);
                }
                _ => ghost.copy_from_slice(far),
            }
        }
    }

    /// Fills every ghost on a boundary that joins a side to other rows.
    fn fill_crosswise(&self, plane: &mut [u8]) {
        let Layout { width, height, stride, .. } = self.layout;
        let (above, rows, below) = self.split(plane);
        let (top, bottom) = (self.read(&rows[..stride]), self.read(&rows[rows.len() - stride..]));
        let (mut left, mut right) = (vec![0; height.div_ceil(64)], vec![0; height.div_ceil(64)]);
        for (y, row) in rows.chunks_exact(stride).enumerate() {
            left[y / 64] |= u64::from(self.first.get(row)) << (y % 64);
            right[y / 64] |= u64::from(self.last.get(row)) << (y % 64);
        }

        let at = |line: &[u64], index: usize| line[index / 64] >> (index % 64) & 1 == 1;
        let corners = [&top, &bottom].map(|row| match self.boundary {
            Boundary::KleinSideways => (at(row, width - 1), at(row, 0)),
            _ => (at(row, 0), at(row, width - 1)),
        });
        let [north, south, west, east] = match self.boundary {
            Boundary::Sphere => [left, right, top, bottom],
            Boundary::KleinSideways => [bottom, top, reversed(right, height), reversed(left, height)],
            _ => [
                reversed(bottom, width),
                reversed(top, width),
                reversed(right, height),
                reversed(left, height),
            ],
        };

        for (y, row) in rows.chunks_exact_mut(stride).enumerate() {
            self.set_side_ghosts(row, at(&west, y), at(&east, y));
        }
        for (ghost, line, (west, east)) in [(above, north, corners[0]), (below, south, corners[1])] {
            self.write(ghost, &line);
            self.set_side_ghosts(ghost, west, east);
        }
    }

    /// Asks the grid for each ghost. That is slow, and kept for the rare grids.
    fn fill_cell_by_cell(&self, plane: &mut [u8], grid: Topology) {
        let rect = grid.rect();
        let stride = self.layout.stride;
        let start = |y: i64| (y - rect.top + 1) as usize * stride;
        let sees = |plane: &[u8], x: i64, y: i64| match grid.ghost_at(x, y) {
            GhostCell::Cell(x, y) => {
                self.layout.bit_position((x - rect.left) as usize).get(&plane[start(y)..])
            }
            other => other == GhostCell::Alive,
        };
        for y in rect.top - 1..=rect.bottom + 1 {
            if y < rect.top || y > rect.bottom {
                for x in rect.left..=rect.right {
                    let alive = sees(plane, x, y);
                    self.layout.bit_position((x - rect.left) as usize).set(&mut plane[start(y)..], alive);
                }
            }
            let west = sees(plane, rect.left - 1, y);
            let east = sees(plane, rect.right + 1, y);
            self.set_side_ghosts(&mut plane[start(y)..], west, east);
        }
    }

    /// Sets a row's two ghosts, and the bytes that repeat its ends.
    #[inline(always)]
    fn set_side_ghosts(&self, row: &mut [u8], west: bool, east: bool) {
        let length = self.layout.length;
        // The east ghost may lie among the bytes that are repeated.
        if self.layout.width < 8 * length {
            self.east.set(row, east);
        }
        row[0] = row[length] << 1 | u8::from(west);
        row[length + 1] = row[1] >> 1 | u8::from(east) << 7;
    }

    /// The ghost row above, the grid's rows, and the ghost row below.
    fn split<'a>(&self, plane: &'a mut [u8]) -> (&'a mut [u8], &'a mut [u8], &'a mut [u8]) {
        let (above, rest) = plane.split_at_mut(self.layout.stride);
        let (rows, below) = rest.split_at_mut(self.layout.height * self.layout.stride);
        (above, rows, below)
    }

    fn read(&self, row: &[u8]) -> Vec<u64> {
        let mut line = self.layout.empty_bit_row();
        self.layout.unpack(row, &mut line);
        line
    }

    fn write(&self, row: &mut [u8], line: &[u64]) {
        row.fill(0);
        self.layout.pack(line, row);
    }
}

fn reversed(mut line: Vec<u64>, length: usize) -> Vec<u64> {
    bits::reverse(&mut line, length);
    line
}
