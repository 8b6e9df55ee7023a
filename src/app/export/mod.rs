//! The Export dialog's state, and the exports under way.

mod form;
mod preview;

use std::path::PathBuf;

use bevy::prelude::*;
pub use form::{ExportArea, ExportForm};
pub use preview::{ExportFacts, ExportPreview};

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::appearance::Appearance;
use super::camera::ViewCamera;
use super::notices::{Notices, Severity};
use super::simulation::Simulation;
use super::tasks::{Task, TaskKind, Tasks};
use crate::disk::typed_path;
use crate::export::{ExportError, ExportSummary, export};
use crate::job::Progress;
use crate::life::RevisionId;
use crate::numbers::format_memory;
use crate::session::Moment;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Exporter>()
        .add_systems(PostUpdate, (choose_path, start_export, open_dialog).chain().in_set(ActionOrder::Files))
        .add_systems(PostUpdate, (refresh_preview, poll_exports).in_set(Stage::Follow));
}

#[derive(Resource, Default)]
pub struct Exporter {
    pub is_open: bool,
    /// It outlives the dialog.
    pub form: Option<ExportForm>,
    /// The scene that the form was last opened for.
    scene: RevisionId,
    pub preview: ExportPreview,
    running: Vec<RunningExport>,
}

struct RunningExport {
    path: PathBuf,
    task: Task<Result<ExportSummary, ExportError>>,
}

fn open_dialog(
    mut actions: MessageReader<Action>,
    mut simulation: ResMut<Simulation>,
    mut exporter: ResMut<Exporter>,
    mut notices: ResMut<Notices>,
) {
    for &action in actions.read().filter(|action| matches!(action, Action::Export | Action::ExportSelection))
    {
        let is_of_selection = action == Action::ExportSelection;
        if is_of_selection && simulation.document().selection.is_none() {
            notices.post(Severity::Warning, "Select some cells first");
            continue;
        }
        simulation.pause();
        let status = simulation.status();
        let is_new_scene = exporter.form.is_none() || exporter.scene != status.scene;
        exporter.scene = status.scene;
        exporter.is_open = true;
        let form = exporter.form.get_or_insert_default();
        if is_new_scene {
            form.adapt_to_scene(&simulation);
        }
        if is_of_selection {
            form.from = Moment::Now;
            form.view = ExportArea::Selection;
        } else {
            form.from =
                if status.changed_at > status.first_generation { Moment::LastChange } else { Moment::Start };
            if form.view == ExportArea::Selection {
                form.view = ExportArea::Everything;
            }
        }
    }
}

fn choose_path(
    mut actions: MessageReader<Action>,
    mut values: ParamSet<(MessageReader<ValueAction>, MessageWriter<ValueAction>)>,
    mut exporter: ResMut<Exporter>,
) {
    for value in values.p0().read() {
        if let (ValueAction::ExportTo(path), Some(form)) = (value, &mut exporter.form) {
            form.path = path.display().to_string();
        }
    }
    for action in actions.read() {
        if let (Action::ChooseExportPath, Some(form)) = (action, &exporter.form) {
            values.p1().write(ValueAction::BrowseForExport(typed_path(&form.path).unwrap_or_default()));
        }
    }
}

fn start_export(
    mut actions: MessageReader<Action>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    camera: Res<ViewCamera>,
    mut exporter: ResMut<Exporter>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
) {
    for _ in actions.read().filter(|&&action| action == Action::StartExport) {
        let Some(form) = &exporter.form else { continue };
        let target = match form.target() {
            Ok(target) => target,
            Err(error) => {
                notices.post(Severity::Error, error);
                continue;
            }
        };
        let settings = form.to_settings(&simulation, &appearance, &camera);
        let from = form.from;
        let path = target.output_name();
        let runner = simulation.runner().clone();
        let work = move |progress: &Progress| {
            export(runner.universe_at(from, progress)?, &settings, &target, progress)
        };
        exporter
            .running
            .push(RunningExport { path, task: tasks.spawn(TaskKind::Background, "Exporting", work) });
        exporter.is_open = false;
    }
}

fn refresh_preview(
    mut exporter: ResMut<Exporter>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    camera: Res<ViewCamera>,
    mut tasks: ResMut<Tasks>,
) {
    let Exporter { is_open: true, form: Some(form), preview, .. } = &mut *exporter else {
        exporter.preview = default();
        return;
    };
    if let Ok(target) = form.target() {
        let settings = form.to_settings(&simulation, &appearance, &camera);
        preview.show(&settings, &target, form.from, &simulation, &mut tasks);
    }
    preview.poll();
}

fn poll_exports(mut exporter: ResMut<Exporter>, mut notices: ResMut<Notices>) {
    exporter.running.retain_mut(|RunningExport { path, task }| {
        match task.poll() {
            None => return true,
            Some(Ok(ExportSummary { bytes, warnings, .. })) => {
                notices.post(
                    Severity::Info,
                    format!("Exported {} ({})", path.display(), format_memory(bytes.into())),
                );
                for warning in warnings {
                    notices.post(Severity::Warning, warning);
                }
            }
            Some(Err(error)) if error.is_cancelled() => {
                notices.post(Severity::Info, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Severity::Error, error),
        }
        false
    });
}

/// Closing the window stops an export, and waits for it to take its unfinished files away.
impl Drop for RunningExport {
    fn drop(&mut self) {
        self.task.cancel();
        self.task.wait();
    }
}
