//! One thread's part of a search.

use std::fmt::Write;

use super::codes::Tally;
use super::general_census;
use super::lifespan::{self, Lifespan, SettledSoup};
use super::result::SearchSpec;
use super::tile_census::{SoupAsh, TileCensus};
use crate::analysis::cells::isolated_universe;
use crate::job::Progress;
use crate::life::{BitRule, Engine, EngineError, Limits, Universe};

/// Catagolue also counts Life's soups that live this long, that take this long to die out, and that leave so many cells.
const METHUSELAH_LIFESPAN: u64 = 25_000;
const MESSLESS_LIFESPAN: u64 = 500;
const MEGASIZED_POPULATION: u128 = 3000;

pub struct Worker {
    spec: SearchSpec,
    limits: Limits,
    tile_census: TileCensus,
    pub tally: Tally,
    /// The soups that may be among the longest-lived.
    pub candidates: Vec<SettledSoup>,
    seed: String,
    cells: Vec<(i64, i64)>,
    ash: SoupAsh,
}

impl Worker {
    pub fn new(spec: SearchSpec, limits: Limits) -> Self {
        Self {
            tile_census: TileCensus::new(spec.rule, limits),
            spec,
            limits,
            tally: Tally::default(),
            candidates: Vec::new(),
            seed: String::new(),
            cells: Vec::new(),
            ash: SoupAsh::default(),
        }
    }

    /// Counts what a soup leaves.
    pub fn search(
        &mut self,
        number: u64,
        lifespan_to_beat: u64,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.seed.clear();
        write!(self.seed, "{}{number}", self.spec.root()).expect("a string takes any text");
        self.spec.symmetry.cells(&self.seed, &mut self.cells);
        let is_done = self.tile_census.run(&self.cells, &mut self.ash, &mut self.tally, progress)?;
        if !is_done {
            self.take_general_census(number, progress)?;
        }
        for &code in &self.ash.codes {
            self.tally.count(code, number);
        }
        let Some(settled_by) = self.ash.settled_by else { return Ok(()) };
        let settled = |ash: &SoupAsh| SettledSoup { number, settled_by, period: ash.period() };
        if settled_by >= lifespan_to_beat {
            self.candidates.push(settled(&self.ash));
        }
        let least_lifespan = if self.ash.codes.is_empty() { MESSLESS_LIFESPAN } else { METHUSELAH_LIFESPAN };
        let may_be_large = u128::from(self.ash.population) > MEGASIZED_POPULATION * 2 / 3;
        if (settled_by >= least_lifespan || may_be_large) && self.spec.rule == BitRule::LIFE {
            self.count_whole_soup(settled(&self.ash), progress)?;
        }
        Ok(())
    }

    fn take_general_census(&mut self, number: u64, progress: &Progress) -> Result<(), EngineError> {
        let census =
            general_census::take_census(&self.spec.soup(number).to_pattern(), self.limits, progress)?;
        self.ash.clear();
        self.ash.settled_by = census.settled_by;
        self.ash.codes.extend(census.codes().map(|code| self.tally.id_of(code)));
        for species in census.objects.iter().map(|object| &object.species) {
            self.ash.add_period(species.period.generations as u64);
            self.ash.population += species.phases[0].len() as u64;
            self.tile_census.cache.learn_ship(species, &mut self.tally, progress)?;
        }
        Ok(())
    }

    /// How long a soup has lived, unless its period is too long to tell.
    pub fn lifespan(
        &mut self,
        settled: SettledSoup,
        progress: &Progress,
    ) -> Result<Option<Lifespan>, EngineError> {
        let soup = self.spec.soup(settled.number);
        self.spec.symmetry.cells(&soup.seed, &mut self.cells);
        lifespan::measure(settled, |generation| {
            if let Some(cells) = self.tile_census.cells_at(&self.cells, generation) {
                return isolated_universe(&cells, &self.spec.rule(), generation.into(), self.limits);
            }
            let limits = Limits { engine: Some(Engine::Tiles), ..self.limits };
            let (mut universe, _) = Universe::new(&soup.to_pattern(), limits, progress)?;
            universe.run(generation.into(), progress)?;
            Ok(universe)
        })
    }

    fn count_whole_soup(&mut self, soup: SettledSoup, progress: &Progress) -> Result<(), EngineError> {
        let Some(lifespan) = self.lifespan(soup, progress)? else { return Ok(()) };
        let generations = lifespan.generations;
        let population = lifespan.final_population;
        let codes = [
            (generations >= METHUSELAH_LIFESPAN).then(|| format!("methuselah_{}k", generations / 1000)),
            (population == 0 && generations >= MESSLESS_LIFESPAN)
                .then(|| format!("messless_{}h", generations / 100)),
            (population >= MEGASIZED_POPULATION).then(|| format!("megasized_{}h", population / 100)),
        ];
        for code in codes.into_iter().flatten() {
            let id = self.tally.id_of(code);
            self.tally.count(id, soup.number);
        }
        Ok(())
    }
}
