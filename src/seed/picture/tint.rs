//! The colour of the picture under each cell.

use std::sync::Arc;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;

use super::{Framing, Picture};
use crate::life::{Rect, Size, Viewport};

/// The most colours that are kept each way. Cells of a larger picture share them.
const MAX_SIZE: Size = Size::clamped(2048, 2048);

/// A picture as it lies under the cells. Clones share it.
#[derive(Clone, Debug)]
pub struct Tint {
    area: Rect,
    pixels: Arc<RgbaImage>,
}

impl PartialEq for Tint {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels)
    }
}

impl Picture {
    /// The colours of a part of the picture.
    pub fn tint(&self, framing: Framing) -> Tint {
        let cells = framing.cells;
        let size = if MAX_SIZE.can_contain(cells) { cells } else { cells.scaled_to_fit(MAX_SIZE) };
        Tint::new(cells.centred(), self.scaled_colours(framing, size, FilterType::Bilinear))
    }

    /// A part of the picture, with a pixel for each of the framing's cells, and as sharp as it can be.
    pub fn sharp_colours(&self, framing: Framing) -> RgbaImage {
        self.scaled_colours(framing, framing.cells, FilterType::CatmullRom)
    }

    fn scaled_colours(
        &self,
        Framing { corner, extent, .. }: Framing,
        size: Size,
        filter: FilterType,
    ) -> RgbaImage {
        let colours = self.colours();
        let [(left, across), (top, down)] = [0, 1].map(|axis| {
            let side = f64::from([colours.width(), colours.height()][axis]);
            let scale = side / f64::from([self.size().width(), self.size().height()][axis]);
            let start = corner[axis] * scale;
            let extent = extent[axis] * scale;
            (start, if start + extent <= side { extent } else { (side - start).next_down() })
        });
        let options =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).crop(left, top, across, down);
        let mut pixels = RgbaImage::new(size.width(), size.height());
        let from = TypedImageRef::<U8x4>::from_buffer(colours.width(), colours.height(), colours);
        let to = TypedImage::from_buffer(size.width(), size.height(), &mut pixels);
        let (from, mut to) = from.ok().zip(to.ok()).expect("both buffers have four bytes for each pixel");
        Resizer::new().resize_typed(&from, &mut to, &options).expect("the part lies within the picture");
        pixels
    }
}

impl Tint {
    /// Stretches pixels, of which there is at least one, over some cells.
    pub fn new(area: Rect, pixels: RgbaImage) -> Self {
        Self { area, pixels: Arc::new(pixels) }
    }

    /// The cells that it lies under.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The picture.
    pub fn pixels(&self) -> &RgbaImage {
        &self.pixels
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.pixels.len() as u64
    }

    /// The colour and its opacity under the middle of each texel. Past the picture, its edge goes on.
    pub fn sample(&self, viewport: &Viewport) -> Vec<[u8; 4]> {
        let along = |first: i64, count: usize, start: i64, cells: u128, pixels: u32| {
            let middle =
                move |texel: usize| ((2 * (i128::from(first) + texel as i128) + 1) << viewport.level) >> 1;
            (0..count).map(move |texel| {
                let cell = (middle(texel) - i128::from(start)).clamp(0, cells as i128 - 1) as u128;
                (cell * u128::from(pixels) / cells) as u32
            })
        };
        let Self { area, pixels } = self;
        let columns =
            Vec::from_iter(along(viewport.left, viewport.width, area.left, area.width(), pixels.width()));
        let rows = along(viewport.top, viewport.height, area.top, area.height(), pixels.height());
        let mut colours = Vec::with_capacity(viewport.area());
        for y in rows {
            let row = &pixels.as_chunks().0[y as usize * pixels.width() as usize..];
            colours.extend(columns.iter().map(|&x| row[x as usize]));
        }
        colours
    }
}
