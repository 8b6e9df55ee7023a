//! The colour and the size of each cell of a frame.

use std::array::from_fn;

use super::noise::{ragged, smoothstep};
use super::{Composition, Layer, Look, ShadePlane};
use crate::life::{Rule, Viewport};
use crate::paint::Lattice;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::paint::theme::NEWBORN;

/// Where cells fade, the radius of one that has just died and of one that is gone, in 255ths of a live one's.
const FRESH_TRAIL_SIZE: f32 = 225.0;
pub(super) const SMALLEST_SIZE: u8 = 130;

/// The side of a cross-fade's patches as a share of the frame's, and the share of its time that one cell takes.
const CROSS_FADE_PATCH: f32 = 0.1;
const CROSS_FADE_PER_CELL: f32 = 0.22;

/// How cells take the colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TintStyle {
    /// As in the window.
    #[default]
    Plain,
    /// Newborn cells flash, and trails are bright and long.
    Bright,
    /// Only cells that have settled. Young ones and trails keep the theme's colours.
    Settled,
}

/// How the cells of one shade look.
#[derive(Clone, Copy)]
struct ShadeStyle {
    /// The theme's colour.
    own: Rgba,
    /// How far the picture's colour stands out from the background, in 256ths.
    tint_strength: u16,
    /// How far that replaces the theme's colour, in 256ths.
    tint_share: u16,
    /// How much of the background it hides.
    opacity: u8,
    size: u8,
}

/// The texels of a frame, row by row.
pub struct CellPlane {
    pub viewport: Viewport,
    pub colours: Vec<Rgba>,
    /// Each cell's radius, in 255ths of a full one.
    pub sizes: Vec<u8>,
    /// The shades of the first layer.
    pub shades: Vec<u8>,
}

fn in_256ths(share: f32) -> u16 {
    (256.0 * share).round() as u16
}

/// A share in 255ths as one in 256ths.
#[inline]
pub(super) fn widened(share: u8) -> u16 {
    u16::from(share) + u16::from(share >> 7)
}

fn shade_styles(look: &Look, rule: &Rule, level: u32) -> [ShadeStyle; 256] {
    let theme = &look.theme;
    let palette = theme.palette(rule, level);
    from_fn(|shade| {
        let (own, weight) = palette[shade];
        let plain = ShadeStyle {
            own: opaque(own),
            tint_strength: widened(weight),
            tint_share: 256,
            opacity: weight,
            size: 255,
        };
        if level > 0 || rule.as_states().is_some() {
            return plain;
        }
        if let Some(age) = shade.checked_sub(NEWBORN.into()) {
            let age = age as f32 / 127.0;
            let tint_share = match look.tint_style {
                TintStyle::Plain => 1.0,
                TintStyle::Bright => (0.8 + 0.8 * age).min(1.0),
                TintStyle::Settled => age.powi(2),
            };
            return ShadeStyle { tint_share: in_256ths(tint_share), ..plain };
        }
        let freshness = if weight == 0 { 0.0 } else { shade as f32 / 127.0 };
        let smallest = f32::from(SMALLEST_SIZE);
        let size =
            if look.fades { smallest + (FRESH_TRAIL_SIZE - smallest) * freshness.sqrt() } else { 255.0 };
        let trail = ShadeStyle { opacity: weight.saturating_mul(2), size: size as u8, ..plain };
        match look.tint_style {
            TintStyle::Plain => trail,
            TintStyle::Bright => ShadeStyle {
                tint_strength: in_256ths(0.62 * freshness.powf(0.7)),
                opacity: (255.0 * freshness.powf(0.7)) as u8,
                ..trail
            },
            TintStyle::Settled => ShadeStyle { tint_share: 0, ..trail },
        }
    })
}

impl CellPlane {
    /// The cells of a composition.
    pub fn new(composition: &Composition, viewport: Viewport, look: &Look, rule: &Rule) -> Self {
        let mut cells = Self::from_layers(&composition.layers, viewport, look, rule);
        if let Some(cross_fade) = &composition.cross_fade {
            cells.cross_fade(
                &Self::from_layers(&cross_fade.layers, viewport, look, rule),
                cross_fade.progress,
            );
        }
        cells
    }

    /// Some layers, mixed by their weights.
    fn from_layers(layers: &[Layer], viewport: Viewport, look: &Look, rule: &Rule) -> Self {
        let styles = shade_styles(look, rule, viewport.level);
        let mut mixed = Self { viewport, colours: Vec::new(), sizes: Vec::new(), shades: Vec::new() };
        let mut total_weight = 0.0;
        for layer in layers.iter().filter(|layer| layer.weight > 0.0) {
            total_weight += layer.weight;
            let plane = Self::from_shades(&layer.plane, viewport, &styles, look, Lattice::for_rule(rule));
            if mixed.colours.is_empty() {
                mixed = plane;
            } else {
                mixed.blend(&plane, in_256ths(layer.weight / total_weight));
            }
        }
        mixed
    }

    fn from_shades(
        plane: &ShadePlane,
        viewport: Viewport,
        styles: &[ShadeStyle; 256],
        look: &Look,
        lattice: Lattice,
    ) -> Self {
        let mut shades = vec![0; viewport.area()];
        plane.copy_into(&mut shades, &viewport);
        let style_of = |shade: &u8| &styles[usize::from(*shade)];
        let dead = opaque(look.theme.dead);
        let mut colours = match &plane.tint {
            None => Vec::from_iter(shades.iter().map(|shade| style_of(shade).own)),
            Some(tint) => {
                let mut colours = lattice.draw_with(&viewport, |view| tint.sample(view));
                for (colour, shade) in colours.iter_mut().zip(&shades) {
                    *colour = if *shade == 0 { dead } else { style_of(shade).tinted(*colour, dead) };
                }
                colours
            }
        };
        if look.is_transparent {
            for (colour, shade) in colours.iter_mut().zip(&shades) {
                *colour = without_background(*colour, dead, style_of(shade).opacity);
            }
        }
        Self { viewport, colours, sizes: shades.iter().map(|shade| style_of(shade).size).collect(), shades }
    }

    fn cross_fade(&mut self, other: &Self, progress: f32) {
        let Viewport { width, height, .. } = self.viewport;
        let patch = CROSS_FADE_PATCH * width.max(height) as f32;
        for (at, (colour, size)) in self.colours.iter_mut().zip(&mut self.sizes).enumerate() {
            // The noise is stretched, since it is seldom near 0 or 1.
            let delay = (2.0 * ragged((at % width) as f32, (at / width) as f32, patch) - 0.5).clamp(0.0, 1.0);
            let share =
                in_256ths(smoothstep((progress - delay * (1.0 - CROSS_FADE_PER_CELL)) / CROSS_FADE_PER_CELL));
            *colour = interpolate(*colour, other.colours[at], share);
            *size = interpolate([*size; 4], [other.sizes[at]; 4], share)[0];
        }
    }

    fn blend(&mut self, other: &Self, share: u16) {
        let blend_bytes = |own: &mut [u8], others: &[u8]| {
            for (byte, &other) in own.iter_mut().zip(others) {
                *byte = ((u16::from(*byte) * (256 - share) + u16::from(other) * share + 128) >> 8) as u8;
            }
        };
        blend_bytes(self.colours.as_flattened_mut(), other.colours.as_flattened());
        blend_bytes(&mut self.sizes, &other.sizes);
    }
}

impl ShadeStyle {
    #[inline]
    fn tinted(&self, [red, green, blue, alpha]: [u8; 4], dead: Rgba) -> Rgba {
        let tint = interpolate(dead, opaque([red, green, blue]), self.tint_strength);
        interpolate(self.own, tint, ((u32::from(widened(alpha)) * u32::from(self.tint_share)) >> 8) as u16)
    }
}

/// The colour of this opacity that looks like `colour` when it is laid over `background`.
fn without_background(colour: Rgba, background: Rgba, opacity: u8) -> Rgba {
    let showing_through = interpolate(background, [0; 4], widened(opacity));
    from_fn(|channel| colour[channel].saturating_sub(showing_through[channel]).min(opacity))
}
