//! `vivarium render`: pictures and video.

use std::error::Error;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::interrupt::Interrupts;
use super::progress::{self, Interrupted};
use super::source::{self, parse_option};
use super::{CommandResult, appearance, print, print_stderr, warn};
use crate::export::{ExportError, ExportSettings, ExportSummary, ExportTarget, PlayOrder, export_until};
use crate::job::Progress;
use crate::numbers::{format_memory, parse_count, pluralise};
use crate::paint::Scale;
use crate::seed::{Method, Scene};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = source::HELP, required_unless_present = "text", conflicts_with = "text")]
    source: Option<PathBuf>,
    /// An .mp4, .gif, .apng or .png, or a series: frames/life-%05d.png, .npy or .raw
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    video: VideoArguments,
    #[command(flatten)]
    appearance: appearance::Arguments,
    #[command(flatten)]
    shared: source::Arguments,
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Video")]
struct VideoArguments {
    /// Frame k, from 0, shows generation start + k * step [default: 300]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frames: Option<String>,
    /// The generations before the first frame [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    start: Option<String>,
    /// The generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    step: Option<String>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<String>,
    /// The order of the frames
    #[arg(long, value_name = "P", default_value = "forward", ignore_case = true)]
    play: PlayOrder,
    /// Linger on the first generation, in added frames [default: 0]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    hold: Option<String>,
    /// Near the first generation go slowly, speeding up evenly over this time [default: 0]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    ease: Option<String>,
    /// Pixels a cell: 4, or 4x2 [default: 4, less if the frame would pass 3840x2160]
    #[arg(long, value_name = "PX", allow_negative_numbers = true)]
    cell_size: Option<String>,
    /// Fit the view into a frame of this size instead
    #[arg(long, value_name = "WxH", conflicts_with = "cell_size")]
    resolution: Option<String>,
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct Report {
    frames: u32,
    resolution: [usize; 2],
    fps: f64,
    bytes: u64,
    seed: Option<u64>,
}

fn parse_positive_count(text: &str) -> Result<u128, Box<dyn Error>> {
    Some(parse_count(text)?).filter(|&count| count > 0).ok_or("it must be at least 1".into())
}

impl VideoArguments {
    fn settings(&self) -> Result<ExportSettings, Box<dyn Error>> {
        let defaults = ExportSettings::default();
        let snapshots = parse_option("--frames", &self.frames, parse_positive_count)?
            .unwrap_or(defaults.snapshots.into());
        let cell = parse_option("--cell-size", &self.cell_size, Scale::parse_cell)?;
        let frame = parse_option("--resolution", &self.resolution, Scale::parse_frame)?;
        Ok(ExportSettings {
            snapshots: snapshots.try_into().map_err(|_| ExportError::TooLong(snapshots))?,
            start: parse_option("--start", &self.start, parse_count)?.unwrap_or(defaults.start),
            step: parse_option("--step", &self.step, parse_positive_count)?.unwrap_or(defaults.step),
            fps: parse_option("--fps", &self.fps, ExportSettings::parse_fps)?.unwrap_or(defaults.fps),
            play: self.play,
            hold: parse_option("--hold", &self.hold, ExportSettings::parse_seconds)?.unwrap_or(defaults.hold),
            ease: parse_option("--ease", &self.ease, ExportSettings::parse_seconds)?.unwrap_or(defaults.ease),
            scale: cell.or(frame).unwrap_or(defaults.scale),
            ..defaults
        })
    }
}

pub(super) fn render(arguments: Arguments) -> CommandResult {
    let options = arguments.shared.options()?;
    let limits = arguments.shared.limits()?;
    let mut settings = ExportSettings { theme: arguments.appearance.theme()?, ..arguments.video.settings()? };
    let target = ExportTarget::new(&arguments.output)?;
    if target.is_still()
        && (arguments.video.frames.is_some() && settings.snapshots > 1 || settings.play != PlayOrder::Forward)
    {
        let series = format!("life-%05d.{}", target.format().extension());
        warn(&format!(
            "{} holds only the first frame; for all of them, name a series such as {series}",
            target.path().display()
        ));
    }

    let progress = Progress::default();
    let source = arguments
        .shared
        .source(arguments.source.as_deref(), limits, &progress)?
        .into_picture_if(arguments.appearance.picture_colors);
    let suits_inverting =
        source.suits_inverting(settings.theme.is_light()) && options.conversion.method != Method::Edges;
    let scene = Scene::new(source, &options, limits, &progress)?;
    scene.warnings.iter().for_each(|warning| warn(warning));
    if suits_inverting && !options.conversion.invert && !target.format().is_numeric() {
        print_stderr(
            "hint: on a light theme the picture comes out as a negative; --invert makes its dark parts alive",
        );
    }
    if arguments.appearance.picture_colors {
        settings.tint = scene.tint();
        if settings.tint.is_none() {
            warn("--picture-colors needs a picture, so the theme's colours are used");
        }
    }

    settings.metadata = scene.metadata;
    let interrupts = Interrupts::listen()?;
    let exported = progress::show_while(&interrupts.save, {
        let Interrupts { work, save } = interrupts.clone();
        let target = target.clone();
        move || export_until(scene.universe, &settings, &target, &work, &save)
    })?;
    let summary = match exported {
        Err(error) if error.is_cancelled() => return Err(Interrupted::NothingWritten.into()),
        exported => exported?,
    };
    summary.warnings.iter().for_each(|warning| warn(warning));
    let printed = print_report(&summary, &target, scene.seed, arguments.json);
    if interrupts.work.is_cancelled() {
        return Err(Interrupted::AfterFrames(summary.frames).into());
    }
    printed
}

fn print_report(
    summary: &ExportSummary,
    target: &ExportTarget,
    seed: Option<u64>,
    json: bool,
) -> CommandResult {
    let &ExportSummary { frames, size, fps, bytes, .. } = summary;
    if json {
        return print(&serde_json::to_string(&Report { frames, resolution: size, fps, bytes, seed })?);
    }
    let [width, height] = size;
    let parts = [
        Some(format!("{} of {width}x{height}", pluralise(frames.into(), "frame"))),
        target.format().is_animated().then(|| format!("{:.1} s", f64::from(frames) / fps)),
        Some(format_memory(bytes.into())),
        seed.map(|seed| format!("seed {seed}")),
    ];
    print(&format!("{}: {}", target.path().display(), Vec::from_iter(parts.into_iter().flatten()).join(", ")))
}
