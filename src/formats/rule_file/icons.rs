//! Reads `@ICONS`: the name of a shape, or pictures in XPM.

use rustc_hash::FxHashMap;

use super::NumberedLine;
use crate::life::Icons;

/// The largest set that can be read.
pub fn parse(states: u16, lines: &[NumberedLine]) -> Option<Icons> {
    let lines = Vec::from_iter(lines.iter().map(|(_, line)| line.as_str()));
    let pictures =
        lines.split(|line| line.starts_with("XPM")).skip(1).filter_map(|lines| parse_xpm(states, lines));
    pictures.max_by_key(|icons| icons.side).or_else(|| lines.iter().find_map(|line| from_shape_name(line)))
}

/// `hexagons` is no shape here, since a hexagonal rule is drawn as hexagons anyway.
fn from_shape_name(name: &str) -> Option<Icons> {
    match name {
        "circles" => Some(Icons::from_shapes(2, |_, [x, y]| x.hypot(y) < 0.9)),
        "diamonds" => Some(Icons::from_shapes(2, |_, [x, y]| x.abs() + y.abs() < 1.0)),
        // Two triangles share a cell: the lower left is bit 0 of its state, and the upper right bit 1.
        "triangles" => Some(Icons::from_shapes(4, |state, [x, y]| {
            state & if x < y { 1 } else { 2 } != 0 && (x - y).abs() > 0.06
        })),
        _ => None,
    }
}

fn parse_xpm(states: u16, lines: &[&str]) -> Option<Icons> {
    let mut quoted = lines.iter().filter_map(|line| Some(line.strip_prefix('"')?.split_once('"')?.0));
    let sizes =
        quoted.next()?.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>()?;
    let [side @ 1..=Icons::MAX_SIDE, height, colour_count, code_length @ 1..=2] = sizes[..] else {
        return None;
    };
    let colours = quoted
        .by_ref()
        .take(colour_count)
        .map(|line| parse_colour(line, code_length))
        .collect::<Option<FxHashMap<_, _>>>()?;
    let is_tinted = colours.values().all(|[red, green, blue]| red == green && green == blue);
    let pixel = |code: &[u8]| {
        let [red, green, blue] = *colours.get(code)?;
        Some(if is_tinted {
            [255, 255, 255, red]
        } else {
            [red, green, blue, if red | green | blue == 0 { 0 } else { 255 }]
        })
    };
    let mut pixels = Vec::new();
    for row in quoted.take(height.min(side * usize::from(states - 1))) {
        let codes = row.as_bytes().get(..side * code_length)?.chunks(code_length);
        pixels.extend(codes.map(pixel).collect::<Option<Vec<_>>>()?);
    }
    let icons = Vec::from_iter(pixels.chunks_exact(side * side).map(<[_]>::to_vec));
    (!icons.is_empty()).then(|| Icons { side, icons: icons.into(), is_tinted })
}

/// A line such as `A c #FFFFFF`, which may have four digits a channel.
fn parse_colour(line: &str, code_length: usize) -> Option<(&[u8], [u8; 3])> {
    let (code, rest) = line.split_at_checked(code_length)?;
    let (_, hex) = rest.trim_end().rsplit_once('#')?;
    let channel = |at: usize| u8::from_str_radix(hex.get(at * hex.len() / 3..)?.get(..2)?, 16).ok();
    Some((code.as_bytes(), [channel(0)?, channel(1)?, channel(2)?]))
}
