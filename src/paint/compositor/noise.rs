//! Smooth noise, which makes the front of a transition ragged.

/// The share of large patches, of patches a third as large, and of single texels.
const SHARES: [f32; 3] = [0.55, 0.25, 0.2];

/// A number from 0 to 1 for a texel, which changes over about `patch` texels. It is mostly near the middle.
pub fn ragged(x: f32, y: f32, patch: f32) -> f32 {
    let [large, small] = [patch, patch / 3.0].map(|side| smooth(x / side, y / side));
    SHARES[0] * large + SHARES[1] * small + SHARES[2] * white(x as u32, y as u32)
}

/// A number from 0 to 1 that looks random.
fn white(x: u32, y: u32) -> f32 {
    let hash = x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77);
    ((hash ^ hash >> 15).wrapping_mul(0xC2B2_AE3D) >> 16) as f32 / 65_535.0
}

/// [`white`], interpolated between whole coordinates.
fn smooth(x: f32, y: f32) -> f32 {
    let (column, row) = (x as u32, y as u32);
    let between = |from: f32, to: f32, share: f32| from + (to - from) * smoothstep(share);
    let along = |row: u32| between(white(column, row), white(column.wrapping_add(1), row), x - column as f32);
    between(along(row), along(row.wrapping_add(1)), y - row as f32)
}

/// Rises from 0 to 1 as `share` does, but sets out and arrives gently.
pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
