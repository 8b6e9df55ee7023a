//! What the page asks of the autosave.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use crate::app::autosave::Autosave;
use crate::session::SceneWriter;

static WRITER: OnceLock<Arc<SceneWriter>> = OnceLock::new();

pub(super) fn plugin(app: &mut App) {
    WRITER.get_or_init(|| app.world().resource::<Autosave>().writer().clone());
}

/// Saves at once, as the page is hidden or left, and says whether that worked.
#[wasm_bindgen]
pub fn keep_now() -> bool {
    WRITER.get().is_some_and(|writer| writer.save_now())
}
