//! The film that is being planned in the Export dialog, its preview, and the export under way.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use web_time::Instant;

use super::Stage;
use super::camera::Viewer;
use super::command::{Change, Command};
use super::editor::Editor;
use super::files::{file_stem, typed_path};
use super::grid::Grid;
use super::look::Look;
use super::notices::{Notices, Tone};
use super::picture::PictureSeed;
use super::playback::Playback;
use super::shared::Moment;
use crate::export::{ExportError, Exported, Film, Format, Play, Rush, Shoot, Target, export};
use crate::job::{Job, Progress, runs_beside_frames};
use crate::life::{Rect, Size, Topology};
use crate::numbers::memory;
use crate::paint::Theme;
use crate::seed::Method;

/// For a picture, in seconds: at full speed it would be gone in three frames.
const HOLD: f64 = 1.5;
const EASE: f64 = 3.0;
/// The most pixels of the preview.
const PREVIEW: Size = Size::nearest(400, 320);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Exporter>()
        .add_systems(PostUpdate, (obey.in_set(Stage::Commands), (preview, finish).in_set(Stage::Jobs)))
        .add_systems(Last, abandon.run_if(on_message::<AppExit>));
}

/// What is in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Everything,
    AsSeen,
    Selection,
}

/// What the dialog's controls say.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// As it is typed. Its extension chooses the format.
    pub path: String,
    pub from: Moment,
    pub view: View,
    pub film: Film,
}

impl Plan {
    pub fn target(&self) -> Result<Target, ExportError> {
        Target::new(&typed_path(&self.path).unwrap_or_default())
    }

    /// Changes the end of the name to suit a format.
    pub fn choose(&mut self, format: Format, is_series: bool) {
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
pub struct Rushes {
    /// The shots and the size of a frame, or why there can be no such film.
    pub facts: Option<Result<(u32, [usize; 2]), String>>,
    pub frames: Vec<Arc<Rush>>,
    /// The part of the plan that they depend on.
    of: Option<(Film, Format, Moment, u64)>,
    job: Option<Filming>,
}

struct Filming(Job<Result<(), ExportError>>, Mutex<Receiver<News>>);

enum News {
    Facts(u32, [usize; 2]),
    Frame(Rush),
}

impl Rushes {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

pub struct Exporting {
    pub began: Instant,
    pub job: Job<Result<Exported, ExportError>>,
    path: PathBuf,
}

#[derive(Resource, Default)]
pub struct Exporter {
    pub is_open: bool,
    /// It outlives the dialog, with the scene that it was made for.
    pub plan: Option<Plan>,
    scene: u64,
    pub rushes: Rushes,
    pub running: Vec<Exporting>,
}

impl Exporter {
    pub fn is_busy(&self) -> bool {
        self.rushes.is_busy() || !self.running.is_empty()
    }

    fn open(&mut self, grid: &Grid, of_selection: bool, method: Method) {
        let from = if grid.status.is_changed { Moment::LastChange } else { Moment::Start };
        let is_new =
            std::mem::replace(&mut self.scene, grid.status.scene) != grid.status.scene || self.plan.is_none();
        let last = self.plan.take();
        let mut plan =
            last.clone().unwrap_or(Plan { path: default(), from, view: View::Everything, film: default() });
        if is_new {
            let (hold, ease) = if grid.title.tint.is_some() { (HOLD, EASE) } else { (0.0, 0.0) };
            // A crash eats through a mosaic in about as many generations as its longer side has cells.
            let mosaic = grid.status.extent.filter(|_| grid.title.tint.is_some() && method == Method::Mosaic);
            let span = mosaic.map_or(1, |rect| rect.width().max(rect.height()));
            plan.film =
                Film { hold, ease, start: 0, step: span.div_ceil(plan.film.shots.into()), ..plan.film };
            plan.film.play = Some(plan.film.play).filter(|&play| play != Play::Loop).unwrap_or_default();
            let target = last.and_then(|last| last.target().ok()).filter(|target| !target.is_series());
            let name = format!(
                "{}.{}",
                file_stem(grid),
                target.as_ref().map_or(Format::Mp4, Target::format).extension()
            );
            let path = target.map_or(PathBuf::from(&name), |target| target.path().with_file_name(&name));
            plan.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
        }
        let (from, view) = match plan.view {
            _ if of_selection => (Moment::Now, View::Selection),
            View::Selection => (from, View::Everything),
            view => (from, view),
        };
        (self.is_open, self.plan) = (true, Some(Plan { from, view, ..plan }));
    }
}

/// The plan's film, in the window's look.
fn film_of(plan: &Plan, grid: &Grid, look: &Look, viewer: &Viewer, editor: &Editor) -> Film {
    let seen = viewer
        .places_seen()
        .intersection(viewer.lattice.places(grid.status.topology.map_or(Rect::ALL, Topology::rect)));
    let view = match plan.view {
        View::Everything => None,
        View::AsSeen => seen,
        View::Selection => editor.selection.map(|cells| viewer.lattice.places(cells)),
    };
    let tint = grid.title.tint.clone().filter(|_| look.picture_colours);
    Film { view, credits: grid.title.credits.clone(), theme: look.theme, tint, ..plan.film.clone() }
}

fn obey(
    (mut commands, mut changes): (MessageReader<Command>, MessageReader<Change>),
    (grid, look, viewer, editor): (Res<Grid>, Res<Look>, Res<Viewer>, Res<Editor>),
    picture: Res<PictureSeed>,
    (mut exporter, mut playback, mut notices): (ResMut<Exporter>, ResMut<Playback>, ResMut<Notices>),
) {
    for change in changes.read() {
        if let (Change::ExportTo(path), Some(plan)) = (change, &mut exporter.plan) {
            plan.path = path.display().to_string();
        }
    }
    for command in commands.read() {
        match (command, exporter.plan.clone()) {
            (Command::ExportSelection, _) if editor.selection.is_none() => {}
            (Command::Export | Command::ExportSelection, _) => {
                playback.pause(&grid);
                exporter.open(&grid, *command == Command::ExportSelection, picture.method);
            }
            (Command::StartExport, Some(plan)) => match plan.target() {
                Ok(target) => {
                    let (film, path, shared) = (
                        film_of(&plan, &grid, &look, &viewer, &editor),
                        target.whole(),
                        grid.shared().clone(),
                    );
                    let job = Job::spawn(move |progress| {
                        export(shared.universe_at(plan.from, progress)?, &film, &target, progress)
                    });
                    exporter.running.push(Exporting { began: Instant::now(), job, path });
                    exporter.is_open = false;
                }
                Err(error) => notices.post(Tone::Error, error),
            },
            (Command::CancelExport, _) => {
                exporter.running.iter().for_each(|running| running.job.progress().cancel())
            }
            _ => {}
        }
    }
}

fn preview(
    mut exporter: ResMut<Exporter>,
    grid: Res<Grid>,
    look: Res<Look>,
    viewer: Res<Viewer>,
    editor: Res<Editor>,
) {
    let Exporter { is_open: true, plan: Some(plan), rushes, .. } = &mut *exporter else {
        exporter.rushes = default();
        return;
    };
    if let Ok(target) = plan.target() {
        // The order and the pace of the shots do not change them.
        let (film, format) =
            (target.adapt(&film_of(plan, &grid, &look, &viewer, &editor)).0, target.format());
        let play = if film.play == Play::Loop { Play::Loop } else { Play::Forward };
        let mut film = Film { play, hold: 0.0, ease: 0.0, fps: 1.0, ..film };
        if format.is_numeric() {
            (film.theme, film.tint) = (Theme::flat([255; 3], [0; 3]), None);
        }
        let of = Some((film.clone(), format, plan.from, grid.revision));
        if rushes.of != of {
            let ((sender, news), shared, from) = (mpsc::channel(), grid.shared().clone(), plan.from);
            let work = move |progress: &Progress| {
                let shoot = Shoot::new(shared.universe_at(from, progress)?, &film, format, progress)?;
                let _ = sender.send(News::Facts(shoot.timeline().shots(), shoot.size()));
                let began = Instant::now();
                shoot.rushes(&film, PREVIEW, progress, |rush| {
                    let _ = sender.send(News::Frame(rush));
                    // While the frames stand still, the film's beginning will do.
                    if !runs_beside_frames() && began.elapsed().as_millis() > 300 {
                        progress.cancel();
                    }
                })?;
                Ok(())
            };
            *rushes = Rushes { of, job: Some(Filming(Job::spawn(work), news.into())), ..default() };
        }
    }
    let Some(Filming(job, news)) = &mut rushes.job else { return };
    let outcome = job.poll();
    for news in news.get_mut().into_iter().flat_map(|news| news.try_iter()) {
        match news {
            News::Facts(shots, size) => rushes.facts = Some(Ok((shots, size))),
            News::Frame(rush) => rushes.frames.push(Arc::new(rush)),
        }
    }
    if let Some(outcome) = outcome {
        rushes.facts = outcome
            .err()
            .filter(|error| !error.is_cancelled())
            .map(|error| Err(error.to_string()))
            .or(rushes.facts.take());
        rushes.job = None;
    }
}

fn finish(mut exporter: ResMut<Exporter>, mut notices: ResMut<Notices>) {
    exporter.running.retain_mut(|Exporting { job, path, .. }| {
        match job.poll() {
            None => return true,
            Some(Ok(Exported { bytes, warnings, .. })) => {
                notices.post(Tone::Done, format!("Exported {} ({})", path.display(), memory(bytes.into())));
                warnings.iter().for_each(|warning| notices.post(Tone::Warning, warning));
            }
            Some(Err(error)) if error.is_cancelled() => {
                notices.post(Tone::Done, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Tone::Error, error),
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
