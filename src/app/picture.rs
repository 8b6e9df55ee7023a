//! The picture in the panel, its settings, and its preview.

use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::command::{Change, Command};
use super::grid::{Grid, Status};
use super::scenes::{Loader, Recipe, Request};
use crate::job::{Job, Progress};
use crate::life::{Edges, Pattern, Resources, Rule, Size, Topology, Universe, Viewport};
use crate::seed::{Fit, Options, Picture, SAMPLES, Sample, Shades, Threshold};

/// The generations that the preview shows.
pub const PREVIEWED: [u128; 2] = [0, 30];
/// A larger grid is previewed on one of this side.
const PREVIEW_GRID: u32 = 1024;
/// The most texels on a side of a preview.
const PREVIEW_TEXELS: u32 = 180;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (obey.in_set(Stage::Commands), refresh_preview.in_set(Stage::Camera)));
}

/// A picture with its name.
#[derive(Clone, Debug)]
pub struct Chosen {
    pub picture: Arc<Picture>,
    pub name: String,
    pub credit: Option<&'static str>,
}

impl Chosen {
    pub fn sample(sample: &Sample) -> Self {
        let unlimited = Resources { memory: u64::MAX, ..default() };
        let picture = Picture::decode(sample.bytes, unlimited).expect("the samples are sound");
        Self { picture: Arc::new(picture), name: sample.name.to_owned(), credit: Some(sample.credit) }
    }
}

#[derive(Resource)]
pub struct PictureSeed {
    pub chosen: Chosen,
    pub threshold: Threshold,
    /// `None` gives the grid the picture's own size.
    pub fit: Option<Fit>,
    /// The grid shows this picture and nothing has been drawn on it, so it follows the settings.
    pub on_grid: bool,
    pub preview: Option<Arc<Preview>>,
    job: Option<Job<Preview>>,
}

/// What the picture would give.
pub struct Preview {
    pub picture: Arc<Picture>,
    /// For each of [`PREVIEWED`], densities from 0 to 255. Empty if there was no memory for them.
    pub frames: Vec<Vec<u8>>,
    pub viewport: Viewport,
    settings: Settings,
    /// Kept, so that moving the threshold does not scale the picture again.
    shades: Arc<[Shades]>,
}

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    edges: Edges,
    size: Size,
    fit: Fit,
    rule: Rule,
    threshold: Threshold,
}

impl PictureSeed {
    pub fn new(options: &Options) -> Self {
        let (chosen, fit) = (Chosen::sample(&SAMPLES[0]), options.size.map(|_| options.fit));
        Self { chosen, threshold: options.threshold, fit, on_grid: false, preview: None, job: None }
    }

    /// How a picture is seeded into the present universe.
    pub fn options(&self, status: &Status, recipe: &Recipe) -> Options {
        Options {
            rule: Some(status.rule),
            edges: Some(Edges::of(status.topology)),
            size: self.fit.map(|_| recipe.size),
            threshold: self.threshold,
            fit: self.fit.unwrap_or_default(),
            ..default()
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

fn obey(
    mut commands: MessageReader<Command>,
    mut changes: MessageReader<Change>,
    mut seed: ResMut<PictureSeed>,
    mut loader: ResMut<Loader>,
) {
    let before = (seed.threshold, seed.fit);
    for command in commands.read() {
        match command {
            Command::SeedPicture => loader.request(Request::Picture),
            Command::Invert => seed.threshold.invert ^= true,
            _ => {}
        }
    }
    let mut resized = false;
    for change in changes.read() {
        match change {
            Change::Threshold(level) => seed.threshold.level = *level,
            Change::Fit(fit) => seed.fit = *fit,
            Change::Size(_) => resized = true,
            _ => {}
        }
    }
    if seed.on_grid && before != (seed.threshold, seed.fit) {
        loader.request(Request::Picture);
    }
    // Whoever chooses a size does not want the next picture to change it.
    if resized {
        seed.fit.get_or_insert_default();
    }
}

fn refresh_preview(mut seed: ResMut<PictureSeed>, grid: Res<Grid>, recipe: Res<Recipe>) {
    if let Some(preview) = seed.job.as_mut().and_then(Job::poll) {
        (seed.preview, seed.job) = (Some(Arc::new(preview)), None);
    }
    let (picture, options) = (seed.chosen.picture.clone(), seed.options(&grid.status, &recipe));
    let (size, largest) =
        (options.size.unwrap_or(picture.grid_size()), Size::nearest(PREVIEW_GRID, PREVIEW_GRID));
    let (edges, size) =
        (Edges::of(grid.status.topology), if largest.holds(size) { size } else { size.scaled_into(largest) });
    let size = edges.around(size).map_or(size, Topology::size);
    let settings =
        Settings { edges, size, fit: options.fit, rule: grid.status.rule, threshold: seed.threshold };
    let last = seed.preview.as_ref().filter(|last| Arc::ptr_eq(&last.picture, &picture));
    if seed.job.is_some() || last.is_some_and(|last| last.settings == settings) {
        return;
    }
    let same_scale = |last: &&Arc<Preview>| (last.settings.size, last.settings.fit) == (size, settings.fit);
    let (shades, resources) = (last.filter(same_scale).map(|last| last.shades.clone()), grid.resources);
    seed.job = Some(Job::spawn(move |progress| Preview::new(picture, shades, settings, resources, progress)));
}

impl Preview {
    fn new(
        picture: Arc<Picture>,
        shades: Option<Arc<[Shades]>>,
        settings: Settings,
        resources: Resources,
        progress: &Progress,
    ) -> Self {
        let Settings { edges, size, fit, rule, threshold } = settings;
        let shades = shades.unwrap_or_else(|| picture.shades(size, fit).collect());
        let level = size.squared().width().div_ceil(PREVIEW_TEXELS).next_power_of_two().ilog2();
        let viewport = Viewport::covering(size.centred(), level);
        let frames = || {
            let pattern = Pattern {
                rule,
                topology: edges.around(size),
                ..Pattern::of(Shades::cells(&shades, threshold))
            };
            let (mut universe, _) =
                Universe::new(&pattern, Resources { engine: None, ..resources }, progress).ok()?;
            let frames = PREVIEWED.map(|generation| {
                universe.advance(generation - universe.generation(), None).ok()?;
                let mut texels = Vec::new();
                universe.draw(&viewport, &mut texels);
                Some(texels.iter().map(|&texel| if level == 0 { texel * 255 } else { texel }).collect())
            });
            frames.into_iter().collect::<Option<Vec<_>>>()
        };
        Self { frames: frames().unwrap_or_default(), picture, viewport, settings, shades }
    }
}
