//! Rules in which each state has a meaning of its own.

mod cache;
pub mod cells;
mod direct;
mod icons;
mod margolus;
mod markers;
mod style;
mod table;
mod tree;
mod turmite;
mod von_neumann;
mod wireworld;

use std::fmt;
use std::sync::OnceLock;

pub use cache::CachedTransition;
use cache::TransitionCache;
use cells::Cells3x3;
use direct::DirectTable;
pub use icons::{Icon, Icons};
use margolus::Margolus;
pub use markers::{MarkerFamily, Markers};
pub use style::StateStyle;
pub use table::{StateSet, TransitionTable};
pub use tree::DecisionTree;
use turmite::Turmite;
use von_neumann::VonNeumann;

use super::{BitRule, Neighbourhood, RuleError};
use crate::names;

/// A function of the states of nine cells, with a name and a look. Empty space stays empty.
pub struct StateRule {
    name: String,
    transition: Transition,
    /// A built-in rule's is made when it is first shown.
    style: OnceLock<StateStyle>,
    /// The `.rule` file that it was read from, or restyled by.
    file_text: Option<String>,
    cache: OnceLock<TransitionCache>,
    direct_table: OnceLock<Option<DirectTable>>,
}

/// How the next state is found.
#[derive(Clone)]
#[allow(missing_docs, reason = "each type says it")]
pub enum Transition {
    Table(TransitionTable),
    Tree(DecisionTree),
    Markers(Markers),
    VonNeumann(VonNeumann),
    Turmite(Turmite),
    Margolus(Margolus),
    WireWorld,
}

impl Transition {
    /// The number of states, the dead one included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Table(table) => table.states(),
            Self::Tree(tree) => tree.states(),
            Self::Markers(markers) => markers.family.states(),
            Self::VonNeumann(variant) => variant.states(),
            Self::Turmite(turmite) => turmite.states(),
            Self::Margolus(_) => Margolus::STATES,
            Self::WireWorld => wireworld::STATES,
        }
    }

    fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Table(table) => table.neighbourhood(),
            Self::Tree(tree) => tree.neighbourhood(),
            Self::Markers(markers) => markers.base.neighbourhood(),
            Self::VonNeumann(_) | Self::Turmite(_) => Neighbourhood::VonNeumann,
            Self::Margolus(_) | Self::WireWorld => Neighbourhood::Moore,
        }
    }

    fn style(&self) -> StateStyle {
        match self {
            Self::Table(_) | Self::Tree(_) => StateStyle::default(),
            Self::Markers(markers) => markers.family.style(),
            Self::VonNeumann(variant) => variant.style(),
            Self::Turmite(turmite) => turmite.style(),
            Self::Margolus(_) => Margolus::style(),
            Self::WireWorld => wireworld::style(),
        }
    }

    /// The next state of the cell in the middle.
    pub fn next(&self, cells: Cells3x3) -> u8 {
        match self {
            Self::Table(table) => table.next(cells),
            Self::Tree(tree) => tree.next(cells),
            Self::Markers(markers) => markers.next(cells),
            Self::VonNeumann(variant) => variant.next(cells),
            Self::Turmite(turmite) => turmite.next(cells),
            Self::Margolus(margolus) => margolus.next(cells),
            Self::WireWorld => wireworld::next(cells),
        }
    }
}

impl StateRule {
    fn new(name: String, transition: Transition) -> Self {
        Self {
            name,
            transition,
            style: OnceLock::new(),
            file_text: None,
            cache: OnceLock::new(),
            direct_table: OnceLock::new(),
        }
    }

    /// The rule of a `.rule` file, whose text is kept.
    pub fn from_file(name: String, transition: Transition, style: StateStyle, text: String) -> Self {
        Self { style: style.into(), file_text: Some(text), ..Self::new(name, transition) }
    }

    /// JvN29, Nobili32 or Hutton32.
    pub(super) fn von_neumann(name: &str) -> Option<Self> {
        let variant = VonNeumann::from_name(name)?;
        Some(Self::new(variant.name().to_owned(), Transition::VonNeumann(variant)))
    }

    /// A rule whose name ends in `History`, `Super` or `Investigator`.
    pub(super) fn with_markers(name: &str, parse_base: impl Fn(&str) -> Option<BitRule>) -> Option<Self> {
        let (base, family) = MarkerFamily::split_name(name)?;
        Markers::new(family, parse_base(base)?).map(Self::from)
    }

    /// One of the rules that Golly needs a file for, if a name is meant as that.
    pub(super) fn built_in(name: &str) -> Option<Result<Self, RuleError>> {
        if names::is_same(name, wireworld::NAME) {
            return Some(Ok(Self::new(wireworld::NAME.to_owned(), Transition::WireWorld)));
        } else if let Some((name, margolus)) = Margolus::from_name(name) {
            return Some(Ok(Self::new(name.to_owned(), Transition::Margolus(margolus))));
        }
        Some(Turmite::from_name(name)?.map(|(name, turmite)| Self::new(name, Transition::Turmite(turmite))))
    }

    /// Its name in files.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of states, the dead one included.
    pub fn states(&self) -> u16 {
        self.transition.states()
    }

    /// The cells that count.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.transition.neighbourhood()
    }

    /// The plain function, which remembers nothing.
    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    /// The function for engines.
    pub(in crate::life) fn cached(&self) -> CachedTransition<'_> {
        self.cache.get_or_init(|| TransitionCache::new(self.neighbourhood())).of(&self.transition)
    }

    /// Fills `next` with the next states of a long row. The three rows begin one cell before it, and go on for at least
    /// 33 bytes after it.
    #[inline(always)]
    pub(in crate::life) fn step_long_row(&self, rows: [&[u8]; 3], next: &mut [u8]) {
        match self.direct_table.get_or_init(|| DirectTable::new(self.states(), self.neighbourhood())) {
            Some(table) => table.step_row(&self.transition, rows, next),
            None => self.cached().step_row(rows, next),
        }
    }

    /// The states' colours, names and icons.
    pub fn style(&self) -> &StateStyle {
        self.style.get_or_init(|| self.transition.style())
    }

    pub(super) fn file_text(&self) -> Option<&str> {
        self.file_text.as_deref()
    }

    pub(super) fn markers(&self) -> Option<&Markers> {
        if let Transition::Markers(markers) = &self.transition { Some(markers) } else { None }
    }
}

impl From<Markers> for StateRule {
    fn from(markers: Markers) -> Self {
        Self::new(markers.name(), Transition::Markers(markers))
    }
}

/// All else follows from the name and the file.
impl PartialEq for StateRule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.file_text == other.file_text
    }
}

impl Eq for StateRule {}

impl fmt::Debug for StateRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
