//! Whether a universe comes back to itself, after how long, and how far away.

use web_time::Instant;

use super::cells::gcd;
use crate::job::Progress;
use crate::life::{CellSet, Cells, EngineError, Metadata, Pattern, Rect, StateRun, Topology, Universe};

/// A pattern with more blocks than this is not copied to be compared.
const MAX_BLOCKS: u128 = 1 << 22;
/// A large pattern is given so many generations to come back, and its population may vary by this factor meanwhile.
const MAX_OWN_PERIOD: u128 = 2048;
const MAX_POPULATION_SWING: u128 = 4;
/// A pattern with more blocks than this would take minutes to run for so long.
const MAX_OWN_PERIOD_BLOCKS: u128 = 1 << 20;

/// When and where the same cells appear again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The fewest generations after which they appear again.
    pub generations: u128,
    /// How far they have moved, right and down. On a bounded grid, only the very same position counts.
    pub displacement: [i64; 2],
}

impl Period {
    /// Whether it is a spaceship's.
    pub fn is_moving(self) -> bool {
        self.displacement != [0, 0]
    }

    /// In the field's notation: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
    pub fn speed(self) -> Option<String> {
        let [across, down] = self.displacement.map(|by| u128::from(by.unsigned_abs()));
        let common = gcd(gcd(across, down), self.generations);
        let [far, near, time] =
            [across.max(down), across.min(down), self.generations].map(|part| part / common);
        let number = |number: u128, before: &str| {
            if number == 1 { String::new() } else { format!("{before}{number}") }
        };
        let straight = |way: &str| format!("{}c{} {way}", number(far, ""), number(time, "/"));
        self.is_moving().then(|| match near {
            0 => straight("orthogonal"),
            _ if near == far => straight("diagonal"),
            _ => format!("({far},{near})c/{time}"),
        })
    }

    /// Whether objects with these two periods keep their distance.
    pub(super) fn has_same_velocity(self, other: Period) -> bool {
        (0..2).all(|axis| {
            i128::from(self.displacement[axis]) * other.generations as i128
                == i128::from(other.displacement[axis]) * self.generations as i128
        })
    }
}

/// What was found by running a universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// The first generation comes back.
    Recurs(Period),
    /// The first generation does not come back, but the one this many generations later does.
    Settles(u128, Period),
    /// Nothing came back within this many generations.
    Unknown(u128),
}

/// A generation, kept to compare later ones with.
pub(super) struct Snapshot {
    pub generation: u128,
    pub population: u128,
    bounds: Option<Rect>,
    cells: CellSet,
}

impl Snapshot {
    pub fn new(universe: &Universe) -> Self {
        let generation = universe.generation();
        let population = universe.population();
        Self { generation, population, bounds: universe.bounds(), cells: CellSet::from_cells(universe) }
    }

    /// These cells under the rule, and on the grid, of `template`.
    pub fn to_universe(&self, template: &Universe, progress: &Progress) -> Result<Universe, EngineError> {
        let pattern = template.as_pattern(Metadata::default()).with_cells(&self.cells);
        Ok(Universe::new(&Pattern { generation: self.generation, ..pattern }, template.limits(), progress)?.0)
    }

    /// The period, if `universe` has these cells again. They are compared only once their number and extent agree.
    pub fn recurs_in(&self, universe: &Universe, population: u128) -> Option<Period> {
        let period =
            |displacement| Period { generations: universe.generation() - self.generation, displacement };
        // Under a rule that strobes, the same cells mean something else an odd number of generations later.
        if population != self.population
            || universe.rule().is_strobing() && period([0, 0]).generations % 2 == 1
        {
            return None;
        }
        let Some((then, now)) = self.bounds.zip(universe.bounds()) else { return Some(period([0, 0])) };
        let [dx, dy] = [now.left.checked_sub(then.left)?, now.top.checked_sub(then.top)?];
        let endless = universe.topology().map_or([true; 2], Topology::endless_axes);
        if (now.width(), now.height()) != (then.width(), then.height())
            || !universe.rule().is_same_after_moving([dx, dy])
            || [dx, dy].into_iter().zip(endless).any(|(by, endless)| by != 0 && !endless)
        {
            return None;
        }
        let compared = StateRun::try_for_each(&self.cells, |StateRun { x, y, length, state }| {
            if (0..length as i64).all(|at| universe.cell(x + at + dx, y + dy) == state) {
                Ok(())
            } else {
                Err(())
            }
        });
        compared.ok().map(|()| period([dx, dy]))
    }
}

/// Runs a copy of `start` until something comes back, for at most `max_generations`. It gives up sooner on
/// a pattern that has grown a hundredfold on the plane.
pub fn find_recurrence(
    start: &Universe,
    max_generations: u128,
    progress: &Progress,
) -> Result<Recurrence, EngineError> {
    if start.block_count() > MAX_BLOCKS {
        return Ok(Recurrence::Unknown(0));
    }
    let first = Snapshot::new(start);
    let mut universe = start.duplicate(progress)?;
    // Brent's method: a second snapshot moves up at every power of two, and so comes to lie on any cycle.
    let mut later: Option<Snapshot> = None;
    for elapsed in 1..=max_generations {
        universe.run(1, progress)?;
        let population = universe.population();
        if let Some(period) = first.recurs_in(&universe, population) {
            return Ok(Recurrence::Recurs(period));
        } else if let Some(period) =
            later.as_ref().and_then(|snapshot| snapshot.recurs_in(&universe, population))
        {
            return Ok(Recurrence::Settles(generations_until_cycle(start, period, progress)?, period));
        } else if Topology::finite_rect(start.topology()).is_none()
            && population > 100 * first.population.max(100)
        {
            return Ok(Recurrence::Unknown(elapsed));
        } else if elapsed.is_power_of_two() {
            later = Some(Snapshot::new(&universe));
        }
    }
    Ok(Recurrence::Unknown(max_generations))
}

/// The period after which a universe is back as it is now, if that is soon. It costs a run and a count of each generation.
pub(super) fn find_own_period(
    start: &Universe,
    max_generations: u128,
    deadline: Option<Instant>,
    progress: &Progress,
) -> Result<Option<Period>, EngineError> {
    if start.block_count() > MAX_OWN_PERIOD_BLOCKS {
        return Ok(None);
    }
    let mut universe = start.duplicate(progress)?;
    let first = Snapshot::new(start);
    let usual = first.population / MAX_POPULATION_SWING..=first.population * MAX_POPULATION_SWING;
    for _ in 0..max_generations.min(MAX_OWN_PERIOD) {
        let has_stepped = universe.run(1, progress).is_ok();
        progress.check()?;
        let population = universe.population();
        if !has_stepped
            || !usual.contains(&population)
            || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            break;
        } else if let Some(period) = first.recurs_in(&universe, population) {
            return Ok(Some(period));
        }
    }
    Ok(None)
}

/// The generations until `start` is on its cycle: two copies, one period apart, run until they agree.
fn generations_until_cycle(
    start: &Universe,
    period: Period,
    progress: &Progress,
) -> Result<u128, EngineError> {
    let mut behind = start.duplicate(progress)?;
    let mut ahead = start.duplicate(progress)?;
    ahead.run(period.generations, progress)?;
    loop {
        let population = ahead.population();
        if behind.population() == population && Snapshot::new(&behind).recurs_in(&ahead, population).is_some()
        {
            return Ok(behind.generation() - start.generation());
        }
        behind.run(1, progress)?;
        ahead.run(1, progress)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Limits;

    fn recurrence_of(rle: &str) -> Recurrence {
        let progress = &Progress::default();
        let pattern: Pattern =
            crate::formats::read(rle.as_bytes(), Limits::default(), progress).unwrap().pattern;
        let (universe, _) = Universe::new(&pattern, Limits::default(), progress).unwrap();
        find_recurrence(&universe, 300, progress).unwrap()
    }

    fn period(generations: u128, displacement: [i64; 2]) -> Period {
        Period { generations, displacement }
    }

    /// The figures are LifeWiki's.
    #[test]
    fn well_known_patterns() {
        let cases = [
            ("2o$2o!", Recurrence::Recurs(period(1, [0, 0]))),
            ("2bo4bo$2ob4ob2o$2bo4bo!", Recurrence::Recurs(period(15, [0, 0]))),
            ("bo$2bo$3o!", Recurrence::Recurs(period(4, [1, 1]))),
            ("bo2bo$o$o3bo$4o!", Recurrence::Recurs(period(4, [-2, 0]))),
            ("x = 3, y = 3, rule = B3/S23:T10,15\nbo$2bo$3o!", Recurrence::Recurs(period(120, [0, 0]))),
            ("6bo$2o$bo3b3o!", Recurrence::Settles(130, period(1, [0, 0]))),
            ("3o$bo!", Recurrence::Settles(9, period(2, [0, 0]))),
            ("b2o$2o$bo!", Recurrence::Unknown(300)),
        ];
        for (rle, expected) in cases {
            assert_eq!(recurrence_of(rle), expected, "{rle}");
        }
    }
}
