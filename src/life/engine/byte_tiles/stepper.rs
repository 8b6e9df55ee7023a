//! Works out the next states of the cells in a window.

use std::sync::Arc;

use super::range_sums::RangeStepper;
use super::window::{StepArea, Window};
use crate::life::{Kernel, Rule, StateRule};

pub enum Stepper {
    Range(Box<RangeStepper>),
    States(Arc<StateRule>),
}

impl Stepper {
    pub fn new(rule: &Rule) -> Self {
        match rule {
            Rule::Range(rule) => Self::Range(Box::new(RangeStepper::new(rule))),
            Rule::States(rule) => Self::States(rule.clone()),
            Rule::Bits(_) => unreachable!("rules of nine bits have engines of their own"),
        }
    }

    /// Whether the steps from even and odd generations differ.
    pub fn strobes(&self) -> bool {
        matches!(self, Self::Range(stepper) if stepper.strobes())
    }

    /// Fills `next` with rows that lie as far apart as the window's.
    pub fn step(&self, kernel: Kernel, window: &mut Window, area: StepArea, next: &mut [u8]) {
        match self {
            Self::Range(stepper) => stepper.step(kernel, window, area, next),
            Self::States(rule) => kernel.vectorised(
                #[inline(always)]
                || {
                    for (y, next) in next.chunks_mut(window.stride).take(area.height).enumerate() {
                        let rows = [y, y + 1, y + 2].map(|row| &window.cells[row * window.stride..]);
                        rule.step_long_row(rows, &mut next[..area.width]);
                    }
                },
            ),
        }
    }
}
