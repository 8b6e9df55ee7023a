//! Chooses the codec for an export, and estimates the size of what it will write.

use std::io;
use std::sync::Arc;

use super::codec::{Codec, Segment};
use super::{
    ExportError, ExportFormat, ExportSettings, ExportTarget, FrameRenderer, gif, mp4, png, series, svg,
};
use crate::job::Progress;
use crate::life::{Size, Universe};
use crate::paint::{PixelFormat, Rgb, without_alpha};

/// A GIF's palette is chosen from so many frames, drawn for a preview of this size, and so many pixels of each.
const PALETTE_FRAMES: u32 = 16;
const PALETTE_FRAME_SIZE: Size = Size::clamped(400, 400);
const PALETTE_PIXELS: usize = 5000;
/// A size is estimated from so many runs of so many snapshots, spread over the video.
const SAMPLED_RUNS: u32 = 5;
const SAMPLED_RUN_LENGTH: u32 = 4;

/// The renderer for an export, and the codec for its snapshots.
pub fn prepare(
    universe: Universe,
    settings: &ExportSettings,
    format: ExportFormat,
    progress: &Progress,
) -> Result<(FrameRenderer, Box<dyn Codec>), ExportError> {
    let needs_trial =
        format == ExportFormat::Gif && FrameRenderer::would_be_smooth(&universe, settings, format);
    let trial_colours = if needs_trial {
        sample_colours(universe.duplicate(progress)?, settings, progress)?
    } else {
        Vec::new()
    };
    let renderer = FrameRenderer::new(universe, settings, format, progress)?;
    let content = match (renderer.is_smooth(), renderer.has_moving_camera()) {
        (false, _) => mp4::Content::Crisp,
        (true, false) => mp4::Content::Fading,
        (true, true) => mp4::Content::Drifting,
    };
    let colours = || renderer.known_colours().unwrap_or(trial_colours);
    let codec = codec_for(format, renderer.pixel_format(), settings.fps, content, colours);
    Ok((renderer, codec))
}

/// `colours` stand for those of the whole video.
pub fn codec_for(
    format: ExportFormat,
    pixel_format: PixelFormat,
    fps: f64,
    content: mp4::Content,
    colours: impl FnOnce() -> Vec<Rgb>,
) -> Box<dyn Codec> {
    match format {
        ExportFormat::Mp4 => Box::new(mp4::Encoder::new(pixel_format, fps, content)),
        ExportFormat::Gif => Box::new(gif::Encoder::new(pixel_format, fps, &colours())),
        ExportFormat::Apng => Box::new(png::ApngEncoder::new(pixel_format, fps)),
        ExportFormat::Png => Box::new(png::StillEncoder { format: pixel_format, scene: None }),
        ExportFormat::Svg => Box::new(svg::Encoder),
        ExportFormat::Npy | ExportFormat::Raw => {
            Box::new(series::StateEncoder::new(format, pixel_format.size))
        }
    }
}

/// Pixels from all through a video.
fn sample_colours(
    universe: Universe,
    settings: &ExportSettings,
    progress: &Progress,
) -> Result<Vec<Rgb>, ExportError> {
    let mut renderer = FrameRenderer::new(universe, settings, ExportFormat::Gif, progress)?;
    renderer.reduce_for_preview(PALETTE_FRAME_SIZE);
    let format = renderer.pixel_format();
    let snapshots = renderer.schedule().snapshots();
    let mut colours = Vec::new();
    for index in 0..snapshots {
        let snapshot = renderer.next_snapshot(progress)?;
        if index.is_multiple_of(snapshots.div_ceil(PALETTE_FRAMES)) {
            let mut pixels = format.to_rgba(snapshot.to_image());
            // The background has an index of its own.
            pixels.retain(|&pixel| pixel != format.background);
            pixels.push(format.background);
            // The stride is a prime, so that it does not keep step with the cells.
            colours.extend(
                (0..PALETTE_PIXELS).map(|sample| without_alpha(pixels[sample * 7919 % pixels.len()])),
            );
        }
    }
    Ok(colours)
}

/// About how many bytes an export would write. It runs the whole video, but encodes only a few of its frames.
pub fn estimate_bytes(
    universe: Universe,
    settings: &ExportSettings,
    target: &ExportTarget,
    progress: &Progress,
) -> Result<u64, ExportError> {
    let (settings, _) = target.adapt(settings);
    let (mut renderer, codec) = prepare(universe, &settings, target.format(), progress)?;
    let schedule = renderer.schedule();
    let to_export_error = |cause: io::Error| target.write_error(cause, progress);
    let part_length = schedule.snapshots().div_ceil(SAMPLED_RUNS);
    let mut previous = None;
    let mut bytes = 0.0;
    for part_start in (0..schedule.snapshots()).step_by(part_length as usize) {
        let part = part_start..schedule.snapshots().min(part_start + part_length);
        let run_start = part.start + (part.len() as u32).saturating_sub(SAMPLED_RUN_LENGTH) / 2;
        let mut run = Segment { first_frame: 0, previous: None, snapshots: Vec::new() };
        // A repeated frame costs next to nothing in a video, and a whole file in a series.
        let mut costly_frames = 0;
        for index in part {
            let snapshot = Arc::new(renderer.next_snapshot(progress)?);
            if index == run_start {
                run.previous = previous.take();
            }
            if (run_start..run_start + SAMPLED_RUN_LENGTH).contains(&index) {
                run.snapshots.push((snapshot.clone(), 1));
            }
            previous = Some(snapshot);
            let repeats = schedule.repeats(index);
            let most = if target.is_series() { u32::MAX } else { 1 };
            costly_frames += repeats.forward.min(most) + repeats.backward.min(most);
        }
        let mut sizes = Vec::new();
        let mut measure = |packet: Vec<u8>| {
            sizes.push(packet.len() as f64);
            progress.check().map_err(io::Error::other)
        };
        codec.encode(&run, &mut measure).map_err(to_export_error)?;
        // The first frame of a segment may be a key frame.
        let (&first, rest) = sizes.split_first().unwrap_or((&0.0, &[]));
        let other = if rest.is_empty() { first } else { rest.iter().sum::<f64>() / rest.len() as f64 };
        let first_share = 1.0 / codec.segment_length().min(schedule.snapshots().into()) as f64;
        bytes += f64::from(costly_frames) * (first_share * first + (1.0 - first_share) * other);
    }
    Ok(bytes as u64)
}
