//! GIF, APNG and WebP animations, decoded a frame at a time.
//!
//! The formats' own decoders are used, since the frame iterator of `image` cannot move to another thread.

use std::fmt::Display;
use std::io::Cursor;
use std::num::NonZeroU64;
use std::sync::Arc;

use image::{DynamicImage, ImageBuffer, ImageFormat, RgbaImage};

use super::FootageError;
use super::canvas::{Canvas, Disposal, Part};

/// Browsers show a frame that asks for this many seconds or fewer for [`DEFAULT_DELAY`].
const MAX_IGNORED_DELAY: f64 = 0.0105;
const DEFAULT_DELAY: f64 = 0.1;

type SharedFile = Cursor<Arc<[u8]>>;

#[derive(Clone, Copy)]
enum Format {
    Gif,
    Png,
    WebP,
}

/// A file with two frames or more.
#[derive(Clone)]
pub struct Animation {
    file: Arc<[u8]>,
    format: Format,
    /// The seconds for which each frame is shown.
    delays: Arc<[f64]>,
}

impl Animation {
    /// `None` for a still picture. Of a file that is cut short, the whole frames count.
    pub fn detect(file: &[u8]) -> Option<Self> {
        let (format, delays) = match image::guess_format(file).ok()? {
            ImageFormat::Gif => (Format::Gif, gif_delays(file)?),
            ImageFormat::Png => (Format::Png, png_delays(file)),
            ImageFormat::WebP => (Format::WebP, webp_delays(file)),
            _ => return None,
        };
        let as_shown = |&delay: &f64| if delay > MAX_IGNORED_DELAY { delay } else { DEFAULT_DELAY };
        (delays.len() > 1).then(|| Self {
            file: file.into(),
            format,
            delays: delays.iter().map(as_shown).collect(),
        })
    }

    pub fn duration(&self) -> f64 {
        self.delays.iter().sum()
    }

    pub fn bytes(&self) -> u64 {
        (self.file.len() + size_of_val(&*self.delays)) as u64
    }

    /// The frames from the first on. No buffer is larger than `max_bytes`.
    pub fn frames(&self, max_bytes: u64) -> Result<AnimationFrames, FootageError> {
        let file = Cursor::new(self.file.clone());
        let decoder: Box<dyn Decoder> = match self.format {
            Format::Gif => Box::new(GifDecoder::new(file, max_bytes)?),
            Format::Png => Box::new(PngDecoder::new(file, max_bytes)?),
            Format::WebP => Box::new(image_webp::WebPDecoder::new(file).map_err(damaged)?),
        };
        Ok(AnimationFrames { decoder, delays: self.delays.clone(), next: 0 })
    }
}

pub struct AnimationFrames {
    decoder: Box<dyn Decoder>,
    delays: Arc<[f64]>,
    next: usize,
}

impl AnimationFrames {
    /// The next frame, and the seconds for which it is shown.
    pub fn read(&mut self) -> Result<Option<(RgbaImage, f64)>, FootageError> {
        let Some(&delay) = self.delays.get(self.next) else { return Ok(None) };
        self.next += 1;
        Ok(Some((self.decoder.next_whole_frame()?, delay)))
    }
}

fn damaged(cause: impl Display) -> FootageError {
    FootageError::DamagedAnimation(cause.to_string())
}

fn wrong_size() -> FootageError {
    damaged("a frame has the wrong size")
}

fn gif_delays(file: &[u8]) -> Option<Vec<f64>> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(file).ok()?;
    let mut delays = Vec::new();
    while let Ok(Some(frame)) = decoder.read_next_frame() {
        delays.push(f64::from(frame.delay) / 100.0);
    }
    Some(delays)
}

/// The decoder would have to inflate every frame to get at these.
fn png_delays(file: &[u8]) -> Vec<f64> {
    let mut delays = Vec::new();
    let mut rest = file.get(8..).unwrap_or_default();
    let mut is_animated = false;
    // A chunk is its length, its name, its content and a checksum.
    while let Some((&[a, b, c, d, ref name @ ..], after)) = rest.split_first_chunk::<8>()
        && let Some((content, after)) = after.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)
    {
        match (name, content.get(20..24)) {
            (b"acTL", _) => is_animated = true,
            (b"IDAT", _) if !is_animated => break,
            (b"IEND", _) => return delays,
            (b"fcTL", Some(&[a, b, c, d])) => {
                let denominator = match u16::from_be_bytes([c, d]) {
                    0 => 100,
                    denominator => denominator,
                };
                delays.push(f64::from(u16::from_be_bytes([a, b])) / f64::from(denominator));
            }
            _ => {}
        }
        rest = after.get(4..).unwrap_or_default();
    }
    // The file ends within this frame.
    delays.pop();
    delays
}

/// The decoder tells only their sum.
fn webp_delays(file: &[u8]) -> Vec<f64> {
    let mut delays = Vec::new();
    let mut rest = file.get(12..).unwrap_or_default();
    // A chunk is its name, its length and its content, which is padded to an even length.
    while let Some((&[ref name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>()
        && let Some((content, after)) = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
    {
        if let (b"ANMF", Some(&[low, middle, high])) = (name, content.get(12..15)) {
            delays.push(f64::from(u32::from_le_bytes([low, middle, high, 0])) / 1000.0);
        }
        rest = after.get(content.len() % 2..).unwrap_or_default();
    }
    delays
}

trait Decoder: Send {
    fn next_whole_frame(&mut self) -> Result<RgbaImage, FootageError>;
}

struct GifDecoder {
    parts: gif::Decoder<SharedFile>,
    canvas: Canvas,
}

impl GifDecoder {
    fn new(file: SharedFile, max_bytes: u64) -> Result<Self, FootageError> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        options.set_memory_limit(gif::MemoryLimit::Bytes(NonZeroU64::MIN.saturating_add(max_bytes)));
        let parts = options.read_info(file).map_err(damaged)?;
        Ok(Self { canvas: Canvas::new(parts.width().into(), parts.height().into()), parts })
    }
}

impl Decoder for GifDecoder {
    fn next_whole_frame(&mut self) -> Result<RgbaImage, FootageError> {
        let frame = self.parts.read_next_frame().map_err(damaged)?.ok_or_else(|| damaged("it ends early"))?;
        let pixels = RgbaImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.to_vec());
        Ok(self.canvas.draw(&Part {
            pixels: pixels.ok_or_else(wrong_size)?,
            left: frame.left.into(),
            top: frame.top.into(),
            blends: true,
            disposal: match frame.dispose {
                gif::DisposalMethod::Any | gif::DisposalMethod::Keep => Disposal::Keep,
                gif::DisposalMethod::Background => Disposal::Clear,
                gif::DisposalMethod::Previous => Disposal::Restore,
            },
        }))
    }
}

struct PngDecoder {
    parts: png::Reader<SharedFile>,
    canvas: Canvas,
}

impl PngDecoder {
    fn new(file: SharedFile, max_bytes: u64) -> Result<Self, FootageError> {
        let limits = png::Limits { bytes: usize::try_from(max_bytes).unwrap_or(usize::MAX) };
        let mut decoder = png::Decoder::new_with_limits(file, limits);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let parts = decoder.read_info().map_err(damaged)?;
        let mut decoder = Self { canvas: Canvas::new(parts.info().width, parts.info().height), parts };
        // A first picture without a frame control is only for programs that cannot animate.
        if decoder.parts.info().frame_control.is_none() {
            decoder.read_pixels()?;
        }
        Ok(decoder)
    }

    fn read_pixels(&mut self) -> Result<RgbaImage, FootageError> {
        let mut samples = vec![0; self.parts.output_buffer_size().ok_or_else(wrong_size)?];
        let info = self.parts.next_frame(&mut samples).map_err(damaged)?;
        samples.truncate(info.buffer_size());
        let png::OutputInfo { width, height, color_type, .. } = info;
        let pixels = match color_type.samples() {
            1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
            2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
            3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
            _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        };
        Ok(pixels.ok_or_else(wrong_size)?.into_rgba8())
    }
}

impl Decoder for PngDecoder {
    fn next_whole_frame(&mut self) -> Result<RgbaImage, FootageError> {
        let pixels = self.read_pixels()?;
        let control = self.parts.info().frame_control.ok_or_else(|| damaged("a frame has no place"))?;
        Ok(self.canvas.draw(&Part {
            pixels,
            left: control.x_offset,
            top: control.y_offset,
            blends: control.blend_op == png::BlendOp::Over,
            disposal: match control.dispose_op {
                png::DisposeOp::None => Disposal::Keep,
                png::DisposeOp::Background => Disposal::Clear,
                png::DisposeOp::Previous => Disposal::Restore,
            },
        }))
    }
}

impl Decoder for image_webp::WebPDecoder<SharedFile> {
    fn next_whole_frame(&mut self) -> Result<RgbaImage, FootageError> {
        if !self.is_animated() {
            return Err(damaged("it has frames, but is marked as a still picture"));
        }
        let (width, height) = self.dimensions();
        let mut samples = vec![0; self.output_buffer_size().ok_or_else(wrong_size)?];
        self.read_frame(&mut samples).map_err(damaged)?;
        let pixels = if self.has_alpha() {
            ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8)
        } else {
            ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8)
        };
        Ok(pixels.ok_or_else(wrong_size)?.into_rgba8())
    }
}
