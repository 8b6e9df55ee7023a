//! All that belongs to a scene beside its cells. Undo, the autosave and earlier scenes move it whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::picture::{PicturePlacement, PictureSettings};
use super::preferences::Preferences;
use super::speed::Speed;
use crate::formats::{SaveTarget, SceneView, SoupSpec};
use crate::life::{Edges, Metadata, Rect, Rule, Size, Topology};
use crate::paint::{CellShape, Theme};
use crate::seed::{Density, Feed, Fit, Footage, Method, SceneOptions, Soup, Symmetry, Tint};

pub(super) const UNTITLED: &str = "Untitled";

/// The cells as of each edit, with the document that went with them.
pub type History = crate::life::History<Document>;

#[derive(Clone, Debug)]
pub struct Document {
    pub(super) identity: SceneIdentity,
    pub name: String,
    /// The RLE or macrocell file that the scene was last saved as, or else opened from.
    pub file: Option<PathBuf>,
    pub metadata: Arc<Metadata>,
    pub origin: Origin,
    /// Cells have been drawn, moved or erased since they were made.
    pub edited: bool,
    pub selection: Option<Rect>,
    /// The recipe of the cells while they are an unedited soup, and otherwise that of the next soup.
    pub soup: SoupSettings,
    /// What made the cells while they are an unedited picture, and otherwise what Start would use.
    pub picture: PictureSettings,
    /// On the plane, the extent of a soup or a fitted picture, and the size of the next grid.
    pub(super) size: Size,
    pub(super) look: LookOverride,
    /// The colours of the last frame that a moving picture has fed to the cells.
    pub(super) frame_tint: Option<Tint>,
}

/// The same in all the documents of one scene, and in no other. It outlasts a scene's new starts.
#[derive(Clone, Debug, Default)]
pub(super) struct SceneIdentity(Arc<()>);

impl PartialEq for SceneIdentity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What the cells came from.
#[derive(Clone, Debug)]
pub enum Origin {
    Soup(Soup),
    /// The picture of [`Document::picture`].
    Picture(Arc<PicturePlacement>),
    /// A file, a link or the library.
    Pattern,
    Blank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSettings {
    pub seed: u64,
    pub density: Density,
    /// `None` for the whole grid.
    pub patch: Option<Size>,
    pub symmetry: Symmetry,
}

/// A new value for the [`SoupSettings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoupChange {
    Density(Density),
    Patch(Option<Size>),
    Symmetry(Symmetry),
    /// What suits a rule of the gallery.
    Preset {
        density: Density,
        patch: Option<Size>,
    },
}

/// The look that came with a scene. It stands in for the user's own while the scene is open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LookOverride {
    pub theme: Option<Theme>,
    pub speed: Option<Speed>,
}

/// What the user's own choice does to a [`LookOverride`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookChange {
    DropTheme,
    DropSpeed,
    CellShape(CellShape),
}

impl SoupSettings {
    /// The settings that make `soup` on a grid.
    pub(super) fn from_soup(soup: Soup, topology: Option<Topology>) -> Self {
        let is_patch = topology.is_some_and(|grid| soup.symmetry.fit_size(grid.size()) != soup.size);
        let patch = is_patch.then_some(soup.size);
        Self { seed: soup.seed, density: soup.density, patch, symmetry: soup.symmetry }
    }

    pub(super) fn apply(&mut self, change: SoupChange) {
        match change {
            SoupChange::Density(density) => self.density = density,
            SoupChange::Patch(patch) => self.patch = patch,
            SoupChange::Symmetry(symmetry) => self.symmetry = symmetry,
            SoupChange::Preset { density, patch } => {
                self.density = density;
                self.patch = patch;
            }
        }
    }
}

impl LookOverride {
    pub(super) fn apply(&mut self, change: LookChange) {
        match change {
            LookChange::DropTheme => self.theme = None,
            LookChange::DropSpeed => self.speed = None,
            LookChange::CellShape(shape) => self.theme = self.theme.map(|theme| theme.with_shape(shape)),
        }
    }
}

impl Document {
    /// The name as one line.
    pub fn title(&self) -> String {
        self.name.replace(char::is_control, " ")
    }

    /// A name for the scene's files. A pattern's own name could hold anything, even a path.
    pub fn file_stem(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.take(8).collect();
        if words.is_empty() { "pattern".to_owned() } else { words.join("-").to_lowercase() }
    }

    /// Takes note of a save as a pattern. The scene takes the file's name, if that was the user's choice.
    pub(super) fn note_saved(&mut self, path: &Path) {
        let Some(target) = SaveTarget::new(path).ok().filter(SaveTarget::holds_patterns) else { return };
        let name = name_from_file(Some(path));
        if name != self.file_stem() && self.file.as_deref() != Some(path) {
            self.name = name;
        }
        self.file = target.holds_scenes().then(|| path.to_owned());
    }

    /// Takes another name, author and comments.
    pub(super) fn describe(&mut self, metadata: &Arc<Metadata>) {
        if let Some(name) = &metadata.name {
            self.name = name.clone();
        }
        self.metadata = metadata.clone();
        self.edited = true;
    }

    /// Whether a change of [`Document::soup`] makes the cells again.
    pub fn is_unedited_soup(&self) -> bool {
        !self.edited && matches!(self.origin, Origin::Soup(_))
    }

    /// Whether a change of [`Document::picture`] makes the cells again.
    pub fn is_unedited_picture(&self) -> bool {
        !self.edited && self.placement().is_some()
    }

    /// The soup that the cells began as.
    pub fn original_soup(&self) -> Option<Soup> {
        match self.origin {
            Origin::Soup(soup) => Some(soup),
            _ => None,
        }
    }

    /// Where the picture lies, if the cells began as one.
    pub fn placement(&self) -> Option<&PicturePlacement> {
        match &self.origin {
            Origin::Picture(placement) => Some(placement),
            _ => None,
        }
    }

    /// The picture's colours under the cells, if they began as one. Words have no colours.
    pub fn tint(&self) -> Option<&Tint> {
        let placement = self.placement().filter(|_| !self.picture.image.is_text());
        self.frame_tint.as_ref().or_else(|| Some(placement?.tint(&self.picture.image.picture)))
    }

    /// The moving picture that feeds the cells as they run. An edit ends that, or it would be wiped out at once.
    pub fn feed(&self) -> Option<Feed> {
        let footage = self.picture.image.footage.clone().filter(|footage| !footage.has_ended())?;
        let placement = self.placement().filter(|_| !self.edited)?;
        Some(Feed::new(footage, placement.framing(), self.picture.conversion(false), self.soup.seed))
    }

    pub fn theme(&self, preferences: &Preferences) -> Theme {
        self.look.theme.unwrap_or(preferences.theme)
    }

    pub fn speed(&self, preferences: &Preferences) -> Speed {
        self.look.speed.unwrap_or(preferences.speed)
    }

    /// Gives the picture's settings the polarity that suits the theme in effect.
    pub(super) fn follow_theme(&mut self, preferences: &Preferences) {
        self.picture.on_light_theme = self.theme(preferences).is_light();
    }

    /// The size of a grid. Where that is endless, it is the extent of the next soup.
    pub(super) fn size_on(&self, topology: Option<Topology>) -> Size {
        match topology {
            Some(grid) if !grid.has_size(self.size) => grid.size(),
            _ => self.size,
        }
    }

    /// Whoever chooses a size does not want the next picture to change it.
    pub(super) fn choose_size(&mut self, size: Size) {
        self.size = size;
        self.picture.fit.get_or_insert_default();
    }

    /// The options that make this document's soup.
    pub(super) fn soup_options(&self, rule: &Rule, topology: Option<Topology>) -> SceneOptions {
        let edges = Edges::from_topology(topology);
        let size = self.size_on(topology);
        let size = edges.grid_for(size).map_or(size, Topology::size);
        let within_grid =
            |patch: Size| Size::clamped(patch.width().min(size.width()), patch.height().min(size.height()));
        SceneOptions {
            rule: Some(rule.clone()),
            edges: Some(edges),
            size: Some(size),
            grid: topology,
            seed: Some(self.soup.seed),
            density: self.soup.density,
            symmetry: self.soup.symmetry,
            patch: self.soup.patch.map(within_grid),
            ..SceneOptions::default()
        }
    }

    /// Gives another picture, or other words, fresh settings. A grid whose size was chosen stays.
    pub(super) fn reset_picture_settings(&mut self, footage: Option<&Footage>) {
        self.picture.reset_conversion(footage);
        self.picture.fit = self.picture.fit.map(|_| Fit::default());
    }

    /// The options for a new picture, or for new words.
    pub(super) fn new_picture_options(
        &self,
        is_text: bool,
        rule: &Rule,
        topology: Option<Topology>,
    ) -> SceneOptions {
        // Assembling needs the plane. The picture that follows it gets the default grid back.
        let is_assembly = self.placement().is_some_and(|placement| placement.method == Method::Assemble);
        let keeps_edges = self.picture.method != Method::Assemble && !(is_assembly && topology.is_none());
        let options = SceneOptions {
            rule: Some(rule.clone()),
            edges: keeps_edges.then_some(Edges::from_topology(topology)),
            size: self.picture.fit.map(|_| self.size_on(topology)),
            seed: Some(self.soup.seed),
            conversion: self.picture.conversion(is_text),
            fit: self.picture.fit.unwrap_or_default(),
            ..SceneOptions::default()
        };
        if is_text { options.for_text() } else { options }
    }

    /// The options that make cells of the chosen picture.
    pub(super) fn picture_options(&self, rule: &Rule, topology: Option<Topology>) -> SceneOptions {
        let options = self.new_picture_options(self.picture.image.is_text(), rule, topology);
        SceneOptions { crop: self.picture.crop, ..options }
    }
}

/// Whether a file can hold all of a scene. No other is offered to be written over.
pub(super) fn is_scene_file(path: &Path) -> bool {
    SaveTarget::new(path).is_ok_and(|target| target.holds_scenes())
}

/// What a scene is called that has no name but its file's.
pub(super) fn name_from_file(file: Option<&Path>) -> String {
    match file.and_then(Path::file_stem).filter(|stem| *stem != "-") {
        Some(stem) => stem.to_string_lossy().trim_end_matches(".rle").trim_end_matches(".mc").to_owned(),
        None => UNTITLED.to_owned(),
    }
}

/// Whether a scene holds work that could not simply be made again.
pub(super) fn holds_work(history: &History) -> bool {
    let is_recipe = || history.position().tip == history.revision() && unchanged_soup(history).is_some();
    history.document().edited || history.has_changes() && !is_recipe()
}

/// The soup that the present cells come from, if they have only run since.
pub fn unchanged_soup(history: &History) -> Option<Soup> {
    let document = history.document();
    let fits = |soup: &Soup| {
        history.universe().topology().is_none_or(|grid| grid.rect().contains_rect(soup.size.centred()))
    };
    // Cropping to a selection is the one edit that replaces all the cells.
    let is_uncropped = !document.edited || history.revision() == history.scene();
    document.original_soup().filter(|soup| is_uncropped && fits(soup) && history.has_only_run())
}

/// A scene's view, with what only the data folder is trusted to say of the present cells.
pub(super) fn view_for_autosave(history: &History, view: SceneView) -> SceneView {
    SceneView { edited: holds_work(history), soup: unchanged_soup(history).map(SoupSpec::from), ..view }
}
