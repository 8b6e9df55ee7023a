//! Cropping the picture, by dragging on it or by typing.

use bevy_egui::egui::{
    Button, Color32, CursorIcon, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, emath::RectTransform, vec2,
};

use super::widgets::{self, muted};
use super::{Desk, style};
use crate::app::action::{Action, ValueAction};
use crate::life::Size;
use crate::seed::Crop;

/// How near, in points, a corner is taken hold of. A drag that spans less is a slip.
const GRIP: f32 = 8.0;

/// What a drag is doing, in the picture's pixels.
#[derive(Clone, Copy)]
enum Drag {
    /// Spanning a rectangle from this corner.
    From(Pos2),
    /// Moving one of this size, whose top-left corner lies so far from the pointer.
    Moving(Vec2, Vec2),
}

fn extent(size: Size) -> Vec2 {
    vec2(size.width() as f32, size.height() as f32)
}

/// The crop as text, and a way to drop it.
pub fn aside(ui: &mut Ui, desk: &mut Desk) {
    let (crop, picture) = (desk.picture.crop, desk.picture.chosen.picture.size());
    if crop.is_some() {
        let button = Button::new(muted(Action::Uncrop.info().icon)).frame_when_inactive(false);
        desk.wire(ui.add(button), Action::Uncrop);
    }
    let (shown, tooltip) =
        (crop.map(|crop| crop.to_string()).unwrap_or_default(), "The part that is used, as WxH+X+Y");
    match widgets::field(ui, "crop", shown, 156.0, tooltip, |edit| edit.hint_text("Drag below to crop")) {
        Some(text) if text.trim().is_empty() => desk.send(Action::Uncrop),
        typed => desk.submit(
            "Crop",
            typed.map(|text| text.parse::<Crop>()?.check_inside(picture).map(ValueAction::Crop)),
        ),
    }
}

/// Shows the crop over the picture at `place`. A drag makes one, moves it, or takes it by a corner.
pub fn handles(ui: &mut Ui, desk: &mut Desk, place: Rect) {
    let whole = Rect::from_min_size(Pos2::ZERO, extent(desk.picture.chosen.picture.size()));
    let (to_screen, to_picture) =
        (RectTransform::from_to(whole, place), RectTransform::from_to(place, whole));
    let crop = desk
        .picture
        .crop
        .map(|crop| Rect::from_min_size(Pos2::new(crop.left as f32, crop.top as f32), extent(crop.size)));
    let corners = |rect: Rect| [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let grab = |at: Pos2| {
        let corner = crop.map(corners).and_then(|all| {
            Some(all[(all.iter().position(|&corner| (to_screen * corner).distance(at) < GRIP)? + 2) % 4])
        });
        let at = whole.clamp(to_picture * at);
        match crop.filter(|crop| crop.contains(at) && *crop != whole) {
            Some(crop) if corner.is_none() => Drag::Moving(crop.size(), crop.min - at),
            _ => Drag::From(corner.unwrap_or(at)),
        }
    };

    let id = ui.id().with("crop");
    let response = ui.interact(place.expand(GRIP / 2.0), id, Sense::DRAG);
    if let Some(origin) = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()) {
        ui.data_mut(|data| data.insert_temp(id, grab(origin)));
    }
    let drag =
        ui.data(|data| data.get_temp::<Drag>(id)).filter(|_| response.dragged() || response.drag_stopped());
    if let Some((drag, at)) = drag.zip(response.interact_pointer_pos()) {
        let wanted = match drag {
            Drag::From(corner) => Rect::from_two_pos(corner, whole.clamp(to_picture * at)),
            Drag::Moving(size, offset) => {
                Rect::from_min_size((to_picture * at + offset).clamp(Pos2::ZERO, whole.max - size), size)
            }
        };
        let (min, size) = (wanted.min.round(), wanted.size().round().min(whole.max - wanted.min.round()));
        let wanted =
            Crop { left: min.x as u32, top: min.y as u32, size: Size::clamped(size.x as u32, size.y as u32) };
        let is_meant = matches!(drag, Drag::Moving(..))
            || (size * to_screen.scale()).min_elem() >= GRIP.min(place.size().min_elem() / 2.0);
        desk.change((is_meant && Some(wanted) != desk.picture.crop).then_some(ValueAction::Crop(wanted)));
    }
    if let Some(drag) = drag.or(response.hover_pos().map(grab)) {
        ui.ctx().set_cursor_icon(if matches!(drag, Drag::Moving(..)) {
            CursorIcon::Move
        } else {
            CursorIcon::Crosshair
        });
    }
    widgets::tip(response, "Drag to crop. A face needs it", &[]);

    let Some(crop) = crop.map(|crop| to_screen.transform_rect(crop)) else { return };
    let between = Rect::from_x_y_ranges(place.x_range(), crop.y_range());
    for outside in [
        place.with_max_y(crop.top()),
        place.with_min_y(crop.bottom()),
        between.with_max_x(crop.left()),
        between.with_min_x(crop.right()),
    ] {
        ui.painter().rect_filled(outside, 0, Color32::from_black_alpha(160));
    }
    ui.painter().rect_stroke(crop, 0, Stroke::new(1.0, style::colours().accent), StrokeKind::Middle);
    corners(crop)
        .into_iter()
        .for_each(|corner| _ = ui.painter().circle_filled(corner, 3.5, style::colours().accent));
}
