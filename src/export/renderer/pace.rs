//! Which moment of the run each frame shows.

use std::sync::Arc;

use crate::export::{Easing, ExportError, ExportSettings};
use crate::formats::ViewerScript;

/// A position that lies this little before a whole one has only been rounded down.
const ROUNDING: f64 = 1e-7;

/// A *position* counts steps from the first frame. It lies between two whole ones where the run is slow.
#[derive(Clone, Debug)]
pub struct Pace {
    /// The generation at position 0.
    pub origin: u128,
    /// The generations in a step.
    pub step: u128,
    /// Steps a frame, at full speed.
    pub rate: f64,
    /// The frames before the run begins.
    pub hold: f64,
    /// The frames in which it then gathers speed.
    pub ease: f64,
    pub easing: Easing,
    /// With this, the script says where each frame lies, and a step is a generation.
    pub script: Option<Arc<ViewerScript>>,
    pub fps: f64,
}

impl Pace {
    pub fn new(settings: &ExportSettings, origin: u128) -> Self {
        let [hold, ease] = [settings.hold, settings.ease].map(|seconds| settings.frames_in(seconds) as f64);
        let (step, rate) = settings.speed.map_or((settings.step, 1.0), |speed| (1, speed / settings.fps));
        let script = settings
            .script
            .as_ref()
            .filter(|settings| settings.sets_pace)
            .map(|settings| settings.script.clone());
        Self { origin, step, rate, hold, ease, easing: settings.easing, script, fps: settings.fps }
    }

    pub fn generations_per_frame(&self) -> f64 {
        self.rate * self.step as f64
    }

    /// The frames that have gone by at full speed.
    fn frames_covered(&self, frame: u32) -> f64 {
        self.easing.covered((f64::from(frame) - self.hold).max(0.0), self.ease)
    }

    /// A frame's time on a script's timeline, whether or not that script sets the pace.
    pub fn script_time(&self, script: &ViewerScript, frame: u32) -> f64 {
        let timeline = &script.timeline;
        let first = script.elapsed(self.origin);
        match self.script {
            Some(_) => timeline.time_after(timeline.arrival(first) + self.frames_covered(frame) / self.fps),
            None => timeline.arrival(first + self.position(frame) * self.step as f64),
        }
    }

    /// Whether a frame may lie before the one that it follows.
    pub fn goes_back(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.timeline.loop_at.is_some())
    }

    pub fn position(&self, frame: u32) -> f64 {
        let position = match &self.script {
            Some(script) => (script.timeline.generation_at(self.script_time(script, frame))
                - script.elapsed(self.origin))
            .max(0.0),
            None => self.rate * self.frames_covered(frame),
        };
        if position.ceil() - position < ROUNDING { position.ceil() } else { position }
    }

    /// Whether the next frame is less than a step away.
    pub fn is_slow(&self, frame: u32) -> bool {
        self.position(frame + 1) - self.position(frame) < 1.0 - ROUNDING
    }

    /// The generation at the last whole position that is not after this one.
    pub fn generation(&self, position: f64) -> Result<u128, ExportError> {
        let elapsed = (position as u128).checked_mul(self.step);
        elapsed.and_then(|elapsed| elapsed.checked_add(self.origin)).ok_or(ExportError::GenerationOverflow)
    }
}
