//! Keeps the scene and the settings on disk, so that nothing is lost however the window ends.

mod folder;
mod settings;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
pub use folder::{EarlierScene, Folder, Found};
pub use settings::Settings;
use web_time::Instant;

use super::Stage;
use super::appearance::Appearance;
use super::camera::ViewCamera;
use super::notices::{Notices, Severity};
use super::playback::Playback;
use super::runner::{History, Runner, lock};
use super::scenes::Recipe;
use super::simulation::Simulation;
use crate::formats::{SceneView, SoupSpec};
use crate::job::Job;
use crate::life::Pattern;
use crate::seed::Soup;

/// A change waits this long for the next, so that a run is not saved all the time.
const DELAY: Duration = Duration::from_secs(4);

/// A save that failed is tried again after so long.
const RETRY: Duration = Duration::from_secs(20);

const NO_FOLDER: &str = "this system names no folder for a program's data";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, keep.in_set(Stage::Paint))
        // On macOS, quitting may never return to the caller.
        .add_systems(Last, (|store: Res<Store>| store.keeper.finish()).run_if(on_message::<AppExit>));
}

/// How the scene is shown now.
pub fn scene_view(
    grid: &Simulation,
    viewer: &ViewCamera,
    look: &Appearance,
    playback: &Playback,
) -> SceneView {
    SceneView {
        camera: viewer.camera(),
        theme: Some(look.theme.name.to_owned()),
        speed: Some(playback.speed.per_second()),
        paused: Some(!playback.playing),
        edited: grid.title.edited || !grid.timeline.marks.is_empty(),
        soup: None,
        history: None,
    }
}

/// The present scene as a file holds it.
pub fn scene_of(history: &History, scene_view: Option<&SceneView>) -> Pattern {
    let metadata = history.scene().0.metadata.clone();
    history
        .universe()
        .snapshot(scene_view.into_iter().fold(metadata, |metadata, scene_view| scene_view.add_to(metadata)))
}

/// The soup that the present cells come from, if they have only run since.
pub fn recipe_of(history: &History) -> Option<Soup> {
    let (title, scene) = history.scene();
    title.recipe.filter(|_| history.revision() == scene)
}

/// What is to be on the disk: the scene by its revision, and the settings.
#[derive(Clone, Default, PartialEq)]
struct Wanted {
    scene: Option<(u64, SceneView)>,
    settings: Option<Settings>,
}

/// Writes what is wanted. It outlives the window, for the last save.
pub struct Autosaver {
    folder: Option<Folder>,
    shared: Arc<Runner>,
    wanted: Mutex<Wanted>,
    /// Held while writing.
    written: Mutex<Wanted>,
    /// The scene in the autosave.
    on_disk: Mutex<u64>,
}

impl Autosaver {
    pub fn write(&self) -> Result<(), String> {
        let mut written = lock(&self.written);
        let wanted = lock(&self.wanted).clone();
        let folder = self.folder.as_ref().ok_or(NO_FOLDER)?;
        if let Some((_, scene_view)) = wanted.scene.as_ref().filter(|_| wanted.scene != written.scene) {
            let (mut scene, title, id) = self.shared.read_history(|history| {
                let scene_view =
                    SceneView { soup: recipe_of(history).map(SoupSpec::from), ..scene_view.clone() };
                (scene_of(history, Some(&scene_view)), history.scene().0.clone(), history.scene().1)
            });
            if *lock(&self.on_disk) != id {
                folder.put_scene_aside(title.is_linked)?;
                *lock(&self.on_disk) = id;
            }
            // The autosave's own name says nothing.
            scene.metadata.name = Some(title.plain_name());
            folder.write_scene(&scene)?;
            written.scene = wanted.scene;
        }
        if let Some(settings) = wanted.settings.as_ref().filter(|_| wanted.settings != written.settings) {
            folder.write_settings(settings)?;
            written.settings = wanted.settings;
        }
        Ok(())
    }

    /// Saves and ends the program when it is told to from outside, even while the window sleeps.
    #[cfg(unix)]
    pub fn finish_on_signal(self: Arc<Self>) {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                self.finish();
                std::process::exit(128 + signal);
            }
        });
    }

    /// Saves after a panic, and says where. The cells may be amiss, so the save before is kept too.
    #[cfg(not(target_family = "wasm"))]
    pub fn rescue(&self) -> String {
        self.shared.stop();
        self.shared.cancel_seek();
        let save = std::panic::AssertUnwindSafe(|| {
            let folder = self.folder.as_ref().ok_or(NO_FOLDER)?;
            folder.put_scene_aside(true)?;
            lock(&self.written).scene = None;
            self.write().and_then(|()| Ok(folder.saved_scene().ok_or("there was none yet")?))
        });
        match std::panic::catch_unwind(save).unwrap_or(Err("the fault is in the cells".to_owned())) {
            Ok(path) => {
                format!("your scene is saved as {}, and comes back at the next start", path.display())
            }
            Err(cause) => {
                format!("the scene was not saved ({cause}). The last autosave is listed under File")
            }
        }
    }

    /// The last save. There is no window left to tell of a failure.
    pub fn finish(&self) {
        self.shared.stop();
        self.shared.cancel_seek();
        if let Err(error) = self.write() {
            log::error!("the scene was not kept: {error}");
        }
    }
}

#[derive(Resource)]
pub struct Store {
    pub keeper: Arc<Autosaver>,
    pub settings: Settings,
    pub earlier: Vec<EarlierScene>,
    /// When to write what has changed.
    pub due: Option<Instant>,
    job: Option<(Instant, Job<Result<(), String>>)>,
    /// What the last save took.
    took: Duration,
    /// A failure is told once, and again only after a success.
    is_failing: bool,
}

impl Store {
    pub fn new(folder: Option<Folder>, settings: Settings, grid: &Simulation) -> Self {
        let earlier = folder.as_ref().map(Folder::earlier).unwrap_or_default();
        let keeper = Autosaver {
            folder,
            shared: grid.runner().clone(),
            wanted: default(),
            written: default(),
            on_disk: grid.status.scene.into(),
        };
        Self {
            keeper: Arc::new(keeper),
            settings,
            earlier,
            due: None,
            job: None,
            took: Duration::ZERO,
            is_failing: false,
        }
    }

    /// Whether anything is still to be written.
    pub fn is_busy(&self) -> bool {
        self.due.is_some() || self.job.is_some()
    }

    #[cfg(test)]
    pub fn is_writing(&self) -> bool {
        self.job.is_some()
    }

    /// Looks again for the scenes of other windows.
    pub fn look_for_earlier(&mut self) {
        self.earlier = self.keeper.folder.as_ref().map(Folder::earlier).unwrap_or_default();
    }

    /// Removes those that are listed.
    pub fn forget_earlier(&mut self) {
        let listed = std::mem::take(&mut self.earlier);
        if let Some(folder) = &self.keeper.folder {
            folder.forget(listed);
        }
        self.look_for_earlier();
    }

    pub fn remember(&mut self, path: &std::path::Path) {
        if self.earlier.iter().all(|earlier| earlier.path != path) {
            self.settings.remember(std::path::absolute(path).unwrap_or(path.to_owned()));
        }
    }
}

fn keep(
    (grid, recipe): (Res<Simulation>, Res<Recipe>),
    (viewer, look, playback): (Res<ViewCamera>, Res<Appearance>, Res<Playback>),
    window: Option<Single<&Window>>,
    (mut store, mut notices): (ResMut<Store>, ResMut<Notices>),
) {
    let store = &mut *store;
    store.settings.set_look(&look);
    store.settings.density = recipe.density.fraction();
    if let Some(window) = window.filter(|window| !look.full_screen && window.height() > 1.0) {
        store.settings.window = [window.width() as u32, window.height() as u32];
    }
    let wanted = Wanted {
        scene: Some((grid.change_count, scene_view(&grid, &viewer, &look, &playback))),
        settings: Some(store.settings.clone()),
    };
    if std::mem::replace(&mut *lock(&store.keeper.wanted), wanted.clone()) != wanted {
        // A large scene that is running spends no more than a tenth of its time being saved.
        let due = Instant::now() + if playback.playing { DELAY.max(9 * store.took) } else { DELAY };
        store.due = Some(store.due.map_or(due, |before| before.min(due)));
    }

    if let Some((began, outcome)) = store.job.as_mut().and_then(|(began, job)| Some((*began, job.poll()?))) {
        if let (Err(error), false) = (&outcome, store.is_failing) {
            notices.post(Severity::Error, format!("Your work is not being kept: {error}"));
        }
        (store.job, store.took, store.is_failing) = (None, began.elapsed(), outcome.is_err());
        store.due = store.due.or(store.is_failing.then(|| Instant::now() + RETRY));
    }
    if store.job.is_none() && store.due.take_if(|due| *due <= Instant::now()).is_some() {
        let keeper = store.keeper.clone();
        store.job = Some((Instant::now(), Job::spawn(move |_| keeper.write())));
    }
}
