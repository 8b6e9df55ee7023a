//! The `#N`, `#O` and `#C` lines, which give a pattern's name, author and comments in several formats.

use std::borrow::Cow;
use std::io::{self, Write};

use super::viewer_script::comments_for_file;
use crate::life::{Cells, Metadata, Pattern, Rect, ScriptOrigin};

/// Comments past this many bytes are not kept.
pub const MAX_COMMENT_BYTES: usize = 1 << 24;

#[derive(Default)]
pub struct CommentReader {
    pub metadata: Metadata,
    bytes: usize,
}

impl CommentReader {
    /// Takes a comment of a format that has nothing else, where `Name:` and `Author:` mark those.
    pub fn read_labelled(&mut self, comment: &str) {
        match comment.trim_start().split_once(':') {
            Some(("Name", name)) => self.read_line(&format!("#N {}", name.trim_start())),
            Some(("Author", author)) => self.read_line(&format!("#O {}", author.trim_start())),
            _ if comment.is_empty() => {}
            _ => self.read_line(&format!("#C {comment}")),
        }
    }

    /// Takes a line that begins with `#`, and passes over it unless it is a note.
    pub fn read_line(&mut self, line: &str) {
        let (tag, text) = line.split_at_checked(2).unwrap_or(("#C", &line[1..]));
        // An escape byte would act on the terminal that the comment is printed to.
        let is_unprintable = |c: char| c.is_control() && c != '\t';
        let text = text.strip_prefix(' ').unwrap_or(text).replace(is_unprintable, "\u{FFFD}");
        self.bytes += line.len() + size_of::<String>();
        match tag {
            "#N" if self.metadata.name.is_none() => {
                self.metadata.name = Some(text).filter(|name| !name.is_empty())
            }
            "#O" if self.metadata.author.is_none() => self.metadata.author = Some(text),
            "#C" | "#c" | "#D" | "#N" | "#O" | "# " if self.bytes < MAX_COMMENT_BYTES => {
                self.metadata.comments.push(text)
            }
            _ => {}
        }
    }
}

/// The comments as a file of this pattern needs them.
pub fn for_file(pattern: &Pattern<impl Cells>) -> Cow<'_, [String]> {
    comments_for_file(&pattern.metadata, || {
        ScriptOrigin::in_file(
            pattern.cells.bounds().unwrap_or(Rect::cell(0, 0)),
            pattern.topology,
            pattern.generation,
        )
    })
}

pub fn write(pattern: &Pattern<impl Cells>, out: &mut dyn Write) -> io::Result<()> {
    let metadata = &pattern.metadata;
    let comments = for_file(pattern);
    let tagged = [('N', metadata.name.as_slice()), ('O', metadata.author.as_slice()), ('C', &comments)];
    let mut lines =
        tagged.into_iter().flat_map(|(tag, texts)| texts.iter().map(move |text| format!("#{tag} {text}")));
    lines.try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}
