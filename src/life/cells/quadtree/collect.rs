//! Garbage collection: keeps the blocks that are still needed, and closes the gaps between them.

use super::intern::{InternTable, InternedLeaf};
use super::node::{BlockId, EMPTY, MAX_USES, Node, UNKNOWN};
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

/// The blocks of a store that are to be kept.
struct Marks<'a, L: InternedLeaf> {
    store: &'a Store<L>,
    nodes: MarkSet,
    leaves: MarkSet,
    /// What they take.
    bytes: u64,
    stack: Vec<BlockId>,
}

impl<'a, L: InternedLeaf> Marks<'a, L> {
    fn new(store: &'a Store<L>) -> Self {
        let nodes = MarkSet::new(store.nodes.entries.len());
        let leaves = MarkSet::new(store.leaves.entries.len());
        Self { store, nodes, leaves, bytes: 0, stack: Vec::new() }
    }

    /// Marks blocks with their parts, and with `futures` also all that is remembered of those.
    fn add(&mut self, blocks: impl Iterator<Item = BlockId>, futures: bool) {
        self.stack.extend(blocks);
        while let Some(id) = self.stack.pop() {
            if let Some(index) = leaf_index(id) {
                self.bytes += u64::from(self.leaves.insert(index)) * InternTable::<L>::ENTRY_BYTES;
                continue;
            }
            let is_new = self.nodes.insert(id as usize);
            if is_new {
                self.bytes += InternTable::<Node>::ENTRY_BYTES;
                let node = self.store.node(id);
                self.stack.extend(node.quarters);
                self.stack.extend(node.known_futures().filter(|_| futures));
            }
        }
    }
}

impl<L: InternedLeaf> Store<L> {
    /// Keeps `roots` with their parts, and with `futures` also all that is remembered of those. Every id
    /// changes: `roots` are updated, and any other is no longer valid.
    pub fn collect_garbage(&mut self, roots: &mut [BlockId], futures: bool) {
        let mut marks = Marks::new(self);
        marks.add(roots.iter().copied(), futures);
        let Marks { nodes, leaves, .. } = marks;
        self.keep_marked(nodes, leaves, roots);
    }

    /// The same, but it keeps the futures that have been used most, and then others, until about `bytes` are taken.
    pub fn collect_least_used(&mut self, roots: &mut [BlockId], bytes: u64) {
        let mut by_uses = vec![Vec::new(); MAX_USES.into()];
        for (id, node) in (0..).zip(&self.nodes.entries).filter(|(_, node)| node.uses() > 0) {
            by_uses[usize::from(node.uses() - 1)].push(id);
        }
        let mut marks = Marks::new(self);
        marks.add(roots.iter().copied(), false);
        // Of those with as many uses, the newest are first.
        for id in by_uses.into_iter().flatten().rev() {
            if marks.bytes >= bytes {
                break;
            }
            marks.add(self.node(id).known_futures().chain([id]), false);
        }
        for (index, node) in self.nodes.entries.iter().enumerate() {
            if marks.bytes >= bytes {
                break;
            } else if marks.nodes.contains(index) {
                marks.add(node.known_futures(), false);
            }
        }
        let Marks { nodes, leaves, .. } = marks;
        self.keep_marked(nodes, leaves, roots);
        self.nodes.entries.iter_mut().for_each(Node::halve_uses);
        self.counts_uses = true;
    }

    /// Forgets what has been worked out under a rule.
    pub fn forget_futures(&mut self) {
        self.nodes.entries[1..].iter_mut().for_each(Node::forget_futures);
    }

    fn keep_marked(&mut self, mut nodes: MarkSet, mut leaves: MarkSet, roots: &mut [BlockId]) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::quadtree::Leaf;

    fn add_block(store: &mut Store, number: u64) -> BlockId {
        let leaf = store.add_leaf(Leaf([number; 16]));
        store.join([leaf; 4])
    }

    #[test]
    fn the_futures_that_are_used_most_outlast_a_collection() {
        let mut store = Store::default();
        for number in 1..=20 {
            let [block, future] = [number, number + 100].map(|number| add_block(&mut store, number));
            store.node(block).set_future(future);
            (0..number * 7 % 20).for_each(|_| store.node(block).count_use());
        }
        let pair_bytes = 2 * (InternTable::<Node>::ENTRY_BYTES + InternTable::<Leaf>::ENTRY_BYTES);
        store.collect_least_used(&mut [], 5 * pair_bytes);
        for number in 1..=20 {
            let [block, future] = [number, number + 100].map(|number| add_block(&mut store, number));
            assert_eq!(store.node(block).future(), if number * 7 % 20 >= 15 { future } else { UNKNOWN });
        }
    }
}
