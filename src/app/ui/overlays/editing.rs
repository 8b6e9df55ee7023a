//! What the editor draws over the cells: a preview of the tool's work, the selection and the mirror's axes.

use bevy::prelude::{InMut, Res};
use bevy_egui::egui::{self, Color32, CursorIcon, Mesh, Painter, Shape, Stroke, StrokeKind, Ui, vec2};

use super::{cell_rect, overlay_colour};
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::editor::{Editor, Tool};
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasCursor, CanvasPointer, Gesture, Panels};
use crate::app::ui::style::colours;
use crate::life::Rect;
use crate::paint::Lattice;

/// Of a larger preview, only so many cells are shown, in its frame.
const MAX_PREVIEW_CELLS: usize = 30_000;

pub fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    pointer: Res<CanvasPointer>,
    editor: Res<Editor>,
    simulation: Res<Simulation>,
    camera: Res<ViewCamera>,
    appearance: Res<Appearance>,
) {
    let painter = ui.painter_at(panels.canvas);
    let colour = overlay_colour(&appearance);
    let opacity = if matches!(editor.tool, Tool::Stamp | Tool::Select | Tool::Shape) { 0.8 } else { 0.35 };
    // A stamp may hang over the grid's edge.
    let hovered = if editor.tool == Tool::Stamp { pointer.cell } else { pointer.cell_on_grid() };
    let mut mesh = Mesh::default();
    for (x, y, state) in editor.preview_cells(hovered, simulation.status().topology, MAX_PREVIEW_CELLS) {
        let cell = cell_rect(&camera, x, y);
        let cell = egui::Rect::from_center_size(cell.center(), (cell.size() * 0.86).max(vec2(1.0, 1.0)));
        if !panels.canvas.intersects(cell) {
            continue;
        }
        let colour = colour.gamma_multiply(if state > 1 { opacity / 2.0 } else { opacity });
        if camera.lattice == Lattice::Square {
            mesh.add_colored_rect(cell, colour);
        } else {
            let first = mesh.vertices.len() as u32;
            let corners = camera.lattice.outline(x, y);
            for &corner in corners {
                mesh.colored_vertex(cell.lerp_inside(egui::Vec2::from(corner)), colour);
            }
            for next in first + 2..first + corners.len() as u32 {
                mesh.add_triangle(first, next - 1, next);
            }
        }
    }
    painter.add(mesh);

    if editor.tool == Tool::Stamp
        && let Some((stamp, at)) = editor.stamp.as_ref().zip(hovered)
    {
        let stroke = Stroke::new(1.0, colour.gamma_multiply(0.3));
        painter.add(outline(&camera, stamp.clip.rect_centred_on(at), stroke, Color32::TRANSPARENT));
    }
    let selection = editor.shown_selection(simulation.document());
    if let Some(selection) = selection {
        painter.add(outline(&camera, selection, Stroke::new(1.5, colour), colour.gamma_multiply(0.08)));
    }
    if matches!(editor.tool, Tool::Pencil | Tool::Eraser | Tool::Shape | Tool::Spray) {
        paint_mirror_axes(&painter, &camera, &editor, Stroke::new(1.0, colour.gamma_multiply(0.5)));
    }
    let is_panning = editor.tool == Tool::Pan || matches!(pointer.gesture, Gesture::Panning { .. });
    if !is_panning && let Some([x, y]) = pointer.cell {
        let can_move = editor.tool == Tool::Select && selection.is_some_and(|rect| rect.contains(x, y));
        ui.ctx().set_cursor_icon(if can_move { CursorIcon::Move } else { CursorIcon::Crosshair });
    }
}

/// The outline of some cells. On a sheared grid it leans.
fn outline(camera: &ViewCamera, cells: Rect, stroke: Stroke, fill: Color32) -> Shape {
    let corners = vec![
        cell_rect(camera, cells.left, cells.top).left_top(),
        cell_rect(camera, cells.right, cells.top).right_top(),
        cell_rect(camera, cells.right, cells.bottom).right_bottom(),
        cell_rect(camera, cells.left, cells.bottom).left_bottom(),
    ];
    Shape::convex_polygon(corners, fill, stroke)
}

fn paint_mirror_axes(painter: &Painter, camera: &ViewCamera, editor: &Editor, stroke: Stroke) {
    let corner_cells = [camera.canvas.min, camera.canvas.max].map(|corner| camera.cell_at(corner));
    for (axis, sum) in editor.mirror_sums.into_iter().enumerate() {
        if !editor.mirror.axes()[axis] {
            continue;
        }
        // Half way between two cells that mirror each other.
        let ends = corner_cells.map(|mut cell| {
            let [before, after] = [sum.div_euclid(2), sum - sum.div_euclid(2)].map(|middle| {
                cell[axis] = middle as i64;
                cell_rect(camera, cell[0], cell[1]).center()
            });
            before.lerp(after, 0.5)
        });
        painter.extend(Shape::dashed_line(&ends, stroke, 6.0, 6.0));
    }
}

/// The keyboard's cursor. It stays large enough to be found when the cells are small.
pub fn show_cursor(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    cursor: Res<CanvasCursor>,
    camera: Res<ViewCamera>,
    appearance: Res<Appearance>,
) {
    if !cursor.is_active {
        return;
    }
    let painter = ui.painter_at(panels.canvas);
    let stroke = Stroke::new(2.0, overlay_colour(&appearance));
    let [x, y] = cursor.cell;
    let cell = cell_rect(&camera, x, y);
    let marker = egui::Rect::from_center_size(cell.center(), cell.size().max(vec2(14.0, 14.0)));
    painter.rect_stroke(marker, 3, stroke, StrokeKind::Outside);
    painter.rect_stroke(panels.canvas, 0, Stroke::new(2.0, colours().accent), StrokeKind::Inside);
}
