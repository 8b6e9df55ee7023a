//! `vivarium run`: advance, report, convert.

use std::io::ErrorKind::BrokenPipe;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde::Serialize;

use super::{Outcome, advance, print, source, tell, warn};
use crate::formats::{Output, SaveError};
use crate::job::Progress;
use crate::life::{Cells, Edges, Topology};
use crate::numbers::{grouped, parse_count};
use crate::seed::Scene;

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = source::HELP, required_unless_present = "text", conflicts_with = "text")]
    source: Option<PathBuf>,
    /// Advance by N generations: 1000, 1,000, 1e6, 2^20 [default: 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<String>,
    /// Save the result as .rle or .mc (either with .gz), .cells, .lif, .png or .npy; `-` prints RLE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: source::Arguments,
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct Report {
    generation: u128,
    population: u128,
    rule: String,
    boundary: &'static str,
    size: Option<[u32; 2]>,
    bounds: Option<(i64, i64, u128, u128)>,
    seed: Option<u64>,
    engine: &'static str,
    kernel: &'static str,
    /// Spent advancing.
    seconds: f64,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let (options, resources) = (arguments.shared.options()?, arguments.shared.resources()?);
    let generations = source::value("--generations", &arguments.generations, parse_count)?.unwrap_or(0);
    let output = arguments.output.as_deref().map(Output::new).transpose()?;
    let prints_cells = output.as_ref().is_some_and(Output::is_stdout);
    if prints_cells && arguments.json {
        let clash = "--json and -o - both want standard output; save the cells to a file\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, clash).exit();
    }

    let progress = Progress::default();
    let source = arguments.shared.source(arguments.source.as_deref(), resources, &progress)?;
    let mut scene = Scene::new(source, &options, resources, &progress)?;
    scene.warnings.iter().for_each(|warning| warn(warning));
    if scene.universe.generation().checked_add(generations).is_none() {
        return Err("the run would pass the last generation that can be counted, 2^128 - 1".into());
    }
    output.as_ref().map(|output| output.probe(scene.universe.topology())).transpose()?;

    let began = Instant::now();
    let outcome = advance::watched(&mut scene.universe, generations, &progress);
    let report = Report::of(&scene, began.elapsed().as_secs_f64());

    // A run that stopped early still saves the generation that it reached, and a failed save still reports.
    let saved = match output.map(|output| output.save(&scene.universe.as_pattern(scene.credits), &progress)) {
        // Whoever reads the pipe has seen enough.
        Some(Err(SaveError::Io { cause, .. })) if cause.kind() == BrokenPipe => Ok(()),
        saved => saved.transpose().map(|warning| warning.flatten().iter().for_each(|warning| warn(warning))),
    };
    if !prints_cells {
        let text = if arguments.json { serde_json::to_string(&report)? } else { report.for_people() };
        print(&text)?;
    } else if let (Some(seed), None) = (report.seed, options.seed) {
        tell(&format!("seed {seed}"));
    }
    match (outcome, saved) {
        (Err(stopped), Err(unsaved)) => Err(format!("{stopped}; and {unsaved}").into()),
        (outcome, saved) => outcome.and(saved.map_err(Into::into)),
    }
}

impl Report {
    fn of(Scene { universe, seed, .. }: &Scene, seconds: f64) -> Self {
        let topology = universe.topology();
        Self {
            generation: universe.generation(),
            population: universe.population(),
            rule: universe.rule().to_string(),
            boundary: Edges::of(topology).name(),
            size: topology.map(Topology::sides),
            bounds: universe.bounds().map(|rect| (rect.left, rect.top, rect.width(), rect.height())),
            seed: *seed,
            engine: universe.engine().name(),
            kernel: universe.resources().kernel.name(),
            seconds: (seconds * 1e6).round() / 1e6,
        }
    }

    fn for_people(&self) -> String {
        let lines = [
            ("generation", Some(grouped(self.generation))),
            ("population", Some(grouped(self.population))),
            ("rule", Some(self.rule.clone())),
            ("boundary", Some(self.boundary.to_owned())),
            ("size", self.size.map(|[width, height]| format!("{width}x{height}"))),
            ("bounds", self.bounds.map(|(x, y, width, height)| format!("{width}x{height} from ({x}, {y})"))),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("time", Some(format!("{:.3} s ({}, {})", self.seconds, self.engine, self.kernel))),
        ];
        lines
            .into_iter()
            .filter_map(|(label, value)| Some(format!("{label:<12}{}", value?)))
            .collect::<Vec<_>>()
            .join("\n")
    }
}
