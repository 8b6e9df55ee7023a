//! The codes that a census counts, each under a number, with its count and its first soups.

use rustc_hash::FxHashMap;

use crate::analysis::Species;
use crate::analysis::cells::bounds;

/// The soups that are kept for each code.
pub const MAX_SAMPLES: usize = 10;
/// Catagolue spells out no object with a longer code than this, or a larger box in all its phases.
const MAX_CODE_LENGTH: usize = 1280;
const MAX_BOX_AREA: u128 = 40_000;

/// A code's place in a [`Tally`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeId(u32);

/// How often something has been found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Occurrences {
    /// In all soups together.
    pub count: u64,
    /// The numbers of the first soups that have it, in order.
    pub samples: Vec<u64>,
}

impl Occurrences {
    /// Adds those of other soups.
    pub fn merge(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.samples.extend(other.samples);
        self.samples.sort_unstable();
        self.samples.truncate(MAX_SAMPLES);
    }
}

/// One thread's counts.
#[derive(Default)]
pub struct Tally {
    ids: FxHashMap<String, CodeId>,
    occurrences: Vec<Occurrences>,
}

impl Tally {
    pub fn id_of(&mut self, code: String) -> CodeId {
        *self.ids.entry(code).or_insert_with(|| {
            self.occurrences.push(Occurrences::default());
            CodeId(self.occurrences.len() as u32 - 1)
        })
    }

    /// Counts one object. Soups come in the order of their numbers.
    pub fn count(&mut self, id: CodeId, soup: u64) {
        let Occurrences { count, samples } = &mut self.occurrences[id.0 as usize];
        *count += 1;
        if samples.len() < MAX_SAMPLES && samples.last() != Some(&soup) {
            samples.push(soup);
        }
    }

    /// Takes out all that has been counted. The ids stay valid.
    pub fn drain(&mut self) -> impl Iterator<Item = (String, Occurrences)> {
        self.ids.iter().filter_map(|(code, id)| {
            let found = std::mem::take(&mut self.occurrences[id.0 as usize]);
            (found.count > 0).then(|| (code.clone(), found))
        })
    }
}

/// The apgcode, or for an oversized object its kind and size.
pub fn census_code(species: &Species) -> String {
    let has_small_phase = species
        .phases
        .iter()
        .filter_map(|phase| bounds(phase))
        .any(|rect| (rect.width() + 2) * (rect.height() + 2) <= MAX_BOX_AREA);
    let is_short =
        |code: &&str| code.split_once('_').is_some_and(|(_, cells)| cells.len() <= MAX_CODE_LENGTH);
    if let Some(code) = has_small_phase.then(|| species.apgcode()).flatten().filter(is_short) {
        return code.to_owned();
    }
    match species.period.generations {
        period if species.period.is_moving() => format!("ov_q{period}"),
        1 => format!("ov_s{}", species.phases[0].len()),
        period => format!("ov_p{period}"),
    }
}
