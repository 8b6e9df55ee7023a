//! Shows where the keyboard's focus is, and keeps that in view, whatever the control.

use bevy::prelude::{InMut, Local};
use bevy_egui::egui::accesskit::{Action, ActionRequest, TreeId};
use bevy_egui::egui::{Context, Event, Id, Response, Stroke, StrokeKind, Ui};

use super::cursor;
use crate::app::ui::style::{ROUNDING, colours};

/// After the focus or the window has changed, the layout takes so many passes to follow.
const SETTLING_PASSES: u32 = 4;

fn focused_control(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(|memory| memory.focused())?)
}

/// What had the focus in the last pass, and in how high a window.
#[derive(Default)]
pub struct LastFocus {
    id: Option<Id>,
    window_height: f32,
    passes_left: u32,
}

/// Scrolls to a control that has just got the focus, or that a phone's keyboard has just covered.
/// It must run before the controls are shown.
pub fn scroll_into_view(InMut(ui): InMut<Ui>, mut last: Local<LastFocus>) {
    let control = focused_control(ui.ctx());
    let id = control.as_ref().map(|control| control.id);
    let window_height = ui.ctx().viewport_rect().height();
    if id != last.id || window_height != last.window_height {
        *last = LastFocus { id, window_height, passes_left: SETTLING_PASSES };
    }
    let Some(control) = control.filter(|_| last.passes_left > 0) else { return };
    last.passes_left -= 1;
    ui.ctx().request_repaint();
    if !control.interact_rect.expand(0.5).contains_rect(control.rect) {
        // Only a screen reader's request reaches the scroll area around any control.
        let request = ActionRequest {
            action: Action::ScrollIntoView,
            target_tree: TreeId::ROOT,
            target_node: control.id.accesskit_id(),
            data: None,
        };
        ui.input_mut(|input| input.events.push(Event::AccessKitActionRequest(request)));
    }
}

/// It must run after the controls are shown. The canvas has its cursor instead.
pub fn paint_ring(InMut(ui): InMut<Ui>) {
    let Some(control) = focused_control(ui.ctx()) else { return };
    if control.id == cursor::canvas_id() || !control.interact_rect.is_positive() {
        return;
    }
    let window = ui.ctx().viewport_rect().shrink(2.0);
    let ring = control.interact_rect.expand(1.0).intersect(window);
    let width = if ui.ctx().text_edit_focused() { 1.0 } else { 2.0 };
    let stroke = Stroke::new(width, colours().accent);
    ui.ctx().layer_painter(control.layer_id).rect_stroke(ring, ROUNDING + 1, stroke, StrokeKind::Outside);
}
