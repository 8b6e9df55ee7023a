//! Text as people save and paste it, turned into clean lines. Every text format reads through this.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use super::ReadError;
use crate::job::Progress;

/// The most text in a file, after unpacking.
const LONGEST_TEXT: u64 = 4 << 30;

/// Compressed text may unpack to so much, and to so many bytes more for each byte of cells that it has given.
/// No pattern is as wordy as that, so a file that is only made to unpack vastly is soon refused.
const IDLE_TEXT: (u64, u64) = (128 << 20, 64);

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
    after_return: bool,
    zipped: bool,
    /// The most text that may be read for the cells given so far.
    earned: u64,
    again: VecDeque<Kept>,
}

/// One line, counted from 1.
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
    /// A code block begins or ends with this line.
    pub fenced: bool,
}

/// A line that is kept until it is known whether it is prose or cells.
pub struct Kept {
    pub number: u64,
    pub text: String,
    pub fenced: bool,
}

impl Line<'_> {
    pub fn kept(&self) -> Kept {
        Kept { number: self.number, text: self.text.to_owned(), fenced: self.fenced }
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
        let (head, input) = peek(input, 2)?;
        let zipped = head == [0x1F, 0x8B];
        let input: Box<dyn BufRead> =
            if zipped { Box::new(BufReader::new(MultiGzDecoder::new(input))) } else { Box::new(input) };
        let (head, input) = peek(input, 4)?;
        let earned = if zipped { IDLE_TEXT.0 } else { u64::MAX };
        let wide = earned.min(memory / 3);
        let input: Box<dyn BufRead> = match head[..] {
            [] => return Err(ReadError::Empty),
            [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0] => {
                Box::new(from_utf16(input, u16::from_le_bytes, wide)?)
            }
            [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255] => {
                Box::new(from_utf16(input, u16::from_be_bytes, wide)?)
            }
            _ => Box::new(input),
        };
        let (raw, line, again) = Default::default();
        Ok(Self {
            input,
            memory,
            progress,
            raw,
            line,
            number: 0,
            length: 0,
            after_return: false,
            zipped,
            earned,
            again,
        })
    }

    /// Has lines come again, before those that are still unread.
    pub fn put_back(&mut self, lines: impl IntoIterator<Item = Kept>) {
        self.again.extend(lines);
    }

    /// Notes the bytes of cells that the lines so far have given.
    pub fn have_given(&mut self, bytes: u64) {
        self.earned = self.earned.max(IDLE_TEXT.0 + IDLE_TEXT.1 * bytes);
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        if let Some(Kept { number, text, fenced }) = self.again.pop_front() {
            self.line = text;
            return Ok(Some(Line { number, text: &self.line, fenced }));
        } else if !self.read_raw()? {
            return Ok(None);
        }
        self.number += 1;
        let text = match str::from_utf8(&self.raw) {
            Ok(text) if text.is_ascii() => text,
            decoded => {
                // Latin-1 is what is left where UTF-8 fails.
                let text = decoded
                    .map_or_else(|_| self.raw.iter().map(|&byte| char::from(byte)).collect(), String::from);
                self.line =
                    text.replace(['\u{FEFF}', '\u{200B}', '\u{AD}'], "").replace(char::is_whitespace, " ");
                &self.line
            }
        };
        let (text, fenced) = unwrapped(text);
        Ok(Some(Line { number: self.number, text, fenced }))
    }

    /// Ends the reading. The checksum of compressed text comes last, and only it shows damage.
    pub fn finish(self) -> Result<(), ReadError> {
        if self.zipped && io::copy(&mut self.input.take(IDLE_TEXT.0), &mut io::sink())? == IDLE_TEXT.0 {
            return Err(ReadError::Idle(IDLE_TEXT.0));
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
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let stop = memchr::memchr3(b'\n', b'\r', 0, buffer);
            let end = stop.map(|at| buffer[at]);
            self.raw.extend_from_slice(&buffer[..stop.unwrap_or(buffer.len())]);
            let used = stop.map_or(buffer.len(), |at| at + 1);
            self.input.consume(used);
            self.length += used as u64;
            self.after_return = end == Some(b'\r');
            match end {
                _ if self.length > self.earned => return Err(ReadError::Idle(IDLE_TEXT.0)),
                _ if self.length > LONGEST_TEXT => return Err(ReadError::TooLong(LONGEST_TEXT)),
                _ if self.raw.len() as u64 > self.memory / 2 => {
                    return Err(ReadError::TooLong(self.memory / 2));
                }
                // Padding may follow a finished pattern; otherwise a zero marks a binary file.
                Some(0) if !self.raw.ends_with(b"!") => return Err(ReadError::NotAPattern),
                Some(_) => return Ok(true),
                None => {}
            }
        }
    }
}

fn from_utf16(input: impl Read, unit: fn([u8; 2]) -> u16, limit: u64) -> Result<Cursor<String>, ReadError> {
    let mut bytes = Vec::new();
    if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(ReadError::TooLong(limit));
    }
    let characters = char::decode_utf16(bytes.as_chunks().0.iter().map(|pair| unit(*pair)));
    Ok(Cursor::new(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()))
}

/// Strips what forums, mail and Markdown put around a line, and says whether that held a fence.
fn unwrapped(line: &str) -> (&str, bool) {
    let bare = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end();
    if !bare.starts_with(['[', '`', '~']) && !bare.ends_with([']', '`']) {
        return (bare, false);
    }
    let is = |part: Option<&str>, tag: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(tag));
    let mut text = bare;
    if is(text.get(..6), "[code]") {
        text = &text[6..];
    }
    if is(text.get(text.len().saturating_sub(7)..), "[/code]") {
        text = &text[..text.len() - 7];
    }
    let names_language =
        |fence| text.strip_prefix(fence).is_some_and(|rest: &str| rest.chars().all(char::is_alphabetic));
    let text =
        if names_language("```") || names_language("~~~") { "" } else { text.trim_matches('`').trim() };
    (text, text.len() != bare.len())
}
