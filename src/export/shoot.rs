//! Runs a universe and paints its shots, from a view that holds them all.

use std::sync::Arc;

use super::{ExportError, Film, Format, Play, Timeline};
use crate::analysis::{self, Course, Period};
use crate::job::Progress;
use crate::life::{Cells, Halt, Rect, Resources, Size, Topology, Universe, Viewport};
use crate::paint::{Lattice, Layout, Painter, Raster, Scale, Theme};

/// The longest period that is looked for.
const LONGEST_LOOP: u128 = 20_000;
/// The memory that encoding takes for each pixel of a frame, on each thread.
const BYTES_A_PIXEL: u128 = 12;

/// A film that is ready to be shot.
pub struct Shoot {
    universe: Universe,
    timeline: Timeline,
    step: u128,
    track: Track,
    layout: Layout,
    /// `None` for numeric frames.
    raster: Option<Arc<Raster>>,
    /// `None` where a shot holds states or densities, rather than ages and trails.
    painter: Option<(Painter, Theme)>,
    /// The shots that are painted and not shown, so that the first has a past.
    lead: u32,
    has_begun: bool,
}

/// Where the view is at each generation.
#[derive(Clone, Copy)]
struct Track {
    /// The places in view at the generation `origin`.
    view: Rect,
    lattice: Lattice,
    origin: u128,
    /// The spaceship that it follows.
    follows: Option<Period>,
}

impl Track {
    /// In whole cells, so that they stay crisp.
    fn offset(&self, generation: u128) -> [i64; 2] {
        self.follows.map_or([0, 0], |Period { generations, displacement }| {
            let (laps, rest) =
                ((generation - self.origin) / generations, (generation - self.origin) % generations);
            let [across, down] = displacement.map(|by| {
                let within = i128::from(by) * rest as i128 / generations as i128;
                by.wrapping_mul(laps as i64).wrapping_add(within as i64)
            });
            // Staggered rows must stay the staggered ones.
            let down = down - i64::from(self.lattice.is_staggered(down));
            [across - self.lattice.shift(down), down]
        })
    }
}

impl Shoot {
    /// Finds the loop and the view, and refuses what the format or the memory cannot hold.
    pub fn new(
        mut universe: Universe,
        film: &Film,
        format: Format,
        progress: &Progress,
    ) -> Result<Self, ExportError> {
        let mut timeline = Timeline::new(film, if film.play == Play::Loop { 1 } else { film.shots.into() })?;
        let origin = universe.generation().checked_add(film.start).ok_or(ExportError::PastTheEnd)?;
        let check_end =
            |shots: u32| film.step.checked_mul(shots.into()).and_then(|span| span.checked_add(origin));
        check_end(timeline.shots() - 1).ok_or(ExportError::PastTheEnd)?;
        let resources = universe.resources();
        let lay_out = |view: Rect| {
            let layout = Layout::new(
                view,
                if format.is_numeric() { Scale::Cell(Size::nearest(1, 1)) } else { film.scale },
            );
            let layout = if format == Format::Mp4 { layout.made_even() } else { layout };
            format.check(layout.frame)?;
            let [width, height] = layout.frame;
            let each = if format.is_numeric() { 3 } else { BYTES_A_PIXEL };
            resources.afford(width * height * each, || format!("a frame of {width}x{height}"))?;
            Ok::<_, ExportError>(layout)
        };
        let lattice = if format.is_numeric() { Lattice::Square } else { Lattice::of(universe.rule()) };
        let fixed = film.view.or(Topology::finite(universe.topology()).map(|grid| lattice.places(grid)));
        fixed.map(lay_out).transpose()?;

        let has_past = !format.is_numeric() && !film.theme.is_flat();
        let mut lead = if has_past && film.play != Play::Loop {
            (film.start / film.step).min(Painter::MEMORY.into()) as u32
        } else {
            0
        };
        universe.run(film.start - u128::from(lead) * film.step, progress)?;
        let mut track = Track { view: Rect::cell(0, 0), lattice, origin, follows: None };
        if film.play == Play::Loop {
            let mut period = match analysis::course(&universe, LONGEST_LOOP, progress)? {
                Course::Recurs(period) => period,
                Course::Settles(after, period) => {
                    return Err(ExportError::LaterLoop { start: film.start + after, period });
                }
                Course::Unknown(generations) => return Err(ExportError::NoLoop(generations)),
            };
            if lattice.is_staggered(period.displacement[1]) {
                period = Period {
                    generations: 2 * period.generations,
                    displacement: period.displacement.map(|by| 2 * by),
                };
            }
            let phase = film.step % period.generations;
            let shots = (1..).find(|shots| (shots * phase).is_multiple_of(period.generations)).unwrap_or(1);
            (timeline, track.follows) = (Timeline::new(film, shots)?, Some(period));
            // Whole laps, so that the trails at the end lead into those at the start.
            lead = if has_past { Painter::MEMORY.next_multiple_of(timeline.shots()) } else { 0 };
            check_end(lead + timeline.shots()).ok_or(ExportError::PastTheEnd)?;
        }
        track.view = match fixed {
            Some(view) => view,
            None => {
                let seen = survey(&universe, &track, film.step, timeline.shots(), progress)?;
                let margin = (seen.width().max(seen.height()) / 32).max(3) as i64;
                let seen = if format.is_numeric() { seen } else { seen.grown(margin) };
                if lattice == Lattice::Square { Topology::extent(universe.topology(), || seen) } else { seen }
            }
        };

        let layout = lay_out(track.view)?;
        let mut shoot = Self {
            universe,
            timeline,
            step: film.step,
            track,
            layout,
            raster: None,
            painter: None,
            lead,
            has_begun: false,
        };
        if !format.is_numeric() {
            shoot.paint_on(layout, film);
        }
        Ok(shoot)
    }

    /// Makes the shots pictures of another size.
    pub(super) fn dress(&mut self, film: &Film, scale: Scale) -> Arc<Raster> {
        self.paint_on(Layout::new(self.track.view, scale), film)
    }

    fn paint_on(&mut self, layout: Layout, film: &Film) -> Arc<Raster> {
        let view = layout.viewport(self.track.view.left, self.track.view.top);
        (self.layout, self.painter) =
            (layout, (!layout.is_shrunk()).then(|| (Painter::default(), film.theme)));
        self.raster
            .insert(Arc::new(Raster::new(
                layout,
                view,
                self.universe.rule(),
                &film.theme,
                film.tint.as_ref(),
            )))
            .clone()
    }

    /// Ends the film after one shot, in the view that holds them all.
    pub(super) fn keep_first_shot(&mut self) -> Result<(), ExportError> {
        Timeline::new(&Film::default(), 1).map(|timeline| self.timeline = timeline)
    }

    /// How many frames show each shot.
    pub fn timeline(&self) -> Timeline {
        self.timeline
    }

    /// Pixels across and down, or for numeric frames cells.
    pub fn size(&self) -> [usize; 2] {
        self.layout.frame.map(|side| side as usize)
    }

    /// What makes pictures of the shots; `None` for numeric frames.
    pub fn raster(&self) -> Option<Arc<Raster>> {
        self.raster.clone()
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    pub(super) fn resources(&self) -> Resources {
        self.universe.resources()
    }

    /// The memory that a shot takes, and that a thread takes to encode one.
    pub(super) fn bytes(&self) -> [u64; 2] {
        [self.viewport().area() as u64, (self.layout.frame[0] * self.layout.frame[1] * BYTES_A_PIXEL) as u64]
    }

    /// The universe as the first shot will show it. No shot has been taken yet.
    pub(super) fn first_generation(&mut self, progress: &Progress) -> Result<&Universe, Halt> {
        while self.lead > 0 {
            self.take_shot(progress)?;
            self.lead -= 1;
        }
        if std::mem::take(&mut self.has_begun) {
            self.universe.run(self.step, progress)?;
        }
        Ok(&self.universe)
    }

    /// The texels of the next shot.
    pub fn next_shot(&mut self, progress: &Progress) -> Result<Vec<u8>, Halt> {
        if !self.has_begun {
            self.first_generation(progress)?;
        }
        self.take_shot(progress)
    }

    fn take_shot(&mut self, progress: &Progress) -> Result<Vec<u8>, Halt> {
        if std::mem::replace(&mut self.has_begun, true) {
            self.universe.run(self.step, progress)?;
        }
        let (viewport, mut texels) = (self.viewport(), Vec::new());
        match &mut self.painter {
            Some((painter, theme)) => {
                // Without a past, equal generations give equal shots, and those are encoded once.
                if theme.is_flat() {
                    painter.forget();
                }
                texels.extend(painter.paint(&self.universe, viewport, theme).shades);
            }
            None => self.track.lattice.draw(&self.universe, &viewport, &mut texels),
        }
        Ok(texels)
    }

    fn viewport(&self) -> Viewport {
        let (view, [dx, dy]) = (self.track.view, self.track.offset(self.universe.generation()));
        self.layout.viewport(view.left.saturating_add(dx), view.top.saturating_add(dy))
    }
}

/// All the cells that the shots will show, as seen from the track.
fn survey(
    universe: &Universe,
    track: &Track,
    step: u128,
    shots: u32,
    progress: &Progress,
) -> Result<Rect, Halt> {
    let (mut copy, mut seen) = (universe.copied(progress)?, None);
    for shot in 0..shots {
        copy.run(if shot == 0 { track.origin - universe.generation() } else { step }, progress)?;
        let [dx, dy] = track.offset(copy.generation());
        let moved = copy.bounds().map(|cells| track.lattice.places(cells)).map(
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
