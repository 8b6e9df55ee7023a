//! Animations that the tests encode themselves, played into a universe.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::Arc;

use image::{AnimationDecoder, Rgba, RgbaImage};

use super::animation::Animation;
use super::player::Player;
use super::*;
use crate::job::Progress;
use crate::life::reference::live_cells;
use crate::life::{CellSet, Limits, Pattern, Rect, Size, Universe, Viewport};
use crate::seed::{Conversion, Crop, Fit, Framing, Method, Picture};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];
const SIZE: Size = Size::clamped(96, 32);

/// A frame with a square of 16 pixels, whose left side is at `left`.
pub fn square_frame(left: u32, subject: [u8; 4], background: impl Fn(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(SIZE.width(), SIZE.height(), |x, y| {
        let is_inside = (left..left + 16).contains(&x) && (8..24).contains(&y);
        Rgba(if is_inside { subject } else { background(x, y) })
    })
}

/// The cells of that square.
pub fn square_cells(left: u32) -> Rect {
    let left = i64::from(left) - 48;
    Rect { left, top: -8, right: left + 15, bottom: 7 }
}

/// An APNG of frames with their delays in milliseconds.
pub fn apng(frames: &[(RgbaImage, u16)]) -> Vec<u8> {
    let mut file = Vec::new();
    let (width, height) = frames[0].0.dimensions();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (pixels, delay) in frames {
        writer.set_frame_delay(*delay, 1000).unwrap();
        writer.write_image_data(pixels).unwrap();
    }
    writer.finish().unwrap();
    file
}

/// A GIF of 8 x 8 pixels whose parts use every disposal, and reach past the edge.
fn gif_of_parts(delays: [u16; 5]) -> Vec<u8> {
    use gif::DisposalMethod::{Background, Keep, Previous};
    let mut file = Vec::new();
    let mut encoder =
        gif::Encoder::new(&mut file, 8, 8, &[0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255]).unwrap();
    let parts = [(0, 8, Keep), (1, 3, Previous), (2, 4, Background), (5, 5, Keep), (0, 2, Keep)];
    for (index, ((corner, side, dispose), delay)) in parts.into_iter().zip(delays).enumerate() {
        let buffer = Cow::from_iter((0..usize::from(side * side)).map(|at| ((at + index) % 4) as u8));
        let frame = gif::Frame {
            left: corner,
            top: corner,
            width: side,
            height: side,
            dispose,
            delay,
            buffer,
            transparent: Some(0),
            ..gif::Frame::default()
        };
        encoder.write_frame(&frame).unwrap();
    }
    drop(encoder);
    file
}

fn footage(file: &[u8]) -> Option<Footage> {
    Footage::from_animation(file, &Arc::new(Picture::decode(file, Limits::default()).unwrap()))
}

fn all_frames(file: &[u8]) -> Vec<RgbaImage> {
    let mut frames = Animation::detect(file).unwrap().frames(1 << 20).unwrap();
    std::iter::from_fn(|| frames.read().unwrap()).map(|(pixels, _)| pixels).collect()
}

fn frames_by_image<'a>(decoder: impl AnimationDecoder<'a>) -> Vec<RgbaImage> {
    decoder.into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

/// A square that moves four pixels to the right every tenth of a second, and then stands for a minute.
fn moving_square(subject: [u8; 4], background: impl Fn(u32, u32) -> [u8; 4]) -> Footage {
    let frame = |index: u32| {
        (square_frame(4 + 4 * index, subject, &background), if index < 17 { 100 } else { 60_000 })
    };
    footage(&apng(&Vec::from_iter((0..18).map(frame)))).unwrap()
}

struct Run {
    universe: Universe,
    feeder: Feeder,
}

impl Run {
    fn new(footage: Footage, conversion: Conversion) -> Self {
        let pattern = Pattern { topology: "T96,32".parse().ok(), ..Pattern::from_cells(CellSet::default()) };
        let (universe, _) = Universe::new(&pattern, Limits::default(), &Progress::default()).unwrap();
        let feed = Feed::new(footage, Framing::whole(SIZE), conversion, 7);
        Self { universe, feeder: feed.start(Limits::default()).unwrap() }
    }

    /// Runs at 20 generations a second.
    fn until(&mut self, generation: u128) -> &mut Self {
        while self.universe.generation() < generation {
            self.universe.advance(1, None).unwrap();
            let seconds = self.universe.generation() as f64 / 20.0;
            self.feeder.feed(seconds, &mut self.universe, &Progress::default()).unwrap();
        }
        self
    }

    fn cells_in(&self, rect: Rect) -> BTreeSet<(i64, i64)> {
        live_cells(&self.universe).into_iter().filter(|&(x, y)| rect.contains(x, y)).collect()
    }
}

#[test]
fn the_parts_of_a_gif_make_the_same_frames_as_in_another_decoder() {
    let file = gif_of_parts([5; 5]);
    let expected = frames_by_image(image::codecs::gif::GifDecoder::new(Cursor::new(&file)).unwrap());
    assert_eq!(expected.len(), 5);
    assert_eq!(all_frames(&file), expected);
}

#[test]
fn an_apng_blends_and_disposes_and_hides_its_default_picture() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(4, 0).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data([BLACK; 3].as_flattened()).unwrap();
    writer.write_image_data([WHITE; 3].as_flattened()).unwrap();
    writer.set_frame_dimension(2, 1).unwrap();
    for (left, blend, dispose) in [
        (1, png::BlendOp::Source, png::DisposeOp::Previous),
        (1, png::BlendOp::Over, png::DisposeOp::Background),
        (0, png::BlendOp::Over, png::DisposeOp::None),
    ] {
        writer.set_frame_position(left, 0).unwrap();
        writer.set_blend_op(blend).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data([CLEAR, RED].as_flattened()).unwrap();
    }
    writer.finish().unwrap();
    let expected = [[WHITE; 3], [WHITE, CLEAR, RED], [WHITE, WHITE, RED], [WHITE, RED, CLEAR]];
    let frames = Vec::from_iter(all_frames(&file).into_iter().map(RgbaImage::into_raw));
    assert_eq!(frames, expected.map(|pixels| pixels.concat()));
}

#[test]
fn a_webp_is_played() {
    let file = include_bytes!("../../../tests/cases/moving.webp");
    assert_eq!(footage(file).unwrap().duration(), Some(0.5));
    let lit = |frame: &RgbaImage| frame.pixels().position(|pixel| pixel.0 == WHITE);
    assert_eq!(Vec::from_iter(all_frames(file).iter().map(lit)), [Some(0), Some(1), Some(2)]);
}

#[test]
fn frames_come_at_their_times_and_repeat() {
    // Browsers take a delay of 0 or 1 for 10.
    let file = gif_of_parts([0, 1, 2, 50, 28]);
    let frames = all_frames(&file);
    let footage = footage(&file).unwrap();
    assert!((footage.duration().unwrap() - 1.0).abs() < 1e-9);
    let mut player = Player::new(footage, Framing::whole(Size::clamped(8, 8)), Limits::default());
    for (seconds, expected) in [
        (0.0, Some(0)),
        (0.09, None),
        (0.1, Some(1)),
        (0.22, Some(3)),
        (0.71, None),
        (0.99, Some(4)),
        (1.0, Some(0)),
        (1_000_000.21, Some(2)),
    ] {
        let frame = player.frame_at(seconds, &Progress::default()).unwrap();
        assert_eq!(frame.as_ref(), expected.map(|index| &frames[index]), "at {seconds}");
    }
}

#[test]
fn a_still_picture_is_no_footage() {
    assert_eq!(footage(&apng(&[(square_frame(0, WHITE, |_, _| BLACK), 100)])), None);
    assert_eq!(footage(include_bytes!("../../../tests/cases/lossless.webp")), None);
}

#[test]
fn a_file_that_is_cut_short_plays_its_whole_frames_and_a_damaged_one_never_panics() {
    let frames = Vec::from_iter((0..3).map(|left| (RgbaImage::from_pixel(4, 4, Rgba([left; 4])), 100)));
    let webp = include_bytes!("../../../tests/cases/moving.webp").to_vec();
    for (file, whole_frames) in [(gif_of_parts([5; 5]), 4), (apng(&frames), 2)] {
        let cut = if whole_frames == 4 { 5 } else { 20 };
        assert_eq!(all_frames(&file[..file.len() - cut]), all_frames(&file)[..whole_frames]);
    }
    let mut refused = 0;
    for file in [gif_of_parts([5; 5]), apng(&frames), webp] {
        for at in 0..file.len() {
            let mut file = file.clone();
            file[at] ^= 0x14;
            let limits = Limits { memory: 1 << 20, ..Limits::default() };
            let Ok(picture) = Picture::decode(&file, limits).map(Arc::new) else { continue };
            let Some(footage) = Footage::from_animation(&file, &picture) else { continue };
            let mut player = Player::new(footage, Framing::whole(picture.size()), limits);
            refused += usize::from(player.frame_at(100.0, &Progress::default()).is_err());
        }
    }
    assert!(refused > 0);
}

#[test]
fn videos_are_told_by_their_content() {
    assert_eq!(VideoFormat::detect(b"\0\0\0\x20ftypisom\0\0\x02\0"), Some(VideoFormat::QuickTime));
    assert_eq!(VideoFormat::detect(b"\x1A\x45\xDF\xA3\x01\0\0\0\0\0\0\x1F"), Some(VideoFormat::Matroska));
    assert_eq!(VideoFormat::detect(b"RIFF\x10\x20\0\0AVI LIST"), Some(VideoFormat::Avi));
    assert_eq!(VideoFormat::detect(b"\0\0\0\x18ftypheic\0\0\0\0"), None);
    assert_eq!(VideoFormat::detect(b"The free glider: bo$2bo$3o!"), None);
}

#[test]
fn on_any_plain_background_the_subject_is_solid_and_its_trail_ends() {
    for (subject, background) in
        [(WHITE, BLACK), (BLACK, WHITE), (RED, WHITE), (BLACK, CLEAR), (WHITE, CLEAR)]
    {
        let footage = moving_square(subject, |_, _| background);
        let mut run = Run::new(footage.clone(), footage.suitable_conversion(false));
        run.until(20);
        let square = square_cells(44);
        assert_eq!(run.cells_in(square.expanded(2)), square.cells().collect());
        assert!(run.cells_in(square_cells(20)).len() > 15, "behind it");
        assert!(run.cells_in(Rect { left: square.right + 1, ..SIZE.centred() }).is_empty(), "ahead of it");
        let trail_colour = run.feeder.tint().sample(&Viewport::covering(Rect::cell(-20, 0), 0));
        assert_eq!(trail_colour, [subject]);
        assert_eq!(run.until(120).cells_in(Rect::ALL), square_cells(72).cells().collect());
    }
}

#[test]
fn a_background_that_is_nearly_black_gets_no_dots() {
    let dither = Conversion { method: Method::Dither, ..Conversion::default() };
    let cells_ahead = |grey| {
        let mut run = Run::new(moving_square(WHITE, |_, _| [grey, grey, grey, 255]), dither);
        run.until(1).cells_in(square_cells(60)).len()
    };
    assert_eq!(cells_ahead(16), 0);
    assert!(cells_ahead(128).abs_diff(128) < 10);
}

#[test]
fn a_trail_follows_the_rule() {
    let mut run = Run::new(moving_square(WHITE, |_, _| BLACK), Conversion::default());
    let before = run.until(14).cells_in(Rect::ALL);
    let trail = square_cells(8);
    let lives = |&(x, y): &(i64, i64)| {
        let around = Rect::cell(x, y).expanded(1).cells().filter(|cell| before.contains(cell)).count();
        around == 3 || around == 4 && before.contains(&(x, y))
    };
    let expected: BTreeSet<_> = trail.cells().filter(lives).collect();
    assert!(expected.len() > 15);
    assert_eq!(run.until(15).cells_in(trail), expected);
}

#[test]
fn a_background_with_detail_gives_way_to_the_trail_and_comes_back() {
    let stripes = |x: u32, _| if x % 8 < 4 { [200, 200, 200, 255] } else { BLACK };
    let footage = moving_square([255, 255, 0, 255], stripes);
    assert_eq!(footage.suitable_conversion(false).method, Method::Dither);
    assert!(footage.suitable_conversion(true).invert);
    let picture = |left: u32, rect: Rect| -> BTreeSet<_> {
        rect.cells().filter(|&(x, y)| square_cells(left).contains(x, y) || (x + 48) % 8 < 4).collect()
    };
    let mut run = Run::new(footage, Conversion::default());
    run.until(26);
    let ahead = Rect { left: square_cells(56).left, ..SIZE.centred() };
    assert_eq!(run.cells_in(ahead), picture(56, ahead));
    let behind = square_cells(32);
    assert!(run.cells_in(behind).symmetric_difference(&picture(56, behind)).count() > 80);
    assert_eq!(run.until(120).cells_in(Rect::ALL), picture(72, SIZE.centred()));
}

#[test]
fn a_camera_shows_its_newest_frame() {
    let frame = |left| square_frame(left, WHITE, |_, _| BLACK);
    let camera = Footage::live(frame(4));
    let mut run = Run::new(camera.clone(), Conversion::default());
    assert_eq!(run.until(3).cells_in(Rect::ALL), square_cells(4).cells().collect());
    camera.push_frame(frame(30));
    camera.push_frame(frame(60));
    camera.push_frame(RgbaImage::new(2, 2));
    assert_eq!(run.until(4).cells_in(square_cells(60)).len(), 256);
    assert!(run.cells_in(square_cells(30)).is_empty());
}

#[test]
fn a_grid_past_the_cap_is_refused_at_the_start() {
    let framing = Framing::new(Crop::whole(SIZE), Size::clamped(90_000, 90_000), Fit::Cover);
    let feed = Feed::new(moving_square(WHITE, |_, _| BLACK), framing, Conversion::default(), 0);
    assert!(matches!(feed.start(Limits::default()), Err(FootageError::Memory(_))));
}
