//! Puts the parts that a GIF or an APNG stores together into whole frames.

use image::{RgbaImage, imageops};

/// What becomes of a part's rectangle before the next part is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Disposal {
    Keep,
    Clear,
    Restore,
}

/// The rectangle of a frame that differs from the frame before.
pub struct Part {
    pub pixels: RgbaImage,
    pub left: u32,
    pub top: u32,
    /// What lies beneath shows through its transparent pixels.
    pub blends: bool,
    pub disposal: Disposal,
}

/// What the next part is drawn on.
pub struct Canvas(RgbaImage);

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self(RgbaImage::new(width, height))
    }

    /// The whole frame that `part` makes.
    pub fn draw(&mut self, part: &Part) -> RgbaImage {
        let left = i64::from(part.left);
        let top = i64::from(part.top);
        let mut frame = self.0.clone();
        if part.blends {
            imageops::overlay(&mut frame, &part.pixels, left, top);
        } else {
            imageops::replace(&mut frame, &part.pixels, left, top);
        }
        match part.disposal {
            Disposal::Keep => self.0.clone_from(&frame),
            Disposal::Clear => {
                let transparent = RgbaImage::new(part.pixels.width(), part.pixels.height());
                imageops::replace(&mut self.0, &transparent, left, top);
            }
            Disposal::Restore => {}
        }
        frame
    }
}
