//! Writes a rule as Golly does, so that Golly reads it.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{ALL, CENTRE, NeighbourMask, Neighbourhood, Rule, hensel};

/// The cases of a `MAP` rule, in the order of its bits.
pub(super) fn map_masks(neighbourhood: Neighbourhood) -> impl Iterator<Item = NeighbourMask> {
    (0..=ALL).filter(move |cells| cells & !(neighbourhood.mask() | CENTRE) == 0)
}

impl Rule {
    /// The digits and letters for birth or for survival, if those can say it.
    fn conditions(self, alive: bool) -> Option<String> {
        let condition = |count: u32| match self.outcome_for_count(alive, count) {
            Some(lives) => Some(if lives { count.to_string() } else { String::new() }),
            None if self.neighbourhood != Neighbourhood::Moore => None,
            None => {
                let with = |lives: bool| -> String {
                    let cases = Vec::from_iter(
                        self.masks_with_count(alive, count).filter(|&cells| self.lives(cells) == lives),
                    );
                    hensel::letters(count)
                        .matches(|c| cases.iter().any(|&cells| hensel::letter(cells) == c))
                        .collect()
                };
                let living = with(true);
                let dying = with(false);
                let is_isotropic = !living.contains(|letter| dying.contains(letter));
                let shorter = if dying.len() + 1 < living.len() { format!("-{dying}") } else { living };
                is_isotropic.then(|| format!("{count}{shorter}"))
            }
        };
        (0..=self.neighbourhood.neighbour_count()).map(condition).collect()
    }

    fn map_base64(self) -> String {
        let cases = Vec::from_iter(map_masks(self.neighbourhood));
        let byte = |cases: &[NeighbourMask]| {
            cases.iter().fold(0, |byte, &cells| byte << 1 | u8::from(self.lives(cells)))
        };
        STANDARD_NO_PAD.encode(Vec::from_iter(cases.chunks(8).map(byte)))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        };
        match (self.conditions(false).zip(self.conditions(true)), self.states) {
            (Some((birth, survival)), 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            (Some((birth, survival)), states) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            (None, 2) => write!(f, "MAP{}", self.map_base64()),
            (None, states) => write!(f, "MAP{}/{states}", self.map_base64()),
        }
    }
}
