//! The part of a frame that differs from the frame before.

use crate::paint::RasterImage;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangedRect {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl ChangedRect {
    /// The rectangle for a frame in which nothing has changed: formats need at least one pixel.
    pub const MINIMAL: ChangedRect = ChangedRect { left: 0, top: 0, width: 1, height: 1 };

    /// All of `image`, or what differs from `previous`.
    pub fn between(previous: Option<&RasterImage>, image: &RasterImage) -> Self {
        let Some(previous) = previous else {
            return Self { left: 0, top: 0, width: image.width, height: image.height };
        };
        let pitch = image.bytes.len() / image.height;
        let depth = image.bytes.len() / image.height / image.width;
        let mut rows = None;
        let mut first = pitch;
        let mut end = 0;
        for (y, (old, new)) in previous.bytes.chunks(pitch).zip(image.bytes.chunks(pitch)).enumerate() {
            if old != new {
                rows = Some((rows.map_or(y, |(top, _)| top), y));
                first = (0..first).find(|&at| old[at] != new[at]).unwrap_or(first);
                end = (end..pitch).rfind(|&at| old[at] != new[at]).map_or(end, |last| last + 1);
            }
        }
        rows.map_or(Self::MINIMAL, |(top, bottom)| Self {
            left: first / depth,
            top,
            width: end.div_ceil(depth) - first / depth,
            height: bottom - top + 1,
        })
    }

    /// These pixels of an image, row by row.
    pub fn rows(self, image: &RasterImage) -> impl Iterator<Item = &[u8]> {
        let pitch = image.bytes.len() / image.height;
        let depth = image.bytes.len() / image.height / image.width;
        let rows = image.bytes.chunks(pitch).skip(self.top).take(self.height);
        rows.map(move |row| &row[self.left * depth..][..self.width * depth])
    }
}
