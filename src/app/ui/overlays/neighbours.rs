//! What the lesson draws over the cells: the neighbours of the one that is pointed at, and which are about to change.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui};

use super::{cell_rect, overlay_colour};
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::lesson::{Fate, Lesson, Neighbourhood};
use crate::app::ui::state::{CanvasPointer, Panels};
use crate::app::ui::style;

/// In a smaller cell, in points, a number could not be read.
const MIN_NUMBERED_SIDE: f32 = 16.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    panels: Res<Panels>,
    pointer: Res<CanvasPointer>,
    camera: Res<ViewCamera>,
    appearance: Res<Appearance>,
    mut lesson: ResMut<Lesson>,
) {
    if lesson.step().is_none() {
        return;
    }
    lesson.pointer = pointer.cell.or(pointer.touched_cell);
    let painter = ui.painter_at(panels.canvas);
    let [red, green, blue] = appearance.theme.dead;
    let marks = Marks {
        painter,
        colour: overlay_colour(&appearance),
        background: Color32::from_rgb(red, green, blue),
    };
    let is_numbered = |[x, y]: [i64; 2]| {
        lesson.pointed.as_ref().is_some_and(|pointed| pointed.live_neighbours.contains(&(x, y)))
    };
    for &([x, y], fate) in lesson.changes.iter().filter(|(cell, _)| !is_numbered(*cell)) {
        marks.paint_fate(cell_rect(&camera, x, y), fate);
    }
    if let Some(pointed) = &lesson.pointed {
        marks.paint_neighbourhood(&camera, pointed);
    }
}

struct Marks {
    painter: Painter,
    /// For what lies on the background.
    colour: Color32,
    /// The theme's, for what lies on a live cell.
    background: Color32,
}

impl Marks {
    fn paint_fate(&self, cell: Rect, fate: Fate) {
        let width = (cell.width() / 16.0).max(1.0);
        match fate {
            Fate::IsBorn => {
                self.painter.circle_stroke(
                    cell.center(),
                    0.28 * cell.width(),
                    Stroke::new(width, self.colour),
                );
            }
            Fate::Dies => {
                let cross = cell.scale_from_center(0.34);
                let stroke = Stroke::new(width, self.background);
                self.painter.line_segment([cross.left_top(), cross.right_bottom()], stroke);
                self.painter.line_segment([cross.left_bottom(), cross.right_top()], stroke);
            }
            Fate::LivesOn | Fate::StaysDead => {}
        }
    }

    /// Frames the nine cells and the one in their middle, and counts the live neighbours.
    fn paint_neighbourhood(&self, camera: &ViewCamera, pointed: &Neighbourhood) {
        let [x, y] = pointed.cell;
        let cell = cell_rect(camera, x, y);
        let rounding = cell.width() / 8.0;
        let faint = Stroke::new(1.0, self.colour.gamma_multiply(0.6));
        let tint = self.colour.gamma_multiply(0.04);
        self.painter.rect(cell.scale_from_center(3.0), rounding, tint, faint, StrokeKind::Middle);
        self.painter.rect_stroke(cell, rounding, Stroke::new(2.0, self.colour), StrokeKind::Middle);
        self.paint_fate(cell, pointed.fate());
        if cell.width() < MIN_NUMBERED_SIDE {
            return;
        }
        // Few sizes, since each one takes room among the letters that egui keeps.
        let font = style::strong((cell.width() / 8.0).round().clamp(3.0, 7.0) * 3.5);
        for (number, &(x, y)) in (1..).zip(&pointed.live_neighbours) {
            let centre = cell_rect(camera, x, y).center();
            self.painter.text(
                centre,
                Align2::CENTER_CENTER,
                format!("{number}"),
                font.clone(),
                self.background,
            );
        }
    }
}
