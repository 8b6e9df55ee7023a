//! The tools: drawing, selecting and stamping. What they do to the cells is up to the session.

mod drag;
mod selection;
mod shapes;
mod stamp;

use bevy::prelude::*;
use drag::Drag;
pub use drag::Stroke;
pub use shapes::ShapeKind;
use stamp::{PasteConflict, Stamp};

use super::action::{Action, ActionOrder, Mirror, ValueAction};
use super::camera::ViewCamera;
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use crate::life::{Rect, Rule, Topology};
use crate::session::EditTask;

/// The widths of the brush, in cells. The spray is wider.
pub const BRUSH_SIZES: [i64; 5] = [1, 2, 4, 8, 16];

pub(super) fn plugin(app: &mut App) {
    let handlers =
        (choose_tool, stamp::handle_actions, selection::handle_actions, drag::handle_strokes).chain();
    app.init_resource::<Editor>()
        .add_plugins((drag::plugin, selection::plugin, stamp::plugin))
        .add_systems(PostUpdate, handlers.in_set(ActionOrder::Edits));
}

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

#[derive(Resource, Default)]
pub struct Editor {
    pub tool: Tool,
    pub shape: ShapeKind,
    /// An index into [`BRUSH_SIZES`].
    pub brush: usize,
    /// The state that has been chosen for drawing, with the rule that it was chosen under.
    chosen_state: Option<(u8, Rule)>,
    pub mirror: Mirror,
    /// The sums of the columns, and of the rows, that mirror each other.
    pub mirror_sums: [i128; 2],
    /// What the stamp puts down.
    pub stamp: Option<Stamp>,
    /// Cells that wait for an answer before they become the stamp.
    pub paste_conflict: Option<PasteConflict>,

    drag: Option<Drag>,
    /// What was in hand before the stamp, and comes back after it.
    tool_before_stamp: Tool,
}

impl Editor {
    /// The state that is drawn under a rule.
    pub fn drawing_state(&self, rule: &Rule) -> u8 {
        self.chosen_state.as_ref().filter(|(_, own)| own == rule).map_or(1, |&(state, _)| state)
    }

    fn choose_stamp(&mut self) {
        if self.tool != Tool::Stamp {
            self.tool_before_stamp = self.tool;
        }
        self.tool = Tool::Stamp;
    }

    fn choose_shape(&mut self, shape: ShapeKind) {
        self.tool = Tool::Shape;
        self.shape = shape;
    }
}

fn choose_tool(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    camera: Res<ViewCamera>,
    mut simulation: ResMut<Simulation>,
    mut preferences: ResMut<UserPreferences>,
    mut editor: ResMut<Editor>,
) {
    let old_tool = editor.tool;
    let old_mirror = editor.mirror;
    for action in actions.read() {
        match action {
            Action::Pencil => editor.tool = Tool::Pencil,
            Action::Eraser => editor.tool = Tool::Eraser,
            Action::Line => editor.choose_shape(ShapeKind::Line),
            Action::Rectangle => editor.choose_shape(ShapeKind::Rectangle),
            Action::Ellipse => editor.choose_shape(ShapeKind::Ellipse),
            Action::Spray => editor.tool = Tool::Spray,
            Action::Select | Action::SelectAll => editor.tool = Tool::Select,
            Action::Stamp => editor.choose_stamp(),
            Action::Inspect => editor.tool = Tool::Inspect,
            Action::PanTool => editor.tool = Tool::Pan,
            Action::ClearMarks => simulation.edit(EditTask::ClearMarks),
            Action::Mirror if editor.mirror == Mirror::None => editor.mirror = Mirror::Horizontal,
            Action::Mirror => editor.mirror = Mirror::None,
            _ => {}
        }
    }
    for value in values.read() {
        match *value {
            ValueAction::Brush(brush) => editor.brush = brush.min(BRUSH_SIZES.len() - 1),
            ValueAction::Mirror(mirror) => editor.mirror = mirror,
            ValueAction::DrawingState(state) => {
                let rule = &simulation.status().rule;
                editor.chosen_state = (u16::from(state) < rule.states()).then(|| (state, rule.clone()));
            }
            ValueAction::SprayDensity(density) => preferences.spray_density = density,
            _ => {}
        }
    }
    if editor.tool != old_tool {
        editor.drag = None;
        // Delete would otherwise clear less than the tool suggests.
        if editor.tool != Tool::Select && simulation.document().selection.is_some() {
            simulation.select(None);
        }
    }
    // A grid is mirrored in its middle, and the plane where the view's middle was when the mirror was chosen.
    let topology = simulation.status().topology;
    if editor.mirror != old_mirror || Topology::finite_rect(topology).is_some() {
        let [x, y] = camera.cell_at(camera.canvas.center());
        let Rect { left, top, right, bottom } = Topology::rect_or_else(topology, || Rect::cell(x, y));
        editor.mirror_sums = [i128::from(left) + i128::from(right), i128::from(top) + i128::from(bottom)];
    }
}
