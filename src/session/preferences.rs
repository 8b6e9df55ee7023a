//! The user's own choices, which no document changes, and `settings.json`, which keeps them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::speed::Speed;
use crate::paint::{CellShape, Glow, THEMES, Theme, parse_colour, to_hex};
use crate::seed::Density;

const VERSION: u64 = 1;
const MAX_RECENT_FILES: usize = 8;
/// The sizes that the interface comes in.
pub const INTERFACE_SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    pub theme: Theme,
    pub glow: Glow,
    pub speed: Speed,
    /// Cells take the colours of the picture that they came from.
    pub picture_colours: bool,
    pub grid_lines: bool,
    /// No ages, trails or eased camera moves.
    pub reduce_motion: bool,
    pub light_interface: bool,
    /// One of [`INTERFACE_SCALES`].
    pub interface_scale: f32,
    /// In points.
    pub window_size: [u32; 2],
    /// The density that was last chosen for a soup.
    pub density: Density,
    pub spray_density: Density,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    pub tour_offered: bool,
    /// The address of the page that opens links, or nothing.
    pub link_base: String,
    /// Files are chosen in the system's dialog, not in the window.
    pub system_file_dialogs: bool,
}

/// Why a settings file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("they are from a later version of Vivarium")]
    LaterVersion,
    #[error("it has no version")]
    NoVersion,
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
}

/// Keys that are missing take their defaults, so adding one needs no new version.
#[derive(Serialize, Deserialize)]
#[serde(default)]
struct SettingsFile {
    version: u64,
    /// A theme's name, or `custom` for the live and the dead one of `colours`.
    theme: String,
    colours: [String; 2],
    round_cells: bool,
    /// In percent.
    glow: u16,
    speed: f64,
    picture_colours: bool,
    grid_lines: bool,
    reduce_motion: bool,
    light_interface: bool,
    interface_scale: f32,
    window: [u32; 2],
    density: f64,
    spray_density: f64,
    recent: Vec<PathBuf>,
    tour_offered: bool,
    link_base: String,
    system_file_dialogs: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: THEMES[0],
            glow: Glow::OFF,
            speed: Speed::default(),
            picture_colours: false,
            grid_lines: true,
            reduce_motion: false,
            light_interface: false,
            interface_scale: 1.0,
            window_size: [1280, 720],
            density: Density::default(),
            spray_density: Density::from_fraction(0.3),
            recent: Vec::new(),
            tour_offered: false,
            link_base: String::new(),
            // Linux has no dialog without a portal or zenity, and reports that just as it does Cancel.
            system_file_dialogs: !cfg!(target_os = "linux"),
        }
    }
}

impl Preferences {
    pub const FILE_NAME: &str = "settings.json";

    pub fn from_json(file: &[u8]) -> Result<Self, SettingsError> {
        // An editor may have added a byte-order mark.
        let file = file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file);
        let value: serde_json::Value = serde_json::from_slice(file)?;
        match value["version"].as_u64() {
            Some(..=VERSION) => Ok(serde_json::from_value::<SettingsFile>(value)?.into()),
            Some(_) => Err(SettingsError::LaterVersion),
            None => Err(SettingsError::NoVersion),
        }
    }

    pub(super) fn json_has_speed(file: &[u8]) -> bool {
        serde_json::from_slice::<serde_json::Value>(file).is_ok_and(|value| value["speed"].is_number())
    }

    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec_pretty(&SettingsFile::from(self.clone()))
    }

    /// Puts a file first among the recent ones, unless its path is not Unicode, which JSON cannot hold.
    pub fn add_recent(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if path.to_str().is_some() {
            self.recent.retain(|known| *known != path);
            self.recent.insert(0, path);
            self.recent.truncate(MAX_RECENT_FILES);
        }
    }
}

impl Default for SettingsFile {
    fn default() -> Self {
        Preferences::default().into()
    }
}

impl SettingsFile {
    fn custom_theme(&self) -> Option<Theme> {
        let [live, dead] = &self.colours;
        Some(Theme::flat(parse_colour(live).ok()?, parse_colour(dead).ok()?))
    }
}

impl From<Preferences> for SettingsFile {
    fn from(preferences: Preferences) -> Self {
        let theme = preferences.theme;
        Self {
            version: VERSION,
            theme: theme.name.to_owned(),
            colours: [theme.live_colour(), theme.dead].map(to_hex),
            round_cells: theme.shape == CellShape::Round,
            glow: preferences.glow.percent(),
            speed: preferences.speed.per_second(),
            picture_colours: preferences.picture_colours,
            grid_lines: preferences.grid_lines,
            reduce_motion: preferences.reduce_motion,
            light_interface: preferences.light_interface,
            interface_scale: preferences.interface_scale,
            window: preferences.window_size,
            density: preferences.density.fraction(),
            spray_density: preferences.spray_density.fraction(),
            recent: preferences.recent,
            tour_offered: preferences.tour_offered,
            link_base: preferences.link_base,
            system_file_dialogs: preferences.system_file_dialogs,
        }
    }
}

impl From<SettingsFile> for Preferences {
    fn from(file: SettingsFile) -> Self {
        let theme = Theme::find(&file.theme).copied().or_else(|| file.custom_theme()).unwrap_or(THEMES[0]);
        let distance = |scale: &f32| (scale - file.interface_scale).abs();
        let nearest_scale = INTERFACE_SCALES.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Self {
            theme: theme.with_shape(if file.round_cells { CellShape::Round } else { CellShape::Square }),
            glow: Glow::from_percent(file.glow),
            speed: Speed::nearest(file.speed),
            picture_colours: file.picture_colours,
            grid_lines: file.grid_lines,
            reduce_motion: file.reduce_motion,
            light_interface: file.light_interface,
            interface_scale: nearest_scale.unwrap_or(1.0),
            window_size: file.window,
            density: Density::from_fraction(file.density),
            spray_density: Density::from_fraction(file.spray_density),
            recent: file.recent,
            tour_offered: file.tour_offered,
            link_base: file.link_base,
            system_file_dialogs: file.system_file_dialogs,
        }
    }
}
