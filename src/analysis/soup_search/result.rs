//! What a search has found so far. Its file is both the result and the checkpoint.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};

use super::codes::Occurrences;
use crate::analysis::names::name_of;
use crate::life::{BitRule, Rule};
use crate::seed::{HashSoup, HashSymmetry};

/// The longest-lived soups that are kept.
pub const MAX_LONGEST: usize = 10;
/// The most parts that a search can be divided into.
const MAX_SHARDS: u64 = 1_000_000;

/// Why there can be no such search.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SearchSpecError {
    #[error(
        "a search needs a rule of two states on the nearest squares, the same in every direction, such as B36/S23 or B2-a/S12; {0} is not one"
    )]
    Rule(String),
    #[error("a root has only the letters A to Z, digits and _, as in k_test")]
    Root,
    #[error("expected a shard such as 3/8, which counts from 1, of at most 1,000,000")]
    Shard,
}

/// Which soups a search is of.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchSpec {
    pub(super) rule: BitRule,
    /// How the soups are laid out.
    pub symmetry: HashSymmetry,
    root: String,
}

impl SearchSpec {
    /// Without a root, a random one.
    pub fn new(rule: &Rule, symmetry: HashSymmetry, root: Option<&str>) -> Result<Self, SearchSpecError> {
        let rule = Self::check_rule(rule)?;
        let root = root
            .map_or_else(|| format!("k_{}", Alphanumeric.sample_string(&mut rand::rng(), 12)), str::to_owned);
        if !HashSoup::is_seed(&root) {
            return Err(SearchSpecError::Root);
        }
        Ok(Self { rule, symmetry, root })
    }

    /// The rule, if its soups can be searched.
    pub fn check_rule(rule: &Rule) -> Result<BitRule, SearchSpecError> {
        let base = rule.base().filter(|base| base.states() == 2 && base.is_isotropic());
        base.ok_or_else(|| SearchSpecError::Rule(rule.to_string()))
    }

    /// The rule that the soups run under.
    pub fn rule(&self) -> Rule {
        self.rule.into()
    }

    /// How each soup's seed begins.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The soup of a number.
    pub fn soup(&self, number: u64) -> HashSoup {
        HashSoup { symmetry: self.symmetry, seed: format!("{}{number}", self.root), rule: self.rule() }
    }
}

impl fmt::Display for SearchSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}, root {}", self.rule(), self.symmetry, self.root)
    }
}

/// Every `count`th soup of a search, from number `index - 1` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    /// All the soups.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(super) fn new(index: u64, count: u64) -> Result<Self, SearchSpecError> {
        if (1..=count).contains(&index) && count <= MAX_SHARDS {
            Ok(Self { index, count })
        } else {
            Err(SearchSpecError::Shard)
        }
    }

    /// The number of its soup that has so many before it.
    pub(super) fn soup_number(self, earlier: u64) -> u64 {
        self.index - 1 + earlier * self.count
    }

    /// How many of the search's first soups are its own.
    pub(super) fn share_of(self, soups: u64) -> u64 {
        soups.saturating_sub(self.index - 1).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = SearchSpecError;

    fn from_str(text: &str) -> Result<Self, SearchSpecError> {
        let number = |text: &str| text.trim().parse().map_err(|_| SearchSpecError::Shard);
        let (index, count) = text.split_once('/').ok_or(SearchSpecError::Shard)?;
        Self::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// A soup, and the generation from which its population repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "described above")]
pub struct LongLivedSoup {
    pub soup: u64,
    pub lifespan: u64,
}

/// One line of a census.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the keys of the report in JSON")]
pub struct Find<'a> {
    pub apgcode: &'a str,
    pub name: Option<&'static str>,
    pub count: u64,
    pub samples: &'a [u64],
}

/// The census of the first soups of some shards.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchResult {
    /// Which soups they are.
    pub spec: SearchSpec,
    /// The soups of the whole search, in all its shards. `None` if it goes on until it is stopped.
    pub goal: Option<u64>,
    pub(super) shard_count: u64,
    /// By a shard's index, how many of its soups have been searched.
    pub(super) searched: BTreeMap<u64, u64>,
    /// Spent searching, in all runs together.
    pub seconds: f64,
    pub(super) census: BTreeMap<String, Occurrences>,
    /// The longest first.
    pub longest_lived: Vec<LongLivedSoup>,
}

/// The keys are a promise to scripts.
#[derive(Serialize)]
struct JsonReport<'a> {
    rule: String,
    symmetry: String,
    root: &'a str,
    soups: u64,
    objects: u64,
    seconds: f64,
    census: Vec<Find<'a>>,
    longest_lived: &'a [LongLivedSoup],
    missing_shards: Vec<u64>,
}

impl SearchResult {
    /// A search that has not begun.
    pub fn new(spec: SearchSpec, shard: Shard, goal: Option<u64>) -> Self {
        Self {
            spec,
            goal,
            shard_count: shard.count,
            searched: BTreeMap::from([(shard.index, 0)]),
            seconds: 0.0,
            census: BTreeMap::new(),
            longest_lived: Vec::new(),
        }
    }

    /// Its shards, each with the number of its soups that have been searched.
    pub fn shards(&self) -> impl Iterator<Item = (Shard, u64)> {
        self.searched.iter().map(|(&index, &searched)| (Shard { index, count: self.shard_count }, searched))
    }

    /// The soups that have been searched.
    pub fn soups(&self) -> u64 {
        self.searched.values().fold(0, |all, &searched| all.saturating_add(searched))
    }

    /// The soups that its shards have in all, if the search has an end.
    pub fn soups_wanted(&self) -> Option<u64> {
        self.goal.map(|goal| self.shards().map(|(shard, _)| shard.share_of(goal)).sum())
    }

    /// The objects in all of them.
    pub fn objects(&self) -> u64 {
        self.census.values().fold(0, |all, found| all.saturating_add(found.count))
    }

    /// The indices of the shards that it lacks.
    pub fn missing_shards(&self) -> Vec<u64> {
        (1..=self.shard_count).filter(|index| !self.searched.contains_key(index)).collect()
    }

    /// The shards that have not come to the goal.
    pub fn unfinished_shards(&self) -> Vec<Shard> {
        let is_behind =
            |&(shard, searched): &(Shard, u64)| self.goal.is_some_and(|goal| searched < shard.share_of(goal));
        self.shards().filter(is_behind).map(|(shard, _)| shard).collect()
    }

    /// The commonest first.
    pub fn census(&self) -> Vec<Find<'_>> {
        let rule = self.spec.rule();
        let mut finds = Vec::from_iter(self.census.iter().map(|(code, found)| Find {
            apgcode: code,
            name: name_of(code, &rule),
            count: found.count,
            samples: &found.samples,
        }));
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    pub(super) fn add_occurrences(&mut self, found: impl IntoIterator<Item = (String, Occurrences)>) {
        for (code, occurrences) in found {
            self.census.entry(code).or_default().merge(occurrences);
        }
    }

    pub(super) fn add_long_lived(&mut self, soups: impl IntoIterator<Item = LongLivedSoup>) {
        self.longest_lived.extend(soups);
        self.longest_lived.sort_by_key(|soup| (Reverse(soup.lifespan), soup.soup));
        self.longest_lived.truncate(MAX_LONGEST);
    }

    /// A soup that lives less long than this is not among the longest-lived.
    pub(super) fn lifespan_to_beat(&self) -> u64 {
        self.longest_lived.get(MAX_LONGEST - 1).map_or(0, |last| last.lifespan)
    }

    /// One line of JSON.
    pub fn to_json(&self) -> String {
        let report = JsonReport {
            rule: self.spec.rule().to_string(),
            symmetry: self.spec.symmetry.to_string(),
            root: self.spec.root(),
            soups: self.soups(),
            objects: self.objects(),
            seconds: (self.seconds * 1e6).round() / 1e6,
            census: self.census(),
            longest_lived: &self.longest_lived,
            missing_shards: self.missing_shards(),
        };
        serde_json::to_string(&report).expect("plain data")
    }
}
