//! The limits on a picture's size, which are checked before anything is allocated for it.

use super::error::{MAX_PIXELS, PictureError};
use crate::life::{Limits, Size};
use crate::numbers::with_commas;

/// Colours are kept no finer than this, which is also the largest texture that every adapter takes.
pub const MAX_COLOUR_SIZE: Size = Size::clamped(2048, 2048);

/// Refuses a picture that is empty or too large, and returns the number of pixels.
pub fn check_pixels(width: u32, height: u32) -> Result<u64, PictureError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        pixels @ ..=MAX_PIXELS => Ok(pixels),
        _ => Err(PictureError::TooLarge(width, height)),
    }
}

/// Also refuses one whose file, the `decoder_bytes` that decoding takes, greys and colours do not fit together.
pub fn check_memory(
    file: &[u8],
    (width, height): (u32, u32),
    decoder_bytes: u64,
    limits: Limits,
) -> Result<(), PictureError> {
    let grey_bytes = 2 * check_pixels(width, height)?;
    let colour_bytes = 2 * grey_bytes.min(2 * MAX_COLOUR_SIZE.area());
    let needed =
        (file.len() as u64 + grey_bytes + colour_bytes).saturating_add(decoder_bytes.max(grey_bytes));
    let what = || format!("a picture of {} x {} pixels", with_commas(width), with_commas(height));
    Ok(limits.check_allocation(needed.into(), what)?)
}
