//! A picture divided into square tiles, with what is left over shared between opposite edges.

use super::Greyscale;
use super::small_pattern::Point;
use super::tones::ToneCurve;

pub struct TileGrid<'a> {
    greyscale: &'a Greyscale,
    side: usize,
    pub columns: usize,
    pub rows: usize,
}

/// The tones within a tile.
#[derive(Clone, Copy)]
pub struct TileTones {
    pub mean: i32,
    pub least: i32,
    pub greatest: i32,
    /// Bit `8 * y + x` is set where the picture is not transparent.
    pub opaque: u64,
}

/// The bits that stand for some cells of a tile, as in [`TileTones::opaque`].
pub fn tile_bits(cells: &[Point]) -> u64 {
    cells.iter().fold(0, |bits, [x, y]| bits | 1 << (8 * y + x))
}

impl<'a> TileGrid<'a> {
    /// `side` is at most 8.
    pub fn new(greyscale: &'a Greyscale, side: usize) -> Self {
        Self { greyscale, side, columns: greyscale.width() / side, rows: greyscale.height() / side }
    }

    /// The cells to the left of the first tile, and above it.
    pub fn margins(&self) -> [usize; 2] {
        [self.greyscale.width(), self.greyscale.height()].map(|length| length % self.side / 2)
    }

    /// The tones of a row of tiles.
    pub fn row_tones(&self, row: usize, curve: &ToneCurve) -> Vec<TileTones> {
        let [left, top] = self.margins();
        let mut tiles = vec![TileTones { mean: 0, least: i32::MAX, greatest: 0, opaque: 0 }; self.columns];
        for y in 0..self.side {
            let mut greys = self.greyscale.row(top + row * self.side + y).skip(left);
            for tile in &mut tiles {
                for (x, grey) in (0..self.side).zip(&mut greys) {
                    let tone = curve.tone(grey);
                    tile.mean += tone;
                    tile.least = tile.least.min(tone);
                    tile.greatest = tile.greatest.max(tone);
                    tile.opaque |= u64::from(grey.is_some()) << (8 * y + x);
                }
            }
        }
        for tile in &mut tiles {
            tile.mean /= (self.side * self.side) as i32;
        }
        tiles
    }
}
