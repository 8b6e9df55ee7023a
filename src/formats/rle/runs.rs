//! The cells of an RLE file: runs such as `3o2b$`.

use crate::formats::LineError;
use crate::life::{CellSet, Limits, Size, StateRun, layers};

/// Whether `text` is runs and nothing else, and ends a row or the pattern.
pub fn looks_like_cells(text: &str) -> bool {
    text.contains(['$', '!']) && is_runs(text)
}

/// Whether `text` has only the characters of runs, up to any `!`.
pub fn is_runs(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or(text);
    let in_runs =
        |c: char| matches!(c, '0'..='9' | 'b' | 'o' | '.' | '$' | 'A'..='X' | 'p'..='y' | ' ' | '\t');
    runs.chars().all(in_runs)
}

/// The formats that hold runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `p` to `y` add to the state that follows.
    Rle,
    /// `a` to `j` do. Under a two-state rule, a state is only a live cell's colour.
    MCell,
}

/// Reads runs line by line; a count may be split between two.
pub struct RunReader {
    pub cells: CellSet,
    /// The closing `!` has been read.
    pub closed: bool,
    pub highest_state: u8,
    /// Where the first cell lies.
    left: i64,
    top: i64,
    /// Wider than a coordinate: they may lie just past the last cell.
    x: i128,
    y: i128,
    count: Option<u64>,
    /// A letter that adds to the state that follows.
    prefix: Option<u8>,
    states: u16,
    dialect: Dialect,
    limits: Limits,
}

impl RunReader {
    pub fn new((left, top): (i64, i64), states: u16, dialect: Dialect, limits: Limits) -> Self {
        Self {
            cells: CellSet::default(),
            closed: false,
            highest_state: 0,
            left,
            top,
            x: left.into(),
            y: top.into(),
            count: None,
            prefix: None,
            states,
            dialect,
            limits,
        }
    }

    pub fn feed(&mut self, line: &str) -> Result<(), LineError> {
        let mut at = 0;
        let is_rle = self.dialect == Dialect::Rle;
        let first_prefix = if is_rle { b'p' } else { b'a' };
        while let Some(&byte) = line.as_bytes().get(at) {
            if is_rle
                && self.count.is_none()
                && self.prefix.is_none()
                && let taken @ 1.. = self.read_short_runs(&line.as_bytes()[at..])?
            {
                at += taken;
                continue;
            }
            if self.prefix.is_some() && !matches!(byte, b'A'..=b'X') {
                self.flush_prefix()?;
            }
            match byte {
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .checked_mul(10)
                        .and_then(|n| n.checked_add((byte - b'0').into()));
                    self.count = Some(count.ok_or(LineError::OutOfRange)?);
                }
                _ if (first_prefix..first_prefix + 10).contains(&byte) => self.prefix = Some(byte),
                b'b' | b'.' => self.push_run(0)?,
                b'o' => self.push_run(1)?,
                b'$' => {
                    self.x = self.left.into();
                    self.y = checked_advance(self.y, self.take_count())?;
                }
                b'A'..=b'X' => {
                    let page = self.prefix.take().map_or(0, |prefix| u32::from(prefix - first_prefix) + 1);
                    self.push_run(24 * page + u32::from(byte - b'A') + 1)?;
                }
                b'!' => {
                    self.closed = true;
                    break;
                }
                b' ' | b'\t' => {}
                _ => return Err(LineError::Character(line[at..].chars().next().unwrap_or_default())),
            }
            at += 1;
        }
        Ok(())
    }

    /// Takes the runs that fit into the next word of cells, and returns their length in bytes. Nearly all of
    /// a large file is such runs, in an order that cannot be predicted, so there is no branch on which they are.
    #[inline]
    fn read_short_runs(&mut self, text: &[u8]) -> Result<usize, LineError> {
        let mut word = 0u64;
        let mut cells = 0;
        let mut count = 0;
        let mut taken = 0;
        for (at, &byte) in text.iter().enumerate() {
            let digit = u32::from(byte.wrapping_sub(b'0'));
            let alive = byte == b'o';
            let is_run = alive | (byte == b'b');
            let length = count.max(1) * u32::from(is_run);
            if !(is_run | (digit < 10)) | (cells + count.max(1) >= 64) {
                break;
            }
            word |= ((u64::from(alive) << length) - u64::from(alive)) << cells;
            cells += length;
            (count, taken) =
                std::hint::select_unpredictable(is_run, (0, at + 1), (count * 10 + digit, taken));
        }
        let end = checked_advance(self.x, cells.into())?;
        if word != 0 {
            self.limits.check_allocation(self.cells.bytes().into(), || "the pattern".to_owned())?;
            self.cells.push_word(self.x as i64, self.y.try_into().map_err(|_| LineError::OutOfRange)?, word);
        }
        self.x = end;
        Ok(taken)
    }

    fn rows_begun(&self) -> u64 {
        (self.y.abs_diff(self.top.into()) as u64).saturating_add((self.x > self.left.into()).into())
    }

    /// Whether the last of the `rows` that a header claims has begun, and no run is left open.
    pub fn has_rows(&self, rows: u64) -> bool {
        rows > 0 && self.rows_begun() >= rows && self.count.is_none()
    }

    /// Checks that a file without `!` is whole, as far as that can be told from the `rows` that it claims.
    pub fn finish(&mut self, rows: u64) -> Result<(), LineError> {
        self.flush_prefix()?;
        let reached = self.rows_begun();
        match self.closed {
            false if self.count.is_some() => Err(LineError::EndsInRun),
            false if reached < rows => Err(LineError::EndsEarly(reached, rows)),
            _ => Ok(()),
        }
    }

    /// Old files mark live cells with `x` and `y`.
    fn flush_prefix(&mut self) -> Result<(), LineError> {
        match self.prefix.take() {
            Some(b'x' | b'y') => self.push_run(1),
            Some(other) => Err(LineError::Character(other.into())),
            None => Ok(()),
        }
    }

    fn take_count(&mut self) -> u64 {
        self.count.take().unwrap_or(1).max(1)
    }

    #[inline]
    fn push_run(&mut self, written: u32) -> Result<(), LineError> {
        let states = self.states;
        let written = if self.dialect == Dialect::MCell && states == 2 { written.min(1) } else { written };
        if written >= states.into() {
            return Err(LineError::State(written, states));
        }
        let state = written as u8;
        let count = self.take_count();
        let alive = state != 0;
        if alive && count > Size::MAX_SIDE.into() {
            return Err(LineError::RunTooLong);
        }
        self.highest_state = self.highest_state.max(state);
        let end = checked_advance(self.x, count)?;
        if alive {
            self.limits.check_allocation(
                (self.cells.bytes() + count / 8 * layers::count_for(u16::from(state) + 1) as u64).into(),
                || "the pattern".to_owned(),
            )?;
            let y = self.y.try_into().map_err(|_| LineError::OutOfRange)?;
            self.cells.push(StateRun { x: self.x as i64, y, length: count as usize, state });
        }
        self.x = end;
        Ok(())
    }
}

fn checked_advance(from: i128, by: u64) -> Result<i128, LineError> {
    Some(from + i128::from(by)).filter(|&to| to <= 1 << 63).ok_or(LineError::OutOfRange)
}
