//! Colours: mixed, typed and written.

use std::array::from_fn;

/// A colour in sRGB.
pub type Rgb = [u8; 3];

const NAMED_COLOURS: [(&str, u32); 11] = [
    ("black", 0x000000),
    ("white", 0xFFFFFF),
    ("grey", 0x808080),
    ("gray", 0x808080),
    ("red", 0xFF0000),
    ("green", 0x008000),
    ("blue", 0x0000FF),
    ("yellow", 0xFFFF00),
    ("orange", 0xFFA500),
    ("cyan", 0x00FFFF),
    ("magenta", 0xFF00FF),
];

/// A colour was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a colour such as 5eead4, \"#fff\" or white")]
pub struct ColourError;

pub(super) const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

/// Reads three or six hexadecimal digits, with or without `#`, or one of CSS's plainest names.
pub fn parse_colour(text: &str) -> Result<Rgb, ColourError> {
    let text = text.trim().to_ascii_lowercase();
    let digits: Option<Vec<u8>> = text
        .strip_prefix('#')
        .unwrap_or(&text)
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect();
    match digits.as_deref() {
        Some(digits @ [_, _, _]) => Ok(from_fn(|channel| 17 * digits[channel])),
        Some(digits @ [_, _, _, _, _, _]) => {
            Ok(from_fn(|channel| 16 * digits[2 * channel] + digits[2 * channel + 1]))
        }
        _ => {
            NAMED_COLOURS.iter().find(|(name, _)| *name == text).map(|&(_, hex)| rgb(hex)).ok_or(ColourError)
        }
    }
}

/// `#5eead4`.
pub fn to_hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The colour `share` 255ths of the way from one to another.
#[inline]
pub fn mix(from: Rgb, to: Rgb, share: u8) -> Rgb {
    let share = u16::from(share);
    from_fn(|i| ((u16::from(from[i]) * (255 - share) + u16::from(to[i]) * share + 127) / 255) as u8)
}

/// The colour at `share` of the way through evenly spaced `stops`.
pub fn gradient(stops: &[Rgb], share: f32) -> Rgb {
    let at = share * (stops.len() - 1) as f32;
    mix(stops[at as usize], stops[(at as usize + 1).min(stops.len() - 1)], (at.fract() * 255.0).round() as u8)
}

/// Grey by ITU-R BT.601.
pub fn luma([red, green, blue]: Rgb) -> u8 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_as_typed() {
        for text in ["#ff0000", "FF0000", " #F00 ", "f00", "Red"] {
            assert_eq!(parse_colour(text), Ok([255, 0, 0]), "{text}");
        }
        assert_eq!(parse_colour("#5eEad4").map(to_hex).as_deref(), Ok("#5eead4"));
        for text in ["", "#", "#ff00", "+f0000", "reddish", "éé"] {
            assert_eq!(parse_colour(text), Err(ColourError), "{text}");
        }
    }
}
