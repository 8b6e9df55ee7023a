//! The sums that give birth or survival.

use std::ops::RangeInclusive;

/// A set of sums, as intervals that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(Vec<RangeInclusive<u32>>);

impl Counts {
    /// The intervals.
    pub fn intervals(&self) -> &[RangeInclusive<u32>] {
        &self.0
    }

    /// Whether a sum is in the set.
    pub fn contains(&self, sum: i64) -> bool {
        u32::try_from(sum).is_ok_and(|sum| self.0.iter().any(|interval| interval.contains(&sum)))
    }

    /// The other sums from 0 to `max`.
    pub(super) fn complement(&self, max: u32) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|interval| interval.end() + 1));
        let ends = self.0.iter().map(|interval| *interval.start()).chain([max + 1]);
        starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| start..=end - 1).collect()
    }

    /// The sums of the dead neighbours, where these are the sums of the live ones among `max`.
    pub(super) fn mirrored(&self, max: u32) -> Self {
        self.0.iter().map(|interval| max.saturating_sub(*interval.end())..=max - interval.start()).collect()
    }

    /// Each sum with `by` added. Those that fall below 0 are left out.
    pub(super) fn shifted(&self, by: i32) -> Self {
        let shifted = |interval: &RangeInclusive<u32>| {
            Some(interval.start().saturating_add_signed(by)..=interval.end().checked_add_signed(by)?)
        };
        self.0.iter().filter_map(shifted).collect()
    }
}

/// From intervals in any order, which may overlap or be empty.
impl FromIterator<RangeInclusive<u32>> for Counts {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(intervals: I) -> Self {
        let mut sorted = Vec::from_iter(intervals.into_iter().filter(|interval| !interval.is_empty()));
        sorted.sort_unstable_by_key(|interval| *interval.start());
        let mut merged = Vec::<RangeInclusive<u32>>::new();
        for interval in sorted {
            match merged.last_mut() {
                Some(last) if *interval.start() <= last.end().saturating_add(1) => {
                    *last = *last.start()..=*last.end().max(interval.end());
                }
                _ => merged.push(interval),
            }
        }
        Self(merged)
    }
}
