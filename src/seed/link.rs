//! A scene in the fragment of an address, which no server sees. `docs/formats.md` gives the format.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use clap::ValueEnum;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use super::{Density, Soup, Symmetry};
use crate::formats::{self, ParsedPattern, ReadError, SceneView, SoupSpec};
use crate::job::Progress;
use crate::life::{CellSet, Cells, Limits, Pattern, Size};
use crate::numbers::with_commas;

const LINK_PREFIX: &str = "#life.";
const VERSION: u32 = 1;
/// The most characters after the prefix. Longer links do not get through chats, mail or a command line.
const MAX_LENGTH: usize = 16_000;
/// Text that most scenes contain, which the compressor can refer back to. Version 1 depends on every byte of it.
const DEFLATE_DICTIONARY: &str = "[M2] (Vivarium)\n#R B3/S23\n#G \n#O \n#N glider gun spaceship oscillator with period of the \n\
    {\"cell\":[,],\"within\":[0.5,0.5],\"zoom\":,\"paused\":true,\"edited\":true}\n\
    #CXRLE Pos=0,0 Gen=0\n#C vivarium-scene 1 {\"camera\":null,\"theme\":null,\"speed\":30.0,\"paused\":false,\
    \"edited\":false,\"soup\":{\"seed\":,\"density\":9830,\"size\":[,],\"symmetry\":\"none\"}}\n\
    x = 0, y = 0, rule = B3/S23:T";

/// Why a link was not made or not opened.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LinkError {
    #[error(
        "the scene is too large for a link, which holds {} characters; share it as a file",
        with_commas(MAX_LENGTH)
    )]
    TooLarge,
    #[error(
        "it is cut short; ask for all of it, up to the last full stop and the eight characters after that"
    )]
    Truncated,
    #[error("it has been altered on its way; ask for it again")]
    Corrupted,
    #[error("it is from a later version of Vivarium")]
    NewerVersion,
    #[error("it holds no scene, which would follow \"{LINK_PREFIX}\"")]
    NoScene,
    #[error(transparent)]
    Scene(#[from] ReadError),
}

/// What a link holds.
#[derive(Debug)]
pub struct Link {
    /// The scene; without cells, if they are the soup's.
    pub parsed: ParsedPattern,
    /// The soup that has only run since generation 0.
    pub soup: Option<Soup>,
}

/// The address of a page that opens links. Without one, a link is for pasting into Vivarium.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BaseUrl(String);

impl FromStr for BaseUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let page = text.trim().split('#').next().unwrap_or_default();
        let is_web = |(scheme, rest): (&str, &str)| {
            ["http", "https"].contains(&scheme.to_lowercase().as_str()) && !rest.is_empty()
        };
        if page.is_empty() || page.split_once("://").is_some_and(is_web) && !page.contains(char::is_control) {
            Ok(Self(page.replace(' ', "%20")))
        } else {
            Err("expected the address of the page, which begins with https:// or http://")
        }
    }
}

impl BaseUrl {
    /// Whether there is no page.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The whole link.
    pub fn join(&self, fragment: &str) -> String {
        format!("{}{fragment}", if self.is_empty() { "vivarium:" } else { &self.0 })
    }
}

impl From<Soup> for SoupSpec {
    fn from(Soup { seed, density, size, symmetry }: Soup) -> Self {
        let symmetry =
            symmetry.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        Self {
            seed,
            density: (density.fraction() * 65_536.0) as u32,
            size: [size.width(), size.height()],
            symmetry,
        }
    }
}

impl Soup {
    /// The soup that a scene says it is, unless there can be none like it.
    pub fn from_parsed(parsed: &ParsedPattern) -> Option<Self> {
        let SoupSpec { seed, density, size: [width, height], symmetry } =
            parsed.scene_view.as_ref()?.soup.as_ref()?;
        let size = Size::new((*width).into(), (*height).into()).ok()?;
        let symmetry = Symmetry::from_str(symmetry, false).ok()?;
        let fits = parsed.pattern.topology.is_none_or(|grid| grid.rect().contains_rect(size.centred()));
        let density = Density::from_fraction(f64::from(*density) / 65_536.0);
        (fits && symmetry.fit_size(size) == size).then_some(Self { seed: *seed, density, size, symmetry })
    }
}

/// Refuses to grow past the limit, so that a very large scene is given up at once.
struct LimitedWriter {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for LimitedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.bytes.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn checksum(data: &str) -> String {
    let mut crc = Crc::new();
    crc.update(data.as_bytes());
    format!("{:08x}", crc.sum())
}

impl Link {
    /// The fragment for a scene. If it is a `soup` that has only run, the cells are not looked at.
    pub fn encode_fragment(
        scene: &Pattern<impl Cells>,
        soup: Option<Soup>,
        scene_view: &SceneView,
        progress: &Progress,
    ) -> Result<String, LinkError> {
        let metadata =
            SceneView { soup: soup.map(SoupSpec::from), ..scene_view.clone() }.add_to(scene.metadata.clone());
        let deflate = || {
            let mut compressed = DeflateEncoder::new(
                LimitedWriter { bytes: Vec::new(), limit: (MAX_LENGTH - 12) * 3 / 4 },
                Compression::best(),
            );
            // The dictionary primes the compressor, but is no part of the link.
            compressed.write_all(DEFLATE_DICTIONARY.as_bytes())?;
            compressed.flush()?;
            compressed.get_mut().bytes.clear();
            let mut out = BufWriter::new(compressed);
            match soup {
                Some(_) => formats::write_rle(
                    &Pattern { metadata, ..scene.with_cells(CellSet::default()) },
                    &mut out,
                    progress,
                ),
                None => formats::write_scene(
                    &Pattern { metadata, ..scene.with_cells(&scene.cells) },
                    &mut out,
                    progress,
                ),
            }?;
            out.into_inner()?.finish()
        };
        let data =
            BASE64_URL_SAFE_NO_PAD.encode(deflate().map_err(|_: io::Error| LinkError::TooLarge)?.bytes);
        Ok(format!("{LINK_PREFIX}{VERSION}.{data}.{}", checksum(&data)))
    }

    /// Whether a word is meant as a link, even if it is cut short.
    pub fn looks_like_link(word: &str) -> bool {
        word.starts_with("vivarium:") || Self::after_prefix(word).is_some()
    }

    /// Whether a text is a link with some words around it, and not a pattern that has one in a comment.
    pub fn is_link_text(text: &str) -> bool {
        let mut lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
        let is_comment = |line: &str| line.starts_with(['#', '!']) && !line.starts_with(LINK_PREFIX);
        let is_pattern = |line: &str| {
            is_comment(line) || line.starts_with("[M2]") || line.replace(' ', "").starts_with("x=")
        };
        lines
            .find(|line| is_pattern(line) || Self::looks_like_link(line))
            .is_some_and(|line| !is_pattern(line))
    }

    /// What follows the first prefix in a text. Some programs escape its `#` as `%23`.
    fn after_prefix(text: &str) -> Option<&str> {
        text.split_once(LINK_PREFIX).or_else(|| text.split_once("%23life.")).map(|(_, rest)| rest)
    }

    /// Reads the first link in a text, which mail may have broken into lines and quoted.
    pub fn parse(text: &str, limits: Limits, progress: &Progress) -> Result<Self, LinkError> {
        let rest = Self::after_prefix(text).ok_or(LinkError::NoScene)?.chars();
        let rest = String::from_iter(
            rest.filter(|&c| !c.is_whitespace() && !matches!(c, '>' | '\\')).take(2 * MAX_LENGTH),
        );
        let (version, rest) = rest.split_once('.').ok_or(LinkError::Truncated)?;
        match version.parse() {
            Ok(VERSION) => {}
            Ok(VERSION..) => return Err(LinkError::NewerVersion),
            _ => return Err(LinkError::Corrupted),
        }
        let (data, sum) = rest.split_once('.').ok_or(LinkError::Truncated)?;
        let sum = sum
            .get(..8)
            .filter(|sum| sum.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .ok_or(LinkError::Truncated)?;
        let compressed =
            BASE64_URL_SAFE_NO_PAD.decode(data).ok().filter(|_| sum.eq_ignore_ascii_case(&checksum(data)));
        let compressed = compressed.ok_or(LinkError::Corrupted)?;

        // The dictionary goes first, as a block that is stored as it is.
        let length = DEFLATE_DICTIONARY.len() as u16;
        let stream = [
            &[0][..],
            &length.to_le_bytes(),
            &(!length).to_le_bytes(),
            DEFLATE_DICTIONARY.as_bytes(),
            &compressed,
        ]
        .concat();
        let mut scene = Vec::new();
        DeflateDecoder::new(&stream[..]).read_to_end(&mut scene).map_err(|_| LinkError::Corrupted)?;
        let scene = scene.get(DEFLATE_DICTIONARY.len()..).ok_or(LinkError::Corrupted)?;
        let parsed = formats::read(BufReader::new(scene), limits, progress)?;
        let soup = Soup::from_parsed(&parsed);
        let claims_soup = parsed.scene_view.as_ref().is_some_and(|scene_view| scene_view.soup.is_some());
        if claims_soup && soup.is_none() {
            return Err(LinkError::Corrupted);
        }
        Ok(Self { parsed, soup })
    }
}
