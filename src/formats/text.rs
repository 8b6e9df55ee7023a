//! Text as people save and paste it, turned into clean lines. Every text format reads through this.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::ReadError;
use super::markup::{split_at_tags, strip_markup};
use crate::job::Progress;

/// How a zip file begins.
pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// The most text in a file, after unpacking.
const MAX_TEXT_BYTES: u64 = 4 << 30;

/// Compressed text may unpack to so many bytes, or to the memory cap if that is less, before it gives any cells.
const BASE_ALLOWANCE: u64 = 128 << 20;
/// Compressed text may unpack to so many bytes more for each byte of cells. No pattern is that wordy, so a
/// decompression bomb is soon refused.
const ALLOWANCE_PER_CELL_BYTE: u64 = 64;

/// Streams lines, whatever their encoding and line ends, without indentation, quoting or fences.
pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// The most that is held at once.
    memory: u64,
    progress: &'a Progress,
    raw: Vec<u8>,
    line: String,
    number: u64,
    length: u64,
    after_carriage_return: bool,
    zipped: bool,
    /// The most text that may be read for the cells given so far.
    allowed_bytes: u64,
    pushed_back: VecDeque<OwnedLine>,
    /// The text seems to end after the lines that were pushed back.
    is_held: bool,
}

/// One line, counted from 1.
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
    /// A code block begins or ends with this line.
    pub fenced: bool,
    /// The spaces and tabs that stood before it.
    pub indent: usize,
}

/// A line that is kept until it is known whether it is prose or cells.
pub struct OwnedLine {
    pub number: u64,
    pub text: String,
    pub fenced: bool,
    pub indent: usize,
}

impl OwnedLine {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.fenced
    }

    /// Whether a code block begins or ends here, and the line holds nothing else.
    pub fn is_fence(&self) -> bool {
        self.text.is_empty() && self.fenced
    }
}

impl<'a> Line<'a> {
    fn new(number: u64, whole: &'a str) -> Self {
        let (text, fenced) = strip_markup(whole);
        let margin = whole.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>'));
        Self { number, text, fenced, indent: margin.filter(|&byte| byte != b'>').count() }
    }

    pub fn to_owned_line(&self) -> OwnedLine {
        OwnedLine {
            number: self.number,
            text: self.text.to_owned(),
            fenced: self.fenced,
            indent: self.indent,
        }
    }
}

/// A reader that has been looked into.
pub type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

/// The first `length` bytes, or as many as there are, and a reader that still gives them.
pub fn peek<R: Read>(mut input: R, length: u64) -> io::Result<(Vec<u8>, Peeked<R>)> {
    let mut head = Vec::new();
    input.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(input)))
}

impl<'a> Lines<'a> {
    pub fn new(input: impl BufRead + 'a, memory: u64, progress: &'a Progress) -> Result<Self, ReadError> {
        let (head, input) = peek(input, 4)?;
        if head == ZIP_MAGIC {
            return Err(ReadError::Zip);
        }
        let zipped = head.starts_with(&[0x1F, 0x8B]);
        let input: Box<dyn Read> =
            if zipped { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
        // A byte-order mark selects UTF-16. All other text passes through untouched, for `decode` to read.
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let input = Box::new(BufReader::with_capacity(1 << 16, input));
        let allowed_bytes = if zipped { BASE_ALLOWANCE.min(memory) } else { u64::MAX };

        Ok(Self {
            input,
            memory,
            progress,
            raw: Vec::new(),
            line: String::new(),
            number: 0,
            length: 0,
            after_carriage_return: false,
            zipped,
            allowed_bytes,
            pushed_back: VecDeque::new(),
            is_held: false,
        })
    }

    /// These lines, from an input that unpacks them.
    pub fn compressed(self) -> Self {
        Self { zipped: true, allowed_bytes: self.base_allowance(), ..self }
    }

    /// Puts lines back, to be read again before those that are still unread.
    pub fn push_back(&mut self, lines: impl IntoIterator<Item = OwnedLine, IntoIter: DoubleEndedIterator>) {
        for line in lines.into_iter().rev() {
            self.pushed_back.push_front(line);
        }
    }

    /// Lets `read` see some lines that were kept, as if they were the whole text.
    pub fn read_only<T>(&mut self, lines: Vec<OwnedLine>, read: impl FnOnce(&mut Self) -> T) -> T {
        let later = std::mem::replace(&mut self.pushed_back, lines.into());
        self.is_held = true;
        let result = read(self);
        self.is_held = false;
        self.pushed_back = later;
        result
    }

    fn base_allowance(&self) -> u64 {
        BASE_ALLOWANCE.min(self.memory)
    }

    /// Notes the bytes of cells that the lines so far have given.
    pub fn record_cell_bytes(&mut self, bytes: u64) {
        self.allowed_bytes = self.allowed_bytes.max(self.base_allowance() + ALLOWANCE_PER_CELL_BYTE * bytes);
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        if self.pushed_back.is_empty() {
            let has_line = !self.is_held && self.read_raw()?;
            if !has_line {
                return Ok(None);
            }
            self.number += 1;
            self.decode();
            let Some(pieces) = split_at_tags(&self.line) else {
                return Ok(Some(Line::new(self.number, &self.line)));
            };
            self.pushed_back.extend(pieces.iter().map(|piece| Line::new(self.number, piece).to_owned_line()));
        }
        Ok(self.pushed_back.pop_front().map(|OwnedLine { number, text, fenced, indent }| {
            self.line = text;
            Line { number, text: &self.line, fenced, indent }
        }))
    }

    fn decode(&mut self) {
        // The two buffers change places, so that a long line is not held twice. Latin-1 is what is left where UTF-8 fails.
        let raw = std::mem::replace(&mut self.raw, std::mem::take(&mut self.line).into_bytes());
        self.line = String::from_utf8(raw)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect());
        if !self.line.is_ascii() {
            self.line =
                self.line.replace(['\u{FEFF}', '\u{200B}', '\u{AD}'], "").replace(char::is_whitespace, " ");
            // Word processors turn three dead cells into an ellipsis.
            if !strip_markup(&self.line).0.starts_with(['#', '!']) {
                self.line = self.line.replace('…', "...");
            }
        }
    }

    /// Ends the reading. The checksum of compressed text comes last, and only it shows damage.
    pub fn finish(self) -> Result<(), ReadError> {
        let limit = self.base_allowance();
        if self.zipped && io::copy(&mut self.input.take(limit), &mut io::sink())? == limit {
            return Err(ReadError::DecompressionBomb(limit));
        }
        Ok(())
    }

    /// Reads up to LF, CR or CRLF. False at the end of the text.
    fn read_raw(&mut self) -> Result<bool, ReadError> {
        self.raw.clear();
        loop {
            self.progress.check()?;
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.raw.is_empty());
            }
            // A file that was converted to CRLF twice has CR CR LF.
            if self.after_carriage_return
                && let [b'\n', ..] | [b'\r', b'\n', ..] = buffer
            {
                self.after_carriage_return = false;
                let rest = 1 + usize::from(buffer[0] == b'\r');
                self.input.consume(rest);
                continue;
            }
            let stop = memchr::memchr3(b'\n', b'\r', 0, buffer);
            let end = stop.map(|at| buffer[at]);
            self.raw.extend_from_slice(&buffer[..stop.unwrap_or(buffer.len())]);
            let used = stop.map_or(buffer.len(), |at| at + 1);
            self.input.consume(used);
            self.length += used as u64;
            self.after_carriage_return = end == Some(b'\r');
            match end {
                _ if self.length > self.allowed_bytes => {
                    return Err(ReadError::DecompressionBomb(self.base_allowance()));
                }
                _ if self.length > MAX_TEXT_BYTES => return Err(ReadError::TooLong(MAX_TEXT_BYTES)),
                _ if self.raw.len() as u64 > self.memory / 2 => {
                    return Err(ReadError::TooLong(self.memory / 2));
                }
                // Padding may follow a finished pattern; otherwise a zero marks a binary file.
                Some(0) if !self.raw.ends_with(b"!") => return Err(ReadError::Binary),
                Some(_) => return Ok(true),
                None => {}
            }
        }
    }
}
