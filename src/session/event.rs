//! What a session has to tell whoever shows it.

use std::error::Error;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::{PostPattern, SavedCamera};
use crate::job::Progress;
use crate::life::{Clip, Pattern};

/// Any error that is only shown.
pub type AnyError = Box<dyn Error + Send + Sync>;

#[derive(Debug)]
pub enum SessionEvent {
    Notice(Severity, String),
    /// Another scene is in place: a new one, or one that undo or redo has brought back.
    SceneLoaded(LoadInfo),
    /// The same scene is on a grid of another size.
    GridResized,
    /// A pattern from the clipboard, to be put down by hand.
    Pasted(Arc<Pattern>),
    /// A text holds several patterns, and nothing happens until one is chosen.
    SeveralPatterns(PatternOffer),
    /// Cells for the clipboard.
    Copied {
        rle: String,
        population: u128,
    },
    /// The selection's cells, to show while they are dragged.
    SelectionLifted(Clip),
}

/// The patterns of a text that was opened or pasted.
#[derive(Debug, Default)]
pub struct PatternOffer {
    pub patterns: Vec<PostPattern>,
    /// The chosen one is to be put down by hand, not opened.
    pub is_pasted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// What comes with a scene and matters only as it arrives.
#[derive(Clone, Debug, Default)]
pub struct LoadInfo {
    /// The file that it was opened from.
    pub file: Option<PathBuf>,
    /// The view that it was saved with.
    pub camera: Option<SavedCamera>,
    /// It was saved with a speed, or the command line gave one. That goes before a script's.
    pub has_speed: bool,
    /// Without a view of its own, it should be fitted to the canvas.
    pub needs_fit: bool,
    /// It has no cells, and is there to be drawn on.
    pub is_empty: bool,
    /// It is made of a picture or of words that were not the document's before.
    pub is_new_picture: bool,
}

/// Long work, as it is shown to someone who may cancel it.
#[derive(Debug)]
pub struct Activity {
    pub label: &'static str,
    pub progress: Progress,
}

impl Activity {
    pub fn new(label: &'static str, progress: &Progress) -> Arc<Self> {
        Arc::new(Self { label, progress: progress.clone() })
    }
}

impl SessionEvent {
    pub(super) fn info(text: impl Display) -> Self {
        Self::Notice(Severity::Info, text.to_string())
    }

    pub(super) fn warning(text: impl Display) -> Self {
        Self::Notice(Severity::Warning, text.to_string())
    }

    pub(super) fn error(text: impl Display) -> Self {
        Self::Notice(Severity::Error, text.to_string())
    }
}
