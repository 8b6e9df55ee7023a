//! Carries out the queued requests, one after another.

use std::sync::Arc;

use web_time::Instant;

use super::document::{Document, History, SoupChange};
use super::editing::{EditResult, EditTask};
use super::event::{Activity, SessionEvent};
use super::loading::{Builder, GridPlan};
use super::picture::PictureChange;
use super::preferences::Preferences;
use super::request::{GridChange, Queued, Request, SceneSource};
use super::{MAX_JOB_WAIT, Session};
use crate::disk;
use crate::job::{Job, Progress};
use crate::life::{Edges, Rule, UndoGroup};

/// A job that makes edits.
pub(super) struct Editing {
    job: Job<Vec<EditResult>>,
    pub activity: Arc<Activity>,
    sends_gliders: bool,
    started: Instant,
}

/// Whether a request has been dealt with.
enum Dispatch {
    Done,
    /// The history is out of reach just now.
    Retry(Request),
}

fn apply_settings(request: &Request, document: &mut Document, preferences: &Preferences) {
    if matches!(request, Request::Picture(_) | Request::FollowTheme) {
        document.follow_theme(preferences);
    }
    request.apply_to(document);
}

impl Session {
    /// Gets on with the requests for as long as that does not hold up the frame.
    pub(super) fn dispatch(&mut self, preferences: &Preferences) {
        loop {
            self.poll_editing();
            self.poll_loading(preferences);
            // Asked first: an undo that ends after the frame has looked would leave it with the wrong document.
            let is_seeking = self.runner.seek_progress().is_some();
            let is_up_to_date = self.observe();
            if !self.can_start_next(is_up_to_date && !is_seeking) {
                return;
            }
            if let Some(Request::Edit(_)) = self.queue.front() {
                self.start_editing();
                continue;
            }
            let Some(Queued { request, group }) = self.queue.pop_front() else { return };
            let dispatch = self.start(request, group, preferences);
            if let Dispatch::Retry(request) = dispatch {
                return self.queue.push_front(Queued { request, group });
            }
        }
    }

    /// Only a move in time, and the note of a save, can begin before the frame `knows_document`.
    fn can_start_next(&self, knows_document: bool) -> bool {
        let Some(next) = self.queue.front() else { return false };
        let waits_for_load = self
            .loading
            .as_ref()
            .is_some_and(|loading| !loading.allows_edits || !self.queue.front_is_for_scene_on_screen());
        self.editing.is_none()
            && !waits_for_load
            && (knows_document || matches!(next, Request::History(_) | Request::NoteSaved { .. }))
    }

    fn start(&mut self, request: Request, group: UndoGroup, preferences: &Preferences) -> Dispatch {
        let mut builder = self.builder(preferences);
        apply_settings(&request, &mut builder.document, preferences);
        match request {
            Request::Load(source) => {
                if let SceneSource::EarlierScene { path, .. } = &source {
                    disk::fetch_scene(path);
                }
                self.start_loading(source.label(), group, move |progress| builder.load(source, progress))
                    .allows_edits = true;
            }
            Request::Clear => {
                self.start_loading("Clearing", group, |progress| builder.blank(progress));
            }
            Request::Soup(_) if builder.document.is_unedited_soup() => {
                self.start_remaking("Making a soup", request, group, |progress| builder.soup(progress));
            }
            Request::Picture(_) if builder.document.is_unedited_picture() => {
                self.start_remaking("Making cells", request, group, |progress| builder.picture(progress));
            }
            Request::FollowTheme if self.picture_needs_inverting(preferences) => {
                self.start_remaking("Making cells", request, group, |progress| builder.picture(progress));
            }
            // The settings of a picture that has run or been edited stay those that made it.
            Request::FollowTheme if builder.document.placement().is_some() => {}
            Request::FollowTheme | Request::Soup(_) | Request::Picture(_) | Request::Select(_) => {
                return self.change_settings(request, preferences);
            }
            Request::Look(change) => {
                let update = |history: &mut History| {
                    history.update_scene_documents(|document| document.look.apply(change))
                };
                return self.try_write(request, update);
            }
            Request::NoteSaved { scene, ref path } if scene == self.status.scene => {
                let path = path.clone();
                // Under its new name it is worth keeping again.
                self.kept_timelines.clear();
                let update = |history: &mut History| {
                    history.update_scene_documents(|document| document.note_saved(&path))
                };
                return self.try_write(request, update);
            }
            Request::NoteSaved { .. } => {}
            Request::KeepChoices => self.start_keeping_choices(builder, group),
            Request::Grid(change) => return self.start_grid_change(change, builder, group),
            Request::Rule(rule) => return self.start_rule_change(rule, builder, group),
            Request::FindRule { is_near, seed } => {
                let group = group.or_else(|| self.new_undo_group());
                self.start_loading("Looking for a rule", group, move |progress| {
                    builder.find_rule(is_near, seed, progress)
                });
            }
            Request::Describe(ref metadata) => {
                let metadata = metadata.clone();
                let update = |history: &mut History| {
                    history.update_scene_documents(|document| document.describe(&metadata))
                };
                return self.try_write(request, update);
            }
            Request::History(request) => self.start_seek(request),
            Request::Edit(_) => return Dispatch::Retry(request),
        }
        Dispatch::Done
    }

    fn builder(&self, preferences: &Preferences) -> Builder {
        let size = self.history_document.size_on(self.status.topology);
        Builder {
            runner: self.runner.clone(),
            status: self.status.clone(),
            rules: self.rules.clone(),
            own_rule_folder: self.own_rule_folder.clone(),
            document: Document { size, ..self.history_document.clone() },
            preferences: preferences.clone(),
            limits: self.limits,
        }
    }

    /// Changes the history on the spot, or else gives the request back.
    fn try_write(&self, request: Request, change: impl FnOnce(&mut History)) -> Dispatch {
        match self.runner.try_write(change) {
            Some(()) => Dispatch::Done,
            None => Dispatch::Retry(request),
        }
    }

    /// Changes settings that do not reach the present cells.
    fn change_settings(&mut self, request: Request, preferences: &Preferences) -> Dispatch {
        let written =
            self.runner.try_write(|history| apply_settings(&request, history.document_mut(), preferences));
        if written.is_none() {
            return Dispatch::Retry(request);
        }
        let document = &self.history_document;
        match request {
            Request::Soup(SoupChange::Preset { .. }) => {}
            Request::Soup(_) => {
                self.events.push(SessionEvent::info("The cells stay as they are. New soup uses this setting"))
            }
            Request::Picture(_) if document.placement().is_some() => {
                self.events.push(SessionEvent::info(
                    "Your edits stay as they are. Start makes the picture again with this setting",
                ));
            }
            // A crop shows where it is made, and in the Export dialog there is no Start.
            Request::Picture(PictureChange::Crop(Some(_))) => {}
            Request::Picture(_) => {
                self.events.push(SessionEvent::info("The cells stay as they are. Start uses this setting"))
            }
            _ => {}
        }
        Dispatch::Done
    }

    /// Whether the cells are a picture that can still be seen, and would be a negative in the present theme.
    fn picture_needs_inverting(&self, preferences: &Preferences) -> bool {
        let document = &self.history_document;
        let is_visible = self.status.generation == 0 || document.picture.method.lasts();
        document.is_unedited_picture()
            && is_visible
            && !document.picture.image.is_text()
            && document.picture.on_light_theme != document.theme(preferences).is_light()
    }

    fn start_grid_change(&mut self, change: GridChange, mut builder: Builder, group: UndoGroup) -> Dispatch {
        let plan = change.plan(&self.status, builder.document.size);
        if let GridChange::Size(size) = change {
            builder.document.size = size;
        }
        match plan {
            GridPlan::Nothing => {}
            GridPlan::Extent => {
                let size = builder.document.size;
                let dispatch =
                    self.try_write(Request::Grid(change), |history| history.document_mut().choose_size(size));
                if let Dispatch::Done = dispatch {
                    self.events
                        .push(SessionEvent::info("The cells stay as they are. New soup uses this size"));
                }
                return dispatch;
            }
            GridPlan::Move(grid) => {
                self.runner.stop();
                let work = move |progress: &Progress| builder.move_to_grid(grid, progress);
                self.start_loading("Changing the grid", group, work).settings = Some(Request::Grid(change));
            }
        }
        Dispatch::Done
    }

    fn start_keeping_choices(&mut self, builder: Builder, group: UndoGroup) {
        let status = &self.status;
        // The way back may have been cancelled, and another scene may be on its way.
        if status.generation == status.first_generation
            && status.has_later_choices()
            && self.loading.is_none()
        {
            self.start_loading("Going back", group, move |progress| builder.apply_last_choices(progress))
                .settings = Some(Request::KeepChoices);
        }
    }

    fn start_rule_change(&mut self, rule: Rule, builder: Builder, group: UndoGroup) -> Dispatch {
        if rule == self.status.rule {
            return Dispatch::Done;
        }
        // Other states need another engine, which may take long to build.
        if !rule.has_same_storage(&self.status.rule) {
            self.runner.stop();
            self.start_loading("Changing the rule", group, move |progress| {
                builder.change_rule(rule, progress)
            });
            return Dispatch::Done;
        }
        match self.runner.try_write(|history| history.set_rule(rule.clone(), group)) {
            Some(Ok(())) => self.warn_of_unstable_mosaic(&rule, Edges::from_topology(self.status.topology)),
            Some(Err(error)) => self.events.push(SessionEvent::error(error)),
            None => return Dispatch::Retry(Request::Rule(rule)),
        }
        Dispatch::Done
    }

    /// Says so when a new rule or boundary is about to ruin a picture that should last, such as a mosaic.
    pub(super) fn warn_of_unstable_mosaic(&mut self, rule: &Rule, edges: Edges) {
        let document = &self.history_document;
        let has_changed = (rule, edges) != (&self.status.rule, Edges::from_topology(self.status.topology));
        if has_changed && document.is_unedited_picture() {
            self.events.extend(document.picture.method.warning(rule, edges).map(SessionEvent::warning));
        }
    }

    fn start_editing(&mut self) {
        let edits = self.queue.pop_edits();
        let sends_gliders = edits.iter().any(|edit| matches!(edit, EditTask::SendGliders { .. }));
        let runner = self.runner.clone();
        runner.stop();
        let job = Job::spawn_without_yielding(move |progress| {
            runner.write(|history| edits.into_iter().map(|edit| edit.run(history, progress)).collect())
        });
        let activity = Activity::new("Editing", job.progress());
        self.editing = Some(Editing { job, activity, sends_gliders, started: Instant::now() });
    }

    fn poll_editing(&mut self) {
        let Some(editing) = &mut self.editing else { return };
        let Some(results) = editing.job.poll_until(editing.started + MAX_JOB_WAIT) else { return };
        let is_cancelled = editing.activity.progress.is_cancelled();
        let sent_gliders = editing.sends_gliders && !is_cancelled;
        self.editing = None;
        for result in results {
            match result {
                Ok(event) => self.events.extend(event),
                Err(_) if is_cancelled => {}
                Err(error) => self.events.push(SessionEvent::error(error)),
            }
        }
        // Five cells that stand still would be hard to find.
        if sent_gliders {
            self.play();
        }
    }

    /// Makes the edits that have been asked for, without waiting for anything else. The window is closing.
    pub fn finish_edits(&mut self) {
        if let Some(mut editing) = self.editing.take() {
            editing.job.wait();
        }
        self.runner.stop();
        self.runner.cancel_seek();
        self.runner.write(|history| {
            while let Some(Queued { request, .. }) = self.queue.pop_front() {
                match request {
                    Request::Select(rect) => history.document_mut().selection = rect,
                    Request::Edit(edit) => {
                        let outcome = edit.run(history, &Progress::default());
                        if let Err(error) = outcome {
                            log::error!("one of the last edits could not be made: {error}");
                        }
                    }
                    _ => {}
                }
            }
        });
    }
}
