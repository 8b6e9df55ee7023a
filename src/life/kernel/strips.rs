//! The bits of a square of 64 x 64 small tiles, laid out so that a tile with its halo is four plain loads a strip.

use super::Quad;
use crate::life::Rect;

/// The cells along a side of a tile.
pub const TILE_SIDE: usize = 24;
/// The cells around a tile that it sees, and so the generations in one step.
pub const HALO: usize = 4;
/// The tiles along a side of the square.
pub const TILES: usize = 64;
/// The bits of a word that hold cells.
pub(super) const CELL_BITS: u32 = ((1 << TILE_SIDE) - 1) << HALO;
/// A tile's words in each of its four planes.
const TILE_WORDS: usize = TILE_SIDE / 4;
/// An odd number of cache lines, so that planes do not compete for the same sets.
const PLANE_WORDS: usize = TILES * TILE_WORDS + 16;

/// A tile with its halo, 32 x 32 cells. Row `y` is half `y / 4` of vector `y % 4`, so the rows above and below those of one
/// vector are the vectors before and after it.
pub(super) type Window<Q> = [Q; 4];

/// A cell of the square, from its top-left corner. The natural order is the reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "described above")]
pub struct StripCell {
    pub y: u16,
    pub x: u16,
}

/// A tile of the square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallTile {
    pub(in crate::life) column: u8,
    pub(in crate::life) row: u8,
}

impl SmallTile {
    /// Its cells.
    pub fn rect(self) -> Rect {
        let [left, top] = [self.column, self.row].map(|tile| i64::from(tile) * TILE_SIDE as i64);
        Rect { left, top, right: left + TILE_SIDE as i64 - 1, bottom: top + TILE_SIDE as i64 - 1 }
    }

    /// Such a tile has no halo, and is never stepped.
    pub(in crate::life) fn is_on_edge(self) -> bool {
        [self.column, self.row].iter().any(|&tile| tile == 0 || usize::from(tile) == TILES - 1)
    }
}

/// Some of the tiles.
#[derive(Clone)]
pub struct TileSet {
    /// A bit for each row.
    pub columns: [u64; TILES],
    /// A bit for each column that may have any.
    pub used_columns: u64,
}

/// The indices of the bits that are set.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize % 64)?;
        word &= word - 1;
        Some(index)
    })
}

impl TileSet {
    pub const EMPTY: Self = Self { columns: [0; TILES], used_columns: 0 };

    /// A bit for each column, and one for each row, of the tiles that have cells of a rectangle.
    fn masks(cells: Rect) -> [u64; 2] {
        let last_cell = (TILES * TILE_SIDE - 1) as i64;
        [[cells.left, cells.right], [cells.top, cells.bottom]].map(|[first, last]| {
            if last < 0 || first > last_cell {
                return 0;
            }
            let [first, last] = [first, last].map(|cell| cell.clamp(0, last_cell) as usize / TILE_SIDE);
            u64::MAX << first & u64::MAX >> (63 - last)
        })
    }

    /// Adds the tiles that have cells of a rectangle.
    pub fn insert_rect(&mut self, cells: Rect) {
        let [columns, rows] = Self::masks(cells);
        self.used_columns |= columns;
        for column in set_bits(columns) {
            self.columns[column] |= rows;
        }
    }

    pub fn insert(&mut self, tile: SmallTile) {
        self.used_columns |= 1 << tile.column;
        self.columns[usize::from(tile.column)] |= 1 << tile.row;
    }

    pub fn remove(&mut self, tile: SmallTile) {
        self.columns[usize::from(tile.column)] &= !(1 << tile.row);
    }

    pub fn contains(&self, tile: SmallTile) -> bool {
        self.columns[usize::from(tile.column)] >> tile.row & 1 == 1
    }

    /// Those that have cells of a rectangle.
    pub fn in_rect(&self, cells: Rect) -> impl Iterator<Item = SmallTile> {
        let [columns, rows] = Self::masks(cells);
        set_bits(self.used_columns & columns).flat_map(move |column| {
            set_bits(self.columns[column] & rows)
                .map(move |row| SmallTile { column: column as u8, row: row as u8 })
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = SmallTile> {
        self.in_rect(Rect::ALL)
    }
}

/// Each column of tiles is a strip, with one word for each row of cells.
///
/// ```text
/// bit  31 .. 28 | 27 .. 4                       | 3 .. 0
///      zero     | 24 cells, the westmost lowest | zero       A window has the halo in the spare bits.
/// ```
///
/// Row `y` is word `y / 4 + 1` of plane `y % 4`.
pub struct Strips(Box<[[[u32; PLANE_WORDS]; 4]; TILES]>);

impl Default for Strips {
    fn default() -> Self {
        Self(vec![[[0; PLANE_WORDS]; 4]; TILES].try_into().expect("it has that length"))
    }
}

impl Strips {
    /// A tile's words in one plane, with one more above and below.
    #[inline(always)]
    pub(super) fn words(&self, tile: SmallTile, plane: usize) -> &[u32; 8] {
        let first = usize::from(tile.row) % TILES * TILE_WORDS;
        self.0[usize::from(tile.column) % TILES][plane][first..first + 8].try_into().expect("eight words")
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self, tile: SmallTile, plane: usize) -> &mut [u32; 8] {
        let first = usize::from(tile.row) % TILES * TILE_WORDS;
        let words = &mut self.0[usize::from(tile.column) % TILES][plane][first..first + 8];
        words.try_into().expect("eight words")
    }

    #[inline(always)]
    pub(super) fn window<Q: Quad>(&self, tile: SmallTile) -> Window<Q> {
        let mut window = [Q::splat(0); 4];
        for (plane, words) in window.iter_mut().enumerate() {
            let west = Q::load_halves(self.words(SmallTile { column: tile.column - 1, ..tile }, plane));
            let east = Q::load_halves(self.words(SmallTile { column: tile.column + 1, ..tile }, plane));
            *words = Q::load_halves(self.words(tile, plane))
                .or(west.halves_shifted_down::<{ TILE_SIDE as i32 }>())
                .or(east.halves_shifted_up::<{ TILE_SIDE as i32 }>());
        }
        window
    }

    #[inline(always)]
    pub fn clear_tile(&mut self, tile: SmallTile) {
        for plane in 0..4 {
            self.words_mut(tile, plane)[1..7].fill(0);
        }
    }

    #[inline(always)]
    pub fn copy_tile(&mut self, from: &Self, tile: SmallTile) {
        for plane in 0..4 {
            self.words_mut(tile, plane)[1..7].copy_from_slice(&from.words(tile, plane)[1..7]);
        }
    }

    #[inline(always)]
    pub fn population(&self, tile: SmallTile) -> u32 {
        let mut population = 0;
        for plane in 0..4 {
            for pair in self.words(tile, plane)[1..7].as_chunks::<2>().0 {
                population += bytemuck::cast::<_, u64>(*pair).count_ones();
            }
        }
        population
    }

    /// A live cell of a tile or its halo.
    #[inline(always)]
    pub(super) fn cell_near<Q: Quad>(&self, tile: SmallTile) -> Option<StripCell> {
        Self::cell_in(tile, self.window::<Q>(tile), 0b1111_1111)
    }

    /// A live cell of a tile.
    #[inline(always)]
    pub(super) fn cell_of<Q: Quad>(&self, tile: SmallTile) -> Option<StripCell> {
        let mut window = [Q::splat(0); 4];
        for (plane, words) in window.iter_mut().enumerate() {
            *words = Q::load_halves(self.words(tile, plane));
        }
        Self::cell_in(tile, window, 0b0111_1110)
    }

    /// `halves` has a bit for each of a vector's halves that is to be searched.
    #[inline(always)]
    fn cell_in<Q: Quad>(tile: SmallTile, window: Window<Q>, halves: u8) -> Option<StripCell> {
        let mut filled = 0;
        for (plane, words) in window.into_iter().enumerate() {
            filled |= u64::from(words.nonzero_halves() & halves) << (8 * plane);
        }
        let index = set_bits(filled).next()?;
        let (plane, half) = (index / 8 % 4, index % 8);
        let bit = window[plane].halves()[half].trailing_zeros() as usize;
        let x = usize::from(tile.column) * TILE_SIDE + bit - HALO;
        let y = usize::from(tile.row) * TILE_SIDE + 4 * half + plane - HALO;
        Some(StripCell { x: x as u16, y: y as u16 })
    }

    #[inline(always)]
    pub fn is_alive(&self, cell: StripCell) -> bool {
        let [x, y] = [cell.x, cell.y].map(usize::from);
        self.0[x / TILE_SIDE][y % 4][y / 4 + 1] >> (x % TILE_SIDE + HALO) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, cell: StripCell) {
        let [x, y] = [cell.x, cell.y].map(usize::from);
        self.0[x / TILE_SIDE][y % 4][y / 4 + 1] ^= 1 << (x % TILE_SIDE + HALO);
    }

    /// Moves a live cell, and all that are joined to it, to `cluster`. It stops early once that has more than `limit`.
    /// `reach` has five rows of five bits, for the places around a cell that join it.
    #[inline(always)]
    pub(super) fn take_cluster(
        &mut self,
        first: StripCell,
        reach: [u32; 5],
        limit: usize,
        cluster: &mut Vec<StripCell>,
    ) {
        self.flip(first);
        cluster.clear();
        cluster.push(first);
        let mut next = 0;
        while next < cluster.len() && cluster.len() <= limit {
            let [x, y] = [cluster[next].x, cluster[next].y].map(usize::from);
            next += 1;
            for column in (x - 2) / TILE_SIDE..(x + 2) / TILE_SIDE + 1 {
                let shift = x + HALO - 2 - column * TILE_SIDE;
                // The cells that are found, a byte a row.
                let mut found = 0;
                for (index, reach) in reach.into_iter().enumerate() {
                    let row = y + index - 2;
                    let word = &mut self.0[column][row % 4][row / 4 + 1];
                    let near = *word >> shift & reach;
                    *word ^= near << shift;
                    found |= u64::from(near) << (8 * index);
                }
                for bit in set_bits(found) {
                    cluster.push(StripCell { x: (x + bit % 8 - 2) as u16, y: (y + bit / 8 - 2) as u16 });
                }
            }
        }
    }
}
