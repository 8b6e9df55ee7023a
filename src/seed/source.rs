//! "What did the user give me?": a SOURCE, told apart by its content.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Exhibit, Link, LinkError, Picture, PictureError};
use crate::disk;
use crate::formats::{self, ReadError, Reading};
use crate::job::Progress;
use crate::life::{Resources, Rule};

/// A file or a stream is a link only if the mark comes within so many bytes.
const LONGEST_BASE: u64 = 512;

/// What a universe can start from.
#[derive(Debug)]
pub enum Source {
    /// Random cells.
    Soup,
    /// A picture, which the window keeps for its preview.
    Picture(Arc<Picture>),
    /// Words.
    Text(String),
    /// A pattern file.
    Pattern(Box<Reading>),
    /// An exported picture, which stands for the scene that it holds.
    Still(Box<Reading>, Arc<Picture>),
    /// A shared scene.
    Link(Box<Link>),
}

/// A source could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct SourceError {
    name: String,
    cause: Box<Cause>,
}

impl SourceError {
    /// The same, with another name for the source.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("there is no such file or built-in pattern{0}")]
    Unknown(String),
    #[error("this is a folder, not a file")]
    Folder,
    #[error(transparent)]
    Pattern(#[from] ReadError),
    #[error(transparent)]
    Picture(#[from] PictureError),
    #[error(transparent)]
    Link(#[from] LinkError),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Pattern(error.into()) }
    }
}

impl Source {
    /// Reads the SOURCE of a command line: `-` for standard input, a file if there is one, or else a word.
    pub fn named(
        word: &Path,
        rule: Option<Rule>,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SourceError> {
        if word == Path::new("-") {
            let read = Self::read(rule, io::stdin().lock(), resources, progress);
            read.map_err(|cause| SourceError { name: "standard input".to_owned(), cause: Box::new(cause) })
        } else if let Some(text) =
            word.to_str().filter(|text| (Link::is_meant(text) || is_bare_address(text)) && !word.exists())
        {
            Self::link(text, resources, progress)
        } else if let Some(text) = word.to_str().filter(|_| word.is_dir() || !word.exists())
            && let Some(read) =
                Self::word(text, resources, progress).filter(|read| read.is_ok() || !word.is_dir())
        {
            read.map_err(|cause| SourceError { name: text.to_owned(), cause: Box::new(cause) })
        } else {
            Self::file(word, rule, resources, progress)
        }
    }

    fn link(text: &str, resources: Resources, progress: &Progress) -> Result<Self, SourceError> {
        let link = Link::read(text, resources, progress).map(|link| Self::Link(Box::new(link)));
        link.map_err(|cause| SourceError { name: "the link".to_owned(), cause: Box::new(cause.into()) })
    }

    /// `soup`, an apgcode or the name of a built-in pattern. `None` for what can only be meant as a path.
    fn word(word: &str, resources: Resources, progress: &Progress) -> Option<Result<Self, Cause>> {
        let is_address = word.starts_with("http") && word.split('/').any(formats::is_apgcode);
        if word.eq_ignore_ascii_case("soup") {
            Some(Ok(Self::Soup))
        } else if is_address || formats::is_apgcode(word) && !word.contains('.') {
            Some(Self::read(None, word.as_bytes(), resources, progress))
        } else if let Some(exhibit) = Exhibit::named(word).filter(|_| !word.starts_with(['.', '/', '\\'])) {
            Some(Ok(Self::exhibit(exhibit, resources)))
        } else {
            let hint = || suggestion(word).unwrap_or_else(|| "; `vivarium library` lists them".to_owned());
            (!word.contains(['.', '/', '\\'])).then(|| Err(Cause::Unknown(hint())))
        }
    }

    /// A built-in pattern.
    pub fn exhibit(exhibit: &Exhibit, resources: Resources) -> Self {
        Self::Pattern(Box::new(exhibit.pattern(resources).into()))
    }

    /// Reads a picture or a pattern file. `rule` stands in if that names none that can be run.
    pub fn file(
        path: &Path,
        rule: Option<Rule>,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, SourceError> {
        let read = || {
            if path.is_dir() {
                return Err(Cause::Folder);
            }
            let (file, length) = disk::open(path)?;
            Self::read(rule, Watched { file, done: 0, length, progress }, resources, progress)
        };
        read().map_err(|cause| SourceError { name: path.display().to_string(), cause: Box::new(cause) })
    }

    /// Reads the clipboard's text: a pattern, or any word that a SOURCE can be.
    pub fn pasted(text: &str, resources: Resources, progress: &Progress) -> Result<Self, SourceError> {
        if Link::opens(text) || is_bare_address(text.trim()) {
            return Self::link(text, resources, progress);
        }
        let word =
            || Self::word(Some(text.trim()).filter(|text| text.len() < 100)?, resources, progress)?.ok();
        let read =
            Self::read(None, text.as_bytes(), resources, progress).or_else(|cause| word().ok_or(cause));
        if read.is_err() && Link::is_meant(text) {
            return Self::link(text, resources, progress);
        }
        read.map_err(|cause| SourceError { name: "the clipboard".to_owned(), cause: Box::new(cause) })
    }

    fn read(
        rule: Option<Rule>,
        input: impl Read,
        resources: Resources,
        progress: &Progress,
    ) -> Result<Self, Cause> {
        let (head, input) = formats::peek(input, Picture::SIGNATURE.max(LONGEST_BASE))?;
        if !Picture::recognises(&head) {
            if Link::opens(&String::from_utf8_lossy(&head)) {
                let text = formats::peek(input, 1 << 17)?.0;
                return Ok(Self::Link(Box::new(Link::read(
                    &String::from_utf8_lossy(&text),
                    resources,
                    progress,
                )?)));
            }
            let reading =
                formats::read_under(rule, BufReader::with_capacity(1 << 16, input), resources, progress)?;
            return Ok(Self::Pattern(Box::new(reading)));
        }
        // A longer file is past the cap, and decoding says so.
        let mut file = Vec::new();
        input.take(resources.memory).read_to_end(&mut file)?;
        let picture = Arc::new(Picture::decode(&file, resources)?);
        let scene = formats::scene_in(&file)
            .and_then(|text| formats::read(text.as_bytes(), resources, progress).ok());
        Ok(match scene {
            Some(reading) => Self::Still(Box::new(reading), picture),
            None => Self::Picture(picture),
        })
    }

    /// Takes an exported picture for its pixels, if that is `wanted`.
    pub fn into_picture_if(self, wanted: bool) -> Self {
        match self {
            Self::Still(_, picture) if wanted => Self::Picture(picture),
            other => other,
        }
    }
}

/// An address that is not Catagolue's can only be a link that has lost its end.
fn is_bare_address(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://"))
        && !text.contains(char::is_whitespace)
        && !text.split('/').any(formats::is_apgcode)
}

/// The end of a message that names the built-in patterns with a name like `word`.
pub fn suggestion(word: &str) -> Option<String> {
    let names = Vec::from_iter(Exhibit::like(word).into_iter().map(Exhibit::id));
    (!names.is_empty()).then(|| format!("; did you mean {}?", names.join(", or ")))
}

/// A file that reports how much of it has been read.
struct Watched<'a, R> {
    file: R,
    done: u64,
    length: u64,
    progress: &'a Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(self.done, self.length).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|count| self.done += *count as u64)
    }
}
