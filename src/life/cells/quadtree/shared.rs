//! A store to which several threads add at once, without locks.
//!
//! Each thread takes a chunk of unused entries at a time. It writes a new entry there, and publishes it by swapping
//! its index into a vacant slot. If another thread has filled that slot first, it compares keys and probes on, as it
//! would have anyway. Nothing moves while a store is shared, so the threads must stop when a table is nearly full.
#![allow(unsafe_code, reason = "threads write to separate parts of one list while they read the rest")]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::intern::{InternTable, Interned, InternedLeaf, Probe, Table};
use super::store::{Access, Store};
use crate::life::kernel::memory;

/// The entries that a thread takes at a time. What is left of its last chunk is garbage.
const CHUNK_ENTRIES: usize = 64;
/// The entries that each thread may add to a table after it has last found that the store is not nearly full.
const SPARE_ENTRIES: usize = 2048;

/// The [`Access`] of one thread among several.
pub struct Shared<'a>(PhantomData<&'a ()>);

impl<'a> Access for Shared<'a> {
    const IS_SHARED: bool = true;
    type Table<T: Interned> = SharedTable<'a, T>;
}

/// The number of a table's entries, with all chunks that have been taken. Every thread writes it, so it has cache
/// lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct EntryCount(AtomicUsize);

/// One thread's way into an [`InternTable`].
#[repr(align(128))]
pub struct SharedTable<'a, T> {
    entries: *mut T,
    slots: &'a [AtomicU32],
    count: &'a EntryCount,
    /// This thread's unused entries.
    chunk: Range<usize>,
    /// Past this many entries, the table is nearly full.
    soft_limit: usize,
    /// There is memory for this many, and a quarter of the slots stay vacant.
    hard_limit: usize,
}

// SAFETY: a thread writes only to its own chunk, and reads only published entries, which are `Sync`.
unsafe impl<T: Interned> Send for SharedTable<'_, T> {}

impl<T: Interned> SharedTable<'_, T> {
    #[cold]
    fn take_chunk(&mut self) {
        let start = self.count.0.fetch_add(CHUNK_ENTRIES, Relaxed);
        assert!(start + CHUNK_ENTRIES <= self.hard_limit, "threads stop when a table is nearly full");
        self.chunk = start..start + CHUNK_ENTRIES;
    }

    /// Writes the first unused entry of the chunk, and gives its index. It stays unused until it is published.
    #[inline(always)]
    fn write_unused(&mut self, key: T::Key) -> u32 {
        if self.chunk.is_empty() {
            self.take_chunk();
        }
        // SAFETY: the chunk lies within the list's capacity, and no other thread knows of its entries.
        unsafe { self.entries.add(self.chunk.start).write(T::new(key)) };
        self.chunk.start as u32
    }

    /// Fills the rest of the chunk with empty entries, which nothing refers to.
    fn close(&mut self) {
        while !self.chunk.is_empty() {
            self.write_unused(T::Key::default());
            self.chunk.start += 1;
        }
    }
}

impl<T: Interned> Table<T> for SharedTable<'_, T> {
    type Slot = AtomicU32;

    #[inline(always)]
    fn entry(&self, index: u32) -> &T {
        debug_assert!((index as usize) < self.entry_count());
        // SAFETY: the caller of `Store::share` promises that the entry has been published. It is not written again.
        unsafe { &*self.entries.add(index as usize) }
    }

    fn entry_count(&self) -> usize {
        self.count.0.load(Relaxed)
    }

    #[inline(always)]
    fn is_nearly_full(&self) -> bool {
        self.chunk.end > self.soft_limit
    }

    #[inline(always)]
    fn slots(&self) -> &[AtomicU32] {
        self.slots
    }

    #[inline(always)]
    fn entries_address(&self) -> *const T {
        self.entries
    }

    #[inline(always)]
    fn intern(&mut self, key: T::Key, hash: u64) -> u32 {
        let mut probe = Probe::new(hash, self.slots.len());
        loop {
            let mut slot = self.slots[probe.at].load(Acquire);
            if slot == 0 {
                let index = self.write_unused(key);
                match self.slots[probe.at].compare_exchange(0, probe.slot_for(index), AcqRel, Acquire) {
                    Ok(_) => {
                        self.chunk.start += 1;
                        return index;
                    }
                    Err(theirs) => slot = theirs,
                }
            }
            if let Some(index) = probe.candidate(slot)
                && *self.entry(index).key() == key
            {
                return index;
            }
            probe.advance();
        }
    }
}

impl<T: Interned> InternTable<T> {
    fn share<'a>(&'a mut self, threads: usize, count: &'a EntryCount) -> Vec<SharedTable<'a, T>> {
        let spare = threads * (SPARE_ENTRIES + 2 * CHUNK_ENTRIES);
        let length = self.entries.len();
        if self.slots.len() < 4 * spare {
            self.reindex_for(length.max(2 * spare));
        }
        memory::reserve(&mut self.entries, length + 2 * spare, self.max_bytes);
        self.entries.reserve(2 * spare);
        count.0.store(length, Relaxed);

        let soft_limit = (self.slots.len() / 2).min(self.entries.capacity() - spare);
        let (entries, slots) = (self.entries.as_mut_ptr(), memory::as_atomic(&mut self.slots));
        let table = |_| SharedTable {
            entries,
            slots,
            count,
            chunk: 0..0,
            soft_limit,
            hard_limit: soft_limit + spare,
        };
        (0..threads).map(table).collect()
    }
}

impl<L: InternedLeaf> Store<L> {
    /// Gives `work` this store once for each of `threads`. Tables that they leave nearly full grow afterwards.
    ///
    /// # Safety
    ///
    /// Ids are not checked. `work` may use only those of blocks that were in the store before, and those that a
    /// thread's own view of it has given to that thread.
    pub unsafe fn share<R>(&mut self, threads: usize, work: impl FnOnce(&mut [Store<L, Shared>]) -> R) -> R {
        let counts_uses = self.counts_uses;
        let [node_count, leaf_count] = [(); 2].map(|()| EntryCount::default());
        let tables =
            self.nodes.share(threads, &node_count).into_iter().zip(self.leaves.share(threads, &leaf_count));
        let mut views = Vec::from_iter(tables.map(|(nodes, leaves)| Store { nodes, leaves, counts_uses }));
        let result = work(&mut views);
        for mut view in views {
            view.nodes.close();
            view.leaves.close();
        }
        // SAFETY: every chunk lies within the capacity, and all its entries have now been written.
        unsafe {
            self.nodes.entries.set_len(node_count.0.into_inner());
            self.leaves.entries.set_len(leaf_count.0.into_inner());
        }
        self.nodes.grow_if_half_full();
        self.leaves.grow_if_half_full();
        result
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;
    use crate::life::quadtree::{BlockId, EMPTY, Leaf};

    /// Adds a block that only this number gives.
    fn add_block(store: &mut Store<Leaf, impl Access>, number: u64) -> BlockId {
        let leaf = store.add_leaf(Leaf([number + 1; 16]));
        let block = store.join([leaf, EMPTY, EMPTY, leaf]);
        assert_eq!(store.leaf(store.quarters(block)[3]).0, [number + 1; 16]);
        block
    }

    #[test]
    fn threads_that_race_to_add_the_same_blocks_get_the_same_ids() {
        const THREADS: usize = 8;
        const BLOCKS: u64 = 100_000;
        let mut store = Store::default();
        store.nodes.threads = THREADS;
        let mut ids = vec![Vec::new(); THREADS];
        let mut rounds = 0;
        while ids.iter().any(|ids| (ids.len() as u64) < BLOCKS) {
            let start = Barrier::new(THREADS);
            let add_until_full = |view: &mut Store<Leaf, Shared>, ids: &mut Vec<BlockId>| {
                start.wait();
                while (ids.len() as u64) < BLOCKS && !view.is_nearly_full() {
                    ids.push(add_block(view, ids.len() as u64));
                }
            };
            // SAFETY: `add_block` uses only the ids that it has been given.
            unsafe {
                store.share(THREADS, |views| {
                    std::thread::scope(|scope| {
                        for (view, ids) in views.iter_mut().zip(&mut ids) {
                            scope.spawn(|| add_until_full(view, ids));
                        }
                    });
                });
            }
            rounds += 1;
        }
        assert!(rounds > 1, "the tables have had to grow");
        assert!(ids.iter().all(|theirs| *theirs == ids[0]));
        assert_eq!(HashSet::<&BlockId>::from_iter(&ids[0]).len() as u64, BLOCKS);

        store.nodes.reindex();
        store.leaves.reindex();
        assert!((0..BLOCKS).map(|number| add_block(&mut store, number)).eq(ids[0].iter().copied()));
    }
}
