//! What a path is asked for.

use std::path::{Path, PathBuf};

use crate::app::action::{TableKind, ValueAction};
use crate::disk::{check_writable, with_default_extension};
use crate::formats::SaveTarget;

const PICTURES: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "svg", "svgz", "apng", "mp4", "mov", "webm",
    "mkv", "avi", "pbm", "pgm", "ppm", "pam",
];
const PATTERNS_AND_PICTURES: &[&str] = &[
    "rle", "mc", "gz", "cells", "lif", "life", "mcl", "zip", "rule", "table", "tree", "txt", "csv", "tsv",
    "md", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "svg", "svgz", "apng", "mp4", "mov",
    "webm", "mkv", "avi", "pbm", "pgm", "ppm", "pam",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    /// For its pixels, even if it holds a scene.
    Picture,
    Save,
    SaveSelection,
    Table(TableKind),
    Comparison,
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
        matches!(self, Self::Save | Self::SaveSelection | Self::Table(_) | Self::Comparison)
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
            Self::Comparison => &[
                FileFilter { name: "MP4 video", extensions: &["mp4"] },
                FileFilter { name: "GIF animation", extensions: &["gif"] },
                FileFilter { name: "PNG picture", extensions: &["png"] },
            ],
            Self::Export => &[],
        }
    }

    /// The extension of a suggested name if that is one of the formats, and otherwise the usual one.
    pub fn format_of(self, suggested: &Path) -> &'static str {
        let formats = || self.filters().iter().map(|filter| filter.extensions[0]);
        let is_suggested =
            |format: &&str| suggested.extension().is_some_and(|own| own.eq_ignore_ascii_case(format));
        formats().find(is_suggested).or(formats().next()).unwrap_or_default()
    }

    /// A path to save to gets the format's extension if it has none.
    pub fn with_extension(self, path: &Path, format: &str) -> PathBuf {
        if self.is_saving() { with_default_extension(path, format) } else { path.to_owned() }
    }

    /// What can be told to be wrong with a path without touching the disk.
    pub fn check_name(self, path: &Path) -> Result<(), String> {
        let is_known = match self {
            Self::Save | Self::SaveSelection => SaveTarget::new(path).is_ok(),
            Self::Table(_) | Self::Comparison => {
                path.extension().is_some_and(|own| own.eq_ignore_ascii_case(self.format_of(path)))
            }
            Self::Open | Self::Picture | Self::Export => true,
        };
        if is_known {
            return Ok(());
        }
        let formats =
            Vec::from_iter(self.filters().iter().map(|filter| format!(".{}", filter.extensions[0])));
        let extension = path.extension().unwrap_or_default().display();
        Err(format!("there is no format .{extension} here; leave it out, or use {}", formats.join(", ")))
    }

    /// Why a path cannot be used, so that whoever asked for it can ask again.
    pub fn check(self, path: &Path) -> Result<(), String> {
        self.check_name(path)?;
        if path.is_dir() {
            Err("this is a folder, not a file".to_owned())
        } else if self.is_opening() && !path.exists() {
            Err("there is no such file".to_owned())
        } else if self.is_saving() {
            check_writable(path).map_err(|cause| format!("this cannot be written: {cause}"))
        } else {
            Ok(())
        }
    }

    /// What to do with the path that was chosen.
    pub fn action(self, path: PathBuf) -> ValueAction {
        match self {
            Self::Open => ValueAction::Open(path),
            Self::Picture => ValueAction::OpenPicture(path),
            Self::Save => ValueAction::Save(path),
            Self::SaveSelection => ValueAction::SaveSelection(path),
            Self::Table(table) => ValueAction::SaveTable(table, path),
            Self::Comparison => ValueAction::SaveComparison(path),
            Self::Export => ValueAction::ExportTo(path),
        }
    }
}
