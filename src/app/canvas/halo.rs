//! The texture that makes cells glow.

use crate::life::Viewport;
use crate::paint::{Frame, Glow, Rgba, mix, opaque, without_alpha};

/// A viewport with the texels around it whose glow reaches into it.
pub fn with_margin(viewport: Viewport, glow: Glow) -> Viewport {
    let Some(cells) = viewport.cells().filter(|_| glow != Glow::OFF) else { return viewport };
    let margin = (Glow::REACH as i64).saturating_mul(1 << viewport.level.min(62));
    Viewport::covering(cells.expanded(margin), viewport.level)
}

/// `tint` is the picture's colour under each texel, or empty. Texels have the colours that `cells.wgsl` gives them.
pub fn of_frame(frame: &Frame, tint: &[[u8; 4]], glow: Glow) -> Vec<Rgba> {
    let (background, _) = frame.palette[0];
    let colour_of = |(at, &shade): (usize, &u8)| {
        let (own, tint_weight) = frame.palette[usize::from(shade)];
        opaque(match tint.get(at) {
            Some(&under) => mix(own, mix(background, without_alpha(under), tint_weight), under[3]),
            None => own,
        })
    };
    let colours = Vec::from_iter(frame.shades.iter().enumerate().map(colour_of));
    glow.halo(&colours, frame.viewport.width, opaque(background))
}
