//! A rectangle of cells that has been picked up, to be transformed and put down elsewhere.

use super::{CellSet, Cells, Edit, EngineError, Limits, Pattern, Rect, Rule, StateRun, Topology, Universe};
use crate::job::Progress;
use crate::numbers::with_commas;

/// The most cells that are picked up, and the longest side.
const MAX_CELLS: usize = 4_000_000;
const MAX_SIDE: u128 = 1 << 60;

/// Why some cells cannot be picked up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ClipError {
    #[error("that is more than the limit of {} live cells at a time", with_commas(MAX_CELLS))]
    TooMany,
    #[error("that is wider than the limit of 2^60 cells")]
    TooWide,
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// A rotation or flip of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Transform {
    RotateClockwise,
    RotateAnticlockwise,
    FlipHorizontal,
    FlipVertical,
}

impl Transform {
    /// Where a rectangle lies afterwards. Its middle stays, and so four rotations bring it back.
    pub fn apply_to_rect(self, rect: Rect) -> Rect {
        if matches!(self, Self::FlipHorizontal | Self::FlipVertical) {
            return rect;
        }
        let by = ((rect.width() as i128 - rect.height() as i128) / 2) as i64;
        let (left, top) = (rect.left.saturating_add(by), rect.top.saturating_sub(by));
        let far = |near: i64, side: u128| near.saturating_add_unsigned((side - 1) as u64);
        Rect { left, top, right: far(left, rect.height()), bottom: far(top, rect.width()) }
    }
}

/// Cells as `(x, y, state)`, counted from their rectangle's top-left corner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    cells: Vec<(i64, i64, u8)>,
    size: [i64; 2],
    /// It tells the parity, which matters under a rule that strobes.
    generation: u128,
}

impl Clip {
    /// Picks up cells that lie within `frame`.
    pub fn new(cells: &impl Cells, frame: Rect, generation: u128) -> Result<Self, ClipError> {
        if frame.width().max(frame.height()) > MAX_SIDE {
            return Err(ClipError::TooWide);
        } else if cells.block_count() > MAX_CELLS as u128 {
            return Err(ClipError::TooMany);
        }
        let mut list = Vec::new();
        StateRun::try_for_each(cells, |StateRun { x, y, length, state }| {
            if list.len() + length > MAX_CELLS {
                return Err(ClipError::TooMany);
            }
            list.extend((0..length as i64).map(|at| (x + at - frame.left, y - frame.top, state)));
            Ok(())
        })?;
        Ok(Self { cells: list, size: [frame.width() as i64, frame.height() as i64], generation })
    }

    /// Picks up a whole pattern.
    pub fn from_pattern(pattern: &Pattern<impl Cells>) -> Result<Self, ClipError> {
        Self::new(&pattern.cells, pattern.cells.bounds().unwrap_or(Rect::cell(0, 0)), pattern.generation)
    }

    /// The number of cells.
    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// Gives each cell the state that a table has for its own.
    pub fn map_states(&mut self, table: &[u8; 256]) {
        self.cells.retain_mut(|(_, _, state)| {
            *state = table[usize::from(*state)];
            *state != 0
        });
    }

    /// Rotates or flips the cells with their rectangle.
    pub fn transform(&mut self, transform: Transform) {
        let [right, bottom] = self.size.map(|side| side - 1);
        for (x, y, _) in &mut self.cells {
            (*x, *y) = match transform {
                Transform::RotateClockwise => (bottom - *y, *x),
                Transform::RotateAnticlockwise => (*y, right - *x),
                Transform::FlipHorizontal => (right - *x, *y),
                Transform::FlipVertical => (*x, bottom - *y),
            };
        }
        if matches!(transform, Transform::RotateClockwise | Transform::RotateAnticlockwise) {
            self.size.reverse();
        }
    }

    /// The cells one generation later, alone on the plane.
    pub fn stepped(&self, rule: &Rule, limits: Limits) -> Result<Self, ClipError> {
        let cells = Edit::from_iter(
            self.cells.iter().copied().filter(|&(_, _, state)| u16::from(state) < rule.states()),
        )
        .draw;
        let pattern =
            Pattern { rule: rule.clone(), generation: self.generation, ..Pattern::from_cells(cells) };
        let mut universe = Universe::new(&pattern, limits, &Progress::default())?.0;
        universe.advance(1, None)?;
        Self::from_pattern(&universe.as_pattern(Default::default()))
    }

    /// The rectangle, when its middle is at a cell.
    pub fn rect_centred_on(&self, [x, y]: [i64; 2]) -> Rect {
        let (left, top) = (x.saturating_sub(self.size[0] / 2), y.saturating_sub(self.size[1] / 2));
        Rect {
            left,
            top,
            right: left.saturating_add(self.size[0] - 1),
            bottom: top.saturating_add(self.size[1] - 1),
        }
    }

    /// The cells when the top-left corner is that of `frame`, carried round a torus. Those that fall outside any
    /// other grid are left out.
    pub fn cells_at(&self, frame: Rect, grid: Option<Topology>) -> impl Iterator<Item = (i64, i64, u8)> {
        self.cells.iter().filter_map(move |&(x, y, state)| {
            let (x, y) = Topology::wrap(grid, frame.left.checked_add(x)?, frame.top.checked_add(y)?)?;
            Some((x, y, state))
        })
    }

    /// The cells from the origin on.
    pub fn to_cell_set(&self) -> CellSet {
        Edit::from_iter(self.cells.iter().copied()).draw
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::reference::{cell_set, live_cells};

    #[test]
    fn rotations_and_flips_are_as_seen_on_the_screen() {
        let hook =
            Clip::from_pattern(&Pattern::from_cells(cell_set(&[(5, 5), (6, 5), (7, 5), (5, 6)]))).unwrap();
        let transformed = |transform| {
            let mut clip = hook.clone();
            clip.transform(transform);
            live_cells(&clip.to_cell_set())
        };
        assert_eq!(transformed(Transform::RotateClockwise), [(0, 0), (1, 0), (1, 1), (1, 2)]);
        assert_eq!(transformed(Transform::RotateAnticlockwise), [(0, 0), (0, 1), (0, 2), (1, 2)]);
        assert_eq!(transformed(Transform::FlipHorizontal), [(0, 0), (1, 0), (2, 0), (2, 1)]);
        assert_eq!(transformed(Transform::FlipVertical), [(0, 0), (0, 1), (1, 1), (2, 1)]);
        for (right, bottom) in [(3, 0), (2, 7), (4, 4)] {
            let rect = Rect { left: -2, top: -1, right, bottom };
            assert_eq!(
                Transform::RotateAnticlockwise.apply_to_rect(Transform::RotateClockwise.apply_to_rect(rect)),
                rect
            );
        }
    }

    #[test]
    fn cells_go_round_a_torus_and_fall_off_other_grids() {
        let row = Clip::from_pattern(&Pattern::from_cells(cell_set(&[(0, 0), (1, 0), (2, 0)]))).unwrap();
        let placed = |grid: &str, at| {
            Vec::from_iter(row.cells_at(row.rect_centred_on(at), grid.parse().ok()).map(|(x, y, _)| (x, y)))
        };
        assert_eq!(placed("T10,4", [4, 2]), [(3, -2), (4, -2), (-5, -2)]);
        assert_eq!(placed("T10+2,4", [0, 2]), [(1, -2), (2, -2), (3, -2)]);
        assert_eq!(placed("P10,4", [4, 1]), [(3, 1), (4, 1)]);
    }
}
