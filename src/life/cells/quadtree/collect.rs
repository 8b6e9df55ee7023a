//! Garbage collection: keeps the blocks that are still needed, and closes the gaps between them.

use super::intern::Interned;
use super::node::{BlockId, EMPTY, UNKNOWN};
use super::store::{Store, leaf_id, leaf_index};
use crate::life::kernel::memory;

/// A set of indices that can tell each member's rank among the members.
struct MarkSet {
    words: Vec<u64>,
    before: Vec<u32>,
}

impl MarkSet {
    /// Index 0, the empty block, is always a member.
    fn new(length: usize) -> Self {
        let mut words = vec![0; length.div_ceil(64)];
        words[0] = 1;
        Self { words, before: Vec::new() }
    }

    fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Says whether the index is new.
    fn insert(&mut self, index: usize) -> bool {
        let new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        new
    }

    fn compute_ranks(&mut self) {
        self.before = self
            .words
            .iter()
            .scan(0, |sum, word| Some(std::mem::replace(sum, *sum + word.count_ones())))
            .collect();
    }

    fn rank(&self, index: usize) -> Option<usize> {
        let earlier = self.words[index / 64] & ((1 << (index % 64)) - 1);
        self.contains(index).then(|| (self.before[index / 64] + earlier.count_ones()) as usize)
    }

    fn retain_marked<T>(&self, entries: &mut Vec<T>) {
        let mut indices = 0..;
        entries.retain(|_| indices.next().is_some_and(|index| self.contains(index)));
        memory::release_unused(entries);
    }
}

impl<L: Interned<Key = L>> Store<L> {
    /// Keeps `roots` with their parts, and with `futures` also all that is remembered of those. Every id
    /// changes: `roots` are updated, and any other is no longer valid.
    pub fn collect_garbage(&mut self, roots: &mut [BlockId], futures: bool) {
        let mut nodes = MarkSet::new(self.nodes.entries.len());
        let mut leaves = MarkSet::new(self.leaves.entries.len());
        let mut stack = roots.to_vec();
        while let Some(id) = stack.pop() {
            if let Some(index) = leaf_index(id) {
                leaves.insert(index);
                continue;
            }
            let is_new = nodes.insert(id as usize);
            if is_new {
                let node = self.node(id);
                stack.extend(node.quarters);
                stack.extend(node.known_futures().filter(|_| futures));
            }
        }
        nodes.compute_ranks();
        leaves.compute_ranks();
        let moved = |id: BlockId| match leaf_index(id) {
            _ if id == UNKNOWN => None,
            Some(index) => leaves.rank(index).map(leaf_id),
            None => nodes.rank(id as usize).map(|index| index as BlockId),
        };

        nodes.retain_marked(&mut self.nodes.entries);
        leaves.retain_marked(&mut self.leaves.entries);
        for node in &mut self.nodes.entries {
            node.update_ids(moved);
        }
        roots.iter_mut().for_each(|id| *id = moved(*id).unwrap_or(EMPTY));
        self.nodes.reindex();
        self.leaves.reindex();
    }
}
