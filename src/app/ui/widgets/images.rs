//! Pictures, as egui takes them.

use bevy_egui::egui::{ColorImage, Image, Rect, TextureHandle, Ui};

use crate::app::ui::style::ROUNDING;
use crate::export::PreviewFrame;

pub fn frame_image(frame: &PreviewFrame) -> ColorImage {
    ColorImage::from_rgb(frame.size, &frame.pixels)
}

/// Paints a texture as large as fits into `frame`, and returns where.
pub fn paint_fitted(ui: &Ui, texture: &TextureHandle, frame: Rect) -> Rect {
    let size = texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem();
    let rounding = if (frame.size() - size).max_elem() < 6.0 { ROUNDING } else { 0 };
    let place = Rect::from_center_size(frame.center(), size);
    Image::new(texture).corner_radius(rounding).paint_at(ui, place);
    place
}
