//! How a rule's states are shown.

use super::Icons;

/// The colours, names and icons of a rule's states. Any of them may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateStyle {
    /// By state. The colour of state 0 is the background that the others were chosen for.
    pub colours: Vec<Option<[u8; 3]>>,
    /// By state.
    pub names: Vec<Option<String>>,
    /// The pictures that cells are drawn as, where they are large enough.
    pub icons: Option<Icons>,
}

impl StateStyle {
    /// A style that leaves the background to the theme. `states` has a colour, as 0xRRGGBB, and a name from state 1 on.
    pub(super) fn from_list<N: Into<String>>(
        empty: &str,
        states: impl IntoIterator<Item = (u32, N)>,
    ) -> Self {
        let mut style = Self { colours: vec![None], names: vec![Some(empty.to_owned())], icons: None };
        for (colour, name) in states {
            let [_, red, green, blue] = colour.to_be_bytes();
            style.colours.push(Some([red, green, blue]));
            style.names.push(Some(name.into()));
        }
        style
    }

    /// A state's colour.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        *self.colours.get(usize::from(state))?
    }

    /// A state's name.
    pub fn name(&self, state: u8) -> Option<&str> {
        self.names.get(usize::from(state))?.as_deref()
    }

    /// This style, with whichever of the three it lacks altogether taken from another.
    pub fn or(self, other: &Self) -> Self {
        Self {
            colours: if self.colours.is_empty() { other.colours.clone() } else { self.colours },
            names: if self.names.is_empty() { other.names.clone() } else { self.names },
            icons: self.icons.or_else(|| other.icons.clone()),
        }
    }
}
