//! Finds what a photograph is of, so that a crop keeps it: skin, detail and unusual colours, near the middle.

use image::{ImageBuffer, Luma, Rgba, RgbaImage, imageops};

use crate::life::Size;
use crate::paint::luma;
use crate::seed::{Crop, Fit, Framing, Picture};

/// The size at which a picture is looked at.
const THUMBNAIL: Size = Size::clamped(96, 96);
/// The radius of a subject, in the thumbnail's pixels.
const SUBJECT_RADIUS: f32 = 7.0;
/// Where the eye expects a subject, as shares of a frame's width and height.
const BEST_PLACE: [f32; 2] = [0.5, 0.4];

/// The middle of the subject in a part of a picture, in the picture's pixels.
pub fn find(picture: &Picture, part: Crop) -> [f32; 2] {
    let small = picture.sharp_colours(Framing::new(part, THUMBNAIL, Fit::Contain));
    let interest = imageops::fast_blur(&interest_map(&small), SUBJECT_RADIUS);
    let sides = [small.width(), small.height()].map(|side| side as f32);
    let place = |x: u32, y: u32| [(x as f32 + 0.5) / sides[0], (y as f32 + 0.5) / sides[1]];
    let score = |x: u32, y: u32| {
        let [across, down] = place(x, y);
        let off_centre = (across - BEST_PLACE[0]).powi(2) + (down - BEST_PLACE[1]).powi(2);
        (interest.get_pixel(x, y)[0] + 0.001) * (-3.0 * off_centre).exp()
    };
    let pixels = small.enumerate_pixels().map(|(x, y, _)| (place(x, y), score(x, y)));
    let [across, down] =
        pixels.max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(BEST_PLACE, |(place, _)| place);
    [part.left as f32 + across * part.size.width() as f32, part.top as f32 + down * part.size.height() as f32]
}

/// The largest piece of `part` that has a frame's shape, made smaller by `share`, and placed around a subject.
pub fn crop_around(subject: [f32; 2], part: Crop, frame: Size, share: f32) -> Crop {
    let largest = frame.scaled_to_fit(part.size);
    let sides = [largest.width(), largest.height()].map(|side| ((side as f32 * share) as u32).max(1));
    let starts = [part.left, part.top];
    let room = [part.size.width() - sides[0], part.size.height() - sides[1]];
    let [left, top] = [0, 1].map(|axis| {
        let wanted = subject[axis] - BEST_PLACE[axis] * sides[axis] as f32;
        (wanted as u32).clamp(starts[axis], starts[axis] + room[axis])
    });
    Crop { left, top, size: Size::clamped(sides[0], sides[1]) }
}

/// How much each pixel draws the eye, from 0 to 1.
fn interest_map(picture: &RgbaImage) -> ImageBuffer<Luma<f32>, Vec<f32>> {
    let count = picture.pixels().len() as f32;
    let mean =
        [0, 1, 2].map(|channel| picture.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / count);
    let grey = |x: u32, y: u32| {
        let &Rgba([red, green, blue, _]) =
            picture.get_pixel(x.min(picture.width() - 1), y.min(picture.height() - 1));
        f32::from(luma([red, green, blue])) / 255.0
    };
    ImageBuffer::from_fn(picture.width(), picture.height(), |x, y| {
        let &Rgba([red, green, blue, alpha]) = picture.get_pixel(x, y);
        let colour = [red, green, blue].map(f32::from);
        let slope = (grey(x + 1, y) - grey(x.saturating_sub(1), y)).abs()
            + (grey(x, y + 1) - grey(x, y.saturating_sub(1))).abs();
        let detail = (4.0 * slope).min(1.0);
        let rarity =
            (0..3).map(|channel| (colour[channel] - mean[channel]).abs()).sum::<f32>() / (3.0 * 255.0);
        let interest = 0.3 * detail
            + 0.15 * rarity * grey(x, y).sqrt()
            + 0.55 * skin_likeness(colour) * (0.4 + 0.6 * detail);
        Luma([interest * f32::from(alpha) / 255.0])
    })
}

/// From 0 to 1. Skin of every shade has about the same hue, which is taken apart from its brightness.
fn skin_likeness([red, green, blue]: [f32; 3]) -> f32 {
    if red < 50.0 || red <= green || green < blue {
        return 0.0;
    }
    let near = |value: f32, best: f32, tolerance: f32| (1.0 - ((value - best) / tolerance).powi(2)).max(0.0);
    let saturation = 1.0 - blue / red;
    let hue_degrees = 60.0 * (green - blue) / (red - blue);
    near(saturation, 0.38, 0.25) * near(hue_degrees, 22.0, 20.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Limits;
    use crate::paint::Aspect;

    #[test]
    fn every_shape_of_crop_keeps_the_face_of_a_portrait() {
        let file = include_bytes!("../../../assets/pictures/astronaut.jpg");
        let picture = Picture::decode(file, Limits::default()).unwrap();
        let whole = Crop::whole(picture.size());
        let [x, y] = find(&picture, whole);
        // The face lies from (175, 60) to (275, 180).
        assert!((175.0..275.0).contains(&x) && (60.0..180.0).contains(&y), "{x} {y}");
        for aspect in [Aspect::Portrait, Aspect::Square, Aspect::Landscape] {
            let crop =
                crop_around([x, y], whole, aspect.frame(1080), 0.8).check_inside(picture.size()).unwrap();
            assert!(crop.left <= 175 && crop.left + crop.size.width() >= 275, "{crop}");
            assert!(crop.top <= 60 && crop.top + crop.size.height() >= 180, "{crop}");
        }
    }
}
