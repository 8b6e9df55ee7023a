//! All that an export's frames depend on. The preview, the estimate and the export itself start from the same plan.

use std::path::Path;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;

use super::choices::{CameraChoice, ExportChoices, Length};
use super::form::{ExportArea, ExportForm};
use super::plain;
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::simulation::Simulation;
use crate::export::{
    CameraMove, ExportError, ExportSettings, ExportTarget, Preset, PresetError, PresetOptions,
    view_at_cell_size,
};
use crate::job::Progress;
use crate::life::{EngineError, Metadata, Rect, Topology, Universe};
use crate::paint::Scale;
use crate::seed::{Picture, SceneError, SceneOptions, Source};
use crate::session::{Moment, Runner};

#[derive(Clone, PartialEq)]
pub struct ExportPlan {
    /// Of the right kind, but always with the same name, since the frames do not depend on that.
    pub target: ExportTarget,
    choices: ExportChoices,
    recipe: Recipe,
    /// What the window shows, if the camera is to ease there.
    current_view: Option<Rect>,
}

#[derive(Clone, PartialEq)]
enum Recipe {
    Plain { cells: WindowCells, settings: Box<ExportSettings>, shows_marks: bool },
    Preset { preset: Preset, source: PresetSource, options: Box<PresetOptions>, metadata: Arc<Metadata> },
}

#[derive(Clone, Copy, PartialEq)]
struct WindowCells {
    from: Moment,
    change_count: u64,
}

#[derive(Clone, PartialEq)]
enum PresetSource {
    Picture(SharedPicture),
    Words(String),
    Cells { cells: WindowCells, view: Option<Rect> },
}

/// Equal only to its clones.
#[derive(Clone)]
struct SharedPicture(Arc<Picture>);

impl PartialEq for SharedPicture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Why a plan gives no video.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    Preset(#[from] PresetError),
    #[error(transparent)]
    Export(#[from] ExportError),
}

impl PlanError {
    pub fn is_cancelled(&self) -> bool {
        match self {
            Self::Preset(error) => {
                matches!(error, PresetError::Scene(SceneError::Engine(EngineError::Cancelled(_))))
            }
            Self::Export(error) => error.is_cancelled(),
        }
    }
}

impl From<EngineError> for PlanError {
    fn from(error: EngineError) -> Self {
        Self::Export(error.into())
    }
}

/// The cells to start from, and what to make of them.
pub struct PreparedExport {
    pub universe: Universe,
    pub settings: ExportSettings,
    pub warnings: Vec<String>,
}

/// What a plan is made from, beside the form.
#[derive(SystemParam)]
pub struct Planner<'w> {
    pub simulation: Res<'w, Simulation>,
    appearance: Res<'w, Appearance>,
    camera: Res<'w, ViewCamera>,
}

impl Planner<'_> {
    pub fn plan(&self, form: &ExportForm, target: &ExportTarget) -> ExportPlan {
        let document = self.simulation.document();
        let lattice = self.camera.lattice;
        let grid = lattice.sheared_rect(self.simulation.status().topology.map_or(Rect::ALL, Topology::rect));
        let visible = self.camera.visible_rect().intersection(grid);
        let view = match form.view {
            ExportArea::Everything => None,
            ExportArea::Visible => visible,
            ExportArea::Selection => document.selection.map(|cells| lattice.sheared_rect(cells)),
        };
        let cells = WindowCells { from: form.from, change_count: self.simulation.change_count() };
        let uses_cells = form.uses_cells(document);
        let recipe = match form.preset {
            None => {
                let settings =
                    plain::settings(&form.choices, target, view, &self.simulation, &self.appearance);
                Recipe::Plain {
                    cells,
                    settings: Box::new(settings),
                    shows_marks: self.appearance.shows_marks,
                }
            }
            Some(preset) => {
                let image = &document.picture.image;
                let source = if uses_cells {
                    PresetSource::Cells { cells, view }
                } else if image.is_text() {
                    PresetSource::Words(image.name.clone())
                } else {
                    PresetSource::Picture(SharedPicture(image.picture.clone()))
                };
                let options = Box::new(self.preset_options(preset, &form.choices, &source, target));
                Recipe::Preset { preset, source, options, metadata: document.metadata.clone() }
            }
        };
        let number = if target.is_series() { "%d" } else { "" };
        let name = format!("life{number}.{}", target.format().extension());
        let eases_to_view = uses_cells && form.choices.camera == Some(CameraChoice::ToCurrentView);
        ExportPlan {
            target: ExportTarget::new(Path::new(&name)).unwrap_or_else(|_| target.clone()),
            choices: form.choices,
            recipe,
            current_view: visible.filter(|_| eases_to_view),
        }
    }

    fn preset_options(
        &self,
        preset: Preset,
        choices: &ExportChoices,
        source: &PresetSource,
        target: &ExportTarget,
    ) -> PresetOptions {
        let document = self.simulation.document();
        let format = target.format();
        let fps = target.adapt_fps(choices.fps.unwrap_or(Preset::default_fps(format)));
        let has_window_colours =
            matches!(source, PresetSource::Cells { .. }) || choices.picture_colours == Some(false);
        PresetOptions {
            aspect: choices.aspect,
            resolution: if let Scale::Frame(frame) = choices.scale { Some(frame) } else { None },
            cell_size: if let Scale::Cell(cell) = choices.scale { Some(cell) } else { None },
            duration: choices.length.map(|length| match length {
                Length::Seconds(seconds) => seconds,
                Length::Frames(frames) => f64::from(frames) / fps,
            }),
            fps: choices.fps,
            play: choices.play,
            hold: choices.hold,
            ease: choices.ease,
            theme: choices.theme.or(has_window_colours.then_some(self.appearance.theme)),
            picture_colours: choices.picture_colours == Some(true),
            transparent: choices.transparent && format.can_be_transparent(),
            scene: SceneOptions {
                // Mosaics and collisions hold only under Life.
                rule: (!preset.needs_picture()).then(|| self.simulation.status().rule.clone()),
                seed: Some(document.soup.seed),
                crop: document.picture.crop.filter(|_| matches!(source, PresetSource::Picture(_))),
                ..SceneOptions::default()
            },
            ..PresetOptions::new(format)
        }
    }
}

impl ExportPlan {
    pub fn prepare(&self, runner: &Runner, progress: &Progress) -> Result<PreparedExport, PlanError> {
        let mut prepared = match &self.recipe {
            Recipe::Plain { cells, settings, shows_marks } => {
                let universe = runner.universe_at(cells.from, progress)?;
                let unmarked = if *shows_marks { None } else { universe.without_marks(progress)? };
                let universe = unmarked.unwrap_or(universe);
                let mut settings = ExportSettings::clone(settings);
                if let (Scale::Fill(frame), Scale::Cell(cell)) = (settings.scale, self.choices.scale) {
                    settings.view.get_or_insert_with(|| view_at_cell_size(&universe, frame, cell));
                }
                PreparedExport { universe, settings, warnings: Vec::new() }
            }
            Recipe::Preset { preset, source, options, metadata } => {
                let (scene, mut settings) = preset.prepare(
                    source.load(runner, progress)?,
                    options,
                    runner.read(Universe::limits),
                    progress,
                )?;
                settings.metadata = Metadata::clone(metadata);
                if let PresetSource::Cells { view: Some(view), .. } = *source {
                    settings.view = Some(view);
                    settings.camera = CameraMove::Fixed;
                }
                PreparedExport { universe: scene.universe, settings, warnings: scene.warnings }
            }
        };
        self.choices.override_settings(&mut prepared.settings, self.current_view);
        Ok(prepared)
    }
}

impl PresetSource {
    fn load(&self, runner: &Runner, progress: &Progress) -> Result<Source, EngineError> {
        Ok(match self {
            Self::Picture(SharedPicture(picture)) => Source::Picture(picture.clone()),
            Self::Words(words) => Source::Text(words.clone()),
            Self::Cells { cells, .. } => {
                let universe = runner.universe_at(cells.from, progress)?;
                let pattern =
                    universe.as_pattern(Metadata::default()).with_cells(universe.copy_rect(Rect::ALL));
                Source::Pattern(Box::new(pattern.into()))
            }
        })
    }
}
