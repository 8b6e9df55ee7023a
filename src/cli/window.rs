//! `vivarium [SOURCE]`: open the window.

use std::path::PathBuf;

use clap::Args;

use super::{CommandResult, appearance, source};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = format!("{} [default: the last scene, or a soup that fills the window]", source::HELP), conflicts_with = "text")]
    source: Option<PathBuf>,
    /// Generations a second, from 0.5, or `max` [default: the scene's, else 30]
    #[arg(long, value_name = "GEN_PER_S", allow_negative_numbers = true)]
    speed: Option<String>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// The most memory for undo and the timeline: 64M, 1G [default: 256M]
    #[arg(long, value_name = "SIZE")]
    history: Option<String>,
    #[command(flatten)]
    look: appearance::Arguments,
    #[command(flatten)]
    shared: source::Arguments,
}

#[cfg(feature = "app")]
pub(super) fn open(arguments: Arguments) -> CommandResult {
    use crate::app::{self, Launch, LoadedScene, Speed};
    use crate::job::Progress;
    use crate::life::DEFAULT_HISTORY_BYTES;
    use crate::numbers::parse_memory;
    use crate::seed::{SceneOptions, Source};

    #[cfg(target_os = "linux")]
    app::prefer_x11();
    let Arguments { source: word, speed, paused, history, look, shared } = arguments;
    let (mut options, limits, theme) = (shared.options()?, shared.limits()?, look.theme()?);
    let speed = source::parse_option("--speed", &speed, str::parse::<Speed>)?;
    let history = source::parse_option("--history", &history, parse_memory)?.unwrap_or(DEFAULT_HISTORY_BYTES);
    // Bad input is reported here, before a window opens.
    let progress = &Progress::default();
    let source = shared.source(word.as_deref(), limits, progress)?.into_picture_if(look.picture_colors);
    let is_unshaped = options.size.is_none() && options.patch.is_none() && options.gliders == 0;
    let fill_canvas = word.is_none() && matches!(source, Source::Soup) && is_unshaped;
    let restore = fill_canvas && options == SceneOptions::default();
    options.conversion.invert |= source.suits_inverting(theme.is_light());
    let opened = LoadedScene::new(source, word.as_deref(), &options, limits, progress)?;
    opened.scene.warnings.iter().for_each(|warning| super::warn(warning));
    Ok(app::run(Launch {
        opened,
        options,
        restore,
        fill_canvas,
        history,
        speed,
        paused,
        theme: look.is_given().then_some(theme),
        picture_colours: look.picture_colors,
    })?)
}

#[cfg(not(feature = "app"))]
pub(super) fn open(_: Arguments) -> CommandResult {
    Err("this build has no window; use `vivarium run` or `vivarium render`, or build it with the default feature `app`".into())
}
