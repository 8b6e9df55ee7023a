//! H.264's levels, which tell a player whether it is strong enough for a video.

use crate::remedies::LOWER_FPS;
use std::fmt;

/// The High profile allows so many bits for each unit of a level's bit rate and buffer (table A-2).
const HIGH_PROFILE_FACTOR: f64 = 1250.0;
/// The highest level of a phone that plays Full HD, and of one that plays 4K.
const FULL_HD_PHONE_LEVEL: u8 = 42;
const BEST_PHONE_LEVEL: u8 = 52;

/// A row of the standard's table A-1. A macroblock is 16 x 16 pixels.
#[derive(Clone, Copy)]
pub struct Level {
    /// Ten times the level's number.
    pub idc: u8,
    /// MaxMBPS.
    macroblocks_per_second: u32,
    /// MaxFS.
    frame_macroblocks: u32,
    /// MaxDpbMbs: the room for reference frames.
    reference_macroblocks: u32,
    /// MaxBR.
    bit_rate: u32,
    /// MaxCPB: the room for frames that have arrived and are not yet decoded.
    buffer: u32,
}

/// The levels from 3.1 on, which every player has.
const LEVELS: [Level; 11] = [
    Level::new(31, 108_000, 3_600, 18_000, 14_000, 14_000),
    Level::new(32, 216_000, 5_120, 20_480, 20_000, 20_000),
    Level::new(40, 245_760, 8_192, 32_768, 20_000, 25_000),
    Level::new(41, 245_760, 8_192, 32_768, 50_000, 62_500),
    Level::new(42, 522_240, 8_704, 34_816, 50_000, 62_500),
    Level::new(50, 589_824, 22_080, 110_400, 135_000, 135_000),
    Level::new(51, 983_040, 36_864, 184_320, 240_000, 240_000),
    Level::new(52, 2_073_600, 36_864, 184_320, 240_000, 240_000),
    Level::new(60, 4_177_920, 139_264, 696_320, 240_000, 240_000),
    Level::new(61, 8_355_840, 139_264, 696_320, 480_000, 480_000),
    HIGHEST_LEVEL,
];
const HIGHEST_LEVEL: Level = Level::new(62, 16_711_680, 139_264, 696_320, 800_000, 800_000);

/// What is known of a video before it is encoded.
#[derive(Clone, Copy)]
pub struct VideoFormat {
    pub size: [usize; 2],
    pub fps: f64,
    pub reference_frames: u32,
}

impl Level {
    const fn new(
        idc: u8,
        macroblocks_per_second: u32,
        frame_macroblocks: u32,
        reference_macroblocks: u32,
        bit_rate: u32,
        buffer: u32,
    ) -> Self {
        Self { idc, macroblocks_per_second, frame_macroblocks, reference_macroblocks, bit_rate, buffer }
    }

    fn covers_format(&self, format: VideoFormat) -> bool {
        let [across, down] = format.size.map(|side| side.div_ceil(16) as u64);
        let macroblocks = across * down;
        macroblocks <= self.frame_macroblocks.into()
            && across.max(down).pow(2) <= 8 * u64::from(self.frame_macroblocks)
            && macroblocks as f64 * format.fps <= self.macroblocks_per_second.into()
            && macroblocks * u64::from(format.reference_frames) <= self.reference_macroblocks.into()
    }

    /// A leaky bucket: each frame pours its bits in, they drain at the level's rate, and it must never overflow.
    /// The mean rate counts too, since a short video that would fit in the bucket is often played in a loop.
    fn covers_bit_rate(&self, frame_bytes: &[u32], fps: f64) -> bool {
        let bit_rate = f64::from(self.bit_rate) * HIGH_PROFILE_FACTOR;
        let capacity = f64::from(self.buffer) * HIGH_PROFILE_FACTOR;
        let mut waiting_bits = 0.0;
        for &bytes in frame_bytes {
            waiting_bits = f64::max(waiting_bits - bit_rate / fps, 0.0) + 8.0 * f64::from(bytes);
            if waiting_bits > capacity {
                return false;
            }
        }
        mean_bit_rate(frame_bytes, fps) <= bit_rate
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.idc / 10, self.idc % 10)
    }
}

fn mean_bit_rate(frame_bytes: &[u32], fps: f64) -> f64 {
    let bytes: f64 = frame_bytes.iter().copied().map(f64::from).sum();
    8.0 * bytes * fps / frame_bytes.len().max(1) as f64
}

impl VideoFormat {
    /// The lowest level that covers frames of these sizes, or else the highest that there is.
    pub fn level(self, frame_bytes: &[u32]) -> Level {
        let covers =
            |level: &Level| level.covers_format(self) && level.covers_bit_rate(frame_bytes, self.fps);
        LEVELS.into_iter().find(covers).unwrap_or(HIGHEST_LEVEL)
    }

    /// Why a video with frames of these sizes may not play everywhere.
    pub fn warnings(self, frame_bytes: &[u32]) -> Vec<String> {
        let [width, height] = self.size;
        let format_level = self.level(&[]);
        let level = self.level(frame_bytes);
        let mut warnings = Vec::new();
        if width.max(height) > 4096 || width.min(height) > 2304 {
            warnings.push(format!(
                "many phones and browsers cannot play {width}x{height}; they stop at 4096x2304"
            ));
        } else if format_level.idc > BEST_PHONE_LEVEL {
            warnings.push(format!(
                "many phones and browsers cannot play {width}x{height} at {} frames a second; choose {}",
                self.fps, LOWER_FPS.command_line
            ));
        }
        if level.idc > format_level.idc.max(FULL_HD_PHONE_LEVEL) {
            warnings.push(format!(
                "many phones cannot play this video, whose bit rate ({:.0} Mbit/s on average) raises it to H.264 \
                 level {level}; choose fewer and larger cells, or {}", mean_bit_rate(frame_bytes, self.fps) / 1e6, LOWER_FPS.command_line
            ));
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(width: usize, height: usize, fps: f64) -> VideoFormat {
        VideoFormat { size: [width, height], fps, reference_frames: 2 }
    }

    /// Ten seconds at 30 frames a second.
    fn steady(megabits_per_second: f64) -> Vec<u32> {
        vec![(megabits_per_second * 1e6 / 8.0 / 30.0) as u32; 300]
    }

    #[test]
    fn well_known_formats_have_their_levels() {
        let formats = [
            (format(1280, 720, 30.0), 31),
            (format(1280, 720, 60.0), 32),
            (format(1080, 1920, 30.0), 40),
            (format(1920, 1080, 60.0), 42),
            (VideoFormat { reference_frames: 5, ..format(1920, 1080, 30.0) }, 50),
            (format(3840, 2160, 30.0), 51),
            (format(3840, 2160, 60.0), 52),
            (format(7680, 4320, 30.0), 60),
            (format(4096, 48, 1.0), 40),
        ];
        for (format, idc) in formats {
            assert_eq!(format.level(&[]).idc, idc, "{:?} at {}", format.size, format.fps);
        }
    }

    #[test]
    fn the_bit_rate_raises_the_level() {
        let rates = [(17.4, 31), (17.6, 32), (28.8, 41), (62.4, 41), (63.0, 50), (301.0, 61), (2000.0, 62)];
        for (megabits, idc) in rates {
            assert_eq!(format(640, 360, 30.0).level(&steady(megabits)).idc, idc, "{megabits}");
        }
    }

    #[test]
    fn a_burst_counts_if_it_overflows_the_buffer() {
        // Level 3.1 drains 17.5 Mbit/s and holds 17.5 Mbit, so it bears twice its rate for just under a second.
        let with_burst = |frames: usize| {
            let frame_bytes = [&steady(1.0), &steady(35.0)[..frames], &steady(1.0)].concat();
            format(640, 360, 30.0).level(&frame_bytes).idc
        };
        assert_eq!([with_burst(28), with_burst(31)], [31, 32]);
        assert_eq!(format(640, 360, 30.0).level(&steady(35.0)[..10]).idc, 41);
    }

    #[test]
    fn what_phones_cannot_play_gets_a_warning() {
        let cases = [
            (format(4096, 2304, 30.0), 100.0, None),
            (format(2304, 4096, 30.0), 1.0, None),
            (format(1080, 1920, 30.0), 60.0, None),
            (format(4200, 1000, 30.0), 1.0, Some("4096x2304")),
            (format(1000, 4200, 30.0), 1.0, Some("4096x2304")),
            (format(2400, 2400, 30.0), 1.0, Some("4096x2304")),
            (format(3840, 2160, 120.0), 1.0, Some("at 120 frames a second")),
            (format(1080, 1920, 30.0), 70.0, Some("(70 Mbit/s on average) raises it to H.264 level 5.0")),
        ];
        for (format, megabits, expected) in cases {
            let warnings = format.warnings(&steady(megabits));
            assert_eq!(warnings.len(), usize::from(expected.is_some()), "{:?}: {warnings:?}", format.size);
            assert!(warnings.concat().contains(expected.unwrap_or_default()), "{warnings:?}");
        }
    }
}
