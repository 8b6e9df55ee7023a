//! Looks for the rule of a name: among those that came with a pattern, in folders, and among the built-in ones.

use std::path::{Path, PathBuf};

use super::rule_file::{RuleFileError, RuleText, is_name};
use super::rule_reader::read_rule_file;
use crate::disk;
use crate::life::{Rule, RuleError, RuleSpec, StateRule};

/// Where `.rule` files are sought.
#[derive(Clone, Debug, Default)]
pub struct RuleFinder {
    /// Those that came with the pattern. They go before all others.
    texts: Vec<RuleText>,
    /// These go before the rules that are built in under a name.
    folders: Vec<PathBuf>,
    /// These come last.
    golly_folders: Vec<PathBuf>,
}

impl RuleFinder {
    /// A finder for some folders, then the user's own, then those of an installed Golly.
    pub fn new(folders: &[PathBuf], own_folder: Option<PathBuf>) -> Self {
        let folders = folders.iter().cloned().chain(own_folder).collect();
        Self { texts: Vec::new(), folders, golly_folders: disk::golly_rule_folders() }
    }

    /// A finder for some folders, and all those that this machine's user has.
    pub fn on_this_machine(folders: &[PathBuf]) -> Self {
        Self::new(folders, disk::data_folder().map(|data| Self::own_folder(&data)))
    }

    /// The user's own folder of rules, in a data folder.
    pub fn own_folder(data_folder: &Path) -> PathBuf {
        data_folder.join("rules")
    }

    /// This finder, which first looks beside a file.
    pub fn beside(mut self, file: &Path) -> Self {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        self.folders.retain(|other| other != folder);
        self.folders.insert(0, folder.to_owned());
        self
    }

    /// Adds a rule that came with the pattern. It goes before those that were added earlier.
    pub fn add_text(&mut self, text: RuleText) {
        self.texts.insert(0, text);
    }

    /// The names of the rules in its folders, in order.
    pub fn names(&self) -> Vec<String> {
        let files = self.folders.iter().chain(&self.golly_folders).flat_map(|folder| disk::entries(folder));
        let names = files
            .filter(|path| RuleText::is_rule_path(path))
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        // Golly has a `Life.rule`, but no file can take the place of a rule's spelling.
        let is_own_rule =
            |name: &String| is_name(name) && !name.ends_with("-shared") && Rule::from_notation(name).is_err();
        let mut names = Vec::from_iter(names.filter(is_own_rule));
        names.sort_by_key(|name| (name.to_lowercase(), name.clone()));
        names.dedup();
        names
    }

    /// Reads a rule with any grid suffix. It may also be the path of a `.rule` file.
    pub fn parse(&self, text: &str) -> Result<RuleSpec, RuleFileError> {
        let path = Path::new(text.trim());
        if RuleText::is_rule_path(path) {
            let missing = || RuleFileError::Unusable {
                file: text.to_owned(),
                cause: "there is no such file".to_owned(),
            };
            let rule = self.clone().beside(path).rule_of(read_file(path)?.ok_or_else(missing)?)?;
            return Ok(RuleSpec { rule, topology: None });
        }
        let (name, suffix) = RuleSpec::split(text);
        Ok(RuleSpec::with_suffix(self.find(name)?, suffix)?)
    }

    /// The rule of a file that is at hand.
    pub fn rule_of(mut self, text: RuleText) -> Result<Rule, RuleFileError> {
        let name = text.name().to_owned();
        if !is_name(&name) || name.contains(':') {
            return Err(text.unusable("a rule's name cannot hold a space or a colon"));
        } else if Rule::from_notation(&name).is_ok_and(|rule| rule.as_states().is_none()) {
            return Err(text.unusable("its name already means a rule of births and survivals"));
        }
        self.add_text(text);
        self.find(&name)
    }

    /// The rule of a name or a spelling.
    pub fn find(&self, name: &str) -> Result<Rule, RuleFileError> {
        let fixed = Rule::from_notation(name);
        if !is_name(name) || fixed.as_ref().is_ok_and(|rule| rule.as_states().is_none()) {
            return Ok(name.parse::<RuleSpec>()?.rule);
        }
        let own = self.find_text(name, &self.folders)?;
        let built_in = match &own {
            Some(text) if text.has_transition() && fixed.is_err() => None,
            _ => name.parse::<RuleSpec>().ok().map(|spec| spec.rule),
        };
        match (built_in, own) {
            (Some(Rule::States(rule)), Some(text)) => {
                let text = text.with_name(rule.name());
                let style = text.style(rule.states()).or(rule.style());
                Ok(StateRule::from_file(
                    rule.name().to_owned(),
                    rule.transition().clone(),
                    style,
                    text.to_file(),
                )
                .into())
            }
            (Some(rule), _) => Ok(rule),
            (None, own) => self.load(name, own),
        }
    }

    /// The rule of a table or a tree. The user's own text may only restyle one of Golly's.
    fn load(&self, name: &str, own: Option<RuleText>) -> Result<Rule, RuleFileError> {
        let mut text = match own {
            Some(own) if own.has_transition() => own,
            own => match (self.find_in_folders(name, &self.golly_folders)?, own) {
                (Some(golly), Some(mut own)) => {
                    own.complete_from(&golly);
                    own
                }
                (golly, own) => golly.or(own).ok_or_else(|| self.missing(name))?,
            },
        }
        .with_name(name);
        let transition =
            text.transition()?.ok_or_else(|| text.unusable("it has neither a @TABLE nor a @TREE"))?;
        if let Some((family, _)) = name.rsplit_once('-').filter(|_| !text.has_whole_style()) {
            let all_folders = [&self.folders[..], &self.golly_folders].concat();
            if let Some(shared) = self.find_text(&format!("{family}-shared"), &all_folders)? {
                text.complete_from(&shared);
            }
        }
        let style = text.style(transition.states());
        Ok(StateRule::from_file(name.to_owned(), transition, style, text.to_file()).into())
    }

    fn find_text(&self, name: &str, folders: &[PathBuf]) -> Result<Option<RuleText>, RuleFileError> {
        match self.texts.iter().find(|text| RuleText::file_name(text.name()) == RuleText::file_name(name)) {
            Some(text) => Ok(Some(text.clone())),
            None => self.find_in_folders(name, folders),
        }
    }

    fn find_in_folders(&self, name: &str, folders: &[PathBuf]) -> Result<Option<RuleText>, RuleFileError> {
        let file = RuleText::file_name(name);
        let paths = folders.iter().flat_map(|folder| {
            ["rule", "table", "tree"].map(|extension| folder.join(&file).with_extension(extension))
        });
        paths.map(|path| read_file(&path)).find_map(Result::transpose).transpose()
    }

    /// A spelling that is nearly right is a better hint than a list of folders.
    fn missing(&self, name: &str) -> RuleFileError {
        match name.parse::<RuleSpec>() {
            Err(error) if !matches!(error, RuleError::Unknown(_)) => error.into(),
            _ => RuleFileError::Missing {
                name: name.to_owned(),
                file: RuleText::file_name(name),
                places: self
                    .folders
                    .iter()
                    .chain(&self.golly_folders)
                    .filter_map(|folder| disk::describe_folder(folder))
                    .collect(),
            },
        }
    }
}

fn read_file(path: &Path) -> Result<Option<RuleText>, RuleFileError> {
    if disk::modified(path).is_none() {
        return Ok(None);
    }
    let unusable = |cause: std::io::Error| RuleFileError::Unusable {
        file: path.display().to_string(),
        cause: cause.to_string(),
    };
    let (file, _) = disk::open(path).map_err(unusable)?;
    read_rule_file(path, file).map(Some)
}
