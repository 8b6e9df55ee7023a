//! Feeds one parser, named by the variable `PARSER`, with any bytes. Nothing may panic or hang, and whatever is
//! accepted must come back from the RLE that is written for it.
#![no_main]

use std::sync::LazyLock;

use vivarium::internal::{Cells, Limits, Pattern, Progress, RuleSpec, StateRun, read, write_rle};

/// What sends the bytes after it to each format's reader.
const OPENINGS: [(&str, &str); 8] = [
    ("any", ""),
    ("rle", "x = 0, y = 0"),
    ("macrocell", "[M2]\n"),
    ("plaintext", "!\n.O\n"),
    ("life105", "#Life 1.05\n"),
    ("life106", "#Life 1.06\n"),
    ("mcell", "#MCell 4\n"),
    ("apgcode", "xp2_"),
];

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap_or("any".to_owned()));
static LIMITS: LazyLock<Limits> = LazyLock::new(|| Limits { memory: 1 << 20, ..Limits::default() });

fn states(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let mut states = Vec::new();
    let Ok(()) = StateRun::try_for_each::<std::convert::Infallible>(
        &pattern.cells,
        |StateRun { x, y, length, state }| {
            states.extend((0..length as i64).map(|at| (x + at, y, state)));
            Ok(())
        },
    );
    states
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if *PARSER == "rule" {
        if let Ok(spec) = String::from_utf8_lossy(bytes).parse::<RuleSpec>() {
            assert_eq!(spec.to_string().parse::<RuleSpec>().unwrap().to_string(), spec.to_string());
        }
        return;
    }
    let (_, opening) = OPENINGS.iter().find(|(name, _)| *name == *PARSER).expect("a parser's name");
    let open = |text: &[u8]| read(text, *LIMITS, &Progress::default()).map(|parsed| parsed.pattern);
    if let Ok(pattern) = open(&[opening.as_bytes(), bytes].concat())
        && pattern.cells.block_count() < 20
    {
        let mut text = Vec::new();
        write_rle(&pattern, &mut text, &Progress::default()).unwrap();
        let back = open(&text).unwrap();
        assert_eq!((states(&back), back.generation), (states(&pattern), pattern.generation));
    }
});
