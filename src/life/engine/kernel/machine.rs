//! Runs a [`Program`] on 16 lines of 256 cells at a time, so that reading each choice costs little.

use std::cell::Cell;

use super::circuit::{add, choose};
use super::program::{COUNT, EVERY, GIVEN, NONE, Program};
use super::{Lanes, Quad, Rows, Square, Task};

const LINES: usize = 16;
type Line = [u64; 4];

/// The memory begins with three columns of `LINES + 2` lines: the cells to the east, the cells themselves
/// and those to the west. The nine inputs are overlapping windows on them. A square for each other signal follows.
const COLUMN: usize = LINES + 2;
const FIRST_SQUARE: usize = 4;

thread_local! {
    static MEMORY: Cell<Vec<Square>> = const { Cell::new(Vec::new()) };
}

/// The first line of a place.
#[inline(always)]
fn start(place: usize) -> usize {
    if place < NONE { place % 3 * COLUMN + 2 - place / 3 } else { (FIRST_SQUARE + place - NONE) * LINES }
}

struct Machine<'a> {
    program: &'a Program,
    memory: Vec<Square>,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    fn new(program: &'a Program) -> Self {
        let (mut memory, squares) = (MEMORY.take(), start(program.places.max(GIVEN)) / LINES);
        if memory.len() < squares {
            memory.resize(squares, Square::default());
            memory[start(EVERY) / LINES] = Square([[!0; 4]; LINES]);
        }
        Self { program, memory }
    }

    #[inline(always)]
    fn lines(&mut self) -> &mut [Line] {
        // SAFETY: a square is just its lines, with no padding.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_mut_ptr().cast(), self.memory.len() * LINES) }
    }

    /// Works on the three columns, and returns the next generation of their middle lines.
    #[inline(always)]
    fn run<V: Lanes>(&mut self) -> &[Line] {
        let program = self.program;
        let lines = self.lines();
        let (memory, vectors) = (lines.as_mut_ptr(), size_of::<Square>() / size_of::<V>());
        // SAFETY: the memory holds `LINES` lines from the start of each of the program's places, which is
        // `vectors` vectors. Any bytes make a valid vector.
        unsafe {
            let place = |place: usize| memory.add(start(place)).cast::<V>();
            if program.counts {
                for at in 0..vectors {
                    let cells = [0, 1, 2, 3, 5, 6, 7, 8].map(|cell| place(cell).add(at).read_unaligned());
                    for (bit, sum) in count(cells).into_iter().enumerate() {
                        place(COUNT + bit).add(at).write_unaligned(sum);
                    }
                }
            }
            for choice in &program.choices {
                let [to, choice, yes, no] = choice.map(place);
                for at in 0..vectors {
                    let [choice, yes, no] = [choice, yes, no].map(|from| from.add(at).read_unaligned());
                    to.add(at).write_unaligned(choose(choice, yes, no));
                }
            }
        }
        &lines[start(program.result)..][..LINES]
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

/// One generation of a square.
pub(super) struct OnSquare<'a>(pub &'a Program, pub &'a Square, pub &'a mut Square);

impl Task for OnSquare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (OnSquare(program, Square(from), to), load) = (self, V::Quad::load);
        let mut machine = Machine::new(program);
        let columns = &mut machine.lines()[..3 * COLUMN];
        for line in 0..COLUMN {
            let cells = match line {
                0 => load(from[LINES - 1]).to_next_lanes(),
                1..=LINES => load(from[line - 1]),
                _ => load(from[0]).to_previous_lanes(),
            };
            columns[line] = cells.shifted_down().words();
            columns[COLUMN + line] = cells.words();
            columns[2 * COLUMN + line] = cells.shifted_up().words();
        }
        to.0.copy_from_slice(machine.run::<V>());
    }
}

/// One generation of the dense engine's rows.
pub(super) struct OnRows<'a>(pub &'a Program, pub Rows<'a>);

impl Task for OnRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        const WIDTH: usize = size_of::<Line>();
        let OnRows(program, Rows { from, to, stride, length }) = self;
        let mut machine = Machine::new(program);
        for (block, to) in to.chunks_mut(LINES * stride).enumerate() {
            let from = &from[block * LINES * stride..][..to.len() + 2 * stride];
            for x in (0..length).step_by(WIDTH) {
                let columns = &mut machine.lines()[..3 * COLUMN];
                for (line, row) in from.chunks_exact(stride).enumerate() {
                    for column in 0..3 {
                        columns[column * COLUMN + line] =
                            bytemuck::pod_read_unaligned(&row[x + 2 - column..][..WIDTH]);
                    }
                }
                for (row, line) in to.chunks_exact_mut(stride).zip(machine.run::<V>()) {
                    row[x + 1..][..WIDTH].copy_from_slice(bytemuck::bytes_of(line));
                }
            }
        }
    }
}
