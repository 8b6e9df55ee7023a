//! Draws a viewport straight from the engine's layout.

use std::ops::Range;

use super::Dense;
use crate::life::{Cells, Rect, Viewport, density, layers};

/// The rows that are summed at once: a column's count then fits a nibble.
const BATCH_ROWS: usize = 8;
/// The rows that are summed by column before columns are summed: eight columns then fit a byte.
const STRIPE_ROWS: usize = 2 * BATCH_ROWS;

impl Dense {
    /// `texels` is all zeros. See [`crate::life::Universe::draw`].
    pub fn draw(&self, view: &Viewport, texels: &mut [u8]) {
        let Some(visible) = view.cells().and_then(|cells| cells.intersection(self.rect)) else {
            return;
        };
        self.limits.kernel.vectorised(
            #[inline(always)]
            || match view.level {
                0 => {
                    for layer in 0..self.layers() {
                        self.draw_cells(layer, view, visible, texels);
                    }
                }
                1 => self.draw_densities::<2>(view, visible, texels),
                2 => self.draw_densities::<4>(view, visible, texels),
                3 => self.draw_densities::<8>(view, visible, texels),
                4 => self.draw_densities::<16>(view, visible, texels),
                _ => self.draw_densities::<32>(view, visible, texels),
            },
        );
    }

    /// For each visible segment: its bit, its visible bytes, and how far right of `visible` they begin.
    fn segments(&self, visible: Rect) -> Vec<(u8, Range<usize>, usize)> {
        let first = (visible.left - self.rect.left) as usize;
        let length = self.layout.length;
        let end = first + visible.width() as usize;
        let segments = (first / length..end.div_ceil(length)).map(|bit| {
            let from = first.max(bit * length);
            let to = end.min((bit + 1) * length);
            (bit as u8, from - bit * length..to - bit * length, from - first)
        });
        segments.collect()
    }

    /// Row `y`, counted from 0.
    #[inline(always)]
    fn cells_at(&self, layer: usize, y: i64) -> &[u8] {
        self.layout.cells(self.row(layer, y as usize))
    }

    #[inline(always)]
    fn draw_cells(&self, layer: usize, view: &Viewport, visible: Rect, texels: &mut [u8]) {
        let segments = self.segments(visible);
        for y in visible.top..=visible.bottom {
            let line =
                &mut texels[(y - view.top) as usize * view.width + (visible.left - view.left) as usize..];
            for (bit, bytes, offset) in &segments {
                let mask = 1 << bit;
                let weight = layers::weight(layer);
                for (texel, byte) in
                    line[*offset..].iter_mut().zip(&self.cells_at(layer, y - self.rect.top)[bytes.clone()])
                {
                    *texel += if byte & mask != 0 { weight } else { 0 };
                }
            }
        }
    }

    /// Counts each column of a stripe of rows, then groups of `N` columns, then the groups of each texel.
    #[inline(always)]
    fn draw_densities<const N: usize>(&self, view: &Viewport, visible: Rect, texels: &mut [u8]) {
        let level = view.level;
        let segments = self.segments(visible);
        let groups = Viewport::covering(visible, N.ilog2());
        let blocks = Viewport::covering(visible, level);
        let margin = (visible.left - groups.left * N as i64) as usize;
        let mut columns = vec![0u8; groups.width * N];
        let mut nibbles = vec![0u8; self.layout.length];
        let mut group_counts = vec![0u32; groups.width];
        let mut block_counts = vec![0u64; blocks.width];
        let empty = vec![0; self.layout.length];

        for block_row in blocks.top..=visible.bottom >> level {
            let (first, last) = (block_row << level, block_row << level | ((1 << level) - 1));
            let rows = first.max(visible.top) - self.rect.top..last.min(visible.bottom) - self.rect.top + 1;
            for stripe in rows.clone().step_by(STRIPE_ROWS) {
                for batch in (stripe..rows.end.min(stripe + STRIPE_ROWS as i64)).step_by(BATCH_ROWS) {
                    let row = |i| {
                        Some(batch + i as i64)
                            .filter(|y| *y < rows.end)
                            .map_or(&empty[..], |y| self.cells_at(0, y))
                    };
                    count_columns(std::array::from_fn(row), &segments, &mut nibbles, &mut columns[margin..]);
                }
                for (count, group) in group_counts.iter_mut().zip(columns.as_chunks::<N>().0) {
                    *count += sum_bytes(group);
                }
                columns.fill(0);
            }

            let start = (block_row - view.top) as usize * view.width + (blocks.left - view.left) as usize;
            let line = &mut texels[start..][..blocks.width];
            if level == groups.level {
                for (texel, count) in line.iter_mut().zip(&group_counts) {
                    *texel = (count * 255).div_ceil((N * N) as u32) as u8;
                }
            } else {
                for (group, count) in (groups.left..).zip(&group_counts) {
                    block_counts[((group >> (level - groups.level)) - blocks.left) as usize] +=
                        u64::from(*count);
                }
                for (texel, count) in line.iter_mut().zip(&mut block_counts) {
                    *texel = density(std::mem::take(count).into(), level);
                }
            }
            group_counts.fill(0);
        }
    }
}

/// Adds the live cells of eight rows to `columns`. Segments `s` and `s + 4` are counted together, in the
/// two nibbles of a byte.
#[inline(always)]
fn count_columns(
    rows: [&[u8]; BATCH_ROWS],
    segments: &[(u8, Range<usize>, usize)],
    nibbles: &mut [u8],
    columns: &mut [u8],
) {
    let nibbles = nibbles.as_chunks_mut::<8>().0;
    let rows = rows.map(|row| &row.as_chunks::<8>().0[..nibbles.len()]);
    for (index, (first, ..)) in segments.iter().enumerate().take(4) {
        for (i, sums) in nibbles.iter_mut().enumerate() {
            let mut sum = 0;
            for row in rows {
                sum += u64::from_le_bytes(row[i]) >> (first % 4) & 0x1111_1111_1111_1111;
            }
            *sums = sum.to_le_bytes();
        }
        for (bit, bytes, offset) in segments[index..].iter().step_by(4) {
            let pairs = columns[*offset..].iter_mut().zip(&nibbles.as_flattened()[bytes.clone()]);
            if *bit < 4 {
                pairs.for_each(|(column, sums)| *column += sums & 15);
            } else {
                pairs.for_each(|(column, sums)| *column += sums >> 4);
            }
        }
    }
}

/// The sum of bytes of which any eight sum to less than 256.
#[inline(always)]
fn sum_bytes<const N: usize>(bytes: &[u8; N]) -> u32 {
    let mut sum = 0;
    for eight in bytes.chunks(8) {
        let mut word = [0; 8];
        word[..eight.len()].copy_from_slice(eight);
        let word = u64::from_le_bytes(word);
        sum += (word as u32 + (word >> 32) as u32).wrapping_mul(0x0101_0101) >> 24;
    }
    sum
}
