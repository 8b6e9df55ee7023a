//! Names as people type them.

use unicode_normalization::UnicodeNormalization;

/// Only the letters and digits of a name, in lower case and without accents. `&` counts as "and".
pub fn normalise(name: &str) -> String {
    name.to_lowercase().replace('&', "and").nfd().filter(|character| character.is_alphanumeric()).collect()
}

/// Whether two names agree but for case, spaces, punctuation and accents.
pub fn is_same(a: &str, b: &str) -> bool {
    normalise(a) == normalise(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_punctuation_and_accents_are_ignored() {
        assert_eq!(normalise(" Brian's Brain "), "briansbrain");
        assert!(is_same("Day & Night", "day-and-night"));
        assert!(is_same("EKSTRÖM", "ekstrom") && is_same("Ekström", "Ekstro\u{308}m"));
        assert!(!is_same("2x2", "2x3"));
    }
}
