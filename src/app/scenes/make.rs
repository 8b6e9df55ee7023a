//! Starts the job for the next request.

use std::sync::Arc;

use bevy::prelude::*;
use web_time::Instant;

use super::{Failure, Loader, Made, Recipe, Request, Running};
use crate::app::camera::ViewCamera;
use crate::app::notices::{Notices, Severity};
use crate::app::opened::{LoadedScene, Origin};
use crate::app::picture::{PictureSeed, SourceImage};
use crate::app::simulation::Simulation;
use crate::job::{Job, Progress};
use crate::life::{CellSet, Edges, EngineError, Limits, Pattern, Rule, Size, Topology};
use crate::seed::{Scene, SceneError, SceneOptions, Source, dropped_states_warning};

/// The size of a cell in the first soup, in points.
const FIRST_CELL: f64 = 6.0;

fn spawn(
    work: impl FnOnce(&Progress) -> Result<LoadedScene, SceneError> + Send + 'static,
) -> Job<Result<Made, Failure>> {
    Job::spawn(|progress| Ok(Made::Scene(Box::new(work(progress)?.parts()))))
}

/// The same scene under another rule.
fn under(
    rule: Rule,
    mut pattern: Pattern,
    limits: Limits,
    progress: &Progress,
) -> Result<LoadedScene, SceneError> {
    let dropped = pattern.set_rule(rule, limits).map_err(EngineError::from)?;
    let mut opened = LoadedScene::placed(pattern, Origin::Same, limits, progress)?;
    opened.scene.warnings.extend(dropped_states_warning(dropped));
    Ok(opened)
}

pub(super) fn start(
    mut loader: ResMut<Loader>,
    mut grid: ResMut<Simulation>,
    mut recipe: ResMut<Recipe>,
    picture: Res<PictureSeed>,
    (viewer, mut notices): (Res<ViewCamera>, ResMut<Notices>),
) {
    let waits_for_canvas =
        |(request, _): &(Request, _)| matches!(request, Request::FirstSoup) && !viewer.has_canvas();
    if loader.running.is_some() || loader.ready.is_some() || loader.queue.front().is_none_or(waits_for_canvas)
    {
        return;
    }
    let Some((request, gesture)) = loader.queue.pop_front() else { return };
    // A change begins where the universe is now.
    grid.runner().cancel_seek();
    grid.observe();
    let (limits, now, edges) =
        (grid.limits, grid.status.topology, Edges::from_topology(grid.status.topology));
    match request {
        Request::FirstSoup => recipe.size = viewer.cells_that_fit(FIRST_CELL),
        Request::Size(size)
            if now.is_none_or(|grid| grid.endless_axes().contains(&true) && grid.has_size(size)) =>
        {
            return recipe.size = size;
        }
        _ => {}
    }
    let for_new = picture.options_for_new(false, &grid.status, &recipe);

    let (rule, shared) = (grid.status.rule, grid.runner().clone());
    let regrid = |topology: Option<Topology>, centred: bool| {
        let shared = shared.clone();
        shared.stop();
        let work = move |progress: &Progress| {
            let pattern = Pattern { topology, ..shared.read(|universe| universe.snapshot(default())) };
            if !centred {
                return LoadedScene::placed(pattern, Origin::Same, limits, progress);
            }
            let options = SceneOptions {
                edges: Some(Edges::from_topology(topology)),
                size: topology.map(Topology::size),
                ..default()
            };
            Ok(LoadedScene::untitled(
                Scene::from_pattern_centred(pattern, &options, limits, progress)?,
                Origin::Same,
            ))
        };
        ("Changing the grid", spawn(work))
    };
    let (label, job) = match request {
        Request::FirstSoup | Request::Soup => {
            let size = edges.grid_for(recipe.size).map_or(recipe.size, Topology::size);
            let patch = recipe.patch.map(|patch| {
                Size::clamped(patch.width().min(size.width()), patch.height().min(size.height()))
            });
            let options = SceneOptions {
                size: Some(size),
                density: recipe.density,
                symmetry: recipe.symmetry,
                grid: now,
                patch,
                ..for_new
            };
            (
                "Sowing",
                spawn(move |progress| LoadedScene::new(Source::Soup, None, &options, limits, progress)),
            )
        }
        Request::Edges(wanted) if wanted == edges => return,
        Request::Edges(edges) => {
            match grid.status.extent.filter(|&cells| {
                Topology::finite_rect(now).is_none() && !recipe.size.centred().contains_rect(cells)
            }) {
                // Cells from the plane go to the middle of a grid that is large enough.
                Some(cells) if edges != Edges::Infinite => {
                    let side =
                        |cells: u128, least: u32| u32::try_from(cells + 2).unwrap_or(u32::MAX).max(least);
                    let size = Size::clamped(
                        side(cells.width(), recipe.size.width()),
                        side(cells.height(), recipe.size.height()),
                    );
                    regrid(edges.grid_for(size), true)
                }
                _ => regrid(edges.grid_for(recipe.size), false),
            }
        }
        Request::Size(size) => regrid(edges.grid_for(size), false),
        Request::Grid(topology) => regrid(Some(topology), false),
        // Other states need another engine, which may take long to build.
        Request::Rule(new) if new.states() != rule.states() => {
            shared.stop();
            let work = move |progress: &Progress| {
                under(new, shared.read(|universe| universe.snapshot(default())), limits, progress)
            };
            ("Changing the rule", spawn(work))
        }
        Request::Rule(rule) => {
            match shared.edit(|history| history.set_rule(rule, gesture)) {
                Some(Ok(())) => {}
                Some(Err(halt)) => notices.post(Severity::Error, halt),
                None => loader.queue.push_front((request, gesture)),
            }
            return;
        }
        Request::Pattern(pattern) => {
            let work = move |progress: &Progress| {
                let source = Source::Pattern(Box::new(pattern.with_cells(pattern.cells.duplicate()).into()));
                LoadedScene::new(source, None, &default(), limits, progress)
            };
            ("Opening", spawn(work))
        }
        Request::Clear => {
            let blank = Pattern { rule, topology: now, ..Pattern::from_cells(CellSet::default()) };
            ("Clearing", spawn(move |progress| LoadedScene::placed(blank, Origin::Blank, limits, progress)))
        }
        Request::Picture => {
            let (chosen, options) = (picture.chosen.clone(), picture.options(&grid.status, &recipe));
            ("Seeding", spawn(move |progress| LoadedScene::picture(chosen, &options, limits, progress)))
        }
        Request::Sample(sample) => {
            let work = move |progress: &Progress| {
                LoadedScene::picture(SourceImage::sample(sample), &for_new, limits, progress)
            };
            ("Seeding", spawn(work))
        }
        Request::Text(words) => {
            let options = picture.options_for_new(true, &grid.status, &recipe);
            (
                "Seeding",
                spawn(move |progress| {
                    LoadedScene::new(Source::Text(words), None, &options, limits, progress)
                }),
            )
        }
        Request::Exhibit(exhibit) => {
            let work = move |progress: &Progress| {
                LoadedScene::new(Source::from_library(exhibit, limits), None, &default(), limits, progress)
            };
            ("Opening", spawn(work))
        }
        Request::Open { .. } | Request::Paste(_) => {
            let work = move |progress: &Progress| {
                let (source, file) = match &request {
                    Request::Open { path, as_picture } => (
                        Source::from_file(path, None, limits, progress)?.into_picture_if(*as_picture),
                        Some(path.clone()),
                    ),
                    Request::Paste(Some(text)) => (Source::from_pasted_text(text, limits, progress)?, None),
                    #[cfg(not(target_family = "wasm"))]
                    _ => crate::app::clipboard::paste(limits, progress)?,
                    #[cfg(target_family = "wasm")]
                    _ => return Err("the browser has not handed over its clipboard".into()),
                };
                let options = match source {
                    Source::Pattern(parsed) | Source::ExportedImage(parsed, _)
                        if matches!(request, Request::Paste(_)) =>
                    {
                        return Ok(Made::Pasted(Arc::new(parsed.pattern), parsed.warnings));
                    }
                    // A pattern brings its own rule and grid.
                    Source::Pattern(_) | Source::ExportedImage(..) | Source::Link(_) => default(),
                    _ => for_new,
                };
                Ok(Made::Scene(Box::new(
                    LoadedScene::new(source, file.as_deref(), &options, limits, progress)?.parts(),
                )))
            };
            ("Opening", Job::spawn(work))
        }
    };
    loader.running = Some(Running { label, began: Instant::now(), job, gesture });
}
