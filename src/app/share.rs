//! Makes the link for the Share dialog.

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ActionOrder, ValueAction};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use super::tasks::{Task, TaskKind, Tasks, take_result};
use crate::formats::SceneView;
use crate::job::Progress;
use crate::life::StoredCells;
use crate::seed::{BaseUrl, Link, LinkError};
use crate::session::{Preferences, Runner, unchanged_soup};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShareLink>()
        .add_systems(PostUpdate, (handle_actions.in_set(ActionOrder::Files), poll.in_set(Stage::Follow)));
}

#[derive(Resource, Default)]
pub struct ShareLink {
    pub is_open: bool,
    /// The link's fragment, once it is made.
    pub fragment: Option<Result<String, LinkError>>,
    /// In a page, its own address, which links lead to.
    pub page_address: Option<String>,
    task: Option<Task<Result<String, LinkError>>>,
}

impl ShareLink {
    /// The whole link.
    pub fn link(&self, preferences: &Preferences) -> Option<String> {
        let fragment = self.fragment.as_ref()?.as_ref().ok()?;
        let base = self.page_address.as_ref().unwrap_or(&preferences.link_base);
        Some(base.parse::<BaseUrl>().unwrap_or_default().join(fragment))
    }
}

fn handle_actions(
    mut actions: MessageReader<Action>,
    mut values: MessageReader<ValueAction>,
    simulation: Res<Simulation>,
    mut preferences: ResMut<UserPreferences>,
    mut share: ResMut<ShareLink>,
    mut tasks: ResMut<Tasks>,
) {
    for value in values.read() {
        if let ValueAction::LinkBase(base) = value {
            preferences.link_base = base.clone();
        }
    }
    for _ in actions.read().filter(|&&action| action == Action::Share) {
        let runner = simulation.runner().clone();
        let view = simulation.scene_view(&preferences);
        let work = move |progress: &Progress| encode_fragment(&runner, &view, progress);
        share.task = Some(tasks.spawn(TaskKind::Hidden, "Making a link", work));
        share.fragment = None;
        share.is_open = true;
    }
}

/// A soup that has only run travels as its recipe.
fn encode_fragment(runner: &Runner, view: &SceneView, progress: &Progress) -> Result<String, LinkError> {
    let (scene, soup) = runner.read_history(|history| {
        let document = history.document();
        let mut metadata = (*document.metadata).clone();
        let soup = unchanged_soup(history);
        if soup.is_some() {
            return (history.universe().as_pattern(metadata).with_cells(StoredCells::default()), soup);
        }
        metadata.name.get_or_insert_with(|| document.title());
        (history.universe().snapshot(metadata), None)
    });
    Link::encode_fragment(&scene, soup, view, progress)
}

fn poll(mut share: ResMut<ShareLink>) {
    if !share.is_open {
        share.task = None;
    } else if let Some(fragment) = take_result(&mut share.task) {
        share.fragment = Some(fragment);
    }
}
