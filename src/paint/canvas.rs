//! Text, labels and lines on the pixels of a finished frame.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};

use super::pixels::{Rgba, interpolate, opaque};
use super::{Rgb, Theme};
use crate::seed::FONT;

const LABEL_OPACITY: f32 = 0.8;
/// A label's half height, as a share of its text's height.
const LABEL_RADIUS: f32 = 0.85;

/// Pixels to draw on, row by row.
#[allow(missing_docs, reason = "described above")]
pub struct Canvas<'a> {
    pub pixels: &'a mut [Rgba],
    pub size: [usize; 2],
}

fn font(height: f32) -> PxScaleFont<FontRef<'static>> {
    FontRef::try_from_slice(FONT).expect("the font is sound").into_scaled(height)
}

/// All digits get the same room, so that a number does not jitter.
fn advance(font: &PxScaleFont<FontRef>, character: char) -> f32 {
    font.h_advance(font.glyph_id(if character.is_ascii_digit() { '0' } else { character }))
}

/// The middles of the pixels from one position to another.
fn span(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (from as usize..=to as usize).map(|pixel| pixel as f32 + 0.5)
}

impl Canvas<'_> {
    /// The colour of text on a theme's background.
    pub fn ink(theme: &Theme) -> Rgb {
        if theme.is_light() { [0x14; 3] } else { [0xF2; 3] }
    }

    /// In pixels.
    pub fn text_width(text: &str, height: f32) -> f32 {
        let font = font(height);
        text.chars().map(|character| advance(&font, character)).sum()
    }

    fn blend(&mut self, x: f32, y: f32, colour: Rgb, opacity: f32) {
        let [width, height] = self.size;
        if (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y) {
            let pixel = &mut self.pixels[y as usize * width + x as usize];
            *pixel = interpolate(*pixel, opaque(colour), (256.0 * opacity.clamp(0.0, 1.0)) as u16);
        }
    }

    /// A line with round ends.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], radius: f32, colour: Rgb, opacity: f32) {
        let [across, down] = [to[0] - from[0], to[1] - from[1]];
        let length_squared = (across * across + down * down).max(f32::MIN_POSITIVE);
        let pixels_along =
            |axis: usize| span(from[axis].min(to[axis]) - radius - 1.0, from[axis].max(to[axis]) + radius);
        for y in pixels_along(1) {
            for x in pixels_along(0) {
                let share =
                    (((x - from[0]) * across + (y - from[1]) * down) / length_squared).clamp(0.0, 1.0);
                let distance = (x - from[0] - share * across).hypot(y - from[1] - share * down);
                self.blend(x, y, colour, opacity * (radius - distance + 0.5).min(1.0));
            }
        }
    }

    /// One line of text, from the middle of its left end.
    pub fn text(&mut self, text: &str, [left, middle]: [f32; 2], height: f32, colour: Rgb) {
        let font = font(height);
        let baseline = (middle + (font.ascent() + font.descent()) / 2.0).round();
        let mut pen = left;
        for character in text.chars() {
            let mut glyph = font.scaled_glyph(character);
            glyph.position =
                point(pen + (advance(&font, character) - font.h_advance(glyph.id)) / 2.0, baseline);
            pen += advance(&font, character);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    self.blend(corner.x + x as f32, corner.y + y as f32, colour, coverage)
                });
            }
        }
    }

    /// Text on a rounded label in the theme's background, from the label's lower left corner.
    pub fn label(&mut self, text: &str, [left, bottom]: [f32; 2], height: f32, theme: &Theme) {
        let radius = LABEL_RADIUS * height;
        let start = [left + radius, bottom - radius];
        self.line(
            start,
            [start[0] + Self::text_width(text, height), start[1]],
            radius,
            theme.dead,
            LABEL_OPACITY,
        );
        self.text(text, start, height, Self::ink(theme));
    }
}
