//! The Export dialog's state, and the exports under way.

mod advice;
mod cards;
mod choices;
mod estimate;
mod form;
mod plain;
mod plan;
mod preview;

use std::path::PathBuf;
use std::sync::Arc;

pub use advice::remedy;
use bevy::prelude::*;
pub use cards::ExportCards;
pub use choices::{CameraChoice, ExportChoices, Length, Pace};
use estimate::SizeEstimate;
pub use form::{ExportArea, ExportForm, FileKind};
use plan::{PlanError, Planner, PreparedExport};
use preview::PreviewKind;
pub use preview::{ExportFacts, ExportPreview};

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::notices::{Notices, Severity};
use super::simulation::Simulation;
use super::tasks::{Task, TaskKind, Tasks};
use crate::disk::{check_writable, typed_path};
use crate::export::{ExportSummary, Stall, export};
use crate::job::Progress;
use crate::life::RevisionId;
use crate::numbers::format_memory;
use crate::session::Moment;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Exporter>()
        .init_resource::<ExportCards>()
        .add_systems(
            PostUpdate,
            (choose_path, request_export, open_dialog).chain().in_set(ActionOrder::Files),
        )
        .add_systems(
            PostUpdate,
            (follow_scene, refresh_previews, start_export, poll_exports).chain().in_set(Stage::Follow),
        );
}

#[derive(Resource, Default)]
pub struct Exporter {
    pub is_open: bool,
    /// The crop editor has the place of the preview.
    pub is_cropping: bool,
    /// The form as it was when Export was pressed, until the preview has shown that it can work.
    pub starting: Option<ExportForm>,
    /// The path that could not be written when Export was last pressed, and why.
    pub unwritable: Option<UnwritablePath>,
    /// It outlives the dialog.
    pub form: Option<ExportForm>,
    /// The scene that the form was last opened for.
    scene: RevisionId,
    scene_name: String,
    pub preview: ExportPreview,
    /// Those of the last preview, which the controls go on showing while the next is prepared.
    pub last_facts: Option<Arc<ExportFacts>>,
    pub estimate: SizeEstimate,
    running: Vec<RunningExport>,
}

pub struct UnwritablePath {
    pub path: String,
    pub reason: String,
}

struct RunningExport {
    path: PathBuf,
    /// What to try if the video turns out empty, and if it turns out frozen.
    if_empty: &'static str,
    if_frozen: &'static str,
    task: Task<Result<ExportSummary, PlanError>>,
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
        exporter.scene_name = simulation.document().name.clone();
        exporter.is_open = true;
        exporter.is_cropping = false;
        let form = exporter.form.get_or_insert_default();
        if is_new_scene {
            form.reset_pace();
            form.name_after(simulation.document());
        }
        if is_of_selection {
            form.preset = None;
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
            form.follow_path();
        }
    }
    for action in actions.read() {
        if let (Action::ChooseExportPath, Some(form)) = (action, &exporter.form) {
            values.p1().write(ValueAction::BrowseForExport(typed_path(&form.path).unwrap_or_default()));
        }
    }
}

fn request_export(mut actions: MessageReader<Action>, mut exporter: ResMut<Exporter>) {
    for _ in actions.read().filter(|&&action| action == Action::StartExport) {
        exporter.starting = exporter.form.clone();
    }
}

/// The dialog closes only once the export is known to be possible. Any change meanwhile calls it off.
fn start_export(planner: Planner, mut exporter: ResMut<Exporter>, mut tasks: ResMut<Tasks>) {
    let exporter = &mut *exporter;
    let form = exporter.form.as_ref().filter(|&form| {
        exporter.starting.as_ref() == Some(form) && exporter.is_open && !exporter.is_cropping
    });
    let Some((form, Ok(target))) = form.map(|form| (form, form.target())) else {
        exporter.starting = None;
        return;
    };
    let is_possible = match &exporter.preview.facts {
        None if !exporter.preview.is_complete() => return,
        facts => !matches!(facts, Some(Err(_))),
    };
    exporter.starting = None;
    if !is_possible {
        return;
    }
    if let Err(cause) = check_writable(&target.first_file()) {
        let reason = format!("this cannot be written: {cause}");
        exporter.unwritable = Some(UnwritablePath { path: form.path.clone(), reason });
        return;
    }
    exporter.unwritable = None;
    let plan = planner.plan(form, &target);
    let path = target.output_name();
    let [if_empty, if_frozen] =
        [Stall::Empty, Stall::Frozen].map(|stall| remedy(stall, form, planner.simulation.document()));
    let runner = planner.simulation.runner().clone();
    let work = move |progress: &Progress| {
        let PreparedExport { universe, settings, warnings } = plan.prepare(&runner, progress)?;
        let mut summary = export(universe, &settings, &target, progress)?;
        summary.warnings.splice(..0, warnings);
        Ok(summary)
    };
    let task = tasks.spawn(TaskKind::Background, "Exporting", work);
    exporter.running.push(RunningExport { path, if_empty, if_frozen, task });
    exporter.is_open = false;
}

/// A picture can be chosen or cropped while the dialog is open.
fn follow_scene(mut exporter: ResMut<Exporter>, mut simulation: ResMut<Simulation>) {
    let Exporter { is_open: true, form: Some(form), scene, scene_name, .. } = &mut *exporter else { return };
    if *scene == simulation.status().scene {
        return;
    }
    *scene = simulation.status().scene;
    simulation.pause();
    let document = simulation.document();
    if *scene_name != document.name {
        scene_name.clone_from(&document.name);
        form.name_after(document);
    }
}

/// The large preview comes first, and then the estimate and the cards.
fn refresh_previews(
    mut exporter: ResMut<Exporter>,
    cards: Option<ResMut<ExportCards>>,
    planner: Planner,
    mut tasks: ResMut<Tasks>,
) {
    let Exporter { is_open, is_cropping, form, preview, last_facts, estimate, .. } = &mut *exporter;
    let form = form.as_ref().filter(|_| *is_open);
    let target = form.filter(|_| !*is_cropping).and_then(|form| form.target().ok());
    if let Some((form, target)) = form.zip(target) {
        let plan = planner.plan(form, &target);
        preview.set_plan(plan.clone());
        preview.begin(PreviewKind::Large, planner.simulation.runner(), &mut tasks);
        preview.poll();
        if let Some(Ok(facts)) = &preview.facts {
            *last_facts = Some(facts.clone());
        }
        estimate.update(plan, preview.is_complete(), &planner.simulation, &mut tasks);
    } else {
        *preview = default();
        *estimate = default();
    }
    if !*is_open {
        *last_facts = None;
    }
    match (cards, form.filter(|_| !*is_cropping)) {
        (Some(mut cards), Some(form)) => cards.update(form, preview.is_complete(), &planner, &mut tasks),
        (Some(mut cards), None) => cards.stop(),
        (None, _) => {}
    }
}

fn poll_exports(mut exporter: ResMut<Exporter>, mut notices: ResMut<Notices>) {
    exporter.running.retain_mut(|RunningExport { path, if_empty, if_frozen, task }| {
        match task.poll() {
            None => return true,
            Some(Ok(ExportSummary { bytes, warnings, stall, .. })) => {
                notices.post(
                    Severity::Info,
                    format!("Exported {} ({})", path.display(), format_memory(bytes.into())),
                );
                for warning in warnings {
                    notices.post(Severity::Warning, warning);
                }
                if let Some(stall) = stall {
                    let remedy = if stall == Stall::Empty { if_empty } else { if_frozen };
                    notices.post(Severity::Warning, format!("{stall}; {remedy}"));
                }
            }
            Some(Err(error)) if error.is_cancelled() => {
                notices.post(Severity::Info, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Severity::Error, advice::explain(&error)),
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
