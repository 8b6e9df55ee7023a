//! A kind of object: cells that come back to themselves when they are alone on the plane.

use std::sync::OnceLock;

use super::cells::{Cell, bounds, isolated_universe, list_cells, translated};
use super::names::name_of;
use super::{Period, apgcode};
use crate::job::Progress;
use crate::life::{EngineError, Limits, Rect, Rule};

/// The bytes of the memory cap that each cell of each phase counts for.
const BYTES_PER_CELL: u64 = 4 * size_of::<Cell>() as u64;

/// An object with more cells than this in all phases together gets no code, which would take seconds to find.
const MAX_APGCODE_CELLS: usize = 2_000_000;

/// A still life, an oscillator or a spaceship, in one orientation and from one phase on.
#[derive(Debug)]
pub struct Species {
    /// When and where it comes back.
    pub period: Period,
    /// Its cells in each generation of the period.
    pub(super) phases: Vec<Vec<Cell>>,
    /// The rectangle around all phases.
    pub(super) envelope: Rect,
    rule: Rule,
    /// The first phase is of an odd generation.
    pub(super) starts_on_odd_generation: bool,
    apgcode: OnceLock<Option<String>>,
}

impl Species {
    /// Runs some cells for at most `max_generations`. `None` if they do not come back by then.
    pub(super) fn identify(
        cells: Vec<Cell>,
        rule: &Rule,
        starts_on_odd_generation: bool,
        max_generations: u128,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let mut universe = isolated_universe(&cells, rule, starts_on_odd_generation.into(), limits)?;
        let mut cell_budget = limits.memory / BYTES_PER_CELL;
        let mut phases = vec![cells];
        for generations in 1..=max_generations {
            progress.check()?;
            universe.advance(1, None)?;
            let first = &phases[0];
            let now = list_cells(&universe);
            let Some(((y, x, _), (first_y, first_x, _))) = now.first().zip(first.first()) else { break };
            let displacement = [x - first_x, y - first_y];
            if !(rule.is_strobing() && generations % 2 == 1)
                && rule.is_same_after_moving(displacement)
                && translated(first, displacement).eq(now.iter().copied())
            {
                let envelope = phases
                    .iter()
                    .filter_map(|phase| bounds(phase))
                    .reduce(Rect::union)
                    .unwrap_or(Rect::cell(0, 0));
                let period = Period { generations, displacement };
                return Ok(Some(Self {
                    period,
                    phases,
                    envelope,
                    rule: rule.clone(),
                    starts_on_odd_generation,
                    apgcode: OnceLock::new(),
                }));
            }
            // No phase of a known object is that much larger than another.
            if now.len() > 1000 + 16 * first.len()
                || now.len() as u64 > cell_budget
                || phases.last() == Some(&now) && !rule.is_strobing()
            {
                break;
            }
            cell_budget -= now.len() as u64;
            phases.push(now);
        }
        Ok(None)
    }

    /// The cells of the first phase, as `(x, y)`.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.phases[0].iter().map(|&(y, x, _)| (x, y))
    }

    /// All its phases, but under a rule that strobes not those of odd generations, which are another kind of cells.
    pub(super) fn even_phases(&self) -> impl Iterator<Item = &Vec<Cell>> {
        let (first, stride) =
            if self.rule.is_strobing() { (usize::from(self.starts_on_odd_generation), 2) } else { (0, 1) };
        self.phases.iter().skip(first).step_by(stride)
    }

    /// The farthest that its cells look.
    pub(super) fn reach(&self) -> i64 {
        self.rule.reach().into()
    }

    /// The longer side of the rectangle around all its phases.
    pub fn longest_side(&self) -> u128 {
        self.envelope.width().max(self.envelope.height())
    }

    /// Its canonical apgcode. `None` under a rule with dying states, and for a very large object.
    pub fn apgcode(&self) -> Option<&str> {
        let code = || apgcode::canonical(self.even_phases(), self.period);
        let cells = || self.phases.iter().map(Vec::len).sum::<usize>();
        self.apgcode
            .get_or_init(|| (self.rule.states() == 2 && cells() <= MAX_APGCODE_CELLS).then(code)?)
            .as_deref()
    }

    /// What people call it, if it has a name under its rule.
    pub fn name(&self) -> Option<&'static str> {
        name_of(self.apgcode()?, &self.rule)
    }

    /// Its name or else its code, and what it does: "Glider, c/4 diagonal".
    pub fn describe(&self) -> String {
        let behaviour = match self.period.generations {
            _ if self.period.is_moving() => self.period.speed().unwrap_or_default(),
            1 => "still life".to_owned(),
            period => format!("period {period}"),
        };
        let name = self.name().or(self.apgcode().filter(|code| code.len() <= 40));
        format!("{}, {behaviour}", name.unwrap_or("Unnamed"))
    }
}
