//! Runs a soup on small tiles until it is shown to have settled, and tells what it leaves.

use super::clusters::ClusterCache;
use super::codes::{CodeId, Tally};
use super::escapees::Escapees;
use crate::analysis::cells::{Cell, lcm};
use crate::job::Progress;
use crate::life::{BitRule, EngineError, Limits, ReachedEdge, Rect, SmallTile, SmallTiles, SmallTilesStop};

/// The generations from one sample of the population to the next. Most periods divide it.
const SAMPLE_INTERVAL: u64 = 120;
/// The longest cycle of samples that is looked for.
const MAX_SAMPLE_CYCLE: usize = 64;
/// A soup that is still active then is left to the general engines.
const MAX_GENERATIONS: u64 = 60_000;

/// What a soup has settled into.
#[derive(Default)]
pub struct SoupAsh {
    pub codes: Vec<CodeId>,
    /// A generation by which it had settled. `None` if it never does.
    pub settled_by: Option<u64>,
    /// The periods of its objects, other than 1 and 2.
    pub periods: Vec<u64>,
    /// About how many cells it has.
    pub population: u64,
}

impl SoupAsh {
    pub fn clear(&mut self) {
        self.codes.clear();
        self.periods.clear();
        self.settled_by = None;
        self.population = 0;
    }

    pub fn add_period(&mut self, period: u64) {
        if period > 2 {
            self.periods.push(period);
        }
    }

    /// The generations after which its population repeats.
    pub fn period(&self) -> u128 {
        self.periods.iter().fold(2, |all, &period| lcm(all, period.into()))
    }
}

pub struct TileCensus {
    tiles: SmallTiles,
    pub cache: ClusterCache,
    escapees: Escapees,
    new_tiles: Vec<SmallTile>,
    samples: Vec<u32>,
}

impl TileCensus {
    pub fn new(rule: BitRule, limits: Limits) -> Self {
        Self {
            tiles: SmallTiles::new(rule, limits.kernel),
            cache: ClusterCache::new(rule.into(), limits),
            escapees: Escapees::default(),
            new_tiles: Vec::new(),
            samples: Vec::new(),
        }
    }

    /// Fills `ash`, and returns whether it could. It cannot if the soup outgrows the tiles, or takes too long.
    pub fn run(
        &mut self,
        soup: &[(i64, i64)],
        ash: &mut SoupAsh,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<bool, EngineError> {
        self.samples.clear();
        if self.start(soup).is_err() {
            return Ok(false);
        }
        while self.tiles.generation() < MAX_GENERATIONS {
            match self.advance(self.tiles.generation() + SAMPLE_INTERVAL) {
                Err(ReachedEdge) => break,
                Ok(SmallTilesStop::Asleep) => {
                    return self.take_census(SmallTiles::STEP, ash, tally, progress);
                }
                Ok(_) => {
                    progress.check()?;
                    self.samples.push(self.tiles.population());
                    if let Some(cycle) = self.sample_cycle() {
                        let has_settled = self.take_census(cycle * SAMPLE_INTERVAL, ash, tally, progress)?;
                        if has_settled {
                            return Ok(true);
                        }
                        self.samples.clear();
                    }
                }
            }
        }
        Ok(false)
    }

    /// A soup's cells at a multiple of [`SmallTiles::STEP`], in reading order, unless it outgrows the tiles.
    pub fn cells_at(&mut self, soup: &[(i64, i64)], generation: u64) -> Option<Vec<Cell>> {
        self.start(soup).ok()?;
        self.advance(generation).ok()?;
        let on_tiles = self.tiles.take_cells().into_iter().map(|cell| (cell.y.into(), cell.x.into(), 1));
        let mut cells = Vec::from_iter(on_tiles.chain(self.escapees.cells_at(generation)));
        cells.sort_unstable();
        Some(cells)
    }

    fn start(&mut self, soup: &[(i64, i64)]) -> Result<(), ReachedEdge> {
        self.tiles.clear();
        self.escapees.clear();
        let middle = SmallTiles::MIDDLE;
        let bounds = soup.iter().fold(Rect::cell(0, 0), |bounds, &(x, y)| bounds.union(Rect::cell(x, y)));
        self.tiles.insert(bounds.moved([middle; 2]), soup.iter().map(|&(x, y)| (x + middle, y + middle)))?;
        self.tiles.use_new_tiles(&mut self.new_tiles)
    }

    /// Runs to a generation or until all sleeps, with as many tiles as that needs.
    fn advance(&mut self, until: u64) -> Result<SmallTilesStop, ReachedEdge> {
        loop {
            let stop = self.tiles.advance(until);
            if stop != SmallTilesStop::NeedsTiles {
                return Ok(stop);
            }
            self.tiles.use_new_tiles(&mut self.new_tiles)?;
            self.escapees.update(&mut self.tiles, &self.new_tiles, &mut self.cache)?;
        }
    }

    /// The samples in a cycle that the last ones have gone through more than twice.
    fn sample_cycle(&self) -> Option<u64> {
        let latest_first = || self.samples.iter().rev();
        let repeats = |&cycle: &usize| {
            latest_first().zip(latest_first().skip(cycle)).take(cycle + 1).all(|(a, b)| a == b)
        };
        (1..=MAX_SAMPLE_CYCLE.min((self.samples.len() - 1) / 2)).find(repeats).map(|cycle| cycle as u64)
    }

    /// Fills `ash` and returns true if each cluster stays in place, and repeats within `window` without meeting another.
    fn take_census(
        &mut self,
        window: u64,
        ash: &mut SoupAsh,
        tally: &mut Tally,
        progress: &Progress,
    ) -> Result<bool, EngineError> {
        ash.clear();
        ash.settled_by = Some(self.tiles.generation());
        let mut is_stationary = Ok(true);
        let cache = &mut self.cache;
        let followed = self.tiles.find_clusters(window / SmallTiles::STEP, |cells| {
            let known = match cache.cluster(cells) {
                Some(known) => Ok(Some(known)),
                None if is_stationary.is_err() => return,
                None => cache.learn_cluster(cells, window, tally, progress),
            };
            match known {
                Ok(Some(known)) if !known.is_moving && known.period <= window => {
                    ash.codes.extend(&known.codes);
                    ash.add_period(known.period);
                    ash.population += cells.len() as u64;
                }
                Ok(_) if is_stationary.is_err() => {}
                other => is_stationary = other.map(|_| false),
            }
        });
        for (code, period) in self.escapees.iter() {
            ash.codes.push(code);
            ash.add_period(period);
        }
        Ok(is_stationary? && followed == window)
    }
}
