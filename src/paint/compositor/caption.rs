//! The generation, written on a label in a frame's lower left corner.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::numbers::with_commas;
use crate::paint::Theme;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::seed::FONT;

/// The height of the letters as a share of the frame's shorter side, and the least in pixels.
const TEXT_HEIGHT: f32 = 0.04;
const MIN_TEXT_HEIGHT: f32 = 10.0;
const LABEL_OPACITY: f32 = 0.8;

pub fn draw(pixels: &mut [Rgba], [width, height]: [usize; 2], generation: u128, theme: &Theme) {
    let text_height = (width.min(height) as f32 * TEXT_HEIGHT).max(MIN_TEXT_HEIGHT);
    let font = FontRef::try_from_slice(FONT).expect("the font is sound");
    let font = font.as_scaled(text_height);
    let text = format!("Generation {}", with_commas(generation));
    // All digits get the same room, so that the number does not jitter.
    let advance = |character: char| {
        font.h_advance(font.glyph_id(if character.is_ascii_digit() { '0' } else { character }))
    };
    let mut blend = |x: f32, y: f32, colour: Rgba, opacity: f32| {
        if (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y) {
            let pixel = &mut pixels[y as usize * width + x as usize];
            *pixel = interpolate(*pixel, colour, (256.0 * opacity.clamp(0.0, 1.0)) as u16);
        }
    };

    let radius = 0.85 * text_height;
    let middle = height as f32 - text_height - radius;
    let left = text_height + radius;
    let right = left + text.chars().map(advance).sum::<f32>();
    let span = |from: f32, to: f32| (from as usize..=to as usize).map(|pixel| pixel as f32 + 0.5);
    for y in span(middle - radius - 1.0, middle + radius) {
        for x in span(left - radius - 1.0, right + radius) {
            let distance = (x - x.clamp(left, right)).hypot(y - middle);
            blend(x, y, opaque(theme.dead), LABEL_OPACITY * (radius - distance + 0.5).min(1.0));
        }
    }

    let ink = opaque(if theme.is_light() { [0x14; 3] } else { [0xF2; 3] });
    let baseline = (middle + (font.ascent() + font.descent()) / 2.0).round();
    let mut pen = left;
    for character in text.chars() {
        let mut glyph = font.scaled_glyph(character);
        glyph.position = point(pen + (advance(character) - font.h_advance(glyph.id)) / 2.0, baseline);
        pen += advance(character);
        if let Some(outline) = font.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| blend(corner.x + x as f32, corner.y + y as f32, ink, coverage));
        }
    }
}
