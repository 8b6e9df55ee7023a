//! Searches soups for rare objects, with the soups and the census of apgsearch. `docs/search.md` has the method.

mod clusters;
mod codes;
mod escapees;
mod file;
mod general_census;
mod lifespan;
mod result;
#[cfg(test)]
mod tests;
mod tile_census;
mod worker;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use file::{MergeError, SearchFileError};
use general_census::EXPLODING_POPULATION;
pub use result::{Find, LongLivedSoup, SearchResult, SearchSpec, SearchSpecError, Shard};
use web_time::Instant;
use worker::Worker;

use super::threads::on_own_threads;
use crate::job::Progress;
use crate::life::{BitRule, EngineError, Limits, Universe};
use crate::numbers::with_commas;

/// Before a search, so many soups are run for so long, to see whether the rule explodes.
const TRIAL_SOUPS: u64 = 8;
const TRIAL_GENERATIONS: u128 = 1 << 15;
/// A thread takes more soups at a time while they take less than this, so that threads seldom meet at the counter.
const CLAIM_TIME: Duration = Duration::from_millis(1);

/// Why a search cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SearchError {
    #[error(
        "the rule {0} explodes: half or more of its soups grow past {cells} cells, so there is no ash to count",
        cells = with_commas(EXPLODING_POPULATION)
    )]
    Explodes(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// A search of one shard, which goes on in rounds. Between rounds its result is whole, and can be saved.
pub struct SoupSearch {
    result: SearchResult,
    shard: Shard,
    workers: Vec<Worker>,
}

impl SoupSearch {
    /// Goes on from a result, with the first of its shards.
    pub fn new(result: SearchResult, limits: Limits, progress: &Progress) -> Result<Self, SearchError> {
        let threads = limits.threads.max(1);
        let limits = Limits { threads: 1, engine: None, ..limits };
        if result.spec.rule != BitRule::LIFE && explodes(&result.spec, limits, progress)? {
            return Err(SearchError::Explodes(result.spec.rule().to_string()));
        }
        let shard = result.shards().next().map_or(Shard::WHOLE, |(shard, _)| shard);
        let workers = (0..threads).map(|_| Worker::new(result.spec.clone(), limits)).collect();
        Ok(Self { result, shard, workers })
    }

    /// All that has been found.
    pub fn result(&self) -> &SearchResult {
        &self.result
    }

    /// Whether every soup has been searched.
    pub fn is_finished(&self) -> bool {
        self.result.searched[&self.shard.index] >= self.soups_wanted()
    }

    fn soups_wanted(&self) -> u64 {
        // The limit leaves the counter room to run over.
        self.shard.share_of(self.result.goal.unwrap_or(u64::MAX)).min(u64::MAX / 2)
    }

    /// Searches for about `time`, or until `stop` is cancelled. Cancelling `progress` drops the round, as an error does:
    /// the result is then as it was, and the search cannot go on.
    pub fn run_round(
        &mut self,
        time: Duration,
        stop: &Progress,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let started = Instant::now();
        let shard = self.shard;
        let end = self.soups_wanted();
        let lifespan_to_beat = self.result.lifespan_to_beat();
        let claimed = AtomicU64::new(self.result.searched[&shard.index]);
        // While one thread is kept past the time by a slow soup, the others go on.
        let unaware_of_time = AtomicUsize::new(self.workers.len());
        let outcomes = on_own_threads(&mut self.workers, |worker| {
            let mut claim = 1;
            let mut is_overtime = false;
            loop {
                let began = Instant::now();
                let first = claimed.fetch_add(claim, Relaxed);
                let outcome = (first..end.min(first + claim))
                    .try_for_each(|earlier| {
                        worker.search(shard.soup_number(earlier), lifespan_to_beat, progress)
                    })
                    .and_then(|()| Ok(progress.check()?));
                let must_stop = outcome.is_err() || first >= end || stop.is_cancelled();
                if !is_overtime && (must_stop || started.elapsed() >= time) {
                    is_overtime = true;
                    unaware_of_time.fetch_sub(1, Relaxed);
                }
                if must_stop || is_overtime && (crate::IN_BROWSER || unaware_of_time.load(Relaxed) == 0) {
                    return outcome;
                }
                claim = if began.elapsed() < CLAIM_TIME { claim + 1 } else { claim.div_ceil(2) };
            }
        });
        outcomes.into_iter().collect::<Result<(), _>>()?;

        let mut result = self.result.clone();
        self.add_longest_lived(&mut result, progress)?;
        for worker in &mut self.workers {
            result.add_occurrences(worker.tally.drain());
        }
        result.searched.insert(shard.index, claimed.into_inner().min(end));
        result.seconds += started.elapsed().as_secs_f64();
        self.result = result;
        Ok(())
    }

    /// Measures the candidates, the likeliest first, until the rest cannot be among the longest-lived.
    fn add_longest_lived(
        &mut self,
        result: &mut SearchResult,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let mut candidates =
            Vec::from_iter(self.workers.iter_mut().flat_map(|worker| std::mem::take(&mut worker.candidates)));
        candidates.sort_unstable_by_key(|soup| std::cmp::Reverse(soup.settled_by));
        let queue = Mutex::new((candidates.into_iter(), result));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next_candidate = || {
            let (candidates, result) = &mut *lock();
            candidates.next().filter(|soup| soup.settled_by >= result.lifespan_to_beat())
        };
        let outcomes = on_own_threads(&mut self.workers, |worker| {
            while let Some(soup) = next_candidate() {
                let lifespan = worker.lifespan(soup, progress)?;
                let (_, result) = &mut *lock();
                result.add_long_lived(
                    lifespan
                        .map(|lifespan| LongLivedSoup { soup: soup.number, lifespan: lifespan.generations }),
                );
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }
}

/// Whether at least half of some soups explode. They are the same for every root, so that all shards agree.
fn explodes(spec: &SearchSpec, limits: Limits, progress: &Progress) -> Result<bool, EngineError> {
    let mut exploded = 0;
    for number in 0..TRIAL_SOUPS {
        let mut soup = spec.soup(number);
        soup.seed = format!("trial{number}");
        let (mut universe, _) = Universe::new(&soup.to_pattern(), limits, progress)?;
        while universe.generation() < TRIAL_GENERATIONS && universe.population() <= EXPLODING_POPULATION {
            universe.run((universe.generation() / 4).max(128), progress)?;
        }
        exploded += u64::from(universe.population() > EXPLODING_POPULATION);
        if 2 * exploded >= TRIAL_SOUPS {
            return Ok(true);
        }
    }
    Ok(false)
}
