//! The two passes that a rule with dying cells needs, before and after the kernel's.

use super::Dense;
use crate::life::kernel::ageing::{self, BLOCK_BYTES};

impl Dense {
    /// Finds the cells that count as neighbours.
    pub(super) fn find_living(&mut self) {
        let Some(living) = &mut self.living else { return };
        self.limits.kernel.vectorised(
            #[inline(always)]
            || {
                for (start, block) in
                    (0..).step_by(BLOCK_BYTES).zip(living.bytes_mut().chunks_mut(BLOCK_BYTES))
                {
                    block.copy_from_slice(&self.planes[0].bytes()[start..][..block.len()]);
                    self.age_planes.iter().for_each(|age| ageing::remove_dying(block, &age.bytes()[start..]));
                }
            },
        );
    }

    /// Turns what the kernel made of the living cells into the next generation.
    pub(super) fn advance_ages(&mut self) {
        let ([now, next], Some(living)) = (&mut self.planes, &self.living) else { return };
        let mut layers =
            Vec::from_iter(self.age_planes.iter_mut().map(|age| age.bytes_mut().chunks_mut(BLOCK_BYTES)));
        let mut ages = Vec::new();
        self.limits.kernel.vectorised(
            #[inline(always)]
            || {
                for (start, next) in (0..).step_by(BLOCK_BYTES).zip(next.bytes_mut().chunks_mut(BLOCK_BYTES))
                {
                    ages.clear();
                    ages.extend(layers.iter_mut().filter_map(Iterator::next));
                    let before = [&now.bytes()[start..], &living.bytes()[start..]];
                    ageing::advance_ages(self.circuit.rule.states(), before, next, &mut ages);
                }
            },
        );
    }
}
