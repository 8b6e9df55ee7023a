//! Splits a pseudo-object, such as the bi-block, into the parts that would do the same alone.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Species;
use super::cells::{Cell, UnionFind, for_each_nearby_pair, translated};
use crate::job::{Cancelled, Progress};
use crate::life::{Rule, RuleTable};

/// As in apgsearch, islands that hold each other up stay one object if they are more than this, or if there are
/// more than so many ways to part them.
const MAX_ISLANDS: usize = 16;
const MAX_WAYS: u64 = 1 << 20;

/// A place that stays dead, and has cells of several islands around it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedPlace {
    /// Each island, with the cells that it has in the neighbourhood.
    masks: Vec<(usize, u16)>,
    is_odd_generation: bool,
}

/// The steps from an even generation and from an odd one.
struct Steps([RuleTable; 2]);

impl Steps {
    /// Whether a cell would be born at a place if only some islands were there.
    fn gives_birth(&self, place: &SharedPlace, is_there: impl Fn(usize) -> bool) -> bool {
        let cells = place
            .masks
            .iter()
            .filter(|&&(island, _)| is_there(island))
            .fold(0, |cells, (_, mask)| cells | mask);
        self.0[usize::from(place.is_odd_generation)].contains(cells)
    }

    /// Whether any choice of islands would.
    fn can_give_birth(&self, place: &SharedPlace) -> bool {
        let is_chosen = |choice: u32, island: usize| {
            place.masks.iter().position(|&(own, _)| own == island).is_some_and(|bit| choice >> bit & 1 == 1)
        };
        (1..1 << place.masks.len()).any(|choice| self.gives_birth(place, |island| is_chosen(choice, island)))
    }
}

/// The first phase of each part. Cells that touch, or that give birth together, are one island, which keeps a
/// spaceship's sparks with it. A part is the fewest islands that evolve alone as they do beside the others.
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
    let cell_count = phases.iter().map(Vec::len).sum();
    let mut islands = UnionFind::new(cell_count);
    for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
        progress.check()?;
        let (next, next_start) = phase_after(phase);
        for_each_nearby_pair(cells, cells, 1, |a, b| _ = islands.union(start + a, start + b));
        for_each_nearby_pair(cells, next, 1, |a, b| _ = islands.union(start + a, next_start + b));
    }
    if (0..phases[0].len()).all(|cell| islands.find(cell) == 0) {
        return Ok(vec![phases[0].clone()]);
    }

    let steps = Steps([false, true].map(|odd| rule.step_table(odd)));
    let mut places = BTreeSet::new();
    for (phase, (cells, &start)) in phases.iter().zip(&starts).enumerate() {
        progress.check()?;
        let is_odd_generation = species.starts_on_odd_generation ^ (phase % 2 == 1);
        let shared =
            shared_masks(cells, start, &mut islands).map(|masks| SharedPlace { masks, is_odd_generation });
        places.extend(shared.filter(|place| steps.can_give_birth(place)));
    }
    let places = merge_dependent_islands(places, &steps, &mut islands);

    // Islands that share no such place can be parted without a look at each other.
    let mut linked = UnionFind::new(cell_count);
    for place in &places {
        for &(island, _) in &place.masks {
            linked.union(island, place.masks[0].0);
        }
    }
    let mut groups = BTreeMap::<usize, Vec<SharedPlace>>::new();
    for place in places {
        groups.entry(linked.find(place.masks[0].0)).or_default().push(place);
    }
    for places in groups.values() {
        progress.check()?;
        let members =
            BTreeSet::from_iter(places.iter().flat_map(|place| &place.masks).map(|&(island, _)| island));
        for part in split_islands(members.into_iter().collect(), places, &steps) {
            for &island in &part {
                islands.union(island, part[0]);
            }
        }
    }
    Ok(islands.partition(&phases[0]))
}

/// For each place that has several islands around it, their cells there. The cells are numbered from `start`.
fn shared_masks(
    cells: &[Cell],
    start: usize,
    islands: &mut UnionFind,
) -> impl Iterator<Item = Vec<(usize, u16)>> + use<> {
    // The first island at each place, so that only a shared place needs a list.
    let mut places = FxHashMap::<(i64, i64), ((usize, u16), Vec<(usize, u16)>)>::default();
    for (number, &(y, x, _)) in (start..).zip(cells) {
        let island = islands.find(number);
        for bit in 0..9 {
            let (first, others) =
                places.entry((y + bit / 3 - 1, x + bit % 3 - 1)).or_insert(((island, 0), Vec::new()));
            if first.0 == island {
                first.1 |= 1 << bit;
            } else {
                add_mask(others, island, 1 << bit);
            }
        }
    }
    places
        .into_values()
        .filter(|(_, others)| !others.is_empty())
        .map(|(first, others)| [vec![first], others].concat())
}

fn add_mask(masks: &mut Vec<(usize, u16)>, island: usize, mask: u16) {
    match masks.iter_mut().find(|(own, _)| *own == island) {
        Some((_, cells)) => *cells |= mask,
        None => masks.push((island, mask)),
    }
}

/// Joins each island that would give birth alone to the only one that can stop it. Returns the places that are still shared.
fn merge_dependent_islands(
    places: BTreeSet<SharedPlace>,
    steps: &Steps,
    islands: &mut UnionFind,
) -> Vec<SharedPlace> {
    let mut places = Vec::from_iter(places);
    let mut has_merged = true;
    while has_merged {
        has_merged = false;
        for place in &mut places {
            for (island, mask) in std::mem::take(&mut place.masks) {
                add_mask(&mut place.masks, islands.find(island), mask);
            }
            if let [(one, _), (other, _)] = place.masks[..]
                && steps.can_give_birth(place)
            {
                has_merged |= islands.union(one, other);
            }
        }
        places.retain(|place| place.masks.len() > 1 && steps.can_give_birth(place));
    }
    places
}

/// Parts islands into single ones, or else into two groups, three and so on, and then each of those again.
fn split_islands(members: Vec<usize>, places: &[SharedPlace], steps: &Steps) -> Vec<Vec<usize>> {
    let stands_alone = |group: &[usize]| {
        places.iter().all(|place| !steps.gives_birth(place, |island| group.contains(&island)))
    };
    let gives_birth_alone = |place: &SharedPlace| {
        let own = place.masks.iter().filter(|(island, _)| members.binary_search(island).is_ok());
        own.into_iter().any(|&(alone, _)| steps.gives_birth(place, |island| island == alone))
    };
    if !places.iter().any(gives_birth_alone) {
        return members.into_iter().map(|island| vec![island]).collect();
    }
    let is_affordable = |&count: &usize| {
        members.len() <= MAX_ISLANDS
            && (count as u64).checked_pow(members.len() as u32).is_some_and(|ways| ways <= MAX_WAYS)
    };
    for count in (2..members.len()).take_while(is_affordable) {
        let mut groups = vec![Vec::new(); count];
        if assign(&members, &mut groups, &stands_alone) {
            return groups.into_iter().flat_map(|group| split_islands(group, places, steps)).collect();
        }
    }
    vec![members]
}

/// Tries the ways to add islands to groups, and keeps the first in which none is empty and each stands alone.
fn assign(islands: &[usize], groups: &mut [Vec<usize>], stands_alone: &impl Fn(&[usize]) -> bool) -> bool {
    let Some((&island, rest)) = islands.split_first() else {
        return groups.iter().all(|group| !group.is_empty() && stands_alone(group));
    };
    for index in 0..groups.len() {
        groups[index].push(island);
        if assign(rest, groups, stands_alone) {
            return true;
        }
        groups[index].pop();
        // One empty group is as good as another.
        if groups[index].is_empty() {
            break;
        }
    }
    false
}
