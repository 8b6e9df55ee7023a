//! Writes a comparison as a video, or its last generation as a picture.

use std::io::{self, BufWriter, Seek};

use super::comparison::{ComparisonRenderer, ComparisonSettings};
use super::encoding::codec_for;
use super::pipeline::{Pipeline, SnapshotSource};

use super::snapshot::Snapshot;
use super::{ExportError, ExportFormat, ExportSettings, ExportSummary, ExportTarget, FrameSchedule, mp4};
use crate::analysis::Comparison;
use crate::disk::{AtomicFile, ensure_parent_folder};
use crate::job::Progress;
use crate::life::Limits;
use crate::paint::{PixelFormat, opaque};

/// The memory, for each pixel, that a snapshot takes and that a thread takes to draw and encode it.
const SNAPSHOT_BYTES_PER_PIXEL: u64 = 2;
const ENCODER_BYTES_PER_PIXEL: u64 = 24;

struct ComparisonSnapshots {
    renderer: ComparisonRenderer,
    schedule: FrameSchedule,
}

impl ComparisonSnapshots {
    fn pixels(&self) -> u64 {
        self.renderer.size().map(|side| side as u64).into_iter().product()
    }
}

impl SnapshotSource for ComparisonSnapshots {
    fn schedule(&self) -> FrameSchedule {
        self.schedule
    }

    fn limits(&self) -> Limits {
        self.renderer.comparison.universes[0].universe.limits()
    }

    fn snapshot_bytes(&self) -> u64 {
        SNAPSHOT_BYTES_PER_PIXEL * self.pixels()
    }

    fn encoder_bytes(&self) -> u64 {
        ENCODER_BYTES_PER_PIXEL * self.pixels()
    }

    fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, ExportError> {
        Ok(Snapshot::Comparison(Box::new(self.renderer.next_frame(progress)?)))
    }
}

/// Runs a comparison and writes its frames. After any failure, a file that was there before is as it was.
pub fn export_comparison(
    comparison: Comparison,
    settings: &ComparisonSettings,
    target: &ExportTarget,
    progress: &Progress,
) -> Result<ExportSummary, ExportError> {
    let format = target.format();
    if target.is_series() || format.is_numeric() || format == ExportFormat::Svg {
        return Err(ExportError::ComparisonFormat(target.path().to_owned()));
    }
    let asked = ExportSettings { snapshots: settings.frames, fps: settings.fps, ..ExportSettings::default() };
    FrameSchedule::new(&asked, settings.frames.into())?;
    let (timing, warnings) = target.adapt(&asked);
    let schedule = FrameSchedule::new(&timing, timing.snapshots.into())?;
    let to_export_error = |cause: io::Error| target.write_error(cause, progress);
    let file = AtomicFile::new(target.path()).map_err(to_export_error)?;
    let mut snapshots =
        ComparisonSnapshots { renderer: ComparisonRenderer::new(comparison, settings)?, schedule };
    let size = snapshots.renderer.size();
    format.check_size(size.map(|side| side as u128))?;
    let needed = u128::from(snapshots.pixels()) * u128::from(ENCODER_BYTES_PER_PIXEL);
    snapshots.limits().check_allocation(needed, || format!("a frame of {}", settings.size))?;
    for _ in timing.snapshots..settings.frames {
        snapshots.renderer.next_frame(progress)?;
    }

    let pixel_format = PixelFormat { size, palette: None, background: opaque(settings.theme.dead) };
    let codec = codec_for(format, pixel_format, timing.fps, mp4::Content::Fading, || {
        snapshots.renderer.sample_colours()
    });
    let folder = ensure_parent_folder(target.path()).map_err(to_export_error)?;
    let pipeline = Pipeline {
        codec: &*codec,
        folder,
        stop: progress,
        keeps_partial: false,
        progress,
        to_export_error: &to_export_error,
    };
    let mut sink =
        codec.container(BufWriter::new(file.file()), schedule.frame_count()).map_err(to_export_error)?;
    let frames = pipeline.run(&mut snapshots, &mut *sink)?;
    drop(sink);
    let bytes = file.file().stream_position().map_err(to_export_error)?;
    file.finish().map_err(to_export_error)?;
    Ok(ExportSummary { frames, size, fps: timing.fps, bytes, warnings, stall: None })
}
