//! Other programs' text formats, which are not decoded, but named when they keep a pattern from being read.

use super::text::OwnedLine;
use super::xml::{XmlRoot, xml_root};
use super::{LineError, ReadError, RuleFileError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    Html,
    Svg,
    Json,
    RichText,
    GollyScript,
    Golly3D,
}

impl Wrapper {
    /// The format of a text that begins with these lines.
    pub fn detect<'a>(lines: impl Iterator<Item = &'a OwnedLine>) -> Option<Self> {
        let texts = Vec::from_iter(lines.filter(|line| !line.is_blank()).map(|line| line.text.as_str()));
        let first = *texts.first()?;
        if first.starts_with("{\\rtf") {
            Some(Self::RichText)
        } else if first.starts_with("3D version=") {
            Some(Self::Golly3D)
        } else if texts.iter().any(|text| text.ends_with("= golly()") || text.starts_with("import golly")) {
            Some(Self::GollyScript)
        } else if first.starts_with('<') {
            let is_svg = xml_root(&texts.join("\n")) == XmlRoot::Svg;
            Some(if is_svg { Self::Svg } else { Self::Html })
        } else {
            let mut marks = texts
                .into_iter()
                .flat_map(str::chars)
                .filter(|c| !c.is_whitespace())
                .skip_while(|&c| c == '[');
            (marks.next() == Some('{') && marks.next() == Some('"')).then_some(Self::Json)
        }
    }

    /// Whether so much markup lies around each line that rows and numbers cannot be trusted.
    pub fn is_markup(self) -> bool {
        !matches!(self, Self::Json | Self::GollyScript)
    }

    /// The error that names this format, if its markup can be the cause of `error`.
    pub fn explain(self, error: ReadError) -> ReadError {
        let is_cause = match &error {
            ReadError::AtLine(_, LineError::Rule(rule)) | ReadError::StatedRule(rule) => {
                rule.to_string().contains(['<', '&', '\\', '}'])
            }
            ReadError::AtLine(_, LineError::RuleFile(RuleFileError::Missing { name, .. })) => {
                name.contains(['<', '&', '\\', '}'])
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
            Self::GollyScript => ReadError::GollyScript,
            Self::Golly3D => ReadError::Golly3D,
        }
    }
}
