//! Sets a source on a grid, as the options ask.

use std::sync::Arc;

use super::{
    Conversion, Crop, CropError, Density, Fit, Framing, Link, Method, Picture, Soup, Source, Symmetry,
    TextError, Tint, disturbance, send_gliders,
};
use crate::formats::{Reading, Staging};
use crate::job::Progress;
use crate::life::{
    Boundary, Cells, Credits, Edges, Halt, Pattern, Rect, Resources, Rule, Size, SizeError, Topology,
    TopologyError, Universe,
};
use crate::numbers::counted;

/// The cells that are left on each side of a pattern when a grid is made for it.
const MARGIN: u128 = 64;

/// What the user asked for. What is `None` comes from the source, or is a default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the command line's options, by their names")]
pub struct Options {
    pub rule: Option<Rule>,
    pub edges: Option<Edges>,
    pub size: Option<Size>,
    /// A grid with more to it than edges and a size, such as a shift. It holds while those two agree with it.
    pub grid: Option<Topology>,
    pub density: Density,
    pub seed: Option<u64>,
    pub patch: Option<Size>,
    pub symmetry: Symmetry,
    pub conversion: Conversion,
    pub fit: Fit,
    pub crop: Option<Crop>,
    pub gliders: u32,
}

/// A universe, ready to run, with what is known about it.
pub struct Scene {
    /// The cells.
    pub universe: Universe,
    /// The words of the file that it came from.
    pub credits: Credits,
    /// The seed, if anything was left to chance.
    pub seed: Option<u64>,
    /// The soup, if the cells are nothing else.
    pub soup: Option<Soup>,
    /// The picture that the cells were made from, and how it lies under them.
    pub picture: Option<(Arc<Picture>, Framing)>,
    /// How it was shown, if it was saved as a scene.
    pub staging: Option<Staging>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Why a source could not be set on a grid.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SceneError {
    #[error("the {what} is {}x{} cells and does not fit a grid of {grid}; choose a larger grid", cells.width(), cells.height())]
    DoesNotFit { what: &'static str, cells: Rect, grid: Size },
    #[error("no grid can hold the pattern: {0}")]
    NoGrid(#[from] SizeError),
    #[error(transparent)]
    Topology(#[from] TopologyError),
    #[error(transparent)]
    Crop(#[from] CropError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Engine(#[from] Halt),
}

impl Options {
    /// The grid that was asked for, and the extent for a soup or a picture. Where the options are silent,
    /// those are a torus and `size`.
    fn layout(&self, size: Size) -> Result<(Option<Topology>, Size), TopologyError> {
        let agrees = |grid: &Topology| {
            self.edges == Some(Edges::of(Some(*grid))) && grid.has_size(self.size.unwrap_or(size))
        };
        if let Some(grid) = self.grid.filter(agrees) {
            return Ok((Some(grid), self.size.unwrap_or(size)));
        }
        let topology = match (self.edges.unwrap_or(Edges::Bounded(Boundary::Torus)).boundary(), self.size) {
            (Some(boundary), Some(size)) => Some(Topology::new(boundary, size)?),
            (boundary, _) => boundary.map(|boundary| boundary.around(size)),
        };
        Ok((topology, topology.map(Topology::size).or(self.size).unwrap_or(size)))
    }

    /// The grid for a picture of so many pixels, and how the picture lies on it.
    pub fn frame(&self, picture: Size) -> Result<(Option<Topology>, Framing), SceneError> {
        let crop = self.crop.unwrap_or(Crop::whole(picture)).within(picture)?;
        let (topology, extent) = self.layout(self.conversion.method.grid_for(crop.size))?;
        Ok((topology, Framing::new(crop, extent, self.fit)))
    }

    /// These options with the size for a picture of words, which has no size of its own.
    pub fn for_text(&self) -> Self {
        let size = self.conversion.method.grid_for(Soup::DEFAULT_SIZE);
        let size = self.edges.and_then(|edges| edges.around(size)).map_or(size, Topology::size);
        Self { size: self.size.or(Some(size)), crop: None, ..*self }
    }

    /// Whether a finished scene would be another with these.
    pub fn alters_scenes(&self) -> bool {
        self.rule.is_some() || self.edges.is_some() || self.size.is_some() || self.gliders > 0
    }

    fn pattern<C>(&self, cells: C, topology: Option<Topology>) -> Pattern<C> {
        Pattern { rule: self.rule.unwrap_or_default(), topology, ..Pattern::of(cells) }
    }
}

/// The warning for dying cells that a new rule has no state for.
pub fn dropped_states(count: u128) -> Option<String> {
    (count > 0)
        .then(|| format!("the rule has no state for {}, so they are gone", counted(count, "dying cell")))
}

impl Scene {
    /// Makes the scene for a source.
    pub fn new(
        source: Source,
        options: &Options,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let seed = options.seed.unwrap_or_else(Soup::random_seed);
        let mut scene = match source {
            Source::Soup => Self::soup(options, seed, resources, progress)?,
            Source::Link(link) => Self::link(*link, options, resources, progress)?,
            Source::Still(reading, _) => Self::pattern(*reading, options, resources, progress)?,
            Source::Picture(picture) => Self::picture(picture, options, seed, resources, progress)?,
            Source::Text(text) => {
                let options = options.for_text();
                let (picture, warning) = Picture::of_text(&text, options.size.unwrap_or(Soup::DEFAULT_SIZE))?;
                let mut scene = Self::picture(Arc::new(picture), &options, seed, resources, progress)?;
                scene.warnings.splice(..0, warning);
                scene
            }
            Source::Pattern(reading) => Self::pattern(*reading, options, resources, progress)?,
        };
        scene.warnings.extend(send_gliders(&mut scene.universe, options.gliders, seed, progress)?.1);
        scene.soup.take_if(|_| options.gliders > 0);
        scene.seed = scene.seed.or((options.gliders > 0).then_some(seed));
        Ok(scene)
    }

    /// The colours of the picture under the cells, if they came from one.
    pub fn tint(&self) -> Option<Tint> {
        self.picture.as_ref().map(|(picture, framing)| picture.tint(*framing))
    }

    /// Puts a pattern's cells on its grid just where they are, and warns of those that fall outside.
    pub fn placed(
        pattern: Pattern<impl Cells>,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let (universe, lost) = Universe::new(&pattern, resources, progress)?;
        let warning = |grid: Topology| {
            let [width, height] = grid.sides();
            format!("{} fell outside the {width}x{height} grid", counted(lost, "live cell"))
        };
        let warnings = pattern.topology.filter(|_| lost > 0).map(warning).into_iter().collect();
        Ok(Self {
            universe,
            credits: pattern.credits,
            seed: None,
            soup: None,
            picture: None,
            staging: None,
            warnings,
        })
    }

    fn soup(
        options: &Options,
        seed: u64,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let (topology, extent) = options.layout(Soup::DEFAULT_SIZE)?;
        let size = options.patch.unwrap_or(extent);
        if topology.is_some_and(|grid| !grid.rect().holds(size.centred())) {
            return Err(SceneError::DoesNotFit { what: "patch", cells: size.centred(), grid: extent });
        }
        let Options { density, symmetry, .. } = *options;
        let soup = Soup { seed, density, size: symmetry.within(size), symmetry };
        Self::sown(options.pattern(soup, topology), resources, progress)
    }

    /// A soup, run up to the pattern's generation.
    fn sown(pattern: Pattern<Soup>, resources: Resources, progress: &Progress) -> Result<Self, SceneError> {
        let (soup, generation) = (pattern.cells, pattern.generation);
        let mut scene = Self::placed(Pattern { generation: 0, ..pattern }, resources, progress)?;
        scene.universe.run(generation, progress)?;
        Ok(Self { seed: Some(soup.seed), soup: Some(soup), ..scene })
    }

    fn link(
        Link { mut reading, soup }: Link,
        options: &Options,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        if let Some(soup) = soup {
            let scene = Self::sown(reading.pattern.with_cells(soup), resources, progress)?;
            if !options.alters_scenes() {
                return Ok(Self { staging: reading.staging, warnings: reading.warnings, ..scene });
            }
            reading.pattern = scene.universe.snapshot(scene.credits);
        }
        Self::pattern(reading, options, resources, progress)
    }

    fn picture(
        picture: Arc<Picture>,
        options: &Options,
        seed: u64,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let ((topology, framing), conversion) = (options.frame(picture.size())?, options.conversion);
        let (method, cells) = (conversion.method, framing.cells);
        let mut scene = if method == Method::Threshold {
            Self::placed(options.pattern(picture.cut(framing, conversion), topology), resources, progress)?
        } else {
            let needed = u128::from(cells.area()) * method.bytes_a_cell();
            resources.afford(needed, || format!("a picture of {cells} cells")).map_err(Halt::from)?;
            let cells = picture.shades(framing).cells(conversion, seed, progress).map_err(Halt::from)?;
            Self::placed(options.pattern(cells, topology), resources, progress)?
        };
        if scene.universe.population() == 0 {
            let opaque = picture.cut(framing, Conversion { level: 0, ..Conversion::default() });
            let cause = match (method, conversion.invert) {
                _ if opaque.bounds().is_none() => "the picture is transparent",
                (Method::Mosaic, _) if cells.width().min(cells.height()) < 7 => {
                    "a mosaic needs at least 7x7 cells"
                }
                (Method::Edges, _) => "the picture has no edges that are sharp enough; lower the threshold",
                (_, false) => {
                    "the picture is all darker than the threshold; lower that, or use --invert to make dark alive"
                }
                (_, true) => {
                    "the picture is nowhere darker than the threshold; raise that, or leave out --invert"
                }
            };
            scene.warnings.push(format!("no cell is alive: {cause}"));
        } else if method == Method::Mosaic {
            scene.warnings.extend(disturbance(scene.universe.rule(), Edges::of(topology)));
        }
        Ok(Self {
            seed: (method == Method::Grain).then_some(seed),
            picture: Some((picture, framing)),
            ..scene
        })
    }

    fn pattern(
        reading: Reading,
        options: &Options,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let Reading { mut pattern, staging, mut warnings } = reading;
        let dropped =
            pattern.set_rule(options.rule.unwrap_or(pattern.rule), resources).map_err(Halt::from)?;
        warnings.extend(dropped_states(dropped));
        let (own, resources) = (pattern.topology, Resources { in_use: pattern.cells.bytes(), ..resources });
        let silent = own.is_none() && options.size.is_some();
        let edges = options.edges.or((!silent).then_some(Edges::of(own)));
        let options = Options { edges, grid: options.grid.or(own), ..*options };
        let mut scene = match own.filter(|own| {
            options.size.is_none_or(|size| size == own.size())
                && (own.endless() == [false; 2] || edges == Some(Edges::of(Some(*own))))
        }) {
            _ if options.edges == Some(Edges::Infinite) => {
                Self::placed(Pattern { topology: None, ..pattern }, resources, progress)
            }
            Some(own) => Self::placed(
                Pattern { topology: options.layout(own.size())?.0, ..pattern },
                resources,
                progress,
            ),
            None => Self::centred(pattern, &options, resources, progress),
        }?;
        scene.warnings.splice(..0, warnings);
        Ok(Self { staging, ..scene })
    }

    /// Puts a pattern in the middle of the grid that the options give it.
    pub fn centred(
        mut pattern: Pattern,
        options: &Options,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SceneError> {
        let from = pattern.cells.bounds().unwrap_or(Rect::cell(0, 0));
        let roomy = || Size::new(from.width() + 2 * MARGIN, from.height() + 2 * MARGIN);
        let (topology, grid) = options.layout(options.size.map_or_else(roomy, Ok)?)?;
        let to = Rect::centred(from.width(), from.height());
        if topology.is_some_and(|grid| !grid.rect().holds(to)) {
            return Err(SceneError::DoesNotFit { what: "pattern", cells: from, grid });
        }
        let by =
            [(from.left, to.left), (from.top, to.top)].map(|(from, to)| i128::from(to) - i128::from(from));
        pattern.cells.shift(by, resources).map_err(Halt::from)?;
        Self::placed(Pattern { topology, ..pattern }, resources, progress)
    }
}
