//! "What did the user give me?": a SOURCE, told apart by its content.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Picture, PictureError};
use crate::formats::{self, ReadError, Reading};
use crate::job::Progress;
use crate::life::Resources;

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
}

/// A source could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct SourceError {
    name: String,
    cause: Box<Cause>,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("this is a folder, not a file")]
    Folder,
    #[error(transparent)]
    Pattern(#[from] ReadError),
    #[error(transparent)]
    Picture(#[from] PictureError),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Pattern(error.into()) }
    }
}

impl Source {
    /// Reads the SOURCE of a command line: a file if there is one, else `soup`, or `-` for standard input.
    pub fn named(word: &Path, resources: Resources, progress: &Progress) -> Result<Self, SourceError> {
        if word == Path::new("-") {
            let read = Self::read(io::stdin().lock(), resources, progress);
            read.map_err(|cause| SourceError { name: "standard input".to_owned(), cause: Box::new(cause) })
        } else if word.as_os_str().eq_ignore_ascii_case("soup") && !word.is_file() {
            Ok(Self::Soup)
        } else {
            Self::file(word, resources, progress)
        }
    }

    /// Reads a picture or a pattern file.
    pub fn file(path: &Path, resources: Resources, progress: &Progress) -> Result<Self, SourceError> {
        let read = || {
            if path.is_dir() {
                return Err(Cause::Folder);
            }
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            Self::read(Watched { file, done: 0, length, progress }, resources, progress)
        };
        read().map_err(|cause| SourceError { name: path.display().to_string(), cause: Box::new(cause) })
    }

    /// Reads a pattern from the clipboard's text.
    pub fn pasted(text: &str, resources: Resources, progress: &Progress) -> Result<Self, SourceError> {
        let read = Self::read(text.as_bytes(), resources, progress);
        read.map_err(|cause| SourceError { name: "the clipboard".to_owned(), cause: Box::new(cause) })
    }

    fn read(input: impl Read, resources: Resources, progress: &Progress) -> Result<Self, Cause> {
        let (head, input) = formats::peek(input, Picture::SIGNATURE)?;
        if !Picture::recognises(&head) {
            let reading = formats::read(BufReader::with_capacity(1 << 16, input), resources, progress)?;
            return Ok(Self::Pattern(Box::new(reading)));
        }
        // A longer file is past the cap, and decoding says so.
        let mut file = Vec::new();
        input.take(resources.memory).read_to_end(&mut file)?;
        Ok(Self::Picture(Arc::new(Picture::decode(&file, resources)?)))
    }
}

/// A file that reports how much of it has been read.
struct Watched<'a> {
    file: File,
    done: u64,
    length: u64,
    progress: &'a Progress,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(self.done, self.length).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|count| self.done += *count as u64)
    }
}
