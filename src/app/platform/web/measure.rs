//! Lets the page's benchmark and checks run an engine without the window. It promises nothing.

use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::formats::RuleFinder;
use crate::job::Progress;
use crate::life::{Engine, Limits};
use crate::seed::{Scene, SceneOptions, Source};

/// Runs a link or a pattern on the named engine, and gives what `vivarium run --json` would for three of its keys.
#[wasm_bindgen]
pub fn measure(source: &str, engine: &str, generations: u32) -> Result<String, JsError> {
    let engine = Engine::ALL.into_iter().find(|known| known.name() == engine);
    let limits = Limits { engine, ..Limits::default() };
    let progress = &Progress::default();
    let source = Source::from_pasted_text(source, &RuleFinder::default(), limits, progress)?;
    let mut universe = Scene::new(source, &SceneOptions::default(), limits, progress)?.universe;
    let began = Instant::now();
    universe.run(generations.into(), progress)?;
    let seconds = began.elapsed().as_secs_f64();
    let population = universe.population();
    let kernel = limits.kernel.name();
    Ok(format!(r#"{{"population":{population},"kernel":"{kernel}","seconds":{seconds}}}"#))
}
