//! Plays a scene's LifeViewer script: its speeds, pauses, stop and loop, and where its camera stands.

use std::sync::Arc;

use super::Session;
use super::document::Document;
use super::event::SessionEvent;
use super::runner::HistoryRequest;
use super::speed::{Speed, TICKS_PER_SECOND};
use crate::formats::ViewerScript;
use crate::numbers::with_commas;

/// A script's place follows from the generation, but for the time that it has waited there. So it is right after
/// any move in time.
#[derive(Default)]
pub(super) struct ScriptPlayer {
    pub script: Option<Arc<ViewerScript>>,
    /// Its speeds hold, until the user chooses one.
    pub sets_speed: bool,
    /// The generation that was last seen, and the seconds that have been played there.
    generation: u128,
    waited: f64,
    /// The run came here by itself, and has not been stopped here yet.
    may_stop: bool,
}

impl ScriptPlayer {
    pub fn of(document: &Document) -> Self {
        Self { script: ViewerScript::from_metadata(&document.metadata).map(Arc::new), ..Self::default() }
    }

    /// Starts afresh, for a scene that has just been put in place.
    pub fn begin(&mut self, sets_speed: bool) {
        *self = Self { script: self.script.take(), sets_speed, ..Self::default() };
    }
}

impl Session {
    /// The script in the scene's comments.
    pub fn script(&self) -> Option<&Arc<ViewerScript>> {
        self.player.script.as_ref()
    }

    /// The script, unless the cells have been changed. Its timeline was meant for them as they were.
    fn playing_script(&self) -> Option<&ViewerScript> {
        self.script().filter(|_| self.status.has_only_run).map(Arc::as_ref)
    }

    pub(super) fn script_speed(&self) -> Option<Speed> {
        let script =
            self.playing_script().filter(|script| self.player.sets_speed && script.timeline.has_pace())?;
        Some(Speed::nearest(script.timeline.speed_at(script.elapsed(self.status.generation))))
    }

    /// The script, and the seconds on its timeline.
    pub fn script_time(&self) -> Option<(&ViewerScript, f64)> {
        let script = self.playing_script()?;
        let generation = script.elapsed(self.status.generation);
        let waited = if self.player.generation == self.status.generation { self.player.waited } else { 0.0 };
        let timeline = &script.timeline;
        let seconds = if waited < timeline.pause_at(generation) {
            timeline.arrival(generation) + waited
        } else {
            let on_the_way = self.playback.share_of_next_generation() / timeline.speed_at(generation);
            timeline.arrival(generation) + timeline.pause_at(generation) + on_the_way
        };
        Some((script, seconds))
    }

    /// Plays the script for a tick of a forward run, and says whether the cells may run.
    pub(super) fn tick_script(&mut self) -> bool {
        let Some(script) = self.playing_script().and(self.player.script.clone()) else {
            self.runner.run_until(None);
            return true;
        };
        let timeline = &script.timeline;
        let generation = self.status.generation;
        let elapsed = generation.saturating_sub(script.origin.generation);

        let player = &mut self.player;
        if player.generation != generation {
            player.generation = generation;
            player.waited = 0.0;
        }
        if timeline.stop != Some(elapsed) {
            player.may_stop = true;
        }
        if player.waited < timeline.pause_at(elapsed as f64) {
            player.waited += 1.0 / TICKS_PER_SECOND;
        } else if timeline.stop == Some(elapsed) && player.may_stop {
            player.may_stop = false;
            self.pause();
            self.events.push(SessionEvent::info(format!(
                "The script stops at generation {}. Play goes on",
                with_commas(generation)
            )));
        } else if timeline.loop_at == Some(elapsed) && self.status.first_generation < generation {
            self.runner.send(HistoryRequest::Seek(self.status.first_generation));
        } else {
            let next =
                timeline.next_event(elapsed).map(|event| event.saturating_add(script.origin.generation));
            self.runner.run_until(next);
            return true;
        }
        false
    }
}
