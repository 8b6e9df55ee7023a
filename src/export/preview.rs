//! Small copies of a film's frames, to look at before it is made.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::{ExportSettings, FrameRenderer};
use crate::job::Progress;
use crate::life::{EngineError, Size};
use crate::paint::Scale;

/// A larger frame is drawn at this size before it is reduced.
const MAX_DRAWN_SIZE: Size = Size::clamped(1280, 1280);
/// So many of the first shots are all kept, since a film holds and eases there, and so many of the rest.
const KEPT: [u32; 2] = [30, 135];

/// A small copy of a shot, in three bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct PreviewFrame {
    pub snapshot: u32,
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}

impl FrameRenderer {
    /// Runs the film, and hands over copies of its shots that fit into `frame`. A long film skips some.
    pub fn render_preview(
        mut self,
        settings: &ExportSettings,
        frame: Size,
        progress: &Progress,
        mut deliver: impl FnMut(PreviewFrame),
    ) -> Result<(), EngineError> {
        let full_size = Size::clamped(self.size()[0] as u32, self.size()[1] as u32);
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
        let (snapshots, mut resizer) = (self.schedule().snapshots(), Resizer::new());
        let stride = snapshots.saturating_sub(KEPT[0]).div_ceil(KEPT[1]).max(1);
        for snapshot in 0..snapshots {
            progress.report(snapshot.into(), snapshots.into())?;
            let texels = self.next_snapshot(progress)?;
            if snapshot < KEPT[0] || snapshot.is_multiple_of(stride) {
                let (colours, mut pixels) =
                    (raster.to_rgb(raster.rasterise(&texels)), vec![0; 3 * small.area() as usize]);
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
