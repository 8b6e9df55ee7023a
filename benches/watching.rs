//! What it costs a run at full speed, on all cores, to be watched for settling as the window watches it.
//!
//!     cargo bench --no-default-features --bench watching

use std::time::{Duration, Instant};

use vivarium::internal::*;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Watched and unwatched runs take turns, since the machine's speed drifts.
const ROUNDS: usize = 3;

/// The generations a second of a fresh soup, over one check for settling and the pause that follows it.
fn speed(side: u32, is_watched: bool) -> Result<f64, Failure> {
    let progress = &Progress::default();
    let size = Some(Size::clamped(side, side));
    let options = SceneOptions {
        size,
        seed: Some(1),
        rule: Some("B34/S34".parse::<RuleSpec>()?.rule),
        ..SceneOptions::default()
    };
    let mut universe = Scene::new(Source::Soup, &options, Limits::default(), progress)?.universe;
    // The first generations are left out: the soup thickens, and an engine is chosen.
    universe.run(500, progress)?;
    let started = Instant::now();
    let mut generations = 0;
    std::thread::scope(|scope| {
        if is_watched {
            let pattern = universe.snapshot(Metadata::default());
            scope.spawn(move || {
                let copy = Universe::new(&pattern, Limits { threads: 1, ..Limits::default() }, progress)?.0;
                let limits = SearchLimits {
                    generations: u64::MAX.into(),
                    deadline: Some(Instant::now() + BACKGROUND_SEARCH_TIME),
                };
                analyse(&copy, limits, progress)
            });
        }
        while started.elapsed() < (BACKGROUND_PAUSE_FACTOR + 1) * BACKGROUND_SEARCH_TIME {
            let slice = Instant::now() + Duration::from_millis(4);
            generations += universe.advance(1 << 40, Some(slice))?;
        }
        Ok(generations as f64 / started.elapsed().as_secs_f64())
    })
}

fn main() -> Result<(), Failure> {
    for side in [512, 4096] {
        let mut alone = 0.0_f64;
        let mut watched = 0.0_f64;
        for _ in 0..ROUNDS {
            alone = alone.max(speed(side, false)?);
            watched = watched.max(speed(side, true)?);
        }
        println!(
            "{side} x {side}: {alone:.0} generations a second, {watched:.0} watched: {:.3} of the time",
            alone / watched
        );
    }
    Ok(())
}
