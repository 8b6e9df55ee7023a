//! Runs a universe and paints its snapshots, from a view that holds them all.

use std::sync::Arc;

use super::{ExportError, ExportFormat, ExportSettings, FrameSchedule, PlayOrder};
use crate::analysis::{self, Period, Recurrence};
use crate::job::Progress;
use crate::life::{Cells, EngineError, Limits, Rect, Size, Topology, Universe, Viewport};
use crate::paint::{Lattice, Layout, Painter, Rasteriser, Scale, Theme};

/// The longest period that is looked for.
const MAX_LOOP_PERIOD: u128 = 20_000;
/// The memory that encoding takes for each pixel of a frame, on each thread.
const BYTES_PER_PIXEL: u128 = 12;

/// Runs a universe, and paints the snapshots of one export in order.
pub struct FrameRenderer {
    universe: Universe,
    schedule: FrameSchedule,
    step: u128,
    track: ViewTrack,
    layout: Layout,
    /// `None` for numeric frames.
    raster: Option<Arc<Rasteriser>>,
    /// `None` where a snapshot holds states or densities, rather than ages and trails.
    painter: Option<(Painter, Theme)>,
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
    lattice: Lattice,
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
            let [across, down] = displacement.map(|by| {
                let within = i128::from(by) * rest as i128 / generations as i128;
                by.wrapping_mul(periods as i64).wrapping_add(within as i64)
            });
            // Staggered rows must stay the staggered ones.
            let down = down - i64::from(self.lattice.is_staggered(down));
            [across - self.lattice.row_shift(down), down]
        })
    }
}

impl FrameRenderer {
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
        let lay_out = |view: Rect| {
            let layout = Layout::new(
                view,
                if format.is_numeric() { Scale::Cell(Size::clamped(1, 1)) } else { settings.scale },
            );
            let layout = if format == ExportFormat::Mp4 { layout.with_even_sides() } else { layout };
            format.check_size(layout.frame)?;
            let [width, height] = layout.frame;
            let each = if format.is_numeric() { 3 } else { BYTES_PER_PIXEL };
            limits.check_allocation(width * height * each, || format!("a frame of {width}x{height}"))?;
            Ok::<_, ExportError>(layout)
        };
        let lattice = if format.is_numeric() { Lattice::Square } else { Lattice::for_rule(universe.rule()) };
        let fixed = settings
            .view
            .or(Topology::finite_rect(universe.topology()).map(|grid| lattice.sheared_rect(grid)));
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
        let mut track = ViewTrack { view: Rect::cell(0, 0), lattice, origin, follows: None };
        if settings.play == PlayOrder::Loop {
            let mut period = match analysis::find_recurrence(&universe, MAX_LOOP_PERIOD, progress)? {
                Recurrence::Recurs(period) => period,
                Recurrence::Settles(after, period) => {
                    return Err(ExportError::LoopStartsLater { start: settings.start + after, period });
                }
                Recurrence::Unknown(generations) => return Err(ExportError::NoLoop(generations)),
            };
            if lattice.is_staggered(period.displacement[1]) {
                period = Period {
                    generations: 2 * period.generations,
                    displacement: period.displacement.map(|by| 2 * by),
                };
            }
            let phase = settings.step % period.generations;
            let snapshots =
                (1..).find(|snapshots| (snapshots * phase).is_multiple_of(period.generations)).unwrap_or(1);
            schedule = FrameSchedule::new(settings, snapshots)?;
            track.follows = Some(period);
            // Whole periods, so that the trails at the end lead into those at the start.
            warm_up =
                if has_trails { Painter::TRAIL_FRAMES.next_multiple_of(schedule.snapshots()) } else { 0 };
            check_end(warm_up + schedule.snapshots()).ok_or(ExportError::GenerationOverflow)?;
        }
        track.view = match fixed {
            Some(view) => view,
            None => {
                let seen = bounds_over_run(&universe, &track, settings.step, schedule.snapshots(), progress)?;
                let margin = (seen.width().max(seen.height()) / 32).max(3) as i64;
                let seen = if format.is_numeric() { seen } else { seen.expanded(margin) };
                if lattice == Lattice::Square {
                    Topology::rect_or_else(universe.topology(), || seen)
                } else {
                    seen
                }
            }
        };

        let layout = lay_out(track.view)?;
        let mut renderer = Self {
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
            renderer.set_layout(layout, settings);
        }
        Ok(renderer)
    }

    /// Paints the snapshots at another scale from now on.
    pub(super) fn rescale(&mut self, settings: &ExportSettings, scale: Scale) -> Arc<Rasteriser> {
        self.set_layout(Layout::new(self.track.view, scale), settings)
    }

    fn set_layout(&mut self, layout: Layout, settings: &ExportSettings) -> Arc<Rasteriser> {
        let view = layout.viewport(self.track.view.left, self.track.view.top);
        self.layout = layout;
        self.painter = (!layout.is_downscaled()).then(|| (Painter::default(), settings.theme));
        self.raster
            .insert(Arc::new(Rasteriser::new(
                layout,
                view,
                self.universe.rule(),
                &settings.theme,
                settings.tint.as_ref(),
            )))
            .clone()
    }

    /// Ends the video after one snapshot, in the view that holds them all.
    pub(super) fn keep_only_first_snapshot(&mut self) -> Result<(), ExportError> {
        self.schedule = FrameSchedule::new(&ExportSettings::default(), 1)?;
        Ok(())
    }

    /// How many frames show each snapshot.
    pub fn schedule(&self) -> FrameSchedule {
        self.schedule
    }

    /// Pixels across and down, or for numeric frames cells.
    pub fn size(&self) -> [usize; 2] {
        self.layout.frame.map(|side| side as usize)
    }

    /// What makes pictures of the snapshots; `None` for numeric frames.
    pub fn raster(&self) -> Option<Arc<Rasteriser>> {
        self.raster.clone()
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    pub(super) fn limits(&self) -> Limits {
        self.universe.limits()
    }

    /// The memory that a snapshot takes.
    pub(super) fn snapshot_bytes(&self) -> u64 {
        self.viewport().area() as u64
    }

    /// The memory that a thread takes to encode a frame.
    pub(super) fn encoder_bytes(&self) -> u64 {
        let [width, height] = self.layout.frame;
        (width * height * BYTES_PER_PIXEL) as u64
    }

    /// The universe as the first snapshot will show it. No snapshot has been taken yet.
    pub(super) fn advance_to_first_snapshot(
        &mut self,
        progress: &Progress,
    ) -> Result<&Universe, EngineError> {
        while self.warm_up > 0 {
            self.take_snapshot(progress)?;
            self.warm_up -= 1;
        }
        if self.needs_step {
            self.needs_step = false;
            self.universe.run(self.step, progress)?;
        }
        Ok(&self.universe)
    }

    /// The texels of the next snapshot.
    pub fn next_snapshot(&mut self, progress: &Progress) -> Result<Vec<u8>, EngineError> {
        if !self.needs_step {
            self.advance_to_first_snapshot(progress)?;
        }
        self.take_snapshot(progress)
    }

    fn take_snapshot(&mut self, progress: &Progress) -> Result<Vec<u8>, EngineError> {
        if self.needs_step {
            self.universe.run(self.step, progress)?;
        }
        self.needs_step = true;
        let viewport = self.viewport();
        let mut texels = Vec::new();
        match &mut self.painter {
            Some((painter, theme)) => {
                // Without trails, equal generations give equal snapshots, and those are encoded once.
                if theme.is_flat() {
                    painter.reset();
                }
                texels.extend(painter.paint(&self.universe, viewport, theme).shades);
            }
            None => self.track.lattice.draw(&self.universe, &viewport, &mut texels),
        }
        Ok(texels)
    }

    fn viewport(&self) -> Viewport {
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
        let moved = copy.bounds().map(|cells| track.lattice.sheared_rect(cells)).map(
            |Rect { left, top, right, bottom }| Rect {
                left: left - dx,
                top: top - dy,
                right: right - dx,
                bottom: bottom - dy,
            },
        );
        seen = moved.into_iter().chain(seen).reduce(Rect::union);
    }
    Ok(seen.unwrap_or(Rect::cell(0, 0)))
}
