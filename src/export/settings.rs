//! What a video shows, and for how long it shows each snapshot.

use std::iter::repeat_n;
use std::ops::RangeInclusive;

use super::ExportError;
use crate::life::{Metadata, Rect};
use crate::paint::{Scale, THEMES, Theme};
use crate::seed::Tint;

/// The order of the snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PlayOrder {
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

/// All the settings of an export. Snapshot `k` shows the universe after `start + k * step` generations.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportSettings {
    /// The number of snapshots, from 1. A loop has as many as it needs.
    pub snapshots: u32,
    /// The generations before the first snapshot.
    pub start: u128,
    /// The generations from one snapshot to the next, from 1.
    pub step: u128,
    /// Frames a second.
    pub fps: f64,
    /// The order of the snapshots.
    pub play: PlayOrder,
    /// The seconds that are added to the first snapshot.
    pub hold: f64,
    /// The seconds in which the video gathers speed from the first snapshot.
    pub ease: f64,
    /// The cells in the frame. `None` for the grid, or on the plane all that the video will show.
    pub view: Option<Rect>,
    /// The size of the frame.
    pub scale: Scale,
    /// The colours and shape of the cells.
    pub theme: Theme,
    /// The picture whose colours the cells take.
    pub tint: Option<Tint>,
    /// The name, author and comments for the scene that a single PNG holds.
    pub metadata: Metadata,
}

impl ExportSettings {
    /// The most frames in a video.
    pub const MAX_FRAMES: u32 = super::MAX_FRAMES;

    /// Reads frames a second.
    pub fn parse_fps(text: &str) -> Result<f64, String> {
        parse_in_range(text, 0.1..=240.0)
    }

    /// Reads a time to hold or to ease.
    pub fn parse_seconds(text: &str) -> Result<f64, String> {
        parse_in_range(text.trim().trim_end_matches('s'), 0.0..=600.0)
    }
}

fn parse_in_range(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().replace(',', ".").parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
}

impl Default for ExportSettings {
    fn default() -> Self {
        Self {
            snapshots: 300,
            start: 0,
            step: 1,
            fps: 30.0,
            play: PlayOrder::Forward,
            hold: 0.0,
            ease: 0.0,
            view: None,
            scale: Scale::Auto,
            theme: THEMES[0],
            tint: None,
            metadata: Metadata::default(),
        }
    }
}

/// Frames in the part of a video that plays forwards, and in the part after it that plays backwards.
#[derive(Clone, Copy)]
pub(super) struct FrameCounts {
    pub forward: u32,
    pub backward: u32,
}

/// How many frames show each snapshot, forwards and backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameSchedule {
    snapshots: u32,
    play: PlayOrder,
    /// In frames.
    hold: u64,
    ease: u64,
}

impl FrameSchedule {
    /// The schedule of a video with so many snapshots.
    pub fn new(settings: &ExportSettings, snapshots: u128) -> Result<Self, ExportError> {
        let [hold, ease] =
            [settings.hold, settings.ease].map(|seconds| (seconds * settings.fps).round() as u64);
        let snapshots = u32::try_from(snapshots).map_err(|_| ExportError::TooLong(snapshots))?;
        let schedule = Self { snapshots, play: settings.play, hold, ease };
        let frame_count = schedule.total_frames();
        if frame_count <= ExportSettings::MAX_FRAMES.into() {
            Ok(schedule)
        } else {
            Err(ExportError::TooLong(frame_count.into()))
        }
    }

    /// The number of snapshots.
    pub fn snapshots(self) -> u32 {
        self.snapshots
    }

    /// The number of frames.
    pub fn frame_count(self) -> u32 {
        self.total_frames() as u32
    }

    /// The frames that show a snapshot. A bounce shows neither end twice.
    pub(super) fn repeats(self, snapshot: u32) -> FrameCounts {
        let frames = (self.frames_before(snapshot + 1) - self.frames_before(snapshot)) as u32;
        let is_end = snapshot == 0 || snapshot == self.snapshots - 1;
        match self.play {
            PlayOrder::Forward | PlayOrder::Loop => FrameCounts { forward: frames, backward: 0 },
            PlayOrder::Reverse => FrameCounts { forward: 0, backward: frames },
            PlayOrder::Bounce => FrameCounts { forward: frames, backward: if is_end { 0 } else { frames } },
        }
    }

    /// The snapshot of each frame.
    pub fn order(self) -> impl Iterator<Item = u32> {
        let forward = (0..self.snapshots)
            .flat_map(move |snapshot| repeat_n(snapshot, self.repeats(snapshot).forward as usize));
        let backward = (0..self.snapshots)
            .flat_map(move |snapshot| repeat_n(snapshot, self.repeats(snapshot).backward as usize));
        forward.chain(backward.rev())
    }

    fn total_frames(self) -> u64 {
        let one_way = self.frames_before(self.snapshots);
        match self.play {
            PlayOrder::Bounce => {
                one_way + self.frames_before(self.snapshots - 1).saturating_sub(self.frames_before(1))
            }
            _ => one_way,
        }
    }

    /// The frames before a snapshot, going forwards. While the speed rises evenly from 0 to a snapshot a frame over
    /// `ease` frames, `t` frames cover `t^2 / (2 ease)` snapshots.
    fn frames_before(self, snapshot: u32) -> u64 {
        let snapshot = u64::from(snapshot);
        match 2 * self.ease * snapshot {
            _ if snapshot == 0 => 0,
            square if 2 * snapshot <= self.ease => self.hold + (square - 1).isqrt() + 1,
            _ => self.hold + snapshot + self.ease.div_ceil(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(snapshots: u128, play: PlayOrder, hold: f64, ease: f64) -> Vec<u32> {
        let schedule = FrameSchedule::new(
            &ExportSettings { play, hold, ease, fps: 1.0, ..ExportSettings::default() },
            snapshots,
        )
        .unwrap();
        assert_eq!(schedule.order().count(), schedule.frame_count() as usize);
        schedule.order().collect()
    }

    #[test]
    fn the_order_of_the_snapshots() {
        assert_eq!(order(3, PlayOrder::Forward, 2.0, 0.0), [0, 0, 0, 1, 2]);
        assert_eq!(order(3, PlayOrder::Reverse, 1.0, 0.0), [2, 1, 0, 0]);
        assert_eq!(order(4, PlayOrder::Bounce, 1.0, 0.0), [0, 0, 1, 2, 3, 2, 1]);
        assert_eq!(
            [1, 2].map(|snapshots| order(snapshots, PlayOrder::Bounce, 0.0, 0.0)),
            [vec![0], vec![0, 1]]
        );
    }

    #[test]
    fn easing_speeds_up_evenly_and_skips_no_snapshot() {
        for ease in 1..70 {
            let order = order(50, PlayOrder::Forward, 0.0, ease.into());
            assert_eq!((order[0], order[order.len() - 1]), (0, 49));
            assert!(order.windows(2).all(|pair| pair[1] - pair[0] <= 1));
            assert!((0..ease).all(|frame| order[frame as usize] == frame * frame / (2 * ease)), "{ease}");
            assert!(order[ease as usize + 1..].windows(2).all(|pair| pair[1] > pair[0]));
        }
    }
}
