//! A TIFF's table of tags. The `tiff` crate shows it only for pictures that it can decode, and cannot change it.

use tiff::tags::Tag;

/// The numbers by which an entry names the type of its values.
const SHORT: u64 = 3;
const LONG: u64 = 4;
const RATIONAL: u64 = 5;
const IFD: u64 = 13;
const LONG8: u64 = 16;
const IFD8: u64 = 18;

/// One table of tags. An entry is a tag (2 bytes), a type (2), a count (a word), and a word that holds the
/// values if they fit, or else their offset. A word has 4 bytes, or 8 in BigTIFF.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub file: &'a [u8],
    is_big_endian: bool,
    word_bytes: usize,
    first_entry: usize,
    entry_count: usize,
}

impl<'a> Directory<'a> {
    /// That of the file's first picture. `None` if the file ends too soon.
    pub fn first(file: &'a [u8]) -> Option<Self> {
        let word_bytes = if file.get(2..4)?.contains(&b'+') { 8 } else { 4 };
        let is_big_endian = file.starts_with(b"MM");
        let header = Self { file, is_big_endian, word_bytes, first_entry: 0, entry_count: 0 };
        header.at_offset(header.read(word_bytes, word_bytes)?)
    }

    /// Another directory of the same file.
    pub fn at_offset(self, offset: u64) -> Option<Self> {
        let start = usize::try_from(offset).ok()?;
        let count_bytes = if self.word_bytes == 8 { 8 } else { 2 };
        let entry_count = usize::try_from(self.read(start, count_bytes)?).ok()?;
        let first_entry = start + count_bytes;
        self.slice(first_entry, entry_count.checked_mul(self.entry_bytes())?)?;
        Some(Self { first_entry, entry_count, ..self })
    }

    pub fn contains(self, tag: Tag) -> bool {
        self.find(tag).is_some()
    }

    /// A tag's values as they lie in the file.
    pub fn bytes(self, tag: Tag) -> Option<&'a [u8]> {
        self.values(tag).map(|(bytes, _)| bytes)
    }

    /// A tag's values, or none. A fraction gives two: its numerator and its denominator.
    pub fn numbers(self, tag: Tag) -> impl Iterator<Item = u64> {
        let (bytes, number_bytes) = self.values(tag).unwrap_or((&[], 1));
        bytes.chunks_exact(number_bytes).map(move |number| self.to_number(number))
    }

    /// A tag's first value.
    pub fn number(self, tag: Tag) -> Option<u32> {
        self.numbers(tag).next()?.try_into().ok()
    }

    /// A tag's values, if they are `N` fractions.
    pub fn fractions<const N: usize>(self, tag: Tag) -> Option<[f32; N]> {
        let mut numbers = self.numbers(tag);
        let mut fractions = [0.0; N];
        for fraction in &mut fractions {
            let numerator = numbers.next()?;
            let denominator = numbers.next().filter(|&denominator| denominator != 0)?;
            *fraction = numerator as f32 / denominator as f32;
        }
        Some(fractions)
    }

    /// Gives a tag one value in a `copy` of the file, if it has that tag.
    pub fn overwrite(self, copy: &mut [u8], tag: Tag, value: u32) {
        let Some(entry) = self.find(tag) else { return };
        let mut write = |at: usize, length: usize, number: u64| {
            let field = &mut copy[at..at + length];
            field.copy_from_slice(&number.to_le_bytes()[..length]);
            if self.is_big_endian {
                field.reverse();
            }
        };
        write(entry + 2, 2, LONG);
        write(entry + 4, self.word_bytes, 1);
        write(entry + 4 + self.word_bytes, 4, value.into());
    }

    fn entry_bytes(self) -> usize {
        4 + 2 * self.word_bytes
    }

    /// The offset of a tag's entry. Of two for the same tag the last counts, as it does in the `tiff` crate.
    fn find(self, tag: Tag) -> Option<usize> {
        let mut entries = (0..self.entry_count).map(|index| self.first_entry + index * self.entry_bytes());
        entries.rfind(|&entry| self.read(entry, 2) == Some(tag.to_u16().into()))
    }

    /// A tag's values, and the bytes in each number of them.
    fn values(self, tag: Tag) -> Option<(&'a [u8], usize)> {
        let entry = self.find(tag)?;
        let (number_bytes, value_bytes) = match self.read(entry + 2, 2)? {
            SHORT => (2, 2),
            LONG | IFD => (4, 4),
            RATIONAL => (4, 8),
            LONG8 | IFD8 => (8, 8),
            _ => (1, 1),
        };
        let length =
            usize::try_from(self.read(entry + 4, self.word_bytes)?).ok()?.checked_mul(value_bytes)?;
        let word = entry + 4 + self.word_bytes;
        let start = if length <= self.word_bytes {
            word
        } else {
            self.read(word, self.word_bytes)?.try_into().ok()?
        };
        Some((self.slice(start, length)?, number_bytes))
    }

    fn slice(self, start: usize, length: usize) -> Option<&'a [u8]> {
        self.file.get(start..)?.get(..length)
    }

    fn read(self, start: usize, length: usize) -> Option<u64> {
        self.slice(start, length).map(|bytes| self.to_number(bytes))
    }

    fn to_number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }
}
