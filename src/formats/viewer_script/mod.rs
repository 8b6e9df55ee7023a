//! LifeViewer's scripts: commands between `[[` and `]]` in a pattern's comments, for labels, the camera and the pace.

mod annotation;
mod edit;
mod parse;
#[cfg(test)]
mod tests;
mod timeline;
mod words;

use annotation::AnnotationStyle;
pub use annotation::{Annotation, AnnotationKind};
pub(super) use edit::comments_for_file;
pub use edit::{add_label, remove_label, set_label_text};
use timeline::ScriptCamera;
pub use timeline::ScriptTimeline;
pub(super) use words::ScriptLines;

use crate::life::{Metadata, ScriptOrigin};

/// What a script asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewerScript {
    /// What its places and times count from.
    pub origin: ScriptOrigin,
    /// Labels, arrows and polygons.
    pub annotations: Vec<Annotation>,
    /// The camera and the pace.
    pub timeline: ScriptTimeline,
    /// It runs as soon as it is opened.
    pub starts_playing: bool,
    /// The camera keeps all the cells in view.
    pub keeps_fitting: bool,
    /// The generations that are run before anything is shown.
    pub start_from: u128,
    /// The commands in it that would change the cells.
    cell_commands: Vec<&'static str>,
    /// It turns the view.
    has_angle: bool,
}

impl ViewerScript {
    /// The script in a pattern's comments, if there is one.
    pub fn from_metadata(metadata: &Metadata) -> Option<Self> {
        let words = words::split(&metadata.comments);
        (!words.is_empty()).then(|| parse::parse(&words, metadata.script_origin).script)
    }

    /// What the user should know if the cells are run.
    pub fn cell_warning(&self) -> Option<String> {
        (!self.cell_commands.is_empty()).then(|| {
            format!(
                "the LifeViewer script changes cells with {}, which Vivarium does not do: the pattern may run differently",
                self.cell_commands.join(" and ")
            )
        })
    }

    /// What the user should know if the script's camera is followed.
    pub fn view_warning(&self) -> Option<String> {
        self.has_angle.then(|| {
            "the LifeViewer script turns the view with ANGLE, and Vivarium shows it upright".to_owned()
        })
    }

    /// The script's time at a generation of the universe.
    pub fn elapsed(&self, generation: u128) -> f64 {
        generation.saturating_sub(self.origin.generation) as f64
    }
}
