//! A picture in grey at one pixel a cell.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x2;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::{Conversion, Framing, Picture};
use crate::job::{Cancelled, Progress};
use crate::life::{CellSet, Cells, Rect, Span};

/// The cells that are scaled at once. A plain threshold needs no more grey than this, however large the grid.
const BAND_CELLS: u32 = 1 << 21;

/// Some rows of a picture at one pixel a cell.
#[derive(Clone, Debug)]
pub struct Greyscale {
    pub(super) area: Rect,
    /// Grey multiplied by alpha, and alpha.
    pixels: Vec<[u8; 2]>,
}

impl Greyscale {
    pub(super) fn width(&self) -> usize {
        self.area.width() as usize
    }

    pub(super) fn height(&self) -> usize {
        self.area.height() as usize
    }

    /// A row's greys; `None` where it is transparent.
    pub(super) fn row(&self, y: usize) -> impl DoubleEndedIterator<Item = Option<u8>> + ExactSizeIterator {
        self.pixels[y * self.width()..][..self.width()].iter().map(|&[weighted, alpha]| match alpha {
            255 => Some(weighted),
            128.. => {
                Some(((u32::from(weighted) * 255 + u32::from(alpha) / 2) / u32::from(alpha)).min(255) as u8)
            }
            _ => None,
        })
    }

    /// All greys, row by row.
    pub(super) fn greys(&self) -> impl Iterator<Item = Option<u8>> {
        (0..self.height()).flat_map(|y| self.row(y))
    }

    /// Cells from a function that marks the live ones of each row in turn.
    pub(super) fn collect_cells(
        &self,
        progress: &Progress,
        mut mark: impl FnMut(usize, &mut [bool]),
    ) -> Result<CellSet, Cancelled> {
        let mut cells = CellSet::default();
        let mut row = vec![false; self.width()];
        for y in 0..self.height() {
            progress.report(y as u64, self.height() as u64)?;
            row.fill(false);
            mark(y, &mut row);
            for (x, word) in
                (self.area.left..).step_by(64).zip(pack_bits(&row)).filter(|(_, word)| *word != 0)
            {
                cells.push_word(x, self.area.top + y as i64, word);
            }
        }
        Ok(cells)
    }

    /// Marks the cells of a row that are at least as light as `level`, or with `invert` darker.
    pub(super) fn threshold_row(&self, y: usize, level: u8, invert: bool, row: &mut [bool]) {
        for (cell, grey) in row.iter_mut().zip(self.row(y)) {
            *cell = grey.is_some_and(|grey| (grey >= level) != invert);
        }
    }
}

fn pack_bits(row: &[bool]) -> impl Iterator<Item = u64> {
    row.chunks(64).map(|cells| cells.iter().rfold(0, |word, &alive| word << 1 | u64::from(alive)))
}

impl Picture {
    /// A part of the picture, scaled with a Lanczos filter.
    pub fn to_greyscale(&self, framing: Framing) -> Greyscale {
        let mut pixels = Vec::with_capacity(framing.cells.area() as usize);
        for band in self.bands(framing) {
            pixels.extend(band.pixels);
        }
        Greyscale { area: framing.cells.centred(), pixels }
    }

    /// A part of the picture, scaled in bands of rows from top to bottom.
    pub(super) fn bands(&self, framing: Framing) -> impl Iterator<Item = Greyscale> {
        let Framing { cells, corner: [left, top], extent: [across, down] } = framing;
        let area = cells.centred();
        let width = cells.width();
        let height = cells.height();
        let picture_width = f64::from(self.pixels.width());
        let picture_height = f64::from(self.pixels.height());
        // The filter's own buffer is as wide as the picture.
        let band = (BAND_CELLS / width.max(self.pixels.width())).max(1);
        let mut resizer = Resizer::new();
        (0..height).step_by(band as usize).map(move |first| {
            let rows = band.min(height - first);
            let edge = |row: u32| top + down * f64::from(row) / f64::from(height);
            // Rounding must not carry the band past the picture's edge.
            let clamp_extent = |start: f64, extent: f64, end: f64| {
                if start + extent <= end { extent } else { (end - start).next_down() }
            };
            let (top, down) = (edge(first), edge(first + rows) - edge(first));
            let options = ResizeOptions::new()
                .resize_alg(ResizeAlg::Convolution(FilterType::Lanczos3))
                .use_alpha(false)
                .crop(
                    left,
                    top,
                    clamp_extent(left, across, picture_width),
                    clamp_extent(top, down, picture_height),
                );
            let mut pixels = vec![[0; 2]; width as usize * rows as usize];
            let from =
                TypedImageRef::<U8x2>::from_buffer(self.pixels.width(), self.pixels.height(), &self.pixels);
            let to = TypedImage::from_buffer(width, rows, pixels.as_flattened_mut());
            let (from, mut to) = from.ok().zip(to.ok()).expect("both buffers have two bytes for each pixel");
            resizer.resize_typed(&from, &mut to, &options).expect("the band lies within the picture");
            let top = area.top + i64::from(first);
            Greyscale { area: Rect { top, bottom: top + i64::from(rows) - 1, ..area }, pixels }
        })
    }

    /// The cells of a plain threshold, made as they are read.
    pub fn threshold_cells(&self, framing: Framing, conversion: Conversion) -> impl Cells {
        ThresholdCells { picture: self, framing, conversion }
    }
}

struct ThresholdCells<'a> {
    picture: &'a Picture,
    framing: Framing,
    conversion: Conversion,
}

impl Cells for ThresholdCells<'_> {
    fn try_for_each_span<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let Conversion { level, invert, .. } = self.conversion;
        self.picture.bands(self.framing).try_for_each(|band| {
            let mut row = vec![false; band.width()];
            (0..band.height()).try_for_each(|y| {
                band.threshold_row(y, level, invert, &mut row);
                visit(Span {
                    x: band.area.left,
                    y: band.area.top + y as i64,
                    bits: &Vec::from_iter(pack_bits(&row)),
                })
            })
        })
    }

    fn block_count(&self) -> u128 {
        self.framing.cells.centred().block_count()
    }
}
