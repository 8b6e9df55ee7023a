//! What the window remembers from one start to the next, as `settings.json`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::app::appearance::Appearance;
use crate::paint::{CellShape, THEMES, Theme, parse_colour, to_hex};

const VERSION: u64 = 1;
const MOST_RECENT: usize = 8;

/// Keys that are missing take their defaults, so adding one needs no new version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u64,
    /// A theme's name, or `custom` for the live and the dead one of `colours`.
    theme: String,
    colours: [String; 2],
    round_cells: bool,
    picture_colours: bool,
    grid_lines: bool,
    reduce_motion: bool,
    light_interface: bool,
    interface_scale: f32,
    /// In points.
    pub window: [u32; 2],
    /// The soup's, from 0 to 1.
    pub density: f64,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    pub tour_offered: bool,
    /// The address of the page that opens links, or nothing.
    pub link_base: String,
}

/// Why a settings file cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub enum Unusable {
    Later,
    Damaged(String),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: THEMES[0].name.to_owned(),
            colours: [THEMES[0].live_colour(), THEMES[0].dead].map(to_hex),
            round_cells: true,
            picture_colours: false,
            grid_lines: true,
            reduce_motion: false,
            light_interface: false,
            interface_scale: 1.0,
            window: [1280, 720],
            density: 0.15,
            recent: Vec::new(),
            tour_offered: false,
            link_base: String::new(),
        }
    }
}

impl Settings {
    pub const FILE: &str = "settings.json";

    pub fn parse(file: &[u8]) -> Result<Self, Unusable> {
        let damaged = |cause: serde_json::Error| Unusable::Damaged(cause.to_string());
        // An editor may have added a byte-order mark.
        let value: serde_json::Value =
            serde_json::from_slice(file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file))
                .map_err(damaged)?;
        match value["version"].as_u64() {
            Some(..=VERSION) => serde_json::from_value(value).map_err(damaged),
            Some(_) => Err(Unusable::Later),
            None => Err(Unusable::Damaged("it has no version".to_owned())),
        }
    }

    pub fn look(&self) -> Appearance {
        let custom =
            || Some(Theme::flat(parse_colour(&self.colours[0]).ok()?, parse_colour(&self.colours[1]).ok()?));
        let theme = Theme::find(&self.theme).copied().or_else(custom).unwrap_or(THEMES[0]);
        Appearance {
            theme: theme.with_shape(if self.round_cells { CellShape::Round } else { CellShape::Square }),
            picture_colours: self.picture_colours,
            grid_lines: self.grid_lines,
            reduce_motion: self.reduce_motion,
            light_interface: self.light_interface,
            interface_scale: Appearance::nearest_scale(self.interface_scale),
            full_screen: false,
        }
    }

    pub fn set_look(&mut self, look: &Appearance) {
        (self.theme, self.colours) =
            (look.theme.name.to_owned(), [look.theme.live_colour(), look.theme.dead].map(to_hex));
        (self.round_cells, self.picture_colours) =
            (look.theme.shape == CellShape::Round, look.picture_colours);
        (self.grid_lines, self.reduce_motion) = (look.grid_lines, look.reduce_motion);
        (self.light_interface, self.interface_scale) = (look.light_interface, look.interface_scale);
    }

    /// JSON cannot hold a path that is not Unicode.
    pub fn remember(&mut self, path: PathBuf) {
        if path.to_str().is_some() {
            self.recent.retain(|known| *known != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
