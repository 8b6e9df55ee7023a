//! A scene that is ready to be shown, with its name and what it came from.

use std::path::{Path, PathBuf};

use super::picture::SourceImage;
use super::runner::SceneInfo;
use crate::formats::SceneView;
use crate::job::Progress;
use crate::life::{Cells, Checkpoint, Limits, Pattern};
use crate::seed::{Crop, Scene, SceneError, SceneOptions, Soup, Source};

/// What the cells came from.
#[derive(Clone, Debug)]
pub enum Origin {
    Soup(u64),
    Picture(SourceImage, Option<Crop>),
    File,
    Blank,
    /// The scene before: its cells on another grid, or under another rule.
    Same,
}

/// A scene that is ready to be shown.
pub struct LoadedScene {
    pub scene: Scene,
    pub(super) name: String,
    pub(super) origin: Origin,
    file: Option<PathBuf>,
    linked: Option<u128>,
}

/// What comes with a scene and matters only as it arrives.
pub(super) struct LoadInfo {
    pub origin: Origin,
    pub file: Option<PathBuf>,
    /// For a link, the generation that it shows. A soup has yet to get there.
    pub linked: Option<u128>,
    pub scene_view: Option<SceneView>,
    pub warnings: Vec<String>,
}

impl LoadedScene {
    /// The scene of a source, which may have come from a file.
    pub fn new(
        mut source: Source,
        file: Option<&Path>,
        options: &SceneOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let (mut is_soup, is_text) = (matches!(source, Source::Soup), matches!(source, Source::Text(_)));
        let (mut file, mut linked) = (file, None);
        if let Source::Link(link) = &mut source {
            (file, linked) = (None, Some(link.parsed.pattern.generation));
            // In the window the way there can be watched, and cancelled.
            if link.soup.is_some() && !options.overrides_scene() {
                (link.parsed.pattern.generation, is_soup) = (0, true);
            }
        }
        let name = if let Source::Text(words) = &source { words.trim().to_owned() } else { name_of(file) };
        let scene = Scene::new(source, options, limits, progress)?;
        let (name, origin) = match (scene.seed.filter(|_| is_soup), scene.picture.clone()) {
            (Some(seed), _) => (format!("Soup {seed}"), Origin::Soup(seed)),
            (_, Some((picture, _))) => {
                let crop = options.crop.filter(|_| !is_text);
                (name.clone(), Origin::Picture(SourceImage { picture, name, credit: None, is_text }, crop))
            }
            _ => (scene.metadata.name.clone().unwrap_or(name), Origin::File),
        };
        Ok(Self { scene, name, origin, linked, file: file.filter(|file| file.is_file()).map(Path::to_owned) })
    }

    pub(super) fn picture(
        chosen: SourceImage,
        options: &SceneOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let scene = Scene::new(Source::Picture(chosen.picture.clone()), options, limits, progress)?;
        Ok(Self {
            file: None,
            linked: None,
            scene,
            name: chosen.name.clone(),
            origin: Origin::Picture(chosen, options.crop),
        })
    }

    pub(super) fn placed(
        pattern: Pattern<impl Cells>,
        origin: Origin,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        Ok(Self::untitled(Scene::from_pattern_in_place(pattern, limits, progress)?, origin))
    }

    pub(super) fn untitled(scene: Scene, origin: Origin) -> Self {
        Self { scene, name: name_of(None), origin, file: None, linked: None }
    }

    /// Copies the cells for the history, which may take a while.
    pub(super) fn parts(self) -> (Checkpoint, SceneInfo, LoadInfo) {
        let (
            tint,
            Self {
                scene: Scene { universe, metadata, scene_view, warnings, soup: recipe, .. },
                name,
                origin,
                file,
                linked,
            },
        ) = (self.scene.tint(), self);
        let soup = if let Origin::Soup(seed) = origin { Some(seed) } else { None };
        (
            Checkpoint::new(universe),
            SceneInfo {
                name,
                metadata,
                tint,
                soup,
                recipe,
                is_linked: linked.is_some(),
                edited: scene_view.as_ref().is_some_and(|scene_view| scene_view.edited),
            },
            LoadInfo { origin, file, linked, scene_view, warnings },
        )
    }

    /// Takes the cells for a soup that has only run.
    pub(super) fn take_for(&mut self, soup: Soup) {
        (self.scene.soup, self.scene.seed, self.scene.metadata.name) = (Some(soup), Some(soup.seed), None);
        self.origin = Origin::Soup(soup.seed);
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.origin, Origin::Picture(SourceImage { is_text: true, .. }, _))
    }
}

fn name_of(file: Option<&Path>) -> String {
    let stem = file.and_then(Path::file_stem).filter(|stem| *stem != "-").map(|stem| stem.to_string_lossy());
    stem.map_or("Untitled".to_owned(), |stem| {
        stem.trim_end_matches(".rle").trim_end_matches(".mc").to_owned()
    })
}
