//! What a pattern does as it runs.

mod period;

pub use period::{Course, Period, course};
