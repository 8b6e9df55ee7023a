//! The data folder, and the files in it.

mod document_json;
mod earlier_scene;
mod error;
mod folder;
mod history_file;
mod picture_json;
mod scene_file;

pub use earlier_scene::{EarlierScene, given_name};
pub use error::StorageError;
pub use folder::{DataFolder, HistoryUpdate};
pub use history_file::HistoryEncoder;
pub use scene_file::{is_in_use, read_scene};
