//! When a soup settles, without the census that takes most of an analysis.

use crate::analysis::ash::{repeats_after, shortest_repeating_divisor};
use crate::analysis::period::Snapshot;
use crate::analysis::{PatternKind, SearchLimits, analyse};
use crate::job::Progress;
use crate::life::{EngineError, Topology, Universe};

/// The generations from one look at a grid to the next.
const STRIDE: u128 = 48;
/// A larger grid is left to a full analysis, which keeps fewer copies of it.
const MAX_CELLS: u64 = 1 << 22;

/// What has become of a soup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "as in an analysis")]
pub struct Fate {
    pub kind: PatternKind,
    pub settled_at: Option<u128>,
    pub period: Option<u128>,
    /// At `settled_at`.
    pub population: Option<u128>,
}

const UNKNOWN: Fate = Fate { kind: PatternKind::Unknown, settled_at: None, period: None, population: None };

/// The same as [`analyse`] tells.
pub fn find_fate(start: &Universe, generations: u128, progress: &Progress) -> Result<Fate, EngineError> {
    let grid = start.topology().filter(|grid| grid.size().area() <= MAX_CELLS);
    if Topology::finite_rect(grid).is_some()
        && start.rule().markers().is_none()
        && let Some(fate) = fate_on_grid(start, generations, progress)?
    {
        return Ok(fate);
    }
    let analysis = analyse(start, SearchLimits { generations, deadline: None }, progress)?;
    let mut population = None;
    if let Some(settled_at) = analysis.settled_at {
        let mut universe = start.duplicate(progress)?;
        universe.run(settled_at - start.generation(), progress)?;
        population = Some(universe.reported_population());
    }
    let period = analysis.period.map(|period| period.generations);
    Ok(Fate { kind: analysis.kind, settled_at: analysis.settled_at, period, population })
}

/// Compares the cells with those of earlier generations, which lie ever farther apart. `None` if it takes more to tell.
fn fate_on_grid(
    start: &Universe,
    generations: u128,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    let mut universe = start.duplicate(progress)?;
    let mut snapshots = vec![Snapshot::new(start)];
    let mut populations = Vec::new();
    let mut next_snapshot = 2 * STRIDE;
    for elapsed in (1..=generations / STRIDE).map(|looks| looks * STRIDE) {
        universe.run(STRIDE, progress)?;
        let population = universe.population();
        let recurring = snapshots
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, snapshot)| Some((index, snapshot.recurs_in(&universe, population)?)));
        if let Some((index, cycle)) = recurring {
            let period = shortest_repeating_divisor(cycle.generations, |divisor| {
                repeats_after(&universe, divisor, progress)
            })?;
            return find_cycle_start(&snapshots[..=index], start, period, progress);
        } else if elapsed >= next_snapshot {
            snapshots.push(Snapshot::new(&universe));
            next_snapshot = elapsed + elapsed / 4;
        }
        populations.push(population);
    }
    // On a torus, an analysis can work out a ship's laps that are too long to run.
    let repeats = |lag: usize| {
        populations.iter().rev().zip(populations.iter().rev().skip(lag)).take(4).all(|(a, b)| a == b)
    };
    Ok(if (1..=64).any(repeats) { None } else { Some(UNKNOWN) })
}

/// The last snapshot is on the cycle. `None` if the very first generation is, which an analysis has more to say of.
fn find_cycle_start(
    snapshots: &[Snapshot],
    start: &Universe,
    period: u128,
    progress: &Progress,
) -> Result<Option<Fate>, EngineError> {
    // Two copies that are one period apart agree from the start of the cycle on.
    let agree = |[behind, ahead]: &[Universe; 2]| {
        let population = ahead.population();
        behind.population() == population && Snapshot::new(behind).recurs_in(ahead, population).is_some()
    };
    for pair in snapshots.windows(2).rev() {
        let behind = pair[0].to_universe(start, progress)?;
        let mut ahead = behind.duplicate(progress)?;
        ahead.run(period, progress)?;
        let mut unsettled = [behind, ahead];
        if agree(&unsettled) {
            continue;
        }
        let mut settled_at = pair[1].generation;
        let mut population = pair[1].population;
        while settled_at - unsettled[0].generation() > 1 {
            let step = (settled_at - unsettled[0].generation()) / 2;
            let mut probe = [unsettled[0].duplicate(progress)?, unsettled[1].duplicate(progress)?];
            for universe in &mut probe {
                universe.run(step, progress)?;
            }
            if agree(&probe) {
                settled_at = probe[0].generation();
                population = probe[0].population();
            } else {
                unsettled = probe;
            }
        }
        let period_of_empty_space = 1 + u128::from(start.rule().is_strobing());
        let (kind, period) = if population == 0 && period <= period_of_empty_space {
            (PatternKind::Dies, None)
        } else {
            (PatternKind::Settles, Some(period))
        };
        return Ok(Some(Fate { kind, settled_at: Some(settled_at), period, population: Some(population) }));
    }
    Ok(None)
}
