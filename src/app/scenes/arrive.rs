//! Puts a finished scene in place, and lets the rest of the window follow whatever scene is there.

use std::time::Duration;

use bevy::prelude::*;

use super::{Loader, Made, Recipe};
use crate::app::Speed;
use crate::app::appearance::Appearance;
use crate::app::camera::ViewCamera;
use crate::app::notices::{Notices, Severity};
use crate::app::opened::{LoadInfo, Origin};
use crate::app::picture::PictureSeed;
use crate::app::playback::Playback;
use crate::app::simulation::Simulation;
use crate::app::store::Store;
use crate::life::Topology;
use crate::paint::{Lattice, Theme};

/// A frame waits this long for a new job, so that quick ones show at once.
const PATIENCE: Duration = Duration::from_millis(4);
/// A photograph is gone in three generations, so it is shown for this long first.
const PICTURE_LINGER: Duration = Duration::from_millis(1200);

pub(super) fn finish(mut loader: ResMut<Loader>, mut grid: ResMut<Simulation>, mut notices: ResMut<Notices>) {
    let loader = &mut *loader;
    if let Some(outcome) =
        loader.running.as_mut().and_then(|running| running.job.poll_until(running.began + PATIENCE))
    {
        let gesture = loader.running.take().and_then(|running| running.gesture);
        match outcome {
            Ok(Made::Scene(scene)) => loader.ready = Some((scene, gesture)),
            Ok(Made::Pasted(pattern, warnings)) => {
                warnings.iter().for_each(|warning| notices.post(Severity::Warning, warning));
                loader.pasted = Some(pattern);
            }
            Err(error) => notices.post(Severity::Error, error),
        }
    }
    if loader.ready.is_some() {
        grid.runner().stop();
        loader.arrived = grid
            .runner()
            .edit(|history| {
                let (scene, gesture) = loader.ready.take()?;
                let (outset, title, arrival) = *scene;
                match arrival.origin {
                    Origin::Same => history.replace_cells(outset, gesture),
                    _ => history.begin_scene(outset, title, gesture),
                }
                Some(arrival)
            })
            .flatten();
        grid.observe();
    }
}

/// Undo and the timeline bring other scenes and grids too.
pub(super) fn follow(
    (mut loader, grid, mut recipe): (ResMut<Loader>, Res<Simulation>, ResMut<Recipe>),
    (mut playback, mut viewer, mut look): (ResMut<Playback>, ResMut<ViewCamera>, ResMut<Appearance>),
    (mut picture, mut notices, mut store): (ResMut<PictureSeed>, ResMut<Notices>, ResMut<Store>),
    mut known: Local<Option<(u64, Option<Topology>)>>,
) {
    let (scene, topology, arrival) = (grid.status.scene, grid.status.topology, loader.arrived.take());
    let before = known.replace((scene, topology));
    let (is_new, origin) =
        (before.is_none_or(|before| before.0 != scene), arrival.as_ref().map(|arrival| &arrival.origin));
    if before != *known {
        let size = topology.map(Topology::size);
        if !topology.is_some_and(|grid| grid.has_size(recipe.size)) {
            recipe.size = size.unwrap_or(recipe.size);
        }
        let is_resized = size != before.and_then(|before| before.1).map(Topology::size);
        if if size.is_some() { is_resized } else { is_new && !matches!(origin, Some(Origin::Blank)) } {
            viewer.fit_immediately();
        }
    }
    if is_new {
        (recipe.seed, picture.on_grid) = (grid.title.soup.unwrap_or(recipe.seed), false);
    }

    let Some(LoadInfo { origin, file, linked, scene_view, warnings }) = arrival else { return };
    warnings.iter().for_each(|warning| notices.post(Severity::Warning, warning));
    file.iter().for_each(|path| store.remember(path));
    match origin {
        Origin::File => viewer.fit_immediately(),
        Origin::Picture(chosen, crop) => {
            picture.arrive(chosen, crop);
            playback.linger(PICTURE_LINGER);
        }
        _ => {}
    }
    if linked.is_some() {
        viewer.fit_immediately();
        if let Some(soup) = grid.title.recipe {
            let patch = Some(soup.size)
                .filter(|_| topology.is_some_and(|grid| soup.symmetry.fit_size(grid.size()) != soup.size));
            (recipe.density, recipe.symmetry, recipe.patch) = (soup.density, soup.symmetry, patch);
        }
    }
    let scene_view = scene_view.unwrap_or_default();
    scene_view
        .camera
        .into_iter()
        .for_each(|camera| viewer.restore(camera, Lattice::for_rule(grid.status.rule)));
    look.theme = scene_view
        .theme
        .as_deref()
        .and_then(Theme::find)
        .filter(|theme| theme.name != look.theme.name)
        .map_or(look.theme, |theme| *theme);
    playback.speed = scene_view.speed.map_or(playback.speed, Speed::nearest);
    playback.playing = scene_view.paused.map_or(playback.playing, |paused| !paused);
    if let Some(generation) = linked.filter(|&generation| generation > grid.status.generation) {
        playback.catch_up(generation, &grid);
    }
}
