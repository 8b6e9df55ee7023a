//! HashLife on many threads, against the tiles on one. There are more threads than cores, so that they are also
//! stopped at any point.

use super::*;
use crate::life::CellSet;

fn soup(rule: &str, side: u128, seed: u64) -> Pattern<CellSet> {
    let rule = rule.parse::<RuleSpec>().unwrap().rule;
    let rng = &mut seeded_rng(seed);
    let mut cells = as_live_states(&random_cells(Rect::centred(side, side), rng));
    for (_, _, state) in &mut cells {
        *state = rng.random_range(1..rule.states()) as u8;
    }
    Pattern { rule, ..Pattern::from_cells(cell_set_from_states(&cells)) }
}

fn open(pattern: &Pattern<CellSet>, engine: Engine, threads: usize, memory: u64) -> Universe {
    let limits = Limits { threads, ..limits(Some(engine), memory) };
    Universe::new(pattern, limits, &Progress::default()).unwrap().0
}

fn by_tiles(pattern: &Pattern<CellSet>, generations: u128) -> CellStates {
    let mut universe = open(pattern, Engine::Tiles, 1, 1 << 30);
    advance(&mut universe, generations).unwrap();
    states(&universe)
}

fn in_pool<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    let cases = [
        ("B3/S23", 700, 301),
        ("B013568/S01", 600, 71),
        ("345/3/6", 500, 70),
        ("B3/S2-i34q", 300, 135),
        ("WireWorld", 150, 45),
    ];
    for (seed, (rule, side, generations)) in (1..).zip(cases) {
        let pattern = soup(rule, side, seed);
        let expected = by_tiles(&pattern, generations);
        for threads in [2, 3, 32] {
            let mut universe = open(&pattern, Engine::HashLife, threads, 1 << 30);
            in_pool(threads, || advance(&mut universe, generations)).unwrap();
            assert!(states(&universe) == expected, "{rule} on {threads} threads");
        }
    }
}

#[test]
fn threads_that_are_cut_off_and_short_of_memory_give_the_same_cells() {
    for (rule, side, generations) in
        [("B3/S23", 900, 1000), ("B3/S2-i34q", 400, 200), ("WireWorld", 300, 100)]
    {
        let pattern = soup(rule, side, 5);
        let expected = by_tiles(&pattern, generations);
        let cap = 3 << 20;
        let mut free = open(&pattern, Engine::HashLife, 1, 1 << 30);
        advance(&mut free, generations).unwrap();
        assert!(free.bytes() > 2 * cap, "{rule} takes only {} bytes", free.bytes());

        let mut universe = open(&pattern, Engine::HashLife, 3, cap);
        in_pool(3, || {
            let clock = SimulatedClock::default();
            let mut left = generations;
            while left > 0 {
                left -= advance_briefly(&mut universe, left, &clock);
                assert!(universe.bytes() < cap / 4 * 5, "{rule} takes {} bytes", universe.bytes());
            }
        });
        assert!(states(&universe) == expected, "{rule}");
    }
}
