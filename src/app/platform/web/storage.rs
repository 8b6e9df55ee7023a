//! What the page asks of the autosave, and what it is told of it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::inbox::post;
use crate::app::autosave::Autosave;
use crate::app::notices::{Notices, Severity};
use crate::app::simulation::Simulation;
use crate::session::{SaveState, SceneWriter};

static WRITER: OnceLock<Arc<SceneWriter>> = OnceLock::new();
static HAS_UNSAVED_WORK: AtomicBool = AtomicBool::new(false);

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    /// Says whether all changes so far can be expected to outlast the page.
    fn secure() -> bool;
}

#[wasm_bindgen(raw_module = "./persistence.js")]
extern "C" {
    #[wasm_bindgen(js_name = askToPersist)]
    fn ask_to_persist();
}

pub(super) fn plugin(app: &mut App) {
    WRITER.get_or_init(|| app.world().resource::<Autosave>().writer().clone());
    app.add_systems(Last, follow_work);
}

/// A browser may ask its user about persistence, so that waits until an edited scene has been saved.
fn follow_work(autosave: Res<Autosave>, simulation: Res<Simulation>, mut has_asked: Local<bool>) {
    let is_edited = simulation.document().edited;
    let is_saved = autosave.state(&simulation) == SaveState::Saved;
    HAS_UNSAVED_WORK.store(is_edited && !is_saved, Relaxed);
    if is_edited && is_saved && !*has_asked {
        *has_asked = true;
        ask_to_persist();
    }
}

/// Saves at once, as the page is hidden or left, and says whether that worked.
#[wasm_bindgen]
pub fn keep_now() -> bool {
    let is_written = WRITER.get().is_some_and(|writer| writer.save_now());
    // Whatever else is on its way is worth securing, even if the scene could not be written.
    let is_secured = secure();
    is_written && is_secured
}

/// Whether the last edit has yet to be stored.
#[wasm_bindgen]
pub fn has_unsaved_work() -> bool {
    HAS_UNSAVED_WORK.load(Relaxed)
}

/// The browser has stored some files, or failed to. A frame lets the autosave find out which.
#[wasm_bindgen]
pub fn writes_ended() {
    post(|_| {});
}

/// Advice on the storage. A warning stays long enough to be read.
#[wasm_bindgen]
pub fn advise(text: String) {
    post(|world| world.resource_mut::<Notices>().post(Severity::Warning, text));
}
