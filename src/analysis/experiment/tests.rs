//! Against the analysis of each soup, and against published figures.

use std::sync::Mutex;

use super::*;
use crate::analysis::{SearchLimits, analyse};
use crate::job::Progress;
use crate::life::{Limits, RuleSpec};
use crate::seed::{Scene, Source};

fn experiment(
    [rules, boundaries, sizes, densities]: [&str; 4],
    seeds: u64,
    max_generations: u128,
) -> Experiment {
    Experiment {
        rules: parse_rules(rules, str::parse::<RuleSpec>).unwrap(),
        boundaries: parse_boundaries(boundaries).unwrap(),
        sizes: parse_sizes(sizes).unwrap(),
        densities: parse_densities(densities).unwrap(),
        seeds,
        max_generations,
    }
}

fn runs_of(experiment: &Experiment) -> Vec<Run> {
    let runs = Mutex::new(Vec::new());
    experiment.run(Limits::default(), &Progress::default(), |run| runs.lock().unwrap().push(run)).unwrap();
    runs.into_inner().unwrap()
}

#[test]
fn each_run_ends_as_its_analysis_says() {
    let progress = &Progress::default();
    let experiment = experiment(
        ["Life,B36/S125,B0124/S012", "torus,dead,klein,infinite", "14x17", "0,2%,35%,100%"],
        2,
        20_000,
    );
    let runs = runs_of(&experiment);
    assert_eq!(runs.len(), 96);
    for run in runs {
        let conditions = experiment.conditions(run.conditions);
        let mut soup = Scene::new(Source::Soup, &conditions.options(run.seed), Limits::default(), progress)
            .unwrap()
            .universe;
        let analysis =
            analyse(&soup, SearchLimits { generations: 20_000, deadline: None }, progress).unwrap();
        let expected = Fate {
            kind: analysis.kind,
            settled_at: analysis.settled_at,
            period: analysis.period.map(|period| period.generations),
            population: analysis.settled_at.map(|at| (soup.run(at, progress), soup.population()).1),
        };
        assert_eq!(run.fate, expected, "{conditions:?}, seed {}", run.seed);
    }
}

#[test]
fn progress_counts_runs_and_not_their_generations() {
    let progress = &Progress::default();
    let fractions = Mutex::new(Vec::new());
    let record = |_| fractions.lock().unwrap().push(progress.fraction());
    let limits = Limits { threads: 1, ..Limits::default() };
    experiment(["Life", "torus,infinite", "16x16", "35%"], 2, 20_000).run(limits, progress, record).unwrap();
    assert_eq!(fractions.into_inner().unwrap(), [0.0, 0.25, 0.5, 0.75]);
}

/// The figure is Achim Flammenkamp's, from his census of random soups on a torus.
#[test]
fn half_full_soups_settle_near_the_published_density() {
    let experiment = experiment(["Life", "torus", "256x256", "50%"], 10, 100_000);
    let [summary] = &experiment.summarise(&runs_of(&experiment))[..] else { panic!() };
    let density = summary.final_density.unwrap();
    assert!(summary.settled == 10 && (density.mean - 0.0287).abs() < 0.0015, "{density:?}");
}

#[test]
fn intervals_are_students() {
    let margin = |values: &[f64]| {
        Estimate::of(values)
            .map(|estimate| estimate.high.map(|high| ((high - estimate.mean) * 1e3).round() / 1e3))
    };
    assert_eq!([margin(&[]), margin(&[7.0])], [None, Some(None)]);
    // Both have a standard error of 1, so the margin is t itself: for 1 and for 15 degrees of freedom.
    assert_eq!(margin(&[1.0, 3.0]), Some(Some(12.706)));
    assert_eq!(margin(&[15f64.sqrt(), -(15f64.sqrt())].repeat(8)), Some(Some(2.131)));
}

#[test]
fn lists_as_typed() {
    let densities = |text| {
        parse_densities(text).map(|list| Vec::from_iter(list.into_iter().map(|density| density.decimal())))
    };
    assert_eq!(densities("10%..30%:10%, 0.375,20%,"), Ok(vec![0.1, 0.2, 0.3, 0.375]));
    assert_eq!(parse_densities("5%..95%:5%").unwrap()[18], "95%".parse().unwrap());
    for (text, cause) in [
        ("5%..95%", "needs a step"),
        ("9%..5%:1%", "upwards"),
        ("0..1:0", "upwards"),
        ("15", "between"),
        (" ,", "empty"),
    ] {
        assert!(densities(text).unwrap_err().contains(cause), "{text}");
    }
    let rules = |text| {
        parse_rules(text, str::parse::<RuleSpec>)
            .map(|list| Vec::from_iter(list.iter().map(ToString::to_string)))
    };
    assert_eq!(
        rules("Life,R5,C0,M1,S34..58,B34..45,NM, B36/S23").unwrap(),
        ["B3/S23", "R5,C0,M1,S34..58,B34..45,NM", "B36/S23"]
    );
    assert!(rules("B3/S23:T8,9").unwrap_err().contains("leave out the grid"));
}
