//! Sends gliders into the universe.

use bevy::prelude::*;

use super::Stage;
use super::action::{Action, ValueAction};
use super::notices::{Notices, Severity};
use super::picture::PictureSeed;
use super::playback::Playback;
use super::scenes::Loader;
use super::simulation::Simulation;
use crate::job::Job;
use crate::life::EngineError;
use crate::seed::{Soup, send_gliders};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Gliders { count: 3, wanted: false, job: None })
        .add_systems(PostUpdate, send.in_set(Stage::Jobs));
}

#[derive(Resource)]
pub struct Gliders {
    /// How many are sent at a time.
    pub count: u32,
    /// They wait for the scene that is on its way.
    wanted: bool,
    job: Option<Job<Result<Option<String>, EngineError>>>,
}

impl Gliders {
    pub fn is_busy(&self) -> bool {
        self.wanted || self.job.is_some()
    }
}

fn send(
    (mut commands, mut changes): (MessageReader<Action>, MessageReader<ValueAction>),
    (grid, loader): (Res<Simulation>, Res<Loader>),
    (mut gliders, mut picture): (ResMut<Gliders>, ResMut<PictureSeed>),
    (mut playback, mut notices): (ResMut<Playback>, ResMut<Notices>),
) {
    for change in changes.read() {
        if let ValueAction::Gliders(count) = *change {
            gliders.count = count;
        }
    }
    for command in commands.read() {
        match command {
            Action::SendGliders => gliders.wanted = true,
            Action::Cancel => (gliders.wanted, gliders.job) = (false, None),
            _ => {}
        }
    }
    if let Some(outcome) = gliders.job.as_mut().and_then(Job::poll) {
        gliders.job = None;
        match outcome {
            Ok(warning) => warning.into_iter().for_each(|warning| notices.post(Severity::Warning, warning)),
            Err(halt) => notices.post(Severity::Error, halt),
        }
        // Five cells that stand still would be hard to find.
        playback.play();
    }
    if gliders.wanted && gliders.job.is_none() && !loader.is_busy() && grid.runner().seek_progress().is_none()
    {
        let (shared, count) = (grid.runner().clone(), gliders.count);
        let job = Job::spawn(move |progress| {
            shared.write(|history| {
                let (edit, warning) = send_gliders(
                    &mut history.universe().duplicate(progress)?,
                    count,
                    Soup::random_seed(),
                    progress,
                )?;
                history.edit(&edit, None).map(|()| warning)
            })
        });
        (gliders.wanted, gliders.job, picture.on_grid) = (false, Some(job), false);
    }
}
