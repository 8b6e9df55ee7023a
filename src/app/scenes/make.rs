//! Starts the job for the next request.

use std::sync::Arc;

use bevy::prelude::*;
use web_time::Instant;

use super::{Failure, Loader, Made, Recipe, Request, Running};
use crate::app::camera::Viewer;
use crate::app::grid::Grid;
use crate::app::notices::{Notices, Tone};
use crate::app::opened::{Opened, Origin};
use crate::app::picture::{Chosen, PictureSeed};
use crate::job::{Job, Progress};
use crate::life::{CellSet, Edges, Halt, Pattern, Resources, Rule, Size, Topology};
use crate::seed::{Options, Scene, SceneError, Source, dropped_states};

/// The size of a cell in the first soup, in points.
const FIRST_CELL: f64 = 6.0;

fn spawn(
    work: impl FnOnce(&Progress) -> Result<Opened, SceneError> + Send + 'static,
) -> Job<Result<Made, Failure>> {
    Job::spawn(|progress| Ok(Made::Scene(Box::new(work(progress)?.parts()))))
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

pub(super) fn start(
    mut loader: ResMut<Loader>,
    mut grid: ResMut<Grid>,
    mut recipe: ResMut<Recipe>,
    picture: Res<PictureSeed>,
    (viewer, mut notices): (Res<Viewer>, ResMut<Notices>),
) {
    let waits_for_canvas =
        |(request, _): &(Request, _)| matches!(request, Request::FirstSoup) && !viewer.has_canvas();
    if loader.running.is_some() || loader.ready.is_some() || loader.queue.front().is_none_or(waits_for_canvas)
    {
        return;
    }
    let Some((request, gesture)) = loader.queue.pop_front() else { return };
    // A change begins where the universe is now.
    grid.shared().stay();
    grid.observe();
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
        Request::Edges(wanted) if wanted == edges => return,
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
            match shared.edit(|history| history.set_rule(rule, gesture)) {
                Some(Ok(())) => {}
                Some(Err(halt)) => notices.post(Tone::Error, halt),
                None => loader.queue.push_front((request, gesture)),
            }
            return;
        }
        Request::Pattern(pattern) => {
            let work = move |progress: &Progress| {
                let source = Source::Pattern(Box::new(pattern.with_cells(pattern.cells.copied()).into()));
                Opened::new(source, None, &default(), resources, progress)
            };
            ("Opening", spawn(work))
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
        Request::Open { .. } | Request::Paste(_) => {
            let work = move |progress: &Progress| {
                let (source, file) = match &request {
                    Request::Open { path, as_picture } => (
                        Source::file(path, None, resources, progress)?.into_picture_if(*as_picture),
                        Some(path.clone()),
                    ),
                    Request::Paste(Some(text)) => (Source::pasted(text, resources, progress)?, None),
                    #[cfg(not(target_family = "wasm"))]
                    _ => crate::app::clipboard::paste(resources, progress)?,
                    #[cfg(target_family = "wasm")]
                    _ => return Err("the browser has not handed over its clipboard".into()),
                };
                let options = match source {
                    Source::Pattern(reading) | Source::Still(reading, _)
                        if matches!(request, Request::Paste(_)) =>
                    {
                        return Ok(Made::Pasted(Arc::new(reading.pattern), reading.warnings));
                    }
                    // A pattern brings its own rule and grid.
                    Source::Pattern(_) | Source::Still(..) | Source::Link(_) => default(),
                    _ => for_new,
                };
                Ok(Made::Scene(Box::new(
                    Opened::new(source, file.as_deref(), &options, resources, progress)?.parts(),
                )))
            };
            ("Opening", Job::spawn(work))
        }
    };
    loader.running = Some(Running { label, began: Instant::now(), job, gesture });
}
