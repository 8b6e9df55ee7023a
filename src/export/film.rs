//! What a film shows, and for how long it shows each shot.

use std::ops::RangeInclusive;

use super::ExportError;
use crate::life::{Credits, Rect};
use crate::paint::{Scale, THEMES, Theme};
use crate::seed::Tint;

/// The order of the shots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Play {
    /// As it happens
    #[default]
    Forward,
    /// Backwards, so that chaos gathers into the start
    Reverse,
    /// There and back
    Bounce,
    /// Exactly one period, following a spaceship
    Loop,
}

/// All that is asked of a film. Shot `k` shows the universe after `start + k * step` generations.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    /// The number of shots, from 1. A loop has as many as it needs.
    pub shots: u32,
    /// The generations before the first shot.
    pub start: u128,
    /// The generations from one shot to the next, from 1.
    pub step: u128,
    /// Frames a second.
    pub fps: f64,
    /// The order of the shots.
    pub play: Play,
    /// The seconds that are added to the first shot.
    pub hold: f64,
    /// The seconds in which the film gathers speed from the first shot.
    pub ease: f64,
    /// The cells in the frame. `None` for the grid, or on the plane all that the film will show.
    pub view: Option<Rect>,
    /// The size of the frame.
    pub scale: Scale,
    /// The look of the cells.
    pub theme: Theme,
    /// The picture whose colours the cells take.
    pub tint: Option<Tint>,
    /// The words for the scene that a single PNG holds.
    pub credits: Credits,
}

impl Film {
    /// The most frames in a film: nine hours at 30 a second.
    pub const MOST_FRAMES: u32 = 1_000_000;

    /// Reads frames a second.
    pub fn parse_rate(text: &str) -> Result<f64, String> {
        parse_within(text, 0.1..=240.0)
    }

    /// Reads a time to hold or to ease.
    pub fn parse_seconds(text: &str) -> Result<f64, String> {
        parse_within(text.trim().trim_end_matches('s'), 0.0..=600.0)
    }
}

fn parse_within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().replace(',', ".").parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
}

impl Default for Film {
    fn default() -> Self {
        Self {
            shots: 300,
            start: 0,
            step: 1,
            fps: 30.0,
            play: Play::Forward,
            hold: 0.0,
            ease: 0.0,
            view: None,
            scale: Scale::Auto,
            theme: THEMES[0],
            tint: None,
            credits: Credits::default(),
        }
    }
}

/// How many frames show each shot, on the way out and on the way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeline {
    shots: u32,
    play: Play,
    /// In frames.
    hold: u64,
    ease: u64,
}

impl Timeline {
    /// The timeline of a film with so many shots.
    pub fn new(film: &Film, shots: u128) -> Result<Self, ExportError> {
        let [hold, ease] = [film.hold, film.ease].map(|seconds| (seconds * film.fps).round() as u64);
        let shots = u32::try_from(shots).map_err(|_| ExportError::TooLong(shots))?;
        let timeline = Self { shots, play: film.play, hold, ease };
        let length = timeline.legs().iter().sum::<u64>();
        if length <= Film::MOST_FRAMES.into() {
            Ok(timeline)
        } else {
            Err(ExportError::TooLong(length.into()))
        }
    }

    /// The number of shots.
    pub fn shots(self) -> u32 {
        self.shots
    }

    /// The number of frames.
    pub fn length(self) -> u32 {
        self.legs().iter().sum::<u64>() as u32
    }

    /// The frames that show a shot: on the way out, and on the way back. A bounce shows neither end twice.
    pub fn repeats(self, shot: u32) -> [u32; 2] {
        let frames = (self.begins(shot + 1) - self.begins(shot)) as u32;
        match self.play {
            Play::Forward | Play::Loop => [frames, 0],
            Play::Reverse => [0, frames],
            Play::Bounce => [frames, if shot == 0 || shot == self.shots - 1 { 0 } else { frames }],
        }
    }

    /// The shot of each frame.
    pub fn order(self) -> impl Iterator<Item = u32> {
        let leg = move |way: usize| {
            (0..self.shots).flat_map(move |shot| std::iter::repeat_n(shot, self.repeats(shot)[way] as usize))
        };
        leg(0).chain(leg(1).rev())
    }

    fn legs(self) -> [u64; 2] {
        let whole = self.begins(self.shots);
        match self.play {
            Play::Forward | Play::Loop => [whole, 0],
            Play::Reverse => [0, whole],
            Play::Bounce => [whole, self.begins(self.shots - 1).saturating_sub(self.begins(1))],
        }
    }

    /// The frames before a shot, going forwards. While the speed rises evenly from 0 to a shot a frame over
    /// `ease` frames, `t` frames cover `t^2 / (2 ease)` shots.
    fn begins(self, shot: u32) -> u64 {
        let shot = u64::from(shot);
        match 2 * self.ease * shot {
            _ if shot == 0 => 0,
            square if 2 * shot <= self.ease => self.hold + (square - 1).isqrt() + 1,
            _ => self.hold + shot + self.ease.div_ceil(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(shots: u128, play: Play, hold: f64, ease: f64) -> Vec<u32> {
        let timeline = Timeline::new(&Film { play, hold, ease, fps: 1.0, ..Film::default() }, shots).unwrap();
        assert_eq!(timeline.order().count(), timeline.length() as usize);
        timeline.order().collect()
    }

    #[test]
    fn the_order_of_the_shots() {
        assert_eq!(order(3, Play::Forward, 2.0, 0.0), [0, 0, 0, 1, 2]);
        assert_eq!(order(3, Play::Reverse, 1.0, 0.0), [2, 1, 0, 0]);
        assert_eq!(order(4, Play::Bounce, 1.0, 0.0), [0, 0, 1, 2, 3, 2, 1]);
        assert_eq!([1, 2].map(|shots| order(shots, Play::Bounce, 0.0, 0.0)), [vec![0], vec![0, 1]]);
    }

    #[test]
    fn easing_speeds_up_evenly_and_skips_no_shot() {
        for ease in 1..70 {
            let order = order(50, Play::Forward, 0.0, ease.into());
            assert_eq!((order[0], order[order.len() - 1]), (0, 49));
            assert!(order.windows(2).all(|pair| pair[1] - pair[0] <= 1));
            assert!((0..ease).all(|frame| order[frame as usize] == frame * frame / (2 * ease)), "{ease}");
            assert!(order[ease as usize + 1..].windows(2).all(|pair| pair[1] > pair[0]));
        }
    }
}
