//! Makes the link for the Share dialog.

use bevy::prelude::*;

use super::Stage;
use super::camera::Viewer;
use super::command::{Change, Command};
use super::grid::Grid;
use super::look::Look;
use super::playback::Playback;
use super::store::{Store, recipe_of, staging};
use crate::job::Job;
use crate::life::Shape;
use crate::seed::{Base, Link, LinkError};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sharer>().add_systems(PostUpdate, share.in_set(Stage::Jobs));
}

#[derive(Resource, Default)]
pub struct Sharer {
    pub is_open: bool,
    /// The link's fragment, once it is made.
    pub fragment: Option<Result<String, LinkError>>,
    /// The link that the panel has last put on the clipboard.
    pub copied: Option<String>,
    job: Option<Job<Result<String, LinkError>>>,
}

impl Sharer {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// The whole link.
    pub fn link(&self, store: &Store) -> Option<String> {
        #[cfg(target_family = "wasm")]
        let base = (super::web::address(), store).0;
        #[cfg(not(target_family = "wasm"))]
        let base = &store.settings.link_base;
        Some(base.parse::<Base>().unwrap_or_default().with(self.fragment.as_ref()?.as_ref().ok()?))
    }
}

fn share(
    (mut commands, mut changes): (MessageReader<Command>, MessageReader<Change>),
    (grid, viewer, look, playback): (Res<Grid>, Res<Viewer>, Res<Look>, Res<Playback>),
    (mut sharer, mut store): (ResMut<Sharer>, ResMut<Store>),
) {
    for change in changes.read() {
        if let Change::LinkBase(base) = change {
            store.settings.link_base = base.clone();
        }
    }
    if commands.read().any(|command| *command == Command::Share) {
        let (shared, staging) = (grid.shared().clone(), staging(&grid, &viewer, &look, &playback));
        let job = Job::spawn(move |progress| {
            let (scene, soup) = shared.recall(|history| {
                let (universe, title, soup) = (history.universe(), history.scene().0, recipe_of(history));
                let mut credits = title.credits.clone();
                credits.name = credits.name.or(soup.is_none().then(|| title.plain_name()));
                match soup {
                    Some(_) => (universe.as_pattern(credits).with_cells(Shape::default()), soup),
                    None => (universe.snapshot(credits), soup),
                }
            });
            Link::fragment(&scene, soup, &staging, progress)
        });
        *sharer = Sharer { is_open: true, job: Some(job), ..default() };
    }
    if let Some(fragment) = sharer.job.as_mut().and_then(Job::poll) {
        (sharer.job, sharer.fragment) = (None, Some(fragment));
    } else if !sharer.is_open {
        sharer.job = None;
    }
}
