//! A session's first state: what the command line asks, and otherwise what was left last time.

use std::path::PathBuf;
use std::sync::Arc;

use super::Session;
use super::autosave::Autosaver;
use super::clock::Clock;
use super::document::{Document, History, LookChange, LookOverride, Origin, SceneIdentity, SoupSettings};
use super::event::{LoadInfo, SessionEvent};
use super::loaded_scene::{LoadedScene, ReadyScene, SceneStart};
use super::picture::{PictureSettings, SourceImage};
use super::preferences::Preferences;
use super::request::Request;
use super::speed::Speed;
use super::storage::DataFolder;
use crate::disk;
use crate::formats::RuleFinder;
use crate::life::{Topology, UndoGroup};
use crate::paint::{CellShape, Glow, Theme};
use crate::seed::{SAMPLE_PICTURES, SceneOptions, Soup};

/// What the command line asks of the window.
pub struct Launch {
    pub scene: LoadedScene,
    /// The options that the scene was made with.
    pub options: SceneOptions,
    /// No scene was asked for, so the last one comes back if there is one.
    pub restore: bool,
    /// Make the soup again, as large as the canvas, once that is known.
    pub fill_canvas: bool,
    /// These become the user's own.
    pub speed: Option<Speed>,
    pub theme: Option<Theme>,
    pub cell_shape: Option<CellShape>,
    pub glow: Option<Glow>,
    pub picture_colours: bool,
    pub paused: bool,
    /// The cap on history.
    pub history_bytes: u64,
    /// Further folders of `.rule` files.
    pub rule_folders: Vec<PathBuf>,
}

/// A session with all that goes with it.
pub struct Launched {
    pub session: Session,
    pub preferences: Preferences,
    pub autosaver: Autosaver,
    /// The soup is to be made again as large as the canvas. In this group, that leaves nothing to undo.
    pub fill_canvas: Option<UndoGroup>,
}

/// The group of the first scene, which no later change has.
const FIRST_GROUP: UndoGroup = Some(0);

impl Launch {
    /// Takes over the data folder. `seed` decides all that the session leaves to chance.
    pub fn start(self, data_folder: Option<PathBuf>, clock: Clock, seed: u64) -> Launched {
        let folder = data_folder.map(|path| match disk::resumed_slot() {
            Some(slot) => DataFolder::resume(path, slot),
            None => DataFolder::open(path),
        });
        self.start_in(folder, clock, seed)
    }

    pub(super) fn start_in(self, mut folder: Option<DataFolder>, clock: Clock, seed: u64) -> Launched {
        let mut warnings = Vec::new();
        let saved = folder.as_mut().and_then(|folder| folder.read_preferences(&mut warnings));
        let mut preferences = saved.unwrap_or_default();
        preferences.theme = self.theme.unwrap_or(preferences.theme);
        preferences.theme.shape = self.cell_shape.unwrap_or(preferences.theme.shape);
        preferences.glow = self.glow.unwrap_or(preferences.glow);
        preferences.picture_colours |= self.picture_colours;

        let limits = self.scene.scene.universe.limits();
        let first = self.first_document(&preferences);
        let restored = folder.as_mut().and_then(|folder| {
            let last = folder.take_autosave(self.restore.then(|| first.clone()), limits, &mut warnings);
            folder.tidy();
            last
        });
        let is_restored = restored.is_some();
        let mut scene = restored.unwrap_or_else(|| self.scene.prepare(first));
        let has_document = is_restored && scene.view.history.is_some();
        if is_restored && !has_document && folder.as_ref().is_some_and(DataFolder::settings_lack_speed) {
            // Such an autosave shows the user's own look, and is the only place where their speed was kept.
            preferences.speed = scene.view.speed.map_or(preferences.speed, Speed::nearest);
        } else if !has_document {
            scene.start.document_mut().look.override_with(&scene.view, &preferences);
        }

        // What is asked for now counts for more than what a scene remembers.
        let look = &mut scene.start.document_mut().look;
        if self.theme.is_some() {
            look.theme = None;
        }
        if let Some(shape) = self.cell_shape {
            look.apply(LookChange::CellShape(shape));
        }
        if let Some(speed) = self.speed {
            preferences.speed = speed;
            look.speed = None;
            scene.info.has_speed = true;
        }
        scene.view.paused = Some(self.paused || scene.view.paused == Some(true));
        scene.warnings.extend(warnings);

        let saved_steps = match &scene.start {
            SceneStart::Recorded(_, record) => record.undo.len() + record.redo.len(),
            SceneStart::New(..) => 0,
        };
        let mut session = Session::from_first_scene(scene, self.history_bytes, clock, seed);
        session.own_rule_folder = folder.as_ref().map(|folder| RuleFinder::own_folder(folder.path()));
        session.rules = RuleFinder::new(&self.rule_folders, session.own_rule_folder.clone());
        let is_trimmed = session.runner.read_history(History::step_count) < saved_steps;
        if let Some(folder) = folder.as_mut().filter(|_| is_trimmed) {
            folder.save_among_earlier_scenes();
            session.events.push(SessionEvent::warning(
                "the last scene's history is past the cap that --history gave at the start, so its autosave is left alone. This copy goes to Earlier scenes",
            ));
        }
        if self.theme.is_some() {
            session.request(Request::FollowTheme);
        }
        let autosaver = Autosaver::new(folder, &session, is_restored);
        let fill_canvas = (self.fill_canvas && !is_restored).then_some(FIRST_GROUP);
        Launched { session, preferences, autosaver, fill_canvas }
    }

    /// The settings that the first scene's document begins with.
    fn first_document(&self, preferences: &Preferences) -> Document {
        let options = &self.options;
        let scene = &self.scene.scene;
        let image = match &self.scene.image {
            Some((image, _)) => image.clone(),
            None => SourceImage::from_sample(&SAMPLE_PICTURES[0]),
        };
        let soup = SoupSettings {
            seed: scene.seed.or(options.seed).unwrap_or_else(Soup::random_seed),
            density: if self.restore { preferences.density } else { options.density },
            patch: options.patch,
            symmetry: options.symmetry,
        };
        Document {
            identity: SceneIdentity::default(),
            name: String::new(),
            file: None,
            metadata: Arc::default(),
            origin: Origin::Blank,
            edited: false,
            selection: None,
            soup,
            picture: PictureSettings::new(image, options, preferences.theme.is_light()),
            size: scene
                .universe
                .topology()
                .map(Topology::size)
                .or(options.size)
                .unwrap_or(Soup::DEFAULT_SIZE),
            look: LookOverride::default(),
            frame_tint: None,
        }
    }
}

impl Session {
    fn from_first_scene(scene: ReadyScene, history_bytes: u64, clock: Clock, seed: u64) -> Self {
        let history = match scene.start {
            SceneStart::New(checkpoint, document) => {
                History::new(checkpoint, document, FIRST_GROUP, history_bytes)
            }
            SceneStart::Recorded(universe, record) => History::from_record(record, universe, history_bytes),
        };
        let mut session = Self::new(history, clock, seed);
        session.events.extend(scene.warnings.into_iter().map(SessionEvent::warning));
        let runner = session.runner.clone();
        runner.read_history(|history| {
            session.set_up_scene(
                history,
                LoadInfo { is_new_picture: false, ..scene.info },
                &scene.view,
                scene.link_generation,
            )
        });
        session
    }
}
