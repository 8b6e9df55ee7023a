//! Cuts the shots into reels, encodes those on several threads, and puts their frames in order.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use super::codec::{Codec, Packet, Segment, Sink, Snapshot};
use super::spool::Spool;
use super::{ExportError, FrameRenderer};

use crate::job::Progress;
use crate::life::{Limits, OutOfMemory};

/// The most shots that wait or are being encoded, however long the film, and the most bytes that they take.
const MAX_IN_FLIGHT: (u64, u64) = (240, 384 << 20);
const MAX_THREADS: u64 = 16;

/// Keeps packets until their turn.
struct ReorderBuffer<'a> {
    sink: &'a mut dyn Sink,
    next: u32,
    waiting: Spool<'a>,
    /// The bytes that the sink keeps until the end.
    buffered_bytes: u64,
    limits: Limits,
    failure: Option<io::Error>,
}

impl ReorderBuffer<'_> {
    fn push(&mut self, frame: u32, packet: Packet) -> io::Result<()> {
        if self.failure.is_some() {
            return Err(io::Error::other("another thread has failed"));
        } else if self.sink.accepts_any_order() {
            return self.sink.write(frame, &packet);
        }
        self.buffered_bytes += if self.sink.buffers_all_packets() { packet.len() as u64 } else { 0 };
        if self.buffered_bytes > self.limits.available_memory() {
            let what = "the film, which is held until its end,".to_owned();
            return Err(io::Error::other::<OutOfMemory>(
                self.limits.exceeds_cap_error(self.buffered_bytes.into(), what),
            ));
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
    mut renderer: FrameRenderer,
    codec: &dyn Codec,
    sink: &mut dyn Sink,
    folder: &Path,
    progress: &Progress,
    to_export_error: &dyn Fn(io::Error) -> ExportError,
) -> Result<(), ExportError> {
    let (limits, [snapshot_bytes, thread_bytes], length) =
        (renderer.limits(), renderer.memory_needed(), renderer.schedule().frame_count());
    let threads =
        (limits.threads as u64).min(limits.available_memory() / 2 / thread_bytes).clamp(1, MAX_THREADS);
    let in_flight = MAX_IN_FLIGHT.0.min(MAX_IN_FLIGHT.1.min(limits.available_memory() / 2) / snapshot_bytes);
    let segment_length = (in_flight / (threads + 1)).clamp(1, codec.segment_length()) as usize;

    let reorder_buffer = Mutex::new(ReorderBuffer {
        sink,
        next: 0,
        waiting: Spool::new(folder),
        buffered_bytes: 0,
        limits,
        failure: None,
    });
    let lock_buffer = || reorder_buffer.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let done = AtomicU32::new(0);
    let encode = |segment: Segment| {
        let mut frames = segment.first_frame..;
        codec.encode(&segment, &mut |packet| {
            progress
                .report((done.fetch_add(1, Relaxed) + 1).into(), length.into())
                .map_err(io::Error::other)?;
            lock_buffer().push(frames.next().unwrap_or_default(), packet)
        })
    };
    let try_encode =
        |segment| encode(segment).map_err(|cause| _ = lock_buffer().failure.get_or_insert(cause)).is_ok();
    if crate::IN_BROWSER {
        render_segments(&mut renderer, segment_length, progress, try_encode)?;
    } else {
        let (sender, receiver) = mpsc::sync_channel(0);
        // When the last thread has failed the receiver goes, and with that the shooting stops.
        let receiver = Arc::new(Mutex::new(receiver));
        std::thread::scope(|scope| {
            for receiver in std::iter::repeat_n(receiver, threads as usize) {
                scope.spawn(move || std::iter::from_fn(|| receiver.lock().ok()?.recv().ok()).all(try_encode));
            }
            render_segments(&mut renderer, segment_length, progress, move |segment| {
                sender.send(segment).is_ok()
            })
        })?;
    }
    let mut reorder_buffer = lock_buffer();
    reorder_buffer.failure.take().map_or(Ok(()), Err).map_err(to_export_error)?;
    progress.check()?;
    reorder_buffer.sink.finish().map_err(to_export_error)
}

/// Takes every shot, and sends reels for as long as they are wanted.
fn render_segments(
    renderer: &mut FrameRenderer,
    length: usize,
    progress: &Progress,
    send: impl Fn(Segment) -> bool,
) -> Result<(), ExportError> {
    let schedule = renderer.schedule();
    // The way out is numbered up from the first frame, and the way back down from the last.
    let (mut out, mut back) = (0, schedule.frame_count());
    let (mut previous, mut snapshots) = (None, Vec::<(Snapshot, [u32; 2])>::new());
    for index in 0..=schedule.snapshots() {
        let next = (index < schedule.snapshots())
            .then(|| renderer.next_snapshot(progress))
            .transpose()?
            .map(Arc::new);
        if let Some((_, frames)) = snapshots.last_mut().filter(|(last, _)| Some(last) == next.as_ref()) {
            *frames = [0, 1].map(|direction| frames[direction] + schedule.repeats(index)[direction]);
            continue;
        }
        if snapshots.len() == length || next.is_none() {
            let snapshots_in = |direction: usize| {
                snapshots
                    .iter()
                    .map(move |(snapshot, frames)| (snapshot.clone(), frames[direction]))
                    .filter(|snapshot| snapshot.1 > 0)
            };
            let [forward_frames, backward_frames] =
                [0, 1].map(|direction| snapshots_in(direction).map(|snapshot| snapshot.1).sum::<u32>());
            back -= backward_frames;
            let segments = [
                Segment { first_frame: out, previous: previous.take(), snapshots: snapshots_in(0).collect() },
                Segment {
                    first_frame: back,
                    previous: next.clone(),
                    snapshots: snapshots_in(1).rev().collect(),
                },
            ];
            out += forward_frames;
            if !segments.into_iter().filter(|segment| !segment.snapshots.is_empty()).all(&send) {
                break;
            }
            previous = snapshots.pop().map(|(snapshot, _)| snapshot);
            snapshots.clear();
        }
        snapshots.extend(next.map(|snapshot| (snapshot, schedule.repeats(index))));
    }
    Ok(())
}
