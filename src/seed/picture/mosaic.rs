//! A picture made of still lifes. Each lies within 5 x 5 cells in a tile of 7 x 7, so no cell touches two.

use std::sync::LazyLock;

use super::Shades;
use super::tones::{Diffusion, FULL, Tones};
use crate::job::{Cancelled, Progress};
use crate::life::{Boundary, CellSet, Edges, Rule, Size};

const TILE: usize = 7;
const INNER: usize = TILE - 2;
/// The default grid's longer side is 144 tiles.
pub(super) const GRID: Size = Size::nearest(1008, 1008);
/// A tile leans towards the light side of its place only if that gains this much tone for each cell that
/// its weight moves from the middle. Otherwise noise would choose the tiles of an even area.
const LEANING: i32 = FULL / 24;

/// Rows of bits, with the empty border.
type Rows = [u8; TILE];

struct Tile {
    rows: Rows,
    cells: Vec<(usize, usize)>,
    /// How far it is from being balanced in the middle.
    lean: i32,
}

/// Every still life of Life that fits, in every place and orientation, by population.
static TILES: LazyLock<Vec<Vec<Tile>>> = LazyLock::new(|| {
    let mut found = Vec::new();
    search(&mut [0; TILE], 1, &mut found);
    let mut tiles: Vec<Tile> = found.into_iter().map(Tile::new).collect();
    tiles.sort_by_key(|tile| (tile.cells.len(), tile.lean));
    let mut ladder: Vec<Vec<Tile>> = Vec::new();
    for tile in tiles {
        match ladder.last_mut().filter(|rung| rung[0].cells.len() == tile.cells.len()) {
            Some(rung) => rung.push(tile),
            None => ladder.push(vec![tile]),
        }
    }
    ladder
});

fn search(rows: &mut Rows, next: usize, found: &mut Vec<Rows>) {
    if next > INNER {
        return found.extend((INNER..TILE).all(|y| row_stands(rows, y, Rule::LIFE)).then_some(*rows));
    }
    for row in 0..1 << INNER {
        rows[next] = row << 1;
        if row_stands(rows, next - 1, Rule::LIFE) {
            search(rows, next + 1, found);
        }
    }
    rows[next] = 0;
}

fn row_stands(rows: &Rows, y: usize, rule: Rule) -> bool {
    let three = |y: usize, x: usize| rows.get(y).map_or(0, |&row| u16::from(row) << 1 >> x & 7);
    (0..TILE).all(|x| {
        // A rule reads the nine cells from the high bit down.
        let nine =
            (three(y.wrapping_sub(1), x) | three(y, x) << 3 | three(y + 1, x) << 6).reverse_bits() >> 7;
        !rule.lives(0) && rule.lives(nine) == (rows[y] >> x & 1 == 1)
    })
}

impl Tile {
    fn new(rows: Rows) -> Self {
        let all = (0..TILE).flat_map(|y| (0..TILE).map(move |x| (x, y)));
        let cells: Vec<_> = all.filter(|&(x, y)| rows[y] >> x & 1 == 1).collect();
        let moment =
            |axis: fn(&(usize, usize)) -> usize| cells.iter().map(|cell| axis(cell) as i32 - 3).sum::<i32>();
        Self { rows, lean: moment(|cell| cell.0).abs() + moment(|cell| cell.1).abs(), cells }
    }
}

/// Why a mosaic would not stand under this rule or within these edges.
pub fn disturbance(rule: Rule, edges: Edges) -> Option<String> {
    if !TILES.iter().flatten().all(|tile| (0..TILE).all(|y| row_stands(&tile.rows, y, rule))) {
        Some(format!(
            "the mosaic will not stand still under the rule {rule}: its tiles are still lifes of B3/S23"
        ))
    } else if edges == Edges::Bounded(Boundary::Alive) {
        Some("the mosaic will not stand still: the alive boundary eats into it from the edges".to_owned())
    } else {
        None
    }
}

/// Error diffusion chooses each tile's population, and the picture within the tile its shape.
pub(super) fn cells(shades: &Shades, tones: &Tones, progress: &Progress) -> Result<CellSet, Cancelled> {
    let (across, down) = (shades.width() / TILE, shades.height() / TILE);
    let (left, top) = (shades.width() % TILE / 2, shades.height() % TILE / 2);
    let fullest = TILES[TILES.len() - 1][0].cells.len() as i32;
    let tone_of = |rung: &[Tile]| rung[0].cells.len() as i32 * FULL / fullest;
    let (mut diffusion, mut chosen) = (Diffusion::new(across), vec![[0; TILE]; across]);
    shades.gather(progress, |y, row| {
        let Some(within) = y.checked_sub(top).filter(|&y| y < down * TILE).map(|y| y % TILE) else { return };
        if within == 0 {
            let strip: [Vec<Option<u8>>; TILE] =
                std::array::from_fn(|dy| shades.row(y + dy).skip(left).collect());
            let grey = |tile: usize, (x, y): (usize, usize)| strip[y][tile * TILE + x];
            let all = |tile| (0..TILE * TILE).map(move |at| tones.of(grey(tile, (at % TILE, at / TILE))));
            let means = Vec::from_iter((0..across).map(|tile| all(tile).sum::<i32>() / (TILE * TILE) as i32));
            diffusion.row(&means, |at, wanted| {
                let fit = |tile: &Tile| {
                    let tones = tile.cells.iter().map(|&cell| Some(tones.of(Some(grey(at, cell)?))));
                    Some(tones.sum::<Option<i32>>()? - LEANING * tile.lean)
                };
                let mut rungs = Vec::from_iter(TILES.iter());
                rungs.sort_by_key(|rung| (tone_of(rung) - wanted).abs());
                // No cell may lie on a transparent pixel; the empty tile always fits.
                let best = |rung: &[Tile]| {
                    let fits = rung.iter().rev().filter_map(|tile| Some((fit(tile)?, tile.rows)));
                    Some((fits.max_by_key(|fit| fit.0)?.1, tone_of(rung)))
                };
                let (rows, tone) = rungs.into_iter().find_map(|rung| best(rung)).unwrap_or_default();
                chosen[at] = rows;
                tone
            });
        }
        for (cells, rows) in row[left..].chunks_exact_mut(TILE).zip(&chosen) {
            (0..TILE).for_each(|x| cells[x] = rows[within] >> x & 1 == 1);
        }
    })
}
