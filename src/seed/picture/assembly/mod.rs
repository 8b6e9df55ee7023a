//! A picture made of blocks, and the gliders that build it: two for each block.

mod collision;
mod schedule;
mod track;

use super::method::MAX_ASSEMBLY_SIDE;
use super::small_pattern::{Point, shifted};
use super::tile_grid::{TileGrid, tile_bits};
use super::tones::{ErrorDiffusion, FULL_TONE, ToneCurve};
use super::{Greyscale, Method};
use crate::job::{Cancelled, Progress};
use crate::life::{CellSet, Rect, Size};
use crate::numbers::with_commas;
use collision::BLOCK;

/// The distance from one block to the next. The places where a block can lie are called sites.
const PITCH: i32 = Method::Assemble.tile_side() as i32;
/// Where a block lies in its tile.
const INSET: Point = [1, 1];
/// The most blocks that gliders build.
pub const MAX_BLOCKS: usize = 20_000;
const MAX_SIZE: Size = Size::clamped(MAX_ASSEMBLY_SIDE, MAX_ASSEMBLY_SIDE);
/// A tile whose tones differ by this much lies on an edge.
const EDGE_CONTRAST: i32 = FULL_TONE * 3 / 4;
/// A tone this near to black or white is taken for it, so that noise leaves no stray blocks or holes.
const NOISE: i32 = FULL_TONE / 20;
/// Even the first two gliders start so many generations before they are a block, and so are well apart.
const MIN_FLIGHT: i32 = 24;

/// Why a picture cannot be assembled.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum AssemblyError {
    #[error("gliders assemble a picture of at most {MAX_SIZE} cells, not {0}; choose a smaller size")]
    TooLarge(Size),
    #[error(
        "the picture takes {} blocks, and gliders assemble at most {}; choose a smaller size",
        with_commas(*.0 as u128),
        with_commas(MAX_BLOCKS as u128)
    )]
    TooManyBlocks(usize),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The blocks of a picture.
pub struct Blocks {
    sites: Vec<Point>,
    /// The picture's cells.
    area: Rect,
    /// The top-left cell of the block at site `[0, 0]`, from the picture's corner.
    first_block: Point,
}

/// Gliders that become a picture.
pub struct Assembly {
    /// Generation 0. Every cell lies outside the picture.
    pub gliders: CellSet,
    /// The first generation that has only the blocks.
    pub assembled_at: u128,
}

impl Assembly {
    /// Refuses a picture that is too large, whatever it shows.
    pub fn check_size(size: Size) -> Result<(), AssemblyError> {
        if MAX_SIZE.can_contain(size) { Ok(()) } else { Err(AssemblyError::TooLarge(size)) }
    }
}

impl Blocks {
    /// Error diffusion chooses the sites. A tile on an edge takes no part in it, so outlines stay crisp.
    pub(super) fn new(
        greyscale: &Greyscale,
        curve: &ToneCurve,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let grid = TileGrid::new(greyscale, PITCH as usize);
        let block = tile_bits(&shifted(&BLOCK, INSET));
        let mut diffusion = ErrorDiffusion::new(grid.columns);
        let mut sites = Vec::new();
        for row in 0..grid.rows {
            progress.report(row as u64, grid.rows as u64)?;
            let tones = Vec::from_iter(grid.row_tones(row, curve).into_iter().map(|tile| {
                let is_edge = tile.greatest - tile.least >= EDGE_CONTRAST;
                let noise = if is_edge { FULL_TONE / 2 } else { NOISE };
                if tile.mean < noise || block & !tile.opaque != 0 {
                    0
                } else if tile.mean >= FULL_TONE - noise {
                    FULL_TONE
                } else {
                    tile.mean
                }
            }));
            diffusion.diffuse_row(&tones, |column, wanted| {
                if wanted < FULL_TONE / 2 {
                    return 0;
                }
                sites.push([column as i32, row as i32]);
                FULL_TONE
            });
        }
        let first_block = [0, 1].map(|axis| grid.margins()[axis] as i32 + INSET[axis]);
        Ok(Self { sites, area: greyscale.area, first_block })
    }

    /// The finished picture.
    pub fn cells(&self) -> CellSet {
        self.place(self.sites.iter().flat_map(|site| shifted(&BLOCK, site.map(|part| part * PITCH))))
    }

    /// Plans the gliders.
    pub fn assemble(&self, progress: &Progress) -> Result<Assembly, AssemblyError> {
        if self.sites.len() > MAX_BLOCKS {
            return Err(AssemblyError::TooManyBlocks(self.sites.len()));
        }
        let tracks = schedule::schedule(&self.sites, progress)?;
        let [x, y] = self.first_block;
        let corners = [[-x, -y], [self.area.width() as i32 - 1 - x, self.area.height() as i32 - 1 - y]];
        let flights =
            tracks.iter().map(|track| track.time_outside(corners).max(track.first_time() + MIN_FLIGHT));
        let start = flights.max().unwrap_or(0);
        // A track begins one generation before its block is done.
        let end = tracks.iter().map(|track| track.first_time() - 1).min().unwrap_or(0);
        let gliders = self.place(tracks.iter().flat_map(|track| track.cells_at(start)));
        Ok(Assembly { gliders, assembled_at: (start - end) as u128 })
    }

    /// Cells that are counted from the block at site `[0, 0]`.
    fn place(&self, cells: impl Iterator<Item = Point>) -> CellSet {
        let [across, down] = self.first_block;
        cells
            .map(|[x, y]| (self.area.left + i64::from(x + across), self.area.top + i64::from(y + down)))
            .collect()
    }
}
