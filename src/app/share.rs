//! Makes the link for the Share dialog.

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ValueAction};
use super::appearance::Appearance;
use super::camera::ViewCamera;
use super::playback::Playback;
use super::simulation::Simulation;
use super::store::{Store, recipe_of, scene_view};
use crate::job::Job;
use crate::life::StoredCells;
use crate::seed::{BaseUrl, Link, LinkError};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShareLink>().add_systems(PostUpdate, share.in_set(Stage::Jobs));
}

#[derive(Resource, Default)]
pub struct ShareLink {
    pub is_open: bool,
    /// The link's fragment, once it is made.
    pub fragment: Option<Result<String, LinkError>>,
    /// The link that the panel has last put on the clipboard.
    pub copied: Option<String>,
    job: Option<Job<Result<String, LinkError>>>,
}

impl ShareLink {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// The whole link.
    pub fn link(&self, store: &Store) -> Option<String> {
        #[cfg(target_family = "wasm")]
        let base = (super::web::address(), store).0;
        #[cfg(not(target_family = "wasm"))]
        let base = &store.settings.link_base;
        Some(base.parse::<BaseUrl>().unwrap_or_default().join(self.fragment.as_ref()?.as_ref().ok()?))
    }
}

fn share(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (grid, viewer, look, playback): (Res<Simulation>, Res<ViewCamera>, Res<Appearance>, Res<Playback>),
    (mut sharer, mut store): (ResMut<ShareLink>, ResMut<Store>),
) {
    for change in changes.read() {
        if let ValueAction::LinkBase(base) = change {
            store.settings.link_base = base.clone();
        }
    }
    if commands.read().any(|command| *command == Action::Share) {
        let (shared, scene_view) = (grid.runner().clone(), scene_view(&grid, &viewer, &look, &playback));
        let job = Job::spawn(move |progress| {
            let (scene, soup) = shared.read_history(|history| {
                let (universe, title, soup) = (history.universe(), history.scene().0, recipe_of(history));
                let mut metadata = title.metadata.clone();
                metadata.name = metadata.name.or(soup.is_none().then(|| title.plain_name()));
                match soup {
                    Some(_) => (universe.as_pattern(metadata).with_cells(StoredCells::default()), soup),
                    None => (universe.snapshot(metadata), soup),
                }
            });
            Link::encode_fragment(&scene, soup, &scene_view, progress)
        });
        *sharer = ShareLink { is_open: true, job: Some(job), ..default() };
    }
    if let Some(fragment) = sharer.job.as_mut().and_then(Job::poll) {
        (sharer.job, sharer.fragment) = (None, Some(fragment));
    } else if !sharer.is_open {
        sharer.job = None;
    }
}
