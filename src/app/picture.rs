//! The picture in the panel, and how it is to become cells.

use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ValueAction};
use super::appearance::Appearance;
use super::notices::{Notices, Severity};
use super::scenes::{Loader, Recipe, Request};
use super::simulation::{Simulation, Status};
use crate::life::{Edges, Limits, Rule};
use crate::seed::{
    Conversion, Crop, Fit, Method, Picture, SAMPLE_PICTURES, SamplePicture, SceneOptions, mosaic_warning,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (obey.in_set(Stage::Commands), (follow_theme, watch_mosaic).in_set(Stage::Camera)),
    );
}

/// A picture with its name.
#[derive(Clone, Debug)]
pub struct SourceImage {
    pub picture: Arc<Picture>,
    pub name: String,
    pub credit: Option<&'static str>,
    /// It shows the words of its name.
    pub is_text: bool,
}

impl SourceImage {
    pub fn sample(sample: &SamplePicture) -> Self {
        let unlimited = Limits { memory: u64::MAX, ..default() };
        let picture = Picture::decode(sample.bytes, unlimited).expect("the samples are sound");
        Self {
            picture: Arc::new(picture),
            name: sample.name.to_owned(),
            credit: Some(sample.credit),
            is_text: false,
        }
    }
}

#[derive(Resource)]
pub struct PictureSeed {
    pub chosen: SourceImage,
    pub method: Method,
    pub level: u8,
    /// Light and dark are the other way round from what the theme suggests.
    flipped: bool,
    /// On a light theme, cells stand for the dark parts of a picture, or it would be a negative.
    on_light: bool,
    /// `None` gives the grid the picture's own size.
    pub fit: Option<Fit>,
    pub crop: Option<Crop>,
    /// The grid shows this picture and nothing has been done to it, so it follows the settings.
    pub on_grid: bool,
}

impl PictureSeed {
    /// `is_text` says that the first scene is made of words.
    pub fn new(options: &SceneOptions, look: &Appearance, is_text: bool) -> Self {
        let (Conversion { method, level, invert }, on_light) = (options.conversion, look.theme.is_light());
        Self {
            chosen: SourceImage::sample(&SAMPLE_PICTURES[0]),
            method,
            level,
            flipped: invert && (is_text || !on_light),
            on_light,
            fit: options.size.map(|_| options.fit),
            crop: None,
            on_grid: false,
        }
    }

    /// Whether the dark parts are alive. Words are the cells on any theme.
    pub fn inverts(&self, is_text: bool) -> bool {
        self.flipped != (self.on_light && !is_text)
    }

    /// How a new picture, or new words, are seeded into the present universe.
    pub fn options_for_new(&self, is_text: bool, status: &Status, recipe: &Recipe) -> SceneOptions {
        let options = SceneOptions {
            rule: Some(status.rule),
            edges: Some(Edges::from_topology(status.topology)),
            size: self.fit.map(|_| recipe.size),
            seed: Some(recipe.seed),
            conversion: Conversion { method: self.method, level: self.level, invert: self.inverts(is_text) },
            fit: self.fit.unwrap_or_default(),
            ..default()
        };
        if is_text { options.for_text() } else { options }
    }

    /// How the chosen one is.
    pub fn options(&self, status: &Status, recipe: &Recipe) -> SceneOptions {
        SceneOptions { crop: self.crop, ..self.options_for_new(self.chosen.is_text, status, recipe) }
    }

    /// Takes note of a picture that has just been seeded with this crop.
    pub fn arrive(&mut self, chosen: SourceImage, crop: Option<Crop>) {
        if !Arc::ptr_eq(&chosen.picture, &self.chosen.picture) {
            self.crop = crop;
        }
        (self.chosen, self.on_grid) = (chosen, true);
    }
}

fn obey(
    mut commands: MessageReader<Action>,
    mut changes: MessageReader<ValueAction>,
    mut seed: ResMut<PictureSeed>,
    mut loader: ResMut<Loader>,
) {
    let settings = |seed: &PictureSeed| (seed.method, seed.level, seed.flipped, seed.fit, seed.crop);
    let before = settings(&seed);
    for command in commands.read() {
        match command {
            Action::SeedPicture => loader.request(Request::Picture),
            Action::Invert => seed.flipped ^= true,
            Action::Uncrop => seed.crop = None,
            _ => {}
        }
    }
    let mut resized = false;
    for change in changes.read() {
        match *change {
            // Whoever moves the threshold no longer wants it chosen for them.
            ValueAction::Threshold(level) if seed.method == Method::Auto => {
                (seed.method, seed.level) = (Method::Threshold, level)
            }
            ValueAction::Threshold(level) => seed.level = level,
            ValueAction::Method(method) => seed.method = method,
            ValueAction::Fit(fit) => seed.fit = fit,
            ValueAction::Crop(crop) => {
                seed.crop = crop.check_inside(seed.chosen.picture.size()).ok().or(seed.crop)
            }
            ValueAction::Size(_) => resized = true,
            _ => {}
        }
    }
    if seed.on_grid && before != settings(&seed) {
        loader.request(Request::Picture);
    }
    // Whoever chooses a size does not want the next picture to change it.
    if resized {
        seed.fit.get_or_insert_default();
    }
}

/// A picture that can still be seen is seeded again when the theme turns from dark to light, or back.
fn follow_theme(
    look: Res<Appearance>,
    grid: Res<Simulation>,
    mut seed: ResMut<PictureSeed>,
    mut loader: ResMut<Loader>,
) {
    if seed.on_light != look.theme.is_light() {
        seed.on_light ^= true;
        let is_intact = grid.status.generation == 0 || seed.method == Method::Mosaic;
        if seed.on_grid && is_intact && !seed.chosen.is_text {
            loader.request(Request::Picture);
        }
    }
}

/// Says so when a new rule or boundary is about to ruin a mosaic.
fn watch_mosaic(
    grid: Res<Simulation>,
    seed: Res<PictureSeed>,
    mut notices: ResMut<Notices>,
    mut known: Local<Option<(Rule, Edges)>>,
) {
    let now = (grid.status.rule, Edges::from_topology(grid.status.topology));
    if known.replace(now).is_some_and(|before| before != now) && seed.on_grid && seed.method == Method::Mosaic
    {
        mosaic_warning(now.0, now.1).into_iter().for_each(|warning| notices.post(Severity::Warning, warning));
    }
}
