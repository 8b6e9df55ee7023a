//! A script's camera and pace. Generations are counted from the script's origin.

/// LifeViewer's own speed, in generations a second.
pub(super) const DEFAULT_SPEED: f64 = 60.0;

/// Where a script's camera stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScriptCamera {
    /// The middle of the view, in cells from the script's origin for views.
    pub middle: [f64; 2],
    /// Pixels a cell. `None` to fit the first cells.
    pub zoom: Option<f64>,
}

/// A point that the camera and the run arrive at together.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Waypoint {
    pub generation: f64,
    /// With these, the way there takes so many seconds and the cells stand still.
    pub pause: Option<f64>,
    /// Generations a second on the way there.
    pub speed: f64,
    pub camera: ScriptCamera,
    /// What is written on the way there.
    pub caption: Option<String>,
    pub is_linear: bool,
}

/// The way through a script.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptTimeline {
    /// The first is the start. Their generations never fall.
    pub(super) waypoints: Vec<Waypoint>,
    /// Cells a generation that the camera drifts by.
    pub(super) track: [f64; 2],
    /// The script places the camera.
    pub has_camera: bool,
    /// The script sets a speed.
    pub has_speed: bool,
    /// The run pauses here.
    pub stop: Option<u128>,
    /// The run goes back to its start here.
    pub loop_at: Option<u128>,
}

/// The way to one waypoint.
struct Leg<'a> {
    from: &'a Waypoint,
    to: &'a Waypoint,
    /// When it begins, and how long it takes.
    start: f64,
    seconds: f64,
}

impl ScriptTimeline {
    fn legs(&self) -> impl Iterator<Item = Leg<'_>> {
        self.waypoints.windows(2).scan(0.0, |time, pair| {
            let [from, to] = [&pair[0], &pair[1]];
            let seconds = to.pause.unwrap_or((to.generation - from.generation) / to.speed);
            let start = std::mem::replace(time, *time + seconds);
            Some(Leg { from, to, start, seconds })
        })
    }

    /// The last waypoint, and when it is reached.
    fn end(&self) -> (&Waypoint, f64) {
        self.legs().last().map_or((&self.waypoints[0], 0.0), |leg| (leg.to, leg.start + leg.seconds))
    }

    /// The leg that is under way after some seconds, and how much of it is done.
    fn leg_at(&self, seconds: f64) -> Option<(Leg<'_>, f64)> {
        let leg = self.legs().find(|leg| seconds < leg.start + leg.seconds)?;
        let share = ((seconds - leg.start) / leg.seconds).max(0.0);
        Some((leg, share))
    }

    /// Whether it says anything about time.
    pub fn has_pace(&self) -> bool {
        self.has_speed || self.waypoints.len() > 1 || self.stop.or(self.loop_at).is_some()
    }

    /// The generation after some seconds, were it never to stop or loop.
    pub fn generation_at(&self, seconds: f64) -> f64 {
        match self.leg_at(seconds) {
            Some((leg, share)) => leg.from.generation + share * (leg.to.generation - leg.from.generation),
            None => {
                let (last, time) = self.end();
                last.generation + (seconds - time) * last.speed
            }
        }
    }

    /// When a generation is first shown.
    pub fn arrival(&self, generation: f64) -> f64 {
        match self.legs().find(|leg| generation <= leg.to.generation) {
            Some(leg) => leg.start + (generation - leg.from.generation).max(0.0) / leg.to.speed,
            None => {
                let (last, time) = self.end();
                time + (generation - last.generation) / last.speed
            }
        }
    }

    /// The seconds for which the cells stand still at a generation.
    pub fn pause_at(&self, generation: f64) -> f64 {
        self.waypoints
            .iter()
            .filter(|waypoint| waypoint.generation == generation)
            .filter_map(|waypoint| waypoint.pause)
            .sum()
    }

    /// When the run leaves a generation.
    fn departure(&self, generation: u128) -> f64 {
        self.arrival(generation as f64) + self.pause_at(generation as f64)
    }

    /// The seconds until it loops or stops, or else until its last waypoint.
    pub fn duration(&self) -> Option<f64> {
        let (_, last) = self.end();
        let end = self.stop.into_iter().chain(self.loop_at).min();
        Some(end.map_or(last, |generation| self.departure(generation))).filter(|&seconds| seconds > 0.0)
    }

    /// The time on the timeline after playing for so long, with its stop and its loop.
    pub fn time_after(&self, seconds: f64) -> f64 {
        match (self.stop, self.loop_at) {
            (Some(stop), loop_at) if loop_at.is_none_or(|loop_at| stop < loop_at) => {
                seconds.min(self.departure(stop))
            }
            // Rounding must not keep the frame that begins the next round in this one.
            (_, Some(loop_at)) => ((seconds + 1e-9) % self.departure(loop_at) - 1e-9).max(0.0),
            _ => seconds,
        }
    }

    /// The generations a second with which the run leaves a generation.
    pub fn speed_at(&self, generation: f64) -> f64 {
        let (last, _) = self.end();
        self.waypoints.iter().find(|waypoint| waypoint.generation > generation).unwrap_or(last).speed
    }

    /// The first later generation at which something happens, and which a run must not skip.
    pub fn next_event(&self, generation: u128) -> Option<u128> {
        let waypoints = self.waypoints.iter().map(|waypoint| waypoint.generation as u128);
        waypoints.chain(self.stop).chain(self.loop_at).filter(|&event| event > generation).min()
    }

    /// The middle of the view and the pixels a cell, after some seconds. `fitted` is the zoom that fits the first cells.
    pub fn camera_at(&self, seconds: f64, fitted: f64) -> ([f64; 2], f64) {
        let (last, _) = self.end();
        let (from, to, share) = match self.leg_at(seconds) {
            Some((leg, share)) if leg.to.is_linear => (leg.from, leg.to, share),
            Some((leg, share)) => (leg.from, leg.to, share * share * (3.0 - 2.0 * share)),
            None => (last, last, 0.0),
        };
        let [from, to] = [from.camera, to.camera];
        let generation = self.generation_at(seconds);
        let middle = [0, 1].map(|axis| {
            from.middle[axis] + share * (to.middle[axis] - from.middle[axis]) + generation * self.track[axis]
        });
        let [first_zoom, last_zoom] = [from, to].map(|camera| camera.zoom.unwrap_or(fitted));
        (middle, first_zoom * (last_zoom / first_zoom).powf(share))
    }

    /// What is written after some seconds. The start's caption lasts for as long as a few lines take to read.
    pub fn caption_at(&self, seconds: f64) -> Option<&str> {
        const FIRST_CAPTION_SECONDS: f64 = 6.0;
        let first = self.waypoints[0].caption.as_deref().filter(|_| seconds < FIRST_CAPTION_SECONDS);
        self.leg_at(seconds)
            .and_then(|(leg, _)| leg.to.caption.as_deref())
            .or(first)
            .filter(|text| !text.is_empty())
    }
}
