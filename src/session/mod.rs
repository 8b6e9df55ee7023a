//! One open document: its cells as they run, their history, and all that loads, edits and saves them.
//!
//! Nothing here knows Bevy or egui. Whoever shows a session calls [`Session::tick`] at a fixed rate and
//! [`Session::update`] once a frame, and passes on what [`Session::take_events`] gives.

mod autosave;
mod clock;
mod dispatch;
mod document;
mod editing;
mod event;
mod feeding;
mod install;
mod launch;
mod loaded_scene;
mod loading;
mod long_step;
mod overlay;
mod picture;
mod playback;
mod preferences;
mod request;
mod rules;
mod runner;
mod script;
mod speed;
mod status;
mod storage;
#[cfg(test)]
pub mod tests;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use autosave::{Autosaver, SaveState, SceneWriter};
pub use clock::Clock;
#[cfg(test)]
pub use clock::ManualClock;
use dispatch::Editing;
pub use document::{Document, SoupChange, unchanged_soup};
use document::{History, LookChange, Origin};
pub use editing::{EditTask, Ink, SelectionEdit};
pub use event::{Activity, AnyError, LoadInfo, PatternOffer, SessionEvent, Severity};
use feeding::Feeding;
use install::Loading;
pub use launch::{Launch, Launched};
pub use loaded_scene::LoadedScene;
pub use picture::{PictureChange, SourceImage, thumbnail};
pub use playback::{MAX_BACKLOG, Playback};
pub use preferences::{INTERFACE_SCALES, Preferences};
use rand::SeedableRng;
use rand::rngs::SmallRng;
pub use request::{GridChange, SceneSource};
use request::{Request, RequestQueue};
pub use runner::{Moment, Runner};
use script::ScriptPlayer;
pub use speed::{Speed, TICKS_PER_SECOND, format_rate};
pub use status::Status;
pub use storage::EarlierScene;
#[cfg(not(target_family = "wasm"))]
pub use storage::StorageError;

use crate::formats::{RuleFinder, SavedCamera, SceneView};
use crate::life::{
    Limits, Metadata, Rect, RevisionId, Rule, RulePreset, Size, Timeline, Topology, UndoGroup,
};
use crate::paint::{CellShape, Theme};
use crate::seed::{Density, Footage, SceneOptions, Soup};

/// A frame waits this long for a new job, so that a quick one, such as a stroke's, shows at once.
const MAX_JOB_WAIT: Duration = Duration::from_millis(8);

pub struct Session {
    /// Where the scene is being looked at, which is saved with it.
    pub camera: Option<SavedCamera>,
    runner: Arc<Runner>,
    limits: Limits,
    clock: Clock,
    rng: SmallRng,
    playback: Playback,
    player: ScriptPlayer,
    /// Where `.rule` files are sought, and where those that the user opens are kept.
    rules: RuleFinder,
    own_rule_folder: Option<PathBuf>,
    feeding: Option<Feeding>,
    /// The camera that takes pictures, while it is on.
    webcam: Option<Footage>,

    // Copies of what the history holds, as the frame last saw it.
    status: Status,
    timeline: Timeline,
    history_document: Document,
    /// Grows whenever the cells or the document change.
    change_count: u64,
    /// The document with the settings that are still on their way to it.
    document: Document,

    queue: RequestQueue,
    loading: Option<Loading>,
    editing: Option<Editing>,
    undo_group: UndoGroup,
    last_undo_group: u64,
    /// The tips of the timelines that are among the earlier scenes already.
    kept_timelines: HashSet<RevisionId>,
    /// What came with a scene that the frame has yet to see.
    load_info: Option<LoadInfo>,
    events: Vec<SessionEvent>,
}

impl Session {
    /// `seed` decides all that is left to chance.
    fn new(history: History, clock: Clock, seed: u64) -> Self {
        Self {
            camera: None,
            limits: history.universe().limits(),
            clock,
            rng: SmallRng::seed_from_u64(seed),
            playback: Playback::default(),
            player: ScriptPlayer::of(history.document()),
            rules: RuleFinder::default(),
            own_rule_folder: None,
            feeding: None,
            webcam: None,
            status: Status::from_history(&history),
            timeline: Timeline::default(),
            history_document: history.document().clone(),
            change_count: 0,
            document: history.document().clone(),
            queue: RequestQueue::default(),
            loading: None,
            editing: None,
            undo_group: None,
            last_undo_group: 0,
            kept_timelines: HashSet::new(),
            load_info: None,
            events: Vec::new(),
            runner: Arc::new(Runner::new(history)),
        }
    }

    pub fn runner(&self) -> &Arc<Runner> {
        &self.runner
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The time by the session's clock.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// The document to show. A setting that has been asked for is in it at once, and gone again if that fails.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Grows whenever the cells or the document change.
    pub fn change_count(&self) -> u64 {
        self.change_count
    }

    pub fn speed(&self, preferences: &Preferences) -> Speed {
        self.script_speed().unwrap_or(self.document.speed(preferences))
    }

    pub fn rules(&self) -> &RuleFinder {
        &self.rules
    }

    /// The grid's size. On the plane it is the extent of a soup or a picture, and the size of the next grid.
    pub fn grid_size(&self) -> Size {
        self.document.size_on(self.status.topology)
    }

    /// The options that seeding from the document's picture would use.
    pub fn picture_options(&self, preferences: &Preferences) -> SceneOptions {
        let mut document = self.document.clone();
        document.follow_theme(preferences);
        document.picture_options(&self.status.rule, self.status.topology)
    }

    /// How the scene is shown now, as a file or a link keeps that.
    pub fn scene_view(&self, preferences: &Preferences) -> SceneView {
        SceneView {
            camera: self.camera,
            theme: Some(self.document.theme(preferences).name.to_owned()),
            speed: self.script_speed().is_none().then(|| self.speed(preferences).per_second()),
            paused: Some(!self.playback.playing),
            edited: self.status.holds_work,
            ..SceneView::default()
        }
    }

    /// Whether any request is still on its way.
    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty() || self.loading.is_some() || self.editing.is_some()
    }

    /// The work under way that someone may be waiting for.
    pub fn activities(&self) -> impl Iterator<Item = &Arc<Activity>> {
        let loading = self.loading.as_ref().map(|loading| &loading.activity);
        let editing = self.editing.as_ref().map(|editing| &editing.activity);
        let seeking = self.playback.seek.as_ref().map(|seek| &seek.activity);
        [loading, editing, seeking, self.playback.long_step.activity.as_ref()].into_iter().flatten()
    }

    /// A fresh seed for a soup, a spray or gliders.
    pub fn random_seed(&mut self) -> u64 {
        Soup::seed_from(&mut self.rng)
    }

    /// A group that no change has had yet.
    pub fn new_undo_group(&mut self) -> UndoGroup {
        self.last_undo_group += 1;
        Some(self.last_undo_group)
    }

    /// The click, drag or key that requests come from just now. All of one group are one step to undo.
    pub fn undo_group(&self) -> UndoGroup {
        self.undo_group
    }

    pub fn set_undo_group(&mut self, group: UndoGroup) {
        self.undo_group = group;
    }

    /// Replaces the scene with another.
    pub fn load(&mut self, source: SceneSource) {
        self.request(Request::Load(source));
    }

    pub fn new_soup(&mut self) {
        let seed = self.random_seed();
        self.load(SceneSource::Soup { seed });
    }

    /// Pauses, and replaces the scene with an empty one.
    pub fn clear(&mut self) {
        self.cancel_loading();
        self.pause();
        self.request(Request::Clear);
    }

    /// Changes the soup's settings, and makes the soup again if it is unedited.
    pub fn change_soup(&mut self, change: SoupChange) {
        self.request(Request::Soup(change));
    }

    /// Changes the picture's settings, and makes the cells again if they are that picture, unedited.
    pub fn change_picture(&mut self, change: PictureChange) {
        self.request(Request::Picture(change));
    }

    /// Keeps the cells, on another grid.
    pub fn change_grid(&mut self, change: GridChange) {
        self.request(Request::Grid(change));
    }

    /// Keeps the cells, under another rule and perhaps on another grid.
    pub fn set_rule(&mut self, rule: Rule, grid: Option<Topology>) {
        let grid = grid.map(|grid| Request::Grid(GridChange::Topology(grid)));
        self.request_as_one_step([Request::Rule(rule)].into_iter().chain(grid));
    }

    /// Changes to a rule of the gallery, and to the soup that suits it.
    pub fn set_preset(&mut self, preset: &RulePreset) {
        let patch = preset.patch.map(|side| Size::clamped(side, side));
        let soup = SoupChange::Preset { density: Density::from_preset(preset), patch };
        self.request_as_one_step([Request::Rule(preset.rule.clone()), Request::Soup(soup)]);
    }

    /// Changes to a rule whose soups neither die nor explode: one near the present rule, or else any, with a new soup.
    pub fn find_lively_rule(&mut self, is_near: bool) {
        let seed = self.random_seed();
        self.request(Request::FindRule { is_near, seed });
    }

    /// Gives the scene another name, author and comments.
    pub fn describe(&mut self, metadata: Metadata) {
        self.request(Request::Describe(Arc::new(metadata)));
    }

    pub fn select(&mut self, rect: Option<Rect>) {
        self.request(Request::Select(rect));
    }

    pub fn edit(&mut self, edit: EditTask) {
        self.request(Request::Edit(edit));
    }

    /// Takes note that a scene has been saved as a file, if it is still the present one.
    pub fn note_saved(&mut self, scene: RevisionId, path: PathBuf) {
        self.request(Request::NoteSaved { scene, path });
    }

    /// Makes a theme the user's own, in place of any that came with the scene.
    pub fn choose_theme(&mut self, theme: Theme, preferences: &mut Preferences) {
        preferences.theme = theme;
        if self.document.look.theme.is_some() {
            self.request(Request::Look(LookChange::DropTheme));
        }
        self.request(Request::FollowTheme);
    }

    pub fn choose_cell_shape(&mut self, shape: CellShape, preferences: &mut Preferences) {
        preferences.theme.shape = shape;
        if self.document.look.theme.is_some() {
            self.request(Request::Look(LookChange::CellShape(shape)));
        }
    }

    /// Makes a speed the user's own, in place of any that came with the scene.
    pub fn choose_speed(&mut self, speed: Speed, preferences: &mut Preferences) {
        preferences.speed = speed;
        self.player.sets_speed = false;
        if self.document.look.speed.is_some() {
            self.request(Request::Look(LookChange::DropSpeed));
        }
    }

    fn request(&mut self, request: Request) {
        // Other cells begin where the universe is now, not where a long move in time would take it.
        if matches!(
            request,
            Request::Load(_) | Request::Clear | Request::Grid(_) | Request::Rule(_) | Request::Soup(_)
        ) {
            self.runner.cancel_seek();
        }
        // An edit is meant for the cells on the screen, and not for those of a generation far away.
        if matches!(request, Request::Edit(_)) {
            self.runner.cancel_seek_to_generation();
        }
        request.apply_to(&mut self.document);
        let is_scene_loading = self.loading.as_ref().is_some_and(|loading| loading.allows_edits);
        self.queue.push(request, self.undo_group, is_scene_loading);
    }

    fn request_as_one_step(&mut self, requests: impl IntoIterator<Item = Request>) {
        let outer_group = self.undo_group;
        self.undo_group = outer_group.or_else(|| self.new_undo_group());
        for request in requests {
            self.request(request);
        }
        self.undo_group = outer_group;
    }

    /// Drops the cells that are being built and the scenes that have been asked for. Says whether there were any.
    fn cancel_loading(&mut self) -> bool {
        let was_loading = self.loading.take().is_some();
        let had_loads = self.queue.drop_new_scenes();
        was_loading || had_loads
    }

    /// Gets on with what has been asked for, and takes note of all that has changed. It never waits long.
    pub fn update(&mut self, preferences: &Preferences) {
        self.follow_seek();
        self.follow_long_step();
        self.dispatch(preferences);
        self.update_feeding();
        self.document = self.history_document.clone();
        let being_made = self.loading.as_ref().and_then(|loading| loading.settings.as_ref());
        for request in being_made.into_iter().chain(self.queue.requests()) {
            request.apply_to(&mut self.document);
        }
        self.measure_speed(self.speed(preferences));
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<SessionEvent> {
        std::mem::take(&mut self.events)
    }

    /// Whether [`Session::take_events`] has anything to give.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Copies what has changed in the history, unless that would hold up the frame. Says whether the copies are
    /// up to date.
    fn observe(&mut self) -> bool {
        if !self.runner.has_changed() {
            return true;
        }
        let copies = self.runner.try_read_changes(|history| {
            let status = Status::from_history(history);
            let timeline = history.timeline(status.population);
            (status, timeline, history.document().clone())
        });
        let Some((mut status, timeline, document)) = copies else { return false };
        if !Arc::ptr_eq(&document.metadata, &self.history_document.metadata) {
            self.player.script = ScriptPlayer::of(&document).script;
        }
        // Each frame of a moving picture gives the scene a new start, which makes it no other scene.
        if document.identity == self.history_document.identity {
            status.scene = self.status.scene;
        }
        let before = std::mem::replace(&mut self.status, status.clone());
        self.timeline = timeline;
        let was_blank = matches!(self.history_document.origin, Origin::Blank);
        self.history_document = document;
        self.change_count += 1;

        let size = status.topology.map(Topology::size);
        let is_resized = size.is_some() && size != before.topology.map(Topology::size);
        if status.scene != before.scene || self.load_info.is_some() {
            let mut info = self.load_info.take().unwrap_or_default();
            let has_cells_on_plane = size.is_none() && status.population > 0;
            // The view of a blank scene is close, for drawing.
            info.needs_fit |= is_resized || has_cells_on_plane || was_blank;
            info.is_empty = status.population == 0
                && status.generation == 0
                && matches!(self.history_document.origin, Origin::Blank | Origin::Pattern);
            self.player.begin(!info.has_speed);
            self.events.push(SessionEvent::SceneLoaded(info));
        } else {
            if is_resized {
                self.events.push(SessionEvent::GridResized);
            }
            self.report_going_back_past_choices(&before);
        }
        true
    }
}
