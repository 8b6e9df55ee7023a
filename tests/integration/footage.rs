//! Video files as a source.

use std::process::Command;

use vivarium::internal::{
    Conversion, Crop, Feed, Limits, Progress, Rect, Scene, SceneOptions, Source, Universe,
};

use crate::{RunOutput, TestFolder};

/// Two seconds of 96 x 64 pixels, in which a white square of 16 moves right from (8, 8), by 32 pixels a second.
const MOVING_SQUARE: &str =
    "color=black:96x64:r=8:d=2[back];color=white:16x16:r=8:d=2[square];[back][square]overlay=8+32*t:8";

fn ffmpeg(folder: &TestFolder, arguments: &[&str], output: &str) {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder.path("")).args(["-nostdin", "-v", "error"]);
    assert!(command.args(arguments).arg(folder.path(output)).status().unwrap().success());
}

fn make_video(folder: &TestFolder, name: &str) {
    ffmpeg(folder, &["-filter_complex", MOVING_SQUARE], name);
}

fn is_solid(universe: &Universe, left: i64, top: i64) -> bool {
    let inside = Rect { left, top, right: left + 15, bottom: top + 15 }.expanded(-1);
    inside.cells().all(|(x, y)| universe.cell(x, y) == 1)
}

#[test]
fn a_video_without_ffmpeg_or_from_a_pipe_says_what_to_do() {
    let folder = TestFolder::new();
    let head = b"\0\0\0\x20ftypisom\0\0\x02\0isomiso2avc1mp41";
    folder.write("clip.mp4", head);
    RunOutput::from_command(folder.command("run clip.mp4").env("PATH", folder.path("")), b"")
        .fails(1, "clip.mp4: reading a video takes ffmpeg");
    RunOutput::from_command(&mut folder.command("run -"), head).fails(1, "give the name of its file");
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_container_feeds_and_repeats_through_ffmpeg() {
    let folder = TestFolder::new();
    let limits = Limits::default();
    let progress = &Progress::default();
    for name in ["a.mp4", "a.mov", "a.webm", "a.mkv", "a.avi"] {
        make_video(&folder, name);
        let source = Source::from_file(&folder.path(name), &Default::default(), limits, progress).unwrap();
        let footage = source.footage().unwrap();
        assert_eq!(footage.duration(), Some(2.0), "{name}");
        let crop: Crop = "88x32+8+0".parse().unwrap();
        let options = SceneOptions { crop: Some(crop), ..SceneOptions::default() };
        let Scene { mut universe, picture, .. } = Scene::new(source, &options, limits, progress).unwrap();
        assert!(is_solid(&universe, -44, -8), "{name}");
        let (_, framing) = picture.unwrap();
        let mut feeder = Feed::new(footage, framing, Conversion::default(), 1).start(limits).unwrap();
        for (seconds, left) in [(0.55, -28), (1.55, 4), (2.05, -44), (9.05, -12)] {
            feeder.feed(seconds, &mut universe, progress).unwrap();
            assert!(is_solid(&universe, left, -8), "{name} at {seconds}");
        }
    }
    #[cfg(target_os = "linux")]
    assert_eq!(std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default(), "");
}

#[test]
#[ignore = "needs ffmpeg"]
fn any_name_rotation_and_pixel_shape_is_read_through_ffmpeg() {
    let folder = TestFolder::new();
    make_video(&folder, "plain.mp4");
    let first_frame = |name: &str| {
        let output = folder.run(&format!("run --size 96x96 -o - -- {name}")).ok().out;
        output.lines().filter(|line| !line.starts_with("#N")).collect::<String>()
    };
    for name in ["-i.mp4", "concat:a|b", "pipe:0", "100%d.txt"] {
        folder.write(name, folder.read("plain.mp4"));
        assert_eq!(first_frame(name), first_frame("plain.mp4"), "{name}");
    }

    // A track's matrix says how it is turned: here by a quarter, clockwise.
    let mut turned = folder.read("plain.mp4");
    let matrix = turned.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    turned[matrix..][..20].copy_from_slice([0, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes).as_flattened());
    folder.write("turned.mp4", turned);
    ffmpeg(&folder, &["-i", "plain.mp4", "-vf", "setsar=2"], "wide.mp4");
    let (limits, progress) = (Limits::default(), &Progress::default());
    for (name, size, [left, top]) in [("turned.mp4", "64x96", [8, -40]), ("wide.mp4", "192x64", [-80, -24])] {
        let source = Source::from_file(&folder.path(name), &Default::default(), limits, progress).unwrap();
        let footage = source.footage().unwrap();
        assert_eq!(footage.first_picture().size(), size.parse().unwrap());
        let mut scene = Scene::new(source, &SceneOptions::default(), limits, progress).unwrap();
        let feed = Feed::new(footage, scene.picture.unwrap().1, Conversion::default(), 1);
        feed.start(limits).unwrap().feed(0.0, &mut scene.universe, progress).unwrap();
        assert!(is_solid(&scene.universe, left, top), "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_of_one_short_frame_stands_still_through_ffmpeg() {
    let folder = TestFolder::new();
    ffmpeg(&folder, &["-filter_complex", MOVING_SQUARE, "-r", "120", "-frames:v", "1"], "short.mp4");
    let (limits, progress) = (Limits::default(), &Progress::default());
    let source = Source::from_file(&folder.path("short.mp4"), &Default::default(), limits, progress).unwrap();
    let footage = source.footage().unwrap();
    let mut scene = Scene::new(source, &SceneOptions::default(), limits, progress).unwrap();
    let feed = Feed::new(footage, scene.picture.unwrap().1, Conversion::default(), 1);
    scene.universe.advance(1, None).unwrap();
    feed.start(limits).unwrap().feed(5.0, &mut scene.universe, progress).unwrap();
    assert!(is_solid(&scene.universe, -40, -24));
}

#[test]
#[ignore = "needs ffmpeg"]
fn sound_alone_and_damage_are_named_through_ffmpeg() {
    let folder = TestFolder::new();
    ffmpeg(&folder, &["-f", "lavfi", "-i", "sine=d=0.2"], "sound.mp4");
    folder.run("run sound.mp4").fails(1, "sound.mp4: this file holds no video stream");
    make_video(&folder, "whole.mp4");
    folder.write("half.mp4", &folder.read("whole.mp4")[..600]);
    folder.run("run half.mp4").fails(1, "half.mp4: the video is damaged or cut short");
}
