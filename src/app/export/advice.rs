//! What is wrong with an export, in words that name the window's own controls.

use super::choices::Pace;
use super::form::{ExportArea, ExportForm};
use super::plan::PlanError;
use crate::export::{ExportError, Stall};
use crate::numbers::with_commas;
use crate::remedies;
use crate::seed::Method;
use crate::session::{Document, Moment};

/// The error's own words, but for those that name a flag.
pub fn explain(error: &PlanError) -> String {
    match error {
        PlanError::Export(ExportError::LoopStartsLater { start, period }) => format!(
            "there is no loop yet: the pattern repeats, with period {}, only once Skip generations is {start}",
            with_commas(period.generations)
        ),
        other => remedies::for_window(&other.to_string()),
    }
}

/// What to try if the form's video is empty or frozen.
pub fn remedy(stall: Stall, form: &ExportForm, document: &Document) -> &'static str {
    let method = document.placement().map(|placement| placement.method);
    let choices = &form.choices;
    match (stall, choices.pace, method) {
        _ if choices.start.is_some_and(|start| start > 0) => "try a lower Skip generations",
        (Stall::Frozen, Some(Pace::GenerationsPerFrame(2..)), _) => "try another Generations a frame",
        (Stall::Frozen, Some(Pace::GenerationsPerSecond(..1.0)), _) => "try more Generations a second",
        _ if !form.uses_cells(document) => "try another card, or another Crop",
        (Stall::Empty, ..) if form.view != ExportArea::Everything => "try another Area, or Camera: Follow",
        _ if form.from == Moment::Now => "try From: The start",
        (Stall::Frozen, _, Some(Method::Mosaic)) => "try Shatter, or Send gliders in the Picture tab",
        (_, _, Some(_)) => "try Dissolve, or Invert in the Picture tab",
        _ if document.is_unedited_soup() => "try a Density near 35 % in the World tab, or another Rule",
        (Stall::Frozen, ..) => "try a shorter Length, or Send gliders in the Picture tab",
        (Stall::Overcrowded, ..) => "try another Rule",
        (Stall::Empty, ..) => "try a shorter Length, or fewer Generations a second",
    }
}
