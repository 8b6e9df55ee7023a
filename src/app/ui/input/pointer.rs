//! The pointer on the canvas: strokes, pans and zooms.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::{InMut, MessageWriter, Res, ResMut};
use bevy_egui::egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Sense, TouchPhase, Ui};

use super::cursor;
use crate::app::action::Action;
use crate::app::camera::{CameraGesture, PixelRect, ViewCamera};
use crate::app::editor::{Editor, Stroke, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasPointer, Gesture, Panels};
use crate::life::Rect;

/// A finger that has moved less than this, in points, may yet become half of a pinch.
const TOUCH_SLOP: f32 = 10.0;

#[derive(SystemParam)]
pub struct CanvasMessages<'w> {
    actions: MessageWriter<'w, Action>,
    camera: MessageWriter<'w, CameraGesture>,
    strokes: MessageWriter<'w, Stroke>,
}

/// Follows every event, not only the last of the frame, so that a fast stroke keeps its corners.
pub fn handle_canvas_input(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    simulation: Res<Simulation>,
    editor: Res<Editor>,
    mut camera: ResMut<ViewCamera>,
    mut pointer: ResMut<CanvasPointer>,
    mut messages: CanvasMessages,
) {
    let rect = panels.canvas;
    ui.advance_cursor_after_rect(rect);
    let response = ui.interact(rect, cursor::canvas_id(), Sense::click_and_drag());
    let canvas = Canvas { ui, panels: &panels, tool: editor.tool };
    let min = canvas.to_pixels(rect.min).round();
    camera.canvas = PixelRect { min, max: canvas.to_pixels(rect.max).round().max(min) };
    camera.set_scale(ui.pixels_per_point().into());

    let hover = ui.input(|input| input.pointer.hover_pos()).filter(|&at| canvas.is_exposed_at(at));
    if let Some(pinch) = ui.input(|input| input.multi_touch()) {
        if pointer.gesture != Gesture::None || canvas.is_exposed_at(pinch.start_pos) {
            let about = canvas.to_pixels(pinch.center_pos);
            messages.camera.write(CameraGesture::Pan(canvas.to_pixels(pinch.translation_delta.to_pos2())));
            messages.camera.write(CameraGesture::Zoom { factor: pinch.zoom_delta.into(), about });
        }
        pointer.gesture = Gesture::None;
        messages.strokes.write(Stroke::End);
    } else {
        for event in ui.input(|input| input.events.clone()) {
            pointer.gesture = canvas.next_gesture(pointer.gesture, &event, &mut messages);
            if let Some((factor, at)) = zoom_factor(&event).zip(hover) {
                messages.camera.write(CameraGesture::Zoom { factor, about: canvas.to_pixels(at) });
            }
        }
    }

    let grid = simulation.status().topology.map_or(Rect::ALL, |grid| grid.rect());
    pointer.cell = hover.map(|at| camera.cell_at(canvas.to_pixels(at)));
    pointer.is_on_grid = pointer.cell.is_some_and(|[x, y]| grid.contains(x, y));
    for event in ui.input(|input| input.events.clone()) {
        if let Event::Touch { phase: TouchPhase::Start, pos, .. } = event {
            pointer.touched_cell = canvas.is_exposed_at(pos).then(|| camera.cell_at(canvas.to_pixels(pos)));
        }
    }
    if pointer.cell.is_some() && !ui.input(|input| input.any_touches()) {
        pointer.touched_cell = None;
    }
    if response.clicked_by(PointerButton::Primary) && !panels.is_covered && editor.tool == Tool::Inspect {
        messages.actions.write(Action::Follow);
    }
    if matches!(pointer.gesture, Gesture::Panning { .. }) {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    } else if editor.tool == Tool::Pan {
        response.on_hover_cursor(CursorIcon::Grab);
    }
}

struct Canvas<'a> {
    ui: &'a Ui,
    panels: &'a Panels,
    tool: Tool,
}

impl Canvas<'_> {
    fn to_pixels(&self, at: Pos2) -> DVec2 {
        DVec2::new(at.x.into(), at.y.into()) * f64::from(self.ui.pixels_per_point())
    }

    /// Whether a click here is for the cells, and not for something that lies over them.
    fn is_exposed_at(&self, at: Pos2) -> bool {
        !self.panels.is_covered
            && self.panels.canvas.contains(at)
            && self.ui.ctx().layer_id_at(at).is_none_or(|layer| layer == self.ui.layer_id())
    }

    fn next_gesture(&self, gesture: Gesture, event: &Event, messages: &mut CanvasMessages) -> Gesture {
        let stroke_to = |at| Stroke::To(self.to_pixels(at));
        match (gesture, event) {
            (Gesture::None, &Event::PointerButton { pos, button, pressed: true, .. })
                if self.is_exposed_at(pos) =>
            {
                if button != PointerButton::Primary || matches!(self.tool, Tool::Pan | Tool::Inspect) {
                    Gesture::Panning { button, last: pos }
                } else if self.ui.input(|input| input.any_touches()) {
                    Gesture::Touching { start: pos }
                } else {
                    messages.strokes.write(stroke_to(pos));
                    Gesture::Drawing
                }
            }
            (Gesture::Touching { start }, &Event::PointerMoved(to)) if start.distance(to) > TOUCH_SLOP => {
                messages.strokes.write_batch([stroke_to(start), stroke_to(to)]);
                Gesture::Drawing
            }
            (Gesture::Drawing, &Event::PointerMoved(to)) => {
                messages.strokes.write(stroke_to(to));
                gesture
            }
            (Gesture::Panning { button, last }, &Event::PointerMoved(to)) => {
                messages.camera.write(CameraGesture::Pan(self.to_pixels(to) - self.to_pixels(last)));
                Gesture::Panning { button, last: to }
            }
            (Gesture::Panning { button: held, .. }, &Event::PointerButton { button, pressed: false, .. })
                if held == button =>
            {
                Gesture::None
            }
            (
                Gesture::Touching { .. } | Gesture::Drawing,
                &Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. },
            ) => {
                messages.strokes.write_batch([stroke_to(pos), Stroke::End]);
                Gesture::None
            }
            // A touch that the system takes over is never lifted. A mouse that leaves the window is still held.
            (_, Event::WindowFocused(false) | Event::Touch { phase: TouchPhase::Cancel, .. }) => {
                messages.strokes.write(Stroke::End);
                Gesture::None
            }
            _ => gesture,
        }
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
