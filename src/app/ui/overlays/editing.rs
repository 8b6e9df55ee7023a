//! What the editor draws over the cells: ghosts, the selection and the mirror's axes.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Color32, CursorIcon, Mesh, Painter, Pos2, Shape, Stroke, Ui, vec2};

use super::Desk;
use crate::app::editor::Tool;
use crate::life::Rect;

/// Of a larger ghost, only so many cells are shown, in its frame.
const MOST_GHOSTS: usize = 30_000;
/// Corners are drawn no farther outside the canvas than this, in points.
const FAR: f32 = 20_000.0;

/// `hovered` may lie outside the grid.
pub fn show(ui: &Ui, canvas: egui::Rect, hovered: Option<[i64; 2]>, desk: &Desk) {
    let (painter, editor, theme) = (ui.painter_at(canvas), &desk.editor, desk.look.theme);
    // It has to stand out from the theme's ground and from its cells.
    let ink = if theme.is_light() {
        Color32::from_rgb(0xC2, 0x41, 0x0C)
    } else {
        Color32::from_rgb(0xFB, 0xBF, 0x5A)
    };
    let strength = if matches!(editor.tool, Tool::Stamp | Tool::Select | Tool::Shape) { 0.8 } else { 0.35 };
    let (mut mesh, grid) = (Mesh::default(), desk.grid.status.topology);
    for (x, y, state) in editor.preview_cells(
        hovered.filter(|_| editor.tool == Tool::Stamp || desk.state.hovered.is_some()),
        grid,
        MOST_GHOSTS,
    ) {
        let cell = points_of(desk, x, y);
        let cell = egui::Rect::from_center_size(cell.center(), (cell.size() * 0.86).max(vec2(1.0, 1.0)));
        if canvas.intersects(cell) {
            mesh.add_colored_rect(
                cell,
                ink.gamma_multiply(if state > 1 { strength / 2.0 } else { strength }),
            );
        }
    }
    painter.add(mesh);

    if let Some((stamp, at)) = editor.stamp.as_ref().zip(hovered).filter(|_| editor.tool == Tool::Stamp) {
        frame(
            &painter,
            desk,
            stamp.clip.rect_centred_on(at),
            Stroke::new(1.0, ink.gamma_multiply(0.3)),
            Color32::TRANSPARENT,
        );
    }
    if let Some(selection) = editor.selection {
        frame(&painter, desk, selection, Stroke::new(1.5, ink), ink.gamma_multiply(0.08));
    }
    if matches!(editor.tool, Tool::Pencil | Tool::Eraser | Tool::Shape | Tool::Spray) {
        axes(&painter, desk, Stroke::new(1.0, ink.gamma_multiply(0.5)));
    }
    if let Some([x, y]) = hovered.filter(|_| editor.tool != Tool::Pan) {
        let can_move =
            editor.tool == Tool::Select && editor.selection.is_some_and(|rect| rect.contains(x, y));
        ui.ctx().set_cursor_icon(if can_move { CursorIcon::Move } else { CursorIcon::Crosshair });
    }
}

pub fn points_of(desk: &Desk, x: i64, y: i64) -> egui::Rect {
    let (cell, canvas) = (desk.viewer.pixels_of_cell(x, y), desk.viewer.canvas);
    let far = DVec2::splat(f64::from(FAR) * desk.viewer.scale);
    let [min, max] = [cell.min, cell.max].map(|corner| {
        Pos2::from(
            (corner.clamp(canvas.min - far, canvas.max + far) / desk.viewer.scale).as_vec2().to_array(),
        )
    });
    egui::Rect { min, max }
}

/// On a sheared grid it leans.
fn frame(
    painter: &Painter,
    desk: &Desk,
    Rect { left, top, right, bottom }: Rect,
    stroke: Stroke,
    fill: Color32,
) {
    let corners = vec![
        points_of(desk, left, top).left_top(),
        points_of(desk, right, top).right_top(),
        points_of(desk, right, bottom).right_bottom(),
        points_of(desk, left, bottom).left_bottom(),
    ];
    painter.add(Shape::convex_polygon(corners, fill, stroke));
}

fn axes(painter: &Painter, desk: &Desk, stroke: Stroke) {
    let seen = [desk.viewer.canvas.min, desk.viewer.canvas.max].map(|corner| desk.viewer.cell_at(corner));
    for (axis, sum) in
        desk.editor.mirror_sums.into_iter().enumerate().filter(|&(axis, _)| desk.editor.mirror.axes()[axis])
    {
        // Half way between two cells that mirror each other.
        let ends = seen.map(|mut cell| {
            let [a, b] = [sum.div_euclid(2), sum - sum.div_euclid(2)].map(|middle| {
                cell[axis] = middle as i64;
                points_of(desk, cell[0], cell[1]).center()
            });
            a.lerp(b, 0.5)
        });
        painter.extend(Shape::dashed_line(&ends, stroke, 6.0, 6.0));
    }
}
