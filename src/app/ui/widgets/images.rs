//! Pictures, as egui takes them.

use bevy_egui::egui::{ColorImage, Image, Rect, Response, Spinner, TextureHandle, Ui, Vec2};

use crate::app::ui::style::{ROUNDING, colours};
use crate::export::PreviewFrame;

/// An answer that comes sooner than this, in seconds, is not worth a spinner.
const SPINNER_DELAY: f64 = 0.25;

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

/// Dims a widget under a spinner, once this has been called for it in every pass for a moment.
pub fn paint_delayed_spinner(ui: &Ui, widget: &Response) {
    let id = widget.id.with("waiting");
    let now = ui.input(|input| input.time);
    let pass = ui.ctx().cumulative_pass_nr();
    let last = ui.data(|data| data.get_temp::<(f64, u64)>(id));
    let since = last.filter(|&(_, last_pass)| last_pass + 1 >= pass).map_or(now, |(since, _)| since);
    ui.data_mut(|data| data.insert_temp(id, (since, pass)));
    if now - since > SPINNER_DELAY {
        ui.painter().rect_filled(widget.rect, ROUNDING, colours().panel.gamma_multiply(0.7));
        Spinner::new()
            .color(colours().muted)
            .paint_at(ui, Rect::from_center_size(widget.rect.center(), Vec2::splat(16.0)));
    }
}
