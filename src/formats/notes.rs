//! The `#N`, `#O` and `#C` lines, which give a pattern's name, author and comments in several formats.

use std::io::{self, Write};

use crate::life::Credits;

/// Comments past this many bytes are not kept.
const LONGEST_COMMENTS: usize = 1 << 24;

#[derive(Default)]
pub struct Notes {
    pub credits: Credits,
    bytes: usize,
}

impl Notes {
    /// Takes a comment of a format that has nothing else, where `Name:` and `Author:` mark those.
    pub fn take_labelled(&mut self, comment: &str) {
        match comment.trim_start().split_once(':') {
            Some(("Name", name)) => self.take(&format!("#N {}", name.trim_start())),
            Some(("Author", author)) => self.take(&format!("#O {}", author.trim_start())),
            _ if comment.is_empty() => {}
            _ => self.take(&format!("#C {comment}")),
        }
    }

    /// Takes a line that begins with `#`, and passes over it unless it is a note.
    pub fn take(&mut self, line: &str) {
        let (tag, text) = line.split_at_checked(2).unwrap_or(("#C", &line[1..]));
        let text = text.strip_prefix(' ').unwrap_or(text).to_owned();
        self.bytes += line.len() + size_of::<String>();
        match tag {
            "#N" if self.credits.name.is_none() => {
                self.credits.name = Some(text).filter(|name| !name.is_empty())
            }
            "#O" if self.credits.author.is_none() => self.credits.author = Some(text),
            "#C" | "#c" | "#D" | "#N" | "#O" | "# " if self.bytes < LONGEST_COMMENTS => {
                self.credits.comments.push(text)
            }
            _ => {}
        }
    }
}

pub fn write(credits: &Credits, out: &mut dyn Write) -> io::Result<()> {
    let notes = [('N', credits.name.as_slice()), ('O', credits.author.as_slice()), ('C', &credits.comments)];
    let mut lines =
        notes.into_iter().flat_map(|(tag, texts)| texts.iter().map(move |text| format!("#{tag} {text}")));
    lines.try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}
