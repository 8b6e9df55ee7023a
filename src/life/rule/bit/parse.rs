//! Reads a rule of nine cells, in any of the notations that people use.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::write::map_masks;
use super::{BitRule, RuleTable};
use crate::life::rule::neighbourhood::CENTRE;
use crate::life::rule::{Neighbourhood, RuleError};

pub fn parse(typed: &str) -> Result<BitRule, RuleError> {
    let compact = typed.replace(char::is_whitespace, "");
    let word = compact.to_ascii_lowercase();
    if word.starts_with("map") {
        return parse_map(&compact[3..], typed)?.validated(Some(typed));
    }
    if let Some(number) = word.strip_prefix('w').filter(|number| is_number(number)) {
        let number = number.parse().ok().filter(|number| number % 2 == 0);
        return number
            .map(BitRule::from_wolfram_number)
            .ok_or_else(|| RuleError::WolframNumber(typed.to_owned()));
    }
    let (neighbourhood, rest) = match word.find(['h', 'v']).map(|at| (&word[at..=at], &word[at + 1..])) {
        Some((letter, after)) if after.is_empty() || after.starts_with('/') => (
            if letter == "h" { Neighbourhood::Hexagonal } else { Neighbourhood::VonNeumann },
            word.replacen(letter, "", 1),
        ),
        _ => (Neighbourhood::Moore, word.clone()),
    };
    let (rest, count) = split_state_count(&rest);
    let Some((birth, survival)) = split_birth_survival(rest) else {
        return Err(RuleError::Unknown(typed.to_owned()));
    };
    let [birth, survival] = [birth, survival].map(|half| parse_conditions(half, neighbourhood, typed));
    let halves = [birth?, survival?];
    let table = RuleTable::from_fn(|cells| {
        halves[usize::from(cells & CENTRE != 0)][neighbourhood.count_live(cells) as usize]
            .contains(neighbourhood.letter(cells))
    });
    BitRule { table, neighbourhood, states: parse_state_count(count, typed)? }.validated(Some(typed))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parts a Generations rule's number of states from the rest: `g3b2s`, `b2/s/c3` and `/2/3` all have 3.
fn split_state_count(word: &str) -> (&str, Option<&str>) {
    if let Some(rest) = word.strip_prefix('g')
        && let Some(end @ 1..) = rest.find(|c: char| !c.is_ascii_digit())
    {
        return (rest[end..].strip_prefix(['/', '_']).unwrap_or(&rest[end..]), Some(&rest[..end]));
    }
    let Some((rest, last)) = word.rsplit_once(['/', '_']) else { return (word, None) };
    match last.strip_prefix(['c', 'g']) {
        Some(count) if is_number(count) => (rest, Some(count)),
        None if is_number(last) && rest.contains(['/', '_']) => (rest, Some(last)),
        _ => (word, None),
    }
}

fn parse_state_count(count: Option<&str>, typed: &str) -> Result<u16, RuleError> {
    let states = count.map_or(Some(2), |count| count.parse().ok());
    states.filter(|states| (2..=256).contains(states)).ok_or_else(|| RuleError::StateCount(typed.to_owned()))
}

/// The conditions for birth and for survival, if the word is made of just these.
fn split_birth_survival(word: &str) -> Option<(&str, &str)> {
    let (first, second) = word
        .split_once(['/', '_'])
        .unwrap_or_else(|| word.split_at(word.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(word.len())));
    let (birth, survival) = match (first.chars().next(), second.chars().next()) {
        (Some('b'), _) | (_, Some('s')) => (first, second),
        (Some('s'), _) | (_, Some('b')) => (second, first),
        // Bare digits name survival first.
        _ if word.contains('/') => (second, first),
        _ => return None,
    };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let is_conditions = |half: &str| {
        half.chars().next().is_none_or(|first| first.is_ascii_digit())
            && half.chars().all(|c| matches!(c, '0'..='9' | '-' | 'a' | 'c'..='r' | 't'..='z'))
    };
    (is_conditions(birth) && is_conditions(survival)).then_some((birth, survival))
}

/// For each number of neighbours, the letters of the shapes that count. `half` begins with a digit.
fn parse_conditions(half: &str, neighbourhood: Neighbourhood, typed: &str) -> Result<[String; 9], RuleError> {
    let mut allowed: [String; 9] = Default::default();
    let counts = half.chars().filter_map(|c| c.to_digit(10));
    for (count, written) in counts.zip(half.split(|c: char| c.is_ascii_digit()).skip(1)) {
        if count > neighbourhood.neighbour_count() {
            return Err(RuleError::TooManyNeighbours(
                typed.to_owned(),
                count,
                neighbourhood.neighbour_count(),
            ));
        }
        let all = neighbourhood.letters(count);
        let named = written.strip_prefix('-').unwrap_or(written);
        if let Some(letter) = named.chars().find(|&letter| !all.contains(letter)) {
            return Err(RuleError::UnknownLetter { rule: typed.to_owned(), count, letter, known: all });
        }
        allowed[count as usize] += &match written {
            "" | "-" => all + " ",
            _ => all.matches(|letter| named.contains(letter) != written.starts_with('-')).collect(),
        };
    }
    Ok(allowed)
}

/// What follows `MAP`. A slash is a base-64 character too, so only the length tells where the states begin.
fn parse_map(text: &str, typed: &str) -> Result<BitRule, RuleError> {
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let lengths =
        [(Neighbourhood::Moore, 86), (Neighbourhood::Hexagonal, 22), (Neighbourhood::VonNeumann, 6)];
    let found = lengths.into_iter().find_map(|(neighbourhood, length)| {
        let (code, rest) = text.split_at_checked(length)?;
        let count = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => None,
            rest => Some(rest.strip_prefix('/').filter(|count| is_number(count))?),
        };
        let bytes = GeneralPurpose::new(&alphabet::STANDARD, lenient).decode(code).ok()?;
        (bytes.len() * 8 == 2 << neighbourhood.neighbour_count()).then_some((neighbourhood, bytes, count))
    });
    let (neighbourhood, bytes, count) = found.ok_or_else(|| RuleError::MapLength(typed.to_owned()))?;
    let cases = Vec::from_iter(map_masks(neighbourhood));
    let table = RuleTable::from_fn(|cells| {
        let bit = cases.partition_point(|&case| case < cells & (neighbourhood.mask() | CENTRE));
        bytes[bit / 8] << (bit % 8) >= 128
    });
    Ok(BitRule { table, neighbourhood, states: parse_state_count(count, typed)? })
}
