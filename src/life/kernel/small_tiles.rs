//! The sweep over small tiles, each of which takes four generations without leaving the registers.

use std::array::from_fn;

use super::circuit::{Gates, Logic, RowSums, Sweep};
use super::strips::{CELL_BITS, HALO, SmallTile, StripCell, Strips, TILE_SIDE, TILES, TileSet, Window};
use super::{Circuit, Kernel, Lanes, Quad, Square, VectorTask};

/// The bits of a word that the tiles to the west and to the east see.
const WEST_BITS: u32 = ((1 << HALO) - 1) << HALO;
const EAST_BITS: u32 = WEST_BITS << (TILE_SIDE - HALO);

/// One step of [`HALO`] generations, from an even one.
pub struct SmallTileStep<'a> {
    pub tiles: &'a [SmallTile],
    pub from: &'a Strips,
    pub to: &'a mut Strips,
    /// Gets each tile that sees a cell which has changed.
    pub woken: &'a mut TileSet,
    /// Gets each cell that lives at any time in the step.
    pub envelope: Option<&'a mut Strips>,
}

impl Kernel {
    #[inline]
    pub(in crate::life) fn step_small_tiles(self, circuit: &Circuit, step: SmallTileStep) {
        match circuit.logic_for(false) {
            Logic::Totalistic(counter) if !circuit.rule.is_strobing() => counter.run(self, step),
            _ => self.dispatch(StepInSquares(step, self, circuit)),
        }
    }

    /// Moves some cluster that a tile sees to `cluster`, or more than `limit` cells of it, or none if it sees none.
    pub(in crate::life) fn take_cluster_near(self, search: ClusterSearch, tile: SmallTile, limit: usize) {
        self.dispatch(TakeOne(search, tile, limit));
    }

    /// Takes out each cluster that has a cell in one of the tiles, and shows it to `visit`.
    pub(in crate::life) fn take_clusters(
        self,
        search: ClusterSearch,
        tiles: &[SmallTile],
        visit: impl FnMut(&mut Vec<StripCell>),
    ) {
        self.dispatch(TakeAll(search, tiles, visit));
    }
}

/// Where clusters are taken from, and where each goes.
pub struct ClusterSearch<'a> {
    pub cells: &'a mut Strips,
    /// The places around a cell that join it, as five rows of five bits.
    pub reach: [u32; 5],
    pub cluster: &'a mut Vec<StripCell>,
}

struct TakeOne<'a>(ClusterSearch<'a>, SmallTile, usize);

impl VectorTask for TakeOne<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(ClusterSearch { cells, reach, cluster }, tile, limit) = self;
        match cells.cell_near::<V::Quad>(tile) {
            Some(first) => cells.take_cluster(first, reach, limit, cluster),
            None => cluster.clear(),
        }
    }
}

struct TakeAll<'a, F>(ClusterSearch<'a>, &'a [SmallTile], F);

impl<F: FnMut(&mut Vec<StripCell>)> VectorTask for TakeAll<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(ClusterSearch { cells, reach, cluster }, tiles, mut visit) = self;
        for &tile in tiles {
            while let Some(first) = cells.cell_of::<V::Quad>(tile) {
                cells.take_cluster(first, reach, usize::MAX, cluster);
                visit(cluster);
            }
        }
    }
}

struct StepInSquares<'a>(SmallTileStep<'a>, Kernel, &'a Circuit);

impl VectorTask for StepInSquares<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(step, kernel, circuit) = self;
        step.run_in_squares::<V::Quad>(kernel, circuit);
    }
}

impl Sweep for SmallTileStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self, gates: impl Gates) {
        // Two loops, so that the usual one has no gates for the envelope.
        if self.envelope.is_none() {
            for &tile in self.tiles {
                let (next, _) = step_window::<V::Quad>(self.from.window(tile), gates);
                self.store(tile, next);
            }
            return;
        }
        for &tile in self.tiles {
            let (next, envelope) = step_window::<V::Quad>(self.from.window(tile), gates);
            self.store(tile, next);
            self.mark(tile, envelope);
        }
    }
}

/// The window after a step, and its cells that have lived. A bit that a shift carries into another row lands in the
/// halo, which is garbage by then.
#[inline(always)]
fn step_window<Q: Quad>(mut planes: Window<Q>, gates: impl Gates) -> (Window<Q>, Window<Q>) {
    let mut envelope = planes;
    for _ in 0..HALO {
        let [a, b, c, d] = planes;
        let a = RowSums::new(a.shifted_up(), a, a.shifted_down());
        let b = RowSums::new(b.shifted_up(), b, b.shifted_down());
        let c = RowSums::new(c.shifted_up(), c, c.shifted_down());
        let d = RowSums::new(d.shifted_up(), d, d.shifted_down());
        planes = [
            gates.next(d.map(Q::to_next_half_lanes), a, b),
            gates.next(a, b, c),
            gates.next(b, c, d),
            gates.next(c, d, a.map(Q::to_previous_half_lanes)),
        ];
        for plane in 0..4 {
            envelope[plane] = envelope[plane].or(planes[plane]);
        }
    }
    (planes, envelope)
}

/// The same bits in each half.
#[inline(always)]
fn splat_halves<Q: Quad>(bits: u32) -> Q {
    Q::splat(u64::from(bits) << 32 | u64::from(bits))
}

/// By the halves of a window that have changed: a bit each for the tile above, the tile itself and the one below.
static WOKEN_ROWS: [u8; 256] = {
    let mut rows = [0; 256];
    let mut halves = 0;
    while halves < 256 {
        // The first and the last half are the halo.
        rows[halves] =
            (halves >> 1 & 1 | ((halves & 0b0111_1110 != 0) as usize) << 1 | halves >> 4 & 4) as u8;
        halves += 1;
    }
    rows
};

impl SmallTileStep<'_> {
    #[inline(always)]
    fn store<Q: Quad>(&mut self, tile: SmallTile, next: Window<Q>) {
        let mut changes = Q::splat(0);
        for (plane, words) in next.into_iter().enumerate() {
            let cells = words.and(splat_halves(CELL_BITS));
            changes = changes.or(cells.xor(Q::load_halves(self.from.words(tile, plane))));
            cells.store_inner_halves(self.to.words_mut(tile, plane));
        }
        let column = usize::from(tile.column);
        for (column, bits) in [(column - 1, WEST_BITS), (column, u32::MAX), (column + 1, EAST_BITS)] {
            let rows = WOKEN_ROWS[usize::from(changes.and(splat_halves(bits)).nonzero_halves())];
            self.woken.columns[column % TILES] |= u64::from(rows) << (tile.row - 1);
        }
        self.woken.used_columns |= 0b111 << (column - 1);
    }

    #[inline(always)]
    fn mark<Q: Quad>(&mut self, tile: SmallTile, lived: Window<Q>) {
        let Some(envelope) = &mut self.envelope else { return };
        for (plane, lived) in lived.into_iter().enumerate() {
            for (marks, lived) in envelope.words_mut(tile, plane)[1..7].iter_mut().zip(&lived.halves()[1..]) {
                *marks |= lived & CELL_BITS;
            }
        }
    }

    /// For the rules that have no gates of their own: four windows at a time, as the quarters of a square.
    #[inline(always)]
    fn run_in_squares<Q: Quad>(mut self, kernel: Kernel, circuit: &Circuit) {
        let quarter_of = |square: &Square, quarter: usize| -> Window<Q> {
            let mut planes = [[0; 8]; 4];
            for y in 0..32 {
                planes[y % 4][y / 4] = (square.row(quarter / 2 * 32 + y) >> (quarter % 2 * 32)) as u32;
            }
            planes.each_ref().map(Q::load_halves)
        };
        for tiles in self.tiles.chunks(4) {
            let mut rings = [[Square::default(); 3]];
            for (quarter, &tile) in tiles.iter().enumerate() {
                let window = self.from.window::<Q>(tile).map(Q::halves);
                for y in 0..32 {
                    *rings[0][0].row_mut(quarter / 2 * 32 + y) |=
                        u64::from(window[y % 4][y / 4]) << (quarter % 2 * 32);
                }
            }
            let mut lived = rings[0][0];
            for generation in 0..HALO {
                kernel.step_square(circuit, generation % 2 == 1, &mut rings, 1);
                rings[0][0] = rings[0][1];
                lived.0 =
                    from_fn(|vector| from_fn(|lane| lived.0[vector][lane] | rings[0][0].0[vector][lane]));
            }
            for (quarter, &tile) in tiles.iter().enumerate() {
                self.store(tile, quarter_of(&rings[0][0], quarter));
                if self.envelope.is_some() {
                    self.mark(tile, quarter_of(&lived, quarter));
                }
            }
        }
    }
}
