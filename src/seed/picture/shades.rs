//! A picture scaled to a grid, and the threshold that makes cells of it.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x2;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::Picture;
use crate::life::{Cells, Rect, Size, Span};

/// The cells that are scaled at once. A large grid is done in bands, and needs no grey copy of itself.
const BAND: u32 = 1 << 21;

/// How a picture meets a grid of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Fit {
    /// All of the picture, with dead margins
    #[default]
    Contain,
    /// All of the grid, with the picture's edges cut off
    Cover,
    /// All of both, out of proportion
    Stretch,
}

/// Which greys are alive. Transparent is always dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threshold {
    /// Greys at or above this are alive.
    pub level: u8,
    /// Those below it are alive instead.
    pub invert: bool,
}

impl Default for Threshold {
    fn default() -> Self {
        Self { level: 128, invert: false }
    }
}

impl Threshold {
    fn admits(self, [weighted, alpha]: [u8; 2]) -> bool {
        // Grey is `weighted * 255 / alpha`, rounded.
        let light =
            u32::from(weighted) * 255 + u32::from(alpha) / 2 >= u32::from(self.level) * u32::from(alpha);
        alpha >= 128 && light != self.invert
    }
}

/// Some rows of a picture at one pixel a cell.
#[derive(Clone, Debug)]
pub struct Shades {
    area: Rect,
    pixels: Vec<[u8; 2]>,
}

impl Shades {
    /// The cells that the threshold lets live in some bands.
    pub fn cells(bands: &[Shades], threshold: Threshold) -> impl Cells {
        Cut(bands, threshold)
    }
}

struct Cut<'a>(&'a [Shades], Threshold);

impl Cells for Cut<'_> {
    fn try_for_each_span<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let Cut(bands, threshold) = *self;
        let mut rows = bands.iter().flat_map(|Shades { area, pixels }| {
            (area.top..).zip(pixels.chunks(area.width() as usize)).map(|(y, row)| (area.left, y, row))
        });
        rows.try_for_each(|(x, y, row)| {
            let word = |pixels: &[[u8; 2]]| {
                pixels.iter().rfold(0, |word, &pixel| word << 1 | u64::from(threshold.admits(pixel)))
            };
            visit(Span { x, y, bits: &row.chunks(64).map(word).collect::<Vec<_>>() })
        })
    }
}

impl Picture {
    /// The picture scaled to `grid` with a Lanczos filter, in bands from top to bottom.
    pub fn shades(&self, grid: Size, fit: Fit) -> impl Iterator<Item = Shades> {
        let size = if fit == Fit::Contain { self.size().scaled_into(grid) } else { grid };
        let (area, width, height) = (size.centred(), size.width(), size.height());
        let (mut across, mut down) = (f64::from(self.pixels.width()), f64::from(self.pixels.height()));
        let whole = (across, down);
        if fit == Fit::Cover {
            let shape = f64::from(width) / f64::from(height);
            (across, down) = (across.min(down * shape), down.min(across / shape));
        }
        // The filter's own buffer is as wide as the picture.
        let band = (BAND / width.max(self.pixels.width())).max(1);
        let mut resizer = Resizer::new();
        (0..height).step_by(band as usize).map(move |first| {
            let rows = band.min(height - first);
            let edge = |row: u32| (whole.1 - down) / 2.0 + down * f64::from(row) / f64::from(height);
            let (left, top) = ((whole.0 - across) / 2.0, edge(first));
            // Rounding must not carry the band past the picture's edge.
            let within = |start: f64, extent: f64, end: f64| {
                if start + extent <= end { extent } else { (end - start).next_down() }
            };
            let options = ResizeOptions::new()
                .resize_alg(ResizeAlg::Convolution(FilterType::Lanczos3))
                .use_alpha(false)
                .crop(
                    left,
                    top,
                    within(left, across, whole.0),
                    within(top, edge(first + rows) - top, whole.1),
                );
            let mut pixels = vec![[0; 2]; width as usize * rows as usize];
            let from =
                TypedImageRef::<U8x2>::from_buffer(self.pixels.width(), self.pixels.height(), &self.pixels);
            let to = TypedImage::from_buffer(width, rows, pixels.as_flattened_mut());
            let (from, mut to) = from.ok().zip(to.ok()).expect("both buffers have two bytes for each pixel");
            resizer.resize_typed(&from, &mut to, &options).expect("the band lies within the picture");
            let top = area.top + i64::from(first);
            Shades { area: Rect { top, bottom: top + i64::from(rows) - 1, ..area }, pixels }
        })
    }

    /// The picture's live cells on `grid`.
    pub fn cells(&self, grid: Size, fit: Fit, threshold: Threshold) -> impl Cells {
        Banded(self, grid, fit, threshold)
    }
}

struct Banded<'a>(&'a Picture, Size, Fit, Threshold);

impl Cells for Banded<'_> {
    fn try_for_each_span<E>(&self, mut visit: impl FnMut(Span) -> Result<(), E>) -> Result<(), E> {
        let Banded(picture, grid, fit, threshold) = *self;
        picture.shades(grid, fit).try_for_each(|band| Cut(&[band], threshold).try_for_each_span(&mut visit))
    }

    fn blocks(&self) -> u128 {
        self.1.centred().blocks()
    }
}
