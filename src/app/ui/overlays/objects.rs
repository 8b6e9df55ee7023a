//! Objects on the canvas: the name of the one under the pointer, and all of them in the colours of their kinds.

use bevy_egui::egui::{self, Color32, Mesh, PopupAnchor, Tooltip, Ui, vec2};

use super::Desk;
use super::overlay::points_of;
use super::widgets::muted;
use crate::analysis::{Object, PatternKind};
use crate::app::editor::Tool;

/// No more cells than this are coloured.
const MOST_CELLS: usize = 100_000;

/// Blue, orange and pink, after Okabe and Ito, which colour-blind viewers can tell apart.
pub fn colour_of(kind: PatternKind, on_light: bool) -> Color32 {
    let [dark, light] = match kind {
        PatternKind::StillLife => [0x56B4E9, 0x0072B2],
        PatternKind::Oscillator => [0xF5B02E, 0xB35C00],
        _ => [0xFF7AC6, 0xB5307F_u32],
    };
    let [_, red, green, blue] = if on_light { light } else { dark }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn show(ui: &Ui, canvas: egui::Rect, desk: &mut Desk) {
    // A finger that is lifted still points at what it touched.
    let is_touch = ui.input(|input| input.has_touch_screen() && !input.pointer.has_pointer());
    desk.sight.pointer = desk.state.hovered.or(desk.sight.pointer.filter(|_| is_touch));
    let (desk, status) = (&*desk, desk.grid.status);
    let inspects = desk.editor.tool == Tool::Inspect;
    let pointed = inspects.then(|| desk.sight.under_pointer(&desk.grid, desk.viewer.pick_radius())).flatten();
    let all = if desk.sight.overlay { desk.sight.objects(&desk.grid) } else { &[] };
    let cells = |object: &Object| {
        let colour = colour_of(PatternKind::from_period(object.species.period), desk.look.theme.is_light());
        Vec::from_iter(
            object
                .cells_at(status.generation, status.topology)
                .map(|(x, y, _)| (points_of(desk, x, y), colour)),
        )
    };
    let mut mesh = Mesh::default();
    for (cell, colour) in all
        .iter()
        .chain(pointed)
        .flat_map(cells)
        .filter(|(cell, _)| canvas.intersects(*cell))
        .take(MOST_CELLS)
    {
        mesh.add_colored_rect(
            egui::Rect::from_center_size(cell.center(), (cell.size() * 0.9).max(vec2(1.5, 1.5))),
            colour,
        );
    }
    ui.painter_at(canvas).add(mesh);

    if let Some((object, [x, y])) = pointed.zip(desk.sight.pointer) {
        let anchor = if is_touch {
            PopupAnchor::Position(points_of(desk, x, y).center())
        } else {
            PopupAnchor::Pointer
        };
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), "inspected".into(), anchor).gap(16.0).show(
            |ui| {
                ui.add(egui::Label::new(object.species.describe()).extend());
                if !is_touch {
                    ui.add(egui::Label::new(muted("Click to follow").size(11.0)).extend());
                }
            },
        );
    }
}
