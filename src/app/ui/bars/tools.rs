//! The tool bar, and the strip over the canvas with the options of the tool in hand.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{
    Align, Align2, Area, Button, Color32, Frame, Id, Label, Layout, Order, ScrollArea, Ui, vec2,
};

use super::palette;
use crate::app::action::{Action, Mirror, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::editor::{BRUSH_SIZES, Editor, ShapeKind, Tool};
use crate::app::lesson::Lesson;
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::ui::sender::Sender;
use crate::app::ui::state::{Panels, Tab};
use crate::app::ui::widgets::{self, Choice, Dropdown, ResponseExt, choice, muted};
use crate::life::Rect;
use crate::numbers::abbreviate;
use crate::seed::Density;

const MIRRORS: [Choice<Mirror>; 4] = [
    choice(Mirror::None, "No mirror", "Draw just where the pointer is"),
    choice(Mirror::Horizontal, "Mirror sideways", "Mirror each stroke left to right"),
    choice(Mirror::Vertical, "Mirror downwards", "Mirror each stroke top to bottom"),
    choice(Mirror::Both, "Mirror both ways", "Draw each stroke four times"),
];
const TRANSFORMS: [Action; 4] =
    [Action::RotateLeft, Action::RotateRight, Action::FlipHorizontal, Action::FlipVertical];

fn shape_action(shape: ShapeKind) -> Action {
    match shape {
        ShapeKind::Line => Action::Line,
        ShapeKind::Rectangle => Action::Rectangle,
        ShapeKind::Ellipse => Action::Ellipse,
    }
}

/// A column, or in a narrow window a row. The buttons for the view are shown where there is room.
pub fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    editor: Res<Editor>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    mut sender: Sender,
) {
    let is_row = panels.is_narrow;
    let forwards =
        if is_row { Layout::left_to_right(Align::Center) } else { Layout::top_down(Align::Center) };
    let backwards =
        if is_row { Layout::right_to_left(Align::Center) } else { Layout::bottom_up(Align::Center) };
    let margin = if is_row { 0.0 } else { 8.0 };
    let tools = [
        (Tool::Pencil, Action::Pencil),
        (Tool::Eraser, Action::Eraser),
        (Tool::Shape, shape_action(editor.shape)),
        (Tool::Spray, Action::Spray),
        (Tool::Select, Action::Select),
        (Tool::Stamp, Action::Stamp),
        (Tool::Inspect, Action::Inspect),
        (Tool::Pan, Action::PanTool),
    ];
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.with_layout(forwards, |ui| {
        ui.add_space(margin);
        for (tool, action) in tools {
            // Two fingers pan anyway.
            if !(is_row && tool == Tool::Pan) {
                sender.toggle_button(ui, action, editor.tool == tool);
            }
        }
        let room = if is_row { ui.available_width() / 48.0 } else { (ui.available_height() - margin) / 40.0 };
        let mut extras = vec![Action::Clear, Action::Fit, Action::ZoomIn, Action::ZoomOut];
        if simulation.status().topology.is_none() {
            extras.push(Action::KeepFitting);
        }
        // In a narrow window the menu bar has it.
        extras.retain(|&action| !(is_row && action == Action::Clear));
        extras.truncate(room as usize);
        if extras.contains(&Action::Clear) {
            sender.icon_button(ui, Action::Clear, false);
        }
        ui.with_layout(backwards, |ui| {
            ui.add_space(margin);
            for action in [Action::ZoomOut, Action::ZoomIn, Action::Fit, Action::KeepFitting] {
                if extras.contains(&action) {
                    sender.icon_button(ui, action, action == Action::KeepFitting && camera.keeps_fitting);
                }
            }
        });
    });
}

pub fn show_options(
    InMut(ui): InMut<Ui>,
    mut panels: ResMut<Panels>,
    editor: Res<Editor>,
    simulation: Res<Simulation>,
    preferences: Res<UserPreferences>,
    (lesson, appearance): (Res<Lesson>, Res<Appearance>),
    mut sender: Sender,
) {
    let rule = &simulation.status().rule;
    if editor.tool != Tool::Pencil {
        panels.has_chosen_tool = true;
    }
    // The sheet takes the place of the tools, and leaves little of the canvas.
    if panels.is_narrow && panels.is_sheet_open {
        return;
    }
    let canvas = panels.canvas;
    let strip = |content: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(Id::new(("tool options", editor.tool as u8))).order(Order::Middle);
        area.pivot(Align2::CENTER_TOP).fixed_pos(canvas.center_top() + vec2(0.0, 12.0)).show(
            ui.ctx(),
            |ui| {
                // An area remembers its width, which would keep the strip narrow after the window has been.
                ui.set_max_width((canvas.width() - 16.0).max(60.0));
                Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                    ScrollArea::horizontal().max_width((canvas.width() - 32.0).max(44.0)).show(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        ui.spacing_mut().interact_size.y = widgets::control_height(ui).max(36.0);
                        ui.horizontal(content);
                    });
                });
            },
        );
    };
    match editor.tool {
        Tool::Pan | Tool::Inspect => {}
        Tool::Select => {
            strip(&mut |ui| {
                selection_options(ui, editor.shown_selection(simulation.document()), &mut sender)
            });
        }
        Tool::Stamp => strip(&mut |ui| stamp_options(ui, &editor, &mut panels, &mut sender)),
        // A state rule cannot be drawn in without its palette.
        Tool::Pencil if !panels.has_chosen_tool && rule.as_states().is_none() || lesson.step().is_some() => {}
        Tool::Pencil | Tool::Eraser | Tool::Shape | Tool::Spray => {
            strip(&mut |ui| {
                if rule.states() > 2 && editor.tool != Tool::Eraser {
                    palette::show(ui, rule, editor.drawing_state(rule), &appearance, &mut sender);
                }
                brush_options(ui, &editor, preferences.spray_density, &mut sender);
            });
        }
    }
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.add(Label::new(muted(text)).extend());
    ui.add_space(8.0);
}

fn button_group(ui: &mut Ui, actions: &[Action], sender: &mut Sender) {
    ui.separator();
    for &action in actions {
        sender.icon_button(ui, action, false);
    }
}

fn brush_options(ui: &mut Ui, editor: &Editor, spray_density: Density, sender: &mut Sender) {
    if editor.tool == Tool::Shape {
        for shape in [ShapeKind::Line, ShapeKind::Rectangle, ShapeKind::Ellipse] {
            sender.toggle_button(ui, shape_action(shape), editor.shape == shape);
        }
        ui.separator();
    }
    if editor.tool == Tool::Spray {
        spray_density_slider(ui, spray_density, sender);
        ui.separator();
    }
    caption(ui, "Size");
    for (index, size) in BRUSH_SIZES.into_iter().enumerate() {
        let name = format!("Brush size {size}");
        let button = widgets::square_button(ui, &size.to_string(), 13.0, &name, editor.brush == index);
        if button.tooltip("The width of the brush").clicked() {
            sender.send_value(ValueAction::Brush(index));
        }
    }
    ui.separator();
    let info = Action::Mirror.info();
    let mirror = Dropdown::new(info.label, info.tooltip, &MIRRORS).subtle().show(ui, editor.mirror);
    sender.send_value(mirror.map(ValueAction::Mirror));
}

fn spray_density_slider(ui: &mut Ui, density: Density, sender: &mut Sender) {
    let percent = (density.fraction() * 100.0).round() as u32;
    caption(ui, "Density");
    let slider = widgets::slider(ui, "Spray density", 96.0, percent, 1..=100);
    slider.response.tooltip("The share of the sprayed cells that come to life");
    if let Some(percent) = slider.inner {
        sender.send_value(ValueAction::SprayDensity(Density::from_fraction(f64::from(percent) / 100.0)));
    }
    ui.add_sized(vec2(48.0, widgets::control_height(ui)), Label::new(format!("{percent} %")).extend());
}

fn selection_options(ui: &mut Ui, selection: Option<Rect>, sender: &mut Sender) {
    use Action::*;
    let Some(selection) = selection else {
        caption(ui, "Drag over cells to select them");
        return button_group(ui, &[Paste], sender);
    };
    let size = format!("{} × {}", abbreviate(selection.width(), 6), abbreviate(selection.height(), 6));
    // Of one width, or the buttons would shiver during a drag.
    ui.add_sized(vec2(88.0, widgets::control_height(ui)), Label::new(muted(size)).extend());
    button_group(ui, &TRANSFORMS, sender);
    button_group(ui, &[InvertSelection, FillSelection, ClearSelection, CropToSelection], sender);
    button_group(ui, &[Cut, Copy, Paste, SaveSelection, ExportSelection], sender);
}

fn stamp_options(ui: &mut Ui, editor: &Editor, panels: &mut Panels, sender: &mut Sender) {
    let name = String::from_iter(editor.stamp.iter().flat_map(|stamp| stamp.name.chars().take(28)));
    // These come first, where a narrow window shows them too.
    let place = widgets::primary_button(ui, "Place", 64.0);
    sender.send_on_click(place, Action::PlaceStamp);
    ui.add_space(2.0);
    sender.send_on_click(
        ui.add_sized(vec2(64.0, widgets::control_height(ui)), Button::new("Open")),
        Action::OpenStamp,
    );
    let button = widgets::dropdown_button(ui, "Stamp pattern", name, Color32::TRANSPARENT);
    if button.tooltip("Choose another from the library").clicked() {
        panels.open_tab(Tab::Patterns);
    }
    button_group(ui, &TRANSFORMS, sender);
    button_group(ui, &[Action::StepStamp], sender);
    button_group(ui, &[Action::Cancel], sender);
}
