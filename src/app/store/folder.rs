//! The data folder: the autosave, earlier scenes and the settings, and which of them this window may write.
//!
//! ```text
//! autosave.rle or .mc   the scene of the window that holds the lock
//! earlier/              scenes that were put aside, and those of other windows
//! damaged/              files that could not be read
//! settings.json
//! ```

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::settings::{Settings, Unusable};
use crate::formats::{self, DRAFT_PREFIX, Draft, Output, Reading, Staging};
use crate::job::Progress;
use crate::life::{Cells, Pattern, Resources};

const AUTOSAVE: &str = "autosave";
const SETTINGS: &str = "settings.json";
const EXTENSIONS: [&str; 2] = ["rle", "mc"];
/// So many earlier scenes are kept: of those that can be made again, and of those that hold work.
const MOST_EARLIER: [usize; 2] = [10, 100];
/// A quadtree of more blocks than this is saved as it is.
const LISTED_BLOCKS: u128 = 1 << 12;
/// A draft as old as this was left by a window that was killed.
const STALE: Duration = Duration::from_secs(3600);

pub struct Folder {
    path: PathBuf,
    /// Where this window's scene goes, but for the extension.
    scene: PathBuf,
    may_write_settings: bool,
    /// Held for as long as the window is open. The system lets go of it however that ends.
    _lock: Option<File>,
}

/// What the folder held.
#[derive(Default)]
pub struct Found {
    pub settings: Settings,
    pub scene: Option<Reading>,
    pub warnings: Vec<String>,
}

/// A scene that was put aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Earlier {
    pub path: PathBuf,
    pub name: String,
    pub saved: SystemTime,
    is_edited: bool,
    is_later: bool,
}

fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    // Whoever reads the whole file finds the failure.
    let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut head));
    head
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|facts| facts.modified()).ok()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
}

/// Takes the lock if it can. A window that has just been closed or killed may need a moment to let go.
fn is_held_elsewhere(lock: &File) -> bool {
    (0..20).all(|_| {
        let is_held = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if is_held {
            std::thread::sleep(Duration::from_millis(40));
        }
        is_held
    })
}

/// A name that no other file has had.
fn fresh_name() -> String {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    format!("{}-{}", now.as_micros(), std::process::id())
}

impl Folder {
    /// Takes the folder over. The last scene is read if it is to be restored, and otherwise put aside.
    pub fn open(path: PathBuf, restore: bool, resources: Resources) -> (Self, Found) {
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join("lock"))).ok();
        let is_second = lock.as_ref().is_some_and(is_held_elsewhere);
        let mut folder = Self { scene: path.join(AUTOSAVE), path, may_write_settings: true, _lock: lock };
        let mut found = Found::default();
        folder.read_settings(&mut found);
        if is_second || !folder.clear_autosave(restore, resources, &mut found) {
            folder.keep_apart();
        }
        let drafts =
            entries(&folder.path).chain(entries(&folder.path.join("earlier"))).filter(|path| is_draft(path));
        let stale = drafts.filter(|path| {
            modified(path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age > STALE)
        });
        let earlier = folder.earlier();
        let oldest = [false, true].into_iter().flat_map(|edited| {
            let alike = earlier.iter().filter(move |scene| scene.is_edited == edited && !scene.is_later);
            alike.skip(MOST_EARLIER[usize::from(edited)]).map(|scene| scene.path.clone())
        });
        // What cannot be removed only takes room.
        stale
            .chain(oldest.filter(|path| path.parent() != Some(&folder.path)))
            .for_each(|path| drop(fs::remove_file(path)));
        (folder, found)
    }

    /// Leaves the autosave alone from now on, and saves this window's scene among the earlier ones.
    pub fn keep_apart(&mut self) {
        self.scene = self.path.join("earlier").join(fresh_name());
    }

    fn read_settings(&mut self, found: &mut Found) {
        let path = self.path.join(SETTINGS);
        let read = match fs::read(&path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return;
            }
            read => read
                .map_err(|error| Unusable::Damaged(error.to_string()))
                .and_then(|file| Settings::parse(&file)),
        };
        match read {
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
    fn clear_autosave(&self, restore: bool, resources: Resources, found: &mut Found) -> bool {
        let mut files = Vec::from_iter(
            EXTENSIONS.map(|end| self.scene.with_extension(end)).into_iter().filter(|path| path.exists()),
        );
        if files.iter().any(|path| Staging::is_from_later_version(&head_of(path))) {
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
            match read_autosave(path, resources) {
                Ok(reading) => found.scene.replace(reading).is_none(),
                Err(cause) => self.set_aside(path, "The last scene", &cause, found),
            }
        })
    }

    fn move_into(&self, folder: &str, path: &Path) -> io::Result<PathBuf> {
        let to =
            self.path.join(folder).join(fresh_name()).with_extension(path.extension().unwrap_or_default());
        fs::create_dir_all(self.path.join(folder)).and_then(|()| fs::rename(path, &to)).map(|()| to)
    }

    /// Says whether the file is out of harm's way.
    fn set_aside(&self, path: &Path, what: &str, cause: &str, found: &mut Found) -> bool {
        let moved = self.move_into("damaged", path);
        let place = moved.as_deref().unwrap_or(path).display();
        found.warnings.push(format!("{what} could not be read ({cause}). The file is kept as {place}"));
        moved.is_ok()
    }

    /// Every scene but this window's own, the newest first.
    pub fn earlier(&self) -> Vec<Earlier> {
        let all = entries(&self.path.join("earlier"))
            .chain(EXTENSIONS.map(|end| self.path.join(AUTOSAVE).with_extension(end)));
        let describe = |path: PathBuf| {
            let head = head_of(&path);
            let (is_edited, is_later) = (Staging::is_edited(&head), Staging::is_from_later_version(&head));
            let name = String::from_utf8_lossy(&head)
                .lines()
                .find_map(|line| line.strip_prefix("#N "))
                .unwrap_or("Untitled")
                .to_owned();
            Some(Earlier { saved: modified(&path)?, path, name, is_edited, is_later })
        };
        let mut scenes = Vec::from_iter(
            all.filter(|path| !is_draft(path) && path.with_extension("") != self.scene).filter_map(describe),
        );
        scenes.sort_by_key(|scene| Reverse(scene.saved));
        scenes
    }

    /// Makes way for another scene, if the one that is saved holds work.
    pub fn put_edited_scene_aside(&self) -> Result<(), String> {
        let mut edited = EXTENSIONS
            .map(|end| self.scene.with_extension(end))
            .into_iter()
            .filter(|path| Staging::is_edited(&head_of(path)));
        edited.try_for_each(|path| {
            self.move_into("earlier", &path)
                .map(drop)
                .map_err(|cause| format!("{} cannot be moved: {cause}", path.display()))
        })
    }

    pub fn write_scene(&self, scene: &Pattern) -> Result<(), String> {
        let is_vast = scene.cells.quadtree().is_some_and(|tree| tree.blocks() > LISTED_BLOCKS);
        let [new, old] =
            [is_vast, !is_vast].map(|vast| self.scene.with_extension(EXTENSIONS[usize::from(vast)]));
        Output::new(&new)
            .and_then(|output| output.save(scene, &Progress::default()))
            .map_err(|error| error.to_string())?;
        // Mostly there is none. If it stays, the next start takes the newer.
        let _ = fs::remove_file(old);
        Ok(())
    }

    pub fn write_settings(&self, settings: &Settings) -> Result<(), String> {
        let path = self.path.join(SETTINGS);
        let write = || {
            let draft = Draft::new(&path)?;
            draft.file().write_all(&serde_json::to_vec_pretty(settings)?)?;
            draft.finish()
        };
        if self.may_write_settings { write() } else { Ok(()) }
            .map_err(|cause: io::Error| format!("{} cannot be written: {cause}", path.display()))
    }
}

/// A pattern file may lack much, but an autosave that does is damaged.
fn read_autosave(path: &Path, resources: Resources) -> Result<Reading, String> {
    let file = fs::read(path).map_err(|error| error.to_string())?;
    let reading =
        formats::read(&file[..], resources, &Progress::default()).map_err(|error| error.to_string())?;
    let is_whole = if reading.pattern.cells.quadtree().is_some() {
        file.ends_with(b"\n")
    } else {
        file.trim_ascii_end().ends_with(b"!")
    };
    if is_whole { Ok(reading) } else { Err("it is cut short".to_owned()) }
}
