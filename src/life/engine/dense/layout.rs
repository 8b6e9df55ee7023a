//! Where the dense engine keeps each cell.
//!
//! A row is cut into eight segments of `length` cells, which are laid over one another: cell `x` is bit
//! `x / length` of byte `1 + x % length`. So the neighbours of a whole vector of cells are the same vector
//! loaded one byte earlier and one byte later, and the kernel never shifts.
//!
//! ```text
//!          byte 0   |   1    2   ..   n   |  n + 1       n = length
//! bit 0      -1     |   0    1   ..  n-1  |    n
//! bit 1     n-1     |   n   n+1  .. 2n-1  |   2n
//!  ..               |                     |
//! bit 7    7n-1     |  7n  7n+1  .. 8n-1  |   8n
//! ```
//!
//! The two outer bytes repeat cells from the other end. Cells -1 and `width` are ghosts, which show what
//! lies beyond the boundary, and cells after that hold garbage. One ghost row lies above the grid, and one below.

use crate::life::kernel::MAX_VECTOR_BYTES;
use crate::life::{OutOfMemory, Size, bits};

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub width: usize,
    pub height: usize,
    /// Bytes of cells in a row: a multiple of 8, so that segments begin on a byte of the unpacked row.
    pub length: usize,
    /// Bytes from one row to the next.
    pub stride: usize,
}

/// A cell's position in its row.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitPosition {
    byte: usize,
    bit: u32,
}

impl BitPosition {
    #[inline]
    pub fn get(self, row: &[u8]) -> bool {
        row[self.byte] >> self.bit & 1 == 1
    }

    #[inline]
    pub fn set(self, row: &mut [u8], alive: bool) {
        row[self.byte] = row[self.byte] & !(1 << self.bit) | u8::from(alive) << self.bit;
    }
}

impl Layout {
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width() as usize, size.height() as usize);
        let length = width.div_ceil(64) * 8;
        Self { width, height, length, stride: length.next_multiple_of(MAX_VECTOR_BYTES) + MAX_VECTOR_BYTES }
    }

    /// The bytes of one generation.
    pub fn plane_bytes(&self) -> u128 {
        self.stride as u128 * (self.height as u128 + 2)
    }

    /// An empty row as a plain bit string.
    pub fn empty_bit_row(&self) -> Vec<u64> {
        vec![0; self.length / 8]
    }

    /// The position of cell `x`, which may be the ghost at `width`.
    pub fn bit_position(&self, x: usize) -> BitPosition {
        match x / self.length {
            8 => BitPosition { byte: self.length + 1, bit: 7 },
            segment => BitPosition { byte: 1 + x % self.length, bit: segment as u32 },
        }
    }

    /// The bytes of a row that hold cells.
    #[inline(always)]
    pub fn cells<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        &row[1..=self.length]
    }

    /// Adds the live cells of a plain bit string to a row.
    pub fn pack(&self, bit_row: &[u64], row: &mut [u8]) {
        for (index, bytes) in row[1..=self.length].as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let segments = std::array::from_fn(|segment| {
                let at = segment * bit_row.len() + index;
                (bit_row[at / 8] >> (at % 8 * 8)) as u8
            });
            *bytes = (u64::from_le_bytes(*bytes) | transpose(u64::from_le_bytes(segments))).to_le_bytes();
        }
    }

    /// Reads a row into a plain bit string.
    pub fn unpack(&self, row: &[u8], bit_row: &mut [u64]) {
        let words = bit_row.len();
        let row_bytes: &mut [u8] = bytemuck::cast_slice_mut(bit_row);
        for (index, bytes) in self.cells(row).as_chunks::<8>().0.iter().enumerate() {
            for (segment, byte) in transpose(u64::from_le_bytes(*bytes)).to_le_bytes().into_iter().enumerate()
            {
                row_bytes[segment * words + index] = byte;
            }
        }
        bit_row.iter_mut().for_each(|word| *word = u64::from_le(*word));
        bits::truncate(bit_row, self.width);
    }
}

/// Mirrors a square of 8 x 8 bits in its diagonal.
fn transpose(mut square: u64) -> u64 {
    for (distance, mask) in [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)] {
        let differing = (square ^ square >> distance) & mask;
        square ^= differing | differing << distance;
    }
    square
}

/// One generation's rows, ghosts included, with each row's cells at the start of a cache line.
pub(super) struct Plane {
    storage: Vec<u8>,
    start: usize,
}

impl Plane {
    /// The system hands out zeroed pages as they are first used, so an untouched plane costs nothing.
    pub fn new(layout: &Layout) -> Result<Self, OutOfMemory> {
        let storage: Vec<u8> = bytemuck::try_zeroed_vec(layout.plane_bytes() as usize + MAX_VECTOR_BYTES)
            .map_err(|()| OutOfMemory::AllocationFailed(layout.plane_bytes()))?;
        Ok(Self { start: MAX_VECTOR_BYTES - 1 - storage.as_ptr().addr() % MAX_VECTOR_BYTES, storage })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.storage[self.start..][..self.storage.len() - MAX_VECTOR_BYTES]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let length = self.storage.len() - MAX_VECTOR_BYTES;
        &mut self.storage[self.start..][..length]
    }
}
