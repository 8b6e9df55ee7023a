//! Reads `R5,C0,M1,S34..58,B34..45,NM`, its short form `5,34,45,34,58`, and HROT's `R2,C0,S4-7,9,B4,NB`.

use super::{Counts, RangeRule, Shape};
use crate::life::rule::{RuleError, Tiling};

/// What is wrong with a spelling.
type Fault = String;

/// Whether a text is meant as a range rule.
pub fn is_notation(typed: &str) -> bool {
    typed.split_once(',').is_some_and(|(first, _)| {
        let number = first.trim().trim_start_matches(['R', 'r']);
        !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

pub fn parse(typed: &str) -> Result<RangeRule, RuleError> {
    let text = typed.replace(char::is_whitespace, "").to_ascii_uppercase();
    let text = match Vec::from_iter(text.split(','))[..] {
        [range, b_low, b_high, s_low, s_high] if !range.starts_with('R') => {
            format!("R{range},C0,M1,S{s_low}..{s_high},B{b_low}..{b_high},NM")
        }
        _ => text,
    };
    let rule = parse_fields(&text).map_err(|fault| RuleError::RangeNotation(typed.to_owned(), fault))?;
    let max = rule.max_sum();
    let highest =
        [&rule.birth, &rule.survival].map(|counts| counts.intervals().last().map_or(0, |last| *last.end()));
    if let Some(count) = highest.into_iter().find(|&count| count > max) {
        return Err(RuleError::TooManyNeighbours(typed.to_owned(), count, max));
    } else if rule.states > 256 {
        return Err(RuleError::StateCount(typed.to_owned()));
    }
    let unsupported = match rule.shape {
        _ if !rule.has_b0() => return Ok(rule),
        _ if rule.states > 2 => "a rule with dying states and B0",
        _ if rule.counts_itself == Some(true) => "a rule with M1 and B0",
        _ if rule.shape_text.starts_with(['G', 'W']) => "a rule with weights and B0",
        _ => return Ok(rule),
    };
    Err(RuleError::Unsupported(typed.to_owned(), unsupported))
}

fn parse_fields(text: &str) -> Result<RangeRule, Fault> {
    let (text, shape_text) = text.split_once(",N").unwrap_or((text, "M"));
    let (text, birth) = text.split_once(",B").ok_or("it has no births after B")?;
    let (text, survival) = text.split_once(",S").ok_or("it has no survivals after S, before the births")?;
    let (text, counts_itself) = match text.split_once(",M") {
        Some((text, middle @ ("0" | "1"))) => (text, Some(middle == "1")),
        Some(_) => return Err("M must be 0 or 1".into()),
        None => (text, None),
    };
    let (range, states) = text.split_once(",C").ok_or("it has no number of states after C")?;
    let range = parse_number(range.strip_prefix('R').unwrap_or(range))?;
    let states = parse_number(states)?.clamp(2, u16::MAX.into()) as u16;
    let (shape, state_weights) = parse_shape(shape_text, range.min(1000), states)?;
    if !(1..=shape.max_range()).contains(&range) {
        return Err(format!("its range must be from 1 to {}", shape.max_range()));
    }
    let [birth, survival] = [parse_counts(birth)?, parse_counts(survival)?];
    if counts_itself.is_some() && [&birth, &survival].iter().any(|counts| counts.intervals().len() != 1) {
        return Err("with M, births and survivals are one interval each".into());
    }
    let shape_text = shape_text.to_owned();
    Ok(RangeRule { range, states, shape, shape_text, counts_itself, state_weights, birth, survival })
}

fn parse_number(text: &str) -> Result<u32, Fault> {
    text.parse().map_err(|_| format!("\"{text}\" is not a number that it can have"))
}

fn parse_counts(list: &str) -> Result<Counts, Fault> {
    let interval = |item: &str| {
        let (low, high) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        let interval = parse_number(low)?..=parse_number(high)?;
        if interval.is_empty() { Err(format!("{item} runs backwards")) } else { Ok(interval) }
    };
    list.split(',').filter(|item| !item.is_empty()).map(interval).collect()
}

/// What follows `N`: the shape, and any weights of the states.
fn parse_shape(text: &str, range: u32, states: u16) -> Result<(Shape, Option<Vec<u8>>), Fault> {
    let mut characters = text.chars();
    let letter = characters.next().unwrap_or_default();
    let rest = characters.as_str();
    if let Some(shape) = Shape::from_letter(letter).filter(|_| rest.is_empty()) {
        return Ok((shape, None));
    }
    let tiling = match (rest.matches('H').count(), rest.matches('L').count()) {
        (0, 0) => Tiling::Square,
        (1, 0) => Tiling::Hexagonal,
        (0, 1) => Tiling::Triangular,
        _ => return Err(format!("there is no neighbourhood N{text}")),
    };
    let mut lists = rest.split(',').map(|list| parse_hex(list.trim_end_matches(['H', 'L'])));
    let digits = lists.next().transpose()?.unwrap_or_default();
    let state_weights = lists.next().transpose()?;
    let weights = match (letter, &state_weights, lists.next()) {
        ('@', None, _) => custom_weights(&digits, range)?,
        ('W', Some(weights), None) if weights.len() != usize::from(states) => {
            return Err(format!("it needs a weight for each of its {states} states"));
        }
        ('W', _, None) => signed_weights(&digits, range)?,
        _ => return Err(format!("there is no neighbourhood N{text}")),
    };
    Ok((Shape::Listed { weights, tiling }, state_weights))
}

fn parse_hex(text: &str) -> Result<Vec<u8>, Fault> {
    let digit = |c: char| c.to_digit(16).map(|digit| digit as u8).ok_or(format!("{c} is not a hex digit"));
    text.chars().map(digit).collect()
}

/// A bit for each place but the centre, the high bit first.
fn custom_weights(digits: &[u8], range: u32) -> Result<Vec<i32>, Fault> {
    let needed = (range * (range + 1)) as usize;
    if digits.len() != needed {
        return Err(format!("N@ needs {needed} hex digits at this range"));
    }
    let mut weights = Vec::from_iter(
        digits.iter().flat_map(|digit| (0..4).rev().map(move |bit| i32::from(digit >> bit & 1))),
    );
    weights.insert(weights.len() / 2, 0);
    Ok(weights)
}

/// One digit or two for each place. The top bit is a minus sign.
fn signed_weights(digits: &[u8], range: u32) -> Result<Vec<i32>, Fault> {
    let places = (2 * range as usize + 1).pow(2);
    let width = digits.len() / places;
    if !(1..=2).contains(&width) || !digits.len().is_multiple_of(places) {
        return Err(format!("NW needs {places} or {} hex digits at this range", 2 * places));
    }
    let sign = 1 << (4 * width - 1);
    let weight = |digits: &[u8]| {
        let value = digits.iter().fold(0, |value, &digit| value << 4 | i32::from(digit));
        if value & sign == 0 { value } else { sign - value }
    };
    Ok(digits.chunks(width).map(weight).collect())
}
