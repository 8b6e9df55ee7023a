//! The generation, written on a label in a frame's lower left corner.

use crate::numbers::with_commas;
use crate::paint::pixels::Rgba;
use crate::paint::{Canvas, Theme};

/// The height of the letters as a share of the frame's shorter side, and the least in pixels.
const TEXT_HEIGHT: f32 = 0.04;
const MIN_TEXT_HEIGHT: f32 = 10.0;

pub fn draw(pixels: &mut [Rgba], size: [usize; 2], generation: u128, theme: &Theme) {
    let [width, height] = size;
    let text_height = (width.min(height) as f32 * TEXT_HEIGHT).max(MIN_TEXT_HEIGHT);
    let text = format!("Generation {}", with_commas(generation));
    Canvas { pixels, size }.label(&text, [text_height, height as f32 - text_height], text_height, theme);
}
