//! From a universe to a video: a series of files, a GIF, an APNG or an MP4.
//!
//! A [`FrameRenderer`] runs the universe once and paints a *snapshot* of each generation that is shown. A snapshot
//! fills one frame, or several while the video holds or eases. Snapshots are cut into segments, which threads encode
//! forwards, backwards or both, so that playing in reverse keeps nothing but compressed output.

mod changed_rect;
#[cfg(not(target_family = "wasm"))]
mod chart;
mod codec;
mod comparison;
mod comparison_video;
mod encoding;
mod error;
mod gif;
mod mp4;
mod pipeline;
mod png;
mod presets;
mod preview;
mod renderer;
mod schedule;
mod series;
mod settings;
mod snapshot;
mod spool;
mod svg;
mod target;
mod thumbnail;

use std::io::{self, BufWriter, Seek};

#[cfg(not(target_family = "wasm"))]
pub use chart::ChartFormat;
pub use comparison::{
    ComparisonCamera, ComparisonFrame, ComparisonLayout, ComparisonPainter, ComparisonSettings,
    ComparisonView, comparison_extent,
};
pub use comparison_video::export_comparison;
pub use encoding::estimate_bytes;
pub use error::ExportError;
use pipeline::Pipeline;
pub use presets::{Preset, PresetError, PresetOptions, fill_frame, view_at_cell_size};
pub use preview::PreviewFrame;
pub use renderer::{FrameRenderer, Stall};
pub use schedule::FrameSchedule;
pub use settings::{CameraMove, Easing, ExportSettings, PlayOrder, ScriptSettings};
pub use target::{ExportFormat, ExportTarget};
pub use thumbnail::{scene_thumbnail, thumbnail};

use crate::disk::{AtomicFile, ensure_parent_folder};
use crate::formats::{SceneView, scene_chunk};
use crate::job::Progress;
use crate::life::Universe;

/// The most frames in a video: nine hours at 30 a second.
const MAX_FRAMES: u32 = 1_000_000;

/// What was written.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportSummary {
    /// The frames, repeated ones included.
    pub frames: u32,
    /// Pixels across and down, or for numeric frames cells.
    pub size: [usize; 2],
    /// Frames a second.
    pub fps: f64,
    /// In all files.
    pub bytes: u64,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// Whether the video is empty or frozen.
    pub stall: Option<Stall>,
}

enum Destination {
    File(AtomicFile),
    Series(Box<series::Series>),
}

/// Runs a universe and writes its frames. After any failure, the files that were there before are as they were.
pub fn export(
    universe: Universe,
    settings: &ExportSettings,
    target: &ExportTarget,
    progress: &Progress,
) -> Result<ExportSummary, ExportError> {
    export_until(universe, settings, target, progress, progress)
}

/// An [`export`] that can be stopped early by cancelling `stop`.
///
/// The frames so far are then kept as a shorter video, if it plays forwards and replaces no file. Otherwise, and
/// whenever `progress` is cancelled, nothing is written.
pub fn export_until(
    universe: Universe,
    settings: &ExportSettings,
    target: &ExportTarget,
    stop: &Progress,
    progress: &Progress,
) -> Result<ExportSummary, ExportError> {
    let (settings, mut warnings) = target.adapt(settings);
    let to_export_error = |cause: io::Error| target.write_error(cause, progress);
    // The destination is tried before any work is done.
    let destination = match target.numbering() {
        Some(numbering) => series::Series::new(target, numbering).map(Box::new).map(Destination::Series),
        None => AtomicFile::new(target.path()).map(Destination::File),
    }
    .map_err(to_export_error)?;

    let (mut renderer, mut codec) = encoding::prepare(universe, &settings, target.format(), stop)?;
    let frames = renderer.schedule().frame_count();
    let size = renderer.size();
    if target.is_still() && target.format() == ExportFormat::Png {
        let scene_view = SceneView {
            theme: Some(settings.theme.name.to_owned()),
            paused: Some(true),
            ..SceneView::default()
        };
        let pattern = renderer
            .advance_to_first_snapshot(stop)?
            .as_pattern(scene_view.add_to(settings.metadata.clone()));
        let scene = scene_chunk(&pattern, progress).map_err(to_export_error)?;
        if scene.is_none() {
            warnings.push("the scene is too large to be kept in the picture".to_owned());
        }
        codec = Box::new(png::StillEncoder { format: renderer.pixel_format(), scene });
    }
    if let Some(bytes) = codec.bytes_per_frame() {
        series::check_free_space(target.path(), u128::from(frames) * bytes as u128)
            .map_err(to_export_error)?;
    }

    let folder = ensure_parent_folder(target.path()).map_err(to_export_error)?;
    let keeps_partial = settings.play == PlayOrder::Forward && !target.would_replace(frames);
    let pipeline =
        Pipeline { codec: &*codec, folder, stop, keeps_partial, progress, to_export_error: &to_export_error };
    let (frames, bytes) = match destination {
        Destination::Series(mut series) => {
            series.check_names(frames).map_err(to_export_error)?;
            let written = pipeline.run(&mut renderer, &mut *series)?;
            warnings.extend(series.leftover_warning(written));
            (written, series.bytes())
        }
        Destination::File(atomic_file) => {
            let out = BufWriter::with_capacity(1 << 16, atomic_file.file());
            let mut sink = codec.container(out, frames).map_err(to_export_error)?;
            let written = pipeline.run(&mut renderer, &mut *sink)?;
            warnings.extend(sink.warnings());
            drop(sink);
            let bytes = atomic_file.file().stream_position().map_err(to_export_error)?;
            atomic_file.finish().map_err(to_export_error)?;
            (written, bytes)
        }
    };
    let stall = renderer.stall().filter(|_| !target.is_still());
    Ok(ExportSummary { frames, size, fps: settings.fps, bytes, warnings, stall })
}
