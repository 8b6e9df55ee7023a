//! Puts new cells or a new grid in place. Each is made by a job, so a failure leaves the universe as it was.

mod arrive;
mod make;

use std::collections::VecDeque;
use std::error::Error;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use web_time::Instant;

use super::Stage;
use super::action::{Action, ValueAction};
use super::camera::ViewCamera;
use super::opened::LoadInfo;
use super::runner::SceneInfo;
use super::simulation::Simulation;
use crate::job::Job;
use crate::life::{Checkpoint, Edges, Pattern, Rule, Size, Topology, UndoGroup};
use crate::seed::{Density, LibraryPattern, SamplePicture, Scene, SceneOptions, Soup, Symmetry};

pub(super) fn plugin(app: &mut App) {
    let jobs = (make::start, arrive::finish, arrive::follow).chain();
    app.add_systems(PostUpdate, (obey.in_set(Stage::Commands), jobs.in_set(Stage::Jobs)));
}

/// The soup that the panel shows.
#[derive(Resource)]
pub struct Recipe {
    pub seed: u64,
    pub density: Density,
    pub patch: Option<Size>,
    pub symmetry: Symmetry,
    /// The grid's size. On the plane it is the extent of a soup or a picture, and the size of the next grid.
    pub size: Size,
}

impl Recipe {
    pub(super) fn new(first: &Scene, options: &SceneOptions) -> Self {
        let SceneOptions { density, patch, symmetry, .. } = *options;
        let size =
            first.universe.topology().map(Topology::size).or(options.size).unwrap_or(Soup::DEFAULT_SIZE);
        Self {
            seed: first.seed.or(options.seed).unwrap_or_else(Soup::random_seed),
            density,
            patch,
            symmetry,
            size,
        }
    }
}

/// Each is worked out against the universe as it is when its turn comes.
#[derive(Clone, Debug)]
pub enum Request {
    FirstSoup,
    Soup,
    Picture,
    Sample(&'static SamplePicture),
    Text(String),
    Open {
        path: PathBuf,
        as_picture: bool,
    },
    /// This text, or else what is on the clipboard.
    Paste(Option<String>),
    Pattern(Arc<Pattern>),
    Exhibit(&'static LibraryPattern),
    Edges(Edges),
    Size(Size),
    Grid(Topology),
    Rule(Rule),
    Clear,
}

/// Makes one scene at a time.
#[derive(Resource)]
pub struct Loader {
    /// The click, drag or key that requests come from just now.
    pub gesture: UndoGroup,
    /// A pattern from the clipboard, for the editor to take up.
    pub pasted: Option<Arc<Pattern>>,
    /// A job can read the clipboard. In a page and on Wayland, the window has to hand over what is there.
    pub reads_clipboard: bool,
    queue: VecDeque<(Request, UndoGroup)>,
    running: Option<Running>,
    /// A scene that waits for its turn at the universe.
    ready: Option<(Parts, UndoGroup)>,
    /// What came with the cells that were just put in place.
    arrived: Option<LoadInfo>,
}

type Parts = Box<(Checkpoint, SceneInfo, LoadInfo)>;
pub type Failure = Box<dyn Error + Send + Sync>;

/// What a job makes.
enum Made {
    Scene(Parts),
    Pasted(Arc<Pattern>, Vec<String>),
}

pub struct Running {
    pub label: &'static str,
    pub began: Instant,
    job: Job<Result<Made, Failure>>,
    gesture: UndoGroup,
}

impl Running {
    pub fn fraction(&self) -> f32 {
        self.job.progress().fraction()
    }
}

impl Loader {
    pub(super) fn new(first: LoadInfo, next: Option<(Request, UndoGroup)>) -> Self {
        Self {
            gesture: None,
            pasted: None,
            reads_clipboard: !crate::IN_BROWSER,
            queue: next.into_iter().collect(),
            running: None,
            ready: None,
            arrived: Some(first),
        }
    }

    /// Of several requests of one kind in a row, as from a slider, only the last counts.
    pub fn request(&mut self, request: Request) {
        self.queue.pop_back_if(|(last, _)| discriminant(last) == discriminant(&request));
        self.queue.push_back((request, self.gesture));
    }

    /// Drops all that has been asked for, and says whether there was anything.
    pub fn abandon(&mut self) -> bool {
        self.running.take().is_some() | !std::mem::take(&mut self.queue).is_empty()
    }

    pub fn running(&self) -> Option<&Running> {
        self.running.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
            || !self.queue.is_empty()
            || self.ready.is_some()
            || self.arrived.is_some()
            || self.pasted.is_some()
    }
}

fn obey(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (mut recipe, mut loader): (ResMut<Recipe>, ResMut<Loader>),
    (grid, viewer): (Res<Simulation>, Res<ViewCamera>),
) {
    for command in commands.read() {
        match command {
            Action::NewSoup => {
                recipe.seed = Soup::random_seed();
                loader.request(Request::Soup);
            }
            Action::Paste if loader.reads_clipboard => loader.request(Request::Paste(None)),
            Action::FillView => loader.request(Request::Size(viewer.cells_in_view())),
            Action::Cancel => _ = loader.abandon(),
            Action::Clear => {
                loader.abandon();
                loader.request(Request::Clear);
            }
            _ => {}
        }
    }
    for change in changes.read() {
        match *change {
            ValueAction::Density(density) => recipe.density = density,
            ValueAction::Seed(seed) => recipe.seed = seed,
            ValueAction::Patch(patch) => recipe.patch = patch,
            ValueAction::Symmetry(symmetry) => recipe.symmetry = symmetry,
            ValueAction::Rule(spec) => loader.request(Request::Rule(spec.rule)),
            ValueAction::NamedRule(named) => {
                (recipe.density, recipe.patch) =
                    (Density::from_preset(named), named.patch.map(|side| Size::clamped(side, side)));
                loader.request(Request::Rule(named.rule));
            }
            _ => {}
        }
        let request = match change {
            ValueAction::Density(_)
            | ValueAction::Seed(_)
            | ValueAction::Patch(_)
            | ValueAction::Symmetry(_) => Some(Request::Soup),
            ValueAction::Rule(spec) => spec.topology.map(Request::Grid),
            ValueAction::NamedRule(_) => grid.title.soup.map(|_| Request::Soup),
            ValueAction::LibraryPattern(exhibit) => Some(Request::Exhibit(exhibit)),
            ValueAction::Edges(edges) => Some(Request::Edges(*edges)),
            ValueAction::Size(size) => Some(Request::Size(*size)),
            ValueAction::Sample(sample) => Some(Request::Sample(sample)),
            ValueAction::Text(words) => Some(Request::Text(words.clone())),
            ValueAction::Open(path) => Some(Request::Open { path: path.clone(), as_picture: false }),
            ValueAction::OpenPicture(path) => Some(Request::Open { path: path.clone(), as_picture: true }),
            ValueAction::Paste(text) => Some(Request::Paste(Some(text.clone()))),
            _ => None,
        };
        request.into_iter().for_each(|request| loader.request(request));
    }
}
