//! Against published figures, and against a search that keeps every generation.

use rand::seq::IndexedRandom;

use super::*;
use crate::job::Progress;
use crate::life::reference::{ReferenceGrid, seeded_rng};
use crate::life::{Cells, Clip, Limits, Pattern, RuleSpec, Transform, Universe};
use crate::seed::{LibraryPattern, library};

fn universe(pattern: &Pattern<impl Cells>) -> Universe {
    let (universe, _) = Universe::new(pattern, Limits::default(), &Progress::default()).unwrap();
    universe
}

fn parse_universe(text: &str) -> Universe {
    universe(&crate::formats::read(text.as_bytes(), Limits::default(), &Progress::default()).unwrap().pattern)
}

fn analyse_for(generations: u128, start: &Universe) -> Analysis {
    analyse(start, SearchLimits { generations, deadline: None }, &Progress::default()).unwrap()
}

fn counts(analysis: &Analysis) -> Vec<(String, usize)> {
    let name = |species: &Species| species.name().or(species.apgcode()).unwrap().to_owned();
    census(&analysis.objects).iter().map(|tally| (name(&tally.species), tally.members.len())).collect()
}

#[test]
fn every_periodic_classic_in_all_eight_orientations() {
    for entry in library().iter().filter(|entry| entry.period.is_some() && entry.kind != "other rule") {
        let mut clip = Clip::from_pattern(&entry.to_pattern(Limits::default())).unwrap();
        let [mut across, mut down] = entry.displacement.unwrap_or_default();
        for turn in [
            Transform::RotateClockwise,
            Transform::RotateClockwise,
            Transform::RotateClockwise,
            Transform::FlipHorizontal,
        ]
        .repeat(2)
        {
            let analysis =
                analyse_for(DEFAULT_GENERATIONS, &universe(&Pattern::from_cells(clip.to_cell_set())));
            let period = Period { generations: entry.period.unwrap().into(), displacement: [across, down] };
            assert_eq!(
                (analysis.kind.name(), analysis.period, analysis.settled_at),
                (entry.kind, Some(period), Some(0)),
                "{}",
                entry.name
            );
            assert_eq!(analysis.whole.unwrap().name(), Some(entry.name.as_str()));
            clip.transform(turn);
            (across, down) =
                if turn == Transform::RotateClockwise { (-down, across) } else { (-across, down) };
        }
    }
}

#[test]
fn library_patterns_have_the_periods_that_they_state() {
    for entry in
        library().iter().filter(|entry| ["still life", "oscillator", "spaceship"].contains(&entry.kind))
    {
        let period = Period {
            generations: entry.period.unwrap().into(),
            displacement: entry.displacement.unwrap_or_default(),
        };
        let start = universe(&entry.to_pattern(Limits::default()));
        assert_eq!(
            find_recurrence(&start, 400, &Progress::default()),
            Ok(Recurrence::Recurs(period)),
            "{}",
            entry.name
        );
    }
}

#[test]
fn methuselahs_settle_on_time_and_growing_patterns_never() {
    for row in include_str!("../../assets/library.tsv").lines().map(|line| Vec::from_iter(line.split('\t'))) {
        let start = || universe(&LibraryPattern::find(row[0]).unwrap().to_pattern(Limits::default()));
        if row[1] == "methuselah" {
            let settled_at = analyse_for(DEFAULT_GENERATIONS, &start()).settled_at;
            assert!(
                settled_at.is_some_and(|at| at.abs_diff(row[7].parse().unwrap()) <= 2),
                "{}: {settled_at:?}",
                row[0]
            );
        } else if ["gun", "puffer", "growth"].contains(&row[1]) {
            assert!(
                matches!(analyse_for(3000, &start()).kind, PatternKind::Grows | PatternKind::Unknown),
                "{}",
                row[0]
            );
        }
    }
}

/// The figures are LifeWiki's.
#[test]
fn lifespans_codes_speeds_and_a_census() {
    let named = |name| {
        analyse_for(20_000, &universe(&LibraryPattern::find(name).unwrap().to_pattern(Limits::default())))
    };
    let fates = ["r-pentomino", "acorn", "die hard", "gosper glider gun"]
        .map(named)
        .map(|found| (found.kind, found.settled_at));
    assert_eq!(
        fates,
        [
            (PatternKind::Settles, Some(1103)),
            (PatternKind::Settles, Some(5206)),
            (PatternKind::Dies, Some(130)),
            (PatternKind::Grows, None)
        ]
    );
    let ash = named("r-pentomino");
    let left =
        [("Block", 8), ("Glider", 6), ("Blinker", 4), ("Beehive", 4), ("Boat", 1), ("Ship", 1), ("Loaf", 1)];
    assert_eq!(
        (counts(&ash), ash.period.unwrap().generations),
        (left.map(|(name, count)| (name.to_owned(), count)).to_vec(), 2)
    );
    for (name, code) in
        [("block", "xs4_33"), ("blinker", "xp2_7"), ("glider", "xq4_153"), ("pentadecathlon", "xp15_4r4z4r4")]
    {
        assert_eq!(named(name).whole.unwrap().apgcode(), Some(code));
    }
    for (name, speed) in [
        ("glider", "c/4 diagonal"),
        ("lwss", "c/2 orthogonal"),
        ("30P5H2V0", "2c/5 orthogonal"),
        ("sir robin", "(2,1)c/6"),
    ] {
        assert_eq!(named(name).period.unwrap().speed().unwrap(), speed);
    }
    for whole in ["Pulsar", "Heavyweight spaceship", "Aircraft carrier", "Queen bee shuttle", "Spark coil"] {
        assert_eq!(counts(&named(whole)), [(whole.to_owned(), 1)]);
    }
}

#[test]
fn pseudo_objects_are_split_and_names_apply_only_under_their_rule() {
    let bi_block = analyse_for(100, &parse_universe("2ob2o$2ob2o!"));
    assert_eq!(
        (counts(&bi_block), bi_block.whole.unwrap().apgcode()),
        (vec![("Block".to_owned(), 2)], Some("xs8_rr"))
    );
    assert_eq!(
        counts(&analyse_for(100, &parse_universe("2o$2o2$4o$o2bo!"))),
        [("Block on table".to_owned(), 1)]
    );
    assert_eq!(
        counts(&analyse_for(100, &parse_universe("x = 0, y = 0, rule = B36/S23\n2o$2o!"))),
        [("xs4_33".to_owned(), 1)]
    );
}

#[test]
fn a_glider_on_its_way_to_a_far_block_has_not_settled() {
    let start = parse_universe("bo$2bo$3o998$1000b2o$1000b2o!");
    assert_eq!(analyse_for(3000, &start).kind, PatternKind::Unknown);
    assert!(analyse_for(DEFAULT_GENERATIONS, &start).settled_at.is_some_and(|at| at > 3900));
    assert_eq!(analyse_for(3000, &parse_universe("bo$2bo$3o998$900b2o$900b2o!")).settled_at, Some(0));
}

#[test]
fn a_generations_ship() {
    let ship = analyse_for(100, &parse_universe("x = 0, y = 0, rule = /2/3\nAB$AB!"));
    assert_eq!(
        (ship.kind, ship.period),
        (PatternKind::Spaceship, Some(Period { generations: 1, displacement: [-1, 0] }))
    );
}

#[test]
fn a_grids_cycle_begins_where_the_reference_stepper_finds_it() {
    let rng = &mut seeded_rng(1);
    let mut cycles = 0;
    for _ in 0..60 {
        let rule = ["Life", "Life", "HighLife", "345/2/4", "B013568/S01"]
            .choose(rng)
            .unwrap()
            .parse::<RuleSpec>()
            .unwrap()
            .rule;
        let grid = ["T16,14", "T24,24", "P20,15", "K12*,12", "T13+3,9", "A9,9"]
            .choose(rng)
            .unwrap()
            .parse()
            .unwrap();
        let mut reference = ReferenceGrid::random(grid, 0.3, rng);
        let analysis = analyse_for(
            20_000,
            &universe(&Pattern {
                rule: rule.clone(),
                topology: Some(grid),
                ..Pattern::from_cells(reference.cells())
            }),
        );
        let mut seen = std::collections::HashMap::new();
        let cycle = (0..1500).find_map(|now| {
            let earlier = seen.insert((reference.rows.clone(), rule.is_strobing() && now % 2 == 1), now);
            reference.step(&rule);
            earlier.map(|first| (first, now - first))
        });
        if let Some((first, length)) = cycle {
            assert_eq!(analysis.settled_at, Some(first), "{rule}:{grid}");
            assert!(
                analysis.kind == PatternKind::Dies || analysis.period.unwrap().generations == length,
                "{rule}:{grid}"
            );
            cycles += 1;
        }
    }
    assert!(cycles > 40);
}

#[test]
fn a_glider_circling_a_huge_torus() {
    // A T-tetromino becomes blinkers at 9. The glider keeps to diagonals that are 100 apart.
    let text =
        |gap: u32| format!("x = 0, y = 0, rule = B3/S23:T9900,10000\nbo$2bo$3o20${gap}b3o${}bo!", gap + 1);
    let analysis = analyse_for(2000, &parse_universe(&text(70)));
    assert_eq!((analysis.settled_at, analysis.period.unwrap().generations), (Some(9), 4 * 990_000));
    assert_eq!(analyse_for(2000, &parse_universe(&text(122))).kind, PatternKind::Unknown);
}

#[test]
fn a_blinker_has_two_births_and_two_deaths() {
    let counted = sample_population(&mut parse_universe("3o!"), &Progress::default());
    assert_eq!(
        counted,
        Ok(PopulationSample { generation: 0, population: 3, births: Some(2), deaths: Some(2) })
    );
}

#[test]
fn a_stripe_round_a_torus_lasts_only_there() {
    let stripes = analyse_for(100, &parse_universe("x = 8, y = 4, rule = B3/S23:T8,4\n8o2$8o!"));
    assert_eq!((stripes.kind, stripes.objects.len(), stripes.unclassified), (PatternKind::StillLife, 0, 1));
}

/// A Gosper gun fires at an eater that is 300 cells down its gliders' way.
#[test]
fn a_long_stream_of_gliders_is_part_of_one_oscillator() {
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
    let eater = |x: u32| format!("300${x}b2o${x}bobo${}bo${}b2o", x + 2, x + 2);
    let mut start = parse_universe(&format!("{gun}{}!", eater(322)));
    start.run(1500, &Progress::default()).unwrap();
    let analysis = analyse_for(2000, &start);
    assert_eq!(
        (analysis.kind, analysis.period.map(|period| period.generations)),
        (PatternKind::Oscillator, Some(30))
    );
}

#[test]
fn ships_on_a_tube_and_on_a_klein_bottle() {
    let on = |grid: &str, cells: &str| {
        analyse_for(3000, &parse_universe(&format!("x = 0, y = 0, rule = B3/S23:{grid}\n{cells}!")))
    };
    for tube in ["T40,0", "T0,40"] {
        assert_eq!(on(tube, "bo$2bo$3o").period, Some(Period { generations: 4, displacement: [1, 1] }));
    }
    // A block behind the glider, and one that it reaches only after winding round.
    assert_eq!(on("T40,0", "2o$2o9$11bo$12bo$10b3o").settled_at, Some(0));
    assert!(on("T40,0", "bo$2bo$3o198$2o$2o").settled_at.is_none_or(|at| at > 700));
    assert_eq!(counts(&on("K8*,8", "bo$2bo$3o")), [("Glider".to_owned(), 1)]);
}

#[test]
fn the_census_csv_lists_the_rarest_first() {
    let analysis = analyse_for(100, &parse_universe("2o8b2o$2o8b2o9$3o!"));
    assert_eq!(
        String::from_utf8(census_csv("Ash", &analysis)).unwrap(),
        "scene,apgcode,name,kind,period,count\n\
         Ash,xp2_7,Blinker,oscillator,2,1\n\
         Ash,xs4_33,Block,still life,1,2\n"
    );
}

#[test]
fn the_census_csv_counts_unclassified_objects() {
    // A stripe that reaches all round the torus is no object on the plane.
    let analysis = analyse_for(100, &parse_universe("x = 8, y = 4, rule = B3/S23:T8,4\n8o2$8o!"));
    assert_eq!(
        String::from_utf8(census_csv("Stripes", &analysis)).unwrap(),
        "scene,apgcode,name,kind,period,count\nStripes,,,unclassified,,1\n"
    );
}

#[test]
fn a_scene_name_stays_text_in_a_spreadsheet() {
    let samples = [PopulationSample { generation: 7, population: 3, births: Some(2), deaths: None }];
    for (name, field) in [
        ("Acorn", "Acorn"),
        ("=1+1, \"x\"", "\"'=1+1, \"\"x\"\"\""),
        (" @SUM(A1)", "' @SUM(A1)"),
        (";-1", "' -1"),
        ("a;=1\t+2", "a =1 +2"),
        ("a\n=1", "\"a\n=1\""),
    ] {
        let mut bytes = Vec::new();
        let mut table = PopulationCsv::new(name, &mut bytes).unwrap();
        table.write(samples[0]).unwrap();
        table.finish().unwrap();
        assert_eq!(
            String::from_utf8(bytes).unwrap(),
            format!("scene,generation,population,births,deaths\n{field},7,3,2,\n")
        );
    }
}

fn library_universe(name: &str) -> Universe {
    universe(&LibraryPattern::find(name).unwrap().to_pattern(Limits::default()))
}

/// The periods, speeds and outputs are LifeWiki's.
#[test]
fn guns_puffers_and_rakes_are_told_apart() {
    for (name, expected) in [
        ("Gosper glider gun", "a gun of period 30. Its output is 1 × Glider a period."),
        ("Simkin glider gun", "a gun of period 120. Its output is 1 × Glider a period."),
        ("Blinker puffer 1", "a puffer of period 8, at c/2 orthogonal. Its output is 1 × Blinker a period."),
        ("Space rake", "a rake of period 20, at c/2 orthogonal. Its output is 1 × Glider a period."),
        (
            "Block-laying switch engine",
            "a puffer of period 288, at c/12 diagonal. Its output is 8 × Block a period.",
        ),
    ] {
        let analysis = analyse_for(30_000, &library_universe(name));
        assert_eq!(analysis.kind, PatternKind::Grows, "{name}");
        assert_eq!(analysis.growth.unwrap().describe().unwrap(), format!("{name}: {expected}"));
    }
    // Its population's gain takes 210 generations to repeat. LifeWiki gives the period.
    let growth =
        growth::describe_growth(&library_universe("Puffer 2"), &Progress::default()).unwrap().unwrap();
    assert_eq!(growth.emitter.unwrap().period.generations, 140);
}

#[test]
fn every_named_object_has_its_canonical_code_and_the_library_its_names() {
    for line in include_str!("../../assets/objects.tsv").lines().skip(1).filter(|line| line.starts_with('x'))
    {
        let [code, rule, name] = Vec::from_iter(line.split('\t')).try_into().unwrap();
        let mut start = parse_universe(code);
        start.set_rule(rule.parse::<RuleSpec>().unwrap().rule).unwrap();
        let cells = cells::list_cells(&start);
        let species =
            Species::identify(cells, start.rule(), false, 1000, start.limits(), &Progress::default());
        assert_eq!(species.unwrap().unwrap().name(), Some(name), "{code}");
    }
    for entry in library().iter().filter(|entry| ["gun", "puffer"].contains(&entry.kind)) {
        let growth = growth::describe_growth(&library_universe(&entry.name), &Progress::default()).unwrap();
        assert_eq!(growth.and_then(|growth| growth.name), Some(entry.name.as_str()));
    }
}

/// Gabriel Nivasch's triple pseudo still life parts into three still lifes, and into no two. Two of those are pairs.
#[test]
fn a_pseudo_object_is_split_into_as_many_parts_as_it_takes() {
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    let analysis = analyse_for(100, &parse_universe(triple));
    let mut parts = counts(&analysis);
    parts.sort();
    assert_eq!(
        parts,
        [("Block", 1), ("Hook with tail", 2), ("Snake", 2)].map(|(name, count)| (name.to_owned(), count))
    );
}

#[test]
fn a_large_pattern_is_recognised_as_a_whole() {
    // Copies of a gun whose gliders are eaten: 23,000 cells of period 30.
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
    let mut one = parse_universe(&format!("{gun}300$322b2o$322bobo$324bo$324b2o!"));
    one.run(1500, &Progress::default()).unwrap();
    let cells = crate::life::reference::live_cells(&one);
    let copies = (0..100).flat_map(|copy| cells.iter().map(move |&(x, y)| (x + 60 * copy, y)));
    let start = universe(&Pattern::from_cells(crate::life::CellSet::from_coordinates(copies)));
    // So few generations are too few to sample its population.
    let analysis = analyse_for(30, &start);
    assert!(start.population() > 20_000);
    assert_eq!((analysis.kind, analysis.period.unwrap().generations), (PatternKind::Oscillator, 30));
}

#[test]
fn compared_universes_run_as_they_would_alone() {
    let progress = &Progress::default();
    let soup = "2b2obo$o2bobo$b4o$2obo$o2b3o!";
    let alone = |rule: &str, flipped: Option<(i64, i64)>| {
        let mut universe = parse_universe(&format!("#CXRLE Pos=-3,-2\nx = 6, y = 5, rule = {rule}\n{soup}"));
        if let Some((x, y)) = flipped {
            universe.set_cell(x, y, 1 - universe.cell(x, y)).unwrap();
        }
        universe
    };
    let variations =
        ["dead", "HighLife", "flip=0,1"].map(|text| Variation::parse(text, str::parse::<RuleSpec>).unwrap());
    let mut comparison = Comparison::new(&alone("B3/S23:T9,8", None), &variations, progress).unwrap();
    let mut expected = [
        alone("B3/S23:T9,8", None),
        alone("B3/S23:P9,8", None),
        alone("B36/S23:T9,8", None),
        alone("B3/S23:T9,8", Some((0, 1))),
    ];
    for step in [1, 2, 7] {
        comparison.advance(step, progress).unwrap();
        for (compared, alone) in comparison.universes.iter().zip(&mut expected) {
            alone.run(step, progress).unwrap();
            assert_eq!(cells::list_cells(&compared.universe), cells::list_cells(alone), "{}", compared.label);
            assert_eq!(compared.populations.last(), Some(&alone.population()));
        }
    }
    assert_eq!(comparison.sampled, [0, 1, 3, 10]);
}
