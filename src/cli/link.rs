//! `vivarium link`: a link that holds the scene.

use std::path::PathBuf;

use clap::Args;

use super::{Outcome, advance, print, source, warn};
use crate::job::Progress;
use crate::life::Pattern;
use crate::numbers::parse_count;
use crate::seed::{Base, Link, Scene};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = source::HELP, required_unless_present = "text", conflicts_with = "text")]
    source: Option<PathBuf>,
    /// The address of the page that opens the link [default: the one in the window's Share dialog]
    #[arg(long, value_name = "URL")]
    base: Option<String>,
    /// Share the scene N generations later
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<String>,
    #[command(flatten)]
    shared: source::Arguments,
}

fn usual_base() -> Base {
    #[cfg(feature = "app")]
    if let Some(base) = crate::app::link_base() {
        return base;
    }
    Base::default()
}

pub(super) fn link(arguments: Arguments) -> Outcome {
    let (options, resources) = (arguments.shared.options()?, arguments.shared.resources()?);
    let base = source::value("--base", &arguments.base, str::parse::<Base>)?.unwrap_or_else(usual_base);
    let generations = source::value("--generations", &arguments.generations, parse_count)?.unwrap_or(0);
    let progress = &Progress::default();
    let source = arguments.shared.source(arguments.source.as_deref(), resources, progress)?;
    let Scene { mut universe, credits, soup, staging, warnings, .. } =
        Scene::new(source, &options, resources, progress)?;
    warnings.iter().for_each(|warning| warn(warning));

    let generation = universe
        .generation()
        .checked_add(generations)
        .ok_or("--generations: the last generation that can be counted is 2^128 - 1")?;
    // A soup is run by whoever opens the link.
    if soup.is_none() {
        advance::watched(&mut universe, generations, progress)?;
    }
    let scene = Pattern { generation, ..universe.as_pattern(credits) };
    print(&base.with(&Link::fragment(&scene, soup, &staging.unwrap_or_default(), progress)?))?;
    if base.is_empty() {
        warn("without --base URL, the link is for pasting into Vivarium, and no browser opens it");
    }
    Ok(())
}
