//! The size that the planned export's files will have, worked out once the form has been left alone for a moment.

use std::time::Duration;

use super::plan::{ExportPlan, PreparedExport};
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};
use crate::export::estimate_bytes;
use crate::job::{Progress, runs_in_background};

const DELAY: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct SizeEstimate {
    /// Always that of the present plan.
    pub bytes: Option<u64>,
    plan: Option<ExportPlan>,
    /// When it may begin, until it has.
    due: Option<Duration>,
    task: Option<Task<Option<u64>>>,
}

impl SizeEstimate {
    pub(super) fn update(
        &mut self,
        plan: ExportPlan,
        may_begin: bool,
        simulation: &Simulation,
        tasks: &mut Tasks,
    ) {
        let now = simulation.now();
        if self.plan.as_ref() != Some(&plan) {
            *self = Self { plan: Some(plan), due: Some(now + DELAY), ..Self::default() };
            return;
        }
        if let Some(bytes) = take_result(&mut self.task) {
            self.bytes = bytes;
        }
        if may_begin && runs_in_background() && self.due.is_some_and(|due| due <= now) {
            self.due = None;
            let runner = simulation.runner().clone();
            let work = move |progress: &Progress| {
                let PreparedExport { universe, settings, .. } = plan.prepare(&runner, progress).ok()?;
                estimate_bytes(universe, &settings, &plan.target, progress).ok()
            };
            self.task = Some(tasks.spawn(TaskKind::Hidden, "Estimating", work));
        }
    }
}
