//! A picture made ready for a preset: cropped or set in the frame, with the tones that become cells and their colours.

use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage, imageops};

use super::graphic::{self, Graphic};
use super::{PresetOptions, subject};
use crate::life::Size;
use crate::paint::{Rgb, THEMES, Theme, gradient, luma, mix, without_alpha};
use crate::seed::{Crop, CropError, Fit, Framing, Picture, Tint};

/// The most pixels of a picture that are shown.
const MAX_CANVAS: Size = Size::clamped(2560, 2560);
/// The share of the frame's width or height that a graphic takes.
const GRAPHIC_FILL: f64 = 0.8;
/// The colours of words, from left to right.
const WORD_COLOURS: [Rgb; 4] =
    [[0x2D, 0xF0, 0xC8], [0x38, 0xBD, 0xF8], [0xA7, 0x8B, 0xFA], [0xFB, 0x6F, 0xB8]];
/// The share of a photograph's pixels that count as its highlights.
const HIGHLIGHT_SHARE: f64 = 0.03;

/// What the picture is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Photograph,
    Graphic(Graphic),
    Words,
}

/// The exponents for a photograph's tones. Below 1 they lift the shadows.
#[derive(Clone, Copy)]
pub struct ToneCurves {
    /// For how many cells there are.
    pub cells: f32,
    /// For how bright those are.
    pub colours: f32,
}

pub struct Artwork {
    /// The picture as it is shown, in the shape of the grid.
    canvas: RgbaImage,
    /// Where the subject is, as shares of the canvas's width and height.
    pub subject: [f32; 2],
    pub kind: Kind,
    pub theme: Theme,
    /// Whether the cells take their colours from the picture.
    has_colours: bool,
    /// Dark is alive, or light is, where the user has said which.
    invert: Option<bool>,
}

impl Kind {
    pub fn detect(picture: &Picture, part: Crop) -> Self {
        Graphic::detect(picture, part, THEMES[0].dead).map_or(Self::Photograph, Self::Graphic)
    }
}

impl Artwork {
    /// `frame` has the shape of the grid. A photograph is cropped to `closeness` of the most that would fill it.
    pub fn new(
        picture: &Picture,
        kind: Kind,
        frame: Size,
        closeness: f32,
        options: &PresetOptions,
    ) -> Result<Self, CropError> {
        let chosen_crop = options.scene.crop.filter(|_| kind != Kind::Words);
        let part = chosen_crop.unwrap_or(Crop::whole(picture.size())).check_inside(picture.size())?;
        let size = if MAX_CANVAS.can_contain(frame) { frame } else { frame.scaled_to_fit(MAX_CANVAS) };
        let mut subject = [0.5; 2];
        let framing = match (kind, options.fit) {
            (Kind::Graphic(Graphic { ink, .. }), None) => {
                let [width, height] =
                    [size.width(), size.height()].map(|side| (f64::from(side) * GRAPHIC_FILL) as u32);
                Framing::new(ink, Size::clamped(width, height), Fit::Contain)
            }
            (Kind::Photograph, None) => {
                let found = subject::find(picture, part);
                let crop = subject::crop_around(
                    found,
                    part,
                    size,
                    if chosen_crop.is_some() { 1.0 } else { closeness },
                );
                subject = [
                    (found[0] - crop.left as f32) / crop.size.width() as f32,
                    (found[1] - crop.top as f32) / crop.size.height() as f32,
                ];
                Framing::new(crop, size, Fit::Cover)
            }
            (_, fit) => Framing::new(part, size, fit.unwrap_or(Fit::Cover)),
        };
        let mut canvas = RgbaImage::new(size.width(), size.height());
        let [left, top] = [size.width() - framing.cells.width(), size.height() - framing.cells.height()]
            .map(|room| i64::from(room / 2));
        imageops::replace(&mut canvas, &picture.sharp_colours(framing), left, top);

        let theme = options.theme.unwrap_or(match kind {
            Kind::Graphic(Graphic { background, .. }) => Theme::suiting(background),
            Kind::Photograph | Kind::Words => THEMES[0],
        });
        let theme = options.cell_shape.map_or(theme, |shape| theme.with_shape(shape));
        let has_colours = options.theme.is_none() || options.picture_colours;
        if kind == Kind::Words {
            let own_colour = [theme.live_colour()];
            colour_words(&mut canvas, if has_colours { &WORD_COLOURS } else { &own_colour });
        }
        Ok(Self { canvas, subject, kind, theme, has_colours, invert: options.invert })
    }

    /// The share of the canvas that is not background.
    pub fn ink_share(&self) -> f64 {
        if self.kind == Kind::Photograph {
            return 1.0;
        }
        let amounts = graphic::ink_amounts(&self.canvas, self.background());
        amounts.iter().map(|&amount| f64::from(amount)).sum::<f64>() / (255.0 * amounts.len() as f64)
    }

    /// Whether it has more blue than red.
    pub fn is_bluish(&self) -> bool {
        let excess =
            |&Rgba([red, _, blue, alpha]): &Rgba<u8>| (i64::from(blue) - i64::from(red)) * i64::from(alpha);
        self.canvas.pixels().map(excess).sum::<i64>() > 0
    }

    /// The colour behind the canvas's transparent parts, from which a graphic's ink stands out.
    fn background(&self) -> Rgb {
        match self.kind {
            Kind::Graphic(Graphic { background, .. }) => background,
            Kind::Photograph | Kind::Words => self.theme.dead,
        }
    }

    fn scaled(&self, grid: Size) -> RgbaImage {
        let size = if MAX_CANVAS.can_contain(grid) { grid } else { grid.scaled_to_fit(MAX_CANVAS) };
        let picture = Picture::from_image(DynamicImage::from(self.canvas.clone()));
        picture.sharp_colours(Framing::new(Crop::whole(picture.size()), size, Fit::Stretch))
    }

    /// What becomes of the picture on a grid.
    pub fn on_grid(&self, grid: Size, curves: ToneCurves) -> GridArtwork {
        let pixels = self.scaled(grid);
        let tones = self.tones(&pixels, curves.cells);
        let with_alpha = |colour_of: &dyn Fn(u32, u32) -> Rgb, alpha_of: &dyn Fn(u32, u32) -> u8| {
            let pixel = |x, y| {
                let [red, green, blue] = colour_of(x, y);
                Rgba([red, green, blue, alpha_of(x, y)])
            };
            Tint::new(grid.centred(), RgbaImage::from_fn(pixels.width(), pixels.height(), pixel))
        };
        let tone_at = |x, y| tones.get_pixel(x, y)[0];
        if !self.has_colours {
            let dots = with_alpha(&|_, _| self.theme.live_colour(), &tone_at);
            return GridArtwork { tones, tint: None, dots };
        }
        let mut colours = pixels.clone();
        let dots = if self.kind == Kind::Photograph {
            if !self.theme.is_light() {
                brighten(&mut colours, curves.colours);
            }
            Tint::new(grid.centred(), pixels.clone())
        } else {
            graphic::spread_ink(&mut colours, self.background());
            with_alpha(&|x, y| without_alpha(colours.get_pixel(x, y).0), &tone_at)
        };
        GridArtwork { tones, tint: Some(Tint::new(grid.centred(), colours)), dots }
    }

    /// How alive each pixel is.
    fn tones(&self, pixels: &RgbaImage, gamma: f32) -> GrayImage {
        if self.kind != Kind::Photograph && self.invert.is_none() {
            return graphic::ink_amounts(pixels, self.background());
        }
        let invert = self.invert.unwrap_or(self.theme.is_light());
        let grey_of = |pixel: &Rgba<u8>| {
            let colour = graphic::flattened(pixel.0, self.background());
            // A deep red or blue is dark as a grey, and yet worth showing.
            let grey = if self.has_colours {
                luma(colour).midpoint(graphic::contrast(colour, [0; 3]))
            } else {
                luma(colour)
            };
            if invert { u8::MAX - grey } else { grey }
        };
        let highlight = highlight_level(pixels.pixels().map(grey_of));
        let curve: [u8; 256] =
            std::array::from_fn(|grey| (255.0 * (grey as f32 / highlight).powf(gamma)) as u8);
        GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| {
            Luma([curve[usize::from(grey_of(pixels.get_pixel(x, y)))]])
        })
    }

    /// The picture as it is shown over the cells of a grid.
    pub fn shown(&self, grid: Size, is_transparent: bool) -> Tint {
        let mut pixels = self.canvas.clone();
        let background = self.background();
        let ink =
            matches!(self.kind, Kind::Graphic(_)).then(|| graphic::ink_amounts(&self.canvas, background));
        for (x, y, Rgba(pixel)) in pixels.enumerate_pixels_mut() {
            // A graphic's own background gives way to the video's.
            if let Some(ink) = ink.as_ref().filter(|_| is_transparent || background != self.theme.dead) {
                pixel[3] = pixel[3].min(ink.get_pixel(x, y)[0]);
            }
            let [red, green, blue] =
                graphic::flattened(*pixel, if is_transparent { [0; 3] } else { self.theme.dead });
            *pixel = [red, green, blue, if is_transparent { pixel[3] } else { u8::MAX }];
        }
        Tint::new(grid.centred(), pixels)
    }
}

/// An [`Artwork`] at a pixel a cell.
pub struct GridArtwork {
    /// Light is alive.
    pub tones: GrayImage,
    /// The colours of the cells, unless they are the theme's.
    pub tint: Option<Tint>,
    /// The dots that the picture breaks up into.
    pub dots: Tint,
}

/// Turns white words on black into coloured ones on nothing.
fn colour_words(canvas: &mut RgbaImage, colours: &[Rgb]) {
    let (width, height) = canvas.dimensions();
    for (x, y, Rgba(pixel)) in canvas.enumerate_pixels_mut() {
        let share = x as f32 / width as f32 * 0.85 + y as f32 / height as f32 * 0.15;
        let [red, green, blue] = gradient(colours, ((share - 0.1) / 0.8).clamp(0.0, 1.0));
        *pixel = [red, green, blue, pixel[0]];
    }
}

/// The level that the highlights reach, but no less than a quarter of white, since below that there is only noise.
fn highlight_level(levels: impl Iterator<Item = u8>) -> f32 {
    let mut levels = Vec::from_iter(levels);
    let rank = (levels.len() as f64 * (1.0 - HIGHLIGHT_SHARE)) as usize;
    let (_, &mut level, _) = levels.select_nth_unstable(rank);
    f32::from(level.max(64))
}

/// Lifts a photograph's colours. Cells cover only a part of it, and its shadows already have fewer of them.
fn brighten(pixels: &mut RgbaImage, gamma: f32) {
    const SATURATION: f32 = 1.25;
    let value_of = |pixel: &[u8; 4]| graphic::contrast(without_alpha(*pixel), [0; 3]);
    let highlight = highlight_level(pixels.pixels().map(|pixel| value_of(&pixel.0)));
    for Rgba(pixel) in pixels.pixels_mut() {
        let value = f32::from(value_of(pixel)).max(1.0);
        let lifted = 255.0 * (value / highlight).min(1.0).powf(gamma);
        let colour = without_alpha(*pixel)
            .map(|channel| (lifted * (f32::from(channel) / value).powf(SATURATION)) as u8);
        // What is nearly black has no colour of its own, only noise.
        let colour = mix(THEMES[0].trail_colour(), colour, (value * 8.0).min(255.0) as u8);
        *pixel = [colour[0], colour[1], colour[2], pixel[3]];
    }
}
