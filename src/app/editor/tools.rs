//! What each tool makes of a drag.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::shapes::{self, Cell, Mirror, ShapeKind};
use super::{EditResult, Editor, selection};
use crate::app::action::{Action, ValueAction};
use crate::app::camera::ViewCamera;
use crate::app::notices::{Notices, Severity};
use crate::app::scenes::Recipe;
use crate::app::simulation::{Simulation, new_undo_group};
use crate::life::{Clip, Rect, Topology, UndoGroup};
use crate::seed::{Density, Soup};

/// The widths of the brush, in cells. The spray is wider.
pub const BRUSH_SIZES: [i64; 5] = [1, 2, 4, 8, 16];
const SPRAY: i64 = 6;
/// From farther out than this, in pixels a cell, a stroke would be long and could not be aimed.
const FARTHEST_ZOOM: f64 = 1.0 / 16.0;
/// A turn of the wheel during a stroke may carry its last cell far out of sight. No line is drawn that far.
const LONGEST: u64 = 1 << 17;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pencil,
    Eraser,
    Shape,
    Spray,
    Select,
    Stamp,
    Inspect,
    Pan,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// Begins or goes on to a pixel of the window.
    To(DVec2),
    End,
}

pub(super) struct Drag {
    from: Cell,
    reached: Cell,
    gesture: UndoGroup,
    /// Which cells the spray brings to life, so that going over them again adds no more.
    seed: u64,
    /// The selection that is being moved, and its cells once they have been picked up.
    moving: Option<(Rect, Option<Clip>)>,
}

impl Drag {
    fn moved(&self, rect: Rect) -> Rect {
        let by = |at: i64, axis: usize| at.saturating_add(self.reached[axis].saturating_sub(self.from[axis]));
        Rect {
            left: by(rect.left, 0),
            top: by(rect.top, 1),
            right: by(rect.right, 0),
            bottom: by(rect.bottom, 1),
        }
    }
}

fn is_near(from: Cell, to: Cell) -> bool {
    (0..2).all(|axis| from[axis].abs_diff(to[axis]) < LONGEST)
}

pub(super) fn choose(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (grid, viewer): (Res<Simulation>, Res<ViewCamera>),
    mut editor: ResMut<Editor>,
) {
    let (tool, mirror) = (editor.tool, editor.mirror);
    for command in commands.read() {
        match command {
            Action::Pencil => editor.tool = Tool::Pencil,
            Action::Eraser => editor.tool = Tool::Eraser,
            Action::Line => (editor.tool, editor.shape) = (Tool::Shape, ShapeKind::Line),
            Action::Rectangle => (editor.tool, editor.shape) = (Tool::Shape, ShapeKind::Rectangle),
            Action::Ellipse => (editor.tool, editor.shape) = (Tool::Shape, ShapeKind::Ellipse),
            Action::Spray => editor.tool = Tool::Spray,
            Action::Select | Action::SelectAll => editor.tool = Tool::Select,
            Action::Stamp => editor.tool = Tool::Stamp,
            Action::Inspect => editor.tool = Tool::Inspect,
            Action::PanTool => editor.tool = Tool::Pan,
            Action::Mirror => {
                editor.mirror = if mirror == Mirror::None { Mirror::Horizontal } else { Mirror::None }
            }
            Action::Cancel if editor.drag.is_some() => {
                editor.selection = editor.drag.take().and_then(|drag| drag.moving).map(|moving| moving.0);
            }
            Action::Cancel if editor.is_busy() => {
                editor.running.iter().for_each(|(_, job)| job.progress().cancel())
            }
            Action::Cancel if editor.tool == Tool::Stamp => editor.put_stamp_away(),
            // After an undo the cells may be elsewhere.
            Action::Cancel | Action::Undo | Action::Redo => editor.selection = None,
            _ => {}
        }
    }
    for change in changes.read() {
        match *change {
            ValueAction::Brush(brush) => editor.brush = brush.min(BRUSH_SIZES.len() - 1),
            ValueAction::Mirror(mirror) => editor.mirror = mirror,
            _ => {}
        }
    }
    if editor.tool != tool {
        editor.drag = None;
        // Delete would otherwise clear less than the tool suggests.
        editor.selection.take_if(|_| tool == Tool::Select);
    }
    // A grid is mirrored in its middle, and the plane where the view's middle was when the mirror was chosen.
    if editor.mirror != mirror || Topology::finite_rect(grid.status.topology).is_some() {
        let [x, y] = viewer.cell_at(viewer.canvas.center());
        let Rect { left, top, right, bottom } =
            Topology::rect_or_else(grid.status.topology, || Rect::cell(x, y));
        editor.mirror_sums = [i128::from(left) + i128::from(right), i128::from(top) + i128::from(bottom)];
    }
}

pub(super) fn use_tool(
    mut strokes: MessageReader<Stroke>,
    (viewer, grid, recipe): (Res<ViewCamera>, Res<Simulation>, Res<Recipe>),
    (mut editor, mut notices): (ResMut<Editor>, ResMut<Notices>),
) {
    let (grid, reach) = (grid.status.topology, viewer.canvas.max - viewer.canvas.min);
    let draws = !matches!(editor.tool, Tool::Select | Tool::Stamp);
    for stroke in strokes.read() {
        match *stroke {
            Stroke::To(_) if draws && viewer.zoom() < FARTHEST_ZOOM => {
                notices.post(Severity::Warning, "Zoom in to draw")
            }
            Stroke::To(pixel) => {
                let to = viewer.cell_at(pixel.clamp(viewer.canvas.min - reach, viewer.canvas.max + reach));
                // Past a torus's edge a stroke goes on at the other, but it does not begin there.
                if editor.drag.is_some()
                    || !draws
                    || grid.is_none_or(|grid| grid.rect().contains(to[0], to[1]))
                {
                    editor.drag_to(to, grid, recipe.density);
                }
            }
            Stroke::End => editor.let_go(grid),
        }
    }
}

impl Editor {
    fn drag_to(&mut self, to: Cell, grid: Option<Topology>, density: Density) {
        let mut drag = self.drag.take().unwrap_or_else(|| self.take_hold(to));
        let from =
            Some(std::mem::replace(&mut drag.reached, to)).filter(|&from| is_near(from, to)).unwrap_or(to);
        let (line, size) = (shapes::line(from, to), BRUSH_SIZES[self.brush]);
        match (self.tool, &drag.moving) {
            (Tool::Pencil | Tool::Eraser, _) => {
                self.draw(
                    self.inked(line.flat_map(|cell| shapes::brush_cells(cell, size)), grid),
                    drag.gesture,
                );
            }
            (Tool::Spray, _) => {
                let cloud = line
                    .step_by(size as usize)
                    .chain([to])
                    .flat_map(|cell| shapes::brush_cells(cell, SPRAY * size));
                self.draw(
                    self.inked(cloud.filter(|&cell| density.is_alive_at(drag.seed, cell)), grid),
                    drag.gesture,
                );
            }
            (Tool::Select, Some((rect, _))) => self.selection = Some(drag.moved(*rect)),
            (Tool::Select, None) => {
                self.selection = Rect::from_corners(drag.from, to)
                    .intersection(grid.map_or(Rect::ALL, Topology::rect))
                    .filter(|_| drag.from != to);
            }
            _ => {}
        }
        self.drag = Some(drag);
    }

    fn take_hold(&mut self, at: Cell) -> Drag {
        let moving = self.selection.filter(|rect| self.tool == Tool::Select && rect.contains(at[0], at[1]));
        if let Some(rect) = moving {
            self.queue(move |history, _| Ok(EditResult::Lifted(selection::clip(history.universe(), rect)?)));
        }
        Drag {
            from: at,
            reached: at,
            gesture: new_undo_group(),
            seed: Soup::random_seed(),
            moving: moving.map(|rect| (rect, None)),
        }
    }

    pub(super) fn lift(&mut self, clip: Clip) {
        if let Some(Drag { moving: Some((_, lifted)), .. }) = &mut self.drag {
            *lifted = Some(clip);
        }
    }

    fn let_go(&mut self, grid: Option<Topology>) {
        let figure = self.sketch(grid, usize::MAX);
        let Some(drag) = self.drag.take() else { return };
        match (self.tool, &drag.moving) {
            (Tool::Shape, _) => self.draw(figure, None),
            (Tool::Stamp, _) => self.land_stamp(drag.reached, grid),
            (Tool::Select, Some((rect, _))) => self.carry(*rect, drag.moved(*rect), None, grid),
            _ => {}
        }
    }

    /// The cells with their mirror images, on the grid.
    fn inked(&self, cells: impl Iterator<Item = Cell>, grid: Option<Topology>) -> Vec<(i64, i64, u8)> {
        let cells = cells
            .flat_map(|cell| self.mirror.images(cell, self.mirror_sums))
            .filter_map(|[x, y]| Topology::wrap(grid, x, y));
        cells.map(|(x, y)| (x, y, u8::from(self.tool != Tool::Eraser))).collect()
    }

    /// The figure that is being dragged out; only one cell wide if the brush would make more than `most`.
    fn sketch(&self, grid: Option<Topology>, most: usize) -> Vec<(i64, i64, u8)> {
        let drag =
            self.drag.as_ref().filter(|drag| self.tool == Tool::Shape && is_near(drag.from, drag.reached));
        let outline = drag.map(|drag| self.shape.cells(drag.from, drag.reached)).unwrap_or_default();
        let size = Some(BRUSH_SIZES[self.brush])
            .filter(|size| outline.len() * size.pow(2) as usize <= most)
            .unwrap_or(1);
        self.inked(outline.into_iter().flat_map(|cell| shapes::brush_cells(cell, size)), grid)
    }

    /// Up to `most` of the cells that would be drawn or erased by a click at a cell, or by letting go.
    pub fn preview_cells(
        &self,
        hovered: Option<Cell>,
        grid: Option<Topology>,
        most: usize,
    ) -> Vec<(i64, i64, u8)> {
        match (self.tool, &self.drag, hovered) {
            (Tool::Shape, Some(_), _) => self.sketch(grid, most),
            (Tool::Pencil | Tool::Eraser | Tool::Shape, _, Some(at)) => {
                self.inked(shapes::brush_cells(at, BRUSH_SIZES[self.brush]), grid)
            }
            (Tool::Spray, _, Some(at)) => {
                let radius = SPRAY * BRUSH_SIZES[self.brush] / 2;
                let [from, to] = [-radius, radius - 1].map(|by| at.map(|middle| middle.saturating_add(by)));
                self.inked(ShapeKind::Ellipse.cells(from, to).into_iter(), grid)
            }
            (Tool::Select, Some(drag @ Drag { moving: Some((rect, Some(clip))), .. }), _) => {
                clip.cells_at(drag.moved(*rect), grid).take(most).collect()
            }
            (Tool::Stamp, _, Some(at)) => self
                .stamp
                .iter()
                .flat_map(|stamp| stamp.clip.cells_at(stamp.clip.rect_centred_on(at), grid))
                .take(most)
                .collect(),
            _ => Vec::new(),
        }
    }
}
