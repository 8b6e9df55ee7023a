//! Splits a pseudo-object, such as the bi-block, into the parts that would do the same alone.

use rustc_hash::FxHashMap;

use super::Species;
use super::cells::{Cell, UnionFind, for_each_nearby_pair, translated};
use crate::job::{Cancelled, Progress};
use crate::life::Rule;

/// The first phase of each part. Cells that touch, or that give birth together, start in one part, which keeps a
/// spaceship's sparks with it. Then any part that would go wrong alone takes in whatever sets it right.
pub fn split_into_parts(
    species: &Species,
    rule: Rule,
    progress: &Progress,
) -> Result<Vec<Vec<Cell>>, Cancelled> {
    let phases = &species.phases;
    if rule.states() > 2 {
        return Ok(vec![phases[0].clone()]);
    }
    // Cells are numbered through all phases. After the last comes the first again, further on.
    let starts = Vec::from_iter(
        phases.iter().scan(0, |start, phase| Some(std::mem::replace(start, *start + phase.len()))),
    );
    let again = Vec::from_iter(translated(&phases[0], species.period.displacement));
    let after = |phase: usize| phases.get(phase + 1).map_or((&again, 0), |next| (next, starts[phase + 1]));
    let mut groups = UnionFind::new(phases.iter().map(Vec::len).sum());
    for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
        progress.check()?;
        let (next, next_start) = after(phase);
        for_each_nearby_pair(cells, cells, 1, |a, b| _ = groups.union(start + a, start + b));
        for_each_nearby_pair(cells, next, 1, |a, b| _ = groups.union(start + a, next_start + b));
    }

    let tables = [false, true].map(|odd| rule.step_table(odd));
    let mut is_changing = true;
    while std::mem::take(&mut is_changing) && (0..phases[0].len()).any(|cell| groups.find(cell) != 0) {
        for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
            progress.check()?;
            // For each place, the nine cells as each group around it has them.
            let mut seen: FxHashMap<(i64, i64), Vec<(usize, u16)>> = FxHashMap::default();
            for (number, &(y, x, _)) in (start..).zip(cells) {
                let group = groups.find(number);
                for bit in 0..9 {
                    let views = seen.entry((y + bit / 3 - 1, x + bit % 3 - 1)).or_default();
                    match views.iter_mut().find(|view| view.0 == group) {
                        Some(view) => view.1 |= 1 << bit,
                        None => views.push((group, 1 << bit)),
                    }
                }
            }
            // Whatever lives next is in one group with all around it, so a shared place must stay dead.
            let table = &tables[usize::from(species.starts_on_odd_generation ^ (phase % 2 == 1))];
            for views in seen
                .values()
                .filter(|views| views.len() > 1 && views.iter().any(|view| table.contains(view.1)))
            {
                views.iter().for_each(|view| is_changing |= groups.union(view.0, views[0].0));
            }
        }
    }
    Ok(groups.partition(&phases[0]))
}
