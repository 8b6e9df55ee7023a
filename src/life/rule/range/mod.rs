//! Larger than Life and HROT: birth and survival by a weighted sum over a large neighbourhood.

mod counts;
mod parse;
mod shape;

use std::fmt;

pub use counts::Counts;
pub(super) use parse::{is_notation, parse};
use shape::Shape;

use super::Tiling;

/// A rule that sums the cells within some range. As under Generations, a cell that fails to survive counts up
/// through any further states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeRule {
    range: u32,
    states: u16,
    shape: Shape,
    /// What follows `N` in its spelling.
    shape_text: String,
    /// The `M` of Larger than Life's notation: whether a live cell counts itself. HROT's notation has none.
    counts_itself: Option<bool>,
    /// What each state adds for each unit of its place's weight. Without these, only state 1 counts.
    state_weights: Option<Vec<u8>>,
    birth: Counts,
    survival: Counts,
}

/// One step in the form that an engine takes it: every cell adds its value times its place's weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeStep {
    /// The sums that bring a dead cell to life.
    pub birth: Counts,
    /// The sums that keep a cell in state 1.
    pub survival: Counts,
}

impl RangeRule {
    /// The number of states, the dead one included.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// The farthest that a cell looks along either axis.
    pub fn reach(&self) -> u32 {
        self.shape.reach(self.range)
    }

    /// The shape of its cells.
    pub fn tiling(&self) -> Tiling {
        self.shape.tiling()
    }

    /// Whether a cell whose x + y is odd sees its neighbourhood upside down.
    pub fn alternates(&self) -> bool {
        self.tiling() == Tiling::Triangular
    }

    /// What each state adds for each unit of its place's weight, if any but state 1 adds something.
    pub fn state_weights(&self) -> Option<&[u8]> {
        self.state_weights.as_deref()
    }

    /// The places that count, in reading order, with their weights. The centre has what makes the shape simplest,
    /// and [`RangeRule::step`] allows for that.
    pub fn weights(&self) -> impl Iterator<Item = ([i32; 2], i32)> {
        let reach = self.reach() as i32;
        let places = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| [x, y]));
        places.map(|place| (place, self.shape.weight(self.range, place))).filter(|&(_, weight)| weight != 0)
    }

    /// How much more a live cell adds to its own sum in [`RangeRule::weights`] than in the rule's spelling.
    fn centre_excess(&self) -> i32 {
        let in_shape = self.shape.weight(self.range, [0, 0]);
        let from_m = i32::from(self.counts_itself == Some(true));
        match self.shape {
            Shape::Listed { .. } if self.shape_text.starts_with('W') => 0,
            _ if self.shape.weighs_centre() => -from_m,
            _ => in_shape - from_m,
        }
    }

    /// The largest sum, as the rule's spelling counts.
    fn max_sum(&self) -> u32 {
        let heaviest_state =
            self.state_weights().and_then(|weights| weights.iter().copied().max()).unwrap_or(1);
        let weights: i32 = self.weights().map(|(_, weight)| weight.max(0)).sum();
        (weights * i32::from(heaviest_state) - self.centre_excess()) as u32
    }

    /// Whether empty space comes alive.
    fn has_b0(&self) -> bool {
        match self.state_weights() {
            Some(&[dead, ..]) => self
                .birth
                .contains(i64::from(dead) * i64::from(self.weights().map(|(_, weight)| weight).sum::<i32>())),
            _ => self.birth.contains(0),
        }
    }

    /// Whether empty space comes alive and dies again by turns.
    pub fn is_strobing(&self) -> bool {
        self.has_b0() && !self.survival.contains(self.max_sum().into())
    }

    /// The step from an even or an odd generation. Engines hold the difference from the background, so that empty
    /// space stays empty under B0 too.
    pub fn step(&self, odd: bool) -> RangeStep {
        let (birth, survival) = if self.has_b0() {
            let max = self.max_sum();
            match (self.is_strobing(), odd) {
                (true, false) => (self.birth.complement(max), self.survival.complement(max)),
                (true, true) => (self.survival.mirrored(max), self.birth.mirrored(max)),
                (false, _) => {
                    (self.survival.mirrored(max).complement(max), self.birth.mirrored(max).complement(max))
                }
            }
        } else {
            (self.birth.clone(), self.survival.clone())
        };
        RangeStep { birth, survival: survival.shifted(self.centre_excess()) }
    }

    /// The first intervals of birth and of survival, with their ends moved. `None` if that gives no rule.
    pub fn with_moved_ends(&self, [birth, survival]: [[i32; 2]; 2]) -> Option<Self> {
        let moved = |counts: &Counts, [low, high]: [i32; 2]| {
            let (first, others) = counts.intervals().split_first()?;
            let first = first.start().checked_add_signed(low)?..=first.end().checked_add_signed(high)?;
            (!first.is_empty()).then(|| others.iter().cloned().chain([first]).collect())
        };
        let rule = Self {
            birth: moved(&self.birth, birth)?,
            survival: moved(&self.survival, survival)?,
            ..self.clone()
        };
        parse(&rule.to_string()).ok()
    }
}

impl fmt::Display for RangeRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { range, shape_text, .. } = self;
        write!(f, "R{range},C{}", if self.states == 2 { 0 } else { self.states })?;
        let list = |counts: &Counts| {
            let items = counts.intervals().iter().map(|interval| match (interval.start(), interval.end()) {
                (low, high) if self.counts_itself.is_some() => format!("{low}..{high}"),
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("{low}-{high}"),
            });
            Vec::from_iter(items).join(",")
        };
        if let Some(counts_itself) = self.counts_itself {
            write!(f, ",M{}", u8::from(counts_itself))?;
        }
        write!(f, ",S{},B{}", list(&self.survival), list(&self.birth))?;
        if self.counts_itself.is_some() || self.shape != Shape::Moore {
            write!(f, ",N{shape_text}")?;
        }
        Ok(())
    }
}
