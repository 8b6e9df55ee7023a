//! What a path is asked for.

use std::path::{Path, PathBuf};

use crate::app::action::{TableKind, ValueAction};

const PICTURES: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "svg", "svgz", "apng", "mp4", "mov", "webm",
    "mkv", "avi",
];
const PATTERNS_AND_PICTURES: &[&str] = &[
    "rle", "mc", "gz", "cells", "lif", "life", "mcl", "txt", "png", "jpg", "jpeg", "gif", "webp", "bmp",
    "tif", "tiff", "svg", "svgz", "apng", "mp4", "mov", "webm", "mkv", "avi",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    /// For its pixels, even if it holds a scene.
    Picture,
    Save,
    SaveSelection,
    Table(TableKind),
    Export,
}

/// A kind of file that a dialog offers.
#[derive(Clone, Copy, Debug)]
pub struct FileFilter {
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
}

impl FilePurpose {
    pub fn is_opening(self) -> bool {
        matches!(self, Self::Open | Self::Picture)
    }

    /// Whether the file is written as soon as it has been chosen.
    pub fn is_saving(self) -> bool {
        matches!(self, Self::Save | Self::SaveSelection | Self::Table(_))
    }

    /// The usual one first.
    pub fn filters(self) -> &'static [FileFilter] {
        match self {
            Self::Open => &[FileFilter { name: "Patterns and pictures", extensions: PATTERNS_AND_PICTURES }],
            Self::Picture => &[FileFilter { name: "Pictures", extensions: PICTURES }],
            Self::Save | Self::SaveSelection => &[
                FileFilter { name: "RLE pattern", extensions: &["rle"] },
                FileFilter { name: "Macrocell pattern", extensions: &["mc"] },
                FileFilter { name: "Plaintext pattern", extensions: &["cells"] },
                FileFilter { name: "Life 1.06 pattern", extensions: &["lif"] },
                FileFilter { name: "PNG picture", extensions: &["png"] },
            ],
            Self::Table(_) => &[
                FileFilter { name: "CSV table", extensions: &["csv"] },
                FileFilter { name: "JSON", extensions: &["json"] },
            ],
            Self::Export => &[],
        }
    }

    /// A path to save to gets the usual extension if it has none.
    pub fn with_extension(self, path: &Path) -> PathBuf {
        match self.filters().first() {
            Some(usual) if self.is_saving() && path.extension().is_none() => {
                path.with_extension(usual.extensions[0])
            }
            _ => path.to_owned(),
        }
    }

    /// What to do with the path that was chosen.
    pub fn action(self, path: PathBuf) -> ValueAction {
        let path = self.with_extension(&path);
        match self {
            Self::Open => ValueAction::Open(path),
            Self::Picture => ValueAction::OpenPicture(path),
            Self::Save => ValueAction::Save(path),
            Self::SaveSelection => ValueAction::SaveSelection(path),
            Self::Table(table) => ValueAction::SaveTable(table, path),
            Self::Export => ValueAction::ExportTo(path),
        }
    }
}
