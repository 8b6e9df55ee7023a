//! `vivarium library`: list the built-in patterns.

use clap::Args;
use serde::Serialize;

use super::{CommandResult, print, print_stderr};
use crate::seed::{LIBRARY_KINDS, LibraryPattern, did_you_mean, library};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Words of a name, a kind, a discoverer or a rule, or a period such as p30 [default: everything]
    query: Vec<String>,
    /// List as one line of JSON
    #[arg(long)]
    json: bool,
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct Entry {
    id: String,
    name: &'static str,
    kind: &'static str,
    rule: String,
    discoverer: Option<&'static str>,
    period: Option<u32>,
    displacement: Option<[i64; 2]>,
    description: &'static str,
}

pub(super) fn list(arguments: Arguments) -> CommandResult {
    let query = arguments.query.join(" ");
    let mut matches = Vec::from_iter(library().iter().filter(|pattern| pattern.matches(&query)));
    matches.sort_by_key(|pattern| LIBRARY_KINDS.iter().position(|&(kind, _)| kind == pattern.kind));
    if matches.is_empty() {
        print_stderr(&format!("no pattern matches \"{query}\"{}", did_you_mean(&query).unwrap_or_default()));
    }
    if arguments.json {
        return print(&serde_json::to_string(&Vec::from_iter(matches.into_iter().map(Entry::from_pattern)))?);
    }
    let width = matches.iter().map(|pattern| pattern.id().len()).max().unwrap_or(0);
    matches.iter().try_for_each(|pattern| {
        print(&format!("{:width$}  {:10}  {}", pattern.id(), pattern.kind, pattern.description))
    })
}

impl Entry {
    fn from_pattern(pattern: &'static LibraryPattern) -> Self {
        let &LibraryPattern { kind, discoverer, period, displacement, .. } = pattern;
        let name = &pattern.name;
        let description = &pattern.description;
        Self {
            id: pattern.id(),
            name,
            kind,
            rule: pattern.rule.to_string(),
            discoverer,
            period,
            displacement,
            description,
        }
    }
}
