//! Drawing, selecting and stamping. Every change of cells goes through one queue, and so keeps its order.

mod selection;
mod shapes;
mod stamp;
mod tools;

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
pub use shapes::{Mirror, ShapeKind};
pub use stamp::{PasteChoice, PasteConflict};
pub use tools::{BRUSH_SIZES, Stroke, Tool};
use web_time::Instant;

use super::Stage;
use super::notices::{Notices, Severity};
use super::picture::PictureSeed;
use super::runner::History;
use super::scenes::{Failure, Loader};
use super::simulation::Simulation;
use crate::job::{Job, Progress};
use crate::life::{Clip, Edit, Rect, UndoGroup};

/// A frame waits this long for the queue, so that a stroke shows at once.
const PATIENCE: Duration = Duration::from_millis(8);

pub(super) fn plugin(app: &mut App) {
    let obey = (tools::choose, stamp::obey, selection::obey, tools::use_tool).chain();
    app.init_resource::<Editor>()
        .add_message::<Stroke>()
        .add_systems(PostUpdate, (obey.in_set(Stage::Commands), work.in_set(Stage::Jobs)));
}

/// What a chore has to report.
#[derive(Default)]
enum EditResult {
    #[default]
    None,
    Warning(String),
    Copied(String),
    /// The selection's cells, for a drag.
    Lifted(Clip),
}

type Outcome = Result<EditResult, Failure>;
type EditTask = Box<dyn FnOnce(&mut History, &Progress) -> Outcome + Send + Sync>;

#[derive(Resource, Default)]
pub struct Editor {
    pub tool: Tool,
    pub shape: ShapeKind,
    /// Which of the [`BRUSH_SIZES`].
    pub brush: usize,
    pub mirror: Mirror,
    /// The sums of the columns, and of the rows, that mirror each other.
    pub mirror_sums: [i128; 2],
    pub selection: Option<Rect>,
    /// What the stamp puts down.
    pub stamp: Option<stamp::Stamp>,
    /// Cells that wait for an answer before they become the stamp.
    pub paste_conflict: Option<PasteConflict>,
    /// Text for the clipboard, which the panel takes there.
    pub copied: Option<String>,
    drag: Option<tools::Drag>,
    chores: VecDeque<EditTask>,
    running: Option<(Instant, Job<Vec<Outcome>>)>,
}

impl Editor {
    /// Whether any change is still on its way.
    pub fn is_busy(&self) -> bool {
        !self.chores.is_empty() || self.running.is_some()
    }

    /// Whether a run has to wait. Otherwise a stroke's first cells would be dead before its last are drawn.
    pub fn holds_the_run(&self) -> bool {
        self.is_busy() || self.drag.is_some()
    }

    /// Drops the changes that have not begun, and says whether there were any.
    pub fn abandon(&mut self) -> bool {
        !std::mem::take(&mut self.chores).is_empty()
    }

    /// When the work under way began, and how far it has come.
    pub fn working(&self) -> Option<(Instant, f32)> {
        self.running.as_ref().map(|(began, job)| (*began, job.progress().fraction()))
    }

    fn queue(&mut self, chore: impl FnOnce(&mut History, &Progress) -> Outcome + Send + Sync + 'static) {
        self.chores.push_back(Box::new(chore));
    }

    fn draw(&mut self, cells: Vec<(i64, i64, u8)>, gesture: UndoGroup) {
        self.queue(move |history, _| {
            Ok(history.edit(&Edit::from_iter(cells), gesture).map(|()| EditResult::None)?)
        });
    }
}

fn work(
    (mut editor, grid, loader): (ResMut<Editor>, Res<Simulation>, Res<Loader>),
    (mut picture, mut notices): (ResMut<PictureSeed>, ResMut<Notices>),
) {
    if editor.running.is_none()
        && !editor.chores.is_empty()
        && !loader.is_busy()
        && grid.runner().seek_progress().is_none()
    {
        let (chores, shared) = (std::mem::take(&mut editor.chores), grid.runner().clone());
        shared.stop();
        let job = Job::spawn_without_yielding(move |progress| {
            shared.write(|history| chores.into_iter().map(|chore| chore(history, progress)).collect())
        });
        (editor.running, picture.on_grid) = (Some((Instant::now(), job)), false);
    }
    let Some(outcomes) = editor.running.as_mut().and_then(|(began, job)| job.poll_until(*began + PATIENCE))
    else {
        return;
    };
    editor.running = None;
    for outcome in outcomes {
        match outcome {
            Ok(EditResult::None) => {}
            Ok(EditResult::Warning(warning)) => notices.post(Severity::Warning, warning),
            Ok(EditResult::Copied(text)) => editor.copied = Some(text),
            Ok(EditResult::Lifted(clip)) => editor.lift(clip),
            Err(error) => notices.post(Severity::Error, error),
        }
    }
}
