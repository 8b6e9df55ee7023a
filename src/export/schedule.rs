//! For how many frames a video shows each snapshot.

use std::iter::repeat_n;

use super::{ExportError, ExportSettings, PlayOrder};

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
    /// The schedule of a video with so many snapshots, or with as many as fill its duration if it has one.
    /// A loop always has the given number.
    pub fn new(settings: &ExportSettings, snapshots: u128) -> Result<Self, ExportError> {
        let [hold, ease] = [settings.hold, settings.ease].map(|seconds| settings.frames_in(seconds));
        let snapshots = u32::try_from(snapshots).map_err(|_| ExportError::TooLong(snapshots))?;
        let schedule = Self { snapshots, play: settings.play, hold, ease };
        match settings.duration.filter(|_| !settings.play.is_loop()) {
            Some(seconds) => schedule.filling(settings.frames_in(seconds).max(1)),
            None => schedule.within_limit(),
        }
    }

    /// The schedule of a video that has a snapshot of its own for every frame, held or not.
    pub(super) fn without_repeats(settings: &ExportSettings) -> Result<Self, ExportError> {
        let repeating = Self::new(settings, settings.snapshots.into())?;
        let unheld = Self { hold: 0, ease: 0, ..repeating };
        match settings.duration {
            Some(_) => unheld.filling(repeating.total_frames()),
            None => Self { snapshots: repeating.frames_before(repeating.snapshots) as u32, ..unheld }
                .within_limit(),
        }
    }

    /// The schedule of a loop of so many frames, which all differ.
    pub(super) fn for_loop(frames: u128) -> Result<Self, ExportError> {
        Self::new(&ExportSettings::default(), frames)
    }

    fn within_limit(self) -> Result<Self, ExportError> {
        match self.total_frames() {
            frames if frames > ExportSettings::MAX_FRAMES.into() => Err(ExportError::TooLong(frames.into())),
            _ => Ok(self),
        }
    }

    /// As many snapshots as fit into so many frames. Any frames that are left over hold the first.
    fn filling(self, frames: u64) -> Result<Self, ExportError> {
        if frames > ExportSettings::MAX_FRAMES.into() {
            return Err(ExportError::TooLong(frames.into()));
        }
        let mut candidates = (1..=frames as u32).rev().map(|snapshots| Self { snapshots, ..self });
        let longest =
            candidates.find(|schedule| schedule.total_frames() <= frames).ok_or(ExportError::HoldTooLong)?;
        Ok(Self { hold: longest.hold + frames - longest.total_frames(), ..longest })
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
            PlayOrder::Forward | PlayOrder::Loop | PlayOrder::Seamless => {
                FrameCounts { forward: frames, backward: 0 }
            }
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
    fn a_duration_is_met_to_the_frame() {
        for play in [PlayOrder::Forward, PlayOrder::Reverse, PlayOrder::Bounce] {
            for (frames, hold, ease) in
                [(1, 0.0, 0.0), (45, 0.0, 0.0), (46, 0.0, 0.0), (45, 7.0, 20.0), (30, 3.0, 90.0)]
            {
                let duration = Some(f64::from(frames));
                let settings =
                    ExportSettings { play, hold, ease, duration, fps: 1.0, ..ExportSettings::default() };
                assert_eq!(FrameSchedule::new(&settings, 300).unwrap().order().count(), frames as usize);
                assert_eq!(
                    FrameSchedule::without_repeats(&settings).unwrap().order().count(),
                    frames as usize
                );
            }
        }
        let settings = ExportSettings { hold: 2.0, duration: Some(1.0), ..ExportSettings::default() };
        assert!(matches!(FrameSchedule::new(&settings, 300), Err(ExportError::HoldTooLong)));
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
