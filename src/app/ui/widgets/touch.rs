//! Decides what a finger's drag is for. One that begins upwards or downwards scrolls, whatever it begins on.

use bevy_egui::egui::{Context, Event, Id, PointerState, Pos2, ScrollArea, TouchPhase, Ui};

/// A finger that has moved less than this, in points, has not yet shown its direction.
const SLOP: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Swipe {
    /// No finger is down.
    #[default]
    None,
    Undecided {
        start: Pos2,
    },
    Scrolling {
        start: Pos2,
    },
    /// It has begun sideways, or was a tap.
    ForControl,
}

fn swipe_id() -> Id {
    Id::new("swipe")
}

fn swipe(ctx: &Context) -> Swipe {
    ctx.data(|data| data.get_temp(swipe_id())).unwrap_or_default()
}

/// Follows the finger. It must run before the controls are shown.
pub fn follow_finger(ctx: &Context) {
    let mut swipe = swipe(ctx);
    let mut is_cancelled = false;
    ctx.input(|input| {
        if !input.pointer.any_down() && !input.pointer.any_released() {
            swipe = Swipe::None;
        }
        for event in &input.events {
            match *event {
                Event::Touch { phase: TouchPhase::Cancel, .. } => is_cancelled = true,
                Event::Touch { phase, pos, .. } => swipe = swipe.after(phase, pos),
                Event::PointerButton { pressed: true, .. } if !has_touch_event(&input.events) => {
                    swipe = Swipe::None
                }
                _ => {}
            }
        }
    });
    // A touch that the system takes over is never lifted, and egui would go on with its drag at the next one.
    if is_cancelled {
        swipe = Swipe::None;
        ctx.input_mut(|input| input.pointer = PointerState::default());
        ctx.stop_dragging();
    }
    ctx.data_mut(|data| data.insert_temp(swipe_id(), swipe));
}

fn has_touch_event(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Touch { .. }))
}

impl Swipe {
    fn after(self, phase: TouchPhase, at: Pos2) -> Self {
        if phase == TouchPhase::Start {
            return Self::Undecided { start: at };
        }
        let Self::Undecided { start } = self else { return self };
        let moved = (at - start).abs();
        if moved.length() < SLOP {
            if phase == TouchPhase::End { Self::ForControl } else { self }
        } else if moved.y > moved.x {
            Self::Scrolling { start }
        } else {
            Self::ForControl
        }
    }
}

/// Whether a control that is being dragged may act on that. With a mouse it always may.
pub fn is_drag_for_control(ctx: &Context) -> bool {
    matches!(swipe(ctx), Swipe::None | Swipe::ForControl)
}

/// Shows a vertical scroll area, which takes a scrolling finger away from the controls in it.
pub fn scrolled(ui: &mut Ui, area: ScrollArea, content: impl FnOnce(&mut Ui)) {
    let output = area.show(ui, content);
    if let Swipe::Scrolling { start } = swipe(ui.ctx())
        && output.inner_rect.contains(start)
        && ui.ctx().layer_id_at(start) == Some(ui.layer_id())
        && ui.input(|input| input.pointer.any_down())
    {
        // egui's id for the background of the area.
        let background = output.id.with("area");
        if ui.ctx().dragged_id() != Some(background) {
            ui.ctx().set_dragged_id(background);
        }
    }
}
