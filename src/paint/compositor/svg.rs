//! A frame as SVG: a shape for each cell, grouped by colour. A unit of the drawing is a texel.

use std::collections::BTreeMap;

use super::{Composition, Compositor};
use crate::paint::pixels::{Rgba, unmultiplied, without_alpha};
use crate::paint::theme::CELL_RADIUS;
use crate::paint::{CellShape, Lattice, to_hex};

impl Compositor {
    /// The cells of a frame. Glow, icons, labels, the caption and a fading picture are left out.
    pub fn to_svg(&self, composition: &Composition) -> String {
        let cells = self.cell_plane(composition, 0);
        let viewport = cells.viewport;
        let background = self.look.background();
        let has_outlines = self.lattice != Lattice::Square && viewport.level == 0;
        let is_round = self.look.theme.shape == CellShape::Round && viewport.level == 0 && !has_outlines;
        let mut shapes = BTreeMap::<Rgba, String>::new();
        for (y, row) in cells.colours.chunks(viewport.width).enumerate() {
            let mut x = if self.is_staggered(&viewport, y) { 0.5 } else { 0.0 };
            for run in row.chunk_by(|left, right| left == right && !is_round && !has_outlines) {
                let length = run.len();
                if run[0] != background {
                    *shapes.entry(run[0]).or_default() += &if is_round {
                        format!(r#"<circle cx="{}" cy="{y}.5" r="{CELL_RADIUS}"/>"#, x + 0.5)
                    } else if has_outlines {
                        let outline = self.lattice.outline(viewport.left + x as i64, viewport.top + y as i64);
                        let corners = outline
                            .iter()
                            .map(|&[right, down]| format!("{} {:.3}", x + f64::from(right), y as f32 + down));
                        format!("M{}z", Vec::from_iter(corners).join("L"))
                    } else {
                        format!("M{x} {y}h{length}v1h-{length}z")
                    };
                }
                x += length as f64;
            }
        }

        let [width, height] = self.size;
        let [left, top] = composition.view.texels_from(&viewport);
        let [across, down] =
            [0, 1].map(|axis| self.size[axis] as f64 / composition.view.texel_pixels()[axis]);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {across} {down}" preserveAspectRatio="none">"#
        );
        if !self.look.is_transparent {
            svg += &format!(
                r#"{}<rect x="{left}" y="{top}" width="{across}" height="{down}" {}/>"#,
                '\n',
                fill(background)
            );
        }
        for (colour, shapes) in shapes {
            svg.push('\n');
            svg += &if is_round {
                format!("<g {}>{shapes}</g>", fill(colour))
            } else if has_outlines {
                format!(r#"<path {} d="{shapes}"/>"#, fill(colour))
            } else {
                format!(r#"<path {} shape-rendering="crispEdges" d="{shapes}"/>"#, fill(colour))
            };
        }
        svg + "\n</svg>\n"
    }
}

/// The attributes that give a shape this colour.
fn fill(colour: Rgba) -> String {
    let hex = to_hex(without_alpha(unmultiplied(colour)));
    match colour[3] {
        u8::MAX => format!(r#"fill="{hex}""#),
        alpha => format!(r#"fill="{hex}" fill-opacity="{:.3}""#, f32::from(alpha) / 255.0),
    }
}
