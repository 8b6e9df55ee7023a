//! What the Export dialog's controls say.

use std::path::{PathBuf, is_separator};

use super::choices::ExportChoices;
use crate::disk::{names_a_format, typed_path, with_default_extension};
use crate::export::{ExportError, ExportFormat, ExportTarget, PlayOrder, Preset};
use crate::session::{Document, Moment};

/// What stands for a frame's number in the name of a series.
const FRAME_NUMBER: &str = "-%05d";

/// What is in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportArea {
    Everything,
    Visible,
    Selection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    pub format: ExportFormat,
    /// A numbered file for each frame.
    pub is_series: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportForm {
    /// As it is typed.
    pub path: String,
    /// What was last chosen, in the menu or by the path's extension. A path without one gets this.
    pub kind: FileKind,
    pub from: Moment,
    pub view: ExportArea,
    /// `None` for the plain export.
    pub preset: Option<Preset>,
    pub choices: ExportChoices,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            path: String::new(),
            kind: FileKind { format: ExportFormat::Mp4, is_series: false },
            from: Moment::Start,
            view: ExportArea::Everything,
            preset: None,
            choices: ExportChoices::default(),
        }
    }
}

impl ExportForm {
    pub fn target(&self) -> Result<ExportTarget, ExportError> {
        let typed = typed_path(&self.path).unwrap_or_default();
        let extension = self.kind.format.extension();
        let target = ExportTarget::new(&with_default_extension(&typed, extension))?;
        if self.kind.is_series && !target.is_series() && !names_a_format(&typed) {
            let name = format!("{}{FRAME_NUMBER}.{extension}", target.stem());
            return ExportTarget::new(&typed.with_file_name(name));
        }
        Ok(target)
    }

    /// What is wrong with the path, if anything.
    pub fn path_error(&self) -> Option<String> {
        let typed = typed_path(&self.path).filter(|path| path.file_name().is_some());
        match (typed, self.target()) {
            (None, _) => Some("type a name for the file".to_owned()),
            _ if self.path.trim_end().ends_with(is_separator) => {
                Some("this is a folder; add a name for the file".to_owned())
            }
            (_, Err(error)) => Some(error.to_string()),
            (_, Ok(_)) => None,
        }
    }

    /// Lets the path's extension choose the format.
    pub fn follow_path(&mut self) {
        if let Ok(target) = self.target() {
            self.kind = FileKind { format: target.format(), is_series: target.is_series() };
        }
    }

    /// Changes the end of the name to suit a format.
    pub fn set_kind(&mut self, kind: FileKind) {
        let FileKind { format, is_series } = kind;
        let mut path = PathBuf::from(self.path.trim());
        let target = self.target().ok();
        let stem = match &target {
            Some(target) => target.stem(),
            None => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let stem = match stem.trim_end_matches(['-', '_', ' ']) {
            "" => "life",
            trimmed => trimmed,
        };
        // Hundreds of files get a folder of their own.
        let has_own_folder = target.is_some_and(|target| target.is_series())
            && path.parent().is_some_and(|folder| folder.ends_with(stem));
        if has_own_folder {
            path.pop();
        }
        let extension = format.extension();
        path.set_file_name(if !is_series {
            format!("{stem}.{extension}")
        } else if crate::IN_BROWSER {
            format!("{stem}{FRAME_NUMBER}.{extension}")
        } else {
            format!("{stem}/{stem}{FRAME_NUMBER}.{extension}")
        });
        self.path = path.display().to_string();
        self.kind = kind;
    }

    /// Whether the video is made of the window's cells. Otherwise a preset makes its own, of the document's picture.
    pub fn uses_cells(&self, document: &Document) -> bool {
        self.preset.is_none_or(|preset| !preset.needs_picture() && document.placement().is_none())
    }

    /// Drops the pace that was chosen for another scene.
    pub(super) fn reset_pace(&mut self) {
        let play = self.choices.play.filter(|&play| play != PlayOrder::Loop);
        self.choices =
            ExportChoices { hold: None, ease: None, start: None, pace: None, play, ..self.choices };
    }

    /// Gives the file a document's name. The folder and the format stay.
    pub(super) fn name_after(&mut self, document: &Document) {
        let last = self.target().ok().filter(|target| !target.is_series());
        let format = last.as_ref().map_or(ExportFormat::Mp4, ExportTarget::format);
        let name = format!("{}.{}", document.file_stem(), format.extension());
        let path = last.map_or(PathBuf::from(&name), |last| last.path().with_file_name(&name));
        self.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
        self.follow_path();
    }
}
