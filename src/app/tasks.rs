//! The one registry of work that goes on beside the frames: its label, its progress, and an id to cancel it by.

use std::sync::{Arc, Weak};
use std::time::Duration;

use bevy::prelude::*;

use super::Stage;
use super::action::{AddEscapeHandler, EscapeLayer, TaskId, ValueAction};
use crate::job::{Job, Progress};
use crate::session::Activity;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tasks>()
        .add_systems(PreUpdate, forget_finished)
        .add_systems(PostUpdate, handle_cancel.in_set(Stage::Actions))
        .add_escape_handler(EscapeLayer::Task, cancel_newest);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// Nobody asked for it, so it is not shown.
    Hidden,
    /// Someone is waiting for it, and Esc cancels it.
    Foreground,
    /// It goes on while the user does other things, and only its own button cancels it.
    Background,
}

/// A job that is in the registry until it is dropped, which also cancels it.
pub struct Task<T> {
    job: Job<T>,
    activity: Arc<Activity>,
}

impl<T: Send + 'static> Task<T> {
    /// The result, once and as soon as there is one.
    pub fn poll(&mut self) -> Option<T> {
        self.job.poll()
    }

    /// Blocks until the work ends, unless it is in a page.
    pub fn wait(&mut self) -> Option<T> {
        self.job.wait()
    }

    pub fn cancel(&self) {
        self.activity.progress.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.activity.progress.is_cancelled()
    }
}

/// Empties a slot whose task has finished, and gives the result.
pub fn take_result<T: Send + 'static>(slot: &mut Option<Task<T>>) -> Option<T> {
    let result = slot.as_mut()?.poll()?;
    *slot = None;
    Some(result)
}

/// A task as it is shown.
pub struct ListedTask {
    pub id: TaskId,
    pub label: &'static str,
    /// From 0 to 1.
    pub fraction: f32,
    pub age: Duration,
}

struct Entry {
    id: TaskId,
    kind: TaskKind,
    activity: Weak<Activity>,
    started: Duration,
}

#[derive(Resource, Default)]
pub struct Tasks {
    /// The oldest first.
    entries: Vec<Entry>,
    last_id: u64,
    /// The real time at which this frame began.
    now: Duration,
}

impl Entry {
    fn uncancelled(&self) -> Option<Arc<Activity>> {
        self.activity.upgrade().filter(|activity| !activity.progress.is_cancelled())
    }
}

impl Tasks {
    pub fn spawn<T: Send + 'static>(
        &mut self,
        kind: TaskKind,
        label: &'static str,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Task<T> {
        let job = Job::spawn(work);
        let activity = Activity::new(label, job.progress());
        self.track(kind, &activity);
        Task { job, activity }
    }

    /// Lists work that was started elsewhere, unless it is listed already.
    pub fn track(&mut self, kind: TaskKind, activity: &Arc<Activity>) {
        if self.entries.iter().all(|entry| entry.activity.as_ptr() != Arc::as_ptr(activity)) {
            self.last_id += 1;
            let activity = Arc::downgrade(activity);
            self.entries.push(Entry { id: TaskId(self.last_id), kind, activity, started: self.now });
        }
    }

    /// The tasks that the user may want to know of, the oldest first.
    pub fn listed(&self) -> impl Iterator<Item = ListedTask> {
        self.entries.iter().filter(|entry| entry.kind != TaskKind::Hidden).filter_map(|entry| {
            let activity = entry.uncancelled()?;
            let age = self.now - entry.started;
            Some(ListedTask {
                id: entry.id,
                label: activity.label,
                fraction: activity.progress.fraction(),
                age,
            })
        })
    }

    /// The label of a task that goes on in the background, such as an export, if there is one.
    pub fn background_work(&self) -> Option<&'static str> {
        let mut entries = self.entries.iter().filter(|entry| entry.kind == TaskKind::Background);
        entries.find_map(Entry::uncancelled).map(|activity| activity.label)
    }

    /// Whether any task is under way, hidden or not.
    pub fn is_busy(&self) -> bool {
        self.entries.iter().any(|entry| entry.activity.strong_count() > 0)
    }

    fn cancel(&self, id: TaskId) {
        if let Some(activity) = self.entries.iter().find(|entry| entry.id == id).and_then(Entry::uncancelled)
        {
            activity.progress.cancel();
        }
    }
}

fn forget_finished(time: Res<Time<Real>>, mut tasks: ResMut<Tasks>) {
    tasks.now = time.elapsed();
    tasks.entries.retain(|entry| entry.activity.strong_count() > 0);
}

fn handle_cancel(mut actions: MessageReader<ValueAction>, tasks: Res<Tasks>) {
    for action in actions.read() {
        if let ValueAction::CancelTask(id) = *action {
            tasks.cancel(id);
        }
    }
}

fn cancel_newest(tasks: Res<Tasks>) -> bool {
    let is_awaited = |entry: &&Entry| entry.kind == TaskKind::Foreground && entry.uncancelled().is_some();
    let Some(newest) = tasks.entries.iter().rfind(is_awaited) else { return false };
    tasks.cancel(newest.id);
    true
}
