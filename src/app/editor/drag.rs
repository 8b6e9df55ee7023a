//! What each tool makes of a drag.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::shapes::{self, Cell, ShapeKind};
use super::{BRUSH_SIZES, Editor, Tool};
use crate::app::action::{AddEscapeHandler, EscapeLayer};
use crate::app::camera::ViewCamera;
use crate::app::notices::{Notices, Severity};
use crate::app::preferences::UserPreferences;
use crate::app::simulation::{SceneLoaded, SelectionLifted, Simulation};
use crate::life::{Clip, Rect, Topology, UndoGroup};
use crate::seed::Density;
use crate::session::{Document, EditTask, Ink, SelectionEdit};

/// The spray is so many times as wide as the brush.
const SPRAY_FACTOR: i64 = 6;
/// From farther out than this, in pixels a cell, a stroke would be long and could not be aimed.
const MIN_DRAWING_ZOOM: f64 = 1.0 / 16.0;
/// A turn of the wheel during a stroke may carry its last cell far out of sight. No line is drawn that far.
const MAX_LINE_LENGTH: u64 = 1 << 17;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Stroke>()
        .add_observer(show_lifted_cells)
        .add_observer(abandon_drag_in_old_scene)
        .add_escape_handler(EscapeLayer::Drag, |mut editor: ResMut<Editor>| editor.abandon_drag());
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
    group: UndoGroup,
    /// Which cells the spray brings to life, so that going over them again adds no more.
    spray_seed: u64,
    ink: Ink,
    /// The selection that is being moved.
    moving: Option<Rect>,
    /// Its cells, once they have been picked up.
    lifted: Option<Clip>,
    /// The grid, which a new selection stays within.
    bounds: Rect,
    /// It does nothing more, though the button is still down.
    is_abandoned: bool,
}

impl Drag {
    fn begin(at: Cell, tool: Tool, drawn: u8, simulation: &mut Simulation) -> Self {
        let [x, y] = at;
        let moving =
            simulation.document().selection.filter(|rect| tool == Tool::Select && rect.contains(x, y));
        if moving.is_some() {
            simulation.edit(EditTask::Selection(SelectionEdit::Lift));
        }
        let ink = match tool {
            Tool::Pencil => Ink::Toggle { start: (x, y), drawn, state: default() },
            Tool::Eraser => Ink::State(0),
            _ => Ink::State(drawn),
        };
        Self {
            from: at,
            reached: at,
            group: simulation.new_undo_group(),
            spray_seed: simulation.random_seed(),
            ink,
            moving,
            lifted: None,
            bounds: simulation.status().topology.map_or(Rect::ALL, Topology::rect),
            is_abandoned: false,
        }
    }

    /// What the Select tool would leave selected.
    fn selection(&self) -> Option<Rect> {
        let Some(rect) = self.moving else {
            return Rect::from_corners(self.from, self.reached)
                .intersection(self.bounds)
                .filter(|_| self.from != self.reached);
        };
        let [dx, dy] = [0, 1].map(|axis| self.reached[axis].saturating_sub(self.from[axis]));
        Some(Rect {
            left: rect.left.saturating_add(dx),
            top: rect.top.saturating_add(dy),
            right: rect.right.saturating_add(dx),
            bottom: rect.bottom.saturating_add(dy),
        })
    }
}

fn is_near(from: Cell, to: Cell) -> bool {
    (0..2).all(|axis| from[axis].abs_diff(to[axis]) < MAX_LINE_LENGTH)
}

pub(super) fn handle_strokes(
    mut strokes: MessageReader<Stroke>,
    camera: Res<ViewCamera>,
    preferences: Res<UserPreferences>,
    mut simulation: ResMut<Simulation>,
    mut editor: ResMut<Editor>,
    mut notices: ResMut<Notices>,
    mut is_outside: Local<bool>,
) {
    let canvas = camera.canvas;
    let margin = canvas.max - canvas.min;
    for stroke in strokes.read() {
        let draws = matches!(editor.tool, Tool::Pencil | Tool::Eraser | Tool::Shape | Tool::Spray);
        match *stroke {
            Stroke::To(_) if draws && camera.zoom() < MIN_DRAWING_ZOOM => {
                notices.post(Severity::Warning, "Zoom in to draw");
            }
            Stroke::To(pixel) => {
                let [x, y] = camera.cell_at(pixel.clamp(canvas.min - margin, canvas.max + margin));
                // Past a torus's edge a stroke goes on at the other, but it does not begin there.
                let is_on_grid = simulation.status().topology.is_none_or(|grid| grid.rect().contains(x, y));
                *is_outside = editor.drag.is_none() && draws && !is_on_grid;
                if !*is_outside {
                    editor.drag_to([x, y], preferences.spray_density, &mut simulation);
                }
            }
            Stroke::End if *is_outside => {
                *is_outside = false;
                notices.post(
                    Severity::Info,
                    "That is outside the grid. Size, in the World tab, makes it larger",
                );
            }
            Stroke::End => editor.end_drag(&mut simulation),
        }
    }
    simulation.hold_run(editor.active_drag().is_some());
}

fn show_lifted_cells(lifted: On<SelectionLifted>, mut editor: ResMut<Editor>) {
    if let Some(drag) = &mut editor.drag {
        drag.lifted = Some(lifted.0.clone());
    }
}

fn abandon_drag_in_old_scene(_: On<SceneLoaded>, mut editor: ResMut<Editor>) {
    editor.abandon_drag();
}

impl Editor {
    /// Says whether there was a drag to abandon.
    fn abandon_drag(&mut self) -> bool {
        let Some(drag) = self.drag.as_mut().filter(|drag| !drag.is_abandoned) else { return false };
        drag.is_abandoned = true;
        true
    }

    fn active_drag(&self) -> Option<&Drag> {
        self.drag.as_ref().filter(|drag| !drag.is_abandoned)
    }

    fn drag_to(&mut self, to: Cell, spray_density: Density, simulation: &mut Simulation) {
        let tool = self.tool;
        let drawn = self.drawing_state(&simulation.status().rule);
        let drag = self.drag.get_or_insert_with(|| Drag::begin(to, tool, drawn, simulation));
        if drag.is_abandoned {
            return;
        }
        let from = if is_near(drag.reached, to) { drag.reached } else { to };
        drag.reached = to;
        let Drag { group, spray_seed, .. } = *drag;
        let ink = drag.ink.clone();
        let line = shapes::line(from, to);
        let size = BRUSH_SIZES[self.brush];
        let grid = simulation.status().topology;
        let cells = match tool {
            Tool::Pencil | Tool::Eraser => {
                self.cells_to_draw(line.flat_map(|cell| shapes::brush_cells(cell, size)), grid)
            }
            Tool::Spray => {
                let centres = line.step_by(size as usize).chain([to]);
                let reached = centres.flat_map(|cell| shapes::brush_cells(cell, SPRAY_FACTOR * size));
                self.cells_to_draw(reached.filter(|&cell| spray_density.is_alive_at(spray_seed, cell)), grid)
            }
            _ => return,
        };
        simulation.edit(EditTask::Draw { cells, ink, group });
    }

    fn end_drag(&mut self, simulation: &mut Simulation) {
        let outline = self.shape_cells(simulation.status().topology, usize::MAX);
        let Some(drag) = self.drag.take().filter(|drag| !drag.is_abandoned) else { return };
        match self.tool {
            Tool::Shape => simulation.edit(EditTask::Draw { cells: outline, ink: drag.ink, group: None }),
            Tool::Stamp => self.put_stamp_down(drag.reached, simulation),
            Tool::Select => match drag.selection() {
                Some(target) if drag.moving.is_some() => {
                    simulation.edit(EditTask::Selection(SelectionEdit::MoveTo(target)))
                }
                selection => simulation.select(selection),
            },
            _ => {}
        }
    }

    /// The cells with their mirror images, on the grid.
    fn cells_to_draw(&self, cells: impl Iterator<Item = Cell>, grid: Option<Topology>) -> Vec<(i64, i64)> {
        cells
            .flat_map(|cell| shapes::mirror_images(cell, self.mirror, self.mirror_sums))
            .filter_map(|[x, y]| Topology::wrap(grid, x, y))
            .collect()
    }

    /// The shape that is being dragged out; only one cell wide if the brush would make more than `max` cells.
    fn shape_cells(&self, grid: Option<Topology>, max: usize) -> Vec<(i64, i64)> {
        let Some(drag) =
            self.active_drag().filter(|drag| self.tool == Tool::Shape && is_near(drag.from, drag.reached))
        else {
            return Vec::new();
        };
        let outline = self.shape.cells(drag.from, drag.reached);
        let brush = BRUSH_SIZES[self.brush];
        let size = if outline.len() * brush.pow(2) as usize <= max { brush } else { 1 };
        self.cells_to_draw(outline.into_iter().flat_map(|cell| shapes::brush_cells(cell, size)), grid)
    }

    /// The selection as it is being dragged, or else the document's.
    pub fn shown_selection(&self, document: &Document) -> Option<Rect> {
        match self.active_drag() {
            Some(drag) if self.tool == Tool::Select => drag.selection(),
            _ => document.selection,
        }
    }

    /// Up to `max` of the cells that would be drawn or erased by a click at a cell, or by letting go.
    pub fn preview_cells(
        &self,
        hovered: Option<Cell>,
        grid: Option<Topology>,
        max: usize,
    ) -> Vec<(i64, i64, u8)> {
        let size = BRUSH_SIZES[self.brush];
        let alive = |cells: Vec<(i64, i64)>| cells.into_iter().map(|(x, y)| (x, y, 1)).collect();
        match (self.tool, self.active_drag(), hovered) {
            (Tool::Shape, Some(_), _) => alive(self.shape_cells(grid, max)),
            (Tool::Pencil | Tool::Eraser | Tool::Shape, _, Some(at)) => {
                alive(self.cells_to_draw(shapes::brush_cells(at, size), grid))
            }
            (Tool::Spray, _, Some(at)) => {
                let radius = SPRAY_FACTOR * size / 2;
                let [from, to] = [-radius, radius - 1].map(|by| at.map(|middle| middle.saturating_add(by)));
                alive(self.cells_to_draw(ShapeKind::Ellipse.cells(from, to).into_iter(), grid))
            }
            (Tool::Select, Some(drag @ Drag { lifted: Some(clip), .. }), _) => match drag.selection() {
                Some(rect) if drag.moving.is_some() => clip.cells_at(rect, grid).take(max).collect(),
                _ => Vec::new(),
            },
            (Tool::Stamp, _, Some(at)) => match &self.stamp {
                Some(stamp) => stamp.clip.cells_at(stamp.clip.rect_centred_on(at), grid).take(max).collect(),
                None => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}
