//! The colours of cells.

use std::array::from_fn;

/// A colour in sRGB.
pub type Rgb = [u8; 3];
/// The colour of each shade in a frame.
pub type Palette = [Rgb; 256];

/// Shades from here up are live cells, from newborn to old. Those below are trails, which fade to 0.
pub(super) const NEWBORN: u8 = 128;

/// A look for the cells.
#[derive(Debug, PartialEq, Eq)]
pub struct Theme {
    /// The name on the command line.
    pub name: &'static str,
    /// A line for people.
    pub description: &'static str,
    /// Cells are round and glow a little, where they are large enough for that.
    pub soft: bool,
    /// Where nothing has been.
    pub dead: Rgb,
    /// From newborn to old.
    live: &'static [Rgb],
    /// From long dead to just died; empty for no trails.
    trail: &'static [Rgb],
}

const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

/// Every theme, the default first.
pub static THEMES: [Theme; 3] = [
    Theme {
        name: "aurora",
        description: "White ages to teal, with indigo trails",
        soft: true,
        dead: rgb(0x0B0E14),
        live: &[rgb(0xE6FFF8), rgb(0x99F6E4), rgb(0x5EEAD4), rgb(0x2DD4BF), rgb(0x1FBBA8)],
        trail: &[rgb(0x0B0E14), rgb(0x171A3C), rgb(0x222664), rgb(0x2D3187), rgb(0x3D3EA8)],
    },
    Theme {
        name: "paper",
        description: "Black squares on pale blue",
        soft: false,
        dead: rgb(0xCFDFFF),
        live: &[rgb(0x000000)],
        trail: &[],
    },
    Theme {
        name: "mono",
        description: "White squares on black",
        soft: false,
        dead: rgb(0x000000),
        live: &[rgb(0xFFFFFF)],
        trail: &[],
    },
];

impl Theme {
    /// The theme of this name.
    pub fn named(name: &str) -> Option<&'static Theme> {
        THEMES.iter().find(|theme| theme.name.eq_ignore_ascii_case(name))
    }

    /// The colours of ages and trails.
    pub fn cell_palette(&self) -> Palette {
        from_fn(|shade| match shade.checked_sub(NEWBORN.into()) {
            Some(age) => along(self.live, age as f32 / 127.0),
            None if self.trail.is_empty() => self.dead,
            None => along(self.trail, shade as f32 / 127.0),
        })
    }

    /// The colours of densities. The faintest stands well clear of the ground, so that a lone glider shows
    /// from any distance, and the steps are widest at the low densities where Life mostly is.
    pub fn density_palette(&self) -> Palette {
        let ramp = [self.dead, along(self.live, 0.75), along(self.live, 0.25)];
        let ramp = if self.live.len() > 1 { &ramp[..] } else { &ramp[..2] };
        let faintest = 0.58 / (ramp.len() - 1) as f32;
        from_fn(|density| match density {
            0 => self.dead,
            _ => along(ramp, faintest + (1.0 - faintest) * ((density - 1) as f32 / 254.0).powf(0.75)),
        })
    }
}

/// The colour at `share` of the way through evenly spaced `stops`.
fn along(stops: &[Rgb], share: f32) -> Rgb {
    let at = share * (stops.len() - 1) as f32;
    let (from, to) = (stops[at as usize], stops[(at as usize + 1).min(stops.len() - 1)]);
    from_fn(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * at.fract()).round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_themes_have_exactly_two_colours() {
        for (name, dead, live) in [("paper", [0xCF, 0xDF, 0xFF], [0; 3]), ("mono", [0; 3], [255; 3])] {
            let palette = Theme::named(name).unwrap().cell_palette();
            assert_eq!(palette.split_at(NEWBORN.into()), (&[dead; 128][..], &[live; 128][..]));
        }
    }

    #[test]
    fn the_faintest_density_can_be_seen() {
        for theme in &THEMES {
            let [empty, faintest, ..] = theme.density_palette();
            assert!(empty == theme.dead && empty[1].abs_diff(faintest[1]) >= 80, "{}", theme.name);
        }
    }
}
