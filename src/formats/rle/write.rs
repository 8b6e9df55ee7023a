//! Writes RLE that reloads to the same place and generation, here and in Golly.

use std::io::{self, Write};

use crate::formats::notes;
use crate::job::Progress;
use crate::life::{Cells, Pattern, RuleSpec, live_runs};

/// The format's limit.
const LINE: usize = 70;

pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let bounds = pattern.cells.bounds();
    let (left, top, width, height) =
        bounds.map_or((0, 0, 0, 0), |rect| (rect.left, rect.top, rect.width(), rect.height()));
    // Golly honours this line only as the first.
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", pattern.generation)?;
    notes::write(&pattern.credits, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", RuleSpec::of(pattern))?;

    let mut text = Wrapped { out, line: Vec::new() };
    // The live run that ends at `(x, y)` is held back, since the next span may continue it.
    let (mut x, mut y, mut alive) = (left, top, 0);
    pattern.cells.try_for_each_span(|span| {
        progress.report(span.y.abs_diff(top), height as u64).map_err(io::Error::other)?;
        for run in live_runs(span.bits) {
            let start = span.x + run.start as i64;
            if (start, span.y) != (x, y) {
                text.run(std::mem::take(&mut alive), b'o')?;
                text.run(span.y.abs_diff(y), b'$')?;
                text.run(start.abs_diff(if span.y == y { x } else { left }), b'b')?;
            }
            alive += run.len() as u64;
            (x, y) = (span.x.wrapping_add(run.end as i64), span.y);
        }
        io::Result::Ok(())
    })?;
    text.run(alive, b'o')?;
    text.run(1, b'!')?;
    text.end_line()
}

struct Wrapped<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Wrapped<'_> {
    #[inline]
    fn run(&mut self, count: u64, tag: u8) -> io::Result<()> {
        let digits = if count > 1 { count.ilog10() + 1 } else { 0 };
        if count > 0 {
            if self.line.len() + digits as usize >= LINE {
                self.end_line()?;
            }
            match digits {
                0 => {}
                1 => self.line.push(b'0' + count as u8),
                _ => write!(self.line, "{count}")?,
            }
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
