//! `vivarium analyse`: what it is, when it settles, what it leaves.

use std::path::PathBuf;

use clap::Args;

use super::{Outcome, advance, print, source, warn};
use crate::analysis::{self, Analysis, DEFAULT_GENERATIONS, Limits, Species, census};
use crate::job::Progress;
use crate::life::Halt;
use crate::numbers::{grouped, parse_count};
use crate::seed::Scene;

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[arg(help = source::HELP, required_unless_present = "text", conflicts_with = "text")]
    source: Option<PathBuf>,
    /// Run for at most N generations [default: 100,000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_generations: Option<String>,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: source::Arguments,
}

pub(super) fn analyse(arguments: Arguments) -> Outcome {
    let (options, resources) = (arguments.shared.options()?, arguments.shared.resources()?);
    let generations = source::value("--max-generations", &arguments.max_generations, parse_count)?
        .unwrap_or(DEFAULT_GENERATIONS);
    let progress = Progress::default();
    let source = arguments.shared.source(arguments.source.as_deref(), resources, &progress)?;
    let Scene { universe, seed, warnings, .. } = Scene::new(source, &options, resources, &progress)?;
    warnings.iter().for_each(|warning| warn(warning));

    let limits = Limits { generations, deadline: None };
    let analysis = match advance::awaited(move |progress| analysis::analyse(&universe, limits, progress))? {
        Err(Halt::Cancelled(_)) => return Err(advance::Interrupted::Unwritten.into()),
        outcome => outcome?,
    };
    if let Some(halt) = &analysis.halt {
        warn(&format!("stopped at generation {}: {halt}", analysis.reached));
    }
    print(&if arguments.json { analysis.to_json(seed) } else { for_people(&analysis, seed) })
}

fn for_people(analysis: &Analysis, seed: Option<u64>) -> String {
    let (whole, period) = (analysis.whole.as_ref(), analysis.period);
    let facts = [
        ("kind", Some(analysis.kind.name().to_owned())),
        ("name", whole.and_then(Species::name).map(str::to_owned)),
        ("apgcode", whole.and_then(Species::apgcode).map(str::to_owned)),
        ("period", period.map(|period| grouped(period.generations))),
        (
            "speed",
            period.and_then(|period| {
                Some(format!("{}, by {:?}", period.speed()?, <(i64, i64)>::from(period.displacement)))
            }),
        ),
        ("settled at", analysis.settled_at.map(grouped)),
        (
            "looked to",
            analysis.settled_at.is_none().then(|| format!("generation {}", grouped(analysis.reached))),
        ),
        ("seed", seed.map(|seed| seed.to_string())),
    ];
    let facts = facts.into_iter().filter_map(|(label, value)| Some(format!("{label:<12}{}", value?)));
    let tallies = census(&analysis.objects)
        .into_iter()
        .map(|tally| format!("{:>10}  {}", grouped(tally.members.len()), tally.species.describe()));
    let strangers = (analysis.strangers > 0)
        .then(|| format!("{:>10}  Other, lasting only on this grid", grouped(analysis.strangers)));
    Vec::from_iter(facts.chain(tallies).chain(strangers)).join("\n")
}
