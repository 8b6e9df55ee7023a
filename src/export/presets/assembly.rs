//! Finds where and when gliders make the first block of a picture.

use crate::job::Progress;
use crate::life::{EngineError, Rect, Universe, Viewport};

/// The generations from one look to the next. No glider stays on a cell for two of these.
const INTERVAL: u128 = 8;

pub struct FirstBlock {
    pub cell: [i64; 2],
    /// About when it appears.
    pub generation: u128,
}

impl FirstBlock {
    /// `None` if nothing in the picture comes to rest within so many generations.
    pub fn find(
        universe: &Universe,
        picture: Rect,
        generations: u128,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let viewport = Viewport::covering(picture, 0);
        let mut copy = universe.duplicate(progress)?;
        let mut texels = Vec::new();
        // For each cell, in how many looks in a row it has been alive.
        let mut streaks = vec![0u8; viewport.area()];
        for look in 1..=generations / INTERVAL + 3 {
            copy.run(INTERVAL, progress)?;
            copy.draw(&viewport, &mut texels);
            for (streak, &state) in streaks.iter_mut().zip(&texels) {
                *streak = if state == 0 { 0 } else { *streak + 1 };
            }
            if let Some(at) = streaks.iter().position(|&streak| streak == 3) {
                let cell =
                    [picture.left + (at % viewport.width) as i64, picture.top + (at / viewport.width) as i64];
                return Ok(Some(Self { cell, generation: (look - 2) * INTERVAL }));
            }
        }
        Ok(None)
    }
}
