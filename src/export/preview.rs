//! Small copies of a video's frames, to look at before it is made.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::snapshot::Snapshot;
use super::{ExportError, FrameRenderer};
use crate::job::Progress;
use crate::life::Size;
use crate::paint::{Rgba, without_alpha};

/// So many of the first snapshots of crisp frames are all previewed, since such a video holds and eases there.
const KEPT_AT_START: u32 = 30;
/// At most so many of the others are.
const KEPT_LATER: u32 = 135;
/// What is transparent is shown over squares of so many pixels, in two greys.
const CHECKER_SIDE: usize = 8;
const CHECKER_GREYS: [u8; 2] = [0x55, 0x6A];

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
        &mut self,
        frame: Size,
        progress: &Progress,
        deliver: impl FnMut(PreviewFrame),
    ) -> Result<(), ExportError> {
        let kept_at_start = if self.is_smooth() { 0 } else { KEPT_AT_START };
        let stride = self.schedule().snapshots().saturating_sub(kept_at_start).div_ceil(KEPT_LATER).max(1);
        self.render_some(
            frame,
            |snapshot| snapshot < kept_at_start || snapshot.is_multiple_of(stride),
            progress,
            deliver,
        )
    }

    /// A preview of at most `count` snapshots, evenly spaced.
    pub fn render_short_preview(
        &mut self,
        frame: Size,
        count: u32,
        progress: &Progress,
        deliver: impl FnMut(PreviewFrame),
    ) -> Result<(), ExportError> {
        let stride = self.schedule().snapshots().div_ceil(count);
        self.render_some(frame, |snapshot| snapshot.is_multiple_of(stride), progress, deliver)
    }

    /// A copy of the first snapshot that fits into `frame`.
    pub(super) fn first_preview(
        &mut self,
        frame: Size,
        progress: &Progress,
    ) -> Result<PreviewFrame, ExportError> {
        let size = self.begin_preview(frame);
        let snapshot = self.next_snapshot(progress)?;
        Ok(self.to_preview(0, &snapshot, size))
    }

    fn render_some(
        &mut self,
        frame: Size,
        is_kept: impl Fn(u32) -> bool,
        progress: &Progress,
        mut deliver: impl FnMut(PreviewFrame),
    ) -> Result<(), ExportError> {
        let size = self.begin_preview(frame);
        let snapshots = self.schedule().snapshots();
        for index in 0..snapshots {
            progress.report(index.into(), snapshots.into())?;
            let snapshot = self.next_snapshot(progress)?;
            if is_kept(index) {
                deliver(self.to_preview(index, &snapshot, size));
            }
        }
        Ok(())
    }

    /// Returns the size of the copies.
    fn begin_preview(&mut self, frame: Size) -> Size {
        let to_size = |[width, height]: [usize; 2]| Size::clamped(width as u32, height as u32);
        let full_size = to_size(self.size());
        self.reduce_for_preview(frame);
        let drawn_size = to_size(self.size());
        if frame.can_contain(drawn_size) { drawn_size } else { full_size.scaled_to_fit(frame) }
    }

    fn to_preview(&self, index: u32, snapshot: &Snapshot, size: Size) -> PreviewFrame {
        let format = self.pixel_format();
        let [width, height] = format.size.map(|side| side as u32);
        let colours = format.to_rgba(snapshot.to_image());
        let mut small: Vec<Rgba> = vec![[0; 4]; size.area() as usize];
        let from = TypedImageRef::<U8x4>::from_buffer(width, height, colours.as_flattened());
        let to = TypedImage::from_buffer(size.width(), size.height(), small.as_flattened_mut());
        let (from, mut to) = from.ok().zip(to.ok()).expect("both buffers have four bytes for each pixel");
        let options =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Hamming)).use_alpha(false);
        Resizer::new().resize_typed(&from, &mut to, &options).expect("nothing is cropped");

        let size = [size.width() as usize, size.height() as usize];
        let over_checker = |(at, colour): (usize, Rgba)| {
            let grey = CHECKER_GREYS[(at % size[0] / CHECKER_SIDE + at / size[0] / CHECKER_SIDE) % 2];
            let showing_through = (u16::from(grey) * u16::from(u8::MAX - colour[3]) / 255) as u8;
            without_alpha(colour).map(|channel| channel.saturating_add(showing_through))
        };
        PreviewFrame {
            snapshot: index,
            size,
            pixels: small.into_iter().enumerate().flat_map(over_checker).collect(),
        }
    }
}
