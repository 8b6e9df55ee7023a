//! The actions that carry a value.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::life::{Edges, Metadata, RulePreset, RuleSpec, Size};
use crate::paint::{Glow, Theme};
use crate::seed::{Crop, Density, Fit, LibraryPattern, Method, SamplePicture, Symmetry};
use crate::session::Speed;

#[derive(Message, Clone, Debug, PartialEq)]
pub enum ValueAction {
    Speed(Speed),
    GoTo(u128),
    Density(Density),
    /// Makes the soup of this seed.
    Seed(u64),
    Patch(Option<Size>),
    Symmetry(Symmetry),
    Edges(Edges),
    Size(Size),
    Rule(RuleSpec),
    /// A rule of the gallery, with the soup that suits it.
    NamedRule(&'static RulePreset),
    LibraryPattern(&'static LibraryPattern),
    Method(Method),
    Threshold(u8),
    Crop(Crop),
    Text(String),
    /// How many are sent at a time.
    Gliders(u32),
    /// `None` gives the grid the picture's own size.
    Fit(Option<Fit>),
    Sample(&'static SamplePicture),
    Theme(Theme),
    Glow(Glow),
    /// An index into the brush sizes.
    Brush(usize),
    /// The state that is drawn.
    DrawingState(u8),
    /// The scene's name, author, comments and labels.
    Describe(Metadata),
    SprayDensity(Density),
    Mirror(Mirror),
    Stamp(&'static LibraryPattern),
    PasteChoice(PasteChoice),
    /// One of the patterns of a text, by its index, or none of them.
    ChoosePattern(Option<usize>),
    /// Goes to a step of the lesson, by its index, or ends the lesson.
    LessonStep(Option<usize>),
    /// Text to take as if it were on the clipboard.
    Paste(String),
    /// The same, but a pattern opens as a new scene.
    OpenText(String),
    OnSettling(OnSettling),
    /// To an object of the analysis, by its index in the list.
    FlyTo(usize),
    /// To an object of this apgcode, in the generation in which the run has settled.
    FlyToKind(String),
    /// Opens the first soup in which the search found this apgcode.
    OpenFind(String),
    /// Opens a soup of the search, by its number.
    OpenSearchedSoup(u64),
    /// Opens a run of the experiment, by its index.
    OpenRun(usize),
    /// Asks where a comparison's video is to go.
    BrowseForComparison,
    SaveComparison(PathBuf),
    Open(PathBuf),
    OpenPicture(PathBuf),
    /// A scene of the data folder, with its document and timeline.
    OpenEarlier(PathBuf),
    RenameEarlier(PathBuf, String),
    /// Deletes these scenes of the data folder.
    ForgetEarlier(Vec<PathBuf>),
    Save(PathBuf),
    SaveSelection(PathBuf),
    SaveTable(TableKind, PathBuf),
    /// Asks where a table is to go.
    BrowseForTable(TableKind),
    /// Asks where an export is to go, beginning with this path.
    BrowseForExport(PathBuf),
    ExportTo(PathBuf),
    LinkBase(String),
    CancelTask(TaskId),
}

/// Tells one background task from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(pub u64);

/// Where else a stroke is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mirror {
    #[default]
    None,
    Horizontal,
    Vertical,
    Both,
}

impl Mirror {
    /// Whether it mirrors left to right, and top to bottom.
    pub fn axes(self) -> [bool; 2] {
        [matches!(self, Self::Horizontal | Self::Both), matches!(self, Self::Vertical | Self::Both)]
    }
}

/// What is to become of a pattern that does not suit the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasteChoice {
    KeepRule,
    SwitchRule,
    Open,
    Cancel,
}

/// What happens when a run settles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnSettling {
    #[default]
    Nothing,
    Pause,
    NewSoup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Census,
    Plots,
    Experiment,
}
