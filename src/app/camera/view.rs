//! Which part of the universe the canvas shows, and where a cell lies in the window.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::formats::{SavedCamera, ViewerScript};
use crate::life::{Rect, Size, Viewport};
use crate::paint::Lattice;

/// The closest view, in points a cell.
const MAX_ZOOM: f64 = 64.0;
/// The farthest view on the plane, in pixels a cell.
const MIN_ZOOM: f64 = 1.0 / (1u64 << 50) as f64;
/// On the plane, a fit comes no closer than this, in points a cell, so that there is room to watch.
const MAX_FIT_ZOOM: f64 = 16.0;
/// An empty scene whose cells are too small for grid lines is shown at so many points a cell.
const DRAWING_ZOOM: f64 = 16.0;
/// From so many points a cell on, grid lines are at their full strength.
pub const GRID_LINE_ZOOM: f64 = 12.0;
/// The room left around a fitted grid, in points.
const MARGIN: f64 = 8.0;
/// The time in which an eased move covers two thirds of its way, in seconds.
const EASE_SECONDS: f64 = 0.06;
/// Positions are kept in these parts of a cell, as integers, which are as exact far from the origin as near it.
const SUBCELLS: f64 = (1u64 << 32) as f64;

/// A rectangle in pixels of the window. It may reach far outside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PixelRect {
    pub min: DVec2,
    pub max: DVec2,
}

impl PixelRect {
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pose {
    /// The point in the middle of the canvas, in [`SUBCELLS`].
    centre: [i128; 2],
    /// Pixels a cell.
    zoom: f64,
}

impl Pose {
    /// The point that lies `pixels` from the middle.
    fn at(self, pixels: DVec2) -> [i128; 2] {
        [0, 1].map(|axis| self.centre[axis] + (pixels[axis] / self.zoom * SUBCELLS).round() as i128)
    }
}

#[derive(Resource, Clone, Debug)]
pub struct ViewCamera {
    /// Where the cells are shown, in pixels of the window. The interface sets it.
    pub canvas: PixelRect,
    /// Pixels a point.
    pub scale: f64,
    /// On a hexagonal lattice the view's coordinates are sheared, so that rows lie half a cell apart.
    pub lattice: Lattice,
    view: Pose,
    /// Where the view is easing to.
    target: Pose,
    /// The view follows the grid and the canvas, until it is moved.
    fitted: bool,
    /// On the plane, where a fit is otherwise done once, it follows the cells too.
    pub keeps_fitting: bool,
    /// The view is the script's, if the scene has one that places it, until it is moved.
    pub(super) follows_script: bool,
    /// The zoom that fitted the script's first cells, in points a cell.
    script_fit: Option<f64>,
    /// After the next fit, the view comes close enough to draw.
    zooms_to_draw: bool,
    /// The next move is not eased.
    jump: bool,
}

impl Default for ViewCamera {
    fn default() -> Self {
        let view = Pose { centre: [0; 2], zoom: 1.0 };
        Self {
            canvas: PixelRect::default(),
            scale: 1.0,
            lattice: Lattice::Square,
            view,
            target: view,
            fitted: true,
            keeps_fitting: false,
            follows_script: false,
            script_fit: None,
            zooms_to_draw: false,
            jump: true,
        }
    }
}

impl ViewCamera {
    pub fn has_canvas(&self) -> bool {
        self.canvas.size().min_element() > 0.0
    }

    pub fn is_moving(&self) -> bool {
        self.view != self.target
    }

    /// Pixels a cell.
    pub fn zoom(&self) -> f64 {
        self.view.zoom
    }

    pub fn fit_immediately(&mut self) {
        self.fitted = true;
        self.jump = true;
    }

    /// Shows all of a small grid, and otherwise its middle, with cells that are large enough to draw.
    pub(super) fn fit_for_drawing(&mut self) {
        self.fit_immediately();
        self.zooms_to_draw = true;
    }

    /// Follows up [`Self::fit_for_drawing`], once the fit is known.
    pub(super) fn zoom_in_to_draw(&mut self, grid: Option<Rect>) {
        if !self.zooms_to_draw || !self.has_canvas() {
            return;
        }
        self.zooms_to_draw = false;
        if grid.is_none() || self.target.zoom < GRID_LINE_ZOOM * self.scale {
            self.target.zoom = (DRAWING_ZOOM * self.scale).round();
            self.stop_fitting();
        }
    }

    /// The view as a scene keeps it; `None` while it fits a grid.
    pub fn to_saved(&self) -> Option<SavedCamera> {
        let Pose { centre, zoom } = self.target;
        let cell = centre.map(|subcells| (subcells >> 32).clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let within = centre.map(|subcells| (f64::from(subcells as u32) / SUBCELLS) as f32);
        (!self.fitted).then_some(SavedCamera { cell, within, zoom: zoom / self.scale })
    }

    /// Goes to a scene's view. Its numbers may be anything.
    pub fn restore(&mut self, SavedCamera { cell, within, zoom }: SavedCamera, lattice: Lattice) {
        self.centre_on(cell, within);
        self.target.zoom = (zoom.min(MAX_ZOOM) * self.scale).max(MIN_ZOOM);
        self.lattice = lattice;
        self.jump = true;
    }

    /// Eases to a place within a cell.
    pub fn look_at(&mut self, [x, y]: [i64; 2], within: [f32; 2]) {
        self.centre_on([x.saturating_sub(self.lattice.row_shift(y)), y], within);
    }

    fn centre_on(&mut self, cell: [i64; 2], within: [f32; 2]) {
        self.target.centre = [0, 1].map(|axis| {
            (i128::from(cell[axis]) << 32) + (f64::from(within[axis].clamp(0.0, 1.0)) * SUBCELLS) as i128
        });
        self.stop_fitting();
    }

    /// Eases to the zoom that suits an object of so many cells across.
    pub fn zoom_to_object(&mut self, side: u128) {
        self.target.zoom = (self.available_pixels().min_element() / 2.0 / side as f64)
            .clamp(MIN_ZOOM, MAX_FIT_ZOOM * self.scale);
    }

    /// Goes to a view that some cells just fit into.
    pub fn zoom_to_cells(&mut self, cells: Rect) {
        self.target = self.fit_pose(cells);
        self.jump = true;
        self.zooms_to_draw = false;
        self.stop_fitting();
    }

    /// Whether all of a cell is on the canvas.
    pub fn shows_cell(&self, [x, y]: [i64; 2]) -> bool {
        let cell = self.pixels_of_cell(x, y);
        cell.min.cmpge(self.canvas.min).all() && cell.max.cmple(self.canvas.max).all()
    }

    /// How many cells away something still counts as under the pointer.
    pub fn pick_radius(&self) -> u64 {
        ((8.0 * self.scale / self.view.zoom) as u64).max(2)
    }

    /// Keeps the size of the cells in points when there come to be more pixels in one.
    pub fn set_scale(&mut self, scale: f64) {
        let change = scale / self.scale;
        self.scale = scale;
        self.view.zoom *= change;
        self.target.zoom *= change;
    }

    /// The cell at a pixel of the window.
    pub fn cell_at(&self, pixel: DVec2) -> [i64; 2] {
        let within = self
            .view
            .at(pixel - self.canvas.center())
            .map(|subcells| (f64::from(subcells as u32) / SUBCELLS) as f32);
        let [x, y] = self.lattice.hit(self.sheared_cell_at(pixel), within).cell;
        [x.saturating_add(self.lattice.row_shift(y)), y]
    }

    /// Where a point lies in the window that is some cells from a cell's top-left corner.
    pub fn pixel_at_offset(&self, cell: [i64; 2], offset: [f64; 2]) -> DVec2 {
        let [x, y] = self.lattice.sheared_cell(cell);
        self.pixels_of(Rect::cell(x, y)).min
            + DVec2::from(self.lattice.drawn_offset(cell, offset)) * self.view.zoom
    }

    /// Where a cell lies in the window.
    pub fn pixels_of_cell(&self, x: i64, y: i64) -> PixelRect {
        let PixelRect { min, max } =
            self.pixels_of(Rect::cell(x.saturating_sub(self.lattice.row_shift(y)), y));
        PixelRect { min: min + self.row_offset(y), max: max + self.row_offset(y) }
    }

    fn row_offset(&self, y: i64) -> DVec2 {
        DVec2::X * if self.lattice.is_staggered(y) { self.view.zoom / 2.0 } else { 0.0 }
    }

    fn sheared_cell_at(&self, pixel: DVec2) -> [i64; 2] {
        self.view
            .at(pixel - self.canvas.center())
            .map(|subcells| (subcells >> 32).clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// Where a rectangle of sheared coordinates lies in the window.
    pub fn pixels_of(&self, cells: Rect) -> PixelRect {
        let pixel = |corner: [i64; 2], past: i128| {
            let offset = [0, 1].map(|axis| {
                (((i128::from(corner[axis]) + past) << 32) - self.view.centre[axis]) as f64 / SUBCELLS
            });
            self.canvas.center() + DVec2::from(offset) * self.view.zoom
        };
        PixelRect { min: pixel([cells.left, cells.top], 0), max: pixel([cells.right, cells.bottom], 1) }
    }

    /// What is on the canvas, in sheared coordinates.
    pub fn visible_rect(&self) -> Rect {
        let [left, top] = self.sheared_cell_at(self.canvas.min + 0.5 - self.row_offset(1));
        let [right, bottom] = self.sheared_cell_at(self.canvas.max - 0.5);
        Rect { left, top, right, bottom }
    }

    /// The texels that show what is in view of `grid`. None is smaller than a pixel, so none is skipped.
    pub fn viewport(&self, grid: Rect) -> Viewport {
        let level = (-self.view.zoom.log2() - 1e-9).ceil().max(0.0) as u32;
        self.visible_rect()
            .intersection(self.lattice.sheared_rect(grid))
            .map(|seen| Viewport::covering(seen, level))
            .unwrap_or_default()
    }

    /// The largest grid that can be fitted with cells of so many points.
    pub fn cells_that_fit(&self, points: f64) -> Size {
        self.cells_at_zoom((points * self.scale).round())
    }

    /// The grid that would fill the canvas at the present zoom.
    pub fn cells_in_view(&self) -> Size {
        self.cells_at_zoom(self.target.zoom)
    }

    fn cells_at_zoom(&self, zoom: f64) -> Size {
        let cells = self.available_pixels() / zoom + 1e-6;
        Size::clamped(cells.x as u32, cells.y as u32)
    }

    fn available_pixels(&self) -> DVec2 {
        (self.canvas.size() - 2.0 * MARGIN * self.scale).max(DVec2::ONE)
    }

    fn fit_pose(&self, cells: Rect) -> Pose {
        let zoom = (self.available_pixels() / DVec2::new(cells.width() as f64, cells.height() as f64))
            .min_element()
            .min(MAX_ZOOM * self.scale);
        // Whole pixels are crisper, and worth a little room.
        let zoom = if zoom.floor() > 0.93 * zoom { zoom.floor() } else { zoom };
        let middle = |first: i64, last: i64| (i128::from(first) + i128::from(last) + 1) << 31;
        Pose { centre: [middle(cells.left, cells.right), middle(cells.top, cells.bottom)], zoom }
    }

    /// A fit on the plane, with room around the cells.
    fn padded_fit_pose(&self, cells: Option<Rect>) -> Pose {
        let Some(Pose { centre, zoom }) = cells.map(|cells| self.fit_pose(cells)) else {
            return Pose { centre: [0; 2], ..self.target };
        };
        let zoom = (zoom * 0.9).clamp(MIN_ZOOM, MAX_FIT_ZOOM * self.scale);
        Pose { centre, zoom: if zoom > 4.0 { zoom.floor() } else { zoom } }
    }

    pub(super) fn zoom_about(&mut self, factor: f64, about: DVec2, grid: Option<Rect>) {
        let farthest = grid.map_or(MIN_ZOOM, |grid| self.fit_pose(grid).zoom.min(self.scale) / 8.0);
        let zoom = (self.target.zoom * factor).clamp(farthest, MAX_ZOOM * self.scale);
        let offset = about - self.canvas.center();
        let fixed_point = self.target.at(offset);
        self.target = Pose { centre: Pose { centre: fixed_point, zoom }.at(-offset), zoom };
        self.stop_fitting();
    }

    fn stop_fitting(&mut self) {
        self.fitted = false;
        self.keeps_fitting = false;
        self.follows_script = false;
    }

    /// Eases to a view of everything.
    pub(super) fn fit(&mut self) {
        self.fitted = true;
        self.follows_script = false;
    }

    /// Hands the view to a script, from its start.
    pub(super) fn follow_script(&mut self) {
        self.follows_script = true;
        self.script_fit = None;
    }

    /// Goes to where a script's camera is after some seconds. `cells` are those that a fit would show.
    pub(super) fn move_with_script(&mut self, script: &ViewerScript, seconds: f64, cells: Option<Rect>) {
        let fitted = self.script_fit.unwrap_or(self.padded_fit_pose(cells).zoom / self.scale);
        self.script_fit = Some(fitted).filter(|_| self.has_canvas());
        let (middle, zoom) = script.timeline.camera_at(seconds, fitted);
        let origin = self.lattice.sheared_cell(script.origin.view);
        let offset = self.lattice.drawn_offset(script.origin.view, middle);
        let centre = [0, 1].map(|axis| {
            (i128::from(origin[axis]) << 32) + (offset[axis].clamp(-1e18, 1e18) * SUBCELLS) as i128
        });
        self.target = Pose { centre, zoom: zoom * self.scale };
        self.fitted = false;
        self.jump = true;
    }

    /// Eases an eighth of the canvas in a direction.
    pub(super) fn pan_towards(&mut self, direction: DVec2) {
        self.target.centre = self.target.at(direction * self.canvas.size().min_element() / 8.0);
        self.stop_fitting();
    }

    /// Moves the cells by some pixels, at once.
    pub(super) fn drag_by(&mut self, pixels: DVec2) {
        self.view.centre = self.view.at(-pixels);
        self.target.centre = self.target.at(-pixels);
        self.stop_fitting();
    }

    /// Keeps a finite grid, or else the live cells, in view for as long as the view is fitted.
    pub(super) fn follow_fit(&mut self, grid: Option<Rect>, cells: Option<Rect>) {
        if !self.fitted && !self.keeps_fitting {
            return;
        }
        if let Some(grid) = grid {
            self.target = self.fit_pose(grid);
        } else if self.has_canvas() {
            // The view is let be while it holds the cells and is not much too wide, or it would shiver.
            let wanted = self.padded_fit_pose(cells);
            let is_good_enough =
                cells.is_none_or(|cells| self.target_shows(cells)) && self.target.zoom >= 0.6 * wanted.zoom;
            if self.fitted || !is_good_enough {
                self.target = wanted;
            }
            self.fitted = false;
        }
    }

    fn target_shows(&self, cells: Rect) -> bool {
        let corner = |side: f64| self.target.at(self.canvas.size() * side).map(|subcells| subcells >> 32);
        let [left, top] = corner(-0.49);
        let [right, bottom] = corner(0.49);
        left < cells.left.into()
            && top < cells.top.into()
            && right > cells.right.into()
            && bottom > cells.bottom.into()
    }

    /// Makes sure that some of a grid stays in sight.
    pub(super) fn keep_near(&mut self, grid: Rect) {
        let slack = Pose { centre: [0; 2], ..self.target }.at(self.canvas.size() * 0.4);
        for (axis, (first, last)) in
            [(grid.left, grid.right), (grid.top, grid.bottom)].into_iter().enumerate()
        {
            let min = (i128::from(first) << 32) - slack[axis];
            let max = ((i128::from(last) + 1) << 32) + slack[axis];
            self.target.centre[axis] = self.target.centre[axis].clamp(min, max);
        }
    }

    /// Moves the view as far towards its target as it gets in some seconds, or all the way.
    pub(super) fn ease(&mut self, seconds: f64, at_once: bool) {
        let Pose { centre, zoom } = self.view;
        let way = [0, 1].map(|axis| (self.target.centre[axis] - centre[axis]) as f64);
        let ratio = self.target.zoom / zoom;
        let pixels = DVec2::from(way).length() / SUBCELLS * self.target.zoom;
        if self.jump || at_once || (ratio.ln().abs() < 0.002 && pixels < 0.5) {
            self.view = self.target;
            self.jump = !self.has_canvas();
            return;
        }
        let share = 1.0 - (-seconds / EASE_SECONDS).exp();
        // The centre moves in step with the size of a pixel, which keeps the point under the pointer still.
        let along =
            if ratio.ln().abs() < 1e-6 { share } else { (1.0 - ratio.powf(-share)) / (1.0 - ratio.recip()) };
        self.view = Pose {
            centre: [0, 1].map(|axis| centre[axis] + (way[axis] * along) as i128),
            zoom: zoom * ratio.powf(share),
        };
    }
}
