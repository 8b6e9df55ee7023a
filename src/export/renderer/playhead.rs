//! Runs a universe from position to position, and keeps the shades of the last two.

use std::sync::Arc;

use super::pace::Pace;
use crate::export::{ExportError, ExportSettings};
use crate::job::Progress;
use crate::life::{Universe, Viewport};
use crate::paint::{Layer, Painter, ShadePlane, Theme};
use crate::seed::{Feeder, Tint};

/// The texels that are painted around those that are needed, so that cells have trails when they come into view.
const SPARE_TEXELS: usize = 16;

pub struct Playhead {
    universe: Universe,
    pace: Pace,
    painter: Painter,
    theme: Theme,
    tint: Option<Tint>,
    feeder: Option<Feeder>,
    /// The seconds that the run has played, and those of a frame.
    seconds: f64,
    frame_seconds: f64,
    /// The shades of the present generation, and of the one that was painted before it. `None` until the first frame.
    planes: Option<Planes>,
    /// The universe at the origin, if the pace comes back to that.
    start: Option<Universe>,
}

struct Planes {
    earlier: Arc<ShadePlane>,
    present: Arc<ShadePlane>,
}

/// The texels that a frame needs, with as many more on each side as are asked for.
pub type Needed<'a> = &'a dyn Fn(usize) -> Viewport;

impl Playhead {
    /// The universe has not passed the pace's origin.
    pub fn new(universe: Universe, pace: Pace, settings: &ExportSettings) -> Result<Self, ExportError> {
        Ok(Self {
            feeder: settings.feed.as_ref().map(|feed| feed.start(universe.limits())).transpose()?,
            universe,
            pace,
            painter: Painter::default(),
            theme: settings.theme,
            tint: settings.tint.clone(),
            seconds: 0.0,
            frame_seconds: 1.0 / settings.fps,
            planes: None,
            start: None,
        })
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The generations before the origin that leave ages and trails in the first frame.
    pub fn warm_up_generations(pace: &Pace) -> u128 {
        Self::warm_up_stride(pace).saturating_mul(u128::from(Painter::TRAIL_FRAMES) + 2)
    }

    /// The generations of the first frame that moves.
    fn warm_up_stride(pace: &Pace) -> u128 {
        (pace.position(pace.hold as u32 + 1) as u128).max(1).saturating_mul(pace.step)
    }

    /// Runs to the origin, unless that is done already.
    pub fn warm_up(&mut self, needed: Needed, progress: &Progress) -> Result<(), ExportError> {
        if self.planes.is_some() {
            return Ok(());
        }
        let stride = Self::warm_up_stride(&self.pace);
        let remaining = self.pace.origin - self.universe.generation();
        let strides = remaining.min(Self::warm_up_generations(&self.pace)) / stride;
        for strides_left in (0..=strides).rev() {
            self.run_to(self.pace.origin - strides_left * stride, needed, progress)?;
        }
        self.start = self.pace.goes_back().then(|| self.universe.duplicate(progress)).transpose()?;
        Ok(())
    }

    /// What a frame shows. If it `fades` and lies between two positions, that is a part of each.
    pub fn layers(
        &mut self,
        frame: u32,
        fades: bool,
        needed: Needed,
        progress: &Progress,
    ) -> Result<Vec<Layer>, ExportError> {
        self.warm_up(needed, progress)?;
        self.seconds = (f64::from(frame) - self.pace.hold).max(0.0) * self.frame_seconds;
        let position = self.pace.position(frame);
        let before = self.pace.generation(position)?;
        let after = self.pace.generation(position.ceil())?;
        if let Some(start) =
            self.start.as_ref().filter(|_| position < self.pace.position(frame.saturating_sub(1)))
        {
            self.universe = start.duplicate(progress)?;
            self.painter.reset();
            self.planes = None;
            self.run_to(before, needed, progress)?;
        }
        if self.universe.generation() < before {
            self.run_to(before, needed, progress)?;
        }
        if fades && self.pace.is_slow(frame) && self.universe.generation() < after {
            self.run_to(after, needed, progress)?;
        }
        let is_between = self.universe.generation() > before;
        let Planes { earlier, present } = self.covering_planes(needed);
        Ok(if is_between {
            let weight = position.fract() as f32;
            vec![Layer { plane: earlier, weight: 1.0 - weight }, Layer { plane: present, weight }]
        } else {
            vec![Layer { plane: present, weight: 1.0 }]
        })
    }

    fn run_to(&mut self, generation: u128, needed: Needed, progress: &Progress) -> Result<(), ExportError> {
        self.universe.run(generation - self.universe.generation(), progress)?;
        if let Some(feeder) = &mut self.feeder {
            feeder.feed(self.seconds, &mut self.universe, progress)?;
            self.tint = self.tint.is_some().then(|| feeder.tint());
        }
        let present = self.paint(needed);
        let earlier = self.planes.take().map_or_else(|| present.clone(), |planes| planes.present);
        self.planes = Some(Planes { earlier, present });
        Ok(())
    }

    fn paint(&mut self, needed: Needed) -> Arc<ShadePlane> {
        if self.theme.is_flat() {
            self.painter.reset();
        }
        let viewport = needed(SPARE_TEXELS);
        let shades = self.painter.paint(&self.universe, viewport, &self.theme).shades.to_vec();
        Arc::new(ShadePlane { viewport, shades, tint: self.tint.clone() })
    }

    /// Both planes, once they reach as far as a camera that may have moved since they were painted.
    fn covering_planes(&mut self, needed: Needed) -> Planes {
        let wanted = needed(0);
        let covers = |plane: &ShadePlane| {
            let cells = plane.viewport.cells().zip(wanted.cells());
            plane.viewport.level == wanted.level
                && cells.is_some_and(|(own, wanted)| own.contains_rect(wanted))
        };
        let kept = self.planes.take();
        let present = match &kept {
            Some(planes) if covers(&planes.present) => planes.present.clone(),
            _ => self.paint(needed),
        };
        let earlier = match kept {
            Some(planes) if covers(&planes.earlier) => planes.earlier,
            // That generation is gone, so the present one fills what it lacks.
            Some(planes) => {
                let mut filled = ShadePlane::clone(&present);
                planes.earlier.copy_into(&mut filled.shades, &present.viewport);
                Arc::new(filled)
            }
            None => present.clone(),
        };
        self.planes = Some(Planes { earlier: earlier.clone(), present: present.clone() });
        Planes { earlier, present }
    }
}
