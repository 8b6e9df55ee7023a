//! Changes that come too often to be logged, such as the frames of a video.

use std::sync::Arc;

use super::History;
use crate::life::{Metadata, Universe};

impl<D: Clone> History<D> {
    /// Changes the cells and the document without a step to undo. The past would no longer lead to them, so they
    /// become the scene's start, under a new id, and its steps are dropped. Those of other scenes stay.
    pub fn overwrite<T>(&mut self, change: impl FnOnce(&mut Universe, &mut D) -> T) -> T {
        let outcome = change(&mut self.now.universe, &mut self.document);
        let old_root = self.scene();
        for steps in [&mut self.undo, &mut self.redo] {
            steps.retain(|step| self.log[step.position.tip].root != old_root);
        }
        let pattern = Arc::new(self.universe().snapshot(Metadata::default()));
        let root = self.log.add_root(pattern, self.log[old_root].document_bytes);
        self.now.path = vec![root];
        self.now.index = 0;
        self.settled = self.now.position();
        self.seek = None;
        self.collect_garbage();
        outcome
    }
}
