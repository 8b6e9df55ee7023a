//! HashLife's recursion on pairs of blocks.

use super::leaves::StreamLeaves;
use crate::life::engine::hashlife::solver::{Interrupt, List, PairCounts, Solver};
use crate::life::quadtree::{Access, BlockId, EMPTY, LEAF_LEVEL, pair_key};

/// Smaller pairs are worked out sooner than they are found to be two streams.
const MIN_STREAM_LEVEL: u32 = LEAF_LEVEL + 4;

impl<A: Access> Solver<'_, StreamLeaves<'_>, A> {
    /// The futures of pairs, as pairs.
    pub fn pair_futures(&mut self, pairs: List, level: u32) -> Result<List, Interrupt> {
        self.futures_by(pairs, level, Self::compute_pairs)
    }

    fn compute_pairs(&mut self, mut pairs: List, level: u32) -> Result<(), Interrupt> {
        if level >= MIN_STREAM_LEVEL {
            pairs = self.finish_streams(pairs, level)?;
            self.check_room()?;
        }
        let blocks = self.unpaired(pairs.clone());
        self.prefetch_quarters(blocks.clone());
        let futures = if level == LEAF_LEVEL + 1 {
            self.separated_futures(blocks)
        } else {
            self.futures_from_parts(blocks, level)?
        };
        self.finish(pairs, level, futures)
    }

    /// Advances the pairs that are two streams, each stream by itself, and gives the other pairs.
    fn finish_streams(&mut self, pairs: List, level: u32) -> Result<List, Interrupt> {
        let blocks = self.unpaired(pairs.clone());
        let motions = self.motions(blocks.clone(), level)?;
        let mut streams = Vec::new();
        let start = self.stack.len();
        for (index, at) in pairs.enumerate() {
            let pair = self.stack[at];
            let both = self.both(&blocks, index);
            let as_streams = self.as_streams(both, self.both(&motions, index));
            if !both.contains(&EMPTY) {
                self.work.pairs.add(PairCounts { all: 1, separate: as_streams.is_some().into() });
            }
            match as_streams {
                Some(both) => streams.push((pair, both)),
                None => self.stack.push(pair),
            }
        }
        let others = start..self.stack.len();
        if !streams.is_empty() {
            let pairs = self.push(streams.iter().map(|&(pair, _)| pair));
            let blocks = self
                .push([0, 1].into_iter().flat_map(|part| streams.iter().map(move |(_, both)| both[part])));
            let futures = self.futures(blocks, level)?;
            self.check_room()?;
            let futures = self.paired(futures);
            self.finish(pairs, level, futures)?;
        }
        Ok(others)
    }

    fn separated_futures(&mut self, blocks: List) -> List {
        let start = self.stack.len();
        for index in 0..blocks.len() / 2 {
            let both = self.both(&blocks, index);
            let future = self.base.separated_future(self.store, both);
            self.push_pair(future);
        }
        self.complete_joins(start)
    }

    /// The same two halves as for single blocks.
    fn futures_from_parts(&mut self, blocks: List, level: u32) -> Result<List, Interrupt> {
        let nines = if self.takes_full_step(level) {
            let first_half = self.nine_parts(blocks);
            self.futures_as_pairs(first_half, level - 1)
                .inspect_err(|_| self.add_share_of_half(false, level))?
        } else {
            self.nine_middles(blocks, level)
        };
        self.check_room()?;
        let second_half = self.four_parts(nines);
        let quarters = self
            .futures_as_pairs(second_half, level - 1)
            .inspect_err(|_| self.add_share_of_half(true, level))?;
        self.check_room()?;
        let futures = self.joined(quarters);
        Ok(self.paired(futures))
    }

    /// Both lists are [`Self::unpaired`].
    fn futures_as_pairs(&mut self, blocks: List, level: u32) -> Result<List, Interrupt> {
        let pairs = self.paired(blocks);
        let futures = self.pair_futures(pairs, level)?;
        Ok(self.unpaired(futures))
    }

    /// The first blocks of all pairs, and then the second ones.
    fn unpaired(&mut self, pairs: List) -> List {
        let start = self.stack.len();
        self.stack.resize(start + 2 * pairs.len(), EMPTY);
        let (earlier, blocks) = self.stack.split_at_mut(start);
        let (firsts, seconds) = blocks.split_at_mut(pairs.len());
        for ((first, second), &pair) in firsts.iter_mut().zip(seconds).zip(&earlier[pairs]) {
            [*first, *second] = self.store.unpair(pair);
        }
        start..self.stack.len()
    }

    /// The reverse of [`Self::unpaired`].
    fn paired(&mut self, blocks: List) -> List {
        let start = self.stack.len();
        for index in 0..blocks.len() / 2 {
            self.push_pair(self.both(&blocks, index));
        }
        self.complete_joins(start)
    }

    /// The two blocks of one pair, in a list that is [`Self::unpaired`].
    #[inline(always)]
    fn both(&self, blocks: &List, index: usize) -> [BlockId; 2] {
        [self.stack[blocks.start + index], self.stack[blocks.start + blocks.len() / 2 + index]]
    }

    /// Leaves a place on the stack for a pair.
    #[inline(always)]
    pub fn push_pair(&mut self, blocks: [BlockId; 2]) {
        self.push_join(pair_key(blocks));
    }
}
