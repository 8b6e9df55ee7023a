//! Cuts the shots into reels, encodes those on several threads, and puts their frames in order.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use super::spool::Spool;
use super::{ExportError, Shoot};
use crate::disk::File;
use crate::job::Progress;
use crate::life::{OutOfMemory, Resources};

/// The most shots that wait or are being encoded, however long the film, and the most bytes that they take.
const MOST_IN_FLIGHT: (u64, u64) = (240, 384 << 20);
const MOST_THREADS: u64 = 16;

/// A shot's texels.
pub type Shot = Arc<Vec<u8>>;
/// One frame, encoded.
pub type Packet = Vec<u8>;
/// The file that a container writes to.
pub type Out<'a> = BufWriter<&'a File>;

/// Frames that follow each other, and can be encoded without any others.
pub struct Reel {
    /// The number of the first frame.
    pub first: u32,
    /// The shot before them, if there is one.
    pub before: Option<Shot>,
    /// Each with the number of frames that show it, which is not 0.
    pub shots: Vec<(Shot, u32)>,
}

/// Turns shots into frames of some format.
pub trait Codec: Sync {
    /// How many shots make a good reel.
    fn reel_length(&self) -> u64 {
        8
    }

    /// The size of a frame, if that is known beforehand.
    fn bytes_a_frame(&self) -> Option<usize> {
        None
    }

    /// Hands a packet for each frame to `emit`.
    fn encode(&self, reel: &Reel, emit: &mut dyn FnMut(Packet) -> io::Result<()>) -> io::Result<()>;

    /// What makes one file of so many frames.
    fn container<'a>(&self, out: Out<'a>, _frames: u32) -> io::Result<Box<dyn Sink + 'a>> {
        Ok(Box::new(Stream { out, trailer: &[] }))
    }
}

/// Takes the packets.
pub trait Sink: Send {
    /// Whether they may come in any order.
    fn takes_any_order(&self) -> bool {
        false
    }

    /// Whether it keeps them all until the end.
    fn hoards(&self) -> bool {
        false
    }

    fn write(&mut self, frame: u32, packet: &[u8]) -> io::Result<()>;

    fn finish(&mut self) -> io::Result<()>;
}

/// A file that is its packets, one after another, and then a trailer.
pub struct Stream<'a> {
    pub out: Out<'a>,
    pub trailer: &'static [u8],
}

impl Sink for Stream<'_> {
    fn write(&mut self, _: u32, packet: &[u8]) -> io::Result<()> {
        self.out.write_all(packet)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.write_all(self.trailer)?;
        self.out.flush()
    }
}

/// Keeps packets until their turn.
struct Sorter<'a> {
    sink: &'a mut dyn Sink,
    next: u32,
    waiting: Spool<'a>,
    /// The bytes that the sink keeps until the end.
    held: u64,
    resources: Resources,
    failure: Option<io::Error>,
}

impl Sorter<'_> {
    fn take(&mut self, frame: u32, packet: Packet) -> io::Result<()> {
        if self.failure.is_some() {
            return Err(io::Error::other("another thread has failed"));
        } else if self.sink.takes_any_order() {
            return self.sink.write(frame, &packet);
        }
        self.held += if self.sink.hoards() { packet.len() as u64 } else { 0 };
        if self.held > self.resources.room() {
            let what = "the film, which is held until its end,".to_owned();
            return Err(io::Error::other::<OutOfMemory>(self.resources.refusal(self.held.into(), what)));
        }
        if frame != self.next {
            return self.waiting.put(frame, packet);
        }
        let mut due = Some(packet);
        while let Some(packet) = due {
            self.sink.write(self.next, &packet)?;
            self.next += 1;
            due = self.waiting.take(self.next)?;
        }
        Ok(())
    }
}

/// Shoots the whole film into `sink`, and finishes that.
pub fn run(
    mut shoot: Shoot,
    codec: &dyn Codec,
    sink: &mut dyn Sink,
    folder: &Path,
    progress: &Progress,
    failed: &dyn Fn(io::Error) -> ExportError,
) -> Result<(), ExportError> {
    let (resources, [shot_bytes, thread_bytes], length) =
        (shoot.resources(), shoot.bytes(), shoot.timeline().length());
    let threads = (resources.threads as u64).min(resources.room() / 2 / thread_bytes).clamp(1, MOST_THREADS);
    let in_flight = MOST_IN_FLIGHT.0.min(MOST_IN_FLIGHT.1.min(resources.room() / 2) / shot_bytes);
    let reel_length = (in_flight / (threads + 1)).clamp(1, codec.reel_length()) as usize;

    let sorter =
        Mutex::new(Sorter { sink, next: 0, waiting: Spool::new(folder), held: 0, resources, failure: None });
    let sorted = || sorter.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let done = AtomicU32::new(0);
    let encode = |reel: Reel| {
        let mut frames = reel.first..;
        codec.encode(&reel, &mut |packet| {
            progress
                .report((done.fetch_add(1, Relaxed) + 1).into(), length.into())
                .map_err(io::Error::other)?;
            sorted().take(frames.next().unwrap_or_default(), packet)
        })
    };
    let encoded = |reel| encode(reel).map_err(|cause| _ = sorted().failure.get_or_insert(cause)).is_ok();
    if crate::IN_BROWSER {
        cut(&mut shoot, reel_length, progress, encoded)?;
    } else {
        let (sender, receiver) = mpsc::sync_channel(0);
        // When the last thread has failed the receiver goes, and with that the shooting stops.
        let receiver = Arc::new(Mutex::new(receiver));
        std::thread::scope(|scope| {
            for receiver in std::iter::repeat_n(receiver, threads as usize) {
                scope.spawn(move || std::iter::from_fn(|| receiver.lock().ok()?.recv().ok()).all(encoded));
            }
            cut(&mut shoot, reel_length, progress, move |reel| sender.send(reel).is_ok())
        })?;
    }
    let mut sorter = sorted();
    sorter.failure.take().map_or(Ok(()), Err).map_err(failed)?;
    progress.check()?;
    sorter.sink.finish().map_err(failed)
}

/// Takes every shot, and sends reels for as long as they are wanted.
fn cut(
    shoot: &mut Shoot,
    length: usize,
    progress: &Progress,
    send: impl Fn(Reel) -> bool,
) -> Result<(), ExportError> {
    let timeline = shoot.timeline();
    // The way out is numbered up from the first frame, and the way back down from the last.
    let (mut out, mut back) = (0, timeline.length());
    let (mut before, mut shots) = (None, Vec::<(Shot, [u32; 2])>::new());
    for index in 0..=timeline.shots() {
        let next = (index < timeline.shots()).then(|| shoot.next_shot(progress)).transpose()?.map(Arc::new);
        if let Some((_, frames)) = shots.last_mut().filter(|(last, _)| Some(last) == next.as_ref()) {
            *frames = [0, 1].map(|way| frames[way] + timeline.repeats(index)[way]);
            continue;
        }
        if shots.len() == length || next.is_none() {
            let leg = |way: usize| {
                shots.iter().map(move |(shot, frames)| (shot.clone(), frames[way])).filter(|shot| shot.1 > 0)
            };
            let [outwards, backwards] = [0, 1].map(|way| leg(way).map(|shot| shot.1).sum::<u32>());
            back -= backwards;
            let reels = [
                Reel { first: out, before: before.take(), shots: leg(0).collect() },
                Reel { first: back, before: next.clone(), shots: leg(1).rev().collect() },
            ];
            out += outwards;
            if !reels.into_iter().filter(|reel| !reel.shots.is_empty()).all(&send) {
                break;
            }
            before = shots.pop().map(|(shot, _)| shot);
            shots.clear();
        }
        shots.extend(next.map(|shot| (shot, timeline.repeats(index))));
    }
    Ok(())
}
