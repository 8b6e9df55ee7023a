//! A picture made of still lifes. Each lies within 5 x 5 cells in a tile of 7 x 7, so no cell touches two.

use std::sync::LazyLock;

use super::tones::{ErrorDiffusion, FULL_TONE, ToneCurve};
use super::{Greyscale, Method};
use crate::job::{Cancelled, Progress};
use crate::life::{BitRule, Boundary, CellSet, Edges, Rule};

const TILE_SIDE: usize = Method::Mosaic.tile_side() as usize;
const INNER_SIDE: usize = TILE_SIDE - 2;
/// An off-centre tile is chosen only if it gains this much tone for each unit of its imbalance. Otherwise noise
/// would choose the tiles of an even area.
const OFF_CENTRE_PENALTY: i32 = FULL_TONE / 24;

/// Rows of bits, with the empty border.
type TileRows = [u8; TILE_SIDE];

struct Tile {
    rows: TileRows,
    cells: Vec<(usize, usize)>,
    /// How far it is from being balanced in the middle.
    imbalance: i32,
}

/// Every still life of Life that fits, in every place and orientation, by population.
static TILES_BY_POPULATION: LazyLock<Vec<Vec<Tile>>> = LazyLock::new(|| {
    let mut found = Vec::new();
    find_still_lifes(&mut [0; TILE_SIDE], 1, &mut found);
    let mut tiles: Vec<Tile> = found.into_iter().map(Tile::new).collect();
    tiles.sort_by_key(|tile| (tile.cells.len(), tile.imbalance));
    let mut groups: Vec<Vec<Tile>> = Vec::new();
    for tile in tiles {
        match groups.last_mut().filter(|group| group[0].cells.len() == tile.cells.len()) {
            Some(group) => group.push(tile),
            None => groups.push(vec![tile]),
        }
    }
    groups
});

/// Adds to `found` every still life that begins with the rows above `next`.
fn find_still_lifes(rows: &mut TileRows, next: usize, found: &mut Vec<TileRows>) {
    if next > INNER_SIDE {
        if (INNER_SIDE..TILE_SIDE).all(|y| is_row_stable(rows, y, BitRule::LIFE)) {
            found.push(*rows);
        }
        return;
    }
    for row in 0..1 << INNER_SIDE {
        rows[next] = row << 1;
        if is_row_stable(rows, next - 1, BitRule::LIFE) {
            find_still_lifes(rows, next + 1, found);
        }
    }
    rows[next] = 0;
}

fn is_row_stable(rows: &TileRows, y: usize, rule: BitRule) -> bool {
    let three = |y: usize, x: usize| rows.get(y).map_or(0, |&row| u16::from(row) << 1 >> x & 7);
    (0..TILE_SIDE).all(|x| {
        // A rule reads the nine cells from the high bit down.
        let nine =
            (three(y.wrapping_sub(1), x) | three(y, x) << 3 | three(y + 1, x) << 6).reverse_bits() >> 7;
        !rule.lives(0) && rule.lives(nine) == (rows[y] >> x & 1 == 1)
    })
}

impl Tile {
    fn new(rows: TileRows) -> Self {
        let all = (0..TILE_SIDE).flat_map(|y| (0..TILE_SIDE).map(move |x| (x, y)));
        let cells: Vec<_> = all.filter(|&(x, y)| rows[y] >> x & 1 == 1).collect();
        let moment_x: i32 = cells.iter().map(|&(x, _)| x as i32 - 3).sum();
        let moment_y: i32 = cells.iter().map(|&(_, y)| y as i32 - 3).sum();
        Self { rows, imbalance: moment_x.abs() + moment_y.abs(), cells }
    }
}

/// Why a mosaic would not stand under this rule or within these edges.
pub(super) fn warning(rule: &Rule, edges: Edges) -> Option<String> {
    if !TILES_BY_POPULATION.iter().flatten().all(|tile| {
        (0..TILE_SIDE).all(|y| rule.base().is_some_and(|rule| is_row_stable(&tile.rows, y, rule)))
    }) {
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
pub(super) fn convert(
    greyscale: &Greyscale,
    tones: &ToneCurve,
    progress: &Progress,
) -> Result<CellSet, Cancelled> {
    let (across, down) = (greyscale.width() / TILE_SIDE, greyscale.height() / TILE_SIDE);
    let (left, top) = (greyscale.width() % TILE_SIDE / 2, greyscale.height() % TILE_SIDE / 2);
    let max_population = TILES_BY_POPULATION[TILES_BY_POPULATION.len() - 1][0].cells.len() as i32;
    let tone_of = |group: &[Tile]| group[0].cells.len() as i32 * FULL_TONE / max_population;
    let mut diffusion = ErrorDiffusion::new(across);
    let mut chosen = vec![[0; TILE_SIDE]; across];
    greyscale.collect_cells(progress, |y, row| {
        let Some(tile_row) = y.checked_sub(top).filter(|&y| y < down * TILE_SIDE).map(|y| y % TILE_SIDE)
        else {
            return;
        };
        if tile_row == 0 {
            let strip: [Vec<Option<u8>>; TILE_SIDE] =
                std::array::from_fn(|dy| greyscale.row(y + dy).skip(left).collect());
            let grey = |tile: usize, (x, y): (usize, usize)| strip[y][tile * TILE_SIDE + x];
            let all = |tile| {
                (0..TILE_SIDE * TILE_SIDE)
                    .map(move |at| tones.tone(grey(tile, (at % TILE_SIDE, at / TILE_SIDE))))
            };
            let means = Vec::from_iter(
                (0..across).map(|tile| all(tile).sum::<i32>() / (TILE_SIDE * TILE_SIDE) as i32),
            );
            diffusion.diffuse_row(&means, |at, wanted| {
                let score = |tile: &Tile| {
                    let tones = tile.cells.iter().map(|&cell| Some(tones.tone(Some(grey(at, cell)?))));
                    Some(tones.sum::<Option<i32>>()? - OFF_CENTRE_PENALTY * tile.imbalance)
                };
                let mut groups = Vec::from_iter(TILES_BY_POPULATION.iter());
                groups.sort_by_key(|group| (tone_of(group) - wanted).abs());
                // No cell may lie on a transparent pixel; the empty tile always fits.
                let best = |group: &[Tile]| {
                    let fits = group.iter().rev().filter_map(|tile| Some((score(tile)?, tile.rows)));
                    let (_, rows) = fits.max_by_key(|&(score, _)| score)?;
                    Some((rows, tone_of(group)))
                };
                let (rows, tone) = groups.into_iter().find_map(|group| best(group)).unwrap_or_default();
                chosen[at] = rows;
                tone
            });
        }
        for (cells, rows) in row[left..].chunks_exact_mut(TILE_SIDE).zip(&chosen) {
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell = rows[tile_row] >> x & 1 == 1;
            }
        }
    })
}
