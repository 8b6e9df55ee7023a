//! A search's file, and merging those of its shards. `docs/search.md` describes the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::codes::Occurrences;
use super::result::{LongLivedSoup, SearchResult, SearchSpec, Shard};
use crate::life::RuleSpec;
use crate::numbers::with_commas;

const FORMAT: &str = "vivarium search";
const VERSION: u32 = 1;

/// Why a search's file cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SearchFileError {
    #[error("this is not a file that `search -o` or `merge -o` has written")]
    OtherFormat,
    #[error("the file has version {0} of the format, and this Vivarium reads up to {VERSION}")]
    Newer(u32),
    #[error("the search's file is damaged: {0}")]
    Damaged(String),
}

/// Why two results cannot be merged.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum MergeError {
    #[error("they are different searches: one is {0}, and the other {1}")]
    Different(String, String),
    #[error("they overlap: both hold shard {0}")]
    Overlap(Shard),
    #[error("they may overlap: one search is divided into {0} shards, and the other into {1}")]
    DividedDifferently(u64, u64),
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredSearch {
    format: String,
    version: u32,
    rule: String,
    symmetry: String,
    root: String,
    goal: Option<u64>,
    shard_count: u64,
    searched: BTreeMap<u64, u64>,
    seconds: f64,
    longest_lived: Vec<LongLivedSoup>,
    census: Vec<StoredFind>,
}

#[derive(Serialize, Deserialize)]
struct StoredFind {
    apgcode: String,
    count: u64,
    samples: Vec<u64>,
}

fn damaged(cause: impl ToString) -> SearchFileError {
    SearchFileError::Damaged(cause.to_string())
}

impl SearchResult {
    /// The content of its file.
    pub fn to_file(&self) -> String {
        let stored_find = |(code, found): (&String, &Occurrences)| StoredFind {
            apgcode: code.clone(),
            count: found.count,
            samples: found.samples.clone(),
        };
        let stored = StoredSearch {
            format: FORMAT.to_owned(),
            version: VERSION,
            rule: self.spec.rule().to_string(),
            symmetry: self.spec.symmetry.to_string(),
            root: self.spec.root().to_owned(),
            goal: self.goal,
            shard_count: self.shard_count,
            searched: self.searched.clone(),
            seconds: self.seconds,
            longest_lived: self.longest_lived.clone(),
            census: self.census.iter().map(stored_find).collect(),
        };
        serde_json::to_string(&stored).expect("plain data") + "\n"
    }

    /// Reads the content of a file.
    pub fn from_file(text: &str) -> Result<Self, SearchFileError> {
        match serde_json::from_str::<Header>(text) {
            Ok(header) if header.format != FORMAT => return Err(SearchFileError::OtherFormat),
            Ok(header) if header.version > VERSION => return Err(SearchFileError::Newer(header.version)),
            Err(_) if !text.contains(FORMAT) => return Err(SearchFileError::OtherFormat),
            _ => {}
        }
        let stored: StoredSearch = serde_json::from_str(text).map_err(damaged)?;
        let rule = stored.rule.parse::<RuleSpec>().map_err(damaged)?.rule;
        let symmetry = stored.symmetry.parse().map_err(damaged)?;
        let spec = SearchSpec::new(&rule, symmetry, Some(&stored.root)).map_err(damaged)?;
        if stored.searched.is_empty() {
            return Err(damaged("it holds no shard"));
        }
        for (&index, &searched) in &stored.searched {
            let shard = Shard::new(index, stored.shard_count).map_err(damaged)?;
            if searched > shard.share_of(stored.goal.unwrap_or(u64::MAX)) {
                return Err(damaged(format!("shard {shard} has more soups than the search")));
            }
        }
        let mut result = Self {
            shard_count: stored.shard_count,
            searched: stored.searched,
            seconds: stored.seconds,
            ..Self::new(spec, Shard::WHOLE, stored.goal)
        };
        result.add_long_lived(stored.longest_lived);
        for StoredFind { apgcode, count, samples } in stored.census {
            if !apgcode.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-".contains(sign)) {
                return Err(damaged("its census has something that is no apgcode"));
            }
            result.add_occurrences([(apgcode, Occurrences { count, samples })]);
        }
        Ok(result)
    }

    /// Adds other shards of the same search.
    pub fn merge(&mut self, other: Self) -> Result<(), MergeError> {
        if (&self.spec, self.goal) != (&other.spec, other.goal) {
            let describe = |result: &Self| match result.goal {
                Some(goal) => format!("{}, of {} soups", result.spec, with_commas(goal)),
                None => format!("{}, without an end", result.spec),
            };
            return Err(MergeError::Different(describe(self), describe(&other)));
        } else if self.shard_count != other.shard_count {
            return Err(MergeError::DividedDifferently(self.shard_count, other.shard_count));
        } else if let Some((shard, _)) =
            other.shards().find(|(shard, _)| self.searched.contains_key(&shard.index))
        {
            return Err(MergeError::Overlap(shard));
        }
        self.searched.extend(other.searched);
        self.seconds += other.seconds;
        self.add_occurrences(other.census);
        self.add_long_lived(other.longest_lived);
        Ok(())
    }

    /// Forgets that it was divided, if its shards hold just the soups that one run would have come to.
    pub fn join_shards(&mut self) {
        let soups = self.soups();
        if self.missing_shards().is_empty()
            && self.shards().all(|(shard, searched)| searched == shard.share_of(soups))
        {
            self.shard_count = 1;
            self.searched = BTreeMap::from([(1, soups)]);
        }
    }
}
