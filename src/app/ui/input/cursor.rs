//! The keyboard on the canvas: a cursor that the arrows move from cell to cell, and that uses the tool.

use bevy::prelude::{InMut, MessageReader, MessageWriter, Res, ResMut};
use bevy_egui::egui::accesskit::{Live, Role};
use bevy_egui::egui::{Event, EventFilter, Id, Key, Ui};

use crate::app::action::Action;
use crate::app::camera::{GRID_LINE_ZOOM, ViewCamera};
use crate::app::editor::{Editor, Stroke, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasCursor, CanvasPointer, Panels};
use crate::life::{Rect, Topology};
use crate::numbers::with_commas;

/// With Ctrl, an arrow moves by so many cells.
const LONG_STEP: i64 = 10;
const INSTRUCTIONS: &str =
    "The arrows move the cursor, Space uses the tool, Shift with the arrows drags, and Esc leaves";

pub fn canvas_id() -> Id {
    Id::new("canvas")
}

/// Gives the canvas the focus when that is asked for.
pub fn take_focus(InMut(ui): InMut<Ui>, mut actions: MessageReader<Action>) {
    if actions.read().filter(|&&action| action == Action::KeyboardCursor).count() > 0 {
        ui.memory_mut(|memory| memory.request_focus(canvas_id()));
    }
}

fn direction(key: Key) -> Option<[i64; 2]> {
    match key {
        Key::ArrowLeft => Some([-1, 0]),
        Key::ArrowRight => Some([1, 0]),
        Key::ArrowUp => Some([0, -1]),
        Key::ArrowDown => Some([0, 1]),
        _ => None,
    }
}

fn nearest_within(grid: Rect, [x, y]: [i64; 2]) -> [i64; 2] {
    [x.clamp(grid.left, grid.right), y.clamp(grid.top, grid.bottom)]
}

pub fn handle_keys(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    simulation: Res<Simulation>,
    mut camera: ResMut<ViewCamera>,
    mut cursor: ResMut<CanvasCursor>,
    mut pointer: ResMut<CanvasPointer>,
    mut strokes: MessageWriter<Stroke>,
) {
    let was_active = cursor.is_active;
    cursor.is_active = ui.memory(|memory| memory.has_focus(canvas_id())) && !panels.is_covered;
    if !cursor.is_active {
        return cursor.end_drag(&mut strokes);
    }
    let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(canvas_id(), arrows));
    if !was_active && !camera.shows_cell(cursor.cell) {
        cursor.cell = camera.cell_at(camera.canvas.center());
    }
    let grid = simulation.status().topology.map_or(Rect::ALL, Topology::rect);
    cursor.cell = nearest_within(grid, cursor.cell);

    let mut is_used = false;
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
        if let Some([dx, dy]) = direction(key) {
            let step = if modifiers.command { LONG_STEP } else { 1 };
            let [x, y] = cursor.cell;
            let target = nearest_within(grid, [x.saturating_add(step * dx), y.saturating_add(step * dy)]);
            cursor.move_to(target, modifiers.shift, &camera, &mut strokes);
            is_used = true;
        } else if key == Key::Space && !repeat {
            cursor.end_drag(&mut strokes);
            strokes.write_batch([cursor.stroke_here(&camera), Stroke::End]);
            is_used = true;
        }
    }
    if !ui.input(|input| input.modifiers.shift) {
        cursor.end_drag(&mut strokes);
    }
    // Passing through with Tab leaves the view alone.
    if is_used && camera.zoom() < GRID_LINE_ZOOM / 2.0 * camera.scale {
        camera.zoom_to_object(1);
        camera.look_at(cursor.cell, [0.5; 2]);
    } else if is_used && !camera.shows_cell(cursor.cell) {
        camera.look_at(cursor.cell, [0.5; 2]);
    }
    pointer.cell = Some(cursor.cell);
    pointer.is_on_grid = true;
}

impl CanvasCursor {
    fn stroke_here(&self, camera: &ViewCamera) -> Stroke {
        let [x, y] = self.cell;
        Stroke::To(camera.pixels_of_cell(x, y).center())
    }

    fn move_to(
        &mut self,
        cell: [i64; 2],
        drags: bool,
        camera: &ViewCamera,
        strokes: &mut MessageWriter<Stroke>,
    ) {
        if !drags {
            self.end_drag(strokes);
        } else if !self.is_dragging {
            self.is_dragging = true;
            strokes.write(self.stroke_here(camera));
        }
        self.cell = cell;
        if drags {
            strokes.write(self.stroke_here(camera));
        }
    }

    fn end_drag(&mut self, strokes: &mut MessageWriter<Stroke>) {
        if self.is_dragging {
            self.is_dragging = false;
            strokes.write(Stroke::End);
        }
    }
}

/// With Inspect in hand, Space follows the object under the cursor, as a click does.
pub fn follow_on_space(
    InMut(ui): InMut<Ui>,
    cursor: Res<CanvasCursor>,
    editor: Res<Editor>,
    mut actions: MessageWriter<Action>,
) {
    if cursor.is_active && editor.tool == Tool::Inspect && ui.input(|input| input.key_pressed(Key::Space)) {
        actions.write(Action::Follow);
    }
}

/// Tells a screen reader what the canvas is, and what is under the cursor.
pub fn describe_canvas(InMut(ui): InMut<Ui>, cursor: Res<CanvasCursor>, simulation: Res<Simulation>) {
    let [x, y] = cursor.cell;
    // While it runs, a cell changes faster than that can be said.
    let is_read = cursor.is_active && !simulation.playback().is_playing();
    let state = is_read.then(|| simulation.runner().try_read(|universe| universe.cell(x, y))).flatten();
    let state = match state {
        None => "",
        Some(0) => "Dead, ",
        Some(1) => "Alive, ",
        Some(_) => "Dying, ",
    };
    let value = format!("{state}x {}, y {}", with_commas(x), with_commas(y));
    ui.ctx().accesskit_node_builder(canvas_id(), |node| {
        node.set_role(Role::Application);
        node.set_label("Cells");
        node.set_description(INSTRUCTIONS);
        node.set_value(value.clone());
    });
    if cursor.is_active {
        ui.ctx().accesskit_node_builder(canvas_id().with("cursor"), |node| {
            node.set_role(Role::Status);
            node.set_live(Live::Polite);
            node.set_label(value);
        });
    }
}
