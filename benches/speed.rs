//! Speed and memory, as ratios within one run: `cargo bench --no-default-features [-- SECTION]`.
//!
//! `race.py` beside this file measures against other programs.

use std::process::Command;
use std::time::Instant;

use vivarium::internal::{
    CellSet, Cells, Density, Engine, Kernel, Limits, Painter, Pattern, Progress, Size, Soup, THEMES,
    Universe, Viewport, read,
};

const GLIDER: &str = "bo$2bo$3o!";
const ACORN: &str = "bo$3bo$2o2b3o!";
const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn main() {
    let wanted = std::env::args().nth(1).filter(|word| !word.starts_with('-'));
    if wanted.as_deref() == Some("run") {
        return run_and_print_peak();
    }
    let sections: [(&str, fn()); 5] = [
        ("kernels", kernels),
        ("painting", painting),
        ("auto", auto),
        ("scaling", scaling),
        ("memory", memory),
    ];
    for (name, section) in
        sections.into_iter().filter(|(name, _)| wanted.as_deref().is_none_or(|wanted| wanted == *name))
    {
        println!("\n{name}");
        section();
    }
}

/// The best of a few tries, in seconds. What `prepare` does is not timed.
fn best_time<T>(tries: u32, mut prepare: impl FnMut() -> T, mut work: impl FnMut(&mut T)) -> f64 {
    let times = (0..tries).map(|_| {
        let mut subject = prepare();
        let started = Instant::now();
        work(&mut subject);
        started.elapsed().as_secs_f64()
    });
    times.fold(f64::INFINITY, f64::min)
}

fn universe(pattern: &Pattern<impl Cells>, limits: Limits) -> Universe {
    Universe::new(pattern, limits, &Progress::default()).expect("room for the pattern").0
}

fn run_time(pattern: &Pattern<impl Cells>, generations: u128, limits: Limits) -> f64 {
    best_time(
        3,
        || universe(pattern, limits),
        |universe| assert_eq!(universe.advance(generations, None), Ok(generations)),
    )
}

fn limits_with_engine(engine: impl Into<Option<Engine>>) -> Limits {
    Limits { engine: engine.into(), ..Limits::default() }
}

fn soup(side: u32, density: f64, torus: bool) -> Pattern<CellSet> {
    let cells = CellSet::from_cells(&Soup {
        seed: 1,
        density: Density::from_fraction(density),
        size: Size::clamped(side, side),
        symmetry: Default::default(),
    });
    Pattern { topology: format!("T{side}").parse().ok().filter(|_| torus), ..Pattern::from_cells(cells) }
}

fn rle(text: &str) -> Pattern<CellSet> {
    let pattern =
        read(text.as_bytes(), Limits::default(), &Progress::default()).expect("a sound pattern").pattern;
    pattern.with_cells(CellSet::from_cells(&pattern.cells))
}

/// One generation of `baseline.c` on a square grid, in seconds.
fn baseline(side: u32, generations: u32) -> f64 {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline.c");
    let program = folder.path().join("baseline");
    let flags: &[&str] = if cfg!(target_arch = "x86_64") { &["-O3", "-mavx2", "-mpopcnt"] } else { &["-O3"] };
    assert!(
        Command::new("cc")
            .args(flags)
            .arg(source)
            .arg("-o")
            .arg(&program)
            .status()
            .expect("a C compiler")
            .success()
    );
    let time = |generations: u32| {
        best_time(
            3,
            || (),
            |()| drop(Command::new(&program).args([side, generations].map(|n| n.to_string())).output()),
        )
    };
    (time(generations + 2) - time(2)) / f64::from(generations)
}

fn kernels() {
    let pattern = soup(2048, 0.5, true);
    let baseline = baseline(2048, 5000);
    for kernel in Kernel::available() {
        let time =
            run_time(&pattern, 5000, Limits { kernel, threads: 1, ..limits_with_engine(Engine::Dense) })
                / 5000.0;
        let rate = 2048.0 * 2048.0 / time / 1e9;
        println!(
            "  dense {}, 2048 x 2048, one thread: {rate:.0} billion cells a second, {:.2}x the baseline",
            kernel.name(),
            baseline / time
        );
    }
}

fn painting() {
    let universe = universe(&soup(16384, 0.5, true), limits_with_engine(None));
    let baseline = baseline(16384, 50);
    let grid = universe.topology().expect("a torus").rect();
    for level in [0, 1, 2, 3, 4, 5, 8, 12] {
        let screen = Viewport { left: -960, top: -540, width: 1920, height: 1080, level };
        let seen = screen.cells().and_then(|cells| cells.intersection(grid)).expect("a view of the grid");
        let mut painter = Painter::default();
        let time = best_time(
            9,
            || (),
            |()| {
                std::hint::black_box(painter.paint(&universe, Viewport::covering(seen, level), &THEMES[0]));
            },
        );
        println!(
            "  1920 x 1080 at 2^{level} cells a pixel: {:.2} ms, {:.2} of a baseline generation",
            time * 1e3,
            time / baseline
        );
    }
}

fn auto() {
    use Engine::{Dense, HashLife, Tiles};
    let cases: [(&str, Pattern<CellSet>, u128, &[Engine]); 6] = [
        ("soup on the plane", soup(2048, 0.35, false), 4096, &[Dense, Tiles, HashLife]),
        ("soup on a torus", soup(2048, 0.5, true), 20_000, &[Dense, Tiles]),
        (
            "soup that boils",
            Pattern { rule: rle("x = 0, y = 0, rule = B34/S34\n!").rule, ..soup(2048, 0.5, true) },
            5000,
            &[Dense],
        ),
        ("old soup on the plane", soup(512, 0.35, false), 1 << 24, &[HashLife]),
        ("acorn", rle(ACORN), 1 << 30, &[HashLife]),
        ("glider gun", rle(GUN), 1 << 60, &[HashLife]),
    ];
    for (name, pattern, generations, engines) in cases {
        let times = engines
            .iter()
            .map(|&engine| (run_time(&pattern, generations, limits_with_engine(engine)), engine.name()));
        let Some((forced, engine)) = times.min_by(|(a, _), (b, _)| a.total_cmp(b)) else { continue };
        let auto = run_time(&pattern, generations, limits_with_engine(None));
        println!(
            "  {name}: {auto:.3} s, {:.2} of the time of the best forced engine ({engine})",
            auto / forced
        );
    }
}

fn scaling() {
    for engine in [None, Some(Engine::Tiles)] {
        let time = |start: u128| {
            let mut pattern = universe(&rle(GLIDER), limits_with_engine(None));
            pattern.advance(start, None).expect("a whole run");
            let pattern = pattern.snapshot(Default::default());
            best_time(
                5,
                || universe(&pattern, limits_with_engine(engine)),
                |glider| (0..100_000).for_each(|_| drop(glider.advance(1, None))),
            )
        };
        let name = engine.map_or("auto", Engine::name);
        println!(
            "  a glider, step by step in {name}: at 10^9, {:.2} of its time at 0",
            time(1_000_000_000) / time(0)
        );
    }
    for torus in [false, true] {
        let time = |side| run_time(&soup(side, 0.35, torus), 1024, limits_with_engine(None));
        println!(
            "  a soup of ten times the cells, {}: {:.1} times as long",
            if torus { "torus" } else { "plane" },
            time(6477) / time(2048)
        );
    }
}

/// Runs the command line in this process, so that it can read its own peak.
fn run_and_print_peak() {
    vivarium::internal::main();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("{}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("0 kB").trim());
}

/// The peak memory of `vivarium run`, in megabytes. Linux only.
fn peak_megabytes(words: &str) -> f64 {
    let output = Command::new(std::env::current_exe().expect("a path"))
        .arg("run")
        .args(words.split(' '))
        .output()
        .expect("a child");
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_whitespace().nth_back(1).and_then(|kilobytes| kilobytes.parse::<f64>().ok()).expect("a peak")
        / 1024.0
}

fn memory() {
    let large = peak_megabytes("soup --size 16384x16384 --density 0.5 -g 100");
    let allowed = 16384.0 * 16384.0 * 2.5 / 8.0 / 1048576.0 + 30.0;
    println!("  16384 x 16384 torus: {large:.0} MB, {:.2} of 2.5 bits a cell and 30 MB", large / allowed);
    let cases = [
        ("HashLife at its cap", "--size 2048x2048 -g 8192 --engine hashlife"),
        ("a rule that fills the cap", "--size 64x64 --rule B2/S -g 1e6 --engine tiles"),
    ];
    for (name, words) in cases {
        let peak =
            peak_megabytes(&format!("soup --seed 1 --density 0.35 --boundary infinite --memory 50M {words}"));
        println!(
            "  {name} of 50M: {peak:.0} MB, {:.2} of the cap, a tenth and 30 MB",
            peak / (50.0 * 1.1 + 30.0)
        );
    }
}
