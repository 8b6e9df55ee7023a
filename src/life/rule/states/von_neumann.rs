//! John von Neumann's 29 states, and the variants by Renato Nobili and Tim Hutton.
//!
//! State 0 is empty, 1 to 8 are sensitised, 9 to 24 are arrows and the rest are confluent. Directions are
//! east, north, west and south, from 0.

use super::cells::{Cells3x3, E, N, OWN, S, W};
use super::icons::turned;
use super::{Icons, StateStyle};

const DIRECTIONS: [&str; 4] = ["east", "north", "west", "south"];
const CONFLUENT: u8 = 25;
/// Confluent cells through which a signal crosses along one axis, or along both.
const CROSSING_ACROSS: u8 = 29;
const CROSSING_DOWN: u8 = 30;
const CROSSING_BOTH: u8 = 31;

/// What states 0 to 8 become without a hit, and with one.
const CONSTRUCTION: [[u8; 2]; 9] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VonNeumann {
    Original,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ordinary,
    Special,
}

#[derive(Clone, Copy)]
struct Arrow {
    kind: Kind,
    direction: u8,
    is_excited: bool,
}

impl Arrow {
    fn from_state(state: u8) -> Option<Self> {
        let index = state.checked_sub(9).filter(|&index| index < 16)?;
        let kind = if index < 8 { Kind::Ordinary } else { Kind::Special };
        Some(Self { kind, direction: index % 4, is_excited: index % 8 >= 4 })
    }

    fn state(self) -> u8 {
        9 + 8 * u8::from(self.kind == Kind::Special) + 4 * u8::from(self.is_excited) + self.direction % 4
    }
}

/// The states of the four neighbours, by direction.
#[derive(Clone, Copy)]
struct Sides([u8; 4]);

impl Sides {
    fn state(self, side: u8) -> u8 {
        self.0[usize::from(side)]
    }

    /// The arrow on a side, if it points at the cell.
    fn incoming(self, side: u8) -> Option<Arrow> {
        Arrow::from_state(self.state(side)).filter(|arrow| arrow.direction == (side + 2) % 4)
    }

    fn all_incoming(self) -> impl Iterator<Item = Arrow> {
        (0..4).filter_map(move |side| self.incoming(side))
    }

    /// Whether a side has an arrow that points elsewhere.
    fn is_outgoing(self, side: u8) -> bool {
        Arrow::from_state(self.state(side)).is_some() && self.incoming(side).is_none()
    }

    fn hits_from(self, side: u8, kind: Kind) -> bool {
        self.incoming(side).is_some_and(|arrow| arrow.kind == kind && arrow.is_excited)
    }

    fn has_hit(self, kind: Kind) -> bool {
        (0..4).any(|side| self.hits_from(side, kind))
    }

    fn feeds(self, arrow: Arrow) -> bool {
        (0..4).filter(|&side| side != arrow.direction).any(|side| match self.state(side) {
            27 | 28 | CROSSING_BOTH => true,
            CROSSING_ACROSS => side % 2 == 0,
            CROSSING_DOWN => side % 2 == 1,
            _ => self.hits_from(side, arrow.kind),
        })
    }

    /// Whether ordinary arrows point at the cell, and all of them are excited.
    fn has_input(self) -> bool {
        self.has_hit(Kind::Ordinary)
            && self.all_incoming().all(|arrow| arrow.kind == Kind::Special || arrow.is_excited)
    }

    fn crossing(self) -> u8 {
        let is_hit =
            |axis: u8| self.hits_from(axis, Kind::Ordinary) || self.hits_from(axis + 2, Kind::Ordinary);
        match (is_hit(0), is_hit(1)) {
            (true, true) => CROSSING_BOTH,
            (true, false) => CROSSING_ACROSS,
            (false, true) => CROSSING_DOWN,
            (false, false) => CONFLUENT,
        }
    }
}

impl VonNeumann {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "jvn29" | "jvn-29" => Some(Self::Original),
            "nobili32" | "jvn-32" => Some(Self::Nobili),
            "hutton32" | "modjvn-32" => Some(Self::Hutton),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Original => "JvN29",
            Self::Nobili => "Nobili32",
            Self::Hutton => "Hutton32",
        }
    }

    pub(super) fn states(self) -> u16 {
        if self == Self::Original { 29 } else { 32 }
    }

    pub(super) fn next(self, cells: Cells3x3) -> u8 {
        let own = cells[OWN];
        let sides = Sides([E, N, W, S].map(|at| cells[at]));
        match Arrow::from_state(own) {
            Some(arrow) if self == Self::Hutton => next_arrow_after_hutton(arrow, sides),
            Some(arrow) => next_arrow(arrow, sides),
            None if own >= CONFLUENT => self.next_confluent(own, sides),
            None if self == Self::Hutton => construct_after_hutton(own, sides),
            None => {
                let is_hit = sides.all_incoming().any(|arrow| arrow.is_excited);
                CONSTRUCTION[usize::from(own)][usize::from(is_hit)]
            }
        }
    }

    fn next_confluent(self, own: u8, sides: Sides) -> u8 {
        let outgoing = (0..4).filter(|&side| sides.is_outgoing(side)).count();
        let passes_from = |side: u8| {
            sides.incoming(side).is_some_and(|arrow| arrow.kind == Kind::Ordinary)
                && sides.is_outgoing((side + 2) % 4)
        };
        let crosses = match self {
            Self::Original => false,
            Self::Nobili => (0..2).all(|axis| passes_from(axis) || passes_from(axis + 2)),
            Self::Hutton => {
                own >= CROSSING_ACROSS
                    || own == CONFLUENT && outgoing == 2 && sides.all_incoming().count() == 2
            }
        };
        let own = if own >= CROSSING_ACROSS { CONFLUENT } else { own };
        if sides.has_hit(Kind::Special) {
            0
        } else if crosses {
            sides.crossing()
        } else if self == Self::Nobili && !sides.has_input() && outgoing == 0 {
            own
        } else {
            CONFLUENT + 2 * u8::from(matches!(own, 26 | 28)) + u8::from(sides.has_input())
        }
    }

    pub(super) fn style(self) -> StateStyle {
        let sensitised = (1..=8).map(|stage| (0xFF4D4D + 0x001400 * stage, format!("Sensitised {stage}")));
        let arrows = (9..CONFLUENT).filter_map(Arrow::from_state).map(|arrow| {
            let (colour, kind) = match (arrow.kind, arrow.is_excited) {
                (Kind::Ordinary, false) => (0x4F63D9, "Ordinary"),
                (Kind::Ordinary, true) => (0x5CFFA8, "Excited ordinary"),
                (Kind::Special, false) => (0xC9455A, "Special"),
                (Kind::Special, true) => (0xFF9EF0, "Excited special"),
            };
            (colour, format!("{kind}, {}", DIRECTIONS[usize::from(arrow.direction)]))
        });
        let confluent = [
            (0xB87A2E, "Confluent"),
            (0xFFC94D, "Confluent, excited next"),
            (0xFFE98A, "Confluent, excited now"),
            (0xFFFFFF, "Confluent, excited now and next"),
            (0x8AE8FF, "Crossing, excited across"),
            (0x8AC2FF, "Crossing, excited down"),
            (0xD6F5FF, "Crossing, excited both ways"),
        ];
        let states =
            sensitised.chain(arrows).chain(confluent.map(|(colour, name)| (colour, name.to_owned())));
        let icons =
            Icons::from_shapes(self.states(), |state, point @ [x, y]| match Arrow::from_state(state) {
                Some(arrow) => {
                    let [along, aside] = turned(point, arrow.direction);
                    if along < 0.05 { aside.abs() < 0.24 } else { aside.abs() < 0.85 * (1.0 - along) }
                }
                None if state >= CONFLUENT => x.abs() + y.abs() < 1.0,
                None => x.hypot(y) < 0.7,
            });
        StateStyle {
            icons: Some(icons),
            ..StateStyle::from_list("Empty", states.take(usize::from(self.states()) - 1))
        }
    }
}

fn next_arrow(arrow: Arrow, sides: Sides) -> u8 {
    let other_kind = if arrow.kind == Kind::Ordinary { Kind::Special } else { Kind::Ordinary };
    if sides.has_hit(other_kind) { 0 } else { Arrow { is_excited: sides.feeds(arrow), ..arrow }.state() }
}

/// Hutton's arrows also heed what lies in front, so that a construction arm can turn and draw back by itself.
fn next_arrow_after_hutton(arrow: Arrow, sides: Sides) -> u8 {
    let front = sides.state(arrow.direction);
    let is_fed = sides.feeds(arrow);
    let changed = |kind, is_excited| Arrow { kind, is_excited, ..arrow }.state();
    let is_pointed_at = sides.all_incoming().any(|other| other.kind == Kind::Ordinary);
    match (arrow.kind, arrow.is_excited, front) {
        (Kind::Ordinary, ..) if sides.has_hit(Kind::Special) => 0,
        (Kind::Ordinary, _, 8 | 17..=20) | (Kind::Ordinary, true, 4) | (Kind::Ordinary, false, 5)
            if is_fed =>
        {
            0
        }
        (Kind::Ordinary, true, 7) => is_fed.into(),
        (Kind::Ordinary, true, 0..=3) if !is_fed => changed(Kind::Special, true),
        (Kind::Special, true, 1..=4) if is_pointed_at => {
            changed(if sides.has_hit(Kind::Ordinary) { Kind::Ordinary } else { Kind::Special }, true)
        }
        (Kind::Special, true, 5..=8) if is_pointed_at && !sides.has_hit(Kind::Ordinary) => {
            changed(Kind::Ordinary, false)
        }
        (Kind::Special, true, 0) => changed(Kind::Special, sides.has_hit(Kind::Special)),
        _ => next_arrow(arrow, sides),
    }
}

/// What is built points in a direction that is counted from that of the arm that builds it.
fn construct_after_hutton(own: u8, sides: Sides) -> u8 {
    let is_hit = sides.has_hit(Kind::Ordinary);
    let builder =
        [2, 3, 0, 1].into_iter().find_map(|side| sides.incoming(side).filter(|arrow| arrow.is_excited));
    let Some(builder) = builder else { return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(own)] };
    let built =
        |kind, turn: u8| Arrow { kind, direction: builder.direction + turn, is_excited: false }.state();
    match (own, is_hit) {
        (0 | 8, false) => built(Kind::Ordinary, 0),
        (4, true) => built(Kind::Ordinary, 2),
        (5, false) => built(Kind::Ordinary, 3),
        (5, true) if builder.kind == Kind::Special => CONFLUENT + builder.direction,
        (5, true) => built(Kind::Special, 0),
        (6, false) => built(Kind::Special, 1),
        (6, true) => built(Kind::Special, 2),
        (7, false) => built(Kind::Special, 3),
        (8, true) => built(Kind::Ordinary, 1),
        _ => CONSTRUCTION[usize::from(own)][usize::from(is_hit)],
    }
}
