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

/// The colour of a plot's curve, by its index, on a dark or a light background.
pub fn series_colour(index: usize, on_light: bool) -> Rgb {
    const ON_DARK: [Rgb; 8] = [
        [0x5E, 0xEA, 0xD4],
        [0xFB, 0xBF, 0x24],
        [0xA7, 0x8B, 0xFA],
        [0xF4, 0x72, 0xB6],
        [0x60, 0xA5, 0xFA],
        [0xA3, 0xE6, 0x35],
        [0xFB, 0x92, 0x3C],
        [0xCB, 0xD5, 0xE1],
    ];
    const ON_LIGHT: [Rgb; 8] = [
        [0x0F, 0x76, 0x6E],
        [0xD9, 0x77, 0x06],
        [0x7C, 0x3A, 0xED],
        [0xDB, 0x27, 0x77],
        [0x25, 0x63, 0xEB],
        [0x4D, 0x7C, 0x0F],
        [0x9A, 0x34, 0x12],
        [0x47, 0x55, 0x69],
    ];
    (if on_light { ON_LIGHT } else { ON_DARK })[index % ON_DARK.len()]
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
