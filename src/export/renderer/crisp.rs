//! Snapshots of whole generations in whole pixels, from a view that holds them all. Their colours fit a palette.

use std::sync::Arc;

use super::framing::{lay_out, plane_view};
use super::looping::exact_period;
use crate::analysis::Period;
use crate::export::snapshot::Snapshot;
use crate::export::{ExportError, ExportFormat, ExportSettings, FrameSchedule, PlayOrder};
use crate::job::Progress;
use crate::life::{Cells, EngineError, Rect, Size, Topology, Universe, Viewport};
use crate::paint::{Layout, Painter, PixelFormat, RasterImage, Rasteriser, Rgb, Scale, Theme, opaque};
use crate::seed::Tint;

/// A larger frame is drawn at this size for a preview, before it is reduced.
const MAX_PREVIEW_SIZE: Size = Size::clamped(1280, 1280);

pub struct CrispRenderer {
    theme: Theme,
    tint: Option<Tint>,
    universe: Universe,
    schedule: FrameSchedule,
    step: u128,
    track: ViewTrack,
    layout: Layout,
    /// `None` for numeric frames.
    raster: Option<Arc<Rasteriser>>,
    /// `None` where a snapshot holds states or densities, rather than ages and trails.
    painter: Option<Painter>,
    /// The snapshots that are painted and not shown, so that the first one shown has trails.
    warm_up: u32,
    /// The present generation has been painted, so the next snapshot takes a step first.
    needs_step: bool,
}

/// Where the view is at each generation.
#[derive(Clone, Copy)]
struct ViewTrack {
    /// The cells in view at the generation `origin`.
    view: Rect,
    origin: u128,
    /// The spaceship that it follows.
    follows: Option<Period>,
}

impl ViewTrack {
    /// How far the view has moved by a generation. It moves in whole cells, so that they stay crisp.
    fn offset(&self, generation: u128) -> [i64; 2] {
        self.follows.map_or([0, 0], |Period { generations, displacement }| {
            let periods = (generation - self.origin) / generations;
            let rest = (generation - self.origin) % generations;
            displacement.map(|by| {
                let within = i128::from(by) * rest as i128 / generations as i128;
                by.wrapping_mul(periods as i64).wrapping_add(within as i64)
            })
        })
    }
}

impl CrispRenderer {
    /// Finds the loop and the view, and refuses what the format or the memory cannot hold.
    pub fn new(
        mut universe: Universe,
        settings: &ExportSettings,
        format: ExportFormat,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let mut schedule = FrameSchedule::new(
            settings,
            if settings.play == PlayOrder::Loop { 1 } else { settings.snapshots.into() },
        )?;
        let origin =
            universe.generation().checked_add(settings.start).ok_or(ExportError::GenerationOverflow)?;
        let check_end = |snapshots: u32| {
            settings.step.checked_mul(snapshots.into()).and_then(|span| span.checked_add(origin))
        };
        check_end(schedule.snapshots() - 1).ok_or(ExportError::GenerationOverflow)?;
        let limits = universe.limits();
        let lay_out = |view: Rect| lay_out(view, settings, format, limits);

        let fixed = settings.view.or(Topology::finite_rect(universe.topology()));
        // A view that is known already is checked before any long run.
        if let Some(view) = fixed {
            lay_out(view)?;
        }

        let has_trails = !format.is_numeric() && !settings.theme.is_flat();
        let mut warm_up = if has_trails && settings.play != PlayOrder::Loop {
            (settings.start / settings.step).min(Painter::TRAIL_FRAMES.into()) as u32
        } else {
            0
        };
        universe.run(settings.start - u128::from(warm_up) * settings.step, progress)?;
        let mut track = ViewTrack { view: Rect::cell(0, 0), origin, follows: None };
        if settings.play == PlayOrder::Loop {
            let period = exact_period(&universe, settings.start, progress)?;
            let phase = settings.step % period.generations;
            let snapshots =
                (1..).find(|snapshots| (snapshots * phase).is_multiple_of(period.generations)).unwrap_or(1);
            let frames = settings.duration.map_or(0, |seconds| u128::from(settings.frames_in(seconds)));
            let repeats = ((frames + snapshots / 2) / snapshots).max(1);
            schedule = FrameSchedule::new(settings, repeats * snapshots)?;
            track.follows = Some(period);
            // Whole periods, so that the trails at the end lead into those at the start.
            warm_up = if has_trails { Painter::TRAIL_FRAMES.next_multiple_of(snapshots as u32) } else { 0 };
            check_end(warm_up + schedule.snapshots()).ok_or(ExportError::GenerationOverflow)?;
        }
        track.view = match fixed {
            Some(view) => view,
            None => {
                let seen = bounds_over_run(&universe, &track, settings.step, schedule.snapshots(), progress)?;
                plane_view(seen, &universe, format)
            }
        };

        let layout = lay_out(track.view)?;
        let mut renderer = Self {
            theme: settings.theme,
            tint: settings.tint.clone(),
            universe,
            schedule,
            step: settings.step,
            track,
            layout,
            raster: None,
            painter: None,
            warm_up,
            needs_step: false,
        };
        if !format.is_numeric() {
            renderer.set_layout(layout);
        }
        Ok(renderer)
    }

    /// Paints no larger from now on than a preview needs.
    pub fn reduce_for_preview(&mut self) {
        let [width, height] = self.layout.frame.map(|side| side as u32);
        let size = Size::clamped(width, height);
        if !MAX_PREVIEW_SIZE.can_contain(size) {
            self.set_layout(Layout::new(
                self.track.view,
                Scale::Frame(self.layout.size_to_fit(MAX_PREVIEW_SIZE)),
            ));
        } else if self.raster.is_none() {
            self.set_layout(Layout::new(self.track.view, Scale::Frame(size)));
        }
    }

    fn set_layout(&mut self, layout: Layout) {
        let view = layout.viewport(self.track.view.left, self.track.view.top);
        let raster = Rasteriser::new(layout, view, self.universe.rule(), &self.theme, self.tint.as_ref());
        self.layout = layout;
        self.painter = (!layout.is_downscaled()).then(Painter::default);
        self.raster = Some(Arc::new(raster));
    }

    pub fn schedule(&self) -> FrameSchedule {
        self.schedule
    }

    pub fn pixel_format(&self) -> PixelFormat {
        match &self.raster {
            Some(raster) => raster.pixel_format(),
            None => PixelFormat { size: self.size(), palette: None, background: opaque(self.theme.dead) },
        }
    }

    fn size(&self) -> [usize; 2] {
        self.layout.frame.map(|side| side as usize)
    }

    /// Colours that stand for those of the whole video.
    pub fn sample_colours(&self) -> Vec<Rgb> {
        self.raster.as_ref().map(|raster| raster.sample_colours()).unwrap_or_default()
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The memory that a snapshot takes.
    pub fn snapshot_bytes(&self) -> u64 {
        self.viewport().area() as u64
    }

    /// The universe as the first snapshot will show it. No snapshot has been taken yet.
    pub fn advance_to_first_snapshot(&mut self, progress: &Progress) -> Result<(), EngineError> {
        while self.warm_up > 0 {
            self.take_snapshot(progress)?;
            self.warm_up -= 1;
        }
        if self.needs_step {
            self.needs_step = false;
            self.universe.run(self.step, progress)?;
        }
        Ok(())
    }

    pub fn next_snapshot(&mut self, progress: &Progress) -> Result<Snapshot, EngineError> {
        if !self.needs_step {
            self.advance_to_first_snapshot(progress)?;
        }
        let texels = self.take_snapshot(progress)?;
        let [width, height] = self.size();
        Ok(match &self.raster {
            Some(raster) => Snapshot::Shades(raster.clone(), texels),
            None => Snapshot::States(RasterImage { width, height, bytes: texels }),
        })
    }

    fn take_snapshot(&mut self, progress: &Progress) -> Result<Vec<u8>, EngineError> {
        if self.needs_step {
            self.universe.run(self.step, progress)?;
        }
        self.needs_step = true;
        let viewport = self.viewport();
        let mut texels = Vec::new();
        match &mut self.painter {
            Some(painter) => {
                // Without trails, equal generations give equal snapshots, and those are encoded once.
                if self.theme.is_flat() {
                    painter.reset();
                }
                texels.extend(painter.paint(&self.universe, viewport, &self.theme).shades);
            }
            None => self.universe.draw(&viewport, &mut texels),
        }
        Ok(texels)
    }

    /// The texels of the present generation.
    pub fn viewport(&self) -> Viewport {
        let view = self.track.view;
        let [dx, dy] = self.track.offset(self.universe.generation());
        self.layout.viewport(view.left.saturating_add(dx), view.top.saturating_add(dy))
    }
}

/// All the cells that the snapshots will show, as seen from the track.
fn bounds_over_run(
    universe: &Universe,
    track: &ViewTrack,
    step: u128,
    snapshots: u32,
    progress: &Progress,
) -> Result<Rect, EngineError> {
    let mut copy = universe.duplicate(progress)?;
    let mut seen = None;
    for snapshot in 0..snapshots {
        copy.run(if snapshot == 0 { track.origin - universe.generation() } else { step }, progress)?;
        let [dx, dy] = track.offset(copy.generation());
        let moved = copy.bounds().map(|cells| cells.moved([-dx, -dy]));
        seen = moved.into_iter().chain(seen).reduce(Rect::union);
    }
    Ok(seen.unwrap_or(Rect::cell(0, 0)))
}
