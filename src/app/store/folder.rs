//! The data folder: the autosave, earlier scenes and the settings, and which of them this window may write.
//!
//! ```text
//! autosave.rle or .mc   the scene of the window that holds the lock
//! earlier/              scenes that were put aside, and those of other windows
//! damaged/              files that could not be read
//! settings.json
//! ```

use std::cmp::Reverse;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::SystemTime;

use super::settings::{Settings, Unusable};
use crate::disk::{self, AtomicFile, FolderLock, TEMP_PREFIX, entries, modified};
use crate::formats::{self, ParsedPattern, SaveError, SaveTarget, SceneView};
use crate::job::Progress;
use crate::life::{Cells, Limits, Pattern};

const AUTOSAVE: &str = "autosave";
const EXTENSIONS: [&str; 2] = ["rle", "mc"];
/// So many earlier scenes are kept: of those that can be made again, and of those that hold work.
const MOST_EARLIER: [usize; 2] = [10, 100];
/// A draft as old as this was left by a window that was killed.
const STALE: Duration = Duration::from_secs(3600);

pub struct Folder {
    path: PathBuf,
    /// Where this window's scene goes, but for the extension.
    scene: PathBuf,
    may_write_settings: bool,
    /// Held for as long as the window is open.
    _claim: Option<FolderLock>,
}

/// What the folder held.
#[derive(Default)]
pub struct Found {
    pub settings: Settings,
    pub scene: Option<ParsedPattern>,
    pub warnings: Vec<String>,
}

/// A scene that was put aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EarlierScene {
    pub path: PathBuf,
    pub name: String,
    pub saved: SystemTime,
    is_edited: bool,
    is_later: bool,
}

fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    // Whoever reads the whole file finds the failure.
    let _ = disk::open(path).and_then(|(file, _)| file.take(1 << 16).read_to_end(&mut head));
    head
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    disk::open(path)?.0.read_to_end(&mut bytes).map(|_| bytes)
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMP_PREFIX))
}

/// A name that no other file has had.
fn fresh_name() -> String {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    format!("{}-{}", now.as_micros(), rand::random::<u16>())
}

impl Folder {
    /// Takes the folder over. The last scene is read if it is to be restored, and otherwise put aside.
    pub fn open(path: PathBuf, restore: bool, limits: Limits) -> (Self, Found) {
        let claim = FolderLock::try_acquire(&path);
        let is_second = claim.is_none();
        let mut folder = Self { scene: path.join(AUTOSAVE), path, may_write_settings: true, _claim: claim };
        let mut found = Found::default();
        folder.read_settings(&mut found);
        if is_second || !folder.clear_autosave(restore, limits, &mut found) {
            folder.keep_apart();
        }
        let drafts = entries(&folder.path)
            .into_iter()
            .chain(entries(&folder.path.join("earlier")))
            .filter(|path| is_draft(path));
        let stale = drafts.filter(|path| {
            modified(path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > STALE)
        });
        // What cannot be removed only takes room.
        stale.for_each(|path| drop(disk::remove(path)));
        for edited in [false, true] {
            let alike =
                folder.earlier().into_iter().filter(|scene| scene.is_edited == edited && !scene.is_later);
            folder.forget(alike.skip(MOST_EARLIER[usize::from(edited)]));
        }
        (folder, found)
    }

    /// Leaves the autosave alone from now on, and saves this window's scene among the earlier ones.
    pub fn keep_apart(&mut self) {
        self.scene = self.path.join("earlier").join(fresh_name());
    }

    fn read_settings(&mut self, found: &mut Found) {
        let path = self.path.join(Settings::FILE);
        let parsed = match read(&path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return;
            }
            file => file
                .map_err(|error| Unusable::Damaged(error.to_string()))
                .and_then(|file| Settings::parse(&file)),
        };
        match parsed {
            Ok(settings) => found.settings = settings,
            Err(Unusable::Later) => {
                self.may_write_settings = false;
                found.warnings.push(
                    "the settings are from a later version of Vivarium, so they are neither used nor changed"
                        .to_owned(),
                );
            }
            Err(Unusable::Damaged(cause)) => {
                self.may_write_settings = self.set_aside(&path, "The settings", &cause, found)
            }
        }
    }

    /// Says whether the autosave may now be written over.
    fn clear_autosave(&self, restore: bool, limits: Limits, found: &mut Found) -> bool {
        let mut files = Vec::from_iter(
            EXTENSIONS
                .map(|end| self.scene.with_extension(end))
                .into_iter()
                .filter(|path| modified(path).is_some()),
        );
        if files.iter().any(|path| SceneView::is_from_later_version(&head_of(path))) {
            let warning = "the last scene is from a later version of Vivarium, so it is left alone. This one is kept under File";
            found.warnings.push(warning.to_owned());
            return false;
        }
        // There are two if a window was killed just as it changed the format.
        files.sort_by_key(|path| Reverse(modified(path)));
        files.iter().all(|path| {
            if !restore || found.scene.is_some() {
                return self.move_into("earlier", path).is_ok();
            }
            match read_autosave(path, limits) {
                Ok(parsed) => found.scene.replace(parsed).is_none(),
                Err(cause) => self.set_aside(path, "The last scene", &cause, found),
            }
        })
    }

    fn move_into(&self, folder: &str, path: &Path) -> io::Result<PathBuf> {
        let to =
            self.path.join(folder).join(fresh_name()).with_extension(path.extension().unwrap_or_default());
        disk::rename(path, &to).map(|()| to)
    }

    /// Says whether the file is out of harm's way.
    fn set_aside(&self, path: &Path, what: &str, cause: &str, found: &mut Found) -> bool {
        let moved = self.move_into("damaged", path);
        let place = moved.as_deref().unwrap_or(path).display();
        found.warnings.push(format!("{what} could not be read ({cause}). The file is kept as {place}"));
        moved.is_ok()
    }

    /// Every scene but this window's own, the newest first.
    pub fn earlier(&self) -> Vec<EarlierScene> {
        let all = entries(&self.path.join("earlier"))
            .into_iter()
            .chain(EXTENSIONS.map(|end| self.path.join(AUTOSAVE).with_extension(end)));
        let describe = |path: PathBuf| {
            let head = head_of(&path);
            let (is_edited, is_later) = (
                SceneView::from_head(&head).is_some_and(|view| view.edited),
                SceneView::is_from_later_version(&head),
            );
            let name = String::from_utf8_lossy(&head)
                .lines()
                .find_map(|line| line.strip_prefix("#N "))
                .unwrap_or("Untitled")
                .to_owned();
            Some(EarlierScene { saved: modified(&path)?, path, name, is_edited, is_later })
        };
        let mut scenes = Vec::from_iter(
            all.filter(|path| !is_draft(path) && path.with_extension("") != self.scene).filter_map(describe),
        );
        scenes.sort_by_key(|scene| Reverse(scene.saved));
        scenes
    }

    /// Removes earlier scenes, but not the autosave of another window or those of a later version. Says how many.
    pub fn forget(&self, scenes: impl IntoIterator<Item = EarlierScene>) -> usize {
        let ours =
            scenes.into_iter().filter(|scene| !scene.is_later && scene.path.parent() != Some(&self.path));
        ours.filter(|scene| disk::remove(&scene.path).is_ok()).count()
    }

    /// Makes way for another scene, if the one that is saved holds work or is to be kept `anyway`.
    pub fn put_scene_aside(&self, anyway: bool) -> Result<(), String> {
        let mut kept = EXTENSIONS.map(|end| self.scene.with_extension(end)).into_iter().filter(|path| {
            anyway && modified(path).is_some()
                || SceneView::from_head(&head_of(path)).is_some_and(|view| view.edited)
        });
        kept.try_for_each(|path| {
            self.move_into("earlier", &path)
                .map(drop)
                .map_err(|cause| format!("{} cannot be moved: {cause}", path.display()))
        })
    }

    /// This window's scene, if it has been saved.
    #[cfg(not(target_family = "wasm"))]
    pub fn saved_scene(&self) -> Option<PathBuf> {
        EXTENSIONS.map(|end| self.scene.with_extension(end)).into_iter().find(|path| path.exists())
    }

    pub fn write_scene(&self, scene: &Pattern) -> Result<(), String> {
        let is_vast = formats::is_vast(&scene.cells);
        let [new, old] =
            [is_vast, !is_vast].map(|vast| self.scene.with_extension(EXTENSIONS[usize::from(vast)]));
        let save = || SaveTarget::new(&new).and_then(|output| output.save(scene, &Progress::default()));
        let mut outcome = save();
        // A browser's storage is small. Scenes that can be made again give way, but for the newest.
        if crate::IN_BROWSER
            && matches!(&outcome, Err(SaveError::Io { cause, .. }) if cause.kind() == io::ErrorKind::StorageFull)
        {
            let spare = self.earlier().into_iter().skip(1).filter(|scene| !scene.is_edited);
            if self.forget(spare) > 0 {
                outcome = save();
            }
        }
        outcome.map_err(|error| error.to_string())?;
        // Mostly there is none. If it stays, the next start takes the newer.
        let _ = disk::remove(old);
        Ok(())
    }

    pub fn write_settings(&self, settings: &Settings) -> Result<(), String> {
        let path = self.path.join(Settings::FILE);
        let write = || {
            let draft = AtomicFile::new(&path)?;
            draft.file().write_all(&serde_json::to_vec_pretty(settings)?)?;
            draft.finish()
        };
        if self.may_write_settings { write() } else { Ok(()) }
            .map_err(|cause: io::Error| format!("{} cannot be written: {cause}", path.display()))
    }
}

/// A pattern file may lack much, but an autosave that does is damaged.
fn read_autosave(path: &Path, limits: Limits) -> Result<ParsedPattern, String> {
    let file = read(path).map_err(|error| error.to_string())?;
    let parsed = formats::read(&file[..], limits, &Progress::default()).map_err(|error| error.to_string())?;
    let is_whole = if parsed.pattern.cells.as_quadtree().is_some() {
        file.ends_with(b"\n")
    } else {
        file.trim_ascii_end().ends_with(b"!")
    };
    if is_whole { Ok(parsed) } else { Err("it is cut short".to_owned()) }
}
