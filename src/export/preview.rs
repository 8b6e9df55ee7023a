//! Small copies of a video's frames, to look at before it is made.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::{ExportSettings, FrameRenderer};
use crate::job::Progress;
use crate::life::{EngineError, Size};
use crate::paint::Scale;

/// A larger frame is drawn at this size before it is reduced.
const MAX_DRAWN_SIZE: Size = Size::clamped(1280, 1280);
/// So many of the first snapshots are all previewed, since a video holds and eases there.
const KEPT_AT_START: u32 = 30;
/// At most so many of the others are.
const KEPT_LATER: u32 = 135;

/// A small copy of a snapshot, in three bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct PreviewFrame {
    pub snapshot: u32,
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}

impl FrameRenderer {
    /// Runs the universe, and delivers copies of the snapshots that fit into `frame`. A long video skips some.
    pub fn render_preview(
        mut self,
        settings: &ExportSettings,
        frame: Size,
        progress: &Progress,
        mut deliver: impl FnMut(PreviewFrame),
    ) -> Result<(), EngineError> {
        let [full_width, full_height] = self.size();
        let full_size = Size::clamped(full_width as u32, full_height as u32);
        let is_large = !MAX_DRAWN_SIZE.can_contain(full_size);
        let raster = match self.raster() {
            Some(raster) if !is_large => raster,
            _ => self.rescale(
                settings,
                Scale::Frame(if is_large { self.layout().size_to_fit(MAX_DRAWN_SIZE) } else { full_size }),
            ),
        };
        let [width, height] = raster.size().map(|side| side as u32);
        let small = Some(Size::clamped(width, height))
            .filter(|&size| frame.can_contain(size))
            .unwrap_or(full_size.scaled_to_fit(frame));
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming));
        let snapshots = self.schedule().snapshots();
        let mut resizer = Resizer::new();
        let stride = snapshots.saturating_sub(KEPT_AT_START).div_ceil(KEPT_LATER).max(1);
        for snapshot in 0..snapshots {
            progress.report(snapshot.into(), snapshots.into())?;
            let texels = self.next_snapshot(progress)?;
            if snapshot < KEPT_AT_START || snapshot.is_multiple_of(stride) {
                let colours = raster.to_rgb(raster.rasterise(&texels));
                let mut pixels = vec![0; 3 * small.area() as usize];
                let from = TypedImageRef::<U8x3>::from_buffer(width, height, &colours);
                let to = TypedImage::from_buffer(small.width(), small.height(), &mut pixels);
                let (from, mut to) =
                    from.ok().zip(to.ok()).expect("both buffers have three bytes for each pixel");
                resizer.resize_typed(&from, &mut to, &options).expect("nothing is cropped");
                deliver(PreviewFrame {
                    snapshot,
                    size: [small.width() as usize, small.height() as usize],
                    pixels,
                });
            }
        }
        Ok(())
    }
}
