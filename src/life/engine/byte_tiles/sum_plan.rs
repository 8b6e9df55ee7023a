//! Finds a cheap way to sum any weighted neighbourhood.
//!
//! If the cells are first summed along a direction, a neighbourhood's sum needs only the places where its weights
//! change along that direction. Two such running sums leave four places of a square, whatever its size, and three
//! leave a few of a diamond or a hexagon. The directions are chosen by trying them on the weights.

/// Right and down.
pub type Offset = [i32; 2];

/// A place whose running sum is added, so many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tap {
    pub offset: Offset,
    pub weight: i32,
}

const DIRECTIONS: [Offset; 6] = [[0, 1], [1, 1], [-1, 1], [0, 2], [1, 0], [2, 0]];

/// So many values are summed in less time than a running sum along a row takes.
pub const MAX_ROW_SUM: i32 = 15;

#[derive(Clone, Debug)]
pub struct SumPlan {
    /// A running sum is taken along each of these.
    pub directions: Vec<Offset>,
    /// If it is more than 1, each value is then summed with those before it in its row, so many in all.
    pub row_sum: usize,
    /// In reading order.
    pub taps: Vec<Tap>,
}

impl SumPlan {
    pub fn new(weights: impl Iterator<Item = (Offset, i32)>) -> Self {
        let mut taps = Vec::from_iter(weights.map(|(offset, weight)| Tap { offset, weight }));
        taps.sort_by_key(|tap| reading_order(tap.offset));
        let mut plan = Self { directions: Vec::new(), row_sum: 1, taps };
        while let Some(better) = plan.improved() {
            plan = better;
        }
        plan.with_short_row_sum().unwrap_or(plan)
    }

    /// Where each running sum along a row is only set against that of a few cells before, those few are summed instead.
    fn with_short_row_sum(&self) -> Option<Self> {
        let along_row = self.directions.iter().position(|&direction| direction == [1, 0])?;
        let (pairs @ [[start, end], ..], []) = self.taps.as_chunks() else { return None };
        let width = end.offset[0] - start.offset[0];
        let is_pair = |[start, end]: &[Tap; 2]| {
            end.offset == [start.offset[0] + width, start.offset[1]] && end.weight == -start.weight
        };
        if !(1..=MAX_ROW_SUM).contains(&width) || !pairs.iter().all(is_pair) {
            return None;
        }
        let mut directions = self.directions.clone();
        directions.remove(along_row);
        Some(Self { directions, row_sum: width as usize, taps: pairs.iter().map(|&[_, end]| end).collect() })
    }

    /// The work for a cell, in taps. A running sum along a row takes several passes, to fill whole vectors.
    fn cost(&self) -> usize {
        self.taps.len()
            + self.directions.iter().map(|&[_, down]| if down == 0 { 10 } else { 3 }).sum::<usize>()
    }

    /// A cheaper plan with one more running sum or, as a cross and a Gaussian need, with two.
    fn improved(&self) -> Option<Self> {
        let cheapest = |plans: &mut dyn Iterator<Item = Self>| {
            plans.min_by_key(Self::cost).filter(|plan| plan.cost() < self.cost())
        };
        cheapest(&mut self.extensions())
            .or_else(|| cheapest(&mut self.extensions().flat_map(|plan| Vec::from_iter(plan.extensions()))))
    }

    fn extensions(&self) -> impl Iterator<Item = Self> {
        DIRECTIONS.into_iter().map(|direction| self.with_running_sum(direction))
    }

    /// A cell is its running sum less the one before it, so each tap becomes two. Most of those cancel.
    fn with_running_sum(&self, direction: Offset) -> Self {
        let earlier = self.taps.iter().map(|&Tap { offset: [x, y], weight }| Tap {
            offset: [x - direction[0], y - direction[1]],
            weight: -weight,
        });
        let mut all = Vec::from_iter(self.taps.iter().copied().chain(earlier));
        all.sort_by_key(|tap| reading_order(tap.offset));
        let merged = all
            .chunk_by(|a, b| a.offset == b.offset)
            .map(|same| Tap { offset: same[0].offset, weight: same.iter().map(|tap| tap.weight).sum() });
        Self {
            directions: [&self.directions[..], &[direction]].concat(),
            row_sum: 1,
            taps: merged.filter(|tap| tap.weight != 0).collect(),
        }
    }
}

fn reading_order([x, y]: Offset) -> (i32, i32) {
    (y, x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    fn cost(shape: char, range: u32) -> usize {
        let Ok(Rule::Range(rule)) = Rule::from_notation(&format!("R{range},C0,S1,B1,N{shape}")) else {
            panic!()
        };
        SumPlan::new(rule.weights()).cost()
    }

    #[test]
    fn a_shape_with_straight_sides_costs_the_same_at_any_range() {
        for shape in ['M', 'N', 'H', 'L', 'G', '+', 'X', '#', 'B', 'D'] {
            assert_eq!(cost(shape, 24), cost(shape, 48), "{shape}");
        }
    }
}
