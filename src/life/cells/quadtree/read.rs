//! Counts and lists the cells of a quadtree, with work in proportion to its distinct blocks or to
//! what is asked for, never to its population.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::{
    BlockId, BlockMemo, Corner, EMPTY, LEAF_LEVEL, Quadtree, UNKNOWN, intersects, quarter_corner, root_corner,
};
use crate::life::{Cells, Rect, Span, bits, layers};

/// Counts that have been worked out for blocks.
pub(super) type CountMemo = FxHashMap<BlockId, u128>;

/// Counts for any number of blocks, which their nodes do not hold. Few are large.
struct CountsOfBlocks {
    small: BlockMemo<u32>,
    large: CountMemo,
}

impl CountsOfBlocks {
    fn new(tree: &Quadtree) -> Self {
        let mut small = BlockMemo::new(&tree.store);
        small.insert(EMPTY, 0);
        Self { small, large: CountMemo::default() }
    }

    fn get(&self, id: BlockId) -> Option<u128> {
        self.small.get(id).map(u128::from).or_else(|| self.large.get(&id).copied())
    }

    fn insert(&mut self, id: BlockId, count: u128) {
        match u32::try_from(count) {
            Ok(small) if small != UNKNOWN => self.small.insert(id, small),
            _ => drop(self.large.insert(id, count)),
        }
    }
}

impl Quadtree {
    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.population_of(self.root)
    }

    /// The number of live cells under another root of this level.
    pub fn population_of(&self, root: BlockId) -> u128 {
        self.count(root, self.level, &mut CountMemo::default())
    }

    /// The corner of the leaf that holds the live cell with this number, counted round and round in the tree's order.
    pub fn leaf_with_cell(&self, cell: u64) -> [i128; 2] {
        let mut large = CountMemo::default();
        let population = self.count(self.root, self.level, &mut large);
        // The numbers of a vast pattern's cells are spread over all of it.
        let mut cell = u128::from(cell) * (population >> 64).max(1) % population.max(1);
        let mut id = self.root;
        let mut corner = root_corner(self.level);
        for level in (LEAF_LEVEL..self.level).rev() {
            let quarters = self.store.quarters(id);
            let mut at = 0;
            while at < 3
                && let Some(later) = cell.checked_sub(self.count(quarters[at], level, &mut large))
            {
                cell = later;
                at += 1;
            }
            id = quarters[at];
            corner = quarter_corner(corner, level + 1, at);
        }
        corner
    }

    /// The 64 x 64 cells that have a leaf in their middle, unless they reach past the range of coordinates.
    pub fn rows_around_leaf(&self, [x, y]: [i128; 2]) -> Option<[u64; 64]> {
        let [left, top, right, bottom] =
            [x - 16, y - 16, x + 47, y + 47].map(|edge| i64::try_from(edge).ok());
        let rect = Rect { left: left?, top: top?, right: right?, bottom: bottom? };
        let mut rows = [0; 64];
        self.for_each_row_in(0, rect, |x, y, cells| {
            rows[(y - rect.top) as usize] |= (u128::from(cells) << (x - rect.left + 32) >> 32) as u64;
        });
        Some(rows)
    }

    /// The number of cells whose state passes a test that 0 fails.
    pub fn count_where(&self, test: impl Fn(u8) -> bool) -> u128 {
        fn count(
            tree: &Quadtree,
            id: BlockId,
            level: u32,
            test: &impl Fn(u8) -> bool,
            memo: &mut CountsOfBlocks,
        ) -> u128 {
            if let Some(known) = memo.get(id) {
                return known;
            }
            let found = if level == LEAF_LEVEL {
                tree.store
                    .states(id)
                    .as_flattened()
                    .iter()
                    .map(|&state| u16::from(test(state)))
                    .sum::<u16>()
                    .into()
            } else {
                let quarters =
                    tree.store.quarters(id).map(|quarter| count(tree, quarter, level - 1, test, memo));
                quarters.into_iter().fold(0, u128::saturating_add)
            };
            memo.insert(id, found);
            found
        }
        count(self, self.root, self.level, &test, &mut CountsOfBlocks::new(self))
    }

    /// `large` remembers the counts that do not fit their nodes.
    pub(super) fn count(&self, id: BlockId, level: u32, large: &mut CountMemo) -> u128 {
        if id == EMPTY {
            return 0;
        } else if level == LEAF_LEVEL {
            return bits::count(&self.store.leaf(id).0).into();
        }
        let node = self.store.node(id);
        let known = Some(node.population.load(Relaxed)).filter(|&count| count != UNKNOWN);
        known.map(u128::from).or_else(|| large.get(&id).copied()).unwrap_or_else(|| {
            let count = node
                .quarters
                .iter()
                .fold(0u128, |sum, &quarter| sum.saturating_add(self.count(quarter, level - 1, large)));
            match u32::try_from(count) {
                Ok(small) if small != UNKNOWN => node.population.store(small, Relaxed),
                _ => drop(large.insert(id, count)),
            }
            count
        })
    }

    /// `known` has an entry for every node. A rough count is enough, and keeps it small.
    fn count_leaves(&self, id: BlockId, level: u32, known: &mut [f32]) -> f32 {
        if id == EMPTY || level == LEAF_LEVEL {
            return f32::from(id != EMPTY);
        }
        if known[id as usize] == 0.0 {
            known[id as usize] = self
                .store
                .quarters(id)
                .iter()
                .map(|&quarter| self.count_leaves(quarter, level - 1, known))
                .sum();
        }
        known[id as usize]
    }

    /// The outermost live columns and rows: left, top, right, bottom.
    pub(super) fn extent(&self) -> Option<[i128; 4]> {
        (self.root != EMPTY).then(|| {
            [(0, false), (1, false), (0, true), (1, true)].map(|(axis, last)| self.outermost(axis, last))
        })
    }

    /// Goes down the tree with the distinct blocks of the first or last strip that holds anything.
    fn outermost(&self, axis: usize, last: bool) -> i128 {
        let mut strip = vec![self.root];
        let mut start = root_corner(self.level)[axis];
        for level in (LEAF_LEVEL..self.level).rev() {
            let half = |far: bool| -> Vec<BlockId> {
                let quarters = strip.iter().flat_map(|&id| self.store.quarters(id).into_iter().enumerate());
                quarters
                    .filter(|&(at, id)| id != EMPTY && (at >> axis & 1 == 1) == far)
                    .map(|(_, id)| id)
                    .collect()
            };
            let (far, mut next) = Some((last, half(last)))
                .filter(|(_, next)| !next.is_empty())
                .unwrap_or_else(|| (!last, half(!last)));
            next.sort_unstable();
            next.dedup();
            strip = next;
            start += i128::from(far) << level;
        }
        let rows = strip.iter().flat_map(|&id| (0..32).map(move |y| (y, self.store.leaf(id).row(y))));
        let lines =
            rows.fold(0, |lines, (y, row)| lines | if axis == 0 { row } else { u32::from(row != 0) << y });
        start + i128::from(if last { lines.ilog2() } else { lines.trailing_zeros() })
    }

    /// A cell's state.
    pub fn cell(&self, x: i64, y: i64) -> u8 {
        layers::state_from_layers(self.layers, |layer| {
            let mut is_in = false;
            self.for_each_row_in(layer, Rect::cell(x, y), |left, _, row| is_in = row >> (x - left) & 1 == 1);
            is_in
        })
    }

    /// Visits each live row of a leaf that has cells in `rect`, with its first column and its row, in no order.
    pub fn for_each_row_in(&self, layer: usize, rect: Rect, mut visit: impl FnMut(i64, i64, u32)) {
        self.walk(
            self.root,
            self.level,
            root_corner(self.level),
            (rect, LEAF_LEVEL),
            &mut |id, _, [x, y]| {
                let leaf = self.store.layer(id, layer);
                for line in (i128::from(rect.top) - y).max(0)..=(i128::from(rect.bottom) - y).min(31) {
                    if leaf.row(line as usize) != 0 {
                        visit(x as i64, (y + line) as i64, leaf.row(line as usize));
                    }
                }
            },
        );
    }

    /// Visits the blocks of `lowest` level that have cells in `rect`; the root's quarters if they are lower.
    pub(super) fn walk(
        &self,
        id: BlockId,
        level: u32,
        corner: Corner,
        (rect, lowest): (Rect, u32),
        visit: &mut impl FnMut(BlockId, u32, Corner),
    ) {
        for (at, quarter) in
            self.store.quarters(id).into_iter().enumerate().filter(|&(_, quarter)| quarter != EMPTY)
        {
            let corner = quarter_corner(corner, level, at);
            if !intersects(corner, level - 1, rect) {
                continue;
            } else if level - 1 <= lowest {
                visit(quarter, level - 1, corner);
            } else {
                self.walk(quarter, level - 1, corner, (rect, lowest), visit);
            }
        }
    }

    /// Lists a strip of blocks that lie side by side: its upper half, then its lower.
    fn visit_spans<E>(
        &self,
        layer: usize,
        strip: &[(i128, BlockId)],
        level: u32,
        y: i128,
        visit: &mut impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        if level == LEAF_LEVEL {
            for line in 0..32 {
                for &(x, id) in strip {
                    let row = self.store.layer(id, layer).row(line);
                    if row != 0 {
                        visit(Span { x: x as i64, y: (y + line as i128) as i64, bits: &[row.into()] })?;
                    }
                }
            }
            return Ok(());
        }
        let side = 1 << (level - 1);
        for half in 0..2 {
            let pairs = strip.iter().flat_map(|&(x, id)| {
                [0, 1].map(|at| (x + at as i128 * side, self.store.quarters(id)[2 * half + at]))
            });
            let lower: Vec<_> = pairs.filter(|&(_, id)| id != EMPTY).collect();
            if !lower.is_empty() {
                self.visit_spans(layer, &lower, level - 1, y + half as i128 * side, visit)?;
            }
        }
        Ok(())
    }
}

impl Cells for Quadtree {
    fn try_for_each_span<E>(&self, visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        self.try_for_each_span_in(0, visit)
    }

    fn layers(&self) -> usize {
        self.layers
    }

    fn try_for_each_span_in<E>(
        &self,
        layer: usize,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        let [x, y] = root_corner(self.level);
        self.visit_spans(layer, &[(x, self.root)], self.level, y, &mut visit)
    }

    fn bounds(&self) -> Option<Rect> {
        self.extent().map(|edges| edges.map(|edge| edge as i64)).map(|[left, top, right, bottom]| Rect {
            left,
            top,
            right,
            bottom,
        })
    }

    fn block_count(&self) -> u128 {
        self.count_leaves(self.root, self.level, &mut vec![0.0; self.store.nodes.entries.len()]) as u128
    }

    fn as_quadtree(&self) -> Option<&Quadtree> {
        Some(self)
    }
}
