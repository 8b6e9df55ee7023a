//! Puts a finished scene in place, and lets the rest of the window follow whatever scene is there.

use std::time::Duration;

use bevy::prelude::*;

use super::{Loader, Made, Recipe};
use crate::app::Speed;
use crate::app::camera::Viewer;
use crate::app::grid::Grid;
use crate::app::look::Look;
use crate::app::notices::{Notices, Tone};
use crate::app::opened::{Arrival, Origin};
use crate::app::picture::PictureSeed;
use crate::app::playback::Playback;
use crate::app::store::Store;
use crate::life::Topology;
use crate::paint::{Lattice, Theme};

/// A frame waits this long for a new job, so that quick ones show at once.
const PATIENCE: Duration = Duration::from_millis(4);
/// A photograph is gone in three generations, so it is shown for this long first.
const PICTURE_LINGER: Duration = Duration::from_millis(1200);

pub(super) fn finish(mut loader: ResMut<Loader>, mut grid: ResMut<Grid>, mut notices: ResMut<Notices>) {
    let loader = &mut *loader;
    if let Some(outcome) =
        loader.running.as_mut().and_then(|running| running.job.poll_until(running.began + PATIENCE))
    {
        let gesture = loader.running.take().and_then(|running| running.gesture);
        match outcome {
            Ok(Made::Scene(scene)) => loader.ready = Some((scene, gesture)),
            Ok(Made::Pasted(pattern, warnings)) => {
                warnings.iter().for_each(|warning| notices.post(Tone::Warning, warning));
                loader.pasted = Some(pattern);
            }
            Err(error) => notices.post(Tone::Error, error),
        }
    }
    if loader.ready.is_some() {
        grid.shared().stop();
        loader.arrived = grid
            .shared()
            .edit(|history| {
                let (scene, gesture) = loader.ready.take()?;
                let (outset, title, arrival) = *scene;
                match arrival.origin {
                    Origin::Same => history.recast(outset, gesture),
                    _ => history.begin(outset, title, gesture),
                }
                Some(arrival)
            })
            .flatten();
        grid.observe();
    }
}

/// Undo and the timeline bring other scenes and grids too.
pub(super) fn follow(
    (mut loader, grid, mut recipe): (ResMut<Loader>, Res<Grid>, ResMut<Recipe>),
    (mut playback, mut viewer, mut look): (ResMut<Playback>, ResMut<Viewer>, ResMut<Look>),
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
            viewer.fit_at_once();
        }
    }
    if is_new {
        (recipe.seed, picture.on_grid) = (grid.title.soup.unwrap_or(recipe.seed), false);
    }

    let Some(Arrival { origin, file, linked, staging, warnings }) = arrival else { return };
    warnings.iter().for_each(|warning| notices.post(Tone::Warning, warning));
    file.iter().for_each(|path| store.remember(path));
    match origin {
        Origin::File => viewer.fit_at_once(),
        Origin::Picture(chosen, crop) => {
            picture.arrive(chosen, crop);
            playback.linger(PICTURE_LINGER);
        }
        _ => {}
    }
    if linked.is_some() {
        viewer.fit_at_once();
        if let Some(soup) = grid.title.recipe {
            let patch = Some(soup.size)
                .filter(|_| topology.is_some_and(|grid| soup.symmetry.within(grid.size()) != soup.size));
            (recipe.density, recipe.symmetry, recipe.patch) = (soup.density, soup.symmetry, patch);
        }
    }
    let staging = staging.unwrap_or_default();
    staging.camera.into_iter().for_each(|camera| viewer.take_up(camera, Lattice::of(grid.status.rule)));
    look.theme = staging
        .theme
        .as_deref()
        .and_then(Theme::named)
        .filter(|theme| theme.name != look.theme.name)
        .map_or(look.theme, |theme| *theme);
    playback.speed = staging.speed.map_or(playback.speed, Speed::nearest);
    playback.playing = staging.paused.map_or(playback.playing, |paused| !paused);
    if let Some(generation) = linked.filter(|&generation| generation > grid.status.generation) {
        playback.catch_up(generation, &grid);
    }
}
