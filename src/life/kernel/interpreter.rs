//! Runs a [`Program`] on 4,096 cells at a time, so that reading each choice costs little.

use std::cell::Cell;

use super::gates::{choose, full_add};
use super::program::{COLUMN, COUNT, Choice, LINES, ONES, Program, first_line};
use super::{Lanes, MAX_VECTOR_BYTES};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u64; 8]);

thread_local! {
    static MEMORY: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

pub(super) struct Interpreter<'a> {
    program: &'a Program,
    memory: Vec<Line>,
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    pub fn new(program: &'a Program) -> Self {
        let mut memory = MEMORY.take();
        if memory.len() < first_line(program.slots) {
            memory.resize(first_line(program.slots), Line([0; 8]));
            memory[first_line(ONES)..][..LINES].fill(Line([!0; 8]));
        }
        Self { program, memory }
    }

    #[inline(always)]
    pub fn columns(&mut self) -> &mut [Line] {
        &mut self.memory[..3 * COLUMN]
    }

    /// Works on the three columns, and returns the next generation of their middle lines.
    #[inline(always)]
    pub fn run<V: Lanes>(&mut self) -> &[Line] {
        let program = self.program;
        let vectors_per_line = MAX_VECTOR_BYTES / size_of::<V>();
        // SAFETY: the memory holds `LINES` aligned lines from the start of each of the program's slots, and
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
                for &Choice { inputs: [choice, yes, no], chained_input, output } in &program.choices {
                    macro_rules! each {
                        ($at:ident => $choice:expr, $yes:expr, $no:expr) => {
                            for $at in 0..LINES {
                                held[$at] = choose($choice, $yes, $no);
                            }
                        };
                    }
                    match chained_input {
                        Some(0) => each!(at => held[at], *vector(yes, at), *vector(no, at)),
                        Some(1) => each!(at => *vector(choice, at), held[at], *vector(no, at)),
                        Some(_) => each!(at => *vector(choice, at), *vector(yes, at), held[at]),
                        None => each!(at => *vector(choice, at), *vector(yes, at), *vector(no, at)),
                    }
                    if let Some(to) = output {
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
    let (first, first_twos) = full_add(a, b, c);
    let (second, second_twos) = full_add(d, e, f);
    let (ones, last_twos) = full_add(first, second, g.xor(h));
    let (twos, fours) = full_add(first_twos, second_twos, g.and(h));
    let more_fours = twos.and(last_twos);
    [ones, twos.xor(last_twos), fours.xor(more_fours), fours.and(more_fours)]
}
