//! The colours and the shape of cells.

use std::array::from_fn;

use super::colour::{Rgb, gradient, luma, mix, rgb};
use crate::life::Rule;
use crate::names;

/// Up to this level, a texel of a state rule shows one of its states. Above, it shows a density.
const MAX_STATE_LEVEL: u32 = 2;

/// The colour of each shade in a frame, and how much of a picture's colour the shade shows, in 255ths.
pub type Palette = [(Rgb, u8); 256];

/// Shades from here up are live cells, from newborn to old. Those below are trails, which fade to 0.
pub(super) const NEWBORN: u8 = 128;
/// The radius of a round cell, as a share of its side.
pub(super) const CELL_RADIUS: f32 = 0.43;
/// How much of a picture's colour a fresh trail shows.
const TRAIL_TINT: f32 = 0.5;

/// The shape of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CellShape {
    /// Squares without gaps
    Square,
    /// Discs, where cells are more than three pixels wide
    Round,
}

/// The colours and the shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// The name on the command line.
    pub name: &'static str,
    /// A few words for people.
    pub description: &'static str,
    /// The shape of a cell.
    pub shape: CellShape,
    /// The background.
    pub dead: Rgb,
    /// From newborn to old.
    live: [Rgb; 3],
    /// A cell that has just died. If this is the background's colour, there are no trails.
    trail: Rgb,
    /// The first dying state of a Generations rule. The later ones fade through the trail's colour.
    dying: Rgb,
}

const fn round_theme(
    name: &'static str,
    description: &'static str,
    dead: u32,
    live: [u32; 3],
    [trail, dying]: [u32; 2],
) -> Theme {
    let live = [rgb(live[0]), rgb(live[1]), rgb(live[2])];
    Theme {
        name,
        description,
        shape: CellShape::Round,
        dead: rgb(dead),
        live,
        trail: rgb(trail),
        dying: rgb(dying),
    }
}

/// Every theme, the default first.
pub static THEMES: [Theme; 10] = [
    round_theme("aurora", "Teal and indigo", 0x0B0E14, [0xE6FFF8, 0x5EEAD4, 0x2DD4BF], [0x3D3EA8, 0x9D7BFF]),
    round_theme("ember", "Sparks and coals", 0x120A08, [0xFFF6D6, 0xFFC247, 0xFF8A2B], [0x9A2218, 0xF0452B]),
    round_theme("neon", "Pink and violet", 0x0D0718, [0xFFF0FB, 0xFF8AD8, 0xFF4FB8], [0x5328C4, 0x7D8CFF]),
    round_theme("glacier", "Ice on water", 0x06111F, [0xFFFFFF, 0xCDEBFF, 0x8FD0FF], [0x14569E, 0x2F8FFF]),
    round_theme(
        "phosphor",
        "An old terminal",
        0x030A05,
        [0xE2FFD9, 0x7CFF6B, 0x3DE85A],
        [0x0E6B2C, 0x1B9A40],
    ),
    // Yellow and orange against blue, after Okabe and Ito, and each stage darker than the last.
    round_theme(
        "beacon",
        "Colour-blind safe",
        0x000000,
        [0xFFFFFF, 0xF0E442, 0xE69F00],
        [0x004A7C, 0x56B4E9],
    ),
    round_theme("ink", "Ink on cream", 0xF7F1E3, [0x2748A8, 0x1B2A5C, 0x141A2E], [0xD9B98A, 0xC8702E]),
    round_theme("blossom", "Plum and rose", 0xFFF7F8, [0xD6246E, 0x8E1B5C, 0x4A1240], [0xF9B4CB, 0xF27BA5]),
    Theme { name: "paper", description: "Black on blue", ..Theme::flat(rgb(0x000000), rgb(0xCFDFFF)) },
    Theme { name: "mono", description: "White on black", ..Theme::flat(rgb(0xFFFFFF), rgb(0x000000)) },
];

impl Theme {
    /// Squares in two colours of the user's own.
    pub const fn flat(live: Rgb, dead: Rgb) -> Self {
        Self {
            name: "custom",
            description: "Your own colours",
            shape: CellShape::Square,
            dead,
            live: [live; 3],
            trail: dead,
            dying: [live[0].midpoint(dead[0]), live[1].midpoint(dead[1]), live[2].midpoint(dead[2])],
        }
    }

    /// The same colours on cells of another shape.
    pub fn with_shape(self, shape: CellShape) -> Self {
        Self { shape, ..self }
    }

    /// A dark or a light theme on this background.
    pub fn suiting(background: Rgb) -> Self {
        let wants_light = luma(background) >= 128;
        let theme = THEMES.iter().find(|theme| theme.is_light() == wants_light).unwrap_or(&THEMES[0]);
        Self { dead: background, ..*theme }
    }

    /// The theme of this name.
    pub fn find(name: &str) -> Option<&'static Theme> {
        THEMES.iter().find(|theme| names::is_same(theme.name, name))
    }

    /// The colour of a cell that has lived long.
    pub fn live_colour(&self) -> Rgb {
        self.live[2]
    }

    /// The colour of a cell that has just died.
    pub fn trail_colour(&self) -> Rgb {
        self.trail
    }

    /// Whether cells are darker than the background, so that a picture's light parts would come out dark.
    pub fn is_light(&self) -> bool {
        luma(self.live_colour()) < luma(self.dead)
    }

    /// Whether a cell's colour tells nothing of its past.
    pub fn is_flat(&self) -> bool {
        self.trail == self.dead
    }

    /// How much of its colour a round cell with a side of `pixels` gives to its corners. A large one would show the square.
    pub fn corner_fill(&self, pixels: f32) -> f32 {
        if self.is_flat() || self.is_light() { 0.0 } else { 0.12 * ((20.0 - pixels) / 10.0).clamp(0.0, 1.0) }
    }

    /// How round cells with a side of `pixels` are, from 0 to 1. Small discs would only look dim.
    pub fn roundness(&self, pixels: f32) -> f32 {
        if self.shape == CellShape::Round { ((pixels - 3.0) / 2.0).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// How far cells with a side of `pixels` are hexagons or triangles rather than squares, from 0 to 1.
    pub fn outline_strength(pixels: f32) -> f32 {
        (pixels - 2.0).clamp(0.0, 1.0)
    }

    /// How far cells with a side of `pixels` show their icons, from 0 to 1.
    pub fn icon_strength(pixels: f32) -> f32 {
        ((pixels - 5.0) / 2.0).clamp(0.0, 1.0)
    }

    /// The part of a hexagon or a triangle that is left free along its outline.
    pub fn outline_gap(&self) -> f32 {
        if self.shape == CellShape::Round { 0.045 } else { 0.0 }
    }

    /// The colours of ages and trails.
    pub fn cell_palette(&self) -> Palette {
        from_fn(|shade| match shade.checked_sub(NEWBORN.into()) {
            Some(age) => (gradient(&self.live, age as f32 / 127.0), 255),
            None if self.is_flat() => (self.dead, 0),
            None => (
                gradient(&[self.dead, self.trail], shade as f32 / 127.0),
                (shade as f32 * 2.0 * TRAIL_TINT) as u8,
            ),
        })
    }

    /// Whether the shades of a rule at a level are its states, rather than ages or densities.
    pub fn shows_states(rule: &Rule, level: u32) -> bool {
        rule.as_states().is_some() && level <= MAX_STATE_LEVEL
    }

    /// The colours of a rule's shades at a level. Dying states take the place of the trails.
    pub fn palette(&self, rule: &Rule, level: u32) -> Palette {
        if let Some(rule) = rule.as_states().filter(|_| Self::shows_states(rule, level)) {
            return self.state_palette(rule);
        } else if level > 0 {
            return self.density_palette(level);
        }
        let mut palette = self.cell_palette();
        if rule.states() > 2 {
            let middle = if self.is_flat() { mix(self.dead, self.dying, 160) } else { self.trail };
            let stops = [mix(self.dead, middle, 90), middle, self.dying];
            for shade in 1..NEWBORN {
                palette[usize::from(shade)] = (gradient(&stops, f32::from(shade) / 127.0), 24 + shade);
            }
        }
        palette
    }

    /// The colour of a cell in some state.
    pub fn state_colour(&self, rule: &Rule, state: u8) -> Rgb {
        let shade = match state {
            _ if rule.as_states().is_some() => state,
            1 => u8::MAX,
            _ => dying_shade(state, rule.states()),
        };
        let (colour, _) = self.palette(rule, 0)[usize::from(shade)];
        colour
    }

    /// The colours of brightnesses, from the background to a block that is full of cells.
    pub fn brightness_palette(&self) -> Palette {
        from_fn(|share| (gradient(&[self.dead, self.live[1]], share as f32 / 255.0), share as u8))
    }

    /// The colours of the densities of blocks at a level.
    fn density_palette(&self, level: u32) -> Palette {
        let ramp = self.brightness_palette();
        from_fn(|density| ramp[usize::from(brightness(density as u8, level))])
    }
}

/// The shade of a state that is not alive, under a rule with dying states.
pub(super) fn dying_shade(state: u8, states: u16) -> u8 {
    match usize::from(states).checked_sub(state.into()) {
        Some(left) if state > 1 => {
            (left * usize::from(NEWBORN - 1)).div_ceil(usize::from(states - 2).max(1)) as u8
        }
        _ => 0,
    }
}

/// How bright a block of a density looks. Life is seldom more than a third full, so the steps are widest
/// below that. The farther out the view, the more the faintest is lifted, so that a lone glider still shows.
pub(super) fn brightness(density: u8, level: u32) -> u8 {
    let faintest = (level.saturating_sub(1) as f32 * 0.15).min(0.5);
    let share = 1.0 - (1.0 - f32::from(density) / 255.0).powi(2);
    if density == 0 { 0 } else { (255.0 * (faintest + (1.0 - faintest) * share)).round() as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_themes_have_exactly_two_colours() {
        for (name, dead, live) in [("paper", [0xCF, 0xDF, 0xFF], [0; 3]), ("mono", [0; 3], [255; 3])] {
            let palette = Theme::find(name).unwrap().cell_palette().map(|(colour, _)| colour);
            assert_eq!(palette.split_at(NEWBORN.into()), (&[dead; 128][..], &[live; 128][..]));
        }
    }

    #[test]
    fn a_lone_cell_can_be_seen_from_any_distance() {
        for theme in &THEMES {
            for level in 1..8 {
                let lone = 255u32.div_ceil(1 << (2 * level)) as usize;
                let palette = theme.density_palette(level);
                assert!(
                    palette[0].0 == theme.dead && luma(palette[lone].0).abs_diff(luma(theme.dead)) >= 36,
                    "{}",
                    theme.name
                );
            }
        }
    }

    /// The matrices are those of Machado, Oliveira and Fernandes (2009) for full protanopia, deuteranopia and
    /// tritanopia, and 3 : 1 is the contrast that WCAG asks of graphics.
    #[test]
    fn beacon_separates_cells_from_trails_for_every_dichromat() {
        let eyes = [
            [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
            [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
            [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
        ];
        let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        for eye in eyes {
            let seen = Theme::find("beacon").unwrap().cell_palette().map(|(colour, _)| {
                let linear = colour.map(|channel| (f32::from(channel) / 255.0).powf(2.2));
                dot(eye.map(|row| dot(row, linear).clamp(0.0, 1.0)), [0.2126, 0.7152, 0.0722]) + 0.05
            });
            let (dead, live) = seen.split_at(NEWBORN.into());
            assert!(live.iter().all(|live| dead.iter().all(|dead| live / dead >= 3.0)), "{eye:?}");
        }
    }
}
