//! Splits a pseudo-object, such as the bi-block, into the parts that would do the same alone.

use rustc_hash::FxHashMap;

use super::Species;
use super::cells::{Cell, UnionFind, for_each_nearby_pair, translated};
use crate::job::{Cancelled, Progress};
use crate::life::Rule;

/// The cells that one part has in some 3 x 3 neighbourhood.
struct PartialNeighbourhood {
    group: usize,
    mask: u16,
}

/// The first phase of each part. Cells that touch, or that give birth together, start in one part, which keeps a
/// spaceship's sparks with it. Then any part that would evolve differently alone is merged with the neighbours
/// that it depends on.
pub fn split_into_parts(
    species: &Species,
    rule: &Rule,
    progress: &Progress,
) -> Result<Vec<Vec<Cell>>, Cancelled> {
    let phases = &species.phases;
    let Some(rule) = rule.base().filter(|_| rule.states() == 2) else { return Ok(vec![phases[0].clone()]) };
    // Cells are numbered through all phases. After the last comes the first again, displaced.
    let starts = Vec::from_iter(
        phases.iter().scan(0, |start, phase| Some(std::mem::replace(start, *start + phase.len()))),
    );
    let first_again = Vec::from_iter(translated(&phases[0], species.period.displacement));
    let phase_after =
        |phase: usize| phases.get(phase + 1).map_or((&first_again, 0), |next| (next, starts[phase + 1]));
    let mut groups = UnionFind::new(phases.iter().map(Vec::len).sum());
    for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
        progress.check()?;
        let (next, next_start) = phase_after(phase);
        for_each_nearby_pair(cells, cells, 1, |a, b| _ = groups.union(start + a, start + b));
        for_each_nearby_pair(cells, next, 1, |a, b| _ = groups.union(start + a, next_start + b));
    }

    let tables = [false, true].map(|odd| rule.step_table(odd));
    let mut has_merged = true;
    while has_merged && (0..phases[0].len()).any(|cell| groups.find(cell) != 0) {
        has_merged = false;
        for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
            progress.check()?;
            // The neighbourhood of each position, as each group near it would fill it alone.
            let mut neighbourhoods: FxHashMap<(i64, i64), Vec<PartialNeighbourhood>> = FxHashMap::default();
            for (number, &(y, x, _)) in (start..).zip(cells) {
                let group = groups.find(number);
                for bit in 0..9 {
                    let partials = neighbourhoods.entry((y + bit / 3 - 1, x + bit % 3 - 1)).or_default();
                    match partials.iter_mut().find(|partial| partial.group == group) {
                        Some(partial) => partial.mask |= 1 << bit,
                        None => partials.push(PartialNeighbourhood { group, mask: 1 << bit }),
                    }
                }
            }
            // Whatever lives next is in one group with all around it, so a shared position must stay dead.
            let table = &tables[usize::from(species.starts_on_odd_generation ^ (phase % 2 == 1))];
            for partials in neighbourhoods.values() {
                if partials.len() > 1 && partials.iter().any(|partial| table.contains(partial.mask)) {
                    for partial in partials {
                        has_merged |= groups.union(partial.group, partials[0].group);
                    }
                }
            }
        }
    }
    Ok(groups.partition(&phases[0]))
}
