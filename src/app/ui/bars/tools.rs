//! The tool bar, and the strip over the canvas with the options of the tool in hand.

use bevy_egui::egui::{
    Align, Align2, Area, Context, Frame, Label, Layout, Order, Rect, ScrollArea, Ui, vec2,
};

use super::bars::icon_command;
use super::widgets::{self, muted};
use super::{Desk, Tab};
use crate::app::action::Action::{self, *};
use crate::app::action::ValueAction;
use crate::app::editor::{self, BRUSH_SIZES, ShapeKind, Tool};
use crate::numbers::abbreviate;

const MIRRORS: [(editor::Mirror, &str, &str); 4] = [
    (editor::Mirror::None, "No mirror", "Draw just where the pointer is"),
    (editor::Mirror::Horizontal, "Mirror sideways", "Mirror each stroke left to right"),
    (editor::Mirror::Vertical, "Mirror downwards", "Mirror each stroke top to bottom"),
    (editor::Mirror::Both, "Mirror both ways", "Draw each stroke four times"),
];
const FIGURES: [(ShapeKind, Action); 3] =
    [(ShapeKind::Line, Line), (ShapeKind::Rectangle, Rectangle), (ShapeKind::Ellipse, Ellipse)];
const TURNS: [Action; 4] = [RotateLeft, RotateRight, FlipHorizontal, FlipVertical];

/// A column, or in a narrow window a row. The buttons for the view are shown where there is room.
pub fn bar(ui: &mut Ui, desk: &mut Desk) {
    let narrow = desk.state.narrow;
    let (forwards, backwards) = match narrow {
        true => (Layout::left_to_right(Align::Center), Layout::right_to_left(Align::Center)),
        false => (Layout::top_down(Align::Center), Layout::bottom_up(Align::Center)),
    };
    let shape =
        FIGURES.iter().find(|(figure, _)| *figure == desk.editor.shape).map_or(Line, |figure| figure.1);
    let tools = [
        (Tool::Pencil, Pencil),
        (Tool::Eraser, Eraser),
        (Tool::Shape, shape),
        (Tool::Spray, Spray),
        (Tool::Select, Select),
        (Tool::Stamp, Stamp),
        (Tool::Inspect, Inspect),
        (Tool::Pan, PanTool),
    ];
    let end = if narrow { 0.0 } else { 8.0 };
    ui.spacing_mut().item_spacing = [4.0; 2].into();
    ui.with_layout(forwards, |ui| {
        ui.add_space(end);
        // Two fingers pan anyway.
        for (tool, command) in tools.into_iter().take(if narrow { 7 } else { 8 }) {
            icon_command(ui, desk, command, desk.editor.tool == tool);
        }
        let room =
            if narrow { ui.available_width() / 48.0 } else { (ui.available_height() - end) / 40.0 } as usize;
        let view = [Clear, Fit, ZoomIn, ZoomOut, KeepFitting];
        let shown = &view[..room.min(4 + usize::from(desk.grid.status.topology.is_none()))];
        shown.iter().take(1).for_each(|&clear| icon_command(ui, desk, clear, false));
        ui.with_layout(backwards, |ui| {
            ui.add_space(end);
            for command in
                [ZoomOut, ZoomIn, Fit, KeepFitting].into_iter().filter(|command| shown.contains(command))
            {
                icon_command(ui, desk, command, command == KeepFitting && desk.viewer.keeps_fitting);
            }
        });
    });
}

/// The pencil's options show only once a tool has been chosen, so that the first screen is all cells.
pub fn options(ctx: &Context, canvas: Rect, desk: &mut Desk) {
    let content: fn(&mut Ui, &mut Desk) = match desk.editor.tool {
        Tool::Pan | Tool::Inspect => return,
        Tool::Select if desk.editor.selection.is_none() => return,
        Tool::Select => selection,
        Tool::Stamp => stamp,
        _ if !desk.state.has_chosen_tool => return,
        _ => brush,
    };
    let area = Area::new(bevy_egui::egui::Id::new(("tool options", desk.editor.tool as u8)))
        .order(Order::Middle)
        .pivot(Align2::CENTER_TOP);
    area.fixed_pos(canvas.center_top() + vec2(0.0, 12.0)).show(ctx, |ui| {
        // An area remembers its width, which would keep the strip narrow after the window has been.
        ui.set_max_width((canvas.width() - 16.0).max(60.0));
        Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
            ScrollArea::horizontal().max_width((canvas.width() - 32.0).max(44.0)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.spacing_mut().interact_size.y = widgets::height(ui).max(36.0);
                ui.horizontal(|ui| content(ui, desk));
            });
        });
    });
}

fn label(ui: &mut Ui, text: String) {
    ui.add_space(8.0);
    ui.add(Label::new(muted(text)).extend());
    ui.add_space(8.0);
}

fn buttons(ui: &mut Ui, desk: &mut Desk, groups: &[&[Action]]) {
    for group in groups {
        ui.separator();
        group.iter().for_each(|&command| icon_command(ui, desk, command, false));
    }
}

fn brush(ui: &mut Ui, desk: &mut Desk) {
    if desk.editor.tool == Tool::Shape {
        FIGURES
            .into_iter()
            .for_each(|(figure, command)| icon_command(ui, desk, command, desk.editor.shape == figure));
        ui.separator();
    }
    label(ui, "Size".to_owned());
    for (index, size) in BRUSH_SIZES.into_iter().enumerate() {
        let button = widgets::text_button(ui, &size.to_string(), 13.0, "Size", desk.editor.brush == index);
        if widgets::tip(button, "The width of the brush", &[]).clicked() {
            desk.change(ValueAction::Brush(index));
        }
    }
    ui.separator();
    let chosen = widgets::picker(ui, desk.editor.mirror, &MIRRORS, Mirror.info().tooltip, true);
    desk.change(chosen.map(ValueAction::Mirror));
}

fn selection(ui: &mut Ui, desk: &mut Desk) {
    let Some(rect) = desk.editor.selection else { return };
    let size =
        Label::new(muted(format!("{} × {}", abbreviate(rect.width(), 6), abbreviate(rect.height(), 6))))
            .extend();
    // Of one width, or the buttons would shiver during a drag.
    ui.add_sized(vec2(88.0, widgets::height(ui)), size);
    let changes = [InvertSelection, FillSelection, ClearSelection, CropToSelection];
    buttons(ui, desk, &[&TURNS, &changes, &[Cut, Copy, SaveSelection, ExportSelection]]);
}

fn stamp(ui: &mut Ui, desk: &mut Desk) {
    let name =
        desk.editor.stamp.as_ref().map_or(String::new(), |stamp| stamp.name.chars().take(28).collect());
    let button = widgets::dropdown(ui, name, bevy_egui::egui::Color32::TRANSPARENT);
    if widgets::tip(button, "Choose another from the library", &[]).clicked() {
        (desk.state.tab, desk.state.sheet_open) = (Tab::Patterns, true);
    }
    buttons(ui, desk, &[&TURNS, &[StepStamp], &[OpenStamp, Cancel]]);
}
