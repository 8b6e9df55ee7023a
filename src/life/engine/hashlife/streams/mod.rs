//! Goucher's StreamLife: HashLife for patterns in which streams of ships pass each other.
//!
//! Self-constructing patterns keep their recipes in such streams. As they slide past, every offset between them is a
//! new block. So the universe is kept as a pair: the ships that return along an axis, and all else. Where the one
//! only flies outward, the other only returns, and their lanes do not meet, each is advanced alone by plain HashLife.
//! Elsewhere the recursion goes on with pairs, down to the leaves, which are stepped together and separated again.
//!
//! How cells are shared out between the two decides only the speed, never the result.

mod axis;
mod detect;
mod lanes;
mod leaves;
mod motion;
mod pairs;
#[cfg(test)]
mod tests;

use axis::Axis;
use leaves::{SQUARE_GENERATIONS, StreamLeaves};

use super::attempt::Attempt;
use super::bit_leaves::BitLeaves;
use super::solver::{Interrupt, PairCounts};
use crate::life::quadtree::{BlockId, EMPTY, Quadtree, SetOperation, pair_key};
use crate::life::{Limits, OutOfMemory};

/// A pattern is first sampled when its store has this many bytes, since that takes about as long as filling them.
const FIRST_SAMPLE_BYTES: u64 = 256 << 10;
/// So many pairs tell whether keeping streams apart pays. It does not if fewer than one in `MAX_PAIRS_PER_SEPARATE` is two
/// streams. In the Demonoids and Gemini that is one in eight or more, and in the Caterloopillar about one in a hundred.
const MIN_TELLING_PAIRS: u64 = 1000;
const MAX_PAIRS_PER_SEPARATE: u64 = 32;
/// The next try then comes when the work has grown so many times, and is as many times shorter.
const RETRY_FACTOR: u64 = 64;

/// Whether streams are kept apart, and what the last step has left.
#[derive(Default)]
pub struct Streams {
    /// The axis of the streams, if the last sample has shown any.
    axis: Option<Axis>,
    /// The axis that the store's notes are about.
    noted_axis: Option<Axis>,
    /// The cells after the last step that kept streams apart, and the same as a pair. A collection must keep both.
    pub roots: [BlockId; 2],
    level: u32,
    /// The pattern is sampled again whenever the work on it has doubled.
    next_sample: u64,
    /// Since the last sample.
    pairs: PairCounts,
    /// Keeping streams apart did not pay when that was last judged.
    has_failed: bool,
}

impl Streams {
    /// Looks for streams, if that is due after so many blocks of work.
    pub fn sample(&mut self, tree: &mut Quadtree, mut leaves: BitLeaves, blocks_done: u64) {
        if blocks_done < self.next_sample || tree.bytes() < FIRST_SAMPLE_BYTES {
            return;
        }
        let pairs = std::mem::take(&mut self.pairs);
        if pairs.all >= MIN_TELLING_PAIRS {
            self.has_failed = pairs.all > MAX_PAIRS_PER_SEPARATE * pairs.separate;
            if self.has_failed {
                self.axis = None;
                self.next_sample = RETRY_FACTOR * blocks_done;
                return;
            }
        }
        let work = blocks_done.max(tree.bytes() / 128);
        self.next_sample = work + if self.has_failed { work / RETRY_FACTOR } else { work };
        self.axis = detect::passing_axis(tree, &mut leaves);
        if self.axis.zip(self.noted_axis).is_some_and(|(new, old)| new != old) {
            self.roots = [EMPTY; 2];
            tree.store.collect_garbage(std::slice::from_mut(&mut tree.root), true);
        }
        self.noted_axis = self.axis.or(self.noted_axis);
    }

    /// Whether a step of `2^step` generations keeps streams apart.
    pub fn are_kept_apart(&self, step: u32) -> bool {
        self.axis.is_some() && step >= SQUARE_GENERATIONS.ilog2()
    }

    /// The middle of the tree's root, a step later.
    pub fn future(
        &mut self,
        tree: &mut Quadtree,
        leaves: BitLeaves,
        mut attempt: Attempt,
        limits: Limits,
    ) -> Result<Result<BlockId, Interrupt>, OutOfMemory> {
        let axis = self.axis.expect("streams are kept apart");
        let pair = self.root_pair(tree);
        let future = attempt.future(&mut tree.store, StreamLeaves { leaves, axis }, pair, tree.level);
        self.pairs.add(std::mem::take(&mut attempt.work.pairs));
        let future = match future {
            Ok(future) => future,
            Err(interrupt) => return Ok(Err(interrupt)),
        };
        let blocks = tree.store.unpair(future);
        let (cells, merged) = tree.store.merge(blocks, tree.level - 1, SetOperation::Union, limits)?;
        // Every step ends with this, so fewer and longer steps would spare it. It has one thread while the others wait.
        attempt.work.blocks += merged;
        attempt.work.short_blocks += merged * attempt.threads as u64;
        self.roots = [cells, future];
        self.level = tree.level - 1;
        Ok(Ok(cells))
    }

    /// The tree's root as a pair: as the last step has left it, unless the cells have changed since.
    fn root_pair(&self, tree: &mut Quadtree) -> BlockId {
        let Quadtree { store, root, level, .. } = tree;
        let [cells, pair] = self.roots;
        let blocks = if cells != EMPTY && store.resized(cells, self.level, *level) == *root {
            store.unpair(pair).map(|id| store.resized(id, self.level, *level))
        } else {
            [*root, EMPTY]
        };
        store.join(pair_key(blocks))
    }
}
