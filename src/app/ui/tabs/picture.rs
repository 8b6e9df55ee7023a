//! Starting from a picture: in short in the World tab, and in full in the Picture tab.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, Res, ResMut, Resource};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{
    Align2, Button, ColorImage, Context, Rect, Response, RichText, Sense, TextureHandle, TextureOptions, Ui,
    Vec2, vec2,
};
use egui_phosphor::regular as icon;
use image::RgbaImage;

use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::picture::{GliderCount, PREVIEW_GENERATIONS, PicturePreview, RenderedPreview};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::{Panels, Tab};
use crate::app::ui::style::{self, ROUNDING, colours};
use crate::app::ui::widgets::{self, Choice, Dropdown, Field, ResponseExt, ToggleColours, choice, muted};
use crate::life::Size;
use crate::seed::{Crop, Fit, Method, SAMPLE_PICTURES, SamplePicture};
use crate::session::{SourceImage, thumbnail};

const FITS: [Choice<Option<Fit>>; 4] = [
    choice(
        None,
        "Own size",
        "The grid takes the picture's size: at most 500 × 500, or 1008 × 1008 for a mosaic, or room for 3,000 blocks to assemble",
    ),
    choice(Some(Fit::Contain), "Contain", "All of the picture on this grid, with dead margins"),
    choice(Some(Fit::Cover), "Cover", "Fill this grid, and cut off what is over"),
    choice(Some(Fit::Stretch), "Stretch", "Fill this grid, out of proportion"),
];

const METHODS: [Choice<Method>; 8] = [
    choice(
        Method::Threshold,
        "Threshold",
        "Alive where it is light. Solid areas die at once, and their outlines grow",
    ),
    choice(Method::Auto, "Auto", "A threshold that is chosen to suit the picture"),
    choice(Method::Dither, "Dither", "Evenly spread cells: the sharpest start, which dissolves fast"),
    choice(Method::Grain, "Grain", "Random cells, denser where it is light: the picture lasts longest"),
    choice(Method::Edges, "Edges", "The picture's outlines"),
    choice(
        Method::Mosaic,
        "Mosaic",
        "Still lifes: the picture stands until you draw on it or send gliders in",
    ),
    choice(Method::Living, "Living", "Oscillators: the picture shimmers for ever"),
    choice(
        Method::Assemble,
        "Assemble",
        "Gliders fly in over the infinite plane and build the picture out of blocks",
    ),
];

const GLIDER_COUNTS: [Choice<u32>; 5] = {
    const TOOLTIP: &str = "So many are sent at a time";
    [
        choice(1, "1 glider", TOOLTIP),
        choice(3, "3 gliders", TOOLTIP),
        choice(10, "10 gliders", TOOLTIP),
        choice(30, "30 gliders", TOOLTIP),
        choice(100, "100 gliders", TOOLTIP),
    ]
};

/// The pictures that have been handed to egui.
#[derive(Resource, Default)]
pub struct PictureTextures {
    /// What `source` and `generations` were made from.
    preview: Option<Arc<RenderedPreview>>,
    source: Option<TextureHandle>,
    generations: Vec<TextureHandle>,
    samples: Vec<TextureHandle>,
}

impl PictureTextures {
    fn update(&mut self, ctx: &Context, preview: &PicturePreview) {
        let Some(preview) = &preview.preview else {
            self.preview = None;
            self.source = None;
            return self.generations.clear();
        };
        let last = self.preview.replace(preview.clone());
        if last.as_ref().is_none_or(|last| !Arc::ptr_eq(&last.thumbnail, &preview.thumbnail)) {
            self.source = Some(load_texture(ctx, &preview.thumbnail));
        }
        if last.is_none_or(|last| !Arc::ptr_eq(&last, preview)) {
            let load =
                |frame| ctx.load_texture("preview", widgets::frame_image(frame), TextureOptions::LINEAR);
            self.generations = preview.frames.iter().map(load).collect();
        }
    }

    fn samples(&mut self, ctx: &Context) -> &[TextureHandle] {
        if self.samples.is_empty() {
            let load = |sample| {
                load_texture(
                    ctx,
                    &thumbnail(SourceImage::from_sample(sample).picture.colours(), Size::clamped(88, 88)),
                )
            };
            self.samples = SAMPLE_PICTURES.iter().map(load).collect();
        }
        &self.samples
    }
}

fn load_texture(ctx: &Context, pixels: &RgbaImage) -> TextureHandle {
    let image =
        ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
    ctx.load_texture("picture", image, TextureOptions::LINEAR)
}

/// The controls that both tabs have.
#[derive(SystemParam)]
pub struct PictureControls<'w> {
    simulation: Res<'w, Simulation>,
    appearance: Res<'w, Appearance>,
    preview: Res<'w, PicturePreview>,
    textures: ResMut<'w, PictureTextures>,
    sender: Sender<'w>,
}

/// The section in the World tab.
pub fn show_summary(InMut(ui): InMut<Ui>, mut controls: PictureControls, mut panels: ResMut<Panels>) {
    widgets::section(ui, |ui| {
        let methods = Dropdown::new("Method", "How the picture becomes cells", &METHODS).subtle();
        let method = widgets::heading_with(ui, "Start from a picture", |ui| {
            methods.show(ui, controls.simulation.document().picture.method)
        });
        controls.sender.send_value(method.map(ValueAction::Method));
        if controls.previews(ui, true) {
            panels.tab = Tab::Picture;
        }
        controls.level_slider(ui);
        controls.buttons(ui, true);
    });
}

/// The Picture tab's first section: where a picture comes from.
pub fn show_chooser(InMut(ui): InMut<Ui>, mut controls: PictureControls) {
    let image = &controls.simulation.document().picture.image;
    let words = if image.is_text() { image.name.clone() } else { String::new() };
    widgets::section(ui, |ui| {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let choose = widgets::primary_button(ui, "Choose your picture…", ui.available_width() - 88.0);
            controls.sender.send_on_click(choose, Action::ChoosePicture);
            let more = Button::new(("More", muted(icon::CARET_DOWN).size(11.0)));
            let opener = ui.add_sized([80.0, widgets::control_height(ui)], more).named("More pictures");
            widgets::menu(&opener.tooltip("The clipboard, and samples"), 288.0, |ui| {
                controls.source_menu(ui)
            });
        });
        let field = Field::new("Words", words, ui.available_width(), "Start from a picture of some words");
        let typed = field.prefix(format!("{}  ", icon::TEXT_T)).hint("Or type some words").show(ui);
        controls.sender.send_value(typed.filter(|words| !words.trim().is_empty()).map(ValueAction::Text));
        if Action::Camera.is_available() {
            let button = widgets::action_button(Action::Camera).selected(controls.simulation.is_webcam_on());
            let response = ui.add_sized([ui.available_width(), widgets::control_height(ui)], button);
            controls.sender.send_on_click(response.named(Action::Camera.info().label), Action::Camera);
        }
    });
}

/// The picture itself, to crop. Words are set to fit the grid.
pub fn show_source(InMut(ui): InMut<Ui>, mut controls: PictureControls) {
    controls.textures.update(ui.ctx(), &controls.preview);
    let settings = &controls.simulation.document().picture;
    let crop = settings.crop;
    let size = settings.image.picture.size();
    if settings.image.is_text() {
        return;
    }
    let sender = &mut controls.sender;
    widgets::section(ui, |ui| {
        widgets::heading_with(ui, "Picture", |ui| crop_field(ui, crop, size, sender));
        let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), 132.0), Sense::hover());
        ui.painter().rect_filled(frame, ROUNDING, colours().inset);
        if let Some(texture) = &controls.textures.source {
            let place = widgets::paint_fitted(ui, texture, frame.shrink(4.0));
            sender.send_value(widgets::crop_handles(ui, place, crop, size, None).map(ValueAction::Crop));
        }
    });
}

/// The crop as text, and a button to drop it.
fn crop_field(ui: &mut Ui, crop: Option<Crop>, picture: Size, sender: &mut Sender) {
    if crop.is_some() {
        sender.heading_button(ui, Action::Uncrop, Action::Uncrop.info().icon);
    }
    let text = crop.map(|crop| crop.to_string()).unwrap_or_default();
    let field =
        Field::new("Crop", text, 156.0, "The part that is used, as WxH+X+Y").hint("Drag below to crop");
    let parse = |text: &str| match text.trim() {
        "" => Ok(None),
        crop => crop.parse::<Crop>().and_then(|crop| crop.check_inside(picture)).map(Some),
    };
    match field.parse(ui, parse) {
        Some(Some(crop)) => sender.send_value(ValueAction::Crop(crop)),
        Some(None) => sender.send(Action::Uncrop),
        None => {}
    }
}

/// The Picture tab's last section: how the picture becomes cells.
pub fn show_conversion(InMut(ui): InMut<Ui>, mut controls: PictureControls, gliders: Res<GliderCount>) {
    widgets::section(ui, |ui| {
        let is_on_grid = controls.simulation.document().is_unedited_picture();
        let title = if is_on_grid { "Cells" } else { "Next cells" };
        let fits = Dropdown::new("Fit to the grid", "How the picture meets the grid", &FITS).subtle();
        let fit =
            widgets::heading_with(ui, title, |ui| fits.show(ui, controls.simulation.document().picture.fit));
        controls.sender.send_value(fit.map(ValueAction::Fit));
        let method = controls.simulation.document().picture.method;
        let [dissolving @ .., mosaic, living, assemble] = METHODS;
        let first_row = widgets::segmented(ui, method, dissolving);
        let second_row = widgets::segmented(ui, method, [mosaic, living, assemble]);
        controls.sender.send_value(first_row.or(second_row).map(ValueAction::Method));
        controls.previews(ui, false);
        controls.level_slider(ui);
        if !controls.simulation.document().picture.image.is_text() {
            controls.sender.switch(ui, Action::PictureColours, controls.appearance.picture_colours);
        }
        controls.buttons(ui, false);
        glider_controls(ui, gliders.0, &mut controls.sender);
    });
}

impl PictureControls<'_> {
    /// The first generations, and before them the picture if wanted. Returns whether any was clicked.
    fn previews(&mut self, ui: &mut Ui, with_source: bool) -> bool {
        self.textures.update(ui.ctx(), &self.preview);
        let count = PREVIEW_GENERATIONS.len() + usize::from(with_source);
        let width = ((ui.available_width() + 8.0) / count as f32 - 8.0).floor();
        let mut is_clicked = false;
        ui.horizontal(|ui| {
            if with_source {
                let image = &self.simulation.document().picture.image;
                let size =
                    format!("{} × {} pixels", image.picture.size().width(), image.picture.size().height());
                let tooltip = format!(
                    "{}\n{}\nClick to crop it, and for more",
                    image.name,
                    image.credit().unwrap_or(&size)
                );
                let tile = preview_tile(ui, self.textures.source.as_ref(), "Picture", width);
                is_clicked |= tile.named("Source picture").tooltip(&tooltip).clicked();
            }
            for (index, generation) in PREVIEW_GENERATIONS.into_iter().enumerate() {
                // An assembly is previewed from its end, since its gliders start far outside.
                let caption = match (self.simulation.document().picture.method, generation) {
                    (Method::Assemble, 0) => "Assembled".to_owned(),
                    (Method::Assemble, _) => format!("{generation} later"),
                    _ => format!("Generation {generation}"),
                };
                let tile = preview_tile(ui, self.textures.generations.get(index), &caption, width);
                if self.preview.is_pending() {
                    widgets::paint_delayed_spinner(ui, &tile);
                }
                is_clicked |= tile.tooltip("What Start would give").clicked();
            }
        });
        is_clicked
    }

    fn level_slider(&mut self, ui: &mut Ui) {
        let method = self.simulation.document().picture.method;
        let level = match &self.preview.preview {
            Some(preview) if method == Method::Auto => preview.auto_level,
            _ => self.simulation.document().picture.level,
        };
        let (label, tooltip) = match method {
            Method::Threshold | Method::Auto => {
                ("Threshold", "The grey, from 0 to 255, at which cells begin to live")
            }
            Method::Edges => ("Threshold", "How sharp an edge must be"),
            _ => ("Middle grey", "The grey that comes out half-way. Lower is lighter"),
        };
        let slider = widgets::labelled_slider(ui, label, level.to_string(), level.into(), 0..=255);
        slider.response.tooltip(tooltip);
        self.sender.send_value(slider.inner.map(|level| ValueAction::Threshold(level as u8)));
    }

    fn buttons(&mut self, ui: &mut Ui, with_chooser: bool) {
        let height = widgets::control_height(ui);
        let room = ui.available_width() - 16.0;
        ui.horizontal(|ui| {
            if with_chooser {
                let choose = Button::new((RichText::new(icon::IMAGE).size(15.0), "Choose…")).gap(6.0);
                let opener = ui.add_sized(vec2((room * 0.4).round(), height), choose).named("Choose…");
                let opener = opener.tooltip("Choose a picture, or drop one on the window");
                widgets::menu(&opener, 288.0, |ui| self.source_menu(ui));
            }

            let is_inverted = self.simulation.document().picture.inverts();
            let invert = Button::new(Action::Invert.info().label).selected(is_inverted);
            self.sender.send_on_click(
                ui.add_sized(vec2((room * if with_chooser { 0.3 } else { 0.4 }).round(), height), invert),
                Action::Invert,
            );
            let start = widgets::primary_button(ui, "Start", ui.available_width());
            self.sender.send_on_click(start, Action::StartFromPicture);
        });
    }

    fn source_menu(&mut self, ui: &mut Ui) {
        for action in [Action::ChoosePicture, Action::Paste, Action::OpenTyped] {
            if action.is_available() {
                self.sender.menu_item(ui, action, false);
            }
        }
        ui.separator();
        for (sample, texture) in SAMPLE_PICTURES.iter().zip(self.textures.samples(ui.ctx())) {
            if sample_entry(ui, sample, texture).clicked() {
                self.sender.send_value(ValueAction::Sample(sample));
                ui.close();
            }
        }
    }
}

fn preview_tile(ui: &mut Ui, texture: Option<&TextureHandle>, caption: &str, width: f32) -> Response {
    let (rect, response) =
        widgets::custom_control(ui, vec2(width, width.min(104.0) + 20.0), Sense::CLICK, caption);
    let frame = rect.with_max_y(rect.bottom() - 20.0);
    ui.painter().rect_filled(frame, ROUNDING, colours().inset);
    if let Some(texture) = texture {
        widgets::paint_fitted(ui, texture, frame);
    }
    let anchor = frame.center_bottom() + vec2(0.0, 4.0);
    ui.painter().text(anchor, Align2::CENTER_TOP, caption, style::text(11.0), colours().muted);
    // A click is only a short way to the Picture tab.
    response.with_role(Role::Image)
}

fn sample_entry(ui: &mut Ui, sample: &SamplePicture, texture: &TextureHandle) -> Response {
    let size = vec2(ui.available_width(), 52.0);
    let (rect, response) = widgets::custom_control(ui, size, Sense::click(), sample.name);
    let painter = ui.painter();
    painter.rect_filled(rect, ROUNDING, ToggleColours::new(false, &response).fill);
    widgets::paint_fitted(ui, texture, Rect::from_min_size(rect.min + vec2(4.0, 4.0), Vec2::splat(44.0)));
    let anchor = rect.left_center() + vec2(58.0, 0.0);
    painter.text(anchor, Align2::LEFT_BOTTOM, sample.name, style::text(13.0), colours().text);
    painter.text(
        anchor + vec2(0.0, 3.0),
        Align2::LEFT_TOP,
        sample.credit,
        style::text(11.0),
        colours().muted,
    );
    response.tooltip("Start from this sample")
}

fn glider_controls(ui: &mut Ui, count: u32, sender: &mut Sender) {
    let button_width = ((ui.available_width() - 16.0) * 0.6).round() + 8.0;
    ui.horizontal(|ui| {
        let counts = Dropdown::new("Number of gliders", "How many gliders are sent", &GLIDER_COUNTS);
        sender.send_value(counts.show(ui, count).map(ValueAction::Gliders));
        ui.add_space((ui.available_width() - button_width).max(0.0));
        sender.button(ui, Action::SendGliders, ui.available_width());
    });
}
