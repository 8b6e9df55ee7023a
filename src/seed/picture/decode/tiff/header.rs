//! What a TIFF's tags say of its pixels. Whatever cannot be read is refused here, by name.

use std::ops::Range;

use image::ImageFormat;
use tiff::tags::{CompressionMethod, Tag};

use super::super::error::PictureError;
use super::super::size;
use super::directory::Directory;

const INK_SET: Tag = Tag::Unknown(332);

/// What the samples of a pixel mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColourModel {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    Palette,
    Cmyk,
    YCbCr,
}

impl ColourModel {
    /// The samples that make a colour. Any more are alpha, or have no fixed meaning.
    pub fn channels(self) -> usize {
        match self {
            Self::WhiteIsZero | Self::BlackIsZero | Self::Palette => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }
}

pub struct Header<'a> {
    pub tags: Directory<'a>,
    pub width: u32,
    pub height: u32,
    pub model: ColourModel,
    pub samples_per_pixel: usize,
    pub bits_per_sample: u32,
    pub compression: CompressionMethod,
    /// Whether each sample has a plane of its own.
    pub is_planar: bool,
    /// The width and height of a strip or a tile.
    pub chunk_size: (u32, u32),
}

pub fn damaged(cause: &'static str) -> PictureError {
    PictureError::damaged(ImageFormat::Tiff, cause)
}

pub fn unsupported(feature: impl Into<String>) -> PictureError {
    PictureError::unsupported("TIFF", feature)
}

impl<'a> Header<'a> {
    pub fn read(tags: Directory<'a>) -> Result<Self, PictureError> {
        let width = tags.number(Tag::ImageWidth).ok_or_else(|| damaged("it has no width"))?;
        let height = tags.number(Tag::ImageLength).ok_or_else(|| damaged("it has no height"))?;
        size::check_pixels(width, height)?;
        let chunk_size = match (tags.number(Tag::TileWidth), tags.number(Tag::TileLength)) {
            (Some(tile_width), Some(tile_height)) => (tile_width, tile_height),
            _ => (width, tags.number(Tag::RowsPerStrip).unwrap_or(height).min(height)),
        };
        let (chunk_width, chunk_height) = chunk_size;
        size::check_pixels(chunk_width, chunk_height)
            .map_err(|_| damaged("its strips or tiles have no size"))?;

        if tags.contains(Tag::BitsPerSample) && tags.bytes(Tag::BitsPerSample).is_none() {
            return Err(PictureError::Truncated);
        }
        let samples_per_pixel = tags.number(Tag::SamplesPerPixel).unwrap_or(1) as usize;
        let header = Self {
            tags,
            width,
            height,
            compression: read_compression(tags)?,
            model: read_model(tags)?,
            samples_per_pixel,
            bits_per_sample: tags.number(Tag::BitsPerSample).unwrap_or(1),
            is_planar: samples_per_pixel > 1 && tags.number(Tag::PlanarConfiguration) == Some(2),
            chunk_size,
        };
        header.check_samples()?;
        Ok(header)
    }

    fn check_samples(&self) -> Result<(), PictureError> {
        let bits = self.bits_per_sample;
        if !(self.model.channels()..=u16::MAX.into()).contains(&self.samples_per_pixel) {
            return Err(damaged("its pixels have the wrong number of samples"));
        }
        if self.tags.numbers(Tag::BitsPerSample).any(|other| other != u64::from(bits)) {
            return Err(unsupported("channels of different depths"));
        }
        if ![1, 2, 4, 8, 16, 32, 64].contains(&bits) {
            return Err(unsupported(format!("{bits} bits a sample")));
        }
        if self.model == ColourModel::Palette && bits > 8 {
            return Err(unsupported("a palette of more than 256 colours"));
        }
        match self.tags.number(Tag::SampleFormat) {
            None | Some(1) => Ok(()),
            Some(3) if bits >= 16 => Ok(()),
            Some(2) => Err(unsupported("signed samples")),
            Some(_) => Err(unsupported("samples that are not plain numbers")),
        }
    }

    pub fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Where the data of each strip or tile lies in the file.
    pub fn chunk_ranges(&self) -> Result<Vec<Range<usize>>, PictureError> {
        let (offsets, lengths) = if self.tags.contains(Tag::TileOffsets) {
            (Tag::TileOffsets, Tag::TileByteCounts)
        } else {
            (Tag::StripOffsets, Tag::StripByteCounts)
        };
        let file_length = self.tags.file.len() as u64;
        let mut total = 0;
        let mut ranges = Vec::new();
        for (offset, length) in self.tags.numbers(offsets).zip(self.tags.numbers(lengths)) {
            total = length.saturating_add(total);
            if offset.saturating_add(length) > file_length || total > file_length {
                return Err(PictureError::Truncated);
            }
            ranges.push(offset as usize..(offset + length) as usize);
        }
        Ok(ranges)
    }

    /// Whether the first bit of each byte of the data is its lowest, as fax machines send them.
    pub fn has_reversed_bits(&self) -> bool {
        self.tags.number(Tag::FillOrder) == Some(2) && self.compression != CompressionMethod::ModernJPEG
    }
}

fn read_model(tags: Directory) -> Result<ColourModel, PictureError> {
    match tags.number(Tag::PhotometricInterpretation) {
        // Some faxes leave the tag out.
        Some(0) | None => Ok(ColourModel::WhiteIsZero),
        Some(1) => Ok(ColourModel::BlackIsZero),
        Some(2) => Ok(ColourModel::Rgb),
        Some(3) => Ok(ColourModel::Palette),
        Some(5) if tags.number(INK_SET) == Some(2) => Err(unsupported("inks other than CMYK")),
        Some(5) => Ok(ColourModel::Cmyk),
        Some(6) => Ok(ColourModel::YCbCr),
        Some(8..=10) => Err(unsupported("Lab colours")),
        Some(32_844 | 32_845) => Err(unsupported("LogLuv colours")),
        Some(other) => Err(unsupported(format!("colours of an unknown kind (number {other})"))),
    }
}

fn read_compression(tags: Directory) -> Result<CompressionMethod, PictureError> {
    let name = match tags.number(Tag::Compression).unwrap_or(1) {
        number @ (1..=5 | 7 | 8 | 32_773 | 32_946) => {
            return Ok(CompressionMethod::from_u16_exhaustive(number as u16));
        }
        6 => "old-style JPEG",
        9 | 10 | 34_661 => "JBIG",
        33_003 | 33_005 | 34_712 => "JPEG 2000",
        34_676 | 34_677 => "LogLuv",
        34_887 => "LERC",
        34_925 => "LZMA",
        50_000 => "Zstandard",
        50_001 => "WebP",
        50_002 | 52_546 => "JPEG XL",
        other => return Err(unsupported(format!("an unknown compression (number {other})"))),
    };
    Err(unsupported(format!("{name} compression")))
}
