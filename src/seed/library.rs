//! The built-in patterns: the classics of `assets/library.tsv`, and a soup for each rule of the gallery.

use std::sync::LazyLock;

use super::{Density, Soup, Symmetry};
use crate::formats;
use crate::job::Progress;
use crate::life::{
    Boundary, CellSet, Credits, NamedRule, Pattern, Resources, Rule, RuleSpec, Shape, Size, gallery,
};

/// The kinds, in the order in which they are shown, each with its heading.
pub const KINDS: [(&str, &str); 9] = [
    ("gun", "Guns"),
    ("spaceship", "Spaceships"),
    ("oscillator", "Oscillators"),
    ("methuselah", "Methuselahs"),
    ("puffer", "Puffers"),
    ("growth", "Endless growth"),
    ("still life", "Still lifes"),
    ("other rule", "In other rules"),
    ("soup", "Soups of other rules"),
];
/// Short names that people use more than the long ones.
const INITIALS: [(&str, &str); 3] =
    [("lwss", "lightweightspaceship"), ("mwss", "middleweightspaceship"), ("hwss", "heavyweightspaceship")];
const SOUP_SEED: u64 = 1;
/// How alike a name must be to be suggested, by Jaro and Winkler's measure.
const ALIKE: f64 = 0.85;

/// A built-in pattern.
#[derive(Debug)]
pub struct Exhibit {
    /// What people call it.
    pub name: String,
    /// One of [`KINDS`].
    pub kind: &'static str,
    /// The rule that it runs under.
    pub rule: Rule,
    /// Who found it, if that is known.
    pub discoverer: Option<&'static str>,
    /// After how many generations it repeats.
    pub period: Option<u32>,
    /// How far it has moved by then.
    pub displacement: Option<[i64; 2]>,
    /// A sentence on it.
    pub about: String,
    recipe: Recipe,
}

#[derive(Debug)]
enum Recipe {
    Runs(&'static str),
    Soup(&'static NamedRule),
}

/// Every built-in pattern.
pub fn library() -> &'static [Exhibit] {
    static LIBRARY: LazyLock<Vec<Exhibit>> = LazyLock::new(|| {
        let lines = include_str!("../../assets/library.tsv").lines().skip(1);
        let classics = lines.map(|line| Exhibit::classic(line).expect("a test reads the whole library"));
        classics.chain(gallery().iter().filter(|named| named.rule != Rule::LIFE).map(Exhibit::soup)).collect()
    });
    &LIBRARY
}

/// Letters and digits alone, in lower case.
fn plain(name: &str) -> String {
    let plain = name.to_lowercase().replace('&', "and").replace(|c: char| !c.is_alphanumeric(), "");
    INITIALS.iter().find(|(short, _)| *short == plain).map_or(plain, |(_, long)| (*long).to_owned())
}

/// No two have the same name.
impl PartialEq for Exhibit {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Exhibit {
    fn classic(line: &'static str) -> Option<Self> {
        let [name, kind, rule, discoverer, _, period, moves, _, _, about, runs] =
            Vec::from_iter(line.split('\t')).try_into().ok()?;
        Some(Self {
            name: name.to_owned(),
            kind,
            rule: if rule == "B3/S23" { Rule::LIFE } else { rule.parse::<RuleSpec>().ok()?.rule },
            discoverer: Some(discoverer).filter(|name| !name.is_empty()),
            period: period.parse().ok(),
            displacement: moves.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?])),
            about: about.to_owned(),
            recipe: Recipe::Runs(runs),
        })
    }

    fn soup(named: &'static NamedRule) -> Self {
        Self {
            name: format!("{} soup", named.name),
            kind: "soup",
            rule: named.rule,
            discoverer: None,
            period: None,
            displacement: None,
            about: format!("{}.", named.about),
            recipe: Recipe::Soup(named),
        }
    }

    /// The pattern of this name, whatever its case, spaces and punctuation. A rule's name gives its soup.
    pub fn named(name: &str) -> Option<&'static Self> {
        let find = |wanted: String| library().iter().find(|exhibit| plain(&exhibit.name) == wanted);
        find(plain(name)).or_else(|| find(plain(name) + "soup"))
    }

    /// Up to three patterns whose names are like this one, the likeliest first.
    pub fn like(name: &str) -> Vec<&'static Self> {
        let wanted = plain(name);
        let likeness = |exhibit: &Self| {
            let own = plain(&exhibit.name);
            let part = if wanted.len() >= 3 && own.contains(&wanted)
                || exhibit.id().split('-').next() == Some(&wanted)
            {
                ALIKE
            } else {
                0.0
            };
            strsim::jaro_winkler(&own, &wanted).max(part)
        };
        let mut alike = Vec::from_iter(
            library().iter().map(|exhibit| (likeness(exhibit), exhibit)).filter(|alike| alike.0 >= ALIKE),
        );
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));
        alike.into_iter().take(3).map(|(_, exhibit)| exhibit).collect()
    }

    /// Whether every word of a query is in the name, kind, discoverer or rule, or is the period as in `p30`.
    pub fn matches(&self, query: &str) -> bool {
        let heading = KINDS.iter().find(|kind| kind.0 == self.kind).map_or("", |kind| kind.1);
        let rule = self.rule.named().filter(|named| named.rule != Rule::LIFE).map_or("", |named| named.name);
        let fields = [&self.name, self.kind, heading, self.discoverer.unwrap_or(""), rule].map(plain);
        let period = self.period.map(|period| format!("p{period}"));
        query
            .split_whitespace()
            .map(plain)
            .all(|word| fields.iter().any(|field| field.contains(&word)) || period.as_ref() == Some(&word))
    }

    /// The name as it is easiest to type: `gosper-glider-gun`.
    pub fn id(&self) -> String {
        let name = self.name.replace('\'', "");
        let words = name.split(|c: char| !c.is_alphanumeric() && c != '&').filter(|word| !word.is_empty());
        Vec::from_iter(words.map(plain)).join("-")
    }

    /// The cells, with their rule and credits.
    pub fn pattern(&self, resources: Resources) -> Pattern {
        let (cells, topology) = match self.recipe {
            Recipe::Runs(runs) => {
                let (text, resources) =
                    (format!("x = 0, y = 0\n{runs}"), Resources { memory: u64::MAX, ..resources });
                let reading = formats::read(text.as_bytes(), resources, &Progress::default());
                (reading.expect("a test reads the whole library").pattern.cells, None)
            }
            Recipe::Soup(named) => {
                let size = named.patch.map_or(Soup::DEFAULT_SIZE, |side| Size::nearest(side, side));
                let soup = Soup {
                    seed: SOUP_SEED,
                    density: Density::of_rule(named),
                    size,
                    symmetry: Symmetry::default(),
                };
                (Shape::Rows(CellSet::of(&soup)), Some(Boundary::Torus.around(Soup::DEFAULT_SIZE)))
            }
        };
        let credits = Credits {
            name: Some(self.name.clone()),
            author: self.discoverer.map(str::to_owned),
            comments: vec![self.about.clone()],
        };
        Pattern { cells, rule: self.rule, topology, generation: 0, credits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Course, Period, course};
    use crate::life::Universe;

    #[test]
    fn every_exhibit_has_its_own_name_and_does_what_it_says() {
        let (resources, progress) = (Resources::default(), &Progress::default());
        for exhibit in library() {
            assert!(
                [&exhibit.name, &exhibit.id()]
                    .iter()
                    .all(|name| std::ptr::eq(Exhibit::named(name).unwrap(), exhibit))
            );
            assert!(
                KINDS.iter().any(|kind| kind.0 == exhibit.kind) && exhibit.about.ends_with('.'),
                "{}",
                exhibit.name
            );
            let mut universe = Universe::new(&exhibit.pattern(resources), resources, progress).unwrap().0;
            if ["still life", "oscillator", "spaceship"].contains(&exhibit.kind) {
                let period = Period {
                    generations: exhibit.period.unwrap().into(),
                    displacement: exhibit.displacement.unwrap_or_default(),
                };
                assert_eq!(course(&universe, 400, progress), Ok(Course::Recurs(period)), "{}", exhibit.name);
            } else if exhibit.kind == "soup" {
                universe.advance(100, None).unwrap();
                assert!(universe.population() > 50, "{}", exhibit.name);
            }
        }
    }

    #[test]
    fn searching() {
        let found = |query| {
            Vec::from_iter(library().iter().filter(|exhibit| exhibit.matches(query)).map(Exhibit::id))
        };
        assert_eq!(found("OSCILLATORS p15 conway"), ["pentadecathlon"]);
        assert_eq!(found("brian's brain"), ["brians-brain-soup"]);
        assert_eq!(Exhibit::like("acron")[0].name, "Acorn");
        assert!(Exhibit::like("qqq").is_empty());
    }
}
