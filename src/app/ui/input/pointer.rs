//! The pointer on the canvas: strokes, pans and zooms.

use bevy::math::DVec2;
use bevy_egui::egui::{
    self, Align2, CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Sense, StrokeKind, Ui,
};

use super::{Desk, inspect, overlay, style};
use crate::app::action::Action;
use crate::app::camera::{CameraGesture, PixelRect};
use crate::app::editor::{Stroke, Tool};
use crate::life::Rect;

/// A finger that has moved less than this, in points, may yet become half of a pinch.
const SLOP: f32 = 10.0;

/// What a button that went down on the canvas is doing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Gesture {
    #[default]
    None,
    Touching(Pos2),
    Stroking,
    Panning(PointerButton, Pos2),
}

/// Takes the canvas's input. Every event is followed, not only the last of the frame, so a fast stroke keeps
/// its corners. While `covered`, a click only closes what is open.
pub fn canvas(ui: &mut Ui, rect: egui::Rect, covered: bool, desk: &mut Desk) {
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    let scale = f64::from(ui.ctx().pixels_per_point());
    let pixel = |at: Pos2| DVec2::new(at.x.into(), at.y.into()) * scale;
    desk.viewer.canvas =
        PixelRect { min: pixel(rect.min).round(), max: pixel(rect.max.max(rect.min)).round() };
    desk.viewer.set_scale(scale);

    let is_free = |at: Pos2| {
        !covered && rect.contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    };
    let (events, pinch, touch, hover) = ui.input(|input| {
        (input.events.clone(), input.multi_touch(), input.any_touches(), input.pointer.hover_pos())
    });
    let (mut gesture, hover) = (desk.state.gesture, hover.filter(|&at| is_free(at)));
    if let Some(pinch) = pinch {
        if gesture != Gesture::None || is_free(pinch.start_pos) {
            desk.moves.write(CameraGesture::Pan(pixel(pinch.translation_delta.to_pos2())));
            desk.moves.write(CameraGesture::Zoom {
                factor: pinch.zoom_delta.into(),
                about: pixel(pinch.center_pos),
            });
        }
        gesture = Gesture::None;
        desk.strokes.write(Stroke::End);
    }
    for event in events.iter().filter(|_| pinch.is_none()) {
        let mut stroke = |points: &[Pos2]| {
            desk.strokes.write_batch(points.iter().map(|&at| Stroke::To(pixel(at)))).count()
        };
        gesture = match (gesture, event) {
            (Gesture::None, &Event::PointerButton { pos, button, pressed: true, .. }) if is_free(pos) => {
                match button {
                    PointerButton::Primary if matches!(desk.editor.tool, Tool::Pan | Tool::Inspect) => {
                        Gesture::Panning(button, pos)
                    }
                    PointerButton::Primary if touch => Gesture::Touching(pos),
                    PointerButton::Primary => {
                        stroke(&[pos]);
                        Gesture::Stroking
                    }
                    _ => Gesture::Panning(button, pos),
                }
            }
            (Gesture::Touching(from), &Event::PointerMoved(to)) if from.distance(to) > SLOP => {
                stroke(&[from, to]);
                Gesture::Stroking
            }
            (Gesture::Stroking, &Event::PointerMoved(to)) => {
                stroke(&[to]);
                gesture
            }
            (Gesture::Panning(button, from), &Event::PointerMoved(to)) => {
                desk.moves.write(CameraGesture::Pan(pixel(to) - pixel(from)));
                Gesture::Panning(button, to)
            }
            (Gesture::Panning(held, _), &Event::PointerButton { button, pressed: false, .. })
                if held == button =>
            {
                Gesture::None
            }
            (
                Gesture::Touching(_) | Gesture::Stroking,
                &Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. },
            ) => {
                stroke(&[pos]);
                desk.strokes.write(Stroke::End);
                Gesture::None
            }
            (_, Event::WindowFocused(false)) => {
                desk.strokes.write(Stroke::End);
                Gesture::None
            }
            _ => gesture,
        };
        if let Some((factor, at)) = zoom_factor(event).zip(hover) {
            desk.moves.write(CameraGesture::Zoom { factor, about: pixel(at) });
        }
    }
    desk.state.gesture = gesture;

    let grid = desk.grid.status.topology.map_or(Rect::ALL, |grid| grid.rect());
    let hovered = hover.map(|at| desk.viewer.cell_at(pixel(at)));
    desk.state.hovered = hovered.filter(|&[x, y]| grid.contains(x, y));
    inspect::show(ui, rect, desk);
    overlay::show(ui, rect, hovered, desk);
    if response.clicked() && !covered && desk.editor.tool == Tool::Inspect {
        desk.send(Action::Follow);
    }
    match gesture {
        Gesture::Panning(..) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
        _ if desk.editor.tool == Tool::Pan => drop(response.on_hover_cursor(CursorIcon::Grab)),
        _ => {}
    }
    if desk.files.hovering {
        invite_drop(ui, rect);
    }
}

fn zoom_factor(event: &Event) -> Option<f64> {
    match *event {
        Event::Zoom(factor) => Some(factor.into()),
        // Three notches double the size.
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
            Some(f64::from(delta.y / 150.0).exp2())
        }
        Event::MouseWheel { delta, .. } => Some((f64::from(delta.y) / 3.0).exp2()),
        _ => None,
    }
}

fn invite_drop(ui: &Ui, canvas: egui::Rect) {
    let (wash, outline) =
        (style::colours().well.gamma_multiply(0.8), egui::Stroke::new(2.0, style::colours().accent));
    ui.painter().rect(canvas.shrink(8.0), 12, wash, outline, StrokeKind::Inside);
    ui.painter().text(
        canvas.center(),
        Align2::CENTER_CENTER,
        "Drop a picture or a pattern",
        style::strong(18.0),
        style::colours().accent,
    );
}
