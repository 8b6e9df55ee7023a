//! The lists of values that an experiment goes through, as people type them.

use std::fmt::Display;
use std::str::FromStr;

use crate::life::{Edges, Rule, RuleSpec, Size};
use crate::names;
use crate::seed::Density;

/// A range with more values than this is a slip.
const MAX_RANGE_LENGTH: f64 = 10_000.0;

/// Values with commas between them. One that is there twice counts once.
fn parse_list<T: PartialEq, I: IntoIterator<Item = T>>(
    text: &str,
    parse: impl Fn(&str) -> Result<I, String>,
) -> Result<Vec<T>, String> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        for value in parse(item)? {
            if !values.contains(&value) {
                values.push(value);
            }
        }
    }
    if values.is_empty() { Err("the list is empty".to_owned()) } else { Ok(values) }
}

fn parse_item<T: FromStr<Err: Display>>(item: &str) -> Result<T, String> {
    item.parse().map_err(|cause| format!("{item}: {cause}"))
}

/// `64x64,128x128`.
pub fn parse_sizes(text: &str) -> Result<Vec<Size>, String> {
    parse_list(text, |item| Ok([parse_item(item)?]))
}

/// `dead,torus`.
pub fn parse_boundaries(text: &str) -> Result<Vec<Edges>, String> {
    parse_list(text, |item| {
        let found = Edges::all_named().find(|edges| names::is_same(item, edges.name()));
        let known = || Vec::from_iter(Edges::all_named().map(Edges::name)).join(", ");
        found.map(|edges| [edges]).ok_or_else(|| format!("{item}: expected one of {}", known()))
    })
}

/// `15%,0.3`, and ranges such as `5%..95%:5%`, which include both ends.
pub fn parse_densities(text: &str) -> Result<Vec<Density>, String> {
    parse_list(text, |item| {
        let Some((first, rest)) = item.split_once("..") else { return Ok(vec![parse_item(item)?]) };
        let (last, step) =
            rest.split_once(':').ok_or(format!("{item}: a range needs a step, as in 5%..95%:5%"))?;
        let [first, last, step] = [first, last, step].map(|part| parse_item(part).map(Density::decimal));
        let (first, last, step) = (first?, last?, step?);
        let steps = ((last - first) / step + 1e-9).floor();
        if !(0.0..MAX_RANGE_LENGTH).contains(&steps) {
            return Err(format!("{item}: a range goes upwards, in fewer than 10,000 steps"));
        }
        Ok((0..=steps as u32).map(|index| Density::from_fraction(first + f64::from(index) * step)).collect())
    })
}

/// `B3/S23,HighLife`. A rule may have commas of its own, so each is the longest run of items that `parse` takes.
pub fn parse_rules<E: Display>(
    text: &str,
    parse: impl Fn(&str) -> Result<RuleSpec, E>,
) -> Result<Vec<Rule>, String> {
    let items = Vec::from_iter(text.split(',').map(str::trim).filter(|item| !item.is_empty()));
    let mut rest = &items[..];
    let mut rules = Vec::new();
    while let [first, ..] = rest {
        let longer =
            (2..=rest.len()).rev().find_map(|count| Some((parse(&rest[..count].join(",")).ok()?, count)));
        let (spec, count) = match longer {
            Some(found) => found,
            None => (parse(first).map_err(|cause| format!("{first}: {cause}"))?, 1),
        };
        if spec.topology.is_some() {
            return Err(format!(
                "{}: leave out the grid, which the sizes and boundaries give",
                rest[..count].join(",")
            ));
        } else if !rules.contains(&spec.rule) {
            rules.push(spec.rule);
        }
        rest = &rest[count..];
    }
    if rules.is_empty() { Err("the list is empty".to_owned()) } else { Ok(rules) }
}
