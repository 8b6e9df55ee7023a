//! One frame of a comparison: its panes, their labels and the plot of the populations.

use std::sync::Arc;

use super::layout::{ComparisonCamera, ComparisonLayout, PixelBox};
use crate::analysis::Comparison;
use crate::life::{Topology, Universe, Viewport};
use crate::numbers::{pluralise, with_commas};
use crate::paint::{
    Canvas, Composition, Compositor, FrameView, Glow, Lattice, Layer, Look, Painter, RasterImage, Rgb, Rgba,
    ShadePlane, Theme, TintStyle, mix, opaque, series_colour,
};

/// The colour of a cell that lives in only one of two universes, on a dark and on a light background.
const DIFFERENCE_ON_DARK: Rgb = [0xFF, 0x5C, 0x5C];
const DIFFERENCE_ON_LIGHT: Rgb = [0xDC, 0x26, 0x26];
/// How much of the text's colour the background around the panes has, and a frame's line, in 255ths.
const SURROUND_SHARE: u8 = 14;
const OUTLINE_SHARE: u8 = 70;

/// Takes frame after frame of one comparison, and keeps the ages and trails of its cells.
#[derive(Default)]
pub struct ComparisonPainter {
    painters: Vec<Painter>,
}

/// How a comparison is drawn.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct ComparisonView {
    pub layout: ComparisonLayout,
    pub camera: ComparisonCamera,
    pub theme: Theme,
    pub glow: Glow,
    /// The generation at the plot's right end, unless the run has gone further.
    pub plot_end: u128,
}

/// A frame that has yet to be drawn.
pub struct ComparisonFrame {
    view: ComparisonView,
    panes: Vec<Pane>,
    sampled: Vec<u128>,
}

struct Pane {
    /// The cells, and over them any that differ.
    layers: Vec<(Compositor, Composition)>,
    /// The corners of the grid, in pixels of the pane.
    grid: Option<[[f64; 2]; 2]>,
    label: String,
    populations: Vec<u128>,
}

impl ComparisonPainter {
    /// The present generation.
    pub fn paint(&mut self, comparison: &Comparison, view: &ComparisonView) -> ComparisonFrame {
        self.painters.resize_with(comparison.universes.len(), Painter::default);
        let size = view.layout.panes[0].size;
        let frame_view = view.layout.view(view.camera);
        let original = &comparison.universes[0];
        let first_flipped = comparison.universes.iter().find(|compared| compared.is_flipped);
        let mut panes = Vec::new();
        for (index, (compared, painter)) in comparison.universes.iter().zip(&mut self.painters).enumerate() {
            let universe = &compared.universe;
            let layer =
                |theme: Theme, is_transparent: bool, shades_in: &mut dyn FnMut(Viewport) -> Vec<u8>| {
                    let glow = if is_transparent { Glow::OFF } else { view.glow };
                    let look = Look {
                        theme,
                        tint_style: TintStyle::Plain,
                        fades: false,
                        glow,
                        is_transparent,
                        picture_fade: None,
                        script: None,
                    };
                    let viewport = frame_view.viewport(size, look.margin());
                    let plane = ShadePlane { viewport, shades: shades_in(viewport), tint: None };
                    (Compositor::new(size, 1.0, look, universe), composition(frame_view, plane))
                };
            let theme = view.theme.for_rule(universe.rule());
            let mut layers = vec![layer(theme, false, &mut |viewport| {
                painter.paint(universe, viewport, &theme).shades.to_vec()
            })];
            let other = if index == 0 { first_flipped } else { compared.is_flipped.then_some(original) };
            if let Some(other) = other {
                let marks = Theme::flat(difference_colour(&theme), theme.dead).with_shape(theme.shape);
                layers.push(layer(marks, true, &mut |viewport| {
                    differing_texels(universe, &other.universe, &viewport)
                }));
            }
            let is_square = Lattice::for_rule(universe.rule()) == Lattice::Square;
            let grid = Topology::finite_rect(universe.topology()).filter(|_| is_square).map(|grid| {
                [[grid.left, grid.top], [grid.right + 1, grid.bottom + 1]]
                    .map(|cell| frame_view.pixel_of(cell))
            });
            panes.push(Pane {
                layers,
                grid,
                label: compared.label.clone(),
                populations: compared.populations.clone(),
            });
        }
        ComparisonFrame { view: view.clone(), panes, sampled: comparison.sampled.clone() }
    }
}

fn composition(view: FrameView, plane: ShadePlane) -> Composition {
    let layers = vec![Layer { plane: Arc::new(plane), weight: 1.0 }];
    Composition { view, layers, cross_fade: None, fade_progress: None, caption: None, script_moment: None }
}

fn difference_colour(theme: &Theme) -> Rgb {
    if theme.is_light() { DIFFERENCE_ON_LIGHT } else { DIFFERENCE_ON_DARK }
}

/// The shades of the texels that have cells in one universe, and not the same in the other.
fn differing_texels(universe: &Universe, other: &Universe, viewport: &Viewport) -> Vec<u8> {
    let [own, others] = [universe, other].map(|universe| {
        let mut texels = Vec::new();
        Lattice::for_rule(universe.rule()).draw(universe, viewport, &mut texels);
        texels
    });
    let alive = if Theme::shows_states(universe.rule(), viewport.level) { 1 } else { u8::MAX };
    own.into_iter().zip(others).map(|(own, other)| if own != 0 && own != other { alive } else { 0 }).collect()
}

impl ComparisonFrame {
    /// Colours that stand for those of any frame in a theme.
    pub(super) fn sample_colours(comparison: &Comparison, theme: &Theme) -> Vec<Rgb> {
        let mut colours = Vec::new();
        let mut strokes = vec![Canvas::ink(theme), difference_colour(theme)];
        for (index, compared) in comparison.universes.iter().enumerate() {
            let rule = compared.universe.rule();
            let palette = theme.for_rule(rule).palette(rule, 0).map(|(colour, _)| colour);
            colours.extend(
                palette
                    .into_iter()
                    .flat_map(|colour| [80, 170, 255].map(|share| mix(theme.dead, colour, share))),
            );
            strokes.push(series_colour(index, theme.is_light()));
        }
        colours.extend(
            strokes
                .into_iter()
                .flat_map(|stroke| (0..=u8::MAX).map(move |share| mix(theme.dead, stroke, share))),
        );
        colours.extend([surround_colour(theme); 256]);
        colours
    }

    /// Its pixels.
    pub fn to_image(&self) -> RasterImage {
        let ComparisonView { layout, theme, .. } = &self.view;
        let [width, height] = layout.size;
        let mut pixels = vec![opaque(surround_colour(theme)); width * height];
        for (pane, place) in self.panes.iter().zip(&layout.panes) {
            let rows = pixels.chunks_mut(width).skip(place.corner[1]);
            for (row, drawn) in rows.zip(pane.draw(place.size, theme).chunks(place.size[0])) {
                row[place.corner[0]..][..drawn.len()].copy_from_slice(drawn);
            }
        }
        let mut canvas = Canvas { pixels: &mut pixels, size: layout.size };
        for (index, (pane, &place)) in self.panes.iter().zip(&layout.panes).enumerate() {
            self.draw_heading(&mut canvas, pane, place, series_colour(index, theme.is_light()));
        }
        self.draw_plot(&mut canvas);
        RasterImage { width, height, bytes: pixels.into_flattened() }
    }

    fn draw_heading(&self, canvas: &mut Canvas, pane: &Pane, place: PixelBox, colour: Rgb) {
        let height = self.view.layout.text_height;
        let [left, top] = place.corner.map(|at| at as f32);
        let middle = top - 0.85 * height;
        let dot = [left + 0.3 * height, middle];
        canvas.line(dot, dot, 0.28 * height, colour, 1.0);
        let room = place.size[0] as f32 - height;
        let mut label = pane.label.clone();
        while Canvas::text_width(&label, height) > room && label.chars().count() > 1 {
            label = label.chars().take(label.chars().count() - 2).chain(['…']).collect();
        }
        canvas.text(&label, [left + height, middle], height, Canvas::ink(&self.view.theme));
        let population = pluralise(pane.populations.last().copied().unwrap_or(0), "cell");
        let start = room - Canvas::text_width(&population, height);
        if start > Canvas::text_width(&label, height) + height {
            canvas.text(&population, [left + height + start, middle], height, colour);
        }
    }

    fn draw_plot(&self, canvas: &mut Canvas) {
        let ComparisonView { layout, theme, plot_end, .. } = &self.view;
        let text_height = layout.text_height;
        let [left, top] = layout.plot.corner.map(|at| at as f32);
        let [width, height] = layout.plot.size.map(|side| side as f32);
        let [Some(&first), Some(&now)] = [self.sampled.first(), self.sampled.last()] else { return };
        // The first steps of a soup would flatten all the rest.
        let later =
            self.panes.iter().flat_map(|pane| &pane.populations[pane.populations.len().min(40) / 10..]);
        let highest = later.copied().max().unwrap_or(0).max(1);
        let muted = mix(theme.dead, Canvas::ink(theme), 170);
        let heading = top + 0.4 * text_height;
        canvas.text(
            &format!("Population, to {}", with_commas(highest)),
            [left, heading],
            0.85 * text_height,
            muted,
        );
        let generation = format!("Generation {}", with_commas(now));
        let generation_left = left + width - Canvas::text_width(&generation, 0.85 * text_height);
        canvas.text(&generation, [generation_left, heading], 0.85 * text_height, muted);

        let bottom = top + height;
        canvas.line(
            [left, bottom],
            [left + width, bottom],
            0.5,
            mix(theme.dead, Canvas::ink(theme), OUTLINE_SHARE),
            1.0,
        );
        let span = (now.max(*plot_end) - first).max(1) as f32;
        let rise = (height - 1.3 * text_height).max(1.0);
        // The original comes last, so that it shows where all agree.
        for (index, pane) in self.panes.iter().enumerate().rev() {
            let points = Vec::from_iter(self.sampled.iter().zip(&pane.populations).map(
                |(&generation, &population)| {
                    [
                        left + width * (generation - first) as f32 / span,
                        bottom - rise * (population as f32 / highest as f32).min(1.0),
                    ]
                },
            ));
            for pair in points.windows(2) {
                canvas.line(
                    pair[0],
                    pair[1],
                    (text_height / 26.0).max(0.5),
                    series_colour(index, theme.is_light()),
                    1.0,
                );
            }
        }
    }
}

fn surround_colour(theme: &Theme) -> Rgb {
    mix(theme.dead, Canvas::ink(theme), SURROUND_SHARE)
}

impl Pane {
    fn draw(&self, size: [usize; 2], theme: &Theme) -> Vec<Rgba> {
        let mut images =
            self.layers.iter().map(|(compositor, composition)| compositor.compose(composition).bytes);
        let mut pixels = images.next().unwrap_or_default().as_chunks().0.to_vec();
        for image in images {
            for (pixel, over) in
                pixels.iter_mut().zip(image.as_chunks::<4>().0).filter(|(_, over)| over[3] > 0)
            {
                let showing = u16::from(u8::MAX - over[3]);
                *pixel = std::array::from_fn(|channel| {
                    over[channel].saturating_add((u16::from(pixel[channel]) * showing / 255) as u8)
                });
                pixel[3] = u8::MAX;
            }
        }
        if let Some(corners) = self.grid {
            let [[left, top], [right, bottom]] = corners
                .map(|corner| [0, 1].map(|axis| corner[axis].clamp(-2.0, size[axis] as f64 + 2.0) as f32));
            let outline = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
            let mut canvas = Canvas { pixels: &mut pixels, size };
            for side in outline.windows(2) {
                canvas.line(side[0], side[1], 0.5, mix(theme.dead, Canvas::ink(theme), OUTLINE_SHARE), 1.0);
            }
        }
        pixels
    }
}
