//! What the chosen picture would give, worked out beside the frames while its settings change.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;

use super::Stage;
use super::grid::Grid;
use super::look::Look;
use super::picture::PictureSeed;
use super::scenes::Recipe;
use crate::export::{Film, Format, Rush, Shoot};
use crate::job::{Job, Progress};
use crate::life::{Edges, Pattern, Resources, Rule, Size, Universe};
use crate::paint::{Scale, Theme};
use crate::seed::{Conversion, Framing, Picture, Shades};

/// The generations that the preview shows.
pub const PREVIEWED: [u128; 2] = [0, 30];
/// A larger picture is previewed on a grid of this size.
const LARGEST_GRID: Size = Size::nearest(1024, 1024);
/// The pixels of a generation, and of the picture itself.
const FRAME: Size = Size::nearest(180, 180);
const THUMBNAIL: Size = Size::nearest(400, 400);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Previewer>().add_systems(PostUpdate, refresh.in_set(Stage::Camera));
}

#[derive(Resource, Default)]
pub struct Previewer {
    pub preview: Option<Arc<Preview>>,
    job: Option<Job<Preview>>,
}

impl Previewer {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

pub struct Preview {
    pub picture: Arc<Picture>,
    pub thumbnail: Arc<RgbaImage>,
    /// One for each of [`PREVIEWED`], or none if there was no memory for them.
    pub frames: Vec<Rush>,
    /// The threshold that `auto` finds.
    pub auto_level: u8,
    settings: Settings,
    /// Kept, so that moving a slider does not scale the picture again.
    shades: Arc<Shades>,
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
    let size = if frame.holds(picture.size()) { picture.size() } else { picture.size().scaled_into(frame) };
    image::imageops::thumbnail(picture.colours(), size.width(), size.height())
}

fn refresh(
    mut previewer: ResMut<Previewer>,
    seed: Res<PictureSeed>,
    grid: Res<Grid>,
    recipe: Res<Recipe>,
    look: Res<Look>,
) {
    if let Some(preview) = previewer.job.as_mut().and_then(Job::poll) {
        *previewer = Previewer { preview: Some(Arc::new(preview)), job: None };
    }
    let (picture, options) = (seed.chosen.picture.clone(), seed.options(&grid.status, &recipe));
    let Ok((_, mut framing)) = options.frame(picture.size()) else { return };
    if !LARGEST_GRID.holds(framing.cells) {
        framing.cells = framing.cells.scaled_into(LARGEST_GRID);
    }
    let settings = Settings {
        edges: Edges::of(grid.status.topology),
        framing,
        rule: grid.status.rule,
        conversion: options.conversion,
        seed: recipe.seed,
        theme: look.theme,
        tinted: look.picture_colours,
    };
    let last = previewer.preview.clone().filter(|last| Arc::ptr_eq(&last.picture, &picture));
    if previewer.job.is_none() && last.as_ref().is_none_or(|last| last.settings != settings) {
        let resources = Resources { engine: None, ..grid.resources };
        previewer.job =
            Some(Job::spawn(move |progress| Preview::new(picture, last, settings, resources, progress)));
    }
}

impl Preview {
    fn new(
        picture: Arc<Picture>,
        last: Option<Arc<Preview>>,
        settings: Settings,
        resources: Resources,
        progress: &Progress,
    ) -> Self {
        let Settings { edges, framing, rule, conversion, seed, theme, tinted } = settings;
        let thumbnail = last
            .as_ref()
            .map_or_else(|| Arc::new(thumbnail(&picture, THUMBNAIL)), |last| last.thumbnail.clone());
        let kept = last.filter(|last| last.settings.framing == framing).map(|last| last.shades.clone());
        let shades = kept.unwrap_or_else(|| Arc::new(picture.shades(framing)));
        let film = Film {
            shots: PREVIEWED.len() as u32,
            step: PREVIEWED[1],
            view: Some(framing.cells.centred()),
            scale: Scale::Frame(framing.cells.scaled_into(FRAME)),
            theme,
            tint: tinted.then(|| picture.tint(framing)),
            ..default()
        };
        let frames = || {
            let cells = shades.cells(conversion, seed, progress).ok()?;
            let pattern = Pattern { rule, topology: edges.around(framing.cells), ..Pattern::of(cells) };
            let (universe, mut frames) = (Universe::new(&pattern, resources, progress).ok()?.0, Vec::new());
            Shoot::new(universe, &film, Format::Png, progress)
                .ok()?
                .rushes(&film, FRAME, progress, |rush| frames.push(rush))
                .ok()?;
            Some(frames)
        };
        Self {
            frames: frames().unwrap_or_default(),
            auto_level: shades.auto_level(),
            picture,
            thumbnail,
            settings,
            shades,
        }
    }
}
