//! A session with a data folder of its own, on a clock that the tests turn.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::disk::WriteState;
use crate::life::reference::live_cells;
use crate::life::{DEFAULT_HISTORY_BYTES, Limits, Size};
use crate::seed::{SceneOptions, Source};
use crate::session::storage::DataFolder;
use crate::session::*;

/// Calls `step` until it says that all is done. The limit only keeps a fault from hanging the tests.
pub fn until_done(mut step: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(300);
    while !step() {
        assert!(Instant::now() < limit, "the work never ended");
        std::thread::yield_now();
    }
}

/// The options for a soup of 60 x 40 cells.
pub fn small_soup() -> SceneOptions {
    SceneOptions { size: Some(Size::clamped(60, 40)), seed: Some(1), ..SceneOptions::default() }
}

/// A paused soup. As on the command line, the last scene comes back if the options ask for nothing.
pub fn launch_of(options: SceneOptions, memory: u64) -> Launch {
    let limits = Limits { memory, ..Limits::default() };
    let seeded = SceneOptions { seed: options.seed.or(Some(2)), ..options.clone() };
    Launch {
        scene: LoadedScene::new(Source::Soup, None, &seeded, limits, &Default::default()).unwrap(),
        restore: options == SceneOptions::default(),
        options,
        rule_folders: Vec::new(),
        fill_canvas: false,
        speed: None,
        theme: None,
        cell_shape: None,
        glow: None,
        picture_colours: false,
        paused: true,
        history_bytes: DEFAULT_HISTORY_BYTES,
    }
}

pub const TEST_MEMORY: u64 = 64 << 20;

pub struct Fixture {
    pub session: Session,
    pub preferences: Preferences,
    pub autosaver: Autosaver,
    pub clock: ManualClock,
    pub notices: Vec<String>,
    pub folder: PathBuf,
    /// What a browser would say of the files that were written.
    pub writes: fn() -> WriteState,
    /// The folder, if it goes with the fixture.
    owned_folder: Option<TempDir>,
}

impl Fixture {
    /// A small soup in a fresh data folder.
    pub fn new() -> Self {
        Self::owning(tempfile::tempdir().unwrap(), launch_of(small_soup(), TEST_MEMORY))
    }

    /// An empty grid of 60 x 40 cells.
    pub fn blank() -> Self {
        let mut fixture = Self::new();
        fixture.act(Session::clear);
        fixture
    }

    pub fn launch(folder: &Path, launch: Launch) -> Self {
        Self::launch_in(DataFolder::open(folder.to_owned()), launch)
    }

    pub(in crate::session) fn launch_in(data_folder: DataFolder, launch: Launch) -> Self {
        let folder = data_folder.path().to_owned();
        let clock = ManualClock::default();
        let Launched { session, preferences, autosaver, .. } =
            launch.start_in(Some(data_folder), clock.clock(), 1);
        let mut fixture = Self {
            session,
            preferences,
            autosaver,
            clock,
            notices: Vec::new(),
            folder,
            writes: || WriteState::Done,
            owned_folder: None,
        };
        fixture.settle();
        fixture
    }

    /// Starts without arguments.
    pub fn restore(folder: &Path) -> Self {
        Self::launch(folder, launch_of(SceneOptions::default(), TEST_MEMORY))
    }

    fn owning(folder: TempDir, launch: Launch) -> Self {
        let mut fixture = Self::launch(folder.path(), launch);
        fixture.owned_folder = Some(folder);
        fixture
    }

    /// Quits, and gives the data folder.
    pub fn quit(mut self) -> TempDir {
        self.owned_folder.take().unwrap()
    }

    /// Quits, and starts again without arguments.
    pub fn restart(self) -> Self {
        Self::owning(self.quit(), launch_of(SceneOptions::default(), TEST_MEMORY))
    }

    /// What the next start would bring if the process were killed now.
    pub fn after_kill(&self) -> Self {
        let copy = tempfile::tempdir().unwrap();
        copy_folder(&self.folder, copy.path());
        Self::owning(copy, launch_of(SceneOptions::default(), TEST_MEMORY))
    }

    /// One frame, in which no time passes.
    pub fn update(&mut self) {
        self.session.update(&self.preferences);
        self.autosaver.update_with(&mut self.session, &self.preferences, (self.writes)());
        for event in self.session.take_events() {
            if let SessionEvent::Notice(_, text) = event {
                self.notices.push(text);
            }
        }
    }

    /// Runs frames until no work is left.
    pub fn settle(&mut self) -> &mut Self {
        until_done(|| {
            self.update();
            !self.session.run_queued() && !self.session.is_busy() && !self.autosaver.is_saving()
        });
        self
    }

    pub fn act(&mut self, action: impl FnOnce(&mut Session)) -> &mut Self {
        action(&mut self.session);
        self.settle()
    }

    /// Lets time pass while the cells stand still.
    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.clock.advance(Duration::from_secs_f64(seconds));
        self.settle()
    }

    pub fn load(&mut self, source: SceneSource) -> &mut Self {
        self.act(|session| session.load(source))
    }

    pub fn go_to(&mut self, generation: u128) -> &mut Self {
        self.act(|session| session.go_to(generation))
    }

    pub fn undo(&mut self) -> &mut Self {
        self.act(Session::undo)
    }

    pub fn draw(&mut self, cells: &[(i64, i64)]) -> &mut Self {
        self.act(|session| session.edit(drawing(cells)))
    }

    pub fn edit_selection(&mut self, edit: SelectionEdit) -> &mut Self {
        self.act(|session| session.edit(EditTask::Selection(edit)))
    }

    pub fn open_earlier(&mut self, index: usize) -> &mut Self {
        let path = self.autosaver.earlier_scenes().remove(index).path;
        self.load(SceneSource::EarlierScene { path, data_folder: self.folder.clone() })
    }

    pub fn forget_earlier(&mut self) {
        self.autosaver.forget(&self.autosaver.earlier_scenes(), &mut self.session);
    }

    pub fn cells(&self) -> Vec<(i64, i64)> {
        self.session.runner().read(live_cells)
    }

    pub fn generation(&self) -> u128 {
        self.session.status().generation
    }

    pub fn document(&self) -> &Document {
        self.session.document()
    }

    pub fn has_notice(&self, part: &str) -> bool {
        self.notices.iter().any(|notice| notice.contains(part))
    }

    /// The files in a part of the data folder.
    pub fn files_in(&self, name: &str) -> Vec<PathBuf> {
        crate::disk::entries(&self.folder.join(name))
    }
}

pub fn drawing(cells: &[(i64, i64)]) -> EditTask {
    EditTask::Draw { cells: cells.to_vec(), ink: Ink::State(1), group: None }
}

fn copy_folder(from: &Path, to: &Path) {
    for path in crate::disk::entries(from) {
        let target = to.join(path.file_name().unwrap());
        if path.is_dir() {
            std::fs::create_dir(&target).unwrap();
            copy_folder(&path, &target);
        } else {
            std::fs::copy(&path, &target).unwrap();
        }
    }
}
