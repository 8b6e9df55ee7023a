//! A frame of a moving picture, on its way to the thread that runs the cells.

use super::document::{History, SceneIdentity};
use crate::life::EngineError;
use crate::seed::{Overlay, Tint};

pub(super) struct NextOverlay {
    /// The scene that it is meant for.
    pub scene: SceneIdentity,
    pub overlay: Overlay,
    pub tint: Tint,
    /// It starts its trails only once, so it must not be replaced before that.
    pub is_applied: bool,
}

impl NextOverlay {
    /// Does nothing if the cells have been replaced or edited since the frame was asked for.
    pub fn apply(&mut self, history: &mut History) -> Result<(), EngineError> {
        let document = history.document();
        if self.scene != document.identity || document.feed().is_none() {
            return Ok(());
        }
        self.is_applied = true;
        history.overwrite(|universe, document| {
            document.frame_tint = Some(self.tint.clone());
            self.overlay.apply(universe)
        })
    }
}
