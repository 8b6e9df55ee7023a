//! The labels, arrows, polygons and captions of a LifeViewer script.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::{Compositor, FrameView, ScriptMoment};
use crate::formats::{Annotation, AnnotationKind, ViewerScript};
use crate::paint::Rgb;
use crate::paint::pixels::{Rgba, interpolate, opaque};
use crate::seed::FONT;

type Point = [f32; 2];

/// Smaller letters cannot be read, and text of more pixels is far larger than any frame.
const MIN_TEXT_HEIGHT: f32 = 3.0;
const MAX_TEXT_PIXELS: f32 = 3e7;
/// The height of a caption as a share of the frame's shorter side.
const CAPTION_HEIGHT: f32 = 0.04;

/// A frame's pixels.
struct Surface<'a> {
    pixels: &'a mut [Rgba],
    size: [usize; 2],
}

#[derive(Clone, Copy)]
struct Ink {
    colour: Rgb,
    opacity: f32,
}

impl Compositor {
    pub(super) fn draw_script(
        &self,
        pixels: &mut [Rgba],
        script: &ViewerScript,
        moment: &ScriptMoment,
        view: &FrameView,
    ) {
        let theme = &self.look.theme;
        let mut surface = Surface { pixels, size: self.size };
        let origin = script.origin.labels;
        let corner = view.cells_from(self.lattice.sheared_cell(origin));
        let zoom = view.zoom();
        let to_pixels = |point: [f64; 2]| {
            let drawn = self.lattice.drawn_offset(origin, point);
            [0, 1].map(|axis| ((drawn[axis] - corner[axis]) * zoom[axis]) as f32)
        };
        let middle = [0, 1].map(|axis| corner[axis] + self.size[axis] as f64 / 2.0 / zoom[axis]);
        let elapsed = script.elapsed(moment.generation);
        for annotation in &script.annotations {
            let opacity = annotation.opacity(view.cell_pixels() / self.reduction, elapsed, middle) as f32;
            if opacity <= 0.0 {
                continue;
            }
            let ink = Ink { colour: theme.annotation_colour(annotation.style.colour), opacity };
            let size = annotation.size(view.cell_pixels()) as f32;
            let points = Vec::from_iter(annotation.points(elapsed).map(to_pixels));
            match &annotation.kind {
                AnnotationKind::Label(text) => {
                    let text = Annotation::fill_in(text, moment.generation, moment.population);
                    surface.draw_text(
                        &text,
                        points[0],
                        size,
                        annotation.style.angle.to_radians() as f32,
                        ink,
                        theme.dead,
                    );
                }
                AnnotationKind::Arrow => {
                    let [left, right] = Annotation::barbs([points[0], points[1]], size);
                    surface.draw_lines(
                        &[[points[0], points[1]], [left, points[1]], [right, points[1]]],
                        size,
                        ink,
                    );
                }
                AnnotationKind::Line => surface.draw_lines(
                    &Vec::from_iter(points.windows(2).map(|ends| [ends[0], ends[1]])),
                    size,
                    ink,
                ),
                AnnotationKind::Area => surface.fill_polygon(&points, ink),
            }
        }
        if let Some(caption) = &moment.caption {
            let [width, height] = self.size.map(|side| side as f32);
            let size = CAPTION_HEIGHT * width.min(height);
            let middle = [width / 2.0, height - size * (1.5 + caption.lines().count() as f32 / 2.0)];
            let ink = Ink { colour: theme.annotation_colour(None), opacity: 1.0 };
            surface.draw_text(
                &Annotation::fill_in(caption, moment.generation, moment.population),
                middle,
                size,
                0.0,
                ink,
                theme.dead,
            );
        }
    }
}

impl Surface<'_> {
    /// Paints the pixels within `margin` of the rectangle around some points, each as far as it is covered.
    fn paint(&mut self, points: &[Point], margin: f32, ink: Ink, coverage: impl Fn(Point) -> f32) {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = points.iter().fold(f32::INFINITY, |least, point| least.min(point[axis]));
            let last = points.iter().fold(f32::NEG_INFINITY, |most, point| most.max(point[axis]));
            (first - margin) as usize..((last + margin + 1.0) as usize).min(self.size[axis])
        });
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let share = ink.opacity * coverage([x as f32 + 0.5, y as f32 + 0.5]).clamp(0.0, 1.0);
            let pixel = &mut self.pixels[y * self.size[0] + x];
            *pixel = interpolate(*pixel, opaque(ink.colour), (256.0 * share) as u16);
        }
    }

    fn draw_lines(&mut self, lines: &[[Point; 2]], width: f32, ink: Ink) {
        let radius = width.max(1.0) / 2.0;
        self.paint(lines.as_flattened(), radius + 1.0, ink, |point| {
            radius + 0.5
                - lines.iter().fold(f32::INFINITY, |least, &line| least.min(distance_to_line(point, line)))
        });
    }

    fn fill_polygon(&mut self, corners: &[Point], ink: Ink) {
        let edges =
            Vec::from_iter((0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]]));
        self.paint(corners, 1.0, ink, |point @ [x, y]| {
            let crosses = |&&[[x0, y0], [x1, y1]]: &&[Point; 2]| {
                (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
            };
            let distance =
                edges.iter().fold(f32::INFINITY, |least, &edge| least.min(distance_to_line(point, edge)));
            if edges.iter().filter(crosses).count() % 2 == 1 { 0.5 + distance } else { 0.5 - distance }
        });
    }

    /// Centred lines of text, with an outline in the background's colour that keeps them legible over cells.
    fn draw_text(&mut self, text: &str, middle: Point, height: f32, angle: f32, ink: Ink, outline: Rgb) {
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32;
        let lines = text.lines().count() as f32;
        let reach = height * longest.hypot(lines);
        let is_off_frame =
            (0..2).any(|axis| middle[axis] < -reach || middle[axis] > self.size[axis] as f32 + reach);
        if is_off_frame || height < MIN_TEXT_HEIGHT || height * height * longest * lines > MAX_TEXT_PIXELS {
            return;
        }
        let mask = TextMask::new(text, height);
        let (sin, cos) = angle.sin_cos();
        let half = mask.size.map(|side| side as f32 / 2.0);
        let coverage = |[x, y]: Point, [right, down]: Point| {
            let [dx, dy] = [x - middle[0] + right, y - middle[1] + down];
            mask.sample([half[0] + dx * cos + dy * sin, half[1] + dy * cos - dx * sin])
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[right, down]: Point| {
            let [dx, dy] = [right * half[0], down * half[1]];
            [middle[0] + dx * cos - dy * sin, middle[1] + dx * sin + dy * cos]
        });
        let width = (height / 14.0).max(1.0);
        let offsets = [[-width, -width], [width, -width], [width, width], [-width, width]];
        self.paint(&corners, width, Ink { colour: outline, ..ink }, |point| {
            offsets.iter().map(|&offset| coverage(point, offset)).sum()
        });
        self.paint(&corners, 0.0, ink, |point| coverage(point, [0.0; 2]));
    }
}

fn distance_to_line([x, y]: Point, [[x0, y0], [x1, y1]]: [Point; 2]) -> f32 {
    let [dx, dy] = [x1 - x0, y1 - y0];
    let along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy).max(f32::EPSILON)).clamp(0.0, 1.0);
    (x - x0 - along * dx).hypot(y - y0 - along * dy)
}

/// How much of each pixel some upright text covers.
struct TextMask {
    size: [usize; 2],
    coverage: Vec<u8>,
}

impl TextMask {
    fn new(text: &str, height: f32) -> Self {
        let font = FontRef::try_from_slice(FONT).expect("the font is sound");
        // The scale is that of a line, and `height` that of the letters' em.
        let font = font.as_scaled(height * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0));
        let width_of =
            |line: &str| line.chars().map(|character| font.h_advance(font.glyph_id(character))).sum::<f32>();
        let width = text.lines().map(width_of).fold(0.0, f32::max) + 2.0;
        let size = [width, font.height() * text.lines().count() as f32].map(|side| side.ceil() as usize);
        let mut coverage = vec![0u8; size[0] * size[1]];
        for (index, line) in text.lines().enumerate() {
            let mut pen = point((width - width_of(line)) / 2.0, font.ascent() + index as f32 * font.height());
            for character in line.chars() {
                let mut glyph = font.scaled_glyph(character);
                glyph.position = pen;
                pen.x += font.h_advance(glyph.id);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, share| {
                    let [x, y] = [corner.x + x as f32, corner.y + y as f32].map(|at| at as isize as usize);
                    if x < size[0] && y < size[1] {
                        let pixel = &mut coverage[y * size[0] + x];
                        *pixel = pixel.saturating_add((255.0 * share) as u8);
                    }
                });
            }
        }
        Self { size, coverage }
    }

    /// From 0 to 1, between the four nearest pixels.
    fn sample(&self, point: Point) -> f32 {
        let [x, y] = point.map(|at| at - 0.5);
        let at = |right: isize, down: isize| {
            let [x, y] = [x.floor() as isize + right, y.floor() as isize + down].map(|at| at as usize);
            if x < self.size[0] && y < self.size[1] {
                f32::from(self.coverage[y * self.size[0] + x]) / 255.0
            } else {
                0.0
            }
        };
        let between = |from: f32, to: f32, position: f32| from + (to - from) * position.rem_euclid(1.0);
        between(between(at(0, 0), at(1, 0), x), between(at(0, 1), at(1, 1), x), y)
    }
}
