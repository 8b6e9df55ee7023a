//! Makes and changes a quadtree.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::{
    Corner, EMPTY, Id, LEAF_LEVEL, Leaf, Quadtree, Store, corner_of_quarter, corner_of_root, overlap,
};
use crate::life::layers::{self, Layer};
use crate::life::{Cells, OutOfMemory, Rect, Resources, Span, bits};

/// A block's row and column among the blocks of its level.
type Placed = ((i64, i64), Id);

impl Quadtree {
    /// The cells as a tree. If they are one already, only that is copied, and nothing is listed.
    pub fn of(cells: &impl Cells, resources: Resources) -> Result<Self, OutOfMemory> {
        match cells.quadtree() {
            Some(tree) => Ok(tree.copied()),
            None => {
                let mut tree = Self::default();
                tree.store.expect(resources.memory);
                tree.add(cells, resources).map(|()| tree)
            }
        }
    }

    /// The same cells, without garbage or anything remembered.
    pub fn copied(&self) -> Self {
        fn copy(from: &Store, to: &mut Store, id: Id, level: u32, done: &mut FxHashMap<Id, Id>) -> Id {
            if let Some(&copy) = done.get(&id) {
                return copy;
            }
            let copied = if level == LEAF_LEVEL {
                let (first, others) = from.unstack(id);
                let (first, others) = (to.add_leaf(*from.leaf(first)), copy(from, to, others, level, done));
                to.stack(first, others)
            } else {
                let quarters = from.quarters(id).map(|quarter| copy(from, to, quarter, level - 1, done));
                to.join(quarters)
            };
            done.insert(id, copied);
            copied
        }
        let (mut store, mut done) = (Store::default(), FxHashMap::from_iter([(EMPTY, EMPTY)]));
        let root = copy(&self.store, &mut store, self.root, self.level, &mut done);
        Self { store, root, ..*self }
    }

    /// Adds `cells` in places that are dead.
    pub fn add(&mut self, cells: &impl Cells, resources: Resources) -> Result<(), OutOfMemory> {
        self.layers = self.layers.max(cells.layers());
        (0..cells.layers()).try_for_each(|layer| self.add_layer(layer, &Layer(cells, layer), resources))
    }

    fn add_layer(
        &mut self,
        layer: usize,
        cells: &impl Cells,
        resources: Resources,
    ) -> Result<(), OutOfMemory> {
        let (mut blocks, mut level) = (self.leaves_of(cells, resources)?, LEAF_LEVEL);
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
            let parent = |&((row, column), _): &Placed| (row >> 1, column >> 1);
            let families = blocks.chunk_by(|a, b| parent(a) == parent(b));
            let parents: Vec<_> =
                families.map(|family| (parent(&family[0]), self.join_family(family, 0))).collect();
            resources.fill(self.store.bytes() + size_of_val(&blocks[..]) as u64)?;
            (blocks, level) = (parents, level + 1);
        }
        let added = self.join_family(&blocks, 1);
        self.grow_to(level + 1);
        self.root = self.union(self.root, added, self.level);
        Ok(())
    }

    /// `odd` is 1 where the north-west quarter has an odd row and column.
    fn join_family(&mut self, family: &[Placed], odd: i64) -> Id {
        let mut quarters = [EMPTY; 4];
        for &((row, column), id) in family {
            quarters[(((row + odd) & 1) * 2 + ((column + odd) & 1)) as usize] = id;
        }
        self.store.join(quarters)
    }

    /// Spans come row by row, so only one strip of leaves is open at a time.
    fn leaves_of(&mut self, cells: &impl Cells, resources: Resources) -> Result<Vec<Placed>, OutOfMemory> {
        let (mut placed, mut strip, mut open) = (Vec::new(), FxHashMap::<i64, Leaf>::default(), 0);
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
                let cells = bits::window(bits, (column << LEAF_LEVEL) - x) as u32;
                if cells != 0 {
                    strip.entry(column).or_default().add((below_root & 31) as usize, cells);
                    resources.fill(used + 3 * (strip.len() * size_of::<Leaf>()) as u64)?;
                }
            }
            Ok(())
        })?;
        close(&mut strip, open, &mut self.store);
        Ok(placed)
    }

    /// `added` was just made from a list of cells, so a walk over all of it costs no more than that did.
    fn union(&mut self, id: Id, added: Id, level: u32) -> Id {
        if id == EMPTY || added == EMPTY {
            return id | added;
        }
        if level == LEAF_LEVEL {
            return self
                .store
                .combine([id, added], &|[ours, theirs]| Leaf(from_fn(|i| ours.0[i] | theirs.0[i])));
        }
        let (ours, theirs) = (self.store.quarters(id), self.store.quarters(added));
        let quarters = from_fn(|quarter| self.union(ours[quarter], theirs[quarter], level - 1));
        self.store.join(quarters)
    }

    /// Sets a cell to a state that the tree has layers for.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        fn set(store: &mut Store, id: Id, level: u32, [x, y]: Corner, state: u8) -> Id {
            if level == LEAF_LEVEL {
                let mut cell = Leaf::default();
                cell.add((y & 31) as usize, 1 << (x & 31));
                let edited: [Leaf; layers::MOST_LAYERS] = from_fn(|layer| {
                    let (old, new) =
                        (store.layer(id, layer), if layers::holds(layer, state) { !0 } else { 0 });
                    Leaf(from_fn(|i| old.0[i] & !cell.0[i] | new & cell.0[i]))
                });
                return store.add_layers(edited.into_iter());
            }
            let (mut quarters, quarter) =
                (store.quarters(id), ((y >> (level - 1) & 1) * 2 + (x >> (level - 1) & 1)) as usize);
            quarters[quarter] = set(store, quarters[quarter], level - 1, [x, y], state);
            store.join(quarters)
        }
        while !overlap(corner_of_root(self.level), self.level, Rect::cell(x, y)).0 {
            self.grow_to(self.level + 1);
        }
        let [left, top] = corner_of_root(self.level);
        self.root =
            set(&mut self.store, self.root, self.level, [i128::from(x) - left, i128::from(y) - top], state);
    }

    /// Kills the cells whose state is `states` or more.
    pub fn keep_states_below(&mut self, states: u16) {
        fn keep(store: &mut Store, id: Id, level: u32, states: u16, done: &mut FxHashMap<Id, Id>) -> Id {
            if let Some(&kept) = done.get(&id) {
                return kept;
            }
            let kept = if level == LEAF_LEVEL {
                // From the low bit up: whether the age so far is above that of the last state.
                let too_old = (1..layers::MOST_LAYERS).fold([0; 16], |above, layer| {
                    let (age, is_set) = (store.layer(id, layer).0, (states - 2) >> (layer - 1) & 1 == 1);
                    from_fn(|i| if is_set { above[i] & age[i] } else { above[i] | age[i] })
                });
                store.combine([id], &|[leaf]| Leaf(from_fn(|i| leaf.0[i] & !too_old[i])))
            } else {
                let quarters =
                    store.quarters(id).map(|quarter| keep(store, quarter, level - 1, states, done));
                store.join(quarters)
            };
            done.insert(id, kept);
            kept
        }
        let done = &mut FxHashMap::from_iter([(EMPTY, EMPTY)]);
        self.root = keep(&mut self.store, self.root, self.level, states, done);
    }

    /// The root of the cells within `rect`, in the same store.
    pub fn clipped(&mut self, rect: Rect) -> Id {
        self.clip(self.root, self.level, corner_of_root(self.level), rect, &mut FxHashMap::default())
    }

    /// Along an edge, the same block is cut in the same way again and again: `done` remembers those.
    fn clip(
        &mut self,
        id: Id,
        level: u32,
        corner: Corner,
        rect: Rect,
        done: &mut FxHashMap<(Id, [bool; 4]), Id>,
    ) -> Id {
        match overlap(corner, level, rect) {
            (false, _) => return EMPTY,
            (_, all) if all || id == EMPTY => return id,
            _ => {}
        }
        let ([x, y], side) = (corner, 1 << level);
        let cuts = [
            x < rect.left.into(),
            y < rect.top.into(),
            x + side - 1 > rect.right.into(),
            y + side - 1 > rect.bottom.into(),
        ];
        if let Some(&clipped) = done.get(&(id, cuts)) {
            return clipped;
        }
        let clipped = if level == LEAF_LEVEL {
            let within = |first: i64, last: i64, start: i128| {
                (0..32).filter(move |&at| (first.into()..=last.into()).contains(&(start + at as i128)))
            };
            let (columns, mut mask) = (
                within(rect.left, rect.right, x).fold(0u32, |mask, at: usize| mask | 1 << at),
                Leaf::default(),
            );
            within(rect.top, rect.bottom, y).for_each(|row| mask.add(row, columns));
            self.store.combine([id], &|[leaf]| Leaf(from_fn(|i| leaf.0[i] & mask.0[i])))
        } else {
            let quarters = self.store.quarters(id);
            let quarters = from_fn(|at| {
                self.clip(quarters[at], level - 1, corner_of_quarter(corner, level, at), rect, done)
            });
            self.store.join(quarters)
        };
        done.insert((id, cuts), clipped);
        clipped
    }
}
