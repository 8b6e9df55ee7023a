//! The two passes that a rule with dying cells needs, before and after the kernel's.

use super::Dense;
use crate::life::engine::kernel::ageing::{self, BLOCK};

impl Dense {
    /// Finds the cells that count as neighbours.
    pub(super) fn find_living(&mut self) {
        let Some(living) = &mut self.living else { return };
        self.resources.kernel.vectorised(
            #[inline(always)]
            || {
                for (start, block) in (0..).step_by(BLOCK).zip(living.bytes_mut().chunks_mut(BLOCK)) {
                    block.copy_from_slice(&self.planes[0].bytes()[start..][..block.len()]);
                    self.ages.iter().for_each(|age| ageing::keep_living(block, &age.bytes()[start..]));
                }
            },
        );
    }

    /// Turns what the kernel made of those into the next generation.
    pub(super) fn age(&mut self) {
        let ([now, next], Some(living)) = (&mut self.planes, &self.living) else { return };
        let mut layers = Vec::from_iter(self.ages.iter_mut().map(|age| age.bytes_mut().chunks_mut(BLOCK)));
        let mut ages = Vec::new();
        self.resources.kernel.vectorised(
            #[inline(always)]
            || {
                for (start, next) in (0..).step_by(BLOCK).zip(next.bytes_mut().chunks_mut(BLOCK)) {
                    ages.clear();
                    ages.extend(layers.iter_mut().filter_map(Iterator::next));
                    let before = [&now.bytes()[start..], &living.bytes()[start..]];
                    ageing::age(self.circuit.rule.states(), before, next, &mut ages);
                }
            },
        );
    }
}
