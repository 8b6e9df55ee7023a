//! The film that is being planned in the Export dialog, its preview, and the export under way.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use web_time::Instant;

use super::Stage;
use super::action::{Action, ValueAction};
use super::appearance::Appearance;
use super::camera::ViewCamera;
use super::editor::Editor;
use super::files::{file_stem, typed_path};
use super::notices::{Notices, Severity};
use super::picture::PictureSeed;
use super::playback::Playback;
use super::runner::Moment;
use super::simulation::Simulation;
use crate::export::{
    ExportError, ExportFormat, ExportSettings, ExportSummary, ExportTarget, FrameRenderer, PlayOrder,
    PreviewFrame, export,
};
use crate::job::{Job, Progress, runs_in_background};
use crate::life::{Rect, Size, Topology};
use crate::numbers::format_memory;
use crate::paint::Theme;
use crate::seed::Method;

/// For a picture, in seconds: at full speed it would be gone in three frames.
const HOLD: f64 = 1.5;
const EASE: f64 = 3.0;
/// The most pixels of the preview.
const PREVIEW: Size = Size::clamped(400, 320);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Exporter>()
        .add_systems(PostUpdate, (obey.in_set(Stage::Commands), (preview, finish).in_set(Stage::Jobs)))
        .add_systems(Last, abandon.run_if(on_message::<AppExit>));
}

/// What is in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportArea {
    Everything,
    Visible,
    Selection,
}

/// What the dialog's controls say.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportForm {
    /// As it is typed. Its extension chooses the format.
    pub path: String,
    pub from: Moment,
    pub view: ExportArea,
    pub settings: ExportSettings,
}

impl ExportForm {
    pub fn target(&self) -> Result<ExportTarget, ExportError> {
        ExportTarget::new(&typed_path(&self.path).unwrap_or_default())
    }

    /// Changes the end of the name to suit a format.
    pub fn set_format(&mut self, format: ExportFormat, is_series: bool) {
        const NUMBER: &str = "-%05d";
        let mut path = PathBuf::from(self.path.trim());
        let stem = self
            .target()
            .map_or(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), |target| {
                target.stem()
            });
        let stem =
            Some(stem.trim_end_matches(['-', '_', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("life");
        // Hundreds of files get a folder of their own.
        if self.target().is_ok_and(|target| target.is_series())
            && path.parent().is_some_and(|folder| folder.ends_with(stem))
        {
            path.pop();
        }
        let extension = format.extension();
        path.set_file_name(if is_series && crate::IN_BROWSER {
            format!("{stem}{NUMBER}.{extension}")
        } else if is_series {
            format!("{stem}/{stem}{NUMBER}.{extension}")
        } else {
            format!("{stem}.{extension}")
        });
        self.path = path.display().to_string();
    }
}

/// What is known of the planned film so far.
#[derive(Default)]
pub struct ExportPreview {
    /// The shots and the size of a frame, or why there can be no such film.
    pub facts: Option<Result<(u32, [usize; 2]), String>>,
    pub frames: Vec<Arc<PreviewFrame>>,
    /// The part of the plan that they depend on.
    of: Option<(ExportSettings, ExportFormat, Moment, u64)>,
    job: Option<Filming>,
}

struct Filming(Job<Result<(), ExportError>>, Mutex<Receiver<News>>);

enum News {
    Facts(u32, [usize; 2]),
    Frame(PreviewFrame),
}

impl ExportPreview {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

pub struct Exporting {
    pub began: Instant,
    pub job: Job<Result<ExportSummary, ExportError>>,
    path: PathBuf,
}

#[derive(Resource, Default)]
pub struct Exporter {
    pub is_open: bool,
    /// It outlives the dialog, with the scene that it was made for.
    pub form: Option<ExportForm>,
    scene: u64,
    pub preview: ExportPreview,
    pub running: Vec<Exporting>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy() || !self.running.is_empty()
    }

    fn open(&mut self, grid: &Simulation, of_selection: bool, method: Method) {
        let from = if grid.status.is_changed { Moment::LastChange } else { Moment::Start };
        let is_new =
            std::mem::replace(&mut self.scene, grid.status.scene) != grid.status.scene || self.form.is_none();
        let last = self.form.take();
        let mut form = last.clone().unwrap_or(ExportForm {
            path: default(),
            from,
            view: ExportArea::Everything,
            settings: default(),
        });
        if is_new {
            let (hold, ease) = if grid.title.tint.is_some() { (HOLD, EASE) } else { (0.0, 0.0) };
            // A crash eats through a mosaic in about as many generations as its longer side has cells.
            let mosaic = grid.status.extent.filter(|_| grid.title.tint.is_some() && method == Method::Mosaic);
            let span = mosaic.map_or(1, |rect| rect.width().max(rect.height()));
            form.settings = ExportSettings {
                hold,
                ease,
                start: 0,
                step: span.div_ceil(form.settings.snapshots.into()),
                ..form.settings
            };
            form.settings.play =
                Some(form.settings.play).filter(|&play| play != PlayOrder::Loop).unwrap_or_default();
            let target = last.and_then(|last| last.target().ok()).filter(|target| !target.is_series());
            let name = format!(
                "{}.{}",
                file_stem(grid),
                target.as_ref().map_or(ExportFormat::Mp4, ExportTarget::format).extension()
            );
            let path = target.map_or(PathBuf::from(&name), |target| target.path().with_file_name(&name));
            form.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
        }
        let (from, view) = match form.view {
            _ if of_selection => (Moment::Now, ExportArea::Selection),
            ExportArea::Selection => (from, ExportArea::Everything),
            view => (from, view),
        };
        (self.is_open, self.form) = (true, Some(ExportForm { from, view, ..form }));
    }
}

/// The plan's film, in the window's look.
fn film_of(
    form: &ExportForm,
    grid: &Simulation,
    look: &Appearance,
    viewer: &ViewCamera,
    editor: &Editor,
) -> ExportSettings {
    let seen = viewer
        .visible_rect()
        .intersection(viewer.lattice.sheared_rect(grid.status.topology.map_or(Rect::ALL, Topology::rect)));
    let view = match form.view {
        ExportArea::Everything => None,
        ExportArea::Visible => seen,
        ExportArea::Selection => editor.selection.map(|cells| viewer.lattice.sheared_rect(cells)),
    };
    let tint = grid.title.tint.clone().filter(|_| look.picture_colours);
    ExportSettings {
        view,
        metadata: grid.title.metadata.clone(),
        theme: look.theme,
        tint,
        ..form.settings.clone()
    }
}

fn obey(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (grid, look, viewer, editor): (Res<Simulation>, Res<Appearance>, Res<ViewCamera>, Res<Editor>),
    picture: Res<PictureSeed>,
    (mut exporter, mut playback, mut notices): (ResMut<Exporter>, ResMut<Playback>, ResMut<Notices>),
) {
    for change in changes.read() {
        if let (ValueAction::ExportTo(path), Some(form)) = (change, &mut exporter.form) {
            form.path = path.display().to_string();
        }
    }
    for command in commands.read() {
        match (command, exporter.form.clone()) {
            (Action::ExportSelection, _) if editor.selection.is_none() => {}
            (Action::Export | Action::ExportSelection, _) => {
                playback.pause(&grid);
                exporter.open(&grid, *command == Action::ExportSelection, picture.method);
            }
            (Action::StartExport, Some(form)) => match form.target() {
                Ok(target) => {
                    let (settings, path, shared) = (
                        film_of(&form, &grid, &look, &viewer, &editor),
                        target.output_name(),
                        grid.runner().clone(),
                    );
                    let job = Job::spawn(move |progress| {
                        export(shared.universe_at(form.from, progress)?, &settings, &target, progress)
                    });
                    exporter.running.push(Exporting { began: Instant::now(), job, path });
                    exporter.is_open = false;
                }
                Err(error) => notices.post(Severity::Error, error),
            },
            (Action::CancelExport, _) => {
                exporter.running.iter().for_each(|running| running.job.progress().cancel())
            }
            _ => {}
        }
    }
}

fn preview(
    mut exporter: ResMut<Exporter>,
    grid: Res<Simulation>,
    look: Res<Appearance>,
    viewer: Res<ViewCamera>,
    editor: Res<Editor>,
) {
    let Exporter { is_open: true, form: Some(form), preview, .. } = &mut *exporter else {
        exporter.preview = default();
        return;
    };
    if let Ok(target) = form.target() {
        // The order and the pace of the shots do not change them.
        let (settings, format) =
            (target.adapt(&film_of(form, &grid, &look, &viewer, &editor)).0, target.format());
        let play = if settings.play == PlayOrder::Loop { PlayOrder::Loop } else { PlayOrder::Forward };
        let mut settings = ExportSettings { play, hold: 0.0, ease: 0.0, fps: 1.0, ..settings };
        if format.is_numeric() {
            (settings.theme, settings.tint) = (Theme::flat([255; 3], [0; 3]), None);
        }
        let of = Some((settings.clone(), format, form.from, grid.change_count));
        if preview.of != of {
            let ((sender, news), shared, from) = (mpsc::channel(), grid.runner().clone(), form.from);
            let work = move |progress: &Progress| {
                let shoot =
                    FrameRenderer::new(shared.universe_at(from, progress)?, &settings, format, progress)?;
                let _ = sender.send(News::Facts(shoot.schedule().snapshots(), shoot.size()));
                let began = Instant::now();
                shoot.render_preview(&settings, PREVIEW, progress, |rush| {
                    let _ = sender.send(News::Frame(rush));
                    // While the frames stand still, the film's beginning will do.
                    if !runs_in_background() && began.elapsed().as_millis() > 300 {
                        progress.cancel();
                    }
                })?;
                Ok(())
            };
            *preview = ExportPreview { of, job: Some(Filming(Job::spawn(work), news.into())), ..default() };
        }
    }
    let Some(Filming(job, news)) = &mut preview.job else { return };
    let outcome = job.poll();
    for news in news.get_mut().into_iter().flat_map(|news| news.try_iter()) {
        match news {
            News::Facts(shots, size) => preview.facts = Some(Ok((shots, size))),
            News::Frame(rush) => preview.frames.push(Arc::new(rush)),
        }
    }
    if let Some(outcome) = outcome {
        preview.facts = outcome
            .err()
            .filter(|error| !error.is_cancelled())
            .map(|error| Err(error.to_string()))
            .or(preview.facts.take());
        preview.job = None;
    }
}

fn finish(mut exporter: ResMut<Exporter>, mut notices: ResMut<Notices>) {
    exporter.running.retain_mut(|Exporting { job, path, .. }| {
        match job.poll() {
            None => return true,
            Some(Ok(ExportSummary { bytes, warnings, .. })) => {
                notices.post(
                    Severity::Info,
                    format!("Exported {} ({})", path.display(), format_memory(bytes.into())),
                );
                warnings.iter().for_each(|warning| notices.post(Severity::Warning, warning));
            }
            Some(Err(error)) if error.is_cancelled() => {
                notices.post(Severity::Info, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Severity::Error, error),
        }
        false
    });
}

/// Closing the window stops an export, which then takes its unfinished files away.
fn abandon(mut exporter: ResMut<Exporter>) {
    for Exporting { job, .. } in &mut exporter.running {
        job.progress().cancel();
        job.wait();
    }
}
