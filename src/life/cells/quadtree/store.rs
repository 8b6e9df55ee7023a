//! The blocks of a quadtree, each kept once however often it occurs.

use std::array::from_fn;

use super::intern::{InternTable, Interned, InternedLeaf, Table, mix};
use super::node::{BlockId, EMPTY, Node};
use crate::life::layers::{self, MAX_LAYERS};
use crate::life::{Limits, bits};

/// Tells the id of a leaf from that of a node.
const LEAF_BIT: BlockId = 1 << 31;

/// Where cells have states above 1, a block of this level is a stack of leaves, one a layer: the node
/// `[first leaf, stack of the others, EMPTY, MARKER]`. Such nodes are found and collected like any other.
pub const LEAF_LEVEL: u32 = 5;
/// Marks a node that is no block of four quarters. It is the empty leaf by its index, as no block names it.
pub(super) const MARKER: BlockId = LEAF_BIT;

/// 32 x 32 cells, in two cache lines. Column `x` is bit `x` of its row.
///
/// ```text
///            bits 63 .. 32 | 31 .. 0
/// word 0            row 16 | row 0
/// word 1            row 17 | row 1
///  ..
/// word 15           row 31 | row 15
/// ```
///
/// The kernel's square keeps rows that lie 16 apart in one vector too, so word `i` of four leaves becomes its
/// vector `i` with a few shifts and masks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Leaf(pub [u64; 16]);

/// The states of the cells of a block of the leaves' level, row by row.
pub type LeafStates = [[u8; 32]; 32];

/// Without a branch or a call, since nearly every comparison is of equal leaves.
impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differing, (a, b)| differing | a ^ b) == 0
    }
}

impl Leaf {
    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        (self.0[y % 16] >> (y / 16 * 32)) as u32
    }

    /// Brings cells of a row to life.
    #[inline(always)]
    pub fn add(&mut self, y: usize, cells: u32) {
        self.0[y % 16] |= u64::from(cells) << (y / 16 * 32);
    }

    /// The cells in the middle of four leaves.
    fn middle([nw, ne, sw, se]: [&Leaf; 4]) -> Self {
        let across = |west: u64, east: u64| west >> 16 & 0xFFFF | (east & 0xFFFF) << 16;
        Self(from_fn(|i| across(nw.0[i] >> 32, ne.0[i] >> 32) | across(sw.0[i], se.0[i]) << 32))
    }
}

impl InternedLeaf for Leaf {
    #[inline(always)]
    fn hash(Leaf(words): &Self) -> u64 {
        let quarter = |i: usize| mix(mix(words[i], words[i + 1]), mix(words[i + 2], words[i + 3]));
        mix(mix(quarter(0), quarter(4)), mix(quarter(8), quarter(12)))
    }
}

/// Whether a thread has a store to itself.
pub trait Access {
    const IS_SHARED: bool;
    type Table<T: Interned>: Table<T>;
}

/// The [`Access`] of a store's owner.
pub struct Exclusive;

impl Access for Exclusive {
    const IS_SHARED: bool = false;
    type Table<T: Interned> = InternTable<T>;
}

/// `L` is the kind of leaf. HashLife has a store with smaller ones for state rules.
pub struct Store<L: InternedLeaf = Leaf, A: Access = Exclusive> {
    pub(super) nodes: A::Table<Node>,
    pub(super) leaves: A::Table<L>,
    /// The store has been full, so it is worth knowing which futures are used most.
    pub counts_uses: bool,
}

impl<L: InternedLeaf> Default for Store<L> {
    fn default() -> Self {
        let store =
            Self { nodes: InternTable::default(), leaves: InternTable::default(), counts_uses: false };
        store.node(EMPTY).set_future(EMPTY);
        store
    }
}

/// A leaf's index in its table, or `None` for a node.
#[inline(always)]
pub(super) fn leaf_index(id: BlockId) -> Option<usize> {
    (id & LEAF_BIT != 0).then_some((id ^ LEAF_BIT) as usize)
}

pub(super) fn leaf_id(index: usize) -> BlockId {
    index as BlockId | LEAF_BIT
}

impl<L: InternedLeaf> Store<L> {
    /// Says how far the store may grow, and on how many threads.
    pub fn set_limits(&mut self, limits: Limits) {
        [self.nodes.max_bytes, self.leaves.max_bytes] = [limits.memory.min(Store::MAX_BYTES); 2];
        [self.nodes.threads, self.leaves.threads] = [limits.threads; 2];
    }
}

impl<L: InternedLeaf, A: Access> Store<L, A> {
    pub fn bytes(&self) -> u64 {
        self.nodes.entry_count() as u64 * InternTable::<Node>::ENTRY_BYTES
            + self.leaves.entry_count() as u64 * InternTable::<L>::ENTRY_BYTES
    }

    /// Whether a thread that shares the store must stop, so that it can grow.
    #[inline(always)]
    pub fn is_nearly_full(&self) -> bool {
        self.nodes.is_nearly_full() || self.leaves.is_nearly_full()
    }

    #[inline(always)]
    pub fn node(&self, id: BlockId) -> &Node {
        self.nodes.entry(id)
    }

    #[inline(always)]
    pub fn quarters(&self, id: BlockId) -> [BlockId; 4] {
        self.node(id).quarters
    }

    /// What is remembered of any block. A leaf has no futures.
    pub fn known_futures(&self, id: BlockId) -> impl Iterator<Item = BlockId> {
        leaf_index(id).is_none().then(|| self.node(id).known_futures()).into_iter().flatten()
    }

    /// Fetches a node or a leaf into the cache.
    #[inline(always)]
    pub fn prefetch(&self, id: BlockId) {
        match leaf_index(id) {
            Some(index) => self.leaves.prefetch_entry(index as u32),
            None => self.nodes.prefetch_entry(id),
        }
    }

    /// The block of these quarters.
    #[inline(always)]
    pub fn join(&mut self, quarters: [BlockId; 4]) -> BlockId {
        if quarters == [EMPTY; 4] { EMPTY } else { self.nodes.intern(quarters, Node::hash(&quarters)) }
    }

    /// The block in the middle of four blocks that are above the leaves, and as large as one of them.
    #[inline(always)]
    fn middle_of_nodes(&mut self, blocks: [BlockId; 4]) -> BlockId {
        self.join(self.quarters_of_middle(blocks))
    }

    #[inline(always)]
    pub fn quarters_of_middle(&self, [nw, ne, sw, se]: [BlockId; 4]) -> [BlockId; 4] {
        [self.quarters(nw)[3], self.quarters(ne)[2], self.quarters(sw)[1], self.quarters(se)[0]]
    }

    /// The leaf of an id that names one, or of the empty block.
    #[inline(always)]
    pub fn plain_leaf(&self, id: BlockId) -> &L {
        self.leaves.entry(id & !LEAF_BIT)
    }

    /// The id of a leaf that is not empty.
    #[inline(always)]
    pub fn intern_leaf(&mut self, leaf: L) -> BlockId {
        let hash = L::hash(&leaf);
        self.leaves.intern(leaf, hash) | LEAF_BIT
    }
}

impl Store {
    /// No more memory than this can be used: the ids would run out.
    pub const MAX_BYTES: u64 = (1 << 30) * InternTable::<Node>::ENTRY_BYTES;
}

impl<A: Access> Store<Leaf, A> {
    /// The first layer of a block of the leaves' level.
    #[inline(always)]
    pub fn leaf(&self, id: BlockId) -> &Leaf {
        let (first, _) = self.unstack(id);
        self.plain_leaf(first)
    }

    /// Splits a block of the leaves' level into its first layer and the stack of its others.
    #[inline(always)]
    pub fn unstack(&self, id: BlockId) -> (BlockId, BlockId) {
        if id as i32 > 0 { (self.quarters(id)[0], self.quarters(id)[1]) } else { (id, EMPTY) }
    }

    /// The stack of all layers but the first, of a block of the leaves' level.
    #[inline(always)]
    pub fn upper_layers(&self, id: BlockId) -> BlockId {
        let (_, others) = self.unstack(id);
        others
    }

    /// The block of the leaves' level with this first layer, and this stack of others.
    #[inline(always)]
    pub fn stack(&mut self, first: BlockId, others: BlockId) -> BlockId {
        if others == EMPTY { first } else { self.join([first, others, EMPTY, MARKER]) }
    }

    /// Any layer of a block of the leaves' level.
    pub fn layer(&self, id: BlockId, layer: usize) -> &Leaf {
        self.leaf((0..layer).fold(id, |id, _| self.upper_layers(id)))
    }

    /// The block of these layers.
    pub fn add_layers(&mut self, layers: impl DoubleEndedIterator<Item = Leaf>) -> BlockId {
        layers.rfold(EMPTY, |others, leaf| {
            let first = self.add_leaf(leaf);
            self.stack(first, others)
        })
    }

    /// Makes a block of the leaves' level from others, layer by layer.
    pub fn combine<const N: usize>(
        &mut self,
        ids: [BlockId; N],
        make: &impl Fn([&Leaf; N]) -> Leaf,
    ) -> BlockId {
        let first = self.add_leaf(make(ids.map(|id| self.leaf(id))));
        let others = ids.map(|id| self.upper_layers(id));
        let others = if others == [EMPTY; N] { EMPTY } else { self.combine(others, make) };
        self.stack(first, others)
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: Leaf) -> BlockId {
        if leaf.0.iter().fold(0, |any, word| any | word) == 0 {
            return EMPTY;
        }
        self.intern_leaf(leaf)
    }

    /// The block in the middle of four blocks of `level`, and as large as one of them.
    #[inline]
    pub fn middle(&mut self, blocks: [BlockId; 4], level: u32) -> BlockId {
        if level == LEAF_LEVEL { self.combine(blocks, &Leaf::middle) } else { self.middle_of_nodes(blocks) }
    }

    /// A block of level `from` with empty blocks around it, or its middle, as a block of level `to`. Both are above the leaves.
    pub fn resized(&mut self, mut id: BlockId, from: u32, to: u32) -> BlockId {
        for _ in from..to {
            let quarters = self.quarters(id);
            let grown = from_fn(|corner| {
                self.join(from_fn(|at| if at == 3 - corner { quarters[corner] } else { EMPTY }))
            });
            id = self.join(grown);
        }
        for _ in to..from {
            id = self.middle_of_nodes(self.quarters(id));
        }
        id
    }

    /// The states of a block of the leaves' level, row by row.
    pub fn states(&self, mut id: BlockId) -> LeafStates {
        let mut states = [[0; 32]; 32];
        for layer in 0..MAX_LAYERS {
            let leaf = self.leaf(id);
            for (y, row) in states.iter_mut().enumerate().filter(|&(y, _)| leaf.row(y) != 0) {
                for (eight, cells) in row.as_chunks_mut::<8>().0.iter_mut().zip(leaf.row(y).to_le_bytes()) {
                    let added = bits::spread_to_bytes(cells) * u64::from(layers::weight(layer));
                    *eight = (u64::from_le_bytes(*eight) + added).to_le_bytes();
                }
            }
            id = self.upper_layers(id);
            if id == EMPTY {
                break;
            }
        }
        states
    }

    /// The block of the leaves' level with these states, which take at most `layer_count` layers.
    pub fn add_states(&mut self, states: &LeafStates, layer_count: usize) -> BlockId {
        let mut leaves = [Leaf::default(); MAX_LAYERS];
        for (y, row) in states.iter().enumerate().filter(|(_, row)| **row != [0; 32]) {
            let occupied = row.map(|state| u8::from(state != 0));
            let ages = row.map(|state| state.saturating_sub(1));
            for (layer, leaf) in leaves[..layer_count].iter_mut().enumerate() {
                let (bytes, bit) = if layer == 0 { (&occupied, 0) } else { (&ages, layer - 1) };
                let eights = bytes.as_chunks::<8>().0;
                leaf.add(
                    y,
                    u32::from_le_bytes(from_fn(|at| {
                        bits::gather_from_bytes(u64::from_le_bytes(eights[at]) >> bit)
                    })),
                );
            }
        }
        self.add_layers(leaves[..layer_count].iter().copied())
    }
}
