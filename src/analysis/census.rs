//! Counts objects by what they are, whatever their phase and orientation.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Object, Species};

/// All the objects of one kind.
#[derive(Clone, Debug)]
pub struct CensusEntry {
    /// The first of them.
    pub species: Arc<Species>,
    /// Their indices in the list of objects.
    pub members: Vec<usize>,
}

/// One entry for each kind of object, the commonest first. Objects that have no apgcode count as one kind if
/// they agree in period, speed and size.
pub fn census(objects: &[Object]) -> Vec<CensusEntry> {
    let key = |species: &Species| match species.apgcode() {
        Some(code) => code.to_owned(),
        None => format!(
            "{} {:?} {:?}",
            species.period.generations,
            species.period.speed(),
            species.phases.iter().map(Vec::len).min()
        ),
    };
    let mut entries = Vec::<CensusEntry>::new();
    let mut by_key = FxHashMap::default();
    let mut by_species = FxHashMap::default();
    for (index, Object { species, .. }) in objects.iter().enumerate() {
        let entry_index = *by_species
            .entry(Arc::as_ptr(species))
            .or_insert_with(|| *by_key.entry(key(species)).or_insert(entries.len()));
        if entry_index == entries.len() {
            entries.push(CensusEntry { species: species.clone(), members: Vec::new() });
        }
        entries[entry_index].members.push(index);
    }
    entries.sort_by_cached_key(|entry| (Reverse(entry.members.len()), key(&entry.species)));
    entries
}
