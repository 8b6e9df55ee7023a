//! What the Export dialog's controls say.

use std::path::PathBuf;

use bevy::prelude::default;

use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::simulation::Simulation;
use crate::disk::typed_path;
use crate::export::{ExportError, ExportFormat, ExportSettings, ExportTarget, PlayOrder};
use crate::life::{Rect, Topology};
use crate::seed::Method;
use crate::session::Moment;

/// For a picture, in seconds: at full speed it would be gone in three frames.
const PICTURE_HOLD: f64 = 1.5;
const PICTURE_EASE: f64 = 3.0;
/// What stands for a frame's number in the name of a series.
const FRAME_NUMBER: &str = "-%05d";

/// What is in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportArea {
    Everything,
    Visible,
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportForm {
    /// As it is typed. Its extension chooses the format.
    pub path: String,
    pub from: Moment,
    pub view: ExportArea,
    pub settings: ExportSettings,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self { path: String::new(), from: Moment::Start, view: ExportArea::Everything, settings: default() }
    }
}

impl ExportForm {
    pub fn target(&self) -> Result<ExportTarget, ExportError> {
        ExportTarget::new(&typed_path(&self.path).unwrap_or_default())
    }

    /// Changes the end of the name to suit a format.
    pub fn set_format(&mut self, format: ExportFormat, is_series: bool) {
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
    }

    /// Gives the form the name and the pace that suit another scene. The folder and the format stay.
    pub(super) fn adapt_to_scene(&mut self, simulation: &Simulation) {
        let document = simulation.document();
        let is_picture = document.placement().is_some();
        let is_mosaic = document.placement().is_some_and(|placement| placement.method == Method::Mosaic);
        // A crash eats through a mosaic in about as many generations as its longer side has cells.
        let span = simulation
            .status()
            .extent
            .filter(|_| is_mosaic)
            .map_or(1, |rect| rect.width().max(rect.height()));
        let settings = &mut self.settings;
        settings.hold = if is_picture { PICTURE_HOLD } else { 0.0 };
        settings.ease = if is_picture { PICTURE_EASE } else { 0.0 };
        settings.start = 0;
        settings.step = span.div_ceil(settings.snapshots.into());
        if settings.play == PlayOrder::Loop {
            settings.play = default();
        }

        let last = self.target().ok().filter(|target| !target.is_series());
        let format = last.as_ref().map_or(ExportFormat::Mp4, ExportTarget::format);
        let name = format!("{}.{}", document.file_stem(), format.extension());
        let path = last.map_or(PathBuf::from(&name), |last| last.path().with_file_name(&name));
        self.path = std::path::absolute(&path).unwrap_or(path).display().to_string();
    }

    /// The form's settings, in the window's look.
    pub(super) fn to_settings(
        &self,
        simulation: &Simulation,
        appearance: &Appearance,
        camera: &ViewCamera,
    ) -> ExportSettings {
        let document = simulation.document();
        let grid =
            camera.lattice.sheared_rect(simulation.status().topology.map_or(Rect::ALL, Topology::rect));
        let view = match self.view {
            ExportArea::Everything => None,
            ExportArea::Visible => camera.visible_rect().intersection(grid),
            ExportArea::Selection => document.selection.map(|cells| camera.lattice.sheared_rect(cells)),
        };
        ExportSettings {
            view,
            metadata: (*document.metadata).clone(),
            theme: appearance.theme,
            tint: if appearance.picture_colours { document.tint().cloned() } else { None },
            ..self.settings.clone()
        }
    }
}
