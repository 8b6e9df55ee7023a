//! Machine code against the rule's own table. AVX-512, which a processor may lack, is also checked as a listing and as bytes.

use rand::RngExt;

use super::formula::RuleFormula;
use super::listing::{Instruction, Listing, Operation, compose};
use super::*;
use crate::life::kernel::table_logic::TableLogic;
use crate::life::kernel::{Circuit, Rows, Square, SquareRing};
use crate::life::reference::{TestRng, random_life_like_rule, seeded_rng};
use crate::life::rule::{CENTRE, RuleTable};
use crate::life::{BitRule, Rule, RuleSpec};

fn bit_rule(rule: Rule) -> BitRule {
    let Rule::Bits(rule) = rule else { panic!("{rule:?} has no table") };
    rule
}

fn rules(rng: &mut TestRng) -> Vec<BitRule> {
    let named =
        ["B/S", "B/S012345678", "B2-a/S12", "B3-cnqy/S23-a4itz", "B2/S34H", "B13/S012V", "B012-e/S1c"];
    let named = named.map(|name| name.parse::<RuleSpec>().unwrap().rule);
    named.into_iter().chain((0..60).map(|_| random_life_like_rule(rng))).map(bit_rule).collect()
}

fn compiling_kernels() -> impl Iterator<Item = Kernel> {
    Kernel::available().into_iter().filter(|kernel| ["avx2", "avx512"].contains(&kernel.name()))
}

/// The nine cells that `cell` gives for each offset.
fn neighbourhood(cell: impl Fn(isize, isize) -> bool) -> u16 {
    (0..9).fold(0, |cells, bit| cells | u16::from(cell(1 - bit % 3, 1 - bit / 3)) << bit)
}

#[test]
fn the_code_for_a_square_follows_the_table() {
    let rng = &mut seeded_rng(1);
    for rule in rules(rng) {
        for (kernel, odd) in compiling_kernels().flat_map(|kernel| [(kernel, false), (kernel, true)]) {
            let circuit = Circuit::new(rule);
            assert!(circuit.function_for(odd, kernel, Layout::Square).is_some(), "{rule:?}");
            // With so many cells, no rule is stepped by table.
            let before = Square(rng.random());
            let mut ring: [SquareRing; 1] = [[before; 3]];
            kernel.step_square(&circuit, odd, &mut ring, 1);
            let table = rule.step_table(odd);
            for (x, y) in (1..63).flat_map(|y| (1..63).map(move |x| (x, y))) {
                let cells =
                    neighbourhood(|across, down| before.row((y + down) as usize) >> (x + across) & 1 == 1);
                assert_eq!(ring[0][1].row(y as usize) >> x & 1 == 1, table.contains(cells), "{rule:?}");
            }
        }
    }
}

#[test]
fn the_code_for_rows_follows_the_table_and_writes_no_other_row() {
    const STRIDE: usize = 192;
    let rng = &mut seeded_rng(2);
    for rule in rules(rng) {
        for kernel in compiling_kernels() {
            let circuit = Circuit::new(rule);
            assert!(circuit.function_for(false, kernel, Layout::Rows).is_some(), "{rule:?}");
            let count = rng.random_range(1..=40);
            let length = rng.random_range(1..=128);
            let from = Vec::from_iter((0..(count + 2) * STRIDE).map(|_| rng.random::<u8>()));
            let mut memory = vec![0x55; from.len()];
            let to = &mut memory[STRIDE..][..count * STRIDE];
            kernel.step_rows(&circuit, false, Rows { from: &from, to, stride: STRIDE, length });
            assert!(memory[..STRIDE].iter().chain(&memory[(count + 1) * STRIDE..]).all(|&byte| byte == 0x55));
            let table = rule.step_table(false);
            for at in (1..=count).flat_map(|y| y * STRIDE + 1..=y * STRIDE + length) {
                let bit = at % 8;
                let cells = neighbourhood(|across, down| {
                    from[at.wrapping_add_signed(down * STRIDE as isize + across)] >> bit & 1 == 1
                });
                assert_eq!(memory[at] >> bit & 1 == 1, table.contains(cells), "{rule:?}");
            }
        }
    }
}

#[test]
fn a_random_table_with_more_values_than_registers_gets_right_code() {
    let rng = &mut seeded_rng(3);
    let mut table = RuleTable(rng.random());
    table.0[0] &= !1;
    let code = RuleCode::new(RuleLogic::Table(TableLogic::new(table).into()));
    for kernel in compiling_kernels() {
        let function = code.function(kernel, Layout::Square).expect("there is scratch memory for it");
        let before: [[u64; 4]; 3] = rng.random();
        let mut after = [0u64; 4];
        // SAFETY: there are three vectors to read, and one to write.
        unsafe { function.call(before.as_ptr().cast(), after.as_mut_ptr().cast(), 32, 1) };
        for (x, lane) in (0..4).flat_map(|lane| (1..63).map(move |x| (x, lane))) {
            let cells =
                neighbourhood(|across, down| before[(1 + down) as usize][lane] >> (x + across) & 1 == 1);
            assert_eq!(after[lane] >> x & 1 == 1, table.contains(cells));
        }
    }
}

/// The first row that a listing for rows stores, for one cell.
fn evaluate(listing: &Listing, cells: u16) -> bool {
    let mut values: Vec<u32> = Vec::new();
    let mut row = 0;
    for Instruction { operation, inputs } in &listing.instructions {
        let input = |at: usize| values[inputs[at]];
        let value = match *operation {
            Operation::Load(byte) => u32::from(cells >> (8 - 3 * row - byte) & 1),
            Operation::Store(_) => return input(0) == 1,
            Operation::NextSourceRow => {
                row += 1;
                0
            }
            Operation::Ones => 1,
            Operation::Gate(gate) => gate.apply(input(0), input(1)),
            Operation::Ternary(table) => u32::from(compose(table, [input(0), input(1), input(2)]) & 1),
            other => panic!("{other:?} in a row"),
        };
        values.push(value);
    }
    panic!("nothing is stored")
}

#[test]
fn listings_with_ternary_gates_follow_the_table() {
    let rng = &mut seeded_rng(4);
    for _ in 0..200 {
        let outcomes = rng.random_range(0..1 << 17) << 1;
        let (listing, _) = sweeps::listing_for(&RuleLogic::Totalistic(outcomes), Layout::Rows, true).unwrap();
        for cells in 0..512u16 {
            let case = 2 * (cells & !CENTRE).count_ones() + u32::from(cells & CENTRE != 0);
            assert_eq!(evaluate(&listing, cells), outcomes >> case & 1 == 1, "{outcomes:b}");
        }
    }
    for rule in &rules(rng)[..7] {
        let table = rule.step_table(false);
        let logic = RuleLogic::Table(TableLogic::new(table).into());
        let (listing, _) = sweeps::listing_for(&logic, Layout::Rows, true).unwrap();
        assert!((0..512).all(|cells| evaluate(&listing, cells) == table.contains(cells)), "{rule:?}");
    }
}

#[test]
fn life_like_rules_of_all_kinds_have_a_formula() {
    assert!((0..1 << 17).step_by(61).all(|outcomes| RuleFormula::find(outcomes << 1).is_some()));
}

/// The bytes are those that GNU `objdump` reads as the instructions beside them.
#[test]
fn avx512_instructions_are_encoded_as_the_disassembler_reads_them() {
    let bytes = |vectors, operation, target, sources: &[usize]| {
        let mut assembler = Assembler::new(vectors);
        assembler.instruction(operation, target, sources);
        let code = assembler.finish();
        code[ENTRY..code.len() - ENTRY].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    // vpternlogq zmm9, zmm2, zmm12, 0x96
    assert_eq!(bytes(Vectors::Avx512, Operation::Ternary(0x96), 9, &[2, 12]), "6253ed4825cc96");
    // vmovdqu64 zmm3, [rdi + 2]
    assert_eq!(bytes(Vectors::Avx512, Operation::Load(2), 3, &[]), "62f1fe486f9f02000000");
    // vmovdqu64 [rsi + 64], ymm10
    assert_eq!(bytes(Vectors::HalfAvx512, Operation::Store(64), 0, &[10]), "6271fe287f9640000000");
    // vpsrlq ymm11, ymm4, 1
    assert_eq!(bytes(Vectors::HalfAvx512, Operation::ShiftedDown, 11, &[4]), "62f1a52873d401");
}
