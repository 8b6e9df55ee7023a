//! What HashLife keeps when its memory is full.

use crate::life::quadtree::{BlockId, InternedLeaf, Store};

/// Collects a store's garbage, and updates `roots`.
pub fn collect_store<L: InternedLeaf>(
    store: &mut Store<L>,
    roots: &mut [&mut BlockId],
    pinned: Vec<BlockId>,
    memory: u64,
) {
    let futures = pinned.iter().flat_map(|&id| store.known_futures(id));
    let mut kept = Vec::from_iter(roots.iter().map(|root| **root).chain(futures));
    kept.extend(pinned);
    store.collect_least_used(&mut kept, memory / 8 * 5);
    // The last future that was kept may have been a large one.
    if store.bytes() > memory / 4 * 3 {
        store.collect_garbage(&mut kept, false);
    }
    for (root, moved) in roots.iter_mut().zip(kept) {
        **root = moved;
    }
}
