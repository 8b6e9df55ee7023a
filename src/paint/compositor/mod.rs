//! Draws frames in true colour: at any position and zoom, between two generations, with glow, and under a picture.
//!
//! Colours are worked out once a texel. A row of pixels is then a few vectorised passes over rows that are scaled up.

mod annotations;
mod caption;
mod cells;
mod discs;
mod noise;
mod picture_fade;
mod scaler;
mod shapes;
mod svg;
mod view;

use std::sync::Arc;

use cells::CellPlane;
pub use cells::TintStyle;
use discs::DiscCoverage;
pub use picture_fade::PictureFade;
use scaler::{Axis, Filter, RowScaler};
use shapes::ShapedCells;
pub use view::FrameView;

use super::pixels::{Rgba, blend_row, mix_rows, opaque};
use super::{Glow, Lattice, PixelFormat, RasterImage, Theme};
use crate::formats::ViewerScript;
use crate::life::{Rule, Universe, Viewport};
use crate::seed::Tint;

/// How all the frames of one export look.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The colours and the shape of the cells.
    pub theme: Theme,
    /// How cells take the colours of a picture.
    pub tint_style: TintStyle,
    /// Cells swell as they are born, and shrink as they die.
    pub fades: bool,
    /// The halo around the cells.
    pub glow: Glow,
    /// There is no background.
    pub is_transparent: bool,
    /// The picture that shows at first.
    pub picture_fade: Option<PictureFade>,
    /// The script whose labels are drawn.
    pub script: Option<Arc<ViewerScript>>,
}

/// The shades of one generation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShadePlane {
    /// The texels that were painted.
    pub viewport: Viewport,
    /// A shade for each, row by row.
    pub shades: Vec<u8>,
    /// The picture whose colours the cells take.
    pub tint: Option<Tint>,
}

/// A generation, and its share in a frame.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "described above")]
pub struct Layer {
    pub plane: Arc<ShadePlane>,
    pub weight: f32,
}

/// A run that takes over patch by patch, since an even mix of two runs would be a dull haze.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossFade {
    /// At least one has some weight.
    pub layers: Vec<Layer>,
    /// From 0 to 1.
    pub progress: f32,
}

/// What one frame shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Composition {
    /// Where the frame lies.
    pub view: FrameView,
    /// At least one has some weight.
    pub layers: Vec<Layer>,
    /// Another run that takes over from those layers.
    pub cross_fade: Option<CrossFade>,
    /// How far the look's picture has faded, while it shows.
    pub fade_progress: Option<f32>,
    /// The generation to write on the frame.
    pub caption: Option<u128>,
    /// Where the look's script has come to.
    pub script_moment: Option<ScriptMoment>,
}

/// What a script's labels depend on.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct ScriptMoment {
    pub generation: u128,
    pub population: u128,
    pub caption: Option<String>,
}

/// Makes the images of one export.
pub struct Compositor {
    size: [usize; 2],
    /// The size as a share of the export's. Cells in a preview have the shape that they will have there.
    reduction: f64,
    look: Look,
    rule: Rule,
    lattice: Lattice,
}

impl Look {
    fn background(&self) -> Rgba {
        if self.is_transparent { [0; 4] } else { opaque(self.theme.dead) }
    }

    /// The texels around a frame that have a part in it.
    pub fn margin(&self) -> usize {
        if self.glow == Glow::OFF { 1 } else { Glow::REACH }
    }
}

impl ShadePlane {
    /// Copies the shades that lie in a viewport into that viewport's texels.
    pub fn copy_into(&self, shades: &mut [u8], viewport: &Viewport) {
        let level = viewport.level;
        let shared =
            self.viewport.cells().zip(viewport.cells()).and_then(|(own, other)| own.intersection(other));
        let Some(shared) = shared.filter(|_| self.viewport.level == level) else { return };
        let shared = Viewport::covering(shared, level);
        let row_in = |whole: &Viewport, y: usize| {
            let start =
                ((shared.top - whole.top) as usize + y) * whole.width + (shared.left - whole.left) as usize;
            start..start + shared.width
        };
        for y in 0..shared.height {
            shades[row_in(viewport, y)].copy_from_slice(&self.shades[row_in(&self.viewport, y)]);
        }
    }
}

impl Compositor {
    /// A compositor for frames of this size, which is `reduction` times that of the export.
    pub fn new(size: [usize; 2], reduction: f64, look: Look, universe: &Universe) -> Self {
        let rule = universe.rule().clone();
        Self { size, reduction, look, lattice: Lattice::for_rule(&rule).on_grid(universe.topology()), rule }
    }

    /// What its images have in common.
    pub fn pixel_format(&self) -> PixelFormat {
        PixelFormat { size: self.size, palette: None, background: self.look.background() }
    }

    /// Draws a frame.
    pub fn compose(&self, composition: &Composition) -> RasterImage {
        let Self { look, size: [width, height], .. } = self;
        let view = &composition.view;
        let background = look.background();
        let mut cells = self.cell_plane(composition, look.margin());
        let viewport = cells.viewport;
        let halo =
            (look.glow != Glow::OFF).then(|| look.glow.halo(&cells.colours, viewport.width, background));
        let fade = look.picture_fade.as_ref().zip(composition.fade_progress);
        let picture_opacities =
            fade.and_then(|(fade, progress)| fade.apply(progress, &mut cells, background, self.lattice));

        let (across, down) = self.axes(view, &viewport);
        let cell_pixels =
            if viewport.level == 0 { (view.cell_pixels() / self.reduction) as f32 } else { 0.0 };
        let icons = look.theme.icons(&self.rule);
        let has_discs = self.lattice == Lattice::Square && icons.is_none();
        let roundness = if has_discs { look.theme.roundness(cell_pixels) } else { 0.0 };
        let unstaggered = Axis { start: view.texels_from(&viewport)[0], ..across[0] };
        let shapes = ShapedCells::new(
            &cells,
            (self.lattice, icons),
            [unstaggered, down],
            &look.theme,
            cell_pixels,
            background,
        );
        let corner_fill = if look.is_transparent { 0.0 } else { look.theme.corner_fill(cell_pixels) };
        let mut colours = RowScaler::new(&cells.colours, across, down, Filter::Area);
        let mut discs = (roundness > 0.0)
            .then(|| DiscCoverage::new(&cells.sizes, unstaggered, down, roundness, corner_fill));
        let mut halo = halo.as_ref().map(|halo| RowScaler::new(halo, across, down, Filter::Linear));
        let mut picture = fade.zip(picture_opacities.as_ref()).map(|((fade, _), opacities)| {
            (fade.scaler(view, self.size), RowScaler::new(opacities, across, down, Filter::Area))
        });

        let background_row = vec![background; *width];
        let glow_limit =
            vec![if look.is_transparent { [u8::MAX; 4] } else { Glow::limit(&look.theme) }; *width];
        let mut pixels = vec![[0; 4]; width * height];
        for (y, row) in pixels.chunks_mut(*width).enumerate() {
            match &mut discs {
                Some(discs) => mix_rows(row, &background_row, colours.row(y), discs.row(y)),
                None => row.copy_from_slice(colours.row(y)),
            }
            if let Some(shapes) = &shapes {
                shapes.draw_row(y, row);
            }
            if let Some(halo) = &mut halo {
                blend_row(row, &glow_limit, halo.row(y));
            }
            if let Some((picture, opacities)) = &mut picture {
                blend_row(row, picture.row(y), opacities.row(y));
            }
        }
        if let Some((script, moment)) = look.script.as_ref().zip(composition.script_moment.as_ref()) {
            self.draw_script(&mut pixels, script, moment, view);
        }
        if let Some(generation) = composition.caption {
            caption::draw(&mut pixels, self.size, generation, &look.theme);
        }
        RasterImage { width: *width, height: *height, bytes: pixels.into_flattened() }
    }

    fn cell_plane(&self, composition: &Composition, margin: usize) -> CellPlane {
        CellPlane::new(composition, composition.view.viewport(self.size, margin), &self.look, &self.rule)
    }

    fn is_staggered(&self, viewport: &Viewport, row: usize) -> bool {
        viewport.level == 0 && self.lattice.is_staggered(viewport.top + row as i64)
    }

    /// The axes across a viewport's even and odd rows, and the axis down.
    fn axes(&self, view: &FrameView, viewport: &Viewport) -> ([Axis; 2], Axis) {
        let [across, down] = [0, 1].map(|axis| Axis {
            start: view.texels_from(viewport)[axis],
            pixels_per_texel: view.texel_pixels()[axis],
            pixels: self.size[axis],
            texels: [viewport.width, viewport.height][axis],
        });
        let across_row = |row: usize| {
            if row < viewport.height && self.is_staggered(viewport, row) {
                across.staggered()
            } else {
                across
            }
        };
        ([across_row(0), across_row(1)], down)
    }
}
