//! Frames as PNG files, or as the changes that make an animated one.

use std::io::{self, Seek, SeekFrom, Write};

use png::chunk::{IDAT, acTL, fcTL, fdAT};
use png::text_metadata::ITXtChunk;
use png::{BitDepth, ColorType, DeflateCompression, Filter};

use super::changed_rect::ChangedRect;
use super::codec::{Codec, FileWriter, Packet, Segment, Sink};
use crate::disk::File;
use crate::paint::{PixelFormat, RasterImage, unmultiplied, without_alpha};

/// The length of a frame control chunk.
const FRAME_CONTROL_BYTES: usize = 26;
/// The length of the chunk that ends a file.
const END_CHUNK_BYTES: usize = 12;

/// Two colours take a bit a pixel.
fn is_bilevel(format: &PixelFormat) -> bool {
    format.palette.as_ref().is_some_and(|palette| palette.len() <= 2)
}

fn encoder<W: Write>(out: W, format: &PixelFormat, width: usize, height: usize) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(match &format.palette {
        Some(_) => ColorType::Indexed,
        None if format.is_transparent() => ColorType::Rgba,
        None => ColorType::Rgb,
    });
    if let Some(palette) = &format.palette {
        encoder.set_palette(palette.as_flattened().to_vec());
    }
    if is_bilevel(format) {
        encoder.set_depth(BitDepth::One);
    }
    // Cells repeat exactly, which deflate finds by itself. Prediction would only add values.
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(2));
    encoder
}

/// A part of an image as a whole PNG file.
fn encode_png(
    format: &PixelFormat,
    image: &RasterImage,
    rect: ChangedRect,
    scene: Option<&ITXtChunk>,
) -> io::Result<Vec<u8>> {
    let mut pixels = Vec::new();
    let mut file = Vec::new();
    for row in rect.rows(image) {
        if is_bilevel(format) {
            let (whole, rest) = row.as_chunks::<8>();
            // The multiplication gathers the low bit of each byte in the top byte, the first pixel highest.
            let packed = |eight: &[u8; 8]| {
                (u64::from_le_bytes(*eight).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
            };
            pixels.extend(whole.iter().map(packed));
            if !rest.is_empty() {
                pixels.push(packed(&std::array::from_fn(|at| *rest.get(at).unwrap_or(&0))));
            }
        } else if format.palette.is_some() {
            pixels.extend_from_slice(row);
        } else if format.is_transparent() {
            pixels.extend(row.as_chunks().0.iter().flat_map(|&colour| unmultiplied(colour)));
        } else {
            pixels.extend(row.as_chunks().0.iter().flat_map(|&colour| without_alpha(colour)));
        }
    }
    let mut writer = encoder(&mut file, format, rect.width, rect.height).write_header()?;
    if let Some(scene) = scene {
        writer.write_text_chunk(scene)?;
    }
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

/// A file a frame, perhaps with the scene that it shows.
pub struct StillEncoder {
    pub format: PixelFormat,
    pub scene: Option<ITXtChunk>,
}

impl Codec for StillEncoder {
    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        for (snapshot, frames) in &segment.snapshots {
            let image = snapshot.to_image();
            let file =
                encode_png(&self.format, &image, ChangedRect::between(None, &image), self.scene.as_ref())?;
            std::iter::repeat_n(file, *frames as usize).try_for_each(&mut *emit)?;
        }
        Ok(())
    }
}

/// An animated PNG. A packet is a frame's control chunk and then its compressed pixels.
pub struct ApngEncoder {
    format: PixelFormat,
    /// A frame's time in seconds, as a fraction.
    delay: [u16; 2],
}

impl ApngEncoder {
    pub fn new(format: PixelFormat, fps: f64) -> Self {
        let parts = if fps.fract() == 0.0 { 1.0 } else { 200.0 };
        Self { format, delay: [parts as u16, (fps * parts).round() as u16] }
    }

    fn packet(&self, frame: u32, image: &RasterImage, rect: ChangedRect) -> io::Result<Packet> {
        let fields = [
            (2 * frame).saturating_sub(1),
            rect.width as u32,
            rect.height as u32,
            rect.left as u32,
            rect.top as u32,
        ];
        let mut packet = fields.map(u32::to_be_bytes).as_flattened().to_vec();
        packet.extend(self.delay.map(u16::to_be_bytes).as_flattened());
        // The frame stays, and the next replaces its part of it.
        packet.extend([0, 0]);
        let file = encode_png(&self.format, image, rect, None)?;
        let mut chunks = &file[8..];
        while let Some((length, rest)) = chunks.split_first_chunk::<4>() {
            let (chunk, rest) = rest.split_at(u32::from_be_bytes(*length) as usize + 4);
            packet.extend(chunk.strip_prefix(&IDAT.0).unwrap_or_default());
            chunks = &rest[4..];
        }
        Ok(packet)
    }
}

impl Codec for ApngEncoder {
    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let mut previous = segment.previous.as_ref().map(|snapshot| snapshot.to_image());
        let mut first = segment.first_frame;
        for (snapshot, frames) in &segment.snapshots {
            let image = snapshot.to_image();
            emit(self.packet(first, &image, ChangedRect::between(previous.as_ref(), &image))?)?;
            (first + 1..first + frames)
                .try_for_each(|frame| emit(self.packet(frame, &image, ChangedRect::MINIMAL)?))?;
            previous = Some(image);
            first += frames;
        }
        Ok(())
    }

    fn container<'a>(&self, out: FileWriter<'a>, frames: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let file = *out.get_ref();
        let writer = Some(start_apng(out, &self.format, frames)?);
        Ok(Box::new(ApngSink { writer, file, format: self.format.clone(), frames_written: 0 }))
    }
}

/// Writes all that comes before the first frame.
fn start_apng<W: Write>(out: W, format: &PixelFormat, frames: u32) -> io::Result<png::Writer<W>> {
    let [width, height] = format.size;
    let mut writer = encoder(out, format, width, height).write_header()?;
    // A play count of 0 means for ever.
    writer.write_chunk(acTL, [frames, 0].map(u32::to_be_bytes).as_flattened())?;
    Ok(writer)
}

struct ApngSink<'a> {
    /// `None` once it is finished.
    writer: Option<png::Writer<FileWriter<'a>>>,
    file: &'a File,
    format: PixelFormat,
    frames_written: u32,
}

impl Sink for ApngSink<'_> {
    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()> {
        let writer = self.writer.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let (control, pixels) = packet.split_at(FRAME_CONTROL_BYTES);
        writer.write_chunk(fcTL, control)?;
        match frame {
            0 => writer.write_chunk(IDAT, pixels)?,
            _ => writer.write_chunk(fdAT, &[&(2 * frame).to_be_bytes(), pixels].concat())?,
        }
        self.frames_written += 1;
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.writer.take().ok_or(io::ErrorKind::BrokenPipe)?.finish()?;
        // The header counts the frames, and an export that was stopped has fewer than planned.
        let mut empty_apng = Vec::new();
        start_apng(&mut empty_apng, &self.format, self.frames_written)?.finish()?;
        self.file.rewind()?;
        self.file.write_all(&empty_apng[..empty_apng.len() - END_CHUNK_BYTES])?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }
}
