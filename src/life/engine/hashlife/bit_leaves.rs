//! The base case for rules of nine bits: four leaves are one square of the kernel, and their middle is a leaf again.

use std::array::from_fn;

use super::future::BaseCase;
use crate::life::kernel::{Circuit, Kernel, SquareRing};
use crate::life::quadtree::{Access, BlockId, EMPTY, LEAF_LEVEL, Leaf, Store};

#[derive(Clone)]
pub struct BitLeaves<'a> {
    pub kernel: Kernel,
    pub circuit: &'a Circuit,
    /// The step starts from an odd generation of a rule that strobes.
    pub is_odd: bool,
    /// One for each layer.
    pub rings: Vec<SquareRing>,
}

impl BaseCase for BitLeaves<'_> {
    type Leaf = Leaf;
    const LEAF_LEVEL: u32 = LEAF_LEVEL;

    #[inline]
    fn middle(store: &mut Store<Leaf, impl Access>, leaves: [BlockId; 4]) -> BlockId {
        store.middle(leaves, LEAF_LEVEL)
    }

    #[inline(always)]
    fn future(
        &mut self,
        store: &mut Store<Leaf, impl Access>,
        mut stacks: [BlockId; 4],
        generations: usize,
    ) -> BlockId {
        const LOW: u64 = u32::MAX as u64;
        let kernel = self.kernel;
        kernel.vectorised(
            #[inline(always)]
            || {
                for ring in &mut self.rings {
                    let [nw, ne, sw, se] = from_fn(|quarter| store.leaf(stacks[quarter]));
                    for (i, rows) in ring[0].0.iter_mut().enumerate() {
                        let [a, b, c, d] = [nw.0[i], ne.0[i], sw.0[i], se.0[i]];
                        *rows =
                            [a & LOW | b << 32, a >> 32 | b & !LOW, c & LOW | d << 32, c >> 32 | d & !LOW];
                    }
                    stacks = from_fn(|quarter| store.upper_layers(stacks[quarter]));
                }
                kernel.step_square(self.circuit, self.is_odd, &mut self.rings, generations);
                let mut future = EMPTY;
                for ring in self.rings.iter().rev() {
                    let square = &ring[generations % 3].0;
                    let first = store
                        .add_leaf(Leaf(from_fn(|i| square[i][1] >> 16 & LOW | square[i][2] << 16 & !LOW)));
                    future = store.stack(first, future);
                }
                future
            },
        )
    }
}
