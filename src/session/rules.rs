//! Rules that a job brings: from a `.rule` file that the user has opened, or from a search.

use std::io::{self, Write};
use std::path::Path;

use super::Session;
use super::document::SoupChange;
use super::event::{AnyError, SessionEvent};
use super::loading::{Builder, Built, FoundRule};
use super::request::{Queued, Request, SceneSource};
use crate::analysis::{LivelyRule, find_lively_rule};
use crate::disk::AtomicFile;
use crate::formats::RuleText;
use crate::job::Progress;
use crate::life::{Rule, UndoGroup};

impl Builder {
    /// Keeps a rule's file in the user's own folder, where patterns that name it will find it.
    pub fn open_rule(self, rule: Rule) -> Built {
        let kept = self.own_rule_folder.as_deref().map(|folder| keep_file(&rule, folder));
        let notice = match kept {
            Some(Err(cause)) => SessionEvent::warning(format!(
                "The rule is {rule} now, but its file could not be kept: {cause}"
            )),
            Some(Ok(())) => SessionEvent::info(format!(
                "The rule is {rule} now. It is kept for any pattern that names it"
            )),
            None => SessionEvent::info(format!("The rule is {rule} now")),
        };
        Built::Rule(FoundRule { rule, then: Vec::new(), notice })
    }

    pub fn find_rule(self, is_near: bool, seed: u64, progress: &Progress) -> Result<Built, AnyError> {
        let LivelyRule { rule, density } =
            find_lively_rule(is_near.then_some(&self.status.rule), seed, self.limits, progress)?;
        let mut then = vec![Request::Soup(SoupChange::Preset { density, patch: None })];
        if !is_near && !self.document.is_unedited_soup() {
            then.push(Request::Load(SceneSource::Soup { seed }));
        }
        let notice = SessionEvent::info(format!("The rule is {} now", rule.label()));
        Ok(Built::Rule(FoundRule { rule, then, notice }))
    }
}

fn keep_file(rule: &Rule, folder: &Path) -> io::Result<()> {
    let Some(text) = rule.file_text() else { return Ok(()) };
    let file = AtomicFile::new(&folder.join(RuleText::file_name(&rule.to_string())))?;
    file.file().write_all(text.as_bytes())?;
    file.finish()
}

impl Session {
    pub(super) fn take_found_rule(&mut self, FoundRule { rule, then, notice }: FoundRule, group: UndoGroup) {
        self.events.push(notice);
        for request in [Request::Rule(rule)].into_iter().chain(then).rev() {
            self.queue.push_front(Queued { request, group });
        }
    }
}
