//! Applies ICC profiles. One that is broken, or is for another kind of pixels, is passed over.

use std::sync::Arc;

use image::DynamicImage;
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};

/// Pixels are converted in place, through a buffer of this many.
const BATCH_PIXELS: usize = 4096;
/// That of middle grey. No print's black is taken to be lighter.
const MAX_BLACK_LUMINANCE: f32 = 0.18;

/// Converts a grey or RGB image from the profile `icc`.
pub fn to_srgb(image: DynamicImage, icc: Option<&[u8]>) -> DynamicImage {
    let Some(icc) = icc else { return image };
    let has_alpha = image.color().has_alpha();
    if image.color().has_color() {
        let layout = if has_alpha { Layout::Rgba } else { Layout::Rgb };
        match transform_to_srgb(icc, DataColorSpace::Rgb, layout, layout) {
            Some(transform) if changes_colours(&*transform, layout) => convert_rgb(image, &*transform),
            _ => image,
        }
    } else {
        match grey_table(icc) {
            Some(table) => convert_grey(image, &table),
            None => image,
        }
    }
}

/// A printing process: what colour each mixture of inks gives.
pub struct CmykProfile {
    transform: Arc<Transform8BitExecutor>,
    /// What each sRGB level becomes, so that the darkest print is black. moxcms leaves it dark grey.
    black_point_compensation: [u8; 256],
}

impl CmykProfile {
    pub fn parse(icc: &[u8]) -> Option<Self> {
        // To moxcms, any four channels are laid out as RGBA.
        let transform = transform_to_srgb(icc, DataColorSpace::Cmyk, Layout::Rgba, Layout::Rgb)?;
        let mut darkest = [0; 3];
        transform.transform(&[u8::MAX; 4], &mut darkest).ok()?;
        let [red, green, blue] = darkest.map(to_linear);
        let black = (0.2126 * red + 0.7152 * green + 0.0722 * blue).min(MAX_BLACK_LUMINANCE);
        let compensate = |level: usize| from_linear((to_linear(level as u8) - black) / (1.0 - black));
        Some(Self { transform, black_point_compensation: std::array::from_fn(compensate) })
    }

    /// Three bytes for each four inks, of which 0 is none.
    pub fn to_srgb(&self, inks: &[u8]) -> Vec<u8> {
        let mut rgb = vec![0; inks.len() / 4 * 3];
        // It fails only if the lengths do not match.
        let _ = self.transform.transform(inks, &mut rgb);
        for level in &mut rgb {
            *level = self.black_point_compensation[usize::from(*level)];
        }
        rgb
    }
}

fn to_linear(level: u8) -> f32 {
    let level = f32::from(level) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

fn from_linear(light: f32) -> u8 {
    let level = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (level * 255.0).round() as u8
}

fn transform_to_srgb(
    icc: &[u8],
    space: DataColorSpace,
    from: Layout,
    to: Layout,
) -> Option<Arc<Transform8BitExecutor>> {
    let profile = ColorProfile::new_from_slice(icc).ok().filter(|profile| profile.color_space == space)?;
    // The profile's curves count, as in other programs, and not the video standard that it may also name.
    let options = TransformOptions { allow_use_cicp_transfer: false, ..TransformOptions::default() };
    let transform = profile.create_transform_8bit(from, &ColorProfile::new_srgb(), to, options).ok()?;

    // A profile with empty curves or tables would leave nothing of the picture.
    let ends = [vec![0; from.channels()], vec![u8::MAX; from.channels()]].concat();
    let mut converted = vec![0; 2 * to.channels()];
    transform.transform(&ends, &mut converted).ok()?;
    let (first, last) = converted.split_at(to.channels());
    (first[..3] != last[..3]).then_some(transform)
}

/// False for the many variants of sRGB, whose pixels are better left exactly as they are.
fn changes_colours(transform: &Transform8BitExecutor, layout: Layout) -> bool {
    const LEVELS: [u8; 6] = [0, 24, 64, 128, 192, 255];
    let mut colours = Vec::new();
    for red in LEVELS {
        for green in LEVELS {
            for blue in LEVELS {
                colours.extend_from_slice(&[red, green, blue, u8::MAX][..layout.channels()]);
            }
        }
    }
    let mut converted = colours.clone();
    transform.transform(&colours, &mut converted).is_ok()
        && colours.iter().zip(converted).any(|(before, after)| before.abs_diff(after) > 2)
}

fn convert_rgb(image: DynamicImage, transform: &Transform8BitExecutor) -> DynamicImage {
    let convert = |samples: &mut [u8], channels: usize| {
        let mut source = Vec::new();
        for batch in samples.chunks_mut(BATCH_PIXELS * channels) {
            batch.clone_into(&mut source);
            // It fails only if the lengths do not match.
            let _ = transform.transform(&source, batch);
        }
    };
    if image.color().has_alpha() {
        let mut pixels = image.into_rgba8();
        convert(&mut pixels, 4);
        pixels.into()
    } else {
        let mut pixels = image.into_rgb8();
        convert(&mut pixels, 3);
        pixels.into()
    }
}

/// The sRGB level of each grey.
fn grey_table(icc: &[u8]) -> Option<[u8; 256]> {
    let transform = transform_to_srgb(icc, DataColorSpace::Gray, Layout::Gray, Layout::Rgb)?;
    let mut colours = [[0; 3]; 256];
    transform.transform(&Vec::from_iter(0..=u8::MAX), colours.as_flattened_mut()).ok()?;
    Some(colours.map(|[_, green, _]| green))
}

fn convert_grey(image: DynamicImage, table: &[u8; 256]) -> DynamicImage {
    let convert = |samples: &mut [u8], channels: usize| {
        for grey in samples.iter_mut().step_by(channels) {
            *grey = table[usize::from(*grey)];
        }
    };
    if image.color().has_alpha() {
        let mut pixels = image.into_luma_alpha8();
        convert(&mut pixels, 2);
        pixels.into()
    } else {
        let mut pixels = image.into_luma8();
        convert(&mut pixels, 1);
        pixels.into()
    }
}
