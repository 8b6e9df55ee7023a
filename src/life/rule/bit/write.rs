//! Writes a rule as Golly does, so that Golly reads it.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::BitRule;
use crate::life::rule::Neighbourhood;
use crate::life::rule::neighbourhood::{ALL, CENTRE, NeighbourMask};

/// The cases of a `MAP` rule, in the order of its bits.
pub(super) fn map_masks(neighbourhood: Neighbourhood) -> impl Iterator<Item = NeighbourMask> {
    (0..=ALL).filter(move |cells| cells & !(neighbourhood.mask() | CENTRE) == 0)
}

impl BitRule {
    /// The digits and letters for birth or for survival, if those can say it.
    fn conditions(self, alive: bool) -> Option<String> {
        let condition = |count: u32| match self.outcome_for_count(alive, count) {
            Some(lives) => Some(if lives { count.to_string() } else { String::new() }),
            None if self.neighbourhood == Neighbourhood::VonNeumann => None,
            None => {
                let with = |lives: bool| -> String {
                    let cases = Vec::from_iter(
                        self.masks_with_count(alive, count).filter(|&cells| self.lives(cells) == lives),
                    );
                    self.neighbourhood
                        .letters(count)
                        .matches(|c| cases.iter().any(|&cells| self.neighbourhood.letter(cells) == c))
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

    /// The rule as births and survivals, if those can say it.
    pub fn to_conditions(self) -> Option<String> {
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        };
        let birth = self.conditions(false)?;
        let survival = self.conditions(true)?;
        Some(match self.states {
            2 => format!("B{birth}/S{survival}{suffix}"),
            states => format!("{survival}/{birth}/{states}{suffix}"),
        })
    }

    fn to_map(self) -> String {
        let cases = Vec::from_iter(map_masks(self.neighbourhood));
        let byte = |cases: &[NeighbourMask]| {
            cases.iter().fold(0, |byte, &cells| byte << 1 | u8::from(self.lives(cells)))
        };
        let code = STANDARD_NO_PAD.encode(Vec::from_iter(cases.chunks(8).map(byte)));
        if self.states == 2 { format!("MAP{code}") } else { format!("MAP{code}/{}", self.states) }
    }

    /// The spelling that Golly also takes before a suffix such as `History`. It has no letters for hexagons.
    pub(in crate::life::rule) fn to_base_notation(self) -> String {
        let golly_reads = |text: &String| !text.ends_with('H') || !text.contains(['o', 'm', 'p']);
        self.to_conditions().filter(golly_reads).unwrap_or_else(|| self.to_map())
    }
}

impl fmt::Display for BitRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.wolfram_number() {
            Some(number @ 1..) => write!(f, "W{number}"),
            _ => f.write_str(&self.to_base_notation()),
        }
    }
}
