//! Images, and arithmetic on whole rows of their pixels. The loops treat a row as plain bytes, so that they are vectorised.

use super::Rgb;

/// A colour in sRGB that is multiplied by its opacity, and that opacity.
pub type Rgba = [u8; 4];

/// The pixels of an image, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "described above")]
pub struct RasterImage {
    pub width: usize,
    pub height: usize,
    /// An index into a palette for each pixel, or where there is no palette an [`Rgba`].
    pub bytes: Vec<u8>,
}

/// What all the images of one export have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    /// Pixels across and down.
    pub size: [usize; 2],
    /// The colours that pixels are indices of, the background first.
    pub palette: Option<Vec<Rgb>>,
    /// The colour where nothing has been.
    pub background: Rgba,
}

impl PixelFormat {
    /// Whether some pixels may not be opaque.
    pub fn is_transparent(&self) -> bool {
        self.background[3] != u8::MAX
    }

    /// An image's pixels, whether it has a palette or not.
    pub fn to_rgba(&self, image: RasterImage) -> Vec<Rgba> {
        match &self.palette {
            Some(palette) => image.bytes.iter().map(|&index| opaque(palette[usize::from(index)])).collect(),
            None => image.bytes.as_chunks().0.to_vec(),
        }
    }
}

/// A colour that hides what is behind it.
#[inline]
pub fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, u8::MAX]
}

/// A colour as it looks on black.
#[inline]
pub fn without_alpha([red, green, blue, _]: Rgba) -> Rgb {
    [red, green, blue]
}

/// A colour that is no longer multiplied by its opacity, as files want it.
pub fn unmultiplied(colour: Rgba) -> [u8; 4] {
    let alpha = u16::from(colour[3]);
    let [red, green, blue] = without_alpha(colour)
        .map(|channel| ((u16::from(channel) * 255 + alpha / 2) / alpha.max(1)).min(255) as u8);
    [red, green, blue, colour[3]]
}

/// The byte `share` 255ths of the way from one to another.
#[inline]
pub(super) fn mix_byte(from: u8, to: u8, share: u8) -> u8 {
    let share = u16::from(share);
    ((u16::from(from) * (255 - share) + u16::from(to) * share + 127) / 255) as u8
}

/// The colour `share` 256ths of the way from one to another, with all four channels in one multiplication.
#[inline]
pub(super) fn interpolate(from: Rgba, to: Rgba, share: u16) -> Rgba {
    const CHANNELS: u64 = 0x00FF_00FF_00FF_00FF;
    let spread = |colour: Rgba| {
        let packed = u64::from(u32::from_le_bytes(colour));
        (packed | packed << 24) & CHANNELS
    };
    let share = u64::from(share);
    let mixed = (spread(from) * (256 - share) + spread(to) * share + 0x0080_0080_0080_0080) >> 8 & CHANNELS;
    ((mixed | mixed >> 24) as u32).to_le_bytes()
}

/// Sets a row to lie `share` 256ths of the way from one row to another.
pub(super) fn interpolate_rows(row: &mut [Rgba], from: &[Rgba], to: &[Rgba], share: u16) {
    for ((byte, &from), &to) in
        row.as_flattened_mut().iter_mut().zip(from.as_flattened()).zip(to.as_flattened())
    {
        *byte = ((u16::from(from) * (256 - share) + u16::from(to) * share + 128) >> 8) as u8;
    }
}

/// Sets each byte of a row to lie between those of two others, by its own share in 255ths.
pub(super) fn mix_rows(row: &mut [Rgba], from: &[Rgba], to: &[Rgba], shares: &[Rgba]) {
    let ends = from.as_flattened().iter().zip(to.as_flattened());
    for ((byte, (&from, &to)), &share) in
        row.as_flattened_mut().iter_mut().zip(ends).zip(shares.as_flattened())
    {
        *byte = mix_byte(from, to, share);
    }
}

/// Moves each byte of a row towards that of another, by its own share in 255ths.
pub(super) fn blend_row(row: &mut [Rgba], to: &[Rgba], shares: &[Rgba]) {
    for ((byte, &to), &share) in
        row.as_flattened_mut().iter_mut().zip(to.as_flattened()).zip(shares.as_flattened())
    {
        *byte = mix_byte(*byte, to, share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_interpolation_agrees_with_one_channel_at_a_time() {
        let (from, to) = ([0, 255, 17, 200], [255, 0, 99, 201]);
        for share in 0..=256 {
            let mut row = [[0; 4]];
            interpolate_rows(&mut row, &[from], &[to], share);
            assert_eq!(interpolate(from, to, share), row[0]);
        }
        assert_eq!([0, 128, 256].map(|share| interpolate(from, to, share)), [from, [128, 128, 58, 201], to]);
    }
}
