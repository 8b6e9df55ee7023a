//! `vivarium library`: list the built-in patterns.

use clap::Args;
use serde::Serialize;

use super::{Outcome, print, tell};
use crate::seed::{Exhibit, KINDS, library, suggestion};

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

pub(super) fn list(arguments: Arguments) -> Outcome {
    let query = arguments.query.join(" ");
    let mut found = Vec::from_iter(library().iter().filter(|exhibit| exhibit.matches(&query)));
    found.sort_by_key(|exhibit| KINDS.iter().position(|kind| kind.0 == exhibit.kind));
    if found.is_empty() {
        tell(&format!("no pattern matches \"{query}\"{}", suggestion(&query).unwrap_or_default()));
    }
    if arguments.json {
        return print(&serde_json::to_string(&Vec::from_iter(found.into_iter().map(Entry::of)))?);
    }
    let width = found.iter().map(|exhibit| exhibit.id().len()).max().unwrap_or(0);
    found.iter().try_for_each(|exhibit| {
        print(&format!("{:width$}  {:10}  {}", exhibit.id(), exhibit.kind, exhibit.about))
    })
}

impl Entry {
    fn of(exhibit: &'static Exhibit) -> Self {
        let &Exhibit { kind, discoverer, period, displacement, .. } = exhibit;
        let (name, description) = (&exhibit.name, &exhibit.about);
        Self {
            id: exhibit.id(),
            name,
            kind,
            rule: exhibit.rule.to_string(),
            discoverer,
            period,
            displacement,
            description,
        }
    }
}
