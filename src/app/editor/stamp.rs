//! Cells that follow the pointer until they are put down: a pasted pattern, or one from the library.

use std::sync::Arc;

use bevy::prelude::*;

use super::selection::{fallen, turn_of};
use super::shapes::Cell;
use super::{Editor, Tool};
use crate::app::action::{Action, ValueAction};
use crate::app::notices::{Notices, Severity};
use crate::app::scenes::{Loader, Request};
use crate::app::simulation::{Simulation, Status};
use crate::life::{Clip, Edit, Limits, Pattern, Topology};
use crate::seed::LibraryPattern;

pub struct Stamp {
    pub name: String,
    pub clip: Clip,
    /// The pattern as it came, to open on its own.
    pattern: Arc<Pattern>,
    /// It was pasted, and so lands only once.
    once: bool,
}

/// A stamp that does not suit the scene.
pub struct PasteConflict {
    stamp: Stamp,
    /// What is the matter, as a sentence.
    pub question: String,
    pub has_other_rule: bool,
}

/// What is to become of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasteChoice {
    KeepRule,
    SwitchRule,
    Open,
    Cancel,
}

impl Stamp {
    /// Gives the pattern back if it is too large to be picked up.
    fn of(pattern: Arc<Pattern>, once: bool) -> Result<Self, Arc<Pattern>> {
        let name = pattern.metadata.name.clone().unwrap_or("Pasted cells".to_owned());
        match Clip::from_pattern(&pattern) {
            Ok(clip) => Ok(Self { name, clip, pattern, once }),
            Err(_) => Err(pattern),
        }
    }

    fn exhibit(exhibit: &LibraryPattern, limits: Limits) -> Option<Self> {
        Self::of(Arc::new(exhibit.to_pattern(limits)), false).ok()
    }
}

pub(super) fn obey(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    grid: Res<Simulation>,
    (mut editor, mut loader, mut notices): (ResMut<Editor>, ResMut<Loader>, ResMut<Notices>),
) {
    match loader.pasted.take().map(|pattern| Stamp::of(pattern, true)) {
        Some(Ok(stamp)) => editor.take_up(stamp, &grid.status),
        Some(Err(pattern)) => {
            notices.post(Severity::Warning, "The pattern is too large to be placed, so it opens on its own");
            loader.request(Request::Pattern(pattern));
        }
        None => {}
    }
    for change in changes.read() {
        match *change {
            ValueAction::Stamp(exhibit) => Stamp::exhibit(exhibit, grid.limits)
                .into_iter()
                .for_each(|stamp| editor.take_up(stamp, &grid.status)),
            ValueAction::PasteChoice(answer) => match (editor.paste_conflict.take(), answer) {
                (Some(PasteConflict { stamp, .. }), PasteChoice::Open) => {
                    loader.request(Request::Pattern(stamp.pattern))
                }
                (Some(PasteConflict { stamp, .. }), PasteChoice::KeepRule | PasteChoice::SwitchRule) => {
                    if answer == PasteChoice::SwitchRule {
                        loader.request(Request::Rule(stamp.pattern.rule));
                    }
                    editor.hold(stamp);
                }
                _ => {}
            },
            _ => {}
        }
    }
    if editor.tool == Tool::Stamp && editor.stamp.is_none() {
        editor.stamp = LibraryPattern::find("glider").and_then(|glider| Stamp::exhibit(glider, grid.limits));
    }
    for &command in commands.read() {
        let is_held = editor.tool == Tool::Stamp;
        let Some(stamp) = editor.stamp.as_mut().filter(|_| is_held) else { continue };
        match (command, turn_of(command)) {
            (_, Some(turn)) => stamp.clip.transform(turn),
            (Action::StepStamp, _) => match stamp.clip.stepped(grid.status.rule, grid.limits) {
                Ok(clip) => stamp.clip = clip,
                Err(error) => notices.post(Severity::Error, error),
            },
            (Action::OpenStamp, _) => {
                loader.request(Request::Pattern(stamp.pattern.clone()));
                editor.put_stamp_away();
            }
            _ => {}
        }
    }
}

impl Editor {
    fn take_up(&mut self, stamp: Stamp, status: &Status) {
        let (theirs, ours, frame) = (stamp.pattern.rule, status.rule, stamp.clip.rect_centred_on([0, 0]));
        let question = match status.topology.map(Topology::rect) {
            _ if theirs != ours => {
                format!("This pattern is for the rule {theirs}, and the scene runs {ours}.")
            }
            Some(grid) if frame.width() > grid.width() || frame.height() > grid.height() => {
                format!(
                    "This pattern is {} × {} cells, which is more than the grid holds.",
                    frame.width(),
                    frame.height()
                )
            }
            _ => return self.hold(stamp),
        };
        self.paste_conflict = Some(PasteConflict { stamp, question, has_other_rule: theirs != ours });
    }

    fn hold(&mut self, stamp: Stamp) {
        (self.stamp, self.tool, self.selection, self.drag) = (Some(stamp), Tool::Stamp, None, None);
    }

    pub(super) fn put_stamp_away(&mut self) {
        self.stamp.take_if(|stamp| stamp.once);
        self.tool = Tool::Select;
    }

    /// What was pasted stays selected, so that it can still be moved.
    pub(super) fn land_stamp(&mut self, at: Cell, grid: Option<Topology>) {
        let Some(Stamp { clip, once, .. }) = &self.stamp else { return };
        let (frame, once) = (clip.rect_centred_on(at), *once);
        let cells = Vec::from_iter(clip.cells_at(frame, grid));
        let news = fallen(clip, cells.len());
        self.queue(move |history, _| Ok(history.edit(&Edit::from_iter(cells), None).map(|()| news)?));
        if once {
            self.put_stamp_away();
            self.selection = grid.map_or(Some(frame), |grid| frame.intersection(grid.rect()));
        }
    }
}
