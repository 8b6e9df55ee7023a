//! Plays the document's moving picture into the running cells, and takes a camera's frames.
//!
//! A job decodes and converts one frame at a time, without holding the universe. The runner then puts that frame over
//! the cells after each slice, until the next is ready.

use std::sync::{Arc, Mutex};

use image::RgbaImage;

use super::Session;
use super::document::SceneIdentity;
use super::event::SessionEvent;
use super::overlay::NextOverlay;
use super::request::SceneSource;
use super::runner::{Runner, lock};
use super::speed::TICKS_PER_SECOND;
use crate::job::{Job, Progress};
use crate::life::Limits;
use crate::seed::{Feed, Feeder, Footage, FootageError};

/// Frames are made at most once in so many ticks. A single step goes on by as much.
const TICKS_PER_FRAME: u64 = 2;
/// A picture goes on by no more than this from one frame to the next. If it cannot keep up, it plays more slowly.
const MAX_TICKS_PER_FRAME: u64 = 12;

pub(super) struct Feeding {
    scene: SceneIdentity,
    state: State,
    /// The picture's time, which passes only while the cells run.
    ticks: u64,
    /// The time of the last frame that was asked for.
    frame_ticks: u64,
}

enum State {
    Starting(FrameJob),
    Decoding(FrameJob),
    Idle(SharedFeeder),
    Failed,
}

/// Only one job uses it at a time. The lock is there because a session is `Sync`, and a decoder is not.
type SharedFeeder = Arc<Mutex<Feeder>>;
type FrameJob = Job<Result<(SharedFeeder, NextOverlay), FootageError>>;

fn make_frame(
    shared: SharedFeeder,
    ticks: u64,
    scene: SceneIdentity,
    progress: &Progress,
) -> Result<(SharedFeeder, NextOverlay), FootageError> {
    let mut feeder = lock(&shared);
    let overlay = feeder.overlay_at(ticks as f64 / TICKS_PER_SECOND, progress)?;
    let tint = feeder.tint();
    Ok((shared.clone(), NextOverlay { scene, overlay, tint, is_applied: false }))
}

impl Feeding {
    fn start(feed: Feed, scene: SceneIdentity, limits: Limits) -> Self {
        let job_scene = scene.clone();
        let job = Job::spawn(move |progress| {
            make_frame(Arc::new(Mutex::new(feed.start(limits)?)), 0, job_scene, progress)
        });
        Self { scene, state: State::Starting(job), ticks: 0, frame_ticks: 0 }
    }

    pub fn tick(&mut self) {
        self.ticks = (self.ticks + 1).min(self.frame_ticks + MAX_TICKS_PER_FRAME);
    }

    pub fn step(&mut self) {
        self.ticks = self.ticks.max(self.frame_ticks + TICKS_PER_FRAME);
    }

    /// Hands over a frame that is ready, and asks for the next once that is due.
    fn update(&mut self, runner: &Runner) -> Result<(), FootageError> {
        // The runner has it while it sets the cells, which a frame must not wait for.
        let Ok(mut overlay) = runner.overlay.try_lock() else { return Ok(()) };
        if let State::Starting(job) | State::Decoding(job) = &mut self.state
            && let Some(outcome) = job.poll()
        {
            self.state = State::Failed;
            *overlay = None;
            let (feeder, next) = outcome?;
            self.state = State::Idle(feeder);
            *overlay = Some(next);
        }
        let is_due = self.ticks >= self.frame_ticks + TICKS_PER_FRAME
            && overlay.as_ref().is_some_and(|overlay| overlay.is_applied);
        drop(overlay);
        self.state = match std::mem::replace(&mut self.state, State::Failed) {
            State::Idle(feeder) if is_due => {
                let ticks = self.ticks;
                let scene = self.scene.clone();
                self.frame_ticks = ticks;
                State::Decoding(Job::spawn(move |progress| make_frame(feeder, ticks, scene, progress)))
            }
            state => state,
        };
        Ok(())
    }
}

impl Session {
    /// Replaces the scene with what a camera sees, and runs it. The frame has at least one pixel.
    #[cfg_attr(
        not(any(target_family = "wasm", test)),
        expect(dead_code, reason = "only a page has a camera")
    )]
    pub fn start_webcam(&mut self, first_frame: RgbaImage) {
        self.stop_webcam();
        let footage = Footage::live(first_frame);
        self.webcam = Some(footage.clone());
        self.load(SceneSource::Camera(footage));
        self.play();
    }

    #[cfg_attr(
        not(any(target_family = "wasm", test)),
        expect(dead_code, reason = "only a page has a camera")
    )]
    pub fn push_webcam_frame(&self, frame: RgbaImage) {
        if let Some(webcam) = &self.webcam {
            webcam.push_frame(frame);
        }
    }

    /// Leaves the cells to the rule.
    pub fn stop_webcam(&mut self) {
        if let Some(webcam) = self.webcam.take() {
            webcam.end();
        }
    }

    /// Whether a camera's frames are wanted. They no longer are once its scene has been edited or left.
    pub fn is_webcam_on(&self) -> bool {
        self.webcam.is_some()
    }

    /// Whether a moving picture is playing.
    pub(super) fn is_being_fed(&self) -> bool {
        self.playback.playing
            && self.feeding.as_ref().is_some_and(|feeding| !matches!(feeding.state, State::Failed))
    }

    pub(super) fn awaits_first_frame(&self) -> bool {
        self.feeding.as_ref().is_some_and(|feeding| matches!(feeding.state, State::Starting(_)))
    }

    #[cfg(test)]
    pub fn is_decoding(&self) -> bool {
        self.feeding
            .as_ref()
            .is_some_and(|feeding| matches!(feeding.state, State::Starting(_) | State::Decoding(_)))
    }

    pub(super) fn update_feeding(&mut self) {
        let document = &self.history_document;
        let feed = document.feed();
        let is_this_scene = |feeding: &Feeding| feeding.scene == document.identity;
        if let Some(ended) = self.feeding.take_if(|feeding| feed.is_none() || !is_this_scene(feeding)) {
            *lock(&self.runner.overlay) = None;
            if is_this_scene(&ended) && document.edited {
                self.events.push(SessionEvent::info("The picture has stopped, so that your edit can run"));
            }
        }
        let shows_webcam = feed.as_ref().map(Feed::footage) == self.webcam.as_ref();
        if self.feeding.is_none() {
            self.feeding = feed.map(|feed| Feeding::start(feed, document.identity.clone(), self.limits));
        }
        if let Some(Err(error)) = self.feeding.as_mut().map(|feeding| feeding.update(&self.runner)) {
            self.events.push(SessionEvent::error(format!("The picture has stopped: {error}")));
            self.stop_webcam();
        }
        // The frame may not have seen the camera's scene yet, though that is in place.
        if !shows_webcam && !self.is_busy() && self.load_info.is_none() {
            self.stop_webcam();
        }
    }
}
