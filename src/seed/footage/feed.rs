//! Feeds a running universe with the frames of a moving picture.

use image::RgbaImage;

use super::backdrop::{Colour, differ, flatten, plain_colour};
use super::overlay::Mark;
use super::player::Player;
use super::trails::Trails;
use super::{Footage, FootageError, Overlay};
use crate::job::Progress;
use crate::life::{Cells, Limits, Rect, Span, Universe, Viewport, live_runs};
use crate::seed::{Conversion, Framing, Picture, Tint};

/// A decoder's canvas, the frame, the one that it replaces, and the picture that is made of it.
const BYTES_PER_PIXEL: u128 = 22;
/// A frame's colours and marks, and their copies on the way to the universe and the screen.
const BYTES_PER_CELL: u128 = Trails::BYTES_PER_CELL as u128 + 24;

/// A background with more live cells than one in so many is meant to be seen.
const MIN_CELLS_PER_STRAY_DOT: usize = 8;

/// A moving picture, and how its frames become cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Feed {
    footage: Footage,
    framing: Framing,
    conversion: Conversion,
    seed: u64,
}

/// A [`Feed`] that is being played. The same times always give the same cells.
pub struct Feeder {
    feed: Feed,
    player: Player,
    trails: Trails,
    frame: Frame,
    seconds: f64,
}

/// A frame at one value for each cell, row by row.
struct Frame {
    marks: Vec<Mark>,
    colours: Vec<Colour>,
    /// The colour of the background, if it has only one.
    plain: Option<Colour>,
}

impl Frame {
    /// A plain background that is not quite black, or not quite white, would be dithered to stray dots.
    fn clear_stray_dots(&mut self) {
        let Some(plain) = self.plain else { return };
        let background =
            self.marks.iter_mut().zip(&self.colours).filter(|(_, colour)| !differ(**colour, plain));
        let mut background_cells = 0;
        let mut dots = Vec::new();
        for (mark, _) in background {
            background_cells += 1;
            if *mark == Mark::Alive {
                dots.push(mark);
            }
        }
        if dots.len() * MIN_CELLS_PER_STRAY_DOT <= background_cells {
            for dot in dots {
                *dot = Mark::Dead;
            }
        }
    }
}

impl Feed {
    /// `framing` is in the pixels of [`Footage::first_picture`].
    pub fn new(footage: Footage, framing: Framing, conversion: Conversion, seed: u64) -> Self {
        Self { footage, framing, conversion, seed }
    }

    /// What is played.
    pub fn footage(&self) -> &Footage {
        &self.footage
    }

    /// The cells that it feeds.
    pub fn cells(&self) -> Rect {
        self.framing.cells.centred()
    }

    /// Begins at the first frame.
    pub fn start(&self, limits: Limits) -> Result<Feeder, FootageError> {
        let first_picture = self.footage.first_picture();
        let cells = self.framing.cells;
        let mut player = Player::new(self.footage.clone(), self.framing, limits);
        let pixels = if player.framing() == self.framing { first_picture.size() } else { cells };
        let needed = u128::from(pixels.area()) * BYTES_PER_PIXEL
            + u128::from(cells.area()) * (BYTES_PER_CELL + self.conversion.method.bytes_per_cell());
        limits
            .check_allocation(needed, || format!("a moving picture of {pixels} pixels on {cells} cells"))?;

        let progress = &Progress::default();
        let frame = match player.frame_at(0.0, progress)? {
            Some(pixels) => self.convert(&Picture::from_image(pixels.into()), player.framing(), progress)?,
            None => self.convert(first_picture, self.framing, progress)?,
        };
        let mut trails = Trails::new(&frame.colours, cells.width() as usize, self.seed);
        trails.follow(&frame.colours, frame.plain, 0.0);
        Ok(Feeder { feed: self.clone(), player, trails, frame, seconds: 0.0 })
    }

    fn convert(
        &self,
        picture: &Picture,
        framing: Framing,
        progress: &Progress,
    ) -> Result<Frame, FootageError> {
        let area = framing.cells.centred();
        let width = framing.cells.width() as usize;
        let cells = picture.to_greyscale(framing).to_cells(self.conversion, self.seed, progress)?;
        let mut marks = vec![Mark::Dead; framing.cells.area() as usize];
        cells.for_each_span(|Span { x, y, bits }| {
            for run in live_runs(bits) {
                for x in run.map(|offset| x + offset as i64).filter(|&x| area.contains(x, y)) {
                    marks[(y - area.top) as usize * width + (x - area.left) as usize] = Mark::Alive;
                }
            }
        });
        let colours = picture.tint(framing).sample(&Viewport::covering(area, 0));
        let colours = Vec::from_iter(colours.into_iter().map(flatten));
        let mut frame = Frame { marks, plain: plain_colour(&colours, width), colours };
        frame.clear_stray_dots();
        Ok(frame)
    }
}

impl Feeder {
    /// Puts the frame of a time into the universe, after a generation. Cells under the picture become the frame's,
    /// but for those that the subject has lately left. A time before the last one counts as that.
    pub fn feed(
        &mut self,
        seconds: f64,
        universe: &mut Universe,
        progress: &Progress,
    ) -> Result<(), FootageError> {
        Ok(self.overlay_at(seconds, progress)?.apply(universe)?)
    }

    /// The slow half of [`Feeder::feed`], which needs no universe.
    pub fn overlay_at(&mut self, seconds: f64, progress: &Progress) -> Result<Overlay, FootageError> {
        if seconds.is_finite() {
            self.seconds = self.seconds.max(seconds);
        }
        if let Some(pixels) = self.player.frame_at(self.seconds, progress)? {
            let picture = Picture::from_image(pixels.into());
            self.frame = self.feed.convert(&picture, self.player.framing(), progress)?;
            self.trails.follow(&self.frame.colours, self.frame.plain, self.seconds);
        }
        let marks = self.trails.mark(&self.frame.marks, self.seconds);
        Ok(Overlay { area: self.feed.framing.cells.centred(), marks })
    }

    /// The colours of the present frame. A trail has those of the subject that left it.
    pub fn tint(&self) -> Tint {
        let cells = self.feed.framing.cells;
        let colours = self.trails.colour(&self.frame.colours, self.seconds).into_flattened();
        let pixels = RgbaImage::from_raw(cells.width(), cells.height(), colours);
        Tint::new(cells.centred(), pixels.expect("a colour for each cell"))
    }
}
