//! Cropping a picture by dragging on it.

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::emath::RectTransform;
use bevy_egui::egui::{
    Color32, CursorIcon, Event, EventFilter, Key, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};

use super::{ResponseExt, is_drag_for_control};
use crate::app::ui::style::colours;
use crate::life::Size;
use crate::seed::Crop;

/// How near, in points, a corner is taken hold of. A drag that spans less is a slip.
const GRAB_DISTANCE: f32 = 8.0;
/// The share of the picture that an arrow moves the crop by.
const KEY_STEP: f32 = 0.025;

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

/// The largest crop of a shape that lies in the middle of another.
pub fn crop_to_shape(crop: Crop, shape: Size) -> Crop {
    let size = shape.scaled_to_fit(crop.size);
    let spare_width = crop.size.width() - size.width();
    let spare_height = crop.size.height() - size.height();
    // Rounding alone is no reason to move it.
    if spare_width.max(spare_height) <= 2 {
        return crop;
    }
    Crop { left: crop.left + spare_width / 2, top: crop.top + spare_height / 2, size }
}

/// Shows the crop over the picture at `place`. A drag makes one, moves it, or takes it by a corner.
/// Returns the crop that it was dragged to, which has the `shape` if there is one.
pub fn crop_handles(
    ui: &mut Ui,
    place: Rect,
    crop: Option<Crop>,
    picture: Size,
    shape: Option<Size>,
) -> Option<Crop> {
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
    let response = ui.interact(place.expand(GRAB_DISTANCE / 2.0), id, Sense::drag());
    if response.drag_started()
        && let Some(origin) = ui.input(|input| input.pointer.press_origin())
    {
        ui.data_mut(|data| data.insert_temp(id, drag_from(origin)));
    }
    let drag = ui
        .data(|data| data.get_temp::<Drag>(id))
        .filter(|_| (response.dragged() || response.drag_stopped()) && is_drag_for_control(ui.ctx()));
    let mut dragged_to = None;
    if let Some((drag, pointer)) = drag.zip(response.interact_pointer_pos()) {
        let wanted = drag.crop_at(to_picture * pointer, whole, shape);
        let side_on_screen = (to_vec2(wanted.size) * to_screen.scale()).min_elem();
        let is_slip = matches!(drag, Drag::Resizing { .. })
            && side_on_screen < GRAB_DISTANCE.min(place.size().min_elem() / 2.0);
        if !is_slip && Some(wanted) != crop {
            dragged_to = Some(wanted);
        }
    }
    match drag.or(response.hover_pos().map(drag_from)) {
        Some(Drag::Moving { .. }) => ui.ctx().set_cursor_icon(CursorIcon::Move),
        Some(Drag::Resizing { .. }) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
        None => {}
    }
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        dragged_to = dragged_to.or(crop_by_keys(ui, cropped.unwrap_or(whole), whole, shape));
    }
    let value = crop.map_or("The whole picture".to_owned(), |crop| crop.to_string());
    let response = response.with_role(Role::Application).named("Drag to crop").with_value(&value);
    response.tooltip("Drag to crop; a face needs it. The arrows move the crop, and with Shift its corner");
    if let Some(cropped) = cropped {
        paint_crop(ui, place, to_screen.transform_rect(cropped));
    }
    dragged_to
}

/// The crop that an arrow has led to.
fn crop_by_keys(ui: &Ui, crop: Rect, whole: Rect, shape: Option<Size>) -> Option<Crop> {
    let (direction, resizes) = ui.input(|input| {
        input.events.iter().find_map(|event| {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
            let direction = match key {
                Key::ArrowLeft => Vec2::LEFT,
                Key::ArrowRight => Vec2::RIGHT,
                Key::ArrowUp => Vec2::UP,
                Key::ArrowDown => Vec2::DOWN,
                _ => return None,
            };
            Some((direction, modifiers.shift))
        })
    })?;
    let step = (whole.size() * KEY_STEP).ceil();
    if !resizes {
        let drag = Drag::Moving { size: crop.size(), offset: Vec2::ZERO };
        return Some(drag.crop_at(crop.min + direction * step, whole, shape));
    }
    // With a shape, both sides must change for either to.
    let growth = if shape.is_some() { Vec2::splat(direction.x + direction.y) } else { direction };
    let corner = (crop.max + growth * step).max(crop.min + step);
    Some(Drag::Resizing { fixed_corner: crop.min }.crop_at(corner, whole, shape))
}

impl Drag {
    fn crop_at(self, pointer: Pos2, whole: Rect, shape: Option<Size>) -> Crop {
        let rect = match self {
            Self::Resizing { fixed_corner } => match shape {
                Some(shape) => rect_in_shape(fixed_corner, pointer, to_vec2(shape), whole),
                None => Rect::from_two_pos(fixed_corner, whole.clamp(pointer)),
            },
            Self::Moving { size, offset } => {
                Rect::from_min_size((pointer + offset).clamp(Pos2::ZERO, whole.max - size), size)
            }
        };
        let min = rect.min.round();
        let size = rect.size().round().min(whole.max - min);
        Crop { left: min.x as u32, top: min.y as u32, size: Size::clamped(size.x as u32, size.y as u32) }
    }
}

/// The rectangle of a shape that reaches from a corner to the pointer, as far as there is room in `whole`.
fn rect_in_shape(corner: Pos2, pointer: Pos2, shape: Vec2, whole: Rect) -> Rect {
    let direction = vec2((pointer.x - corner.x).signum(), (pointer.y - corner.y).signum());
    let room = (whole.clamp(corner + direction * whole.size()) - corner).abs();
    let scale = ((pointer - corner).abs() / shape).max_elem().min((room / shape).min_elem());
    Rect::from_two_pos(corner, corner + direction * shape * scale)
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
