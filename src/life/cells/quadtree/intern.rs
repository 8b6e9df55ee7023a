//! A list in which every value stands once, so that its index can stand for it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::life::kernel::memory;
use crate::life::pool::for_each_in_parallel;

/// The entries that are worth a thread, when the index is built.
const MIN_THREAD_ENTRIES: usize = 1 << 14;

/// What an [`InternTable`] holds.
pub trait Interned: Send + Sync + 'static {
    /// The default is that of the empty block, which is never looked up.
    type Key: Copy + Default + PartialEq;
    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// A leaf is its own key: nothing is remembered of it.
pub trait InternedLeaf: Copy + Default + PartialEq + Send + Sync + 'static {
    fn hash(leaf: &Self) -> u64;
}

impl<L: InternedLeaf> Interned for L {
    type Key = Self;

    #[inline(always)]
    fn new(key: Self) -> Self {
        key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(key: &Self) -> u64 {
        InternedLeaf::hash(key)
    }
}

/// A place in a table's index.
pub trait Slot {
    /// What it holds, or held a moment ago.
    fn peek(&self) -> u32;
}

impl Slot for u32 {
    #[inline(always)]
    fn peek(&self) -> u32 {
        *self
    }
}

impl Slot for AtomicU32 {
    #[inline(always)]
    fn peek(&self) -> u32 {
        self.load(Relaxed)
    }
}

/// An [`InternTable`], as a thread uses it alone or beside others.
pub trait Table<T: Interned> {
    type Slot: Slot;

    fn entry(&self, index: u32) -> &T;

    fn entry_count(&self) -> usize;

    /// Whether it can take only a few more entries until it has been allowed to grow.
    fn is_nearly_full(&self) -> bool;

    fn slots(&self) -> &[Self::Slot];

    /// Where the entries begin, for prefetching.
    fn entries_address(&self) -> *const T;

    /// Fetches an entry into the cache. Any index will do.
    #[inline(always)]
    fn prefetch_entry(&self, index: u32) {
        memory::prefetch(self.entries_address().wrapping_add(index as usize));
    }

    /// Fetches the slot that a look-up begins with.
    #[inline(always)]
    fn prefetch_first_slot(&self, hash: u64) {
        let slots = self.slots();
        memory::prefetch(slots.as_ptr().wrapping_add(Probe::new(hash, slots.len()).at));
    }

    /// Fetches the entry that a look-up will most likely compare with.
    #[inline(always)]
    fn prefetch_candidate(&self, hash: u64) {
        let slots = self.slots();
        let mut probe = Probe::new(hash, slots.len());
        let first = probe.candidate(slots[probe.at].peek());
        probe.advance();
        self.prefetch_entry(first.or(probe.candidate(slots[probe.at].peek())).unwrap_or(0));
    }

    /// The index of `key`, which is added if it is new.
    fn intern(&mut self, key: T::Key, hash: u64) -> u32;
}

/// A key's way through the slots, which are open addressing with linear probing:
///
/// ```text
/// slot:  | bits of the hash |  entry's index  |      0: vacant
///                            <- log2(slots) ->
/// ```
///
/// so that a slot of another key is nearly always passed without a look at its entry.
pub(super) struct Probe {
    /// The slot to look at.
    pub at: usize,
    mask: usize,
    tag: u32,
}

impl Probe {
    #[inline(always)]
    pub fn new(hash: u64, slot_count: usize) -> Self {
        let mask = slot_count - 1;
        Self { at: hash as usize & mask, mask, tag: (hash >> 32) as u32 & !mask as u32 }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.at = (self.at + 1) & self.mask;
    }

    /// The index in a slot, if that entry may have the key.
    #[inline(always)]
    pub fn candidate(&self, slot: u32) -> Option<u32> {
        Some(slot ^ self.tag).filter(|&index| index as usize <= self.mask)
    }

    #[inline(always)]
    pub fn slot_for(&self, index: u32) -> u32 {
        self.tag | index
    }
}

/// Entries lie in the order of their making, which keeps related ones close. The index over them is at most half full.
pub struct InternTable<T> {
    /// The first is the empty block.
    pub entries: Vec<T>,
    pub(super) slots: Vec<u32>,
    /// The memory that the entries may come to take, if that is known.
    pub max_bytes: u64,
    /// The threads that may build the index.
    pub threads: usize,
}

impl<T: Interned> Default for InternTable<T> {
    fn default() -> Self {
        Self { entries: vec![T::new(T::Key::default())], slots: vec![0; 16], max_bytes: 0, threads: 1 }
    }
}

impl<T: Interned> Table<T> for InternTable<T> {
    type Slot = u32;

    #[inline(always)]
    fn entry(&self, index: u32) -> &T {
        &self.entries[index as usize]
    }

    fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// It grows by itself.
    #[inline(always)]
    fn is_nearly_full(&self) -> bool {
        false
    }

    #[inline(always)]
    fn slots(&self) -> &[u32] {
        &self.slots
    }

    #[inline(always)]
    fn entries_address(&self) -> *const T {
        self.entries.as_ptr()
    }

    #[inline(always)]
    fn intern(&mut self, key: T::Key, hash: u64) -> u32 {
        let mut probe = Probe::new(hash, self.slots.len());
        while self.slots[probe.at] != 0 {
            if let Some(index) = probe.candidate(self.slots[probe.at])
                && *self.entry(index).key() == key
            {
                return index;
            }
            probe.advance();
        }
        let index = self.entries.len() as u32;
        self.slots[probe.at] = probe.slot_for(index);
        self.entries.push(T::new(key));
        self.grow_if_half_full();
        index
    }
}

impl<T: Interned> InternTable<T> {
    /// The most memory that an entry takes, with its slots and a word for whoever walks the tree.
    pub const ENTRY_BYTES: u64 = size_of::<T>() as u64 + 20;

    #[inline(always)]
    pub(super) fn grow_if_half_full(&mut self) {
        if 2 * self.entries.len() > self.slots.len() {
            self.reindex();
        }
    }

    /// Builds the index anew, after entries have been added or moved.
    pub fn reindex(&mut self) {
        self.reindex_for(self.entries.len());
    }

    /// Builds an index with room for `length` entries.
    #[cold]
    pub(super) fn reindex_for(&mut self, length: usize) {
        // The old one goes first, and not only back to the allocator: both could pass the memory cap.
        self.slots.clear();
        memory::release_unused(&mut self.slots);
        self.slots = Vec::new();
        self.slots = vec![0; (2 * length).next_power_of_two().max(16)];
        memory::prefer_huge_pages(&mut self.slots);
        memory::reserve(&mut self.entries, self.slots.len() / 2 + 1, self.max_bytes);

        let slots = memory::as_atomic(&mut self.slots);
        let share = self.entries.len().div_ceil(self.threads.max(1)).max(MIN_THREAD_ENTRIES);
        if share < self.entries.len() {
            let parts = self.entries.chunks(share).enumerate();
            for_each_in_parallel(parts, |(part, entries)| {
                index_entries::<T, true>(slots, part * share, entries)
            });
        } else {
            index_entries::<T, false>(slots, 0, &self.entries);
        }
    }
}

/// Gives slots to the entries from index `first` on, but for the empty ones.
fn index_entries<T: Interned, const IS_SHARED: bool>(slots: &[AtomicU32], first: usize, entries: &[T]) {
    const BATCH: usize = 32;
    let try_fill = |slot: &AtomicU32, value: u32| match slot.load(Relaxed) {
        0 if IS_SHARED => slot.compare_exchange(0, value, Relaxed, Relaxed).is_ok(),
        0 => {
            slot.store(value, Relaxed);
            true
        }
        _ => false,
    };
    let mut hashes = [0; BATCH];
    for (first, batch) in (first as u32..).step_by(BATCH).zip(entries.chunks(BATCH)) {
        for (hash, entry) in hashes.iter_mut().zip(batch) {
            *hash = T::hash(entry.key());
            memory::prefetch(&slots[Probe::new(*hash, slots.len()).at]);
        }
        for ((index, entry), hash) in (first..).zip(batch).zip(hashes) {
            if *entry.key() == T::Key::default() {
                continue;
            }
            let mut probe = Probe::new(hash, slots.len());
            while !try_fill(&slots[probe.at], probe.slot_for(index)) {
                probe.advance();
            }
        }
    }
}

/// Mixes two words so that every bit of either reaches every bit of the result.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD6E8_FEB8_6659_FD93);
    product as u64 ^ (product >> 64) as u64
}
