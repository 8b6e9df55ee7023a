//! The document's picture in the place of the preview, to crop it.

use std::sync::{Arc, Weak};

use bevy_egui::egui::{ColorImage, Label, Sense, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::action::{Action, ValueAction};
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{ROUNDING, colours};
use crate::app::ui::widgets::{self, muted};
use crate::life::Size;
use crate::seed::{Crop, Picture};
use crate::session::{Document, thumbnail};

const TEXTURE_SIZE: Size = Size::clamped(1200, 800);

#[derive(Default)]
pub struct CropEditor {
    /// The picture that has been handed to egui.
    shown: Option<(Weak<Picture>, TextureHandle)>,
}

impl CropEditor {
    /// The crop is locked to the `shape`, if there is one.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        document: &Document,
        shape: Option<Size>,
        is_open: &mut bool,
        sender: &mut Sender,
    ) {
        let picture = &document.picture.image.picture;
        let row_height = widgets::control_height(ui) + ui.spacing().item_spacing.y;
        let (frame, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), height - row_height), Sense::hover());
        ui.painter().rect_filled(frame, ROUNDING, colours().inset);
        let place = widgets::paint_fitted(ui, self.texture(ui, picture), frame.shrink(8.0));
        let crop = document.picture.crop.unwrap_or(Crop::whole(picture.size()));
        let shown = shape.map_or(crop, |shape| widgets::crop_to_shape(crop, shape));
        let dragged = widgets::crop_handles(ui, place, Some(shown), picture.size(), shape);
        sender.send_value(dragged.map(ValueAction::Crop));

        widgets::right_aligned_row(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            if widgets::primary_button(ui, "Done", 72.0).clicked() {
                sender.send_value((shown != crop).then_some(ValueAction::Crop(shown)));
                *is_open = false;
            }
            if ui.button(Action::Uncrop.info().label).clicked() {
                sender.send(Action::Uncrop);
                *is_open = false;
            }
            if ui.available_width() > 300.0 {
                ui.add(Label::new(muted("Drag the frame, or one of its corners").size(12.0)).truncate());
            }
        });
    }

    fn texture(&mut self, ui: &Ui, picture: &Arc<Picture>) -> &TextureHandle {
        self.shown.take_if(|(shown, _)| shown.as_ptr() != Arc::as_ptr(picture));
        let (_, texture) = self.shown.get_or_insert_with(|| {
            let pixels = thumbnail(picture.colours(), TEXTURE_SIZE);
            let size = [pixels.width() as usize, pixels.height() as usize];
            let image = ColorImage::from_rgba_unmultiplied(size, &pixels);
            (Arc::downgrade(picture), ui.ctx().load_texture("picture to crop", image, TextureOptions::LINEAR))
        });
        texture
    }
}
