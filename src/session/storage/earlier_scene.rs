//! What is known of a saved scene without opening it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use web_time::SystemTime;

use super::history_file::later_changes;
use super::scene_file::{history_path, read_file, read_head, read_present_cells};
use crate::disk::{self, modified};
use crate::formats::SceneView;
use crate::job::Progress;
use crate::life::{Limits, Pattern};
use crate::session::document::UNTITLED;
use crate::session::event::AnyError;

/// So many bytes of a scene's cells tell nearly all scenes apart.
const HASHED_BYTES: usize = 4096;

/// A saved scene that is not this window's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EarlierScene {
    pub path: PathBuf,
    pub name: String,
    pub saved: SystemTime,
    /// Another window is working on it, or it is to come back at the next start.
    pub is_in_use: bool,
    /// Someone has worked on it, or given it a name.
    pub(super) holds_work: bool,
    /// It is a random soup that has only run.
    pub(super) is_untouched_soup: bool,
    pub(super) is_from_later_version: bool,
    pub(super) history: Option<u64>,
    cells_hash: u64,
}

/// The file beside a scene that holds the name which the user has given it.
pub(super) fn name_path(scene_file: &Path) -> PathBuf {
    scene_file.with_extension("name")
}

pub fn given_name(scene_file: &Path) -> Option<String> {
    String::from_utf8(read_file(&name_path(scene_file)).ok()?).ok()
}

/// A scene's file without its comments: the position, generation, rule, grid and cells.
fn without_comments(file: &[u8]) -> impl Iterator<Item = u8> {
    let lines = file.split_inclusive(|&byte| byte == b'\n');
    lines
        .filter(|line| ![b"#C ", b"#N ", b"#O "].iter().any(|start| line.starts_with(*start)))
        .flatten()
        .copied()
}

impl EarlierScene {
    /// `None` if there is no such file.
    pub(super) fn from_file(path: PathBuf, is_in_use: bool) -> Option<Self> {
        let head = read_head(&path);
        let view = SceneView::from_head(&head).unwrap_or_default();
        let text = String::from_utf8_lossy(&head);
        let own_name = text.lines().find_map(|line| line.strip_prefix("#N ")).unwrap_or(UNTITLED);
        let given_name = given_name(&path);
        let mut hasher = DefaultHasher::new();
        Vec::from_iter(without_comments(&head).take(HASHED_BYTES)).hash(&mut hasher);
        Some(Self {
            name: given_name.clone().unwrap_or_else(|| own_name.to_owned()),
            saved: modified(&path)?,
            is_in_use,
            holds_work: view.edited || given_name.is_some(),
            is_untouched_soup: view.soup.is_some() && !view.edited,
            is_from_later_version: SceneView::is_from_later_version(&head),
            history: view.history,
            cells_hash: hasher.finish(),
            path,
        })
    }

    pub fn can_be_forgotten(&self) -> bool {
        !self.is_in_use && !self.is_from_later_version
    }

    /// Whether the two have the same name, the same cells at the same generation, and the same changes on their way.
    pub(super) fn is_copy_of(&self, other: &Self, data_folder: &Path) -> bool {
        let changes = |scene: &Self| match scene.history {
            Some(id) => later_changes(&read_file(&history_path(data_folder, id)).ok()?),
            None => Some(Vec::new()),
        };
        let has_same_changes = || changes(self).is_some_and(|own| Some(own) == changes(other));
        let has_same_cells = || match (read_file(&self.path), read_file(&other.path)) {
            (Ok(own), Ok(others)) => without_comments(&own).eq(without_comments(&others)),
            _ => false,
        };
        self.cells_hash == other.cells_hash
            && self.name == other.name
            && self.holds_work == other.holds_work
            && has_same_cells()
            && has_same_changes()
    }

    /// A page has only the beginning of most large scenes at hand. This comes before a job that reads one.
    pub fn fetch(&self) {
        disk::fetch_scene(&self.path);
    }

    /// Its cells as they were saved.
    pub fn read_pattern(&self, limits: Limits, progress: &Progress) -> Result<Pattern, AnyError> {
        Ok(read_present_cells(&self.path, limits, progress)?.pattern)
    }
}
