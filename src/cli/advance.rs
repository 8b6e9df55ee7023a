//! Does long work with a progress bar, until it is done, cannot go on, or Ctrl-C is pressed.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use crate::job::{Job, Progress};
use crate::life::Universe;
use crate::numbers::grouped;

/// How often the bar moves and Ctrl-C is looked for.
const TICK: Duration = Duration::from_millis(100);
/// A shorter run shows no bar.
const LONG: Duration = Duration::from_millis(400);
/// A signal this soon after the first is the same request: `timeout` sends it twice, and so do nervous fingers.
const ECHO: Duration = Duration::from_secs(1);
const BAR_STEPS: u64 = 10_000;
/// The exit status that shells give to a program that Ctrl-C ended.
pub(super) const INTERRUPTED: u8 = 130;

#[derive(Debug, thiserror::Error)]
pub(super) enum Interrupted {
    #[error("interrupted at generation {0}")]
    At(u128),
    #[error("interrupted; nothing was written")]
    Unwritten,
}

/// It is drawn only on a terminal.
fn bar() -> Result<ProgressBar, Box<dyn Error>> {
    Ok(ProgressBar::new(BAR_STEPS)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}  {elapsed}")?))
}

/// Waits for some work, which Ctrl-C or a request to terminate cancels, so that it can tidy up.
pub(super) fn awaited<T: Send + 'static>(
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Result<T, Box<dyn Error>> {
    let stop = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGTERM, stop.clone())?;
    let theirs = stop.clone();
    ctrlc::set_handler(move || theirs.store(true, Relaxed))?;
    let (mut job, began, bar) = (Job::spawn(work), Instant::now(), bar()?);
    loop {
        if let Some(outcome) = job.poll() {
            bar.finish_and_clear();
            return Ok(outcome);
        } else if stop.load(Relaxed) {
            job.progress().cancel();
        } else if began.elapsed() > LONG {
            bar.set_position((job.progress().fraction() * BAR_STEPS as f32) as u64);
        }
        std::thread::sleep((began.elapsed() / 50).clamp(Duration::from_millis(1), TICK));
    }
}

/// The first Ctrl-C ends the run, and another before that has worked ends the program. One after the run
/// cancels `afterwards`, which can then tidy up.
pub(super) fn watched(universe: &mut Universe, generations: u128, afterwards: &Progress) -> Outcome {
    static STOP: AtomicBool = AtomicBool::new(false);
    static OVER: AtomicBool = AtomicBool::new(false);
    let afterwards = afterwards.clone();
    let mut first: Option<Instant> = None;
    ctrlc::set_handler(move || {
        let is_echo = first.is_some_and(|first| first.elapsed() < ECHO);
        first.get_or_insert_with(Instant::now);
        if is_echo {
            return;
        }
        if OVER.load(Relaxed) {
            afterwards.cancel();
        } else if STOP.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    })?;
    let bar = bar()?;
    let (began, end) = (Instant::now(), universe.generation() + generations);
    let outcome = loop {
        let left = end - universe.generation();
        if left == 0 {
            break Ok(());
        } else if STOP.load(Relaxed) {
            break Err(Interrupted::At(universe.generation()).into());
        } else if began.elapsed() > LONG {
            bar.set_message(format!(
                "generation {} ({})",
                grouped(universe.generation()),
                universe.engine().name()
            ));
            bar.set_position(((generations - left) as f64 / generations as f64 * BAR_STEPS as f64) as u64);
        }
        if let Err(halt) = universe.advance(left, Some(Instant::now() + TICK)) {
            break Err(format!("stopped at generation {}: {halt}", universe.generation()).into());
        }
    };
    bar.finish_and_clear();
    OVER.store(true, Relaxed);
    outcome
}
