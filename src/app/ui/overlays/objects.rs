//! Objects on the canvas: the name of the one under the pointer, and all of them in the colours of their kinds.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Label, Mesh, PopupAnchor, Rect, Tooltip, Ui, vec2};

use super::cell_rect;
use crate::analysis::{Object, PatternKind};
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::editor::{Editor, Tool};
use crate::app::inspector::Inspector;
use crate::app::simulation::Simulation;
use crate::app::ui::state::{CanvasCursor, CanvasPointer, Panels};
use crate::app::ui::style;
use crate::app::ui::widgets::{ResponseExt, muted};

/// No more cells than this are coloured.
const MAX_CELLS: usize = 100_000;

/// What it takes to paint cells over the canvas.
#[derive(SystemParam)]
pub struct ObjectPainter<'w> {
    panels: Res<'w, Panels>,
    simulation: Res<'w, Simulation>,
    camera: Res<'w, ViewCamera>,
    appearance: Res<'w, Appearance>,
}

impl ObjectPainter<'_> {
    fn paint<'a>(&self, ui: &Ui, objects: impl Iterator<Item = &'a Object>) {
        let status = self.simulation.status();
        let cells = objects.flat_map(|object| {
            let kind = PatternKind::from_period(object.species.period);
            let colour = style::kind_colour(kind, self.appearance.theme.is_light());
            let cells = object.cells_at(status.generation, status.topology);
            cells.map(move |(x, y, _)| (cell_rect(&self.camera, x, y), colour))
        });
        let mut mesh = Mesh::default();
        for (cell, colour) in cells.filter(|(cell, _)| self.panels.canvas.intersects(*cell)).take(MAX_CELLS) {
            let size = (cell.size() * 0.9).max(vec2(1.5, 1.5));
            mesh.add_colored_rect(Rect::from_center_size(cell.center(), size), colour);
        }
        ui.painter_at(self.panels.canvas).add(mesh);
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    pointer: Res<CanvasPointer>,
    cursor: Res<CanvasCursor>,
    editor: Res<Editor>,
    mut inspector: ResMut<Inspector>,
    painter: ObjectPainter,
) {
    // A finger that is lifted still points at what it touched.
    let is_touch = ui.input(|input| input.has_touch_screen() && !input.pointer.has_pointer());
    let cell = pointer.cell_on_grid().or(inspector.pointer.filter(|_| is_touch));
    inspector.pointer = cell.filter(|_| editor.tool == Tool::Inspect);

    let pointed = inspector.under_pointer(&painter.simulation, painter.camera.pick_radius());
    let coloured = if inspector.overlay { inspector.objects(&painter.simulation) } else { &[] };
    painter.paint(ui, coloured.iter().chain(pointed));

    let Some((object, [x, y])) = pointed.zip(inspector.pointer) else { return };
    let anchor = if is_touch || cursor.is_active {
        PopupAnchor::Position(cell_rect(&painter.camera, x, y).center())
    } else {
        PopupAnchor::Pointer
    };
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), "inspected".into(), anchor).gap(16.0).show(|ui| {
        ui.add(Label::new(object.species.describe()).extend()).announced();
        if !is_touch {
            ui.add(Label::new(muted("Click to follow").size(11.0)).extend());
        }
    });
}
