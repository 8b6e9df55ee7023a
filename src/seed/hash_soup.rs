//! The soups of apgsearch and Catagolue: the SHA-256 of a seed as 16 x 16 cells, under a symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::life::{CellSet, Metadata, Pattern, Rule, RuleSpec, StoredCells};

/// Each `i` before a symmetry's name doubles the side.
const MAX_DOUBLINGS: usize = 4;

/// The symmetries by Catagolue's names.
#[allow(missing_docs, reason = "described above")]
pub const HASH_SYMMETRIES: [&str; 20] = [
    "C1", "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4",
    "D4_x1", "D4_x4", "D8_1", "D8_4", "8x32", "4x64", "2x128", "1x256",
];

/// How a digest's bits are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashSymmetry {
    /// One of [`HASH_SYMMETRIES`].
    name: &'static str,
    doublings: usize,
}

/// There is no symmetry of some name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}, with up to {MAX_DOUBLINGS} of i before it to double each cell", HASH_SYMMETRIES.join(", "))]
pub struct UnknownSymmetry;

impl Default for HashSymmetry {
    fn default() -> Self {
        Self { name: HASH_SYMMETRIES[0], doublings: 0 }
    }
}

impl FromStr for HashSymmetry {
    type Err = UnknownSymmetry;

    fn from_str(text: &str) -> Result<Self, UnknownSymmetry> {
        let text = text.trim();
        let name = text.trim_start_matches('i');
        let doublings = text.len() - name.len();
        // Catagolue files the same soups under G and H when a GPU has searched them.
        let name = name.to_uppercase().replace('G', "C").replace('H', "D");
        let known = HASH_SYMMETRIES.into_iter().find(|known| known.eq_ignore_ascii_case(&name));
        known
            .filter(|_| doublings <= MAX_DOUBLINGS)
            .map(|name| Self { name, doublings })
            .ok_or(UnknownSymmetry)
    }
}

impl fmt::Display for HashSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", "i".repeat(self.doublings), self.name)
    }
}

impl HashSymmetry {
    /// Fills `cells` with the `(x, y)` of a seed's soup, each once.
    pub fn cells(self, seed: &str, cells: &mut Vec<(i64, i64)>) {
        let width = self
            .name
            .split_once('x')
            .and_then(|(rows, _)| rows.parse::<i64>().ok())
            .map_or(16, |rows| 256 / rows);
        cells.clear();
        for (first, bytes) in (0..).step_by(64).zip(Sha256::digest(seed).as_chunks().0) {
            let mut bits = u64::from_be_bytes(*bytes).reverse_bits();
            while bits != 0 {
                let index = first + i64::from(bits.trailing_zeros());
                cells.push((index & (width - 1), index >> width.ilog2()));
                bits &= bits - 1;
            }
        }
        if self.name != "C1" && width == 16 {
            let is_transposed = self.name == "C2_2" && !seed.starts_with("l_");
            for (x, y) in std::mem::take(cells) {
                self.add_images(if is_transposed { (y, x) } else { (x, y) }, cells);
            }
            cells.sort_unstable();
            cells.dedup();
        }
        for _ in 0..self.doublings {
            let quarters =
                |(x, y): (i64, i64)| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| (2 * x + i, 2 * y + j));
            *cells = std::mem::take(cells).into_iter().flat_map(quarters).collect();
        }
    }

    /// Adds the cells that one bit of the digest stands for.
    fn add_images(self, (x, y): (i64, i64), cells: &mut Vec<(i64, i64)>) {
        let (group, centre) = self.name.split_at(self.name.len() - 1);
        // An axis runs through cells, or between them.
        let [x_shift, y_shift] = match (self.name, centre) {
            ("D2_+2", _) | (_, "4") => [1, 1],
            (_, "2") => [1, 0],
            _ => [0, 0],
        };
        let flip_x = |(x, y): (i64, i64)| (-x - x_shift, y);
        let flip_y = |(x, y): (i64, i64)| (x, -y - y_shift);
        let turn = |cell| flip_x(flip_y(cell));
        let cell = (x, y);
        let both = [cell, (y, x)];
        let upper = both.into_iter().filter(|_| x >= y);
        let lower = both.into_iter().filter(|_| x <= y);
        match group {
            "C2_" => cells.extend([cell, turn(cell)]),
            "C4_" => cells.extend([cell, turn(cell), flip_x((y, x)), flip_y((y, x))]),
            "D2_+" => cells.extend([cell, flip_y(cell)]),
            "D2_" => cells.extend(upper),
            "D4_+" => cells.extend([cell, flip_x(cell), flip_y(cell), turn(cell)]),
            "D4_x" => {
                cells.extend(upper.flat_map(|cell| [cell, turn(cell)]));
                cells.extend(lower.flat_map(|cell| [flip_x(cell), flip_y(cell)]));
            }
            _ => cells.extend(upper.flat_map(|cell| [cell, flip_x(cell), flip_y(cell), turn(cell)])),
        }
    }
}

/// One soup of a search.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct HashSoup {
    pub symmetry: HashSymmetry,
    /// The search's root, and then the soup's number.
    pub seed: String,
    pub rule: Rule,
}

impl HashSoup {
    /// Whether some text may be a root or a seed. Nothing in one means anything to a shell or in an address.
    pub fn is_seed(text: &str) -> bool {
        !text.is_empty() && text.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_')
    }

    /// Reads `k_test7`, `SYMMETRY/SEED`, `SYMMETRY/SEED/RULE`, or Catagolue's address that ends in one of those.
    pub fn from_id(id: &str) -> Option<Self> {
        let path = id.split_once("/hashsoup/").map_or(id, |(_, path)| path).replace("%2B", "+");
        let Some((symmetry, rest)) = path.split_once('/') else {
            let seed = Some(path).filter(|seed| Self::stands_alone(seed))?;
            return Some(Self { symmetry: HashSymmetry::default(), seed, rule: Rule::LIFE });
        };
        let (seed, rule) = rest.split_once('/').unwrap_or((rest, "b3s23"));
        Some(Self {
            symmetry: symmetry.parse().ok()?,
            seed: Self::is_seed(seed).then(|| seed.to_owned())?,
            rule: rule.parse::<RuleSpec>().ok()?.rule,
        })
    }

    /// Whether a seed has the form of apgsearch's own, and so cannot be taken for the name of anything else.
    fn stands_alone(seed: &str) -> bool {
        ["k_", "l_", "m_", "n_"].iter().any(|prefix| seed.starts_with(prefix))
            && seed.ends_with(|last: char| last.is_ascii_digit())
            && Self::is_seed(seed)
    }

    /// The shortest text that [`Self::from_id`] takes for this soup.
    pub fn id(&self) -> String {
        let Self { symmetry, seed, rule } = self;
        if *rule != Rule::LIFE {
            format!("{symmetry}/{seed}/{rule}")
        } else if *symmetry == HashSymmetry::default() && Self::stands_alone(seed) {
            seed.clone()
        } else {
            format!("{symmetry}/{seed}")
        }
    }

    /// Its cells on the plane.
    pub fn to_pattern(&self) -> Pattern {
        let mut cells = Vec::new();
        self.symmetry.cells(&self.seed, &mut cells);
        Pattern {
            rule: self.rule.clone(),
            metadata: Metadata {
                name: Some(format!("{} soup {}", self.symmetry, self.seed)),
                ..Metadata::default()
            },
            ..Pattern::from_cells(StoredCells::Rows(CellSet::from_coordinates(cells)))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn cells(symmetry: &str, seed: &str) -> Vec<(i64, i64)> {
        let mut cells = Vec::new();
        symmetry.parse::<HashSymmetry>().unwrap().cells(seed, &mut cells);
        cells
    }

    /// The digest of `k_test0` begins 7828 dbdc.
    #[test]
    fn the_digest_fills_the_rows_high_bit_first() {
        assert_eq!(["k_test0", "k_test1", "k_test2"].map(|seed| cells("C1", seed).len()), [131, 138, 117]);
        assert_eq!(
            cells("G1", "k_test0")[..8],
            [(1, 0), (2, 0), (3, 0), (4, 0), (10, 0), (12, 0), (0, 1), (1, 1)]
        );
        assert_eq!(cells("8x32", "k_test0")[6], (16, 0));
        assert_eq!(BTreeSet::from_iter(cells("iiC1", "k_test0")).len(), 16 * 131);
    }

    #[test]
    fn an_id_gives_its_soup_back_and_other_words_give_none() {
        for id in ["k_test7", "C1/mine12", "iD4_+2/k_test0", "C1/k_test7/B36/S23", "D8_1/k_a1/B2-a/S12"] {
            assert_eq!(HashSoup::from_id(id).unwrap().id(), id);
        }
        let address = "https://catagolue.hatsya.com/hashsoup/D2_%2B1/k_test7/b36s23";
        assert_eq!(HashSoup::from_id(address).unwrap().id(), "D2_+1/k_test7/B36/S23");
        for word in [
            "k_test",
            "k_test1.rle",
            "glider",
            "patterns/k_test1",
            "C1/",
            "C1/k_test1/nonsense",
            "iiiiiC1/k_1",
        ] {
            assert_eq!(HashSoup::from_id(word), None, "{word}");
        }
    }
}
