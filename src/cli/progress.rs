//! Does long work with a progress bar, until it is done, cannot go on, or Ctrl-C is pressed.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::CommandResult;
use crate::job::{Job, Progress};
use crate::life::Universe;
use crate::numbers::with_commas;

/// How often the bar moves and Ctrl-C is looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A shorter run shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
/// A signal this soon after the first is the same request: `timeout` sends it twice, and so do nervous fingers.
const REPEAT_WINDOW: Duration = Duration::from_secs(1);
const BAR_STEPS: u64 = 10_000;
/// The exit status that shells give to a program that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

#[derive(Debug, thiserror::Error)]
pub(super) enum Interrupted {
    #[error("interrupted at generation {0}")]
    AtGeneration(u128),
    #[error("interrupted; nothing was written")]
    NothingWritten,
}

/// It is drawn only on a terminal.
fn progress_bar() -> Result<ProgressBar, Box<dyn Error>> {
    Ok(ProgressBar::new(BAR_STEPS)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}  {elapsed}")?))
}

/// Waits for some work, which Ctrl-C or a request to terminate cancels, so that it can tidy up.
pub(super) fn run_job<T: Send + 'static>(
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Result<T, Box<dyn Error>> {
    let stop = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGTERM, stop.clone())?;
    let handler_flag = stop.clone();
    ctrlc::set_handler(move || handler_flag.store(true, Relaxed))?;
    let (mut job, started, bar) = (Job::spawn(work), Instant::now(), progress_bar()?);
    loop {
        if let Some(outcome) = job.poll() {
            bar.finish_and_clear();
            return Ok(outcome);
        } else if stop.load(Relaxed) {
            job.progress().cancel();
        } else if started.elapsed() > BAR_DELAY {
            bar.set_position((job.progress().fraction() * BAR_STEPS as f32) as u64);
        }
        std::thread::sleep((started.elapsed() / 50).clamp(Duration::from_millis(1), POLL_INTERVAL));
    }
}

/// The first Ctrl-C ends the run, and another before that has worked ends the program. One after the run
/// cancels `afterwards`, which can then tidy up.
pub(super) fn advance(universe: &mut Universe, generations: u128, afterwards: &Progress) -> CommandResult {
    static STOP: AtomicBool = AtomicBool::new(false);
    static OVER: AtomicBool = AtomicBool::new(false);
    let afterwards = afterwards.clone();
    let mut first: Option<Instant> = None;
    ctrlc::set_handler(move || {
        let is_echo = first.is_some_and(|first| first.elapsed() < REPEAT_WINDOW);
        first.get_or_insert_with(Instant::now);
        if is_echo {
            return;
        }
        if OVER.load(Relaxed) {
            afterwards.cancel();
        } else if STOP.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    })?;
    let bar = progress_bar()?;
    let (started, end) = (Instant::now(), universe.generation() + generations);
    let outcome = loop {
        let left = end - universe.generation();
        if left == 0 {
            break Ok(());
        } else if STOP.load(Relaxed) {
            break Err(Interrupted::AtGeneration(universe.generation()).into());
        } else if started.elapsed() > BAR_DELAY {
            bar.set_message(format!(
                "generation {} ({})",
                with_commas(universe.generation()),
                universe.engine().name()
            ));
            bar.set_position(((generations - left) as f64 / generations as f64 * BAR_STEPS as f64) as u64);
        }
        if let Err(error) = universe.advance(left, Some(Instant::now() + POLL_INTERVAL)) {
            break Err(format!("stopped at generation {}: {error}", universe.generation()).into());
        }
    };
    bar.finish_and_clear();
    OVER.store(true, Relaxed);
    outcome
}
