//! The data folder: the autosave, earlier scenes and the settings, and which of them this window may write.
//!
//! ```text
//! autosave.rle or .mc   the present cells of the first window that is open
//! earlier/              scenes that were replaced, and those of other windows; beside one, its name if it was given one
//! history/              for each of those, the document, timeline and undo steps
//! damaged/              files that could not be read
//! settings.json
//! ```
//!
//! A scene names its history file, which is written first and never changed. However a save is cut off, the two agree.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::earlier_scene::{EarlierScene, name_path};
use super::error::{RestoreError, StorageError};
use super::scene_file::{
    DAMAGED_FOLDER, HISTORY_FOLDER, fresh_path, history_path, is_in_use, move_into, read_file, read_head,
    read_scene, set_aside,
};
use crate::disk::{self, AtomicFile, FolderLock, SlotLock, TEMP_PREFIX, entries, modified};
use crate::formats::{self, SaveTarget, SceneView};
use crate::job::Progress;
use crate::life::{Limits, Pattern};
use crate::session::document::Document;
use crate::session::loaded_scene::ReadyScene;
use crate::session::preferences::{Preferences, SettingsError};

const AUTOSAVE: &str = "autosave";
const EARLIER_FOLDER: &str = "earlier";
const RLE: &str = "rle";
const MACROCELL: &str = "mc";
/// So many earlier scenes are kept of those that hold work, and so many of those that can be made again.
const MAX_EDITED_SCENES: usize = 100;
const MAX_UNEDITED_SCENES: usize = 10;
/// An unfinished file, or a history of no scene, that is as old as this was left by a window that was killed.
const STALE_AGE: Duration = Duration::from_secs(3600);

pub struct DataFolder {
    path: PathBuf,
    /// Where this window's scene goes, but for the extension.
    slot: PathBuf,
    may_write_settings: bool,
    /// Held by the first window, for as long as it is open.
    first_window_lock: Option<FolderLock>,
    /// Held by a window that saves among the earlier scenes, so that no other deletes its scene.
    slot_lock: Option<SlotLock>,
}

/// The history file that goes with a save.
#[derive(Clone, Copy)]
pub enum HistoryUpdate<'a> {
    Unchanged,
    New(&'a [u8]),
}

/// The files that there are for a path without an extension, the newest first. There are two if a window was
/// killed just as it changed the format.
fn scene_files(slot: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = [RLE, MACROCELL].map(|extension| slot.with_extension(extension)).into();
    files.retain(|path| modified(path).is_some());
    files.sort_by_key(|path| Reverse(modified(path)));
    files
}

fn history_of(scene_file: &Path) -> Option<u64> {
    SceneView::from_head(&read_head(scene_file))?.history
}

fn is_unfinished(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMP_PREFIX))
}

fn is_stale(path: &Path) -> bool {
    modified(path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > STALE_AGE)
}

/// What cannot be removed only takes room.
fn discard(path: &Path) {
    let _ = disk::remove(path);
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    let write = || {
        let file = AtomicFile::new(path)?;
        file.file().write_all(bytes)?;
        file.finish()
    };
    write().map_err(|cause: io::Error| StorageError::Write { path: path.to_owned(), cause })
}

impl DataFolder {
    /// Takes the folder over, or if another window has done so, a place among its earlier scenes.
    pub fn open(path: PathBuf) -> Self {
        let mut folder = Self {
            slot: path.join(AUTOSAVE),
            may_write_settings: true,
            first_window_lock: FolderLock::try_acquire(&path),
            slot_lock: None,
            path,
        };
        if folder.first_window_lock.is_none() {
            folder.save_among_earlier_scenes();
        }
        folder
    }

    /// Goes on in a place among the earlier scenes, as a second tab does when it is reloaded. The autosave is left
    /// alone even if no window has it.
    pub fn resume(path: PathBuf, slot: PathBuf) -> Self {
        Self {
            path,
            slot_lock: Some(SlotLock::acquire(&slot)),
            slot,
            may_write_settings: true,
            first_window_lock: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the autosave alone from now on.
    pub fn save_among_earlier_scenes(&mut self) {
        self.slot = fresh_path(&self.path.join(EARLIER_FOLDER));
        self.slot_lock = Some(SlotLock::acquire(&self.slot));
    }

    /// `None` if there are none, or none that can be used.
    pub fn read_preferences(&mut self, warnings: &mut Vec<String>) -> Option<Preferences> {
        let path = self.path.join(Preferences::FILE_NAME);
        modified(&path)?;
        let parsed = read_file(&path).map_err(RestoreError::from).and_then(|file| {
            Preferences::from_json(&file).map_err(|error| match error {
                SettingsError::LaterVersion => RestoreError::LaterVersion,
                _ => RestoreError::damaged(error),
            })
        });
        match parsed {
            Ok(preferences) => return Some(preferences),
            Err(RestoreError::Damaged(cause)) => {
                self.may_write_settings = set_aside(&self.path, &path, "The settings", cause, warnings);
            }
            Err(error) => {
                self.may_write_settings = false;
                warnings.push(format!("the settings file is neither used nor changed: {error}"));
            }
        }
        None
    }

    /// Whether the settings say nothing of the speed, as those do that were saved beside an autosave without a history.
    pub fn settings_lack_speed(&self) -> bool {
        !read_file(&self.path.join(Preferences::FILE_NAME))
            .is_ok_and(|file| Preferences::json_has_speed(&file))
    }

    /// Makes way for this window's scene. The last one is read if there is a document to `restore` it over, and
    /// otherwise put among the earlier scenes. One that is sound but cannot be opened stays where it is.
    pub fn take_autosave(
        &mut self,
        mut restore: Option<Document>,
        limits: Limits,
        warnings: &mut Vec<String>,
    ) -> Option<ReadyScene> {
        let mut restored = None;
        for path in scene_files(&self.slot) {
            let outcome = match &restore {
                _ if SceneView::is_from_later_version(&read_head(&path)) => Err(RestoreError::LaterVersion),
                Some(previous) => {
                    read_scene(&path, &self.path, previous.clone(), limits, &Progress::default()).map(Some)
                }
                None => move_into(&self.path.join(EARLIER_FOLDER), &path)
                    .map(|_| None)
                    .map_err(|cause| RestoreError::Unavailable(cause.into())),
            };
            match outcome {
                Ok(Some(scene)) => {
                    restored = Some(scene);
                    restore = None;
                }
                Ok(None) => {}
                Err(RestoreError::Damaged(cause)) => {
                    let is_out_of_the_way = set_aside(&self.path, &path, "The last scene", cause, warnings);
                    if !is_out_of_the_way {
                        self.save_among_earlier_scenes();
                        break;
                    }
                    // Its history may be sound, and hold every edit.
                    for history in self.unused_histories() {
                        let _ = move_into(&self.path.join(DAMAGED_FOLDER), &history);
                    }
                }
                Err(error) => {
                    warnings.push(format!(
                        "the last scene is left alone, since {error}. This one goes to Earlier scenes"
                    ));
                    self.save_among_earlier_scenes();
                    break;
                }
            }
        }
        restored
    }

    /// Removes what killed windows have left, and the oldest earlier scenes.
    pub fn tidy(&self) {
        let folders = [self.path.clone(), self.path.join(EARLIER_FOLDER), self.path.join(HISTORY_FOLDER)];
        let unfinished = folders.iter().flat_map(|folder| entries(folder)).filter(|path| is_unfinished(path));
        for path in unfinished.chain(self.unused_histories()).filter(|path| is_stale(path)) {
            discard(&path);
        }
        let mut scenes = self.earlier_scenes();
        scenes.retain(EarlierScene::can_be_forgotten);
        let (edited, unedited): (Vec<_>, Vec<_>) = scenes.into_iter().partition(|scene| scene.holds_work);
        let (soups, unedited): (Vec<_>, Vec<_>) =
            unedited.into_iter().partition(|scene| scene.is_untouched_soup);
        self.forget(soups.get(MAX_UNEDITED_SCENES..).unwrap_or_default());
        self.forget(edited.get(MAX_EDITED_SCENES..).unwrap_or_default());
        self.forget(unedited.get(MAX_UNEDITED_SCENES..).unwrap_or_default());
    }

    /// The history files that no scene names. There is no telling which a later version's scene names.
    fn unused_histories(&self) -> Vec<PathBuf> {
        let scenes = self.saved_scenes();
        if scenes.iter().any(|scene| scene.is_from_later_version) {
            return Vec::new();
        }
        let used: HashSet<PathBuf> =
            scenes.iter().filter_map(|scene| Some(history_path(&self.path, scene.history?))).collect();
        let mut files = entries(&self.path.join(HISTORY_FOLDER));
        files.retain(|path| !used.contains(path) && !is_unfinished(path));
        files
    }

    fn saved_scenes(&self) -> Vec<EarlierScene> {
        let is_scene = |path: &PathBuf| {
            !is_unfinished(path) && path.extension().is_some_and(|end| end == RLE || end == MACROCELL)
        };
        let earlier = entries(&self.path.join(EARLIER_FOLDER)).into_iter().filter(is_scene);
        earlier.chain(scene_files(&self.path.join(AUTOSAVE))).filter_map(|path| self.describe(path)).collect()
    }

    fn describe(&self, path: PathBuf) -> Option<EarlierScene> {
        let is_in_use = path.with_extension("") == self.slot || is_in_use(&self.path, &path);
        EarlierScene::from_file(path, is_in_use)
    }

    /// Every saved scene but this window's own, the newest first.
    fn earlier_scenes(&self) -> Vec<EarlierScene> {
        let mut scenes = self.saved_scenes();
        scenes.retain(|scene| scene.path.with_extension("") != self.slot);
        scenes.sort_by_key(|scene| Reverse(scene.saved));
        scenes
    }

    /// The earlier scenes that are worth offering: no untouched soups, and of copies only the newest.
    pub fn listed_scenes(&self) -> Vec<EarlierScene> {
        let mut listed: Vec<EarlierScene> = Vec::new();
        for scene in self.earlier_scenes() {
            if !scene.is_untouched_soup && !listed.iter().any(|newer| scene.is_copy_of(newer, &self.path)) {
                listed.push(scene);
            }
        }
        listed
    }

    /// The earlier scenes that one of the list stands for, itself too.
    fn copies_of(&self, scenes: &[EarlierScene]) -> Vec<EarlierScene> {
        let mut copies = self.earlier_scenes();
        copies.retain(|copy| {
            scenes.iter().any(|scene| copy.path == scene.path || copy.is_copy_of(scene, &self.path))
        });
        copies
    }

    pub fn forget_with_copies(&self, scenes: &[EarlierScene]) {
        self.forget(&self.copies_of(scenes));
    }

    pub fn rename(&self, scene: &EarlierScene, name: &str) -> Result<(), StorageError> {
        for copy in self.copies_of(std::slice::from_ref(scene)).iter().filter(|copy| copy.can_be_forgotten())
        {
            write_file(&name_path(&copy.path), name.as_bytes())?;
        }
        Ok(())
    }

    /// Deletes those of some scenes that can be forgotten, as things stand now.
    fn forget(&self, scenes: &[EarlierScene]) {
        let scenes = scenes.iter().filter_map(|scene| self.describe(scene.path.clone()));
        for scene in scenes.filter(EarlierScene::can_be_forgotten) {
            let Ok(()) = disk::remove(&scene.path) else { continue };
            discard(&name_path(&scene.path));
            if let Some(id) = scene.history {
                discard(&history_path(&self.path, id));
            }
        }
    }

    pub fn move_autosave_to_earlier(&self) -> Result<(), StorageError> {
        for path in scene_files(&self.slot) {
            move_into(&self.path.join(EARLIER_FOLDER), &path)
                .map_err(|cause| StorageError::Move { path, cause })?;
        }
        Ok(())
    }

    /// This window's scene, if it has been saved.
    pub fn autosave_path(&self) -> Option<PathBuf> {
        scene_files(&self.slot).into_iter().next()
    }

    /// Saves this window's scene, and says whether it has its history.
    pub fn write_autosave(
        &self,
        cells: Pattern,
        view: SceneView,
        history: HistoryUpdate,
    ) -> Result<bool, StorageError> {
        self.write_scene(&self.slot, &cells, &view, history)
    }

    pub fn write_earlier_scene(
        &self,
        cells: Pattern,
        view: SceneView,
        history: &[u8],
    ) -> Result<(), StorageError> {
        let slot = fresh_path(&self.path.join(EARLIER_FOLDER));
        self.write_scene(&slot, &cells, &view, HistoryUpdate::New(history)).map(drop)
    }

    /// Makes room by deleting the scenes that can be made again: soups, and the others but for the newest. Says
    /// whether there were any.
    pub fn forget_spare_scenes(&self) -> bool {
        let is_spare =
            |index: usize, scene: &EarlierScene| !scene.holds_work && (scene.is_untouched_soup || index > 0);
        let scenes = self.earlier_scenes().into_iter().enumerate();
        let mut spare: Vec<_> =
            scenes.filter_map(|(index, scene)| is_spare(index, &scene).then_some(scene)).collect();
        spare.retain(EarlierScene::can_be_forgotten);
        self.forget(&spare);
        !spare.is_empty()
    }

    fn write_scene(
        &self,
        slot: &Path,
        cells: &Pattern,
        view: &SceneView,
        history: HistoryUpdate,
    ) -> Result<bool, StorageError> {
        let old_files = scene_files(slot);
        let old_id = old_files.first().and_then(|path| history_of(path));
        let id = match history {
            HistoryUpdate::Unchanged => {
                old_id.filter(|&id| modified(&history_path(&self.path, id)).is_some())
            }
            HistoryUpdate::New(json) => {
                // Small enough for any reader of JSON.
                let id = rand::random_range(0..1 << 53);
                write_file(&history_path(&self.path, id), json)?;
                Some(id)
            }
        };
        let path = slot.with_extension(if formats::is_vast(&cells.cells) { MACROCELL } else { RLE });
        let metadata = SceneView { history: id, ..view.clone() }.add_to(cells.metadata.clone());
        let scene = Pattern { metadata, ..cells.with_cells(&cells.cells) };
        let outcome = SaveTarget::new(&path).and_then(|target| target.save(&scene, &Progress::default()));
        let unused_id = if outcome.is_ok() { old_id } else { id };
        if let Some(unused) = unused_id.filter(|_| id != old_id) {
            discard(&history_path(&self.path, unused));
        }
        outcome?;
        for old in old_files.iter().filter(|&old| *old != path) {
            discard(old);
        }
        Ok(id.is_some())
    }

    pub fn write_preferences(&self, preferences: &Preferences) -> Result<(), StorageError> {
        if !self.may_write_settings {
            return Ok(());
        }
        let json = preferences.to_json().map_err(io::Error::from)?;
        write_file(&self.path.join(Preferences::FILE_NAME), &json)
    }
}
