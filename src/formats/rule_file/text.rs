//! The text of a `.rule` file, in its sections.

use std::path::Path;

use super::{Fault, NumberedLine, RuleFileError, style, table, tree};
use crate::life::{StateStyle, Transition};

/// The most text in a rule.
pub const MAX_RULE_BYTES: u64 = 16 << 20;

const TAG: &str = "@RULE";
const STYLE_SECTIONS: [&str; 3] = ["@COLORS", "@NAMES", "@ICONS"];
const RULE_SECTIONS: [&str; 2] = ["@TABLE", "@TREE"];

/// A rule's text, divided but not yet understood. Sections that mean nothing to Vivarium are left out.
#[derive(Clone, Debug)]
pub struct RuleText {
    name: String,
    /// What messages call it.
    origin: String,
    /// What its author says about it.
    prose: Vec<String>,
    sections: Vec<Section>,
    /// The lines that are being added belong to a section that is left out.
    is_skipping: bool,
}

#[derive(Clone, Debug)]
struct Section {
    /// Such as `@TABLE`.
    tag: &'static str,
    /// The line of the tag.
    number: u64,
    lines: Vec<NumberedLine>,
}

/// Whether a file could have this as its rule's name.
pub fn is_name(text: &str) -> bool {
    (1..250).contains(&text.len()) && !text.contains(|c: char| c.is_whitespace() || c.is_control())
}

/// The name on a line that begins a rule.
pub fn begins_rule(line: &str) -> Option<&str> {
    line.strip_prefix(TAG).filter(|rest| rest.starts_with([' ', '\t']))?.split_whitespace().next()
}

impl RuleText {
    /// The rule's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the file that holds a rule.
    pub fn file_name(rule: &str) -> String {
        format!("{}.rule", rule.replace(['/', '\\'], "_"))
    }

    /// Whether a file is named as one that holds a rule.
    pub fn is_rule_path(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| ["rule", "table", "tree"].iter().any(|own| extension == *own))
    }

    /// An empty text for a file. Its name counts, as in Golly, and not that on its first line.
    /// A `.table` or a `.tree` holds just that section.
    pub(in crate::formats) fn for_file(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut text = Self::new(&name, path.display().to_string());
        let extension = path.extension().unwrap_or_default();
        let bare = RULE_SECTIONS.into_iter().find(|tag| extension.eq_ignore_ascii_case(&tag[1..]));
        text.sections.extend(bare.map(|tag| Section { tag, number: 1, lines: Vec::new() }));
        text
    }

    pub(in crate::formats) fn new(name: &str, origin: String) -> Self {
        Self { name: name.to_owned(), origin, prose: Vec::new(), sections: Vec::new(), is_skipping: false }
    }

    pub(in crate::formats) fn add_line(&mut self, number: u64, line: &str) {
        // An escape byte would act on the terminal that the rule is printed to.
        let text = line.replace(|c: char| c.is_control() && c != '\t', "\u{FFFD}");
        if text.starts_with('@') {
            let word = text.split([' ', '\t', '#']).next();
            let tag = RULE_SECTIONS.into_iter().chain(STYLE_SECTIONS).find(|&tag| word == Some(tag));
            self.is_skipping = tag.is_none();
            self.sections.extend(tag.map(|tag| Section { tag, number, lines: Vec::new() }));
        } else if !self.is_skipping {
            match self.sections.last_mut() {
                Some(section) => section.lines.push((number, text)),
                None => self.prose.push(text),
            }
        }
    }

    pub(in crate::formats) fn has_sections(&self) -> bool {
        !self.sections.is_empty()
    }

    fn section(&self, tags: &[&str]) -> Option<&Section> {
        self.sections.iter().find(|section| tags.contains(&section.tag))
    }

    /// Whether it has a table or a tree. Without, it only restyles a rule.
    pub(in crate::formats) fn has_transition(&self) -> bool {
        self.section(&RULE_SECTIONS).is_some()
    }

    /// Takes the sections that it lacks from another text.
    pub(in crate::formats) fn complete_from(&mut self, other: &Self) {
        let tags = STYLE_SECTIONS.map(|tag| vec![tag]).into_iter().chain([RULE_SECTIONS.to_vec()]);
        for tags in tags {
            if self.section(&tags).is_none() {
                self.sections.extend(other.section(&tags).cloned());
            }
        }
    }

    pub(in crate::formats) fn has_whole_style(&self) -> bool {
        STYLE_SECTIONS.iter().all(|tag| self.section(&[tag]).is_some())
    }

    pub(in crate::formats) fn with_name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    fn broken(&self, (line, fault): Fault) -> RuleFileError {
        RuleFileError::Broken { file: self.origin.clone(), line, fault }
    }

    pub(in crate::formats) fn unusable(&self, cause: &str) -> RuleFileError {
        RuleFileError::Unusable { file: self.origin.clone(), cause: cause.to_owned() }
    }

    /// The first table or tree, if there is one.
    pub(in crate::formats) fn transition(&self) -> Result<Option<Transition>, RuleFileError> {
        let Some(Section { tag, number, lines }) = self.section(&RULE_SECTIONS) else { return Ok(None) };
        let parse = if *tag == "@TABLE" { table::parse } else { tree::parse };
        parse(*number, lines).map(Some).map_err(|fault| self.broken(fault))
    }

    /// As in Golly, lines that make no sense there are passed over.
    pub(in crate::formats) fn style(&self, states: u16) -> StateStyle {
        let [colours, names, icons] =
            STYLE_SECTIONS.map(|tag| self.section(&[tag]).map_or(&[][..], |section| &section.lines));
        style::parse(states, colours, names, icons)
    }

    /// The text of a file that gives the same rule.
    pub fn to_file(&self) -> String {
        let mut text = format!("{TAG} {}\n{}", self.name, self.prose.join("\n"));
        for Section { tag, lines, .. } in &self.sections {
            text.truncate(text.trim_end().len());
            text += "\n\n";
            text += tag;
            for (_, line) in lines {
                text.push('\n');
                text += line;
            }
        }
        text.trim_end().to_owned() + "\n"
    }
}
