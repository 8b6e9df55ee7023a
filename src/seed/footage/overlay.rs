//! What a frame does to the cells under it.

use crate::life::{EngineError, Rect, Universe, Viewport};

/// What becomes of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Dead,
    Alive,
    /// It is part of a trail, and left to the rule.
    Free,
    /// A trail begins here: the cell is set once, and then left to the rule.
    StartsDead,
    StartsAlive,
}

/// A frame's cells, with gaps where the subject has left a trail.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub(super) area: Rect,
    /// Row by row.
    pub(super) marks: Vec<Mark>,
}

impl Overlay {
    /// Sets the cells, after a generation. Those that start a trail are set only by the first call.
    pub fn apply(&mut self, universe: &mut Universe) -> Result<(), EngineError> {
        let mut states = Vec::new();
        universe.draw(&Viewport::covering(self.area, 0), &mut states);
        let width = self.area.width() as usize;
        for (y, (marks, states)) in
            (self.area.top..).zip(self.marks.chunks_mut(width).zip(states.chunks(width)))
        {
            for (x, (mark, &state)) in (self.area.left..).zip(marks.iter_mut().zip(states)) {
                let wanted = match mark {
                    Mark::Dead | Mark::StartsDead => 0,
                    Mark::Alive | Mark::StartsAlive => 1,
                    Mark::Free => state,
                };
                if matches!(mark, Mark::StartsDead | Mark::StartsAlive) {
                    *mark = Mark::Free;
                }
                if wanted != state {
                    universe.set_cell(x, y, wanted)?;
                }
            }
        }
        Ok(())
    }
}
