//! Turns live cells, given in any order, into the texels of a viewport.

use super::{Viewport, layers};

/// `count` live cells in a block of `level`, as a share of 255 that is rounded up.
#[inline(always)]
pub fn density(count: u128, level: u32) -> u8 {
    let shift = (2 * level).min(118);
    ((count.min(1 << shift) * 255 + ((1 << shift) - 1)) >> shift) as u8
}

pub struct TexelPlotter<'a> {
    view: Viewport,
    texels: &'a mut [u8],
    /// Empty at level 0, where cells go straight to the texels.
    counts: Vec<u32>,
    /// The texels that have been counted in.
    touched: Vec<u32>,
}

impl<'a> TexelPlotter<'a> {
    /// `texels` is all zeros.
    pub fn new(view: &Viewport, texels: &'a mut [u8]) -> Self {
        Self {
            view: *view,
            counts: vec![0; if view.level == 0 { 0 } else { texels.len() }],
            texels,
            touched: Vec::new(),
        }
    }

    /// Adds the cells from `(x, y)` rightwards. Those outside the viewport are passed over. Above level 0,
    /// only layer 0 may be added.
    #[inline]
    pub fn add(&mut self, layer: usize, x: i64, y: i64, mut cells: u64) {
        let Viewport { left, top, width, height, level } = self.view;
        let row = (y >> level).wrapping_sub(top) as u64;
        while cells != 0 && row < height as u64 {
            let first = cells.trailing_zeros();
            let at = x + i64::from(first);
            // The cells from the first to the end of its texel.
            let length = (!at as u64 & ((1 << level) - 1)).min(63) + 1;
            let group = cells & u64::MAX >> (64 - length) << first;
            cells ^= group;
            let column = (at >> level).wrapping_sub(left) as u64;
            if column < width as u64 {
                let index = row as usize * width + column as usize;
                if level == 0 {
                    self.texels[index] += layers::weight(layer);
                } else {
                    if self.counts[index] == 0 {
                        self.touched.push(index as u32);
                    }
                    self.counts[index] = self.counts[index].saturating_add(group.count_ones());
                }
            }
        }
    }

    pub fn finish(self) {
        for index in self.touched {
            self.texels[index as usize] = density(self.counts[index as usize].into(), self.view.level);
        }
    }
}
