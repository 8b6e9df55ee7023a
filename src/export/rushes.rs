//! Small copies of a film's frames, to look at before it is made.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::{Film, Shoot};
use crate::job::Progress;
use crate::life::{Halt, Size};
use crate::paint::Scale;

/// A larger frame is drawn at this size before it is reduced.
const LARGEST_DRAWN: Size = Size::nearest(1280, 1280);
/// So many of the first shots are all kept, since a film holds and eases there, and so many of the rest.
const KEPT: [u32; 2] = [30, 135];

/// A small copy of a shot, in three bytes a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Rush {
    pub shot: u32,
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}

impl Shoot {
    /// Runs the film, and hands over copies of its shots that fit into `frame`. A long film skips some.
    pub fn rushes(
        mut self,
        film: &Film,
        frame: Size,
        progress: &Progress,
        mut deliver: impl FnMut(Rush),
    ) -> Result<(), Halt> {
        let real = Size::nearest(self.size()[0] as u32, self.size()[1] as u32);
        let is_large = !LARGEST_DRAWN.holds(real);
        let raster = match self.raster() {
            Some(raster) if !is_large => raster,
            _ => self.dress(
                film,
                Scale::Frame(if is_large { self.layout().reduced_into(LARGEST_DRAWN) } else { real }),
            ),
        };
        let [width, height] = raster.size().map(|side| side as u32);
        let small = Some(Size::nearest(width, height))
            .filter(|&size| frame.holds(size))
            .unwrap_or(real.scaled_into(frame));
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming));
        let (shots, mut resizer) = (self.timeline().shots(), Resizer::new());
        let stride = shots.saturating_sub(KEPT[0]).div_ceil(KEPT[1]).max(1);
        for shot in 0..shots {
            progress.report(shot.into(), shots.into())?;
            let texels = self.next_shot(progress)?;
            if shot < KEPT[0] || shot.is_multiple_of(stride) {
                let (colours, mut pixels) =
                    (raster.colours(raster.image(&texels)), vec![0; 3 * small.area() as usize]);
                let from = TypedImageRef::<U8x3>::from_buffer(width, height, &colours);
                let to = TypedImage::from_buffer(small.width(), small.height(), &mut pixels);
                let (from, mut to) =
                    from.ok().zip(to.ok()).expect("both buffers have three bytes for each pixel");
                resizer.resize_typed(&from, &mut to, &options).expect("nothing is cropped");
                deliver(Rush { shot, size: [small.width() as usize, small.height() as usize], pixels });
            }
        }
        Ok(())
    }
}
