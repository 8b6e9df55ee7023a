//! Keeps the document and the preferences on disk, so that nothing is lost however the window ends.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Session;
use super::document::view_for_autosave;
use super::event::SessionEvent;
use super::preferences::Preferences;
use super::runner::{ReplacedScene, Runner, lock};
use super::storage::{DataFolder, EarlierScene, HistoryEncoder, HistoryUpdate, StorageError};
use crate::disk::{self, WriteState};
use crate::formats::SceneView;
use crate::job::Job;
use crate::life::{Metadata, RevisionId};

/// An edit is saved after so long. Not every way for a program to end leaves it time for a last save.
const EDIT_DELAY: Duration = Duration::from_millis(250);
/// Any other change waits this long, so that a run is not saved all the time.
const RUN_DELAY: Duration = Duration::from_secs(4);
/// The cells of a moving picture change all the time, and each save has to write the picture too.
const FEEDING_DELAY: Duration = Duration::from_secs(30);
/// A save that failed is tried again after so long.
const RETRY_DELAY: Duration = Duration::from_secs(20);
/// A save that seems to have taken longer was held up, by a hidden tab or a sleeping machine.
const MAX_COUNTED_DURATION: Duration = Duration::from_secs(10);

/// What is to be on the disk.
#[derive(Clone, PartialEq)]
struct Wanted {
    /// Stands for the cells and the document.
    change_count: u64,
    view: SceneView,
    preferences: Preferences,
}

/// What is on the disk.
#[derive(Default)]
struct Written {
    scene: Option<(u64, SceneView)>,
    preferences: Option<Preferences>,
    history: Option<WrittenHistory>,
    /// The scene that the autosave holds.
    scene_id: Option<RevisionId>,
    encoder: HistoryEncoder,
}

#[derive(Clone, Copy)]
struct WrittenHistory {
    version: u64,
    /// The session's, when the file was written.
    change_count: u64,
    has_timeline: bool,
}

/// How much of a scene is on the disk after a save.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Saved {
    Whole,
    /// The scene holds work, and there is room only for its present cells.
    WithoutPast,
}

/// Whether the last change of the cells or the document is on the disk. Running is no change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveState {
    Saved,
    Pending,
    Failing,
}

/// Writes what is wanted, from any thread. It can outlive the window, for the last save.
pub struct SceneWriter {
    folder: Option<DataFolder>,
    runner: Arc<Runner>,
    wanted: Mutex<Option<Wanted>>,
    /// Held while writing.
    written: Mutex<Written>,
}

/// Decides when to save. Dropping it saves once more.
pub struct Autosaver {
    writer: Arc<SceneWriter>,
    /// By the session's clock.
    due: Option<Duration>,
    saving: Option<Job<SaveReport>>,
    /// What the last save took.
    last_duration: Duration,
    /// The history's version when it was last looked at.
    version: u64,
    /// The history's version when the last save that worked began.
    saved_version: Option<u64>,
    /// That of the last save which is known to be kept. A browser says so only some time after the save.
    stored_version: Option<u64>,
    /// The browser has refused a save, and taken none since.
    is_refused: bool,
    /// A failure is told once, and again only after a success.
    is_failing: bool,
    last_saved: Saved,
}

struct SaveReport {
    outcome: Result<Saved, StorageError>,
    duration: Duration,
    version: u64,
}

impl SceneWriter {
    fn folder(&self) -> Result<&DataFolder, StorageError> {
        self.folder.as_ref().ok_or(StorageError::NoFolder)
    }

    fn write(&self) -> Result<Saved, StorageError> {
        let mut written = lock(&self.written);
        let Some(wanted) = lock(&self.wanted).clone() else { return Ok(Saved::Whole) };
        let folder = self.folder().inspect_err(|_| lock(&self.runner.replaced).clear())?;
        // The preferences do not wait for a scene that cannot be written.
        let saved = self.write_scene(folder, &wanted, &mut written);
        if written.preferences.as_ref() != Some(&wanted.preferences) {
            folder.write_preferences(&wanted.preferences)?;
            written.preferences = Some(wanted.preferences);
        }
        saved
    }

    fn write_scene(
        &self,
        folder: &DataFolder,
        wanted: &Wanted,
        written: &mut Written,
    ) -> Result<Saved, StorageError> {
        let key = (wanted.change_count, wanted.view.clone());
        let present = self.runner.read_history(|history| {
            let is_history_new = written.history.is_none_or(|written| written.version != history.version())
                || written.scene_id != Some(history.scene());
            if written.scene.as_ref() == Some(&key) && !is_history_new {
                return None;
            }
            let document = history.document();
            let metadata = Metadata { name: Some(document.title()), ..(*document.metadata).clone() };
            let view = view_for_autosave(history, wanted.view.clone());
            let record = is_history_new.then(|| history.record());
            Some((history.universe().snapshot(metadata), view, record, history.scene(), history.version()))
        });
        // The scenes before it go first. If one cannot be kept, the present one's undo steps still lead to it.
        let replaced = self.keep_replaced_scenes(folder, written);
        let Some((pattern, view, record, scene_id, version)) = present else {
            return replaced.map(|()| Saved::Whole);
        };

        let holds_work = view.edited;
        let encoded = record.map(|record| written.encoder.encode(record)).transpose()?;
        let update =
            encoded.as_ref().map_or(HistoryUpdate::Unchanged, |encoded| HistoryUpdate::New(&encoded.json));
        let has_history = folder.write_autosave(pattern, view, update)?;
        written.scene = Some(key);
        written.scene_id = Some(scene_id);
        if !has_history {
            written.history = None;
        } else if let Some(encoded) = encoded {
            let change_count = wanted.change_count;
            written.history =
                Some(WrittenHistory { version, change_count, has_timeline: encoded.has_timeline });
        }
        let has_past = written.history.is_some_and(|history| history.has_timeline);
        replaced?;
        Ok(if holds_work && !has_past { Saved::WithoutPast } else { Saved::Whole })
    }

    fn keep_replaced_scenes(&self, folder: &DataFolder, written: &mut Written) -> Result<(), StorageError> {
        loop {
            let Some(scene) = lock(&self.runner.replaced).pop_front() else { return Ok(()) };
            // A soup or a pattern that a link replaced before its first save has hardly been seen.
            let is_saved = written.scene_id == Some(scene.id);
            if !scene.view.edited && !is_saved && scene.record.present.document.placement().is_none() {
                continue;
            }
            let Err(error) = keep_scene(folder, &scene, &mut written.encoder) else { continue };
            if !crate::IN_BROWSER {
                lock(&self.runner.replaced).push_front(scene);
                return Err(error);
            }
            // In a page the scene is past a limit, so trying again would not help. Its last save can be moved.
            if !is_saved {
                return Err(error);
            }
            folder.move_autosave_to_earlier()?;
            written.scene_id = None;
            written.history = None;
        }
    }

    /// Saves at once, and says whether that worked.
    pub fn save_now(&self) -> bool {
        self.write().inspect_err(|error| log::error!("the scene was not kept: {error}")).is_ok()
    }

    /// Stops the run, and saves for the last time.
    pub fn finish(&self) {
        self.runner.stop();
        self.runner.cancel_seek();
        let mut written = lock(&self.written);
        // The population graph, and how far the timeline has been run, change without a new version.
        let change_count = lock(&self.wanted).as_ref().map(|wanted| wanted.change_count);
        if written.history.map(|history| history.change_count) != change_count || self.runner.has_changed() {
            written.history = None;
        }
        drop(written);
        self.save_now();
    }

    /// Saves after a panic, and says where. The cells may be amiss, so the save before is kept too.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page ends with its first panic"))]
    pub fn rescue(&self) -> Result<PathBuf, StorageError> {
        self.runner.stop();
        self.runner.cancel_seek();
        let save = std::panic::AssertUnwindSafe(|| {
            let folder = self.folder()?;
            folder.move_autosave_to_earlier()?;
            lock(&self.written).history = None;
            self.write()?;
            folder.autosave_path().ok_or(StorageError::NothingToSave)
        });
        std::panic::catch_unwind(save).unwrap_or(Err(StorageError::FaultInCells))
    }
}

fn keep_scene(
    folder: &DataFolder,
    scene: &ReplacedScene,
    encoder: &mut HistoryEncoder,
) -> Result<(), StorageError> {
    let document = &scene.record.present.document;
    let metadata = Metadata { name: Some(document.title()), ..(*document.metadata).clone() };
    let encoded = encoder.encode(scene.record.clone())?;
    folder.write_earlier_scene(scene.universe.snapshot(metadata), scene.view.clone(), &encoded.json)
}

impl Autosaver {
    /// `is_restored` says that the session's scene is the one in the autosave.
    pub(super) fn new(folder: Option<DataFolder>, session: &Session, is_restored: bool) -> Self {
        let written = Written { scene_id: is_restored.then_some(session.status.scene), ..Written::default() };
        let writer = SceneWriter {
            folder,
            runner: session.runner.clone(),
            wanted: Mutex::default(),
            written: Mutex::new(written),
        };
        Self {
            writer: Arc::new(writer),
            due: None,
            saving: None,
            last_duration: Duration::ZERO,
            version: session.status.version,
            saved_version: is_restored.then_some(session.status.version),
            stored_version: is_restored.then_some(session.status.version),
            is_refused: false,
            is_failing: false,
            last_saved: Saved::Whole,
        }
    }

    pub fn writer(&self) -> &Arc<SceneWriter> {
        &self.writer
    }

    /// Takes note of what has changed, and starts a save when that is due.
    pub fn update(&mut self, session: &mut Session, preferences: &Preferences) {
        self.update_with(session, preferences, disk::write_state());
    }

    pub(super) fn update_with(
        &mut self,
        session: &mut Session,
        preferences: &Preferences,
        writes: WriteState,
    ) {
        let now = session.now();
        self.schedule(session, preferences, now);
        let finished = self.saving.as_mut().and_then(Job::poll);
        if let Some(SaveReport { outcome, duration, version }) = finished {
            if outcome.is_ok() {
                self.saved_version = Some(version);
            }
            self.last_duration = duration.min(MAX_COUNTED_DURATION);
            self.saving = None;
            self.report(outcome, session);
        }
        self.follow_writes(writes, session);
        if self.saving.is_none() && self.due.is_some_and(|due| due <= now) {
            self.due = None;
            let writer = self.writer.clone();
            let clock = session.clock.clone();
            let version = session.status.version;
            self.saving = Some(Job::spawn(move |_| {
                let outcome = writer.write();
                SaveReport { outcome, duration: clock.now() - now, version }
            }));
        }
    }

    fn schedule(&mut self, session: &Session, preferences: &Preferences, now: Duration) {
        let wanted = Wanted {
            change_count: session.change_count,
            view: session.scene_view(preferences),
            preferences: preferences.clone(),
        };
        let before = lock(&self.writer.wanted).replace(wanted.clone());
        // A large scene spends at most a third of its time being saved while it is edited, and a tenth while it runs.
        if self.version != session.status.version && !self.is_failing {
            self.save_by(now + EDIT_DELAY.max(2 * self.last_duration));
        } else if before.is_none_or(|before| before != wanted) {
            let rest = if session.playback.playing { 9 * self.last_duration } else { Duration::ZERO };
            let delay = if session.is_being_fed() { FEEDING_DELAY } else { RUN_DELAY };
            self.save_by(now + delay.max(rest));
        }
        self.version = session.status.version;
    }

    fn save_by(&mut self, time: Duration) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    fn report(&mut self, outcome: Result<Saved, StorageError>, session: &mut Session) {
        match outcome {
            Ok(saved) => {
                if saved == Saved::WithoutPast && self.last_saved == Saved::Whole {
                    let text =
                        "This scene's past is too large to be saved. Only its present cells will come back";
                    session.events.push(SessionEvent::warning(text));
                }
                self.last_saved = saved;
                self.is_failing = false;
            }
            Err(error) => {
                self.tell_failure(error, session);
                self.is_failing = true;
                self.save_by(session.now() + RETRY_DELAY);
            }
        }
    }

    fn follow_writes(&mut self, writes: WriteState, session: &mut Session) {
        match writes {
            WriteState::Done => {
                self.stored_version = self.saved_version;
                self.is_refused = false;
            }
            WriteState::UnderWay => {}
            WriteState::Failed(_) if self.is_refused => {}
            WriteState::Failed(error) => {
                let is_full = error.kind() == io::ErrorKind::StorageFull;
                let folder = self.writer.folder.as_ref().filter(|_| is_full);
                // The browser tries again after any change, so nothing need be said yet.
                let has_made_room = folder.is_some_and(DataFolder::forget_spare_scenes);
                if !has_made_room {
                    self.tell_failure(error, session);
                    self.is_refused = true;
                }
            }
        }
    }

    fn tell_failure(&self, cause: impl Display, session: &mut Session) {
        if !self.is_failing && !self.is_refused {
            session.events.push(SessionEvent::error(format!("Your work is not being kept: {cause}")));
        }
    }

    /// Saves what is waiting with the next update, as the user turns to something else.
    pub fn hurry(&mut self) {
        self.due = self.due.map(|_| Duration::ZERO);
    }

    /// When the next save is to begin, by the session's clock.
    pub fn due(&self) -> Option<Duration> {
        self.due
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    pub fn state(&self, session: &Session) -> SaveState {
        if self.is_failing || self.is_refused {
            SaveState::Failing
        } else if self.stored_version == Some(session.status.version) {
            SaveState::Saved
        } else {
            SaveState::Pending
        }
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        self.writer.folder.as_ref().map(|folder| folder.path().to_owned())
    }

    /// The saved scenes that are worth offering, the newest first.
    pub fn earlier_scenes(&self) -> Vec<EarlierScene> {
        self.writer.folder.as_ref().map(DataFolder::listed_scenes).unwrap_or_default()
    }

    /// Deletes those of some earlier scenes that no window has open.
    pub fn forget(&self, scenes: &[EarlierScene], session: &mut Session) {
        if let Some(folder) = &self.writer.folder {
            folder.forget_with_copies(scenes);
        }
        session.kept_timelines.clear();
    }

    pub fn rename(&self, scene: &EarlierScene, name: &str) -> Result<(), StorageError> {
        self.writer.folder()?.rename(scene, name)
    }
}

/// On macOS, Cmd+Q ends the process as soon as the window's resources have been dropped, without any message.
impl Drop for Autosaver {
    fn drop(&mut self) {
        // After a panic it is for `SceneWriter::rescue` to save, which also keeps the save before.
        if !std::thread::panicking() {
            self.writer.finish();
        }
    }
}
