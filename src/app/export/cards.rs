//! The small previews of the plain export and of each preset, which are made one after another.

use std::path::Path;

use bevy::prelude::*;

use super::choices::ExportChoices;
use super::form::ExportForm;
use super::plan::Planner;
use super::preview::{ExportPreview, PreviewKind};
use crate::app::tasks::Tasks;
use crate::export::{ExportTarget, Preset};
use crate::job::runs_in_background;
use crate::paint::Scale;

/// A card needs few of a preset's frames.
const PRESET_FPS: f64 = 6.0;

/// Without this resource, the cards have no previews.
#[derive(Resource)]
pub struct ExportCards {
    cards: Vec<Card>,
    /// The size of the videos that they show.
    pub scale: Scale,
}

struct Card {
    preset: Option<Preset>,
    preview: ExportPreview,
}

impl Default for ExportCards {
    fn default() -> Self {
        let presets = [None].into_iter().chain(Preset::ALL.map(Some));
        Self {
            cards: presets.map(|preset| Card { preset, preview: default() }).collect(),
            scale: Scale::Auto,
        }
    }
}

impl ExportCards {
    /// A card's preview, once all of it is there.
    pub fn preview(&self, preset: Option<Preset>) -> Option<&ExportPreview> {
        let card = self.cards.iter().find(|card| card.preset == preset)?;
        card.preview.is_complete().then_some(&card.preview)
    }

    /// Drops the previews that are out of date, and begins the next that is missing if it `may_begin`.
    pub(super) fn update(
        &mut self,
        form: &ExportForm,
        may_begin: bool,
        planner: &Planner,
        tasks: &mut Tasks,
    ) {
        let target = ExportTarget::new(Path::new("card.mp4")).expect("the name has a known extension");
        for card in &mut self.cards {
            let choices = ExportChoices {
                aspect: form.choices.aspect,
                scale: self.scale,
                theme: form.choices.theme,
                fps: card.preset.map(|_| PRESET_FPS),
                ..default()
            };
            let card_form = ExportForm { preset: card.preset, from: form.from, choices, ..default() };
            card.preview.set_plan(planner.plan(&card_form, &target));
            card.preview.poll();
        }
        let may_begin =
            may_begin && runs_in_background() && self.cards.iter().all(|card| !card.preview.is_busy());
        if let Some(next) = self.cards.iter_mut().find(|card| may_begin && !card.preview.is_complete()) {
            next.preview.begin(PreviewKind::Card, planner.simulation.runner(), tasks);
        }
    }

    /// Keeps only the previews that are complete.
    pub(super) fn stop(&mut self) {
        for card in self.cards.iter_mut().filter(|card| card.preview.is_busy()) {
            card.preview = default();
        }
    }
}
