//! The frames of a planned export, made beside the window's own while the dialog is open.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::advice;
use super::plan::{ExportPlan, PlanError, PreparedExport};
use crate::app::tasks::{Task, TaskKind, Tasks};
use crate::export::{ExportSettings, FrameRenderer, FrameSchedule, PreviewFrame, Stall};
use crate::job::{Progress, runs_in_background};
use crate::life::Size;
use crate::paint::Theme;
use crate::remedies;
use crate::session::Runner;

/// The most pixels of the large preview, and of a card's.
const LARGE_SIZE: Size = Size::clamped(560, 360);
const CARD_SIZE: Size = Size::clamped(160, 160);
const CARD_FRAMES: u32 = 90;
/// Where the window's frames stand still meanwhile, as much of the beginning as takes this long will do.
const MAX_BLOCKING_TIME: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub enum PreviewKind {
    Large,
    Card,
}

/// What is known of a planned export so far.
#[derive(Default)]
pub struct ExportPreview {
    /// Or why there can be no such export.
    pub facts: Option<Result<Arc<ExportFacts>, String>>,
    pub frames: Vec<Arc<PreviewFrame>>,
    pub stall: Option<Stall>,
    /// What they were made for.
    plan: Option<ExportPlan>,
    rendering: Option<Rendering>,
    is_complete: bool,
}

#[derive(Debug)]
pub struct ExportFacts {
    /// With all that the preset and the format have decided.
    pub settings: ExportSettings,
    pub schedule: FrameSchedule,
    /// A frame's, in pixels.
    pub size: [usize; 2],
    pub warnings: Vec<String>,
}

struct Rendering {
    task: Task<Result<Option<Stall>, PlanError>>,
    updates: Mutex<Receiver<Update>>,
}

enum Update {
    Facts(Arc<ExportFacts>),
    Frame(PreviewFrame),
}

impl ExportPreview {
    pub fn is_busy(&self) -> bool {
        self.rendering.is_some()
    }

    /// Whether nothing more will be known.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Forgets all that is known, unless it is of this plan already.
    pub(super) fn set_plan(&mut self, plan: ExportPlan) {
        if self.plan.as_ref() != Some(&plan) {
            *self = Self { plan: Some(plan), ..Self::default() };
        }
    }

    /// Begins to make the frames, unless that has been done.
    pub(super) fn begin(&mut self, kind: PreviewKind, runner: &Arc<Runner>, tasks: &mut Tasks) {
        let Self { plan: Some(plan), rendering: None, is_complete: false, .. } = self else { return };
        let (sender, updates) = mpsc::channel();
        let plan = plan.clone();
        let runner = runner.clone();
        let task = tasks.spawn(TaskKind::Hidden, "Previewing", move |progress| {
            render(&plan, kind, &runner, &sender, progress)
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
        self.is_complete = true;
        match outcome {
            Ok(stall) => self.stall = stall,
            Err(error) if error.is_cancelled() => {}
            Err(error) => self.facts = Some(Err(advice::explain(&error))),
        }
    }
}

/// Sending fails only when nobody wants the frames any more, and then the task has been cancelled too.
fn render(
    plan: &ExportPlan,
    kind: PreviewKind,
    runner: &Runner,
    updates: &Sender<Update>,
    progress: &Progress,
) -> Result<Option<Stall>, PlanError> {
    let PreparedExport { universe, settings, mut warnings } = plan.prepare(runner, progress)?;
    let (mut settings, differences) = plan.target.adapt(&settings);
    warnings.extend(differences);
    let format = plan.target.format();
    if format.is_numeric() {
        settings.theme = Theme::flat([255; 3], [0; 3]);
        settings.tint = None;
    }
    let mut renderer = FrameRenderer::new(universe, &settings, format, progress)?;
    let warnings = warnings.iter().map(|warning| remedies::for_window(warning)).collect();
    let facts = ExportFacts { settings, schedule: renderer.schedule(), size: renderer.size(), warnings };
    let _ = updates.send(Update::Facts(Arc::new(facts)));
    let started = Instant::now();
    let deliver = |frame| {
        let _ = updates.send(Update::Frame(frame));
        if !runs_in_background() && started.elapsed() > MAX_BLOCKING_TIME {
            progress.cancel();
        }
    };
    match kind {
        PreviewKind::Large => renderer.render_preview(LARGE_SIZE, progress, deliver)?,
        PreviewKind::Card => renderer.render_short_preview(CARD_SIZE, CARD_FRAMES, progress, deliver)?,
    }
    Ok(renderer.stall().filter(|_| !plan.target.is_still()))
}
