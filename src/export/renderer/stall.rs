//! Notices a video in which nothing is left to see.

use crate::life::{Universe, Viewport};
use crate::paint::Lattice;

/// A view counts as empty with less than one live texel in so many, and a fiftieth of those that it began with.
const EMPTY_TEXELS_PER_LIVE: usize = 500;
const EMPTY_SHARE_OF_FIRST: usize = 50;

/// Cells are overcrowded if they fill this share of the view, and less than a tenth are left within so many generations.
const CROWDED_SHARE: f64 = 0.6;
const SUDDEN_GENERATIONS: u128 = 4;

/// Why there is little to see in a video.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Stall {
    #[error("most of the video is empty, because the cells die out or are not in view")]
    Empty,
    #[error("most of the video is frozen, because no cell changes from frame to frame")]
    Frozen,
    #[error("the video is nearly empty after its first frame, because solid areas of cells die at once")]
    Overcrowded,
}

/// Looks at the first two generations that are shown, and then at the snapshots after the first quarter until one shows life.
pub struct StallDetector {
    snapshots: u32,
    observed: u32,
    first_live: usize,
    /// The generation and the population of a first snapshot that is crowded, until another generation is seen.
    crowded_start: Option<(u128, u128)>,
    is_overcrowded: bool,
    /// The first of the later snapshots.
    reference: Option<Reference>,
    /// A later generation than that has been seen.
    has_run_on: bool,
    is_empty: bool,
    is_frozen: bool,
}

struct Reference {
    generation: u128,
    viewport: Viewport,
    texels: Vec<u8>,
}

impl StallDetector {
    pub fn new(snapshots: u32) -> Self {
        Self {
            snapshots,
            observed: 0,
            first_live: 0,
            crowded_start: None,
            is_overcrowded: false,
            reference: None,
            has_run_on: false,
            is_empty: true,
            is_frozen: true,
        }
    }

    /// Takes note of the next snapshot.
    pub fn observe(&mut self, universe: &Universe, viewport: Viewport) {
        let index = self.observed;
        self.observed += 1;
        if let Some((generation, population)) =
            self.crowded_start.take_if(|(first, _)| *first != universe.generation())
        {
            let is_sudden = universe.generation() - generation <= SUDDEN_GENERATIONS;
            self.is_overcrowded = is_sudden && universe.population() < population / 10;
        }
        let is_late = index >= self.snapshots / 4;
        if index > 0 && !(is_late && (self.is_empty || self.is_frozen)) {
            return;
        }

        let mut texels = Vec::new();
        Lattice::for_rule(universe.rule()).draw(universe, &viewport, &mut texels);
        let live = texels.iter().filter(|&&texel| texel != 0).count();
        if index == 0 {
            self.first_live = live;
            let is_crowded = viewport.level == 0 && live as f64 >= CROWDED_SHARE * texels.len() as f64;
            self.crowded_start = is_crowded.then(|| (universe.generation(), universe.population()));
        }
        if is_late {
            self.is_empty &=
                live * EMPTY_TEXELS_PER_LIVE < texels.len() && live * EMPTY_SHARE_OF_FIRST <= self.first_live;
            match &self.reference {
                Some(reference) => {
                    self.is_frozen &= reference.viewport == viewport && reference.texels == texels;
                    self.has_run_on |= reference.generation != universe.generation();
                }
                None => {
                    self.reference = Some(Reference { generation: universe.generation(), viewport, texels })
                }
            }
        }
    }

    /// The verdict, once all snapshots have been seen.
    pub fn stall(&self) -> Option<Stall> {
        match (self.observed == self.snapshots, self.is_empty, self.is_frozen) {
            (true, true, _) => Some(Stall::Empty),
            (true, _, true) if self.has_run_on => Some(Stall::Frozen),
            (true, ..) if self.is_overcrowded => Some(Stall::Overcrowded),
            _ => None,
        }
    }
}
