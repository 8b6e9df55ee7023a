//! What the chosen picture would give, worked out beside the frames while its settings change.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;

use crate::app::Stage;
use crate::app::appearance::Appearance;
use crate::app::preferences::UserPreferences;
use crate::app::simulation::Simulation;
use crate::app::tasks::{Task, TaskKind, Tasks, take_result};
use crate::export::{ExportFormat, ExportSettings, FrameRenderer, PreviewFrame};
use crate::job::Progress;
use crate::life::{Edges, Limits, Pattern, Rule, Size, Universe};
use crate::paint::{Scale, Theme};
use crate::seed::{Conversion, Framing, Greyscale, Picture};
use crate::session::thumbnail;

pub const PREVIEW_GENERATIONS: [u128; 2] = [0, 30];
/// A larger picture is previewed on a grid of this size.
const MAX_GRID: Size = Size::clamped(1024, 1024);
/// The pixels of a generation, and of the picture itself.
const FRAME_SIZE: Size = Size::clamped(180, 180);
const THUMBNAIL_SIZE: Size = Size::clamped(400, 400);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PicturePreview>().add_systems(PostUpdate, refresh.in_set(Stage::Camera));
}

#[derive(Resource, Default)]
pub struct PicturePreview {
    pub preview: Option<Arc<RenderedPreview>>,
    task: Option<Task<RenderedPreview>>,
}

impl PicturePreview {
    /// Whether a newer preview is on its way.
    pub fn is_pending(&self) -> bool {
        self.task.is_some()
    }
}

pub struct RenderedPreview {
    pub picture: Arc<Picture>,
    pub thumbnail: Arc<RgbaImage>,
    /// One for each of [`PREVIEW_GENERATIONS`], or none if there was no memory for them.
    pub frames: Vec<PreviewFrame>,
    /// The threshold that `auto` finds.
    pub auto_level: u8,
    settings: PreviewSettings,
    /// Kept, so that moving a slider does not scale the picture again.
    greyscale: Arc<Greyscale>,
}

#[derive(Clone, PartialEq)]
struct PreviewSettings {
    edges: Edges,
    framing: Framing,
    rule: Rule,
    conversion: Conversion,
    seed: u64,
    theme: Theme,
    picture_colours: bool,
}

fn refresh(
    mut state: ResMut<PicturePreview>,
    simulation: Res<Simulation>,
    preferences: Res<UserPreferences>,
    appearance: Res<Appearance>,
    mut tasks: ResMut<Tasks>,
) {
    if let Some(preview) = take_result(&mut state.task) {
        state.preview = Some(Arc::new(preview));
    }
    let document = simulation.document();
    let picture = document.picture.image.picture.clone();
    let options = simulation.picture_options(&preferences);
    let Ok((_, mut framing)) = options.frame_picture(picture.size()) else { return };
    if !MAX_GRID.can_contain(framing.cells) {
        framing.cells = framing.cells.scaled_to_fit(MAX_GRID);
    }
    let settings = PreviewSettings {
        edges: Edges::from_topology(simulation.status().topology),
        framing,
        rule: simulation.status().rule.clone(),
        conversion: options.conversion,
        seed: document.soup.seed,
        theme: appearance.theme,
        picture_colours: appearance.picture_colours && !document.picture.image.is_text(),
    };
    state.preview.take_if(|last| !Arc::ptr_eq(&last.picture, &picture));
    let last = state.preview.clone();
    if state.task.is_none() && last.as_ref().is_none_or(|last| last.settings != settings) {
        let limits = Limits { engine: None, ..simulation.limits() };
        let work = move |progress: &Progress| {
            RenderedPreview::new(picture, last.as_deref(), settings, limits, progress)
        };
        state.task = Some(tasks.spawn(TaskKind::Hidden, "Previewing", work));
    }
}

impl RenderedPreview {
    /// `last` is the preview before, if that was of the same picture.
    fn new(
        picture: Arc<Picture>,
        last: Option<&Self>,
        settings: PreviewSettings,
        limits: Limits,
        progress: &Progress,
    ) -> Self {
        let thumbnail = match last {
            Some(last) => last.thumbnail.clone(),
            None => Arc::new(thumbnail(picture.colours(), THUMBNAIL_SIZE)),
        };
        let greyscale = match last {
            Some(last) if last.settings.framing == settings.framing => last.greyscale.clone(),
            _ => Arc::new(picture.to_greyscale(settings.framing)),
        };
        let frames =
            render_frames(&picture, &greyscale, settings.clone(), limits, progress).unwrap_or_default();
        Self { frames, auto_level: greyscale.auto_level(), picture, thumbnail, settings, greyscale }
    }
}

fn render_frames(
    picture: &Picture,
    greyscale: &Greyscale,
    settings: PreviewSettings,
    limits: Limits,
    progress: &Progress,
) -> Option<Vec<PreviewFrame>> {
    let PreviewSettings { edges, framing, rule, conversion, seed, theme, picture_colours } = settings;
    let [_, step] = PREVIEW_GENERATIONS;
    let export = ExportSettings {
        snapshots: PREVIEW_GENERATIONS.len() as u32,
        step,
        view: Some(framing.cells.centred()),
        scale: Scale::Frame(framing.cells.scaled_to_fit(FRAME_SIZE)),
        theme,
        tint: picture_colours.then(|| picture.tint(framing)),
        ..default()
    };
    let cells = greyscale.to_cells(conversion, seed, progress).ok()?;
    let pattern = Pattern { rule, topology: edges.grid_for(framing.cells), ..Pattern::from_cells(cells) };
    let (universe, _) = Universe::new(&pattern, limits, progress).ok()?;
    let mut renderer = FrameRenderer::new(universe, &export, ExportFormat::Png, progress).ok()?;
    let mut frames = Vec::new();
    renderer.render_preview(FRAME_SIZE, progress, |frame| frames.push(frame)).ok()?;
    Some(frames)
}
