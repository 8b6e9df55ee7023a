//! What history costs, as ratios within one run: `cargo bench --no-default-features --bench history`.

use std::time::{Duration, Instant};

use vivarium::internal::{
    Boundary, Checkpoint, DEFAULT_HISTORY_BYTES, Density, Edit, History, Limits, Pattern, Progress, RuleSpec,
    Size, Soup, Symmetry, Universe,
};

const GENERATIONS: u128 = 100_000;
/// As in the window.
const SLICE: Duration = Duration::from_millis(4);

fn soup(side: u32, rule: &str) -> Universe {
    let size = Size::clamped(side, side);
    let soup = Soup { seed: 1, density: Density::from_fraction(0.35), size, symmetry: Symmetry::None };
    let rule = rule.parse::<RuleSpec>().expect("a rule").rule;
    let pattern =
        Pattern { rule, topology: Some(Boundary::Torus.grid_for(size)), ..Pattern::from_cells(soup) };
    Universe::new(&pattern, Limits::default(), &Progress::default()).expect("room").0
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn run(mut advance: impl FnMut(u128, Option<Instant>) -> u128) -> f64 {
    seconds(|| {
        let mut left = GENERATIONS;
        while left > 0 {
            left -= advance(left, Some(Instant::now() + SLICE));
        }
    })
}

fn recording(rule: &str) {
    let mut unrecorded = f64::INFINITY;
    let mut recorded = f64::INFINITY;
    let mut fastest = None;
    for _ in 0..5 {
        let mut universe = soup(1024, rule);
        let mut history = History::new(Checkpoint::new(soup(1024, rule)), (), None, DEFAULT_HISTORY_BYTES);
        unrecorded = unrecorded.min(run(|left, deadline| universe.advance(left, deadline).expect("room")));
        let time = run(|left, deadline| history.advance(left, deadline).expect("room"));
        if time < recorded {
            recorded = time;
            fastest = Some(history);
        }
    }
    let mut history = fastest.expect("a run");
    let bytes = history.bytes();
    // Spread over the run, and crowded near its start, where a soup is slowest.
    let targets = (0..100).flat_map(|k| [k * 61_803 % GENERATIONS, k * 6_180 % 10_007]);
    let mut seeks =
        Vec::from_iter(targets.map(|to| {
            seconds(|| history.seek(to).and_then(|()| history.continue_seek(None)).expect("room"))
        }));
    seeks.sort_by(f64::total_cmp);
    let [median, worst] = [seeks.len() / 2, seeks.len() - 1].map(|at| 100.0 * seeks[at] / recorded);
    println!("{rule}, 1024 x 1024, 100,000 generations in {unrecorded:.3} s");
    println!(
        "  recording takes {:.2} of that (target 1.10), and {} MB of {}",
        recorded / unrecorded,
        bytes >> 20,
        DEFAULT_HISTORY_BYTES >> 20
    );
    println!("  a seek takes {median:.2}% of the run, and at worst {worst:.2}% (target 2%)");
}

fn stroke_and_undo(side: u32) -> f64 {
    let mut history = History::new(Checkpoint::new(soup(side, "Life")), (), None, DEFAULT_HISTORY_BYTES);
    let times = (0..50).map(|row| {
        let stroke = Edit::from_iter((-60..60).map(|x| (x, x / 3 + row - 25, 1)));
        seconds(|| {
            history
                .edit(&stroke, None)
                .and_then(|_| history.undo())
                .and_then(|()| history.continue_seek(None))
                .expect("room")
        })
    });
    times.sum::<f64>() / 50.0
}

fn main() {
    recording("Life");
    recording("34 Life");
    let small = stroke_and_undo(128);
    let large = stroke_and_undo(16384);
    println!(
        "A stroke and its undo: {:.0} us at 128 x 128, and {:.2} times that at 16384 x 16384 (target 2)",
        small * 1e6,
        large / small
    );
}
