//! Langton's ant and other turmites, which paint the cell that they stand on, turn and step.
//!
//! With c colours and q moods, the states below c are bare colours, and an ant is c + 4(q x colour + mood) + heading.

use super::cells::{Cells3x3, E, N, OWN, S, W};
use super::icons::turned;
use super::{Icons, StateStyle};
use crate::life::rule::RuleError;
use crate::names;

const LANGTONS_ANT: &str = "Langtons-Ant";
const HEADINGS: [&str; 4] = ["north", "east", "south", "west"];
/// Where an ant comes from that arrives with each heading.
const ORIGINS: [usize; 4] = [S, W, N, E];
const PAINT: [u32; 8] = [0x2DD4BF, 0x6366F1, 0xF59E0B, 0xEC4899, 0x38BDF8, 0x84CC16, 0xA855F7, 0xF97316];

/// What an ant does in one mood on one colour.
#[derive(Clone, Copy)]
struct Move {
    colour: u8,
    /// A bit for each turn, by its quarters clockwise. With several, the ant splits.
    turns: u8,
    mood: u8,
}

#[derive(Clone)]
pub struct Turmite {
    colours: u8,
    moods: u8,
    /// By mood, then by colour.
    moves: Vec<Move>,
}

impl Turmite {
    /// `Langtons-Ant`, `LangtonsAnt_LLRR` or `Turmite_120080`, with the name as Golly spells it.
    pub(super) fn from_name(typed: &str) -> Option<Result<(String, Self), RuleError>> {
        let after = |prefix: &str| {
            let (start, rest) = typed.split_at_checked(prefix.len())?;
            start.eq_ignore_ascii_case(prefix).then_some(rest)
        };
        let (name, turmite) = if names::is_same(typed, LANGTONS_ANT) {
            (LANGTONS_ANT.to_owned(), Self::from_turns("RL"))
        } else if let Some(turns) = after("LangtonsAnt_").map(str::to_ascii_uppercase) {
            (format!("LangtonsAnt_{turns}"), Self::from_turns(&turns))
        } else {
            let digits = after("Turmite_")?.to_ascii_lowercase();
            (format!("Turmite_{digits}"), Self::from_digits(&digits))
        };
        Some(
            turmite
                .map(|turmite| (name, turmite))
                .map_err(|fault| RuleError::Turmite(typed.to_owned(), fault)),
        )
    }

    fn new(colours: usize, moves: Vec<Move>) -> Result<Self, &'static str> {
        if colours + 4 * moves.len() > 256 {
            return Err("it would need more than 256 states");
        }
        Ok(Self { colours: colours as u8, moods: (moves.len() / colours) as u8, moves })
    }

    /// An ant that adds 1 to the colour, and turns by that colour's letter.
    fn from_turns(letters: &str) -> Result<Self, &'static str> {
        let next_move = |(colour, letter): (usize, char)| {
            let quarters = "NRUL".find(letter)?;
            Some(Move { colour: ((colour + 1) % letters.len()) as u8, turns: 1 << quarters, mood: 0 })
        };
        let moves = letters.chars().enumerate().map(next_move).collect::<Option<Vec<_>>>();
        let moves =
            moves.filter(|moves| !moves.is_empty()).ok_or("its turns are the letters L, R, N and U")?;
        Self::new(moves.len(), moves)
    }

    /// The name does not say how many colours and moods there are, so the fewest colours that fit are taken.
    fn from_digits(text: &str) -> Result<Self, &'static str> {
        let digits =
            text.chars().map(|c| c.to_digit(16).map(|digit| digit as u8)).collect::<Option<Vec<_>>>();
        let Some((triples @ [_, ..], [])) = digits.as_deref().map(<[u8]>::as_chunks::<3>) else {
            return Err("it needs three hex digits for each mood and colour");
        };
        let moves = Vec::from_iter(triples.iter().map(|&[colour, turns, mood]| Move { colour, turns, mood }));
        let fits = |&colours: &usize| {
            moves.len().is_multiple_of(colours)
                && moves.iter().all(|step| {
                    usize::from(step.colour) < colours && usize::from(step.mood) < moves.len() / colours
                })
        };
        let colours = (2..=moves.len())
            .chain([1])
            .find(fits)
            .ok_or("it names a colour or a mood that it does not have")?;
        Self::new(colours, moves)
    }

    pub(super) fn states(&self) -> u16 {
        u16::from(self.colours) + 4 * self.moves.len() as u16
    }

    /// The move and the heading of the ant in a state, if there is one.
    fn ant(&self, state: u8) -> Option<(Move, u8)> {
        let index = state.checked_sub(self.colours)?;
        let colour = index / 4 / self.moods;
        let mood = index / 4 % self.moods;
        Some((self.moves[usize::from(mood * self.colours + colour)], index % 4))
    }

    /// Ants that arrive together vanish.
    pub(super) fn next(&self, cells: Cells3x3) -> u8 {
        let colour = self.ant(cells[OWN]).map_or(cells[OWN], |(step, _)| step.colour);
        let mut arrivals = (0..4).zip(ORIGINS).filter_map(|(heading, origin)| {
            let (step, old_heading) = self.ant(cells[origin])?;
            (step.turns >> ((4 + heading - old_heading) % 4) & 1 == 1).then_some((step.mood, heading))
        });
        match (arrivals.next(), arrivals.next()) {
            (Some((mood, heading)), None) => self.colours + 4 * (self.moods * colour + mood) + heading,
            _ => colour,
        }
    }

    pub(super) fn style(&self) -> StateStyle {
        let paint = (1..self.colours)
            .map(|colour| (PAINT[usize::from(colour - 1) % PAINT.len()], format!("Colour {colour}")));
        let ants = (0..4 * self.moves.len()).map(|index| {
            let moods = usize::from(self.moods);
            let mood = if moods > 1 { format!(", mood {}", index / 4 % moods) } else { String::new() };
            (0xFFFFFF, format!("Ant facing {} on colour {}{mood}", HEADINGS[index % 4], index / 4 / moods))
        });
        let icons = Icons::from_shapes(self.states(), |state, point| match self.ant(state) {
            Some((_, heading)) => {
                let [x, y] = turned(point, 4 - heading);
                y > 2.0 * x.abs() - 0.95 && y < 0.45 + 0.6 * x.abs()
            }
            None => point.iter().all(|along| along.abs() < 0.92),
        });
        StateStyle { icons: Some(icons), ..StateStyle::from_list("Colour 0", paint.chain(ants)) }
    }
}
