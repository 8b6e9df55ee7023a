//! Runs a [`Program`] on 4,096 cells at a time, so that reading each choice costs little.

use std::array::from_fn;
use std::cell::Cell;

use super::circuit::{choose, full_add};
use super::program::{COUNT, Choice, ONES, Program, ZEROS};
use super::{Lanes, MAX_VECTOR_BYTES, Quad, Rows, Square, VectorTask};

/// A signal is eight lines, each as long as the widest vector.
const LINES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// The memory begins with three columns of `LINES + 2` lines: the cells to the east, the cells themselves
/// and those to the west. The nine inputs are overlapping windows on them. The other places follow.
const COLUMN: usize = LINES + 2;

thread_local! {
    static MEMORY: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// The first line of a place.
pub(super) const fn first_line(slot: usize) -> usize {
    if slot < ZEROS { slot % 3 * COLUMN + 2 - slot / 3 } else { 3 * COLUMN + (slot - ZEROS) * LINES }
}

struct Interpreter<'a> {
    program: &'a Program,
    memory: Vec<Line>,
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    fn new(program: &'a Program) -> Self {
        let mut memory = MEMORY.take();
        if memory.len() < first_line(program.slots) {
            memory.resize(first_line(program.slots), Line([0; 8]));
            memory[first_line(ONES)..][..LINES].fill(Line([!0; 8]));
        }
        Self { program, memory }
    }

    #[inline(always)]
    fn columns(&mut self) -> &mut [Line] {
        &mut self.memory[..3 * COLUMN]
    }

    /// Works on the three columns, and returns the next generation of their middle lines.
    #[inline(always)]
    fn run<V: Lanes>(&mut self) -> &[Line] {
        let (program, vectors_per_line) = (self.program, MAX_VECTOR_BYTES / size_of::<V>());
        // SAFETY: the memory holds `LINES` aligned lines from the start of each of the program's places, and
        // the passes cover just those. Any bytes make a valid vector.
        unsafe {
            for pass in 0..vectors_per_line {
                let memory = self.memory.as_mut_ptr().cast::<V>().add(pass * LINES);
                let vector = |start: usize, at: usize| memory.add(start * vectors_per_line + at);
                for at in (0..LINES).filter(|_| program.needs_count) {
                    let cell = |slot: usize| *vector(first_line(slot), at);
                    let sums = count_neighbours([
                        cell(0),
                        cell(1),
                        cell(2),
                        cell(3),
                        cell(5),
                        cell(6),
                        cell(7),
                        cell(8),
                    ]);
                    for (bit, &sum) in sums.iter().enumerate() {
                        *vector(first_line(COUNT + bit), at) = sum;
                    }
                }
                // The last result stays in registers.
                let mut held = [V::splat(0); LINES];
                for &Choice { inputs: [choice, yes, no], chained_input: last, output: to } in &program.choices
                {
                    macro_rules! each {
                        ($at:ident => $choice:expr, $yes:expr, $no:expr) => {
                            for $at in 0..LINES {
                                held[$at] = choose($choice, $yes, $no);
                            }
                        };
                    }
                    match last {
                        Some(0) => each!(at => held[at], *vector(yes, at), *vector(no, at)),
                        Some(1) => each!(at => *vector(choice, at), held[at], *vector(no, at)),
                        Some(_) => each!(at => *vector(choice, at), *vector(yes, at), held[at]),
                        None => each!(at => *vector(choice, at), *vector(yes, at), *vector(no, at)),
                    }
                    if let Some(to) = to {
                        for (at, &result) in held.iter().enumerate() {
                            *vector(to, at) = result;
                        }
                    }
                }
            }
        }
        &self.memory[program.result..][..LINES]
    }
}

impl Drop for Interpreter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        MEMORY.set(std::mem::take(&mut self.memory));
    }
}

/// The four bits of the sum of eight.
#[inline(always)]
fn count_neighbours<V: Lanes>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 4] {
    let ((first, first_twos), (second, second_twos)) = (full_add(a, b, c), full_add(d, e, f));
    let (ones, last_twos) = full_add(first, second, g.xor(h));
    let (twos, fours) = full_add(first_twos, second_twos, g.and(h));
    let more_fours = twos.and(last_twos);
    [ones, twos.xor(last_twos), fours.xor(more_fours), fours.and(more_fours)]
}

/// One generation of a square. A line holds two of its vectors, eight apart.
pub(super) struct SquareTask<'a>(pub &'a Program, pub &'a Square, pub &'a mut Square);

impl VectorTask for SquareTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let SquareTask(program, Square(from), to) = self;
        let mut interpreter = Interpreter::new(program);
        let columns = interpreter.columns();
        let above = V::Quad::load(from[15]).to_next_lanes().words();
        let below = V::Quad::load(from[0]).to_previous_lanes().words();
        for line in 0..COLUMN {
            let halves = [
                if line == 0 { above } else { from[line - 1] },
                if line > LINES { below } else { from[line + 7] },
            ];
            let cells: [u64; 8] = from_fn(|word| halves[word / 4][word % 4]);
            columns[line] = Line(from_fn(|word| cells[word] >> 1));
            columns[COLUMN + line] = Line(cells);
            columns[2 * COLUMN + line] = Line(from_fn(|word| cells[word] << 1));
        }
        for (line, Line(words)) in interpreter.run::<V>().iter().enumerate() {
            (to.0[line], to.0[line + LINES]) = (from_fn(|word| words[word]), from_fn(|word| words[4 + word]));
        }
    }
}

/// One generation of the dense engine's rows.
pub(super) struct RowsTask<'a>(pub &'a Program, pub Rows<'a>);

impl VectorTask for RowsTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let RowsTask(program, Rows { from, to, stride, length }) = self;
        let (mut interpreter, count) = (Interpreter::new(program), to.len() / stride);
        for top in (0..count).step_by(LINES) {
            let rows = LINES.min(count - top);
            for x in (0..length).step_by(MAX_VECTOR_BYTES) {
                let columns = interpreter.columns();
                for line in 0..rows + 2 {
                    let row = &from[(top + line) * stride + x..][..MAX_VECTOR_BYTES + 2];
                    for column in 0..3 {
                        columns[column * COLUMN + line] =
                            Line(bytemuck::pod_read_unaligned(&row[2 - column..][..MAX_VECTOR_BYTES]));
                    }
                }
                for (line, Line(words)) in interpreter.run::<V>()[..rows].iter().enumerate() {
                    to[(top + line) * stride + x + 1..][..MAX_VECTOR_BYTES]
                        .copy_from_slice(bytemuck::bytes_of(words));
                }
            }
        }
    }
}
