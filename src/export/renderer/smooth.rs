//! A snapshot for every frame, with the camera and the time between whole cells and generations.

use std::sync::Arc;

use super::framing::{grid_view, lay_out, plane_view};
use super::looping::{self, Loop};
use super::pace::Pace;
use super::playhead::Playhead;
use super::shot::{Shot, ShotPlanner};
use crate::export::snapshot::Snapshot;
use crate::export::{ExportError, ExportFormat, ExportSettings, FrameSchedule, PlayOrder};
use crate::job::Progress;
use crate::life::{Size, Universe, Viewport};
use crate::paint::{Composition, Compositor, CrossFade, FrameView, Glow, Look, PixelFormat, ScriptMoment};

/// The seconds in which a loop without a period fades into its start, and the largest share of its length.
const CROSS_FADE_SECONDS: f64 = 4.0;
const MAX_CROSS_FADE: f64 = 0.4;
/// A preview is drawn this many times as large as it is shown.
const PREVIEW_OVERSAMPLING: f64 = 1.5;

pub struct SmoothRenderer {
    playhead: Playhead,
    left_out: Option<LeftOutStart>,
    schedule: FrameSchedule,
    pace: Pace,
    shot: Shot,
    look: Look,
    has_caption: bool,
    compositor: Arc<Compositor>,
    /// The size of the compositor's frames as a share of the shot's.
    reduction: f64,
    next_frame: u32,
}

/// The video begins so many frames into the run, and over its last ones fades to those that it left out.
struct LeftOutStart {
    playhead: Playhead,
    frames: u32,
}

/// The timing and the framing of a video.
struct Plan {
    schedule: FrameSchedule,
    pace: Pace,
    shot: Shot,
    cross_fade_frames: u32,
}

impl SmoothRenderer {
    pub fn new(
        mut universe: Universe,
        settings: &ExportSettings,
        format: ExportFormat,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let origin =
            universe.generation().checked_add(settings.start).ok_or(ExportError::GenerationOverflow)?;
        let pace = Pace::new(settings, origin);
        // A view that is known already is checked before any long run.
        if let Some(view) = settings.view.or(grid_view(&universe)) {
            lay_out(view, settings, format, universe.limits())?;
        }
        let Plan { schedule, pace, shot, cross_fade_frames } = if settings.play.is_loop() {
            universe.run(settings.start, progress)?;
            plan_loop(&universe, settings, format, pace, progress)?
        } else {
            let schedule = FrameSchedule::without_repeats(settings)?;
            pace.generation(pace.position(schedule.snapshots() - 1).ceil())?;
            universe.run(settings.start.saturating_sub(Playhead::warm_up_generations(&pace)), progress)?;
            let frames = schedule.snapshots();
            let shot =
                ShotPlanner { universe: &universe, settings, format, pace: pace.clone(), frames, progress }
                    .plan()?;
            Plan { schedule, pace, shot, cross_fade_frames: 0 }
        };

        let look = Look {
            theme: settings.theme,
            tint_style: settings.tint_style,
            fades: settings.fade,
            glow: settings.glow,
            is_transparent: settings.transparent,
            picture_fade: settings
                .picture_fade
                .clone()
                .filter(|fade| !settings.play.is_loop() || fade.time.end <= 0.0),
            script: settings.script.as_ref().map(|settings| settings.script.clone()),
        };
        let compositor = Arc::new(Compositor::new(shot.size, 1.0, look.clone(), &universe));
        let playhead = |universe| Playhead::new(universe, pace.clone(), settings);
        let left_out = match cross_fade_frames {
            0 => None,
            frames => Some(LeftOutStart { playhead: playhead(universe.duplicate(progress)?)?, frames }),
        };
        Ok(Self {
            playhead: playhead(universe)?,
            left_out,
            schedule,
            pace,
            compositor,
            shot,
            look,
            has_caption: settings.caption,
            reduction: 1.0,
            next_frame: 0,
        })
    }

    /// Draws no larger from now on than a preview of this size needs.
    pub fn reduce_for_preview(&mut self, preview: Size) {
        let [width, height] = self.shot.size.map(|side| side as f64);
        let fitting = f64::min(f64::from(preview.width()) / width, f64::from(preview.height()) / height);
        // Below a pixel a cell, cells would be drawn as densities, which look different.
        let least = 1.0 / self.shot.widest_view().cell_pixels();
        self.reduction =
            (PREVIEW_OVERSAMPLING * fitting).max(if least <= 1.0 { least } else { 0.0 }).min(1.0);
        let size = [width, height].map(|side| ((side * self.reduction).round() as usize).max(1));
        self.compositor = Arc::new(Compositor::new(size, self.reduction, self.look.clone(), self.universe()));
    }

    pub fn has_moving_camera(&self) -> bool {
        [0.5, 1.0].into_iter().any(|time| self.shot.view(time) != self.shot.view(0.0))
    }

    pub fn schedule(&self) -> FrameSchedule {
        self.schedule
    }

    pub fn pixel_format(&self) -> PixelFormat {
        self.compositor.pixel_format()
    }

    pub fn universe(&self) -> &Universe {
        self.playhead.universe()
    }

    /// The memory that a snapshot takes at most.
    pub fn snapshot_bytes(&self) -> u64 {
        let planes = if self.left_out.is_some() { 2 } else { 1 };
        planes * self.shot.widest_view().viewport(self.shot.size, 2 * self.look.margin()).area() as u64
    }

    /// The texels of the last snapshot.
    pub fn viewport(&self) -> Viewport {
        self.view(self.next_frame.saturating_sub(1)).viewport(self.pixel_format().size, 0)
    }

    pub fn advance_to_first_snapshot(&mut self, progress: &Progress) -> Result<(), ExportError> {
        let needed = self.needed_texels(self.view(0));
        self.playhead.warm_up(&needed, progress)
    }

    pub fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, ExportError> {
        progress.check()?;
        let frame = self.next_frame;
        let view = self.view(frame);
        let needed = self.needed_texels(view);
        let fades = self.look.fades;
        let left_out = self.left_out.as_ref().map_or(0, |start| start.frames);
        if frame == 0 {
            for skipped in 0..left_out {
                self.playhead.layers(skipped, fades, &needed, progress)?;
            }
        }
        let layers = self.playhead.layers(frame + left_out, fades, &needed, progress)?;
        let early_frame = (frame + left_out).checked_sub(self.schedule.snapshots());
        let cross_fade = match self.left_out.as_mut().zip(early_frame) {
            Some((start, early_frame)) => Some(CrossFade {
                layers: start.playhead.layers(early_frame, fades, &needed, progress)?,
                progress: (early_frame + 1) as f32 / (left_out + 1) as f32,
            }),
            None => None,
        };
        self.next_frame += 1;
        let generation = self.pace.generation(self.pace.position(frame + left_out))?;
        let composition = Composition {
            view,
            layers,
            cross_fade,
            fade_progress: self
                .look
                .picture_fade
                .as_ref()
                .and_then(|fade| fade.progress(self.time(frame) as f32)),
            caption: self.has_caption.then_some(generation),
            script_moment: self.look.script.as_ref().map(|script| ScriptMoment {
                generation,
                population: self.universe().reported_population(),
                caption: self
                    .pace
                    .script
                    .as_ref()
                    .and_then(|_| script.timeline.caption_at(self.pace.script_time(script, frame)))
                    .map(str::to_owned),
            }),
        };
        Ok(Snapshot::Composition(self.compositor.clone(), composition))
    }

    /// How far into the video a frame is, from 0 to 1.
    fn time(&self, frame: u32) -> f64 {
        f64::from(frame) / f64::from((self.schedule.snapshots() - 1).max(1))
    }

    fn view(&self, frame: u32) -> FrameView {
        self.shot.view(self.time(frame)).scaled(self.reduction)
    }

    fn needed_texels(&self, view: FrameView) -> impl Fn(usize) -> Viewport + use<> {
        let size = self.pixel_format().size;
        let margin = self.look.margin();
        move |spare| view.viewport(size, margin + spare)
    }
}

/// Plans a loop that begins no earlier than the universe's present generation.
fn plan_loop(
    universe: &Universe,
    settings: &ExportSettings,
    format: ExportFormat,
    asked: Pace,
    progress: &Progress,
) -> Result<Plan, ExportError> {
    let asked = Pace { hold: 0.0, ease: 0.0, ..asked };
    let asked_frames = settings.duration.map(|seconds| settings.frames_in(seconds).max(1));
    let frames = asked_frames.unwrap_or(settings.snapshots.into());
    let planner = |pace: &Pace, schedule: FrameSchedule| ShotPlanner {
        universe,
        settings,
        format,
        pace: pace.clone(),
        frames: schedule.snapshots(),
        progress,
    };
    let mut schedule = FrameSchedule::for_loop(frames.into())?;

    let whole_period = match settings.play {
        _ if settings.feed.is_some() => None,
        PlayOrder::Loop => Some(looping::exact_period(universe, settings.start, progress)?),
        _ => looping::short_period(universe, progress)?,
    };
    let mut fixed_shot = None;
    let Loop { skip, period } = match whole_period {
        Some(period) => Loop { skip: 0, period: Some(period) },
        None => {
            let planner = planner(&asked, schedule);
            let home = match planner.given_view() {
                Some(view) => view,
                None => plane_view(looping::early_bounds(universe, progress)?, universe, format),
            };
            let shot = fixed_shot.insert(planner.fixed(home)?);
            let watched = shot.view(0.0).viewport(shot.size, Glow::REACH);
            match settings.feed {
                Some(_) => Loop { skip: 0, period: None },
                None => looping::lively_loop(
                    universe,
                    watched,
                    frames as f64 * asked.generations_per_frame(),
                    progress,
                )?,
            }
        }
    };
    let later = |generations: u128| {
        let origin = asked.origin.checked_add(skip).and_then(|origin| origin.checked_add(generations));
        origin.ok_or(ExportError::GenerationOverflow)
    };

    let Some(period) = period else {
        let cross_fade_frames =
            (CROSS_FADE_SECONDS * settings.fps).min(MAX_CROSS_FADE * frames as f64) as u32;
        let pace = Pace { origin: later(0)?, ..asked.clone() };
        let shot = fixed_shot.map_or_else(|| planner(&pace, schedule).plan(), Ok)?;
        return Ok(Plan { schedule, pace, shot, cross_fade_frames });
    };
    // The speed is bent so that whole periods fill whole frames.
    let frames_per_period = period.generations as f64 / asked.generations_per_frame();
    if settings.play == PlayOrder::Loop && asked_frames.is_none() {
        schedule = FrameSchedule::for_loop((frames_per_period.round() as u128).max(1))?;
    }
    let frames = f64::from(schedule.snapshots());
    let periods = (frames / frames_per_period).round().max(1.0);
    let mut pace = Pace { step: 1, rate: periods * period.generations as f64 / frames, ..asked.clone() };
    // Whole periods go by first, so that the trails at the start are those that the end leaves.
    let warm_up = Playhead::warm_up_generations(&pace).checked_next_multiple_of(period.generations);
    pace.origin = later(warm_up.ok_or(ExportError::GenerationOverflow)?)?;
    let shot = fixed_shot.map_or_else(|| planner(&pace, schedule).following_period(period), Ok)?;
    Ok(Plan { schedule, pace, shot, cross_fade_frames: 0 })
}
