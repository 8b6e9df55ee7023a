//! The folders in which this machine keeps its user's files.

use std::path::{Path, PathBuf};

use super::entries;

/// Where the autosave, the settings and the user's own rules are.
pub fn data_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("vivarium"))
}

/// The folders of rules that an installed Golly has: its user's own, then those that came with it.
pub fn golly_rule_folders() -> Vec<PathBuf> {
    let own =
        [dirs::home_dir().map(|home| home.join(".golly")), dirs::data_dir().map(|data| data.join("Golly"))];
    // Golly's folder usually has its version in its name.
    let programs = ["/usr/local/share", "/usr/share", "/Applications"].map(PathBuf::from);
    let programs = programs.into_iter().chain(std::env::var_os("ProgramFiles").map(PathBuf::from));
    let is_golly = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("golly"))
    };
    let installed = programs.flat_map(|folder| entries(&folder)).filter(is_golly);
    own.into_iter()
        .flatten()
        .chain(installed)
        .map(|folder| folder.join("Rules"))
        .filter(|rules| rules.is_dir())
        .collect()
}

/// A folder as a message names it.
pub fn describe_folder(folder: &Path) -> Option<String> {
    Some(if folder == Path::new(".") {
        "the current folder".to_owned()
    } else {
        folder.display().to_string()
    })
}
