//! Writes RLE that reloads to the same place and generation, here and in Golly.

use std::io::{self, Write};

use crate::formats::comments;
use crate::job::Progress;
use crate::life::{Cells, Pattern, RuleSpec, StateRun};

/// The format's limit.
const MAX_LINE_LENGTH: usize = 70;

/// Writes a pattern as RLE.
pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let bounds = pattern.cells.bounds();
    let (left, top, width, height) =
        bounds.map_or((0, 0, 0, 0), |rect| (rect.left, rect.top, rect.width(), rect.height()));
    // Golly honours this line only as the first.
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", pattern.generation)?;
    comments::write(pattern, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", RuleSpec::from_pattern(pattern))?;

    let mut text = RunWriter { out, line: Vec::new(), has_letters: pattern.rule.states() > 2 };
    // The run that ends at `(x, y)` is held back, since the next may continue it.
    let mut x = left;
    let mut y = top;
    let mut pending = 0;
    let mut state = 1;
    StateRun::try_for_each(&pattern.cells, |next| {
        if (next.x, next.y, next.state) != (x, y, state) {
            text.write_cells(std::mem::take(&mut pending), state)?;
            if next.y != y {
                progress.report(next.y.abs_diff(top), height as u64).map_err(io::Error::other)?;
                text.write_run(next.y.abs_diff(y), None, b'$')?;
            }
            text.write_cells(next.x.abs_diff(if next.y == y { x } else { left }), 0)?;
        }
        pending += next.length as u64;
        x = next.x.wrapping_add(next.length as i64);
        y = next.y;
        state = next.state;
        io::Result::Ok(())
    })?;
    progress.check().map_err(io::Error::other)?;
    text.write_cells(pending, state)?;
    text.write_run(1, None, b'!')?;
    text.end_line()?;
    pattern.rule.file_text().map_or(Ok(()), |file| write!(out, "\n{file}"))
}

struct RunWriter<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    /// States are written as `.`, `A`, `B` and so on, not as `b` and `o`.
    has_letters: bool,
}

impl RunWriter<'_> {
    #[inline]
    fn write_cells(&mut self, count: u64, state: u8) -> io::Result<()> {
        match (self.has_letters, state.checked_sub(1)) {
            (false, age) => self.write_run(count, None, if age.is_some() { b'o' } else { b'b' }),
            (true, None) => self.write_run(count, None, b'.'),
            (true, Some(age)) => self.write_run(count, (age >= 24).then(|| b'o' + age / 24), b'A' + age % 24),
        }
    }

    #[inline]
    fn write_run(&mut self, count: u64, prefix: Option<u8>, tag: u8) -> io::Result<()> {
        let digits = if count > 1 { count.ilog10() + 1 } else { 0 };
        if count > 0 {
            if self.line.len() + digits as usize + usize::from(prefix.is_some()) >= MAX_LINE_LENGTH {
                self.end_line()?;
            }
            match digits {
                0 => {}
                1 => self.line.push(b'0' + count as u8),
                _ => write!(self.line, "{count}")?,
            }
            self.line.extend(prefix);
            self.line.push(tag);
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }
}
