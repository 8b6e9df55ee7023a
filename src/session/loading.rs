//! The work of building other cells. It is done aside, so a failure leaves the universe as it was.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, LookOverride, Origin};
use super::event::{AnyError, PatternOffer, SessionEvent};
use super::loaded_scene::{LoadedScene, ReadyScene};
use super::picture::SourceImage;
use super::preferences::Preferences;
use super::request::{GridChange, Request, SceneSource};
use super::runner::Runner;
use super::status::Status;
use super::storage::{given_name, is_in_use, read_scene};
use crate::formats::{Post, ReadOptions, RuleFinder};
use crate::job::Progress;
use crate::life::{
    CellSet, Checkpoint, Edges, Limits, Metadata, Pattern, Rect, Rule, ScriptOrigin, Size, Topology,
};
use crate::seed::{Scene, SceneError, SceneOptions, Source, dropped_states_warning};

/// What a job has built.
pub(super) enum Built {
    Scene(Box<ReadyScene>),
    /// The cells of the present scene, on another grid or under another rule.
    Cells {
        checkpoint: Box<Checkpoint>,
        size: Size,
        /// It moves with the cells.
        script_origin: ScriptOrigin,
        warnings: Vec<String>,
    },
    /// A pattern from the clipboard.
    Pasted {
        pattern: Arc<Pattern>,
        warnings: Vec<String>,
    },
    SeveralPatterns(PatternOffer),
    Rule(FoundRule),
}

/// A rule for the present scene, with what else it asks for.
pub(super) struct FoundRule {
    pub rule: Rule,
    pub then: Vec<Request>,
    pub notice: SessionEvent,
}

/// All that a job needs to know of the session.
pub(super) struct Builder {
    pub runner: Arc<Runner>,
    pub status: Status,
    /// The present document, with the settings that the new cells are to be made with.
    pub document: Document,
    pub preferences: Preferences,
    pub limits: Limits,
    pub rules: RuleFinder,
    pub own_rule_folder: Option<PathBuf>,
}

/// A grid to move the present cells to.
#[derive(Clone, Copy)]
pub(super) struct NewGrid {
    topology: Option<Topology>,
    /// The cells go to its middle.
    centres: bool,
}

/// What a [`GridChange`] comes to.
pub(super) enum GridPlan {
    Nothing,
    /// The grid is endless, so only the extent of the next soup or picture changes.
    Extent,
    Move(NewGrid),
}

impl SceneSource {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Soup { .. } | Self::OtherSoup(_) | Self::ResizedSoup(_) => "Making a soup",
            Self::Picture | Self::Sample(_) | Self::Text(_) => "Making cells",
            _ => "Opening",
        }
    }
}

impl GridChange {
    /// `size` is that of the present grid, or on the plane of the next.
    pub(super) fn plan(self, status: &Status, size: Size) -> GridPlan {
        let edges = Edges::from_topology(status.topology);
        let in_place = |topology| GridPlan::Move(NewGrid { topology, centres: false });
        match self {
            Self::Topology(topology) => in_place(Some(topology)),
            Self::Size(size) => {
                let is_endless = |grid: Topology| grid.endless_axes().contains(&true) && grid.has_size(size);
                if status.topology.is_none_or(is_endless) {
                    GridPlan::Extent
                } else {
                    in_place(edges.grid_for(size))
                }
            }
            Self::Edges(wanted) if wanted == edges => GridPlan::Nothing,
            Self::Edges(Edges::Infinite) => in_place(None),
            Self::Edges(wanted) => match status.extent {
                // Cells from the plane go to the middle of a grid that is large enough.
                Some(cells)
                    if Topology::finite_rect(status.topology).is_none()
                        && !size.centred().contains_rect(cells) =>
                {
                    let side =
                        |cells: u128, least: u32| u32::try_from(cells + 2).unwrap_or(u32::MAX).max(least);
                    let size =
                        Size::clamped(side(cells.width(), size.width()), side(cells.height(), size.height()));
                    GridPlan::Move(NewGrid { topology: wanted.grid_for(size), centres: true })
                }
                _ => in_place(wanted.grid_for(size)),
            },
        }
    }
}

impl Builder {
    /// A new scene. The look that came with the present one ends with it.
    pub fn load(mut self, source: SceneSource, progress: &Progress) -> Result<Built, AnyError> {
        let limits = self.limits;
        let options = &ReadOptions { rules: self.rules.clone(), ..ReadOptions::default() };
        self.document.look = LookOverride::default();
        self.follow_theme();
        match source {
            SceneSource::Soup { seed } => {
                self.document.soup.seed = seed;
                self.soup(progress)
            }
            SceneSource::OtherSoup(options) => {
                let loaded = LoadedScene::new(Source::Soup, None, &options, limits, progress)?;
                Ok(self.finish(loaded))
            }
            SceneSource::ResizedSoup(size) => {
                self.document.size = size;
                self.status.topology = Edges::from_topology(self.status.topology).grid_for(size);
                self.soup(progress)
            }
            SceneSource::Picture => self.picture(progress),
            SceneSource::Sample(sample) => {
                self.document.reset_picture_settings(None);
                let options =
                    self.document.new_picture_options(false, &self.status.rule, self.status.topology);
                let loaded =
                    LoadedScene::from_image(SourceImage::from_sample(sample), &options, limits, progress)?;
                Ok(self.finish(loaded))
            }
            SceneSource::Text(words) => self.open(Source::Text(words), None, progress),
            SceneSource::Camera(footage) => self.open(Source::Footage(footage), None, progress),
            SceneSource::File { path, as_picture } => {
                let source = Source::from_file(&path, options, limits, progress)?.into_picture_if(as_picture);
                self.open(source, Some(&path), progress)
            }
            SceneSource::EarlierScene { path, data_folder } => {
                let mut scene = read_scene(&path, &data_folder, self.document, limits, progress)?;
                scene.is_kept_already = !is_in_use(&data_folder, &path);
                let document = scene.start.document_mut();
                if let Some(name) = given_name(&path) {
                    document.name = name;
                }
                document.look.override_with(&scene.view, &self.preferences);
                Ok(Built::Scene(Box::new(scene)))
            }
            SceneSource::PastedText(text) => {
                self.paste(Source::from_pasted_text(&text, &options.rules, limits, progress)?, None, progress)
            }
            SceneSource::OpenedText(text) => {
                self.open(Source::from_pasted_text(&text, &options.rules, limits, progress)?, None, progress)
            }
            SceneSource::Clipboard(read) => {
                let (source, file) = read(options, limits, progress)?;
                self.paste(source, file.as_deref(), progress)
            }
            SceneSource::Pattern(pattern) => {
                let parsed = pattern.with_cells(pattern.cells.duplicate()).into();
                self.open(Source::Pattern(Box::new(parsed)), None, progress)
            }
            SceneSource::Parsed(parsed) => self.open(Source::Pattern(parsed), None, progress),
            SceneSource::Library(entry) => self.open(Source::from_library(entry, limits), None, progress),
        }
    }

    /// The document's soup.
    pub fn soup(self, progress: &Progress) -> Result<Built, AnyError> {
        let options = self.document.soup_options(&self.status.rule, self.status.topology);
        let loaded = LoadedScene::new(Source::Soup, None, &options, self.limits, progress)?;
        Ok(self.finish(loaded))
    }

    /// The document's picture.
    pub fn picture(mut self, progress: &Progress) -> Result<Built, AnyError> {
        self.follow_theme();
        let options = self.document.picture_options(&self.status.rule, self.status.topology);
        let loaded =
            LoadedScene::from_image(self.document.picture.image.clone(), &options, self.limits, progress)?;
        Ok(self.finish(loaded))
    }

    /// The present grid and rule, without cells.
    pub fn blank(self, progress: &Progress) -> Result<Built, AnyError> {
        let Status { rule, topology, .. } = self.status.clone();
        let pattern = Pattern { rule, topology, ..Pattern::from_cells(CellSet::default()) };
        let scene = Scene::from_pattern_in_place(pattern, self.limits, progress)?;
        Ok(self.finish(LoadedScene::from_scene(scene, Origin::Blank)))
    }

    /// The present cells on another grid.
    pub fn move_to_grid(
        self,
        NewGrid { topology, centres }: NewGrid,
        progress: &Progress,
    ) -> Result<Built, AnyError> {
        let pattern = Pattern { topology, ..self.present_pattern() };
        let scene = self.place(pattern, centres, progress)?;
        Ok(self.finish_cells(scene))
    }

    /// The present cells under a rule that keeps them in another way.
    pub fn change_rule(self, rule: Rule, progress: &Progress) -> Result<Built, AnyError> {
        let mut pattern = self.present_pattern();
        let dropped = pattern.set_rule(rule, self.limits)?;
        let mut scene = Scene::from_pattern_in_place(pattern, self.limits, progress)?;
        scene.warnings.extend(dropped_states_warning(dropped));
        Ok(self.finish_cells(scene))
    }

    /// The present cells under the rule, and on the grid, of the timeline's end.
    pub fn apply_last_choices(self, progress: &Progress) -> Result<Built, AnyError> {
        let (rule, topology) = self.status.last_choices.clone();
        let mut pattern = Pattern { topology, ..self.present_pattern() };
        let dropped = pattern.set_rule(rule, self.limits)?;
        let is_off_grid = |(grid, cells): (Rect, Rect)| {
            !grid.contains_rect(cells) && cells.width() <= grid.width() && cells.height() <= grid.height()
        };
        // As when a grid is chosen, cells from the plane go to its middle.
        let centres = Topology::finite_rect(self.status.topology).is_none()
            && Topology::finite_rect(topology).zip(self.status.extent).is_some_and(is_off_grid);
        let mut scene = self.place(pattern, centres, progress)?;
        scene.warnings.extend(dropped_states_warning(dropped));
        Ok(self.finish_cells(scene))
    }

    /// Puts cells on their pattern's grid: in its middle, or else where they are.
    fn place(&self, pattern: Pattern, centres: bool, progress: &Progress) -> Result<Scene, SceneError> {
        if !centres {
            return Scene::from_pattern_in_place(pattern, self.limits, progress);
        }
        let edges = Some(Edges::from_topology(pattern.topology));
        let options =
            SceneOptions { edges, size: pattern.topology.map(Topology::size), ..SceneOptions::default() };
        Scene::from_pattern_centred(pattern, &options, self.limits, progress)
    }

    fn follow_theme(&mut self) {
        self.document.follow_theme(&self.preferences);
    }

    fn present_pattern(&self) -> Pattern {
        self.runner.read(|universe| {
            universe.snapshot(Metadata {
                script_origin: self.document.metadata.script_origin,
                ..Metadata::default()
            })
        })
    }

    fn paste(self, source: Source, file: Option<&Path>, progress: &Progress) -> Result<Built, AnyError> {
        if let Some(post) = source.post() {
            return self.offer(post, true, progress);
        }
        match source {
            Source::Pattern(parsed) | Source::ExportedImage(parsed, _) => {
                Ok(Built::Pasted { pattern: Arc::new(parsed.pattern), warnings: parsed.warnings })
            }
            _ => self.open(source, file, progress),
        }
    }

    fn open(mut self, source: Source, file: Option<&Path>, progress: &Progress) -> Result<Built, AnyError> {
        if let Some(post) = source.post() {
            return self.offer(post, false, progress);
        }
        let Status { rule, topology, .. } = self.status.clone();
        if matches!(source, Source::Picture(_) | Source::Footage(_) | Source::Text(_)) {
            self.document.reset_picture_settings(source.footage().as_ref());
        }
        let options = match source {
            Source::Rule(rule) => return Ok(self.open_rule(rule)),
            Source::Soup => self.document.soup_options(&rule, topology),
            Source::Picture(_) | Source::Footage(_) => {
                self.document.new_picture_options(false, &rule, topology)
            }
            Source::Text(_) => self.document.new_picture_options(true, &rule, topology),
            // A pattern brings its own rule and grid.
            Source::Pattern(_) | Source::ExportedImage(..) | Source::Link(_) | Source::LibrarySoup(_) => {
                SceneOptions::default()
            }
        };
        let loaded = LoadedScene::new(source, file, &options, self.limits, progress)?;
        Ok(self.finish(loaded))
    }

    fn offer(self, post: &Post, is_pasted: bool, progress: &Progress) -> Result<Built, AnyError> {
        Ok(Built::SeveralPatterns(PatternOffer {
            patterns: post.patterns(self.limits, progress)?,
            is_pasted,
        }))
    }

    fn finish(self, loaded: LoadedScene) -> Built {
        let mut scene = loaded.prepare(self.document);
        scene.start.document_mut().look.override_with(&scene.view, &self.preferences);
        Built::Scene(Box::new(scene))
    }

    fn finish_cells(self, scene: Scene) -> Built {
        let checkpoint = Box::new(Checkpoint::new(scene.universe));
        Built::Cells {
            checkpoint,
            size: self.document.size,
            script_origin: scene.metadata.script_origin,
            warnings: scene.warnings,
        }
    }
}
