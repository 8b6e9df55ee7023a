//! An animated GIF with one palette, in which each frame holds only what has changed.

use std::borrow::Cow;
use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Frame, Repeat};

use super::changed_rect::ChangedRect;
use super::codec::{Codec, ConcatSink, FileWriter, Packet, Segment, Sink};
use super::snapshot::Snapshot;
use crate::paint::{PixelFormat, RasterImage, Rgb, Rgba, opaque, without_alpha};

/// The most frames a second. Delays are hundredths of a second, and players take a delay of one for a tenth.
pub const MAX_FPS: f64 = 50.0;
/// A picture's colours are looked up by so many bits of each channel.
const LOOKUP_BITS: u32 = 6;

pub struct Encoder {
    format: PixelFormat,
    fps: f64,
    /// The background first. The index after the last is transparent.
    palette: Vec<Rgb>,
    /// The index for each colour, where the frames have no palette of its own.
    nearest: Vec<u8>,
}

impl Encoder {
    /// Frames without a palette get one that suits `sample_colours`.
    pub fn new(format: PixelFormat, fps: f64, sample_colours: &[Rgb]) -> Self {
        let (palette, nearest) = match &format.palette {
            Some(palette) => (palette.clone(), Vec::new()),
            None => quantise(without_alpha(format.background), sample_colours),
        };
        Self { format, fps, palette, nearest }
    }

    fn to_indexed(&self, snapshot: &Snapshot) -> RasterImage {
        let image = snapshot.to_image();
        if self.nearest.is_empty() {
            return image;
        }
        let index = |&colour: &Rgba| {
            if colour == self.format.background {
                return 0;
            }
            let key = without_alpha(colour)
                .iter()
                .fold(0, |key, channel| key << LOOKUP_BITS | usize::from(channel >> (8 - LOOKUP_BITS)));
            self.nearest[key]
        };
        RasterImage { bytes: image.bytes.as_chunks().0.iter().map(index).collect(), ..image }
    }

    /// A file that holds no frame yet.
    fn empty_gif(&self) -> io::Result<gif::Encoder<Vec<u8>>> {
        let [width, height] = self.format.size;
        let palette = [&self.palette[..], &[self.palette[0]]].concat();
        gif::Encoder::new(Vec::new(), width as u16, height as u16, palette.as_flattened())
            .map_err(io::Error::other)
    }

    fn frame(&self, rect: ChangedRect, pixels: Vec<u8>) -> Frame<'static> {
        let mut frame = Frame {
            left: rect.left as u16,
            top: rect.top as u16,
            width: rect.width as u16,
            height: rect.height as u16,
            dispose: DisposalMethod::Keep,
            transparent: pixels.contains(&(self.palette.len() as u8)).then_some(self.palette.len() as u8),
            buffer: Cow::Owned(pixels),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    }

    /// The pixels in a rectangle. Those that are the same in `previous`, if that is given, become transparent.
    fn pixels(&self, rect: ChangedRect, image: &RasterImage, previous: Option<&RasterImage>) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(rect.width * rect.height);
        let transparent_index = self.palette.len() as u8;
        match previous {
            None => rect.rows(image).for_each(|row| pixels.extend_from_slice(row)),
            Some(previous) => rect.rows(image).zip(rect.rows(previous)).for_each(|(new, old)| {
                pixels.extend(
                    new.iter().zip(old).map(|(&new, &old)| if new == old { transparent_index } else { new }),
                );
            }),
        }
        pixels
    }
}

impl Codec for Encoder {
    fn encode(&self, segment: &Segment, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.empty_gif()?;
        let mut number = segment.first_frame;
        let mut write = |frame: &mut Frame| {
            // Rounding the time of each frame, not its delay, keeps the rate true on average.
            let [from, to] =
                [number, number + 1].map(|number| (f64::from(number) * 100.0 / self.fps).round());
            frame.delay = (to - from) as u16;
            number += 1;
            file.get_mut().clear();
            file.write_lzw_pre_encoded_frame(frame).map_err(io::Error::other)?;
            emit(std::mem::take(file.get_mut()))
        };
        let mut previous = segment.previous.as_ref().map(|snapshot| self.to_indexed(snapshot));
        // Transparency pays where little moves, and costs where much does. A segment's first frame tries both.
        let mut use_transparency = None;
        for (snapshot, frames) in &segment.snapshots {
            let image = self.to_indexed(snapshot);
            let rect = ChangedRect::between(previous.as_ref(), &image);
            let encode_over = |base: Option<&RasterImage>| self.frame(rect, self.pixels(rect, &image, base));
            let mut frame = match (&previous, use_transparency) {
                (None, _) | (_, Some(false)) => encode_over(None),
                (Some(previous), Some(true)) => encode_over(Some(previous)),
                (Some(previous), None) => {
                    let transparent = encode_over(Some(previous));
                    let opaque = encode_over(None);
                    let is_smaller = transparent.buffer.len() <= opaque.buffer.len();
                    use_transparency = Some(is_smaller);
                    if is_smaller { transparent } else { opaque }
                }
            };
            previous = Some(image);
            write(&mut frame)?;
            for _ in 1..*frames {
                write(&mut self.frame(ChangedRect::MINIMAL, vec![self.palette.len() as u8]))?;
            }
        }
        Ok(())
    }

    fn container<'a>(&self, mut out: FileWriter<'a>, _: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let mut file = self.empty_gif()?;
        file.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        out.write_all(file.get_ref())?;
        Ok(Box::new(ConcatSink { out, trailer: b";" }))
    }
}

/// A palette for a picture's colours, and the index for each colour.
fn quantise(background: Rgb, sample_colours: &[Rgb]) -> (Vec<Rgb>, Vec<u8>) {
    let swatches = Vec::from_iter(sample_colours.iter().copied().map(opaque));
    let net = NeuQuant::new(1, 254, swatches.as_flattened());
    let nearest = (0..1u32 << (3 * LOOKUP_BITS)).map(|key| {
        let channel =
            |at: u32| ((key >> (at * LOOKUP_BITS)) << (8 - LOOKUP_BITS) | 1 << (7 - LOOKUP_BITS)) as u8;
        1 + net.index_of(&[channel(2), channel(1), channel(0), 255]) as u8
    });
    ([&[background], net.color_map_rgb().as_chunks::<3>().0].concat(), nearest.collect())
}
