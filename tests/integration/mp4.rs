//! MP4 files: the index, the level, and the warnings about where they play.

use std::process::{Command, Stdio};

use rusty_h264::YuvFrame;

use crate::{Process, TestFolder};

/// Noise that lasts, unless the sides are powers of two, at 240 frames a second: a high bit rate from few pixels.
const NOISE: &str = "soup --seed 1 --rule B1357/S1357 --density 50% --cell-size 1 --theme mono --fps 240";

/// All that follows the first box header with this name.
fn after<'a>(file: &'a [u8], name: &[u8; 4]) -> &'a [u8] {
    &file[file.windows(4).position(|four| four == name).unwrap() + 4..]
}

/// A big-endian number.
fn number(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// A list of 32-bit numbers that begins with their count.
fn table(bytes: &[u8]) -> Vec<usize> {
    bytes[4..].chunks(4).take(number(&bytes[..4])).map(number).collect()
}

/// The bytes of each frame, found through the index.
fn samples(file: &[u8]) -> Vec<&[u8]> {
    let [start] = table(&after(file, b"stco")[4..])[..] else { panic!("more than one chunk") };
    let mut rest = &file[start..];
    let sizes = table(&after(file, b"stsz")[8..]);
    let samples = sizes.into_iter().map(|size| rest.split_off(..size).unwrap()).collect();
    assert!(rest.is_empty());
    samples
}

/// The sequence and the picture parameter set.
fn parameter_sets(file: &[u8]) -> [&[u8]; 2] {
    let mut rest = &after(file, b"avcC")[5..];
    [(); 2].map(|()| {
        let count_and_length = rest.split_off(..3).unwrap();
        rest.split_off(..number(&count_and_length[1..])).unwrap()
    })
}

/// The frames of a file.
pub fn decode(file: &[u8]) -> Vec<YuvFrame> {
    let mut units = parameter_sets(file).to_vec();
    for mut sample in samples(file) {
        while let Some(length) = sample.split_off(..4) {
            units.push(sample.split_off(..number(length)).unwrap());
        }
    }
    let stream = Vec::from_iter(units.into_iter().flat_map(|unit| [&[0, 0, 0, 1], unit].concat()));
    rusty_h264::Decoder::new().decode_stream(&stream).unwrap()
}

/// Ten times the level, which must be the same in both places that name it.
fn level(file: &[u8]) -> u8 {
    let [sequence, _] = parameter_sets(file);
    assert_eq!(sequence[3], after(file, b"avcC")[3]);
    sequence[3]
}

#[test]
fn the_index_finds_the_frames_and_the_key_frames() {
    let folder = TestFolder::new();
    let report = folder.json(&format!("render {NOISE} --size 48x48 --frames 120 -o a.mp4"));
    let file = folder.read("a.mp4");
    assert_eq!(report["bytes"], file.len());
    assert_eq!(decode(&file).len(), 120);
    let unit_types = Vec::from_iter(samples(&file).into_iter().map(|sample| sample[4] & 31));
    // Types 1 and 5 are slices, the second of a key frame. Parameter sets here could name another level.
    assert!(unit_types.iter().all(|unit_type| [1, 5].contains(unit_type)));
    let key_frames = Vec::from_iter((1..=120).filter(|frame| unit_types[frame - 1] == 5));
    assert!(key_frames.len() >= 3);
    assert_eq!(table(&after(&file, b"stss")[4..]), key_frames);
}

#[test]
fn the_level_covers_the_bit_rate() {
    let folder = TestFolder::new();
    // The High profile's limits in Mbit/s: 17.5 at level 3.1, 25 at 4, 62.5 at 4.1, and 168.75 at 5.
    let cases = [("64x64", 0.0..17.5, 31), ("176x176", 25.0..62.5, 41), ("288x288", 62.5..168.75, 50)];
    for (size, megabits, expected) in cases {
        let output = folder.run(&format!("render {NOISE} --size {size} --frames 6 -o a.mp4")).ok();
        let file = folder.read("a.mp4");
        let rate = samples(&file).concat().len() as f64 * 8.0 * 240.0 / 6.0 / 1e6;
        assert!(megabits.contains(&rate), "{size}: {rate}");
        assert_eq!(level(&file), expected, "{size}");
        assert_eq!(output.err.contains("many phones cannot play"), expected == 50, "{}", output.err);
    }
}

#[test]
fn a_side_past_4096_gets_a_warning() {
    let folder = TestFolder::new();
    for (size, is_too_large) in [("4096x48", false), ("4200x48", true), ("48x4200", true)] {
        let output = folder.run(&format!("render soup --size {size} --cell-size 1 --frames 1 -o a.mp4")).ok();
        assert_eq!(output.err.contains("they stop at 4096x2304"), is_too_large, "{size}: {}", output.err);
    }
}

#[test]
fn a_video_may_be_larger_than_the_memory_limit() {
    let folder = TestFolder::new();
    folder.run(&format!("render {NOISE} --size 130x130 --frames 170 --memory 1M -o a.mp4")).ok();
    let file = folder.read("a.mp4");
    assert!(file.len() > 1 << 20, "{}", file.len());
    assert_eq!(samples(&file).len(), 170);
}

#[test]
#[ignore = "needs ffmpeg; .ci/run installs it"]
fn the_level_and_the_colours_through_ffmpeg() {
    let folder = TestFolder::new();
    folder.run(&format!("render {NOISE} --size 176x176 --frames 60 -o a.mp4")).ok();
    let entries = "stream=profile,level,color_range,color_space,r_frame_rate,duration,nb_read_frames";
    let mut command = Command::new("ffprobe");
    command.args(["-v", "warning", "-count_frames", "-show_entries", entries, "-of", "csv=p=0"]);
    command.arg(folder.path("a.mp4")).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = Process::spawn(&mut command).finish().ok();
    assert_eq!(output.err, "");
    assert_eq!(output.out, "High,41,tv,bt709,240/1,0.250000,60\n");
}
