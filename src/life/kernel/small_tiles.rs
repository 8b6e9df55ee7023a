//! The sweep over small tiles, each of which takes four generations without leaving the registers.

use std::array::from_fn;

use super::circuit::{Gates, Logic, RowSums, Sweep};
use super::strips::{CELL_BITS, HALO, SmallTile, Strips, TILE_SIDE, TILES, TileSet, Window};
use super::{Circuit, Kernel, Lanes, Quad, Square};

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
            _ => self.vectorised(
                #[inline(always)]
                || step.run_in_squares(self, circuit),
            ),
        }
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
fn step_window<Q: Quad>(window: Window, gates: impl Gates) -> (Window, Window) {
    let mut planes: [Q; 4] = from_fn(|plane| Q::load(bytemuck::cast(window[plane])));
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
    (
        from_fn(|plane| bytemuck::cast(planes[plane].words())),
        from_fn(|plane| bytemuck::cast(envelope[plane].words())),
    )
}

impl SmallTileStep<'_> {
    #[inline(always)]
    fn store(&mut self, tile: SmallTile, next: Window) {
        let before = self.from.rows(tile.column, tile.row);
        let mut changes = [0; 8];
        for plane in 0..4 {
            let cells: [u32; 8] = from_fn(|word| next[plane][word] & CELL_BITS);
            changes = from_fn(|word| changes[word] | cells[word] ^ before[plane][word]);
            self.to.plane_mut(tile, plane).copy_from_slice(&cells[1..7]);
        }
        // The first and the last word are the halo.
        let [_, top, middle @ .., bottom, _] = changes;
        let anywhere = middle.into_iter().fold(top | bottom, |all, word| all | word);
        let column = usize::from(tile.column);
        for (column, bits) in [(column - 1, WEST_BITS), (column, CELL_BITS), (column + 1, EAST_BITS)] {
            let [above, beside, below] =
                [top, anywhere, bottom].map(|changes| u64::from(changes & bits != 0));
            self.woken.columns[column % TILES] |= (above | beside << 1 | below << 2) << (tile.row - 1);
        }
        self.woken.used_columns |= 0b111 << (column - 1);
    }

    #[inline(always)]
    fn mark(&mut self, tile: SmallTile, lived: Window) {
        let Some(envelope) = &mut self.envelope else { return };
        for (plane, lived) in lived.iter().enumerate() {
            for (marks, lived) in envelope.plane_mut(tile, plane).iter_mut().zip(&lived[1..]) {
                *marks |= lived & CELL_BITS;
            }
        }
    }

    /// For the rules that have no gates of their own: four windows at a time, as the quarters of a square.
    #[inline(always)]
    fn run_in_squares(mut self, kernel: Kernel, circuit: &Circuit) {
        let quarter_of = |square: &Square, quarter: usize| -> Window {
            let row = |y: usize| (square.row(quarter / 2 * 32 + y) >> (quarter % 2 * 32)) as u32;
            from_fn(|plane| from_fn(|word| row(4 * word + plane)))
        };
        for tiles in self.tiles.chunks(4) {
            let mut rings = [[Square::default(); 3]];
            for (quarter, &tile) in tiles.iter().enumerate() {
                let window = self.from.window(tile);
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
