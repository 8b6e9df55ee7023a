//! Looks for rules whose soups neither die nor explode, at random or near a given rule.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::job::Progress;
use crate::life::{Boundary, Engine, EngineError, Limits, Pattern, Rule, Size, Topology, Universe, Viewport};
use crate::seed::{Density, Soup, Symmetry};

const MAX_TRIALS: u32 = 3000;
const DENSITIES: [f64; 3] = [0.2, 0.35, 0.5];
/// The side of a patch on the plane, and of a torus, for a rule that reaches one cell.
const PATCH_SIDE: u32 = 24;
const TORUS_SIDE: u32 = 96;
/// A patch explodes if its population passes this share of its area, in any of so many rounds of 50 generations.
const MAX_PATCH_SHARE: f64 = 1.5;
const PATCH_ROUNDS: u32 = 12;
/// A soup is lively if, at this generation, the share of its cells that changed in the last 12 is within these.
const LIVELY_GENERATION: u128 = 200;
const LIVELY_SHARES: std::ops::Range<f64> = 0.015..0.3;
/// Larger rules take too long to try.
const MAX_REACH: u32 = 20;

/// A rule, and the density at which its soup is lively.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "described above")]
pub struct LivelyRule {
    pub rule: Rule,
    pub density: Density,
}

/// Why no rule was found.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum RuleSearchError {
    #[error("only a rule of births and survivals with a range of up to {MAX_REACH} can be mutated")]
    CannotMutate,
    #[error("the rules near this one all died or exploded")]
    NoneFound,
    #[error(transparent)]
    Engine(#[from] EngineError),
}

type Rng = Xoshiro256PlusPlus;

/// A lively rule that differs a little from `near`, or without that any. The same seed finds the same one.
pub fn find_lively_rule(
    near: Option<&Rule>,
    seed: u64,
    limits: Limits,
    progress: &Progress,
) -> Result<LivelyRule, RuleSearchError> {
    if near.is_some_and(|rule| {
        rule.reach() > MAX_REACH || rule.base().is_none() && !matches!(rule, Rule::Range(_))
    }) {
        return Err(RuleSearchError::CannotMutate);
    }
    let rng = &mut Rng::seed_from_u64(seed);
    // The family is chosen first, or the one with most lively rules would crowd out the others.
    let states = *[2, 2, 2, 3, 4, 6, 10].choose(rng).unwrap_or(&2);
    let limits = Limits { threads: 1, engine: Some(Engine::Tiles), ..limits };
    let trials = MAX_TRIALS / near.map_or(1, Rule::reach);
    for trial in 0..trials {
        progress.report(trial.into(), trials.into()).map_err(EngineError::from)?;
        let candidate = match near {
            // The longer the search, the farther it goes.
            Some(rule) => (0..=(trial / 16).min(3)).try_fold(rule.clone(), |rule, _| mutated(&rule, rng)),
            None => random_rule(states, rng),
        };
        let Some(rule) = candidate.filter(|rule| Some(rule) != near) else { continue };
        let density = Density::from_fraction(*DENSITIES.choose(rng).unwrap_or(&0.5));
        let trial = Trial {
            rule: rule.base().map_or_else(|| rule.clone(), Rule::from),
            density,
            limits,
            progress: &progress.for_part(),
        };
        if trial.is_lively(rng.random())? && !trial.explodes(rng)? {
            return Ok(LivelyRule { rule, density });
        }
    }
    Err(RuleSearchError::NoneFound)
}

/// Births from one or two neighbours always explode, so they are left out.
fn random_rule(states: u16, rng: &mut Rng) -> Option<Rule> {
    let mut counts = |first: char| (first..='8').filter(|_| rng.random_bool(0.4)).collect::<String>();
    Rule::from_notation(&format!("B{}/S{}/{states}", counts('3'), counts('0'))).ok()
}

/// One count switched, or under a range rule the ends of its intervals moved.
fn mutated(rule: &Rule, rng: &mut Rng) -> Option<Rule> {
    if let Rule::Range(range) = rule {
        let most = rule.reach().pow(2).div_ceil(12) as i32;
        return range
            .with_moved_ends([[(); 2]; 2].map(|ends| ends.map(|()| rng.random_range(-most..=most))))
            .map(Rule::from);
    }
    let base = rule.base()?;
    let alive: bool = rng.random();
    let count = rng.random_range(u32::from(!alive)..=base.neighbourhood().neighbour_count());
    rule.with_base(
        base.with_outcome_for_count(alive, count, base.outcome_for_count(alive, count) != Some(true)).ok()?,
    )
}

struct Trial<'a> {
    rule: Rule,
    density: Density,
    limits: Limits,
    progress: &'a Progress,
}

impl Trial<'_> {
    fn size(&self, side: u32) -> Size {
        let side = side * self.rule.reach().div_ceil(2);
        Size::clamped(side, side)
    }

    fn soup(&self, size: Size, topology: Option<Topology>, seed: u64) -> Result<Universe, EngineError> {
        let soup = Soup { seed, density: self.density, size, symmetry: Symmetry::default() };
        let pattern = Pattern { rule: self.rule.clone(), topology, ..Pattern::from_cells(soup) };
        let (universe, _) = Universe::new(&pattern, self.limits, self.progress)?;
        Ok(universe)
    }

    /// Ash is the same after 12 generations, and noise is all different.
    fn is_lively(&self, seed: u64) -> Result<bool, EngineError> {
        let size = self.size(TORUS_SIDE);
        let mut universe = self.soup(size, Some(Boundary::Torus.grid_for(size)), seed)?;
        let [mut before, mut after] = [Vec::new(), Vec::new()];
        for (generations, states) in [(LIVELY_GENERATION, &mut before), (12, &mut after)] {
            universe.run(generations, self.progress)?;
            universe.draw(&Viewport::covering(size.centred(), 0), states);
        }
        let changed = before.iter().zip(&after).filter(|(before, after)| before != after).count();
        Ok(LIVELY_SHARES.contains(&(changed as f64 / size.area() as f64)))
    }

    fn explodes(&self, rng: &mut Rng) -> Result<bool, EngineError> {
        let size = self.size(PATCH_SIDE);
        for _ in 0..6 {
            let mut universe = self.soup(size, None, rng.random())?;
            for _ in 0..PATCH_ROUNDS {
                universe.run(50, self.progress)?;
                if universe.population() as f64 > MAX_PATCH_SHARE * size.area() as f64 {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judged on other soups than the search saw, and for longer.
    #[test]
    fn a_found_rule_neither_dies_nor_explodes() {
        let progress = &Progress::default();
        for (seed, near) in [(1, None), (2, None), (3, None), (4, Some(&Rule::LIFE)), (5, Some(&Rule::LIFE))]
        {
            let LivelyRule { rule, density } =
                find_lively_rule(near, seed, Limits::default(), progress).unwrap();
            assert_ne!(Some(&rule), near);
            let trial = Trial { rule: rule.clone(), density, limits: Limits::default(), progress };
            let mut universe = trial.soup(Size::clamped(64, 64), None, 99).unwrap();
            universe.run(2000, progress).unwrap();
            assert!((1..20_000).contains(&universe.population()), "{rule}: {}", universe.population());
        }
    }

    #[test]
    fn a_mutation_keeps_its_marks_and_a_table_has_none() {
        let find = |rule: &str| {
            let rule = rule.parse::<crate::life::RuleSpec>().unwrap().rule;
            find_lively_rule(Some(&rule), 1, Limits::default(), &Progress::default())
        };
        assert!(find("LifeHistory").unwrap().rule.to_string().ends_with("History"));
        assert!(matches!(find("WireWorld"), Err(RuleSearchError::CannotMutate)));
    }
}
