//! How a scene is shown. It is one comment line of a pattern file, so that any program still opens the cells:
//!
//! ```text
//! #C vivarium-scene 1 {"camera":{"cell":[3,-7],"within":[0.5,0.0],"zoom":6.0},"theme":"ember","speed":30.0,"paused":true,"edited":true}
//! ```

use serde::{Deserialize, Serialize};

use crate::life::Metadata;

const PREFIX: &str = "vivarium-scene ";
const VERSION: u64 = 1;

/// The middle of the view, and its scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCamera {
    /// The cell in the middle.
    pub cell: [i64; 2],
    /// The place within that cell, from 0 to 1.
    pub within: [f32; 2],
    /// Points a cell.
    pub zoom: f64,
}

/// A soup's recipe, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct SoupSpec {
    pub seed: u64,
    /// In 65,536ths.
    pub density: u32,
    pub size: [u32; 2],
    pub symmetry: String,
}

/// What a scene holds beside its pattern. All of it is plain data, and may be missing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SceneView {
    /// `None` to fit everything.
    pub camera: Option<SavedCamera>,
    /// A theme's name.
    pub theme: Option<String>,
    /// Generations a second.
    pub speed: Option<f64>,
    /// Whether it stood still.
    pub paused: Option<bool>,
    /// Someone has worked on it, so it cannot simply be made again.
    pub edited: bool,
    /// The soup that has only run since generation 0. Only a link or the autosave is believed in this: any other file
    /// may have been changed by a program that kept the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soup: Option<SoupSpec>,
    /// In the data folder, the number of the file that holds the scene's document and history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<u64>,
}

fn version_and_fields(comment: &str) -> Option<(u64, &str)> {
    let rest = comment.strip_prefix(PREFIX)?;
    let (version, fields) = rest.split_once(' ').unwrap_or((rest, ""));
    Some((version.parse().ok()?, fields))
}

impl SceneView {
    /// The metadata with this as their first comment.
    pub fn add_to(&self, mut metadata: Metadata) -> Metadata {
        let fields = serde_json::to_string(self).expect("plain data");
        metadata.comments.insert(0, format!("{PREFIX}{VERSION} {fields}"));
        metadata
    }

    /// Takes the line out of the comments. One that cannot be used gives a warning.
    pub(super) fn extract_from(metadata: &mut Metadata) -> Result<Option<Self>, String> {
        let Some(at) = metadata.comments.iter().position(|comment| version_and_fields(comment).is_some())
        else {
            return Ok(None);
        };
        let cause = match version_and_fields(&metadata.comments.remove(at)) {
            Some((..=VERSION, fields)) => match serde_json::from_str(fields) {
                Ok(scene_view) => return Ok(Some(scene_view)),
                Err(_) => "is damaged",
            },
            _ => "is from a later version of Vivarium",
        };
        Err(format!("the scene's line for camera, theme and speed {cause}, so only its cells were opened"))
    }

    /// The line in the head of a file, if there is one that can be read.
    pub fn from_head(head: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(head);
        let (_, fields) = text.lines().find_map(|line| version_and_fields(line.strip_prefix("#C ")?))?;
        serde_json::from_str(fields).ok()
    }

    /// Whether the head of a file says that a later version wrote it, whether or not the rest can be read.
    pub fn is_from_later_version(head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        text.lines()
            .filter_map(|line| version_and_fields(line.strip_prefix("#C ")?))
            .any(|(version, _)| version > VERSION)
    }
}
