//! The names of objects, by their apgcodes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::life::{Rule, RuleSpec};

/// The objects of `assets/objects.tsv`, by their codes. A test keeps it in step with the library.
static OBJECTS: LazyLock<FxHashMap<&str, Vec<(Rule, &str)>>> = LazyLock::new(|| {
    let mut objects = FxHashMap::<_, Vec<_>>::default();
    for line in include_str!("../../assets/objects.tsv").lines().skip(1) {
        let [code, rule, name] =
            Vec::from_iter(line.split('\t')).try_into().expect("a test reads every line");
        let rule = if rule == "B3/S23" {
            Rule::LIFE
        } else {
            rule.parse::<RuleSpec>().expect("a test reads every line").rule
        };
        objects.entry(code).or_default().push((rule, name));
    }
    objects
});

/// What people call the object that has this code under this rule.
pub fn name_of(code: &str, rule: &Rule) -> Option<&'static str> {
    OBJECTS.get(code)?.iter().find(|(own, _)| own == rule).map(|&(_, name)| name)
}
