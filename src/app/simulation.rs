//! The session as a Bevy resource, and what it has to tell as Bevy events.

use std::sync::Arc;

use bevy::prelude::*;

use super::Stage;
use super::clipboard::Clipboard;
use super::notices::Notices;
use super::preferences::UserPreferences;
use super::tasks::{TaskKind, Tasks};
use crate::life::{Clip, Pattern};
use crate::numbers::pluralise;
use crate::session::{LoadInfo, PatternOffer, Session, SessionEvent};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, update_session.in_set(Stage::Session));
}

/// The grid, with its document and its history.
#[derive(Resource, Deref, DerefMut)]
pub struct Simulation(pub Session);

/// Another scene is in place: a new one, or one that undo or redo has brought back.
#[derive(Event, Deref)]
pub struct SceneLoaded(LoadInfo);

/// The same scene is on a grid of another size.
#[derive(Event)]
pub struct GridResized;

/// A pattern from the clipboard, to be put down by hand.
#[derive(Event)]
pub struct PatternPasted(pub Arc<Pattern>);

/// A text holds several patterns. Its one observer takes them.
#[derive(Event)]
pub struct PatternsOffered(pub PatternOffer);

/// The selection's cells, to show while they are dragged.
#[derive(Event)]
pub struct SelectionLifted(pub Clip);

fn update_session(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    preferences: Res<UserPreferences>,
    mut tasks: ResMut<Tasks>,
    mut notices: ResMut<Notices>,
    mut clipboard: ResMut<Clipboard>,
) {
    simulation.update(&preferences);
    for activity in simulation.activities() {
        tasks.track(TaskKind::Foreground, activity);
    }
    for event in simulation.take_events() {
        match event {
            SessionEvent::Notice(severity, text) => notices.post(severity, text),
            SessionEvent::SceneLoaded(info) => commands.trigger(SceneLoaded(info)),
            SessionEvent::GridResized => commands.trigger(GridResized),
            SessionEvent::Pasted(pattern) => commands.trigger(PatternPasted(pattern)),
            SessionEvent::SeveralPatterns(offer) => commands.trigger(PatternsOffered(offer)),
            SessionEvent::Copied { rle, population } => {
                clipboard.copy(rle, Some(format!("Copied {}", pluralise(population, "live cell"))));
            }
            SessionEvent::SelectionLifted(clip) => commands.trigger(SelectionLifted(clip)),
        }
    }
}
