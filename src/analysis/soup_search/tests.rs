//! Against apgsearch's results, and against the analysis of each soup in a universe.

use std::collections::BTreeMap;

use super::codes::Tally;
use super::tile_census::{SoupAsh, TileCensus};
use super::*;
use crate::analysis::{SearchLimits, analyse};
use crate::life::reference::live_cells;
use crate::life::{CellSet, Kernel, Pattern, Rule, RuleSpec};
use crate::seed::HashSymmetry;

fn spec(rule: &str, symmetry: &str) -> SearchSpec {
    SearchSpec::new(&rule.parse::<RuleSpec>().unwrap().rule, symmetry.parse().unwrap(), Some("k_test"))
        .unwrap()
}

fn finish(start: SearchResult, threads: usize) -> SearchResult {
    let progress = &Progress::default();
    let mut search = SoupSearch::new(start, Limits { threads, ..Limits::default() }, progress).unwrap();
    while !search.is_finished() {
        search.run_round(Duration::from_millis(200), progress, progress).unwrap();
    }
    SearchResult { seconds: 0.0, ..search.result }
}

fn search(spec: SearchSpec, shard: &str, soups: u64) -> SearchResult {
    finish(SearchResult::new(spec, shard.parse().unwrap(), Some(soups)), 1)
}

/// Only one soup, as a shard that has no other.
fn search_one(number: u64) -> SearchResult {
    search(spec("Life", "C1"), &format!("{}/1000000", number + 1), number + 1)
}

fn counts(result: &SearchResult) -> Vec<(&str, u64)> {
    result.census().iter().map(|find| (find.name.unwrap_or(find.apgcode), find.count)).collect()
}

#[test]
fn the_first_thousand_soups_give_apgsearchs_census() {
    let result = search(spec("Life", "C1"), "1/1", 1000);
    assert_eq!(result.objects(), 21_662);
    // It has 2,007 gliders, but two of those are boats: see the next test.
    assert_eq!(
        counts(&result)[..4],
        [("Block", 6838), ("Blinker", 5979), ("Beehive", 3624), ("Glider", 2005)]
    );
    assert_eq!(result.census()[0].samples[..3], [0, 1, 2]);
    assert_eq!(counts(&search_one(0)), [("Blinker", 7), ("Block", 1), ("Beehive", 1)]);
}

/// apgsearch counts this boat as a glider. In Golly the soup is still from generation 19 on.
#[test]
fn a_boat_a_knights_move_from_a_beehive_is_a_boat() {
    assert_eq!(counts(&search_one(234)), [("Beehive", 2), ("Boat", 1), ("Loaf", 1)]);
}

/// apgsearch counts a glider that later hits the ash. In Golly the soup ends with 400 cells, which are these.
#[test]
fn a_glider_that_comes_to_crash_is_not_counted() {
    let result = search_one(62_179);
    let common = [("Block", 32), ("Blinker", 21), ("Beehive", 17), ("Glider", 8), ("Boat", 4), ("Loaf", 3)];
    assert_eq!((&counts(&result)[..6], result.objects()), (&common[..], 89));
}

/// In one generation, each of two gliders comes back to tiles in the other's path. In Golly the soup ends with 244
/// cells, which are these.
#[test]
fn gliders_that_are_put_back_in_turn_do_not_stall_a_soup() {
    let spec = SearchSpec::new(&Rule::LIFE, HashSymmetry::default(), Some("k_a434x")).unwrap();
    let result = search(spec, "355/1000", 355);
    let common = [("Block", 20), ("Blinker", 17), ("Glider", 8), ("Beehive", 5), ("Boat", 3), ("Loaf", 2)];
    assert_eq!((&counts(&result)[..6], result.objects()), (&common[..], 57));
}

#[test]
fn every_symmetry_and_other_rules_give_apgsearchs_counts() {
    for line in include_str!("../../../tests/cases/searches.tsv").lines().skip(1) {
        let [rule, symmetry, soups, objects, kinds] = Vec::from_iter(line.split('\t')).try_into().unwrap();
        let result = search(spec(rule, symmetry), "1/1", soups.parse().unwrap());
        assert_eq!(
            [result.objects().to_string(), result.census().len().to_string()],
            [objects, kinds],
            "{line}"
        );
    }
}

#[test]
fn a_switch_engine_gets_catagolues_code() {
    let result = search_one(95_146);
    let engine = result.census().into_iter().find(|find| find.apgcode.starts_with("yl")).unwrap();
    assert_eq!((engine.apgcode, engine.count), ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1));
    assert_eq!(engine.name, Some("Block-laying switch engine"));
}

/// apgsearch gives the same code and as many other objects, but cuts the replicator's row into eight pieces.
#[test]
fn a_replicator_gets_catagolues_code() {
    let highlife = "B36/S23".parse::<RuleSpec>().unwrap().rule;
    let spec = SearchSpec::new(&highlife, HashSymmetry::default(), Some("k_r0x")).unwrap();
    let result = search(spec, "149/1000", 149);
    assert_eq!((counts(&result)[0], result.objects()), (("zz_LINEAR", 4), 8));
}

/// The codes of what some cells leave: on the small tiles, and by an analysis.
fn both_censuses(
    census: &mut TileCensus,
    tally: &mut Tally,
    pattern: &Pattern<CellSet>,
) -> Option<[BTreeMap<String, u64>; 2]> {
    let progress = &Progress::default();
    let mut ash = SoupAsh::default();
    if !census.run(&live_cells(&pattern.cells), &mut ash, tally, progress).unwrap() {
        return None;
    }
    for &code in &ash.codes {
        tally.count(code, 0);
    }
    let (universe, _) = Universe::new(pattern, Limits::default(), progress).unwrap();
    let mut analysed = BTreeMap::new();
    for object in
        analyse(&universe, SearchLimits { generations: 100_000, deadline: None }, progress).unwrap().objects
    {
        *analysed.entry(object.species.apgcode().unwrap().to_owned()).or_default() += 1;
    }
    Some([tally.drain().map(|(code, found)| (code, found.count)).collect(), analysed])
}

#[test]
fn every_kernel_leaves_what_an_analysis_finds() {
    for rule in ["B3/S23", "B36/S125", "B2-a/S12", "B3/S2-i34q", "B0124/S012"] {
        let spec = spec(rule, "C1");
        for (index, kernel) in (0..).zip(Kernel::available()) {
            let mut census = TileCensus::new(spec.rule, Limits { kernel, ..Limits::default() });
            let mut tally = Tally::default();
            let compared = (4 * index..4 * index + 4).filter_map(|number| {
                let soup = spec.soup(number).to_pattern();
                let [found, analysed] = both_censuses(
                    &mut census,
                    &mut tally,
                    &soup.with_cells(CellSet::from_cells(&soup.cells)),
                )?;
                assert_eq!(found, analysed, "{rule} on {}: soup {number}", kernel.name());
                Some(())
            });
            assert!(compared.count() >= 2, "{rule}");
        }
    }
}

/// A glider flies off to the south-east, and is taken off the tiles. A ship then comes from the west, twice as fast.
#[test]
fn a_ship_that_has_escaped_is_still_hit() {
    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    const SHIP: [(i64, i64); 9] = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
    let mut census = TileCensus::new(BitRule::LIFE, Limits::default());
    let mut tally = Tally::default();
    let mut crashes = 0;
    for lead in (60..140).step_by(4) {
        let ship = SHIP.map(|(x, y)| (x - lead, y + 100));
        let pattern = Pattern::from_cells(CellSet::from_coordinates(GLIDER.into_iter().chain(ship)));
        let Some([found, analysed]) = both_censuses(&mut census, &mut tally, &pattern) else { continue };
        assert_eq!(found, analysed, "{lead}");
        crashes += usize::from(!found.contains_key("xq4_6frc"));
    }
    assert!(crashes >= 2, "{crashes}");
}

#[test]
fn the_longest_lived_are_those_of_a_plain_run() {
    let spec = spec("Life", "C1");
    let lifespan_of = |soup: u64| {
        let (mut universe, _) =
            Universe::new(&spec.soup(soup).to_pattern(), Limits::default(), &Progress::default()).unwrap();
        let populations =
            Vec::from_iter((0..7000).map(|_| (universe.population(), universe.advance(1, None)).0));
        let lifespan =
            (0..7000 - 60).rfind(|&at| populations[at] != populations[at + 60]).unwrap() as u64 + 1;
        assert!(lifespan < 6500, "soup {soup} may not have settled");
        LongLivedSoup { soup, lifespan }
    };
    // Of five soups even the shortest-lived is listed.
    for count in [5, 16] {
        let mut expected = Vec::from_iter((0..count).map(lifespan_of));
        expected.sort_by_key(|soup| std::cmp::Reverse(soup.lifespan));
        expected.truncate(10);
        assert_eq!(search(spec.clone(), "1/1", count).longest_lived, expected);
    }
}

#[test]
fn shards_threads_and_resuming_change_nothing() {
    let spec = spec("Life", "C1");
    let whole = search(spec.clone(), "1/1", 100);
    let mut merged = search(spec.clone(), "3/3", 100);
    merged.merge(search(spec.clone(), "1/3", 100)).unwrap();
    assert_eq!((merged.missing_shards(), merged.soups()), (vec![2], 67));
    merged.merge(search(spec.clone(), "2/3", 100)).unwrap();
    merged.join_shards();
    assert_eq!(merged, whole);

    let half = SearchResult::from_file(&search(spec, "1/1", 40).to_file()).unwrap();
    assert_eq!(finish(SearchResult { goal: Some(100), ..half }, 3), whole);
}

#[test]
fn a_stored_search_goes_on_and_a_damaged_one_is_refused() {
    let text = include_str!("../../../tests/stored/search-1.json");
    let stored = SearchResult::from_file(text).unwrap();
    assert_eq!(stored.soups(), 3);
    assert_eq!(finish(SearchResult { goal: Some(12), ..stored }, 1), search(spec("Life", "C1"), "2/2", 12));
    for (from, to, cause) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("\"2\":3", "\"3\":3", "expected a shard"),
        ("\"2\":3", "\"2\":4", "more soups"),
        ("xs4_33", "\\u001b[2J", "no apgcode"),
        ("]}]}", "", "damaged"),
        ("vivarium search", "other", "not a file that"),
    ] {
        let error = SearchResult::from_file(&text.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
