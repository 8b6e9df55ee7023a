//! Puts new cells or a new grid in place. Each is made by a job, so a failure leaves the universe as it was.

use std::collections::VecDeque;
use std::error::Error;
use std::mem::discriminant;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::camera::Viewer;
use super::command::{Change, Command};
use super::grid::Grid;
use super::notices::{Notices, Tone};
use super::opened::{Opened, Origin};
use super::picture::{Chosen, PictureSeed};
use super::playback::Playback;
use super::{Stage, clipboard};
use crate::job::{Job, Progress};
use crate::life::{CellSet, Edges, Halt, Pattern, Resources, Rule, Size, Topology};
use crate::seed::{
    Density, Exhibit, Options, Sample, Scene, SceneError, Soup, Source, Symmetry, dropped_states,
};

/// A frame waits this long for a new job, so that quick ones show at once.
const PATIENCE: Duration = Duration::from_millis(4);
/// A photograph is gone in three generations, so it is shown for this long first.
const PICTURE_LINGER: Duration = Duration::from_millis(1200);
/// The size of a cell in the first soup, in points.
const FIRST_CELL: f64 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (obey.in_set(Stage::Commands), (start, finish).chain().in_set(Stage::Jobs)));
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
    /// The scene began as this soup.
    sown: bool,
}

/// Parts the first universe from the rest of its scene, which [`finish`] takes up in the first frame.
pub(super) fn launch(opened: Opened, options: &Options, fill_canvas: bool) -> (Grid, Recipe, Loader) {
    let Opened { scene: Scene { universe, credits, seed, warnings, .. }, name, origin, tint } = opened;
    let size = universe.topology().map(Topology::size).or(options.size).unwrap_or(Soup::DEFAULT_SIZE);
    let Options { density, patch, symmetry, .. } = *options;
    let recipe = Recipe {
        seed: seed.or(options.seed).unwrap_or_else(Soup::random_seed),
        density,
        patch,
        symmetry,
        size,
        sown: false,
    };
    let queue = fill_canvas.then_some(Request::FirstSoup).into_iter().collect();
    (
        Grid::new(universe, name, credits, tint),
        recipe,
        Loader { queue, running: None, arrived: Some((origin, warnings)) },
    )
}

/// Each is worked out against the universe as it is when its turn comes.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    FirstSoup,
    Soup,
    Picture,
    Sample(&'static Sample),
    Text(String),
    Open(PathBuf),
    Paste,
    Exhibit(&'static Exhibit),
    Edges(Edges),
    Size(Size),
    Grid(Topology),
    Rule(Rule),
    Restart,
    Clear,
}

/// Makes one scene at a time.
#[derive(Resource)]
pub struct Loader {
    queue: VecDeque<Request>,
    running: Option<Running>,
    /// What came with the cells that were just put in place.
    arrived: Option<(Origin, Vec<String>)>,
}

type Failure = Box<dyn Error + Send + Sync>;

pub struct Running {
    pub label: &'static str,
    pub began: Instant,
    pub job: Job<Result<Opened, Failure>>,
}

impl Loader {
    /// Of several requests of one kind in a row, as from a slider, only the last counts.
    pub fn request(&mut self, request: Request) {
        self.queue.pop_back_if(|last| discriminant(last) == discriminant(&request));
        self.queue.push_back(request);
    }

    pub fn running(&self) -> Option<&Running> {
        self.running.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.queue.is_empty() || self.arrived.is_some()
    }
}

fn obey(
    (mut commands, mut changes): (MessageReader<Command>, MessageReader<Change>),
    (mut recipe, mut loader): (ResMut<Recipe>, ResMut<Loader>),
    viewer: Res<Viewer>,
) {
    for command in commands.read() {
        match command {
            Command::NewSoup => {
                recipe.seed = Soup::random_seed();
                loader.request(Request::Soup);
            }
            Command::Paste => loader.request(Request::Paste),
            Command::Restart => loader.request(Request::Restart),
            Command::FillView => loader.request(Request::Size(viewer.cells_in_view())),
            Command::Cancel => (loader.running, loader.queue) = default(),
            Command::Clear => {
                (loader.running, loader.queue) = default();
                loader.request(Request::Clear);
            }
            _ => {}
        }
    }
    for change in changes.read() {
        match *change {
            Change::Density(density) => recipe.density = density,
            Change::Seed(seed) => recipe.seed = seed,
            Change::Patch(patch) => recipe.patch = patch,
            Change::Symmetry(symmetry) => recipe.symmetry = symmetry,
            Change::Rule(spec) => loader.request(Request::Rule(spec.rule)),
            Change::NamedRule(named) => {
                (recipe.density, recipe.patch) =
                    (Density::of_rule(named), named.patch.map(|side| Size::nearest(side, side)));
                loader.request(Request::Rule(named.rule));
            }
            _ => {}
        }
        let request = match change {
            Change::Density(_) | Change::Seed(_) | Change::Patch(_) | Change::Symmetry(_) => {
                Some(Request::Soup)
            }
            Change::Rule(spec) => spec.topology.map(Request::Grid),
            Change::NamedRule(_) => recipe.sown.then_some(Request::Soup),
            Change::Exhibit(exhibit) => Some(Request::Exhibit(exhibit)),
            Change::Edges(edges) => Some(Request::Edges(*edges)),
            Change::Size(size) => Some(Request::Size(*size)),
            Change::Sample(sample) => Some(Request::Sample(sample)),
            Change::Text(words) => Some(Request::Text(words.clone())),
            Change::Open(path) => Some(Request::Open(path.clone())),
            _ => None,
        };
        request.into_iter().for_each(|request| loader.request(request));
    }
}

fn spawn(
    work: impl FnOnce(&Progress) -> Result<Opened, SceneError> + Send + 'static,
) -> Job<Result<Opened, Failure>> {
    Job::spawn(|progress| Ok(work(progress)?))
}

/// The same scene under another rule.
fn under(
    rule: Rule,
    mut pattern: Pattern,
    resources: Resources,
    progress: &Progress,
) -> Result<Opened, SceneError> {
    let dropped = pattern.set_rule(rule, resources).map_err(Halt::from)?;
    let mut opened = Opened::placed(pattern, Origin::Same, resources, progress)?;
    opened.scene.warnings.extend(dropped_states(dropped));
    Ok(opened)
}

fn start(
    mut loader: ResMut<Loader>,
    mut grid: ResMut<Grid>,
    mut recipe: ResMut<Recipe>,
    picture: Res<PictureSeed>,
    (viewer, mut notices): (Res<Viewer>, ResMut<Notices>),
) {
    let waits_for_canvas = |request: &Request| *request == Request::FirstSoup && !viewer.has_canvas();
    if loader.running.is_some() || loader.queue.front().is_none_or(waits_for_canvas) {
        return;
    }
    let Some(request) = loader.queue.pop_front() else { return };
    let (resources, now, edges) = (grid.resources, grid.status.topology, Edges::of(grid.status.topology));
    match request {
        Request::FirstSoup => recipe.size = viewer.cells_that_fit(FIRST_CELL),
        Request::Size(size)
            if now.is_none_or(|grid| grid.endless().contains(&true) && grid.has_size(size)) =>
        {
            return recipe.size = size;
        }
        _ => {}
    }
    let for_new = picture.options_for_new(false, &grid.status, &recipe);

    let (rule, shared) = (grid.status.rule, grid.shared().clone());
    let regrid = |topology: Option<Topology>, centred: bool| {
        let shared = shared.clone();
        shared.stop();
        let work = move |progress: &Progress| {
            let pattern = Pattern { topology, ..shared.read(|universe| universe.snapshot(default())) };
            if !centred {
                return Opened::placed(pattern, Origin::Same, resources, progress);
            }
            let options =
                Options { edges: Some(Edges::of(topology)), size: topology.map(Topology::size), ..default() };
            Ok(Opened::untitled(Scene::centred(pattern, &options, resources, progress)?, Origin::Same))
        };
        ("Changing the grid", spawn(work))
    };
    let (label, job) = match request {
        Request::FirstSoup | Request::Soup => {
            let size = edges.around(recipe.size).map_or(recipe.size, Topology::size);
            let patch = recipe.patch.map(|patch| {
                Size::nearest(patch.width().min(size.width()), patch.height().min(size.height()))
            });
            let options = Options {
                size: Some(size),
                density: recipe.density,
                symmetry: recipe.symmetry,
                grid: now,
                patch,
                ..for_new
            };
            ("Sowing", spawn(move |progress| Opened::new(Source::Soup, None, &options, resources, progress)))
        }
        Request::Edges(edges) => {
            match grid
                .status
                .extent
                .filter(|&cells| Topology::finite(now).is_none() && !recipe.size.centred().holds(cells))
            {
                // Cells from the plane go to the middle of a grid that is large enough.
                Some(cells) if edges != Edges::Infinite => {
                    let side =
                        |cells: u128, least: u32| u32::try_from(cells + 2).unwrap_or(u32::MAX).max(least);
                    let size = Size::nearest(
                        side(cells.width(), recipe.size.width()),
                        side(cells.height(), recipe.size.height()),
                    );
                    regrid(edges.around(size), true)
                }
                _ => regrid(edges.around(recipe.size), false),
            }
        }
        Request::Size(size) => regrid(edges.around(size), false),
        Request::Grid(topology) => regrid(Some(topology), false),
        // Other states need another engine, which may take long to build.
        Request::Rule(new) if new.states() != rule.states() => {
            shared.stop();
            let work = move |progress: &Progress| {
                under(new, shared.read(|universe| universe.snapshot(default())), resources, progress)
            };
            ("Changing the rule", spawn(work))
        }
        Request::Rule(rule) => {
            match shared.edit(|universe| universe.set_rule(rule)) {
                Some(Ok(_)) => grid.status.rule = rule,
                Some(Err(halt)) => notices.post(Tone::Error, halt),
                None => loader.queue.push_front(request),
            }
            return;
        }
        Request::Restart => {
            let Some(start) = shared.start() else { return };
            let work = move |progress: &Progress| {
                under(
                    rule,
                    Pattern { topology: now, ..start.with_cells(start.cells.copied()) },
                    resources,
                    progress,
                )
            };
            ("Going back", spawn(work))
        }
        Request::Clear => {
            let blank = Pattern { rule, topology: now, ..Pattern::of(CellSet::default()) };
            ("Clearing", spawn(move |progress| Opened::placed(blank, Origin::Blank, resources, progress)))
        }
        Request::Picture => {
            let (chosen, options) = (picture.chosen.clone(), picture.options(&grid.status, &recipe));
            ("Seeding", spawn(move |progress| Opened::picture(chosen, &options, resources, progress)))
        }
        Request::Sample(sample) => {
            let work = move |progress: &Progress| {
                Opened::picture(Chosen::sample(sample), &for_new, resources, progress)
            };
            ("Seeding", spawn(work))
        }
        Request::Text(words) => {
            let options = picture.options_for_new(true, &grid.status, &recipe);
            (
                "Seeding",
                spawn(move |progress| Opened::new(Source::Text(words), None, &options, resources, progress)),
            )
        }
        Request::Exhibit(exhibit) => {
            let work = move |progress: &Progress| {
                Opened::new(Source::exhibit(exhibit, resources), None, &default(), resources, progress)
            };
            ("Opening", spawn(work))
        }
        Request::Open(_) | Request::Paste => {
            let work = move |progress: &Progress| {
                let (source, file) = match request {
                    Request::Open(path) => (Source::file(&path, resources, progress)?, Some(path)),
                    _ => clipboard::paste(resources, progress)?,
                };
                // A pattern brings its own rule and grid.
                let options = if matches!(source, Source::Picture(_)) { for_new } else { default() };
                Ok(Opened::new(source, file.as_deref(), &options, resources, progress)?)
            };
            ("Opening", Job::spawn(work))
        }
    };
    loader.running = Some(Running { label, began: Instant::now(), job });
}

fn finish(
    (mut loader, mut grid, mut recipe): (ResMut<Loader>, ResMut<Grid>, ResMut<Recipe>),
    (mut playback, mut viewer): (ResMut<Playback>, ResMut<Viewer>),
    (mut picture, mut notices): (ResMut<PictureSeed>, ResMut<Notices>),
) {
    let before = grid.status.topology.map(Topology::size);
    if let Some(outcome) =
        loader.running.as_mut().and_then(|running| running.job.poll_until(running.began + PATIENCE))
    {
        loader.running = None;
        match outcome {
            Ok(Opened { scene, name, origin, tint }) => {
                match origin {
                    Origin::Same => grid.carry_on(scene.universe),
                    _ => grid.begin(scene.universe, name, scene.credits, tint),
                }
                loader.arrived = Some((origin, scene.warnings));
            }
            Err(error) => notices.post(Tone::Error, error),
        }
    }

    let Some((origin, warnings)) = loader.arrived.take() else { return };
    warnings.iter().for_each(|warning| notices.post(Tone::Warning, warning));
    let size = grid.status.topology.map(Topology::size);
    if !grid.status.topology.is_some_and(|grid| grid.has_size(recipe.size)) {
        recipe.size = size.unwrap_or(recipe.size);
    }
    let is_elsewhere =
        if size.is_some() { size != before } else { !matches!(origin, Origin::Same | Origin::Blank) };
    if is_elsewhere || matches!(origin, Origin::File) {
        viewer.fit_at_once();
    }
    recipe.sown = matches!(origin, Origin::Soup(_)) || recipe.sown && matches!(origin, Origin::Same);
    match origin {
        Origin::Soup(seed) => (recipe.seed, picture.on_grid) = (seed, false),
        Origin::File | Origin::Blank => picture.on_grid = false,
        Origin::Picture(chosen, crop) => {
            picture.arrive(chosen, crop);
            playback.linger(PICTURE_LINGER);
        }
        Origin::Same => {}
    }
}
