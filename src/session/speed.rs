//! How fast the window runs.

use std::fmt;
use std::str::FromStr;

use crate::numbers::{parse_count, with_commas};

/// The ticks of the fixed timestep in a second. The generations of one tick are a step.
pub const TICKS_PER_SECOND: f64 = 60.0;

/// Generations a second: from 0.5 to 2^40 a step, which is as fast as the machine can go.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Speed(f64);

/// The slider's stops, and the steps of the keys: first in generations a second, then in powers of two a step.
const PER_SECOND: [f64; 18] =
    [0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 120.0, 240.0, 500.0, 1e3, 3e3, 1e4];
const PER_STEP: [u32; 10] = [10, 12, 14, 16, 20, 24, 28, 32, 36, 40];
const STOPS: [f64; PER_SECOND.len() + PER_STEP.len()] = {
    let mut stops = [0.0; _];
    let mut index = 0;
    while index < PER_SECOND.len() + PER_STEP.len() {
        stops[index] = match index.checked_sub(PER_SECOND.len()) {
            None => PER_SECOND[index],
            Some(index) => (1u64 << PER_STEP[index]) as f64 * TICKS_PER_SECOND,
        };
        index += 1;
    }
    stops
};
const MAX: f64 = STOPS[STOPS.len() - 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected generations a second from 0.5 up, or `max`")]
pub struct SpeedError;

impl Speed {
    pub const LAST_STOP: u32 = STOPS.len() as u32 - 1;

    pub fn nearest(per_second: f64) -> Self {
        Self(per_second.clamp(STOPS[0], MAX))
    }

    pub fn at_stop(stop: u32) -> Self {
        Self(STOPS[stop.min(Self::LAST_STOP) as usize])
    }

    /// The first stop that is at least as fast.
    pub fn stop(self) -> u32 {
        STOPS.partition_point(|&stop| stop < self.0) as u32
    }

    pub fn faster(self) -> Self {
        Self::at_stop(STOPS.partition_point(|&stop| stop <= self.0) as u32)
    }

    pub fn slower(self) -> Self {
        Self::at_stop(self.stop().saturating_sub(1))
    }

    /// The power of two, if the speed is one of those that are counted by the step.
    pub fn exponent(self) -> Option<u32> {
        PER_STEP
            .into_iter()
            .zip(&STOPS[PER_SECOND.len()..])
            .find(|(_, stop)| **stop == self.0)
            .map(|(exponent, _)| exponent)
    }

    pub fn per_second(self) -> f64 {
        self.0
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(30.0)
    }
}

impl FromStr for Speed {
    type Err = SpeedError;

    fn from_str(text: &str) -> Result<Self, SpeedError> {
        let number = parse_count(text).map(|count| count as f64).or_else(|_| text.trim().parse());
        let number = if text.eq_ignore_ascii_case("max") { Ok(MAX) } else { number };
        number.ok().filter(|&number| number >= STOPS[0]).map(|number| Self(number.min(MAX))).ok_or(SpeedError)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.exponent() {
            Some(exponent) => write!(f, "{}2^{exponent}", if self.0 == MAX { "Max, " } else { "" }),
            None => f.write_str(&format_rate(self.0)),
        }
    }
}

/// A rate to three digits or so, since more would only flicker.
pub fn format_rate(per_second: f64) -> String {
    match per_second {
        ..9.95 => ((per_second * 10.0).round() / 10.0).to_string(),
        1e9.. => format!("{per_second:.1e}"),
        _ => {
            let unit = 10f64.powi((per_second.log10() as i32 - 2).max(0));
            with_commas((per_second / unit).round() as u128 * unit as u128)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_as_typed_and_stepped() {
        let speed = |text: &str| text.parse::<Speed>().unwrap();
        assert_eq!(
            [speed("25").slower(), speed("25").faster(), speed("30").faster()],
            ["20", "30", "45"].map(speed)
        );
        assert_eq!([speed("0.5").slower(), speed("max").faster()], ["0.5", "max"].map(speed));
        assert_eq!(
            ["0.5", "1,000", "12345", "max"].map(|text| speed(text).to_string()),
            ["0.5", "1,000", "12,300", "Max, 2^40"]
        );
        assert!(["0", "-3", "NaN", "fast"].iter().all(|text| text.parse::<Speed>().is_err()));
    }
}
