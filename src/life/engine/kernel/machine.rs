//! Runs a [`Program`] on 4,096 cells at a time, so that reading each choice costs little.

use std::array::from_fn;
use std::cell::Cell;

use super::circuit::{add, choose};
use super::program::{COUNT, Choice, EVERY, NONE, Program};
use super::{Lanes, Quad, Rows, Square, Task, WIDEST};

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
pub(super) const fn start(place: usize) -> usize {
    if place < NONE { place % 3 * COLUMN + 2 - place / 3 } else { 3 * COLUMN + (place - NONE) * LINES }
}

struct Machine<'a> {
    program: &'a Program,
    memory: Vec<Line>,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    fn new(program: &'a Program) -> Self {
        let mut memory = MEMORY.take();
        if memory.len() < start(program.places) {
            memory.resize(start(program.places), Line([0; 8]));
            memory[start(EVERY)..][..LINES].fill(Line([!0; 8]));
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
        let (program, a_line) = (self.program, WIDEST / size_of::<V>());
        // SAFETY: the memory holds `LINES` aligned lines from the start of each of the program's places, and
        // the passes cover just those. Any bytes make a valid vector.
        unsafe {
            for pass in 0..a_line {
                let memory = self.memory.as_mut_ptr().cast::<V>().add(pass * LINES);
                let vector = |start: usize, at: usize| memory.add(start * a_line + at);
                for at in (0..LINES).filter(|_| program.counts) {
                    let cell = |place: usize| *vector(start(place), at);
                    let sums =
                        count([cell(0), cell(1), cell(2), cell(3), cell(5), cell(6), cell(7), cell(8)]);
                    for (bit, &sum) in sums.iter().enumerate() {
                        *vector(start(COUNT + bit), at) = sum;
                    }
                }
                // The last result stays in registers.
                let mut held = [V::splat(0); LINES];
                for &Choice { inputs: [choice, yes, no], last, to } in &program.choices {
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

impl Drop for Machine<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        MEMORY.set(std::mem::take(&mut self.memory));
    }
}

/// The four bits of the sum of eight.
#[inline(always)]
fn count<V: Lanes>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 4] {
    let ((first, first_twos), (second, second_twos)) = (add(a, b, c), add(d, e, f));
    let (ones, last_twos) = add(first, second, g.xor(h));
    let (twos, fours) = add(first_twos, second_twos, g.and(h));
    let more_fours = twos.and(last_twos);
    [ones, twos.xor(last_twos), fours.xor(more_fours), fours.and(more_fours)]
}

/// One generation of a square. A line holds two of its vectors, eight apart.
pub(super) struct OnSquare<'a>(pub &'a Program, pub &'a Square, pub &'a mut Square);

impl Task for OnSquare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let OnSquare(program, Square(from), to) = self;
        let mut machine = Machine::new(program);
        let columns = machine.columns();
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
        for (line, Line(words)) in machine.run::<V>().iter().enumerate() {
            (to.0[line], to.0[line + LINES]) = (from_fn(|word| words[word]), from_fn(|word| words[4 + word]));
        }
    }
}

/// One generation of the dense engine's rows.
pub(super) struct OnRows<'a>(pub &'a Program, pub Rows<'a>);

impl Task for OnRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let OnRows(program, Rows { from, to, stride, length }) = self;
        let (mut machine, count) = (Machine::new(program), to.len() / stride);
        for top in (0..count).step_by(LINES) {
            let rows = LINES.min(count - top);
            for x in (0..length).step_by(WIDEST) {
                let columns = machine.columns();
                for line in 0..rows + 2 {
                    let row = &from[(top + line) * stride + x..][..WIDEST + 2];
                    for column in 0..3 {
                        columns[column * COLUMN + line] =
                            Line(bytemuck::pod_read_unaligned(&row[2 - column..][..WIDEST]));
                    }
                }
                for (line, Line(words)) in machine.run::<V>()[..rows].iter().enumerate() {
                    to[(top + line) * stride + x + 1..][..WIDEST].copy_from_slice(bytemuck::bytes_of(words));
                }
            }
        }
    }
}
