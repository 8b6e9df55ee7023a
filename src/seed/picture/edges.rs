//! A picture's outlines, after Canny: blur, gradient, ridges, and weak ridges only where they join strong ones.

use super::Greyscale;
use crate::job::{Cancelled, Progress};
use crate::life::CellSet;

/// A gradient weaker than this is noise in any picture: a step of about 6 greys.
const NOISE_FLOOR: u16 = 14;
/// The share of cells whose gradient counts as strong at level 128, in thousandths.
const STRONG_PER_MILLE: u64 = 150;

/// The outlines as cells. A higher level leaves fewer lines.
pub fn convert(greyscale: &Greyscale, level: u8, progress: &Progress) -> Result<CellSet, Cancelled> {
    let (width, height) = (greyscale.width(), greyscale.height());
    let at = |x: usize, y: usize, [dx, dy]: [isize; 2]| {
        y.saturating_add_signed(dy).min(height - 1) * width + x.saturating_add_signed(dx).min(width - 1)
    };
    let positions = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));

    // Transparent counts as a grey far from the picture's own, so that a cut-out has an outline.
    let lightness: i64 = greyscale.greys().flatten().map(|grey| i64::from(grey) - 128).sum();
    let mut greys: Vec<u8> =
        greyscale.greys().map(|grey| grey.unwrap_or(if lightness < 0 { 255 } else { 0 })).collect();
    for [dx, dy] in [[1, 0], [0, 1]] {
        progress.check()?;
        let blurred = |(x, y)| {
            let taps = (-2..).zip([1, 4, 6, 4, 1]);
            (taps.map(|(by, weight)| weight * u32::from(greys[at(x, y, [by * dx, by * dy])])).sum::<u32>()
                / 16) as u8
        };
        greys = positions().map(blurred).collect();
    }
    let gradient = |x, y| {
        let grey = |dx, dy| i32::from(greys[at(x, y, [dx, dy])]);
        let across = grey(1, -1) + 2 * grey(1, 0) + grey(1, 1) - grey(-1, -1) - 2 * grey(-1, 0) - grey(-1, 1);
        let down = grey(-1, 1) + 2 * grey(0, 1) + grey(1, 1) - grey(-1, -1) - 2 * grey(0, -1) - grey(1, -1);
        (across, down)
    };
    let steepness: Vec<u16> =
        positions().map(|(x, y)| gradient(x, y)).map(|(dx, dy)| (dx * dx + dy * dy).isqrt() as u16).collect();
    progress.check()?;
    let strong = strong_threshold(&steepness, level);

    let is_ridge = |(x, y): (usize, usize)| {
        let here = steepness[y * width + x];
        here >= (strong / 2).max(NOISE_FLOOR) && {
            let (across, down) = gradient(x, y);
            // 5 / 12 is the tangent of half the angle between a side and a diagonal.
            let step = |part: i32, other: i32| {
                if 12 * part.abs() > 5 * other.abs() { part.signum() as isize } else { 0 }
            };
            let [dx, dy] = [step(across, down), step(down, across)];
            here > steepness[at(x, y, [dx, dy])] && here >= steepness[at(x, y, [-dx, -dy])]
        }
    };
    let mut ridges: Vec<bool> = positions().map(is_ridge).collect();
    let mut lines = vec![false; ridges.len()];
    for start in (0..lines.len()).filter(|&start| steepness[start] >= strong) {
        if !ridges[start] {
            continue;
        }
        ridges[start] = false;
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            lines[index] = true;
            for step in 0..9 {
                let next = at(index % width, index / width, [step % 3 - 1, step / 3 - 1]);
                if ridges[next] {
                    ridges[next] = false;
                    pending.push(next);
                }
            }
        }
    }
    // Lines are made two cells thick, which keeps them to the opaque side too. One cell thick, most would die at once.
    greyscale.collect_cells(progress, |y, row| {
        for (x, (cell, grey)) in row.iter_mut().zip(greyscale.row(y)).enumerate() {
            *cell = grey.is_some() && [[0, 0], [1, 0], [0, 1]].iter().any(|&by| lines[at(x, y, by)]);
        }
    })
}

/// The steepness from which a gradient is strong.
fn strong_threshold(steepness: &[u16], level: u8) -> u16 {
    let mut counts = vec![0u64; 1 << 11];
    for &value in steepness {
        counts[usize::from(value)] += 1;
    }
    let strong_count = steepness.len() as u64 * STRONG_PER_MILLE / 1000;
    let mut steeper_count = 0;
    let mut typical = 0;
    for (value, count) in counts.into_iter().enumerate().rev() {
        steeper_count += count;
        if steeper_count > strong_count {
            typical = value;
            break;
        }
    }
    // A drawing is flat nearly everywhere, and a picture of stripes steep everywhere.
    let typical = typical.clamp(2 * usize::from(NOISE_FLOOR), 160);
    (typical * usize::from(level).pow(2) / (128 * 128)) as u16
}
