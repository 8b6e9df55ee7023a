//! A scene that has been built and is ready to be shown, and the document that it gets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{
    Document, LookOverride, Origin, SceneIdentity, SoupSettings, UNTITLED, is_scene_file, name_from_file,
};
use super::event::LoadInfo;
use super::picture::{ImageKind, PicturePlacement, SourceImage};
use super::preferences::Preferences;
use super::speed::Speed;
use crate::formats::{SceneView, ViewerScript};
use crate::job::Progress;
use crate::life::{Checkpoint, HistoryRecord, Limits, Universe};
use crate::paint::Theme;
use crate::seed::{Crop, Fit, Footage, Scene, SceneError, SceneOptions, Soup, Source};

/// Cells from a source, with what is known about them.
pub struct LoadedScene {
    pub scene: Scene,
    pub(super) name: String,
    pub(super) origin: Origin,
    /// The picture that the cells were made from, and the part of it that was asked for.
    pub(super) image: Option<(SourceImage, Option<Crop>)>,
    file: Option<PathBuf>,
    /// For a link, the generation that it shows. A soup has yet to get there.
    link_generation: Option<u128>,
    /// It came with a recipe of its own, and was not made with the document's settings.
    has_own_recipe: bool,
    /// The file, if the scene can be saved to it again.
    own_file: Option<PathBuf>,
}

/// A scene with its document, which can take the present one's place without further work.
pub(super) struct ReadyScene {
    pub start: SceneStart,
    pub info: LoadInfo,
    /// The generation that a link or a script shows first.
    pub link_generation: Option<u128>,
    pub view: SceneView,
    /// It is one of the earlier scenes, and no window will write over that.
    pub is_kept_already: bool,
    pub warnings: Vec<String>,
}

pub(super) enum SceneStart {
    New(Checkpoint, Document),
    /// Cells with a past.
    Recorded(Universe, HistoryRecord<Document>),
}

impl LoadedScene {
    /// The scene of a source, which may have come from a file.
    pub fn new(
        mut source: Source,
        mut file: Option<&Path>,
        options: &SceneOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let mut link_generation = None;
        let is_new_soup = matches!(source, Source::Soup | Source::Rule(_));
        let mut is_soup = is_new_soup || matches!(source, Source::LibrarySoup(_));
        if let Source::Link(link) = &mut source {
            file = None;
            link_generation = Some(link.parsed.pattern.generation);
            // In the window the way there can be watched, and cancelled.
            if link.soup.is_some() && !options.overrides_scene() {
                link.parsed.pattern.generation = 0;
                is_soup = true;
            }
        }
        let (name, kind) = match &source {
            Source::Text(words) => (words.trim().to_owned(), ImageKind::Text),
            Source::Footage(footage) if footage.is_live() => ("Camera".to_owned(), ImageKind::Camera),
            _ => (name_from_file(file), ImageKind::User),
        };
        let footage = source.footage();
        let scene = Scene::new(source, options, limits, progress)?;
        let mut loaded = Self::from_scene(scene, Origin::Pattern);
        loaded.link_generation = link_generation;
        loaded.has_own_recipe = is_soup && !is_new_soup;
        loaded.file = file.filter(|file| file.is_file()).map(Path::to_owned);
        loaded.own_file = file
            .filter(|file| is_scene_file(file))
            .map(|file| std::path::absolute(file).unwrap_or_else(|_| file.to_owned()));
        if let Some((picture, _)) = &loaded.scene.picture {
            let image = SourceImage { picture: picture.clone(), name, kind, footage };
            let crop = options.crop.filter(|_| kind != ImageKind::Text);
            loaded.set_picture_origin(image, &SceneOptions { crop, ..options.clone() });
        } else if is_soup {
            let own_name = loaded.scene.metadata.name.clone();
            loaded.name = own_name.or(loaded.scene.seed.map(soup_name)).unwrap_or(name);
            // A soup that gliders were added to has no recipe.
            loaded.origin = loaded.scene.soup.map_or(Origin::Pattern, Origin::Soup);
        } else {
            loaded.name = loaded.scene.metadata.name.clone().unwrap_or(name);
        }
        Ok(loaded)
    }

    pub(super) fn from_image(
        image: SourceImage,
        options: &SceneOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let scene = Scene::new(Source::Picture(image.picture.clone()), options, limits, progress)?;
        let mut loaded = Self::from_scene(scene, Origin::Pattern);
        loaded.set_picture_origin(image, options);
        Ok(loaded)
    }

    pub(super) fn from_scene(scene: Scene, origin: Origin) -> Self {
        Self {
            scene,
            name: UNTITLED.to_owned(),
            origin,
            image: None,
            file: None,
            link_generation: None,
            has_own_recipe: false,
            own_file: None,
        }
    }

    fn set_picture_origin(&mut self, image: SourceImage, options: &SceneOptions) {
        let Some((picture, framing)) = &self.scene.picture else { return };
        let crop = options.crop.unwrap_or(Crop::whole(picture.size()));
        let placement =
            PicturePlacement::new(options.conversion.method, crop, framing.cells, options.fit == Fit::Cover);
        self.origin = Origin::Picture(Arc::new(placement));
        self.name = image.name.clone();
        self.image = Some((image, options.crop));
    }

    /// Makes the scene's document from the one before, whose settings carry over where the scene has none of its
    /// own. This also copies the cells for the history, which may take a while.
    pub(super) fn prepare(self, previous: Document) -> ReadyScene {
        let Scene { universe, metadata, scene_view, mut warnings, .. } = self.scene;
        let script = ViewerScript::from_metadata(&metadata).filter(|_| scene_view.is_none());
        let mut view = scene_view.unwrap_or_default();
        let mut first_shown = self.link_generation;
        if let Some(script) = script {
            view.paused = script.starts_playing.then_some(false);
            first_shown =
                (script.start_from > 0).then(|| universe.generation().saturating_add(script.start_from));
            warnings.extend(script.view_warning());
        }
        let mut document = Document {
            identity: SceneIdentity::default(),
            name: self.name,
            file: self.own_file,
            metadata: Arc::new(metadata),
            origin: self.origin,
            edited: view.edited,
            selection: None,
            frame_tint: None,
            ..previous
        };
        if let Origin::Soup(soup) = document.origin {
            document.adopt_soup(soup, &universe, self.has_own_recipe);
        }
        let mut document_bytes = 0;
        let mut is_new_picture = false;
        if let Some((image, crop)) = self.image {
            is_new_picture = !Arc::ptr_eq(&image.picture, &document.picture.image.picture);
            if is_new_picture {
                document_bytes = image.picture.bytes() + image.footage.as_ref().map_or(0, Footage::bytes);
            }
            document.picture.image = image;
            document.picture.crop = crop;
        }
        // Asking for the colours here spares the frames that work.
        document_bytes += document.tint().map_or(0, |tint| tint.bytes());
        let needs_fit = self.link_generation.is_some()
            || self.has_own_recipe
            || matches!(document.origin, Origin::Pattern);
        ReadyScene {
            start: SceneStart::New(Checkpoint::new(universe).with_document_bytes(document_bytes), document),
            info: LoadInfo {
                file: self.file,
                camera: view.camera,
                has_speed: view.speed.is_some(),
                needs_fit,
                is_new_picture,
                is_empty: false,
            },
            link_generation: first_shown,
            view,
            is_kept_already: false,
            warnings,
        }
    }
}

impl SceneStart {
    pub fn document(&self) -> &Document {
        match self {
            Self::New(_, document) => document,
            Self::Recorded(_, record) => &record.present.document,
        }
    }

    pub fn document_mut(&mut self) -> &mut Document {
        match self {
            Self::New(_, document) => document,
            Self::Recorded(_, record) => &mut record.present.document,
        }
    }
}

impl Document {
    /// Makes the soup's settings agree with its cells. One `from_elsewhere` was not made with these settings.
    pub(super) fn adopt_soup(&mut self, soup: Soup, universe: &Universe, from_elsewhere: bool) {
        self.soup.seed = soup.seed;
        if from_elsewhere {
            self.soup = SoupSettings::from_soup(soup, universe.topology());
            if universe.topology().is_none() {
                self.size = soup.size;
            }
        }
    }
}

impl LookOverride {
    /// Takes over the theme and the speed that a scene was saved with, where they are not the user's own.
    pub(super) fn override_with(&mut self, view: &SceneView, preferences: &Preferences) {
        if let Some(theme) = view.theme.as_deref().and_then(Theme::find) {
            self.theme = (theme.name != preferences.theme.name).then_some(*theme);
        }
        if let Some(speed) = view.speed.map(Speed::nearest) {
            self.speed = (speed != preferences.speed).then_some(speed);
        }
    }
}

pub(super) fn soup_name(seed: u64) -> String {
    format!("Soup {seed}")
}
