//! The picture section: previews, threshold, and where a picture comes from.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Align2, Button, Color32, ColorImage, Context, Image, Rect, RichText, Sense, TextureHandle,
    TextureOptions, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;

use super::style::{self, ACCENT, MUTED, RAISED, ROUNDING, TEXT, WELL};
use super::widgets::{self, muted};
use super::{Desk, bars};
use crate::app::command::{Change, Command};
use crate::app::picture::{Chosen, PREVIEWED, Preview};
use crate::seed::{Fit, Picture, SAMPLES};

const FITS: [(Option<Fit>, &str, &str); 4] = [
    (None, "Own size", "The grid takes the picture's size, at most 500 × 500"),
    (Some(Fit::Contain), "Contain", "All of the picture on this grid, with dead margins"),
    (Some(Fit::Cover), "Cover", "Fill this grid, and cut off what is over"),
    (Some(Fit::Stretch), "Stretch", "Fill this grid, out of proportion"),
];

/// The pictures that have been handed to egui.
#[derive(Default)]
pub struct Textures {
    of: Option<Arc<Preview>>,
    preview: Vec<TextureHandle>,
    samples: Vec<TextureHandle>,
}

impl Textures {
    fn follow(&mut self, ctx: &Context, preview: &Arc<Preview>) {
        if self.of.replace(preview.clone()).is_some_and(|last| Arc::ptr_eq(&last, preview)) {
            return;
        }
        let frames = preview.frames.iter().map(|densities| {
            let pixels = densities
                .iter()
                .map(|&density| WELL.lerp_to_gamma(ACCENT, (f32::from(density) / 255.0).sqrt()));
            let image = ColorImage::new([preview.viewport.width, preview.viewport.height], pixels.collect());
            ctx.load_texture("preview", image, TextureOptions::LINEAR)
        });
        self.preview = [thumbnail(ctx, &preview.picture)].into_iter().chain(frames).collect();
    }
}

fn thumbnail(ctx: &Context, picture: &Picture) -> TextureHandle {
    let pixels = picture.thumbnail();
    let image =
        ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
    ctx.load_texture("picture", image, TextureOptions::LINEAR)
}

/// Paints a texture as large as fits into `frame`.
fn paint(ui: &Ui, texture: &TextureHandle, frame: Rect) {
    let size = texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem();
    let rounding = if (frame.size() - size).max_elem() < 6.0 { ROUNDING } else { 0 };
    Image::new(texture).corner_radius(rounding).paint_at(ui, Rect::from_center_size(frame.center(), size));
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, desk, "Seed from a picture", fit, |ui, desk| {
        previews(ui, desk);
        let level = desk.picture.threshold.level;
        let tip = ("The grey, from 0 to 255, at which cells begin to live", &[][..]);
        let moved = widgets::slider(ui, ("Threshold", level.to_string()), level.into(), 0..=255, tip);
        desk.change(moved.map(|level| Change::Threshold(level as u8)));
        buttons(ui, desk);
    });
}

fn fit(ui: &mut Ui, desk: &mut Desk) {
    let current = desk.picture.fit;
    let name = FITS.iter().find(|(fit, ..)| *fit == current).map_or("", |(_, name, _)| name);
    let opener = widgets::dropdown(ui, muted(name).size(12.0), Color32::TRANSPARENT);
    widgets::menu(&widgets::tip(opener, "How the picture meets the grid", &[]), 140.0, |ui| {
        for (fit, name, tooltip) in FITS {
            if widgets::choice(ui, name, "", fit == current, tooltip) {
                desk.change(Change::Fit(fit));
            }
        }
    });
}

fn previews(ui: &mut Ui, desk: &mut Desk) {
    if let Some(preview) = &desk.picture.preview {
        desk.state.previews.follow(ui.ctx(), preview);
    }
    let Chosen { name, credit, picture } = &desk.picture.chosen;
    let size = format!("{} × {} pixels", picture.size().width(), picture.size().height());
    let first = ("Picture".to_owned(), format!("{name}\n{}", credit.unwrap_or(&size)));
    let later =
        PREVIEWED.map(|generation| (format!("Generation {generation}"), "What Seed would give".to_owned()));
    let width = ((ui.available_width() - 16.0) / 3.0).floor();
    ui.horizontal(|ui| {
        for (index, (caption, tooltip)) in [first].into_iter().chain(later).enumerate() {
            let (rect, response) =
                ui.allocate_exact_size(vec2(width, width.min(112.0) + 20.0), Sense::hover());
            let frame = rect.with_max_y(rect.bottom() - 20.0);
            ui.painter().rect_filled(frame, ROUNDING, WELL);
            if let Some(texture) = desk.state.previews.preview.get(index) {
                paint(ui, texture, frame);
            }
            ui.painter().text(
                frame.center_bottom() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                caption,
                style::text(11.0),
                MUTED,
            );
            widgets::tip(response, &tooltip, &[]);
        }
    });
}

fn buttons(ui: &mut Ui, desk: &mut Desk) {
    let (height, rest) = (widgets::height(ui), ui.available_width() - 16.0);
    ui.horizontal(|ui| {
        let choose = Button::new((RichText::new(icon::IMAGE).size(15.0), "Choose…")).gap(6.0);
        let opener = ui.add_sized(vec2((rest * 0.4).round(), height), choose);
        widgets::menu(
            &widgets::tip(opener, "Choose a picture, or drop one on the window", &[]),
            288.0,
            |ui| sources(ui, desk),
        );
        let invert = Button::new(Command::Invert.about().label).selected(desk.picture.threshold.invert);
        desk.wire(ui.add_sized(vec2((rest * 0.3).round(), height), invert), Command::Invert);
        desk.wire(
            widgets::primary(ui, Command::SeedPicture.about().label, ui.available_width()),
            Command::SeedPicture,
        );
    });
}

fn sources(ui: &mut Ui, desk: &mut Desk) {
    bars::menu_item(ui, desk, Command::ChoosePicture);
    bars::menu_item(ui, desk, Command::OpenTyped);
    ui.separator();
    if desk.state.previews.samples.is_empty() {
        desk.state.previews.samples =
            SAMPLES.iter().map(|sample| thumbnail(ui.ctx(), &Chosen::sample(sample).picture)).collect();
    }
    for (index, sample) in SAMPLES.iter().enumerate() {
        let (rect, response) =
            widgets::control(ui, vec2(ui.available_width(), 52.0), Sense::click(), sample.name);
        if response.hovered() {
            ui.painter().rect_filled(rect, ROUNDING, RAISED);
        }
        paint(
            ui,
            &desk.state.previews.samples[index],
            Rect::from_min_size(rect.min + vec2(4.0, 4.0), Vec2::splat(44.0)),
        );
        let text = egui::pos2(rect.left() + 58.0, rect.center().y);
        ui.painter().text(text, Align2::LEFT_BOTTOM, sample.name, style::text(13.0), TEXT);
        ui.painter().text(text + vec2(0.0, 3.0), Align2::LEFT_TOP, sample.credit, style::text(11.0), MUTED);
        if widgets::tip(response, "Start from this sample", &[]).clicked() {
            desk.change(Change::Sample(sample));
            ui.close();
        }
    }
}
