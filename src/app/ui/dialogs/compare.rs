//! The dialog that runs the scene's cells beside up to three variations.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{
    ColorImage, EventFilter, Image, Key, Response, RichText, Sense, TextureHandle, TextureOptions, Ui, Vec2,
    vec2,
};
use egui_phosphor::regular as icon;

use super::{Dialog, modal};
use crate::analysis::Variation;
use crate::app::action::ValueAction;
use crate::app::comparer::{Comparer, ShownFrame};
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::style::{ROUNDING, colours};
use crate::app::ui::widgets::{self, Choice, Dropdown, Field, ResponseExt, capitalised, choice, muted};
use crate::export::ComparisonCamera;
use crate::life::{Boundary, Edges, Rule, presets};
use crate::remedies;

const SPEEDS: [Choice<u32>; 4] = [
    choice(10, "10 gen/s", "Slowly"),
    choice(30, "30 gen/s", "One generation in each frame of a video"),
    choice(120, "120 gen/s", "Quickly"),
    choice(900, "900 gen/s", "To see where it ends"),
];
/// A frame has no more pixels than this, however fine the screen.
const MAX_PIXELS: f32 = 2_000_000.0;
/// How far an arrow key moves the cells, in pixels, and how much a key zooms.
const KEY_PAN: f64 = 40.0;
const KEY_ZOOM: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
enum VariationKind {
    Nothing,
    Flip,
    Edges(Edges),
    Rule,
}

const KINDS: [Choice<VariationKind>; 8] = [
    choice(VariationKind::Flip, "One cell flipped", "The cells that differ are shown in red"),
    choice(
        VariationKind::Edges(Edges::Bounded(Boundary::Dead)),
        "Dead edge",
        "Nothing lives beyond the grid",
    ),
    choice(
        VariationKind::Edges(Edges::Bounded(Boundary::Torus)),
        "Edges that wrap",
        "What leaves one side comes in at the other",
    ),
    choice(VariationKind::Edges(Edges::Infinite), "Infinite plane", "No edges at all"),
    choice(
        VariationKind::Edges(Edges::Bounded(Boundary::Mirror)),
        "Mirrored edges",
        "Each edge reflects the cells beside it",
    ),
    choice(
        VariationKind::Edges(Edges::Bounded(Boundary::Klein)),
        "Klein bottle",
        "Edges that wrap, one pair with a twist",
    ),
    choice(VariationKind::Rule, "Another rule", "Any rule, by its name or its notation"),
    choice(VariationKind::Nothing, "Nothing", "No universe here"),
];

/// The frame that is on the screen, by its number.
type ShownTexture = Option<(u64, TextureHandle)>;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut comparer: ResMut<Comparer>,
    simulation: Res<Simulation>,
    mut sender: Sender,
    mut texture: Local<ShownTexture>,
) {
    if !comparer.is_open() {
        *texture = None;
        return;
    }
    if comparer.is_playing {
        ui.ctx().request_repaint();
    }
    let window = ui.ctx().viewport_rect();
    let dialog = modal(ui.ctx(), "Compare", 1400.0, |ui| {
        let top = ui.cursor().top();
        ui.horizontal_wrapped(|ui| {
            ui.heading("Compare with");
            for index in 0..comparer.variations().len() {
                show_variation(ui, &mut comparer, index, &simulation);
            }
        });
        let other_rows = ui.cursor().top() - top + 2.0 * widgets::control_height(ui) + 96.0;
        let size = vec2(ui.available_width(), (window.height() - other_rows).max(80.0));
        show_panes(ui, &mut comparer, size, &mut texture);
        ui.horizontal_wrapped(|ui| show_controls(ui, &mut comparer, &mut sender));
    });
    if dialog == Dialog::Closed {
        comparer.close();
    }
}

fn show_variation(ui: &mut Ui, comparer: &mut Comparer, index: usize, simulation: &Simulation) {
    let current = comparer.variations()[index].clone();
    let kind = match current {
        None => VariationKind::Nothing,
        Some(Variation::Flip(_)) => VariationKind::Flip,
        Some(Variation::Edges(edges)) => VariationKind::Edges(edges),
        Some(Variation::Rule(_)) => VariationKind::Rule,
    };
    let name = format!("Universe {}", index + 2);
    // A comparison needs a second universe.
    let kinds = if index == 0 { &KINDS[..KINDS.len() - 1] } else { &KINDS };
    if let Some(chosen) = Dropdown::new(&name, "How it differs from the first", kinds).show(ui, kind) {
        let other_rule =
            || presets().iter().map(|preset| &preset.rule).find(|&rule| *rule != simulation.status().rule);
        let variation = match chosen {
            VariationKind::Nothing => None,
            VariationKind::Flip => Some(Variation::Flip(None)),
            VariationKind::Edges(edges) => Some(Variation::Edges(edges)),
            VariationKind::Rule => Some(Variation::Rule(other_rule().cloned().unwrap_or(Rule::LIFE))),
        };
        comparer.set_variation(index, variation);
    }
    if let Some(Variation::Rule(rule)) = current {
        let name = format!("Rule of universe {}", index + 2);
        let field = Field::new(&name, rule, 120.0, "A rule's name or notation, such as HighLife or B36/S23");
        if let Some(spec) = field.parse(ui, |text| simulation.rules().parse(text)) {
            comparer.set_variation(index, Some(Variation::Rule(spec.rule)));
        }
    }
}

fn show_panes(ui: &mut Ui, comparer: &mut Comparer, size: Vec2, texture: &mut ShownTexture) {
    let (rect, response) = widgets::custom_control(ui, size, Sense::drag(), "The universes");
    let scale = ui.pixels_per_point().min((MAX_PIXELS / (size.x * size.y)).sqrt());
    comparer.frame_size = [size.x, size.y].map(|side| (side * scale).round() as usize);
    ui.painter().rect_filled(rect, ROUNDING, colours().inset);
    let response = response.with_role(Role::Application);
    let Some(shown) = &comparer.shown else {
        response.with_value("Starting");
        return;
    };
    if texture.as_ref().is_none_or(|(number, _)| *number != shown.number) {
        let image =
            ColorImage::from_rgba_premultiplied([shown.image.width, shown.image.height], &shown.image.bytes);
        match texture {
            Some((number, handle)) => {
                *number = shown.number;
                handle.set(image, TextureOptions::LINEAR);
            }
            None => {
                *texture =
                    Some((shown.number, ui.ctx().load_texture("comparison", image, TextureOptions::LINEAR)))
            }
        }
    }
    if let Some((_, texture)) = texture {
        Image::new(&*texture).corner_radius(ROUNDING).paint_at(ui, rect);
    }
    let response = response.with_value(&shown.description);
    comparer.camera = moved_camera(ui, &response, shown, comparer.camera);
}

/// Drags and the wheel move the camera, as do the arrows, + and - while the panes have the focus.
fn moved_camera(
    ui: &Ui,
    response: &Response,
    shown: &ShownFrame,
    camera: Option<ComparisonCamera>,
) -> Option<ComparisonCamera> {
    let before = camera.unwrap_or(shown.view.camera);
    let mut moved = before;
    let to_pixels = |points: Vec2| {
        [points.x, points.y]
            .map(|points| f64::from(points * shown.image.width as f32 / response.rect.width()))
    };
    if response.drag_delta() != Vec2::ZERO {
        moved.drag_by(to_pixels(response.drag_delta()));
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
    let pointer = response
        .hover_pos()
        .and_then(|at| shown.view.layout.offset_in_pane(to_pixels(at - response.rect.min)));
    if let Some(offset) = pointer.filter(|_| factor != 1.0) {
        moved.zoom_about(factor.into(), offset);
    }
    if response.has_focus() {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let presses = |key: Key| ui.input(|input| input.num_presses(key)) as f64;
        let pan = [[Key::ArrowLeft, Key::ArrowRight], [Key::ArrowUp, Key::ArrowDown]];
        moved.drag_by(pan.map(|[back, on]| KEY_PAN * (presses(back) - presses(on))));
        moved.zoom_about(
            KEY_ZOOM.powf(presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus)),
            [0.0; 2],
        );
    }
    if moved == before { camera } else { Some(moved) }
}

fn show_controls(ui: &mut Ui, comparer: &mut Comparer, sender: &mut Sender) {
    if widgets::icon_button(ui, icon::CARET_LINE_LEFT, "Start again", false)
        .tooltip("Back to the first generation")
        .clicked()
    {
        comparer.restart();
    }
    let (symbol, name) = if comparer.is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    if widgets::icon_button(ui, symbol, name, false).tooltip(name).clicked() {
        comparer.is_playing ^= true;
    }
    if let Some(speed) = Dropdown::new("Speed", "Generations a second", &SPEEDS).show(ui, comparer.speed) {
        comparer.speed = speed;
    }
    if widgets::icon_button(ui, icon::CORNERS_OUT, "Show everything", false)
        .tooltip("Show everything")
        .clicked()
    {
        comparer.camera = None;
    }
    if ui.button("Export video…").tooltip("Save the comparison from its start, as MP4 or GIF").clicked() {
        sender.send_value(ValueAction::BrowseForComparison);
    }
    if ui.button("Close").clicked() {
        ui.close();
    }
    if let Some(error) = &comparer.error {
        ui.label(RichText::new(capitalised(&remedies::for_window(error))).color(colours().error)).announced();
    } else if let Some(warning) = comparer.shown.as_ref().and_then(|shown| shown.warnings.first()) {
        ui.label(muted(warning));
    }
}
