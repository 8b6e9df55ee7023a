//! Keeps the scene and the settings on disk, so that nothing is lost however the window ends.

mod folder;
mod settings;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;
pub use folder::{Earlier, Folder, Found};
pub use settings::Settings;

use super::Stage;
use super::camera::Viewer;
use super::grid::Grid;
use super::look::Look;
use super::notices::{Notices, Tone};
use super::playback::Playback;
use super::scenes::Recipe;
use super::shared::{History, Shared, lock};
use crate::formats::Staging;
use crate::job::Job;
use crate::life::Pattern;

/// A change waits this long for the next, so that a run is not saved all the time.
const DELAY: Duration = Duration::from_secs(4);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, keep.in_set(Stage::Paint))
        // On macOS, quitting may never return to the caller.
        .add_systems(Last, (|store: Res<Store>| store.keeper.finish()).run_if(on_message::<AppExit>));
}

/// The platform's folder for Vivarium's data.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("vivarium"))
}

/// How the scene is shown now.
pub fn staging(viewer: &Viewer, look: &Look, playback: &Playback) -> Staging {
    Staging {
        camera: viewer.camera(),
        theme: Some(look.theme.name.to_owned()),
        speed: Some(playback.speed.per_second()),
        paused: Some(!playback.playing),
    }
}

/// The present scene as a file holds it.
pub fn scene_of(history: &History, staging: Option<&Staging>) -> Pattern {
    let credits = history.scene().0.credits.clone();
    history
        .universe()
        .snapshot(staging.into_iter().fold(credits, |credits, staging| staging.added_to(credits)))
}

/// What is to be on the disk: the scene by its revision, and the settings.
#[derive(Clone, Default, PartialEq)]
struct Wanted {
    scene: Option<(u64, Staging)>,
    settings: Option<Settings>,
}

/// Writes what is wanted. It outlives the window, for the last save.
pub struct Keeper {
    folder: Option<Folder>,
    shared: Arc<Shared>,
    wanted: Mutex<Wanted>,
    /// Held while writing.
    written: Mutex<Wanted>,
}

impl Keeper {
    fn write(&self) -> Result<(), String> {
        let mut written = lock(&self.written);
        let wanted = lock(&self.wanted).clone();
        let folder = self.folder.as_ref().ok_or("this system names no folder for a program's data")?;
        if let Some((_, staging)) = wanted.scene.as_ref().filter(|_| wanted.scene != written.scene) {
            let (mut scene, name) = self
                .shared
                .recall(|history| (scene_of(history, Some(staging)), history.scene().0.name.clone()));
            // The autosave's own name says nothing.
            scene.credits.name = Some(name.replace(char::is_control, " "));
            folder.write_scene(&scene)?;
            written.scene = wanted.scene;
        }
        if let Some(settings) = wanted.settings.as_ref().filter(|_| wanted.settings != written.settings) {
            folder.write_settings(settings)?;
            written.settings = wanted.settings;
        }
        Ok(())
    }

    /// The last save. There is no window left to tell of a failure.
    pub fn finish(&self) {
        self.shared.stop();
        self.shared.stay();
        if let Err(error) = self.write() {
            error!("the scene was not kept: {error}");
        }
    }
}

#[derive(Resource)]
pub struct Store {
    pub keeper: Arc<Keeper>,
    pub settings: Settings,
    pub earlier: Vec<Earlier>,
    /// When to write what has changed.
    pub due: Option<Instant>,
    job: Option<Job<Result<(), String>>>,
    /// A failure is told once, and again only after a success.
    is_failing: bool,
}

impl Store {
    pub fn new(folder: Option<Folder>, settings: Settings, grid: &Grid) -> Self {
        let earlier = folder.as_ref().map(Folder::earlier).unwrap_or_default();
        let keeper = Keeper { folder, shared: grid.shared().clone(), wanted: default(), written: default() };
        Self { keeper: Arc::new(keeper), settings, earlier, due: None, job: None, is_failing: false }
    }

    /// Whether anything is still to be written.
    pub fn is_busy(&self) -> bool {
        self.due.is_some() || self.job.is_some()
    }

    /// Looks again for the scenes of other windows.
    pub fn look_for_earlier(&mut self) {
        self.earlier = self.keeper.folder.as_ref().map(Folder::earlier).unwrap_or_default();
    }

    pub fn remember(&mut self, path: &std::path::Path) {
        if self.earlier.iter().all(|earlier| earlier.path != path) {
            self.settings.remember(std::path::absolute(path).unwrap_or(path.to_owned()));
        }
    }
}

fn keep(
    (grid, viewer, look, playback, recipe): (Res<Grid>, Res<Viewer>, Res<Look>, Res<Playback>, Res<Recipe>),
    window: Option<Single<&Window>>,
    (mut store, mut notices): (ResMut<Store>, ResMut<Notices>),
) {
    let store = &mut *store;
    store.settings.set_look(&look);
    store.settings.density = recipe.density.share();
    if let Some(window) = window.filter(|window| !look.full_screen && window.height() > 1.0) {
        store.settings.window = [window.width() as u32, window.height() as u32];
    }
    let wanted = Wanted {
        scene: Some((grid.revision, staging(&viewer, &look, &playback))),
        settings: Some(store.settings.clone()),
    };
    if std::mem::replace(&mut *lock(&store.keeper.wanted), wanted.clone()) != wanted {
        store.due.get_or_insert_with(|| Instant::now() + DELAY);
    }

    if let Some(outcome) = store.job.as_mut().and_then(Job::poll) {
        if let (Err(error), false) = (&outcome, store.is_failing) {
            notices.post(Tone::Error, format!("Your work is not being kept: {error}"));
        }
        (store.job, store.is_failing) = (None, outcome.is_err());
    }
    if store.job.is_none() && store.due.take_if(|due| *due <= Instant::now()).is_some() {
        let keeper = store.keeper.clone();
        store.job = Some(Job::spawn(move |_| keeper.write()));
    }
}
