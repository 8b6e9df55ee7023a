//! The colours of a state rule, whose shades are its states.

use std::array::from_fn;

use super::colour::{gradient, luma, mix, rgb};
use super::{CellShape, Palette, Rgb, Theme};
use crate::life::{Cells, Icons, Rule, StateRule, Universe, Viewport};

/// Golly's colours for a rule that has none.
const DEFAULT_COLOURS: [Rgb; 2] = [rgb(0xFF0000), rgb(0xFFFF00)];
/// The rows of texels that are drawn at a time to choose their states.
const STRIP_ROWS: usize = 32;

impl Theme {
    /// This theme, on the background that a rule's file asks for.
    pub fn for_rule(self, rule: &Rule) -> Self {
        match rule.as_states().and_then(|rule| rule.style().colour(0)) {
            Some(background) => Self::suiting(background).with_shape(self.shape),
            None => self,
        }
    }

    /// The icons that take the place of round cells.
    pub fn icons<'a>(&self, rule: &'a Rule) -> Option<&'a Icons> {
        rule.as_states()?.style().icons.as_ref().filter(|_| self.shape == CellShape::Round)
    }

    /// The colour of each state.
    pub(super) fn state_palette(&self, rule: &StateRule) -> Palette {
        let style = rule.style();
        let last_step = f32::from(rule.states() - 2);
        from_fn(|state| match style.colour(state as u8) {
            _ if state == 0 || state >= rule.states().into() => (self.dead, 0),
            None if rule.states() == 2 => (self.live_colour(), 255),
            own => {
                let colour =
                    own.unwrap_or_else(|| gradient(&DEFAULT_COLOURS, (state - 1) as f32 / last_step));
                let is_meant_for_dark = style.colour(0).is_none();
                (
                    if is_meant_for_dark && self.is_light() {
                        self.on_light_background(colour)
                    } else {
                        colour
                    },
                    255,
                )
            }
        })
    }

    /// The colour of a label or an arrow, whose author may have chosen one for a dark background.
    pub fn annotation_colour(&self, own: Option<Rgb>) -> Rgb {
        let colour = own.unwrap_or([0xF2; 3]);
        if self.is_light() { self.on_light_background(colour) } else { colour }
    }

    /// The same hue, as far from a light background as it was from a dark one.
    fn on_light_background(&self, colour: Rgb) -> Rgb {
        let own = f32::from(luma(colour));
        let background = f32::from(luma(self.dead));
        let wanted = background * (1.0 - own / 255.0).powf(0.8).max(0.1);
        if wanted < own {
            mix([0; 3], colour, (255.0 * wanted / own) as u8)
        } else {
            mix(colour, self.dead, (255.0 * (wanted - own) / (background - own).max(1.0)) as u8)
        }
    }
}

/// For each texel, the state that stands out most among its cells. Thin wires and single signals then still show.
pub(super) fn draw_boldest_states(universe: &Universe, view: &Viewport, palette: &Palette) -> Vec<u8> {
    let [background, ..] = palette.map(|(colour, _)| luma(colour));
    // The contrast, and the state.
    let ranks: [u16; 256] = from_fn(|state| {
        let (colour, _) = palette[state];
        u16::from_be_bytes([luma(colour).abs_diff(background), state as u8])
    });
    let mut texels = vec![0; view.area()];
    let Some(occupied) =
        view.cells().zip(universe.bounds()).and_then(|(seen, cells)| seen.intersection(cells))
    else {
        return texels;
    };
    let occupied = Viewport::covering(occupied, view.level);
    let side = 1 << view.level;
    let mut states = Vec::new();
    for first_row in (0..occupied.height).step_by(STRIP_ROWS) {
        let strip = Viewport {
            top: occupied.top + first_row as i64,
            height: STRIP_ROWS.min(occupied.height - first_row),
            ..occupied
        };
        let Some(cells) = strip.cells() else { continue };
        universe.draw(&Viewport::covering(cells, 0), &mut states);
        for (y, row) in states.chunks(strip.width * side).enumerate() {
            let start =
                ((strip.top - view.top) as usize + y / side) * view.width + (strip.left - view.left) as usize;
            for (texel, block) in texels[start..].iter_mut().zip(row.chunks(side)) {
                *texel = block.iter().fold(ranks[usize::from(*texel)], |boldest, &state| {
                    boldest.max(ranks[usize::from(state)])
                }) as u8;
            }
        }
    }
    texels
}
