//! Chooses the frame and the camera's path, by running a copy of the universe.

use super::camera::{Camera, CameraPath};
use super::framing::{grid_view, lay_out, plane_view};
use super::pace::Pace;
use crate::analysis::Period;
use crate::export::{CameraMove, ExportError, ExportFormat, ExportSettings};
use crate::formats::ViewerScript;
use crate::job::Progress;
use crate::life::{Cells, Rect, Size, Universe, Viewport};
use crate::paint::{FrameView, Lattice, Layout, Scale};

/// The frame of a camera that moves over the plane, where no size is asked for.
const MOVING_FRAME: Size = Size::clamped(1280, 720);
/// For how many seconds a camera looks ahead, and over how many each way its path is smoothed.
const LOOK_AHEAD: f64 = 1.0;
/// An edge of a pattern leads if it moves this many times as far as the opposite one.
const LEADING_FACTOR: f64 = 1.5;
/// Changes count up to so many cells outside the view, so that the camera sees a glider coming.
const WATCHED_MARGIN: i64 = 24;
/// The most texels in which changes are looked for.
const MAX_COMPARED_TEXELS: u128 = 1 << 22;

/// Where each frame of a video lies.
pub struct Shot {
    camera: Camera,
    path: CameraPath,
    /// Pixels across and down.
    pub size: [usize; 2],
}

/// What a shot is planned from.
pub struct ShotPlanner<'a> {
    /// It has not passed the pace's origin.
    pub universe: &'a Universe,
    pub settings: &'a ExportSettings,
    pub format: ExportFormat,
    pub pace: Pace,
    pub frames: u32,
    pub progress: &'a Progress,
}

impl Shot {
    /// The view at some share of the video's length.
    pub fn view(&self, time: f64) -> FrameView {
        self.camera.view(self.path.at(time))
    }

    /// The view with the smallest cells.
    pub fn widest_view(&self) -> FrameView {
        self.camera.view(self.path.widest())
    }
}

impl ShotPlanner<'_> {
    /// The shot that the settings ask for.
    pub fn plan(&self) -> Result<Shot, ExportError> {
        let settings = self.settings;
        if let Some(script) = settings.script.as_ref().filter(|script| script.sets_camera) {
            return self.scripted(&script.script);
        }
        match (settings.camera, settings.last_view) {
            (CameraMove::Fixed, None) => self.fixed(self.home()?),
            (CameraMove::Fixed, Some(last)) => {
                let home = self.home()?;
                self.moving(home, |camera| {
                    let [first, last] = [home, last].map(|view| camera.on_whole_pixels(camera.showing(view)));
                    CameraPath::eased(first, last, &settings.camera_time)
                })
            }
            (CameraMove::Follow, _) => self.follow(),
            (CameraMove::Fit, _) => self.widen_with(&self.trace(drawn_bounds)?, None),
            (CameraMove::Changes, _) => {
                let home = self.home()?;
                self.widen_with(&self.trace_changes(home.expanded(WATCHED_MARGIN))?, Some(home))
            }
        }
    }

    /// The camera of a script, with a pose for each frame, since a loop makes it jump.
    fn scripted(&self, script: &ViewerScript) -> Result<Shot, ExportError> {
        let lattice = Lattice::for_rule(self.universe.rule());
        let origin = script.origin.view;
        let [x, y] = lattice.sheared_cell(origin);
        let cells = grid_view(self.universe).or(drawn_bounds(self.universe)).unwrap_or(Rect::cell(x, y));
        let scale =
            if self.settings.scale == Scale::Auto { Scale::Frame(MOVING_FRAME) } else { self.settings.scale };
        let layout = lay_out(
            cells,
            &ExportSettings { scale, ..self.settings.clone() },
            self.format,
            self.universe.limits(),
        )?;
        let camera = Camera::new(Rect::cell(x, y), layout.frame, 1.0, None);
        let fitted = camera.zoom_of(camera.fitting(cells));
        let pose = |frame: u32| {
            let (middle, zoom) = script.timeline.camera_at(self.pace.script_time(script, frame), fitted);
            camera.at_zoom(lattice.drawn_offset(origin, middle), zoom)
        };
        Ok(Shot {
            camera,
            path: CameraPath::new((0..self.frames).map(pose).collect()),
            size: layout.frame.map(|side| side as usize),
        })
    }

    /// A camera that stands over some cells.
    pub fn fixed(&self, home: Rect) -> Result<Shot, ExportError> {
        self.drifting(home, [0.0; 2])
    }

    /// A camera that keeps pace with a spaceship, or stands over an oscillator.
    pub fn following_period(&self, period: Period) -> Result<Shot, ExportError> {
        let [across, down] = period.displacement.map(|by| by as f64 / period.generations as f64);
        let is_sheared = Lattice::for_rule(self.universe.rule()) == Lattice::Hexagonal;
        let velocity = [if is_sheared { across - down / 2.0 } else { across }, down];
        let home = match self.given_view() {
            Some(view) => view,
            None => {
                let seen = self.trace(|universe| {
                    let elapsed = (universe.generation() - self.pace.origin) as f64;
                    Some(
                        drawn_bounds(universe)?
                            .moved(velocity.map(|speed| (-speed * elapsed).round() as i64)),
                    )
                })?;
                let seen = union(&seen).unwrap_or(Rect::cell(0, 0));
                let has_own_frame = matches!(self.settings.scale, Scale::Fill(_));
                let room =
                    if has_own_frame { (seen.width().min(seen.height()) as i64 / 4).max(4) } else { 0 };
                plane_view(seen.expanded(room), self.universe, self.format)
            }
        };
        let generations = self.pace.position(self.frames - 1) * self.pace.step as f64;
        self.drifting(home, velocity.map(|speed| speed * generations))
    }

    /// The view that was asked for, or else a finite grid.
    pub fn given_view(&self) -> Option<Rect> {
        self.settings.view.or(grid_view(self.universe))
    }

    /// The cells that a fixed camera shows.
    fn home(&self) -> Result<Rect, ExportError> {
        if let Some(view) = self.given_view() {
            return Ok(view);
        }
        let seen = union(&self.trace(drawn_bounds)?).unwrap_or(Rect::cell(0, 0));
        Ok(plane_view(seen, self.universe, self.format))
    }

    fn drifting(&self, home: Rect, by: [f64; 2]) -> Result<Shot, ExportError> {
        let layout = lay_out(home, self.settings, self.format, self.universe.limits())?;
        let camera = self.camera(home, &layout);
        let fills = matches!(self.settings.scale, Scale::Fill(_));
        let pose = if fills || layout.is_downscaled() {
            camera.on_whole_pixels(camera.showing(home))
        } else {
            camera.as_laid_out(&layout)
        };
        let path = CameraPath::new(vec![pose, pose.moved(by)]);
        Ok(Shot { camera, path, size: layout.frame.map(|side| side as usize) })
    }

    fn moving(&self, home: Rect, path: impl FnOnce(&Camera) -> CameraPath) -> Result<Shot, ExportError> {
        let mut settings = self.settings.clone();
        if settings.scale == Scale::Auto && grid_view(self.universe).is_none() {
            settings.scale = Scale::Frame(MOVING_FRAME);
        }
        let layout = lay_out(home, &settings, self.format, self.universe.limits())?;
        let camera = self.camera(home, &layout);
        Ok(Shot { camera, path: path(&camera), size: layout.frame.map(|side| side as usize) })
    }

    fn camera(&self, home: Rect, layout: &Layout) -> Camera {
        let scale = self.settings.scale;
        let cell_shape = if let Scale::Cell(cell) = scale {
            f64::from(cell.height()) / f64::from(cell.width())
        } else {
            1.0
        };
        let limit = grid_view(self.universe).filter(|_| !matches!(scale, Scale::Frame(_)));
        Camera::new(home, layout.frame, cell_shape, limit)
    }

    /// A camera that shows all that has been seen so far, and all that soon will be. Until then it shows `before`.
    fn widen_with(&self, seen: &[Option<Rect>], before: Option<Rect>) -> Result<Shot, ExportError> {
        let everything = union(seen).or(before).unwrap_or(Rect::cell(0, 0));
        let reach = self.samples_in(LOOK_AHEAD);
        let home = grid_view(self.universe).or(before).unwrap_or(Camera::with_room(everything));
        self.moving(home, |camera| {
            let pose = |sample: usize| match (union(&seen[..seen.len().min(sample + reach + 1)]), before) {
                (Some(cells), None) => camera.fitting(cells),
                (Some(cells), Some(whole)) if sample > 0 => camera.settling_on(whole, camera.fitting(cells)),
                _ => camera.on_whole_pixels(camera.showing(before.unwrap_or(everything))),
            };
            CameraPath::new((0..seen.len()).map(pose).collect()).smoothed(reach)
        })
    }

    /// A camera that moves with the pattern's leading edge, or with its middle where no edge leads.
    fn follow(&self) -> Result<Shot, ExportError> {
        let seen = self.trace(drawn_bounds)?;
        let first = seen.iter().flatten().next().copied().unwrap_or(Rect::cell(0, 0));
        let last = seen.iter().flatten().next_back().copied().unwrap_or(first);
        let edge_moves = |now: Rect| {
            let moved = |from: i64, to: i64| (i128::from(to) - i128::from(from)) as f64;
            [
                [moved(first.left, now.left), moved(first.right, now.right)],
                [moved(first.top, now.top), moved(first.bottom, now.bottom)],
            ]
        };
        let far_edge_shares = edge_moves(last).map(|[near, far]| match (near.abs(), far.abs()) {
            (near, far) if far > LEADING_FACTOR * near => 1.0,
            (near, far) if near > LEADING_FACTOR * far => 0.0,
            _ => 0.5,
        });
        let home = self
            .settings
            .view
            .unwrap_or_else(|| first.expanded((first.width().max(first.height()) as i64).max(8)));
        self.moving(home, |camera| {
            let start = camera.showing(home);
            let mut latest = first;
            let poses = seen.iter().map(|now| {
                latest = now.unwrap_or(latest);
                let moves = edge_moves(latest);
                let by = [0, 1].map(|axis| {
                    let [near, far] = moves[axis];
                    near + (far - near) * far_edge_shares[axis]
                });
                camera.limited(start.moved(by))
            });
            CameraPath::new(poses.collect()).smoothed(self.samples_in(LOOK_AHEAD))
        })
    }

    fn sample_count(&self) -> u32 {
        self.frames.min(CameraPath::MAX_POSES)
    }

    fn samples_in(&self, seconds: f64) -> usize {
        (seconds * self.settings.fps * f64::from(self.sample_count()) / f64::from(self.frames)).ceil()
            as usize
    }

    /// Some cells of the universe at each of the frames that a path has a pose for.
    fn trace(
        &self,
        mut observe: impl FnMut(&Universe) -> Option<Rect>,
    ) -> Result<Vec<Option<Rect>>, ExportError> {
        let mut copy = self.universe.duplicate(self.progress)?;
        let mut seen = Vec::new();
        let samples = u64::from(self.sample_count());
        for sample in 0..samples {
            let frame = sample * u64::from(self.frames - 1) / (samples - 1).max(1);
            let generation = self.pace.generation(self.pace.position(frame as u32).ceil())?;
            copy.run(generation.saturating_sub(copy.generation()), self.progress)?;
            seen.push(observe(&copy));
        }
        Ok(seen)
    }

    /// The cells of a view that differ from those of the first frame.
    fn trace_changes(&self, view: Rect) -> Result<Vec<Option<Rect>>, ExportError> {
        let is_affordable = |level: &u32| {
            (view.width() >> level).saturating_mul(view.height() >> level) <= MAX_COMPARED_TEXELS
        };
        let longer = view.width().max(view.height());
        let level = (0..63)
            .find(|level| is_affordable(level) && longer >> level <= MAX_COMPARED_TEXELS)
            .unwrap_or(63);
        let viewport = Viewport::covering(view, level);
        let lattice = Lattice::for_rule(self.universe.rule());
        let mut first = None;
        let mut texels = Vec::new();
        self.trace(|universe| {
            lattice.draw(universe, &viewport, &mut texels);
            let first = first.get_or_insert_with(|| texels.clone());
            let rows = texels.chunks(viewport.width).zip(first.chunks(viewport.width)).zip(viewport.top..);
            let changed_rows =
                rows.filter(|((now, then), _)| now != then).filter_map(|((now, then), top)| {
                    let left = (0..now.len()).find(|&x| now[x] != then[x])?;
                    let right = (0..now.len()).rfind(|&x| now[x] != then[x])?;
                    Viewport {
                        left: viewport.left + left as i64,
                        top,
                        width: right - left + 1,
                        height: 1,
                        level,
                    }
                    .cells()
                });
            changed_rows.reduce(Rect::union)
        })
    }
}

fn drawn_bounds(universe: &Universe) -> Option<Rect> {
    universe.bounds().map(|cells| Lattice::for_rule(universe.rule()).sheared_rect(cells))
}

fn union(rects: &[Option<Rect>]) -> Option<Rect> {
    rects.iter().flatten().copied().reduce(Rect::union)
}
