//! Brings back a scene of the data folder: its present cells, and what its history file adds to them.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use web_time::SystemTime;

use super::error::RestoreError;
use super::history_file::{self, DecodedHistory};
use crate::disk::{self, SlotLock};
use crate::formats::{self, ParsedPattern, SceneView};
use crate::job::Progress;
use crate::life::{Cells, Checkpoint, Limits};
use crate::seed::{SceneOptions, Soup, Source};
use crate::session::document::{Document, Origin};
use crate::session::event::LoadInfo;
use crate::session::loaded_scene::{LoadedScene, ReadyScene, SceneStart};

pub const HISTORY_FOLDER: &str = "history";
pub const DAMAGED_FOLDER: &str = "damaged";

pub fn history_path(data_folder: &Path, id: u64) -> PathBuf {
    data_folder.join(HISTORY_FOLDER).join(format!("{id}.json"))
}

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let (mut file, _) = disk::open(path)?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The beginning of a file. Whoever reads the whole of it finds any failure.
pub fn read_head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = disk::open(path).and_then(|(file, _)| file.take(1 << 16).read_to_end(&mut head));
    head
}

/// A path in a folder that no other file has had, without an extension.
pub fn fresh_path(folder: &Path) -> PathBuf {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    folder.join(format!("{}-{}", now.as_micros(), rand::random::<u16>()))
}

/// Moves a file into a folder under a fresh name, and returns its new path.
pub fn move_into(folder: &Path, path: &Path) -> io::Result<PathBuf> {
    let target = fresh_path(folder).with_extension(path.extension().unwrap_or_default());
    disk::rename(path, &target)?;
    Ok(target)
}

/// Moves a damaged file out of harm's way, adds the warning that says so, and says whether it could be moved.
pub fn set_aside(
    data_folder: &Path,
    path: &Path,
    what: &str,
    cause: impl Display,
    warnings: &mut Vec<String>,
) -> bool {
    let moved = move_into(&data_folder.join(DAMAGED_FOLDER), path);
    let place = moved.as_deref().unwrap_or(path).display();
    warnings.push(format!("{what} could not be read ({cause}). The file is kept as {place}"));
    moved.is_ok()
}

/// Whether a window may yet write over a scene: it is the autosave, or that of another window that is open.
pub fn is_in_use(data_folder: &Path, scene_file: &Path) -> bool {
    scene_file.parent() == Some(data_folder) || SlotLock::is_held(&scene_file.with_extension(""))
}

/// Reads a saved scene. If it has no history, the settings of the `previous` document carry over.
pub fn read_scene(
    path: &Path,
    data_folder: &Path,
    previous: Document,
    limits: Limits,
    progress: &Progress,
) -> Result<ReadyScene, RestoreError> {
    let parsed = read_present_cells(path, limits, progress)?;
    let soup = Soup::from_parsed(&parsed);
    let view = parsed.scene_view.clone().unwrap_or_default();
    let generation = parsed.pattern.generation;
    let mut loaded = LoadedScene::new(
        Source::Pattern(Box::new(parsed)),
        None,
        &SceneOptions::default(),
        limits,
        progress,
    )?;
    let warnings = &mut loaded.scene.warnings;
    let history = match view.history {
        Some(id) => read_history(data_folder, id, generation, limits, progress, warnings)?,
        None => None,
    };
    let start = match history {
        Some(DecodedHistory::Whole(record)) => SceneStart::Recorded(loaded.scene.universe, record),
        Some(DecodedHistory::DocumentOnly(mut document)) => {
            // The present cells become the scene's start, so they can be taken for a soup only if they have just run.
            if document.original_soup() != soup {
                document.origin = Origin::Pattern;
            }
            SceneStart::New(Checkpoint::new(loaded.scene.universe), document)
        }
        None => return Ok(without_history(loaded, soup, previous)),
    };
    let needs_fit = matches!(start.document().origin, Origin::Pattern);
    Ok(ReadyScene {
        start,
        info: LoadInfo { camera: view.camera, needs_fit, ..LoadInfo::default() },
        link_generation: None,
        view,
        is_kept_already: false,
        warnings: loaded.scene.warnings,
    })
}

/// A pattern file may lack much, but a saved scene that does is damaged.
pub fn read_present_cells(
    path: &Path,
    limits: Limits,
    progress: &Progress,
) -> Result<ParsedPattern, RestoreError> {
    let file = read_file(path)?;
    if SceneView::is_from_later_version(&file[..file.len().min(1 << 16)]) {
        return Err(RestoreError::LaterVersion);
    }
    let parsed = formats::read(&file[..], limits, progress)?;
    let is_rle_alone =
        parsed.pattern.cells.as_quadtree().is_none() && parsed.pattern.rule.file_text().is_none();
    let is_whole = if is_rle_alone { file.trim_ascii_end().ends_with(b"!") } else { file.ends_with(b"\n") };
    if is_whole { Ok(parsed) } else { Err(RestoreError::damaged("it is cut short")) }
}

/// `None`, with a warning, if the file is gone or damaged. The present cells are worth opening without it.
fn read_history(
    data_folder: &Path,
    id: u64,
    generation: u128,
    limits: Limits,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Option<DecodedHistory>, RestoreError> {
    let path = history_path(data_folder, id);
    if disk::modified(&path).is_none() {
        warnings.push("the scene's history is missing, so only its cells were opened".to_owned());
        return Ok(None);
    }
    let decoded = read_file(&path)
        .map_err(RestoreError::from)
        .and_then(|file| history_file::decode(&file, generation, limits, progress));
    match decoded {
        Ok(history) => Ok(Some(history)),
        Err(RestoreError::Damaged(cause)) => {
            set_aside(data_folder, &path, "The scene's history", cause, warnings);
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// The scene's line may say that its cells are a soup that has only run.
fn without_history(mut loaded: LoadedScene, soup: Option<Soup>, mut previous: Document) -> ReadyScene {
    if let Some(soup) = soup {
        previous.adopt_soup(soup, &loaded.scene.universe, true);
        loaded.origin = Origin::Soup(soup);
        loaded.scene.metadata.name = None;
    }
    loaded.prepare(previous)
}
