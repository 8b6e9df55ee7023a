//! Which moment of the run each frame shows.

use crate::export::{Easing, ExportError, ExportSettings};

/// A position that lies this little before a whole one has only been rounded down.
const ROUNDING: f64 = 1e-7;

/// A *position* counts steps from the first frame. It lies between two whole ones where the run is slow.
#[derive(Clone, Copy, Debug)]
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
}

impl Pace {
    pub fn new(settings: &ExportSettings, origin: u128) -> Self {
        let [hold, ease] = [settings.hold, settings.ease].map(|seconds| settings.frames_in(seconds) as f64);
        let (step, rate) = settings.speed.map_or((settings.step, 1.0), |speed| (1, speed / settings.fps));
        Self { origin, step, rate, hold, ease, easing: settings.easing }
    }

    pub fn generations_per_frame(&self) -> f64 {
        self.rate * self.step as f64
    }

    pub fn position(&self, frame: u32) -> f64 {
        let time = (f64::from(frame) - self.hold).max(0.0);
        let position = self.rate * self.easing.covered(time, self.ease);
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
