//! The families of rules, as people know them.

use super::{Rule, Tiling, Transition};

/// A kind of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "their descriptions say it")]
pub enum RuleFamily {
    LifeLike,
    Generations,
    NonTotalistic,
    Hexagonal,
    LargerThanLife,
    Triangular,
    History,
    WireWorld,
    Turmite,
    Margolus,
    VonNeumann,
    OneDimensional,
    File,
}

impl RuleFamily {
    /// The family of a rule.
    pub fn of(rule: &Rule) -> Self {
        match (rule, rule.tiling()) {
            (Rule::States(rule), _) => match rule.transition() {
                Transition::Table(_) | Transition::Tree(_) => Self::File,
                Transition::Markers(_) => Self::History,
                Transition::VonNeumann(_) => Self::VonNeumann,
                Transition::Turmite(_) => Self::Turmite,
                Transition::Margolus(_) => Self::Margolus,
                Transition::WireWorld => Self::WireWorld,
            },
            (_, Tiling::Hexagonal) => Self::Hexagonal,
            (_, Tiling::Triangular) => Self::Triangular,
            (Rule::Range(_), _) => Self::LargerThanLife,
            (Rule::Bits(rule), _) if rule.states() > 2 => Self::Generations,
            (Rule::Bits(rule), _) if rule.wolfram_number().is_some_and(|number| number > 0) => {
                Self::OneDimensional
            }
            (Rule::Bits(rule), _) => {
                let counts = 0..=rule.neighbourhood().neighbour_count();
                let mut outcomes =
                    counts.flat_map(|count| [false, true].map(|alive| rule.outcome_for_count(alive, count)));
                if outcomes.all(|outcome| outcome.is_some()) { Self::LifeLike } else { Self::NonTotalistic }
            }
        }
    }

    /// What it is called, and a line on what its rules are.
    pub fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            Self::LifeLike => ("Life-like", "Birth and survival go by the number of live neighbours"),
            Self::Generations => ("Generations", "Cells fade through dying states, and leave trails"),
            Self::NonTotalistic => ("Isotropic", "The shape that the neighbours make counts too"),
            Self::Hexagonal => ("Hexagonal", "Cells are hexagons"),
            Self::LargerThanLife => {
                ("Larger", "Larger than Life: a cell counts many neighbours, and shapes look soft")
            }
            Self::Triangular => ("Triangular", "Cells are triangles"),
            Self::History => ("History", "Life with marks: where cells have lived, walls and labels"),
            Self::WireWorld => ("WireWorld", "Electrons run along wires, and make logic"),
            Self::Turmite => ("Turmites", "An ant paints the cell that it stands on, turns and steps"),
            Self::Margolus => ("Margolus", "Blocks of four cells change together, and nothing is ever lost"),
            Self::VonNeumann => {
                ("Von Neumann", "The first cellular automaton, whose machines build machines")
            }
            Self::OneDimensional => ("Wolfram", "Each row follows from the one above, so time runs down"),
            Self::File => ("From files", "The .rule files in your own folder and in Golly's"),
        }
    }
}
