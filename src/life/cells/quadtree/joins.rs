//! Looks up many nodes together, so that their waits for memory overlap.

use super::intern::{Interned, InternedLeaf, Table};
use super::node::{BlockId, EMPTY, Node};
use super::store::{Access, Store};

/// The look-ups that have been begun.
#[derive(Default)]
pub struct Joins(Vec<Join>);

struct Join {
    key: [BlockId; 4],
    hash: u64,
    /// Where its id goes.
    place: usize,
}

impl Joins {
    /// Begins to look for the node with this key. Its place already holds the empty block.
    #[inline(always)]
    pub fn add<L: InternedLeaf>(&mut self, store: &Store<L, impl Access>, key: [BlockId; 4], place: usize) {
        if key != [EMPTY; 4] {
            let hash = Node::hash(&key);
            store.nodes.prefetch_first_slot(hash);
            self.0.push(Join { key, hash, place });
        }
    }

    /// Writes the ids of all those nodes, and adds the new ones to the store.
    #[inline(always)]
    pub fn complete<L: InternedLeaf>(&mut self, store: &mut Store<L, impl Access>, ids: &mut [BlockId]) {
        for join in &self.0 {
            store.nodes.prefetch_candidate(join.hash);
        }
        for &Join { key, hash, place } in &self.0 {
            ids[place] = store.nodes.intern(key, hash);
        }
        self.0.clear();
    }
}
