//! The labels, arrows, polygons and captions of the scene's LifeViewer script.

use bevy::math::DVec2;
use bevy::prelude::{InMut, Res};
use bevy_egui::egui::emath::Rot2;
use bevy_egui::egui::epaint::TextShape;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Align, Align2, Area, Color32, Frame, Id, Label, Order, Painter, Pos2, Shape, Stroke, Ui, vec2,
};

use super::MAX_OVERHANG;
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::simulation::Simulation;
use crate::app::ui::state::Panels;
use crate::app::ui::style;
use crate::formats::{Annotation, AnnotationKind};
use crate::paint::Rgb;

/// Smaller letters cannot be read. Larger ones are scaled up from this size, in points.
const MIN_TEXT_HEIGHT: f32 = 4.0;
const MAX_FONT_SIZE: f32 = 96.0;

fn to_colour([red, green, blue]: Rgb, opacity: f32) -> Color32 {
    Color32::from_rgb(red, green, blue).gamma_multiply(opacity)
}

pub fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    appearance: Res<Appearance>,
) {
    let Some(script) = simulation.script().filter(|_| appearance.shows_labels) else { return };
    let status = simulation.status();
    let theme = appearance.theme.for_rule(&status.rule);
    let painter = ui.painter_at(panels.canvas);
    let origin = script.origin.labels;
    let overhang = DVec2::splat(MAX_OVERHANG * camera.scale);
    let to_screen = |point: [f64; 2]| {
        let pixel = camera
            .pixel_at_offset(origin, point)
            .clamp(camera.canvas.min - overhang, camera.canvas.max + overhang);
        Pos2::from((pixel / camera.scale).as_vec2().to_array())
    };
    let middle = (camera.canvas.center() - camera.pixel_at_offset(origin, [0.0; 2])) / camera.zoom();
    let zoom = camera.zoom() / camera.scale;
    let elapsed = script.elapsed(status.generation);
    for annotation in &script.annotations {
        let opacity = annotation.opacity(zoom, elapsed, middle.into()) as f32;
        if opacity <= 0.0 {
            continue;
        }
        let colour = to_colour(theme.annotation_colour(annotation.style.colour), opacity);
        let size = annotation.size(zoom) as f32;
        let stroke = Stroke::new(size.max(1.0), colour);
        let points = Vec::from_iter(annotation.points(elapsed).map(to_screen));
        match &annotation.kind {
            AnnotationKind::Label(text) => {
                let text = Annotation::fill_in(text, status.generation, status.population);
                let angle = annotation.style.angle.to_radians() as f32;
                paint_label(&painter, text, points[0], size, angle, [colour, to_colour(theme.dead, opacity)]);
            }
            AnnotationKind::Arrow => {
                let [left, right] =
                    Annotation::barbs([points[0].into(), points[1].into()], size).map(Pos2::from);
                painter.line(vec![left, points[1], right], stroke);
                painter.line(points, stroke);
            }
            AnnotationKind::Line => drop(painter.line(points, stroke)),
            AnnotationKind::Area => drop(painter.add(Shape::convex_polygon(points, colour, Stroke::NONE))),
        }
    }
    if let Some(caption) =
        simulation.script_time().and_then(|(script, seconds)| script.timeline.caption_at(seconds))
    {
        let area = Area::new(Id::new("caption"))
            .order(Order::Middle)
            .interactable(false)
            .pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(panels.canvas.center_bottom() - vec2(0.0, 56.0)).show(ui.ctx(), |ui| {
            ui.set_max_width((panels.canvas.width() - 48.0).max(60.0));
            let text = Annotation::fill_in(caption, status.generation, status.population);
            Frame::popup(ui.style()).show(ui, |ui| ui.add(Label::new(text).halign(Align::Center)));
        });
    }
}

/// Centred lines of text, with an outline that keeps them legible over cells.
fn paint_label(
    painter: &Painter,
    text: String,
    middle: Pos2,
    size: f32,
    angle: f32,
    [colour, outline]: [Color32; 2],
) {
    if size < MIN_TEXT_HEIGHT || !painter.clip_rect().expand(size * text.len() as f32).contains(middle) {
        return;
    }
    // Every size of letter takes room in egui's texture, so only a few are used, and scaled to fit.
    let font_size = ((4.0 * size.log2()).ceil() / 4.0).exp2().round().min(MAX_FONT_SIZE);
    let scale = size / font_size;
    let job = LayoutJob {
        halign: Align::Center,
        ..LayoutJob::simple(text, style::text(font_size), Color32::PLACEHOLDER, f32::INFINITY)
    };
    let galley = painter.layout_job(job);
    let top = middle - Rot2::from_angle(angle) * vec2(0.0, scale * galley.size().y / 2.0);
    let width = (size / 14.0).max(1.0);
    let offsets = [vec2(-width, -width), vec2(width, -width), vec2(width, width), vec2(-width, width)];
    for (offset, colour) in
        offsets.map(|offset| (offset, outline)).into_iter().chain([(vec2(0.0, 0.0), colour)])
    {
        let mut shape = Shape::from(TextShape::new(Pos2::ZERO, galley.clone(), colour).with_angle(angle));
        shape.scale(scale);
        shape.translate(top.to_vec2() + offset);
        painter.add(shape);
    }
}
