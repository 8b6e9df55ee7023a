//! Makes and changes a quadtree.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::{
    BlockId, BlockMemo, Corner, EMPTY, LEAF_LEVEL, Leaf, Quadtree, Store, intersects, quarter_corner,
    root_corner,
};
use crate::life::cells::Layer;
use crate::life::{Cells, Limits, OutOfMemory, Rect, Span, bits, layers};

/// A block's row and column among the blocks of its level.
type PlacedBlock = ((i64, i64), BlockId);

impl Quadtree {
    /// The cells as a tree. If they are one already, only that is copied, and nothing is listed.
    pub fn from_cells(cells: &impl Cells, limits: Limits) -> Result<Self, OutOfMemory> {
        match cells.as_quadtree() {
            Some(tree) => Ok(tree.duplicate()),
            None => {
                let mut tree = Self::default();
                tree.store.set_limits(limits);
                tree.add(cells, limits).map(|()| tree)
            }
        }
    }

    /// The same cells, without garbage or anything remembered.
    pub fn duplicate(&self) -> Self {
        let mut store = Store::default();
        let root = self.copy_into(&mut store);
        Self { store, root, ..*self }
    }

    /// Copies another tree's cells into this one's store, and gives their root. Either may grow, so that both have one level.
    pub fn import(&mut self, other: &Self) -> BlockId {
        self.grow_to(other.level);
        self.layers = self.layers.max(other.layers);
        let root = other.copy_into(&mut self.store);
        self.store.resized(root, other.level, self.level)
    }

    fn copy_into(&self, store: &mut Store) -> BlockId {
        fn copy(
            from: &Store,
            to: &mut Store,
            id: BlockId,
            level: u32,
            memo: &mut BlockMemo<BlockId>,
        ) -> BlockId {
            if let Some(copy) = (id == EMPTY).then_some(EMPTY).or_else(|| memo.get(id)) {
                return copy;
            }
            let copied = if level == LEAF_LEVEL {
                let (first, others) = from.unstack(id);
                let first = to.add_leaf(*from.leaf(first));
                let others = copy(from, to, others, level, memo);
                to.stack(first, others)
            } else {
                let quarters = from.quarters(id).map(|quarter| copy(from, to, quarter, level - 1, memo));
                to.join(quarters)
            };
            memo.insert(id, copied);
            copied
        }
        copy(&self.store, store, self.root, self.level, &mut BlockMemo::new(&self.store))
    }

    /// Adds `cells` where all cells are dead.
    pub fn add(&mut self, cells: &impl Cells, limits: Limits) -> Result<(), OutOfMemory> {
        self.layers = self.layers.max(cells.layers());
        (0..cells.layers()).try_for_each(|layer| self.add_layer(layer, &Layer(cells, layer), limits))
    }

    fn add_layer(&mut self, layer: usize, cells: &impl Cells, limits: Limits) -> Result<(), OutOfMemory> {
        let mut blocks = self.build_leaves(cells, limits)?;
        let mut level = LEAF_LEVEL;
        for (_, id) in &mut blocks {
            *id = (0..layer).fold(*id, |others, _| self.store.stack(EMPTY, others));
        }
        // Up to the four blocks around the origin.
        while level + 1 < self.level
            || blocks
                .iter()
                .any(|&((row, column), _)| !(-1..=0).contains(&row) || !(-1..=0).contains(&column))
        {
            blocks.sort_unstable_by_key(|&((row, column), _)| (row >> 1, column >> 1));
            let parent = |&((row, column), _): &PlacedBlock| (row >> 1, column >> 1);
            let sibling_groups = blocks.chunk_by(|a, b| parent(a) == parent(b));
            let parents: Vec<_> = sibling_groups
                .map(|siblings| (parent(&siblings[0]), self.join_siblings(siblings, 0)))
                .collect();
            limits.check_usage(self.store.bytes() + size_of_val(&blocks[..]) as u64)?;
            blocks = parents;
            level += 1;
        }
        let added = self.join_siblings(&blocks, 1);
        self.grow_to(level + 1);
        self.root = self.union(self.root, added, self.level);
        Ok(())
    }

    /// `odd` is 1 where the north-west quarter has an odd row and column.
    fn join_siblings(&mut self, siblings: &[PlacedBlock], odd: i64) -> BlockId {
        let mut quarters = [EMPTY; 4];
        for &((row, column), id) in siblings {
            quarters[(((row + odd) & 1) * 2 + ((column + odd) & 1)) as usize] = id;
        }
        self.store.join(quarters)
    }

    /// Spans come row by row, so only one strip of leaves is open at a time.
    fn build_leaves(&mut self, cells: &impl Cells, limits: Limits) -> Result<Vec<PlacedBlock>, OutOfMemory> {
        let mut placed = Vec::new();
        let mut strip = FxHashMap::<i64, Leaf>::default();
        let mut open = 0;
        let mut close = |strip: &mut FxHashMap<i64, Leaf>, row: i64, store: &mut Store| {
            placed.extend(strip.drain().map(|(column, leaf)| ((row, column), store.add_leaf(leaf))));
            store.bytes() + size_of_val(&placed[..]) as u64
        };
        let mut used = 0;
        cells.try_for_each_span(|Span { x, y, bits }| {
            let Some((first, last)) = bits::extent(bits) else { return Ok(()) };
            let below_root = i128::from(y) - 1;
            let row = (below_root >> LEAF_LEVEL) as i64;
            if row != open {
                used = close(&mut strip, std::mem::replace(&mut open, row), &mut self.store);
            }
            for column in (x + first as i64) >> LEAF_LEVEL..=(x + last as i64) >> LEAF_LEVEL {
                let cells = bits::word_at(bits, (column << LEAF_LEVEL) - x) as u32;
                if cells != 0 {
                    strip.entry(column).or_default().add((below_root & 31) as usize, cells);
                    limits.check_usage(used + 3 * (strip.len() * size_of::<Leaf>()) as u64)?;
                }
            }
            Ok(())
        })?;
        close(&mut strip, open, &mut self.store);
        Ok(placed)
    }

    /// `added` was just made from a list of cells, so a walk over all of it costs no more than that did.
    fn union(&mut self, id: BlockId, added: BlockId, level: u32) -> BlockId {
        if id == EMPTY || added == EMPTY {
            return id | added;
        }
        if level == LEAF_LEVEL {
            return self
                .store
                .combine([id, added], &|[ours, theirs]| Leaf(from_fn(|i| ours.0[i] | theirs.0[i])));
        }
        let ours = self.store.quarters(id);
        let theirs = self.store.quarters(added);
        let quarters = from_fn(|quarter| self.union(ours[quarter], theirs[quarter], level - 1));
        self.store.join(quarters)
    }

    /// Sets a cell to a state that the tree has layers for.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        fn set(store: &mut Store, id: BlockId, level: u32, [x, y]: Corner, state: u8) -> BlockId {
            if level == LEAF_LEVEL {
                let mut cell = Leaf::default();
                cell.add((y & 31) as usize, 1 << (x & 31));
                let edited: [Leaf; layers::MAX_LAYERS] = from_fn(|layer| {
                    let old = store.layer(id, layer);
                    let new = if layers::has_state(layer, state) { !0 } else { 0 };
                    Leaf(from_fn(|i| old.0[i] & !cell.0[i] | new & cell.0[i]))
                });
                return store.add_layers(edited.into_iter());
            }
            let mut quarters = store.quarters(id);
            let quarter = ((y >> (level - 1) & 1) * 2 + (x >> (level - 1) & 1)) as usize;
            quarters[quarter] = set(store, quarters[quarter], level - 1, [x, y], state);
            store.join(quarters)
        }
        while !intersects(root_corner(self.level), self.level, Rect::cell(x, y)) {
            self.grow_to(self.level + 1);
        }
        let [left, top] = root_corner(self.level);
        self.root =
            set(&mut self.store, self.root, self.level, [i128::from(x) - left, i128::from(y) - top], state);
    }

    /// The root of the cells within `rect`, in the same store.
    pub fn clipped_root(&mut self, rect: Rect) -> BlockId {
        self.clip(self.root, self.level, root_corner(self.level), rect, &mut FxHashMap::default())
    }

    /// Along an edge, the same block is cut in the same way again and again: `memo` remembers those.
    fn clip(
        &mut self,
        id: BlockId,
        level: u32,
        corner: Corner,
        rect: Rect,
        memo: &mut FxHashMap<(BlockId, [bool; 4]), BlockId>,
    ) -> BlockId {
        if id == EMPTY || !intersects(corner, level, rect) {
            return EMPTY;
        }
        let [x, y] = corner;
        let side = 1 << level;
        // The sides on which the block sticks out.
        let cuts = [
            x < rect.left.into(),
            y < rect.top.into(),
            x + side - 1 > rect.right.into(),
            y + side - 1 > rect.bottom.into(),
        ];
        if cuts == [false; 4] {
            return id;
        }
        if let Some(&clipped) = memo.get(&(id, cuts)) {
            return clipped;
        }
        let clipped = if level == LEAF_LEVEL {
            let within = |first: i64, last: i64, start: i128| {
                (0..32).filter(move |&at| (first.into()..=last.into()).contains(&(start + at as i128)))
            };
            let columns = within(rect.left, rect.right, x).fold(0u32, |mask, at: usize| mask | 1 << at);
            let mut mask = Leaf::default();
            within(rect.top, rect.bottom, y).for_each(|row| mask.add(row, columns));
            self.store.combine([id], &|[leaf]| Leaf(from_fn(|i| leaf.0[i] & mask.0[i])))
        } else {
            let quarters = self.store.quarters(id);
            let quarters = from_fn(|at| {
                self.clip(quarters[at], level - 1, quarter_corner(corner, level, at), rect, memo)
            });
            self.store.join(quarters)
        };
        memo.insert((id, cuts), clipped);
        clipped
    }
}
