//! A list in which every value stands once, so that its index can stand for it.

use crate::life::kernel::memory;

/// What a [`InternTable`] holds.
pub trait Interned {
    type Key: PartialEq;
    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// Entries lie in the order of their making, which keeps related ones close. The index over them is open
/// addressing, at most half full:
///
/// ```text
/// slot:  | bits of the hash |  entry's index  |      0: vacant
///                            <- log2(slots) ->
/// ```
///
/// so that a slot of another key is nearly always passed without a look at its entry.
pub struct InternTable<T> {
    pub entries: Vec<T>,
    slots: Vec<u32>,
    /// The memory that the entries may come to take, if that is known.
    pub max_bytes: u64,
}

impl<T: Interned> InternTable<T> {
    /// The most memory that an entry takes, with its slots and a word for whoever walks the tree.
    pub const ENTRY_BYTES: u64 = size_of::<T>() as u64 + 20;

    /// `empty` is entry 0, which is never looked up.
    pub fn new(empty: T::Key) -> Self {
        Self { entries: vec![T::new(empty)], slots: vec![0; 16], max_bytes: 0 }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        memory::prefetch(&self.slots[hash as usize & (self.slots.len() - 1)]);
    }

    /// Fetches the entry that a look-up will most likely compare with.
    #[inline(always)]
    pub fn prefetch_entry(&self, hash: u64) {
        let mask = self.slots.len() - 1;
        let index = self.slots[hash as usize & mask] ^ (hash >> 32) as u32 & !mask as u32;
        memory::prefetch(
            &self.entries[if (index as usize) < self.entries.len() { index as usize } else { 0 }],
        );
    }

    /// The index of `key`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, key: T::Key, hash: u64) -> u32 {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        let tag = (hash >> 32) as u32 & !mask as u32;
        while self.slots[at] != 0 {
            let index = self.slots[at] ^ tag;
            if index as usize <= mask && *self.entries[index as usize].key() == key {
                return index;
            }
            at = (at + 1) & mask;
        }
        let index = self.entries.len() as u32;
        self.slots[at] = tag | index;
        self.entries.push(T::new(key));
        if 2 * self.entries.len() > self.slots.len() {
            self.reindex();
        }
        index
    }

    /// Builds the index anew, after entries have been added or moved.
    #[cold]
    pub fn reindex(&mut self) {
        // The old one goes first, and not only back to the allocator: both could pass the memory cap.
        self.slots.clear();
        memory::release_unused(&mut self.slots);
        self.slots = Vec::new();
        self.slots = vec![0; (2 * self.entries.len()).next_power_of_two().max(16)];
        memory::prefer_huge_pages(&mut self.slots);
        memory::reserve(&mut self.entries, self.slots.len() / 2 + 1, self.max_bytes);
        let mask = self.slots.len() - 1;
        let mut hashes = [0; 32];
        for (first, batch) in (1..).step_by(hashes.len()).zip(self.entries[1..].chunks(hashes.len())) {
            for (hash, entry) in hashes.iter_mut().zip(batch) {
                *hash = T::hash(entry.key());
                self.prefetch(*hash);
            }
            for (index, hash) in (first..).zip(&hashes[..batch.len()]) {
                let mut at = *hash as usize & mask;
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = (hash >> 32) as u32 & !mask as u32 | index;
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
