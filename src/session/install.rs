//! The job that builds other cells, and how those are put in place.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::document::{Document, History, holds_work, unchanged_soup, view_for_autosave};
use super::event::{Activity, AnyError, LoadInfo, SessionEvent};
use super::loaded_scene::{ReadyScene, SceneStart};
use super::loading::Built;
use super::picture::ImageKind;
use super::preferences::Preferences;
use super::request::{GridChange, Queued, Request};
use super::runner::{HistoryRequest, ReplacedScene, lock};
use super::{MAX_JOB_WAIT, Session};
use crate::formats::SceneView;
use crate::job::{Job, Progress};
use crate::life::{Edges, HistoryRecord, RevisionId, UndoGroup, Universe};

/// A photograph is gone in three generations, so it is shown for this long first.
const PICTURE_DELAY: Duration = Duration::from_millis(1200);

/// A job that builds other cells.
pub(super) struct Loading {
    job: Job<Result<Built, AnyError>>,
    /// What it has built, until that can be put in place.
    built: Option<Built>,
    pub activity: Arc<Activity>,
    /// The settings that the cells are being made with, if they are not the document's yet.
    pub settings: Option<Request>,
    /// The scene on the screen can still be edited, since nothing is built from its cells.
    pub allows_edits: bool,
    group: UndoGroup,
    started: Instant,
}

struct KeptScene {
    id: RevisionId,
    record: HistoryRecord<Document>,
    view: SceneView,
}

impl Session {
    pub(super) fn start_loading(
        &mut self,
        label: &'static str,
        group: UndoGroup,
        work: impl FnOnce(&Progress) -> Result<Built, AnyError> + Send + 'static,
    ) -> &mut Loading {
        let job = Job::spawn(work);
        self.loading.insert(Loading {
            activity: Activity::new(label, job.progress()),
            job,
            built: None,
            settings: None,
            allows_edits: false,
            group,
            started: Instant::now(),
        })
    }

    /// Makes an unedited soup or picture again, with other settings.
    pub(super) fn start_remaking(
        &mut self,
        label: &'static str,
        settings: Request,
        group: UndoGroup,
        work: impl FnOnce(&Progress) -> Result<Built, AnyError> + Send + 'static,
    ) {
        let loading = self.start_loading(label, group, work);
        loading.settings = Some(settings);
        loading.allows_edits = true;
    }

    pub(super) fn poll_loading(&mut self, preferences: &Preferences) {
        let Some(mut loading) = self.loading.take() else { return };
        if loading.activity.progress.is_cancelled() {
            return;
        }
        match loading.job.poll_until(loading.started + MAX_JOB_WAIT) {
            Some(Ok(built)) => loading.built = Some(built),
            Some(Err(error)) => return self.events.push(SessionEvent::error(error)),
            None => {}
        }
        let waits_for_edits =
            self.editing.is_some() || loading.allows_edits && self.queue.front_is_for_scene_on_screen();
        if loading.built.is_some() && !waits_for_edits {
            self.runner.stop();
            self.runner.cancel_seek();
            let runner = self.runner.clone();
            let installed = runner.try_write(|history| self.install(&mut loading, history, preferences));
            if installed.is_some() {
                return;
            }
        }
        self.loading = Some(loading);
    }

    fn install(&mut self, loading: &mut Loading, history: &mut History, preferences: &Preferences) {
        match loading.built.take() {
            Some(Built::Scene(scene)) => {
                let settings = loading.settings.take();
                match settings {
                    // Cells that were drawn on while they were being made again are no longer to be replaced.
                    Some(request) if history.document().edited => {
                        self.queue.push_front(Queued { request, group: loading.group });
                    }
                    Some(_) => self.install_scene(*scene, None, loading.group, history),
                    None => {
                        let kept = self.scene_to_keep(&scene, history, preferences);
                        self.install_scene(*scene, kept, loading.group, history);
                    }
                }
            }
            Some(Built::Cells { checkpoint, size, script_origin, warnings }) => {
                let universe = checkpoint.universe();
                let topology = universe.topology();
                self.warn_of_unstable_mosaic(universe.rule(), Edges::from_topology(topology));
                self.events.extend(warnings.into_iter().map(SessionEvent::warning));
                let is_restart = matches!(loading.settings, Some(Request::KeepChoices));
                let kept = (is_restart && history.has_edits_ahead())
                    .then(|| self.keep_scene(history, preferences))
                    .flatten();
                let replaced = history.replace_cells(*checkpoint, loading.group);
                if is_restart {
                    let edits = if kept.is_some() {
                        ". Your later edits are in Earlier scenes, and Undo brings them back"
                    } else {
                        ""
                    };
                    self.events.push(SessionEvent::info(format!(
                        "The same start, under the rule and boundary that you chose{edits}"
                    )));
                }
                if let Some(kept) = kept {
                    self.hand_to_autosave(kept, replaced);
                }
                let document = history.document_mut();
                document.size = size;
                if document.metadata.script_origin != script_origin {
                    Arc::make_mut(&mut document.metadata).script_origin = script_origin;
                }
                if let Some(Request::Grid(GridChange::Size(size))) = loading.settings {
                    document.choose_size(size);
                }
                if topology != self.status.topology {
                    document.selection = None;
                }
            }
            Some(Built::Pasted { pattern, warnings }) => {
                self.events.extend(warnings.into_iter().map(SessionEvent::warning));
                self.events.push(SessionEvent::Pasted(pattern));
            }
            Some(Built::SeveralPatterns(offer)) => self.events.push(SessionEvent::SeveralPatterns(offer)),
            Some(Built::Rule(found)) => self.take_found_rule(found, loading.group),
            None => {}
        }
    }

    /// The present scene's record and view, if it is to go among the earlier scenes when `next` replaces it.
    fn scene_to_keep(
        &self,
        next: &ReadyScene,
        history: &History,
        preferences: &Preferences,
    ) -> Option<KeptScene> {
        let document = history.document();
        let image = &document.picture.image;
        let next_document = next.start.document();
        // It may have come from the clipboard, and has perhaps been cropped.
        let is_last_use_of_picture = document.placement().is_some()
            && image.kind == ImageKind::User
            && !(next_document.placement().is_some()
                && Arc::ptr_eq(&image.picture, &next_document.picture.image.picture));
        // Whoever follows a link has not asked for their scene to go, but a soup is no loss.
        let is_displaced = next.link_generation.is_some() && unchanged_soup(history).is_none();
        let is_wanted = holds_work(history) || is_last_use_of_picture || is_displaced;
        if is_wanted { self.keep_scene(history, preferences) } else { None }
    }

    /// `None` if the present timeline is among the earlier scenes already.
    fn keep_scene(&self, history: &History, preferences: &Preferences) -> Option<KeptScene> {
        if self.kept_timelines.contains(&history.position().tip) {
            return None;
        }
        let mut record = history.record();
        record.drop_all_steps();
        Some(KeptScene {
            id: history.scene(),
            record,
            view: view_for_autosave(history, self.scene_view(preferences)),
        })
    }

    fn hand_to_autosave(&mut self, KeptScene { id, record, view }: KeptScene, universe: Universe) {
        self.kept_timelines.insert(record.present.position.tip);
        lock(&self.runner.replaced).push_back(ReplacedScene { id, universe, record, view });
    }

    fn install_scene(
        &mut self,
        scene: ReadyScene,
        kept: Option<KeptScene>,
        group: UndoGroup,
        history: &mut History,
    ) {
        let was_edited = history.document().edited;
        let universe = match scene.start {
            SceneStart::New(checkpoint, document) => history.begin_scene(checkpoint, document, group),
            SceneStart::Recorded(universe, record) => history.begin_recorded_scene(record, universe, group),
        };
        if scene.is_kept_already {
            self.kept_timelines.insert(history.position().tip);
        }
        if let Some(kept) = kept {
            self.hand_to_autosave(kept, universe);
            if was_edited {
                self.events.push(SessionEvent::info(
                    "Your edited scene is kept: Undo brings it back, and Earlier scenes has it",
                ));
            }
        }
        self.events.extend(scene.warnings.into_iter().map(SessionEvent::warning));
        self.set_up_scene(history, scene.info, &scene.view, scene.link_generation);
    }

    /// Sets playback and the view up for a scene that has just been put in place.
    pub(super) fn set_up_scene(
        &mut self,
        history: &History,
        info: LoadInfo,
        view: &SceneView,
        link_generation: Option<u128>,
    ) {
        let document = history.document();
        let generation = history.universe().generation();
        if document.placement().is_some() && generation == 0 && document.feed().is_none() {
            self.playback.delay = PICTURE_DELAY;
        }
        if let Some(paused) = view.paused {
            self.playback.playing = !paused;
            self.playback.backwards = false;
        }
        if let Some(target) = link_generation.filter(|&target| target > generation) {
            self.start_seek(HistoryRequest::Seek(target));
        }
        self.load_info = Some(info);
    }
}
