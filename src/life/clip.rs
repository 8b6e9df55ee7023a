//! A rectangle of cells that has been picked up, to be turned and put down elsewhere.

use super::{CellSet, Cells, Edit, Halt, Pattern, Rect, Resources, Rule, Stretch, Topology, Universe};
use crate::job::Progress;
use crate::numbers::grouped;

/// The most cells that are picked up, and the longest side.
const MOST_CELLS: usize = 4_000_000;
const LONGEST: u128 = 1 << 60;

/// Why some cells cannot be picked up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ClipError {
    #[error("that is more than the limit of {} live cells at a time", grouped(MOST_CELLS))]
    TooMany,
    #[error("that is wider than the limit of 2^60 cells")]
    TooWide,
    #[error(transparent)]
    Engine(#[from] Halt),
}

/// A way to turn a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    /// Where a rectangle lies after the turn. Its middle stays, and so four turns bring it back.
    pub fn moved(self, rect: Rect) -> Rect {
        if matches!(self, Self::LeftToRight | Self::TopToBottom) {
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
        if frame.width().max(frame.height()) > LONGEST {
            return Err(ClipError::TooWide);
        } else if cells.blocks() > MOST_CELLS as u128 {
            return Err(ClipError::TooMany);
        }
        let mut list = Vec::new();
        Stretch::try_for_each(cells, |Stretch { x, y, length, state }| {
            if list.len() + length > MOST_CELLS {
                return Err(ClipError::TooMany);
            }
            list.extend((0..length as i64).map(|at| (x + at - frame.left, y - frame.top, state)));
            Ok(())
        })?;
        Ok(Self { cells: list, size: [frame.width() as i64, frame.height() as i64], generation })
    }

    /// Picks up a whole pattern.
    pub fn of(pattern: &Pattern<impl Cells>) -> Result<Self, ClipError> {
        Self::new(&pattern.cells, pattern.cells.bounds().unwrap_or(Rect::cell(0, 0)), pattern.generation)
    }

    /// The number of cells.
    pub fn population(&self) -> usize {
        self.cells.len()
    }

    /// Turns the cells with their rectangle.
    pub fn turn(&mut self, turn: Turn) {
        let [right, bottom] = self.size.map(|side| side - 1);
        for (x, y, _) in &mut self.cells {
            (*x, *y) = match turn {
                Turn::Clockwise => (bottom - *y, *x),
                Turn::Anticlockwise => (*y, right - *x),
                Turn::LeftToRight => (right - *x, *y),
                Turn::TopToBottom => (*x, bottom - *y),
            };
        }
        if matches!(turn, Turn::Clockwise | Turn::Anticlockwise) {
            self.size.reverse();
        }
    }

    /// The cells one generation later, alone on the plane.
    pub fn stepped(&self, rule: Rule, resources: Resources) -> Result<Self, ClipError> {
        let cells =
            Edit::from_iter(self.cells.iter().copied().filter(|cell| u16::from(cell.2) < rule.states())).draw;
        let pattern = Pattern { rule, generation: self.generation, ..Pattern::of(cells) };
        let mut universe = Universe::new(&pattern, resources, &Progress::default())?.0;
        universe.advance(1, None)?;
        Self::of(&universe.as_pattern(Default::default()))
    }

    /// The rectangle, when its middle is at a cell.
    pub fn frame_around(&self, [x, y]: [i64; 2]) -> Rect {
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
    pub fn placed(&self, frame: Rect, grid: Option<Topology>) -> impl Iterator<Item = (i64, i64, u8)> {
        self.cells.iter().filter_map(move |&(x, y, state)| {
            let (x, y) = Topology::fold(grid, frame.left.checked_add(x)?, frame.top.checked_add(y)?)?;
            Some((x, y, state))
        })
    }

    /// The cells from the origin on.
    pub fn to_set(&self) -> CellSet {
        Edit::from_iter(self.cells.iter().copied()).draw
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::plain::{listed, set_of};

    #[test]
    fn turns_are_those_that_are_seen_on_the_screen() {
        let hook = Clip::of(&Pattern::of(set_of(&[(5, 5), (6, 5), (7, 5), (5, 6)]))).unwrap();
        let turned = |turn| {
            let mut clip = hook.clone();
            clip.turn(turn);
            listed(&clip.to_set())
        };
        assert_eq!(turned(Turn::Clockwise), [(0, 0), (1, 0), (1, 1), (1, 2)]);
        assert_eq!(turned(Turn::Anticlockwise), [(0, 0), (0, 1), (0, 2), (1, 2)]);
        assert_eq!(turned(Turn::LeftToRight), [(0, 0), (1, 0), (2, 0), (2, 1)]);
        assert_eq!(turned(Turn::TopToBottom), [(0, 0), (0, 1), (1, 1), (2, 1)]);
        for (right, bottom) in [(3, 0), (2, 7), (4, 4)] {
            let rect = Rect { left: -2, top: -1, right, bottom };
            assert_eq!(Turn::Anticlockwise.moved(Turn::Clockwise.moved(rect)), rect);
        }
    }

    #[test]
    fn cells_go_round_a_torus_and_fall_off_other_grids() {
        let row = Clip::of(&Pattern::of(set_of(&[(0, 0), (1, 0), (2, 0)]))).unwrap();
        let placed = |grid: &str, at| {
            Vec::from_iter(row.placed(row.frame_around(at), grid.parse().ok()).map(|(x, y, _)| (x, y)))
        };
        assert_eq!(placed("T10,4", [4, 2]), [(3, -2), (4, -2), (-5, -2)]);
        assert_eq!(placed("T10+2,4", [0, 2]), [(1, -2), (2, -2), (3, -2)]);
        assert_eq!(placed("P10,4", [4, 1]), [(3, 1), (4, 1)]);
    }
}
