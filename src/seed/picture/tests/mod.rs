//! Pictures that are made on the spot, with answers that can be worked out by hand.

mod assembly;
mod living;
mod methods;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use rand::RngExt;

use super::*;
use crate::life::reference::{live_cells, seeded_rng};
use crate::life::{Cells, Limits, Rect, Size};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Vec::new();
    picture.into().write_to(Cursor::new(&mut file), format).unwrap();
    file
}

fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Picture {
    let pixels = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
    Picture::decode(&encoded(pixels, ImageFormat::Png), Limits::default()).unwrap()
}

fn grey(value: u8) -> [u8; 4] {
    [value, value, value, 255]
}

fn frame_whole(picture: &Picture, grid: Size, fit: Fit) -> Framing {
    Framing::new(Crop::whole(picture.size()), grid, fit)
}

fn threshold(picture: &Picture, grid: Size, fit: Fit, level: u8, invert: bool) -> impl Cells {
    picture.threshold_cells(
        frame_whole(picture, grid, fit),
        Conversion { level, invert, ..Conversion::default() },
    )
}

fn population(picture: &Picture, width: u32, height: u32, level: u8, invert: bool) -> usize {
    live_cells(&threshold(picture, Size::clamped(width, height), Fit::Stretch, level, invert)).len()
}

#[test]
fn grey_is_bt_601_and_alive_at_the_threshold() {
    for (colour, value) in
        [([255, 0, 0, 255], 76), ([0, 255, 0, 255], 150), ([0, 0, 255, 255], 29), (grey(128), 128)]
    {
        let flat = picture(40, 30, |_, _| colour);
        for (width, height) in [(40, 30), (7, 11), (90, 100)] {
            let all = (width * height) as usize;
            assert_eq!(population(&flat, width, height, value, false), all);
            assert_eq!(population(&flat, width, height, value + 1, false), 0);
            assert_eq!(population(&flat, width, height, value + 1, true), all);
        }
    }
}

#[test]
fn scaling_averages_instead_of_picking_pixels() {
    let stripes = picture(120, 120, |x, _| grey(if x % 3 == 0 { 0 } else { 255 }));
    assert_eq!(
        [population(&stripes, 10, 10, 155, false), population(&stripes, 10, 10, 185, false)],
        [100, 0]
    );
}

#[test]
fn transparent_is_dead_either_way_and_lends_no_colour() {
    let half = picture(80, 8, |x, _| if x < 40 { grey(100) } else { [255, 255, 255, 0] });
    assert_eq!([population(&half, 10, 1, 110, false), population(&half, 10, 1, 110, true)], [0, 5]);
}

#[test]
fn the_three_fits() {
    // White, but for the left quarter.
    let wide = picture(80, 40, |x, _| grey(if x < 20 { 0 } else { 255 }));
    let bounds = |fit| threshold(&wide, Size::clamped(20, 20), fit, 128, false).bounds().unwrap();
    assert_eq!(bounds(Fit::Contain), Rect { left: -5, top: -5, right: 9, bottom: 4 });
    assert_eq!(bounds(Fit::Cover), Rect { left: -10, top: -10, right: 9, bottom: 9 });
    assert_eq!(bounds(Fit::Stretch), Rect { left: -5, top: -10, right: 9, bottom: 9 });
}

#[test]
fn any_shape_fills_any_grid() {
    let rng = &mut seeded_rng(1);
    for _ in 0..200 {
        let white = picture(rng.random_range(1..12), rng.random_range(1..12), |_, _| grey(255));
        let grid = Size::clamped(rng.random_range(1..40), rng.random_range(1..40));
        for fit in [Fit::Cover, Fit::Stretch] {
            assert_eq!(
                live_cells(&threshold(&white, grid, fit, 128, false)).len() as u64,
                grid.area(),
                "{grid} {:?}",
                white.size()
            );
        }
    }
}

#[test]
fn bands_join_without_a_seam() {
    let slope = picture(8, 256, |_, y| grey(y as u8));
    let grid = Size::clamped(4096, 768);
    assert_eq!(slope.bands(frame_whole(&slope, grid, Fit::Stretch)).count(), 2);
    for level in [169, 170, 171, 172] {
        let top = threshold(&slope, grid, Fit::Stretch, level, false).bounds().unwrap().top;
        assert_eq!(top + 384, 3 * i64::from(level));
    }
}

#[test]
fn a_large_picture_is_scaled_down_to_its_grid() {
    assert_eq!(Method::Threshold.default_grid(Size::clamped(1000, 301)), Size::clamped(500, 151));
    assert_eq!(Method::Grain.default_grid(Size::clamped(451, 30)), Size::clamped(451, 30));
    assert_eq!(Method::Mosaic.default_grid(Size::clamped(30, 60)), Size::clamped(504, 1008));
}

#[test]
fn every_format_notices_that_it_is_cut_short() {
    let rng = &mut seeded_rng(2);
    let noise = image::RgbImage::from_fn(64, 64, |_, _| image::Rgb([rng.random(); 3]));
    for format in [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Gif,
        ImageFormat::WebP,
        ImageFormat::Bmp,
        ImageFormat::Tiff,
    ] {
        let file = encoded(noise.clone(), format);
        assert!(Picture::decode(&file, Limits::default()).is_ok());
        for length in [20, file.len() / 3, file.len() * 9 / 10] {
            let message =
                Picture::decode(&file[..length], Limits::default()).map(drop).unwrap_err().to_string();
            assert!(message.contains("cut short"), "{format:?} at {length}: {message}");
        }
    }
}

/// Why a file of one pixel is refused whose header claims a square of this side.
fn refusal_of_claim(format: ImageFormat, side: u32) -> String {
    let mut file = encoded(RgbaImage::new(1, 1), format);
    match format {
        ImageFormat::Png => {
            file[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
            let mut crc = flate2::Crc::new();
            crc.update(&file[12..29]);
            file[29..33].copy_from_slice(&crc.sum().to_be_bytes());
        }
        ImageFormat::Bmp => file[18..26].copy_from_slice([side.to_le_bytes(); 2].as_flattened()),
        _ => file[6..10].copy_from_slice([(side as u16).to_le_bytes(); 2].as_flattened()),
    }
    Picture::decode(&file, Limits::default()).map(drop).unwrap_err().to_string()
}

#[test]
fn an_oversized_picture_is_refused_by_its_header() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif] {
        assert_eq!(
            refusal_of_claim(format, 21_000),
            "the picture claims 21,000 x 21,000 pixels, and the limit is 400 megapixels"
        );
    }
    assert!(refusal_of_claim(ImageFormat::Png, 90_000).starts_with("the picture claims 90,000 x 90,000"));
    for (format, side) in
        [(ImageFormat::Bmp, 90_000), (ImageFormat::Bmp, 60_000), (ImageFormat::Png, i32::MAX as u32)]
    {
        let message = refusal_of_claim(format, side);
        assert!(
            message.starts_with("the picture is too large") || message.starts_with("the picture claims"),
            "{format:?} of {side}: {message}"
        );
    }
    let tight = Limits { memory: 1 << 20, ..Limits::default() };
    assert!(matches!(Picture::decode(SAMPLE_PICTURES[0].bytes, tight), Err(PictureError::Memory(_))));
}
