//! Other programs' text formats, which are not decoded, but named when they keep a pattern from being read.

use super::text::OwnedLine;
use super::xml::{XmlRoot, xml_root};
use super::{LineError, ReadError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    Html,
    Svg,
    Json,
    RichText,
}

impl Wrapper {
    /// The format of a text that begins with these lines.
    pub fn detect<'a>(lines: impl Iterator<Item = &'a OwnedLine>) -> Option<Self> {
        let mut texts = lines.filter(|line| !line.is_blank()).map(|line| line.text.as_str()).peekable();
        let first = *texts.peek()?;
        if first.starts_with("{\\rtf") {
            Some(Self::RichText)
        } else if first.starts_with('<') {
            let is_svg = xml_root(&Vec::from_iter(texts).join("\n")) == XmlRoot::Svg;
            Some(if is_svg { Self::Svg } else { Self::Html })
        } else {
            let mut marks =
                texts.flat_map(str::chars).filter(|c| !c.is_whitespace()).skip_while(|&c| c == '[');
            (marks.next() == Some('{') && marks.next() == Some('"')).then_some(Self::Json)
        }
    }

    /// Whether so much markup lies around each line that rows and numbers cannot be trusted.
    pub fn is_markup(self) -> bool {
        self != Self::Json
    }

    /// The error that names this format, if its markup can be the cause of `error`.
    pub fn explain(self, error: ReadError) -> ReadError {
        let is_cause = match &error {
            ReadError::AtLine(_, LineError::Rule(rule)) | ReadError::StatedRule(rule) => {
                rule.to_string().contains(['<', '&', '\\', '}'])
            }
            ReadError::AtLine(_, cause) => !matches!(cause, LineError::Memory(_) | LineError::RunTooLong),
            ReadError::NotAPattern => true,
            _ => false,
        };
        match self {
            _ if !is_cause => error,
            Self::Html => ReadError::WebPage,
            Self::Svg => ReadError::SvgAfterComments,
            Self::Json => ReadError::Json,
            Self::RichText => ReadError::RichText,
        }
    }
}
