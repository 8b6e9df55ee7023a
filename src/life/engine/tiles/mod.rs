//! The sparse engine: tiles exist only where cells live, and are stepped only where something happens.
//!
//! Each tile keeps an even and an odd generation. Where a tile and its halo are just as they were two
//! generations ago, they will go on so, and the tile sleeps with the right cells for any generation.

mod advance;
mod edge;
mod tile;

use rustc_hash::FxHashMap;
use tile::{ALL_TILES, CENTRE, HALO, SIDE, StepResult, TileKey, TileMask};

use super::EngineError;
use crate::life::kernel::{Circuit, Square, memory};
use crate::life::{BitRule, Cells, Limits, Rect, Span, TexelPlotter, Topology, Viewport, bits, layers};

/// An index into the lists of tiles. Tile 0 is always empty, and stands for all that do not exist.
type TileId = u32;

pub struct Tiles {
    topology: Option<Topology>,
    circuit: Circuit,
    pub limits: Limits,
    ids: FxHashMap<TileKey, TileId>,
    infos: Vec<TileInfo>,
    /// The layers of one tile after those of another.
    cells: Vec<[Square; 2]>,
    layers: usize,
    /// Which of a tile's two squares is the present.
    phase: usize,
    free_ids: Vec<TileId>,
    /// The tiles that were stepped or edited since the awake ones were last listed.
    touched: Vec<TileId>,
    /// The tiles of the next step, and layer by layer the results for as many as have been stepped.
    awake: Vec<TileId>,
    results: Vec<StepResult>,
    /// The generations of a step that was cut off, and how many tiles it has done.
    unfinished: Option<(u32, usize)>,
    /// No step has been taken yet against a boundary that may itself be alive.
    boundary_is_new: bool,
}

/// What is known of a tile beside its cells.
#[derive(Clone, Copy, Default)]
struct TileInfo {
    key: TileKey,
    neighbours: [TileId; 9],
    /// The tiles that it wakes for the next step.
    to_wake: TileMask,
    /// The tiles that must stay awake after a step of one generation too. After an edit or a long step, the other
    /// square is not the past of this one, and cannot show that nothing has changed.
    keep_awake: TileMask,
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

    /// The memory of a tile, with its entries in the table and the lists.
    fn tile_bytes(layers: usize) -> u64 {
        (layers * size_of::<[Square; 2]>() + size_of::<TileInfo>() + 72) as u64
    }

    /// The memory for cells that fill so many blocks, if all of them are awake.
    pub fn bytes_for(blocks: u128, rule: BitRule) -> u128 {
        let each = Self::tile_bytes(rule.layers()) + (rule.layers() * size_of::<StepResult>()) as u64;
        blocks.saturating_mul(each.into()) / 2
    }

    pub fn new(
        cells: &impl Cells,
        topology: Option<Topology>,
        rule: BitRule,
        limits: Limits,
    ) -> Result<Self, EngineError> {
        let mut tiles = Self {
            topology,
            circuit: Circuit::new(rule),
            limits,
            ids: FxHashMap::default(),
            infos: vec![TileInfo::default()],
            cells: vec![Default::default(); rule.layers()],
            layers: rule.layers(),
            phase: 0,
            free_ids: Vec::new(),
            touched: Vec::new(),
            awake: Vec::new(),
            results: Vec::new(),
            unfinished: None,
            boundary_is_new: true,
        };
        for layer in 0..cells.layers().min(tiles.layers) {
            cells.try_for_each_span_in(layer, |span| tiles.add(layer, span))?;
        }
        tiles.wake_all();
        Ok(tiles)
    }

    fn add(&mut self, layer: usize, Span { x, y, bits }: Span) -> Result<(), EngineError> {
        let Some((first, last)) = bits::extent(bits) else { return Ok(()) };
        let (left, right) = (x + first as i64, x + last as i64);
        if !Self::RANGE.contains(left, y) || !Self::RANGE.contains(right, y) {
            return Err(EngineError::OutOfRange);
        }
        let ((first, row), _, line) = tile::locate(left, y);
        for column in first..=right.div_euclid(SIDE) {
            let word = bits::word_at(bits, column * SIDE - x) & ((1 << SIDE) - 1);
            if word != 0 {
                let id = self.get_or_create((column, row))?;
                *self.cells[id as usize * self.layers + layer][0].row_mut(line) |= word << HALO;
            }
        }
        Ok(())
    }

    /// Treats every live cell as an edit of an empty universe.
    fn wake_all(&mut self) {
        for id in 1..self.infos.len() {
            if self.infos[id].neighbours[CENTRE] != 0 {
                let cells = &mut self.cells[id * self.layers..][..self.layers];
                let phase = self.phase;
                cells.iter_mut().for_each(|layer| layer[phase ^ 1] = Square::default());
                let affected = tile::affected_tiles(|index, lane| cells[0][phase].0[index][lane]);
                self.mark_edited(id as TileId, affected);
            }
        }
        self.boundary_is_new = true;
    }

    /// Notes an edit that these `neighbours` can see.
    fn mark_edited(&mut self, id: TileId, neighbours: TileMask) {
        let info = &mut self.infos[id as usize];
        info.to_wake |= neighbours;
        info.keep_awake |= neighbours;
        info.is_empty = false;
        if !info.is_touched {
            info.is_touched = true;
            self.touched.push(id);
        }
        self.unfinished = None;
    }

    #[inline]
    fn get_or_create(&mut self, key: TileKey) -> Result<TileId, EngineError> {
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        if tile::rect_of(key).intersection(Self::RANGE).is_none() {
            return Err(EngineError::OutOfRange);
        }
        self.limits.check_usage(self.bytes() + Self::tile_bytes(self.layers))?;
        Ok(self.create(key))
    }

    fn create(&mut self, key: TileKey) -> TileId {
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.infos.push(TileInfo::default());
            memory::reserve(&mut self.cells, self.infos.len() * self.layers, self.limits.memory);
            self.cells.resize(self.infos.len() * self.layers, Default::default());
            self.infos.len() as TileId - 1
        });
        self.ids.insert(key, id);
        let neighbours = std::array::from_fn(|direction| {
            self.ids.get(&tile::neighbour_key(key, direction)).copied().unwrap_or(0)
        });
        self.infos[id as usize] = TileInfo {
            key,
            neighbours,
            is_empty: true,
            at_edge: self.is_at_edge(key),
            ..TileInfo::default()
        };
        self.link_neighbours(neighbours, id);
        id
    }

    /// Takes away a tile that is empty in both generations.
    fn remove(&mut self, id: TileId) {
        let TileInfo { key, neighbours, .. } = self.infos[id as usize];
        self.link_neighbours(neighbours, 0);
        self.ids.remove(&key);
        self.free_ids.push(id);
    }

    /// Tells the `neighbours` of a position that `id` now lies there.
    fn link_neighbours(&mut self, neighbours: [TileId; 9], id: TileId) {
        for (direction, neighbour) in
            neighbours.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != 0)
        {
            self.infos[neighbour as usize].neighbours[8 - direction] = id;
        }
    }

    /// Changes to a rule with as many states.
    pub fn set_rule(&mut self, rule: BitRule) {
        self.circuit = Circuit::new(rule);
        self.wake_all();
    }

    pub fn bytes(&self) -> u64 {
        self.infos.len() as u64 * Self::tile_bytes(self.layers) + size_of_val(&self.results[..]) as u64
    }

    pub fn cell(&self, x: i64, y: i64) -> u8 {
        let (key, column, line) = tile::locate(x, y);
        layers::state_from_layers(self.layers, |layer| {
            self.square_at(key, layer).row(line) >> column & 1 == 1
        })
    }

    /// The cell lies within [`Self::RANGE`] and the grid.
    pub fn set_cell(&mut self, x: i64, y: i64, state: u8) {
        if self.cell(x, y) != state {
            let (key, column, line) = tile::locate(x, y);
            let id = self.ids.get(&key).copied().unwrap_or_else(|| self.create(key));
            for layer in 0..self.layers {
                let row = self.cells[id as usize * self.layers + layer][self.phase].row_mut(line);
                *row = *row & !(1 << column) | u64::from(layers::has_state(layer, state)) << column;
            }
            self.mark_edited(id, ALL_TILES);
        }
    }

    #[inline(always)]
    fn square(&self, id: TileId, layer: usize) -> &Square {
        &self.cells[id as usize * self.layers + layer][self.phase]
    }

    fn square_at(&self, key: TileKey, layer: usize) -> &Square {
        self.square(self.ids.get(&key).copied().unwrap_or(0), layer)
    }

    /// Every tile's cells, in no order.
    fn squares(&self, layer: usize) -> impl Iterator<Item = (TileKey, &Square)> {
        let tiles = self.infos.iter().zip(0..).filter(|(info, _)| info.neighbours[CENTRE] != 0);
        tiles.map(move |(info, id)| (info.key, self.square(id, layer)))
    }

    pub fn population(&self) -> u128 {
        let kernel = self.limits.kernel;
        let count = |square: &Square| {
            kernel.vectorised(
                #[inline(always)]
                || bits::count(square.0.as_flattened()),
            )
        };
        self.squares(0).map(|(_, square)| u128::from(count(square))).sum()
    }

    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        let Some(visible) = view.cells() else { return };
        let mut plot = TexelPlotter::new(view, texels);
        let shown = 0..view.visible_layers(self.layers);
        for (layer, (key, square)) in
            shown.flat_map(|layer| std::iter::repeat(layer).zip(self.squares(layer)))
        {
            let rect = tile::rect_of(key);
            if rect.intersection(visible).is_some() {
                (0..SIDE).for_each(|line| {
                    plot.add(layer, rect.left, rect.top + line, square.row((line + HALO) as usize) >> HALO)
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
        for strip in squares.chunk_by(|((_, row), _), ((_, next_row), _)| row == next_row) {
            for line in 0..SIDE {
                for &((column, row), square) in strip {
                    let word = square.row((line + HALO) as usize) >> HALO;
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
            if bounds.is_some_and(|bounds| bounds.contains_rect(rect)) {
                return bounds;
            }
            let rows = (0..SIDE).filter_map(|line| {
                Span { x: rect.left, y: rect.top + line, bits: &[square.row((line + HALO) as usize) >> HALO] }
                    .bounds()
            });
            rows.chain(bounds).reduce(Rect::union)
        })
    }

    fn block_count(&self) -> u128 {
        2 * self.ids.len() as u128
    }
}
