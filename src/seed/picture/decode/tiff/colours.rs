//! Turns a TIFF's samples into grey or RGB pixels in sRGB, with their alpha.

use image::{DynamicImage, ImageBuffer};
use tiff::tags::Tag;

use super::super::error::PictureError;
use super::super::profile::{self, CmykProfile};
use super::header::{ColourModel, Header, damaged};

const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// What the sample after the colour's means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alpha {
    Straight,
    /// The colour has been multiplied by it.
    Premultiplied,
}

pub fn to_image(header: &Header, samples: Vec<u8>) -> Result<DynamicImage, PictureError> {
    let icc = header.tags.bytes(Tag::IccProfile);
    let (mut colours, alphas) = split_alpha(header, samples);
    match header.model {
        ColourModel::BlackIsZero | ColourModel::Rgb => {}
        ColourModel::WhiteIsZero => {
            for grey in &mut colours {
                *grey = !*grey;
            }
        }
        ColourModel::Palette => colours = look_up_palette(header, &colours)?,
        ColourModel::YCbCr => convert_ycbcr(header, &mut colours),
        ColourModel::Cmyk => {
            colours = match icc.and_then(CmykProfile::parse) {
                Some(profile) => profile.to_srgb(&colours),
                None => mix_inks(&colours),
            };
        }
    }

    let (width, height) = (header.width, header.height);
    let is_grey = matches!(header.model, ColourModel::BlackIsZero | ColourModel::WhiteIsZero);
    let image =
        match alphas {
            None if is_grey => ImageBuffer::from_raw(width, height, colours).map(DynamicImage::ImageLuma8),
            None => ImageBuffer::from_raw(width, height, colours).map(DynamicImage::ImageRgb8),
            Some(alphas) if is_grey => ImageBuffer::from_raw(width, height, join_alpha(&colours, &alphas))
                .map(DynamicImage::ImageLumaA8),
            Some(alphas) => ImageBuffer::from_raw(width, height, join_alpha(&colours, &alphas))
                .map(DynamicImage::ImageRgba8),
        };
    let image = image.ok_or(PictureError::Truncated)?;
    Ok(profile::to_srgb(image, icc.filter(|_| header.model != ColourModel::Cmyk)))
}

/// The colours' samples, not multiplied by alpha, and the alphas if there are any. Other samples are dropped.
fn split_alpha(header: &Header, mut samples: Vec<u8>) -> (Vec<u8>, Option<Vec<u8>>) {
    let channels = header.model.channels();
    if header.samples_per_pixel == channels {
        return (samples, None);
    }
    let alpha = match header.tags.number(Tag::ExtraSamples) {
        Some(1) if header.model != ColourModel::Palette => Some(Alpha::Premultiplied),
        Some(1 | 2) | None => Some(Alpha::Straight),
        Some(_) => None,
    };
    // Beside a palette's indices, alpha has not been scaled to a byte.
    let alpha_step = if header.model == ColourModel::Palette {
        u8::MAX / (u8::MAX >> (8 - header.bits_per_sample))
    } else {
        1
    };
    let pixels = samples.chunks_exact(header.samples_per_pixel);
    let alphas = alpha.map(|_| Vec::from_iter(pixels.map(|pixel| pixel[channels] * alpha_step)));
    for pixel in 0..header.pixel_count() {
        let start = pixel * header.samples_per_pixel;
        samples.copy_within(start..start + channels, pixel * channels);
    }
    samples.truncate(header.pixel_count() * channels);
    if alpha == Some(Alpha::Premultiplied) {
        for (colour, &alpha) in samples.chunks_exact_mut(channels).zip(alphas.iter().flatten()) {
            let alpha = u32::from(alpha).max(1);
            for sample in colour {
                *sample = ((u32::from(*sample) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
    }
    (samples, alphas)
}

fn join_alpha(colours: &[u8], alphas: &[u8]) -> Vec<u8> {
    let mut samples = Vec::with_capacity(colours.len() + alphas.len());
    for (colour, &alpha) in colours.chunks_exact(colours.len() / alphas.len()).zip(alphas) {
        samples.extend_from_slice(colour);
        samples.push(alpha);
    }
    samples
}

/// A palette lists all its reds, then its greens, then its blues.
fn look_up_palette(header: &Header, indices: &[u8]) -> Result<Vec<u8>, PictureError> {
    let count = 1 << header.bits_per_sample;
    let levels = Vec::from_iter(header.tags.numbers(Tag::ColorMap).take(3 * count));
    if levels.len() < 3 * count {
        return Err(damaged("its palette is missing or too short"));
    }
    // Levels should have 16 bits, but some programs write 8.
    let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
    let colour =
        |&index: &u8| [0, 1, 2].map(|channel| (levels[channel * count + usize::from(index)] >> shift) as u8);
    Ok(Vec::from_iter(indices.iter().map(colour)).into_flattened())
}

/// As section 21 of the TIFF 6.0 specification has it.
fn convert_ycbcr(header: &Header, samples: &mut [u8]) {
    let [red_weight, green_weight, blue_weight] =
        header.tags.fractions(YCBCR_COEFFICIENTS).unwrap_or([0.299, 0.587, 0.114]);
    let [y_black, y_white, cb_zero, cb_top, cr_zero, cr_top] =
        header.tags.fractions(REFERENCE_BLACK_WHITE).unwrap_or([0.0, 255.0, 128.0, 255.0, 128.0, 255.0]);
    let y_scale = 255.0 / (y_white - y_black);
    let cb_scale = 127.0 / (cb_top - cb_zero) * (2.0 - 2.0 * blue_weight);
    let cr_scale = 127.0 / (cr_top - cr_zero) * (2.0 - 2.0 * red_weight);
    for pixel in samples.as_chunks_mut::<3>().0 {
        let [y, cb, cr] = pixel.map(f32::from);
        let luma = (y - y_black) * y_scale;
        let red = luma + (cr - cr_zero) * cr_scale;
        let blue = luma + (cb - cb_zero) * cb_scale;
        let green = (luma - red_weight * red - blue_weight * blue) / green_weight;
        *pixel = [red, green, blue].map(|level| (level + 0.5) as u8);
    }
}

/// RGB for ideal inks, where no profile describes the real ones.
fn mix_inks(inks: &[u8]) -> Vec<u8> {
    let colours = inks.as_chunks::<4>().0.iter().map(|&[cyan, magenta, yellow, black]| {
        [cyan, magenta, yellow].map(|ink| (u32::from(!ink) * u32::from(!black) / 255) as u8)
    });
    Vec::from_iter(colours).into_flattened()
}
