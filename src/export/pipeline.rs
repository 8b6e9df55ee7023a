//! Cuts the snapshots into segments, encodes those on several threads, and puts their frames in order.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use super::codec::{Codec, Packet, Segment, Sink};
use super::schedule::FrameCounts;
use super::snapshot::Snapshot;
use super::spool::Spool;
use super::{ExportError, FrameRenderer, FrameSchedule};

use crate::job::Progress;
use crate::life::Limits;

/// The most snapshots that wait or are being encoded, however long the video.
const MAX_IN_FLIGHT: u64 = 240;
/// The most memory that those snapshots take.
const MAX_IN_FLIGHT_BYTES: u64 = 384 << 20;
const MAX_THREADS: u64 = 16;

/// Takes the snapshots of one video, in order.
pub trait SnapshotSource {
    fn schedule(&self) -> FrameSchedule;

    fn limits(&self) -> Limits;

    /// The memory that a snapshot takes.
    fn snapshot_bytes(&self) -> u64;

    /// The memory that a thread takes to encode a frame.
    fn encoder_bytes(&self) -> u64;

    fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, ExportError>;
}

impl SnapshotSource for FrameRenderer {
    fn schedule(&self) -> FrameSchedule {
        self.schedule()
    }

    fn limits(&self) -> Limits {
        self.limits()
    }

    fn snapshot_bytes(&self) -> u64 {
        self.snapshot_bytes()
    }

    fn encoder_bytes(&self) -> u64 {
        self.encoder_bytes()
    }

    fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, ExportError> {
        self.next_snapshot(progress)
    }
}

/// Keeps packets until their turn.
struct ReorderBuffer<'a> {
    sink: &'a mut dyn Sink,
    next: u32,
    waiting: Spool<'a>,
    failure: Option<io::Error>,
}

impl ReorderBuffer<'_> {
    fn push(&mut self, frame: u32, packet: Packet) -> io::Result<()> {
        if self.failure.is_some() {
            return Err(io::Error::other("another thread has failed"));
        } else if self.sink.accepts_any_order() {
            return self.sink.write(frame, &packet);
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

/// How the frames of one export are encoded.
pub struct Pipeline<'a> {
    pub codec: &'a dyn Codec,
    /// Where packets may wait on disk.
    pub folder: &'a Path,
    /// Cancelling this ends the rendering.
    pub stop: &'a Progress,
    /// Whether the frames rendered before `stop` are kept. This needs a video that plays forwards.
    pub keeps_partial: bool,
    /// Counts the frames. Cancelling this ends the encoding too.
    pub progress: &'a Progress,
    pub to_export_error: &'a dyn Fn(io::Error) -> ExportError,
}

impl Pipeline<'_> {
    /// Renders the video into `sink`, finishes that, and returns the number of frames.
    pub fn run(&self, renderer: &mut dyn SnapshotSource, sink: &mut dyn Sink) -> Result<u32, ExportError> {
        let &Self { codec, progress, .. } = self;
        let limits = renderer.limits();
        let half_of_memory = limits.available_memory() / 2;
        let threads =
            (limits.threads as u64).min(half_of_memory / renderer.encoder_bytes()).clamp(1, MAX_THREADS);
        let in_flight =
            MAX_IN_FLIGHT.min(MAX_IN_FLIGHT_BYTES.min(half_of_memory) / renderer.snapshot_bytes());
        let segment_length = (in_flight / (threads + 1)).clamp(1, codec.segment_length()) as usize;

        let waiting = Spool::new(self.folder);
        let reorder_buffer = Mutex::new(ReorderBuffer { sink, next: 0, waiting, failure: None });
        let lock_buffer = || reorder_buffer.lock().unwrap_or_else(PoisonError::into_inner);
        let fail = |cause: io::Error| {
            lock_buffer().failure.get_or_insert(cause);
        };
        let planned_frames = renderer.schedule().frame_count();
        let encoded_frames = AtomicU32::new(0);
        let try_encode = |segment: Segment| {
            let mut frames = segment.first_frame..;
            let encoded = codec.encode(&segment, &mut |packet| {
                let done = encoded_frames.fetch_add(1, Relaxed) + 1;
                progress.report(done.into(), planned_frames.into()).map_err(io::Error::other)?;
                lock_buffer().push(frames.next().unwrap_or_default(), packet)
            });
            encoded.map_err(fail).is_ok()
        };
        if crate::IN_BROWSER {
            self.render_segments(renderer, segment_length, try_encode)?;
        } else {
            let (sender, receiver) = mpsc::sync_channel(0);
            // When the last thread has failed the receiver is dropped, and that stops the rendering.
            let receiver = Arc::new(Mutex::new(receiver));
            std::thread::scope(|scope| {
                for receiver in std::iter::repeat_n(receiver, threads as usize) {
                    scope.spawn(move || {
                        std::iter::from_fn(|| receiver.lock().ok()?.recv().ok()).all(try_encode)
                    });
                }
                self.render_segments(renderer, segment_length, move |segment| sender.send(segment).is_ok())
                    .inspect_err(|_| fail(io::Error::other("the rendering has ended")))
            })?;
        }
        let mut reorder_buffer = lock_buffer();
        if let Some(cause) = reorder_buffer.failure.take() {
            return Err((self.to_export_error)(cause));
        }
        progress.check()?;
        reorder_buffer.sink.finish().map_err(self.to_export_error)?;
        Ok(encoded_frames.load(Relaxed))
    }

    /// The snapshot numbered `index`, or `None` if the video ends before it.
    fn next_snapshot(
        &self,
        renderer: &mut dyn SnapshotSource,
        index: u32,
    ) -> Result<Option<Arc<Snapshot>>, ExportError> {
        if index == renderer.schedule().snapshots() {
            return Ok(None);
        }
        match renderer.next_snapshot(self.stop) {
            Err(error) if error.is_cancelled() && self.keeps_partial && index > 0 => Ok(None),
            snapshot => Ok(Some(Arc::new(snapshot?))),
        }
    }

    /// Takes every snapshot, and sends segments of up to `length` of them for as long as `send` accepts them.
    fn render_segments(
        &self,
        renderer: &mut dyn SnapshotSource,
        length: usize,
        send: impl Fn(Segment) -> bool,
    ) -> Result<(), ExportError> {
        let schedule = renderer.schedule();
        // Forward frames are numbered up from the first frame, and backward frames down from the last.
        let mut forward_start = 0;
        let mut backward_start = schedule.frame_count();
        let mut previous = None;
        let mut pending: Vec<(Arc<Snapshot>, FrameCounts)> = Vec::new();
        for index in 0..=schedule.snapshots() {
            let next = self.next_snapshot(renderer, index)?;
            // A snapshot that equals the one before it is encoded once.
            if let Some((last, frames)) = pending.last_mut()
                && Some(&*last) == next.as_ref()
            {
                let repeats = schedule.repeats(index);
                frames.forward += repeats.forward;
                frames.backward += repeats.backward;
                continue;
            }
            if pending.len() == length || next.is_none() {
                let forward = pending.iter().map(|(snapshot, frames)| (snapshot, frames.forward));
                let forward = Segment::new(forward_start, previous.take(), forward);
                forward_start += pending.iter().map(|(_, frames)| frames.forward).sum::<u32>();

                backward_start -= pending.iter().map(|(_, frames)| frames.backward).sum::<u32>();
                let backward = pending.iter().rev().map(|(snapshot, frames)| (snapshot, frames.backward));
                let backward = Segment::new(backward_start, next.clone(), backward);

                let is_accepted = forward.into_iter().chain(backward).all(&send);
                if !is_accepted {
                    break;
                }
                previous = pending.pop().map(|(snapshot, _)| snapshot);
                pending.clear();
            }
            let Some(next) = next else { break };
            pending.push((next, schedule.repeats(index)));
        }
        Ok(())
    }
}
