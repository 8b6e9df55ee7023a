//! `vivarium [SOURCE]`: open the window.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Outcome, source};
use crate::paint::{THEMES, Theme};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// A pattern file (RLE or macrocell), a picture, `soup`, or `-` for standard input [default: a soup that fills the window]
    source: Option<PathBuf>,
    /// Generations a second, from 0.5, or `max` [default: 30]
    #[arg(long, value_name = "GEN_PER_S", allow_negative_numbers = true)]
    speed: Option<String>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// The look of the cells
    #[arg(long, value_name = "NAME", default_value = THEMES[0].name, ignore_case = true, value_parser = themes())]
    theme: &'static Theme,
    #[command(flatten)]
    shared: source::Arguments,
}

fn themes() -> impl TypedValueParser<Value = &'static Theme> {
    PossibleValuesParser::new(THEMES.iter().map(|theme| theme.name))
        .try_map(|name| Theme::named(&name).ok_or("no such theme"))
}

#[cfg(feature = "app")]
pub(super) fn open(arguments: Arguments) -> Outcome {
    use crate::app::{self, Launch, Opened, Speed};

    let Arguments { source, speed, paused, theme, shared } = arguments;
    let (options, resources) = (shared.options()?, shared.resources()?);
    let speed = source::value("--speed", &speed, str::parse::<Speed>)?.unwrap_or_default();
    // Bad input is reported here, before a window opens.
    let opened = Opened::at_launch(source.as_deref(), &options, resources)?;
    opened.scene.warnings.iter().for_each(|warning| super::warn(warning));
    let fill_canvas = source.is_none() && options.size.is_none() && options.patch.is_none();
    Ok(app::run(Launch { opened, options, fill_canvas, speed, paused, theme })?)
}

#[cfg(not(feature = "app"))]
pub(super) fn open(_: Arguments) -> Outcome {
    Err("this build has no window; use `vivarium run`, or build it with the default feature `app`".into())
}
