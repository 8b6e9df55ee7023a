//! The puzzles, and how an attempt is judged.

use crate::analysis::{Analysis, PatternKind, SearchLimits, analyse};
use crate::job::Progress;
use crate::life::{EngineError, Universe};
use crate::numbers::pluralise;

/// Enough for the wreck of a gun to settle.
const SEARCH_GENERATIONS: u128 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Puzzle {
    StillLife,
    Oscillator,
    Glider,
    StopGun,
}

/// What is said of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub is_solved: bool,
    pub text: String,
}

impl Puzzle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::StillLife => "Four cells will do, if each one touches the other three.",
            Self::Oscillator => "Three cells will do. Try them in a row.",
            Self::Glider => "It goes two rows above the middle of the bottom row.",
            Self::StopGun => "Take a cell from the middle. The blocks at the ends mend themselves.",
        }
    }

    /// Runs the cells out of sight, and says whether they are what was asked for. `None` if there are none to judge.
    pub fn judge(self, universe: &Universe, progress: &Progress) -> Result<Option<Judgement>, EngineError> {
        if universe.population() == 0 {
            return Ok(None);
        }
        let analysis =
            analyse(universe, SearchLimits { generations: SEARCH_GENERATIONS, deadline: None }, progress)?;
        let period = analysis.period.map_or(0, |period| period.generations);
        let is_diagonal = analysis.period.is_some_and(|period| period.displacement.map(i64::abs) == [1, 1]);
        let praise = match (self, analysis.kind) {
            (Self::StillLife, PatternKind::StillLife) => "It will never change.".to_owned(),
            (Self::Oscillator, PatternKind::Oscillator) => {
                format!("It is back every {period} generations. Play it.")
            }
            (Self::Glider, PatternKind::Spaceship) if period == 4 && is_diagonal => {
                "It moves one cell diagonally in four generations. Play it.".to_owned()
            }
            (Self::StopGun, kind) if !matches!(kind, PatternKind::Grows | PatternKind::Unknown) => {
                "It will stop firing. Play it, to see how.".to_owned()
            }
            _ => {
                let text = format!("Not yet: {}.", self.shortfall(&analysis, universe.generation()));
                return Ok(Some(Judgement { is_solved: false, text }));
            }
        };
        Ok(Some(Judgement { is_solved: true, text: format!("Solved! {praise}") }))
    }

    /// What the cells do instead.
    fn shortfall(self, analysis: &Analysis, generation: u128) -> String {
        match analysis.kind {
            PatternKind::Grows if self == Self::StopGun => "it still fires".to_owned(),
            PatternKind::Grows => "this grows for ever".to_owned(),
            PatternKind::Unknown => "this goes on changing for a very long time".to_owned(),
            PatternKind::Dies => "this dies out".to_owned(),
            PatternKind::StillLife => "this never changes".to_owned(),
            PatternKind::Oscillator => "this repeats in one place".to_owned(),
            PatternKind::Spaceship if self == Self::Glider => "this is another spaceship".to_owned(),
            PatternKind::Spaceship => "this flies away".to_owned(),
            PatternKind::Settles => {
                let wait = analysis.settled_at.unwrap_or(generation).saturating_sub(generation);
                match wait {
                    0 => "its parts go different ways".to_owned(),
                    _ => format!("this turns into something else, in {}", pluralise(wait, "generation")),
                }
            }
        }
    }
}
