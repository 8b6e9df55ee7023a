//! `vivarium render`: pictures and video.

mod video;
mod warnings;

use std::error::Error;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use video::VideoOptions;
use warnings::Origin;

use super::interrupt::Interrupts;
use super::progress::{self, Interrupted};
use super::source::{self, ChosenElsewhere};
use super::{CommandResult, appearance, print, print_stderr, warn};
use crate::export::{
    ExportSettings, ExportSummary, ExportTarget, Preset, PresetOptions, export_until, fill_frame,
    view_at_cell_size,
};
use crate::formats::ViewerScript;
use crate::job::Progress;
use crate::life::Limits;
use crate::numbers::{format_memory, pluralise};
use crate::seed::{Feed, Method, Scene, SceneOptions, Source};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = source::HELP, required_unless_present = "text", conflicts_with = "text")]
    source: Option<PathBuf>,
    /// An .mp4, .gif, .apng, .png or .svg, or a series: frames/life-%05d.png, .npy or .raw
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    video: video::Arguments,
    #[command(flatten)]
    appearance: appearance::Arguments,
    #[command(flatten)]
    shared: source::Arguments,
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

pub(super) fn render(arguments: Arguments) -> CommandResult {
    let options = arguments.shared.options(arguments.source.as_deref())?;
    let limits = arguments.shared.limits()?;
    let video = arguments.video.options(arguments.appearance.glow()?)?;
    let target = ExportTarget::new(&arguments.output)?;
    let progress = Progress::default();
    let source = arguments.shared.source(arguments.source.as_deref(), limits, &progress)?.into_picture_if(
        arguments.appearance.picture_colors || video.preset.is_some_and(Preset::needs_picture),
    );
    let chosen_by_render = ChosenElsewhere {
        grid: video.preset.is_some() || video.aspect.is_some(),
        method: video.preset.map(Preset::method),
        gliders: video.preset == Some(Preset::Shatter),
    };
    arguments.shared.warn_of_unused_options(&source, chosen_by_render);
    if video.first_frame && source.footage().is_none() {
        warn("--first-frame has no effect: the source does not move");
    } else if !video.first_frame && video.preset.is_some() && source.footage().is_some() {
        warn(
            "a preset takes only the first frame of a moving picture; without --preset, all of them feed the cells",
        );
    }
    let is_soup = matches!(source, Source::Soup);

    let preparation =
        Preparation { arguments: &arguments, video: &video, target: &target, limits, progress: &progress };
    let (scene, mut settings) = match video.preset {
        Some(preset) => preparation.with_preset(preset, source, options.clone())?,
        None => preparation.without_preset(source, options.clone())?,
    };
    video.override_settings(&mut settings);
    let script = ViewerScript::from_metadata(&scene.metadata)
        .filter(|_| !video.no_script && !target.format().is_numeric());
    if let Some(warning) = script.and_then(|script| video.follow_script(script, &mut settings)) {
        warn(&warning);
    }
    if arguments.appearance.picture_colors && settings.tint.is_none() {
        warn("--picture-colors needs a picture, so the theme's colours are used");
    }
    let has_chosen_size = options.size.is_some() && (is_soup || scene.picture.is_some());
    let unused = warnings::unused_options(&video, &settings, &target, &scene.universe, has_chosen_size);
    for warning in scene.warnings.iter().chain(&unused) {
        warn(warning);
    }
    let origin = match scene.picture {
        Some(_) => Origin::Picture(options.conversion),
        None if is_soup => Origin::Soup,
        None => Origin::Pattern,
    };

    settings.metadata = scene.metadata;
    let interrupts = Interrupts::listen()?;
    let exported = progress::show_while(&interrupts.save, {
        let Interrupts { work, save } = interrupts.clone();
        let target = target.clone();
        let settings = settings.clone();
        move || export_until(scene.universe, &settings, &target, &work, &save)
    })?;
    let summary = match exported {
        Err(error) if error.is_cancelled() => return Err(Interrupted::NothingWritten.into()),
        exported => exported?,
    };
    summary.warnings.iter().for_each(|warning| warn(warning));
    if let Some(stall) = summary.stall {
        warn(&warnings::stall(stall, origin, &video, &settings));
    }
    let printed = print_report(&summary, &target, scene.seed, arguments.json);
    if interrupts.work.is_cancelled() {
        return Err(Interrupted::AfterFrames(summary.frames).into());
    }
    printed
}

/// What the scene and the settings of a video are made from.
struct Preparation<'a> {
    arguments: &'a Arguments,
    video: &'a VideoOptions,
    target: &'a ExportTarget,
    limits: Limits,
    progress: &'a Progress,
}

impl Preparation<'_> {
    fn with_preset(
        &self,
        preset: Preset,
        source: Source,
        scene: SceneOptions,
    ) -> Result<(Scene, ExportSettings), Box<dyn Error>> {
        let Self { arguments: Arguments { appearance, shared, .. }, video, .. } = *self;
        let format = self.target.format();
        let fps = self.target.adapt_fps(video.fps.unwrap_or(Preset::default_fps(format)));
        let options = PresetOptions {
            format,
            aspect: video.aspect,
            resolution: video.filled_frame().or(video.resolution),
            cell_size: video.cell_size,
            duration: video.duration.or(video.frames.map(|frames| f64::from(frames) / fps)),
            fps: video.fps,
            play: video.play,
            hold: video.hold,
            ease: video.ease,
            theme: appearance.chooses_colours().then(|| appearance.theme()).transpose()?,
            cell_shape: appearance.cell_shape,
            picture_colours: appearance.picture_colors,
            transparent: video.transparent && format.can_be_transparent(),
            method: shared.method,
            threshold: shared.threshold,
            invert: shared.polarity(),
            fit: shared.fit,
            density: shared.chooses_density(self.arguments.source.as_deref()).then_some(scene.density),
            scene,
        };
        let (scene, settings) = preset.prepare(source, &options, self.limits, self.progress)?;
        Ok((scene, ExportSettings { transparent: video.transparent, ..settings }))
    }

    fn without_preset(
        &self,
        source: Source,
        mut options: SceneOptions,
    ) -> Result<(Scene, ExportSettings), Box<dyn Error>> {
        let Self { arguments: Arguments { appearance, shared, .. }, video, .. } = *self;
        let mut settings = ExportSettings { theme: appearance.theme()?, ..video.plain_settings() };
        let is_fed = !video.first_frame && !self.target.is_still() && !self.target.format().is_numeric();
        let footage = source.footage().filter(|_| is_fed);
        if let Some(footage) = &footage {
            options.conversion = shared.conversion_for(footage, settings.theme.is_light());
            let usual_length = f64::from(settings.snapshots) / settings.fps;
            if video.frames.is_none() && video.duration.is_none() {
                settings.duration = footage.duration().filter(|&seconds| seconds > usual_length);
            }
        }
        let would_be_negative = source.footage().is_none()
            && source.suits_inverting(settings.theme.is_light())
            && options.conversion.method != Method::Edges
            && shared.polarity().is_none();
        if would_be_negative && !self.target.format().is_numeric() {
            print_stderr(
                "hint: on a light theme the picture comes out as a negative; --invert makes its dark parts alive",
            );
        }
        if let Some(frame) = video.filled_frame() {
            fill_frame(&mut options, &source, frame, video.cell_size, shared.fit);
        }
        let has_colours = !matches!(source, Source::Text(_));
        let scene = Scene::new(source, &options, self.limits, self.progress)?;
        if let Some((footage, &(_, framing))) = footage.zip(scene.picture.as_ref()) {
            settings.feed =
                Some(Feed::new(footage, framing, options.conversion, scene.seed.unwrap_or_default()));
            settings.view = scene.universe.topology().is_none().then(|| framing.cells.centred());
        }
        if let Some((frame, cell)) = video.filled_frame().zip(video.cell_size) {
            settings.view = Some(view_at_cell_size(&scene.universe, frame, cell));
        }
        settings.tint = scene.tint().filter(|_| appearance.picture_colors && has_colours);
        Ok((scene, settings))
    }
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
