//! What the chosen picture would give, worked out beside the frames while its settings change.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;

use super::Stage;
use super::appearance::Appearance;
use super::picture::PictureSeed;
use super::scenes::Recipe;
use super::simulation::Simulation;
use crate::export::{ExportFormat, ExportSettings, FrameRenderer, PreviewFrame};
use crate::job::{Job, Progress};
use crate::life::{Edges, Limits, Pattern, Rule, Size, Universe};
use crate::paint::{Scale, Theme};
use crate::seed::{Conversion, Framing, Greyscale, Picture};

/// The generations that the preview shows.
pub const PREVIEW_GENERATIONS: [u128; 2] = [0, 30];
/// A larger picture is previewed on a grid of this size.
const LARGEST_GRID: Size = Size::clamped(1024, 1024);
/// The pixels of a generation, and of the picture itself.
const FRAME: Size = Size::clamped(180, 180);
const THUMBNAIL: Size = Size::clamped(400, 400);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PicturePreview>().add_systems(PostUpdate, refresh.in_set(Stage::Camera));
}

#[derive(Resource, Default)]
pub struct PicturePreview {
    pub preview: Option<Arc<RenderedPreview>>,
    job: Option<Job<RenderedPreview>>,
}

impl PicturePreview {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

pub struct RenderedPreview {
    pub picture: Arc<Picture>,
    pub thumbnail: Arc<RgbaImage>,
    /// One for each of [`PREVIEW_GENERATIONS`], or none if there was no memory for them.
    pub frames: Vec<PreviewFrame>,
    /// The threshold that `auto` finds.
    pub auto_level: u8,
    settings: Settings,
    /// Kept, so that moving a slider does not scale the picture again.
    greyscale: Arc<Greyscale>,
}

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    edges: Edges,
    framing: Framing,
    rule: Rule,
    conversion: Conversion,
    seed: u64,
    theme: Theme,
    tinted: bool,
}

/// A small copy of a picture in colour.
pub fn thumbnail(picture: &Picture, frame: Size) -> RgbaImage {
    let size =
        if frame.can_contain(picture.size()) { picture.size() } else { picture.size().scaled_to_fit(frame) };
    image::imageops::thumbnail(picture.colours(), size.width(), size.height())
}

fn refresh(
    mut previewer: ResMut<PicturePreview>,
    seed: Res<PictureSeed>,
    grid: Res<Simulation>,
    recipe: Res<Recipe>,
    look: Res<Appearance>,
) {
    if let Some(preview) = previewer.job.as_mut().and_then(Job::poll) {
        *previewer = PicturePreview { preview: Some(Arc::new(preview)), job: None };
    }
    let (picture, options) = (seed.chosen.picture.clone(), seed.options(&grid.status, &recipe));
    let Ok((_, mut framing)) = options.frame_picture(picture.size()) else { return };
    if !LARGEST_GRID.can_contain(framing.cells) {
        framing.cells = framing.cells.scaled_to_fit(LARGEST_GRID);
    }
    let settings = Settings {
        edges: Edges::from_topology(grid.status.topology),
        framing,
        rule: grid.status.rule,
        conversion: options.conversion,
        seed: recipe.seed,
        theme: look.theme,
        tinted: look.picture_colours,
    };
    let last = previewer.preview.clone().filter(|last| Arc::ptr_eq(&last.picture, &picture));
    if previewer.job.is_none() && last.as_ref().is_none_or(|last| last.settings != settings) {
        let limits = Limits { engine: None, ..grid.limits };
        previewer.job =
            Some(Job::spawn(move |progress| RenderedPreview::new(picture, last, settings, limits, progress)));
    }
}

impl RenderedPreview {
    fn new(
        picture: Arc<Picture>,
        last: Option<Arc<RenderedPreview>>,
        settings: Settings,
        limits: Limits,
        progress: &Progress,
    ) -> Self {
        let Settings { edges, framing, rule, conversion, seed, theme, tinted } = settings;
        let thumbnail = last
            .as_ref()
            .map_or_else(|| Arc::new(thumbnail(&picture, THUMBNAIL)), |last| last.thumbnail.clone());
        let kept = last.filter(|last| last.settings.framing == framing).map(|last| last.greyscale.clone());
        let greyscale = kept.unwrap_or_else(|| Arc::new(picture.to_greyscale(framing)));
        let film = ExportSettings {
            snapshots: PREVIEW_GENERATIONS.len() as u32,
            step: PREVIEW_GENERATIONS[1],
            view: Some(framing.cells.centred()),
            scale: Scale::Frame(framing.cells.scaled_to_fit(FRAME)),
            theme,
            tint: tinted.then(|| picture.tint(framing)),
            ..default()
        };
        let frames = || {
            let cells = greyscale.to_cells(conversion, seed, progress).ok()?;
            let pattern =
                Pattern { rule, topology: edges.grid_for(framing.cells), ..Pattern::from_cells(cells) };
            let (universe, mut frames) = (Universe::new(&pattern, limits, progress).ok()?.0, Vec::new());
            FrameRenderer::new(universe, &film, ExportFormat::Png, progress)
                .ok()?
                .render_preview(&film, FRAME, progress, |rush| frames.push(rush))
                .ok()?;
            Some(frames)
        };
        Self {
            frames: frames().unwrap_or_default(),
            auto_level: greyscale.auto_level(),
            picture,
            thumbnail,
            settings,
            greyscale,
        }
    }
}
