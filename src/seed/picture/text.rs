//! Words as a picture: white on black, wrapped and centred to be as large as they can.

use ab_glyph::{Font, FontRef, GlyphId, point};
use image::{DynamicImage, GrayImage};
use unicode_normalization::UnicodeNormalization;

use super::Picture;
use crate::life::Size;

/// Inter, in which words and captions are set.
pub static FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");
const MAX_CHARACTERS: usize = 2000;
/// The size that the words are drawn at, and then scaled from.
const CANVAS_SIZE: Size = Size::clamped(2048, 2048);
/// The share of each side that the words may fill.
const FILL_FRACTION: f32 = 0.86;

/// Why there is no picture of some words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TextError {
    #[error("the text is empty")]
    Empty,
    #[error("the text is longer than the limit of {MAX_CHARACTERS} characters")]
    TooLong,
    #[error("nothing of the text can be drawn: {0}")]
    Undrawable(String),
}

/// Glyphs with their positions, in the font's units, and the width of them all.
#[derive(Clone, Default)]
struct TextLine {
    glyphs: Vec<(GlyphId, f32)>,
    width: f32,
}

impl TextLine {
    fn append(&mut self, word: &TextLine, space: f32) {
        let start = if self.glyphs.is_empty() { 0.0 } else { self.width + space };
        self.glyphs.extend(word.glyphs.iter().map(|&(glyph, x)| (glyph, start + x)));
        self.width = start + word.width;
    }
}

impl Picture {
    /// A picture of `text` in the proportions of `shape`, and a warning if characters were left out.
    pub fn from_text(text: &str, shape: Size) -> Result<(Self, Option<String>), TextError> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(TextError::TooLong);
        }
        let font = FontRef::try_from_slice(FONT).expect("the font is sound");
        let mut missing = Vec::new();
        let mut lay_out = |word: &str| {
            let mut line = TextLine::default();
            for character in word.nfc().filter(|&character| !is_invisible(character)) {
                match font.glyph_id(character) {
                    GlyphId(0) if missing.contains(&character) => {}
                    GlyphId(0) => missing.push(character),
                    glyph => line.append(
                        &TextLine { glyphs: vec![(glyph, 0.0)], width: font.h_advance_unscaled(glyph) },
                        0.0,
                    ),
                }
            }
            Some(line).filter(|line| !line.glyphs.is_empty())
        };
        let paragraphs: Vec<Vec<TextLine>> = text
            .trim()
            .lines()
            .map(|line| line.split_whitespace().filter_map(&mut lay_out).collect())
            .collect();
        let warning = missing_glyphs_message(&missing);
        if paragraphs.iter().all(Vec::is_empty) {
            return Err(warning.map_or(TextError::Empty, TextError::Undrawable));
        }
        let canvas = draw(&font, &paragraphs, shape.scaled_to_fit(CANVAS_SIZE));
        Ok((
            Self::from_image(DynamicImage::from(canvas)),
            warning.map(|lack| format!("{lack}, left out of the text")),
        ))
    }
}

/// Control characters, soft hyphens, joiners, direction marks, variation selectors and the byte-order mark.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

fn missing_glyphs_message(missing: &[char]) -> Option<String> {
    const MAX_NAMED: usize = 20;
    let names =
        missing.iter().take(MAX_NAMED).map(|&character| format!("{character} (U+{:04X})", character as u32));
    let more = missing.len().checked_sub(MAX_NAMED + 1).map(|more| format!("{} more", more + 1));
    (!missing.is_empty()).then(|| format!("the font lacks {}", Vec::from_iter(names.chain(more)).join(", ")))
}

fn wrap_lines(paragraphs: &[Vec<TextLine>], width: f32, space: f32) -> Vec<TextLine> {
    let mut lines = Vec::new();
    for words in paragraphs {
        let mut line = TextLine::default();
        for word in words {
            if !line.glyphs.is_empty() && line.width + space + word.width > width {
                lines.push(std::mem::take(&mut line));
            }
            line.append(word, space);
        }
        lines.push(line);
    }
    lines
}

fn draw(font: &FontRef, paragraphs: &[Vec<TextLine>], size: Size) -> GrayImage {
    let (width, height) = (size.width() as f32, size.height() as f32);
    let space = font.h_advance_unscaled(font.glyph_id(' '));
    let leading = font.height_unscaled();
    let widest = |lines: &[TextLine]| lines.iter().map(|line| line.width).fold(leading / 8.0, f32::max);
    let scale_of = |lines: &[TextLine]| {
        FILL_FRACTION * (width / widest(lines)).min(height / (lines.len() as f32 * leading))
    };
    // Each narrower line width is tried in turn. A further line must make the letters a tenth larger.
    let mut lines = wrap_lines(paragraphs, f32::MAX, space);
    let mut line_width = widest(&lines);
    while line_width > leading {
        line_width *= 0.96;
        let narrower = wrap_lines(paragraphs, line_width, space);
        let gain = if narrower.len() > lines.len() && lines.len() < 4 { 1.1 } else { 1.0 };
        if scale_of(&narrower) > gain * scale_of(&lines) {
            lines = narrower;
        }
    }

    let scale = scale_of(&lines);
    let mut canvas = GrayImage::new(size.width(), size.height());
    let top = (height - lines.len() as f32 * leading * scale) / 2.0;
    for (index, line) in lines.iter().enumerate() {
        let left = (width - line.width * scale) / 2.0;
        let baseline = top + (index as f32 * leading + font.ascent_unscaled()) * scale;
        for &(glyph, x) in &line.glyphs {
            let glyph = glyph.with_scale_and_position(leading * scale, point(left + x * scale, baseline));
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
                if let Some(pixel) = canvas.get_pixel_mut_checked(x, y) {
                    pixel[0] = pixel[0].saturating_add((cover * 255.0).round() as u8);
                }
            });
        }
    }
    canvas
}
