//! `vivarium search` and `vivarium merge`: a census of many soups, on one machine or spread over several.

use std::error::Error;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use encoding_rs_io::DecodeReaderBytes;

use super::interrupt::Interrupts;
use super::progress::{self, Interrupted};
use super::source::{machine_limits, parse_option};
use super::{CommandResult, print, warn};
use crate::analysis::{Find, SearchResult, SearchSpec, Shard, SoupSearch};
use crate::disk::{check_writable, write_whole};
use crate::formats::RuleFinder;
use crate::life::{EngineError, Rule};
use crate::numbers::{parse_count, pluralise, with_commas};

/// The first checkpoint comes this soon, and later ones at up to this interval.
const FIRST_ROUND: Duration = Duration::from_millis(500);
const LONGEST_ROUND: Duration = Duration::from_secs(4);
/// The text report lists so many of the commonest objects, and of the rarest.
const LISTED_COMMON: usize = 10;
const LISTED_RARE: usize = 20;
/// A longer file is no search's.
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Any two-state rule that is the same in every direction [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// The soups' symmetry, by Catagolue's name: C1, C2_4, D4_+2, D8_1, 8x32, iC1 [default: C1]
    #[arg(long, value_name = "S")]
    symmetry: Option<String>,
    /// How each soup's seed begins. Its number follows [default: random, and reported]
    #[arg(long)]
    root: Option<String>,
    /// Search the soups numbered 0 to N-1: 1000, 1e6 [default: until interrupted]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    soups: Option<String>,
    /// Search only every Nth of those, from the Ith on, for `merge` to join. I counts from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// The most threads that compute [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Keep the result here as it grows. If the file is there already, go on from it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
#[group(skip)]
pub(super) struct MergeArguments {
    /// What `search -o` has written for each shard
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save the merged result
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as one line of JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn search(arguments: Arguments) -> CommandResult {
    let start = starting_point(&arguments)?;
    let limits = machine_limits(arguments.threads, &None)?;
    let interrupts = Interrupts::listen()?;
    if let Some(path) = &arguments.output {
        check_writable(path).map_err(|cause| format!("{} cannot be written: {cause}", path.display()))?;
    }
    let mut search = match SoupSearch::new(start, limits, &interrupts.work) {
        Err(_) if interrupts.work.is_cancelled() => return Err(Interrupted::NothingWritten.into()),
        search => search?,
    };
    let bar = progress::counting_bar(search.result().soups_wanted())?;
    let mut round = FIRST_ROUND;
    let outcome = loop {
        // The first save keeps a random root.
        save(search.result(), arguments.output.as_deref())?;
        if search.is_finished() || interrupts.work.is_cancelled() {
            break Ok(());
        }
        if let Err(error) = search.run_round(round, &interrupts.work, &interrupts.save) {
            break Err(error);
        }
        round = (2 * round).min(LONGEST_ROUND);
        let result = search.result();
        bar.set_position(result.soups());
        bar.set_message(format!("{}, {}", pluralise(result.soups().into(), "soup"), rate(result)));
    };
    bar.finish_and_clear();
    let printed = report(search.result(), arguments.json);
    match outcome {
        Ok(()) if search.is_finished() => printed,
        Ok(()) | Err(EngineError::Cancelled(_)) => {
            Err(Interrupted::AfterSoups(search.result().soups()).into())
        }
        Err(error) => Err(error.into()),
    }
}

/// The result in the output file, if there is one and the options agree with it, and otherwise an empty one.
fn starting_point(arguments: &Arguments) -> Result<SearchResult, Box<dyn Error>> {
    let parse_rule = |text: &str| match RuleFinder::on_this_machine(&[]).parse(text) {
        Ok(spec) if spec.topology.is_some() => {
            Err("soups are searched on the infinite plane; leave out the grid".to_owned())
        }
        spec => spec.map(|spec| spec.rule).map_err(|cause| cause.to_string()),
    };
    let parse_goal = |text: &str| match parse_count(text) {
        Ok(count) => u64::try_from(count).map_err(|_| "the most is 2^64 - 1".to_owned()),
        Err(cause) => Err(cause.to_string()),
    };
    let rule = parse_option("--rule", &arguments.rule, parse_rule)?;
    let symmetry = parse_option("--symmetry", &arguments.symmetry, str::parse)?;
    let goal = parse_option("--soups", &arguments.soups, parse_goal)?;
    let shard: Option<Shard> = parse_option("--shard", &arguments.shard, str::parse)?;
    let root = arguments.root.as_deref();

    // An empty file is what `mktemp` and a scheduler leave to be written to.
    let has_content = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
    let Some(path) = arguments.output.as_deref().filter(has_content) else {
        if root.is_none() && shard.is_some_and(|shard| shard != Shard::WHOLE) {
            return Err("--shard needs --root, so that every shard is of the same search".into());
        }
        let spec = SearchSpec::new(&rule.unwrap_or(Rule::LIFE), symmetry.unwrap_or_default(), root)?;
        return Ok(SearchResult::new(spec, shard.unwrap_or(Shard::WHOLE), goal));
    };
    let mut earlier = read(path)?;
    let own = &earlier.spec;
    let asked = SearchSpec::new(
        &rule.unwrap_or(own.rule()),
        symmetry.unwrap_or(own.symmetry),
        root.or(Some(own.root())),
    )?;
    let shards = Vec::from_iter(earlier.shards().map(|(shard, _)| shard));
    let refusal = if asked != *own {
        format!("a different search: {own}")
    } else if shards.len() > 1 {
        "several shards, which can only be merged".to_owned()
    } else if shard.is_some_and(|shard| shard != shards[0]) {
        format!("a different shard: {}", shards[0])
    } else {
        earlier.goal = goal.or(earlier.goal);
        if earlier.soups_wanted().is_none_or(|wanted| wanted >= earlier.soups()) {
            return Ok(earlier);
        }
        format!("{} already, which is more than --soups asks for", pluralise(earlier.soups().into(), "soup"))
    };
    Err(format!("{} holds {refusal}; choose another file", path.display()).into())
}

pub(super) fn merge(arguments: MergeArguments) -> CommandResult {
    let mut merged = read(&arguments.files[0])?;
    for path in &arguments.files[1..] {
        merged.merge(read(path)?).map_err(|cause| {
            format!("{} cannot be merged with the files before it: {cause}", path.display())
        })?;
    }
    let missing = merged.missing_shards();
    if !missing.is_empty() {
        let count = missing.len() + merged.shards().count();
        warn(&format!("missing shards: {}", list_of(missing.iter().map(|index| format!("{index}/{count}")))));
    }
    let unfinished = merged.unfinished_shards();
    if !unfinished.is_empty() {
        warn(&format!("unfinished shards: {}", list_of(unfinished.iter().map(Shard::to_string))));
    }
    merged.join_shards();
    save(&merged, arguments.output.as_deref())?;
    report(&merged, arguments.json)
}

fn list_of(items: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_ITEMS: usize = 100;
    let more = items.len().saturating_sub(MAX_ITEMS);
    let rest = (more > 0).then(|| format!("and {} more", with_commas(more)));
    Vec::from_iter(items.take(MAX_ITEMS).chain(rest)).join(", ")
}

fn read(path: &Path) -> Result<SearchResult, String> {
    let read = || {
        let mut bytes = Vec::new();
        DecodeReaderBytes::new(std::fs::File::open(path)?).take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok::<_, Box<dyn Error>>(SearchResult::from_file(
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}'),
        )?)
    };
    read().map_err(|cause| format!("{}: {cause}", path.display()))
}

fn save(result: &SearchResult, path: Option<&Path>) -> Result<(), String> {
    let Some(path) = path else { return Ok(()) };
    write_whole(path, result.to_file().as_bytes())
        .map_err(|cause| format!("{} cannot be written: {cause}", path.display()))
}

fn rate(result: &SearchResult) -> String {
    format!("{} a second", with_commas((result.soups() as f64 / result.seconds.max(1e-6)) as u64))
}

fn report(result: &SearchResult, is_json: bool) -> CommandResult {
    if is_json {
        return print(&result.to_json());
    }
    let spec = &result.spec;
    let census = result.census();
    let mut lines = vec![
        format!("rule        {}", spec.rule()),
        format!("symmetry    {}", spec.symmetry),
        format!("root        {}", spec.root()),
        format!("soups       {} in {:.1} s, {}", with_commas(result.soups()), result.seconds, rate(result)),
        format!(
            "objects     {} of {}",
            with_commas(result.objects()),
            pluralise(census.len() as u128, "kind")
        ),
    ];
    if let Some(longest) = result.longest_lived.first() {
        let lifespan = pluralise(longest.lifespan.into(), "generation");
        lines.push(format!("longest     {}, {lifespan}", spec.soup(longest.soup).id()));
    }
    let line = |find: &Find| {
        let sample = find.samples.first().map(|&number| spec.soup(number).id()).unwrap_or_default();
        format!("{:>14}  {:<36}  {sample}", with_commas(find.count), find.name.unwrap_or(find.apgcode))
    };
    let (common, rest) = census.split_at(census.len().min(LISTED_COMMON));
    let (unlisted, rare) = rest.split_at(rest.len().saturating_sub(LISTED_RARE));
    lines.extend(common.iter().map(line));
    if !unlisted.is_empty() {
        lines.push(format!(
            "{:>14}  and {}, which --json lists",
            "...",
            pluralise(unlisted.len() as u128, "other kind")
        ));
    }
    lines.extend(rare.iter().map(line));
    print(&lines.join("\n"))
}
