//! Whole videos from one word: each preset chooses the cells, the timing, the camera and the look to suit its source.

mod artwork;
mod assembly;
mod fill;
mod graphic;
mod motion;
mod shatter;
mod subject;

use std::sync::Arc;

use artwork::{Artwork, GridArtwork, Kind, ToneCurves};
pub use fill::{fill_frame, view_at_cell_size};
use fill::{grid_for, picture_of};
use image::DynamicImage;
use motion::{PlacedArtwork, Planner};

use super::{ExportFormat, ExportSettings, PlayOrder};
use crate::job::Progress;
use crate::life::{Edges, EngineError, Limits, Size};
use crate::paint::{Aspect, CellShape, PictureFade, Scale, THEMES, Theme};
use crate::seed::{
    Conversion, Crop, Density, Fit, Method, Picture, Scene, SceneError, SceneOptions, Soup, Source,
};

/// A GIF or an APNG packs badly, so by default it is smaller, slower and shorter than a video.
const SMALL_SIDE: u32 = 360;
const SMALL_FPS: f64 = 20.0;
const SMALL_LENGTH: f64 = 2.0 / 3.0;
/// The cells along a square frame.
const SOUP_CELLS: f64 = 90.0;
const PICTURE_CELLS: f64 = 150.0;
const ASSEMBLY_CELLS: f64 = 360.0;
const MOSAIC_CELLS: f64 = 520.0;
const FINEST_CELLS: f64 = 720.0;
/// The fewest pixels of a cell that should be seen as one.
const LEAST_ROUND_CELL: u32 = 4;
/// The fewest tiles that words or a logo should be made of.
const LEAST_INK_TILES: f64 = 1100.0;
/// A photograph that is made of tiles has little detail, so it is cropped to this share of what would fill the frame.
const TILED_CLOSENESS: f32 = 0.72;
/// Soups stay lively for longest from about this density.
const SOUP_DENSITY: f64 = 0.33;

/// The kinds of video.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Preset {
    /// The photograph melts into cells
    Dissolve,
    /// Chaos gathers into cells, then into the photograph
    Reveal,
    /// Gliders fly in and build the picture out of still lifes
    Assemble,
    /// A mosaic of oscillators that shimmers for ever
    Living,
    /// A glider hits a mosaic, and the camera follows the damage
    Shatter,
    /// Anything as a lively, seamless loop
    Wallpaper,
}

/// What the user has chosen. A preset chooses all that is `None`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the command line's options, by their names")]
pub struct PresetOptions {
    pub format: ExportFormat,
    pub aspect: Option<Aspect>,
    pub resolution: Option<Size>,
    pub cell_size: Option<Size>,
    pub duration: Option<f64>,
    pub fps: Option<f64>,
    pub play: Option<PlayOrder>,
    pub hold: Option<f64>,
    pub ease: Option<f64>,
    /// Cells take this theme's colours instead of the picture's, unless `picture_colours` is set.
    pub theme: Option<Theme>,
    pub cell_shape: Option<CellShape>,
    pub picture_colours: bool,
    pub transparent: bool,
    pub method: Option<Method>,
    pub threshold: Option<u8>,
    pub invert: Option<bool>,
    pub fit: Option<Fit>,
    pub density: Option<Density>,
    /// Its conversion, fit and density are not read.
    pub scene: SceneOptions,
}

/// Why a preset could not make a scene.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum PresetError {
    #[error("the preset {} needs a picture or some words; dissolve, reveal and wallpaper also take a pattern or a soup", .0.name())]
    NeedsPicture(Preset),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

impl From<EngineError> for PresetError {
    fn from(error: EngineError) -> Self {
        Self::Scene(error.into())
    }
}

fn is_small(format: ExportFormat) -> bool {
    matches!(format, ExportFormat::Gif | ExportFormat::Apng)
}

impl PresetOptions {
    /// Everything is left to the preset.
    pub fn new(format: ExportFormat) -> Self {
        Self {
            format,
            aspect: None,
            resolution: None,
            cell_size: None,
            duration: None,
            fps: None,
            play: None,
            hold: None,
            ease: None,
            theme: None,
            cell_shape: None,
            picture_colours: false,
            transparent: false,
            method: None,
            threshold: None,
            invert: None,
            fit: None,
            density: None,
            scene: SceneOptions::default(),
        }
    }

    /// The grid for a frame, with about so many cells along a square of the same area. Cells get whole pixels.
    fn grid(&self, frame: Size, cells_in_square: f64, least_pixels: u32) -> Size {
        let side = (((frame.area() as f64).sqrt() / cells_in_square).round() as u32).max(least_pixels);
        self.scene.size.unwrap_or(grid_for(frame, self.cell_size.unwrap_or(Size::clamped(side, side))))
    }

    /// The grid for a picture. Where it is made of tiles, thin ink gets finer ones, so that it can still be read.
    fn picture_grid(&self, frame: Size, method: Method, artwork: &Artwork) -> Size {
        let usual = match method {
            Method::Assemble => ASSEMBLY_CELLS,
            _ if method.tile_side() > 1 => MOSAIC_CELLS,
            _ => return self.grid(frame, PICTURE_CELLS, LEAST_ROUND_CELL),
        };
        let needed = (LEAST_INK_TILES / artwork.ink_share()).sqrt() * f64::from(method.tile_side());
        self.grid(frame, needed.clamp(usual, FINEST_CELLS), 1)
    }

    /// The frame for a source of this shape.
    fn frame(&self, shape: Size) -> Size {
        let side = if is_small(self.format) { SMALL_SIDE } else { Aspect::DEFAULT_SIDE };
        self.resolution.unwrap_or_else(|| {
            self.aspect.unwrap_or(Aspect::nearest(self.scene.size.unwrap_or(shape))).frame(side)
        })
    }
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 6] =
        [Self::Dissolve, Self::Reveal, Self::Assemble, Self::Living, Self::Shatter, Self::Wallpaper];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["dissolve", "reveal", "assemble", "living", "shatter", "wallpaper"][self as usize]
    }

    /// Whether it can only be made from a picture or from words.
    pub fn needs_picture(self) -> bool {
        matches!(self, Self::Assemble | Self::Living | Self::Shatter)
    }

    /// Its length in seconds, where no other is asked for.
    pub fn default_duration(self, format: ExportFormat) -> f64 {
        let seconds = match self {
            Self::Living => 6.0,
            Self::Dissolve | Self::Reveal | Self::Wallpaper => 12.0,
            Self::Assemble | Self::Shatter => 15.0,
        };
        if is_small(format) { seconds * SMALL_LENGTH } else { seconds }
    }

    /// The frames a second of every preset, where no others are asked for.
    pub fn default_fps(format: ExportFormat) -> f64 {
        if is_small(format) { SMALL_FPS } else { ExportSettings::default().fps }
    }

    /// The method by which it makes cells of a picture, where no other is asked for.
    pub fn method(self) -> Method {
        match self {
            Self::Dissolve | Self::Reveal | Self::Wallpaper => Method::Grain,
            Self::Assemble => Method::Assemble,
            Self::Living => Method::Living,
            Self::Shatter => Method::Mosaic,
        }
    }

    /// The exponents that bend a photograph's tones. A tone shows both in how many cells there are and in their colour.
    fn tone_curves(self, method: Method) -> ToneCurves {
        match method {
            Method::Assemble => ToneCurves { cells: 0.3, colours: 0.85 },
            _ if method.tile_side() > 1 => ToneCurves { cells: 0.6, colours: 0.7 },
            _ if self == Self::Reveal => ToneCurves { cells: 0.25, colours: 0.5 },
            _ => ToneCurves { cells: 0.4, colours: 0.6 },
        }
    }

    /// The cells to start from, and the settings that make the video of them.
    pub fn prepare(
        self,
        source: Source,
        options: &PresetOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<(Scene, ExportSettings), PresetError> {
        let seed = options.scene.seed.unwrap_or_else(Soup::random_seed);
        let settings = ExportSettings {
            duration: Some(options.duration.unwrap_or(self.default_duration(options.format))),
            fps: options.fps.unwrap_or(Self::default_fps(options.format)),
            transparent: options.transparent,
            ..ExportSettings::default()
        };
        let planner = Planner { preset: self, options, seed, progress };
        if let Source::Text(text) = &source {
            let frame = options.frame(Soup::DEFAULT_SIZE);
            let (words, warning) =
                Picture::from_text(text, options.scene.size.unwrap_or(frame)).map_err(SceneError::from)?;
            let (mut scene, settings) =
                self.prepare_picture(&words, Kind::Words, frame, settings, &planner, limits)?;
            scene.warnings.splice(..0, warning);
            Ok((scene, settings))
        } else if let Some(picture) = picture_of(&source) {
            let whole = Crop::whole(picture.size());
            let part =
                options.scene.crop.unwrap_or(whole).check_inside(whole.size).map_err(SceneError::from)?;
            let kind = Kind::detect(picture, part);
            let frame =
                options.frame(if let Kind::Graphic(graphic) = kind { graphic.ink.size } else { part.size });
            self.prepare_picture(picture, kind, frame, settings, &planner, limits)
        } else if self.needs_picture() {
            Err(PresetError::NeedsPicture(self))
        } else {
            self.prepare_cells(source, settings, &planner, limits)
        }
    }

    fn prepare_picture(
        self,
        picture: &Picture,
        kind: Kind,
        frame: Size,
        settings: ExportSettings,
        planner: &Planner,
        limits: Limits,
    ) -> Result<(Scene, ExportSettings), PresetError> {
        let options = planner.options;
        let method = options.method.unwrap_or(self.method());
        let closeness = if method.tile_side() > 1 { TILED_CLOSENESS } else { 1.0 };
        let shape = options.scene.size.map_or(frame, |grid| grid.scaled_to_fit(frame));
        let artwork = Artwork::new(picture, kind, shape, closeness, options).map_err(SceneError::from)?;
        let grid = options.picture_grid(frame, method, &artwork);
        let GridArtwork { tones, tint, dots } = artwork.on_grid(grid, self.tone_curves(method));
        let scene_options = SceneOptions {
            size: Some(grid),
            edges: options.scene.edges.or((self == Self::Shatter).then_some(Edges::Infinite)),
            seed: Some(planner.seed),
            conversion: Conversion {
                method,
                level: options.threshold.unwrap_or(Conversion::default().level),
                invert: false,
            },
            fit: Fit::Stretch,
            crop: None,
            ..options.scene.clone()
        };
        let tones = Source::Picture(Arc::new(Picture::from_image(DynamicImage::from(tones))));
        let mut scene = Scene::new(tones, &scene_options, limits, planner.progress)?;
        let fade = PictureFade {
            picture: artwork.shown(grid, options.transparent),
            dots,
            subject: artwork.subject,
            time: 0.0..1.0,
            front_time: 0.0,
            lasting_dots: 0.0,
        };
        let cells = grid.centred();
        let mut settings = ExportSettings {
            scale: Scale::Fill(frame),
            view: Some(cells),
            theme: artwork.theme,
            tint,
            ..settings
        };
        planner.add_motion(
            &mut scene,
            &mut settings,
            Some(PlacedArtwork { artwork: &artwork, cells, fade: &fade }),
        )?;
        Ok((scene, settings))
    }

    /// For a soup or a pattern.
    fn prepare_cells(
        self,
        source: Source,
        settings: ExportSettings,
        planner: &Planner,
        limits: Limits,
    ) -> Result<(Scene, ExportSettings), PresetError> {
        let options = planner.options;
        let frame = options.frame(Soup::DEFAULT_SIZE);
        let is_soup = matches!(source, Source::Soup);
        let scene_options = SceneOptions {
            size: if is_soup {
                Some(options.grid(frame, SOUP_CELLS, LEAST_ROUND_CELL))
            } else {
                options.scene.size
            },
            seed: Some(planner.seed),
            density: options.density.unwrap_or(Density::from_fraction(SOUP_DENSITY)),
            ..options.scene.clone()
        };
        let mut scene = Scene::new(source, &scene_options, limits, planner.progress)?;
        let theme = options.theme.unwrap_or(THEMES[0]);
        let mut settings = ExportSettings {
            scale: Scale::Fill(frame),
            view: options
                .cell_size
                .filter(|_| !is_soup)
                .map(|cell| view_at_cell_size(&scene.universe, frame, cell)),
            theme: options.cell_shape.map_or(theme, |shape| theme.with_shape(shape)),
            ..settings
        };
        planner.add_motion(&mut scene, &mut settings, None)?;
        Ok((scene, settings))
    }
}
