//! The frames of the planned export, made beside the window's own while the dialog is open.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::export::{
    ExportError, ExportFormat, ExportSettings, ExportTarget, FrameRenderer, PlayOrder, PreviewFrame,
};
use crate::job::{Progress, runs_in_background};
use crate::life::Size;
use crate::paint::Theme;
use crate::session::{Moment, Runner};

/// The most pixels of the preview.
const PREVIEW_SIZE: Size = Size::clamped(400, 320);
/// Where the window's frames stand still meanwhile, as much of the beginning as takes this long will do.
const MAX_BLOCKING_TIME: Duration = Duration::from_millis(300);

/// What is known of the planned export so far.
#[derive(Default)]
pub struct ExportPreview {
    /// Or why there can be no such export.
    pub facts: Option<Result<ExportFacts, ExportError>>,
    pub frames: Vec<Arc<PreviewFrame>>,
    /// What they were made for.
    subject: Option<Subject>,
    rendering: Option<Rendering>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExportFacts {
    pub snapshots: u32,
    /// A frame's, in pixels.
    pub size: [usize; 2],
}

/// The part of a form that the frames depend on.
#[derive(Clone, PartialEq)]
struct Subject {
    settings: ExportSettings,
    format: ExportFormat,
    from: Moment,
    change_count: u64,
}

struct Rendering {
    task: Task<Result<(), ExportError>>,
    updates: Mutex<Receiver<Update>>,
}

enum Update {
    Facts(ExportFacts),
    Frame(PreviewFrame),
}

impl ExportPreview {
    pub fn is_busy(&self) -> bool {
        self.rendering.is_some()
    }

    /// Begins again, unless the frames are those of these settings already.
    pub(super) fn show(
        &mut self,
        settings: &ExportSettings,
        target: &ExportTarget,
        from: Moment,
        simulation: &Simulation,
        tasks: &mut Tasks,
    ) {
        let (mut settings, _) = target.adapt(settings);
        // The order and the pace of the snapshots do not change them.
        if settings.play != PlayOrder::Loop {
            settings.play = PlayOrder::Forward;
        }
        settings = ExportSettings { hold: 0.0, ease: 0.0, fps: 1.0, ..settings };
        if target.format().is_numeric() {
            settings.theme = Theme::flat([255; 3], [0; 3]);
            settings.tint = None;
        }
        let subject =
            Subject { settings, format: target.format(), from, change_count: simulation.change_count() };
        if self.subject.as_ref() == Some(&subject) {
            return;
        }
        *self = Self { subject: Some(subject.clone()), ..Self::default() };
        let (sender, updates) = mpsc::channel();
        let runner = simulation.runner().clone();
        let task = tasks.spawn(TaskKind::Hidden, "Previewing", move |progress| {
            render(&runner, &subject, &sender, progress)
        });
        self.rendering = Some(Rendering { task, updates: Mutex::new(updates) });
    }

    pub(super) fn poll(&mut self) {
        let Some(rendering) = &mut self.rendering else { return };
        let outcome = rendering.task.poll();
        if let Ok(updates) = rendering.updates.get_mut() {
            for update in updates.try_iter() {
                match update {
                    Update::Facts(facts) => self.facts = Some(Ok(facts)),
                    Update::Frame(frame) => self.frames.push(Arc::new(frame)),
                }
            }
        }
        let Some(outcome) = outcome else { return };
        self.rendering = None;
        if let Err(error) = outcome
            && !error.is_cancelled()
        {
            self.facts = Some(Err(error));
        }
    }
}

/// Sending fails only when nobody wants the frames any more, and then the task has been cancelled too.
fn render(
    runner: &Runner,
    subject: &Subject,
    updates: &Sender<Update>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let universe = runner.universe_at(subject.from, progress)?;
    let mut renderer = FrameRenderer::new(universe, &subject.settings, subject.format, progress)?;
    let _ = updates.send(Update::Facts(ExportFacts {
        snapshots: renderer.schedule().snapshots(),
        size: renderer.size(),
    }));
    let started = Instant::now();
    renderer.render_preview(PREVIEW_SIZE, progress, |frame| {
        let _ = updates.send(Update::Frame(frame));
        if !runs_in_background() && started.elapsed() > MAX_BLOCKING_TIME {
            progress.cancel();
        }
    })?;
    Ok(())
}
