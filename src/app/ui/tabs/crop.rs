//! Cropping the picture, by dragging on it or by typing.

use bevy_egui::egui::emath::RectTransform;
use bevy_egui::egui::{
    Color32, CursorIcon, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::app::action::{Action, ValueAction};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::colours;
use crate::app::ui::widgets::{Field, ResponseExt};
use crate::life::Size;
use crate::seed::Crop;

/// How near, in points, a corner is taken hold of. A drag that spans less is a slip.
const GRAB_DISTANCE: f32 = 8.0;

/// What a drag is doing, in the picture's pixels.
#[derive(Clone, Copy)]
enum Drag {
    Resizing {
        fixed_corner: Pos2,
    },
    Moving {
        size: Vec2,
        /// From the pointer to the top-left corner.
        offset: Vec2,
    },
}

fn to_vec2(size: Size) -> Vec2 {
    vec2(size.width() as f32, size.height() as f32)
}

fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// The crop as text, and a button to drop it.
pub fn show_field(ui: &mut Ui, crop: Option<Crop>, picture: Size, sender: &mut Sender) {
    if crop.is_some() {
        sender.heading_button(ui, Action::Uncrop, Action::Uncrop.info().icon);
    }
    let text = crop.map(|crop| crop.to_string()).unwrap_or_default();
    let field =
        Field::new("Crop", text, 156.0, "The part that is used, as WxH+X+Y").hint("Drag below to crop");
    let Some(text) = field.show(ui) else { return };
    if text.trim().is_empty() {
        sender.send(Action::Uncrop);
    } else {
        let crop = text.parse::<Crop>().and_then(|crop| crop.check_inside(picture));
        sender.send_typed("Crop", Some(crop.map(ValueAction::Crop)));
    }
}

/// Shows the crop over the picture at `place`. A drag makes one, moves it, or takes it by a corner.
pub fn show_handles(ui: &mut Ui, place: Rect, crop: Option<Crop>, picture: Size, sender: &mut Sender) {
    let whole = Rect::from_min_size(Pos2::ZERO, to_vec2(picture));
    let to_screen = RectTransform::from_to(whole, place);
    let to_picture = to_screen.inverse();
    let cropped =
        crop.map(|crop| Rect::from_min_size(pos2(crop.left as f32, crop.top as f32), to_vec2(crop.size)));
    let drag_from = |pointer: Pos2| {
        let at = whole.clamp(to_picture * pointer);
        let Some(cropped) = cropped else { return Drag::Resizing { fixed_corner: at } };
        let corners = corners(cropped);
        match corners.iter().position(|&corner| (to_screen * corner).distance(pointer) < GRAB_DISTANCE) {
            Some(grabbed) => Drag::Resizing { fixed_corner: corners[(grabbed + 2) % 4] },
            None if cropped.contains(at) && cropped != whole => {
                Drag::Moving { size: cropped.size(), offset: cropped.min - at }
            }
            None => Drag::Resizing { fixed_corner: at },
        }
    };

    let id = ui.id().with("crop");
    let response = ui.interact(place.expand(GRAB_DISTANCE / 2.0), id, Sense::DRAG);
    if response.drag_started()
        && let Some(origin) = ui.input(|input| input.pointer.press_origin())
    {
        ui.data_mut(|data| data.insert_temp(id, drag_from(origin)));
    }
    let drag =
        ui.data(|data| data.get_temp::<Drag>(id)).filter(|_| response.dragged() || response.drag_stopped());
    if let Some((drag, pointer)) = drag.zip(response.interact_pointer_pos()) {
        let wanted = drag.crop_at(to_picture * pointer, whole);
        let side_on_screen = (to_vec2(wanted.size) * to_screen.scale()).min_elem();
        let is_slip = matches!(drag, Drag::Resizing { .. })
            && side_on_screen < GRAB_DISTANCE.min(place.size().min_elem() / 2.0);
        if !is_slip && Some(wanted) != crop {
            sender.send_value(ValueAction::Crop(wanted));
        }
    }
    match drag.or(response.hover_pos().map(drag_from)) {
        Some(Drag::Moving { .. }) => ui.ctx().set_cursor_icon(CursorIcon::Move),
        Some(Drag::Resizing { .. }) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
        None => {}
    }
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Drag to crop"));
    response.tooltip("Drag to crop. A face needs it");
    if let Some(cropped) = cropped {
        paint_crop(ui, place, to_screen.transform_rect(cropped));
    }
}

impl Drag {
    fn crop_at(self, pointer: Pos2, whole: Rect) -> Crop {
        let rect = match self {
            Self::Resizing { fixed_corner } => Rect::from_two_pos(fixed_corner, whole.clamp(pointer)),
            Self::Moving { size, offset } => {
                Rect::from_min_size((pointer + offset).clamp(Pos2::ZERO, whole.max - size), size)
            }
        };
        let min = rect.min.round();
        let size = rect.size().round().min(whole.max - min);
        Crop { left: min.x as u32, top: min.y as u32, size: Size::clamped(size.x as u32, size.y as u32) }
    }
}

/// Dims what is cut off, and marks the corners.
fn paint_crop(ui: &Ui, picture: Rect, crop: Rect) {
    let beside = Rect::from_x_y_ranges(picture.x_range(), crop.y_range());
    for outside in [
        picture.with_max_y(crop.top()),
        picture.with_min_y(crop.bottom()),
        beside.with_max_x(crop.left()),
        beside.with_min_x(crop.right()),
    ] {
        ui.painter().rect_filled(outside, 0, Color32::from_black_alpha(160));
    }
    ui.painter().rect_stroke(crop, 0, Stroke::new(1.0, colours().accent), StrokeKind::Middle);
    for corner in corners(crop) {
        ui.painter().circle_filled(corner, 3.5, colours().accent);
    }
}
