//! What a walk over a tree has worked out for each block, within the memory that the store has counted for it.

use std::ops::Not;

use rustc_hash::FxHashMap;

use super::node::BlockId;
use super::store::{Store, leaf_index};

/// A value in a hash map takes at most as much memory as this many in a list, while the map grows.
const MAP_OVERHEAD: usize = 32;

/// A number for some blocks of a store, as it was when the memo was made.
///
/// A hash map holds the first few, since a tree may be a tiny part of its store. After that there is a place for every block.
pub struct BlockMemo<T> {
    few: FxHashMap<BlockId, T>,
    /// The nodes and then the leaves, or nothing while there are few. The bits are flipped, so that untouched memory means unknown.
    all: Vec<T>,
    node_count: usize,
    block_count: usize,
}

impl<T: Copy + Default + PartialEq + Not<Output = T>> BlockMemo<T> {
    pub fn new(store: &Store) -> Self {
        let node_count = store.nodes.entries.len();
        let block_count = node_count + store.leaves.entries.len();
        Self { few: FxHashMap::default(), all: Vec::new(), node_count, block_count }
    }

    pub fn get(&self, id: BlockId) -> Option<T> {
        if self.all.is_empty() {
            return self.few.get(&id).copied();
        }
        let flipped = self.all[self.place_of(id)];
        (flipped != T::default()).then_some(!flipped)
    }

    /// A value in which all bits are set may be forgotten.
    pub fn insert(&mut self, id: BlockId, value: T) {
        if !self.all.is_empty() {
            let place = self.place_of(id);
            self.all[place] = !value;
            return;
        }
        self.few.insert(id, value);
        if self.few.len() * MAP_OVERHEAD > self.block_count {
            self.all = vec![T::default(); self.block_count];
            for (id, value) in std::mem::take(&mut self.few) {
                self.insert(id, value);
            }
        }
    }

    fn place_of(&self, id: BlockId) -> usize {
        leaf_index(id).map_or(id as usize, |index| self.node_count + index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::quadtree::{EMPTY, Leaf};

    #[test]
    fn values_outlast_the_change_from_a_map_to_a_list() {
        let mut store = Store::default();
        let mut ids = vec![EMPTY];
        for number in 1..=100 {
            let leaf = store.add_leaf(Leaf([number; 16]));
            ids.extend([leaf, store.join([leaf; 4])]);
        }
        let mut memo = BlockMemo::new(&store);
        for (count, &id) in ids.iter().enumerate() {
            assert_eq!(memo.get(id), None);
            memo.insert(id, count as u32);
            assert!(ids[..=count].iter().zip(0..).all(|(&id, value)| memo.get(id) == Some(value)));
        }
        assert!(memo.few.is_empty());
    }
}
