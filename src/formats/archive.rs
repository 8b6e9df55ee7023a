//! Golly's zip files: patterns, with the rules that they need. They are read in memory, and scripts are never run.

use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::rule_file::{MAX_RULE_BYTES, RuleText};
use super::rule_reader::read_rule_file;
use super::text::Lines;
use super::{ParsedPattern, PatternEntry, ReadError, ReadOptions, read_lines};
use crate::job::Progress;
use crate::life::Limits;
use crate::numbers::{format_memory, with_commas};
use crate::remedies::CHOOSE_PATTERN;

const MAX_ENTRIES: usize = 10_000;
/// A file without an extension counts too.
const PATTERN_EXTENSIONS: [&str; 8] = ["rle", "mc", "gz", "cells", "lif", "life", "mcl", "l"];
const SCRIPT_EXTENSIONS: [&str; 3] = ["lua", "py", "pl"];

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// Each file's index and name, without what archivers add.
    files: Vec<(usize, String)>,
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn damaged(cause: impl ToString) -> ReadError {
    ReadError::Archive(cause.to_string())
}

impl Archive {
    pub fn new(input: impl Read, limits: Limits) -> Result<Self, ReadError> {
        let most = limits.memory / 2;
        let mut bytes = Vec::new();
        input.take(most + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > most {
            return Err(damaged(format!("it is larger than the limit of {}", format_memory(most.into()))));
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(damaged(format!(
                "it has more than the limit of {} entries",
                with_commas(MAX_ENTRIES)
            )));
        }
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let name = String::from_utf8_lossy(entry.name_raw())
                .replace('\\', "/")
                .replace(char::is_control, "\u{FFFD}");
            let is_hidden = name.starts_with("__MACOSX/")
                || name.rsplit('/').next().is_some_and(|last| last.starts_with('.'));
            if entry.is_file() && !is_hidden {
                files.push((index, name));
            }
        }
        Ok(Self { zip, files })
    }

    fn patterns(&self) -> Vec<(usize, String)> {
        let is_pattern = |name: &str| {
            let path = Path::new(name);
            let is_document = ["readme", "license", "licence", "copying", "mimetype"]
                .iter()
                .any(|word| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(word)));
            has_extension(name, &PATTERN_EXTENSIONS) || path.extension().is_none() && !is_document
        };
        self.files.iter().filter(|(_, name)| is_pattern(name)).cloned().collect()
    }

    pub fn list(&self) -> Vec<PatternEntry> {
        self.patterns().into_iter().map(|(_, name)| PatternEntry { place: name, name: None }).collect()
    }

    fn rules(&mut self) -> Result<Vec<RuleText>, ReadError> {
        let mut rules = Vec::new();
        let mut room = 4 * MAX_RULE_BYTES;
        for (index, name) in self.files.iter().filter(|(_, name)| RuleText::is_rule_path(Path::new(name))) {
            let mut entry = self.zip.by_index(*index).map_err(damaged)?.take(room);
            let rule = read_rule_file(Path::new(name), &mut entry);
            room = entry.limit();
            if room == 0 {
                return Err(damaged(format!(
                    "its rules unpack to more than the limit of {}",
                    format_memory((4 * MAX_RULE_BYTES).into())
                )));
            }
            rules.push(rule.map_err(ReadError::RuleFile)?);
        }
        Ok(rules)
    }

    /// Reads the pattern that `options` ask for, or else the first.
    pub fn read(
        mut self,
        options: &ReadOptions,
        limits: Limits,
        progress: &Progress,
    ) -> Result<ParsedPattern, ReadError> {
        let patterns = self.patterns();
        let mut rules = self.rules()?;
        let script = self
            .files
            .iter()
            .map(|(_, name)| name)
            .find(|name| has_extension(name, &SCRIPT_EXTENSIONS))
            .cloned();
        let wanted = options.pattern.map_or(1, usize::from);
        let Some((index, name)) = patterns.get(wanted - 1) else {
            return Err(match script {
                _ if !patterns.is_empty() => ReadError::NoSuchPattern { wanted, count: patterns.len() },
                Some(script) => ReadError::OnlyScript(script),
                None if rules.is_empty() => ReadError::Zip,
                None => ReadError::OnlyRule(Box::new(rules.swap_remove(0))),
            });
        };
        let mut entry_options = ReadOptions { pattern: None, ..options.clone() };
        for rule in rules {
            entry_options.rules.add_text(rule);
        }
        let entry = BufReader::new(self.zip.by_index(*index).map_err(damaged)?);
        let read = Lines::new(entry, limits.memory, progress)
            .and_then(|lines| read_lines(lines.compressed(), &entry_options, limits));
        let mut parsed = read.map_err(|cause| match cause {
            ReadError::Cancelled(_) => cause,
            cause => ReadError::InEntry(name.clone(), Box::new(cause)),
        })?;
        parsed.pattern_count = patterns.len();
        if patterns.len() > 1 && options.pattern.is_none() {
            parsed.warnings.push(format!(
                "there are {} patterns in the archive, and this is the first, {name}; {}",
                with_commas(patterns.len()),
                CHOOSE_PATTERN.command_line
            ));
        }
        parsed
            .warnings
            .extend(script.map(|script| {
                format!("the archive's script {script} was not run, since Vivarium runs none")
            }));
        Ok(parsed)
    }
}
