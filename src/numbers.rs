//! Numbers as people read and type them.

/// Why a typed value was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum NumberError {
    #[error("expected a whole number from 0, such as 1000, 1,000, 1e6 or 2^40")]
    NotACount,
    #[error("that is more than the largest count, 2^128 - 1")]
    CountTooLarge,
    #[error("expected an amount of memory with its unit, such as 500M or 2G")]
    NotMemory,
}

/// `1234567` as `1,234,567`.
pub fn with_commas(number: impl std::fmt::Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let mut out = sign.to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// A number in full if it has at most `digits` digits, else as `1.235e15`.
#[cfg(feature = "app")]
pub fn abbreviate(number: u128, digits: u32) -> String {
    if number < 10u128.pow(digits) { with_commas(number) } else { format!("{:.3e}", number as f64) }
}

/// `1 cell`, `2,000 cells`.
pub fn pluralise(number: u128, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}

const UNITS: [char; 6] = ['K', 'M', 'G', 'T', 'P', 'E'];

/// An amount of memory, spelled as `--memory` takes it and rounded up.
pub fn format_memory(bytes: u128) -> String {
    let power = (bytes.max(1).ilog2() / 10).clamp(1, UNITS.len() as u32);
    let tenths = bytes.saturating_mul(10).div_ceil(1 << (10 * power));
    let unit = UNITS[power as usize - 1];
    match tenths % 10 {
        0 => format!("{}{unit}", tenths / 10),
        tenth => format!("{}.{tenth}{unit}", tenths / 10),
    }
}

/// Reads `500M`, `2G`, `1.5 GiB`. A unit is 1024 times the one before.
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no command line"))]
pub fn parse_memory(text: &str) -> Result<u64, NumberError> {
    let text = text.trim().to_ascii_uppercase();
    let text = text.strip_suffix("IB").or(text.strip_suffix('B')).unwrap_or(&text);
    let power = UNITS.iter().position(|&unit| text.ends_with(unit)).ok_or(NumberError::NotMemory)?;
    match text[..text.len() - 1].trim().parse::<f64>() {
        Ok(amount) if amount > 0.0 && amount.is_finite() => {
            Ok((amount * 1024f64.powi(power as i32 + 1)) as u64)
        }
        _ => Err(NumberError::NotMemory),
    }
}

/// Reads `1000`, `1_000`, `1,000`, `1e6`, `2.5e3` or `2^40`, exactly.
pub fn parse_count(text: &str) -> Result<u128, NumberError> {
    let text = text.trim();
    let power = |base: u128, exponent: u128| {
        u32::try_from(exponent).ok().and_then(|e| base.checked_pow(e)).ok_or(NumberError::CountTooLarge)
    };
    if let Some((base, exponent)) = text.split_once('^') {
        return power(parse_digits(base)?, parse_digits(exponent)?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return parse_digits(text) };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = parse_digits(exponent.strip_prefix('+').unwrap_or(exponent))?;
    let exponent = exponent.checked_sub(fraction.len() as u128).ok_or(NumberError::NotACount)?;
    parse_digits(&format!("{whole}{fraction}"))?
        .checked_mul(power(10, exponent)?)
        .ok_or(NumberError::CountTooLarge)
}

/// Reads digits with separators. Commas must separate thousands: `1,5` may mean one and a half.
fn parse_digits(text: &str) -> Result<u128, NumberError> {
    let commas_separate_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    let bare = text.trim().replace([',', '_'], "");
    if !commas_separate_thousands || bare.is_empty() || !bare.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NumberError::NotACount);
    }
    bare.parse().map_err(|_| NumberError::CountTooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_in_every_spelling() {
        for text in ["1000", "1_000", "1,000", "1e3", "1E+3", "10^3", "1.0e3", " 1000 "] {
            assert_eq!(parse_count(text), Ok(1000), "{text}");
        }
        assert_eq!(parse_count("2^40"), Ok(1 << 40));
        assert_eq!(parse_count("2.5e3"), Ok(2500));
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "1e-3", "ten", "2^", "e3"] {
            assert_eq!(parse_count(text), Err(NumberError::NotACount), "{text}");
        }
        for text in ["2^128", "1e39", "2^99999999999", &"9".repeat(40)] {
            assert_eq!(parse_count(text), Err(NumberError::CountTooLarge), "{text}");
        }
    }

    #[test]
    fn memory_both_ways() {
        assert_eq!(parse_memory("500M"), Ok(500 << 20));
        assert_eq!(parse_memory("1.5 GiB"), Ok(3 << 29));
        assert_eq!(parse_memory("2gb"), Ok(2 << 30));
        for text in ["", "500", "0M", "-1G", "M", "lots", "infG"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
        assert_eq!(format_memory(500 << 20), "500M");
        assert_eq!(format_memory((3 << 29) + 1), "1.6G");
    }

    #[test]
    fn thousands_are_separated() {
        assert_eq!(
            [with_commas(0), with_commas(999), with_commas(1000), with_commas(-123_456)],
            ["0", "999", "1,000", "-123,456"]
        );
    }
}
