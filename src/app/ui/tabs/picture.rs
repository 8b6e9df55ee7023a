//! Seeding from a picture: in short in the World tab, and in full in the Picture tab.

use std::sync::Arc;

use bevy_egui::egui::{
    Align2, Button, Color32, ColorImage, Context, Image, Rect, RichText, Sense, TextureHandle,
    TextureOptions, Ui, Vec2, pos2, vec2,
};
use egui_phosphor::regular as icon;
use image::RgbaImage;

use super::style::{self, ROUNDING, colours};
use super::widgets::{self, muted};
use super::{Desk, Tab, bars, crop};
use crate::app::action::{Action, ValueAction};
use crate::app::picture::SourceImage;
use crate::app::preview::{PREVIEW_GENERATIONS, RenderedPreview, thumbnail};
use crate::life::Size;
use crate::seed::{Fit, Method, SAMPLE_PICTURES};

const FITS: [(Option<Fit>, &str, &str); 4] = [
    (None, "Own size", "The grid takes the picture's size: at most 500 × 500, or 1008 × 1008 for a mosaic"),
    (Some(Fit::Contain), "Contain", "All of the picture on this grid, with dead margins"),
    (Some(Fit::Cover), "Cover", "Fill this grid, and cut off what is over"),
    (Some(Fit::Stretch), "Stretch", "Fill this grid, out of proportion"),
];

const METHODS: [(Method, &str, &str); 6] = [
    (
        Method::Threshold,
        "Threshold",
        "Alive where it is light. Solid areas die at once, and their outlines grow",
    ),
    (Method::Auto, "Auto", "A threshold that is chosen to suit the picture"),
    (Method::Dither, "Dither", "Evenly spread cells: the sharpest start, which dissolves fast"),
    (Method::Grain, "Grain", "Random cells, denser where it is light: the picture lasts longest"),
    (Method::Edges, "Edges", "The picture's outlines"),
    (Method::Mosaic, "Mosaic", "Still lifes: the picture stands until you draw on it or send gliders in"),
];

/// The pictures that have been handed to egui.
#[derive(Default)]
pub struct Textures {
    of: Option<Arc<RenderedPreview>>,
    picture: Option<TextureHandle>,
    frames: Vec<TextureHandle>,
    samples: Vec<TextureHandle>,
}

impl Textures {
    fn follow(&mut self, ctx: &Context, preview: &Arc<RenderedPreview>) {
        let last = self.of.replace(preview.clone());
        if last.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.thumbnail, &preview.thumbnail)) {
            self.picture = Some(texture(ctx, &preview.thumbnail));
        }
        if last.is_none_or(|last| !Arc::ptr_eq(&last, preview)) {
            let images = preview.frames.iter().map(|rush| ColorImage::from_rgb(rush.size, &rush.pixels));
            self.frames =
                images.map(|image| ctx.load_texture("preview", image, TextureOptions::LINEAR)).collect();
        }
    }
}

fn texture(ctx: &Context, pixels: &RgbaImage) -> TextureHandle {
    let image =
        ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
    ctx.load_texture("picture", image, TextureOptions::LINEAR)
}

/// Paints a texture as large as fits into `frame`, and returns where.
pub fn paint(ui: &Ui, texture: &TextureHandle, frame: Rect) -> Rect {
    let size = texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem();
    let rounding = if (frame.size() - size).max_elem() < 6.0 { ROUNDING } else { 0 };
    let place = Rect::from_center_size(frame.center(), size);
    Image::new(texture).corner_radius(rounding).paint_at(ui, place);
    place
}

/// The section in the World tab.
pub fn show_short(ui: &mut Ui, desk: &mut Desk) {
    let method = |ui: &mut Ui, desk: &mut Desk| {
        let chosen =
            widgets::picker(ui, desk.picture.method, &METHODS, "How the picture becomes cells", true);
        desk.change(chosen.map(ValueAction::Method));
    };
    widgets::section(ui, desk, "Seed from a picture", method, |ui, desk| {
        previews(ui, desk, true);
        level(ui, desk);
        buttons(ui, desk);
    });
}

/// The Picture tab.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, desk, "Picture", crop::aside, |ui, desk| {
        let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 164.0), Sense::hover());
        ui.painter().rect_filled(frame, ROUNDING, colours().well);
        if let Some(place) =
            desk.state.previews.picture.as_ref().map(|picture| paint(ui, picture, frame.shrink(4.0)))
        {
            crop::handles(ui, desk, place);
        }
        words(ui, desk);
    });
    let fit = |ui: &mut Ui, desk: &mut Desk| {
        let chosen = widgets::picker(ui, desk.picture.fit, &FITS, "How the picture meets the grid", true);
        desk.change(chosen.map(ValueAction::Fit));
    };
    widgets::section(ui, desk, "Cells", fit, |ui, desk| {
        let chosen = widgets::choices(ui, desk.picture.method, METHODS);
        desk.change(chosen.map(ValueAction::Method));
        previews(ui, desk, false);
        level(ui, desk);
        bars::switch(ui, desk, Action::PictureColours);
        buttons(ui, desk);
        gliders(ui, desk);
    });
}

fn words(ui: &mut Ui, desk: &mut Desk) {
    let SourceImage { name, is_text, .. } = &desk.picture.chosen;
    let (shown, tooltip) =
        (if *is_text { name.clone() } else { String::new() }, "Start from a picture of some words");
    let typed = widgets::field(ui, "words", shown, ui.available_width(), tooltip, |edit| {
        edit.prefix(muted(format!("{}  ", icon::TEXT_T))).hint_text("Or type some words")
    });
    desk.change(typed.filter(|words| !words.trim().is_empty()).map(ValueAction::Text));
}

/// The generations, and before them the picture if it is not shown already.
fn previews(ui: &mut Ui, desk: &mut Desk, with_picture: bool) {
    if let Some(preview) = &desk.previewer.preview {
        desk.state.previews.follow(ui.ctx(), preview);
    }
    let (SourceImage { name, credit, picture, .. }, textures) = (&desk.picture.chosen, &desk.state.previews);
    let size = format!("{} × {} pixels", picture.size().width(), picture.size().height());
    let about = format!("{name}\n{}\nClick to crop it, and for more", credit.unwrap_or(&size));
    let first = with_picture.then(|| (textures.picture.clone(), "Picture".to_owned(), about));
    let later = (0..).zip(PREVIEW_GENERATIONS).map(|(index, generation)| {
        (
            textures.frames.get(index).cloned(),
            format!("Generation {generation}"),
            "What Seed would give".to_owned(),
        )
    });
    let all = Vec::from_iter(first.into_iter().chain(later));
    let width = ((ui.available_width() + 8.0) / all.len() as f32 - 8.0).floor();
    ui.horizontal(|ui| {
        for (texture, caption, tooltip) in all {
            let (rect, response) =
                widgets::control(ui, vec2(width, width.min(104.0) + 20.0), Sense::CLICK, &caption);
            let frame = rect.with_max_y(rect.bottom() - 20.0);
            ui.painter().rect_filled(frame, ROUNDING, colours().well);
            texture.inspect(|texture| _ = paint(ui, texture, frame));
            let under = frame.center_bottom() + vec2(0.0, 4.0);
            ui.painter().text(under, Align2::CENTER_TOP, caption, style::text(11.0), colours().muted);
            if widgets::tip(response, &tooltip, &[]).clicked() {
                desk.state.tab = Tab::Picture;
            }
        }
    });
}

fn level(ui: &mut Ui, desk: &mut Desk) {
    let found = desk.previewer.preview.as_ref().map(|preview| preview.auto_level);
    let level = found.filter(|_| desk.picture.method == Method::Auto).unwrap_or(desk.picture.level);
    let (label, tooltip) = match desk.picture.method {
        Method::Threshold | Method::Auto => {
            ("Threshold", "The grey, from 0 to 255, at which cells begin to live")
        }
        Method::Edges => ("Threshold", "How sharp an edge must be"),
        _ => ("Middle grey", "The grey that comes out half-way. Lower is lighter"),
    };
    let moved = widgets::slider(ui, (label, level.to_string()), level.into(), 0..=255, (tooltip, &[]));
    desk.change(moved.map(|level| ValueAction::Threshold(level as u8)));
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
        let invert = Button::new(Action::Invert.info().label)
            .selected(desk.picture.inverts(desk.picture.chosen.is_text));
        desk.wire(ui.add_sized(vec2((rest * 0.3).round(), height), invert), Action::Invert);
        desk.wire(
            widgets::primary(ui, Action::SeedPicture.info().label, ui.available_width()),
            Action::SeedPicture,
        );
    });
}

fn gliders(ui: &mut Ui, desk: &mut Desk) {
    let (height, rest) = (widgets::height(ui), ui.available_width() - 16.0);
    ui.horizontal(|ui| {
        let counts =
            [(1, "1 glider"), (3, "3 gliders"), (10, "10 gliders"), (30, "30 gliders"), (100, "100 gliders")];
        let counts = counts.map(|(count, label)| (count, label, "So many are sent at a time"));
        let chosen = widgets::picker(ui, desk.gliders.count, &counts, "How many gliders are sent", false);
        desk.change(chosen.map(ValueAction::Gliders));
        ui.add_space((ui.available_width() - (rest * 0.6).round() - 8.0).max(0.0));
        desk.wire(
            ui.add_sized(vec2(ui.available_width(), height), widgets::button(Action::SendGliders)),
            Action::SendGliders,
        );
    });
}

fn sources(ui: &mut Ui, desk: &mut Desk) {
    for command in [Action::ChoosePicture, Action::Paste, Action::OpenTyped]
        .into_iter()
        .filter(|command| command.is_available())
    {
        bars::menu_item(ui, desk, command);
    }
    ui.separator();
    if desk.state.previews.samples.is_empty() {
        let small = |sample| {
            texture(ui.ctx(), &thumbnail(&SourceImage::sample(sample).picture, Size::clamped(88, 88)))
        };
        desk.state.previews.samples = SAMPLE_PICTURES.iter().map(small).collect();
    }
    for (index, sample) in SAMPLE_PICTURES.iter().enumerate() {
        let (rect, response) =
            widgets::control(ui, vec2(ui.available_width(), 52.0), Sense::click(), sample.name);
        ui.painter().rect_filled(
            rect,
            ROUNDING,
            if response.hovered() { colours().raised } else { Color32::TRANSPARENT },
        );
        paint(
            ui,
            &desk.state.previews.samples[index],
            Rect::from_min_size(rect.min + vec2(4.0, 4.0), Vec2::splat(44.0)),
        );
        let text = pos2(rect.left() + 58.0, rect.center().y);
        ui.painter().text(text, Align2::LEFT_BOTTOM, sample.name, style::text(13.0), colours().text);
        ui.painter().text(
            text + vec2(0.0, 3.0),
            Align2::LEFT_TOP,
            sample.credit,
            style::text(11.0),
            colours().muted,
        );
        if widgets::tip(response, "Start from this sample", &[]).clicked() {
            desk.change(ValueAction::Sample(sample));
            ui.close();
        }
    }
}
