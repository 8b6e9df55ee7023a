//! A block above the leaves, with what is remembered of it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32};

use super::intern::{Interned, mix};

/// A block of `2^level` cells each way. 0 is the empty block of any level.
///
/// ```text
/// bit   31 | 30 .. 0
///        1 | index among the leaves
///        0 | index among the nodes
/// ```
///
/// The collector can so tell a leaf from a node without knowing its level.
pub type BlockId = u32;
pub const EMPTY: BlockId = 0;
/// In a node's memory: not worked out yet.
pub const UNKNOWN: u32 = u32::MAX;
/// Uses are counted no further, so that threads soon stop writing to the nodes that they all read.
pub(super) const MAX_USES: u8 = 31;

/// Half a cache line, so that finding a node also fetches what is remembered of it.
///
/// ```text
/// byte  0    4    8    12   16       20            24          26           27     28           32
///       | NW | NE | SW | SE | future | near_future | near_step | is_claimed | uses | population |
///       <---- the key ---->
/// ```
///
/// A future is stored with `Release` and loaded with `Acquire`, so a thread that learns its id may read its block.
#[repr(C, align(32))]
pub struct Node {
    /// North-west, north-east, south-west, south-east.
    pub quarters: [BlockId; 4],
    future: AtomicU32,
    near_future: AtomicU32,
    near_step: AtomicU16,
    is_claimed: AtomicBool,
    /// Roughly how often a future has been found here of late.
    uses: AtomicU8,
    /// Filled in when first asked for, where it fits.
    pub(super) population: AtomicU32,
}

impl Node {
    /// The block's middle, a quarter of its side in generations later.
    #[inline(always)]
    pub fn future(&self) -> BlockId {
        self.future.load(Acquire)
    }

    #[inline(always)]
    pub fn set_future(&self, future: BlockId) {
        self.future.store(future, Release);
    }

    /// Its middle after fewer generations: `2^step`. Only that of the last such step is remembered.
    #[inline(always)]
    pub fn near_future(&self, step: u16) -> BlockId {
        if self.near_step.load(Acquire) == step { self.near_future.load(Acquire) } else { UNKNOWN }
    }

    /// Threads that share the node must all be at the same step. The step is written last, so that none takes
    /// the future of an earlier step for this one's.
    #[inline(always)]
    pub fn set_near_future(&self, step: u16, future: BlockId) {
        self.near_future.store(future, Release);
        self.near_step.store(step, Release);
    }

    /// Those of both kinds that are known.
    pub fn known_futures(&self) -> impl Iterator<Item = BlockId> {
        [self.future(), self.near_future.load(Acquire)].into_iter().filter(|&id| id != UNKNOWN)
    }

    /// Tells other threads that the future is being worked out, unless one of them has said so.
    /// A claim only saves work: if two threads get it at once, both find the same future.
    #[inline(always)]
    pub fn try_claim(&self) -> bool {
        let is_free = !self.is_claimed.load(Relaxed);
        if is_free {
            self.is_claimed.store(true, Relaxed);
        }
        is_free
    }

    #[inline(always)]
    pub fn release_claim(&self) {
        self.is_claimed.store(false, Relaxed);
    }

    pub(super) fn uses(&self) -> u8 {
        self.uses.load(Relaxed)
    }

    /// If two threads count at once, one use may be lost.
    #[inline(always)]
    pub fn count_use(&self) {
        let uses = self.uses();
        if uses < MAX_USES {
            self.uses.store(uses + 1, Relaxed);
        }
    }

    pub(super) fn halve_uses(&mut self) {
        *self.uses.get_mut() /= 2;
    }

    pub(super) fn forget_futures(&mut self) {
        *self.future.get_mut() = UNKNOWN;
        *self.near_future.get_mut() = UNKNOWN;
    }

    /// Follows blocks to their new ids. `moved` gives `None` for one that is gone.
    pub(super) fn update_ids(&mut self, moved: impl Fn(BlockId) -> Option<BlockId>) {
        self.quarters = self.quarters.map(|id| moved(id).unwrap_or(EMPTY));
        for future in [self.future.get_mut(), self.near_future.get_mut()] {
            *future = moved(*future).unwrap_or(UNKNOWN);
        }
    }
}

impl Interned for Node {
    type Key = [BlockId; 4];

    #[inline(always)]
    fn new(quarters: [BlockId; 4]) -> Self {
        Self {
            quarters,
            future: UNKNOWN.into(),
            near_future: UNKNOWN.into(),
            near_step: u16::MAX.into(),
            is_claimed: false.into(),
            uses: 0.into(),
            population: UNKNOWN.into(),
        }
    }

    #[inline(always)]
    fn key(&self) -> &[BlockId; 4] {
        &self.quarters
    }

    #[inline(always)]
    fn hash(&[a, b, c, d]: &[BlockId; 4]) -> u64 {
        mix(u64::from(a) << 32 | u64::from(b), u64::from(c) << 32 | u64::from(d))
    }
}
