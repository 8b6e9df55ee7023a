//! The comparison in the window: its variations, its run, its frames and its video.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::appearance::Appearance;
use super::notices::{Notices, Severity};
use super::simulation::Simulation;
use super::tasks::{Task, TaskKind, Tasks, take_result};
use crate::analysis::{Comparison, ComparisonError, MAX_VARIATIONS, Variation};
use crate::export::{
    ComparisonCamera, ComparisonLayout, ComparisonPainter, ComparisonSettings, ComparisonView, ExportTarget,
    comparison_extent, export_comparison,
};
use crate::job::Progress;
use crate::life::{Limits, Pattern, Rect, Universe};
use crate::paint::RasterImage;

/// The plot is laid out for so many seconds of the run, until that has gone further.
const PLOT_SECONDS: u32 = 10;
/// A backlog of more than this many seconds is dropped.
const MAX_BACKLOG: f64 = 0.125;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Comparer>().add_systems(FixedUpdate, queue_generations).add_systems(
        PostUpdate,
        (
            handle_actions.in_set(ActionOrder::Playback),
            (take_frame, start_frame, poll_videos).chain().in_set(Stage::Follow),
        ),
    );
}

/// What goes to each task, and comes back from it.
struct Running {
    comparison: Comparison,
    painter: ComparisonPainter,
    /// The cells that the panes are laid out for.
    extent: Rect,
}

/// The last frame that was drawn.
pub struct ShownFrame {
    pub image: RasterImage,
    pub view: ComparisonView,
    /// It differs from that of any frame before.
    pub number: u64,
    pub description: String,
    pub warnings: Vec<String>,
    generation: u128,
}

#[derive(Resource)]
pub struct Comparer {
    /// The cells as they were when the dialog opened. It is open while there are any.
    original: Option<Arc<Pattern>>,
    variations: [Option<Variation>; MAX_VARIATIONS],
    pub is_playing: bool,
    /// Generations a second.
    pub speed: u32,
    /// In pixels. The interface sets it.
    pub frame_size: [usize; 2],
    /// `None` shows everything.
    pub camera: Option<ComparisonCamera>,
    pub shown: Option<ShownFrame>,
    pub error: Option<String>,
    queued_generations: f64,
    running: Option<Running>,
    task: Option<Task<Result<(Running, ShownFrame), ComparisonError>>>,
    frames_begun: u64,
    videos: Vec<(PathBuf, Task<Result<(), String>>)>,
}

impl Default for Comparer {
    fn default() -> Self {
        Self {
            original: None,
            variations: [Some(Variation::Flip(None)), None, None],
            is_playing: true,
            speed: 30,
            frame_size: [0; 2],
            camera: None,
            shown: None,
            error: None,
            queued_generations: 0.0,
            running: None,
            task: None,
            frames_begun: 0,
            videos: Vec::new(),
        }
    }
}

impl Comparer {
    pub fn is_open(&self) -> bool {
        self.original.is_some()
    }

    pub fn close(&mut self) {
        self.original = None;
        self.shown = None;
        self.restart();
    }

    /// Goes back to the cells that the comparison began with.
    pub fn restart(&mut self) {
        self.running = None;
        self.task = None;
        self.error = None;
        self.queued_generations = 0.0;
    }

    pub fn variations(&self) -> &[Option<Variation>] {
        &self.variations
    }

    pub fn set_variation(&mut self, index: usize, variation: Option<Variation>) {
        self.variations[index] = variation;
        self.camera = None;
        self.restart();
    }

    /// The work of making the universes.
    fn starter(
        &self,
        limits: Limits,
    ) -> Option<impl FnOnce(&Progress) -> Result<Comparison, ComparisonError> + use<>> {
        let original = self.original.clone()?;
        let variations = Vec::from_iter(self.variations.iter().flatten().cloned());
        Some(move |progress: &Progress| {
            Comparison::new(&Universe::new(&original, limits, progress)?.0, &variations, progress)
        })
    }

    /// A video of what is in view, at this speed, for at least as long as it has run.
    fn video_settings(&self, appearance: &Appearance) -> ComparisonSettings {
        let usual = ComparisonSettings::default();
        let start = self.original.as_ref().map_or(0, |original| original.generation);
        let elapsed = self.shown.as_ref().map_or(0, |shown| shown.generation - start);
        let step =
            ((f64::from(self.speed) / usual.fps) as u128).max(elapsed.div_ceil(usual.frames.into())).max(1);
        let cells = self
            .shown
            .as_ref()
            .zip(self.camera)
            .map(|(shown, camera)| shown.view.layout.cells_in_view(camera));
        ComparisonSettings { step, cells, theme: appearance.theme, glow: appearance.glow, ..usual }
    }
}

fn queue_generations(time: Res<Time<Fixed>>, mut comparer: ResMut<Comparer>) {
    if comparer.is_playing && comparer.shown.is_some() {
        let speed = f64::from(comparer.speed);
        let queued = comparer.queued_generations + speed * time.timestep().as_secs_f64();
        comparer.queued_generations = queued.min(1.0 + speed * MAX_BACKLOG);
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    mut comparer: ResMut<Comparer>,
    mut simulation: ResMut<Simulation>,
    appearance: Res<Appearance>,
    mut tasks: ResMut<Tasks>,
) {
    if actions.read().filter(|&&action| action == Action::Compare).count() > 0 {
        simulation.pause();
        comparer.close();
        comparer.original = Some(Arc::new(simulation.runner().read(|universe| universe.snapshot(default()))));
        comparer.camera = None;
        comparer.is_playing = true;
    }
    for value in values.read() {
        if let ValueAction::SaveComparison(path) = value
            && let Some(start) = comparer.starter(simulation.limits())
        {
            let settings = comparer.video_settings(&appearance);
            let target = ExportTarget::new(path);
            let task = tasks.spawn(TaskKind::Background, "Exporting", move |progress| {
                let comparison = start(progress).map_err(|error| error.to_string())?;
                let written =
                    target.and_then(|target| export_comparison(comparison, &settings, &target, progress));
                written.map(drop).map_err(|error| error.to_string())
            });
            comparer.videos.push((path.clone(), task));
        }
    }
}

fn take_frame(mut comparer: ResMut<Comparer>) {
    match take_result(&mut comparer.task) {
        Some(Ok((running, shown))) => {
            comparer.running = Some(running);
            comparer.shown = Some(shown);
        }
        Some(Err(error)) => comparer.error = Some(error.to_string()),
        None => {}
    }
}

fn start_frame(
    mut comparer: ResMut<Comparer>,
    simulation: Res<Simulation>,
    appearance: Res<Appearance>,
    mut tasks: ResMut<Tasks>,
) {
    if comparer.task.is_some() || comparer.error.is_some() || comparer.frame_size == [0; 2] {
        return;
    }
    let Some(start) = comparer.starter(simulation.limits()) else { return };
    let Comparer { frame_size, camera, speed, .. } = *comparer;
    let Appearance { theme, glow, .. } = *appearance;
    let view_of = move |running: &Running| {
        let Running { comparison, extent, .. } = running;
        let layout = ComparisonLayout::new(frame_size, comparison.universes.len(), *extent);
        let plot_end = comparison.sampled[0].saturating_add((PLOT_SECONDS * speed).into());
        ComparisonView { camera: camera.unwrap_or(layout.fit(*extent)), layout, theme, glow, plot_end }
    };
    let generations = if comparer.running.is_some() { comparer.queued_generations.floor() } else { 0.0 };
    let is_current = |(running, shown): (&Running, &ShownFrame)| view_of(running) == shown.view;
    if generations == 0.0 && comparer.running.as_ref().zip(comparer.shown.as_ref()).is_some_and(is_current) {
        return;
    }
    comparer.queued_generations -= generations;
    comparer.frames_begun += 1;
    let number = comparer.frames_begun;
    let running = comparer.running.take();
    let work = move |progress: &Progress| {
        let mut running = match running {
            Some(running) => running,
            None => {
                let comparison = start(progress)?;
                Running { extent: comparison_extent(&comparison), comparison, painter: default() }
            }
        };
        running.comparison.advance(generations as u128, progress)?;
        let view = view_of(&running);
        let comparison = &running.comparison;
        let shown = ShownFrame {
            image: running.painter.paint(comparison, &view).to_image(),
            view,
            number,
            description: comparison.describe(),
            warnings: comparison.warnings.clone(),
            generation: comparison.generation(),
        };
        Ok((running, shown))
    };
    comparer.task = Some(tasks.spawn(TaskKind::Hidden, "Comparing", work));
}

fn poll_videos(mut comparer: ResMut<Comparer>, mut notices: ResMut<Notices>) {
    comparer.videos.retain_mut(|(path, task)| {
        match task.poll() {
            None => return true,
            Some(Ok(())) => notices.post_saved(path),
            Some(Err(_)) if task.is_cancelled() => {
                notices.post(Severity::Info, "Cancelled: nothing was written")
            }
            Some(Err(error)) => notices.post(Severity::Error, error),
        }
        false
    });
}
