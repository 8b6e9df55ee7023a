//! A picture made of oscillators, one in each tile of 8 x 8. No cell is ever a neighbour of two.

use std::sync::LazyLock;

use super::small_pattern::{Orientation, Point, corners, parse, shifted, sorted, step};
use super::tile_grid::{TileGrid, tile_bits};
use super::tones::{ErrorDiffusion, FULL_TONE, ToneCurve};
use super::{Greyscale, Method};
use crate::job::{Cancelled, Progress};
use crate::life::{BitRule, Boundary, CellSet, Edges, Rule};
use crate::seed::rng::{self, SeededRng, StreamKind};

const TILE_SIDE: usize = Method::Living.tile_side() as usize;
/// Every living mosaic is as it began after this many generations.
pub const LIVING_PERIOD: u32 = 12;

/// Oscillators that stay within 6 x 6 cells, and so fit beside any other.
const SMALL: [&str; 11] = [
    "",
    "ooo",                                       // Blinker
    ".ooo/ooo.",                                 // Toad
    "..o./o.o./.o.o/.o..",                       // Clock
    "oo../oo../..oo/..oo",                       // Beacon
    "oo.../o..../.o.o./....o/...oo",             // Bipole
    "oo..../o...../.o.o../....../...o.o/....oo", // Tripole
    "....o./...o.o/....oo/....../ooo...",        // Boat and blinker
    "..oo../..oo../oo..../oo..../....oo/....oo", // Beacon and block
    "...oo./..o..o/o..o.o/....o./o.oo../.o....", // Mold, of period 4
    "oo..oo/o.o..o/....o./.o..../o..o.o/oo..oo", // Quad
];
/// Livelier oscillators that reach a tile's edge, and so fit only where the neighbours leave room.
const LARGE: [&str; 3] = [
    "...oo./..o..o/o..o.o/o...o./o...../...o../.oo...", // Jam, of period 3
    "...oo../.o.o.../o.....o/.o...oo/......./...o.o./....o..", // Mazing, of period 4
    "oo...oo/.o.o.o./.oo.oo./.o.o.o./oo...oo",          // Monogram, of period 4
];

/// The mean population of the densest small oscillator.
const FULL_POPULATION: i32 = 16;
/// Each tile aims up to this many percent off its tone, so that an even area has several oscillators.
const JITTER_PERCENT: i32 = 18;
/// A large oscillator may replace one whose tone differs by this much.
const MAX_TONE_CHANGE: i32 = FULL_TONE * 5 / 32;

struct Oscillator {
    phases: Vec<Vec<Point>>,
    /// From its mean population.
    tone: i32,
    /// Every phase, orientation and place.
    tiles: Vec<Tile>,
}

/// Cells as [`tile_bits`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tile {
    cells: u64,
    /// The cells that are alive in any phase.
    envelope: u64,
    tone: i32,
}

static SMALL_OSCILLATORS: LazyLock<[Oscillator; SMALL.len()]> = LazyLock::new(|| SMALL.map(Oscillator::new));
static LARGE_OSCILLATORS: LazyLock<[Oscillator; LARGE.len()]> = LazyLock::new(|| LARGE.map(Oscillator::new));

impl Oscillator {
    fn new(rows: &str) -> Self {
        let mut phases = vec![parse(rows)];
        for generation in 1..LIVING_PERIOD as usize {
            phases.push(step(&phases[generation - 1], BitRule::LIFE));
        }
        let population = phases.iter().map(Vec::len).sum::<usize>() as i32;
        let tone = population * FULL_TONE / (LIVING_PERIOD as i32 * FULL_POPULATION);
        let envelope = sorted(phases.concat());
        let [least, greatest] = corners(&envelope);
        // As near to the middle as it can be. Turning the tile gives the other places that are as near.
        let offset = [0, 1].map(|axis| (TILE_SIDE as i32 - 1 - greatest[axis] - least[axis]).div_euclid(2));
        let mut tiles = Vec::new();
        for orientation in Orientation::all() {
            let bits = |cells: &[Point]| {
                let turn = |cell| orientation.apply(cell, TILE_SIDE as i32 - 1);
                tile_bits(&Vec::from_iter(shifted(cells, offset).into_iter().map(turn)))
            };
            tiles.extend(phases.iter().map(|phase| Tile {
                cells: bits(phase),
                envelope: bits(&envelope),
                tone,
            }));
        }
        tiles.sort_unstable();
        tiles.dedup();
        Self { phases, tone, tiles }
    }

    fn works_under(&self, rule: BitRule) -> bool {
        let next_phases = self.phases.iter().cycle().skip(1);
        self.phases.iter().zip(next_phases).all(|(phase, next)| step(phase, rule) == *next)
    }
}

/// Why a living mosaic would not repeat under this rule or within these edges.
pub(super) fn warning(rule: &Rule, edges: Edges) -> Option<String> {
    let mut oscillators = SMALL_OSCILLATORS.iter().chain(LARGE_OSCILLATORS.iter());
    let base = rule.base().filter(|base| base.states() == 2 && !base.lives(0));
    if !base.is_some_and(|base| oscillators.all(|oscillator| oscillator.works_under(base))) {
        Some(format!("the mosaic will not last under the rule {rule}: its tiles are oscillators of B3/S23"))
    } else if edges == Edges::Bounded(Boundary::Alive) {
        Some("the mosaic will not last: the alive boundary eats into it from the edges".to_owned())
    } else {
        None
    }
}

/// Error diffusion chooses small oscillators, and then large ones take their place where there is room.
/// Phases and orientations are random, but the same every time.
pub(super) fn convert(
    greyscale: &Greyscale,
    curve: &ToneCurve,
    progress: &Progress,
) -> Result<CellSet, Cancelled> {
    let grid = TileGrid::new(greyscale, TILE_SIDE);
    let stream = &mut rng::stream(0, StreamKind::Living, 0);
    let mut diffusion = ErrorDiffusion::new(grid.columns);
    let mut tiles = vec![vec![Tile::default(); grid.columns]; grid.rows];
    let mut opaque = Vec::new();
    for (row, chosen) in tiles.iter_mut().enumerate() {
        progress.report(row as u64, grid.rows as u64)?;
        let tones = grid.row_tones(row, curve);
        diffusion.diffuse_row(&Vec::from_iter(tones.iter().map(|tile| tile.mean)), |column, wanted| {
            chosen[column] = choose_small(wanted, tones[column].opaque, stream);
            chosen[column].tone
        });
        opaque.push(Vec::from_iter(tones.iter().map(|tile| tile.opaque)));
    }
    // The outermost tiles keep their empty border, for the sake of the grid's seams.
    for row in 1..grid.rows.saturating_sub(1) {
        progress.report(row as u64, grid.rows as u64)?;
        for column in 1..grid.columns.saturating_sub(1) {
            let room = opaque[row][column] & !near_neighbours(&tiles, row, column);
            let tile = &mut tiles[row][column];
            *tile = choose_large(tile.tone, room, stream).unwrap_or(*tile);
        }
    }
    let [left, top] = grid.margins();
    greyscale.collect_cells(progress, |y, cells| {
        let Some(y) = y.checked_sub(top).filter(|y| y / TILE_SIDE < grid.rows) else { return };
        for (cells, tile) in cells[left..].chunks_exact_mut(TILE_SIDE).zip(&tiles[y / TILE_SIDE]) {
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell = tile.cells >> (y % TILE_SIDE * TILE_SIDE + x) & 1 == 1;
            }
        }
    })
}

fn choose_small(wanted: i32, room: u64, stream: &mut SeededRng) -> Tile {
    let percent = 100 - JITTER_PERCENT + rng::next_below(stream, 2 * JITTER_PERCENT as u128 + 1) as i32;
    let aim = wanted * percent / 100;
    let mut oscillators = SMALL_OSCILLATORS.each_ref();
    oscillators.sort_by_key(|oscillator| (oscillator.tone - aim).abs());
    let mut equals = oscillators.chunk_by(|a, b| a.tone == b.tone);
    equals.find_map(|equals| choose_tile(equals.iter().copied(), room, stream)).unwrap_or_default()
}

fn choose_large(tone: i32, room: u64, stream: &mut SeededRng) -> Option<Tile> {
    let similar = LARGE_OSCILLATORS.iter().filter(|large| (large.tone - tone).abs() <= MAX_TONE_CHANGE);
    choose_tile(similar, room, stream)
}

/// A random tile of these oscillators that never leaves `room`.
fn choose_tile<'a>(
    oscillators: impl Iterator<Item = &'a Oscillator>,
    room: u64,
    stream: &mut SeededRng,
) -> Option<Tile> {
    let tiles = oscillators.flat_map(|oscillator| &oscillator.tiles);
    let fitting = Vec::from_iter(tiles.filter(|tile| tile.envelope & !room == 0));
    fitting.get(rng::next_below(stream, fitting.len() as u128) as usize).map(|&&tile| tile)
}

/// The cells of a tile that are within two cells of the envelope of any of the eight tiles around it.
fn near_neighbours(tiles: &[Vec<Tile>], row: usize, column: usize) -> u64 {
    // The rows of cells of three tiles by three.
    let mut lines = [0_u32; 3 * TILE_SIDE];
    for (down, across) in (0..9).map(|at| (at / 3, at % 3)).filter(|&place| place != (1, 1)) {
        let envelope = tiles[row + down - 1][column + across - 1].envelope;
        for (line, bits) in lines[down * TILE_SIDE..].iter_mut().zip(envelope.to_le_bytes()) {
            *line |= u32::from(bits) << (across * TILE_SIDE);
        }
    }
    u64::from_le_bytes(std::array::from_fn(|y| {
        let near = lines[TILE_SIDE + y - 2..=TILE_SIDE + y + 2].iter().fold(0, |near, line| near | line);
        ((near >> 2 | near >> 1 | near | near << 1 | near << 2) >> TILE_SIDE) as u8
    }))
}
