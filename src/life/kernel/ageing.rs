//! Dying cells. They count up by themselves, so this works on layers in any layout, a block at a time.

/// The most bytes of a layer that are taken at once: a square's.
pub const BLOCK_BYTES: usize = 512;

/// Takes the dying cells out of a copy of layer 0, which leaves those that count as neighbours.
#[inline(always)]
pub fn remove_dying(cells: &mut [u8], age: &[u8]) {
    cells.iter_mut().zip(age).for_each(|(cell, age)| *cell &= !age);
}

/// Finishes a generation. `next` comes as what the rule makes of the `living` cells and leaves as the new
/// layer 0; `ages` are the other layers, and are counted up in place.
#[inline(always)]
pub fn advance_ages(states: u16, [occupied, living]: [&[u8]; 2], next: &mut [u8], ages: &mut [&mut [u8]]) {
    let length = next.len();
    let occupied = &occupied[..length];
    let living = &living[..length];
    let mut carry = [0; BLOCK_BYTES];
    let mut expired = [0; BLOCK_BYTES];
    let carry = &mut carry[..length];
    let expired = &mut expired[..length];
    for at in 0..length {
        carry[at] = occupied[at] & !(living[at] & next[at]);
        expired[at] = carry[at];
    }
    for (bit, age) in ages.iter().enumerate() {
        let unlike_the_last = if (states - 2) >> bit & 1 == 1 { 0 } else { !0 };
        expired.iter_mut().zip(&age[..length]).for_each(|(expired, age)| *expired &= age ^ unlike_the_last);
    }
    for age in ages {
        let age = &mut age[..length];
        for at in 0..length {
            (age[at], carry[at]) = ((age[at] ^ carry[at]) & !expired[at], age[at] & carry[at]);
        }
    }
    for at in 0..length {
        next[at] = (occupied[at] | next[at]) & !expired[at];
    }
}
