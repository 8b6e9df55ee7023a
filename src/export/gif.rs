//! An animated GIF with one palette, in which each frame holds only what has changed.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Frame, Repeat};

use super::change::Change;
use super::reels::{Codec, Out, Packet, Reel, Sink, Stream};
use crate::paint::{Image, Raster, Rgb};

/// Frames a second. Delays are hundredths of a second, and players take a delay of one for a tenth.
pub const FASTEST: f64 = 50.0;
/// A picture's colours are looked up by so many bits of each channel.
const BITS: u32 = 6;

pub struct Encoder {
    raster: Arc<Raster>,
    fps: f64,
    /// The ground first. The index after the last is transparent.
    palette: Vec<Rgb>,
    /// The index for each colour, where the raster has no palette of its own.
    nearest: Vec<u8>,
}

impl Encoder {
    pub fn new(raster: Arc<Raster>, fps: f64) -> Self {
        let (palette, nearest) =
            raster.palette().map_or_else(|| quantised(&raster), |palette| (palette.to_vec(), Vec::new()));
        Self { raster, fps, palette, nearest }
    }

    fn indexed(&self, shot: &[u8]) -> Image {
        let (image, ground) = (self.raster.image(shot), self.raster.ground());
        if self.nearest.is_empty() {
            return image;
        }
        let index = |&colour: &Rgb| match colour == ground {
            true => 0,
            false => {
                self.nearest
                    [colour.iter().fold(0, |key, channel| key << BITS | usize::from(channel >> (8 - BITS)))]
            }
        };
        Image { bytes: image.bytes.as_chunks::<3>().0.iter().map(index).collect(), ..image }
    }

    /// A file that holds no frame yet.
    fn begun(&self) -> io::Result<gif::Encoder<Vec<u8>>> {
        let ([width, height], palette) =
            (self.raster.size(), [&self.palette[..], &[self.palette[0]]].concat());
        gif::Encoder::new(Vec::new(), width as u16, height as u16, palette.as_flattened())
            .map_err(io::Error::other)
    }

    fn frame(&self, part: Change, pixels: Vec<u8>) -> Frame<'static> {
        let mut frame = Frame {
            left: part.left as u16,
            top: part.top as u16,
            width: part.width as u16,
            height: part.height as u16,
            dispose: DisposalMethod::Keep,
            transparent: pixels.contains(&(self.palette.len() as u8)).then_some(self.palette.len() as u8),
            buffer: Cow::Owned(pixels),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    }

    /// The pixels of a part, with those that stay as they were either all drawn again or all transparent.
    fn pixels(&self, part: Change, image: &Image, before: Option<&Image>) -> Vec<u8> {
        let (mut pixels, clear) = (Vec::with_capacity(part.width * part.height), self.palette.len() as u8);
        match before {
            None => part.rows(image).for_each(|row| pixels.extend_from_slice(row)),
            Some(before) => part.rows(image).zip(part.rows(before)).for_each(|(new, old)| {
                pixels.extend(new.iter().zip(old).map(|(&new, &old)| if new == old { clear } else { new }));
            }),
        }
        pixels
    }
}

impl Codec for Encoder {
    fn encode(&self, reel: &Reel, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()> {
        let (mut file, mut number) = (self.begun()?, reel.first);
        let mut write = |frame: &mut Frame| {
            // Rounding the time of each frame, not its delay, keeps the rate true on average.
            let [from, to] =
                [number, number + 1].map(|number| (f64::from(number) * 100.0 / self.fps).round());
            (frame.delay, number) = ((to - from) as u16, number + 1);
            file.get_mut().clear();
            file.write_lzw_pre_encoded_frame(frame).map_err(io::Error::other)?;
            emit(std::mem::take(file.get_mut()))
        };
        let mut before = reel.before.as_ref().map(|shot| self.indexed(shot));
        // Transparency pays where little moves, and costs where much does. A reel's first frame tries both.
        let mut is_sheer = None;
        for (shot, frames) in &reel.shots {
            let image = self.indexed(shot);
            let part = Change::between(before.as_ref(), &image);
            let tried = |sheer: bool| {
                (self.frame(part, self.pixels(part, &image, before.as_ref().filter(|_| sheer))), sheer)
            };
            let (mut frame, sheer) = match is_sheer.or(before.is_none().then_some(false)) {
                Some(sheer) => tried(sheer),
                None => std::cmp::min_by_key(tried(true), tried(false), |(frame, _)| frame.buffer.len()),
            };
            is_sheer = before.replace(image).map(|_| sheer);
            write(&mut frame)?;
            (1..*frames)
                .try_for_each(|_| write(&mut self.frame(Change::LEAST, vec![self.palette.len() as u8])))?;
        }
        Ok(())
    }

    fn container<'a>(&self, mut out: Out<'a>, _: u32) -> io::Result<Box<dyn Sink + 'a>> {
        let mut file = self.begun()?;
        file.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        out.write_all(file.get_ref())?;
        Ok(Box::new(Stream { out, trailer: b";" }))
    }
}

/// A palette for a picture's colours, and the index for each colour.
fn quantised(raster: &Raster) -> (Vec<Rgb>, Vec<u8>) {
    let swatches =
        Vec::from_iter(raster.swatches().into_iter().map(|[red, green, blue]| [red, green, blue, 255]));
    let net = NeuQuant::new(1, 254, swatches.as_flattened());
    let nearest = (0..1u32 << (3 * BITS)).map(|key| {
        let channel = |at: u32| ((key >> (at * BITS)) << (8 - BITS) | 1 << (7 - BITS)) as u8;
        1 + net.index_of(&[channel(2), channel(1), channel(0), 255]) as u8
    });
    ([&[raster.ground()], net.color_map_rgb().as_chunks::<3>().0].concat(), nearest.collect())
}
