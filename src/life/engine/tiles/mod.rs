//! The sparse engine: tiles exist only where cells live, and are stepped only where something happens.
//!
//! Each tile keeps an even and an odd generation. Where a tile and its rim are just as they were two
//! generations ago, they will go on so, and the tile sleeps with the right cells for any generation.

mod advance;
mod edge;
mod tile;

use rustc_hash::FxHashMap;
use tile::{ALL_AROUND, Around, ITSELF, Key, RIM, SIDE, Stepped};

use super::Halt;
use super::kernel::{Circuit, Square, memory};
use crate::life::{Cells, Plot, Rect, Resources, Rule, Span, Topology, Viewport, bits, layers};

/// An index into the lists of tiles. Tile 0 is always empty, and stands for all that do not exist.
type Id = u32;

pub struct Tiles {
    topology: Option<Topology>,
    circuit: Circuit,
    pub resources: Resources,
    ids: FxHashMap<Key, Id>,
    links: Vec<Links>,
    /// The layers of one tile after those of another.
    cells: Vec<[Square; 2]>,
    layers: usize,
    /// Which of a tile's two squares is the present.
    phase: usize,
    vacant: Vec<Id>,
    /// The tiles that were stepped or unsure since the awake ones were last listed.
    touched: Vec<Id>,
    /// The tiles of the next step, and layer by layer the results for as many as have been stepped.
    awake: Vec<Id>,
    stepped: Vec<Stepped>,
    /// The generations of a step that was cut off, and how many tiles it has done.
    unfinished: Option<(u32, usize)>,
    /// No step has been taken yet against a boundary that may itself be alive.
    boundary_is_new: bool,
}

/// What is known of a tile beside its cells.
#[derive(Clone, Copy, Default)]
struct Links {
    key: Key,
    around: [Id; 9],
    /// The tiles that it wakes for the next step.
    stirred: Around,
    /// Those that must stay awake after a step of one generation too. After an edit or a long step, the other
    /// square is not the past of this one, and cannot show that nothing has changed.
    unsure: Around,
    is_touched: bool,
    is_awake: bool,
    is_empty: bool,
    /// Its square reaches past the edge of a bounded grid.
    at_edge: bool,
}

impl Tiles {
    /// The cells that this engine can hold: all but the very ends of the range of coordinates.
    pub const RANGE: Rect =
        Rect { left: i64::MIN + 256, top: i64::MIN + 256, right: i64::MAX - 256, bottom: i64::MAX - 256 };

    /// The memory of a tile, with its place in the table and the lists.
    fn tile_bytes(layers: usize) -> u64 {
        (layers * size_of::<[Square; 2]>() + size_of::<Links>() + 72) as u64
    }

    /// The memory for cells that fill so many blocks, if all of them are awake.
    pub fn bytes_for(blocks: u128, rule: Rule) -> u128 {
        let each = Self::tile_bytes(rule.layers()) + (rule.layers() * size_of::<Stepped>()) as u64;
        blocks.saturating_mul(each.into()) / 2
    }

    pub fn new(
        cells: &impl Cells,
        topology: Option<Topology>,
        rule: Rule,
        resources: Resources,
    ) -> Result<Self, Halt> {
        let mut tiles = Self {
            topology,
            circuit: Circuit::new(rule),
            resources,
            ids: FxHashMap::default(),
            links: vec![Links::default()],
            cells: vec![Default::default(); rule.layers()],
            layers: rule.layers(),
            phase: 0,
            vacant: Vec::new(),
            touched: Vec::new(),
            awake: Vec::new(),
            stepped: Vec::new(),
            unfinished: None,
            boundary_is_new: true,
        };
        for layer in 0..cells.layers().min(tiles.layers) {
            cells.try_for_each_span_in(layer, |span| tiles.add(layer, span))?;
        }
        tiles.wake_all();
        Ok(tiles)
    }

    fn add(&mut self, layer: usize, Span { x, y, bits }: Span) -> Result<(), Halt> {
        let Some((first, last)) = bits::extent(bits) else { return Ok(()) };
        let (left, right) = (x + first as i64, x + last as i64);
        if !Self::RANGE.contains(left, y) || !Self::RANGE.contains(right, y) {
            return Err(Halt::OutOfRange);
        }
        let ((first, row), _, line) = tile::locate(left, y);
        for column in first..=right.div_euclid(SIDE) {
            let word = bits::window(bits, column * SIDE - x) & ((1 << SIDE) - 1);
            if word != 0 {
                let id = self.afford_tile((column, row))?;
                *self.cells[id as usize * self.layers + layer][0].row_mut(line) |= word << RIM;
            }
        }
        Ok(())
    }

    /// Treats every live cell as an edit of an empty universe.
    fn wake_all(&mut self) {
        for id in 1..self.links.len() {
            if self.links[id].around[ITSELF] != 0 {
                let (cells, phase) = (&mut self.cells[id * self.layers..][..self.layers], self.phase);
                cells.iter_mut().for_each(|layer| layer[phase ^ 1] = Square::default());
                let reach = tile::reach(|index, lane| cells[0][phase].0[index][lane]);
                self.stir(id as Id, reach);
            }
        }
        self.boundary_is_new = true;
    }

    /// Notes an edit.
    fn stir(&mut self, id: Id, around: Around) {
        let links = &mut self.links[id as usize];
        (links.stirred, links.unsure, links.is_empty) =
            (links.stirred | around, links.unsure | around, false);
        if !std::mem::replace(&mut links.is_touched, true) {
            self.touched.push(id);
        }
        self.unfinished = None;
    }

    #[inline]
    fn afford_tile(&mut self, key: Key) -> Result<Id, Halt> {
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        if tile::rect_of(key).intersection(Self::RANGE).is_none() {
            return Err(Halt::OutOfRange);
        }
        self.resources.fill(self.bytes() + Self::tile_bytes(self.layers))?;
        Ok(self.create(key))
    }

    fn create(&mut self, key: Key) -> Id {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.links.push(Links::default());
            memory::make_room(&mut self.cells, self.links.len() * self.layers, self.resources.memory);
            self.cells.resize(self.links.len() * self.layers, Default::default());
            self.links.len() as Id - 1
        });
        self.ids.insert(key, id);
        let around = std::array::from_fn(|direction| {
            self.ids.get(&tile::beside(key, direction)).copied().unwrap_or(0)
        });
        self.links[id as usize] =
            Links { key, around, is_empty: true, at_edge: self.is_at_edge(key), ..Links::default() };
        self.introduce(around, id);
        id
    }

    /// Takes away a tile that is empty in both generations.
    fn remove(&mut self, id: Id) {
        let Links { key, around, .. } = self.links[id as usize];
        self.introduce(around, 0);
        self.ids.remove(&key);
        self.vacant.push(id);
    }

    /// Tells each of the tiles `around` a place that `id` now lies there.
    fn introduce(&mut self, around: [Id; 9], id: Id) {
        for (direction, neighbour) in around.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != 0)
        {
            self.links[neighbour as usize].around[8 - direction] = id;
        }
    }

    /// To a rule with as many states.
    pub fn set_rule(&mut self, rule: Rule) {
        self.circuit = Circuit::new(rule);
        self.wake_all();
    }

    pub fn bytes(&self) -> u64 {
        self.links.len() as u64 * Self::tile_bytes(self.layers) + size_of_val(&self.stepped[..]) as u64
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        let (key, column, line) = tile::locate(x, y);
        layers::state(self.layers, |layer| self.square_at(key, layer).row(line) >> column & 1 == 1)
    }

    /// The cell lies within [`Self::RANGE`] and the grid.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if self.cell(x, y) != state {
            let (key, column, line) = tile::locate(x, y);
            let id = self.ids.get(&key).copied().unwrap_or_else(|| self.create(key));
            for layer in 0..self.layers {
                let row = self.cells[id as usize * self.layers + layer][self.phase].row_mut(line);
                *row = *row & !(1 << column) | u64::from(layers::holds(layer, state)) << column;
            }
            self.stir(id, ALL_AROUND);
        }
    }

    #[inline(always)]
    fn square(&self, id: Id, layer: usize) -> &Square {
        &self.cells[id as usize * self.layers + layer][self.phase]
    }

    fn square_at(&self, key: Key, layer: usize) -> &Square {
        self.square(self.ids.get(&key).copied().unwrap_or(0), layer)
    }

    /// Every tile's cells, in no order.
    fn squares(&self, layer: usize) -> impl Iterator<Item = (Key, &Square)> {
        let tiles = self.links.iter().zip(0..).filter(|(links, _)| links.around[ITSELF] != 0);
        tiles.map(move |(links, id)| (links.key, self.square(id, layer)))
    }

    pub fn population(&self) -> u128 {
        let kernel = self.resources.kernel;
        let count = |square: &Square| {
            kernel.vectorised(
                #[inline(always)]
                || bits::count(square.0.as_flattened()),
            )
        };
        self.squares(0).map(|(_, square)| u128::from(count(square))).sum()
    }

    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        let Some(seen) = view.cells() else { return };
        let mut plot = Plot::new(view, texels);
        let shown = 0..view.layers_shown(self.layers);
        for (layer, (key, square)) in
            shown.flat_map(|layer| std::iter::repeat(layer).zip(self.squares(layer)))
        {
            let rect = tile::rect_of(key);
            if rect.intersection(seen).is_some() {
                (0..SIDE).for_each(|line| {
                    plot.add(layer, rect.left, rect.top + line, square.row((line + RIM) as usize) >> RIM)
                });
            }
        }
        plot.finish();
    }
}

impl Cells for Tiles {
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
        let mut squares: Vec<_> = self.squares(layer).collect();
        squares.sort_unstable_by_key(|&((column, row), _)| (row, column));
        for strip in squares.chunk_by(|a, b| a.0.1 == b.0.1) {
            for line in 0..SIDE {
                for &((column, row), square) in strip {
                    let word = square.row((line + RIM) as usize) >> RIM;
                    if word != 0 {
                        visit(Span { x: column * SIDE, y: row * SIDE + line, bits: &[word] })?;
                    }
                }
            }
        }
        Ok(())
    }

    fn bounds(&self) -> Option<Rect> {
        self.squares(0).fold(None, |bounds: Option<Rect>, (key, square)| {
            let rect = tile::rect_of(key);
            if bounds.is_some_and(|bounds| bounds.holds(rect)) {
                return bounds;
            }
            let rows = (0..SIDE).filter_map(|line| {
                Span { x: rect.left, y: rect.top + line, bits: &[square.row((line + RIM) as usize) >> RIM] }
                    .bounds()
            });
            rows.chain(bounds).reduce(Rect::union)
        })
    }

    fn blocks(&self) -> u128 {
        2 * self.ids.len() as u128
    }
}
