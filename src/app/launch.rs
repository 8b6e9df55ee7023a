//! The window's first state: what the command line asks, and otherwise what was left last time.

use std::path::PathBuf;

use bevy::prelude::default;

use super::appearance::Appearance;
use super::picture::PictureSeed;
use super::playback::Playback;
use super::runner::History;
use super::scenes::{Loader, Recipe, Request};
use super::simulation::{Simulation, new_undo_group};
use super::store::{Folder, Found, Store};
use super::{LoadedScene, Speed};
use crate::formats::SceneView;
use crate::paint::Theme;
use crate::seed::{Density, SceneOptions, Soup, Source};

/// What the command line asks of the window.
pub struct Launch {
    pub opened: LoadedScene,
    pub options: SceneOptions,
    /// No scene was asked for, so the last one comes back if there is one.
    pub restore: bool,
    /// Sow the soup again, as large as the canvas, once that is known.
    pub fill_canvas: bool,
    pub speed: Option<Speed>,
    pub paused: bool,
    pub theme: Option<Theme>,
    pub picture_colours: bool,
    /// The cap on history, in bytes.
    pub history: u64,
}

/// The resources that have no default.
pub(super) struct Model {
    pub grid: Simulation,
    pub recipe: Recipe,
    pub loader: Loader,
    pub playback: Playback,
    pub picture: PictureSeed,
    pub look: Appearance,
    pub store: Store,
}

impl Launch {
    /// Takes over the data folder.
    pub(super) fn limits(self, folder: Option<PathBuf>) -> Model {
        let Self {
            mut opened,
            mut options,
            restore,
            mut fill_canvas,
            speed,
            paused,
            theme,
            picture_colours,
            history,
        } = self;
        let limits = opened.scene.universe.limits();
        let (folder, found) = folder.map(|path| Folder::open(path, restore, limits)).unzip();
        let (mut folder, Found { settings, scene, mut warnings }) = (folder, found.unwrap_or_default());
        match scene.map(|parsed| {
            let soup = Soup::from_parsed(&parsed);
            let mut last =
                LoadedScene::new(Source::Pattern(Box::new(parsed)), None, &default(), limits, &default());
            last.iter_mut().zip(soup).for_each(|(last, soup)| last.take_for(soup));
            last
        }) {
            Some(Ok(last)) => (opened, fill_canvas) = (last, false),
            Some(Err(error)) => {
                folder.iter_mut().for_each(Folder::keep_apart);
                warnings.push(format!("the last scene cannot be opened ({error}). It is kept under File"));
            }
            None => {}
        }
        if restore {
            options.density = Density::from_fraction(settings.density);
        }
        let mut look = settings.look();
        (look.theme, look.picture_colours) =
            (theme.unwrap_or(look.theme), look.picture_colours || picture_colours);
        let (picture, recipe) =
            (PictureSeed::new(&options, &look, opened.is_text()), Recipe::new(&opened.scene, &options));

        let (outset, title, mut arrival) = opened.parts();
        arrival.warnings.extend(warnings);
        // What is asked for now counts for more than what a scene remembers.
        arrival.scene_view = arrival.scene_view.map(|scene_view| SceneView {
            theme: scene_view.theme.filter(|_| theme.is_none() && !restore),
            speed: scene_view.speed.filter(|_| speed.is_none()),
            paused: scene_view.paused.filter(|_| !paused),
            ..scene_view
        });
        // The soup that fills the canvas takes the first one's place, and leaves nothing to undo.
        let gesture = new_undo_group();
        let grid = Simulation::new(History::new(outset, title, gesture, history));
        let loader = Loader::new(arrival, fill_canvas.then_some((Request::FirstSoup, gesture)));
        let (playback, store) =
            (Playback::new(speed.unwrap_or_default(), !paused), Store::new(folder, settings, &grid));
        Model { grid, recipe, loader, playback, picture, look, store }
    }
}
