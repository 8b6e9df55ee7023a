//! Cells that follow the pointer until they are put down: a pasted pattern, or one from the library.

use std::sync::Arc;

use bevy::prelude::*;

use super::shapes::Cell;
use super::{Editor, Tool};
use crate::app::action::{Action, AddEscapeHandler, EscapeLayer, PasteChoice, ValueAction};
use crate::app::camera::ViewCamera;
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::{PatternPasted, Simulation};
use crate::life::{Clip, Limits, Pattern, Topology};
use crate::seed::LibraryPattern;
use crate::session::{EditTask, SceneSource};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(pick_up_pasted).add_escape_handler(EscapeLayer::Stamp, drop_stamp);
}

pub struct Stamp {
    pub name: String,
    pub clip: Clip,
    /// The pattern as it came, to open on its own.
    pattern: Arc<Pattern>,
    /// It was pasted, and so is put down only once.
    is_pasted: bool,
}

/// A stamp that does not suit the scene.
pub struct PasteConflict {
    stamp: Stamp,
    /// What is the matter, as a sentence.
    pub question: String,
    pub has_other_rule: bool,
}

impl Stamp {
    /// `None` if the pattern is too large to be picked up.
    fn from_pattern(pattern: Arc<Pattern>, is_pasted: bool) -> Option<Self> {
        let name = pattern.metadata.name.clone().unwrap_or("Pasted cells".to_owned());
        Some(Self { name, clip: Clip::from_pattern(&pattern).ok()?, pattern, is_pasted })
    }

    fn from_library(entry: &LibraryPattern, limits: Limits) -> Option<Self> {
        Self::from_pattern(Arc::new(entry.to_pattern(limits)), false)
    }
}

fn pick_up_pasted(
    pasted: On<PatternPasted>,
    mut editor: ResMut<Editor>,
    mut simulation: ResMut<Simulation>,
    mut notices: ResMut<Notices>,
) {
    let PatternPasted(pattern) = pasted.event();
    if let Some(stamp) = Stamp::from_pattern(pattern.clone(), true) {
        editor.pick_up(stamp, &mut simulation);
    } else {
        notices.post(Severity::Warning, "The pattern is too large to be placed, so it opens on its own");
        simulation.load(SceneSource::Pattern(pattern.clone()));
    }
}

pub(super) fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    camera: Res<ViewCamera>,
    mut editor: ResMut<Editor>,
    mut simulation: ResMut<Simulation>,
    mut notices: ResMut<Notices>,
) {
    let limits = simulation.limits();
    for value in values.read() {
        match *value {
            ValueAction::Stamp(entry) => {
                if let Some(stamp) = Stamp::from_library(entry, limits) {
                    editor.pick_up(stamp, &mut simulation);
                }
            }
            ValueAction::PasteChoice(choice) => editor.resolve_conflict(choice, &mut simulation),
            _ => {}
        }
    }
    if editor.tool == Tool::Stamp && editor.stamp.is_none() {
        editor.stamp = LibraryPattern::find("glider").and_then(|glider| Stamp::from_library(glider, limits));
    }
    for &action in actions.read() {
        let Editor { tool: Tool::Stamp, stamp: Some(stamp), .. } = &mut *editor else { continue };
        if let Some(transform) = action.transform() {
            stamp.clip.transform(transform);
        }
        match action {
            Action::StepStamp => match stamp.clip.stepped(&simulation.status().rule, limits) {
                Ok(clip) => stamp.clip = clip,
                Err(error) => notices.post(Severity::Error, error),
            },
            Action::PlaceStamp => {
                editor.put_stamp_down(camera.cell_at(camera.canvas.center()), &mut simulation)
            }
            Action::OpenStamp => {
                simulation.load(SceneSource::Pattern(stamp.pattern.clone()));
                editor.put_stamp_away();
            }
            _ => {}
        }
    }
}

fn drop_stamp(mut editor: ResMut<Editor>) -> bool {
    let is_held = editor.tool == Tool::Stamp;
    if is_held {
        editor.put_stamp_away();
    }
    is_held
}

impl Editor {
    /// Takes a stamp in hand, or asks first if it does not suit the scene.
    fn pick_up(&mut self, stamp: Stamp, simulation: &mut Simulation) {
        let status = simulation.status();
        // Cells without marks run the same under a rule with them.
        let is_base = status.rule.base().is_some_and(|base| stamp.pattern.rule == base.into());
        let has_other_rule = stamp.pattern.rule != status.rule && !is_base;
        let rect = stamp.clip.rect_centred_on([0, 0]);
        let is_too_large = status
            .topology
            .map(Topology::rect)
            .is_some_and(|grid| rect.width() > grid.width() || rect.height() > grid.height());
        let question = if has_other_rule {
            format!(
                "This pattern is for the rule {}, and the scene runs {}.",
                stamp.pattern.rule, status.rule
            )
        } else if is_too_large {
            format!(
                "This pattern is {} × {} cells, which is more than the grid holds.",
                rect.width(),
                rect.height()
            )
        } else {
            return self.hold(stamp, simulation);
        };
        self.paste_conflict = Some(PasteConflict { stamp, question, has_other_rule });
    }

    fn resolve_conflict(&mut self, choice: PasteChoice, simulation: &mut Simulation) {
        let Some(PasteConflict { mut stamp, .. }) = self.paste_conflict.take() else { return };
        match choice {
            PasteChoice::KeepRule => {
                stamp.clip.map_states(&stamp.pattern.rule.states_under(&simulation.status().rule));
                self.hold(stamp, simulation);
            }
            PasteChoice::SwitchRule => {
                simulation.set_rule(stamp.pattern.rule.clone(), None);
                self.hold(stamp, simulation);
            }
            PasteChoice::Open => simulation.load(SceneSource::Pattern(stamp.pattern)),
            PasteChoice::Cancel => {}
        }
    }

    fn hold(&mut self, stamp: Stamp, simulation: &mut Simulation) {
        self.stamp = Some(stamp);
        self.choose_stamp();
        self.drag = None;
        if simulation.document().selection.is_some() {
            simulation.select(None);
        }
    }

    fn put_stamp_away(&mut self) {
        self.stamp.take_if(|stamp| stamp.is_pasted);
        self.tool = self.tool_before_stamp;
    }

    /// What was pasted stays selected, so that it can still be moved.
    pub(super) fn put_stamp_down(&mut self, at: Cell, simulation: &mut Simulation) {
        let Some(Stamp { clip, is_pasted, .. }) = &self.stamp else { return };
        simulation.edit(EditTask::Stamp {
            rect: clip.rect_centred_on(at),
            clip: clip.clone(),
            select: *is_pasted,
        });
        if *is_pasted {
            self.put_stamp_away();
            self.tool = Tool::Select;
        }
    }
}
