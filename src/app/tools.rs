//! The pencil and the eraser.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::Stage;
use super::camera::Viewer;
use super::command::Command;
use super::grid::Grid;
use super::notices::{Notices, Tone};
use super::picture::PictureSeed;
use super::scenes::Loader;

/// From farther out than this, in pixels a cell, a stroke would be long and could not be aimed.
const FARTHEST_ZOOM: f64 = 1.0 / 16.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tools>()
        .add_message::<Stroke>()
        .add_systems(PostUpdate, (choose, draw).chain().in_set(Stage::Commands));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pencil,
    Eraser,
    Hand,
}

impl Tool {
    pub const ALL: [(Tool, Command); 3] =
        [(Tool::Pencil, Command::Pencil), (Tool::Eraser, Command::Eraser), (Tool::Hand, Command::Hand)];
}

#[derive(Resource, Default)]
pub struct Tools {
    pub tool: Tool,
    /// The cell that the stroke under way has reached.
    reached: Option<[i64; 2]>,
    /// Cells and their states, while the universe is out of reach or about to be replaced.
    waiting: Vec<([i64; 2], u8)>,
}

impl Tools {
    pub fn is_stroking(&self) -> bool {
        self.reached.is_some() || !self.waiting.is_empty()
    }
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// Begins or goes on to a pixel of the window.
    To(DVec2),
    End,
}

fn choose(mut commands: MessageReader<Command>, mut tools: ResMut<Tools>) {
    for command in commands.read() {
        if let Some((tool, _)) = Tool::ALL.iter().find(|(_, chooses)| chooses == command) {
            tools.tool = *tool;
        }
    }
}

fn draw(
    mut strokes: MessageReader<Stroke>,
    viewer: Res<Viewer>,
    (mut tools, grid, loader): (ResMut<Tools>, Res<Grid>, Res<Loader>),
    (mut picture, mut notices): (ResMut<PictureSeed>, ResMut<Notices>),
) {
    let state = u8::from(tools.tool == Tool::Pencil);
    for stroke in strokes.read() {
        match *stroke {
            Stroke::End => tools.reached = None,
            Stroke::To(_) if viewer.zoom() < FARTHEST_ZOOM => notices.post(Tone::Warning, "Zoom in to draw"),
            Stroke::To(pixel) => {
                let to = viewer.cell_at(pixel.clamp(viewer.canvas.min, viewer.canvas.max));
                // A turn of the wheel during the stroke may have carried the last cell far out of sight.
                let near = |from: &[i64; 2]| (0..2).all(|axis| from[axis].abs_diff(to[axis]) < 1 << 17);
                let from = tools.reached.replace(to).filter(near).unwrap_or(to);
                tools.waiting.extend(line(from, to).map(|cell| (cell, state)));
            }
        }
    }
    if tools.waiting.is_empty() || loader.is_busy() {
        return;
    }
    picture.on_grid = false;
    let drawn = grid.shared().edit(|universe| {
        tools.waiting.drain(..).try_for_each(|([x, y], state)| universe.set_cell(x, y, state))
    });
    if let Some(Err(halt)) = drawn {
        notices.post(Tone::Error, halt);
    }
}

/// The cells from one to another, each touching the last.
fn line(from: [i64; 2], to: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
    let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| from[axis] + (2 * step * (to[axis] - from[axis]) + steps).div_euclid(2 * steps))
    })
}
